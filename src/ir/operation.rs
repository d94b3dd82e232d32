//! Operations, ready to run, and the artifacts that implement them.

use serde::{Deserialize, Serialize};

use super::{Expr, Named, Slot, present};
use crate::base::source::{Span, without_password};
use crate::base::value::{Text, Value};

/// Lists only the operations that have an implementation, inputs or outputs; an empty interface is left out.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Interface {
    #[serde(rename = "type", default, skip_serializing_if = "Option::is_none")]
    pub type_name: Option<Text>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<Text>,
    /// Only if there is no operation and no notification to merge them into.
    #[serde(default, skip_serializing_if = "Named::is_empty")]
    pub inputs: Named<Slot>,
    pub operations: Named<Operation>,
    #[serde(default, skip_serializing_if = "Named::is_empty")]
    pub notifications: Named<Operation>,
    /// Its `metadata`.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub details: Option<Value>,
}

/// An operation or a notification.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Operation {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<Text>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub implementation: Option<Implementation>,
    /// Those of its interface included.
    pub inputs: Named<Slot>,
    /// For each output, the attribute that takes it: `[node, capability?, attribute, step…]`.
    // A front end writes `SELF`, `SOURCE` and `TARGET`; evaluation names the node.
    pub outputs: Named<Vec<Value>>,
    /// Where a front end found each step of each of the `outputs`.
    #[serde(skip)]
    pub places: Vec<Vec<Span>>,
    /// Its `metadata`, and the definitions of the `inputs` without a value and the `outputs` without an attribute.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub details: Option<Value>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Implementation {
    /// The file to run, or whatever other text the source gives. While a call is to give the file, its artifact's name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub primary: Option<Text>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub dependencies: Vec<Text>,
    /// What is known of `primary` and of each dependency, by the same text.
    #[serde(default, skip_serializing_if = "Named::is_empty")]
    pub artifacts: Named<Artifact>,
    /// In seconds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub timeout: Option<i64>,
    /// As written: `SELF`, `HOST`, `SOURCE`, `TARGET` or `ORCHESTRATOR`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub operation_host: Option<Text>,
    /// The node to run on: the end of the chain of hosts. Absent if that is the orchestrator, or not known.
    // Evaluation fills this in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub host: Option<Text>,
    /// Its `description` and `metadata`.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub details: Option<Value>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Artifact {
    #[serde(rename = "type", default, skip_serializing_if = "Option::is_none")]
    pub type_name: Option<Text>,
    /// A string as it is written, and empty if a deployer is to supply it. Only a dialect lets it be a call.
    pub file: Slot,
    /// Where the file lies, relative to the entry's folder, if it was found.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path: Option<Text>,
    /// Of the file at `path`, in hexadecimal.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sha256: Option<Text>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repository: Option<Text>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<Text>,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub metadata: Option<Value>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub deploy_path: Option<Text>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub artifact_version: Option<Text>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub checksum: Option<Text>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub checksum_algorithm: Option<Text>,
    #[serde(default, skip_serializing_if = "Named::is_empty")]
    pub properties: Named<Slot>,
}

impl Implementation {
    /// The same with its artifacts evaluated. One whose file a call has given goes by that file from now on.
    pub fn with_artifacts(&self, artifacts: Named<Artifact>) -> Self {
        let file_of = |name: &Text| artifacts.get(name).and_then(Artifact::file_name).unwrap_or(name).clone();
        let (primary, dependencies) =
            (self.primary.as_ref().map(file_of), self.dependencies.iter().map(file_of).collect());
        let by_file = artifacts.into_iter().map(|(name, it)| (it.file_name().cloned().unwrap_or(name), it));
        Self {
            primary,
            dependencies,
            artifacts: by_file.collect(),
            timeout: self.timeout,
            operation_host: self.operation_host.clone(),
            host: self.host.clone(),
            details: self.details.clone(),
        }
    }
}

impl Artifact {
    /// Sets what a call for the file has come to. A login stays out of it.
    pub fn set_file(&mut self, file: Slot) {
        self.file = file;
        if let Some(name) = self.file_name() {
            self.file.expr = Expr::constant(&*without_password(name));
        }
    }

    /// Nothing while it is not known, if there is none, or if it is a secret.
    pub fn file_name(&self) -> Option<&Text> {
        self.file.expr.as_const()?.as_text().filter(|name| !name.is_empty())
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Repository {
    pub url: Text,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<Text>,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub metadata: Option<Value>,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub credential: Option<Value>,
}
