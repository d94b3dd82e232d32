//! `toscac completions`.

use clap::CommandFactory;
use clap_complete::Shell;

use super::report::ReportFlags;
use super::{Cli, Status, output};

/// Print a script with which a shell completes commands and flags
#[derive(clap::Args)]
pub struct Args {
    shell: Shell,
}

pub fn run(args: &Args) -> Status {
    // The generator panics on a closed pipe, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "toscac", &mut script);
    ReportFlags::default().run(|_| output::print(|out| out.write_all(&script)))
}
