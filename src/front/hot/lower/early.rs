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
    visit_calls_of(node, &mut |outer| {
        let (Op::GetAttr, Some(resource)) = (&outer.op, resource_of(outer)) else { return };
        for step in outer.args.iter().skip(2) {
            visit_calls(step, &mut |call| {
                if let (true, Some(source)) = (reads_attribute(call), resource_of(call)) {
                    found.push((resource, source, call));
                }
            });
        }
    });
    found
}

/// For each resource, those that it waits for directly, whatever the conditions.
struct References<'u>(FxHashMap<&'u Text, Vec<&'u Text>>);

impl<'u> References<'u> {
    fn of(unit: &'u Unit) -> Self {
        let named = |node| {
            let mut names = Vec::new();
            visit_calls_of(node, &mut |call| names.extend(resource_of(call)));
            names
        };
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

fn visit_calls_of<'n>(node: &'n Node, visit: &mut dyn FnMut(&'n Call)) {
    match &node.properties {
        Properties::Named(slots) => slots.values().for_each(|slot| visit_calls(&slot.expr, visit)),
        Properties::Whole(slot) => visit_calls(&slot.expr, visit),
    }
    node.metadata.iter().for_each(|slot| visit_calls(&slot.expr, visit));
}

fn visit_calls<'e>(expr: &'e Expr, visit: &mut dyn FnMut(&'e Call)) {
    expr.as_call().into_iter().for_each(&mut *visit);
    expr.parts().for_each(|part| visit_calls(part, visit));
}
