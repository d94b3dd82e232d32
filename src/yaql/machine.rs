//! The state of one evaluation: what it may still spend, and what an unknown has put in doubt.
//!
//! A step stands for a short while and for some 32 bytes of memory, so one count bounds both.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::blame::Blame;
use super::object::{Object, Regex, SharedStream};
use crate::base::diag::Message;
use crate::base::limits::{Exceeded, Limit, Limits};
use crate::base::value::{Text, Value, Waits};

const BYTES_PER_STEP: u64 = 32;
/// Enough to compare, hash or drop the deepest value.
const STACK_RESERVE: usize = 512 << 10;

/// Why a computation ended early.
#[derive(Debug)]
pub enum Stop {
    /// It had to see an unknown. The innermost operation around it turns that into an unknown result.
    Unknown,
    Failed(Message),
    /// A failure for a wrong type or index, after which `groupBy` tries again.
    Misfit(Message),
    Exceeded(Exceeded),
}

impl From<Exceeded> for Stop {
    fn from(exceeded: Exceeded) -> Self {
        Self::Exceeded(exceeded)
    }
}

pub type Run<T> = Result<T, Stop>;

pub fn fail<T>(message: impl Into<Message>) -> Run<T> {
    Err(Stop::Failed(message.into()))
}

pub struct Machine<'a> {
    pub limits: &'a Limits,
    pub blame: Option<Blame<'a>>,
    pub patterns: FxHashMap<Text, Rc<Regex>>,
    /// The size of the data, which costs nothing to pass on.
    given: u64,
    steps: u64,
    nesting: u64,
    /// The streams that more than one reader can reach.
    shared: Vec<SharedStream>,
    doubts: u64,
    /// Whether what is running may never run once an unknown is known.
    is_tentative: bool,
    gave_up: bool,
}

impl<'a> Machine<'a> {
    pub fn new(limits: &'a Limits, data: &Value, waits: Option<&'a mut Waits>) -> Self {
        let blame = waits.map(Blame::new);
        let (patterns, steps, nesting, shared, doubts, is_tentative, gave_up) = Default::default();
        Self { limits, blame, patterns, given: data.size(), steps, nesting, shared, doubts, is_tentative, gave_up }
    }

    pub fn spend(&mut self, steps: usize) -> Run<()> {
        self.steps = self.steps.saturating_add(steps as u64);
        Ok(self.limits.check(Limit::YaqlSteps, self.steps)?)
    }

    /// Those that were taken. The last that were asked for may have been refused.
    pub fn steps(&self) -> u64 {
        self.steps.min(self.limits.get(Limit::YaqlSteps))
    }

    /// Pays for reading or writing so many bytes.
    pub fn spend_bytes(&mut self, bytes: u64) -> Run<()> {
        self.spend((bytes / BYTES_PER_STEP) as usize)
    }

    /// Refuses a value of this size before it is built.
    pub fn allow(&self, size: u64) -> Run<()> {
        Ok(self.limits.check(Limit::ValueSize, size.saturating_sub(self.given))?)
    }

    /// Adds to a text, if it may grow that long.
    pub fn append(&self, text: &mut String, more: &str) -> Run<()> {
        self.allow((text.len() + more.len()) as u64).map(|()| text.push_str(more))
    }

    /// Takes one step, one level deeper. All recursion that an expression can drive passes through here.
    pub fn nested<T>(&mut self, run: impl FnOnce(&mut Self) -> Run<T>) -> Run<T> {
        self.spend(1)?;
        self.limits.check(Limit::YaqlDepth, self.nesting + 1)?;
        self.nesting += 1;
        let result = stacker::maybe_grow(STACK_RESERVE, 16 * STACK_RESERVE, || run(self));
        self.nesting -= 1;
        result
    }

    /// Notes that the streams in an object can now be reached twice.
    pub fn share(&mut self, object: &Object) -> Run<()> {
        let visited = object.share_streams(&mut self.shared);
        self.spend(visited)
    }

    /// Notes that something was left undone for an unknown. It might have read from any shared stream, so what is
    /// left in those is unknown from here on.
    pub fn doubt(&mut self) {
        self.doubts += 1;
        self.shared.drain(..).for_each(SharedStream::forget);
    }

    pub fn doubts(&self) -> u64 {
        self.doubts
    }

    /// Makes an unknown result of a computation that stopped at an unknown, or failed in a tentative run.
    pub fn settle(&mut self, result: Run<Object>) -> Run<Object> {
        match result {
            Err(stop) if self.leaves_open(&stop) => {
                self.doubt();
                Ok(Object::UNKNOWN)
            }
            settled => settled,
        }
    }

    /// Whether the work around a stop goes on as it does around an unknown.
    ///
    /// In a tentative run that holds for a fault too. An unknown that more knowledge turns into a fault would otherwise
    /// end the run sooner, and undo what had been folded beside it.
    fn leaves_open(&self, stop: &Stop) -> bool {
        match stop {
            Stop::Unknown => true,
            Stop::Failed(_) | Stop::Misfit(_) => self.is_tentative,
            Stop::Exceeded(_) => false,
        }
    }

    /// Runs what may never run once an unknown is known, so that its faults are unknowns too.
    pub fn tentatively<T>(&mut self, run: impl FnOnce(&mut Self) -> Run<T>) -> Run<T> {
        self.doubt();
        let outer = std::mem::replace(&mut self.is_tentative, true);
        let result = run(self);
        self.is_tentative = outer;
        result.map_err(|stop| self.excuse(&stop))
    }

    /// Takes a fault for an unknown, as more knowledge might avoid it.
    pub fn excuse(&mut self, stop: &Stop) -> Stop {
        self.gave_up |= matches!(stop, Stop::Exceeded(Exceeded { limit: Limit::YaqlSteps, .. }));
        Stop::Unknown
    }

    /// Whether the steps ran out on work that may never be needed.
    pub fn gave_up(&self) -> bool {
        self.gave_up
    }
}
