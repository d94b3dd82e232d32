//! What an entry compiled to, in a form that is kept in git and compared with later runs.
//!
//! A snapshot holds no position, no advice, no secret and no path of the machine. Its format is a lasting promise.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::value::RawValue;
use walkdir::WalkDir;

use super::{Entry, config};
use crate::api::{Diagnostic, Options, printable, printable_json};
use crate::diag::Code;
use crate::host::paths::{real_folder, relative, work_tree};
use crate::view::Comparable;

/// Lies in the folder that `corpus` is given.
pub const FOLDER: &str = "toscac-snapshots";
const VERSION: u64 = 1;

pub struct Snapshot {
    /// Sorted.
    diagnostics: Vec<Noted>,
    /// Nothing after an error.
    view: Option<Comparable>,
}

/// A diagnostic.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Noted {
    /// All that is stored.
    text: String,
    /// Its line and column, if it comes from this run.
    position: Option<(u32, u32)>,
}

/// What every version of the format has.
#[derive(Deserialize)]
struct Header {
    toscac_snapshot: u64,
}

#[derive(Deserialize)]
struct Stored<'s> {
    diagnostics: Vec<String>,
    #[serde(borrow)]
    ir: Option<&'s RawValue>,
    #[serde(borrow)]
    calls: &'s RawValue,
}

/// Why a file cannot be compared with.
#[derive(Debug, thiserror::Error)]
pub enum Unusable {
    #[error("there is no snapshot")]
    Missing,
    #[error("the snapshot is damaged: {0}")]
    Damaged(#[from] serde_json::Error),
    #[error("the snapshot has version {0} of the format, and needs a newer toscac")]
    Newer(u64),
    #[error("cannot use the snapshot: {0}")]
    Unreadable(io::Error),
}

impl Snapshot {
    fn parse(bytes: &[u8]) -> Result<Self, Unusable> {
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        let Header { toscac_snapshot: version } = serde_json::from_str(&text)?;
        if version > VERSION {
            return Err(Unusable::Newer(version));
        }
        let stored: Stored<'_> = serde_json::from_str(&text)?;
        let mut diagnostics = Vec::from_iter(stored.diagnostics.into_iter().map(|text| Noted { text, position: None }));
        diagnostics.sort();
        Ok(Self { diagnostics, view: stored.ir.map(|ir| Comparable::parse(ir.get(), stored.calls.get())).transpose()? })
    }

    /// What a new entry is compared with, so that its diagnostics show and its values do not.
    pub fn without_diagnostics(&self) -> Self {
        Self { diagnostics: Vec::new(), view: self.view.clone() }
    }

    /// JSON with one diagnostic or leaf a line. It fails rather than write more than `room` bytes of values.
    pub fn write(&self, room: u64, out: &mut dyn Write) -> io::Result<()> {
        let texts = Vec::from_iter(self.diagnostics.iter().map(|noted| &noted.text));
        let diagnostics = serde_json::to_string_pretty(&texts)?;
        let diagnostics = Vec::from_iter(diagnostics.lines().map(printable_json)).join("\n");
        write!(out, "{{\n\"toscac_snapshot\": {VERSION},\n\"diagnostics\": {diagnostics},\n\"ir\": ")?;
        match &self.view {
            Some(Comparable { values, calls }) => {
                let mut out = Bounded { out, room };
                values.write_json(&mut out)?;
                out.write_all(b",\"calls\": ")?;
                calls.write_json(&mut out)?;
            }
            None => out.write_all(b"null,\n\"calls\": {}\n")?,
        }
        out.write_all(b"}\n")
    }

    /// Hands `report` a line for each way in which `new` differs, until that fails.
    pub fn diff<E>(&self, new: &Self, mut report: impl FnMut(String) -> Result<(), E>) -> Result<(), E> {
        let mut by_text = BTreeMap::<_, [Vec<&Noted>; 2]>::new();
        for (side, snapshot) in [self, new].into_iter().enumerate() {
            snapshot.diagnostics.iter().for_each(|noted| by_text.entry(&noted.text).or_default()[side].push(noted));
        }
        for [old, new] in by_text.into_values() {
            old.iter().skip(new.len()).try_for_each(|noted| report(format!("- {noted}")))?;
            new.iter().skip(old.len()).try_for_each(|noted| report(format!("+ {noted}")))?;
        }
        match (&self.view, &new.view) {
            (Some(old), Some(new)) => old.diff(new, |change| report(change.to_string())),
            (Some(_), None) => report("- the IR, as the entry has errors now".to_owned()),
            (None, Some(_)) => report("+ the IR, as the entry has no errors any more".to_owned()),
            (None, None) => Ok(()),
        }
    }
}

impl std::fmt::Display for Noted {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&printable(&self.text))?;
        self.position.map_or(Ok(()), |(line, column)| write!(formatter, " (line {line}, column {column})"))
    }
}

struct Bounded<'o> {
    out: &'o mut dyn Write,
    room: u64,
}

impl Write for Bounded<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let too_large = || io::Error::other("its values exceed the limit `output-size`");
        self.room = self.room.checked_sub(bytes.len() as u64).ok_or_else(too_large)?;
        self.out.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// A folder of entries with their snapshots.
pub struct Corpus {
    /// Absolute. The entries are compiled by absolute paths, which can be told in a message and taken out again.
    folder: PathBuf,
    /// The paths below this one are the project's own.
    top: PathBuf,
}

impl Corpus {
    pub fn at(folder: &Path) -> io::Result<Self> {
        let folder = real_folder(folder)?;
        let project = || folder.ancestors().find(|above| above.join(config::FILE_NAME).is_file());
        Ok(Self { top: work_tree(&folder).or_else(project).unwrap_or(&folder).to_owned(), folder })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The entry's path from the folder, followed by `@` and its name if it has one.
    pub fn id(&self, entry: &Entry) -> String {
        let path = Some(relative(&self.folder, &entry.path)).filter(|path| !path.is_empty());
        entry.name.iter().fold(path.unwrap_or_else(|| "csar".to_owned()), |path, name| format!("{path}@{name}"))
    }

    /// The file of a snapshot. A link on the way to it is refused, as it may lead anywhere.
    pub fn file(&self, id: &str) -> io::Result<PathBuf> {
        let file = self.folder.join(FOLDER).join(format!("{id}.json"));
        let is_linked = file.ancestors().take_while(|part| *part != self.folder).any(Path::is_symlink);
        if is_linked || file.exists() && !file.is_file() {
            return Err(io::Error::other("it is no regular file, or lies behind a symbolic link"));
        }
        Ok(file)
    }

    pub fn stored(&self, id: &str) -> Result<Snapshot, Unusable> {
        match self.file(id).and_then(std::fs::read) {
            Ok(bytes) => Snapshot::parse(&bytes),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Err(Unusable::Missing),
            Err(error) => Err(Unusable::Unreadable(error)),
        }
    }

    /// The sorted ids of the snapshots for which `is_entry` fails. A file that is no snapshot has no id.
    pub fn vanished(&self, is_entry: impl Fn(&str) -> bool) -> Vec<String> {
        let store = self.folder.join(FOLDER);
        let files = WalkDir::new(&store).follow_root_links(false).sort_by_file_name().into_iter().flatten();
        let ids = files.filter_map(|file| Some(relative(&store, file.path()).strip_suffix(".json")?.to_owned()));
        ids.filter(|id| !is_entry(id) && self.stored(id).is_ok()).collect()
    }

    /// Compiles `entry`, which lies in the folder.
    pub fn take(&self, entry: &Entry, flags: &Options) -> Result<Snapshot, Box<Diagnostic>> {
        let finished = entry.compile(flags, |session, program| {
            program.filter(|_| !session.sink.has_errors()).and_then(|program| Comparable::of(session, program))
        })?;
        let mut diagnostics = Vec::from_iter(finished.diagnostics.iter().map(|diagnostic| self.note(diagnostic)));
        diagnostics.sort();
        Ok(Snapshot { diagnostics, view: finished.product })
    }

    fn note(&self, Diagnostic { severity, code, message, place, .. }: &Diagnostic) -> Noted {
        let message = if *code == Code::OutsideRoot.name() {
            // Both that file and the root may be named by where the tree lies.
            "a file lies outside the folders that may be read".to_owned()
        } else {
            Vec::from_iter(message.split('`').map(|piece| self.portable(piece))).join("`")
        };
        let file = Path::new(&place.file).canonicalize().map_or(place.file.clone(), |it| relative(&self.folder, &it));
        let text = format!("{}: {severity}[{code}]: {message}", self.portable(&file));
        Noted { text, position: Some((place.line, place.column)) }
    }

    /// `text` as a path from the folder, if it is a path in the project.
    pub fn portable(&self, text: &str) -> String {
        if Path::new(text).starts_with(&self.top) { relative(&self.folder, Path::new(text)) } else { text.to_owned() }
    }
}
