//! What can be told of a value before it is known.

use super::{Value, integer};

/// The outer shape of a value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    #[default]
    Any,
    Null,
    Boolean,
    Integer,
    Float,
    /// An integer or a float.
    Number,
    String,
    /// Text in base64.
    Bytes,
    Timestamp,
    Version,
    /// A quantity with a unit.
    Scalar,
    /// A list of two bounds, of which the upper may be `UNBOUNDED`.
    Range,
    List,
    Map,
}

impl Kind {
    /// The boolean or the decimal number of this kind that a text plainly spells.
    pub fn spelt_by(self, text: &str) -> Option<Value> {
        match self {
            Self::Boolean => text.to_ascii_lowercase().parse().ok().map(Value::Bool),
            Self::Integer => integer::read(text, 10),
            Self::Float => text.parse().ok().filter(|it: &f64| it.is_finite()).map(Value::Float),
            _ => None,
        }
    }

    /// The kind with its article, for a message.
    pub fn described(self) -> &'static str {
        match self {
            Self::Any => "a value",
            Self::Null => "null",
            Self::Boolean => "a boolean",
            Self::Integer => "an integer",
            Self::Float => "a float",
            Self::Number => "a number",
            Self::String => "a string",
            Self::Bytes => "bytes in base64",
            Self::Timestamp => "a timestamp",
            Self::Version => "a version",
            Self::Scalar => "a number with a unit",
            Self::Range => "a range",
            Self::List => "a list",
            Self::Map => "a map",
        }
    }
}

/// An index into `schemas`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct SchemaId(pub u32);

/// A set in [`Waits`](super::Waits).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct WaitId(pub u32);

/// An index into the cases in [`Waits`](super::Waits). It is small, so that it makes no value larger.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CasesId(pub std::num::NonZeroU16);

/// It carries no expression, so nothing half-known is ever pasted from one scope into another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unknown {
    pub kind: Kind,
    /// The declared type, where the value comes straight from a declaration.
    pub schema: Option<SchemaId>,
    /// Filled in only for a view. A function moves unknowns as they are, and leaves this empty in new ones.
    pub waits: Option<WaitId>,
    /// Only for a view: every value that it may turn out to have. Whatever changes the value must clear this.
    pub cases: Option<CasesId>,
}

impl Unknown {
    /// A part of it, which waits for the same.
    pub fn of_any_kind(self) -> Self {
        Self { kind: Kind::Any, schema: None, cases: None, ..self }
    }

    pub const fn of(kind: Kind) -> Self {
        Self { kind, schema: None, waits: None, cases: None }
    }
}
