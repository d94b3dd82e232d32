//! The editor's open files, and the way between their URIs and the paths that a run knows them by.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gen_lsp_types::{TextDocumentContentChangeEvent as Change, TextDocumentItem, Uri};
use percent_encoding::{AsciiSet, percent_decode_str, utf8_percent_encode};

use super::lines::Lines;
use crate::api::Options;
use crate::app::project;
use crate::host::paths::{ESCAPED_IN_PATH, file_url, in_real_folder, real_folder};
use crate::session::Tree;

const ESCAPED_IN_NAME: &AsciiSet = &ESCAPED_IN_PATH.add(b'/');

pub struct Buffer {
    /// As the editor spells it.
    pub uri: Uri,
    pub version: i32,
    pub text: String,
}

impl Buffer {
    pub fn apply(&mut self, change: Change) {
        match change {
            Change::TextDocumentContentChangeWholeDocument(whole) => self.text = whole.text,
            Change::TextDocumentContentChangePartial(part) => {
                let lines = Lines::new(&self.text);
                let (start, end) = (lines.offset(part.range.start), lines.offset(part.range.end));
                self.text.replace_range(start.min(end)..start.max(end), &part.text);
            }
        }
    }
}

/// Each path here is absolute, and its folder is free of links.
#[derive(Default)]
pub struct Buffers {
    /// Of a file that is open under several URIs, the buffer that was last worked in.
    pub open: BTreeMap<PathBuf, Buffer>,
    /// The other buffers of such files.
    pub waiting: Vec<(PathBuf, Buffer)>,
    /// The environments and profiles in the folders that were searched.
    pub tree: Arc<Tree>,
    /// Where a buffer counts as lying if it has no folder on the disk, as an untitled one has not.
    shelter: PathBuf,
}

impl Buffers {
    pub fn new(shelter: PathBuf) -> Self {
        Self { shelter, ..Self::default() }
    }

    pub fn add(&mut self, TextDocumentItem { uri, version, text, .. }: TextDocumentItem) -> PathBuf {
        let path = self.path(&uri).unwrap_or_else(|| self.place(&uri));
        self.put_first(path.clone(), Buffer { uri, version, text });
        path
    }

    /// Where a buffer counts as lying.
    fn place(&self, uri: &Uri) -> PathBuf {
        let in_folder = |path: &PathBuf| path.parent().is_some_and(|folder| real_folder(folder).is_ok());
        let sheltered = || self.shelter.join(utf8_percent_encode(&uri.0, ESCAPED_IN_NAME).to_string());
        file_path(&uri.0).filter(in_folder).map_or_else(sheltered, |path| in_real_folder(&path))
    }

    fn put_first(&mut self, path: PathBuf, buffer: Buffer) {
        let uri = buffer.uri.clone();
        let displaced = self.open.insert(path.clone(), buffer).filter(|other| other.uri != uri);
        self.waiting.extend(displaced.map(|other| (path, other)));
    }

    /// Whether runs read the file of `uri` from another buffer.
    pub fn is_behind_another(&self, uri: &Uri) -> bool {
        self.find(uri).is_none() && self.open.contains_key(&self.place(uri))
    }

    /// Lets runs read a waiting buffer, and gives its path.
    pub fn bring_forward(&mut self, uri: &Uri) -> Option<PathBuf> {
        let (path, buffer) = self.waiting.remove(self.waiting.iter().position(|(_, buffer)| buffer.uri == *uri)?);
        self.put_first(path.clone(), buffer);
        Some(path)
    }

    /// A waiting buffer of that file takes its place.
    pub fn remove(&mut self, path: &Path) {
        self.open.remove(path);
        if let Some(next) = self.waiting.iter().position(|(other, _)| other == path) {
            self.open.extend([self.waiting.remove(next)]);
        }
    }

    /// Nothing if it is not open.
    pub fn find(&self, uri: &Uri) -> Option<(&PathBuf, &Buffer)> {
        self.open.iter().find(|(_, buffer)| buffer.uri == *uri)
    }

    pub fn path(&self, uri: &Uri) -> Option<PathBuf> {
        self.find(uri).map(|(path, _)| path.clone())
    }

    pub fn uri(&self, path: &Path) -> Uri {
        self.open.get(path).map_or_else(|| Uri(file_url(path)), |buffer| buffer.uri.clone())
    }

    /// The options under which a run reads these texts in place of the disk's.
    pub fn options(&self) -> Options {
        // A project's inputs are given to a run under the name of its file.
        let sources = self.open.iter().filter(|(path, _)| !path.ends_with(project::FILE_NAME));
        let mut options = Options::new();
        options.overlays = sources.map(|(path, buffer)| (path.clone(), buffer.text.as_bytes().into())).collect();
        options.tree = Some(self.tree.clone());
        options
    }
}

/// The path that a run means by `name`; nothing for a URL, a member of an archive or a built-in file.
pub fn named_path(name: &str) -> Option<PathBuf> {
    let path = Path::new(name);
    if path.is_relative() {
        return None;
    }
    Some(real_folder(path.parent()?).ok()?.join(path.file_name()?))
}

/// Nothing for another scheme or another host.
pub fn file_path(uri: &str) -> Option<PathBuf> {
    let rest = uri.strip_prefix("file:")?;
    let path = rest.strip_prefix("//localhost").or(rest.strip_prefix("//")).unwrap_or(rest);
    let path = percent_decode_str(path).decode_utf8().ok()?;
    let after_slash = path.strip_prefix('/')?;
    Some(if cfg!(windows) { after_slash.into() } else { (*path).into() })
}
