//! Regular expressions in Python's syntax, translated for `fancy-regex`.

use std::ops::Range;
use std::sync::OnceLock;

use fancy_regex::{Regex, RegexBuilder};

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
        let translated = Translator { rest: python_regex, ..Translator::default() }.run()?;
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
pub(super) fn copies(source: &str) -> u64 {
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

fn compile(translated: &str, backtracking: u64) -> Result<Regex, String> {
    RegexBuilder::new(translated)
        .backtrack_limit(backtracking.try_into().unwrap_or(usize::MAX))
        .delegate_size_limit(COMPILED_SIZE)
        .build()
        .map_err(|error| match error {
            // Its position is one in the translation.
            fancy_regex::Error::ParseError(_, cause) => cause.to_string().to_lowercase(),
            other => other.to_string().to_lowercase(),
        })
}

#[derive(Default)]
struct Translator<'a> {
    rest: &'a str,
    out: String,
    /// Where in `out` each open group starts.
    open: Vec<usize>,
    ascii: bool,
    verbose: bool,
    multi_line: bool,
}

/// What an escape or a member of a class stands for.
enum Piece {
    Literal(char),
    Syntax(String),
}

impl Piece {
    fn spelt(self) -> String {
        match self {
            Self::Literal(character) if character.is_alphanumeric() => character.into(),
            Self::Literal(character) => format!(r"\x{{{:x}}}", u32::from(character)),
            Self::Syntax(syntax) => syntax,
        }
    }
}

impl<'a> Translator<'a> {
    fn run(mut self) -> Result<String, String> {
        while let Some(character) = self.next() {
            let translated = match character {
                '\\' => self.escape(false)?.spelt(),
                '[' => self.class()?,
                '(' => self.open_group()?,
                ')' => self.close_group()?,
                '{' => self.repetition(),
                '$' if self.multi_line => r"(?:$|(?=\n\z))".into(),
                '$' => r"(?=\n?\z)".into(),
                '#' if self.verbose => {
                    self.take(usize::MAX, |character| character != '\n');
                    continue;
                }
                _ if self.verbose && character.is_ascii_whitespace() => continue,
                _ => character.into(),
            };
            self.out.push_str(&translated);
        }
        if self.open.is_empty() { Ok(self.out) } else { Err("a `(` is never closed".into()) }
    }

    fn next(&mut self) -> Option<char> {
        self.take(1, |_| true).chars().next()
    }

    fn take(&mut self, most: usize, wanted: impl Fn(char) -> bool) -> &'a str {
        let length = self.rest.chars().take(most).take_while(|&character| wanted(character)).map(char::len_utf8).sum();
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn open_group(&mut self) -> Result<String, String> {
        if self.eat("?#") {
            self.take(usize::MAX, |character| character != ')');
            return if self.eat(")") { Ok(String::new()) } else { Err("a comment is never closed".into()) };
        }
        self.open.push(self.out.len());
        if !self.eat("?") {
            return Ok("(".into());
        }
        let flags = self.take(usize::MAX, |character| "aimsux".contains(character));
        self.ascii |= flags.contains('a');
        self.verbose |= flags.contains('x');
        self.multi_line |= flags.contains('m');
        let kept = flags.replace(['a', 'u', 'x'], "");
        let nothing_left = kept.is_empty() && !flags.is_empty() && self.rest.starts_with(')');
        Ok(if nothing_left { "(?-x".into() } else { format!("(?{kept}") })
    }

    fn close_group(&mut self) -> Result<String, String> {
        let start = self.open.pop().ok_or("a `)` closes nothing")?;
        let looks_around = ["(?=", "(?!", "(?<=", "(?<!"].iter().any(|kind| self.out[start..].starts_with(kind));
        if looks_around && self.rest.starts_with(['*', '+', '?']) {
            // Only Python repeats a look-around, so give it an alternative that never matches.
            self.out.insert_str(start, "(?:");
            return Ok(r")|[^\s\S])".into());
        }
        Ok(")".into())
    }

    /// A brace that starts no repetition is text, and a missing lower bound is 0.
    fn repetition(&mut self) -> String {
        let before = self.rest;
        let bounds = self.take(usize::MAX, |character| character.is_ascii_digit() || character == ',');
        if !bounds.is_empty() && bounds.matches(',').count() <= 1 && self.eat("}") {
            return format!("{{{}{bounds}}}", if bounds.starts_with(',') { "0" } else { "" });
        }
        self.rest = before;
        r"\{".into()
    }

    /// Python's classes neither nest nor intersect, so `[`, `&&` and `--` in one are text.
    fn class(&mut self) -> Result<String, String> {
        let negation = if self.eat("^") { "^" } else { "" };
        let mut members = String::new();
        while members.is_empty() || !self.eat("]") {
            let low = self.member()?;
            if self.rest.starts_with("-]") || !self.eat("-") {
                members += &low.spelt();
                continue;
            }
            match (low, self.member()?) {
                (Piece::Literal(low), Piece::Literal(high)) if low <= high => {
                    members += &[low, high].map(|bound| Piece::Literal(bound).spelt()).join("-");
                }
                _ => return Err("a range must run from a character to a later one".into()),
            }
        }
        Ok(format!("[{negation}{members}]"))
    }

    fn member(&mut self) -> Result<Piece, String> {
        match self.next().ok_or("a `[` is never closed")? {
            '\\' => self.escape(true),
            character => Ok(Piece::Literal(character)),
        }
    }

    fn escape(&mut self, in_class: bool) -> Result<Piece, String> {
        let octal = self.rest.chars().take(3).take_while(|character| character.is_digit(8)).count();
        if octal == 3 || self.rest.starts_with('0') || (in_class && octal > 0) {
            return self.code_point(octal, 8);
        }
        let letter = self.next().ok_or("the pattern ends in a backslash")?;
        let syntax = |syntax: &str| Ok(Piece::Syntax(syntax.into()));
        match letter {
            'x' => self.code_point(2, 16),
            'u' => self.code_point(4, 16),
            'U' => self.code_point(8, 16),
            'd' | 'D' | 's' | 'S' | 'w' | 'W' if self.ascii => syntax(&ascii_class(letter)),
            'd' | 'D' | 's' | 'S' | 'w' | 'W' => syntax(&format!(r"\{letter}")),
            'A' | 'b' | 'B' | '1'..='9' if !in_class => syntax(&format!(r"\{letter}")),
            'Z' if !in_class => syntax(r"\z"),
            _ if letter.is_ascii_alphanumeric() => {
                control_character(letter).map(Piece::Literal).ok_or_else(|| format!(r"`\{letter}` is no escape"))
            }
            _ => Ok(Piece::Literal(letter)),
        }
    }

    fn code_point(&mut self, length: usize, radix: u32) -> Result<Piece, String> {
        let digits = self.take(length, |character| character.is_digit(radix));
        let code = u32::from_str_radix(digits, radix).ok().filter(|_| digits.len() == length);
        code.and_then(char::from_u32).map(Piece::Literal).ok_or_else(|| "an escape names no character".into())
    }
}

fn ascii_class(letter: char) -> String {
    let members = match letter.to_ascii_lowercase() {
        'd' => "0-9",
        's' => r"\t-\r\x20",
        _ => "0-9A-Za-z_",
    };
    format!("[{}{members}]", if letter.is_ascii_uppercase() { "^" } else { "" })
}

/// The character that a backslash and this letter stand for in Python.
pub fn control_character(letter: char) -> Option<char> {
    "abtnvfr".find(letter).map(|index| char::from(7 + index as u8))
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
