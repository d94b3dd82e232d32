//! The places where Heat needs a value before the attribute that would give it is there.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::diag::{Code, Diagnostic};
use crate::base::value::Text;
use crate::ir::{Behaviour, Call, Expr, Node, Op, Properties, Unit};

/// The same expression with a fault for each `get_attr`, as Heat works `what` out before any resource exists.
pub(super) fn without_attributes(expr: &Expr, what: &str) -> Expr {
    match expr.as_call() {
        Some(call) if reads_attribute(call) => {
            let error = Diagnostic::error(Code::BadArgument, call.at, format!("`get_attr` cannot give {what}"));
            Expr::fault(error.help("Heat needs that before any resource exists; take it from a parameter"))
        }
        _ => expr.map_parts(|_, part| without_attributes(part, what)),
    }
}

/// Warns where a step of `get_attr`'s path is the attribute of a resource that may be created too late.
///
/// Heat stores the part that a path leads to as soon as the resource is created, and other resources read only that.
pub(super) fn warn_of_late_steps(unit: &mut Unit) {
    let mut late = Vec::new();
    let mut references = None;
    for (index, node) in unit.nodes.values().enumerate().filter(|(_, node)| node.behaviour != Behaviour::None) {
        for (resource, source, call) in computed_steps(node) {
            if !references.get_or_insert_with(|| References::of(unit)).leads(resource, source) {
                let message = format!("Heat fails on this step if it creates `{resource}` before `{source}`");
                let warning = Diagnostic::warning(Code::BadPath, call.at, message);
                late.push((index, warning.help(format!("give `{resource}` `depends_on: {source}`"))));
            }
        }
    }
    for (index, warning) in late {
        unit.nodes[index].faults.push(warning);
    }
}

/// Each call that reads an attribute for a path: the resource that the path leads into, and the one that the call reads.
fn computed_steps(node: &Node) -> Vec<(&Text, &Text, &Call)> {
    let mut found = Vec::new();
    for outer in calls_of(node).into_iter().filter(|call| call.op == Op::GetAttr) {
        let Some((resource, path)) = resource_of(outer).zip(outer.args.get(2..)) else { continue };
        let inner = calls_in(path).into_iter().filter(|call| reads_attribute(call));
        found.extend(inner.filter_map(|call| Some((resource, resource_of(call)?, call))));
    }
    found
}

/// For each resource, those that it waits for directly, whatever the conditions.
struct References<'u>(FxHashMap<&'u Text, Vec<&'u Text>>);

impl<'u> References<'u> {
    fn of(unit: &'u Unit) -> Self {
        let named = |node| calls_of(node).into_iter().filter_map(resource_of).collect();
        let mut awaited: FxHashMap<_, Vec<_>> = unit.nodes.iter().map(|(name, node)| (name, named(node))).collect();
        for edge in &unit.edges {
            awaited.entry(&edge.from).or_default().push(&edge.to);
        }
        Self(awaited)
    }

    /// A name that is not declared is reported elsewhere, and counts as leading anywhere.
    fn leads(&self, from: &'u Text, to: &Text) -> bool {
        let (mut seen, mut pending) = (FxHashSet::default(), vec![from]);
        while let Some(name) = pending.pop() {
            match self.0.get(name) {
                Some(awaited) if name != to => pending.extend(awaited.iter().copied().filter(|it| seen.insert(*it))),
                _ => return true,
            }
        }
        !self.0.contains_key(to)
    }
}

fn reads_attribute(call: &Call) -> bool {
    matches!(call.op, Op::GetAttr | Op::GetAttrThenSelect)
}

/// The resource that a call refers to by a name that is written out.
fn resource_of(call: &Call) -> Option<&Text> {
    if reads_attribute(call) || call.op == Op::GetResource { call.args.first()?.as_const()?.as_text() } else { None }
}

fn calls_of(node: &Node) -> Vec<&Call> {
    let properties = match &node.properties {
        Properties::Named(slots) => Vec::from_iter(slots.values()),
        Properties::Whole(slot) => vec![&**slot],
    };
    calls_in(properties.into_iter().chain(node.metadata.as_deref()).map(|slot| &slot.expr))
}

fn calls_in<'e>(exprs: impl IntoIterator<Item = &'e Expr>) -> Vec<&'e Call> {
    let (mut calls, mut pending) = (Vec::new(), Vec::from_iter(exprs));
    while let Some(expr) = pending.pop() {
        calls.extend(expr.as_call());
        pending.extend(expr.parts());
    }
    calls
}
