//! The dialect-free model that both front ends lower to, and that the IR writes down.
//!
//! Evaluation maps a program to a program: what can be known becomes a constant, and the rest stays as it was. So
//! `resolve` needs no model of its own. Doc comments on these types are also the descriptions in the IR's JSON Schema.

mod catalog;
mod credential;
mod expr;
mod json;
mod likeness;
mod node;
mod op;
mod operation;
mod orchestration;
mod pointer;
mod read;
mod restriction;
mod schema;
mod sensitive;
mod sizes;
mod substitution;
mod type_rule;
mod unit;
mod walk;

pub use catalog::{Catalog, Conversion, Field, Rule, Schema, Signature, TypeInfo, TypeKind};
pub use credential::is_secret_in_credential;
pub use expr::{Call, Expr, Slot};
pub use json::{Tally, from_json, has_plain_keys, reason, write_json};
use json::{alike, compact, present};
pub use likeness::Likeness;
pub use node::{Behaviour, Capability, Directive, Node, Properties, Relationship, Requirement};
pub use op::Op;
pub use operation::{Artifact, Implementation, Interface, Operation, Repository};
pub use orchestration::{Activity, Group, Policy, Precondition, Step, Trigger, Workflow};
pub use pointer::Pointer;
pub use read::{check_depth, read};
pub use restriction::Restriction;
pub use schema::{SCHEMA, schema};
pub use sensitive::{locate_secrets, withhold_secrets};
use serde::{Deserialize, Serialize};
pub use substitution::{MappedCapability, Mappings, Share, Substitution, Taker};
pub use type_rule::{Demand, Path, Test, TypeRule};
pub use unit::{Assertion, Binding, Check, Dropped, Edge, EdgeKind, Input, Output, Unit};
pub use walk::each_expression;

use crate::base::ordered::OrderedMap;
use crate::base::value::Text;

/// Things by name, in the order in which they were declared.
pub type Named<T> = OrderedMap<Text, T>;

pub const IR_VERSION: u32 = 1;

/// A compiled service: a unit, with all that is needed to evaluate it further.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Program {
    /// The version of this format.
    pub ir_version: u32,
    pub source: Source,
    #[serde(flatten)]
    pub unit: Unit,
    pub needs: Needs,
    /// JSON Pointers to the values that derive from a revealed secret.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sensitive: Vec<String>,
    #[serde(flatten)]
    pub catalog: Catalog,
}

/// Where a program came from.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Source {
    /// The entry's `tosca_definitions_version`, or `heat_template_version_` and the date of its HOT version.
    pub dialect: Text,
    /// The orchestrator whose dialect of TOSCA was read, as `--dialect` names it. `dialect` is then the standard version
    /// that the entry's stands for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub written_for: Option<Text>,
    /// The files that positions refer to by index. The first is the entry.
    pub files: Vec<Text>,
}

impl Source {
    pub fn language(&self) -> Language {
        Language::of(&self.dialect)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Tosca,
    Hot,
}

pub const VERSION_KEYS: [(&str, Language); 2] =
    [("tosca_definitions_version", Language::Tosca), ("heat_template_version", Language::Hot)];

impl Language {
    pub fn of(dialect: &str) -> Self {
        if dialect.starts_with("heat") { Self::Hot } else { Self::Tosca }
    }
}

/// All that the unresolved calls wait for, at any depth.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Needs {
    pub inputs: Vec<NeededInput>,
    pub attributes: Vec<NeededFact>,
}

/// An input that has no value yet.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct NeededInput {
    /// The nodes that lead to the input's unit; empty at the top level.
    pub unit: Vec<Text>,
    pub name: Text,
    /// Whether it must be given a value, because it is required and has no default.
    pub required: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub hidden: bool,
}

/// A run-time fact that `--state` has not reported yet.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct NeededFact {
    /// The nodes that lead to the node's unit; empty at the top level.
    pub unit: Vec<Text>,
    pub node: Text,
    /// Where the fact goes in the node's state: `["id"]`, `["attributes", NAME]`, and so on.
    pub path: Vec<Text>,
}

/// Lets the IR leave out a field that says nothing.
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
