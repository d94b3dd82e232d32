//! Carries the numbers that serde_json would round or refuse past it, each as an object with the one key [`TAG`].

use std::borrow::Cow;

use super::{Value, integer};

/// Its control character keeps it apart from the keys that people write.
pub const TAG: &str = "$\0number";
/// No shorter integer passes 64 bits.
const LONG: usize = 19;

/// Whether `NaN` and `Infinity` are numbers, as they are to Python.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Floats {
    Finite,
    Named,
}

/// JSON text with each such number tagged. All else stays as it is, faults too.
pub fn tag_numbers(text: &str, floats: Floats) -> Cow<'_, str> {
    let has_named_float = floats == Floats::Named && (text.contains("NaN") || text.contains("Infinity"));
    if !has_named_float && !has_long_digits(text.as_bytes()) {
        return text.into();
    }
    let (mut tagged, mut copied) = (String::new(), 0);
    for (start, word) in bare_words(text) {
        let is_named = floats == Floats::Named && named_float(word).is_some();
        if is_named || is_long_integer(word) {
            tagged.extend([&text[copied..start], r#"{"$\u0000number":""#, word, r#""}"#]);
            copied = start + word.len();
        }
    }
    if copied == 0 { text.into() } else { (tagged + &text[copied..]).into() }
}

/// Any run of [`LONG`] digits covers one of the places that this looks at.
fn has_long_digits(bytes: &[u8]) -> bool {
    (0..bytes.len()).step_by(LONG).any(|at| {
        let after = bytes[at..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        after > 0 && after + bytes[..at].iter().rev().take_while(|byte| byte.is_ascii_digit()).count() >= LONG
    })
}

/// The number that stands under [`TAG`].
pub fn tagged_number(word: &str) -> Option<Value> {
    named_float(word).map(Value::Float).or_else(|| integer::read(word, 10))
}

fn named_float(word: &str) -> Option<f64> {
    match word {
        "NaN" => Some(f64::NAN),
        "Infinity" => Some(f64::INFINITY),
        "-Infinity" => Some(f64::NEG_INFINITY),
        _ => None,
    }
}

fn is_long_integer(word: &str) -> bool {
    let starts_well = word.strip_prefix('-').unwrap_or(word).starts_with(|first| matches!(first, '1'..='9'));
    word.len() >= LONG && starts_well && matches!(integer::read(word, 10), Some(Value::BigInt(_)))
}

/// The numbers and keywords outside strings, each with its offset.
fn bare_words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let is_in_word = |byte: u8| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte);
    let (mut bytes, mut in_string) = (text.bytes().enumerate().peekable(), false);
    std::iter::from_fn(move || {
        loop {
            match bytes.next()? {
                (_, b'"') => in_string = !in_string,
                (_, b'\\') => drop(bytes.next()),
                (start, byte) if !in_string && is_in_word(byte) => {
                    let further = std::iter::from_fn(|| bytes.next_if(|(_, byte)| is_in_word(*byte))).count();
                    return Some((start, &text[start..=start + further]));
                }
                _ => {}
            }
        }
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn finds_a_long_run_of_digits_wherever_it_starts() {
        for (indent, digits) in (0..40).flat_map(|indent| [(indent, 18), (indent, 19)]) {
            let text = " ".repeat(indent) + &"9".repeat(digits);
            assert_eq!(super::has_long_digits(text.as_bytes()), digits == 19, "{text:?}");
        }
    }
}
