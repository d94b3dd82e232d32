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
    /// For an interface of the node, the workflow behind each operation.
    #[serde(default, skip_serializing_if = "Named::is_empty")]
    pub interfaces: Named<Named<Text>>,
    /// Their `description` and `metadata`.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub details: Option<Value>,
}

/// Some of the relationships that one requirement of the substituted node makes.
pub struct Share<'m> {
    pub requirement: &'m str,
    pub first: usize,
    /// `usize::MAX` for all that are left.
    pub count: usize,
}

impl Mappings {
    /// What is mapped to a requirement of a node in the service or, without one, to that node (TOSCA 2.0 §15.5).
    pub fn shares_for(&self, node: &str, requirement: Option<&str>) -> Vec<Share<'_>> {
        let is_meant = |target: &Value| match (target.as_list(), requirement) {
            (Some(pair), Some(name)) => pair.iter().map(Value::as_str).eq([Some(node), Some(name)]),
            (None, None) => target.as_str() == Some(node),
            _ => false,
        };
        let mut shares = Vec::new();
        for (position, (key, body)) in self.requirements.iter().enumerate() {
            let Some((name, count)) = name_and_count(key) else { continue };
            if !is_meant(body) && !body.as_list().is_some_and(|targets| targets.iter().any(is_meant)) {
                continue;
            }
            let counts_among = |entries: &[(Value, Value)]| -> Vec<usize> {
                let keys = entries.iter().filter_map(|(key, _)| name_and_count(key));
                keys.filter(|(other, _)| *other == name).map(|(_, count)| count.unwrap_or(1)).collect()
            };
            let first = counts_among(&self.requirements[..position]).into_iter().fold(0, usize::saturating_add);
            let is_alone = counts_among(&self.requirements).len() == 1;
            let count = count.unwrap_or(if is_alone { usize::MAX } else { 1 });
            shares.push(Share { requirement: name, first, count });
        }
        shares
    }

    /// Whether relationships from the outside may end at a capability of a node in the service.
    pub fn exposes(&self, node: &str, capability: &str) -> bool {
        let mut pairs = self.capabilities.values().filter_map(Value::as_list);
        pairs.any(|pair| pair.iter().map(Value::as_str).eq([Some(node), Some(capability)]))
    }
}

/// The key of a requirement's mapping is a name, or `[name, count]` where the count may be `UNBOUNDED`.
fn name_and_count(key: &Value) -> Option<(&str, Option<usize>)> {
    let Some([name, count]) = key.as_list() else { return Some((key.as_str()?, None)) };
    Some((name.as_str()?, Some(count.as_int().and_then(|count| count.try_into().ok()).unwrap_or(usize::MAX))))
}
