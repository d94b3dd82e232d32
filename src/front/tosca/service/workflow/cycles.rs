//! Finds steps that wait for each other, workflows that inline each other, and groups that hold each other.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;
use rustc_hash::FxHashSet;

use crate::base::diag::{Code, Diagnostic, Severity, joined};
use crate::base::sort;
use crate::base::source::Span;
use crate::base::value::Text;
use crate::front::tosca::grammar::text;
use crate::ir::Named;
use crate::syntax::yaml::Node;

/// That the thing at the index `from` names another of its kind.
#[derive(Clone, Copy)]
pub struct Mention<'d> {
    pub from: usize,
    pub name: Node<'d>,
}

/// Things that all lead to each other.
struct Cycle<'a> {
    names: Vec<&'a Text>,
    /// The first mention among them.
    at: Span,
}

impl Cycle<'_> {
    fn report(&self, severity: Severity, [of_one, of_several]: [&str; 2]) -> Diagnostic {
        let verb = if self.names.len() == 1 { of_one } else { of_several };
        Diagnostic::new(severity, Code::DependencyCycle, self.at, format!("{} {verb}", joined(&self.names)))
    }
}

fn cycles<'a, T>(all: &'a Named<T>, mentions: &[Mention<'_>]) -> Vec<Cycle<'a>> {
    let mut graph = DiGraph::<&Text, Span>::with_capacity(all.len(), mentions.len());
    for name in all.keys() {
        graph.add_node(name);
    }
    for mention in mentions {
        if let Some(to) = all.get_index_of(&text(mention.name)) {
            graph.add_edge(NodeIndex::new(mention.from), NodeIndex::new(to), mention.name.span());
        }
    }
    let found = kosaraju_scc(&graph).into_iter().filter_map(|mut members| {
        sort::ascending(&mut members);
        let edges = members.iter().flat_map(|&member| graph.edges(member));
        let inner = edges.filter(|edge| members.binary_search(&edge.target()).is_ok());
        let at = inner.map(|edge| *edge.weight()).min()?;
        Some(Cycle { names: members.iter().map(|&member| graph[member]).collect(), at })
    });
    found.collect()
}

/// `successes` are the names under `on_success`. One under `on_failure` may well lead back, to try again.
pub(super) fn of_steps<T>(steps: &Named<T>, successes: &[Mention<'_>]) -> Vec<Diagnostic> {
    let report = |cycle: &Cycle<'_>| {
        let help = "a step starts once all that name it under `on_success` have succeeded, so this never does";
        cycle.report(Severity::Warning, ["waits for itself", "wait for each other"]).help(help)
    };
    cycles(steps, successes).iter().map(report).collect()
}

pub fn of_groups<T>(groups: &Named<T>, members: &[Mention<'_>]) -> Vec<Diagnostic> {
    let report = |cycle: &Cycle<'_>| {
        cycle.report(Severity::Warning, ["is a member of itself", "hold each other"]).help("remove this member")
    };
    cycles(groups, members).iter().map(report).collect()
}

/// The `inline` activities of a service.
#[derive(Default)]
pub struct Inlinings<'d> {
    pub all: Vec<Mention<'d>>,
    /// Those that no filter and no failure decides on.
    pub certain: Vec<Mention<'d>>,
}

/// `endless` is how grave a cycle is that nothing can end.
pub(super) fn of_workflows<T>(workflows: &Named<T>, inlinings: &Inlinings<'_>, endless: Severity) -> Vec<Diagnostic> {
    const VERBS: [&str; 2] = ["inlines itself", "inline each other"];
    let (certain, mut possible) = (cycles(workflows, &inlinings.certain), cycles(workflows, &inlinings.all));
    let reported: FxHashSet<_> = certain.iter().flat_map(|cycle| &cycle.names).collect();
    possible.retain(|cycle| !cycle.names.iter().any(|name| reported.contains(name)));
    let certain = certain.iter().map(|it| it.report(endless, VERBS).help("this never ends: remove the `inline`"));
    let may_end = "this ends only if a step on the way is passed over";
    certain.chain(possible.iter().map(|it| it.report(Severity::Warning, VERBS).help(may_end))).collect()
}
