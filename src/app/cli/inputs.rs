//! `toscac inputs`.

use std::path::PathBuf;

use super::Status;
use super::failure::Failure;
use super::output::print;
use super::report::ReportFlags;
use super::setup::CompileFlags;
use crate::api;
use crate::view::Inputs;

/// List the inputs of an entry and of all that is nested in it, and where each gets its value
#[derive(clap::Args)]
pub struct Args {
    /// A template, or a CSAR as a zip file, tarball or folder; `-` is standard input
    entry: PathBuf,
    /// List only the inputs with one of these texts in their names, in any letter case
    #[arg(value_name = "NAME")]
    names: Vec<String>,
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
        let listed = super::compile::inspect(&args.entry, &args.flags, reporter, |session, program| {
            let shown = Inputs::wait_in(&program.unit).then(|| api::shown(session, program.clone()));
            Inputs::of(session, program, shown.flatten())
        })?;
        let Some(inputs) = listed else { return Ok(()) };
        let inputs = inputs.named(&args.names).map_err(Failure::Usage)?;
        print(|out| write(&inputs, out))
    })
}
