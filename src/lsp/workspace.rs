//! Decides through which entries each open file is checked, and keeps their diagnostics current.
//!
//! Only a run knows which files it loads. So each entry that may matter is compiled once, and again only when an open
//! file is checked through it and one of its files has changed.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use gen_lsp_types::{Diagnostic, DidChangeTextDocumentParams, PublishDiagnosticsParams, TextDocumentItem, Uri};
use indexmap::{IndexMap, IndexSet};
use rayon::iter::{IntoParallelIterator, ParallelIterator};

use super::buffers::{Buffers, file_path};
use super::check::{Check, check, convert};
use crate::host::paths::real_folder;
use crate::limits::Limits;
use crate::project::{self, Entry, Lookup};

/// A file of common types may have hundreds of parents, and each costs a run at every keystroke.
const MOST_PARENTS: usize = 8;

/// An entry's path, and the name that its project lists it by.
type Key = (PathBuf, Option<String>);

struct Run {
    entry: Entry,
    /// Nothing if it is not known which files it loads.
    check: Option<Check>,
    is_stale: bool,
}

impl Run {
    fn loads(&self, path: &Path) -> bool {
        self.check.as_ref().is_some_and(|check| check.files.iter().any(|file| file == path))
    }

    /// Of two that load each other, the one with more nodes is the whole, as an import adds none.
    fn is_part_of(&self, other: &Self) -> bool {
        let rank = |run: &Self| (Reverse(run.check.as_ref().map(|check| check.nodes)), run.entry.path.clone());
        let is_loaded = !self.entry.is_listed && other.loads(&self.entry.path);
        is_loaded && (!self.loads(&other.entry.path) || rank(other) < rank(self))
    }
}

pub struct Workspace {
    pub buffers: Buffers,
    folders: Vec<PathBuf>,
    runs: BTreeMap<Key, Run>,
    /// The open files whose relatives are still to be searched for.
    newcomers: BTreeSet<PathBuf>,
    /// The open files that were edited since the last news.
    edited: BTreeSet<PathBuf>,
    /// What is wrong with the `toscac.toml` of each open file.
    project_faults: BTreeMap<PathBuf, Vec<(PathBuf, Diagnostic)>>,
    published: IndexMap<Uri, Vec<Diagnostic>>,
    has_news: bool,
}

impl Workspace {
    pub fn new<'u>(folder_uris: impl Iterator<Item = &'u str>) -> Self {
        let folders: Vec<_> = folder_uris.filter_map(|uri| real_folder(&file_path(uri)?).ok()).collect();
        let shelter = folders.first().cloned().or_else(|| real_folder(Path::new("")).ok());
        let buffers = Buffers::new(shelter.unwrap_or_default());
        let (runs, newcomers, edited, project_faults, published) = Default::default();
        Self { buffers, folders, runs, newcomers, edited, project_faults, published, has_news: false }
    }

    pub fn open(&mut self, document: TextDocumentItem) {
        let path = self.buffers.add(document);
        self.newcomers.insert(path.clone());
        self.touch(path);
    }

    pub fn change(&mut self, edit: DidChangeTextDocumentParams) {
        let Some(path) = self.buffers.path(&edit.text_document.text_document_identifier.uri) else { return };
        let buffer = self.buffers.open.get_mut(&path).expect("only an open file has a path");
        buffer.version = edit.text_document.version;
        edit.content_changes.into_iter().for_each(|change| buffer.apply(change));
        self.touch(path);
    }

    pub fn close(&mut self, uri: &Uri) {
        let Some(path) = self.buffers.path(uri) else { return };
        self.buffers.open.remove(&path);
        self.read_disk_anew();
    }

    /// Forgets all that came from the disk, where any file may have changed.
    pub fn read_disk_anew(&mut self) {
        self.runs.clear();
        self.project_faults.clear();
        self.newcomers = self.buffers.open.keys().cloned().collect();
        self.has_news = true;
    }

    fn touch(&mut self, path: PathBuf) {
        self.runs.values_mut().filter(|run| run.loads(&path)).for_each(|run| run.is_stale = true);
        self.edited.insert(path);
        self.has_news = true;
    }

    /// The entry whose run answers questions about an open file, which need not be a template yet.
    pub fn entry_for(&self, path: &Path) -> Entry {
        let checked = self.checkers(path).first().map(|key| self.runs[*key].entry.clone());
        checked.unwrap_or_else(|| Entry::all_at(path, None).remove(0))
    }

    /// The diagnostics of each file that was edited, or for which they differ from the last ones.
    pub fn news(&mut self) -> Vec<PublishDiagnosticsParams> {
        if !std::mem::take(&mut self.has_news) {
            return Vec::new();
        }
        self.enlist();
        let current = self.diagnostics();
        let edited = std::mem::take(&mut self.edited);
        let edited = edited.iter().filter_map(|path| self.buffers.open.get(path)).map(|buffer| &buffer.uri);
        let changed =
            self.published.keys().chain(current.keys()).filter(|uri| current.get(*uri) != self.published.get(*uri));
        let news = IndexSet::<_>::from_iter(changed.chain(edited)).into_iter().map(|uri| PublishDiagnosticsParams {
            uri: uri.clone(),
            version: self.buffers.open.values().find(|buffer| buffer.uri == *uri).map(|buffer| buffer.version),
            diagnostics: current.get(uri).cloned().unwrap_or_default(),
        });
        let news = news.collect();
        self.published = current;
        news
    }

    /// Brings `runs` in line with the open files. One may become a template, or cease to be one, with any edit.
    fn enlist(&mut self) {
        let newcomers = std::mem::take(&mut self.newcomers);
        let folder_of = |path: &Path| self.folders.iter().find(|it| path.starts_with(it)).map(PathBuf::as_path);
        let mut entries = project::relatives(newcomers.iter().map(|path| (path.as_path(), folder_of(path))));
        // An entry may have failed for want of a file that is now open.
        let has_faults = |run: &&mut Run| run.check.as_ref().is_some_and(|check| !check.diagnostics.is_empty());
        self.runs.values_mut().filter(has_faults).filter(|_| !newcomers.is_empty()).for_each(|run| run.check = None);
        let mut others = BTreeSet::new();
        for path in newcomers.union(&self.edited) {
            let Some(buffer) = self.buffers.open.get(path) else { continue };
            let found = Lookup::Nearest.entries_at(path);
            let faults = found.as_ref().err().map_or(&[][..], Vec::as_slice);
            self.project_faults.insert(path.clone(), convert(faults, path, &BTreeMap::new(), &self.buffers));
            if project::reads_as_template(buffer.text.trim_start_matches('\u{feff}'), true, &Limits::default()) {
                entries.extend(found.unwrap_or_else(|_| Entry::all_at(path, None)));
            } else {
                others.insert(path);
            }
        }
        for entry in entries {
            self.runs.entry((entry.path.clone(), entry.name.clone())).or_insert(Run {
                entry,
                check: None,
                is_stale: true,
            });
        }
        self.runs.retain(|(path, _), run| run.entry.is_listed || !others.contains(path));
    }

    /// Each run may change which others count, so this goes on until those that count are all fresh.
    fn diagnostics(&mut self) -> IndexMap<Uri, Vec<Diagnostic>> {
        let options = self.buffers.options();
        let chosen = loop {
            let chosen: BTreeSet<Key> =
                self.buffers.open.keys().flat_map(|path| self.checkers(path)).cloned().collect();
            let due =
                self.runs.iter_mut().filter(|(key, run)| run.check.is_none() || run.is_stale && chosen.contains(*key));
            let due: Vec<_> = due.map(|(_, run)| run).collect();
            if due.is_empty() {
                break chosen;
            }
            let buffers = &self.buffers;
            due.into_par_iter()
                .for_each(|run| (run.check, run.is_stale) = (Some(check(&run.entry, &options, buffers)), false));
        };
        let found = chosen.iter().filter_map(|key| self.runs[key].check.as_ref()).flat_map(|check| &check.diagnostics);
        let mut by_file = IndexMap::<Uri, Vec<Diagnostic>>::new();
        for (path, diagnostic) in IndexSet::<_>::from_iter(found.chain(self.project_faults.values().flatten())) {
            by_file.entry(self.buffers.uri(path)).or_default().push(diagnostic.clone());
        }
        by_file
    }

    /// The runs that load a file and are no part of another that does: its own first, then the open, then the listed.
    fn checkers(&self, path: &Path) -> Vec<&Key> {
        let mut loaders: Vec<_> = self.runs.iter().filter(|(_, run)| run.loads(path)).collect();
        loaders
            .sort_by_key(|((own, _), run)| (own != path, !self.buffers.open.contains_key(own), !run.entry.is_listed));
        let wholes = loaders.iter().filter(|(_, run)| !loaders.iter().any(|(_, other)| run.is_part_of(other)));
        wholes.map(|(key, _)| *key).take(MOST_PARENTS).collect()
    }
}
