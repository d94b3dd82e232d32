//! Says what a syntax error's likely cause is, in an author's words rather than a parser's.

use super::characters::{STRAIGHT_QUOTES, false_space, is_opening_curly_quote, misplaced_space};
use super::draft::{BREAKS, Draft, Spot};
use crate::base::diag::{Code, Diagnostic, message};
use crate::base::limits::{Limit, Limits};
use crate::base::source::Span;

/// saphyr counts open brackets in a byte.
const MOST_BRACKETS: u64 = 255;

const CLOSE_BRACKET: &str = "close the bracket above, or indent this line further";
const ALIGN: &str = "the keys of one map, and the dashes of one list, must start in the same column";
const QUOTE: &str = "put the text in quotes";

/// A part of saphyr's message, ours, and advice. The first row that fits counts.
const WORDINGS: &[(&str, &str, &str)] = &[
    ("indentation in quoted", "this quote is not closed before the indentation ends", "add the closing quote"),
    ("indentation for anchor", "this list is not indented enough", ALIGN),
    ("invalid indentation", "a bracket is still open at this line", CLOSE_BRACKET),
    ("illegal placement of ':'", "a bracket is still open at this key", "close the bracket above"),
    ("quoted scalar, found unexpected", "this quote is never closed", "add the closing quote"),
    ("trailing content after", "something follows the closing quote", "put all of the text inside one pair of quotes"),
    ("unknown escape", "this text has an unknown `\\` escape", "double the backslash, or use single quotes"),
    ("hexadecimal number", "an escape in this text lacks its digits", "double the backslash, or use single quotes"),
    ("invalid Unicode", "an escape in this text names no character", "write a character above U+FFFF as `\\U0001F600`"),
    (
        "mapping values are not allowed",
        "a key cannot end here",
        "if the colon is part of a text, put the text in quotes; otherwise check the indentation, and the colon of the key above",
    ),
    ("simple key expect", "this key lacks its `: `", "write `key: value`, with a space after the colon"),
    ("did not find expected key", "a key was expected here", ALIGN),
    ("expected '-' indicator", "a list item was expected here", ALIGN),
    (
        "sequence entries are not allowed",
        "a list cannot start here",
        "start each item on a line of its own, or put the text in quotes",
    ),
    ("expected ',' or ']'", "a `,` or `]` was expected here", "add it, or put text that holds brackets in quotes"),
    ("expected ',' or '}'", "a `,` or `}` was expected here", "add it, or put text that holds brackets in quotes"),
    ("misplaced bracket", "this bracket closes nothing", "remove it, or put the text in quotes"),
    ("expected node content", "a value was expected here", "look for a stray comma, or a bracket that is not closed"),
    (
        "unknown anchor",
        "this alias names no anchor above it",
        "define it first with `&`, or put text that starts with `*` in quotes",
    ),
    ("scanning an anchor or alias", "a name must follow `&` or `*`", QUOTE),
    ("a tag", "this tag is not well-formed", "put text that starts with `!` in quotes"),
    ("the handle wasn't", "this tag is not declared", "put text that starts with `!` in quotes"),
    ("mapping keys are not allowed", "text cannot start with `? `", QUOTE),
    ("scanning a directive", "a line cannot start with `%`", QUOTE),
    ("byte order mark", "a byte-order mark stands inside the file", "remove it; joining two files leaves one"),
    ("unexpected character", "text cannot start with this character", QUOTE),
    ("wrongly indented line", "this line is indented less than its block's first", "indent it as far as that line"),
    (
        "block scalar, did not find",
        "text cannot follow `|` or `>` on the same line",
        "move it to the next line, or put all in quotes",
    ),
    ("comment intercepting", "a comment interrupts a text of several lines", "check the indentation of the next line"),
    (
        "<document",
        "this does not continue what stands above it",
        "check its indentation, and the colon of the key above",
    ),
];

/// An error in saphyr's words, with how far the tree had come.
pub(super) struct SyntaxError {
    pub message: String,
    pub at: Spot,
    /// All before this index lies in scalars that were read and brackets that were closed.
    pub understood: usize,
    /// The innermost one that is known to be open.
    pub bracket: Option<Spot>,
}

impl SyntaxError {
    pub fn explain(&self, draft: &Draft<'_>, limits: &Limits) -> Diagnostic {
        let span = self.unfinished_key(draft).unwrap_or_else(|| draft.span(self.at, self.at.index + 1));
        if self.message.contains("recursion limit") {
            let message = message!("brackets are nested more than {MOST_BRACKETS} deep");
            return match limits.check(Limit::Depth, MOST_BRACKETS + 1) {
                Ok(()) => Diagnostic::error(Code::LimitExceeded, span, message),
                Err(exceeded) => Diagnostic::exceeded(exceeded, span),
            };
        }
        if let Some(cause) = self.wrong_character(draft) {
            return cause;
        }
        let error = match WORDINGS.iter().find(|(theirs, ..)| self.message.contains(theirs)) {
            Some(&(_, message, help)) => Diagnostic::error(Code::YamlSyntax, span, message).help(help),
            None => Diagnostic::error(Code::YamlSyntax, span, self.message.clone()),
        };
        match self.bracket {
            Some(bracket) => error.label(draft.span(bracket, bracket.index + 1), "the bracket opens here"),
            None => error,
        }
    }

    /// saphyr misses a key's colon only on a later line. The key starts the first line that was not understood.
    fn unfinished_key(&self, draft: &Draft<'_>) -> Option<Span> {
        if !self.message.contains("simple key expect") {
            return None;
        }
        let mut lines = lines_from(draft.text(), draft.offset(self.understood)).skip(1);
        lines.find_map(|(start, line)| {
            let indentation = line.find(|character: char| !character.is_ascii_whitespace())?;
            (!line[indentation..].starts_with('#')).then(|| draft.character_at(start + indentation))
        })
    }

    /// Looks for a tab, a false space, a curly quote or foreign markup between what was understood and the error.
    fn wrong_character(&self, draft: &Draft<'_>) -> Option<Diagnostic> {
        let text = draft.text();
        let content = text.trim_ascii_start();
        if content.starts_with("//") {
            return Some(slashes(draft, text.len() - content.len()));
        }
        let error = draft.offset(self.at.index);
        let first = text[..draft.offset(self.understood).min(error)].rfind(BREAKS).map_or(0, |last| last + 1);
        // saphyr places an error about a tab at the scalar before it.
        let blames_tab = self.message.split(' ').any(|word| word.starts_with("tab"));
        let last = if blames_tab { text.len() } else { error };
        lines_from(text, first).take_while(|&(start, _)| start <= last).find_map(|(start, line)| {
            let is_reached = start + line.len() > error;
            if let Some((offset, role)) = misplaced_space(line) {
                return Some(false_space(&line[offset..], role, draft.character_at(start + offset)));
            }
            let (offset, message, help) = match (indenting_tab(line), opening_curly_quote(line)) {
                _ if is_reached && line.starts_with("```") => (0, "a Markdown fence is no YAML", "remove this line"),
                _ if self.bracket.is_some() && line.trim_ascii_start().starts_with("//") => {
                    return Some(slashes(draft, start + line.find('/')?));
                }
                (Some(tab), _) if is_reached && (blames_tab || self.bracket.is_none()) => {
                    (tab, "a tab is used as indentation", "YAML indents with spaces only")
                }
                (_, Some(quote)) if is_reached && start + quote <= error => {
                    (quote, "curly quotes do not quote in YAML", STRAIGHT_QUOTES)
                }
                _ => return None,
            };
            Some(Diagnostic::error(Code::YamlSyntax, draft.character_at(start + offset), message).help(help))
        })
    }
}

fn slashes(draft: &Draft<'_>, offset: usize) -> Diagnostic {
    Diagnostic::error(Code::YamlSyntax, draft.character_at(offset), "`//` starts no comment in JSON or YAML")
        .help("remove the comment, or start it with `#`")
}

/// The lines from a byte offset on, each with its own offset.
fn lines_from(text: &str, first: usize) -> impl Iterator<Item = (usize, &str)> {
    text[first..]
        .split_inclusive(BREAKS)
        .scan(first, |next, line| Some((std::mem::replace(next, *next + line.len()), line)))
}

fn indenting_tab(line: &str) -> Option<usize> {
    let content = line.trim_ascii_start();
    line[..line.len() - content.len()].find('\t').filter(|_| !content.is_empty())
}

/// One that stands where a key or a value starts.
fn opening_curly_quote(line: &str) -> Option<usize> {
    let mut quotes = line.match_indices(is_opening_curly_quote).map(|(offset, _)| offset);
    quotes.find(|&offset| line[..offset].trim_ascii_end().chars().next_back().is_none_or(|last| ":-,[{".contains(last)))
}
