//! What follows from an evaluated unit's nodes and edges: the order, and what a language adds by its [`Rules`].
//!
//! Evaluates nothing, and works all of it out anew on each run. An edge to a node that is absent orders nothing.

mod cycles;
#[cfg(test)]
pub mod tests;
pub mod topology;

use std::sync::Arc;

use self::topology::Topology;
use crate::base::diag::{Diagnostic, Sink, nested_in};
use crate::base::limits::{Exceeded, Limit, Limits};
use crate::base::source::Span;
use crate::base::value::Text;
use crate::ir::{Catalog, Edge, EdgeKind, Node, Tally, Unit};

/// What a language makes of a graph.
pub trait Rules {
    fn allows_cycles(&self) -> bool;

    /// Gives up soon after it has found more than `room`.
    fn implicit_edges(&self, _unit: &Unit, _room: u64) -> Vec<Edge> {
        Vec::new()
    }

    fn generate_workflows(
        &self,
        _unit: &mut Unit,
        _topology: &Topology,
        _catalog: &Catalog,
        _output: &mut Tally,
    ) -> Result<(), Exceeded> {
        Ok(())
    }
}

/// Fills in the implicit edges, `order`, `cycles` and the generated workflows of a unit and of all units in it.
///
/// All that it adds is counted in `output`.
pub fn arrange(
    unit: &mut Unit,
    rules: &dyn Rules,
    catalog: &Catalog,
    limits: &Limits,
    output: &mut Tally,
    sink: &mut Sink,
) {
    let walked = Walk { rules, catalog, limits, output, sink, implicit: 0, parents: Vec::new() }.unit(unit, true);
    if let Err(exceeded) = walked
        && !sink.is_past_a_limit()
    {
        sink.push(Diagnostic::exceeded(exceeded, Span::default()));
    }
}

struct Walk<'s> {
    rules: &'s dyn Rules,
    catalog: &'s Catalog,
    limits: &'s Limits,
    output: &'s mut Tally,
    sink: &'s mut Sink,
    /// How many implicit edges were found so far.
    implicit: u64,
    /// The nodes around the current unit, outermost first.
    parents: Vec<(Span, Text)>,
}

impl Walk<'_> {
    /// `is_taken` says that no undecided node and no member to copy lies around the unit.
    fn unit(&mut self, unit: &mut Unit, is_taken: bool) -> Result<(), Exceeded> {
        unit.edges.retain(|edge| edge.kind != EdgeKind::Implicit);
        self.add_implicit_edges(unit)?;
        let topology = Topology::of(unit, |_| true);
        for diagnostic in cycles::diagnostics(unit, &topology, self.rules, is_taken) {
            let trail = self.parents.iter().rev().map(|(at, name)| nested_in(*at, name)).collect();
            self.sink.push(Diagnostic { trail, ..diagnostic });
        }
        let names = |nodes: &[usize]| nodes.iter().map(|&node| topology::name(unit, node).clone()).collect();
        let order = topology.waves().iter().map(|wave| names(wave)).collect();
        let cycles = topology.cycles().iter().map(|cycle| names(&cycle.nodes)).collect();
        (unit.order, unit.cycles) = (order, cycles);
        self.output.add(&(&unit.order, &unit.cycles))?;
        self.rules.generate_workflows(unit, &topology, self.catalog, self.output)?;
        for (name, node) in &mut unit.nodes {
            self.nested(name, node, is_taken && node.condition.is_none())?;
        }
        if let Some(member) = &mut unit.member {
            self.nested(&"member".into(), member, false)?;
        }
        Ok(())
    }

    fn add_implicit_edges(&mut self, unit: &mut Unit) -> Result<(), Exceeded> {
        let Some(room) = self.limits.get(Limit::ImplicitEdges).checked_sub(self.implicit) else { return Ok(()) };
        let edges = self.rules.implicit_edges(unit, room);
        self.implicit += edges.len() as u64;
        match (self.limits.check(Limit::ImplicitEdges, self.implicit), edges.last()) {
            (Err(exceeded), Some(last)) => self.sink.push(Diagnostic::exceeded(exceeded, last.at)),
            _ => self.output.add(&edges).map(|_| unit.edges.extend(edges))?,
        }
        Ok(())
    }

    fn nested(&mut self, name: &Text, node: &mut Node, is_taken: bool) -> Result<(), Exceeded> {
        let Some(nested) = &mut node.nested else { return Ok(()) };
        self.parents.push((node.at, name.clone()));
        self.unit(Arc::make_mut(nested), is_taken)?;
        self.parents.pop();
        Ok(())
    }
}
