//! Places inside a scalar: where its content starts, where its quotes close, and where a character of its value stands.

use std::str::Chars;

use saphyr_parser::ScalarStyle;

use super::Node;
use super::draft::BREAKS;
use crate::base::source::Span;

/// What follows a node's anchor and tag.
pub(super) fn after_properties(mut source: &str) -> &str {
    while source.starts_with(['&', '!', '#']) {
        let is_comment = source.starts_with('#');
        let ends = |character| matches!(character, '\n' | '\r') || !is_comment && matches!(character, ' ' | '\t');
        source = source.trim_start_matches(|character| !ends(character)).trim_ascii_start();
    }
    source
}

/// The length in bytes of the quoted scalar that `source` starts with, if its quote is closed.
pub(super) fn quoted_len(source: &str) -> Option<usize> {
    let bytes = source.as_bytes();
    let quote = *bytes.first()?;
    let mut at = 1;
    loop {
        match (quote, *bytes.get(at)?) {
            (b'"', b'\\') => at += 2,
            (b'\'', b'\'') if bytes.get(at + 1) == Some(&b'\'') => at += 2,
            (_, byte) if byte == quote => return Some(at + 1),
            _ => at += 1,
        }
    }
}

/// Whether saphyr took the end of `source` for a line break of `block`, the value of the scalar that reaches there.
pub(super) fn has_made_up_break(source: &str, block: &str) -> bool {
    fn last_line(text: &str) -> &str {
        text.rsplit(BREAKS).next().unwrap_or_default()
    }
    let last_indentation =
        |text: &str| last_line(text.trim_ascii_end()).bytes().take_while(|&byte| byte == b' ').count();
    let margin = last_indentation(source).saturating_sub(last_indentation(block)).max(1);
    let last = last_line(source);
    // A line that is blank just up to the margin counts only under `+`, which alone keeps empty lines.
    !last.trim_ascii().is_empty() || last.len() > margin || last.len() == margin && block.ends_with("\n\n")
}

/// Walks a file as the parser counts it.
#[derive(Clone)]
struct Reader<'s> {
    rest: Chars<'s>,
    line: u32,
    column: u32,
    index: u32,
}

impl Reader<'_> {
    fn peek(&self) -> Option<char> {
        self.rest.clone().next()
    }

    fn bump(&mut self) -> Option<char> {
        let character = self.rest.next()?;
        let ends_line = character == '\n' || character == '\r' && self.peek() != Some('\n');
        (self.line, self.column) = if ends_line { (self.line + 1, 1) } else { (self.line, self.column + 1) };
        self.index += 1;
        Some(character)
    }

    fn skip_while(&mut self, test: impl Fn(&Self) -> bool) {
        while test(self) && self.bump().is_some() {}
    }

    fn skip_blanks(&mut self) {
        self.skip_while(|reader| reader.peek().is_some_and(is_blank));
    }

    /// Passes the blanks that stand for nothing, or for other blanks, and stops at the next visible character.
    fn skip_to_visible(&mut self, style: ScalarStyle) {
        self.skip_blanks();
        while style == ScalarStyle::DoubleQuoted && self.escaped().is_some_and(is_blank) {
            self.skip_character(style);
            self.skip_blanks();
        }
    }

    /// The character that an escape here stands for, as far as it matters whether that is blank.
    fn escaped(&self) -> Option<char> {
        let mut rest = self.rest.as_str().strip_prefix('\\')?.chars();
        match rest.next()? {
            't' | 'n' | 'r' => Some(' '),
            letter @ ('x' | 'u' | 'U') => {
                char::from_u32(u32::from_str_radix(rest.as_str().get(..hex_digits(letter))?, 16).ok()?)
            }
            other => Some(other),
        }
    }

    /// Passes all that spells one character of the value.
    fn skip_character(&mut self, style: ScalarStyle) {
        let further = match (style, self.bump()) {
            (ScalarStyle::SingleQuoted, Some('\'')) => 1,
            (ScalarStyle::DoubleQuoted, Some('\\')) => self.bump().map_or(0, hex_digits),
            _ => 0,
        };
        for _ in 0..further {
            self.bump();
        }
    }
}

fn is_blank(character: char) -> bool {
    matches!(character, ' ' | '\t' | '\n' | '\r')
}

fn hex_digits(escape: char) -> usize {
    match escape {
        'x' => 2,
        'u' => 4,
        'U' => 8,
        _ => 0,
    }
}

impl Node<'_> {
    /// Where `len` characters of a scalar's value, from `offset` on, stand in `source`, the text that was parsed.
    ///
    /// Folding and indentation change only blanks, so the value's visible characters are paired with the source's.
    /// Blanks at either end of the stretch are left out. Anything but a scalar with text gives its own span.
    pub fn span_within(self, offset: usize, len: usize, source: &str) -> Span {
        let Some(text) = self.text().filter(|text| !text.trim_ascii().is_empty()) else { return self.span() };
        let visible = |start, count| text.chars().skip(start).take(count).filter(|&next| !is_blank(next)).count();
        let style = self.record().style;
        let mut reader = self.content(source);
        let pass = |reader: &mut Reader<'_>, count| {
            for _ in 0..count {
                reader.skip_to_visible(style);
                reader.skip_character(style);
            }
        };
        pass(&mut reader, visible(0, offset));
        let inside = visible(offset, len);
        if inside > 0 {
            reader.skip_to_visible(style);
        }
        let Reader { line, column, index, .. } = reader;
        pass(&mut reader, inside);
        Span { line, column, len: reader.index - index, ..self.span() }
    }

    /// A reader at the first character after the opening quote or the block's header.
    fn content(self, source: &str) -> Reader<'_> {
        let span = self.span();
        let mut reader = Reader { rest: source.chars(), line: 1, column: 1, index: 0 };
        reader.skip_while(|reader| (reader.line, reader.column) < (span.line, span.column));
        let left = after_properties(reader.rest.as_str()).len();
        reader.skip_while(|reader| reader.rest.as_str().len() > left);
        match self.record().style {
            ScalarStyle::Plain => {}
            ScalarStyle::SingleQuoted | ScalarStyle::DoubleQuoted => drop(reader.bump()),
            ScalarStyle::Literal | ScalarStyle::Folded => {
                let header = reader.line;
                reader.skip_while(|reader| reader.line == header);
            }
        }
        reader
    }
}
