//! `toscac resolve`.

use std::path::PathBuf;

use super::Status;
use super::flags::RunFlags;
use super::output::IrFlags;
use crate::api::{Options, run};

/// Evaluate an IR further, with the inputs and run-time facts that have become known
#[derive(clap::Args)]
pub struct Args {
    /// What `compile` or `resolve` wrote; `-` is standard input
    #[arg(value_name = "IR")]
    file: PathBuf,
    /// Take run-time facts from a JSON or YAML file: ids and attributes, by node
    #[arg(long, value_name = "FILE")]
    state: Vec<PathBuf>,
    #[command(flatten)]
    ir: IrFlags,
    #[command(flatten)]
    flags: RunFlags,
}

pub fn run(args: &Args) -> Status {
    args.ir.deliver(args.flags.audience(), || {
        let (options, mut opener) = args.flags.options()?;
        let mut options = opener.add_each(options, &args.state, Options::state)?;
        options.is_last_run = true;
        Ok(run::resolve(&opener.open(&args.file)?, &options, |session, program| args.ir.product(session, program))?)
    })
}
