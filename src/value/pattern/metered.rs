//! Patterns that tell what they cost, in steps, so that many slow ones can be stopped as well as one.

use std::cell::OnceCell;

use super::{Pattern, copies};
use crate::limits::{Exceeded, Limit, Limits};
use crate::value::Text;

/// The engine does not tell how far it backtracked. So a match runs under each of these bounds in turn, and pays for
/// those that it passes.
const BOUNDS: [u64; 4] = [1 << 8, 1 << 11, 1 << 14, 1 << 17];

pub struct Metered {
    source: Text,
    limits: Limits,
    /// Under the least bound.
    first: Pattern,
    /// Under each further one of [`BOUNDS`], and then under the limit itself.
    others: [OnceCell<Option<Pattern>>; BOUNDS.len()],
}

impl Metered {
    /// The error says what is wrong, without quoting the pattern.
    pub fn new(source: &str, limits: &Limits, steps: &mut u64) -> Result<Self, String> {
        let first = compile(source, limits, 0, steps)?;
        Ok(Self { source: source.into(), limits: limits.clone(), first, others: Default::default() })
    }

    pub fn group_names(&self) -> impl Iterator<Item = Option<&str>> {
        self.first.group_names()
    }

    /// Makes one match. Reading the text once is the caller's to pay for.
    pub fn run<T>(&self, steps: &mut u64, attempt: impl Fn(&Pattern) -> Result<T, Exceeded>) -> Result<T, Exceeded> {
        let mut result = attempt(&self.first);
        for (tier, compiled) in (1..).zip(&self.others) {
            let Err(passed) = &result else { break };
            if passed.bound == self.limits.get(Limit::Backtracking) {
                break;
            }
            // The next attempt may take eight times as many, of which each is a fraction of a step.
            *steps += 2 * passed.bound;
            if let Some(pattern) = compiled.get_or_init(|| compile(&self.source, &self.limits, tier, steps).ok()) {
                result = attempt(pattern);
            }
        }
        result
    }
}

fn compile(source: &str, limits: &Limits, tier: usize, steps: &mut u64) -> Result<Pattern, String> {
    // A class such as `\w` holds all the letters of Unicode.
    let each_copy = if source.contains(r"\w") || source.contains(r"\W") { 4000 } else { 100 };
    *steps += 500 + 20 * source.len() as u64 + copies(source).min(500) * each_copy;
    let (mut lowered, most) = (limits.clone(), limits.get(Limit::Backtracking));
    lowered.set(Limit::Backtracking, BOUNDS.get(tier).map_or(most, |bound| most.min(*bound)));
    Pattern::new(source, &lowered)
}
