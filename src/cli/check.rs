//! `toscac check`.

use std::path::{Path, PathBuf};

use super::Status;
use super::failure::Failure;
use super::flags::CompileFlags;
use super::progress::{self, counted};
use super::report::{ReportFlags, Reporter};
use super::setup::Setup;
use crate::api::run;
use crate::project::{self, Root};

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

pub fn run(args: Args) -> Status {
    args.report.run(|reporter| check(&args, reporter))
}

/// An entry that does not open keeps no other from being checked.
fn check(args: &Args, reporter: &mut Reporter) -> Result<(), Failure> {
    let mut setup = args.flags.setup()?;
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
        let (errors, warnings) = reporter.counts();
        let (errors, warnings) = (counted(errors, "error", "errors"), counted(warnings, "warning", "warnings"));
        reporter.remark(&format!("checked {}: {errors}, {warnings}", counted(checked, "entry", "entries")));
    }
    Ok(())
}

/// Checks it under each name that its project lists it by, and gives their number.
fn check_entry(path: &Path, setup: &mut Setup, is_alone: bool, reporter: &mut Reporter) -> Result<usize, Failure> {
    let (source, entries) = setup.open(path)?;
    for entry in &entries {
        let mut options = entry.options(&setup.flags);
        options.is_last_run = is_alone && entries.len() == 1;
        match run::compile(&source, &options, |_, _| ()) {
            Ok(finished) => reporter.report(&finished.diagnostics),
            Err(error) => reporter.fail(&error.into()),
        }
    }
    Ok(entries.len())
}

/// Gives the number of entries.
fn check_folder(folder: &Path, setup: &Setup, reporter: &mut Reporter) -> Result<usize, Failure> {
    let (found, flags) = setup.search(folder)?;
    found.expect_some(folder).map_err(Failure::Usage)?;
    reporter.fail_with(&found.failures);
    reporter.report(&found.unmatched);
    let roots = progress::roots(found.candidates, &flags, reporter.is_for_people());
    let pending = roots.iter().filter(|root| root.diagnostics.is_none()).count();
    let bar = progress::bar("Checking", pending, reporter.is_for_people());
    let diagnose = |root: &Root| {
        let again = || root.entry.compile(&flags, |_, _| bar.inc(1)).map(|finished| finished.diagnostics);
        root.diagnostics.clone().map_or_else(again, Ok)
    };
    project::in_order(&roots, diagnose, |_, outcome| match outcome {
        Ok(diagnostics) if diagnostics.is_empty() => {}
        Ok(diagnostics) => bar.suspend(|| reporter.report(&diagnostics)),
        Err(failure) => bar.suspend(|| reporter.fail_with(&[*failure])),
    });
    Ok(roots.len())
}
