//! What a view shows of the graph.

use rustc_hash::FxHashSet;

use super::Residual;
use crate::eval::engine::scope::{InstanceId, Owner};
use crate::ir::{Edge, Expr, Unit};

impl Residual<'_, '_, '_> {
    /// Gives `kept` the edges and the order that the IR records, as a view learns nothing that could change them.
    pub(super) fn show_graph(&mut self, instance: InstanceId, kept: &mut Unit) {
        // A group's unit is built anew from its members, and has no order.
        let nested = self.ev[instance].parent.and_then(|node| self.ev[node].nested.clone());
        let recorded = nested.unwrap_or_else(|| self.ev.unit(instance));
        let ends = |edge: &Edge| (edge.from.clone(), edge.to.clone(), edge.kind);
        let certain: FxHashSet<_> = recorded.edges.iter().filter(|edge| edge.conditions.is_empty()).map(ends).collect();
        // Whether an IR holds an undecided edge beside a certain one depends on the order of lines.
        let telling = recorded.edges.iter().filter(|edge| edge.conditions.is_empty() || !certain.contains(&ends(edge)));
        let mut show = |edge: &Edge| {
            let mut show_condition = |condition| Expr::Const(self.ev.eval(instance.scope(Owner::Unit), condition));
            Edge { conditions: edge.conditions.iter().map(&mut show_condition).collect(), ..edge.clone() }
        };
        kept.edges = telling.map(&mut show).collect();
        (kept.order, kept.cycles) = (recorded.order.clone(), recorded.cycles.clone());
        kept.assertions.clear();
        kept.dropped.clear();
    }
}
