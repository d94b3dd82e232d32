//! Makes half-typed text parse, and moves nothing that stands before the cursor or on another line.

use std::ops::Range;

use super::lines::Lines;
use crate::base::limits::Limits;
use crate::base::source::FileId;
use crate::syntax::yaml;

/// Takes the place of the word that is being typed, which may be empty or end in a colon.
pub const STAND_IN: &str = "_";
const MOST_BLANKED_LINES: usize = 8;

/// The bytes of the word around `offset`. A colon belongs to it, as in `OS::Nova`, unless it ends a key.
pub fn word_at(text: &str, offset: usize) -> Range<usize> {
    let is_word = |letter: char| !letter.is_whitespace() && !"{}[],'\"#\u{feff}".contains(letter);
    let after = &text[offset..];
    let rest = &after[..after.len() - after.trim_start_matches(is_word).len()];
    text[..offset].trim_end_matches(is_word).len()..offset + rest.strip_suffix(':').unwrap_or(rest).len()
}

/// `text` with the stand-in for `word`, in the first of several forms that parses.
pub fn with_stand_in(text: &str, word: &Range<usize>) -> Option<String> {
    let lines = Lines::new(text);
    let (number, _) = lines.place(word.start);
    let line = lines.line(number - 1);
    let (before, lead, rest) = (&text[..word.start], &text[line.start..word.start], &text[word.end..line.end]);
    let as_written = format!("{before}{STAND_IN}{rest}");
    let closed = format!("{before}{STAND_IN}{}", closers(lead));
    // Without a colon, a word on a line of its own would join the scalar before it or be an error.
    let as_key = (is_bare(lead) && rest.trim().is_empty()).then(|| format!("{before}{STAND_IN}:"));
    let heads: Vec<_> = as_key.into_iter().chain([as_written, closed]).collect();
    let whole = || heads.iter().map(|head| format!("{head}{}", &text[line.end..]));
    let mut forms = whole().filter(|form| first_fault(form).is_none());
    forms.next().or_else(|| whole().chain(heads.iter().cloned()).find_map(|form| without_faults(form, number)))
}

/// Whether a word after `lead` starts its line or a list's item, where it may be meant as a key or as a value.
pub fn is_bare(lead: &str) -> bool {
    lead.split([' ', '\u{feff}']).all(|part| part.is_empty() || part == "-")
}

/// `text` with its faulty lines left blank; nothing if the line `kept` is one of them.
pub fn without_faults(mut text: String, kept: u32) -> Option<String> {
    for _ in 0..=MOST_BLANKED_LINES {
        let Some(faulty) = first_fault(&text) else { return Some(text) };
        let lines = Lines::new(&text);
        let content = |number: u32| text[lines.line(number - 1)].trim();
        let mut written = (1..=faulty).rev().filter(|number| !content(*number).is_empty());
        let last = written.next()?;
        let number = written.next().filter(|before| *before != kept && runs_on(content(*before))).unwrap_or(last);
        if number == kept {
            return None;
        }
        let line = lines.line(number - 1);
        text.replace_range(line, "");
    }
    None
}

/// Whether a line's fault shows only in the next: it is a word without its colon, or leaves a bracket open.
fn runs_on(line: &str) -> bool {
    !line.contains([' ', ':']) || closers(line).contains([']', '}'])
}

/// The line of the syntax error.
fn first_fault(text: &str) -> Option<u32> {
    let mut found = Vec::new();
    let document = yaml::parse(text, FileId::ENTRY, &Limits::default(), &mut found);
    if document.is_some() { None } else { found.last().map(|error| error.span.line) }
}

/// What closes the brackets that `lead` leaves open, and the quote that it ends with.
fn closers(lead: &str) -> String {
    let mut open = Vec::new();
    for letter in lead.chars() {
        match letter {
            '[' => open.push(']'),
            '{' => open.push('}'),
            ']' | '}' => drop(open.pop()),
            _ => {}
        }
    }
    open.extend(lead.chars().next_back().filter(|last| matches!(last, '\'' | '"')));
    open.iter().rev().collect()
}
