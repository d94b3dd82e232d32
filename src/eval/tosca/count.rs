//! The instances of a node with a `count`. The IR has one node for all of them, but each is evaluated at its own address.

use crate::base::diag::{Code, Diagnostic, message};
use crate::base::limits::Limit;
use crate::base::source::Span;
use crate::base::value::{Kind, Value};
use crate::eval::engine::ledger::Item;
use crate::eval::engine::scope::{NodeId, NodeIndex, Owner, Scope};
use crate::eval::engine::slot::{Subject, reads_self};
use crate::eval::engine::trace::Answer;
use crate::eval::engine::{Evaluator, dropped, fold, inputs, ledger, nested};
use crate::functions::ToscaFn;
use crate::ir::{Assertion, Expr, Interface, Named, Node, Op, Requirement, Slot};

/// The service of so many instances is checked, and that of the last. One for each could pass the limits on nesting.
const MOST_SERVICES: u64 = 100;

pub fn node_index(ev: &Evaluator, scope: Scope) -> Value {
    match (scope.copy, scope.node()) {
        (Some(copy), _) => i64::from(copy).into(),
        (None, Some(node)) if ev[node].count.is_none() => Value::Int(0),
        _ => Value::unknown(Kind::Integer),
    }
}

pub fn instances_of(ev: &mut Evaluator, node: NodeId) -> Value {
    let Some(count) = ev[node].count.clone() else { return Value::Int(1) };
    let scope = node.template().scope();
    match ledger::reads_facts(ev, |ev| ev.afresh(|ev| ev.eval(scope, &count.expr))) {
        (value, false) => value,
        (value, true) => ledger::fact(ev, scope, Item::Count)
            .unwrap_or_else(|| if value.is_known() { Value::unknown(Kind::Integer) } else { value }),
    }
}

/// Folding erases the lookup `at`, which must still be a fault if the open `count` of `node` comes out too low for
/// `index`. Tells whether that is seen to; if not, the lookup has to stay.
pub fn presume_instance(
    ev: &mut Evaluator,
    scope: Scope,
    (node, index): (NodeId, usize),
    is_secret: bool,
    at: Span,
) -> bool {
    // The call stays in the template of an instance, a candidate has no faults, and a veiled run is a second one.
    let is_trial = ev.frame.is_veiled || scope.copy.is_some() || matches!(scope.owner, Owner::Candidate(..));
    let Some(count) = ev[node].count.clone().filter(|_| !is_trial && !ev.is_live()) else { return true };
    if is_secret || !ev.frame.guards.is_empty() {
        return false;
    }
    let count = ev.afresh(|ev| fold::remainder(ev, node.scope(), &count.expr));
    if reads_self(&count) {
        return false;
    }
    let name = ev.instances.name(node);
    let error = Diagnostic::error(Code::BadPath, at, message!("the index {index} is past the end"))
        .help(message!("indexes count from 0, and must stay below the `count` of `{name}`"));
    let operands = vec![count, Expr::constant(index as i64)];
    let test = Expr::typed_call(ToscaFn::GreaterThan.into(), operands, at, Kind::Boolean);
    ev[node.instance].assertions.push(Assertion { test, error });
    true
}

/// Fixes a `count` that rests on facts at the value that it has now, if it has one, as an index never changes.
/// Tells whether it has done so.
pub fn settle(ev: &mut Evaluator, node: NodeId) -> bool {
    let Some(count) = ev[node].count.clone().filter(|_| !instances_of(ev, node).is_known()) else { return false };
    let value = ev.slot(node.template().scope(), &count, Subject("the value of", "count")).value;
    let is_known = value.is_known();
    if is_known {
        ledger::set(ev, node.template().scope(), Item::Count, Answer::plain(value));
    }
    is_known
}

/// How many relationships a requirement makes. `source` is its node, or one instance of that.
pub fn relationships_of(ev: &mut Evaluator, source: Scope, requirement: &Requirement) -> Value {
    requirement.count.as_ref().map_or(Value::Int(1), |count| ev.afresh(|ev| ev.eval(source, &count.expr)))
}

/// Reports the faults that only some instances have, such as an index past the end of a list.
pub fn check_each_instance(ev: &mut Evaluator, node: NodeId) {
    if ev[node].count.is_none() || ev.is_viewing() {
        return;
    }
    let unit = ev.unit(node.instance);
    let slots = computed_slots(node.index, node.index.of(&unit));
    let name = ev.instances.name(node);
    let earlier = Vec::from_iter(unit.dropped.iter().filter(|dropped| dropped.node.as_ref() == Some(&name)));
    let Some(Ok(count)) = instances_of(ev, node).as_int().map(u64::try_from) else { return };
    if !slots.iter().map(|(_, _, slot)| &slot.expr).chain(earlier.iter().map(|it| &it.call)).any(reads_index) {
        return;
    }
    // One list that is too short is one mistake, so the first instance with a fault is the last.
    let reported = ev.session.sink.errors();
    for copy in 0..count.min(ev.session.limits.get(Limit::GroupSize)) {
        let one = NodeId { copy: Some(copy as u32), ..node };
        for (owner, subject, slot) in &slots {
            ev.slot(one.scope().with(*owner), slot, *subject);
        }
        for call in &earlier {
            dropped::revisit(ev, one.scope().with(dropped::owner_of(&unit, call)), call);
        }
        if copy < MOST_SERVICES || copy + 1 == count {
            check_service(ev, one);
        }
        if ev.session.sink.errors() > reported {
            break;
        }
    }
}

/// Evaluates the service that stands in for one instance, or for a node inside one.
fn check_service(ev: &mut Evaluator, node: NodeId) {
    let Some(service) = nested::expand_once(ev, node).instance else { return };
    let unit = ev.unit(service);
    (0..unit.inputs.len()).for_each(|index| drop(inputs::bind(ev, service, index)));
    for index in NodeIndex::all(&unit) {
        for (owner, subject, slot) in computed_slots(index, index.of(&unit)) {
            ev.slot(service.scope(owner), slot, subject);
        }
        check_service(ev, service.node(index));
    }
    for name in unit.outputs.keys() {
        nested::output(ev, service, name);
    }
}

fn reads_index(expr: &Expr) -> bool {
    expr.as_call().is_some_and(|call| call.op == Op::NodeIndex) || expr.parts().any(reads_index)
}

/// The slots of a node, its capabilities and its relationships that hold a call.
pub fn computed_slots(index: NodeIndex, node: &Node) -> Vec<(Owner, Subject<'_>, &Slot)> {
    fn inputs(interfaces: &Named<Interface>) -> impl Iterator<Item = &Named<Slot>> {
        interfaces.values().flat_map(|interface| {
            let operations = interface.operations.values().chain(interface.notifications.values());
            operations.map(|operation| &operation.inputs).chain([&interface.inputs])
        })
    }
    let own = Owner::Node(index);
    let mut maps = Vec::from_iter(node.properties.named().map(|slots| (own, "property", slots)));
    maps.push((own, "attribute", &node.attributes));
    maps.extend(node.artifacts.values().map(|artifact| (own, "property", &artifact.properties)));
    maps.extend(inputs(&node.interfaces).map(|slots| (own, "input", slots)));
    for (position, capability) in (0..).zip(node.capabilities.values()) {
        let owner = Owner::Capability(index, position);
        maps.extend([(owner, "property", &capability.properties), (owner, "attribute", &capability.attributes)]);
    }
    for (position, requirement) in (0..).zip(&node.requirements) {
        let owner = Owner::Relationship(index, position);
        maps.push((owner, "property", &requirement.relationship.properties));
        maps.push((owner, "attribute", &requirement.relationship.attributes));
        maps.extend(inputs(&requirement.relationship.interfaces).map(|slots| (owner, "input", slots)));
    }
    let slots = maps
        .into_iter()
        .flat_map(|(owner, role, slots)| slots.iter().map(move |(name, slot)| (owner, Subject(role, name), slot)));
    slots.filter(|(_, _, slot)| slot.expr.has_calls()).collect()
}
