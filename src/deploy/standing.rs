//! What the journal has said of each node, apart from its values.

use rustc_hash::FxHashMap;

use super::id::Deed;
use super::job::Job;
use crate::eval::engine::scope::{InstanceId, NodeId, Scope};
use crate::eval::engine::{Evaluator, ledger};

#[derive(Default)]
struct Standings {
    /// Each node that was begun, with the tasks that were done on it and its relationships. A counted node and one with
    /// a nested unit are begun once any of their parts is.
    nodes: FxHashMap<NodeId, Vec<(Scope, Deed)>>,
    has_report: bool,
}

fn all<'e>(ev: &'e mut Evaluator) -> &'e mut FxHashMap<NodeId, Vec<(Scope, Deed)>> {
    &mut ev[InstanceId::ROOT].notes::<Standings>().nodes
}

/// Whether the journal has a task of this node, be it one that has failed. Without a node: whether it has any.
pub fn is_begun(ev: &mut Evaluator, node: impl Into<Option<NodeId>>) -> bool {
    let standings = ev[InstanceId::ROOT].notes::<Standings>();
    node.into().map_or(standings.has_report, |node| standings.nodes.contains_key(&node))
}

pub fn begin(ev: &mut Evaluator, node: Option<NodeId>) {
    ev[InstanceId::ROOT].notes::<Standings>().has_report = true;
    let Some(node) = node else { return };
    for part in Vec::from_iter(std::iter::once(node).chain(ev.instances.parents(node.instance))) {
        all(ev).entry(part).or_default();
        all(ev).entry(part.template()).or_default();
    }
}

pub fn is_done(ev: &mut Evaluator, job: &Job) -> bool {
    let done = job.scope.node().and_then(|node| all(ev).get(&node));
    done.is_some_and(|done| done.iter().any(|(scope, deed)| *scope == job.scope && *deed == job.deed))
}

pub fn note_done(ev: &mut Evaluator, job: &Job) {
    if let Some(node) = job.scope.node() {
        all(ev).entry(node).or_default().push((job.scope, job.deed.clone()));
    }
}

/// Forgets all that was reported of a node, as that thing is gone.
pub fn remove(ev: &mut Evaluator, node: NodeId) {
    all(ev).remove(&node);
    ledger::clear(ev, node);
}

pub fn remove_all(ev: &mut Evaluator) {
    *ev[InstanceId::ROOT].notes() = Standings::default();
    ledger::clear_all(ev);
}
