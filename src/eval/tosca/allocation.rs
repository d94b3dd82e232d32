//! Shares out what the instances of a node have among the relationships that allocate of it (TOSCA 2.0 §8.5.5).

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::pairing::{arrivals, instances, origins, partner, relationship_at, written_count};
use super::targets::calculate;
use crate::base::value::{Text, Value};
use crate::base::work;
use crate::eval::engine::scope::{NodeId, NodeIndex, Owner, Scope};
use crate::eval::engine::slot::Subject;
use crate::eval::engine::{Evaluator, slot};
use crate::functions::ToscaFn;

/// The indexes at which the relationships of each allocating requirement end.
type Allotment = FxHashMap<(NodeId, u32), Vec<u32>>;

/// By the target. Nothing while one is being worked out.
#[derive(Default)]
struct Allotments(FxHashMap<NodeIndex, Option<Rc<Allotment>>>);

pub(super) fn is_under_way(ev: &mut Evaluator, target: NodeId) -> bool {
    matches!(ev[target.instance].notes::<Allotments>().0.get(&target.index), Some(None))
}

/// What the relationships that end at a capability leave of one of its properties.
pub fn available(ev: &mut Evaluator, capability: Scope, name: &Text) -> Option<Value> {
    let (Owner::Capability(_, position), Some(node)) = (capability.owner, capability.node()) else { return None };
    let mut left = capacity(ev, node, position, name);
    for relationship in arrivals(ev, node, position)? {
        for (_, amount) in amounts(ev, relationship).into_iter().filter(|(other, _)| other == name) {
            left = less(ev, &left, amount);
        }
    }
    Some(left).filter(Value::is_known)
}

pub(super) fn allotment(ev: &mut Evaluator, target: NodeId) -> Option<Rc<Allotment>> {
    if let Some(known) = ev[target.instance].notes::<Allotments>().0.get(&target.index) {
        return known.clone();
    }
    ev[target.instance].notes::<Allotments>().0.insert(target.index, None);
    let found = ev.afresh(|ev| ev.choosing(|ev| allot(ev, target))).map(Rc::new);
    let allotments = &mut ev[target.instance].notes::<Allotments>().0;
    match &found {
        Some(_) => allotments.insert(target.index, found.clone()),
        None => allotments.remove(&target.index),
    };
    found
}

/// The relationships that name their instance are served first.
fn allot(ev: &mut Evaluator, target: NodeId) -> Option<Allotment> {
    let (copies, mut all) = (instances(ev, target)?, origins(ev, target)?);
    all.retain(|(source, index, _)| !ev[*source].requirements[*index as usize].allocation.is_empty());
    let (named, free): (Vec<_>, Vec<_>) =
        all.into_iter().partition(|(source, index, _)| ev[*source].requirements[*index as usize].node_index.is_some());
    let mut stock = Stock::default();
    for (source, index, end) in named {
        for repeat in 0..written_count(ev, source, index)? {
            let relationship = relationship_at(source, index, repeat);
            let (partner, amounts) = (partner(ev, relationship, target)?, amounts(ev, relationship));
            stock.take(ev, partner, end.capability, &amounts)?;
        }
    }
    let mut allotment = Allotment::default();
    // What is left only shrinks, so an instance that has refused these amounts is not asked for them again.
    let mut first_with_room = FxHashMap::<_, usize>::default();
    for (source, index, end) in free {
        let mut taken: Vec<u32> = Vec::new();
        for repeat in 0..written_count(ev, source, index)? {
            ev.spend(work::INSTANCE, ev[source].at).then_some(())?;
            let amounts = amounts(ev, relationship_at(source, index, repeat));
            let first = first_with_room.entry((end.capability, amounts.clone())).or_default();
            let lowest = taken.last().map_or(0, |last| *last as usize + 1).max(*first);
            for (position, copy) in copies.iter().enumerate().skip(lowest) {
                if stock.take(ev, *copy, end.capability, &amounts)? {
                    taken.push(position as u32);
                    break;
                }
                *first += usize::from(*first == position);
            }
        }
        allotment.insert((source, index), taken);
    }
    Some(allotment)
}

/// What is left of each property of each instance's capabilities.
#[derive(Default)]
struct Stock(FxHashMap<(NodeId, u32, Text), Value>);

impl Stock {
    /// Takes all the amounts or none, and tells which. Nothing while one is not known.
    fn take(
        &mut self,
        ev: &mut Evaluator,
        node: NodeId,
        capability: Option<u32>,
        amounts: &[(Text, Value)],
    ) -> Option<bool> {
        let Some(capability) = capability else { return Some(true) };
        // Each amount takes four calls.
        ev.spend(4 * work::CALL * amounts.len() as u64, ev[node].at).then_some(())?;
        let mut rests = Vec::new();
        for (name, amount) in amounts {
            let key = (node, capability, name.clone());
            let before = self.0.get(&key).cloned().unwrap_or_else(|| capacity(ev, node, capability, name));
            let rest = less(ev, &before, amount.clone());
            match calculate(ev, ToscaFn::LessThan, [rest.clone(), Value::Int(0)]) {
                Value::Bool(true) => return Some(false),
                Value::Bool(false) => rests.push((key, rest)),
                Value::Unknown(_) => return None,
                // A capacity that is not set is no bound.
                _ => {}
            }
        }
        self.0.extend(rests);
        Some(true)
    }
}

fn amounts(ev: &mut Evaluator, relationship: Scope) -> Vec<(Text, Value)> {
    let Owner::Relationship(node, index) = relationship.owner else { return Vec::new() };
    let unit = ev.unit(relationship.instance);
    let allocation = node.of(&unit).requirements[index as usize].allocation.iter();
    allocation.map(|(name, amount)| (name.clone(), ev.afresh(|ev| ev.eval(relationship, &amount.expr)))).collect()
}

fn capacity(ev: &mut Evaluator, node: NodeId, capability: u32, name: &Text) -> Value {
    let unit = ev.unit(node.instance);
    let offered = &node.index.of(&unit).capabilities[capability as usize];
    let Some(written) = offered.properties.get(name) else { return Value::Null };
    let scope = node.scope().with(Owner::Capability(node.index, capability));
    let value = ev.force(scope, written, Subject("property", name));
    // An IR keeps no schema with a constant, which gets its units again here.
    let schema = ev.session.catalog.types.get(&offered.type_name).and_then(|info| info.properties.get(name).copied());
    schema.and_then(|schema| slot::convert(ev, scope, &value, schema).ok()).unwrap_or(value)
}

/// Adding to none of the capacity reads `2 GB` in its units.
fn less(ev: &mut Evaluator, capacity: &Value, amount: Value) -> Value {
    let none = calculate(ev, ToscaFn::Product, [capacity.clone(), Value::Int(0)]);
    let amount = calculate(ev, ToscaFn::Sum, [none, amount]);
    calculate(ev, ToscaFn::Difference, [capacity.clone(), amount])
}
