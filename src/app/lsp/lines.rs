//! Converts between the compiler's places (characters, from 1), the protocol's (UTF-16 units, from 0) and bytes.

use std::ops;

use gen_lsp_types::{Position, Range};

use crate::base::source::Span;

const BYTE_ORDER_MARK: char = '\u{feff}';

/// A place past the end of a line or of the text counts as that end.
pub struct Lines<'t> {
    text: &'t str,
    /// In bytes, without the line breaks. There is at least one.
    lines: Vec<ops::Range<usize>>,
}

impl<'t> Lines<'t> {
    pub fn new(text: &'t str) -> Self {
        let (mut lines, mut start) = (Vec::new(), 0);
        for (offset, found) in text.match_indices(['\r', '\n']) {
            if found == "\r" || !text[..offset].ends_with('\r') {
                lines.push(start..offset);
            }
            start = offset + 1;
        }
        lines.push(start..text.len());
        Self { text, lines }
    }

    /// The bytes of a line, which counts from 0.
    pub fn line(&self, line: u32) -> ops::Range<usize> {
        self.lines.get(line as usize).cloned().unwrap_or(self.text.len()..self.text.len())
    }

    pub fn offset(&self, position: Position) -> usize {
        let (line, mut units) = (self.line(position.line), 0);
        let past = self.text[line.clone()].char_indices().find(|(_, letter)| {
            units += letter.len_utf16();
            units > position.character as usize
        });
        past.map_or(line.end, |(offset, _)| line.start + offset)
    }

    /// The compiler's line and column of a byte.
    pub fn place(&self, offset: usize) -> (u32, u32) {
        let line = self.lines.partition_point(|line| line.start <= offset);
        let before = self.text[self.lines[line - 1].start..offset].trim_start_matches(BYTE_ORDER_MARK);
        (line as u32, before.chars().count() as u32 + 1)
    }

    pub fn position(&self, (line, column): (u32, u32)) -> Position {
        let line = line.clamp(1, self.lines.len() as u32) - 1;
        let text = &self.text[self.line(line)];
        let letters = column.saturating_sub(1) as usize + usize::from(text.starts_with(BYTE_ORDER_MARK));
        Position { line, character: text.chars().take(letters).map(char::len_utf16).sum::<usize>() as u32 }
    }

    /// The part of a span that lies in its first line.
    pub fn range(&self, Span { line, column, len, .. }: Span) -> Range {
        Range { start: self.position((line, column)), end: self.position((line, column.saturating_add(len))) }
    }
}
