//! Regular expressions in Python's syntax, whose matches are bounded.

mod metered;
mod translate;

use std::ops::Range;
use std::sync::OnceLock;

use fancy_regex::{CompileError, Regex, RegexBuilder};

pub use metered::Metered;
pub use translate::control_character;

use crate::limits::{Exceeded, Limit, Limits};

/// Room for `\w{1,255}`, where each `\w` holds all the letters of Unicode.
const COMPILED_SIZE: usize = 64 << 20;
/// How many characters the engine reads in the time of one backtracking step.
const READS_PER_STEP: u64 = 256;

/// A compiled pattern. Every match stops at [`Limit::Backtracking`].
#[derive(Clone, Debug)]
pub struct Pattern {
    anywhere: Regex,
    whole: OnceLock<Option<Regex>>,
    exceeded: Exceeded,
    /// The engine counts nothing while it reads ahead, or follows many ways at once. This keeps both short.
    longest_text: u64,
}

/// The bytes that a match took, then those of each group, if it took part.
pub type Groups = Vec<Option<Range<usize>>>;

impl Pattern {
    /// The error says what is wrong, without quoting the pattern.
    pub fn new(python_regex: &str, limits: &Limits) -> Result<Self, String> {
        let exceeded = Exceeded { limit: Limit::Backtracking, bound: limits.get(Limit::Backtracking) };
        let translated = translate::translate(python_regex)?;
        let longest_text = longest_text(python_regex, exceeded.bound.saturating_mul(READS_PER_STEP));
        Ok(Self { anywhere: compile(&translated, exceeded.bound)?, whole: OnceLock::new(), exceeded, longest_text })
    }

    fn admit<'t>(&self, text: &'t str) -> Result<&'t str, Exceeded> {
        if text.len() as u64 <= self.longest_text { Ok(text) } else { Err(self.exceeded) }
    }

    /// Whether it matches anywhere in the text, as `re.search` asks.
    pub fn search(&self, text: &str) -> Result<bool, Exceeded> {
        self.anywhere.is_match(self.admit(text)?).map_err(|_| self.exceeded)
    }

    /// Whether it can match the whole text, as `re.fullmatch` asks.
    pub fn full_match(&self, text: &str) -> Result<bool, Exceeded> {
        self.admit(text)?;
        let anchored = || compile(&format!(r"\A(?:{})\z", self.anywhere.as_str()), self.exceeded.bound).ok();
        self.whole.get_or_init(anchored).as_ref().and_then(|whole| whole.is_match(text).ok()).ok_or(self.exceeded)
    }

    /// The first match that starts at or after a byte. `re.match` finds the one from 0, if that starts at 0.
    pub fn captures(&self, text: &str, from: usize) -> Result<Option<Groups>, Exceeded> {
        let found = self.anywhere.captures_from_pos(self.admit(text)?, from).map_err(|_| self.exceeded)?;
        Ok(found.map(|groups| groups.iter().map(|group| group.map(|group| group.range())).collect()))
    }

    /// The name of each of [`Groups`], where it has one.
    pub fn group_names(&self) -> impl Iterator<Item = Option<&str>> {
        self.anywhere.capture_names()
    }
}

/// Roughly how often counted repetitions, such as `{1,255}`, copy what they repeat.
fn copies(source: &str) -> u64 {
    let bounds = source.split('{').skip(1).filter_map(|rest| rest.split('}').next()?.rsplit(',').next()?.parse().ok());
    let combine = if source.contains("){") { u64::saturating_mul } else { u64::saturating_add };
    bounds.fold(1, |copies, bound: u64| combine(copies, bound.max(1)))
}

/// The longest text on which a match surely reads no more than `reads` characters. Each copy may read all of it, and
/// a look-ahead may read the rest from each place.
fn longest_text(source: &str, reads: u64) -> u64 {
    let looks_far = ["(?=", "(?!", "(?>"].iter().any(|opening| source.contains(opening)) && source.contains(['*', '+']);
    if looks_far { reads.saturating_mul(4).isqrt() } else { reads / copies(source).min(1 << 14) }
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
        Pattern::new(text, &Limits::default())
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
        let found = Pattern::new(r"^(a|aa)+\1b", &limits).unwrap().search(&("a".repeat(60) + "cb"));
        assert_eq!(found, Err(Exceeded { limit: Limit::Backtracking, bound: 1000 }));
    }
}
