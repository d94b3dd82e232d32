//! The files that a caller hands in.

use std::path::{Path, PathBuf};

use crate::host::Given;

/// A file, on the disk or in memory. Paths and strings convert into the former.
#[derive(Clone, Debug)]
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
