//! Finds all that may be an entry in a folder: what `toscac.toml` lists, and what is a template or CSAR by content.
//! It also finds the environments, and the profiles that are declared there.
//!
//! The result depends on the tree alone, so no ignore file of the user or of one clone is read.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Sender, channel};

use ignore::WalkBuilder;
use rayon::iter::{IntoParallelIterator, ParallelIterator};
use rustc_hash::FxHashSet;

use super::config::{FILE_NAME, Target, absolute};
use super::recognize::Kind;
use super::{Entry, Lookup, Project, corpus, recognize};
use crate::api::{Diagnostic, Options};
use crate::base::diag::Code;
use crate::base::limits::Limits;
use crate::base::sort;
use crate::host::paths::{leaves, work_tree};
use crate::session::{Profile, Tree};

#[derive(Default)]
pub struct Found {
    /// By path. Some may turn out to be parts of others.
    pub candidates: Vec<Entry>,
    /// By path.
    pub environments: Vec<Entry>,
    pub tree: Tree,
    /// What kept a part of the folder from being searched.
    pub failures: Vec<Diagnostic>,
    /// The listings that match nothing.
    pub unmatched: Vec<Diagnostic>,
}

impl Found {
    /// Whether there is nothing to compile and nothing to report.
    pub fn is_empty(&self) -> bool {
        self.candidates.is_empty() && self.failures.is_empty() && self.unmatched.is_empty()
    }

    /// [Pairs](Entry::pair) each candidate with an environment that was found, and gives the pairs.
    pub fn pair(&mut self, flags: &Options) -> Vec<[PathBuf; 2]> {
        let environments = FxHashSet::from_iter(self.environments.iter().map(|entry| entry.path.as_path()));
        self.candidates.iter_mut().for_each(|entry| entry.pair(flags, |file| environments.contains(file)));
        let pairs = self.candidates.iter().filter_map(|entry| Some([entry.path.clone(), entry.companion.clone()?]));
        let mut pairs = Vec::from_iter(pairs);
        pairs.dedup();
        pairs
    }
}

/// Whether `path` is a folder of entries rather than one entry.
pub fn is_searched(path: &Path) -> bool {
    path != "-" && path.is_dir() && !recognize::is_unpacked_csar(path)
}

pub fn search(folder: &Path, lookup: &Lookup, limits: &Limits) -> Found {
    let mut found = Found::default();
    let mut folders = vec![folder.components().filter(|part| *part != Component::CurDir).collect::<PathBuf>()];
    while let Some(folder) = folders.pop() {
        match lookup.project(&folder) {
            Ok(project) => folders.extend(Area::new(folder, project, lookup).search(limits, &mut found)),
            Err(faults) => found.failures.extend(faults),
        }
    }
    sort::by(&mut found.candidates, |one, other| (&one.path, &one.name).cmp(&(&other.path, &other.name)));
    sort::by(&mut found.environments, |one, other| one.path.cmp(&other.path));
    found.candidates.dedup_by(|one, other| (&one.path, &one.name) == (&other.path, &other.name));
    found
}

/// A folder, as far down as one project governs it.
#[derive(Clone)]
struct Area {
    /// The current folder is the empty path.
    spelt: PathBuf,
    real: PathBuf,
    project: Option<Arc<Project>>,
    heeds_inner_projects: bool,
}

/// What a walk meets, by its absolute path.
enum Met {
    File(PathBuf),
    Csar(PathBuf),
    Project(PathBuf),
}

impl Area {
    fn new(spelt: PathBuf, project: Option<Arc<Project>>, lookup: &Lookup) -> Self {
        Self { real: absolute(&spelt), spelt, project, heeds_inner_projects: matches!(lookup, Lookup::Nearest) }
    }

    /// Gives the folders that have a `toscac.toml` of their own.
    fn search(&self, limits: &Limits, found: &mut Found) -> Vec<PathBuf> {
        let (mut files, mut paths, mut inner) = (Vec::new(), Vec::new(), Vec::new());
        for met in self.walk(&mut found.failures) {
            match met {
                Met::File(file) => files.push(file),
                Met::Csar(folder) => paths.push(folder),
                Met::Project(folder) => inner.push(self.spell(&folder)),
            }
        }
        let kinds = files.into_par_iter().filter_map(|file| Some((recognize::kind_of(&file, limits)?, file)));
        for (kind, file) in kinds.collect::<Vec<_>>() {
            paths.extend(self.note(kind, file, found));
        }
        if let Some(project) = &self.project {
            self.add_listed(project, &mut paths, &mut found.unmatched);
        }
        sort::ascending(&mut paths);
        paths.dedup();
        found.candidates.extend(paths.iter().flat_map(|path| Entry::all_at(&self.spell(path), self.project.as_ref())));
        inner.reverse();
        inner
    }

    /// Gives the file back if it may be an entry.
    fn note(&self, kind: Kind, file: PathBuf, found: &mut Found) -> Option<PathBuf> {
        let spelt = || self.spell(&file).to_string_lossy().into_owned();
        match kind {
            Kind::Entry { profile } => {
                let profile =
                    profile.map(|name| Profile { name, spelt: spelt(), absolute: file.to_string_lossy().into() });
                found.tree.profiles.extend(profile);
                Some(file)
            }
            Kind::Environment { mapped_types } => {
                found.tree.mappings.extend(mapped_types.into_iter().map(|name| (name, spelt())));
                found.environments.push(Entry::unlisted(&self.spell(&file), self.project.as_ref()).into_environment());
                None
            }
        }
    }

    /// A path that is listed by name counts even if the walk passed over it.
    fn add_listed(&self, project: &Project, paths: &mut Vec<PathBuf>, unmatched: &mut Vec<Diagnostic>) {
        let is_whole = project.folder.starts_with(&self.real);
        for (listing, error) in project.listings.iter().zip(&project.if_unmatched) {
            match &listing.target {
                Target::Path(path) if !path.starts_with(&self.real) && !is_whole => {}
                Target::Path(path) if !path.exists() => unmatched.push(error.clone()),
                Target::Path(path) => paths.extend(path.starts_with(&self.real).then(|| path.clone())),
                Target::Glob(_) if !is_whole || paths.iter().any(|path| project.matches(listing, path)) => {}
                Target::Glob(_) => unmatched.push(error.clone()),
            }
        }
    }

    fn spell(&self, real: &Path) -> PathBuf {
        let below = real.strip_prefix(&self.real).unwrap_or(real);
        let path = PathBuf::from_iter(self.spelt.iter().chain(below));
        if path.as_os_str().is_empty() { ".".into() } else { path }
    }

    fn walk(&self, failures: &mut Vec<Diagnostic>) -> Vec<Met> {
        if recognize::is_unpacked_csar(&self.real) {
            return vec![Met::Csar(self.real.clone())];
        }
        let (area, (sender, receiver)) = (self.clone(), channel());
        let walk = WalkBuilder::new(&self.real)
            .ignore(false)
            .git_global(false)
            .git_exclude(false)
            // In a work tree, this keeps the `.gitignore` files above it out.
            .require_git(work_tree(&self.real).is_some())
            .sort_by_file_name(Ord::cmp)
            .filter_entry(move |entry| area.visit(entry, &sender))
            .build();
        // As in git, a pattern that does not parse matches nothing.
        for error in walk.filter_map(Result::err).filter(ignore::Error::is_io) {
            let name = self.spell(&self.real).to_string_lossy().into_owned();
            failures.push(Diagnostic::about_file(Code::UnreadableFile, name, format!("cannot search {error}")));
        }
        receiver.try_iter().collect()
    }

    /// Tells `met` of what may be an entry, and gives whether the walk goes into it. It follows no link to a folder.
    fn visit(&self, entry: &ignore::DirEntry, met: &Sender<Met>) -> bool {
        let (path, is_folder) = (entry.path(), entry.file_type().is_some_and(|kind| kind.is_dir()));
        let is_excluded = self.project.as_ref().is_some_and(|project| project.excludes(path, is_folder));
        let kind = match is_folder {
            _ if is_excluded || entry.file_name() == corpus::SNAPSHOTS => return false,
            true if self.heeds_inner_projects && path.join(FILE_NAME).is_file() => Met::Project,
            true if recognize::is_unpacked_csar(path) => Met::Csar,
            true => return true,
            false if !path.is_file() || entry.path_is_symlink() && leaves(self.boundary(), path) => {
                return false;
            }
            false => Met::File,
        };
        met.send(kind(path.to_owned())).expect("the receiver outlives the walk");
        false
    }

    fn boundary(&self) -> &Path {
        work_tree(&self.real).unwrap_or(&self.real)
    }
}
