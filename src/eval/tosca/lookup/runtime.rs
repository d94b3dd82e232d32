//! What TOSCA's lookups read that only a deployment tells: attributes, the outputs of operations, and artifacts.

use super::{entity, live, reference};
use crate::base::diag::{Code, Diagnostic, Problem, message};
use crate::base::value::{Kind, SchemaId, Text, Value};
use crate::eval::engine::ledger::Item;
use crate::eval::engine::names::name_at;
use crate::eval::engine::scope::Scope;
use crate::eval::engine::{Evaluator, ledger, names, report, slot, state, waits};
use crate::eval::tosca::substitute;
use crate::ir::{Call, Op, Slot};

pub fn read_attribute(
    ev: &mut Evaluator,
    holder: Scope,
    name: &Text,
    schema: Option<SchemaId>,
) -> Result<Value, Problem> {
    if ev.is_live() {
        return Ok(live::attribute(ev, holder, name, schema));
    }
    let (value, code, origin) = match substitute::mapped_attribute(ev, holder, name, schema) {
        Some(value) => (Some(value), Code::TypeMismatch, "the output for"),
        None => (attribute_fact(ev, holder, name), Code::BadState, "the state of"),
    };
    match (value, schema) {
        (Some(value), Some(schema)) if !value.is_null() => {
            slot::convert(ev, holder, &value, schema).map_err(|problem| {
                Problem::new(code, message!("{origin} attribute {} does not fit: {}", name, problem.diagnostic.message))
            })
        }
        (Some(value), _) => Ok(value),
        (None, _) => Ok(slot::unknown_of(ev, schema)),
    }
}

/// The attribute's own fact or, if a node sets it to an operation's output (TOSCA 1.3 §4.6), that one.
fn attribute_fact(ev: &mut Evaluator, holder: Scope, name: &Text) -> Option<Value> {
    let path = ["attributes".into(), name.clone()];
    let is_output = |slot: &&Slot| slot.expr.as_call().is_some_and(|call| call.op == Op::GetOperationOutput);
    let unreported = holder.as_node().filter(|node| state::fact(ev, *node, &path).is_none());
    let output = unreported.and_then(|node| ev[node].attributes.get(name)).filter(is_output).cloned();
    let value = output.map(|slot| ev.afresh(|ev| ev.eval(holder, &slot.expr)));
    value.filter(Value::is_known).or_else(|| entity_fact(ev, holder, path))
}

fn entity_fact(ev: &mut Evaluator, entity: Scope, rest: impl IntoIterator<Item = Text>) -> Option<Value> {
    let (node, mut path) = entity::place_in_state(ev, entity)?;
    path.extend(rest);
    state::await_fact(ev, node, path)
}

pub fn operation_output(
    ev: &mut Evaluator,
    scope: Scope,
    entity: Scope,
    call: &Call,
    args: &[Value],
) -> Result<Value, Problem> {
    let mut path = vec![Text::new_static("operations")];
    for (index, what) in [(1, "an interface"), (2, "an operation"), (3, "an output")] {
        let Some(name) = name_at(args, index, what)? else { return Ok(waits::unreached(ev)) };
        path.push(name.clone());
    }
    check_implemented(ev, scope, entity, &path[1], &path[2], call);
    reference::refer_across(ev, scope, entity, call);
    Ok(reported_output(ev, entity, &path).or_else(|| entity_fact(ev, entity, path)).unwrap_or(Value::UNKNOWN))
}

/// A call may name the interface by its type.
fn reported_output(ev: &mut Evaluator, entity: Scope, path: &[Text]) -> Option<Value> {
    let ([_, interface, operation, output], true) = (path, ev.is_live()) else { return None };
    let unit = ev.unit(entity.instance);
    let name = entity::interface_named(&unit, entity.owner, interface).map_or(interface, |(name, _)| name);
    ledger::fact(ev, entity, Item::output(name, operation, output))
}

/// An operation without an implementation never runs, so its output would be waited for in vain.
fn check_implemented(ev: &mut Evaluator, scope: Scope, entity: Scope, interface: &Text, operation: &Text, call: &Call) {
    let Some(node) = entity.as_node().filter(|node| ev[*node].directives.is_empty()) else { return };
    let mut meant =
        ev[node].interfaces.iter().filter(|(name, it)| *name == interface || it.type_name.as_ref() == Some(interface));
    if !meant.any(|(_, it)| it.operations.get(operation).is_some_and(|it| it.implementation.is_some())) {
        let owner = ev.instances.name(node);
        let message = message!("{} implements no operation {}", owner, format!("{interface}.{operation}"));
        let idle = Diagnostic::warning(Code::UnknownOperation, call.at, message)
            .help("name an operation that has an `implementation`");
        report::report_computed(ev, scope, idle);
    }
}

pub fn artifact(ev: &mut Evaluator, entity: Scope, args: &[Value], at: usize) -> Result<Value, Problem> {
    let (Some(name), Some(node)) = (name_at(args, at, "an artifact")?, entity.node()) else {
        waits::note_unreached(ev);
        return Ok(Value::unknown(Kind::String));
    };
    if !ev[node].artifacts.contains_key(name) {
        return Err(names::no_such(ev, Code::UnknownArtifact, "artifact", name, ev[node].artifacts.keys()).at_index(at));
    }
    if ev.is_live() {
        // TOSCA 1.3 §4.8.1: where the call asks for the file, or else where it lies.
        let asked = args.get(at + 1).filter(|place| !place.is_null() && place.as_str() != Some("LOCAL_FILE"));
        let unit = ev.unit(node.instance);
        let artifact = &node.index.of(&unit).artifacts[name];
        let place = asked.cloned().or_else(|| artifact.path.as_ref().map(Value::from));
        return Ok(
            place.unwrap_or_else(|| ev.force(node.scope(), &artifact.file, slot::Subject("the value of", "file")))
        );
    }
    Ok(state::await_fact(ev, node, vec!["artifacts".into(), name.clone()]).unwrap_or(Value::unknown(Kind::String)))
}
