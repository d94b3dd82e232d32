//! A deployment that stays open between lines, and answers as separate calls would.
//!
//! In a separate call, a run starts at its first line. Here a question starts it earlier, and a line that is refused may
//! have started or ended one. Where that could show, the journal is replayed.

use rustc_hash::FxHashSet;

use super::deployment::{Answer, Deployment};
use super::id::Series;
use super::journal::{Entry, Line};
use super::run::Extent;
use crate::base::diag::Diagnostic;
use crate::base::source::{Sources, Span};
use crate::base::value::Text;

pub struct Follower {
    deployment: Deployment,
    /// What the journal had at the start, and what was taken since.
    first: Vec<Line>,
    later: Vec<Line>,
    lead: Lead,
    /// The tasks that were handed out before a replay, and so are not new after it.
    handed_out: FxHashSet<Text>,
}

/// How the deployment is ahead of its journal.
enum Lead {
    None,
    /// A question has started this run, just as its first report would have.
    Run(Series),
    /// A question has failed after it had started a run, which a report might do otherwise.
    FailedQuestion,
    RefusedLine,
}

impl Follower {
    pub fn new(mut deployment: Deployment, first: Vec<Line>) -> Result<Self, Box<Diagnostic>> {
        deployment.replay(&first)?;
        Ok(Self { deployment, first, later: Vec::new(), lead: Lead::None, handed_out: FxHashSet::default() })
    }

    /// What its diagnostics point into.
    pub fn sources(&self) -> &Sources<'static> {
        &self.deployment.service.session.sources
    }

    /// Takes one more line. After an error, nothing has changed.
    pub fn take(&mut self, line: Line) -> Result<(), Box<Diagnostic>> {
        match (&self.lead, &line.entry) {
            (_, Entry::Remark) => return Ok(()),
            (Lead::None, _) => {}
            (Lead::Run(series), Entry::Report(report)) if report.id.series == *series => {}
            _ => self.replay()?,
        }
        let turns = self.deployment.turns();
        if let Err(error) = self.deployment.take(&line) {
            if self.deployment.turns() != turns {
                self.lead = Lead::RefusedLine;
            }
            return Err(error);
        }
        if let Entry::Report(report) = &line.entry {
            self.handed_out.remove(&report.task);
        }
        self.lead = Lead::None;
        self.later.push(line);
        Ok(())
    }

    /// What the workflow can do now. `at` is the place for an error that has no better one.
    pub fn answer(
        &mut self,
        workflow: &Text,
        extent: Extent,
        reveal: bool,
        at: Span,
    ) -> Result<Answer, Vec<Diagnostic>> {
        if let Lead::RefusedLine = self.lead {
            self.replay().map_err(|error| vec![*error])?;
        }
        let turns = self.deployment.turns();
        let answer = self.deployment.answer(workflow, extent, reveal, at);
        if self.deployment.turns() != turns {
            self.lead = if answer.is_ok() { Lead::Run(self.deployment.series(workflow)) } else { Lead::FailedQuestion };
        }
        let mut answer = answer?;
        answer.tasks.retain(|task| !self.handed_out.remove(&task.id) || extent == Extent::All);
        Ok(answer)
    }

    /// Each later line has the limit on work anew, as it had when it came.
    fn replay(&mut self) -> Result<(), Box<Diagnostic>> {
        self.handed_out.extend(self.deployment.handed_out());
        self.deployment.restart();
        self.deployment.replay(&self.first)?;
        self.later.iter().try_for_each(|line| self.deployment.take(line))?;
        self.lead = Lead::None;
        Ok(())
    }
}
