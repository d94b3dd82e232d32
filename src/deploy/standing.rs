//! What the journal has said of each node, apart from its values.

use rustc_hash::FxHashSet;

use crate::base::address::Address;
use crate::eval::engine::scope::{InstanceId, NodeId};
use crate::eval::engine::{Evaluator, ledger, nested};
use crate::eval::live;

#[derive(Default)]
struct Standings {
    /// Those that were begun. A counted node and one with a nested unit are begun once any of their parts is.
    nodes: FxHashSet<NodeId>,
    has_report: bool,
}

fn all<'e>(ev: &'e mut Evaluator) -> &'e mut FxHashSet<NodeId> {
    &mut ev[InstanceId::ROOT].notes::<Standings>().nodes
}

/// Whether the journal has a task of this node, be it one that has failed. Without a node: whether it has any.
pub fn is_begun(ev: &mut Evaluator, node: impl Into<Option<NodeId>>) -> bool {
    let standings = ev[InstanceId::ROOT].notes::<Standings>();
    node.into().map_or(standings.has_report, |node| standings.nodes.contains(&node))
}

pub fn begin(ev: &mut Evaluator, node: Option<NodeId>) {
    ev[InstanceId::ROOT].notes::<Standings>().has_report = true;
    let Some(node) = node else { return };
    for part in Vec::from_iter(std::iter::once(node).chain(ev.instances.parents(node.instance))) {
        all(ev).extend([part, part.template()]);
    }
}

/// For a task in a group whose members this call does not know. `undeploy` must not pass over that group.
pub fn begin_open_group(ev: &mut Evaluator, member: &Address) {
    let group = live::way(ev, member).last().copied();
    if group.is_some_and(|group| nested::expand_once(ev, group).size_is_open) {
        begin(ev, group);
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
