//! `toscac show`.

use std::mem::ManuallyDrop;
use std::path::PathBuf;

use super::Status;
use super::access::Audience;
use super::flags::{Reading, SettingFlags};
use super::output::print_for;
use super::report::ReportFlags;
use crate::api;

/// Print an IR's values as far as they are known, and what the others wait for
#[derive(clap::Args)]
pub struct Args {
    /// What `compile` or `resolve` wrote; `-` is standard input
    #[arg(value_name = "IR")]
    file: PathBuf,
    /// Print only the part at this JSON Pointer, such as /outputs/url/value
    #[arg(default_value = "", hide_default_value = true)]
    pointer: String,
    /// Print one `POINTER = JSON` line a leaf
    #[arg(long)]
    flat: bool,
    #[command(flatten)]
    flags: SettingFlags<Reading>,
}

pub fn run(args: &Args) -> Status {
    ReportFlags::default().run(|reporter| {
        let (options, mut opener) = args.flags.options_of_last_run()?;
        // The process is about to end, which frees a large view much faster than dropping it.
        let outcome = ManuallyDrop::new(api::show(opener.open(&args.file)?, &options)?);
        reporter.report(outcome.diagnostics());
        let Some(view) = outcome.view() else { return Ok(()) };
        let part = view.at(&args.pointer)?;
        let audience = if view.has_secrets() { Audience::Owner } else { Audience::AsBefore };
        print_for(audience, |out| if args.flat { part.write_flat(out) } else { part.write_json(out) })
    })
}
