//! Finds what may be a secret in a template that has no tree, because it does not decode or parse.
//!
//! Which default is a secret's cannot be told there, so all of them count.

use super::{FileId, LineIndex, Span};

/// What follows `key` and its colon, the first time that it stands in `text` as a key of YAML or JSON.
fn after_key<'t>(text: &'t str, key: &str) -> Option<&'t str> {
    let mut rests = text.match_indices(key).map(|(offset, _)| &text[offset + key.len()..]);
    rests.find_map(|rest| rest.trim_start_matches(['"', '\'', ' ']).strip_prefix(':'))
}

pub(super) fn may_hide_parameters(text: &str) -> bool {
    after_key(text, "hidden").is_some()
}

/// For each such key: the rest of its line, and the lines that continue it.
pub(super) fn values_of(key: &str, text: &str, file: FileId) -> Vec<Span> {
    let mut spans = Vec::new();
    let mut key_indentation = None;
    let lines = LineIndex::new(text);
    for line in (1..).map_while(|number| lines.line(number)).filter(|line| !text[line.clone()].trim().is_empty()) {
        let whole = &text[line.clone()];
        let content = whole.trim_start();
        let indentation = whole.len() - content.len();
        let continues = |key| indentation > key || (indentation == key && content.starts_with('-'));
        let secret = if key_indentation.is_some_and(continues) {
            Some(content)
        } else {
            let value = after_key(content, key).map(str::trim_start);
            key_indentation = value.map(|_| indentation);
            value
        };
        spans.extend(secret.map(|secret| lines.span(file, line.end - secret.len()..line.end)));
    }
    spans
}
