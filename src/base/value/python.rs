//! How Python spells, reads and compares values, which shows in all that Heat and yaql compute.
//!
//! Callers decide what an unknown means before they come here: one is spelt `?`, is true, and equals nothing.

use std::cmp::Ordering;
use std::fmt::Write;

use unicode_general_category::{GeneralCategory, get_general_category};

use super::json::{self, Floats};
use super::{Number, Text, Value, integer};
use crate::base::sort;

/// `str(value)`.
pub fn str(value: &Value) -> Text {
    value.as_text().cloned().unwrap_or_else(|| repr(value).into())
}

/// `repr(value)`.
pub fn repr(value: &Value) -> String {
    let mut out = String::new();
    write_repr(&mut out, value);
    out
}

fn write_repr(out: &mut String, value: &Value) {
    match value {
        Value::Null => out.push_str("None"),
        Value::Bool(truth) => out.push_str(if *truth { "True" } else { "False" }),
        Value::Float(number) => out.push_str(&float_repr(*number)),
        Value::Str(text) => write_text_repr(out, text),
        Value::Version(text) | Value::Timestamp(text) | Value::Bytes(text) => write_text_repr(out, text),
        Value::List(list) => write_each(out, ["[", "]"], list.iter(), write_repr),
        Value::Map(map) => write_each(out, ["{", "}"], map.iter(), |out, (key, value)| {
            write_repr(out, key);
            out.push_str(": ");
            write_repr(out, value);
        }),
        Value::Int(_) | Value::BigInt(_) | Value::Quantity(_) | Value::Unknown(_) | Value::Invalid => {
            out.push_str(&value.to_string())
        }
    }
}

/// Writes items between brackets, with commas between them.
fn write_each<T>(
    out: &mut String,
    [open, close]: [&str; 2],
    items: impl IntoIterator<Item = T>,
    mut write: impl FnMut(&mut String, T),
) {
    out.push_str(open);
    for (index, item) in items.into_iter().enumerate() {
        if index > 0 {
            out.push_str(", ");
        }
        write(out, item);
    }
    out.push_str(close);
}

fn write_text_repr(out: &mut String, text: &str) {
    let quote = if text.contains('\'') && !text.contains('"') { '"' } else { '\'' };
    out.push(quote);
    for character in text.chars() {
        let code = u32::from(character);
        match character {
            '\\' | '\n' | '\r' | '\t' => out.extend(character.escape_default()),
            _ if character == quote => out.extend(['\\', quote]),
            _ if is_printable(character) => out.push(character),
            _ if code <= 0xff => _ = write!(out, "\\x{code:02x}"),
            _ if code <= 0xffff => _ = write!(out, "\\u{code:04x}"),
            _ => _ = write!(out, "\\U{code:08x}"),
        }
    }
    out.push(quote);
}

fn is_printable(character: char) -> bool {
    use GeneralCategory::*;
    match get_general_category(character) {
        Control | Format | Surrogate | PrivateUse | Unassigned | LineSeparator | ParagraphSeparator => false,
        SpaceSeparator => character == ' ',
        _ => true,
    }
}

/// `repr(number)`: the shortest digits that read back, with an exponent below `1e-04` and from `1e+16`.
pub fn float_repr(number: f64) -> String {
    if number.is_nan() {
        return "nan".into();
    }
    // Rust changes to an exponent at the same two bounds, and only spells it differently.
    signed_exponent(format!("{number:?}"))
}

/// Respells Rust's `1e5` as Python's `1e+05`.
pub fn signed_exponent(number: String) -> String {
    match number.split_once('e').map(|(digits, exponent)| (digits, exponent.parse::<i32>())) {
        Some((digits, Ok(exponent))) => format!("{digits}e{exponent:+03}"),
        _ => number,
    }
}

/// `json.dumps(value, sort_keys=True)`. Where Python refuses to sort keys of mixed types, numbers come first.
pub fn json(value: &Value) -> String {
    let mut out = String::new();
    write_json(&mut out, value);
    out
}

/// The text that JSON makes of a map's key.
pub fn json_key(key: &Value) -> Text {
    key.as_text().cloned().unwrap_or_else(|| json(key).into())
}

fn write_json(out: &mut String, value: &Value) {
    match value {
        Value::Float(number) if number.is_nan() => out.push_str("NaN"),
        Value::Float(number) => out.push_str(&float_repr(*number).replace("inf", "Infinity")),
        Value::Str(text) => write_json_text(out, text),
        Value::Version(text) | Value::Timestamp(text) | Value::Bytes(text) => write_json_text(out, text),
        Value::Quantity(quantity) => write_json_text(out, &quantity.to_string()),
        Value::List(list) => write_each(out, ["[", "]"], list.iter(), write_json),
        Value::Map(map) => {
            let mut entries = Vec::from_iter(map.iter());
            sort::by(&mut entries, |(a, _), (b, _)| key_order(a, b));
            write_each(out, ["{", "}"], entries, |out, (key, value)| {
                write_json_text(out, &json_key(key));
                out.push_str(": ");
                write_json(out, value);
            });
        }
        Value::Null | Value::Bool(_) | Value::Int(_) | Value::BigInt(_) | Value::Unknown(_) | Value::Invalid => {
            _ = write!(out, "{value}")
        }
    }
}

fn key_order(a: &Value, b: &Value) -> Ordering {
    let magnitude = |key| number(key).map_or(f64::INFINITY, Number::as_f64);
    a.as_str().cmp(&b.as_str()).then_with(|| magnitude(a).total_cmp(&magnitude(b)))
}

fn write_json_text(out: &mut String, text: &str) {
    out.push('"');
    for character in text.chars() {
        match character {
            '"' | '\\' | '\n' | '\r' | '\t' => out.extend(character.escape_default()),
            '\u{8}' => out.push_str("\\b"),
            '\u{c}' => out.push_str("\\f"),
            ' '..='~' => out.push(character),
            _ => character.encode_utf16(&mut [0; 2]).iter().for_each(|unit| _ = write!(out, "\\u{unit:04x}")),
        }
    }
    out.push('"');
}

/// The value as a number, which a boolean is too.
pub fn number(value: &Value) -> Option<Number> {
    value.as_number().or_else(|| value.as_bool().map(|truth| Number::Int(truth.into())))
}

/// How two numbers or booleans are ordered.
pub fn compare(a: &Value, b: &Value) -> Option<Ordering> {
    let numeric = |value: &Value| value.as_bool().map_or_else(|| value.clone(), |truth| Value::Int(truth.into()));
    integer::compare(&numeric(a), &numeric(b))
}

/// `a == b`, by which `1`, `1.0` and `True` are equal and the order of a map does not count.
pub fn equal(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::List(a), Value::List(b)) => a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| equal(a, b)),
        (Value::Map(a), Value::Map(b)) => {
            a.len() == b.len() && a.iter().all(|(key, value)| get(b, key).is_some_and(|other| equal(value, other)))
        }
        _ if number(a).is_some() => compare(a, b) == Some(Ordering::Equal),
        _ => !a.is_opaque() && a == b,
    }
}

/// `map.get(key)`, which finds the entry under `1` by `1.0` and by `True` too.
pub fn get<'a>(map: &'a super::Map, key: &Value) -> Option<&'a Value> {
    map.get(key).or_else(|| {
        let float = number(key)?.as_f64();
        let spellings = [integer::truncated(float)?, Value::Float(float), Value::Bool(float != 0.0)];
        spellings.iter().filter(|other| equal(key, other)).find_map(|other| map.get(other))
    })
}

/// `bool(value)`.
pub fn truthy(value: &Value) -> bool {
    match value {
        Value::Null => false,
        Value::Bool(truth) => *truth,
        Value::Int(number) => *number != 0,
        Value::Float(number) => *number != 0.0,
        Value::List(list) => !list.is_empty(),
        Value::Map(map) => !map.is_empty(),
        _ => value.as_str() != Some(""),
    }
}

/// `items[index]`.
pub fn item<T>(items: &[T], index: i64) -> Option<&T> {
    items.get(position(index, items.len())?)
}

/// Where an index leads among so many items. A negative one counts from the end.
pub fn position(index: i64, length: usize) -> Option<usize> {
    usize::try_from(if index < 0 { index + length as i64 } else { index }).ok().filter(|position| *position < length)
}

/// `int(value)`, which reads text and cuts a fraction off.
pub fn whole(value: &Value) -> Option<Value> {
    match value {
        Value::Int(_) | Value::BigInt(_) => Some(value.clone()),
        Value::Bool(truth) => Some(Value::Int((*truth).into())),
        Value::Float(float) => integer::truncated(*float),
        _ => integer::read(&bare_number(value.as_str()?)?, 10),
    }
}

/// The same for a count or an index, where the nearest integer of 64 bits is as far out of range as a larger one.
pub fn int(value: &Value) -> Option<i64> {
    whole(value)?.as_number().map(|number| match number {
        Number::Int(small) => small,
        Number::Float(large) => large as i64,
    })
}

/// A number, or text that `int` or else `float` can read.
pub fn read_number(value: &Value) -> Option<Value> {
    match value {
        Value::Float(_) => Some(value.clone()),
        _ => whole(value).or_else(|| parse_float(value.as_str()?).map(Value::Float)),
    }
}

/// OpenStack's `bool_from_string(str(value), strict=True)`.
pub fn read_bool(value: &Value) -> Option<bool> {
    match str(value).trim_matches(is_space).to_lowercase().as_str() {
        "1" | "t" | "true" | "on" | "y" | "yes" => Some(true),
        "0" | "f" | "false" | "off" | "n" | "no" => Some(false),
        _ => None,
    }
}

/// `json.loads(text)`. The error quotes nothing.
pub fn from_json(text: &str) -> Result<Value, serde_json::Error> {
    fn converted(json: serde_json::Value) -> Value {
        match json {
            serde_json::Value::Null => Value::Null,
            serde_json::Value::Bool(truth) => truth.into(),
            serde_json::Value::Number(number) => {
                number.as_i64().map_or_else(|| number.as_f64().unwrap_or(f64::NAN).into(), Value::Int)
            }
            serde_json::Value::String(text) => text.into(),
            serde_json::Value::Array(items) => Value::list(items.into_iter().map(converted)),
            serde_json::Value::Object(map) => {
                match map.get(json::TAG).and_then(|word| json::tagged_number(word.as_str()?)) {
                    Some(number) => number,
                    None => Value::map(map.into_iter().map(|(key, value)| (key, converted(value)))),
                }
            }
        }
    }
    serde_json::from_str(&json::tag_numbers(text, Floats::Named)).map(converted)
}

/// `character.isspace()`.
pub fn is_space(character: char) -> bool {
    character.is_whitespace() || ('\u{1c}'..='\u{1f}').contains(&character)
}

/// `int(text)`, for ASCII digits and as far as 64 bits reach.
pub fn parse_int(text: &str) -> Option<i64> {
    bare_number(text)?.parse().ok()
}

/// `float(text)`, for ASCII digits. It reads `inf` and `nan` too.
pub fn parse_float(text: &str) -> Option<f64> {
    bare_number(text)?.parse().ok()
}

/// Drops the blanks around a number and the underscores in it, each of which must stand between digits.
fn bare_number(text: &str) -> Option<String> {
    let text = text.trim();
    let is_digit = |character: char| character.is_ascii_digit();
    text.match_indices('_')
        .all(|(at, _)| text[..at].ends_with(is_digit) && text[at + 1..].starts_with(is_digit))
        .then(|| text.replace('_', ""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn floats_take_an_exponent_where_python_does() {
        let spelt = [1.0, -0.0, 1e15, 1e16, 1.5e300, 0.0001, 0.00001, f64::NEG_INFINITY, f64::NAN].map(float_repr);
        assert_eq!(spelt, ["1.0", "-0.0", "1000000000000000.0", "1e+16", "1.5e+300", "0.0001", "1e-05", "-inf", "nan"]);
    }

    #[test]
    fn repr_keeps_order_while_json_sorts_and_escapes() {
        let items = Value::list([Value::Null, true.into(), "it's\n".into(), "é\u{a0}😀".into()]);
        let value = Value::map([("b", items), ("a", 1e16.into())]);
        assert_eq!(str(&value), r#"{'b': [None, True, "it's\n", 'é\xa0😀'], 'a': 1e+16}"#);
        assert_eq!(json(&value), r#"{"a": 1e+16, "b": [null, true, "it's\n", "\u00e9\u00a0\ud83d\ude00"]}"#);
    }

    #[test]
    fn numbers_and_booleans_are_equal_at_any_depth() {
        let nested = |one: Value| Value::map([(one.clone(), Value::list([one]))]);
        assert!(equal(&nested(1.into()), &nested(true.into())));
        assert!(equal(&nested(1.0.into()), &nested(1.into())));
        assert!(!equal(&nested("1".into()), &nested(1.into())));
    }

    #[test]
    fn numbers_may_have_blanks_signs_and_underscores() {
        assert_eq!([" +1_0\n", "-007", "1__0", "_1", "1.0"].map(parse_int), [Some(10), Some(-7), None, None, None]);
        assert_eq!(["1_0.5", ".5e1", "1_.5", ""].map(parse_float), [Some(10.5), Some(5.0), None, None]);
    }
}
