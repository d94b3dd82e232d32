//! The text that the parser sees: the file with some edits, and the way back from its places to the file's.
//!
//! No edit adds or removes a line break, and all that is added or removed is ASCII.

use std::borrow::Cow;
use std::cell::Cell;

use saphyr_parser::Marker;
use serde::de::IgnoredAny;

use crate::source::{FileId, Span};

pub(super) const BREAKS: [char; 2] = ['\n', '\r'];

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

impl Edit {
    pub fn insert(index: usize, text: &str) -> Self {
        Self { index, removed: 0, inserted: text.into() }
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
    file_text: &'t str,
    text: Cow<'t, str>,
    file: FileId,
    is_ascii: bool,
    is_json: bool,
    /// The last index that was asked for, with its byte offset. The next one is never far from it.
    cursor: Cell<(usize, usize)>,
    shifts: Vec<Shift>,
}

impl<'t> Draft<'t> {
    pub fn new(text: &'t str, file: FileId) -> Self {
        let is_json = text.trim_start().starts_with(['{', '[']) && serde_json::from_str::<IgnoredAny>(text).is_ok();
        let is_ascii = text.is_ascii();
        Self {
            file_text: text,
            text: text.into(),
            file,
            is_ascii,
            is_json,
            cursor: Cell::default(),
            shifts: Vec::new(),
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The text without any edit.
    pub fn file_text(&self) -> &str {
        self.file_text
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
    pub fn span(&self, start: Place, end: usize) -> Span {
        let index = self.original(start.index);
        let column = index - self.original(start.index.saturating_sub(start.column)) + 1;
        let len = self.original(end).saturating_sub(index);
        Span { file: self.file, line: start.line as u32, column: column as u32, len: len as u32 }
    }

    /// The place at a byte offset. It reads all that lies before, so it is for errors only.
    pub fn place(&self, offset: usize) -> Place {
        let before = &self.text[..offset];
        Place {
            index: before.chars().count(),
            line: 1 + before.matches(BREAKS).count() - before.matches("\r\n").count(),
            column: before.chars().rev().take_while(|character| !BREAKS.contains(character)).count(),
        }
    }

    /// The span of the one character at a byte offset.
    pub fn character_at(&self, offset: usize) -> Span {
        let place = self.place(offset);
        self.span(place, place.index + 1)
    }

    /// Makes edits that are in order, and overlap neither each other nor earlier ones.
    pub fn edit(&mut self, edits: &[Edit]) {
        let mut text = String::with_capacity(self.text.len());
        let mut shifts = Vec::new();
        let mut earlier = self.shifts.iter().peekable();
        let (mut copied, mut written) = (0, 0);
        for edit in edits.iter().map(Some).chain([None]) {
            let moved = |index| index - copied + written;
            while let Some(shift) = earlier.next_if(|shift| edit.is_none_or(|edit| shift.start < edit.index)) {
                shifts.push(Shift { start: moved(shift.start), end: moved(shift.end), ..*shift });
            }
            let Some(edit) = edit else { break };
            text += self.between(copied, edit.index);
            text += &edit.inserted;
            let start = moved(edit.index);
            (copied, written) = (edit.index + edit.removed, start + edit.inserted.len());
            shifts.push(Shift { start, end: written, end_in_file: self.original(copied) });
        }
        text += self.from(copied);
        (self.text, self.shifts) = (text.into(), shifts);
        self.cursor.take();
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
