//! Converts between the bytes of a text, its characters, and its lines and columns.
//!
//! After one pass over the text, a conversion costs the same however long its line is. A place past the end of a line
//! or of the text counts as that end.

use std::ops::{Deref, Range};

use super::{FileId, Span};

/// Every so many characters, the byte offset is remembered.
const STRIDE: usize = 128;

/// A line ends at `\n`, `\r\n` or `\r`, as in YAML.
pub struct LineIndex<T> {
    text: T,
    /// In bytes, without the line breaks. There is at least one.
    lines: Vec<Range<usize>>,
    /// There is at least one.
    strides: Vec<usize>,
}

impl<T: Deref<Target = str>> LineIndex<T> {
    pub fn new(text: T) -> Self {
        let (mut lines, mut start) = (Vec::new(), 0);
        for offset in memchr::memchr2_iter(b'\r', b'\n', text.as_bytes()) {
            if text[offset..].starts_with('\r') || !text[..offset].ends_with('\r') {
                lines.push(start..offset);
            }
            start = offset + 1;
        }
        lines.push(start..text.len());
        let strides = if text.is_ascii() {
            (0..=text.len()).step_by(STRIDE).collect()
        } else {
            text.char_indices().map(|(offset, _)| offset).chain([text.len()]).step_by(STRIDE).collect()
        };
        Self { text, lines, strides }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn line_count(&self) -> u32 {
        self.lines.len() as u32
    }

    /// The bytes of a line, which counts from 1, without its line break.
    pub fn line(&self, number: u32) -> Option<Range<usize>> {
        self.lines.get((number as usize).checked_sub(1)?).cloned()
    }

    pub fn characters_before(&self, byte: usize) -> usize {
        let byte = self.text.floor_char_boundary(byte);
        let stride = self.strides.partition_point(|start| *start <= byte) - 1;
        stride * STRIDE + self.text[self.strides[stride]..byte].chars().count()
    }

    /// The byte that follows so many characters.
    pub fn byte_after(&self, characters: usize) -> usize {
        let start = self.strides.get(characters / STRIDE).copied().unwrap_or(self.text.len());
        let within = self.text[start..].char_indices().nth(characters % STRIDE);
        within.map_or(self.text.len(), |(offset, _)| start + offset)
    }

    /// The line and column of a byte, both from 1.
    pub fn position(&self, byte: usize) -> (u32, u32) {
        let number = self.lines.partition_point(|line| line.start <= byte);
        let line = &self.lines[number - 1];
        let column = self.characters_before(byte.min(line.end)) - self.characters_before(line.start) + 1;
        (number as u32, column as u32)
    }

    /// The bytes of a span in this text.
    pub fn bytes_of(&self, span: Span) -> Range<usize> {
        let line = self.line(span.line).map_or(self.text.len(), |line| line.start);
        let start = self.characters_before(line) + span.column.saturating_sub(1) as usize;
        self.byte_after(start)..self.byte_after(start + span.len as usize)
    }

    pub fn span(&self, file: FileId, bytes: Range<usize>) -> Span {
        let (line, column) = self.position(bytes.start);
        let len = self.characters_before(bytes.end).saturating_sub(self.characters_before(bytes.start));
        Span { file, line, column, len: len as u32 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_line_break_counts_once() {
        let index = LineIndex::new("é\r\nb\rc\n");
        let positions = [0, 2, 3, 4, 6, 8, 99].map(|byte| index.position(byte));
        assert_eq!(positions, [(1, 1), (1, 2), (1, 2), (2, 1), (3, 1), (4, 1), (4, 1)]);
        assert_eq!([0, 1, 4, 5].map(|number| index.line(number)), [None, Some(0..2), Some(8..8), None]);
    }

    #[test]
    fn bytes_and_characters_convert_both_ways_in_a_long_line() {
        let text = "aé€😀".repeat(STRIDE);
        let index = LineIndex::new(&*text);
        for (characters, (byte, _)) in text.char_indices().chain([(text.len(), ' ')]).enumerate() {
            assert_eq!((index.characters_before(byte), index.byte_after(characters)), (characters, byte));
        }
        assert_eq!(index.byte_after(usize::MAX), text.len());
    }
}
