//! The kinds of thing that a file declares at its top level. Each kind has names of its own.

use super::tables::Table;
use crate::front::tosca::grammar::tables;
use crate::front::tosca::grammar::tables::types;
use crate::ir::TypeKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Category {
    Node,
    Relationship,
    Capability,
    Data,
    Interface,
    Artifact,
    Group,
    Policy,
    Function,
    Repository,
}

struct Facts {
    noun: &'static str,
    section: &'static str,
    table: &'static Table,
    type_kind: Option<TypeKind>,
    /// What a 1.x type derives from if it names no parent.
    root: Option<&'static str>,
}

impl Category {
    pub const ALL: [Self; 10] = [
        Self::Node,
        Self::Relationship,
        Self::Capability,
        Self::Data,
        Self::Interface,
        Self::Artifact,
        Self::Group,
        Self::Policy,
        Self::Function,
        Self::Repository,
    ];

    fn facts(self) -> Facts {
        let other = |noun, section, table| Facts { noun, section, table, type_kind: None, root: None };
        let of =
            |kind, noun, section, table, root| Facts { type_kind: Some(kind), root, ..other(noun, section, table) };
        match self {
            Self::Node => of(TypeKind::Node, "node type", "node_types", &types::NODE_TYPE, Some("tosca.nodes.Root")),
            Self::Relationship => {
                let root = Some("tosca.relationships.Root");
                of(TypeKind::Relationship, "relationship type", "relationship_types", &types::RELATIONSHIP_TYPE, root)
            }
            Self::Capability => {
                let root = Some("tosca.capabilities.Root");
                of(TypeKind::Capability, "capability type", "capability_types", &types::CAPABILITY_TYPE, root)
            }
            Self::Data => of(TypeKind::Data, "data type", "data_types", &types::DATA_TYPE, None),
            Self::Interface => {
                let root = Some("tosca.interfaces.Root");
                of(TypeKind::Interface, "interface type", "interface_types", &types::INTERFACE_TYPE, root)
            }
            Self::Artifact => {
                let root = Some("tosca.artifacts.Root");
                of(TypeKind::Artifact, "artifact type", "artifact_types", &types::ARTIFACT_TYPE, root)
            }
            Self::Group => {
                of(TypeKind::Group, "group type", "group_types", &types::GROUP_TYPE, Some("tosca.groups.Root"))
            }
            Self::Policy => {
                of(TypeKind::Policy, "policy type", "policy_types", &types::POLICY_TYPE, Some("tosca.policies.Root"))
            }
            Self::Function => other("function", "functions", &tables::FUNCTION),
            Self::Repository => other("repository", "repositories", &tables::REPOSITORY),
        }
    }

    pub fn noun(self) -> &'static str {
        self.facts().noun
    }

    /// The top-level keyname that holds these declarations.
    pub fn section(self) -> &'static str {
        self.facts().section
    }

    pub fn table(self) -> &'static Table {
        self.facts().table
    }

    pub fn type_kind(self) -> Option<TypeKind> {
        self.facts().type_kind
    }

    pub fn root(self) -> Option<&'static str> {
        self.facts().root
    }
}
