//! Files that the user names. Unlike those that a template names, they may lie anywhere and may be pipes.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, BufReader, Cursor, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::paths::followed;
use crate::base::limits::{Exceeded, Limit, Limits};

/// A file by the name that the user gave it.
#[derive(Clone)]
pub struct Given {
    path: PathBuf,
    content: Content,
}

#[derive(Clone)]
enum Content {
    OnDisk,
    /// Counts as lying at the path.
    InMemory(Arc<[u8]>),
    /// Came through a pipe, and counts as lying in the current folder.
    Piped(Arc<[u8]>),
}

pub trait Seekable: Read + Seek {}

impl<T: Read + Seek> Seekable for T {}

impl Given {
    pub fn on_disk(path: PathBuf) -> Self {
        Self { path, content: Content::OnDisk }
    }

    pub fn in_memory(path: PathBuf, content: Arc<[u8]>) -> Self {
        Self { path, content: Content::InMemory(content) }
    }

    /// Reads a stream to its end. It may hold a file or an archive, so the greater of their limits applies.
    pub fn piped(path: PathBuf, stream: impl Read, limits: &Limits) -> io::Result<Self> {
        let limit = std::cmp::max_by_key(Limit::FileSize, Limit::ArchiveSize, |limit| limits.get(*limit));
        let mut bytes = Vec::new();
        stream.take(limits.get(limit).saturating_add(1)).read_to_end(&mut bytes)?;
        limits.check(limit, bytes.len() as u64).map_err(too_long)?;
        Ok(Self { path, content: Content::Piped(bytes.into()) })
    }

    /// The same file, read into memory if it could not be read twice.
    pub fn rereadable(&self, limits: &Limits) -> io::Result<Self> {
        match self.content {
            Content::OnDisk if !fs::metadata(&self.path).map(|found| found.is_file() || found.is_dir())? => {
                Self::piped(self.path.clone(), File::open(&self.path)?, limits)
            }
            _ => Ok(self.clone()),
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn name(&self) -> String {
        self.path.to_string_lossy().into_owned()
    }

    /// The content, unless it is on the disk.
    pub fn content(&self) -> Option<&Arc<[u8]>> {
        match &self.content {
            Content::OnDisk => None,
            Content::InMemory(content) | Content::Piped(content) => Some(content),
        }
    }

    /// The content, wherever it is. Only that of a pipe is limited, as it might never end.
    pub fn bytes(&self, limits: &Limits) -> io::Result<Cow<'_, [u8]>> {
        if let Some(content) = self.content() {
            return Ok(Cow::Borrowed(content));
        }
        self.rereadable(limits)?
            .content()
            .map_or_else(|| fs::read(&self.path), |piped| Ok(piped.to_vec()))
            .map(Cow::Owned)
    }

    /// Refuses a file on the disk that is longer than a source may be.
    pub fn check_size(&self, limits: &Limits) -> io::Result<()> {
        let size = if self.content().is_none() { fs::metadata(&self.path)?.len() } else { 0 };
        limits.check(Limit::FileSize, size).map_err(too_long)
    }

    pub(super) fn is_piped(&self) -> bool {
        matches!(self.content, Content::Piped(_))
    }

    pub(super) fn is_folder(&self) -> bool {
        self.content().is_none() && self.path.is_dir()
    }

    /// The file behind the name, if that is a symbolic link. Heat's client follows those that the user names, too.
    pub(super) fn target(&self) -> PathBuf {
        if self.is_piped() { PathBuf::from("-") } else { followed(&self.path) }
    }

    /// Where the file's relative references start. The current folder is the empty path.
    pub(super) fn folder(&self) -> PathBuf {
        self.target().parent().unwrap_or(Path::new("")).to_owned()
    }

    /// The folder that an entry is or lies in.
    pub(super) fn home(&self) -> PathBuf {
        if self.is_folder() { self.path.clone() } else { self.folder() }
    }

    pub(super) fn open(&self) -> io::Result<Box<dyn Seekable>> {
        Ok(match self.content() {
            Some(content) => Box::new(Cursor::new(content.clone())),
            None if self.is_folder() => return Err(io::ErrorKind::IsADirectory.into()),
            None => Box::new(BufReader::new(File::open(&self.path)?)),
        })
    }
}

fn too_long(Exceeded { limit, bound }: Exceeded) -> io::Error {
    io::Error::other(format!("it is longer than the limit `{}`, {bound} bytes", limit.name()))
}
