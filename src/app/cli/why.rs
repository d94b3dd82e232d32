//! `toscac why`.

use std::path::PathBuf;

use super::Status;
use super::output::print;
use super::report::ReportFlags;
use super::setup::{CompileFlags, Setup};
use crate::api::{self, Detail, Severity};

/// Tell how a value came to be: each hop down to the environment, flag or default, and the values that lost
#[derive(clap::Args)]
pub struct Args {
    /// A template, or a CSAR as a zip file, tarball or folder; `-` is standard input
    entry: PathBuf,
    /// The value, by its JSON Pointer in what `show` prints, such as /outputs/url or /nodes/db/properties/port
    pointer: String,
    /// Fold no hop
    #[arg(long)]
    all: bool,
    /// How the answer is written
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    flags: CompileFlags,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// One hop a line
    #[default]
    Tree,
    /// One JSON document, and diagnostics as one JSON object a line
    Json,
}

pub fn run(args: &Args) -> Status {
    let is_json = args.format == Format::Json;
    let report = if is_json { ReportFlags::json() } else { ReportFlags::default() };
    report.run(|reporter| {
        let (entry, options) = Setup::new(&args.flags)?.open_only(&args.entry)?;
        let outcome = api::why(entry, &args.pointer, if args.all { Detail::All } else { Detail::Short }, &options)?;
        // Warnings about the rest of the service would bury the answer.
        let shown = outcome.diagnostics().iter().filter(|it| is_json || it.severity == Severity::Error);
        reporter.report(&Vec::from_iter(shown.cloned()));
        let Some(origin) = outcome.origin() else { return Ok(()) };
        print(|out| if is_json { origin.write_json(out) } else { write!(out, "{origin}") })
    })
}
