//! The text that the parser sees: the file with some edits, and the way back from its places to the file's.
//!
//! No edit adds or removes a line break.

use std::borrow::Cow;
use std::cell::Cell;
use std::ops::Range;

use saphyr_parser::Marker;

use super::json;
use crate::base::sort;
use crate::base::source::{FileId, Span};

pub(super) const BREAKS: [char; 2] = ['\n', '\r'];

/// A place in the draft, counted in characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Spot {
    pub index: usize,
    /// From 1.
    pub line: usize,
    /// From 0.
    pub column: usize,
}

impl Spot {
    const START: Self = Self { index: 0, line: 1, column: 0 };

    /// Another place on the same line.
    pub fn at_column(self, column: usize) -> Self {
        Self { index: (self.index + column).saturating_sub(self.column), column, ..self }
    }
}

impl From<Marker> for Spot {
    fn from(marker: Marker) -> Self {
        Self { index: marker.index(), line: marker.line(), column: marker.col() }
    }
}

pub(super) struct Edit {
    /// Bytes of the file.
    pub replaced: Range<usize>,
    pub inserted: String,
}

impl Edit {
    pub fn insert(offset: usize, text: impl Into<String>) -> Self {
        Self { replaced: offset..offset, inserted: text.into() }
    }
}

/// A stretch of the draft that an edit inserted.
struct Shift {
    start: usize,
    end: usize,
    /// The index in the file that `end` stands for.
    end_in_file: usize,
}

pub(super) struct Draft<'t> {
    text: Cow<'t, str>,
    file: FileId,
    is_ascii: bool,
    is_json: bool,
    /// The last index that was asked for, with its byte offset. The next one is never far from it.
    cursor: Cell<(usize, usize)>,
    shifts: Vec<Shift>,
}

impl<'t> Draft<'t> {
    /// The file as it is.
    pub fn new(text: &'t str, file: FileId) -> Self {
        let (is_ascii, is_json) = (text.is_ascii(), json::is_json(text));
        Self { text: text.into(), file, is_ascii, is_json, cursor: Cell::default(), shifts: Vec::new() }
    }

    /// The file with edits that do not overlap.
    pub fn edited<'e>(&self, edits: impl Iterator<Item = &'e Edit>) -> Draft<'_> {
        let mut edits = Vec::from_iter(edits);
        sort::by_key(&mut edits, |edit| (edit.replaced.start, edit.replaced.end));
        let (mut text, mut shifts) = (String::new(), Vec::with_capacity(edits.len()));
        let (mut copied, mut end, mut end_in_file) = (0, 0, 0);
        for Edit { replaced, inserted } in edits {
            let kept = &self.text[copied..replaced.start];
            text.extend([kept, inserted]);
            let start = end + kept.chars().count();
            end = start + inserted.chars().count();
            end_in_file += self.text[copied..replaced.end].chars().count();
            shifts.push(Shift { start, end, end_in_file });
            copied = replaced.end;
        }
        let text = if shifts.is_empty() { self.text().into() } else { (text + &self.text[copied..]).into() };
        Draft { text, cursor: Cell::default(), shifts, ..*self }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn file(&self) -> FileId {
        self.file
    }

    pub fn is_ascii(&self) -> bool {
        self.is_ascii
    }

    pub fn is_json(&self) -> bool {
        self.is_json
    }

    /// The text from an index on.
    pub fn from(&self, index: usize) -> &str {
        &self.text[self.offset(index)..]
    }

    pub fn between(&self, start: usize, end: usize) -> &str {
        let start = self.offset(start);
        &self.text[start..self.offset(end).max(start)]
    }

    /// The file's own span for a stretch of the draft.
    pub fn span(&self, start: Spot, end: usize) -> Span {
        let index = self.original(start.index);
        let column = index - self.original(start.index.saturating_sub(start.column)) + 1;
        let len = self.original(end).saturating_sub(index);
        Span { file: self.file, line: start.line as u32, column: column as u32, len: len as u32 }
    }

    /// The span of the one character at a byte offset. It reads all that lies before, so it is for errors only.
    pub fn character_at(&self, offset: usize) -> Span {
        let place = self.advance(Spot::START, 0..offset);
        self.span(place, place.index + 1)
    }

    /// The same for many offsets, which are in order.
    pub fn characters_at(&self, offsets: impl Iterator<Item = usize>) -> impl Iterator<Item = Span> {
        offsets.scan((Spot::START, 0), |(place, passed), offset| {
            (*place, *passed) = (self.advance(*place, *passed..offset), offset);
            Some(self.span(*place, place.index + 1))
        })
    }

    /// The place after some bytes that start at `from`.
    fn advance(&self, from: Spot, bytes: Range<usize>) -> Spot {
        let passed = &self.text[bytes];
        let breaks = passed.matches(BREAKS).count() - passed.matches("\r\n").count();
        let last_line = passed.chars().rev().take_while(|character| !BREAKS.contains(character)).count();
        let column = if breaks == 0 { from.column + last_line } else { last_line };
        Spot { index: from.index + passed.chars().count(), line: from.line + breaks, column }
    }

    /// The index in the file that an index of the draft stands for.
    pub fn original(&self, index: usize) -> usize {
        let passed = &self.shifts[..self.shifts.partition_point(|shift| shift.start < index)];
        passed.last().map_or(index, |shift| shift.end_in_file + index.saturating_sub(shift.end))
    }

    /// The byte offset of an index.
    pub fn offset(&self, index: usize) -> usize {
        if self.is_ascii {
            return index.min(self.text.len());
        }
        let (mut at, mut offset) = self.cursor.get();
        for character in self.text[offset..].chars().take(index.saturating_sub(at)) {
            (at, offset) = (at + 1, offset + character.len_utf8());
        }
        for character in self.text[..offset].chars().rev().take(at.saturating_sub(index)) {
            (at, offset) = (at - 1, offset - character.len_utf8());
        }
        self.cursor.set((at, offset));
        offset
    }
}
