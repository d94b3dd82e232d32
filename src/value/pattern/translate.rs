//! Rewrites a regular expression from Python's syntax to that of `fancy-regex`.

use super::cost::{Gauge, Reach};

/// Always holds. The engine counts its steps only up to the last part of a pattern that needs backtracking. It runs the
/// rest uncounted, anew at each try, so such a pattern gets this as its last part.
const COUNTED_END: &str = r"(?![^\s\S])";

pub(super) struct Translation {
    pub regex: String,
    pub reach: Reach,
}

/// The error says what is wrong, without quoting the pattern.
pub(super) fn translate(python_regex: &str) -> Result<Translation, String> {
    Translator { rest: python_regex, ..Translator::default() }.run()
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
    /// Whether there is a `|` outside all groups.
    branches: bool,
    gauge: Gauge,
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
    fn run(mut self) -> Result<Translation, String> {
        while let Some(character) = self.next() {
            let translated = match character {
                '\\' => self.escape(false)?.spelt(),
                '[' => self.class()?,
                '(' => self.open_group()?,
                ')' => self.close_group()?,
                '{' => self.braces(),
                '*' | '+' | '?' => self.repetition(character.into()),
                '$' => self.line_end().into(),
                '#' if self.verbose => {
                    self.take(usize::MAX, |character| character != '\n');
                    continue;
                }
                _ if self.verbose && character.is_ascii_whitespace() => continue,
                _ => character.into(),
            };
            self.branches |= character == '|' && self.open.is_empty();
            self.out.push_str(&translated);
        }
        if !self.open.is_empty() {
            return Err("a `(` is never closed".into());
        }
        let regex = if self.gauge.backtracks { format!("(?:{}){COUNTED_END}", self.out) } else { self.out };
        Ok(Translation { regex, reach: self.gauge.reach })
    }

    /// Python's `$` also matches before a last line break. The engine needs no backtracking for a look-ahead that ends
    /// the whole pattern.
    fn line_end(&mut self) -> &'static str {
        self.gauge.backtracks |= self.multi_line || self.branches || !self.rest.is_empty();
        if self.multi_line { r"(?:$|(?=\n\z))" } else { r"(?=\n?\z)" }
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
        // A condition on a group, or a reference to one.
        self.gauge.backtracks |= self.rest.starts_with('(') || self.rest.starts_with("P=");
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
        let group = &self.out[start..];
        if looks_around(group) || group.starts_with("(?>") {
            self.gauge.atomic_part(start, self.out.len());
        }
        if self.rest.starts_with(['*', '+', '{']) {
            self.gauge.repeated_group(start);
        }
        if self.rest.starts_with(['*', '+', '?', '{']) && looks_around(group.trim_start_matches("(?:")) {
            // Only Python repeats a look-around, so give it an alternative that never matches.
            self.out.insert_str(start, "(?:");
            return Ok(r")|[^\s\S])".into());
        }
        Ok(")".into())
    }

    fn repetition(&mut self, sign: String) -> String {
        self.gauge.repetition(self.out.len(), self.rest.starts_with('+'));
        sign
    }

    /// A brace that starts no repetition is text, and a missing lower bound is 0.
    fn braces(&mut self) -> String {
        let before = self.rest;
        let bounds = self.take(usize::MAX, |character| character.is_ascii_digit() || character == ',');
        if !bounds.is_empty() && bounds.matches(',').count() <= 1 && self.eat("}") {
            let least = if bounds.starts_with(',') { "0" } else { "" };
            return self.repetition(format!("{{{least}{bounds}}}"));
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
        self.gauge.backtracks |= !in_class && letter.is_ascii_digit();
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

fn looks_around(group: &str) -> bool {
    ["(?=", "(?!", "(?<=", "(?<!"].iter().any(|opening| group.starts_with(opening))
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
