//! Checks each entry that was named or that a folder holds, and reports what it finds.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::iter::{IntoParallelRefIterator, ParallelIterator};
use rustc_hash::FxHashSet;

use super::certain;
use super::defaults::Defaults;
use crate::api::{Diagnostic, Label, Options, Place, passes};
use crate::app::cli::batch;
use crate::app::cli::failure::Failure;
use crate::app::cli::report::{Reporter, counted};
use crate::app::cli::setup::Setup;
use crate::app::project::{self, Entry, Footprint, Found, Parts};
use crate::base::diag::Code;
use crate::base::value::Text;
use crate::ir::Program;
use crate::session::Session;

/// How many diagnostics are kept while a folder's entries are told from their parts. An entry whose own do not fit is
/// compiled again.
const MOST_KEPT: usize = 2_000;

/// A file, a line and a column.
type Position = (String, u32, u32);

/// What was checked.
#[derive(Default)]
pub struct Tally {
    entries: usize,
    environments: usize,
    /// Each template that was checked with the environment of its name.
    pairs: Vec<[PathBuf; 2]>,
    has_folder: bool,
}

impl Tally {
    pub fn tell(&self, reporter: &Reporter) {
        for [template, environment] in &self.pairs {
            reporter.remark(&format!("paired `{}` with `{}`", template.display(), environment.display()));
        }
        let entries = counted(self.entries, "entry", "entries");
        match counted(self.environments, "environment", "environments") {
            _ if !self.has_folder || self.entries + self.environments == 0 => {}
            _ if self.environments == 0 => reporter.summarize(&entries),
            environments => reporter.summarize(&format!("{entries} and {environments}")),
        }
    }
}

pub struct Survey<'r> {
    reporter: &'r mut Reporter,
    shows_progress: bool,
    tally: Tally,
    /// The warnings of comments that silence nothing for some entry. They wait, as another entry may need the comment.
    idle_comments: Vec<Diagnostic>,
    needed_comments: FxHashSet<Position>,
}

/// What one run has found.
struct Checked {
    diagnostics: Vec<Diagnostic>,
    /// The codes in comments that it needs, or may need.
    needed_comments: Vec<Position>,
    /// Of one among the entries of a folder: itself, and the defaults that it uses.
    used_defaults: Option<(Entry, Vec<(String, Text)>)>,
}

impl<'r> Survey<'r> {
    /// An entry that does not open keeps no other from being checked.
    pub fn of(paths: &[PathBuf], setup: &mut Setup, reporter: &'r mut Reporter, shows_progress: bool) -> Tally {
        let (tally, idle_comments, needed_comments) = Default::default();
        let mut survey = Self { reporter, shows_progress, tally, idle_comments, needed_comments };
        for path in paths {
            let outcome = if project::is_searched(path) {
                survey.folder(path, setup)
            } else {
                survey.file(path, setup, paths.len() == 1)
            };
            outcome.unwrap_or_else(|failure| survey.reporter.fail(&failure));
        }
        let is_needed = |at: &Place| survey.needed_comments.contains(&(at.file.clone(), at.line, at.column));
        survey.idle_comments.retain(|warning| !is_needed(&warning.place));
        survey.reporter.report(&survey.idle_comments);
        survey.tally
    }

    /// Checks it under each name that its project lists it by.
    fn file(&mut self, path: &Path, setup: &mut Setup, is_alone: bool) -> Result<(), Failure> {
        let (source, mut entries) = setup.open(path)?;
        if project::is_environment(&source, &setup.flags.limits()?) {
            entries = entries.into_iter().take(1).map(Entry::into_environment).collect();
        }
        let is_only_run = is_alone && entries.len() == 1;
        if !is_only_run {
            setup.flags.shared.get_or_insert_default();
        }
        for entry in &entries {
            let mut options = entry.options(&setup.flags);
            options.is_last_run = is_only_run;
            match entry.run(&source, &options, |session, _| needed_comments(session)) {
                Ok(run) => {
                    let diagnostics =
                        if entries.len() > 1 { with_entry(run.diagnostics, entry) } else { run.diagnostics };
                    self.take(Ok(Checked { diagnostics, needed_comments: run.product, used_defaults: None }));
                }
                Err(error) => self.reporter.fail(&error.into()),
            }
            *if entry.is_environment { &mut self.tally.environments } else { &mut self.tally.entries } += 1;
        }
        Ok(())
    }

    /// The environments come first, as what is an error in one is only a warning for a template that can do without.
    fn folder(&mut self, folder: &Path, setup: &Setup) -> Result<(), Failure> {
        self.tally.has_folder = true;
        let (mut found, mut flags) = setup.search(folder)?;
        if found.is_empty() && found.environments.is_empty() {
            return Err(Failure::NoEntries(folder.to_owned()));
        }
        self.tally.pairs.extend(found.pair(&flags));
        let Found { candidates, environments, tree, failures, unmatched } = found;
        flags.tree = Some(Arc::new(tree));
        self.reporter.fail_with(&failures);
        self.reporter.report(&unmatched);
        let parts = Parts::among(&candidates);
        let work = |entry: &Entry| diagnose(entry, &flags, &parts, |_, _| ());
        environments.par_iter().map(work).collect::<Vec<_>>().into_iter().for_each(|checked| self.take(checked));
        self.tally.environments += environments.len();

        let room = AtomicUsize::new(MOST_KEPT);
        let fits =
            |count| room.try_update(Ordering::Relaxed, Ordering::Relaxed, |room| room.checked_sub(count)).is_ok();
        let first_run = |entry: &Entry, footprint: &mut Footprint| {
            let checked = diagnose(entry, &flags, &parts, |session, program| footprint.record(session, program));
            fits(checked.as_ref().map_or(1, |checked| checked.diagnostics.len())).then_some(checked)
        };
        let mut defaults = Defaults::default();
        self.tally.entries += batch::each_root(candidates, self.shows_progress, first_run, work, |mut checked| {
            if let Ok(Checked { diagnostics, used_defaults: Some((entry, used)), .. }) = &mut checked {
                defaults.note(entry, std::mem::take(used), diagnostics);
            }
            self.take(checked);
        });
        let check_again = |entry: &Entry, flags: &Options| {
            diagnose(entry, flags, &parts, |_, _| ()).map(|checked| checked.diagnostics).unwrap_or_default()
        };
        self.reporter.report(&defaults.finish(flags, check_again));
        Ok(())
    }

    fn take(&mut self, checked: Result<Checked, Box<Diagnostic>>) {
        match checked {
            Ok(Checked { mut diagnostics, needed_comments, .. }) => {
                self.idle_comments.extend(diagnostics.extract_if(.., |it| it.code == Code::UnusedAllow.name()));
                self.needed_comments.extend(needed_comments);
                self.reporter.report(&diagnostics);
            }
            Err(failure) => self.reporter.fail_with(&[*failure]),
        }
    }
}

fn diagnose(
    entry: &Entry,
    flags: &Options,
    parts: &Parts,
    observe: impl FnOnce(&Session<'_>, Option<&Program>),
) -> Result<Checked, Box<Diagnostic>> {
    let mut finished = entry.compile(flags, |session, program| {
        observe(session, program.as_ref());
        if let Some(program) = &program {
            passes::check_unused_services(session, program, |file| parts.has(Path::new(file)));
        }
        let Session { sink, sources, .. } = &mut *session;
        sink.warn_of_idle_comments(|file| !file.is_data() && parts.has(Path::new(&sources.display_name(file))));
        (needed_comments(session), std::mem::take(&mut session.used_defaults))
    })?;
    certain::raise(&mut finished.diagnostics, entry, flags, parts);
    let (needed_comments, used) = finished.product;
    let used_defaults = Some((entry.clone(), used));
    Ok(Checked { diagnostics: with_entry(finished.diagnostics, entry), needed_comments, used_defaults })
}

fn needed_comments(session: &Session<'_>) -> Vec<Position> {
    let needed = session.sink.needed_comments().into_iter().filter(|at| !at.file.is_data());
    needed.map(|at| (session.sources.display_name(at.file), at.line, at.column)).collect()
}

/// Among many entries, a diagnostic has to say which one it came from, unless its own place or trail tells that.
fn with_entry(mut diagnostics: Vec<Diagnostic>, entry: &Entry) -> Vec<Diagnostic> {
    let name = entry.name.as_ref().map(|name| format!(", as `{name}`"));
    let pair = entry.companion.as_ref().map(|file| format!(", paired with `{}`", file.display()));
    let manner = String::from_iter(name.into_iter().chain(pair));
    for Diagnostic { place, trail, .. } in &mut diagnostics {
        if !manner.is_empty() || (trail.is_empty() && !Path::new(&place.file).starts_with(&entry.path)) {
            let message = format!("while checking this entry{manner}");
            trail.push(Label { message, place: Place::start_of(entry.path.to_string_lossy().into()) });
        }
    }
    diagnostics
}
