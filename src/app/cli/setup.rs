//! Brings the flags and `toscac.toml` together, for the commands that take an entry or a folder.

use std::path::{Path, PathBuf};

use super::access::Audience;
use super::failure::Failure;
use super::flags::{Compiling, SettingFlags};
use super::opener::Opener;
use crate::api::{Options, Source};
use crate::app::project::{self, Entry, Found, Lookup, Projects};
use crate::base::diag::listed;

/// The flags of every command that compiles an entry.
#[derive(clap::Args)]
pub struct CompileFlags {
    #[command(flatten)]
    settings: SettingFlags<Compiling>,
    #[command(flatten)]
    project: ProjectFlags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Project")]
struct ProjectFlags {
    /// Read FILE in place of the nearest toscac.toml
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Read no toscac.toml
    #[arg(long, conflicts_with = "config")]
    no_config: bool,
    /// Of the entries that toscac.toml lists for ENTRY, take the one with this name
    #[arg(long, value_name = "NAME", conflicts_with = "no_config")]
    entry_name: Option<String>,
}

pub struct Setup {
    /// What the flags alone say.
    pub flags: Options,
    opener: Opener,
    pub lookup: Lookup,
    projects: Projects,
    entry_name: Option<String>,
}

impl CompileFlags {
    /// The project's file, if a flag names it.
    pub fn config(&self) -> Option<&PathBuf> {
        self.project.config.as_ref()
    }

    pub fn audience(&self) -> Audience {
        self.settings.audience()
    }
}

impl Setup {
    pub fn new(CompileFlags { settings, project }: &CompileFlags) -> Result<Self, Failure> {
        let (flags, opener) = settings.options()?;
        let lookup = match &project.config {
            Some(file) => Lookup::file(file).map_err(Failure::Config)?,
            None if project.no_config => Lookup::Fixed(None),
            None => Lookup::Nearest,
        };
        Ok(Self { flags, opener, lookup, projects: Projects::default(), entry_name: project.entry_name.clone() })
    }

    /// The file at `path`, and the entries that it stands for. There is at least one.
    pub fn open(&mut self, path: &Path) -> Result<(Source, Vec<Entry>), Failure> {
        let source = self.opener.open(path)?;
        let looked_up = if source.0.content().is_some() { Path::new("-") } else { path };
        let project = self.projects.of(looked_up, &self.lookup).map_err(Failure::Config)?;
        let entries = Entry::all_at(looked_up, project.as_ref());
        let Some(name) = &self.entry_name else { return Ok((source, entries)) };
        match entries.iter().find(|entry| entry.name.as_ref() == Some(name)) {
            Some(entry) => Ok((source, vec![entry.clone()])),
            None => Err(Failure::Usage(format!("`{}` is not listed as `{name}`{}", path.display(), choices(&entries)))),
        }
    }

    /// The file at `path` and its options, for a command that compiles one entry and ends.
    pub fn open_only(mut self, path: &Path) -> Result<(Source, Options), Failure> {
        let (source, entries) = self.open(path)?;
        let chosen = entries.iter().find(|entry| entry.name.is_none() || entries.len() == 1).ok_or_else(|| {
            let (path, choices) = (path.display(), choices(&entries));
            Failure::Usage(format!("`{path}` is listed more than once, so it needs `--entry-name`{choices}"))
        })?;
        let mut options = chosen.options(&self.flags);
        options.is_last_run = true;
        Ok((source, options))
    }

    /// What may be an entry in `folder`, and the flags with which any of it may read that folder.
    pub fn search(&self, folder: &Path) -> Result<(Found, Options), Failure> {
        if self.entry_name.is_some() {
            return Err(Failure::Usage("`--entry-name` applies to one ENTRY, not to a folder of them".to_owned()));
        }
        let mut flags = self.flags.clone();
        flags.shared.get_or_insert_default();
        flags.project_folders.push(folder.to_owned());
        Ok((project::search(folder, &self.lookup, &flags.limits()?), flags))
    }
}

fn choices(entries: &[Entry]) -> String {
    let names = listed(entries.iter().filter_map(|entry| entry.name.as_ref()));
    if names.is_empty() { names } else { format!("; choose from {names}") }
}
