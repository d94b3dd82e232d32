//! What is wrong with a call of the library.

use std::io;
use std::path::{Path, PathBuf};

use crate::base::diag::{Code, nearest};

/// A call that cannot be carried out. Faults in templates are no such error, but [diagnostics](super::Diagnostic).
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file or folder that the caller named does not open.
    #[error("cannot open `{}`: {reason}", path.display())]
    #[non_exhaustive]
    Unopenable {
        /// As the caller gave it.
        path: PathBuf,
        /// What the system said.
        reason: io::Error,
    },
    /// The options name a diagnostic code, a limit or a dialect that does not exist.
    #[error("no {kind} is named `{name}`{}", nearest.map(|other| format!("; did you mean `{other}`?")).unwrap_or_default())]
    #[non_exhaustive]
    UnknownName {
        /// `code`, `limit` or `dialect`.
        kind: &'static str,
        /// As the caller gave it.
        name: String,
        /// The name that was probably meant.
        nearest: Option<&'static str>,
    },
    /// A JSON Pointer leads to no part of a [`View`](super::View).
    #[error("{reason}")]
    #[non_exhaustive]
    BadPointer {
        /// Where it ends, and what is there.
        reason: String,
    },
}

impl Error {
    pub(crate) fn code_named(name: &str) -> Result<Code, Self> {
        Code::named(name).ok_or_else(|| Self::unknown("code", name, Code::ALL.iter().map(|code| code.name())))
    }

    pub(super) fn unknown(kind: &'static str, name: &str, known: impl Iterator<Item = &'static str>) -> Self {
        Self::UnknownName { kind, name: name.to_owned(), nearest: nearest(name, known) }
    }

    /// For `map_err`.
    pub(crate) fn opening(path: &Path) -> impl FnOnce(io::Error) -> Self {
        |reason| Self::Unopenable { path: path.to_owned(), reason }
    }
}
