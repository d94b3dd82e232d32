//! `toscac next`.

use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use super::Status;
use super::failure::Failure;
use super::flags::{Deploying, SettingFlags};
use super::output::print_for;
use super::report::{ReportFlags, Reporter};
use crate::api::{self, Deployment, Error, Next, Outcome, Source, Workflow};
use crate::base::limits::{Limit, Limits};
use crate::base::stack::with_large_stack;

/// Print the tasks that a deployer may start now
#[derive(clap::Args)]
#[command(mut_arg("reveal", |flag| flag.help("Let tasks and outputs hold secrets")))]
#[command(mut_arg("defaults", |flag| flag.hide(true)), mut_arg("no-defaults", |flag| flag.hide(true)))]
#[command(mut_arg("format", ReportFlags::without_sarif))]
pub struct Args {
    /// What `compile` wrote; `-` is standard input
    #[arg(value_name = "IR")]
    file: PathBuf,
    /// Run this workflow
    #[arg(long, value_name = "NAME", default_value = "deploy")]
    workflow: String,
    /// Change the deployment from this IR, which the journal shows as deployed
    #[arg(long, value_name = "OLD", requires = "journal")]
    from: Option<PathBuf>,
    /// Read the reports so far from FILE, one JSON object a line; a missing file is empty
    #[arg(long, value_name = "FILE")]
    journal: Option<PathBuf>,
    /// Keep running, and answer each journal line on standard input with the tasks that it lets start
    #[arg(long)]
    follow: bool,
    #[command(flatten)]
    flags: SettingFlags<Deploying>,
    #[command(flatten)]
    report: ReportFlags,
}

pub fn run(args: &Args) -> Status {
    if args.report.uses_stdout() {
        let advice = "`--format sarif` writes to standard output, which `next` needs for its tasks";
        return ReportFlags::default().run(|_| Err(Failure::Usage(advice.to_owned())));
    }
    // One stack serves all the reports.
    args.report.run(|reporter| with_large_stack(|| args.print_tasks(reporter)))
}

impl Args {
    fn print_tasks(&self, reporter: &mut Reporter) -> Result<(), Failure> {
        let (options, mut opener) = self.flags.options()?;
        let ir = opener.open(&self.file)?;
        let workflow = match &self.from {
            None => Workflow::named(&self.workflow),
            Some(old) if self.workflow == "deploy" => Workflow::change_from(opener.open(old)?),
            Some(_) => {
                return Err(Failure::Usage("`--from` runs `undeploy` and `deploy`, and no other workflow".to_owned()));
            }
        };
        let workflow = match self.journal.as_deref() {
            Some(path) if path == "-" => workflow.journal(opener.open(path)?),
            Some(path) => workflow.journal(Source::path(path)),
            None => workflow,
        };
        if self.follow && opener.has_read_stdin {
            return Err(Failure::Usage("no file can be `-` with `--follow`, which reads reports there".to_owned()));
        }
        let opened = api::next(ir, &workflow, &options)?;
        reporter.report(opened.diagnostics());
        // The process is about to end, which frees a large deployment much faster than dropping it.
        let mut deployment = ManuallyDrop::new(opened.into_deployment());
        let Some(deployment) = &mut *deployment else { return Ok(()) };
        let first = ManuallyDrop::new(deployment.tasks());
        let mut unread = Ok(());
        print_for(self.flags.audience(), |out| match first.next() {
            Some(next) if !self.follow && io::stdout().is_terminal() => {
                reporter.report(first.diagnostics());
                next.write_readable(out)
            }
            _ if !answer(&first, reporter, out)? || !self.follow => Ok(()),
            _ => follow(deployment, &opener.limits, reporter, out).map(|read| unread = read),
        })?;
        Ok(unread.map_err(Error::opening(Path::new("<standard input>")))?)
    }
}

/// Answers lines until there are no more, or one has no answer. The outer error is that of `out`.
fn follow(
    deployment: &mut Deployment,
    limits: &Limits,
    reporter: &mut Reporter,
    out: &mut dyn Write,
) -> io::Result<io::Result<()>> {
    let (mut input, mut line) = (io::stdin().lock(), Vec::new());
    loop {
        line.clear();
        let read = (&mut input).take(limits.get(Limit::FileSize).saturating_add(1)).read_until(b'\n', &mut line);
        match read.and_then(|length| limits.check(Limit::FileSize, length as u64).map_err(io::Error::other)) {
            Ok(()) if !line.is_empty() && answer(&deployment.follow(&line), reporter, out)? => {}
            ended => return Ok(ended),
        }
    }
}

/// Tells whether there was one.
fn answer(outcome: &Outcome<Next>, reporter: &mut Reporter, out: &mut dyn Write) -> io::Result<bool> {
    reporter.report(outcome.diagnostics());
    let Some(next) = outcome.next() else { return Ok(false) };
    next.write_json(out)?;
    out.write_all(b"\n")?;
    out.flush().map(|()| true)
}
