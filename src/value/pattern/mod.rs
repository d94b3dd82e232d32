//! Regular expressions in Python's syntax, whose matches are bounded.

mod cost;
mod metered;
mod translate;

use std::ops::Range;
use std::sync::OnceLock;

use fancy_regex::{CompileError, Regex, RegexBuilder};

pub use metered::Metered;
pub use translate::control_character;

use self::cost::{Reach, copies};
use self::translate::Translation;
use crate::limits::{Exceeded, Limit, Limits};

/// Room for `\w{1,255}`, where each `\w` holds all the letters of Unicode.
const COMPILED_SIZE: usize = 64 << 20;
/// How many characters the engine reads in the time of one backtracking step.
const READS_PER_STEP: u64 = 256;

/// A compiled pattern. Every match stops at a bound on its backtracking.
#[derive(Clone, Debug)]
struct Pattern {
    anywhere: Regex,
    whole: OnceLock<Option<Regex>>,
    exceeded: Exceeded,
    /// The engine counts nothing while it follows many ways at once. This keeps that short.
    longest_text: u64,
    reach: Reach,
    most_far_reads: u64,
}

/// The bytes that a match took, then those of each group, if it took part.
pub type Groups = Vec<Option<Range<usize>>>;

impl Pattern {
    /// `bound` counts if it is below the limit. The error says what is wrong, without quoting the pattern.
    fn new(python_regex: &str, bound: u64, limits: &Limits) -> Result<Self, String> {
        let limit = limits.get(Limit::Backtracking);
        let bound = bound.min(limit);
        let Translation { regex, reach } = translate::translate(python_regex)?;
        Ok(Self {
            anywhere: compile(&regex, bound)?,
            whole: OnceLock::new(),
            exceeded: Exceeded { limit: Limit::Backtracking, bound },
            longest_text: bound.saturating_mul(READS_PER_STEP) / copies(python_regex).min(1 << 14),
            reach,
            most_far_reads: limit.saturating_mul(4 * READS_PER_STEP),
        })
    }

    /// How many bytes of a text its far-reading parts may read, in a match of so many backtracking steps.
    fn far_reads(&self, text: &str, steps: u64) -> u64 {
        let length = text.len() as u64;
        length.saturating_mul(match self.reach {
            Reach::Never => 0,
            Reach::EachStep => steps,
            Reach::EachCharacter => steps.saturating_add(length),
        })
    }

    /// Refuses a text that would cost too much uncounted work. [`Metered`] asks before each match.
    fn admit(&self, text: &str) -> Result<(), Exceeded> {
        let is_short = text.len() as u64 <= self.longest_text;
        let is_cheap = self.far_reads(text, self.exceeded.bound) <= self.most_far_reads;
        if is_short && is_cheap { Ok(()) } else { Err(self.exceeded) }
    }

    fn search(&self, text: &str) -> Result<bool, Exceeded> {
        self.anywhere.is_match(text).map_err(|_| self.exceeded)
    }

    fn full_match(&self, text: &str) -> Result<bool, Exceeded> {
        let anchored = || compile(&format!(r"\A(?:{})\z", self.anywhere.as_str()), self.exceeded.bound).ok();
        self.whole.get_or_init(anchored).as_ref().and_then(|whole| whole.is_match(text).ok()).ok_or(self.exceeded)
    }

    fn captures(&self, text: &str, from: usize) -> Result<Option<Groups>, Exceeded> {
        let found = self.anywhere.captures_from_pos(text, from).map_err(|_| self.exceeded)?;
        Ok(found.map(|groups| groups.iter().map(|group| group.map(|group| group.range())).collect()))
    }
}

fn is_too_large(error: &CompileError) -> bool {
    matches!(error, CompileError::InnerError(inner) if inner.size_limit().is_some())
}

fn compile(translated: &str, backtracking: u64) -> Result<Regex, String> {
    RegexBuilder::new(translated)
        .backtrack_limit(backtracking.try_into().unwrap_or(usize::MAX))
        .delegate_size_limit(COMPILED_SIZE)
        .build()
        .map_err(|error| match error {
            // Its position is one in the translation.
            fancy_regex::Error::ParseError(_, cause) => cause.to_string().to_lowercase(),
            fancy_regex::Error::CompileError(cause) if is_too_large(&cause) => {
                "its counts are too large; bound the length by a constraint of its own".to_owned()
            }
            other => other.to_string().to_lowercase(),
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pattern(text: &str) -> Result<Pattern, String> {
        Pattern::new(text, u64::MAX, &Limits::default())
    }

    #[test]
    fn syntax_is_read_as_python_reads_it() {
        for (regex, found, not_found) in [
            (r"^a$", "a\n", "a\n\n"),
            (r"(?m)^a$", "a\nb", "ab"),
            (r"a\Z", "a", "a\n"),
            (r"[a[]", "[", "]"),
            (r"[]a]", "]", "["),
            (r"[a&&b]", "&", "c"),
            (r"[+--]", ",", "."),
            (r"(?a)^[\w.]\d", "a1", "é1"),
            (r"^\w{1,255}$", "é", "-"),
            (r"^a{,2}b{x}", "b{x}", "aaab{x}"),
            (r"(?=x)*\<\101", "<A", "A"),
            (r"a(?:$)?(?:(?!b))+(?=c){2}", "ac", "ab"),
            ("(?x) a [ ] b # [comment", "a b", "ab"),
            (r"(?P<x>a)(b)(?P=x)\2", "abab", "abaa"),
        ] {
            let pattern = pattern(regex).unwrap_or_else(|error| panic!("{regex}: {error}"));
            assert_eq!((pattern.search(found), pattern.search(not_found)), (Ok(true), Ok(false)), "{regex}");
        }
    }

    #[test]
    fn full_match_tries_every_alternative() {
        let pattern = pattern("(?i)a|ab").unwrap();
        assert_eq!(["AB", "abc", "ab\n"].map(|text| pattern.full_match(text)), [Ok(true), Ok(false), Ok(false)]);
    }

    #[test]
    fn what_python_refuses_is_refused() {
        assert_eq!(
            ["(a", "[a", r"\p{L}", "[z-a]"].map(|regex| pattern(regex).unwrap_err()),
            [
                "a `(` is never closed",
                "a `[` is never closed",
                r"`\p` is no escape",
                "a range must run from a character to a later one"
            ]
        );
    }

    #[test]
    fn runaway_backtracking_stops() {
        let mut limits = Limits::default();
        limits.set(Limit::Backtracking, 1000);
        let found = Pattern::new(r"^(a|aa)+\1b", u64::MAX, &limits).unwrap().search(&("a".repeat(60) + "cb"));
        assert_eq!(found, Err(Exceeded { limit: Limit::Backtracking, bound: 1000 }));
    }
}
