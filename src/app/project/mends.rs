//! Puts the mends of diagnostics into a text, and touches no other byte of it.

use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::api::Diagnostic;
use crate::base::limits::{Exceeded, Limits};
use crate::base::sort;
use crate::base::source::{FileId, LineIndex, Span};
use crate::base::work::{self, Meter};
use crate::syntax::yaml::{self, Document, Node};

/// What is to stand in place of some bytes. Neither holds a line break.
#[derive(Clone, PartialEq, Eq)]
pub struct Edit {
    pub bytes: Range<usize>,
    pub text: String,
}

/// The safe ones among the edits that the mends of the diagnostics in `text` ask for, [in order](in_order).
///
/// One is not safe where an alias shares the word with another place, or where the new key would meet or uncover another.
pub fn safe_edits(text: &str, diagnostics: &[&Diagnostic], limits: &Limits) -> Result<Vec<Edit>, Exceeded> {
    let lines = LineIndex::new(text);
    let asked = Vec::from_iter(diagnostics.iter().filter_map(|it| Some((&it.place, edit_of(&lines, it)?))));
    let parse = |text: &str| yaml::parse(text, FileId::ENTRY, limits, &mut Vec::new());
    let Some(before) = asked.first().and_then(|_| parse(text)) else { return Ok(Vec::new()) };
    let shared = shared_scalars(&before);
    let own = asked.into_iter().filter(|(place, _)| !shared.contains(&(place.line, place.column)));
    let edits = in_order(own.map(|(_, edit)| edit).collect());
    // All are tried at once, and those that fail together are tried by halves.
    let (mut safe, mut untried, mut meter) = (Vec::new(), vec![&edits[..]], Meter::new(limits));
    while let Some(edits) = untried.pop() {
        if parse(&edited(text, edits)).is_some_and(|after| differ_in(&before, &after, edits.len())) {
            safe.extend_from_slice(edits);
        } else if edits.len() > 1 {
            meter.spend(2 * work::PARSED_BYTE * text.len() as u64)?;
            let (first, second) = edits.split_at(edits.len() / 2);
            untried.extend([second, first]);
        }
    }
    Ok(safe)
}

/// The line and the column of each that an alias brings to a further place.
fn shared_scalars(document: &Document) -> FxHashSet<(u32, u32)> {
    let (mut pending, mut seen, mut shared) = (vec![document.root()], FxHashSet::default(), FxHashSet::default());
    while let Some(node) = pending.pop() {
        if node.text().is_some() && !seen.insert(node.id()) {
            shared.insert((node.span().line, node.span().column));
        }
        pending.extend(parts(node));
    }
    shared
}

fn parts(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.items().chain(node.entries().flat_map(<[Node<'_>; 2]>::from))
}

fn edit_of(lines: &LineIndex<&str>, Diagnostic { mend, place, .. }: &Diagnostic) -> Option<Edit> {
    let mend = mend.as_ref().filter(|_| place.line == place.end_line)?;
    let span =
        Span { file: FileId::ENTRY, line: place.line, column: place.column, len: place.end_column - place.column };
    let Range { start, end } = lines.bytes_of(span);
    let written = &lines.text()[start..end];
    let is_quoted = ['"', '\''].iter().any(|quote| written == format!("{quote}{}{quote}", mend.written));
    let bytes = if is_quoted { start + 1..end - 1 } else { start..end };
    (is_quoted || *written == *mend.written).then(|| Edit { bytes, text: mend.meant.to_string() })
}

/// Sorted, with one edit for each place. A place for which they disagree has none.
fn in_order(mut edits: Vec<Edit>) -> Vec<Edit> {
    sort::by_key(&mut edits, |edit| edit.bytes.start);
    let by_place = edits.chunk_by(|one, other| one.bytes.start == other.bytes.start);
    by_place.filter(|all| all.iter().all(|edit| *edit == all[0])).map(|all| all[0].clone()).collect()
}

/// `edits` are [in order](in_order).
pub fn edited(text: &str, edits: &[Edit]) -> String {
    let (mut result, mut done) = (String::with_capacity(text.len()), 0);
    for edit in edits {
        result.extend([&text[done..edit.bytes.start], &edit.text]);
        done = edit.bytes.end;
    }
    result + &text[done..]
}

/// Whether two trees have the same shape, and just so many scalars are written differently, each use by an alias counted.
fn differ_in(old: &Document, new: &Document, scalars: usize) -> bool {
    let (mut pairs, mut differing) = (vec![(old.root(), new.root())], 0);
    while let Some((old, new)) = pairs.pop() {
        if (old.shape(), old.len()) != (new.shape(), new.len()) {
            return false;
        }
        differing += usize::from((old.text(), old.is_plain()) != (new.text(), new.is_plain()));
        pairs.extend(parts(old).zip(parts(new)));
    }
    differing == scalars
}
