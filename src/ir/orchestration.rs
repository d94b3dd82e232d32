//! TOSCA's groups, policies and workflows.

use serde::{Deserialize, Serialize};

use super::{Implementation, Input, Interface, Named, Slot, is_default, present};
use crate::base::value::{Text, Value};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Group {
    #[serde(rename = "type")]
    pub type_name: Text,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<Text>,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub metadata: Option<Value>,
    pub members: Vec<Text>,
    pub properties: Named<Slot>,
    #[serde(default, skip_serializing_if = "Named::is_empty")]
    pub attributes: Named<Slot>,
    #[serde(default, skip_serializing_if = "Named::is_empty")]
    pub interfaces: Named<Interface>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Policy {
    #[serde(rename = "type")]
    pub type_name: Text,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<Text>,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub metadata: Option<Value>,
    /// Nodes and groups.
    pub targets: Vec<Text>,
    pub properties: Named<Slot>,
    #[serde(default, skip_serializing_if = "Named::is_empty")]
    pub triggers: Named<Trigger>,
    /// The keynames of a dialect that bear on no value, as written.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub details: Option<Value>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Trigger {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<Text>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub event: Option<Text>,
    /// A call in TOSCA 2.0; the clauses as written in 1.x.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub condition: Option<Slot>,
    /// The condition as a boolean expression, in which `SELF` is what is watched. Absent if that is free text.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub test: Option<Slot>,
    pub action: Vec<Activity>,
    /// What else it says, as written: `metadata`, and in TOSCA 1.x `schedule`, `target_filter`, `period` and so on.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub details: Option<Value>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Workflow {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<Text>,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub metadata: Option<Value>,
    /// Whether the compiler derived it from the topology.
    #[serde(default, skip_serializing_if = "is_default")]
    pub generated: bool,
    /// The definitions as written.
    #[serde(default, skip_serializing_if = "Named::is_empty")]
    pub inputs: Named<Value>,
    /// The same inputs with their schemas and defaults. Each run of the workflow binds them anew.
    #[serde(default, skip_serializing_if = "Named::is_empty")]
    pub parameters: Named<Input>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub preconditions: Vec<Precondition>,
    pub steps: Named<Step>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub implementation: Option<Implementation>,
    /// As written.
    #[serde(default, skip_serializing_if = "Named::is_empty")]
    pub outputs: Named<Value>,
    /// For each output that is mapped, the attribute that takes it, as in an operation's `outputs`.
    #[serde(default, skip_serializing_if = "Named::is_empty")]
    pub mapped_outputs: Named<Vec<Value>>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Precondition {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<Text>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target_relationship: Option<Text>,
    /// A call in TOSCA 2.0; the clauses as written in 1.x.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub condition: Option<Slot>,
    /// The condition as a boolean expression, in which `SELF` is the target.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub test: Option<Slot>,
}

/// Runs once all steps that name it in `on_success` have succeeded.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Step {
    /// A node or a group.
    pub target: Text,
    /// The name of the target's requirement whose relationship is meant.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target_relationship: Option<Text>,
    /// Which entry of the target's `requirements` that is, if just one is meant.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub requirement_index: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub operation_host: Option<Text>,
    /// A call in TOSCA 2.0; the clauses as written in 1.x.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub filter: Option<Slot>,
    /// The filter as a boolean expression, in which `SELF` is the target.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub test: Option<Slot>,
    pub activities: Vec<Activity>,
    pub on_success: Vec<Text>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub on_failure: Vec<Text>,
    /// Its `description` and `metadata`.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub details: Option<Value>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Activity {
    /// Leaves the target to a workflow that the orchestrator provides.
    Delegate {
        workflow: Text,
        inputs: Named<Slot>,
    },
    SetState(Text),
    CallOperation {
        interface: Text,
        operation: Text,
        inputs: Named<Slot>,
    },
    Inline {
        workflow: Text,
        inputs: Named<Slot>,
    },
}

impl Activity {
    pub fn inputs_mut(&mut self) -> Option<&mut Named<Slot>> {
        match self {
            Self::Delegate { inputs, .. } | Self::CallOperation { inputs, .. } | Self::Inline { inputs, .. } => {
                Some(inputs)
            }
            Self::SetState(_) => None,
        }
    }
}
