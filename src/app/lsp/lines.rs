//! Converts between the compiler's places (characters, from 1), the protocol's (UTF-16 units, from 0) and bytes.

use std::ops;

use gen_lsp_types::{Position, Range};

use crate::base::source::{LineIndex, Span};

pub const BYTE_ORDER_MARK: char = '\u{feff}';

/// A place past the end of a line or of the text counts as that end.
pub struct Lines<'t> {
    index: LineIndex<&'t str>,
}

impl<'t> Lines<'t> {
    pub fn new(text: &'t str) -> Self {
        Self { index: LineIndex::new(text) }
    }

    /// The bytes of a line, which counts from 0.
    pub fn line(&self, line: u32) -> ops::Range<usize> {
        let end = self.index.text().len();
        self.index.line(line.saturating_add(1)).unwrap_or(end..end)
    }

    pub fn offset(&self, position: Position) -> usize {
        let (line, mut units) = (self.line(position.line), 0);
        let past = self.index.text()[line.clone()].char_indices().find(|(_, letter)| {
            units += letter.len_utf16();
            units > position.character as usize
        });
        past.map_or(line.end, |(offset, _)| line.start + offset)
    }

    /// The compiler's line and column of a byte.
    pub fn place(&self, offset: usize) -> (u32, u32) {
        let (line, column) = self.index.position(offset);
        let has_mark = self.index.text()[self.line(line - 1)].starts_with(BYTE_ORDER_MARK);
        (line, (column - u32::from(has_mark)).max(1))
    }

    pub fn position(&self, (line, column): (u32, u32)) -> Position {
        let line = line.clamp(1, self.index.line_count()) - 1;
        let text = &self.index.text()[self.line(line)];
        let letters = column.saturating_sub(1) as usize + usize::from(text.starts_with(BYTE_ORDER_MARK));
        Position { line, character: text.chars().take(letters).map(char::len_utf16).sum::<usize>() as u32 }
    }

    /// The part of a span that lies in its first line.
    pub fn range(&self, Span { line, column, len, .. }: Span) -> Range {
        Range { start: self.position((line, column)), end: self.position((line, column.saturating_add(len))) }
    }
}
