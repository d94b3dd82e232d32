//! Characters that cannot be seen, or look like others: what a paste from a web page, a mail or a terminal brings.

use super::draft::Draft;
use crate::base::diag::{Code, Diagnostic, message};
use crate::base::source::Span;

const CURLY_QUOTES: [(char, char); 3] = [('“', '”'), ('‘', '’'), ('„', '“')];

/// Looks like a space, but is a letter to YAML.
pub(super) fn is_false_space(character: char) -> bool {
    character.is_whitespace() && !character.is_ascii() && !matches!(character, '\u{85}' | '\u{2028}' | '\u{2029}')
}

pub(super) fn is_opening_curly_quote(character: char) -> bool {
    CURLY_QUOTES.iter().any(|&(opening, _)| opening == character)
}

/// Advice on the first curly quote or false space in a line that is no YAML, and that could not be understood.
pub fn first_impostor(line: &str) -> Option<&'static str> {
    line.chars().find_map(|character| match character {
        _ if is_opening_curly_quote(character) => Some("replace the curly quotes by straight ones"),
        _ => is_false_space(character).then_some("replace each no-break space by an ordinary one"),
    })
}

/// YAML 1.2.2 §5.1, which saphyr does not enforce. JSON has rules of its own, which it has passed.
pub(super) fn check_printable(draft: &Draft<'_>) -> Result<(), Box<Diagnostic>> {
    let text = draft.text();
    // Without an early exit the test runs on many bytes at once.
    let is_evident = |byte| matches!(byte, b' '..=b'~' | b'\t' | b'\n' | b'\r');
    if draft.is_json() || text.bytes().fold(true, |all, byte| all & is_evident(byte)) {
        return Ok(());
    }
    let is_refused = |character: char| match character {
        '\t' | '\n' | '\r' | '\u{85}' => false,
        _ => character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}'),
    };
    let Some((offset, character)) = text.char_indices().find(|&(_, character)| is_refused(character)) else {
        return Ok(());
    };
    let number = u32::from(character);
    let help = match character {
        '\0' => "this may be a binary file, or UTF-16 without a byte-order mark: save it as UTF-8 text".into(),
        '\u{80}'..='\u{9f}' => "the text may have been converted from the wrong encoding: type this word again".into(),
        _ => message!("remove it, or write it as `\\u{number:04x}` inside double quotes"),
    };
    let message = message!("the control character U+{number:04X} cannot stand in YAML");
    Err(Box::new(Diagnostic::error(Code::YamlSyntax, draft.character_at(offset), message).help(help)))
}

/// An error where a false space takes the place of one that gives structure, and a warning where quotes or blanks
/// became part of the value. Text on its key's line is a value whatever it holds.
pub(super) fn check_plain(text: &str, span: Span, follows_key: bool) -> Result<Option<Diagnostic>, Box<Diagnostic>> {
    if let Some((offset, role)) = misplaced_space(text).filter(|_| !follows_key) {
        let column = span.column + text[..offset].chars().count() as u32;
        return Err(Box::new(false_space(&text[offset..], role, Span { column, len: 1, ..span })));
    }
    let warning = |message, help| Diagnostic::warning(Code::SuspiciousCharacter, span, message).help(help);
    Ok(if is_in_curly_quotes(text) {
        Some(warning("curly quotes do not quote in YAML, so they are part of this text", STRAIGHT_QUOTES))
    } else if text.starts_with(is_false_space) || text.ends_with(is_false_space) {
        Some(warning("a no-break space at one end is part of this text", "remove it, or put the text in quotes"))
    } else {
        None
    })
}

pub(super) const STRAIGHT_QUOTES: &str = "replace the curly quotes by straight ones, `\"` or `'`";

/// A quotation that only starts the text, as in `“Up” means running`, is prose.
fn is_in_curly_quotes(text: &str) -> bool {
    CURLY_QUOTES.iter().any(|&(opening, closing)| {
        text.strip_prefix(opening).is_some_and(|rest| !rest.strip_suffix(closing).unwrap_or(rest).contains(closing))
    })
}

/// The byte offset of a false space in a line's indentation, after its dash or after its key, and which of these.
pub(super) fn misplaced_space(line: &str) -> Option<(usize, &'static str)> {
    let content = line.trim_start_matches([' ', '\t', '-']);
    let start = line.len() - content.len();
    if content.starts_with(is_false_space) {
        return Some((start, if line[..start].ends_with('-') { "after a dash" } else { "as indentation" }));
    }
    let word = content.split(' ').next()?;
    let key = &word[..word.find(is_false_space)?];
    key.ends_with(':').then_some((start + key.len(), "after a key's colon"))
}

/// The error for the false space with which `rest` starts.
pub(super) fn false_space(rest: &str, role: &str, span: Span) -> Diagnostic {
    let number = rest.chars().next().map_or(0, u32::from);
    let name = if matches!(number, 0xa0 | 0x2007 | 0x202f) { "a no-break space" } else { "a typographic space" };
    Diagnostic::error(Code::YamlSyntax, span, message!("{name} (U+{number:04X}) is used {role}"))
        .help("replace each by an ordinary space; text pasted from a web page or a mail often has them")
}
