//! What [`next`](super::next) gives: a deployment that says which tasks may start, and takes their reports.

mod report;
mod task;

use std::{fmt, io};

pub use report::Report;
pub use task::{Action, Next, Task};

use super::diagnostic::publish;
use super::files::Files;
use super::run::Finished;
use super::{Error, Options, Outcome, Source, passes, run};
use crate::base::diag;
use crate::base::source::{Role, Span};
use crate::base::stack::with_large_stack;
use crate::base::value::Text;
use crate::deploy;
use crate::deploy::journal;
use crate::deploy::run::Extent;
use crate::session::COMMAND_LINE;

/// Which workflow to run, and the journal that tells how far the deployment has come.
#[derive(Clone, Debug)]
#[must_use]
pub struct Workflow {
    name: Text,
    journal: Option<Source>,
}

impl Workflow {
    /// `deploy`, `undeploy`, or one that the service writes out (`--workflow`).
    pub fn named(name: impl AsRef<str>) -> Self {
        Self { name: name.as_ref().into(), journal: None }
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
    inner: deploy::Deployment,
    workflow: Text,
    reveal: bool,
    ir_name: String,
    /// The place of the next report in the journal.
    next_line: Span,
    /// The place of what the caller has asked for.
    asked_at: Span,
}

impl Deployment {
    pub(super) fn open(ir: &Source, workflow: &Workflow, options: &Options) -> Result<Finished<Option<Self>>, Error> {
        let (limits, files) = (options.limits()?, Files::detached(options));
        let journal = match workflow.journal.as_ref().map(|journal| files.bytes(journal, &limits)).transpose() {
            Err(Error::Unopenable { reason, .. }) if reason.kind() == io::ErrorKind::NotFound => None,
            read => read?,
        };
        let Finished { product, mut diagnostics } = run::open(ir, options, |session, program, request| {
            Some((passes::open(session, program, request, &workflow.name)?, request.reveal))
        })?;
        let Some(((mut service, reveal), fingerprint)) = product else {
            return Ok(Finished { product: None, diagnostics });
        };
        let name = workflow.journal.as_ref().map_or_else(|| "<journal>".to_owned(), |journal| journal.0.name());
        // The text is left out, as a journal may hold secrets.
        let [next_line, asked_at] =
            [&name, COMMAND_LINE].map(|name| Span::start_of(service.session.sources.add(name, "", Role::Data)));
        let (inner, workflow) = (deploy::Deployment::new(service, fingerprint), workflow.name.clone());
        let mut deployment = Self { inner, workflow, reveal, ir_name: ir.0.name(), next_line, asked_at };
        let replayed = with_large_stack(|| {
            let journal = journal::read(&journal.unwrap_or_default(), next_line, &limits)?;
            deployment.next_line = journal.end;
            deployment.inner.replay(journal.lines).map(|()| journal.torn)
        });
        let is_sound = replayed.is_ok();
        diagnostics.extend(deployment.published(Vec::from_iter(replayed.unwrap_or_else(|error| Some(*error)))));
        Ok(Finished { product: is_sound.then_some(deployment), diagnostics })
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
            let taken = journal::read(line, self.next_line, &self.inner.service.session.limits).and_then(|read| {
                read.lines.iter().try_for_each(|line| self.inner.take(line))?;
                self.next_line = read.end;
                Ok(read.torn)
            });
            match taken.unwrap_or_else(|error| Some(*error)) {
                Some(fault) => Outcome::new(Finished { product: None, diagnostics: self.published(vec![fault]) }),
                None => self.answer(Extent::New),
            }
        })
    }

    fn answer(&mut self, extent: Extent) -> Outcome<Next> {
        let (product, found) = match self.inner.answer(&self.workflow, extent, self.reveal, self.asked_at) {
            Ok(mut answer) => {
                let warnings = std::mem::take(&mut answer.warnings);
                (Some(Next(answer)), warnings)
            }
            Err(errors) => (None, errors),
        };
        Outcome::new(Finished { product, diagnostics: self.published(found) })
    }

    fn published(&self, found: Vec<diag::Diagnostic>) -> Vec<super::Diagnostic> {
        publish(found, &self.inner.service.session.sources, &self.ir_name)
    }
}

/// Shows no value, as that may be a secret.
impl fmt::Debug for Deployment {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Deployment").field("workflow", &self.workflow).finish_non_exhaustive()
    }
}
