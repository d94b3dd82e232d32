//! `toscac check`.

mod baseline;
mod certain;
mod defaults;
mod fix;
mod survey;

use std::path::PathBuf;

use clap::{Args as _, Command, FromArgMatches};

use self::survey::{Survey, Tally};
use super::Status;
use super::failure::Failure;
use super::report::{Kept, ReportFlags, Reporter};
use super::setup::{CompileFlags, Setup};
use crate::api::{Diagnostic, Options};
use crate::base::limits::Limit;

/// The limit on an entry's diagnostics where all are needed, and few are shown.
const MOST_GATHERED: u64 = 50_000;

/// Report what `compile` would, and write no IR
#[derive(clap::Args)]
pub struct Args {
    /// Templates, CSARs, Heat environments, and folders to search for them; `-` is standard input
    #[arg(value_name = "ENTRY", required = true)]
    entries: Vec<PathBuf>,
    /// Report and fail on only what FILE does not list
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Write all that is found to the baseline's FILE
    #[arg(long, requires = "baseline")]
    update_baseline: bool,
    /// Rewrite in place what has just one mend that keeps the meaning
    #[arg(long)]
    fix: bool,
    /// Print the patch of --fix, and change no file
    #[arg(long, requires = "fix", conflicts_with = "update_baseline")]
    diff: bool,
    #[command(flatten)]
    report: ReportFlags,
    #[command(flatten)]
    flags: CompileFlags,
}

pub fn run(args: &Args) -> Status {
    args.report.run(|reporter| check(args, reporter))
}

/// Runs `toscac check` with these arguments for the fuzzer, and gives what it would report, or else the trouble that it
/// has met. It is no part of the library's interface.
#[doc(hidden)]
pub fn check_silently(arguments: &[&str]) -> Result<Vec<Diagnostic>, Vec<Diagnostic>> {
    let matches = Args::augment_args(Command::new("check").no_binary_name(true)).try_get_matches_from(arguments);
    let args = matches.and_then(|it| Args::from_arg_matches(&it)).map_err(|wrong| Failure::Usage(wrong.to_string()));
    let mut reporter = Reporter::keeping();
    args.and_then(|args| check(&args, &mut reporter)).unwrap_or_else(|failure| reporter.fail(&failure));
    let Kept { results, failures } = reporter.into_kept();
    if failures.is_empty() { Ok(results) } else { Err(failures) }
}

fn check(args: &Args, reporter: &mut Reporter) -> Result<(), Failure> {
    let mut setup = Setup::new(&args.flags)?;
    let shows_progress = reporter.is_for_people();
    if !args.fix && args.baseline.is_none() {
        Survey::of(&args.entries, &mut setup, reporter, shows_progress).tell(reporter);
        return Ok(());
    }
    let limits = setup.flags.limits()?;
    let listed = args.baseline.as_ref().map(|file| baseline::open(file, args.update_baseline, &limits)).transpose()?;
    setup.flags = setup.flags.over(Options::new().limit(Limit::Diagnostics.name(), MOST_GATHERED));
    let gather = |setup: &mut Setup| {
        let mut keeper = Reporter::keeping();
        let tally = Survey::of(&args.entries, setup, &mut keeper, shows_progress);
        Gathered { kept: keeper.into_kept(), tally }
    };
    let Gathered { kept, tally } =
        if args.fix { fix::mend(args, &mut setup, reporter, gather)? } else { gather(&mut setup) };
    reporter.fail_with(&kept.failures);
    match args.baseline.as_ref().zip(listed) {
        Some((file, _)) if args.update_baseline => baseline::update(file, kept, reporter)?,
        Some((file, listed)) => baseline::report_new(file, listed, kept.results, reporter),
        None => reporter.report(&kept.results),
    }
    tally.tell(reporter);
    Ok(())
}

/// All that a survey has found, and nobody has been shown yet.
struct Gathered {
    kept: Kept,
    tally: Tally,
}
