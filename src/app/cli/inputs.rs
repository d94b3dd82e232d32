//! `toscac inputs`.

use std::path::PathBuf;

use super::Status;
use super::output::print;
use super::report::ReportFlags;
use super::setup::CompileFlags;
use crate::view::Inputs;

/// List the inputs of an entry and of all that is nested in it, and where each gets its value
#[derive(clap::Args)]
pub struct Args {
    /// A template, or a CSAR as a zip file, tarball or folder; `-` is standard input
    entry: PathBuf,
    /// How the inputs are written
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    flags: CompileFlags,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    /// One input a line
    #[default]
    Table,
    /// One JSON document, and diagnostics as one JSON object a line
    Json,
}

pub fn run(args: &Args) -> Status {
    let (report, write): (_, fn(&_, &mut dyn std::io::Write) -> _) = match args.format {
        Format::Table => (ReportFlags::default(), Inputs::write_table),
        Format::Json => (ReportFlags::json(), Inputs::write_json),
    };
    report.run(|reporter| {
        let inputs = super::compile::inspect(&args.entry, &args.flags, reporter, Inputs::of)?;
        inputs.map_or(Ok(()), |inputs| print(|out| write(&inputs, out)))
    })
}
