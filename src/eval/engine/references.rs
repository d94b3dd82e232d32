//! The edges that lookups make, which outlast the calls that folding erases.

use super::Evaluator;
use super::scope::{NodeId, Owner, Scope};
use crate::base::source::Span;
use crate::base::work;
use crate::ir::{Edge, EdgeKind};

/// Records that the node around a call waits for another one.
pub fn refer(ev: &mut Evaluator, scope: Scope, to: NodeId, at: Span) {
    let Some(from) = scope.node().filter(|_| !matches!(scope.owner, Owner::Candidate(..)) && !ev.is_live()) else {
        return;
    };
    let edge = Edge::new(ev.instances.name(from), ev.instances.name(to), EdgeKind::Reference, at);
    let conditions = ev.frame.guards.clone();
    ev.budget.owe(work::SLOT + work::PART * conditions.len() as u64);
    ev[scope.instance].references.push(Edge { conditions: conditions.into(), ..edge });
}
