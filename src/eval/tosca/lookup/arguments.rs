//! `get_input` of a running workflow's input.

use std::rc::Rc;

use super::select::select;
use crate::base::diag::Problem;
use crate::base::value::{SchemaId, Text, Value};
use crate::eval::engine::arguments::{Arguments, slot_in};
use crate::eval::engine::names::name_at;
use crate::eval::engine::scope::{InstanceId, Owner, Scope};
use crate::eval::engine::slot::Subject;
use crate::eval::engine::{Evaluator, inputs, slot, waits};
use crate::ir::Input;

/// An input that no running workflow has is the service's (TOSCA 1.3 §7.3.6).
pub fn workflow_input(ev: &mut Evaluator, scope: Scope, args: &[Value]) -> Result<Value, Problem> {
    let args = if let [Value::List(items)] = args { items } else { args };
    let Some(name) = name_at(args, 0, "an input")? else { return Ok(Value::UNKNOWN) };
    let running = ev.frame.arguments.clone();
    let (value, schema) = running
        .and_then(|running| argument(ev, &running, name))
        .unwrap_or_else(|| service_input(ev, scope.instance, name));
    select(ev, value, schema, args, 1)
}

/// An inlined workflow has its caller's inputs beside its own.
fn argument(ev: &mut Evaluator, running: &Arguments, name: &Text) -> Option<(Value, Option<SchemaId>)> {
    let unit = ev.unit(running.instance);
    let declared = unit.workflows.get(&running.workflow).and_then(|workflow| workflow.parameters.get(name));
    let of_caller = |ev: &mut Evaluator| {
        let caller = running.caller.as_ref().filter(|caller| caller.instance == running.instance)?;
        argument(ev, caller, name)
    };
    let own = declared.and_then(|input| input.value.as_ref().or(input.default.as_ref()));
    let (caller, scope, source): (Option<&Rc<_>>, _, _) = match (running.passed.get(name), own, declared) {
        (Some(passed), ..) => (running.caller.as_ref(), running.scope, passed),
        (None, Some(own), _) => (None, running.instance.scope(Owner::Unit), own),
        (None, None, None) => return of_caller(ev),
        (None, None, Some(input)) => {
            let unset = |ev: &mut Evaluator| match input.optional {
                true => Value::Null,
                false => waits::open_input(ev, running.instance, name, input),
            };
            return Some(of_caller(ev).unwrap_or_else(|| (unset(ev), input.schema)));
        }
    };
    let (subject, schema) = (Subject("input", name), declared.and_then(|input| input.schema));
    let raw = slot_in(ev, caller, scope, source, subject);
    let answer = ev.afresh(|ev| {
        let schema = schema.filter(|_| !raw.value.is_null());
        slot::checked(ev, scope, raw, schema, source, subject)
    });
    let is_hidden = declared.is_some_and(|input| input.hidden);
    Some((ev.read(if is_hidden { answer.into_secret() } else { answer }), schema))
}

fn service_input(ev: &mut Evaluator, instance: InstanceId, name: &Text) -> (Value, Option<SchemaId>) {
    match ev[instance].unit.inputs.get_full(name).map(|(index, _, input)| (index, input.schema)) {
        Some((index, schema)) => (inputs::input_value(ev, instance, index), schema),
        None => (waits::open_input(ev, instance, name, &Input::default()), None),
    }
}
