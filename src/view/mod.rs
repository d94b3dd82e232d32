//! Ways to read a compiled program: its values, what differs between two, its inputs and its graph.
//!
//! Nothing here touches a disk, and all text that is written is safe to show on a terminal.

mod align;
mod build;
mod calls;
mod comparable;
mod constraints;
mod diff;
mod fields;
mod graph;
mod inputs;
mod line_diff;
mod origin;
mod pointer;
mod section;
mod tree;
mod write;

use std::io::{self, Write};

pub use comparable::Comparable;
pub use fields::ADDED_FIELDS;
pub use graph::Graph;
pub use inputs::Inputs;
pub use line_diff::LineDiff;
pub use origin::Explanation;
use pointer::BadPointer;
use tree::Tree;

use crate::base::stack::with_large_stack;
use crate::base::value::Text;
use crate::eval::Shown;
use crate::ir::{Behaviour, Node, Unit};

/// The name of the member that stands for all that a group may come to have.
const ANY_MEMBER: &str = "*";

/// An IR's shape with each value as far as it is known, and without positions or bookkeeping.
///
/// Values that the program shares stay shared, so an outline may be far larger written out than in memory.
#[derive(Clone)]
pub struct Outline(Tree);

impl Outline {
    pub fn of(shown: Shown) -> serde_json::Result<Self> {
        build::from_shown(shown).map(Self)
    }

    /// The part at a JSON Pointer.
    pub fn at(&self, pointer: &str) -> Result<Self, BadPointer> {
        pointer::follow(&self.0, pointer).map(Self)
    }

    /// The same, with an error that ends in the nearest pointer that leads somewhere.
    pub fn near(&self, pointer: &str) -> Result<Self, BadPointer> {
        self.at(pointer).map_err(|wrong| wrong.offering(&pointer::nearest_to(&self.0, pointer)))
    }

    /// Indented JSON with one leaf a line, so that it reviews well in git. It ends without a line break.
    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        with_large_stack(|| write::indented(&self.0, out))
    }

    /// One `POINTER = JSON` line a leaf. Each pointer starts with `prefix`.
    pub fn write_flat(&self, prefix: &str, out: &mut dyn Write) -> io::Result<()> {
        with_large_stack(|| write::flat(&self.0, prefix, out))
    }
}

/// A unit's nodes, and after them the member that an empty or open group keeps.
fn nodes(unit: &Unit) -> impl Iterator<Item = (&str, &Node)> {
    let member = unit.member.as_deref().map(|member| (ANY_MEMBER, member));
    unit.nodes.iter().map(|(name, node)| (name.as_str(), node)).chain(member)
}

/// The file of a node's nested unit. A group has none.
fn nested_file(node: &Node) -> Option<&Text> {
    let service = node.substitution.as_ref().and_then(|substitution| substitution.file.as_ref());
    service.or((node.behaviour == Behaviour::Template).then(|| node.provider_or_type()))
}

/// What the IR calls a variant.
fn word(variant: impl serde::Serialize) -> String {
    serde_json::to_value(variant).ok().and_then(|name| name.as_str().map(str::to_owned)).unwrap_or_default()
}
