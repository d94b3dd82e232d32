//! A folder of entries with their snapshots: where each lies, and how one is taken without a path of the machine.

use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::snapshot::{Noted, Snapshot, Unusable};
use super::{Entry, config};
use crate::api::{Diagnostic, Options, comparable};
use crate::base::diag::Code;
use crate::host::paths::{real_folder, relative, work_tree};
use crate::ir::Program;
use crate::session::Session;

/// Lies in the folder that `corpus` is given.
pub const SNAPSHOTS: &str = "toscac-snapshots";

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
        let file = self.folder.join(SNAPSHOTS).join(format!("{id}.json"));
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
        let store = self.folder.join(SNAPSHOTS);
        let files = WalkDir::new(&store).follow_root_links(false).sort_by_file_name().into_iter().flatten();
        let ids = files.filter_map(|file| Some(relative(&store, file.path()).strip_suffix(".json")?.to_owned()));
        ids.filter(|id| !is_entry(id) && self.stored(id).is_ok()).collect()
    }

    /// Compiles `entry`, which lies in the folder, and lets `observe` see the run.
    pub fn take(
        &self,
        entry: &Entry,
        flags: &Options,
        observe: impl FnOnce(&Session<'_>, Option<&Program>),
    ) -> Result<Snapshot, Box<Diagnostic>> {
        let finished = entry.compile(flags, |session, program| {
            observe(session, program.as_ref());
            if session.sink.has_errors() { None } else { comparable(session, program?) }
        })?;
        Ok(Snapshot::new(finished.diagnostics.iter().map(|diagnostic| self.note(diagnostic)), finished.product))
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
