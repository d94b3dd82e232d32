//! Instances of units, and the places in them from which an expression is evaluated.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Evaluator;
use super::dropped::Loose;
use super::inputs::Bound;
use super::lookup::{Gathered, Readings};
use super::matching::Matcher;
use super::nested::Expansion;
use crate::base::source::FileId;
use crate::base::value::{Text, Value};
use crate::ir::{Assertion, Edge, Node, Unit};

/// One use of a unit. A template is lowered once, however often it is nested.
pub(super) struct Instance {
    pub unit: Arc<Unit>,
    pub parent: Option<NodeId>,
    /// Absent for the members of a group.
    pub file: Option<Text>,
    /// Whether it lies within an undecided node, so that its faults only warn.
    pub tentative: bool,
    /// Whether it belongs to the second tree of instances, which has its defaults bound and reports nothing.
    pub shadow: bool,
    /// The `nodes` of this unit in the state.
    pub state: Value,
    pub inputs: Vec<Option<Bound>>,
    pub expansions: FxHashMap<NodeIndex, Expansion>,
    /// For the members of a group: the attributes that were read of them all, by name and path.
    pub gathered: FxHashMap<Vec<Value>, Gathered>,
    pub matcher: Matcher,
    /// The edges of kind `reference` that evaluation has come across.
    pub references: Vec<Edge>,
    pub readings: Readings,
    pub assertions: Vec<Assertion>,
    pub loose: Vec<Loose>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct InstanceId(u32);

impl InstanceId {
    pub const ROOT: Self = Self(0);

    pub fn scope(self, owner: Owner) -> Scope {
        Scope { instance: self, owner, copy: None }
    }

    pub fn node(self, index: NodeIndex) -> NodeId {
        NodeId { instance: self, index }
    }
}

/// A place in a unit's `nodes`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct NodeIndex(u32);

impl NodeIndex {
    /// A group's `member`, which stands for every member that there may come to be.
    pub const PROTOTYPE: Self = Self(u32::MAX);

    pub fn new(index: usize) -> Self {
        Self(index as u32)
    }

    pub fn named(unit: &Unit, name: &str) -> Option<Self> {
        unit.nodes.get_index_of(name).map(Self::new)
    }

    pub fn all(unit: &Unit) -> impl Iterator<Item = Self> + use<> {
        (0..unit.nodes.len()).map(Self::new)
    }

    pub fn of(self, unit: &Unit) -> &Node {
        match &unit.member {
            Some(member) if self == Self::PROTOTYPE => member,
            _ => &unit.nodes[self.0 as usize],
        }
    }

    pub fn name(self, unit: &Unit) -> Text {
        unit.nodes.get_index(self.0 as usize).map_or(Text::new_static("*"), |(name, _)| name.clone())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct NodeId {
    pub instance: InstanceId,
    pub index: NodeIndex,
}

impl NodeId {
    pub fn scope(self) -> Scope {
        self.instance.scope(Owner::Node(self.index))
    }
}

/// What an expression belongs to, and so what `SELF` means in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Owner {
    Unit,
    /// A named condition where it may turn out not to be needed. It is remembered apart, as its faults only warn.
    Contingent,
    /// A type's definition, which belongs to no topology: every lookup in it is unknown.
    Definition,
    /// A trigger, a part of a workflow or the filter of a node to select, whose `SELF` is known only at run time.
    Trigger,
    Node(NodeIndex),
    Capability(NodeIndex, u32),
    /// The relationship of a node's requirement.
    Relationship(NodeIndex, u32),
    /// That relationship as it would be with a certain target.
    Candidate(NodeIndex, u32, Target),
    RelationshipTemplate(u32),
    Group(u32),
    Policy(u32),
}

/// The far end of a relationship.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Target {
    pub node: NodeIndex,
    pub capability: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Scope {
    pub instance: InstanceId,
    pub owner: Owner,
    /// Which instance of a counted node, if a path has picked one.
    pub copy: Option<u32>,
}

impl Scope {
    /// The node that the owner is, or is a part of.
    pub fn node(self) -> Option<NodeId> {
        match self.owner {
            Owner::Node(index)
            | Owner::Capability(index, _)
            | Owner::Relationship(index, _)
            | Owner::Candidate(index, ..) => Some(self.instance.node(index)),
            _ => None,
        }
    }

    /// The node that the owner is itself.
    pub fn as_node(self) -> Option<NodeId> {
        self.node().filter(|_| matches!(self.owner, Owner::Node(_)))
    }

    /// Another part of the same instance of a node.
    pub fn with(self, owner: Owner) -> Self {
        Self { owner, ..self }
    }
}

impl Index<InstanceId> for Evaluator<'_, '_> {
    type Output = Instance;

    fn index(&self, id: InstanceId) -> &Instance {
        &self.instances[id.0 as usize]
    }
}

impl IndexMut<InstanceId> for Evaluator<'_, '_> {
    fn index_mut(&mut self, id: InstanceId) -> &mut Instance {
        &mut self.instances[id.0 as usize]
    }
}

impl Index<NodeId> for Evaluator<'_, '_> {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        id.index.of(&self[id.instance].unit)
    }
}

impl Instance {
    pub fn new(unit: Arc<Unit>, file: Option<Text>, shadow: bool, state: Value) -> Self {
        Self {
            inputs: vec![None; unit.inputs.len()],
            unit,
            parent: None,
            file,
            tentative: false,
            shadow,
            state,
            expansions: FxHashMap::default(),
            gathered: FxHashMap::default(),
            matcher: Matcher::default(),
            references: Vec::new(),
            readings: Readings::default(),
            assertions: Vec::new(),
            loose: Vec::new(),
        }
    }
}

impl Evaluator<'_, '_> {
    pub(super) fn add_instance(&mut self, instance: Instance) -> InstanceId {
        self.instances.push(instance);
        InstanceId(self.instances.len() as u32 - 1)
    }

    pub(super) fn instantiate_root(&mut self, unit: Arc<Unit>, shadow: bool) -> InstanceId {
        let (file, unit) = (self.session.sources.ir_name(FileId::ENTRY).into(), self.with_secret_literals(None, unit));
        self.add_instance(Instance::new(unit, Some(file), shadow, self.setting.state.nodes()))
    }

    pub(super) fn node_name(&self, node: NodeId) -> Text {
        node.index.name(&self[node.instance].unit)
    }

    /// The nodes that an instance is nested in, innermost first.
    pub(super) fn parents(&self, instance: InstanceId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(self[instance].parent, |node| self[node.instance].parent)
    }

    /// The names of the nodes that lead from the top level to an instance.
    pub(super) fn path_to(&self, instance: InstanceId) -> Vec<Text> {
        let mut path: Vec<_> = self.parents(instance).map(|node| self.node_name(node)).collect();
        path.reverse();
        path
    }
}

/// A name in a nested unit as users see it, such as `web/0/flavor`.
pub(super) fn qualified(unit: &[Text], name: &Text) -> String {
    Vec::from_iter(unit.iter().chain([name]).map(Text::as_str)).join("/")
}
