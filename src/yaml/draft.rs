//! The text that the parser sees: the file with some edits, and the way back from its places to the file's.
//!
//! No edit adds or removes a line break, and all that is added or removed is ASCII.

use std::borrow::Cow;
use std::cell::Cell;

use saphyr_parser::Marker;
use serde::de::IgnoredAny;

use crate::source::{FileId, Span};

/// A place in the draft, counted in characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Place {
    pub index: usize,
    /// From 1.
    pub line: usize,
    /// From 0.
    pub column: usize,
}

impl Place {
    /// Another place on the same line.
    pub fn at_column(self, column: usize) -> Self {
        Self { index: (self.index + column).saturating_sub(self.column), column, ..self }
    }
}

impl From<Marker> for Place {
    fn from(marker: Marker) -> Self {
        Self { index: marker.index(), line: marker.line(), column: marker.col() }
    }
}

/// Replaces `removed` characters at an index of the draft.
pub(super) struct Edit {
    pub index: usize,
    pub removed: usize,
    pub inserted: String,
}

/// One round of edits, as the stretches of the result that were inserted.
struct Shift {
    start: usize,
    end: usize,
    /// The index that `end` had before the round.
    end_before: usize,
}

pub(super) struct Draft<'t> {
    text: Cow<'t, str>,
    file: FileId,
    is_ascii: bool,
    is_json: bool,
    /// The last index that was asked for, with its byte offset. The next one is never far from it.
    cursor: Cell<(usize, usize)>,
    rounds: Vec<Vec<Shift>>,
}

impl<'t> Draft<'t> {
    pub fn new(text: &'t str, file: FileId) -> Self {
        let is_json = text.trim_start().starts_with(['{', '[']) && serde_json::from_str::<IgnoredAny>(text).is_ok();
        let is_ascii = text.is_ascii();
        Self { text: text.into(), file, is_ascii, is_json, cursor: Cell::default(), rounds: Vec::new() }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn file(&self) -> FileId {
        self.file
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
    pub fn span(&self, start: Place, end: usize) -> Span {
        let index = self.original(start.index);
        let column = index - self.original(start.index.saturating_sub(start.column)) + 1;
        let len = self.original(end).saturating_sub(index);
        Span { file: self.file, line: start.line as u32, column: column as u32, len: len as u32 }
    }

    /// Makes edits that are in order and do not overlap.
    pub fn edit(&mut self, edits: &[Edit]) {
        let mut text =
            String::with_capacity(self.text.len() + edits.iter().map(|edit| edit.inserted.len()).sum::<usize>());
        let (mut copied, mut written) = (0, 0);
        let mut shifts = Vec::new();
        for edit in edits {
            text += self.between(copied, edit.index);
            text += &edit.inserted;
            let start = written + edit.index - copied;
            (copied, written) = (edit.index + edit.removed, start + edit.inserted.len());
            shifts.push(Shift { start, end: written, end_before: copied });
        }
        text += self.from(copied);
        self.text = text.into();
        self.cursor.take();
        self.rounds.push(shifts);
    }

    fn original(&self, index: usize) -> usize {
        self.rounds.iter().rev().fold(index, |index, shifts| {
            let passed = &shifts[..shifts.partition_point(|shift| shift.start < index)];
            passed.last().map_or(index, |shift| shift.end_before + index.saturating_sub(shift.end))
        })
    }

    fn offset(&self, index: usize) -> usize {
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
