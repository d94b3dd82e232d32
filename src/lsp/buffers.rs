//! The editor's open files, and the way between their URIs and the paths that a run knows them by.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use gen_lsp_types::{TextDocumentContentChangeEvent as Change, TextDocumentItem, Uri};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::lines::Lines;
use crate::api::Options;
use crate::host::paths::{in_real_folder, real_folder};
use crate::project;

const ESCAPED_IN_NAME: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
const ESCAPED_IN_PATH: &AsciiSet = &ESCAPED_IN_NAME.remove(b'/');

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
    pub open: BTreeMap<PathBuf, Buffer>,
    /// Where a buffer counts as lying if it has no folder on the disk, as an untitled one has not.
    shelter: PathBuf,
}

impl Buffers {
    pub fn new(shelter: PathBuf) -> Self {
        Self { open: BTreeMap::new(), shelter }
    }

    pub fn add(&mut self, TextDocumentItem { uri, version, text, .. }: TextDocumentItem) -> PathBuf {
        let in_folder = |path: &PathBuf| path.parent().is_some_and(|folder| real_folder(folder).is_ok());
        let sheltered = || self.shelter.join(utf8_percent_encode(&uri.0, ESCAPED_IN_NAME).to_string());
        let on_disk = || file_path(&uri.0).filter(in_folder).map(|path| in_real_folder(&path));
        let path = self.path(&uri).or_else(on_disk).unwrap_or_else(sheltered);
        self.open.insert(path.clone(), Buffer { uri, version, text });
        path
    }

    /// Nothing if it is not open.
    pub fn find(&self, uri: &Uri) -> Option<(&PathBuf, &Buffer)> {
        self.open.iter().find(|(_, buffer)| buffer.uri == *uri)
    }

    pub fn path(&self, uri: &Uri) -> Option<PathBuf> {
        self.find(uri).map(|(path, _)| path.clone())
    }

    pub fn uri(&self, path: &Path) -> Uri {
        self.open.get(path).map_or_else(|| file_uri(path), |buffer| buffer.uri.clone())
    }

    /// The options under which a run reads these texts in place of the disk's.
    pub fn options(&self) -> Options {
        // A project's inputs are given to a run under the name of its file.
        let sources = self.open.iter().filter(|(path, _)| !path.ends_with(project::FILE_NAME));
        let mut options = Options::new();
        options.overlays = sources.map(|(path, buffer)| (path.clone(), buffer.text.as_bytes().into())).collect();
        options
    }
}

/// The path that a run means by `name`; nothing for a URL, a member of an archive or a built-in file.
pub fn named_path(name: &str) -> Option<PathBuf> {
    let path = Path::new(name);
    Some(real_folder(path.parent().filter(|_| path.is_absolute())?).ok()?.join(path.file_name()?))
}

/// Nothing for another scheme or another host.
pub fn file_path(uri: &str) -> Option<PathBuf> {
    let rest = uri.strip_prefix("file:")?;
    let path = rest.strip_prefix("//localhost").or(rest.strip_prefix("//")).unwrap_or(rest);
    let path = percent_decode_str(path).decode_utf8().ok()?;
    let after_slash = path.strip_prefix('/')?;
    Some(if cfg!(windows) { after_slash.into() } else { (*path).into() })
}

fn file_uri(path: &Path) -> Uri {
    let path = path.to_string_lossy();
    let path =
        if cfg!(windows) { format!("/{}", path.trim_start_matches(r"\\?\").replace('\\', "/")).into() } else { path };
    Uri(format!("file://{}", utf8_percent_encode(&path, ESCAPED_IN_PATH)))
}
