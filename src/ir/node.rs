//! TOSCA node templates and HOT resources, alike.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Artifact, Interface, Named, Slot, Substitution, Unit, compact, is_default, present};
use crate::base::diag::Diagnostic;
use crate::base::source::Span;
use crate::base::thin::Thin;
use crate::base::value::{SchemaId, Text, Value};

/// What the compiler itself knows of a node's attributes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Behaviour {
    /// Nothing: they wait for `--state`, unless a service substitutes the node.
    #[default]
    Runtime,
    /// `OS::Heat::Value`.
    Value,
    /// `OS::Heat::None` and its like: any property is taken, and every attribute is null.
    None,
    /// A nested template, named by `provider`.
    Template,
    /// `OS::Heat::ResourceGroup`.
    Group,
    /// `OS::Heat::ResourceChain`.
    Chain,
    /// `OS::Heat::AutoScalingGroup`.
    ScalingGroup,
}

/// A TOSCA node template or a HOT resource.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Node {
    /// In TOSCA, the type's name in `types`. In HOT, the type as written.
    #[serde(rename = "type")]
    pub type_name: Text,
    /// The type or the file that a HOT type stands for, if that is not itself.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub provider: Option<Text>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub behaviour: Behaviour,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<Text>,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub metadata: Option<Box<Slot>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub directives: Thin<Vec<Text>>,
    /// While it is undecided.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub condition: Option<Box<Slot>>,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub count: Option<Box<Slot>>,
    /// The range of `count`, as TOSCA 1.3 writes it.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub occurrences: Option<Box<Value>>,
    pub properties: Properties,
    /// HOT only, while the properties are not wholly known: what they must fit, as one map. The `schema` of the node's
    /// entry in `types` stays after that.
    // With `external_id`, no property is required.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub schema: Option<SchemaId>,
    /// The initial values that the source gives.
    #[serde(default, skip_serializing_if = "Named::is_empty")]
    pub attributes: Thin<Named<Slot>>,
    /// Every capability that the type declares.
    #[serde(default, skip_serializing_if = "Named::is_empty")]
    pub capabilities: Thin<Named<Capability>>,
    #[serde(default, deserialize_with = "compact", skip_serializing_if = "Vec::is_empty")]
    pub requirements: Thin<Vec<Requirement>>,
    #[serde(default, skip_serializing_if = "Named::is_empty")]
    pub interfaces: Thin<Named<Interface>>,
    #[serde(default, skip_serializing_if = "Named::is_empty")]
    pub artifacts: Thin<Named<Artifact>>,
    /// Whether it is a node to select that lacks its type's defaults, as it should. The first release filled those in.
    #[serde(default, skip_serializing_if = "is_default")]
    pub without_defaults: bool,
    /// For a node to select from an inventory, as written.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub node_filter: Option<Box<Value>>,
    /// The same as a test, true for a node that fits. `SELF` is that node.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub filter: Option<Box<Slot>>,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub external_id: Option<Box<Slot>>,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub deletion_policy: Option<Box<Slot>>,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub update_policy: Option<Box<Slot>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub substitution: Option<Box<Substitution>>,
    /// The member types that the defaults of open inputs chose. Inputs that choose others need a new `compile`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub assumed_types: Option<Box<[Text]>>,
    /// What `--state` has reported of this node.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub state: Option<Box<Slot>>,
    /// Errors that count once this undecided node is taken.
    // A node whose type is unknown has that here.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub faults: Thin<Vec<Diagnostic>>,
    // A front end leaves this empty: evaluation asks for it through `Expand`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub nested: Option<Arc<Unit>>,
    /// The keynames of a dialect that bear on no value, as written.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub details: Option<Box<Value>>,
    /// The node's name in its declaration.
    pub at: Span,
}

impl Node {
    /// The name under which `types` describes this node.
    pub fn provider_or_type(&self) -> &Text {
        self.provider.as_ref().unwrap_or(&self.type_name)
    }

    pub fn has_directive(&self, directive: Directive) -> bool {
        self.directives.iter().any(|word| Directive::named(word) == Some(directive))
    }
}

/// The directives that make a TOSCA node abstract.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Directive {
    Select,
    Substitute,
}

impl Directive {
    /// Each had another spelling before 1.3.
    pub fn named(word: &str) -> Option<Self> {
        match word {
            "select" | "selectable" => Some(Self::Select),
            "substitute" | "substitutable" => Some(Self::Substitute),
            _ => None,
        }
    }
}

#[derive(Clone, Debug)]
pub enum Properties {
    Named(Named<Slot>),
    /// HOT lets one call give them all.
    Whole(Box<Slot>),
}

impl Properties {
    pub fn named(&self) -> Option<&Named<Slot>> {
        if let Self::Named(slots) = self { Some(slots) } else { None }
    }

    pub fn get(&self, name: &str) -> Option<&Slot> {
        self.named()?.get(name)
    }
}

impl Default for Properties {
    fn default() -> Self {
        Self::Named(Named::default())
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Capability {
    #[serde(rename = "type")]
    pub type_name: Text,
    pub properties: Named<Slot>,
    #[serde(default, skip_serializing_if = "Named::is_empty")]
    pub attributes: Thin<Named<Slot>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub directives: Thin<Vec<Text>>,
    /// The node types that may be its source; any if empty.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub valid_source_types: Thin<Vec<Text>>,
    /// The types of the relationships that may end here; any if empty.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub valid_relationship_types: Thin<Vec<Text>>,
    /// As its definition gives them.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub occurrences: Option<Value>,
    /// The assignment's `description` and `metadata`.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub details: Option<Value>,
}

/// One assignment of a requirement, or a mandatory requirement that has none.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Requirement {
    pub name: Text,
    /// The target, or null while none is found.
    pub node: Option<Text>,
    /// The name of the target's capability.
    // For a named target the front end picks it. Otherwise it sets this only if the author gave a name.
    pub capability: Option<Text>,
    /// While the filter has not chosen one: the capabilities of a named target that fit by their types.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub capability_choices: Thin<Vec<Text>>,
    pub relationship: Arc<Relationship>,
    /// Which instance of a counted target is meant.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub node_index: Option<Box<Slot>>,
    /// Whether the target is found by matching, as the source names none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub matching: bool,
    /// For matching: the type that the target must derive from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub node_type: Option<Text>,
    /// For matching: the type that the target's capability must derive from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub capability_type: Option<Text>,
    /// For matching: the relationship allows only a target that is, or has a capability, of one of these types.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub valid_capability_types: Thin<Vec<Text>>,
    /// For matching: the relationship allows only a target of one of these types.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub valid_target_node_types: Thin<Vec<Text>>,
    /// True for a target that fits. `SELF` is the relationship here, and `TARGET` the candidate.
    // So a 1.x filter on a property reads `[TARGET, name]` or `[TARGET, capability name or type, name]`. As in any
    // relationship, a 1.x `SELF` falls back on the source node. A lookup that a candidate cannot answer rules it out.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub filter: Option<Box<Slot>>,
    /// While no target is found: the first of the nodes that may fit.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub candidates: Thin<Vec<Text>>,
    /// Whether it may stay without a target, so that nothing warns of that.
    // Also for one that `substitution_mappings` hand to the outside.
    #[serde(default, skip_serializing_if = "is_default")]
    pub optional: bool,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub count: Option<Box<Slot>>,
    #[serde(default, skip_serializing_if = "Named::is_empty")]
    pub allocation: Thin<Named<Slot>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub directives: Thin<Vec<Text>>,
    /// As written in a TOSCA 1.x assignment.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub occurrences: Option<Box<Value>>,
    /// The assignment's `description` and `metadata`.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub details: Option<Box<Value>>,
    pub at: Span,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Relationship {
    /// Null where TOSCA 2.0 lets it go unsaid.
    #[serde(rename = "type")]
    pub type_name: Option<Text>,
    /// The relationship template that this is a copy of.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub template: Option<Text>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<Text>,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub metadata: Option<Value>,
    pub properties: Named<Slot>,
    #[serde(default, skip_serializing_if = "Named::is_empty")]
    pub attributes: Named<Slot>,
    pub interfaces: Named<Interface>,
    /// Only a dialect gives it any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub artifacts: Option<Box<Named<Artifact>>>,
}
