//! YAML text to a tree in which every node knows its place.
//!
//! Knows no keyname of any dialect but the one that marks a Heat template, and types a scalar only when asked.
//! Aliases are bounded in depth and size and cannot form a cycle, so a reader of the tree may recurse freely.

mod build;
mod characters;
mod cursor;
mod data;
mod draft;
mod entries;
mod json;
mod oddity;
mod repair;
mod scalar;
mod survey;
mod syntax;
#[cfg(test)]
mod tests;
mod texts;
mod tree;
mod within;

pub use characters::first_impostor;
pub use tree::{Document, Node, NodeId, Shape};

use self::draft::{BREAKS, Draft};
use crate::base::diag::Diagnostic;
use crate::base::limits::Limits;
use crate::base::source::FileId;

/// The rules by which scalars and keys are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Typing {
    /// The core schema of YAML 1.2.
    Tosca,
    /// YAML 1.1 as PyYAML reads it, followed by the trip through JSON that makes every key text.
    Heat,
}

const HEAT_KEY: &str = "heat_template_version";

/// What a file is read as. Heat's client has ways of its own with each of the two kinds that it reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Purpose {
    HeatTemplate,
    HeatEnvironment,
    Other,
}

impl Purpose {
    fn typing(self) -> Typing {
        if self == Self::Other { Typing::Tosca } else { Typing::Heat }
    }
}

/// The file's one document, or nothing after an error. An empty file has a null root.
///
/// What depends on the dialect is left to [`Document::repeated_keys`] and [`Document::faults`].
pub fn parse(text: &str, file: FileId, limits: &Limits, out: &mut Vec<Diagnostic>) -> Option<Document> {
    let original = Draft::new(text.trim_start_matches('\u{feff}'), file);
    let purpose = |is_heat| if is_heat { Purpose::HeatTemplate } else { Purpose::Other };
    // Only the tree tells for certain what the file is, but a second reading is rare.
    let guess = looks_like_heat(&original);
    let mut read = repair::read(&original, purpose(guess), limits);
    if read.as_ref().is_ok_and(|(document, _)| document.root().get(HEAT_KEY).is_some() != guess) {
        read = repair::read(&original, purpose(!guess), limits);
    }
    report(read, out)
}

/// Like [`parse`], for a Heat environment. That is YAML 1.1 even if it is written as JSON.
pub fn parse_environment(text: &str, file: FileId, limits: &Limits, out: &mut Vec<Diagnostic>) -> Option<Document> {
    let original = Draft::new(text.trim_start_matches('\u{feff}'), file);
    report(repair::read(&original, Purpose::HeatEnvironment, limits), out)
}

fn looks_like_heat(original: &Draft<'_>) -> bool {
    let text = original.text();
    text.contains(HEAT_KEY) && (original.is_json() || text.split(BREAKS).any(|line| line.starts_with(HEAT_KEY)))
}

fn report(read: repair::Read, out: &mut Vec<Diagnostic>) -> Option<Document> {
    match read {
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
