//! One template: its inputs, nodes, edges and outputs.

use serde::{Deserialize, Serialize};

use super::{
    Expr, Group, Mappings, Named, Node, Policy, Relationship, Repository, Slot, Workflow, is_default, present,
};
use crate::base::diag::Diagnostic;
use crate::base::source::Span;
use crate::base::thin::Thin;
use crate::base::value::{SchemaId, Text, Value};

/// A service, a nested template, or the members of a group.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Unit {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<Text>,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub metadata: Option<Value>,
    #[serde(default, skip_serializing_if = "Named::is_empty")]
    pub repositories: Named<Repository>,
    pub inputs: Named<Input>,
    /// HOT's `parameter_groups`, as written.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub input_groups: Option<Value>,
    /// HOT's named conditions.
    #[serde(default, skip_serializing_if = "Named::is_empty")]
    pub conditions: Named<Slot>,
    #[serde(deserialize_with = "super::alike")]
    pub nodes: Named<Node>,
    /// The names of the nodes whose conditions are false.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub left_out: Vec<Text>,
    /// In a group that is empty or whose size is open: the member to copy.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub member: Option<Box<Node>>,
    /// The globs by which Heat's registry tells members apart. `member` stands only for names that match as `*` does.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub member_patterns: Vec<Text>,
    // A front end lists the edges of kind `requirement` and `depends_on`; evaluation finds the others.
    pub edges: Vec<Edge>,
    /// Waves of node names: each node comes as early as all that it waits for allows.
    pub order: Vec<Vec<Text>>,
    /// The sets of nodes that wait for each other.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cycles: Vec<Vec<Text>>,
    #[serde(default, skip_serializing_if = "Named::is_empty")]
    pub relationship_templates: Named<Relationship>,
    #[serde(default, skip_serializing_if = "Named::is_empty")]
    pub groups: Named<Group>,
    #[serde(default, skip_serializing_if = "Named::is_empty")]
    pub policies: Named<Policy>,
    #[serde(default, skip_serializing_if = "Named::is_empty")]
    pub workflows: Named<Workflow>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub substitution_mappings: Option<Box<Mappings>>,
    pub outputs: Named<Output>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub assertions: Vec<Assertion>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub dropped: Vec<Dropped>,
    /// Errors that count once the undecided node around this unit is taken.
    // A front end puts all that it finds in a nested file here, warnings too: each use of the unit reports them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub faults: Vec<Diagnostic>,
    /// Whether the file could not be read, so that nothing can be said of its inputs and outputs.
    #[serde(default, skip_serializing_if = "is_default")]
    pub broken: bool,
    /// HOT only, and only at the top level: the `restricted_actions` of the environments, by the key of each entry.
    #[serde(default, skip_serializing_if = "Named::is_empty")]
    pub restrictions: Named<super::Restriction>,
    #[serde(skip)]
    pub checks: Vec<Check>,
}

impl Unit {
    /// The property of the node around this unit that gives an input its value.
    pub fn property_for<'u>(&'u self, input: &'u Text) -> &'u Text {
        let mut mapped = self.substitution_mappings.iter().flat_map(|mappings| &mappings.properties);
        mapped.find(|(_, target)| *target == input).map_or(input, |(property, _)| property)
    }
}

/// A call whose result folding has dropped, such as an entry that `map_merge` overrides. It may still fail.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Dropped {
    pub call: Expr,
    /// The undecided conditions under which it runs.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<Expr>,
    /// The node that it stood in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub node: Option<Text>,
    /// The entry of that node's `requirements` that it stood in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub requirement: Option<u32>,
}

/// What must hold but cannot be told yet, and has no unresolved call in the unit to carry it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Assertion {
    pub test: Expr,
    /// What to report if `test` turns out false.
    pub error: Diagnostic,
}

/// A value that stands nowhere in the result but must fit its schema, such as a default in a type.
#[derive(Clone, Debug)]
pub struct Check {
    /// Names the value in a message, as in "the default of property `port`".
    pub subject: Text,
    pub slot: Slot,
}

/// Where an input's value comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Binding {
    /// The deployer may still set it.
    #[default]
    Open,
    /// A flag or an environment's `parameters` set it.
    Given,
    /// Its default was taken.
    Default,
    /// The parent unit passes something, known yet or not.
    Passed,
    /// The parent passes nothing, and there is no default.
    Missing,
}

/// A TOSCA input or a HOT parameter.
// A front end leaves it `Open` and without a value; TOSCA's fixed `value` is the exception, and is `Given`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Input {
    /// As declared.
    #[serde(rename = "type", default, skip_serializing_if = "Option::is_none")]
    pub type_name: Option<Text>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<Text>,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub default: Option<Slot>,
    pub binding: Binding,
    /// For a `passed` input, a call in here belongs to the parent's scope.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub value: Option<Slot>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub schema: Option<SchemaId>,
    /// Whether it is null if nothing sets it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub optional: bool,
    /// Whether it is a secret.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hidden: bool,
    /// Whether it is one of HOT's pseudo parameters. These are listed only if something reads or sets them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub pseudo: bool,
    /// What else the declaration says: `label`, `tags`, `immutable`, `status`, `metadata`.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub details: Option<Value>,
    /// The input's name in its declaration.
    pub at: Span,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Output {
    #[serde(rename = "type", default, skip_serializing_if = "Option::is_none")]
    pub type_name: Option<Text>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<Text>,
    pub value: Slot,
    /// While it is undecided. If it turns out false, the value is null.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub condition: Option<Slot>,
    /// What else the declaration says: `status`, `metadata`.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub details: Option<Value>,
    pub at: Span,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum EdgeKind {
    /// A TOSCA requirement that names its target.
    #[default]
    Requirement,
    /// A TOSCA requirement that exactly one node fits.
    Matched,
    DependsOn,
    /// A call that reads the other node's id or attribute.
    Reference,
    /// A rule of a Heat resource type.
    Implicit,
}

/// Runs from the node that waits to the node it waits for.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Edge {
    pub from: Text,
    pub to: Text,
    pub kind: EdgeKind,
    /// The undecided conditions that the edge rests on. It goes when one of them turns out false.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub conditions: Thin<Vec<Expr>>,
    pub at: Span,
}

impl Edge {
    pub fn new(from: Text, to: Text, kind: EdgeKind, at: Span) -> Self {
        Self { from, to, kind, conditions: Thin::default(), at }
    }
}
