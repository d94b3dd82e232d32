//! What a deployer says of a task.

use std::fmt;

use serde_json::{Value, json};

use super::Task;

/// The outcome of a task. As text, it is the line to append to the journal, without its line break.
#[derive(Clone, PartialEq)]
#[must_use]
pub struct Report(Value);

impl Report {
    /// The task has succeeded.
    pub fn done(task: &Task) -> Self {
        Self(json!({"task": task.id}))
    }

    /// The task has failed. It leads to its step's `on_failure`, or else is offered again.
    pub fn failed(task: &Task, reason: impl AsRef<str>) -> Self {
        Self(json!({"task": task.id, "failed": reason.as_ref()}))
    }

    /// No report of a task, but the line that starts another run of a workflow.
    pub fn again(workflow: impl AsRef<str>) -> Self {
        Self(json!({"again": workflow.as_ref()}))
    }

    /// The id of the thing that was created or selected.
    pub fn id(mut self, id: impl AsRef<str>) -> Self {
        self.0["id"] = id.as_ref().into();
        self
    }

    /// An output of the operation.
    pub fn output(mut self, name: impl AsRef<str>, value: impl Into<Value>) -> Self {
        self.0["outputs"][name.as_ref()] = value.into();
        self
    }

    /// An attribute of the thing, such as one that the task [`awaits`](Task::awaits).
    pub fn attribute(mut self, name: impl AsRef<str>, value: impl Into<Value>) -> Self {
        self.0["attributes"][name.as_ref()] = value.into();
        self
    }

    /// A property of the node that was selected.
    pub fn property(mut self, name: impl AsRef<str>, value: impl Into<Value>) -> Self {
        self.0["properties"][name.as_ref()] = value.into();
        self
    }

    /// An attribute of one of the node's capabilities.
    pub fn capability_attribute(
        mut self,
        capability: impl AsRef<str>,
        name: impl AsRef<str>,
        value: impl Into<Value>,
    ) -> Self {
        self.0["capabilities"][capability.as_ref()]["attributes"][name.as_ref()] = value.into();
        self
    }

    /// A property of a capability of the node that was selected.
    pub fn capability_property(
        mut self,
        capability: impl AsRef<str>,
        name: impl AsRef<str>,
        value: impl Into<Value>,
    ) -> Self {
        self.0["capabilities"][capability.as_ref()]["properties"][name.as_ref()] = value.into();
        self
    }
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0.to_string())
    }
}

/// Shows no value, as that may be a secret.
impl fmt::Debug for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Report").field("task", &self.0["task"].as_str()).finish_non_exhaustive()
    }
}
