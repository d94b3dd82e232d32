//! What [`next`](super::next) gives: a deployment that says which tasks may start, and takes their reports.

mod engine;
mod report;
mod task;

use std::{fmt, io};

pub use report::Report;
pub use task::{Action, Next, Task};

use self::engine::Engine;
use super::files::Files;
use super::run::Finished;
use super::{Error, Options, Outcome, Source};
use crate::base::limits::Limits;
use crate::base::source::Span;
use crate::base::stack::with_large_stack;
use crate::base::value::Text;
use crate::deploy::change::NEW;
use crate::deploy::run::Extent;
use crate::deploy::{DEPLOY, journal};

/// Which workflow to run, and the journal that tells how far the deployment has come.
#[derive(Clone, Debug)]
#[must_use]
pub struct Workflow {
    name: Text,
    from: Option<Source>,
    journal: Option<Source>,
}

impl Workflow {
    /// `deploy`, `undeploy`, or one that the service writes out (`--workflow`).
    pub fn named(name: impl AsRef<str>) -> Self {
        Self { name: name.as_ref().into(), from: None, journal: None }
    }

    /// The change from the IR `old`, which the journal must show as deployed (`--from`).
    pub fn change_from(old: impl Into<Source>) -> Self {
        Self { from: Some(old.into()), ..Self::named(DEPLOY) }
    }

    /// The reports so far, one a line (`--journal`). A file that is missing is an empty journal.
    pub fn journal(self, journal: impl Into<Source>) -> Self {
        Self { journal: Some(journal.into()), ..self }
    }
}

/// A deployment that is under way. It writes no file: append each report to the journal before you hand it in.
///
/// It stays on the thread that has opened it. Its [`Task`]s and [`Report`]s may go to any other.
pub struct Deployment {
    engine: Engine,
    workflow: Text,
    reveal: bool,
    limits: Limits,
    /// The place of the next report in the journal.
    next_line: Span,
}

impl Deployment {
    pub(super) fn open(ir: &Source, workflow: &Workflow, options: &Options) -> Result<Finished<Option<Self>>, Error> {
        let (limits, files) = (options.limits()?, Files::detached(options));
        let journal = match workflow.journal.as_ref().map(|journal| files.limited_bytes(journal, &limits)).transpose() {
            Err(Error::Unopenable { reason, .. }) if reason.kind() == io::ErrorKind::NotFound => None,
            read => read?,
        };
        let name = workflow.journal.as_ref().map_or_else(|| "<journal>".to_owned(), |journal| journal.0.name());
        let Finished { product, mut diagnostics } =
            engine::read(ir, workflow.from.as_ref(), (&workflow.name, &name), options)?;
        let Some(irs) = product else { return Ok(Finished { product: None, diagnostics }) };
        with_large_stack(|| {
            let read = journal::read(&journal.unwrap_or_default(), irs.1.start, &limits);
            let next_line = read.as_ref().map_or(irs.1.start, |journal| journal.end);
            let started = Engine::start(irs, (&workflow.name, ir.0.name()), read);
            diagnostics.extend(started.diagnostics);
            let (workflow, reveal) = (workflow.name.clone(), options.settings.reveal == Some(true));
            let product = started.product.map(|engine| Self { engine, workflow, reveal, limits, next_line });
            Ok(Finished { product, diagnostics })
        })
    }

    /// All tasks that may start now and are not reported as done, and the outputs at this moment.
    ///
    /// It is an error if the workflow is not done and nothing can start, or if a task holds a secret and the options
    /// did not [`reveal`](Options::reveal) those.
    pub fn tasks(&mut self) -> Outcome<Next> {
        with_large_stack(|| self.answer(Extent::All))
    }

    /// Takes a report, and gives the tasks that it lets start. A report with an error changes nothing.
    pub fn report(&mut self, report: &Report) -> Outcome<Next> {
        self.report_line(report.to_string())
    }

    /// The same for a line of the journal, in JSON.
    pub fn report_line(&mut self, line: impl AsRef<str>) -> Outcome<Next> {
        self.follow(format!("{}\n", line.as_ref().trim_end()).as_bytes())
    }

    /// The same for a line as it comes from a stream, which has no line break if it was cut short.
    pub(crate) fn follow(&mut self, line: &[u8]) -> Outcome<Next> {
        with_large_stack(|| {
            let read = journal::read(line, self.next_line, &self.limits).map_err(|error| (NEW, vec![*error]));
            let taken = read.and_then(|read| {
                read.lines.into_iter().try_for_each(|line| self.engine.take(line))?;
                self.next_line = read.end;
                read.torn.map_or(Ok(()), |torn| Err((NEW, vec![torn])))
            });
            match taken {
                Ok(()) => self.answer(Extent::New),
                Err(faults) => Outcome::new(Finished { product: None, diagnostics: self.engine.published(faults) }),
            }
        })
    }

    fn answer(&mut self, extent: Extent) -> Outcome<Next> {
        let (product, found) = match self.engine.answer(extent, self.reveal) {
            Ok(mut answer) => {
                let warnings = std::mem::take(&mut answer.warnings);
                (Some(Next(answer)), (NEW, warnings))
            }
            Err(errors) => (None, errors),
        };
        Outcome::new(Finished { product, diagnostics: self.engine.published(found) })
    }
}

/// Shows no value, as that may be a secret.
impl fmt::Debug for Deployment {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Deployment").field("workflow", &self.workflow).finish_non_exhaustive()
    }
}
