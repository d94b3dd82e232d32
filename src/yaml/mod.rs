//! YAML text to a tree in which every node knows its place.
//!
//! Knows no keyname of any dialect but the one that marks a Heat template, and types a scalar only when asked.
//! Aliases are bounded in depth and size and cannot form a cycle, so a reader of the tree may recurse freely.

mod build;
mod characters;
mod data;
mod draft;
mod entries;
mod json;
mod repair;
mod scalar;
mod syntax;
#[cfg(test)]
mod tests;
mod tree;
mod within;

pub use characters::first_impostor;
pub use tree::{Document, Node, NodeId, Shape};

use self::draft::Draft;
use crate::diag::Diagnostic;
use crate::limits::Limits;
use crate::source::FileId;

/// The rules by which scalars and keys are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// The core schema of YAML 1.2.
    Tosca,
    /// YAML 1.1 as PyYAML reads it, followed by the trip through JSON that makes every key text.
    Heat,
}

/// The file's one document, or nothing after an error. An empty file has a null root.
///
/// What depends on the dialect is left to [`Document::repeated_keys`] and [`Document::faults`].
pub fn parse(text: &str, file: FileId, limits: &Limits, out: &mut Vec<Diagnostic>) -> Option<Document> {
    match repair::read(Draft::new(text.trim_start_matches('\u{feff}'), file), limits) {
        Ok((document, mut warnings)) => {
            out.append(&mut warnings);
            Some(document)
        }
        Err(error) => {
            out.push(*error);
            None
        }
    }
}
