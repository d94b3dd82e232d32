//! Expands the unit behind a node: a nested template, a group's members, or a substituting service.
//!
//! Where open inputs choose the files, a second tree of instances, the shadow, tells what their defaults choose.
//! `resolve` can only reuse the units that the IR holds, so it refuses values that choose others.

mod group;
mod index;
mod misfit;
mod properties;
mod recursion;
mod substitute;

use std::sync::Arc;

pub(super) use group::properties_path;

use super::Evaluator;
use super::scope::{Instance, InstanceId, NodeId, NodeIndex};
use crate::base::diag::{Code, Diagnostic};
use crate::base::limits::Limit;
use crate::base::value::Text;
use crate::ir::{Behaviour, Unit};
use crate::session::Place;

#[derive(Clone, Default)]
pub(super) struct Expansion {
    pub instance: Option<InstanceId>,
    /// Whether a group's members cannot be told yet.
    pub size_is_open: bool,
    /// The member types, or the one service, that only defaults have chosen.
    pub assumed: Option<Vec<Text>>,
    /// An error that an undecided node must keep.
    pub fault: Option<Box<Diagnostic>>,
}

impl Evaluator<'_, '_> {
    pub(super) fn expansion(&mut self, node: NodeId) -> Expansion {
        let behaviour = self[node].behaviour;
        if matches!(behaviour, Behaviour::Runtime | Behaviour::Value | Behaviour::None)
            && self[node].substitution.is_none()
        {
            return Expansion::default();
        }
        if let Some(expansion) = self[node.instance].expansions.get(&node.index) {
            return expansion.clone();
        }
        // A node whose expansion reads its own attributes finds them unknown.
        self[node.instance].expansions.insert(node.index, Expansion::default());
        let expansion = self.afresh(|this| match behaviour {
            Behaviour::Template => this.expand_file(node, &this[node].provider_or_type().clone()),
            Behaviour::Group | Behaviour::Chain | Behaviour::ScalingGroup => this.expand_group(node),
            _ => this.substitute(node),
        });
        self[node.instance].expansions.insert(node.index, expansion.clone());
        expansion
    }

    /// Whether a file is that of the instance, or of one around it.
    fn is_within_file(&self, instance: InstanceId, file: &Text) -> bool {
        let around = std::iter::once(instance).chain(self.parents(instance).map(|node| node.instance));
        around.into_iter().any(|instance| self[instance].file.as_ref() == Some(file))
    }

    fn expand_file(&mut self, node: NodeId, file: &Text) -> Expansion {
        let at = self[node].at;
        let path = self.path_of(node);
        let unit = match &mut self.setting.expand {
            Some(expand) if !self.exhausted => Some(expand.unit(self.session, file, Place { path: &path, at })),
            _ => self[node].nested.clone(),
        };
        if let Some(error) = unit.as_ref().and_then(|unit| self.endless_recursion(node, file, unit)) {
            return Expansion { fault: Some(Box::new(error)), ..Expansion::default() };
        }
        Expansion {
            instance: unit.and_then(|unit| self.instantiate(node, unit, Some(file.clone()))),
            ..Expansion::default()
        }
    }

    pub(super) fn path_of(&self, node: NodeId) -> Vec<Text> {
        let mut path = self.path_to(node.instance);
        path.push(self.node_name(node));
        path
    }

    fn instantiate(&mut self, node: NodeId, unit: Arc<Unit>, file: Option<Text>) -> Option<InstanceId> {
        let at = self[node].at;
        let unit = self.with_secret_literals(Some(node), unit);
        let parts = (unit.nodes.len() + unit.inputs.len() + unit.outputs.len()) as u64;
        self.parts += parts;
        let allowed = self.within(Limit::Nesting, self.parents(node.instance).count() as u64 + 1, at)
            && self.within(Limit::Units, self.instances.len() as u64, at)
            && self.within(Limit::NestedParts, self.parts, at);
        let instance = Instance {
            parent: Some(node),
            tentative: self.is_tentative(node.scope()),
            ..Instance::new(unit, file, self[node.instance].shadow, self.nested_state(node))
        };
        allowed.then(|| self.add_instance(instance))
    }

    /// A node's twin in the tree that has its defaults bound.
    fn shadow_of(&mut self, node: NodeId) -> Option<NodeId> {
        if self.resolving || self[node.instance].shadow {
            return None;
        }
        let instance = match (self[node.instance].parent, self.shadow_root) {
            (Some(parent), _) => self.shadow_of(parent).and_then(|parent| self.expansion(parent).instance)?,
            (None, Some(root)) => root,
            (None, None) => {
                let root = self.instantiate_root(self.unit(node.instance), true);
                *self.shadow_root.insert(root)
            }
        };
        let unit = &self[instance].unit;
        let any_member = || unit.member.as_ref().map(|_| NodeIndex::PROTOTYPE).or_else(|| NodeIndex::all(unit).next());
        let index = if node.index == NodeIndex::PROTOTYPE {
            any_member()
        } else {
            NodeIndex::named(unit, &self.node_name(node))
        };
        index.map(|index| instance.node(index))
    }

    fn refuse_choice(&mut self, node: NodeId) -> Expansion {
        let message =
            format!("with these inputs, `{}` needs other files than the IR was compiled from", self.node_name(node));
        let error =
            Diagnostic::error(Code::BrokenAssumption, self[node].at, message).help("give these inputs to `compile`");
        Expansion { fault: Some(Box::new(error)), ..Expansion::default() }
    }

    fn warn_unexpanded(&mut self, node: NodeId) -> Expansion {
        let message = format!(
            "`{}` is not expanded, as what it holds depends on values that are not known yet",
            self.node_name(node)
        );
        let warning = Diagnostic::warning(Code::UnexpandedNode, self[node].at, message)
            .help("give the inputs that choose its files at `compile`, or give them defaults");
        self.report(node.scope(), warning);
        Expansion::default()
    }
}
