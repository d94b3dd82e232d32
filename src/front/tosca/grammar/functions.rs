//! The built-in functions of each version: the rows of those that look at the template or choose what to evaluate, and
//! those that the pure functions declare for themselves.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use crate::base::versions::tosca::Version::{self, V1_0, V1_3, V2_0};
use crate::functions::ToscaFn;
use crate::ir::Op;
use crate::syntax::yaml::Shape;

const LIST: &[Shape] = &[Shape::List];

pub struct Function {
    pub name: &'static str,
    pub op: Op,
    pub versions: RangeInclusive<Version>,
    /// The shapes of its argument, by which 1.x tells a call from a literal.
    pub shapes: &'static [Shape],
}

impl Function {
    /// Whether it may give any type. The other functions of 1.x give a string.
    pub fn is_lookup(&self) -> bool {
        !matches!(self.op, Op::Tosca(_))
    }
}

const fn row(name: &'static str, op: Op, versions: RangeInclusive<Version>, shapes: &'static [Shape]) -> Function {
    Function { name, op, versions, shapes }
}

/// TOSCA 1.3 §4.4 to §4.8, 2.0 §10.2.
static IMPURE: &[Function] = &[
    row("get_input", Op::GetInput, V1_0..=V2_0, &[Shape::Scalar, Shape::List]),
    row("get_property", Op::GetProperty, V1_0..=V1_3, LIST),
    row("get_property", Op::GetPropertyByPath, V2_0..=V2_0, LIST),
    row("get_attribute", Op::GetAttribute, V1_0..=V1_3, LIST),
    row("get_attribute", Op::GetAttributeByPath, V2_0..=V2_0, LIST),
    row("get_operation_output", Op::GetOperationOutput, V1_0..=V1_3, LIST),
    row("get_nodes_of_type", Op::GetNodesOfType, V1_0..=V1_3, &[Shape::Scalar]),
    row("get_artifact", Op::GetArtifact, V1_0..=V2_0, LIST),
    row("value", Op::Value, V2_0..=V2_0, LIST),
    row("node_index", Op::NodeIndex, V2_0..=V2_0, LIST),
    row("relationship_index", Op::RelationshipIndex, V2_0..=V2_0, LIST),
    row("available_allocation", Op::AvailableAllocation, V2_0..=V2_0, LIST),
    row("and", Op::And, V2_0..=V2_0, LIST),
    row("or", Op::Or, V2_0..=V2_0, LIST),
];

static PURE: LazyLock<Vec<Function>> = LazyLock::new(|| {
    let declared = |&it: &ToscaFn| Some(row(it.name(), it.into(), it.declared().versions.clone()?, LIST));
    ToscaFn::ALL.iter().filter_map(declared).collect()
});

/// Those of any 1.x, whose calls are plain keys. A call in too early a version is still read as one.
pub static PLAIN: LazyLock<Vec<&Function>> = LazyLock::new(|| rows_in(V1_3));

/// Those of 2.0, whose calls are marked by `$`.
pub static MARKED: LazyLock<Vec<&Function>> = LazyLock::new(|| rows_in(V2_0));

fn rows_in(version: Version) -> Vec<&'static Function> {
    IMPURE.iter().chain(PURE.iter()).filter(|row| row.versions.contains(&version)).collect()
}

pub fn plain(name: &str) -> Option<&'static Function> {
    PLAIN.iter().copied().find(|row| row.name == name)
}

/// `name` is without its `$`.
pub fn marked(name: &str) -> Option<&'static Function> {
    MARKED.iter().copied().find(|row| row.name == name)
}

/// The built-in functions of a version, as a call spells them.
pub fn function_names(version: Version) -> Vec<String> {
    match version {
        V2_0 => MARKED.iter().map(|row| format!("${}", row.name)).collect(),
        _ => PLAIN.iter().map(|row| row.name.to_owned()).collect(),
    }
}
