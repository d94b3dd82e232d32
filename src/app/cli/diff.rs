//! `toscac diff`.

use std::mem::ManuallyDrop;
use std::path::PathBuf;

use super::Status;
use super::access::Audience;
use super::flags::LimitFlags;
use super::output::print_for;
use super::report::ReportFlags;
use crate::api::run;
use crate::view::Comparable;

/// Print what differs between two IRs, a path a line
///
/// The exit status is 0 if nothing differs, 1 if anything does, and 2 on trouble.
#[derive(clap::Args)]
pub struct Args {
    /// What `compile` or `resolve` wrote; `-` is standard input
    old: PathBuf,
    /// The IR to compare it with
    new: PathBuf,
    #[command(flatten)]
    limits: LimitFlags,
}

pub fn run(args: &Args) -> Status {
    let mut differs = false;
    let status = ReportFlags::default().run(|reporter| {
        let (options, mut opener) = args.limits.options()?;
        let (old, new) = (opener.open(&args.old)?, opener.open(&args.new)?);
        let view = |ir| {
            run::read(ir, &options, |session, program| {
                Some((Audience::of(&program), Comparable::of(session, program)?))
            })
            .map(ManuallyDrop::new)
        };
        let (old, new) = std::thread::scope(|scope| {
            let (old, new) = (scope.spawn(|| view(&old)), view(&new));
            (old.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), new)
        });
        let (old, new) = (old?, new?);
        reporter.report(&old.diagnostics);
        reporter.report(&new.diagnostics);
        let (Some((old_audience, old)), Some((new_audience, new))) = (&old.product, &new.product) else {
            return Ok(());
        };
        print_for(*old_audience.max(new_audience), |out| {
            old.diff(new, |change| {
                differs = true;
                writeln!(out, "{change}")
            })
        })
    });
    match status {
        Status::Success if differs => Status::Rejected,
        Status::Success => status,
        Status::Rejected | Status::Failed => Status::Failed,
    }
}
