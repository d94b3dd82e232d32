//! Finds the `toscac.toml` that governs a path, and tells what it says of that path.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glob::{MatchOptions, Pattern};
use ignore::gitignore::Gitignore;
use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::inputs::{self, Input};
use super::{Entry, reader};
use crate::api::{Diagnostic, Options, Source};
use crate::host::paths::{in_real_folder, real_folder, relative, work_tree};

pub const FILE_NAME: &str = "toscac.toml";

/// Which `toscac.toml` applies.
pub enum Lookup {
    /// For each path, the nearest one above it.
    Nearest,
    /// This one, or none, for every path.
    Fixed(Option<Arc<Project>>),
}

impl Lookup {
    /// The file that the user names. Unlike one that was found, it may name paths outside its own tree.
    pub fn file(file: &Path) -> Result<Self, Vec<Diagnostic>> {
        Ok(Self::Fixed(Some(reader::read(file, reader::Trust::Named)?.into())))
    }

    /// The project of a file, which need not exist, or of a folder. An error holds all that is wrong with its file.
    pub fn project(&self, path: &Path) -> Result<Option<Arc<Project>>, Vec<Diagnostic>> {
        match self {
            Self::Fixed(project) => Ok(project.clone()),
            Self::Nearest => {
                nearest(path).map(|file| Ok(reader::read(&file, reader::Trust::Found)?.into())).transpose()
            }
        }
    }

    /// The entries that `path` stands for, each with its options: one for each name under which it is listed, or else
    /// one without a name.
    pub fn entries_at(&self, path: &Path) -> Result<Vec<Entry>, Vec<Diagnostic>> {
        Ok(Entry::all_at(path, self.project(path)?.as_ref()))
    }
}

/// The projects that were found so far, by their files, so that a command with many paths reads each once.
#[derive(Default)]
pub struct Projects(FxHashMap<PathBuf, Option<Arc<Project>>>);

impl Projects {
    /// As [`Lookup::project`].
    pub fn of(&mut self, path: &Path, lookup: &Lookup) -> Result<Option<Arc<Project>>, Vec<Diagnostic>> {
        let Some(file) = nearest(path) else { return lookup.project(path) };
        if !self.0.contains_key(&file) {
            self.0.insert(file.clone(), lookup.project(path)?);
        }
        Ok(self.0[&file].clone())
    }
}

/// The search ends at the top of a git work tree. The result is relative if `path` is.
fn nearest(path: &Path) -> Option<PathBuf> {
    let start = real_folder(path).ok().or_else(|| real_folder(path.parent()?).ok())?;
    let top = work_tree(&start);
    let folders = start.ancestors().take_while(|folder| top.is_none_or(|top| folder.starts_with(top)));
    let file = folders.map(|folder| folder.join(FILE_NAME)).find(|file| file.is_file())?;
    match real_folder(Path::new("")) {
        Ok(current) if path.is_relative() => Some(relative(&current, &file).into()),
        _ => Some(file),
    }
}

/// An absolute path by which a file or folder is compared with those that a project lists.
pub(super) fn absolute(path: &Path) -> PathBuf {
    real_folder(path).unwrap_or_else(|_| in_real_folder(path))
}

/// A `toscac.toml` that is free of faults.
pub struct Project {
    /// As it opens from the current folder.
    pub(super) file: PathBuf,
    /// The absolute path of the file's folder.
    pub(super) folder: PathBuf,
    pub(super) shared: Layer,
    pub(super) listings: Vec<Listing>,
    pub(super) index: ListingIndex,
    /// For each listing, what to report if it matches nothing.
    pub(super) if_unmatched: Vec<Diagnostic>,
    pub(super) exclusions: Gitignore,
}

/// What the top of the file, or one `[[entry]]`, says of a run.
#[derive(Default)]
pub(super) struct Layer {
    pub options: Options,
    pub inputs: Vec<Input>,
}

/// One `[[entry]]`.
pub(super) struct Listing {
    pub target: Target,
    pub name: Option<String>,
    pub settings: Layer,
}

pub(super) enum Target {
    /// An [`absolute`] one.
    Path(PathBuf),
    /// For paths from the project's folder.
    Glob(Pattern),
}

/// Leads to the listings that may concern an entry, by their positions.
#[derive(Default)]
pub(super) struct ListingIndex {
    by_path: FxHashMap<PathBuf, Vec<usize>>,
    globs: Vec<usize>,
    /// By the path, of which a glob has none, and the name.
    by_name: FxHashMap<(Option<PathBuf>, Option<String>), Vec<usize>>,
}

impl ListingIndex {
    pub fn of(listings: &[Listing]) -> Self {
        let mut index = Self::default();
        for (position, listing) in listings.iter().enumerate() {
            let (path, peers) = match &listing.target {
                Target::Path(path) => (Some(path.clone()), index.by_path.entry(path.clone()).or_default()),
                Target::Glob(_) => (None, &mut index.globs),
            };
            peers.push(position);
            index.by_name.entry((path, listing.name.clone())).or_default().push(position);
        }
        index
    }
}

impl Project {
    pub(super) fn matches(&self, listing: &Listing, absolute: &Path) -> bool {
        let rules = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
        match &listing.target {
            Target::Path(listed) => listed == absolute,
            Target::Glob(glob) => absolute.strip_prefix(&self.folder).is_ok_and(|it| glob.matches_path_with(it, rules)),
        }
    }

    /// Those among some listings that match a path, in the file's order.
    fn matching(&self, among: [Option<&Vec<usize>>; 2], absolute: &Path) -> Vec<&Listing> {
        let mut positions = Vec::from_iter(among.into_iter().flatten().flatten().copied());
        positions.sort_unstable();
        let listings = positions.into_iter().map(|position| &self.listings[position]);
        listings.filter(|listing| self.matches(listing, absolute)).collect()
    }

    /// The names under which `path` is listed, in the file's order.
    pub(super) fn names_of(&self, path: &Path) -> IndexSet<Option<&String>> {
        let path = absolute(path);
        let listings = self.matching([self.index.by_path.get(&path), Some(&self.index.globs)], &path);
        listings.into_iter().map(|listing| listing.name.as_ref()).collect()
    }

    /// The shared settings, and over them those of each listing of `path` under `name`.
    pub(super) fn options(&self, path: &Path, name: Option<&String>) -> Options {
        let path = absolute(path);
        let named = [Some(path.clone()), None].map(|target| self.index.by_name.get(&(target, name.cloned())));
        let listings = self.matching(named, &path).into_iter();
        let layers = Vec::from_iter(std::iter::once(&self.shared).chain(listings.map(|listing| &listing.settings)));
        let mut options = layers.iter().fold(Options::new(), |lower, layer| layer.options.over(lower));
        options.project_folders.push(self.folder.clone());
        match inputs::as_yaml(layers.iter().flat_map(|layer| &layer.inputs)) {
            Some(text) => options.inputs(Source::memory(&self.file, text)),
            None => options,
        }
    }

    pub(super) fn excludes(&self, absolute: &Path, is_folder: bool) -> bool {
        let below = absolute.strip_prefix(&self.folder);
        below.is_ok_and(|path| self.exclusions.matched_path_or_any_parents(path, is_folder).is_ignore())
    }
}
