//! The entries that may load an open file, each with its latest run, and through which of them a file is checked.
//!
//! Only a run knows which files it loads. So each entry is compiled once, and again only when an open file is checked
//! through it and one of its files has changed.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use gen_lsp_types::Diagnostic;
use rayon::iter::{IntoParallelIterator, ParallelIterator};
use rustc_hash::FxHashSet;

use super::buffers::Buffers;
use super::check::{Check, check};
use crate::api;
use crate::app::project::Entry;

/// A file of common types may have hundreds of parents. An edit waits for this many, and the others follow in as many.
const AT_ONCE: usize = 8;

/// An entry's path, and the name that its project lists it by.
type Key = (PathBuf, Option<String>);

struct Run {
    entry: Entry,
    /// Nothing if it is not known which files it loads.
    check: Option<Check>,
    is_stale: bool,
}

impl Run {
    fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.check.iter().flat_map(|check| &check.files)
    }

    fn loads(&self, path: &Path) -> bool {
        self.check.as_ref().is_some_and(|check| check.files.contains(path))
    }

    /// Of two that load each other, the one with more nodes is the whole, as an import adds none.
    fn is_part_of(&self, other: &Self) -> bool {
        let nodes = |run: &Self| Reverse(run.check.as_ref().map(|check| check.nodes));
        let comes_first = || (nodes(other), &other.entry.path) < (nodes(self), &self.entry.path);
        !self.entry.is_listed && other.loads(&self.entry.path) && (!self.loads(&other.entry.path) || comes_first())
    }
}

#[derive(Default)]
pub struct Runs(BTreeMap<Key, Run>);

impl Runs {
    /// An entry that is known already keeps its run, unless it has turned into an environment or out of one.
    pub fn add(&mut self, entry: Entry) {
        let key = (entry.path.clone(), entry.name.clone());
        if self.0.get(&key).is_none_or(|known| known.entry.is_environment != entry.is_environment) {
            self.0.insert(key, Run { entry, check: None, is_stale: true });
        }
    }

    /// For a file that is no template any more. It stays an entry if its project lists it.
    pub fn remove(&mut self, path: &Path) {
        self.0.retain(|_, run| run.entry.is_listed || run.entry.path != path);
    }

    pub fn note_edit(&mut self, path: &Path) {
        self.0.values_mut().filter(|run| run.loads(path)).for_each(|run| run.is_stale = true);
    }

    /// An entry may have failed for want of the file that is now open.
    pub fn note_new_file(&mut self) {
        self.0.values_mut().for_each(|run| drop(run.check.take_if(|check| !check.diagnostics.is_empty())));
    }

    /// The entry through which a file is checked first.
    pub fn entry_for(&self, path: &Path, buffers: &Buffers) -> Option<&Entry> {
        self.checkers(path, buffers).first().map(|(_, run)| &run.entry)
    }

    /// The entries that are known to load a file.
    pub fn loaders(&self, path: &Path) -> impl Iterator<Item = &Entry> {
        self.0.values().filter(|run| run.loads(path)).map(|run| &run.entry)
    }

    /// What the fresh runs that check an open file can offer fixes for in it.
    pub fn fixable(&self, path: &Path, buffers: &Buffers) -> Vec<&api::Diagnostic> {
        let checks =
            self.checkers(path, buffers).into_iter().filter(|(_, run)| !run.is_stale).flat_map(|(_, run)| &run.check);
        let mut seen = FxHashSet::default();
        let own = checks.flat_map(|check| &check.fixable).filter(|(file, _)| file == path).map(|(_, found)| found);
        own.filter(|it| seen.insert((it.place.line, it.place.column, &it.help))).collect()
    }

    /// Compiles what an edit waits for or, if that is fresh, the next few others.
    pub fn advance(&mut self, buffers: &Buffers) {
        let options = buffers.options();
        let mut due = self.due(buffers, AT_ONCE);
        if due.is_empty() {
            due.extend(self.due(buffers, usize::MAX).into_iter().take(AT_ONCE));
        }
        // Each run may change which others count.
        while !due.is_empty() {
            let runs = Vec::from_iter(self.0.iter_mut().filter(|(key, _)| due.contains(*key)));
            runs.into_par_iter().for_each(|(_, run)| {
                run.check = Some(check(&run.entry, &options, buffers));
                run.is_stale = false;
            });
            due = self.due(buffers, AT_ONCE);
        }
    }

    pub fn is_behind(&self, buffers: &Buffers) -> bool {
        !self.due(buffers, usize::MAX).is_empty()
    }

    /// Those of all runs that check an open file. A stale run's places in such a file may have moved, and are left out.
    pub fn diagnostics<'r>(&'r self, buffers: &'r Buffers) -> impl Iterator<Item = &'r (PathBuf, Diagnostic)> {
        let chosen = BTreeMap::from_iter(buffers.open.keys().flat_map(|path| self.checkers(path, buffers)));
        chosen.into_values().flat_map(|run| {
            let all = run.check.iter().flat_map(|check| &check.diagnostics);
            all.filter(|(path, _)| !(run.is_stale && buffers.open.contains_key(path)))
        })
    }

    /// The entries that have had no run, and the stale ones among the `first` checkers of each open file.
    fn due(&self, buffers: &Buffers, first: usize) -> BTreeSet<Key> {
        let unknown = self.0.iter().filter(|(_, run)| run.check.is_none());
        let checkers = buffers.open.keys().flat_map(|path| self.checkers(path, buffers).into_iter().take(first));
        unknown.chain(checkers.filter(|(_, run)| run.is_stale)).map(|(key, _)| key.clone()).collect()
    }

    /// The runs that load a file and are no part of another that does: its own first, then the open, then the listed.
    fn checkers(&self, path: &Path, buffers: &Buffers) -> Vec<(&Key, &Run)> {
        let loaders = Vec::from_iter(self.0.iter().filter(|(_, run)| run.loads(path)));
        // Most loaders are loaded by no other, which spares comparing each with each.
        let parts = loaders.iter().flat_map(|(_, run)| run.files().filter(|file| **file != run.entry.path));
        let parts = FxHashSet::from_iter(parts);
        let is_part = |run: &Run| parts.contains(&run.entry.path) && loaders.iter().any(|(_, it)| run.is_part_of(it));
        let mut wholes = Vec::from_iter(loaders.iter().copied().filter(|(_, run)| !is_part(run)));
        wholes
            .sort_by_cached_key(|((own, _), run)| (own != path, !buffers.open.contains_key(own), !run.entry.is_listed));
        wholes
    }
}
