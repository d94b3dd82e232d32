//! What the text of a plain scalar means. An integer with too many digits to change its base is `Invalid`.

use num_bigint::BigInt;

use super::json::NAMED_FLOATS;
use crate::base::value::Value;
use crate::base::value::integer::{self, MOST_DIGITS};

/// Both versions of YAML spell null alike.
pub(super) fn is_null(text: &str) -> bool {
    matches!(text, "" | "~" | "null" | "Null" | "NULL")
}

/// The meaning in the core schema (YAML 1.2.2 §10.3.2), unless it is text. JSON is a subset of that.
pub(super) fn core(text: &str) -> Option<Value> {
    match text {
        _ if is_null(text) => Some(Value::Null),
        "true" | "True" | "TRUE" => Some(true.into()),
        "false" | "False" | "FALSE" => Some(false.into()),
        _ if may_be_number(text) => named_float(text).or_else(|| core_number(text)),
        _ => None,
    }
}

/// The meaning to Python's `json`.
pub(super) fn json(text: &str) -> Option<Value> {
    core(text).or_else(|| NAMED_FLOATS.iter().find(|(word, _)| *word == text).map(|&(_, number)| Value::Float(number)))
}

/// The meaning by the patterns of PyYAML's resolver, unless it is text. Heat reads dates as text.
pub(super) fn pyyaml(text: &str) -> Option<Value> {
    match text {
        _ if is_null(text) => Some(Value::Null),
        "true" | "True" | "TRUE" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" => Some(true.into()),
        "false" | "False" | "FALSE" | "no" | "No" | "NO" | "off" | "Off" | "OFF" => Some(false.into()),
        _ if may_be_number(text) => named_float(text).or_else(|| pyyaml_float(text)).or_else(|| pyyaml_integer(text)),
        _ => None,
    }
}

fn may_be_number(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_digit() || matches!(first, '+' | '-' | '.'))
}

fn split_sign(text: &str) -> (i8, &str) {
    match text.strip_prefix('-') {
        Some(rest) => (-1, rest),
        None => (1, text.strip_prefix('+').unwrap_or(text)),
    }
}

fn named_float(text: &str) -> Option<Value> {
    match split_sign(text) {
        (sign, ".inf" | ".Inf" | ".INF") => Some((f64::from(sign) * f64::INFINITY).into()),
        _ => matches!(text, ".nan" | ".NaN" | ".NAN").then_some(Value::Float(f64::NAN)),
    }
}

fn core_number(text: &str) -> Option<Value> {
    match text.split_at_checked(2) {
        Some(("0x", digits)) => integer(1, digits, 16),
        Some(("0o", digits)) => integer(1, digits, 8),
        _ => {
            let (sign, digits) = split_sign(text);
            // Rust reads just YAML's floats, and also `inf` and `nan`.
            let is_numeral = digits.starts_with(|first: char| first.is_ascii_digit() || first == '.');
            integer(sign, digits, 10).or_else(|| text.parse().ok().filter(|_| is_numeral).map(Value::Float))
        }
    }
}

fn integer(sign: i8, digits: &str, radix: u32) -> Option<Value> {
    if digits.is_empty() || !digits.chars().all(|digit| digit.is_digit(radix)) {
        return None;
    }
    let value = if sign < 0 { integer::read(&format!("-{digits}"), radix) } else { integer::read(digits, radix) };
    Some(value.unwrap_or(Value::Invalid))
}

fn is_grouped_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'_')
}

fn pyyaml_integer(text: &str) -> Option<Value> {
    let (sign, rest) = split_sign(text);
    let in_radix = |digits: &str, radix| integer(sign, &digits.replace('_', ""), radix);
    match rest.as_bytes() {
        [b'0', b'b', ..] => in_radix(&rest[2..], 2),
        [b'0', b'x', ..] => in_radix(&rest[2..], 16),
        [b'0', ..] => in_radix(rest, 8),
        [b'1'..=b'9', ..] if rest.contains(':') => sexagesimal(sign, rest),
        [b'1'..=b'9', ..] => in_radix(rest, 10),
        _ => None,
    }
}

/// `1:30` is 90.
fn sexagesimal(sign: i8, text: &str) -> Option<Value> {
    let (first, rest) = text.split_once(':').filter(|(first, _)| is_grouped_digits(first))?;
    if !rest.split(':').all(|place| matches!(place.as_bytes(), [b'0'..=b'9'] | [b'0'..=b'5', b'0'..=b'9'])) {
        return None;
    }
    if text.len() > MOST_DIGITS {
        return Some(Value::Invalid);
    }
    let first: BigInt = first.replace('_', "").parse().ok()?;
    let sum = rest.split(':').try_fold(first, |sum, place| Some(sum * 60 + place.parse::<u8>().ok()?))?;
    Some(Value::from(sum * sign))
}

/// It needs a point, and its exponent needs a sign.
fn pyyaml_float(text: &str) -> Option<Value> {
    let (sign, rest) = split_sign(text);
    let (whole, tail) = rest.split_once('.')?;
    let (fraction, exponent) = tail.split_once(['e', 'E']).map_or((tail, None), |(head, power)| (head, Some(power)));
    let is_exponent = |power: &str| power.starts_with(['+', '-']) && !power.contains('_');
    let leading = if whole.is_empty() && rest == text { fraction } else { whole };
    if !leading.starts_with(|first: char| first.is_ascii_digit()) || !is_grouped_digits(fraction) {
        return None;
    }
    let magnitude = if whole.contains(':') && exponent.is_none() {
        sexagesimal(1, whole)?.as_number()?.as_f64() + format!("0.{}", fraction.replace('_', "")).parse::<f64>().ok()?
    } else if is_grouped_digits(whole) && exponent.is_none_or(is_exponent) {
        rest.replace('_', "").parse().ok()?
    } else {
        return None;
    };
    Some(Value::Float(f64::from(sign) * magnitude))
}
