//! A service standing in for a node, seen from either side.

use serde::{Deserialize, Serialize};

use super::{Named, Slot, is_default, present};
use crate::base::value::{Text, Value};

/// The services that could stand in for a node.
// Evaluation chooses if the node's `directives` hold `substitute`, so a front end adds that for `--substitute`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Substitution {
    /// Their files.
    pub candidates: Vec<Text>,
    /// For a node to substitute: each candidate's filter, if it has one. `SELF` is the node.
    // Constants under the mapping's `properties` are part of it. `--substitute NODE=FILE` leaves this empty.
    #[serde(default, skip_serializing_if = "Named::is_empty")]
    pub filters: Named<Slot>,
    /// The candidate that was compiled into `nested`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<Text>,
    /// Whether the defaults of open inputs chose `file`. Inputs that choose another need a new `compile`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub assumed: bool,
    /// What each filter asks, in words, for the message that lists the choices.
    #[serde(skip)]
    pub demands: Named<Text>,
    /// Whether `--substitute` named the node, which makes it an error to leave it abstract.
    #[serde(skip)]
    pub demanded: bool,
}

/// How a service shows itself as a node.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Mappings {
    pub node_type: Text,
    /// As written.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub substitution_filter: Option<Value>,
    /// For a property of the node, the input that takes it. One with an input's name needs no entry.
    #[serde(default, skip_serializing_if = "Named::is_empty")]
    pub properties: Named<Text>,
    /// Likewise for `[CAPABILITY, capability, property]` or `[RELATIONSHIP, requirement, index, property]`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub property_paths: Vec<(Value, Text)>,
    /// Properties that are mapped to something other than an input, such as a constant, as written.
    #[serde(default, skip_serializing_if = "Named::is_empty")]
    pub other_properties: Named<Value>,
    /// For an attribute of the node, the output that gives it.
    #[serde(default, skip_serializing_if = "Named::is_empty")]
    pub attributes: Named<Text>,
    /// Likewise for an attribute of a capability or a relationship, by a path as in `property_paths`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub attribute_paths: Vec<(Value, Text)>,
    /// For a capability of the node: `[node, capability]`, or the values as written.
    #[serde(default, skip_serializing_if = "Named::is_empty")]
    pub capabilities: Named<Value>,
    /// For a requirement of the node, what it is mapped to, as written: `[node, requirement]` or several such.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub requirements: Vec<(Value, Value)>,
    /// Those of `capabilities` that lead to a node in the service.
    #[serde(default, skip_serializing_if = "Named::is_empty")]
    pub capability_targets: Named<MappedCapability>,
    /// What `requirements` says, in one form.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub requirement_shares: Vec<Share>,
    /// For an interface of the node, the workflow behind each operation.
    #[serde(default, skip_serializing_if = "Named::is_empty")]
    pub interfaces: Named<Named<Text>>,
    /// Their `description` and `metadata`.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub details: Option<Value>,
}

/// A capability of a node in the service.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct MappedCapability {
    pub node: Text,
    pub capability: Text,
}

/// Some of the relationships that one requirement of the substituted node makes (TOSCA 2.0 §15.5).
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Share {
    pub requirement: Text,
    /// The position of the first among them, from 0.
    pub first: usize,
    /// Absent for all that are left.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub count: Option<usize>,
    /// Each of these gets the whole share.
    pub takers: Vec<Taker>,
}

/// What in the service leads to the targets of a share.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Taker {
    pub node: Text,
    /// Absent if the node is one to select, and stands for the target itself.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub requirement: Option<Text>,
}

impl Mappings {
    /// What is mapped to a requirement of a node in the service or, without one, to that node.
    pub fn shares_for(&self, node: &str, requirement: Option<&str>) -> Vec<&Share> {
        let is_meant = |taker: &Taker| taker.node == node && taker.requirement.as_deref() == requirement;
        self.requirement_shares.iter().filter(|share| share.takers.iter().any(is_meant)).collect()
    }

    /// Whether relationships from the outside may end at a capability of a node in the service.
    pub fn exposes(&self, node: &str, capability: &str) -> bool {
        self.capability_targets.values().any(|target| target.node == node && target.capability == capability)
    }
}
