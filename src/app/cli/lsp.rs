//! `toscac lsp`.

use std::io::{self, BufReader, Write};

use super::Status;
use crate::app::lsp::{Ending, serve};

/// Run a language server on standard input and output
#[derive(clap::Args)]
pub struct Args {
    /// Changes nothing; some editors add it
    #[arg(long, hide = true)]
    stdio: bool,
    /// End when this process does; some editors add it
    #[arg(long = "clientProcessId", value_name = "ID", hide = true)]
    client_process: Option<i32>,
}

pub fn run(args: &Args) -> Status {
    match serve(BufReader::new(io::stdin()), io::stdout().lock(), args.client_process) {
        Ok(Ending::AfterShutdown) => Status::Success,
        // The protocol asks for status 1.
        Ok(Ending::Abrupt) => Status::Rejected,
        Err(error) => {
            writeln!(io::stderr(), "error: cannot write to the editor: {error}").ok();
            Status::Failed
        }
    }
}
