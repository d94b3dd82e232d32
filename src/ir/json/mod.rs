//! The JSON form of what serde cannot derive: values, expressions, slots and positions.
//!
//! A slot is written as its bare value. If that holds calls and must still be checked, the first of them carries the
//! `check`, so that known values stay plain JSON.

mod operands;
mod parse;
mod read;
mod repeats;
#[cfg(test)]
mod schema;
mod spelt;
mod tally;
mod top;
mod write;

pub use parse::{from_json, reason};
pub(super) use read::{alike, compact, present};
pub(super) use repeats::Survey;
use serde::{Deserialize, Serialize};
pub use tally::Tally;
pub use write::{has_plain_keys, write_json};

use crate::base::source::Span;
use crate::base::value::SchemaId;

/// What the whole property, input or output around this call must fit once it is known.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct OwedCheck {
    schema: SchemaId,
    at: Span,
    /// Whether the call sets a required property, and so must not give null.
    #[serde(default, skip_serializing_if = "super::is_default")]
    required: bool,
}

/// An error that does not count yet.
#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Fault {
    code: String,
    message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    help: Option<String>,
    at: Span,
}
