//! Run-time facts: what `--state` reports, and what earlier runs have left in the IR.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::call::Note;
use super::ledger::Item;
use super::scope::{NodeId, NodeIndex};
use super::{Evaluator, ledger, waits};
use crate::base::sort;
use crate::base::value::{Entries, Fact, Kind, Text, Value};
use crate::eval::facts::{INSTANCES, NODE, NODES};
use crate::ir::NeededFact;

/// Gathers what the unresolved calls wait for, each in the order of its first use.
#[derive(Default)]
pub struct Awaited {
    facts: IndexSet<Fact, FxBuildHasher>,
    /// The places in memory of the shared lists whose facts are among those.
    shared: FxHashSet<usize>,
    functions: IndexSet<Text, FxBuildHasher>,
}

impl Awaited {
    pub fn add_fact(&mut self, fact: Fact) {
        self.facts.insert(fact);
    }

    pub fn add_noted(&mut self, note: &Note) {
        let unseen = note.shared.iter().filter(|facts| self.shared.insert(facts.as_ptr().addr()));
        self.facts.extend(note.awaited.iter().chain(unseen.flat_map(|facts| facts.iter())).cloned());
    }

    pub fn add_function(&mut self, name: &Text) {
        self.functions.insert(name.clone());
    }

    /// The custom functions.
    pub fn functions(&self) -> Vec<Text> {
        self.functions.iter().cloned().collect()
    }

    /// As the IR lists them.
    pub fn facts(&self) -> Vec<NeededFact> {
        let mut needed = Vec::from_iter(self.facts.iter().filter_map(place_in_file));
        sort::ascending(&mut needed);
        needed.dedup();
        needed
    }
}

/// In a file of state, all that lies inside an instance is a part of the counted node's own facts.
fn place_in_file(Fact { node, path }: &Fact) -> Option<NeededFact> {
    let steps = node.steps();
    let holder = steps.iter().position(|step| step.index.is_some()).or(steps.len().checked_sub(1))?;
    let mut inside = Vec::new();
    for (position, step) in steps.iter().enumerate().skip(holder) {
        if position > holder {
            inside.extend([NODES.into(), step.node.clone()]);
        }
        inside.extend(step.index.into_iter().flat_map(|index| [INSTANCES.into(), index.to_string().into()]));
    }
    let unit = steps[..holder].iter().map(|step| step.node.clone()).collect();
    Some(NeededFact { unit, node: steps[holder].node.clone(), path: [inside, path.clone()].concat() })
}

fn reported<'e>(ev: &'e Evaluator, node: NodeId) -> Option<&'e Value> {
    ev[node.instance].state.field(&ev.instances.name(node))
}

fn recorded<'e>(ev: &'e Evaluator, node: NodeId) -> Option<&'e Value> {
    ev[node].state.as_ref()?.expr.as_known()
}

pub fn fact(ev: &Evaluator, node: NodeId, path: &[Text]) -> Option<Value> {
    [reported(ev, node), recorded(ev, node)]
        .into_iter()
        .flatten()
        .find_map(|facts| path.iter().try_fold(facts, |value, step| value.field(step)))
        .cloned()
}

/// A fact, which is noted as awaited if it is not there.
pub fn await_fact(ev: &mut Evaluator, node: NodeId, path: Vec<Text>) -> Option<Value> {
    if let Some(found) = fact(ev, node, &path) {
        return Some(found);
    }
    let fact = Fact { node: ev.instances.address(node.template()), path };
    waits::note_awaited(ev, &fact);
    if fact.node.steps().iter().any(|step| step.index.is_some()) {
        // The IR holds no unit for one instance, so no walk will come to this call.
        if !ev[node.instance].shadow {
            ev.awaited.add_fact(fact);
        }
    } else if node.index != NodeIndex::PROTOTYPE {
        ev.frame.note().awaited.push(fact);
    }
    None
}

/// A node's id or one of its attributes, or else an unknown that waits for just that.
pub fn fact_or_unknown(ev: &mut Evaluator, node: NodeId, path: Vec<Text>, kind: Kind) -> Value {
    if let Some(reported) = ledger::fact(ev, node.scope(), path.get(1).cloned().map_or(Item::Id, Item::Attribute)) {
        return reported;
    }
    waits::labelled(ev, None, |ev| await_fact(ev, node, path).unwrap_or(Value::unknown(kind)))
}

/// The state for the unit that is nested in a node. What is told of one instance lies over what is told of all.
pub fn nested_state(ev: &Evaluator, node: NodeId) -> Value {
    let shared = reported(ev, node).and_then(|facts| facts.field(NODES)).cloned().unwrap_or_default();
    let own = node.copy.and_then(|copy| {
        let of_copy = |facts: Option<&Value>| facts?.field(INSTANCES)?.field(&copy.to_string()).cloned();
        let (earlier, later) = (of_copy(recorded(ev, node)), of_copy(reported(ev, node)));
        let facts = later.map_or(earlier.clone(), |later| Some(NODE.merge(&earlier.unwrap_or_default(), &later)));
        facts?.field(NODES).cloned()
    });
    let Some(own) = own else { return shared };
    let merged = NODE.merge(&Value::map([(NODES, shared)]), &Value::map([(NODES, own)]));
    merged.field(NODES).cloned().unwrap_or_default()
}

/// All that is known of a node itself, for the IR to keep.
pub fn facts_to_keep(ev: &Evaluator, node: NodeId) -> Option<Value> {
    let reported = reported(ev, node).and_then(Value::as_map).into_iter().flat_map(|facts| facts.iter());
    let own: Entries = reported
        .filter(|(key, _)| key.as_str() != Some(NODES))
        .map(|(key, value)| (key.clone(), value.clone()))
        .collect();
    let recorded = recorded(ev, node);
    if own.is_empty() { recorded.cloned() } else { Some(NODE.merge(recorded.unwrap_or(&Value::Null), &own.into())) }
}
