//! A resource as its plugin sees it during validation, when no resource exists yet.
//!
//! `get_resource` then mostly gives a name. An attribute has no value, and Heat does not ask the rules again once it
//! has one.

use crate::base::value::{Entries, Kind, Value};
use crate::eval::engine::scope::{NodeId, Scope};
use crate::eval::engine::{Evaluator, control};
use crate::eval::heat::plugin::as_plugin_gets;
use crate::ir::{Expr, Op, Properties, Slot};

pub const METADATA: &str = "metadata";
pub const UPDATE_POLICY: &str = "update_policy";

/// As for Neutron's types, `get_resource` gives nothing for these until they exist.
const NAMELESS: [&str; 6] = [
    "AWS::S3::Bucket",
    "OS::Heat::Stack",
    "OS::Heat::SwiftSignalHandle",
    "OS::Mistral::Workflow",
    "OS::Nova::KeyPair",
    "OS::Swift::Container",
];

/// The map at which a [`Path`](crate::ir::Path) starts. A property that may yet be left out is invalid in it.
pub fn resource(ev: &mut Evaluator, node: NodeId, converted: &Value) -> Value {
    let (unit, scope) = (ev.unit(node.instance), node.scope());
    let source = node.index.of(&unit);
    let written = match (&source.properties, converted.as_map()) {
        (Properties::Named(slots), Some(map)) => Value::map(map.iter().map(|(name, value)| {
            let slot = name.as_str().and_then(|name| slots.get(name));
            (name.clone(), slot.map_or_else(|| value.clone(), |slot| property(ev, scope, &slot.expr, value)))
        })),
        _ => converted.clone(),
    };
    let mut section = |slot: &Option<Box<Slot>>| slot.as_ref().map_or(Value::Null, |slot| ev.eval(scope, &slot.expr));
    let (metadata, update_policy) = (section(&source.metadata), section(&source.update_policy));
    let properties = as_plugin_gets(&ev.session.catalog, source, &written);
    Value::map([("properties", properties), ("written", written), (METADATA, metadata), (UPDATE_POLICY, update_policy)])
}

pub fn property(ev: &mut Evaluator, scope: Scope, expr: &Expr, value: &Value) -> Value {
    // A group passes no null to its members.
    let is_passed = expr.as_call().is_some_and(|call| call.op == Op::MemberIndex);
    let may_vanish = value.is_opaque()
        && (control::presence(ev, scope, expr).is_none() || is_passed && ev.eval(scope, expr).kind() == Kind::Any);
    if may_vanish { Value::Invalid } else { before_creation(ev, scope, expr, value) }
}

/// `value` is what `expr` has come to.
fn before_creation(ev: &mut Evaluator, scope: Scope, expr: &Expr, value: &Value) -> Value {
    match (expr, value) {
        (_, Value::Invalid) | (Expr::Const(_) | Expr::Secret(_), _) => value.clone(),
        (Expr::List(items), Value::List(values)) => {
            let items = Vec::from_iter(items.iter().filter(|it| control::presence(ev, scope, it) != Some(false)));
            Value::list(items.into_iter().zip(values.iter()).map(|(it, value)| before_creation(ev, scope, it, value)))
        }
        (Expr::Map(entries), Value::Map(map)) => {
            let mut seen = Entries::clone(map);
            for (key, written) in entries.iter() {
                if let Some(value) = key.as_known().and_then(|key| seen.get_mut(key)) {
                    *value = before_creation(ev, scope, written, value);
                }
            }
            seen.into()
        }
        (Expr::Call(call), _) if call.op == Op::If => match control::taken(ev, scope, &call.args) {
            Some(branch) => before_creation(ev, scope, branch, value),
            None => value.clone(),
        },
        (Expr::Call(call), _) if call.op == Op::GetResource && value.kind() == Kind::String => {
            let name = call.args.first().map_or(Value::Invalid, |name| ev.eval(scope, name));
            let target = name.as_str().and_then(|name| ev[scope.instance].unit.nodes.get(name));
            if target.is_some_and(|it| goes_by_its_name(it.provider_or_type())) { name } else { Value::UNKNOWN }
        }
        _ if !value.is_opaque() && reads_attribute(expr) => Value::UNKNOWN,
        _ => value.clone(),
    }
}

fn goes_by_its_name(type_name: &str) -> bool {
    !type_name.starts_with("OS::Neutron::") && !NAMELESS.contains(&type_name)
}

fn reads_attribute(expr: &Expr) -> bool {
    expr.as_call().is_some_and(|call| matches!(call.op, Op::GetAttr | Op::GetAttrThenSelect))
        || expr.parts().any(reads_attribute)
}
