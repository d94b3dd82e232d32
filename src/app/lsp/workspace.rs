//! Follows what the editor opens and edits, and works out which diagnostics it has yet to be told.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use gen_lsp_types::{Diagnostic, DidChangeTextDocumentParams, PublishDiagnosticsParams, TextDocumentItem, Uri};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashSet;

use super::buffers::{Buffers, file_path};
use super::check::convert;
use super::lines::BYTE_ORDER_MARK;
use super::runs::Runs;
use crate::api::{self, Options};
use crate::app::project::{self, Entry, Lookup};
use crate::base::limits::Limits;
use crate::host::paths::real_folder;
use crate::session::Tree;

#[derive(Default)]
pub struct Workspace {
    pub buffers: Buffers,
    folders: Vec<PathBuf>,
    runs: Runs,
    /// By the folder that was searched.
    trees: BTreeMap<PathBuf, Tree>,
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
        Self { buffers: Buffers::new(shelter.unwrap_or_default()), folders, ..Self::default() }
    }

    pub fn open(&mut self, document: TextDocumentItem) {
        let path = self.buffers.add(document);
        self.newcomers.insert(path.clone());
        self.touch(path);
    }

    /// Makes the buffer of `uri` the one that counts for its file.
    pub fn turn_to(&mut self, uri: &Uri) {
        if let Some(path) = self.buffers.bring_forward(uri) {
            self.touch(path);
        }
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
        self.buffers.remove(&path);
        self.read_disk_anew();
    }

    /// Forgets all that came from the disk, where any file may have changed.
    pub fn read_disk_anew(&mut self) {
        self.runs = Runs::default();
        self.project_faults.clear();
        self.newcomers = self.buffers.open.keys().cloned().collect();
        self.has_news = true;
    }

    fn touch(&mut self, path: PathBuf) {
        self.runs.note_edit(&path);
        self.edited.insert(path);
        self.has_news = true;
    }

    /// The entry whose run answers questions about an open file, which need not be a template yet.
    pub fn entry_for(&self, path: &Path) -> Entry {
        self.runs.entry_for(path, &self.buffers).cloned().unwrap_or_else(|| Entry::unlisted(path, None))
    }

    /// All the entries that may load the file `declaring`, and those through which the file `using` is checked.
    pub fn entries_around(&self, using: &Path, declaring: &Path) -> Vec<Entry> {
        let known = self.runs.loaders(using).chain(self.runs.loaders(declaring)).cloned();
        let found = project::relatives([(declaring, self.folder_of(declaring))].into_iter()).entries;
        let own = Lookup::Nearest.entries_at(declaring).unwrap_or_default();
        let mut seen = FxHashSet::default();
        let all = known.chain(found.into_iter().chain(own).map(paired));
        all.filter(|entry| seen.insert((entry.path.clone(), entry.name.clone()))).collect()
    }

    /// The diagnostics in an open file that may have a quick fix.
    pub fn fixable(&self, path: &Path) -> Vec<&api::Diagnostic> {
        self.runs.fixable(path, &self.buffers)
    }

    fn folder_of(&self, path: &Path) -> Option<&Path> {
        self.folders.iter().find(|folder| path.starts_with(folder)).map(PathBuf::as_path)
    }

    /// Whether a fault in the `toscac.toml` of an open file keeps its settings from being known.
    pub fn has_broken_project(&self, path: &Path) -> bool {
        self.project_faults.get(path).is_some_and(|faults| !faults.is_empty())
    }

    /// Whether [`news`](Self::news) has work to do.
    pub fn has_news(&self) -> bool {
        self.has_news
    }

    /// The diagnostics of each file that was edited, or for which they differ from the last ones.
    pub fn news(&mut self) -> Vec<PublishDiagnosticsParams> {
        if !std::mem::take(&mut self.has_news) {
            return Vec::new();
        }
        self.enlist();
        self.runs.advance(&self.buffers);
        self.has_news = self.runs.is_behind(&self.buffers);
        let current = self.diagnostics();
        let edited = std::mem::take(&mut self.edited);
        let edited = edited.iter().filter_map(|path| self.buffers.open.get(path)).map(|buffer| &buffer.uri);
        let changed =
            self.published.keys().chain(current.keys()).filter(|uri| current.get(*uri) != self.published.get(*uri));
        let news = IndexSet::<_>::from_iter(changed.chain(edited)).into_iter().map(|uri| PublishDiagnosticsParams {
            uri: uri.clone(),
            version: self.buffers.find(uri).map(|(_, buffer)| buffer.version),
            diagnostics: current.get(uri).cloned().unwrap_or_default(),
        });
        let news = news.collect();
        self.published = current;
        news
    }

    /// Brings `runs` in line with the open files. One may become a template, or cease to be one, with any edit.
    fn enlist(&mut self) {
        let newcomers = std::mem::take(&mut self.newcomers);
        let relatives = project::relatives(newcomers.iter().map(|path| (path.as_path(), self.folder_of(path))));
        relatives.entries.into_iter().for_each(|entry| self.runs.add(paired(entry)));
        if !newcomers.is_empty() {
            self.runs.note_new_file();
            self.trees.extend(relatives.trees);
            self.buffers.tree = Tree::of_all(self.trees.values()).into();
        }
        for (path, buffer) in newcomers.union(&self.edited).filter_map(|path| self.buffers.open.get_key_value(path)) {
            let found = Lookup::Nearest.entries_at(path);
            let faults = found.as_ref().err().map_or(&[][..], Vec::as_slice);
            self.project_faults.insert(path.clone(), convert(faults, path, &BTreeMap::new(), &self.buffers));
            let (text, limits) = (buffer.text.trim_start_matches(BYTE_ORDER_MARK), Limits::default());
            let mut entries = found.unwrap_or_else(|_| Entry::all_at(path, None)).into_iter();
            if project::reads_as_template(text, true, &limits) {
                entries.for_each(|entry| self.runs.add(paired(entry)));
            } else if project::is_evident_environment(path, text, &limits) {
                entries.next().into_iter().for_each(|entry| self.runs.add(entry.into_environment()));
            } else {
                self.runs.remove(path);
            }
        }
    }

    /// A fault that several entries reach is shown once, with the first way to it.
    fn diagnostics(&self) -> IndexMap<Uri, Vec<Diagnostic>> {
        let (mut by_file, mut shown) = (IndexMap::<Uri, Vec<Diagnostic>>::new(), FxHashSet::default());
        for (path, found) in self.runs.diagnostics(&self.buffers).chain(self.project_faults.values().flatten()) {
            if shown.insert((path, &found.range, &found.severity, &found.message)) {
                by_file.entry(self.buffers.uri(path)).or_default().push(found.clone());
            }
        }
        // A waiting buffer shares them while it has the same text, and otherwise keeps its last ones.
        for (path, buffer) in &self.buffers.waiting {
            let first = self.buffers.open.get(path).filter(|first| first.text == buffer.text);
            let found = first.map_or(self.published.get(&buffer.uri), |first| by_file.get(&first.uri)).cloned();
            by_file.extend(found.map(|found| (buffer.uri.clone(), found)));
        }
        by_file
    }
}

/// As `check DIR` would pair it.
fn paired(mut entry: Entry) -> Entry {
    entry.pair(&Options::new(), project::lies_as_environment);
    entry
}
