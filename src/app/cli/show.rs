//! `toscac show`.

use std::mem::ManuallyDrop;
use std::path::PathBuf;

use super::Status;
use super::access::Audience;
use super::failure::Failure;
use super::flags::LimitFlags;
use super::output::print_for;
use super::report::ReportFlags;
use crate::api::run;
use crate::view::View;

/// Print an IR's values as far as they are known, and what the others wait for
#[derive(clap::Args)]
pub struct Args {
    /// What `compile` or `resolve` wrote; `-` is standard input
    #[arg(value_name = "IR")]
    file: PathBuf,
    /// Print only the part at this JSON Pointer, such as /outputs/url/value
    #[arg(default_value = "", hide_default_value = true)]
    pointer: String,
    /// Print one `POINTER = JSON` line a leaf
    #[arg(long)]
    flat: bool,
    #[command(flatten)]
    limits: LimitFlags,
}

pub fn run(args: &Args) -> Status {
    ReportFlags::default().run(|reporter| {
        let (options, mut opener) = args.limits.options()?;
        // The process is about to end, which frees a large view much faster than dropping it.
        let finished = ManuallyDrop::new(run::read(&opener.open(&args.file)?, &options, |session, program| {
            Some((Audience::of(&program), View::of(session, program)?))
        })?);
        reporter.report(&finished.diagnostics);
        let Some((audience, view)) = &finished.product else { return Ok(()) };
        let part = view.at(&args.pointer).map_err(|wrong| Failure::Usage(wrong.to_string()))?;
        print_for(*audience, |out| match args.flat {
            true => part.write_flat(&args.pointer, out),
            false => part.write_json(out).and_then(|()| writeln!(out)),
        })
    })
}
