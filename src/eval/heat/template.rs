//! Nests a template. Heat lets one stand in itself, as long as that comes to an end.

use std::sync::Arc;

use crate::base::diag::{Code, Diagnostic, message};
use crate::base::value::Text;
use crate::eval::engine::nested::Expansion;
use crate::eval::engine::scope::NodeId;
use crate::eval::engine::{Evaluator, nested, report};
use crate::ir::{Behaviour, Unit};

/// How often a template may stand in itself. By default, Heat nests no more than 5 stacks of any kind.
const MOST_ROUNDS: usize = 10;

pub fn expand_template(ev: &mut Evaluator, node: NodeId) -> Expansion {
    let file = ev[node].provider_or_type().clone();
    let Some(unit) = nested::unit_of_file(ev, node, &file) else { return Expansion::default() };
    match endless_recursion(ev, node, &file, &unit) {
        Some(error) => Expansion { fault: Some(Box::new(error)), ..Expansion::default() },
        None => Expansion { instance: nested::instantiate(ev, node, unit, Some(file)), ..Expansion::default() },
    }
}

/// The fault of a node that is not to be expanded to `unit`, which is that of `file`.
fn endless_recursion(ev: &mut Evaluator, node: NodeId, file: &Text, unit: &Arc<Unit>) -> Option<Diagnostic> {
    if ev.is_resolving() {
        return None;
    }
    let way = Vec::from_iter(std::iter::once(node).chain(ev.instances.parents(node.instance)));
    // Where the registry gives a file's resources other providers, it makes another unit. The entry's is its own,
    // and differs from a use of its file through the registry, which lacks that mapping.
    let is_named = [".yaml", ".template"].iter().any(|ending| ev[node].type_name.ends_with(ending));
    let is_same = |node: &NodeId| {
        let around = &ev[node.instance];
        around.file.as_ref() == Some(file) && (around.parent.is_none() && is_named || Arc::ptr_eq(&around.unit, unit))
    };
    let round = &way[..=way.iter().position(is_same)?];
    let rounds = way.iter().filter(|node| is_same(node)).count();
    let is_group =
        |node: NodeId| matches!(ev[node].behaviour, Behaviour::Group | Behaviour::Chain | Behaviour::ScalingGroup);
    let may_end = round.iter().any(|&node| ev[node].condition.is_some() || is_group(node));

    let error = Diagnostic::error(Code::RecursiveTemplate, ev[node].at, message!("`{file}` is nested in itself"));
    if !may_end {
        return Some(error.help("give this node, or one of those that lead to it, another type"));
    }
    if report::is_tentative(ev, node.scope()) {
        return Some(error.help("give `compile` the inputs that decide whether this node is there"));
    }
    if rounds <= MOST_ROUNDS {
        return None;
    }
    let error = error.help(message!("no condition ends that within {MOST_ROUNDS} rounds"));
    // Each round may branch, so that the other ways would take long to come to the same end.
    if !ev[node.instance].shadow {
        ev.give_up(error.clone());
    }
    Some(error)
}
