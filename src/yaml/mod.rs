//! YAML text to a tree in which every node knows its place.
//!
//! Knows no keyname of any dialect but the one that marks a Heat template, and types a scalar only when asked.
//! Aliases are bounded in depth and size and cannot form a cycle, so a reader of the tree may recurse freely.

mod build;
mod data;
mod draft;
mod entries;
mod scalar;
mod tree;
mod within;

pub use tree::{Document, Node, NodeId, Shape};

use crate::diag::{Code, Diagnostic};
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
/// What depends on the dialect is left to [`Document::duplicate_keys`] and [`Document::faults`].
pub fn parse(text: &str, file: FileId, limits: &Limits, out: &mut Vec<Diagnostic>) -> Option<Document> {
    let draft = draft::Draft::new(text, file);
    let diagnostic = match build::build(&draft, limits) {
        Ok(document) => return Some(document),
        Err(build::Failure::Refused(diagnostic)) => *diagnostic,
        Err(build::Failure::Syntax(error)) => {
            Diagnostic::error(Code::YamlSyntax, draft.span(error.at, error.at.index + 1), error.message)
        }
    };
    out.push(diagnostic);
    None
}
