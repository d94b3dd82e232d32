//! Regular expressions in Python's syntax, with the matches that Python finds.
//!
//! A pattern is parsed into a tree, compiled into instructions and run by backtracking. Each move is counted, so that
//! many slow matches can be stopped as well as one.

mod class;
mod compile;
mod escape;
mod fixed;
mod matcher;
mod parse;
#[cfg(test)]
mod tests;
mod tree;

use std::ops::{Range, RangeInclusive};

pub use escape::control_character;
pub use fixed::Fixed;

use self::compile::Program;
use self::matcher::{Goal, Matcher};
use crate::base::limits::{Exceeded, Limit, Limits};
use crate::base::value::Text;

/// The steps that it takes to parse and compile a byte of a pattern.
const STEPS_PER_BYTE: u64 = 100;

/// The bytes that a match took, then those of each group, if it took part.
pub type Groups = Vec<Option<Range<usize>>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Syntax {
    /// Just what Python reads, and as it does.
    Python,
    /// TOSCA leaves the syntax to each processor, so its authors also write what other engines take, such as
    /// `(?<name>…)` or flags after the start. `\w` also takes combining marks.
    Lenient,
}

/// A compiled pattern, which adds what each match costs to `steps`.
pub struct Metered {
    program: Program,
    names: Vec<Option<Text>>,
    backtracking: Exceeded,
}

impl Metered {
    /// The error says what is wrong, without quoting the pattern.
    pub fn new(source: &str, syntax: Syntax, limits: &Limits, steps: &mut u64) -> Result<Self, String> {
        *steps += STEPS_PER_BYTE * source.len() as u64;
        let tree = parse::parse(source, syntax)?;
        let program = compile::compile(&tree);
        *steps += program.size();
        let backtracking = Exceeded { limit: Limit::Backtracking, bound: limits.get(Limit::Backtracking) };
        Ok(Self { program, names: tree.names, backtracking })
    }

    /// The name of each of [`Groups`], where it has one.
    pub fn group_names(&self) -> impl Iterator<Item = Option<&str>> {
        self.names.iter().map(Option::as_deref)
    }

    /// Whether it matches anywhere in the text, as `re.search` asks.
    pub fn search(&self, text: &str, steps: &mut u64) -> Result<bool, Exceeded> {
        Ok(self.captures(text, 0, steps)?.is_some())
    }

    /// Whether it can match the whole text, as `re.fullmatch` asks.
    pub fn full_match(&self, text: &str, steps: &mut u64) -> Result<bool, Exceeded> {
        Ok(self.find(text, 0..=0, Goal::At(text.len()), steps)?.is_some())
    }

    /// Where the match at the start of the text ends, as `re.match` asks.
    pub fn match_end(&self, text: &str, steps: &mut u64) -> Result<Option<usize>, Exceeded> {
        let groups = self.find(text, 0..=0, Goal::Anywhere, steps)?;
        Ok(groups.and_then(|groups| groups[0].as_ref().map(|whole| whole.end)))
    }

    /// The first match that starts at or after a byte.
    pub fn captures(&self, text: &str, from: usize, steps: &mut u64) -> Result<Option<Groups>, Exceeded> {
        self.find(text, from..=text.len(), Goal::Anywhere, steps)
    }

    /// The match that follows an empty one at a byte. It may start there too, if it is longer.
    pub fn captures_after_empty(&self, text: &str, at: usize, steps: &mut u64) -> Result<Option<Groups>, Exceeded> {
        self.find(text, at..=text.len(), Goal::Beyond(at), steps)
    }

    fn find(
        &self,
        text: &str,
        starts: RangeInclusive<usize>,
        goal: Goal,
        steps: &mut u64,
    ) -> Result<Option<Groups>, Exceeded> {
        let mut matcher = Matcher::new(&self.program, text, self.backtracking);
        let found = matcher.find(starts, goal);
        *steps += matcher.moves();
        Ok(found?.then(|| (0..self.names.len()).map(|group| matcher.group(group)).collect()))
    }
}
