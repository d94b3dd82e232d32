//! `toscac diff`.

use std::mem::ManuallyDrop;
use std::path::PathBuf;

use super::Status;
use super::access::Audience;
use super::flags::{Reading, SettingFlags};
use super::output::print_for;
use super::report::ReportFlags;
use crate::api;

/// Print what differs between two IRs, a path a line
///
/// The exit status is 0 if nothing differs, 1 if anything does, and 2 on trouble.
#[derive(clap::Args)]
pub struct Args {
    /// What `compile` or `resolve` wrote; `-` is standard input
    old: PathBuf,
    /// The IR to compare it with
    new: PathBuf,
    #[command(flatten)]
    flags: SettingFlags<Reading>,
}

pub fn run(args: &Args) -> Status {
    let mut differs = false;
    let status = ReportFlags::default().run(|reporter| {
        let (options, mut opener) = args.flags.options_of_last_run()?;
        let (old, new) = (opener.open(&args.old)?, opener.open(&args.new)?);
        // The process is about to end, which frees large views much faster than dropping them.
        let outcome = ManuallyDrop::new(api::diff(old, new, &options)?);
        reporter.report(outcome.diagnostics());
        let Some(diff) = outcome.diff() else { return Ok(()) };
        print_for(if diff.has_secrets() { Audience::Owner } else { Audience::AsBefore }, |out| {
            diff.try_for_each(|change| {
                differs = true;
                writeln!(out, "{change}")
            })
        })
    });
    match status {
        Status::Success if differs => Status::Rejected,
        Status::Success => status,
        Status::Rejected | Status::Failed => Status::Failed,
    }
}
