//! Keeps users' text from acting on a terminal, or flooding it.

/// Whether a terminal might obey `letter` rather than show it: a control, a line separator, or a change of direction.
pub fn is_unprintable(letter: char) -> bool {
    letter.is_control()
        || matches!(letter, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `text` on one line, with an escape for each unprintable character.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for letter in text.chars() {
        if is_unprintable(letter) { shown.extend(letter.escape_default()) } else { shown.push(letter) }
    }
    shown
}

/// One line of JSON, with an escape for each unprintable character. JSON itself escapes only the ASCII controls.
pub fn printable_json(json: &str) -> String {
    let mut line = String::with_capacity(json.len());
    for letter in json.chars() {
        if is_unprintable(letter) { line.push_str(&format!("\\u{:04x}", u32::from(letter))) } else { line.push(letter) }
    }
    line
}

/// At most `length` characters of `text`, and an ellipsis if there are more.
pub fn clipped(text: &str, length: usize) -> String {
    text.char_indices().nth(length).map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}
