//! `toscac schema`.

use super::Status;
use super::output::print;
use super::report::ReportFlags;

/// Print the JSON Schema of the IR
#[derive(clap::Args)]
pub struct Args {}

pub fn run() -> Status {
    ReportFlags::default().run(|_| print(|out| out.write_all(crate::ir::SCHEMA.as_bytes())))
}
