//! `toscac check`.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use super::failure::Failure;
use super::report::{ReportFlags, Reporter};
use super::setup::{CompileFlags, Setup};
use super::{Status, batch};
use crate::api::{Diagnostic, Label, Options, Place, passes, run};
use crate::app::project::{self, Entry, Footprint, Parts};
use crate::ir::Program;
use crate::session::Session;

/// How many diagnostics are kept while a folder's entries are told from their parts. An entry whose own do not fit is
/// compiled again.
const MOST_KEPT: usize = 2_000;

/// Report what `compile` would, and write no IR
#[derive(clap::Args)]
pub struct Args {
    /// Templates, CSARs, and folders to search for them; `-` is standard input
    #[arg(value_name = "ENTRY", required = true)]
    entries: Vec<PathBuf>,
    #[command(flatten)]
    report: ReportFlags,
    #[command(flatten)]
    flags: CompileFlags,
}

pub fn run(args: &Args) -> Status {
    args.report.run(|reporter| check(args, reporter))
}

/// An entry that does not open keeps no other from being checked.
fn check(args: &Args, reporter: &mut Reporter) -> Result<(), Failure> {
    let mut setup = Setup::new(&args.flags)?;
    let mut checked = 0;
    for path in &args.entries {
        let outcome = if project::is_searched(path) {
            check_folder(path, &setup, reporter)
        } else {
            check_entry(path, &mut setup, args.entries.len() == 1, reporter)
        };
        checked += outcome.map_err(|failure| reporter.fail(&failure)).unwrap_or_default();
    }
    if checked > 0 && args.entries.iter().any(|path| project::is_searched(path)) {
        reporter.summarize(checked);
    }
    Ok(())
}

/// Checks it under each name that its project lists it by, and gives their number.
fn check_entry(path: &Path, setup: &mut Setup, is_alone: bool, reporter: &mut Reporter) -> Result<usize, Failure> {
    let (source, entries) = setup.open(path)?;
    let is_only_run = is_alone && entries.len() == 1;
    if !is_only_run {
        setup.flags.shared.get_or_insert_default();
    }
    for entry in &entries {
        let mut options = entry.options(&setup.flags);
        options.is_last_run = is_only_run;
        match run::compile(&source, &options, |_, _| ()) {
            Ok(finished) if entries.len() > 1 => reporter.report(&with_entry(finished.diagnostics, entry)),
            Ok(finished) => reporter.report(&finished.diagnostics),
            Err(error) => reporter.fail(&error.into()),
        }
    }
    Ok(entries.len())
}

/// Gives the number of entries.
fn check_folder(folder: &Path, setup: &Setup, reporter: &mut Reporter) -> Result<usize, Failure> {
    let (found, flags) = setup.search(folder)?;
    if found.is_empty() {
        return Err(Failure::NoEntries(folder.to_owned()));
    }
    reporter.fail_with(&found.failures);
    reporter.report(&found.unmatched);
    let room = AtomicUsize::new(MOST_KEPT);
    let fits = |count| room.try_update(Ordering::Relaxed, Ordering::Relaxed, |room| room.checked_sub(count)).is_ok();
    let parts = Parts::among(&found.candidates);
    let first_run = |entry: &Entry, footprint: &mut Footprint| {
        let found = diagnose(entry, &flags, &parts, |session, program| footprint.record(session, program));
        fits(found.as_ref().map_or(1, Vec::len)).then_some(found)
    };
    let (work, shows_progress) = (|entry: &Entry| diagnose(entry, &flags, &parts, |_, _| ()), reporter.is_for_people());
    Ok(batch::each_root(found.candidates, shows_progress, first_run, work, |found| match found {
        Ok(diagnostics) => reporter.report(&diagnostics),
        Err(failure) => reporter.fail_with(&[*failure]),
    }))
}

fn diagnose(
    entry: &Entry,
    flags: &Options,
    parts: &Parts,
    observe: impl FnOnce(&Session<'_>, Option<&Program>),
) -> Result<Vec<Diagnostic>, Box<Diagnostic>> {
    let finished = entry.compile(flags, |session, program| {
        observe(session, program.as_ref());
        if let Some(program) = &program {
            passes::check_unused_services(session, program, |file| parts.has(Path::new(file)));
        }
    })?;
    Ok(with_entry(finished.diagnostics, entry))
}

/// Among many entries, a diagnostic has to say which one it came from, unless its own place or trail tells that.
fn with_entry(mut diagnostics: Vec<Diagnostic>, entry: &Entry) -> Vec<Diagnostic> {
    let name = entry.name.as_ref().map(|name| format!(", as `{name}`")).unwrap_or_default();
    for Diagnostic { place, trail, .. } in &mut diagnostics {
        if entry.name.is_some() || (trail.is_empty() && !Path::new(&place.file).starts_with(&entry.path)) {
            let message = format!("while checking this entry{name}");
            trail.push(Label { message, place: Place::start_of(entry.path.to_string_lossy().into()) });
        }
    }
    diagnostics
}
