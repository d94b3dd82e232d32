//! Holds a run to the limits on the whole of it.

use super::Evaluator;
use crate::base::diag::Diagnostic;
use crate::base::limits::Limit;
use crate::base::source::Span;

#[derive(Default)]
pub struct Budget {
    work: u64,
    nested_parts: u64,
    /// The error of the limit that was passed.
    excess: Option<Box<Diagnostic>>,
}

impl Budget {
    /// Counts work that the next [`Evaluator::spend`] checks.
    pub fn owe(&mut self, work: u64) {
        self.work = self.work.saturating_add(work);
    }

    /// Counts the nodes, inputs and outputs of one more nested unit, and gives their number so far.
    pub fn add_parts(&mut self, parts: usize) -> u64 {
        self.nested_parts += parts as u64;
        self.nested_parts
    }

    /// Starts to count the work anew, as a deployment may go on for any time.
    pub fn renew(&mut self) {
        self.work = 0;
    }

    /// Whether a limit was passed. All that is left is then invalid, so the run ends quickly.
    pub fn is_exhausted(&self) -> bool {
        self.excess.is_some()
    }

    /// Gives the error of that limit once more.
    pub fn check(&self) -> Result<(), Box<Diagnostic>> {
        self.excess.clone().map_or(Ok(()), Err)
    }
}

impl Evaluator<'_, '_> {
    /// Counts work against the run's budget, and tells whether the run may go on.
    pub fn spend(&mut self, work: u64, at: Span) -> bool {
        self.budget.owe(work);
        self.within(Limit::Work, self.budget.work, at)
    }

    /// Checks a limit on the whole run.
    pub fn within(&mut self, limit: Limit, amount: u64, at: Span) -> bool {
        if let Err(exceeded) = self.session.limits.check(limit, amount) {
            self.give_up(Diagnostic::exceeded(exceeded, at));
        }
        !self.budget.is_exhausted()
    }

    /// Ends the evaluation. Reaching a limit takes long, and an input could have it reached again and again.
    pub fn give_up(&mut self, why: Diagnostic) {
        if !self.budget.is_exhausted() {
            self.budget.excess = Some(why.clone().into());
            self.session.sink.push(why);
        }
    }
}
