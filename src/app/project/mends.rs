//! Puts the mends of diagnostics into a text, and touches no other byte of it.

use std::ops::Range;

use crate::api::Diagnostic;
use crate::base::limits::Limits;
use crate::base::sort;
use crate::base::source::{FileId, LineIndex, Span};
use crate::syntax::yaml::{self, Document, Node};

/// What is to stand in place of some bytes. Neither holds a line break.
#[derive(Clone, PartialEq, Eq)]
pub struct Edit {
    pub bytes: Range<usize>,
    pub text: String,
}

/// For each of the diagnostics, which lie in `text`, the edit that its mend asks for if that is safe.
///
/// It is not where an alias shares the word with another place, or where the new key would meet or uncover another.
pub fn safe_edits(text: &str, diagnostics: &[&Diagnostic], limits: &Limits) -> Vec<Option<Edit>> {
    let lines = LineIndex::new(text);
    let mut edits = Vec::from_iter(diagnostics.iter().map(|diagnostic| edit_of(&lines, diagnostic)));
    let parse = |text: &str| yaml::parse(text, FileId::ENTRY, limits, &mut Vec::new());
    let before = edits.iter().any(Option::is_some).then(|| parse(text)).flatten();
    let is_safe = |edits: Vec<Edit>| {
        let edits = in_order(edits);
        before.as_ref().zip(parse(&edited(text, &edits))).is_some_and(|(old, new)| differ_in(old, &new, edits.len()))
    };
    if !is_safe(edits.iter().flatten().cloned().collect()) {
        edits.iter_mut().for_each(|edit| drop(edit.take_if(|edit| !is_safe(vec![edit.clone()]))));
    }
    edits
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
pub fn in_order(mut edits: Vec<Edit>) -> Vec<Edit> {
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
fn differ_in<'d>(old: &'d Document, new: &'d Document, scalars: usize) -> bool {
    let parts = |node: Node<'d>| node.items().chain(node.entries().flat_map(<[Node<'d>; 2]>::from));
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
