//! What keeps a command from doing its work, as opposed to what is wrong with a template.

use std::io;
use std::path::PathBuf;

use crate::api::{self, Diagnostic, Place, Severity};
use crate::diag::Code;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Start(#[from] api::Error),
    #[error("{0}")]
    Usage(String),
    #[error("cannot write `{}`: {reason}", path.display())]
    Unwritable { path: PathBuf, reason: io::Error },
}

impl Failure {
    /// The failure for the formats that programs read, in which everything has a code and a place.
    pub fn diagnostic(&self) -> Diagnostic {
        let (code, file) = match self {
            Self::Start(api::Error::Unopenable { path, .. }) => (Code::UnreadableFile, path.to_string_lossy()),
            Self::Unwritable { path, .. } => (Code::UnwritableFile, path.to_string_lossy()),
            Self::Start(_) | Self::Usage(_) => (Code::WrongUsage, "<command line>".into()),
        };
        Diagnostic {
            severity: Severity::Error,
            code: code.name(),
            message: self.to_string(),
            help: None,
            place: Place::start_of(file.into_owned()),
            labels: Vec::new(),
            trail: Vec::new(),
        }
    }
}
