//! Tells whether a template that is nested in itself comes to an end, as Heat lets one do that does.

use std::sync::Arc;

use crate::base::diag::{Code, Diagnostic};
use crate::base::value::Text;
use crate::eval::Evaluator;
use crate::eval::scope::NodeId;
use crate::ir::{Behaviour, Unit};

/// How often a template may stand in itself. By default, Heat nests no more than 5 stacks of any kind.
const MOST_ROUNDS: usize = 10;

impl Evaluator<'_, '_> {
    /// The fault of a node that is not to be expanded to `unit`, which is that of `file`.
    pub(super) fn endless_recursion(&mut self, node: NodeId, file: &Text, unit: &Arc<Unit>) -> Option<Diagnostic> {
        if self.resolving {
            return None;
        }
        let way = Vec::from_iter(std::iter::once(node).chain(self.parents(node.instance)));
        // Where the registry gives a file's resources other providers, it makes another unit. The entry's is its own.
        let is_same = |node: &NodeId| {
            let around = &self[node.instance];
            around.file.as_ref() == Some(file) && (around.parent.is_none() || Arc::ptr_eq(&around.unit, unit))
        };
        let round = &way[..=way.iter().position(is_same)?];
        let rounds = way.iter().filter(|node| is_same(node)).count();
        let is_group = |node: NodeId| {
            matches!(self[node].behaviour, Behaviour::Group | Behaviour::Chain | Behaviour::ScalingGroup)
        };
        let may_end = round.iter().any(|&node| self[node].condition.is_some() || is_group(node));

        let error = Diagnostic::error(Code::RecursiveTemplate, self[node].at, format!("`{file}` is nested in itself"));
        if !may_end {
            return Some(error.help("give this node, or one of those that lead to it, another type"));
        }
        if self.is_tentative(node.scope()) {
            return Some(error.help("give `compile` the inputs that decide whether this node is there"));
        }
        if rounds <= MOST_ROUNDS {
            return None;
        }
        let error = error.help(format!("no condition ends that within {MOST_ROUNDS} rounds"));
        // Each round may branch, so that the other ways would take long to come to the same end.
        if !self[node.instance].shadow {
            self.give_up(error.clone());
        }
        Some(error)
    }
}
