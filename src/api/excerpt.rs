//! Quotes the line of a span so that it is safe to show: short, printable, and without secrets.
//!
//! Offsets count characters. After one pass over the file, a quotation costs the same however long its line is.

use std::ops::Range;
use std::sync::Arc;

use crate::base::printable::is_unprintable;
use crate::base::sort;
use crate::base::source::{LineIndex, Span};

/// The most characters that are quoted on either side of a span, and of the span itself.
const MARGIN: usize = 80;
const MASK: &str = "***";
const ELLIPSIS: char = '…';

/// The first line of a span, in three parts.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Excerpt {
    pub before: String,
    pub marked: String,
    pub after: String,
}

/// One file's text, indexed.
pub struct Lines {
    index: LineIndex<Arc<str>>,
    /// Sorted, and apart from each other.
    secrets: Vec<Range<usize>>,
}

impl Lines {
    pub fn new(text: Arc<str>, concealed: &[Span]) -> Self {
        let mut indexed = Self { index: LineIndex::new(text), secrets: Vec::new() };
        indexed.secrets = merged(concealed.iter().filter_map(|span| Some(indexed.find(*span)?.1)).collect());
        indexed
    }

    /// The span's first line, and the span.
    fn find(&self, span: Span) -> Option<(Range<usize>, Range<usize>)> {
        if self.index.text().is_empty() {
            return None;
        }
        let bytes = self.index.line(span.line)?;
        let line = self.index.characters_before(bytes.start)..self.index.characters_before(bytes.end);
        let start = (line.start + span.column.saturating_sub(1) as usize).min(line.end);
        Some((line, start..start + span.len as usize))
    }

    /// The line and column just after `span`.
    pub fn end_of(&self, span: Span) -> (u32, u32) {
        match self.find(span) {
            Some((_, range)) if !range.is_empty() => {
                (span.line, span.column).max(self.index.position(self.index.byte_after(range.end)))
            }
            _ => (span.line, span.column),
        }
    }

    pub fn starts_in_secret(&self, span: Span) -> bool {
        self.find(span).is_some_and(|(_, range)| self.is_secret(range.start))
    }

    pub fn quote(&self, span: Span) -> Option<Excerpt> {
        let (line, range) = self.find(span)?;
        let end = range.end.min(line.end);
        let shown =
            range.start.saturating_sub(MARGIN).max(line.start)..(end.min(range.start + MARGIN) + MARGIN).min(line.end);
        let end = end.min(shown.end);
        let mut excerpt = Excerpt {
            before: self.show(shown.start..range.start),
            marked: self.show(range.start..end),
            after: self.show(end..shown.end),
        };
        if shown.start > line.start {
            excerpt.before.insert(0, ELLIPSIS);
        }
        excerpt.after.extend((shown.end < line.end).then_some(ELLIPSIS));
        Some(if span.file.is_data() { excerpt.without_other_values() } else { excerpt })
    }

    fn show(&self, range: Range<usize>) -> String {
        let from = &self.index.text()[self.index.byte_after(range.start)..];
        let mut shown = String::new();
        let mut was_secret = false;
        for (offset, letter) in range.clone().zip(from.chars()) {
            let is_secret = self.is_secret(offset);
            match letter {
                _ if is_secret => shown.push_str(if was_secret { "" } else { MASK }),
                _ if letter != '\t' && is_unprintable(letter) => shown.push(char::REPLACEMENT_CHARACTER),
                _ => shown.push(letter),
            }
            was_secret = is_secret;
        }
        shown
    }

    fn is_secret(&self, offset: usize) -> bool {
        let next = self.secrets.partition_point(|secret| secret.end <= offset);
        self.secrets.get(next).is_some_and(|secret| secret.contains(&offset))
    }
}

impl Excerpt {
    /// Keeps the span and the line's own key. In inputs, state or an environment, any other text may be a secret that
    /// nothing marks as one, because its name is misspelt or the file does not parse.
    fn without_other_values(self) -> Self {
        let elided = |text: &str| if text.trim().is_empty() { text.to_owned() } else { format!(" {ELLIPSIS} ") };
        let is_key = |text: &str| !text.contains(['{', '[', ',', ELLIPSIS]);
        let before = match self.before.split_once(": ") {
            Some((key, rest)) if is_key(key) && rest.trim().is_empty() => self.before.clone(),
            Some((key, rest)) if is_key(key) => format!("{key}:{}", elided(rest)),
            _ => elided(&self.before),
        };
        let colon = if self.after.starts_with(':') { ":" } else { "" };
        Self { before, after: format!("{colon}{}", elided(&self.after[colon.len()..]).trim_end()), marked: self.marked }
    }
}

fn merged(mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    sort::by_key(&mut ranges, |range| range.start);
    ranges.dedup_by(|next, kept| {
        let overlaps = next.start <= kept.end;
        if overlaps {
            kept.end = kept.end.max(next.end);
        }
        overlaps
    });
    ranges
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::source::FileId;

    fn span(line: u32, column: u32, len: u32) -> Span {
        Span { file: FileId::ENTRY, line, column, len }
    }

    fn quoted(text: &str, at: Span, concealed: &[Span]) -> String {
        let Excerpt { before, marked, after } = Lines::new(text.into(), concealed).quote(at).unwrap();
        format!("{before}<{marked}>{after}")
    }

    #[test]
    fn counts_characters_and_every_kind_of_line_break() {
        let text = "a: é\r\nß: [ü,\r\n  x]\rc: d";
        assert_eq!(quoted(text, span(2, 4, 9), &[]), "ß: <[ü,>");
        assert_eq!(Lines::new(text.into(), &[]).end_of(span(2, 4, 9)), (3, 5));
        assert_eq!(quoted(text, span(4, 4, 1), &[]), "c: <d>");
    }

    #[test]
    fn clips_a_long_line_around_the_span() {
        let text = format!("{0}here{0}", "é".repeat(5000));
        assert_eq!(quoted(&text, span(1, 5001, 4), &[]), format!("…{0}<here>{0}…", "é".repeat(MARGIN)));
    }

    #[test]
    fn masks_a_secret_on_each_of_its_lines_and_hides_its_length() {
        let (text, secret) = ("key: 'first\n  second' # x", [span(1, 6, 16)]);
        assert_eq!(quoted(text, span(1, 1, 3), &secret), "<key>: ***");
        assert_eq!(quoted(text, span(2, 13, 1), &secret), "*** # <x>");
    }

    #[test]
    fn replaces_what_a_terminal_would_obey() {
        assert_eq!(quoted("a\x1b[2J\u{202e}b", span(1, 1, 1), &[]), "<a>\u{fffd}[2J\u{fffd}b");
    }

    #[test]
    fn shows_no_other_value_of_a_data_file() {
        let at = |column, len| Span { file: FileId::data(0), ..span(1, column, len) };
        assert_eq!(quoted("  pasword: hunter2", at(3, 7), &[]), "  <pasword>: …");
        assert_eq!(quoted("port: abc", at(7, 3), &[]), "port: <abc>");
        assert_eq!(quoted("password: hun\"ter2", at(14, 1), &[]), "password: … <\"> …");
        assert_eq!(quoted("{password: hunter2, port: abc}", at(27, 3), &[]), " … <abc> …");
    }
}
