//! `toscac compile`.

use std::path::PathBuf;

use super::Status;
use super::flags::CompileFlags;
use super::output::IrFlags;
use crate::api::{self, Options};

/// Write the IR of a TOSCA file, a CSAR or a HOT template
#[derive(clap::Args)]
pub struct Args {
    /// A template, or a CSAR as a zip file, tarball or folder; `-` is standard input
    entry: PathBuf,
    #[command(flatten)]
    ir: IrFlags,
    #[command(flatten)]
    flags: CompileFlags,
}

pub fn run(args: Args) -> Status {
    args.ir.deliver(|| {
        let (mut options, mut opener) = args.flags.apply(Options::new())?;
        options.is_last_run = true;
        Ok(api::compile(opener.open(&args.entry)?, &options)?)
    })
}
