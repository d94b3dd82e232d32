//! The tasks that a deployment hands out.

use std::fmt;
use std::io::{self, Write};

use serde::{Deserialize, Serialize};
use serde_json::ser::Formatter;
use serde_json::{Map, Value};

use crate::base::printable::printable_json;
use crate::base::stack::with_large_stack;
use crate::deploy::Answer;

/// What a deployer has to do next. `toscac schema tasks` describes its JSON.
pub struct Next(pub(super) Answer);

impl Next {
    /// Those that may start now, side by side.
    pub fn tasks(&self) -> Vec<Task> {
        with_large_stack(|| Vec::deserialize(json_of(&self.0.tasks)).expect("a task is read as it is written"))
    }

    /// Whether the workflow has come to its end.
    pub fn is_done(&self) -> bool {
        self.0.done
    }

    /// The service's outputs, as [`show`](crate::show) has values. The answer to a report has them only once it is done.
    pub fn outputs(&self) -> Option<Map<String, Value>> {
        if let Value::Object(outputs) = with_large_stack(|| json_of(&self.0.outputs)) { Some(outputs) } else { None }
    }

    /// A line to append to the journal, at the end of a change that has left no trace there.
    pub fn handover(&self) -> Option<String> {
        self.0.handover.as_ref().map(|line| json_of(line).to_string())
    }

    /// One line of JSON without its line break, as `toscac next` prints it. Only here is an integer beyond 64 bits exact.
    pub fn to_json(&self) -> String {
        let mut json = Vec::new();
        self.write_json(&mut json).expect("each value in an answer is known");
        String::from_utf8(json).expect("JSON is UTF-8")
    }

    /// The same, without holding all of it in memory.
    pub(crate) fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut serializer = serde_json::Serializer::with_formatter(out, Printable);
        Ok(with_large_stack(|| self.0.serialize(&mut serializer))?)
    }

    /// The same JSON for a person at a terminal.
    pub(crate) fn write_readable(&self, mut out: impl Write) -> io::Result<()> {
        let json = with_large_stack(|| serde_json::to_string_pretty(&self.0))?;
        json.lines().try_for_each(|line| writeln!(out, "{}", printable_json(line)))
    }
}

/// JSON on one line, with nothing in it that a terminal would obey.
struct Printable;

impl Formatter for Printable {
    fn write_string_fragment<W: Write + ?Sized>(&mut self, out: &mut W, text: &str) -> io::Result<()> {
        if text.is_ascii() && !text.contains('\x7f') {
            out.write_all(text.as_bytes())
        } else {
            out.write_all(printable_json(text).as_bytes())
        }
    }
}

fn json_of(part: &impl Serialize) -> Value {
    serde_json::to_value(part).expect("each value in an answer is known")
}

/// Shows no value, as that may be a secret.
impl fmt::Debug for Next {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Next").field("tasks", &self.tasks()).field("done", &self.0.done).finish_non_exhaustive()
    }
}

/// What a [`Task`] does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Action {
    /// Runs an operation.
    Run,
    /// Makes a thing that the deployer itself provides.
    Create,
    /// Changes such a thing.
    Update,
    /// Removes such a thing.
    Delete,
    /// Finds a node that exists already.
    Select,
}

/// One thing to do, for one instance. What does not go with its action is `None` or empty.
#[derive(Clone, PartialEq, Deserialize)]
#[non_exhaustive]
pub struct Task {
    /// Opaque, and the same on every call.
    pub id: String,
    /// What to do.
    pub action: Action,
    /// The path of its node, such as `app[0]/db`. For a relationship, that is the source.
    pub node: String,
    /// Such as `Standard.configure`.
    pub operation: Option<String>,
    /// As in the IR: `primary` is what to run, and `host` the path of the instance to run it on.
    #[serde(default)]
    pub implementation: Map<String, Value>,
    /// They hold no call, but for a custom function on known arguments.
    #[serde(default)]
    pub inputs: Map<String, Value>,
    /// For a relationship: the name of its requirement.
    pub requirement: Option<String>,
    /// For a relationship: the path of its target.
    pub target: Option<String>,
    /// The type of the thing.
    #[serde(rename = "type")]
    pub type_name: Option<String>,
    /// Those that are set. HOT's are as Heat's plugin would get them.
    #[serde(default)]
    pub properties: Map<String, Value>,
    /// TOSCA: the `properties` of each capability that has any.
    #[serde(default)]
    pub capabilities: Map<String, Value>,
    /// TOSCA: the node's artifacts, as in the IR.
    #[serde(default)]
    pub artifacts: Map<String, Value>,
    /// What a node to select must be, as written.
    pub node_filter: Option<Value>,
    /// HOT: the resource's `metadata`.
    pub metadata: Option<Value>,
    /// HOT: such as `Snapshot`.
    pub deletion_policy: Option<Value>,
    /// The id that was reported, or HOT's `external_id`.
    pub physical_id: Option<String>,
    /// The attributes of its node that something reads, and that no operation is mapped to.
    pub awaits: Vec<String>,
    /// Likewise a selected node's properties, and what is read of capabilities. Each is a path into a report.
    #[serde(default)]
    pub awaits_also: Vec<Vec<String>>,
}

/// Shows no value, as that may be a secret.
impl fmt::Debug for Task {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { action, node, operation, target, .. } = self;
        let mut fields = formatter.debug_struct("Task");
        fields.field("action", action).field("node", node).field("operation", operation).field("target", target);
        fields.finish_non_exhaustive()
    }
}
