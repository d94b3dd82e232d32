//! Patterns that tell what they cost, in steps, so that many slow ones can be stopped as well as one.

use std::cell::OnceCell;

use super::cost::copies;
use super::{Groups, Pattern};
use crate::limits::{Exceeded, Limit, Limits};
use crate::value::Text;

/// The engine does not tell how far it backtracked. So a match runs under each of these bounds in turn, and pays for
/// those that it passes. The last stands for the limit.
const BOUNDS: [u64; 5] = [1 << 8, 1 << 11, 1 << 14, 1 << 17, u64::MAX];
/// How many bytes a part that reads far gets through in the time of one step.
const FAR_READS_PER_STEP: u64 = 64;

pub struct Metered {
    source: Text,
    limits: Limits,
    /// Under the least bound.
    first: Pattern,
    /// Under each further one of [`BOUNDS`].
    others: [OnceCell<Option<Pattern>>; BOUNDS.len() - 1],
}

impl Metered {
    /// The error says what is wrong, without quoting the pattern.
    pub fn new(source: &str, limits: &Limits, steps: &mut u64) -> Result<Self, String> {
        let first = compile(source, limits, BOUNDS[0], steps)?;
        Ok(Self { source: source.into(), limits: limits.clone(), first, others: Default::default() })
    }

    /// The name of each of [`Groups`], where it has one.
    pub fn group_names(&self) -> impl Iterator<Item = Option<&str>> {
        self.first.anywhere.capture_names()
    }

    /// Whether it matches anywhere in the text, as `re.search` asks.
    pub fn search(&self, text: &str, steps: &mut u64) -> Result<bool, Exceeded> {
        self.run(text, steps, |pattern| pattern.search(text))
    }

    /// Whether it can match the whole text, as `re.fullmatch` asks.
    pub fn full_match(&self, text: &str, steps: &mut u64) -> Result<bool, Exceeded> {
        self.run(text, steps, |pattern| pattern.full_match(text))
    }

    /// The first match that starts at or after a byte. `re.match` finds the one from 0, if that starts at 0.
    pub fn captures(&self, text: &str, from: usize, steps: &mut u64) -> Result<Option<Groups>, Exceeded> {
        self.run(text, steps, |pattern| pattern.captures(text, from))
    }

    /// Makes one match. Reading the text once is the caller's to pay for.
    fn run<T>(
        &self,
        text: &str,
        steps: &mut u64,
        attempt: impl Fn(&Pattern) -> Result<T, Exceeded>,
    ) -> Result<T, Exceeded> {
        // Far reads are paid for before they are made, by a guess at the backtracking to come.
        let paid = |pattern: &Pattern, backtracks: u64, steps: &mut u64| {
            pattern.admit(text)?;
            *steps += pattern.far_reads(text, backtracks) / FAR_READS_PER_STEP;
            attempt(pattern)
        };
        let mut result = paid(&self.first, 1, steps);
        for (bound, compiled) in BOUNDS[1..].iter().zip(&self.others) {
            let Err(passed) = result else { break };
            if passed.bound == self.limits.get(Limit::Backtracking) {
                break;
            }
            // The next attempt may take eight times as many, of which each is a fraction of a step.
            *steps += 2 * passed.bound;
            if let Some(pattern) = compiled.get_or_init(|| compile(&self.source, &self.limits, *bound, steps).ok()) {
                result = paid(pattern, 2 * passed.bound, steps);
            }
        }
        result
    }
}

fn compile(source: &str, limits: &Limits, bound: u64, steps: &mut u64) -> Result<Pattern, String> {
    // A class such as `\w` holds all the letters of Unicode.
    let each_copy = if source.contains(r"\w") || source.contains(r"\W") { 4000 } else { 100 };
    *steps += 500 + 20 * source.len() as u64 + copies(source).min(500) * each_copy;
    Pattern::new(source, bound, limits)
}

#[cfg(test)]
mod tests {
    use super::*;

    const EXCEEDED: Exceeded = Exceeded { limit: Limit::Backtracking, bound: 10_000 };

    /// Searches so many times `a`, and gives the steps too.
    fn search(regex: &str, length: usize) -> (Result<bool, Exceeded>, u64) {
        let mut limits = Limits::default();
        limits.set(EXCEEDED.limit, EXCEEDED.bound);
        let mut steps = 0;
        (Metered::new(regex, &limits, &mut 0).unwrap().search(&"a".repeat(length), &mut steps), steps)
    }

    #[test]
    fn a_match_that_grows_faster_than_its_text_stops() {
        for regex in [
            r"^(a|aa)+\1b",
            "(?<=a)a*0",
            "(?<!b)a*0",
            r"(a)\1a*0",
            "(?P<x>a)(?P=x)a*0",
            "^$|a*0",
            "a*0|b$",
            "(?m)(a|b$)a*0",
            "a*+0",
            "a?+a*0",
            "(?>a*)0",
            "(?=a{1,}0)a",
            "(?:(?=a*$)a)*0",
        ] {
            assert_eq!([10, 8_000].map(|length| search(regex, length).0), [Ok(false), Err(EXCEEDED)], "{regex}");
        }
    }

    #[test]
    fn a_match_that_reads_its_text_a_few_times_takes_a_long_one() {
        for regex in ["[a*+]*$", "^(a+|b)+$", r"\ba*$", "^(?!-)a+$", "^(?=.*a)(?!.*b).{8,}$"] {
            assert_eq!(search(regex, 35_000).0, Ok(true), "{regex}");
        }
    }

    #[test]
    fn reading_far_at_each_character_is_paid_for_though_nothing_backtracks() {
        assert_eq!(search(r"^(?=a*\Z)a*", 1_600), (Ok(true), 25));
        assert_eq!(search(r"^(?:(?=a*\Z)a)*", 1_600), (Ok(true), 25 * 1_601));
        assert_eq!(search(r"^(?:(?=a*\Z)a)*", 8_000).0, Err(EXCEEDED));
    }
}
