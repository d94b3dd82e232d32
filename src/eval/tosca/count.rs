//! The instances of a node with a `count`. The IR has one node for all of them, but each is evaluated at its own address.

use crate::base::limits::Limit;
use crate::base::value::{Kind, Value};
use crate::eval::engine::scope::{NodeId, NodeIndex, Owner, Scope};
use crate::eval::engine::slot::Subject;
use crate::eval::engine::{Evaluator, inputs, nested};
use crate::ir::{Expr, Interface, Named, Node, Op, Requirement, Slot};

pub fn node_index(ev: &Evaluator, scope: Scope) -> Value {
    match (scope.copy, scope.node()) {
        (Some(copy), _) => i64::from(copy).into(),
        (None, Some(node)) if ev[node].count.is_none() => Value::Int(0),
        _ => Value::unknown(Kind::Integer),
    }
}

pub fn instances_of(ev: &mut Evaluator, node: NodeId) -> Value {
    ev[node].count.clone().map_or(Value::Int(1), |count| ev.eval(node.template().scope(), &count.expr))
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
    let Some(count) = instances_of(ev, node).as_int() else { return };
    if !slots.iter().any(|(_, _, slot)| reads_index(&slot.expr)) {
        return;
    }
    for copy in 0..u64::try_from(count).unwrap_or(0).min(ev.session.limits.get(Limit::GroupSize)) {
        let instance = NodeId { copy: Some(copy as u32), ..node };
        for (owner, subject, slot) in &slots {
            ev.slot(instance.scope().with(*owner), slot, *subject);
        }
        let Some(service) = nested::expand_once(ev, instance).instance else { continue };
        (0..ev[service].unit.inputs.len()).for_each(|index| drop(inputs::bind(ev, service, index)));
    }
}

fn reads_index(expr: &Expr) -> bool {
    expr.as_call().is_some_and(|call| call.op == Op::NodeIndex) || expr.parts().any(reads_index)
}

/// The slots of a node, its capabilities and its relationships that hold a call.
fn computed_slots(index: NodeIndex, node: &Node) -> Vec<(Owner, Subject<'_>, &Slot)> {
    fn inputs(interfaces: &Named<Interface>) -> impl Iterator<Item = &Named<Slot>> {
        interfaces.values().flat_map(|interface| interface.operations.values()).map(|operation| &operation.inputs)
    }
    let own = Owner::Node(index);
    let mut maps = Vec::from_iter(node.properties.named().map(|slots| (own, "property", slots)));
    maps.push((own, "attribute", &node.attributes));
    maps.extend(inputs(&node.interfaces).map(|slots| (own, "input", slots)));
    for (position, capability) in (0..).zip(node.capabilities.values()) {
        maps.push((Owner::Capability(index, position), "property", &capability.properties));
    }
    for (position, requirement) in (0..).zip(&node.requirements) {
        let owner = Owner::Relationship(index, position);
        maps.push((owner, "property", &requirement.relationship.properties));
        maps.extend(inputs(&requirement.relationship.interfaces).map(|slots| (owner, "input", slots)));
    }
    let slots = maps
        .into_iter()
        .flat_map(|(owner, role, slots)| slots.iter().map(move |(name, slot)| (owner, Subject(role, name), slot)));
    slots.filter(|(_, _, slot)| slot.expr.has_calls()).collect()
}
