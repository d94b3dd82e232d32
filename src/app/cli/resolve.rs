//! `toscac resolve`.

use std::path::PathBuf;

use super::Status;
use super::flags::{Resolving, SettingFlags};
use super::output::IrFlags;
use crate::api::run;

/// Evaluate an IR further, with the inputs and run-time facts that have become known
#[derive(clap::Args)]
pub struct Args {
    /// What `compile` or `resolve` wrote; `-` is standard input
    #[arg(value_name = "IR")]
    file: PathBuf,
    #[command(flatten)]
    flags: SettingFlags<Resolving>,
    #[command(flatten)]
    ir: IrFlags,
}

pub fn run(args: &Args) -> Status {
    args.ir.deliver(args.flags.audience(), || {
        let (options, mut opener) = args.flags.options_of_last_run()?;
        Ok(run::resolve(&opener.open(&args.file)?, &options, |session, program| args.ir.product(session, program))?)
    })
}
