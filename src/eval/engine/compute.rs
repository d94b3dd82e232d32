//! Runs the functions that read nothing but their arguments, and charges the run for their work.

use std::rc::Rc;

use super::{Evaluator, work};
use crate::base::diag::Code;
use crate::base::value::{Entries, Value};
use crate::eval::functions;
use crate::eval::problem::Problem;
use crate::ir::{Call, Op};
use crate::yaql;

pub fn compute(ev: &mut Evaluator, call: &Call, args: &[Value]) -> Result<Value, Problem> {
    if !ev.spend(work::of_reading(&call.op, args), call.at) {
        return Ok(Value::Invalid);
    }
    let computed = match &call.op {
        Op::Tosca(function) => functions::tosca::apply(function, args, &mut ev.context),
        Op::Heat(function) => functions::heat::apply(function, args, &mut ev.context),
        _ => query(ev, args),
    };
    let built = computed.as_ref().map_or(0, |result| work::of_building(&call.op, result));
    let steps = std::mem::take(&mut ev.context.steps);
    ev.budget.owe(steps.saturating_mul(work::STEP).saturating_add(built));
    computed
}

fn query(ev: &mut Evaluator, args: &[Value]) -> Result<Value, Problem> {
    let argument = args.first().unwrap_or(&Value::Null);
    let in_expression = |problem: Problem| problem.under("expression").at_index(0);
    let text = match argument.field("expression").unwrap_or(argument) {
        opaque if opaque.is_opaque() => return Ok(Value::UNKNOWN),
        other => other
            .as_text()
            .ok_or_else(|| in_expression(Problem::argument("`yaql` needs a string as its `expression`")))?,
    };
    if !ev.context.queries.contains_key(text) {
        let parsed = yaql::parse(text).map_err(|error| in_expression(Problem::new(Code::YaqlSyntax, error.message)))?;
        ev.context.queries.insert(text.clone(), Rc::new(parsed));
    }
    let data = argument.field("data").cloned().unwrap_or_else(|| Entries::default().into());
    let waits = ev.viewing.as_mut().map(|viewing| &mut viewing.waits);
    ev.context.queries[text].evaluate(&data, &ev.session.limits, waits, &mut ev.context.steps).map_err(|error| {
        in_expression(match error {
            yaql::Error::Failed(why) => Problem::new(Code::YaqlFailed, format!("the yaql expression fails: {why}")),
            yaql::Error::Exceeded(exceeded) => exceeded.into(),
        })
    })
}
