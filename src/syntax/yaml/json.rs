//! Readies JSON for a YAML parser.

use serde::de::IgnoredAny;

use super::draft::{BREAKS, Draft, Edit};

/// The length of `\ud83d`.
const ESCAPE_LEN: usize = 6;

/// The words that Python's `json` reads beyond the standard's.
pub(super) const NAMED_FLOATS: [(&str, f64); 3] =
    [("-Infinity", f64::NEG_INFINITY), ("Infinity", f64::INFINITY), ("NaN", f64::NAN)];

pub(super) fn is_json(text: &str) -> bool {
    let is_standard = |text: &str| serde_json::from_str::<IgnoredAny>(text).is_ok();
    let without_named_floats =
        || NAMED_FLOATS.iter().fold(text.to_owned(), |text, (word, _)| text.replace(word, " 0 "));
    text.trim_start().starts_with(['{', '[']) && (is_standard(text) || is_standard(&without_named_floats()))
}

pub(super) fn edits(draft: &Draft<'_>) -> Vec<Edit> {
    let pairs = if draft.is_json() { surrogate_pairs(draft.text(), 0) } else { Vec::new() };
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

/// YAML spells JSON's `\ud83d\ude00` as `\U0001f600`. The text lies at the offset `start` in its file.
pub(super) fn surrogate_pairs(text: &str, start: usize) -> Vec<Edit> {
    let mut edits = Vec::new();
    let mut passed = 0;
    for (at, _) in text.match_indices('\\') {
        if at < passed {
            continue;
        }
        passed = at + 2;
        if let Some(pair) = surrogate_pair(&text[at..]) {
            passed = at + 2 * ESCAPE_LEN;
            edits.push(Edit { replaced: start + at..start + passed, inserted: format!("\\U{:08x}", u32::from(pair)) });
        }
    }
    edits
}

fn surrogate_pair(text: &str) -> Option<char> {
    let unit = |start| u16::from_str_radix(text.get(start..start + ESCAPE_LEN)?.strip_prefix("\\u")?, 16).ok();
    char::decode_utf16([unit(0)?, unit(ESCAPE_LEN)?]).next()?.ok().filter(|character| character.len_utf16() == 2)
}
