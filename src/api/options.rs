//! What a caller asks of a run. Each method stands for a flag of the command line.

use std::path::PathBuf;
use std::sync::Arc;

use super::{Error, Source};
use crate::base::diag::Policy;
use crate::base::limits::{Limit, Limits};
use crate::base::source::MemoryLoader;
use crate::session::Shared;

/// The settings of a run. A method that takes a name or a file adds to what earlier calls gave.
///
/// ```
/// let options = toscac::Options::new().include("profiles").input("port", "8080").defaults(true).strict(true);
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Options {
    pub(super) inputs: Vec<(String, String)>,
    pub(super) input_files: Vec<Source>,
    pub(super) environments: Vec<Source>,
    pub(super) defaults: Option<bool>,
    pub(super) reveal: bool,
    pub(super) secrets: Vec<String>,
    pub(super) complete: Option<bool>,
    pub(super) substitutes: Vec<(String, Option<Source>)>,
    pub(super) resource_types: Vec<Source>,
    pub(super) state: Vec<Source>,
    pub(super) root: Option<PathBuf>,
    pub(super) include_folders: Vec<PathBuf>,
    pub(super) url_folders: Vec<(String, PathBuf)>,
    pub(super) allow_network: bool,
    pub(super) files: Option<MemoryLoader>,
    strict: Option<bool>,
    allowed: Vec<String>,
    denied: Vec<String>,
    limits: Vec<(String, u64)>,
    /// Folders that templates may read besides the default root: a project's, and one that was searched.
    pub(crate) project_folders: Vec<PathBuf>,
    /// An editor's unsaved text, by the path of its file.
    pub(crate) overlays: Vec<(PathBuf, Arc<[u8]>)>,
    /// Whether the session keeps an index for an editor.
    pub(crate) index: bool,
    /// Whether the process ends after this run, so that freeing the run's memory would only take time.
    pub(crate) is_last_run: bool,
    /// What this run has in common with the others of its batch.
    pub(crate) shared: Option<Arc<Shared>>,
}

impl Options {
    /// The settings of a command line without flags.
    pub fn new() -> Self {
        Self::default()
    }

    /// Binds an input, whose declared type decides how `value` is read (`--input`).
    pub fn input(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.inputs.push((name.into(), value.into()));
        self
    }

    /// Binds the inputs in a YAML or JSON map (`--inputs`). [`input`](Self::input) wins over it.
    pub fn inputs(mut self, file: impl Into<Source>) -> Self {
        self.input_files.push(file.into());
        self
    }

    /// Merges a Heat environment over the earlier ones (`-e`).
    pub fn environment(mut self, file: impl Into<Source>) -> Self {
        self.environments.push(file.into());
        self
    }

    /// Binds each top-level input that is still open to its default (`--defaults`).
    pub fn defaults(self, defaults: bool) -> Self {
        Self { defaults: Some(defaults), ..self }
    }

    /// Lets secrets be bound and written to the IR (`--reveal`).
    pub fn reveal(self, reveal: bool) -> Self {
        Self { reveal, ..self }
    }

    /// Treats the input `name` as a secret, as HOT does a `hidden` parameter (`--secret`).
    pub fn secret(mut self, name: impl Into<String>) -> Self {
        self.secrets.push(name.into());
        self
    }

    /// Makes it an error that a required input stays open (`--complete`).
    pub fn complete(self, complete: bool) -> Self {
        Self { complete: Some(complete), ..self }
    }

    /// Treats `node` as having the `substitute` directive (`--substitute NODE`).
    pub fn substitute(mut self, node: impl Into<String>) -> Self {
        self.substitutes.push((node.into(), None));
        self
    }

    /// Substitutes the service in `file` for `node` (`--substitute NODE=FILE`).
    pub fn substitute_with(mut self, node: impl Into<String>, file: impl Into<Source>) -> Self {
        self.substitutes.push((node.into(), Some(file.into())));
        self
    }

    /// Adds a cloud's own Heat resource types (`--resource-types`).
    pub fn resource_types(mut self, file: impl Into<Source>) -> Self {
        self.resource_types.push(file.into());
        self
    }

    /// Gives [`resolve`](super::resolve) run-time facts, merged over the earlier ones (`--state`).
    pub fn state(mut self, file: impl Into<Source>) -> Self {
        self.state.push(file.into());
        self
    }

    /// Sets the folder outside which templates may read nothing (`--root`).
    pub fn root(self, folder: impl Into<PathBuf>) -> Self {
        Self { root: Some(folder.into()), ..self }
    }

    /// Searches `folder` for profiles, and for files that do not lie beside the one that names them (`-I`).
    pub fn include(mut self, folder: impl Into<PathBuf>) -> Self {
        self.include_folders.push(folder.into());
        self
    }

    /// Reads URLs that start with `prefix` from `folder` (`--map-url`).
    pub fn map_url(mut self, prefix: impl Into<String>, folder: impl Into<PathBuf>) -> Self {
        self.url_folders.push((prefix.into(), folder.into()));
        self
    }

    /// Downloads what no [`map_url`](Self::map_url) covers (`--allow-network`). It needs the feature `network`.
    pub fn allow_network(self, allow_network: bool) -> Self {
        Self { allow_network, ..self }
    }

    /// Puts these files in the place of the disk and the network, neither of which is then touched.
    ///
    /// Each is named by a relative path or a URL, and the IR records those names. The entry `.` reads them as a CSAR.
    pub fn files(mut self, files: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<[u8]>)>) -> Self {
        let loader = self.files.get_or_insert_default();
        files.into_iter().for_each(|(name, content)| loader.insert(name.as_ref(), content));
        self
    }

    /// Refuses what the specification forbids but tools in the field accept (`--strict`).
    pub fn strict(self, strict: bool) -> Self {
        Self { strict: Some(strict), ..self }
    }

    /// Silences the warnings that have this [code](super::Diagnostic::code) (`--allow`).
    pub fn allow(mut self, code: impl Into<String>) -> Self {
        self.allowed.push(code.into());
        self
    }

    /// Makes errors of the warnings that have this [code](super::Diagnostic::code) (`--deny`).
    pub fn deny(mut self, code: impl Into<String>) -> Self {
        self.denied.push(code.into());
        self
    }

    /// Sets one of the bounds on what a run may spend, by the name that its diagnostic gives (`--limit`).
    pub fn limit(mut self, name: impl Into<String>, value: u64) -> Self {
        self.limits.push((name.into(), value));
        self
    }

    /// These options laid over `lower`, which are a project's: lists add up, and where the two differ, these win.
    pub(crate) fn over(&self, mut lower: Self) -> Self {
        let upper = self.clone();
        lower.denied.retain(|code| !upper.allowed.contains(code));
        lower.substitutes.retain(|(node, _)| upper.substitutes.iter().all(|(other, _)| other != node));
        lower.url_folders.retain(|(prefix, _)| upper.url_folders.iter().all(|(other, _)| other != prefix));
        Self {
            input_files: [lower.input_files, upper.input_files].concat(),
            environments: [lower.environments, upper.environments].concat(),
            defaults: upper.defaults.or(lower.defaults),
            secrets: [lower.secrets, upper.secrets].concat(),
            complete: upper.complete.or(lower.complete),
            substitutes: [lower.substitutes, upper.substitutes].concat(),
            resource_types: [lower.resource_types, upper.resource_types].concat(),
            root: upper.root.or(lower.root),
            // The first folder that has a file wins.
            include_folders: [upper.include_folders, lower.include_folders].concat(),
            url_folders: [lower.url_folders, upper.url_folders].concat(),
            strict: upper.strict.or(lower.strict),
            allowed: [lower.allowed, upper.allowed].concat(),
            denied: [lower.denied, upper.denied].concat(),
            limits: [lower.limits, upper.limits].concat(),
            project_folders: [lower.project_folders, upper.project_folders].concat(),
            ..upper
        }
    }

    pub(crate) fn policy(&self) -> Result<Policy, Error> {
        let codes = |names: &[String]| names.iter().map(|name| Error::code_named(name)).collect::<Result<Vec<_>, _>>();
        Ok(Policy { strict: self.strict == Some(true), allow: codes(&self.allowed)?, deny: codes(&self.denied)? })
    }

    pub(crate) fn limits(&self) -> Result<Limits, Error> {
        let mut limits = Limits::default();
        for (name, value) in &self.limits {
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
