//! Reports nodes that wait for each other.

use rustc_hash::FxHashSet;

use super::Rules;
use super::topology::{Component, Topology, name};
use crate::base::diag::{Code, Diagnostic, Severity, joined, message};
use crate::base::sort;
use crate::ir::{Edge, EdgeKind, Unit};

const MOST_LABELS: usize = 8;

/// One diagnostic a cycle. Where cycles are not allowed, it is an error once no undecided condition can still break it.
pub(super) fn diagnostics(unit: &Unit, topology: &Topology, rules: &dyn Rules, is_taken: bool) -> Vec<Diagnostic> {
    let cycles = topology.cycles();
    let warnings = |cycles: Vec<&Component>, help| {
        cycles.into_iter().map(|cycle| describe(unit, cycle, Severity::Warning).help(help)).collect::<Vec<_>>()
    };
    if rules.allows_cycles() {
        return warnings(cycles, "no order satisfies every edge, so a cycle is deployed as one wave");
    }
    if cycles.is_empty() {
        return Vec::new();
    }
    let is_decided = |node: &str| unit.nodes.get(node).is_some_and(|node| node.condition.is_none());
    let certain = Topology::of(unit, |edge| {
        is_taken && edge.conditions.is_empty() && is_decided(&edge.from) && is_decided(&edge.to)
    });
    let certain = certain.cycles();
    let reported: FxHashSet<_> = certain.iter().flat_map(|cycle| &cycle.nodes).collect();
    let possible = cycles.into_iter().filter(|cycle| !cycle.nodes.iter().any(|node| reported.contains(node))).collect();
    let errors =
        certain.iter().map(|cycle| describe(unit, cycle, Severity::Error).help("remove one of these dependencies"));
    errors.chain(warnings(possible, "this is an error if all that is still undecided here is taken")).collect()
}

fn describe(unit: &Unit, cycle: &Component, severity: Severity) -> Diagnostic {
    let names = joined(cycle.nodes.iter().map(|&node| name(unit, node)));
    let verb = if cycle.nodes.len() == 1 { "waits for itself" } else { "wait for each other" };
    let mut edges: Vec<_> = cycle.inner_edges.iter().map(|&edge| &unit.edges[edge]).collect();
    // An edge that the author wrote is the one that can be removed.
    sort::by_key(&mut edges, |edge| (edge.kind == EdgeKind::Implicit, edge.at));
    let diagnostic = Diagnostic::new(severity, Code::DependencyCycle, edges[0].at, message!("{names} {verb}"));
    edges[1..].iter().take(MOST_LABELS).fold(diagnostic, |diagnostic, edge| diagnostic.label(edge.at, reason(edge)))
}

fn reason(edge: &Edge) -> String {
    let cause = if edge.kind == EdgeKind::Implicit { "by a rule of its type" } else { "here" };
    format!("`{}` waits for `{}` {cause}", edge.from, edge.to)
}
