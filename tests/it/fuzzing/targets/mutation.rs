//! Mutations that mostly leave YAML or an IR well-formed, so that the later passes get to see it.

use std::ops::Range;

use fastrand::Rng;
use serde_json::{Value, json};

use super::Choices;

/// Changes a word, a value or a block of `text`. `vary` makes something else of a word or a value.
pub fn mutated_yaml(rng: &mut Rng, text: &str, vary: impl FnOnce(&mut Rng, &str) -> String) -> String {
    let (words, blocks) = (words(text), blocks(text));
    let Some((word, other_word)) = rng.choice(&words).zip(rng.choice(&words)) else { return vary(rng, text) };
    let (block, other_block) = (&blocks[rng.usize(..blocks.len())], &blocks[rng.usize(..blocks.len())]);
    let line = text[block.clone()].lines().next().unwrap_or_default();
    let (place, new) = match rng.usize(..8) {
        0 | 1 => (word.clone(), text[other_word.clone()].to_owned()),
        2 | 3 => (word.clone(), vary(rng, &text[word.clone()])),
        4 => (block.clone(), String::new()),
        5 => (block.start..block.start, indented(&text[other_block.clone()], indentation(line))),
        6 => (block.clone(), indented(&text[other_block.clone()], indentation(line))),
        _ => {
            let (key, value) = line.split_once(':').unwrap_or((line, ""));
            (block.clone(), format!("{key}: {}\n", vary(rng, value.trim())))
        }
    };
    [&text[..place.start], &new, &text[place.end..]].concat()
}

/// The names, numbers and other plain words.
fn words(text: &str) -> Vec<Range<usize>> {
    let words = text.split(|letter: char| letter.is_whitespace() || "[]{},'\"".contains(letter));
    let words = words.map(|word| word.trim_end_matches(':')).filter(|word| !["", "-", "#file"].contains(word));
    words.map(|word| place_of(word, text)).collect()
}

/// Each line, with the deeper ones that follow it.
fn blocks(text: &str) -> Vec<Range<usize>> {
    let lines = Vec::from_iter(text.split_inclusive('\n'));
    let block = |(index, first): (usize, &&str)| {
        let deeper = lines[index + 1..].iter().take_while(|line| indentation(line) > indentation(first));
        place_of(first, text).start..place_of(deeper.last().unwrap_or(first), text).end
    };
    lines.iter().enumerate().map(block).collect()
}

fn place_of(part: &str, text: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

fn indented(block: &str, depth: usize) -> String {
    block.lines().map(|line| format!("{:depth$}{}\n", "", &line[indentation(block).min(indentation(line))..])).collect()
}

/// Replaces one part of an IR by another of its parts, or by an odd value.
pub fn mutated_ir(mut choices: Choices, ir: &Value) -> Value {
    let mut ir = ir.clone();
    let other = some_part(&mut choices, &mut ir).clone();
    let odd = choices.pick(&[json!(null), json!([]), json!({}), json!(u32::MAX), json!(0), json!("x"), other]);
    *some_part(&mut choices, &mut ir) = odd;
    ir
}

fn some_part<'v>(choices: &mut Choices, value: &'v mut Value) -> &'v mut Value {
    let count = value.as_array().map(Vec::len).or(value.as_object().map(|map| map.len())).unwrap_or(0);
    if count == 0 || choices.one_in(8) {
        return value;
    }
    let index = choices.below(count);
    match value {
        Value::Object(map) => some_part(choices, map.values_mut().nth(index).unwrap()),
        list => some_part(choices, &mut list[index]),
    }
}

/// The entries of a libFuzzer dictionary, but for those with an escaped byte.
pub fn entries(dictionary: &str) -> Vec<String> {
    dictionary.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
}
