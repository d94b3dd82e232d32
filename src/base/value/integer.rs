//! Integers of any size. One beyond 64 bits is kept as its decimal digits, as it is mostly passed on and seldom
//! computed with.

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_traits::{FromPrimitive, Num};

use super::{Number, Text, Value};

/// Changing an integer's base takes quadratic time, so nothing is computed with a longer one. Python has this bound too.
pub const MOST_DIGITS: usize = 4300;

/// Reads digits, which may have a sign. Only decimal ones may be more than [`MOST_DIGITS`].
pub fn read(text: &str, radix: u32) -> Option<Value> {
    if let Ok(small) = i64::from_str_radix(text, radix) {
        return Some(Value::Int(small));
    }
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
    if digits.is_empty() || !digits.chars().all(|digit| digit.is_digit(radix)) {
        return None;
    }
    if radix == 10 {
        let sign = if text.starts_with('-') { "-" } else { "" };
        return Some(Value::BigInt(Text::from([sign, digits.trim_start_matches('0')].concat()).into()));
    }
    if digits.len() > MOST_DIGITS {
        return None;
    }
    BigInt::from_str_radix(text, radix).ok().map(Value::from)
}

/// The integer that a value is, to compute with, unless it has more than [`MOST_DIGITS`].
pub fn exact(value: &Value) -> Option<BigInt> {
    match value {
        Value::Int(small) => Some((*small).into()),
        Value::BigInt(digits) if digits.len() <= MOST_DIGITS => digits.parse().ok(),
        _ => None,
    }
}

/// A float without its fraction, unless it is not finite.
pub fn truncated(float: f64) -> Option<Value> {
    BigInt::from_f64(float.trunc()).map(Value::from)
}

/// How two numbers are ordered, with nothing rounded. Nothing if either is NaN or no number.
pub fn compare(a: &Value, b: &Value) -> Option<Ordering> {
    match (a, b) {
        (Value::Int(a), Value::Int(b)) => Some(a.cmp(b)),
        (Value::Float(a), Value::Float(b)) => a.partial_cmp(b),
        (Value::BigInt(a), Value::BigInt(b)) => Some(match (a.starts_with('-'), b.starts_with('-')) {
            (false, false) => (a.len(), a).cmp(&(b.len(), b)),
            (true, true) => (b.len(), b).cmp(&(a.len(), a)),
            (is_negative, _) => side_of(is_negative),
        }),
        (Value::BigInt(digits), Value::Int(_)) => Some(side_of(digits.starts_with('-'))),
        (Value::Int(_) | Value::BigInt(_), Value::Float(float)) => match truncated(*float) {
            Some(whole) => Some(compare(a, &whole)?.then(0.0.partial_cmp(&float.fract())?)),
            None => 0.0.partial_cmp(float),
        },
        (Value::Int(_), Value::BigInt(_)) | (Value::Float(_), Value::Int(_) | Value::BigInt(_)) => {
            compare(b, a).map(Ordering::reverse)
        }
        _ => None,
    }
}

fn side_of(is_negative: bool) -> Ordering {
    if is_negative { Ordering::Less } else { Ordering::Greater }
}

/// The float that is nearest to decimal digits.
pub(super) fn nearest(digits: &str) -> Number {
    Number::Float(digits.parse().unwrap_or(f64::NAN))
}

impl From<BigInt> for Value {
    fn from(integer: BigInt) -> Self {
        i64::try_from(&integer).map_or_else(|_| Self::BigInt(Text::from(integer.to_string()).into()), Self::Int)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_integer_has_one_form() {
        assert_eq!(read("+0009223372036854775807", 10), Some(Value::Int(i64::MAX)));
        assert_eq!(read("-009223372036854775809", 10), Some(Value::BigInt(Text::from("-9223372036854775809").into())));
        assert_eq!(read("ffffffffffffffff", 16), read("18446744073709551615", 10));
        assert_eq!(["", "-", "1_0", "+-1"].map(|text| read(text, 10)), [None, None, None, None]);
    }

    #[test]
    fn numbers_are_ordered_without_rounding() {
        let integer = |text| read(text, 10).unwrap();
        let ascending = [
            f64::NEG_INFINITY.into(),
            integer("-100000000000000000000"),
            integer("-99999999999999999999"),
            (-1.5).into(),
            integer("-1"),
            9007199254740992.0.into(),
            integer("9007199254740993"),
            integer("18446744073709551615"),
            18446744073709551616.0.into(),
            integer("18446744073709551617"),
        ];
        for (i, a) in ascending.iter().enumerate() {
            for (j, b) in ascending.iter().enumerate() {
                assert_eq!(compare(a, b), Some(i.cmp(&j)), "{a} and {b}");
            }
        }
    }
}
