//! The files that a caller hands in.

use std::fmt;
use std::path::{Path, PathBuf};

use super::Ir;
use crate::host::Given;

/// A file, on the disk or in memory. Paths and strings convert into the former, and an [`Ir`] into the latter.
#[derive(Clone)]
pub struct Source(pub(crate) Given);

impl Source {
    /// The file, archive or folder at `path`; with [`Options::files`](super::Options::files), one of those.
    pub fn path(path: impl Into<PathBuf>) -> Self {
        Self(Given::on_disk(path.into()))
    }

    /// `content`, as if it were the file at `path`: diagnostics name that path, and imports start from its folder.
    /// That folder must exist, unless [`Options::files`](super::Options::files) takes the place of the disk.
    pub fn memory(path: impl Into<PathBuf>, content: impl AsRef<[u8]>) -> Self {
        Self(Given::in_memory(path.into(), content.as_ref().into()))
    }
}

impl<P: AsRef<Path>> From<P> for Source {
    fn from(path: P) -> Self {
        Self::path(path.as_ref())
    }
}

/// Its JSON, under the name `<ir>`.
impl From<&Ir> for Source {
    fn from(ir: &Ir) -> Self {
        Self::memory("<ir>", ir.to_json())
    }
}

/// Shows no content, as that may hold secrets.
impl fmt::Debug for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Source").field("path", &self.0.path()).finish_non_exhaustive()
    }
}
