//! `toscac check`.

use std::path::PathBuf;

use super::Status;
use super::failure::Failure;
use super::flags::CompileFlags;
use super::report::{ReportFlags, Reporter};
use crate::api::{Options, run};

/// Report what `compile` would, and write no IR
#[derive(clap::Args)]
pub struct Args {
    /// Templates and CSARs; `-` is standard input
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
    let (mut options, mut opener) = args.flags.apply(Options::new())?;
    options.is_last_run = args.entries.len() == 1;
    for entry in &args.entries {
        match opener.open(entry).and_then(|entry| Ok(run::compile(&entry, &options, |_, _| ())?)) {
            Ok(finished) => reporter.report(&finished.diagnostics),
            Err(failure) => reporter.fail(&failure),
        }
    }
    Ok(())
}
