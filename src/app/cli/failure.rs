//! What keeps a command from doing its work, as opposed to what is wrong with a template.

use std::io;
use std::path::{Path, PathBuf};

use crate::api::{self, Diagnostic};
use crate::base::diag::Code;
use crate::session::COMMAND_LINE;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Library(#[from] api::Error),
    #[error("{0}")]
    Usage(String),
    /// That is more likely a slip than a success.
    #[error("there is no template or CSAR in `{}`", .0.display())]
    NoEntries(PathBuf),
    #[error("`toscac.toml` has errors")]
    Config(Vec<Diagnostic>),
    #[error("cannot write `{}`: {reason}", path.display())]
    Unwritable { path: PathBuf, reason: io::Error },
}

impl Failure {
    /// For `map_err`.
    pub fn writing(path: &Path) -> impl FnOnce(io::Error) -> Self {
        |reason| Self::Unwritable { path: path.to_owned(), reason }
    }

    /// The failure for the formats that programs read, in which everything has a code and a place.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let (code, file) = match self {
            Self::Config(faults) => return faults.clone(),
            Self::Library(api::Error::Unopenable { path, .. }) => (Code::UnreadableFile, path.to_string_lossy()),
            Self::Unwritable { path, .. } => (Code::UnwritableFile, path.to_string_lossy()),
            Self::Library(_) | Self::Usage(_) | Self::NoEntries(_) => (Code::WrongUsage, COMMAND_LINE.into()),
        };
        vec![Diagnostic::about_file(code, file.into_owned(), self.to_string())]
    }
}
