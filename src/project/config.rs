//! Finds the `toscac.toml` that governs a path, and tells what it says of that path.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glob::{MatchOptions, Pattern};
use ignore::gitignore::Gitignore;
use indexmap::IndexSet;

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

/// The search ends at the top of a git work tree. The result is relative if `path` is.
fn nearest(path: &Path) -> Option<PathBuf> {
    let start = real_folder(path).ok().or_else(|| real_folder(path.parent()?).ok())?;
    let top = work_tree(&start);
    let folders = start.ancestors().take_while(|folder| top.is_none_or(|top| folder.starts_with(top)));
    let file = folders.map(|folder| folder.join(FILE_NAME)).find(|file| file.is_file())?;
    let current = real_folder(Path::new("")).ok().filter(|_| path.is_relative());
    Some(current.map_or_else(|| file.clone(), |current| relative(&current, &file).into()))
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
    pub(super) shared: Settings,
    pub(super) listings: Vec<Listing>,
    /// For each listing, what to report if it matches nothing.
    pub(super) if_unmatched: Vec<Diagnostic>,
    pub(super) exclusions: Gitignore,
}

/// What the top of the file, or one `[[entry]]`, says of a run.
#[derive(Default)]
pub(super) struct Settings {
    pub options: Options,
    pub inputs: Vec<Input>,
}

/// One `[[entry]]`.
pub(super) struct Listing {
    pub target: Target,
    pub name: Option<String>,
    pub settings: Settings,
}

pub(super) enum Target {
    /// An [`absolute`] one.
    Path(PathBuf),
    /// For paths from the project's folder.
    Glob(Pattern),
}

impl Project {
    pub(super) fn matches(&self, listing: &Listing, absolute: &Path) -> bool {
        let rules = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
        match &listing.target {
            Target::Path(listed) => listed == absolute,
            Target::Glob(glob) => absolute.strip_prefix(&self.folder).is_ok_and(|it| glob.matches_path_with(it, rules)),
        }
    }

    fn listings_of(&self, path: &Path) -> impl Iterator<Item = &Listing> {
        let path = absolute(path);
        self.listings.iter().filter(move |listing| self.matches(listing, &path))
    }

    /// The names under which `path` is listed, in the file's order.
    pub(super) fn names_of(&self, path: &Path) -> IndexSet<Option<&String>> {
        self.listings_of(path).map(|listing| listing.name.as_ref()).collect()
    }

    /// The shared settings, and over them those of each listing of `path` under `name`.
    pub(super) fn options(&self, path: &Path, name: Option<&String>) -> Options {
        let listings = self.listings_of(path).filter(|listing| listing.name.as_ref() == name);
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
