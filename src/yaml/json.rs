//! Readies JSON for a YAML parser.

use super::draft::{BREAKS, Draft, Edit};

/// The length of `\ud83d`.
const ESCAPE_LEN: usize = 6;

pub(super) fn edits(draft: &Draft<'_>) -> Vec<Edit> {
    let pairs = if draft.is_json() { surrogate_pairs(draft.text()) } else { Vec::new() };
    document_marker(draft).into_iter().chain(pairs).collect()
}

/// A bracket that starts a line might start a key, so saphyr holds every token back until it closes, which takes
/// thirty times the file's size. After `---` it cannot be a key.
fn document_marker(draft: &Draft<'_>) -> Option<Edit> {
    let content = draft.text().trim_ascii_start();
    let blanks = &draft.text()[..draft.text().len() - content.len()];
    let line_start = blanks.rfind(BREAKS).map_or(0, |last| last + 1);
    (draft.is_json() || content.starts_with('{')).then(|| Edit::insert(line_start, "--- "))
}

/// YAML spells JSON's `\ud83d\ude00` as `\U0001f600`.
fn surrogate_pairs(text: &str) -> Vec<Edit> {
    let mut edits = Vec::new();
    let (mut rest, mut index) = (text, 0);
    while let Some(offset) = rest.find('\\') {
        index += rest[..offset].chars().count();
        let pair = surrogate_pair(&rest[offset..]);
        let len = if pair.is_some() { 2 * ESCAPE_LEN } else { 2 };
        edits.extend(pair.map(|pair| Edit { index, removed: len, inserted: format!("\\U{:08x}", u32::from(pair)) }));
        (rest, index) = (rest.get(offset + len..).unwrap_or_default(), index + len);
    }
    edits
}

fn surrogate_pair(text: &str) -> Option<char> {
    let unit = |start| u16::from_str_radix(text.get(start..start + ESCAPE_LEN)?.strip_prefix("\\u")?, 16).ok();
    char::decode_utf16([unit(0)?, unit(ESCAPE_LEN)?]).next()?.ok().filter(|character| character.len_utf16() == 2)
}
