//! `toscac schema`.

use super::Status;
use super::output::print;
use super::report::ReportFlags;
use crate::{api, ir};

/// Print the JSON Schema of the IR, or of another format
#[derive(clap::Args)]
pub struct Args {
    #[arg(value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    /// What `compile` writes
    #[default]
    Ir,
    /// What `next` prints
    Tasks,
    /// One line of the journal that `next` reads
    Journal,
    /// What `plan --format json` prints
    Plan,
}

pub fn run(args: &Args) -> Status {
    let schema = match args.format {
        Format::Ir => ir::SCHEMA,
        Format::Tasks => api::TASKS_SCHEMA,
        Format::Journal => api::JOURNAL_SCHEMA,
        Format::Plan => api::PLAN_SCHEMA,
    };
    ReportFlags::default().run(|_| print(|out| out.write_all(schema.as_bytes())))
}
