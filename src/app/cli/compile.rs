//! `toscac compile`.

use std::path::{Path, PathBuf};

use super::Status;
use super::failure::Failure;
use super::output::IrFlags;
use super::report::Reporter;
use super::setup::{CompileFlags, Setup};
use crate::api;
use crate::app::project;
use crate::ir::Program;
use crate::session::Session;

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

pub fn run(args: &Args) -> Status {
    args.ir.deliver(args.flags.audience(), || {
        args.ir.spare(std::iter::once(&args.entry).chain(args.flags.config()))?;
        let (entry, options) = Setup::new(&args.flags)?.open_only(&args.entry)?;
        args.ir.spare(options.project_folders.iter().map(|folder| folder.join(project::FILE_NAME)))?;
        Ok(api::run::compile(&entry, &options, |session, program| args.ir.product(session, program))?)
    })
}

/// Compiles `entry` for a command that shows something else than its IR. Gives nothing after an error.
pub fn inspect<T>(
    entry: &Path,
    flags: &CompileFlags,
    reporter: &mut Reporter,
    look: impl FnOnce(&mut Session<'_>, &Program) -> T,
) -> Result<Option<T>, Failure> {
    let (entry, options) = Setup::new(flags)?.open_only(entry)?;
    let finished = api::run::compile(&entry, &options, |session, program| {
        if session.sink.has_errors() { None } else { Some(look(session, &program?)) }
    })?;
    reporter.report(&finished.diagnostics);
    Ok(finished.product)
}
