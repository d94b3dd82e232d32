//! Why a file could not be had.

use super::Span;
use crate::base::limits::Exceeded;

/// Each `name` is the file as diagnostics spell it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LoadError {
    /// `siblings` are the names of the files in the folder that should hold it.
    #[error("there is no file `{name}`")]
    NotFound { name: String, siblings: Vec<String> },
    #[error("`{name}` lies outside {boundary}")]
    OutsideRoot { name: String, boundary: String, advice: &'static str },
    #[error("`{name}` would have to be downloaded")]
    NeedsNetwork { name: String },
    #[error("cannot read `{name}`: the server answers {status}")]
    #[cfg_attr(not(feature = "network"), allow(dead_code, reason = "only downloads need it"))]
    Refused { name: String, status: String },
    #[error("cannot read `{name}`, as {exceeded}")]
    PastLimit { name: String, exceeded: Exceeded },
    /// `at` is the first character that could not be decoded.
    #[error("`{name}` is not {encoding} text")]
    BadEncoding { name: String, encoding: &'static str, at: Span },
    #[error("cannot read `{name}`: {reason}")]
    Other { name: String, reason: String },
}

impl LoadError {
    pub fn not_found(name: impl Into<String>) -> Self {
        Self::NotFound { name: name.into(), siblings: Vec::new() }
    }

    pub fn other(name: impl Into<String>, reason: impl ToString) -> Self {
        Self::Other { name: name.into(), reason: reason.to_string() }
    }
}
