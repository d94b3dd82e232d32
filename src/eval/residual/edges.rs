//! Works a unit's edges out anew: those that were declared or found earlier, and those that evaluation has found.

use super::Residual;
use crate::base::value::Text;
use crate::base::{sort, work};
use crate::eval::engine::fold;
use crate::eval::engine::scope::{InstanceId, Owner};
use crate::ir::{Edge, EdgeKind, Unit};

impl Residual<'_, '_, '_> {
    /// `kept` holds the nodes that remain.
    pub(super) fn edges(&mut self, instance: InstanceId, kept: &Unit) -> Vec<Edge> {
        let unit = self.ev.unit(instance);
        let earlier = unit.edges.iter().filter(|edge| !matches!(edge.kind, EdgeKind::Matched | EdgeKind::Implicit));
        // Each with the positions of its ends and its kind, once those are looked up.
        let unplaced = |edge| ((0, 0, 0), edge);
        let mut placed = Vec::with_capacity(unit.edges.len() + self.ev[instance].references.len());
        placed.extend(earlier.filter_map(|edge| self.still_holding(instance, edge, kept)).map(unplaced));
        placed.extend(std::mem::take(&mut self.ev[instance].references).into_iter().map(unplaced));
        for (name, node) in &kept.nodes {
            let matched = node.requirements.iter().filter(|requirement| requirement.matching);
            let edges =
                matched.filter_map(|it| Some(Edge::new(name.clone(), it.node.clone()?, EdgeKind::Matched, it.at)));
            placed.extend(edges.map(unplaced));
        }
        // Each is looked up by its names.
        let names = placed.iter().map(|(_, edge)| (edge.from.len() + edge.to.len()) as u64).sum();
        if !self.ev.spend(names, placed.first().map(|(_, edge)| edge.at).unwrap_or_default()) {
            return Vec::new();
        }
        let position = |name: &Text| kept.nodes.get_index_of(name).map(|position| position as u32);
        placed.retain_mut(|(ends, edge)| {
            let Some((from, to)) = position(&edge.from).zip(position(&edge.to)) else { return false };
            *ends = (from, to, edge.kind as u8);
            true
        });
        sort::by(&mut placed, |(ends, edge), (other_ends, other)| {
            ends.cmp(other_ends).then_with(|| edge.at.position().cmp(&other.at.position()))
        });
        // The first edge that rests on no condition stands for all later ones, however the others are decided.
        placed.dedup_by(|(ends, edge), (earlier_ends, earlier)| {
            ends == earlier_ends && (earlier.conditions.is_empty() || earlier.at.position() == edge.at.position())
        });
        for (_, edge) in &placed {
            self.ev.spend(work::SLOT * edge.conditions.len() as u64, edge.at);
        }
        placed.into_iter().map(|(_, edge)| edge).collect()
    }

    /// Its conditions are copies of those in its node, so each counts only under the node's own and those before it.
    fn still_holding(&mut self, instance: InstanceId, edge: &Edge, kept: &Unit) -> Option<Edge> {
        if edge.conditions.is_empty() {
            return Some(edge.clone());
        }
        let scope = instance.scope(Owner::Unit);
        let of_node = Vec::from_iter(kept.nodes.get(&edge.from)?.condition.iter().map(|it| it.expr.clone()));
        let first = of_node.len();
        self.ev.afresh(|ev| {
            ev.frame.guards = of_node;
            for condition in &edge.conditions {
                match ev.eval(scope, condition).as_bool() {
                    Some(true) => {}
                    Some(false) => return None,
                    None => {
                        let guard = fold::remainder(ev, scope, condition);
                        ev.frame.guards.push(guard);
                    }
                }
            }
            Some(Edge { conditions: ev.frame.guards.split_off(first).into(), ..edge.clone() })
        })
    }
}
