//! Runs the functions that read nothing but their arguments, and charges the run for their work.

use super::Evaluator;
use crate::base::value::Value;
use crate::base::work;
use crate::functions::{Context, Outcome};
use crate::ir::Call;

/// The value of a call that is not pure is unknown.
pub fn compute(ev: &mut Evaluator, call: &Call, args: &[Value]) -> Outcome {
    let Some(function) = call.op.pure() else { return Ok(Value::UNKNOWN) };
    if !ev.spend(function.cost().of_reading(args), call.at) {
        return Ok(Value::Invalid);
    }
    let mut context = Context::new(&ev.session.limits, &mut ev.compiled);
    context.waits = ev.viewing.as_mut().map(|viewing| &mut viewing.waits);
    let computed = function.apply(args, &mut context);
    let built = computed.as_ref().map_or(0, |result| function.cost().of_building(result));
    ev.budget.owe(context.steps.saturating_mul(work::STEP).saturating_add(built));
    computed
}
