//! HOT's `get_param`, and what Heat does with a parameter's value and default beyond its schema.

use super::derived;
use super::select::select_parameter;
use crate::base::diag::{Problem, Severity};
use crate::base::value::{SchemaId, Text, Value};
use crate::eval::conform::heat as conversion;
use crate::eval::engine::inputs::Source;
use crate::eval::engine::scope::{InstanceId, NodeId, Owner, Scope};
use crate::eval::engine::semantics::Offer;
use crate::eval::engine::slot::Subject;
use crate::eval::engine::trace::Answer;
use crate::eval::engine::{Evaluator, inputs, report, slot, state, waits};
use crate::ir::{Binding, Expr, Input, Slot};

/// The one pseudo parameter that a nested stack shares with its parent.
const PROJECT_ID: &str = "OS::project_id";

/// A nested stack's name and id are run-time facts of its node.
pub fn nested_pseudo_source(ev: &mut Evaluator, parent: NodeId, name: &Text, input: &Input) -> Source {
    let root = ev.instances.parents(parent.instance).last().unwrap_or(parent).instance;
    let inherited = ev[root].unit.inputs.get_index_of(name).filter(|_| name == PROJECT_ID);
    let value = match inherited.map(|index| inputs::input_value(ev, root, index)) {
        Some(value) if value.is_known() => Some(value),
        _ => state::fact(ev, parent, &["inputs".into(), name.clone()]),
    };
    let value = value.or_else(|| match name.as_str() {
        derived::STACK_NAME if ev.derives_ids() => Some(derived::name(ev, parent)),
        derived::STACK_ID if ev.derives_ids() => Some(derived::id(ev, parent)),
        _ => None,
    });
    match value {
        Some(value) => (Binding::Given, Some((parent.scope(), Slot::untyped(Expr::Const(value), input.at)))),
        None => (Binding::Open, None),
    }
}

/// In a nested template, Heat treats an environment's default as if it were the declared one.
fn unused_default_schema(ev: &mut Evaluator, input: &Input, default: &Slot) -> Option<SchemaId> {
    let text = default.expr.as_const()?.as_str();
    let lesser = ev.session.catalog.schema(input.schema?).for_unused_default(text)?;
    Some(ev.session.catalog.add(lesser))
}

/// Warns of what will be an error if an open parameter takes its default.
fn warn_of_default(ev: &mut Evaluator, scope: Scope, name: &Text, input: &Input, default: &Slot) {
    let Some(schema) = input.schema else { return };
    let raw = ev.answer(|ev| ev.eval(scope, &default.expr));
    let (subject, is_secret) =
        (Subject("the default of input", name).to_string(), raw.is_secret() || ev.is_hidden(name, input));
    for mut problem in slot::problems_of(ev, scope, &raw.value, schema).1 {
        problem.diagnostic.labels.push((input.at, "only a warning while this parameter is open".into()));
        report::report_in_value(ev, scope, default, &subject, problem.severity(Severity::Warning), is_secret);
    }
}

pub fn get_param(ev: &mut Evaluator, scope: Scope, args: &[Value]) -> Result<Value, Problem> {
    let args = if let [Value::List(items)] = args { items } else { args };
    let found = inputs::input_named(ev, scope.instance, args, "parameter").map_err(|problem| {
        let resource =
            args.first().and_then(Value::as_text).filter(|name| ev[scope.instance].unit.nodes.contains_key(*name));
        problem.help_if(
            resource.map(|name| format!("a resource has this name: write `get_resource: {name}`, or use `get_attr`")),
        )
    });
    let Some(index) = found? else { return Ok(waits::unreached(ev)) };
    Ok(select_parameter(inputs::input_value(ev, scope.instance, index), &args[1..]))
}

pub fn admit_parameter(ev: &mut Evaluator, scope: Scope, offer: Offer<'_>, mut raw: Answer) -> Answer {
    let Offer { input, source, .. } = offer;
    match input.schema {
        // Its type is none of Heat's, which has been reported.
        None if input.type_name.is_some() && !ev.is_resolving() => raw.value = Value::Invalid,
        Some(schema) if offer.binding == Binding::Passed => {
            let passed = conversion::passed(&raw.value, &ev.session.catalog.schema(schema)).unwrap_or_else(|problem| {
                report::report_in_value(ev, scope, source, &offer.subject().to_string(), problem, raw.is_secret());
                Value::Invalid
            });
            raw = raw.converted(waits::converted_from(ev, &raw.value, passed));
        }
        _ => {}
    }
    slot::checked(ev, scope, raw, input.schema, source, offer.subject())
}

pub fn schema_of_default(ev: &mut Evaluator, instance: InstanceId, default: Offer<'_>) -> Option<SchemaId> {
    let Offer { name, input, binding, source } = default;
    let is_replaced = ev.setting.bindings.defaults.contains_key(name);
    match binding {
        Binding::Passed if is_replaced => unused_default_schema(ev, input, source),
        Binding::Passed | Binding::Given if is_replaced || ev.is_resolving() => None,
        // Heat asks less of a default that it does not take, and the front end says what.
        Binding::Passed | Binding::Given => source.schema,
        // A secret stays open even where its default is taken.
        Binding::Open if ev[instance].parent.is_none() && !ev.setting.request.defaults => {
            warn_of_default(ev, instance.scope(Owner::Unit), name, input, source);
            source.schema
        }
        _ => input.schema,
    }
}
