//! Finds the maps whose keys say that they describe a subnet or a range of ports.
//!
//! Heat's types and TOSCA's profiles name these much alike, so the keys tell, and no list of types.

use super::tree::{Place, place_in};
use super::{addresses, ports};
use crate::base::diag::{Diagnostic, Problem};
use crate::base::limits::Exceeded;
use crate::base::source::Span;
use crate::base::value::Value;
use crate::base::work::{self, Meter};
use crate::ir::{Behaviour, Expr, Language, Named, Node, Slot};
use crate::session::Session;

/// The work of reading one such map, and of keeping what is wrong with it.
const RECORD: u64 = 2048;

pub fn check(session: &mut Session<'_>, meter: &mut Meter, language: Language, place: &Place<'_>) {
    for (_, node) in place.nodes().filter(|(_, node)| language == Language::Tosca || is_for_neutron(node)) {
        let capabilities = node.capabilities.values().map(|capability| &capability.properties);
        for slots in node.properties.named().into_iter().chain(capabilities) {
            check_properties(session, meter, place, slots, Some(node.at));
        }
    }
    for policy in place.unit.policies.values() {
        check_properties(session, meter, place, &policy.properties, None);
    }
}

/// Other resources hold free data. A `SecurityGroupRule` with its ports reversed is an error.
fn is_for_neutron(node: &Node) -> bool {
    let name = node.provider_or_type();
    (name.starts_with("OS::Neutron::") || name == "AWS::EC2::SecurityGroup")
        && name != "OS::Neutron::SecurityGroupRule"
        && node.behaviour == Behaviour::Runtime
        && node.external_id.is_none()
}

fn check_properties(
    session: &mut Session<'_>,
    meter: &mut Meter,
    place: &Place<'_>,
    slots: &Named<Slot>,
    owner: Option<Span>,
) {
    let mut problems = Vec::new();
    if slots.iter().any(|(name, slot)| is_telling(name) || has_telling_key(&slot.expr)) {
        let all = Value::map(slots.iter().map(|(name, slot)| (name, public(&slot.expr))));
        if search(meter, &all, &mut problems).is_err() {
            return;
        }
    }
    for mut problem in problems {
        let slot = problem.path.pop().and_then(|name| slots.get(name.as_str()?));
        let Some(span) = slot.and_then(|slot| place_in(session, slot.at, &problem.path)).or(owner) else { continue };
        place.report(session, Diagnostic { span, ..*problem.diagnostic });
    }
}

fn is_telling(key: &str) -> bool {
    key == addresses::CIDR || ports::starts_a_range(key)
}

fn is_record(value: &Value) -> bool {
    value.as_map().is_some_and(|map| map.keys().filter_map(Value::as_str).any(is_telling))
}

/// Asking takes no copy, which [`public`] does.
fn has_telling_key(expr: &Expr) -> bool {
    fn in_value(value: &Value) -> bool {
        is_record(value) || value.depth() > 1 && value.parts().any(in_value)
    }
    match expr {
        Expr::Const(value) => in_value(value),
        Expr::List(items) => items.iter().any(has_telling_key),
        Expr::Map(entries) => entries
            .iter()
            .any(|(key, it)| key.as_const().and_then(Value::as_str).is_some_and(is_telling) || has_telling_key(it)),
        Expr::Secret(_) | Expr::Call(_) => false,
    }
}

/// What is known of an expression, and is no secret.
fn public(expr: &Expr) -> Value {
    match expr {
        Expr::Const(value) => value.clone(),
        Expr::List(items) => Value::list(items.iter().map(public)),
        Expr::Map(entries) => {
            Value::map(entries.iter().filter_map(|(key, it)| Some((key.as_const()?.clone(), public(it)))))
        }
        Expr::Secret(_) | Expr::Call(_) => Value::UNKNOWN,
    }
}

/// A value may be shared any number of times, so the search is metered.
fn search(meter: &mut Meter, value: &Value, found: &mut Vec<Problem>) -> Result<(), Exceeded> {
    meter.spend(work::PART)?;
    if is_record(value) {
        meter.spend(RECORD)?;
        found.extend(addresses::problems(value).into_iter().chain(ports::problems(value)));
    }
    for (index, part) in value.parts().enumerate().filter(|(_, part)| part.depth() > 0) {
        let before = found.len();
        search(meter, part, found)?;
        let key = || value.as_map().and_then(|map| map.get_index(index)).map(|(key, _)| key.clone());
        found[before..].iter_mut().for_each(|it| it.path.push(key().unwrap_or(Value::Int(index as i64))));
    }
    Ok(())
}
