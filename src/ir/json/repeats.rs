//! Takes the constants that an IR's text repeats out of it, so that each is read once.
//!
//! A value that is passed down through hundreds of nested units is shared in memory, and written out in each. Without
//! this, reading it back would cost more time and memory than compiling it did.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::base::sort;

/// The one key of an object that stands for a constant, by its number. No key that people write has a control character.
pub(super) const TAG: &str = "$\0same";
/// Shorter text is read faster than it is looked up. Constants are found again by so many of their first bytes.
const SHORTEST: usize = 64;
/// Of the constants that start alike, the latest so many are tried.
const MOST_ALIKE: usize = 8;
/// No stack holds so many levels, so the survey ends there.
const DEEPEST: usize = 1 << 20;
/// How many times the text's size may be compared in vain.
const PATIENCE: usize = 64;

/// JSON in which each repeated constant is an object with the key [`TAG`].
pub struct Condensed {
    pub(super) text: String,
    /// Each refers only to those before it.
    pub(super) constants: Vec<String>,
}

/// What one pass over a text has found. It need not be well-formed.
#[derive(Default)]
pub struct Survey {
    /// The levels of brackets.
    pub depth: usize,
    /// In the order in which they end.
    constants: Vec<Constant>,
    /// Where a constant stands once more, and its position among them.
    repeats: Vec<(Range<usize>, usize)>,
}

struct Constant {
    first: Range<usize>,
    depth: usize,
    is_repeated: bool,
}

/// What a pair of brackets holds. Only the way to the values that a nested unit repeats is followed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Unit,
    Nodes,
    Node,
    /// Inputs or outputs.
    Parameters,
    Parameter,
    Properties,
    Value,
    Other,
}

impl Part {
    fn under(self, key: &[u8]) -> Self {
        match (self, key) {
            (Self::Unit, b"nodes") => Self::Nodes,
            (Self::Unit, b"member") | (Self::Nodes, _) => Self::Node,
            (Self::Unit, b"inputs" | b"outputs") => Self::Parameters,
            (Self::Parameters, _) => Self::Parameter,
            (Self::Node, b"nested") => Self::Unit,
            (Self::Node, b"properties") => Self::Properties,
            (Self::Parameter, b"value" | b"default") | (Self::Properties | Self::Value, _) => Self::Value,
            _ => Self::Other,
        }
    }
}

/// Brackets whose end is still to come.
struct Open {
    part: Part,
    start: usize,
    depth: usize,
    /// A call is never shared, as its address is its identity.
    has_call: bool,
}

impl Survey {
    pub fn of(text: &str) -> Self {
        let (text, mut survey) = (text.as_bytes(), Self::default());
        let mut by_start = FxHashMap::<&[u8], Vec<usize>>::default();
        let mut patience = PATIENCE.saturating_mul(text.len());
        let (mut open, mut key, mut at) = (Vec::<Open>::new(), &text[..0], 0);
        while let Some(&byte) = text.get(at) {
            at += 1;
            let (depth, has_call) = match byte {
                b'"' => {
                    key = string_at(text, at);
                    at += key.len() + 1;
                    (0, key == b"$call")
                }
                b'[' | b'{' => {
                    let (start, part) = (at - 1, open.last().map_or(Part::Unit, |outer| outer.part.under(key)));
                    let alike = text.get(start..start + SHORTEST).filter(|_| part == Part::Value);
                    let alike = alike.and_then(|bytes| by_start.get(bytes)).map_or(&[][..], Vec::as_slice);
                    let Some(constant) = survey.note_repeat(text, start, alike, &mut patience) else {
                        open.push(Open { part, start, depth: 1, has_call: false });
                        survey.depth = survey.depth.max(open.len());
                        if open.len() > DEEPEST {
                            break;
                        }
                        continue;
                    };
                    at = start + constant.first.len();
                    (constant.depth, false)
                }
                b']' | b'}' => {
                    let Some(Open { part, start, depth, has_call }) = open.pop() else { continue };
                    if part == Part::Value && !has_call && at - start >= SHORTEST {
                        by_start.entry(&text[start..start + SHORTEST]).or_default().push(survey.constants.len());
                        survey.constants.push(Constant { first: start..at, depth, is_repeated: false });
                    }
                    (depth, has_call)
                }
                _ => continue,
            };
            survey.depth = survey.depth.max(open.len() + depth);
            if let Some(outer) = open.last_mut() {
                (outer.depth, outer.has_call) = (outer.depth.max(depth + 1), outer.has_call || has_call);
            }
        }
        survey
    }

    /// The one of the constants that are `alike` which stands at `start` again.
    fn note_repeat(&mut self, text: &[u8], start: usize, alike: &[usize], patience: &mut usize) -> Option<&Constant> {
        for &position in alike.iter().rev().take(MOST_ALIKE) {
            let first = &text[self.constants[position].first.clone()];
            let left = patience.checked_sub(first.len())?;
            if text[start..].starts_with(first) {
                self.repeats.push((start..start + first.len(), position));
                self.constants[position].is_repeated = true;
                return Some(&self.constants[position]);
            }
            *patience = left;
        }
        None
    }

    /// Nothing unless that saves a good part of the `text`.
    pub fn condense(self, text: &str) -> Option<Condensed> {
        let saved: usize = self.repeats.iter().map(|(range, _)| range.len()).sum();
        // Only with this escape could a damaged text have references of its own.
        if saved <= text.len() / 8 || memchr::memmem::find(text.as_bytes(), br"\u0000").is_some() {
            return None;
        }
        let repeated = Vec::from_iter((0..self.constants.len()).filter(|&it| self.constants[it].is_repeated));
        let mut places = self.repeats;
        places.extend(repeated.iter().map(|&position| (self.constants[position].first.clone(), position)));
        sort::by_key(&mut places, |(range, _)| range.start);
        let condensed = |whole: Range<usize>| {
            let (mut kept, mut copied) = (String::new(), whole.start);
            let next_from = |start: usize| places.get(places.partition_point(|(range, _)| range.start < start));
            while let Some((range, position)) =
                next_from(copied.max(whole.start + 1)).filter(|it| it.0.end <= whole.end)
            {
                kept.extend([&text[copied..range.start], &reference(repeated.partition_point(|it| it < position))]);
                copied = range.end;
            }
            kept + &text[copied..whole.end]
        };
        let constants = repeated.iter().map(|&position| condensed(self.constants[position].first.clone())).collect();
        Some(Condensed { text: condensed(0..text.len()), constants })
    }
}

/// The bytes from `start` up to the closing quote.
fn string_at(text: &[u8], start: usize) -> &[u8] {
    let mut end = start;
    while let Some(&byte) = text.get(end).filter(|byte| **byte != b'"') {
        end += if byte == b'\\' { 2 } else { 1 };
    }
    &text[start..end.min(text.len())]
}

/// How a reference is spelt before its number.
const OPENING: &str = r#"{"$\u0000same":"#;

fn reference(number: usize) -> String {
    format!("{OPENING}{number}}}")
}

impl Condensed {
    /// The text as it was.
    pub fn restored(&self) -> String {
        let mut whole = String::new();
        self.restore(&self.text, &mut whole);
        whole
    }

    fn restore(&self, text: &str, whole: &mut String) {
        let mut pieces = text.split(OPENING);
        whole.extend(pieces.next());
        for (number, rest) in pieces.filter_map(|piece| piece.split_once('}')) {
            let constant = number.parse().ok().and_then(|number: usize| self.constants.get(number));
            constant.into_iter().for_each(|constant| self.restore(constant, whole));
            whole.push_str(rest);
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn condensed(ir: &serde_json::Value) -> Option<Condensed> {
        let text = ir.to_string();
        let condensed = Survey::of(&text).condense(&text);
        assert!(condensed.iter().all(|condensed| condensed.restored() == text));
        condensed
    }

    #[test]
    fn a_repeated_constant_stands_once_at_any_depth() {
        let inner = json!({"text": "é]}\"\\".repeat(20)});
        let outer = json!([inner, "x".repeat(SHORTEST), inner]);
        let nested = json!({"inputs": {"a": {"value": outer}}, "outputs": {"b": {"value": {"c": inner}}}});
        let ir = json!({"nodes": {"n": {"properties": {"a": outer}, "nested": nested}}});
        let Condensed { text, constants } = condensed(&ir).unwrap();
        assert_eq!(constants, [inner.to_string(), outer.to_string().replace(&inner.to_string(), &reference(0))]);
        assert_eq!([0, 1].map(|number| text.matches(&reference(number)).count()), [1, 2]);
        assert_eq!(Survey::of(&ir.to_string()).depth, 8);
    }

    #[test]
    fn neither_a_call_nor_a_part_of_the_model_is_taken_out() {
        let call = json!([{"$call": "concat", "args": [], "type": "x".repeat(SHORTEST)}]);
        let part = json!({"properties": {"x".repeat(SHORTEST): 1}});
        let node = json!({"properties": {"a": call}, "capabilities": {"value": part}});
        assert!(condensed(&json!({"nodes": {"value": node, "properties": node}, "types": [part, part]})).is_none());
    }
}
