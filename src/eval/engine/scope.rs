//! The places from which an expression is evaluated. These are cheap stand-ins for an [`Address`](crate::base::address::Address).

use crate::base::value::Text;
use crate::ir::{Node, Unit};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct InstanceId(pub u32);

impl InstanceId {
    pub const ROOT: Self = Self(0);

    pub fn scope(self, owner: Owner) -> Scope {
        Scope { instance: self, owner, copy: None, repeat: 0 }
    }

    pub fn node(self, index: NodeIndex) -> NodeId {
        NodeId { instance: self, index, copy: None }
    }
}

/// A place in a unit's `nodes`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeIndex(u32);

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
pub struct NodeId {
    pub instance: InstanceId,
    pub index: NodeIndex,
    /// Which instance of a counted node. Without it, this stands for all of them.
    pub copy: Option<u32>,
}

impl NodeId {
    pub fn scope(self) -> Scope {
        Scope { instance: self.instance, owner: Owner::Node(self.index), copy: self.copy, repeat: 0 }
    }

    /// The same node, whichever its instance.
    pub fn template(self) -> Self {
        Self { copy: None, ..self }
    }
}

/// What an expression belongs to, and so what `SELF` means in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Owner {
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
pub struct Target {
    pub node: NodeIndex,
    pub capability: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Scope {
    pub instance: InstanceId,
    pub owner: Owner,
    /// Which instance of a counted node, if a path has picked one.
    pub copy: Option<u32>,
    /// In a deployment: which of the relationships that a requirement with a `count` makes. Else 0.
    pub repeat: u32,
}

impl Scope {
    /// The node that the owner is, or is a part of.
    pub fn node(self) -> Option<NodeId> {
        match self.owner {
            Owner::Node(index)
            | Owner::Capability(index, _)
            | Owner::Relationship(index, _)
            | Owner::Candidate(index, ..) => Some(NodeId { instance: self.instance, index, copy: self.copy }),
            _ => None,
        }
    }

    /// The node that the owner is itself.
    pub fn as_node(self) -> Option<NodeId> {
        self.node().filter(|_| matches!(self.owner, Owner::Node(_)))
    }

    /// Another part of the same instance of a node.
    pub fn with(self, owner: Owner) -> Self {
        Self { owner, repeat: 0, ..self }
    }
}
