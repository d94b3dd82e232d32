//! What a caller asks of a run. The methods that stand for flags are declared in `settings/table.rs`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Error;
use super::settings::Values;
use crate::base::diag::{Codes, Policy};
use crate::base::limits::{Limit, Limits};
use crate::base::source::MemoryLoader;
use crate::base::versions::tosca::DIALECTS;
use crate::session::{Shared, Tree};

/// The settings of a run. A method that takes a name or a file adds to what earlier calls gave.
///
/// ```
/// let options = toscac::Options::new().include("profiles").input("port", "8080").defaults(true).strict(true);
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Options {
    pub(super) settings: Values,
    pub(super) files: Option<MemoryLoader>,
    /// Folders that templates may read besides the default root: a project's, and one that was searched.
    pub(crate) project_folders: Vec<PathBuf>,
    /// An editor's unsaved text, by the path of its file.
    pub(crate) overlays: Vec<(PathBuf, Arc<[u8]>)>,
    /// Whether the session keeps an index for an editor.
    pub(crate) index: bool,
    /// Whether the run can be asked afterwards where a value comes from.
    pub(crate) keeps_evaluation: bool,
    /// Whether the session notes the files that TOSCA leads it to, for a package.
    pub(crate) notes_references: bool,
    /// Whether the process ends after this run, so that freeing the run's memory would only take time.
    pub(crate) is_last_run: bool,
    /// What this run has in common with the others of its batch.
    pub(crate) shared: Option<Arc<Shared>>,
    /// What a search has found around the entry.
    pub(crate) tree: Option<Arc<Tree>>,
}

impl Options {
    /// The settings of a command line without flags.
    pub fn new() -> Self {
        Self::default()
    }

    /// Puts these files in the place of the disk and the network, neither of which is then touched.
    ///
    /// Each is named by a relative path or a URL, and the IR records those names. The entry `.` reads them as a CSAR.
    pub fn files(mut self, files: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<[u8]>)>) -> Self {
        let loader = self.files.get_or_insert_default();
        files.into_iter().for_each(|(name, content)| loader.insert(name.as_ref(), content));
        self
    }

    /// These options laid over `lower`, which are a project's: each setting says how the two are merged.
    pub(crate) fn over(&self, lower: Self) -> Self {
        Self {
            settings: self.settings.over(lower.settings),
            files: self.files.clone(),
            project_folders: [lower.project_folders, self.project_folders.clone()].concat(),
            overlays: self.overlays.clone(),
            index: self.index,
            notes_references: self.notes_references,
            keeps_evaluation: self.keeps_evaluation,
            is_last_run: self.is_last_run,
            shared: self.shared.clone(),
            tree: self.tree.clone(),
        }
    }

    pub(crate) fn has_environments(&self) -> bool {
        !self.settings.environments.is_empty()
    }

    pub(crate) fn input_paths(&self) -> impl Iterator<Item = &Path> {
        self.settings.input_files.iter().map(|file| file.0.path())
    }

    pub(crate) fn policy(&self) -> Result<Policy, Error> {
        let codes = |names: &[String]| {
            let named = names.iter().filter(|name| *name != Codes::ALL).map(|name| Error::code_named(name));
            let has_all = names.iter().any(|name| name == Codes::ALL);
            named.collect::<Result<_, _>>().map(|named| Codes { named, has_all })
        };
        let Values { strict, allowed, warned, denied, .. } = &self.settings;
        Ok(Policy { strict: *strict == Some(true), allow: codes(allowed)?, warn: codes(warned)?, deny: codes(denied)? })
    }

    pub(crate) fn chosen_dialect(&self) -> Result<Option<&'static str>, Error> {
        let Some(name) = &self.settings.dialect else { return Ok(None) };
        let known = DIALECTS.into_iter().find(|known| known == name);
        known.map(Some).ok_or_else(|| Error::unknown("dialect", name, DIALECTS.into_iter()))
    }

    pub(crate) fn limits(&self) -> Result<Limits, Error> {
        let mut limits = Limits::default();
        for (name, value) in &self.settings.limits {
            let known = Limit::ALL.iter().map(|limit| limit.name());
            limits.set(Limit::named(name).ok_or_else(|| Error::unknown("limit", name, known))?, *value);
        }
        Ok(limits)
    }
}

/// Shows no setting, as inputs and files may hold secrets.
impl std::fmt::Debug for Options {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Options").finish_non_exhaustive()
    }
}
