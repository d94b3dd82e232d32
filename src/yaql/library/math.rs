//! Arithmetic as Python does it, but that an integer beyond 64 bits is an error.

use crate::value::{Number, python};
use crate::yaql::call::functions;
use crate::yaql::machine::{Machine, Run, fail};
use crate::yaql::object::{Known, Object};
use crate::yaql::operators;
use crate::yaql::syntax::Operator;

functions! { |machine|
    Function "int" (value: Known) => to_int(machine, &value)?;
    Function "float" (value: Known) => to_float(machine, &value)?;
    Function "isInteger" (value: Known) => matches!(value, Known::Int(_));
    Function "isNumber" (value: Known) => value.number().is_some();
    Function "abs" (op: Number) => match op {
        Number::Int(number) => Number::Int(fitting(number.checked_abs())?),
        Number::Float(number) => Number::Float(number.abs()),
    };
    Function "sign" (num: Number) => i64::from(num.as_f64() > 0.0) - i64::from(num.as_f64() < 0.0);
    Function "round" (number: Number, ndigits: i64 = 0) => round(number, ndigits)?;
    Function "pow" (a: Number, b: Number, c: Option<Number>) => power(a, b, c)?;
    Function "max" (a: Object, b: Object) => max(machine, &a, &b)?;
    Function "min" (a: Object, b: Object) => min(machine, &a, &b)?;
    Function "random" () => Object::UNKNOWN;
    Function "random" (_from: Object, _to: Object) => Object::UNKNOWN;

    Function "bitwiseAnd" (left: i64, right: i64) => left & right;
    Function "bitwiseOr" (left: i64, right: i64) => left | right;
    Function "bitwiseXor" (left: i64, right: i64) => left ^ right;
    Function "bitwiseNot" (arg: i64) => !arg;
    Function "shiftBitsRight" (value: i64, bits_number: i64) => value >> shift(bits_number)?.min(63);
    Function "shiftBitsLeft" (value: i64, bits_number: i64) =>
        fitting((i128::from(value) << shift(bits_number)?.min(64)).try_into().ok())?;
}

pub fn fitting(number: Option<i64>) -> Run<i64> {
    number.map_or_else(|| fail("an integer does not fit in 64 bits"), Ok)
}

/// Drops the fraction.
pub fn truncated(number: f64) -> Run<i64> {
    fitting((i64::MIN as f64..i64::MAX as f64).contains(&number).then_some(number as i64))
}

fn shift(bits: i64) -> Run<i64> {
    if bits < 0 { fail("cannot shift by a negative number of bits") } else { Ok(bits) }
}

fn exceeds(machine: &mut Machine, a: &Object, b: &Object) -> Run<bool> {
    operators::binary(machine, Operator::Greater, a, b)?.truth()
}

pub fn max(machine: &mut Machine, a: &Object, b: &Object) -> Run<Object> {
    Ok(if exceeds(machine, b, a)? { b } else { a }.clone())
}

pub fn min(machine: &mut Machine, a: &Object, b: &Object) -> Run<Object> {
    Ok(if exceeds(machine, b, a)? { a } else { b }.clone())
}

/// `+`, `-`, `*`, `/` or `mod`. Between integers `/` rounds down, and a remainder has the divisor's sign.
pub fn combine(operator: Operator, a: Number, b: Number) -> Run<Number> {
    if matches!(operator, Operator::Divide | Operator::Modulo) && b.as_f64() == 0.0 {
        return fail("division by zero");
    }
    if let (Number::Int(a), Number::Int(b)) = (a, b) {
        let (a, b) = (i128::from(a), i128::from(b));
        let exact = match operator {
            Operator::Plus => a + b,
            Operator::Minus => a - b,
            Operator::Times => a * b,
            Operator::Divide => (a - modulo(a, b)) / b,
            _ => modulo(a, b),
        };
        return fitting(exact.try_into().ok()).map(Number::Int);
    }
    let (a, b) = (a.as_f64(), b.as_f64());
    Ok(Number::Float(match operator {
        Operator::Plus => a + b,
        Operator::Minus => a - b,
        Operator::Times => a * b,
        Operator::Divide => a / b,
        _ if a % b != 0.0 && (a < 0.0) != (b < 0.0) => a % b + b,
        _ => (a % b).copysign(b),
    }))
}

fn modulo(a: i128, b: i128) -> i128 {
    (a % b + b) % b
}

fn to_int(machine: &mut Machine, value: &Known) -> Run<i64> {
    let number = match value {
        Known::Null => Some(0),
        Known::Float(number) if number.is_finite() => Some(truncated(*number)?),
        Known::Str(text) => machine.spend_bytes(text.len() as u64).map(|()| python::parse_int(text))?,
        other => other.integer(),
    };
    number.map_or_else(|| fail(format!("cannot make an integer of {}", value.quoted())), Ok)
}

fn to_float(machine: &mut Machine, value: &Known) -> Run<f64> {
    let number = match value {
        Known::Null => Some(0.0),
        Known::Float(number) => Some(*number),
        Known::Str(text) => machine.spend_bytes(text.len() as u64).map(|()| python::parse_float(text))?,
        other => other.integer().map(|number| number as f64),
    };
    number.map_or_else(|| fail(format!("cannot make a float of {}", value.quoted())), Ok)
}

/// A tie goes to the even neighbour, and a float stays a float.
fn round(number: Number, digits: i64) -> Run<Number> {
    // Beyond these, no float has a digit.
    let digits = digits.clamp(-308, 340) as i32;
    Ok(match number {
        Number::Int(_) if digits >= 0 => number,
        Number::Int(number) => {
            let (number, unit) = (i128::from(number), 10_i128.pow(digits.unsigned_abs().min(20)));
            let (quotient, rest) = (number.div_euclid(unit), number.rem_euclid(unit));
            let up = 2 * rest > unit || (2 * rest == unit && quotient % 2 != 0);
            Number::Int(fitting(((quotient + i128::from(up)) * unit).try_into().ok())?)
        }
        Number::Float(number) if digits >= 0 => {
            Number::Float(format!("{number:.0$}", digits as usize).parse().unwrap_or(number))
        }
        Number::Float(number) => {
            Number::Float((number / 10_f64.powi(-digits)).round_ties_even() * 10_f64.powi(-digits))
        }
    })
}

fn power(base: Number, exponent: Number, modulus: Option<Number>) -> Run<Number> {
    match (base, exponent, modulus) {
        (Number::Int(base), Number::Int(exponent), Some(Number::Int(modulus))) if modulus != 0 => {
            modular_power(base.into(), exponent, modulus.into()).map(|result| Number::Int(result as i64))
        }
        (.., Some(_)) => fail("`pow` with a modulus needs three integers, of which the last is not 0"),
        (Number::Int(base), Number::Int(exponent @ 0..), None) => {
            // Past 64, only the parity counts: the base is -1, 0 or 1, or the result is too large anyway.
            fitting(base.checked_pow(exponent.min(64 + exponent % 2) as u32)).map(Number::Int)
        }
        _ => {
            let (base, exponent) = (base.as_f64(), exponent.as_f64());
            let result = base.powf(exponent);
            if base.is_finite() && exponent.is_finite() && !result.is_finite() {
                return fail("the result of `pow` is not a finite, real number");
            }
            Ok(Number::Float(result))
        }
    }
}

fn modular_power(base: i128, exponent: i64, modulus: i128) -> Run<i128> {
    let base = if exponent < 0 { inverse(base, modulus.abs())? } else { base };
    let bits = (0..u64::BITS).rev().map(|bit| exponent.unsigned_abs() >> bit & 1 == 1);
    Ok(bits.fold(1, |result, set| modulo(result * result % modulus * if set { base } else { 1 }, modulus)))
}

/// Euclid's extended algorithm.
fn inverse(number: i128, modulus: i128) -> Run<i128> {
    let (mut this, mut next) = ((modulo(number, modulus), 1), (modulus, 0));
    while next.0 != 0 {
        let quotient = this.0 / next.0;
        (this, next) = (next, (this.0 - quotient * next.0, this.1 - quotient * next.1));
    }
    if this.0 == 1 { Ok(this.1) } else { fail("the base of `pow` has no inverse for this modulus") }
}
