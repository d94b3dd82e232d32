//! Arithmetic as Python does it. A function that declares a `Number` or an `i64` refuses an integer beyond 64 bits.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::Signed;

use crate::base::diag::message;
use crate::base::value::integer::{self, MOST_DIGITS};
use crate::base::value::{Number, Value, python};
use crate::yaql::call::functions;
use crate::yaql::machine::{Machine, Run, Stop, fail};
use crate::yaql::object::{Known, Object};
use crate::yaql::operators;
use crate::yaql::syntax::Operator;

functions! { |machine|
    Function "int" (value: Known) => to_int(machine, &value)?;
    Function "float" (value: Known) => to_float(machine, &value)?;
    Function "isInteger" (value: Known) => matches!(value, Known::Int(_) | Known::BigInt(_));
    Function "isNumber" (value: Known) => value.amount().is_some();
    Function "abs" (op: Known) => match op {
        Known::Float(number) => Value::Float(number.abs()),
        other => operand(&other)?.abs().into(),
    };
    Function "sign" (num: Number) => i64::from(num.as_f64() > 0.0) - i64::from(num.as_f64() < 0.0);
    Function "round" (number: Number, ndigits: i64 = 0) => round(number, ndigits)?;
    Function "pow" (a: Number, b: Number, c: Option<Number>) => power(machine, a, b, c)?;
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
        computed(machine, BigInt::from(value) << shift(bits_number)?.min(MOST_BITS as i64 + 1))?;
}

/// About as many as [`MOST_DIGITS`] take.
const MOST_BITS: u64 = MOST_DIGITS as u64 * 33 / 10;

fn too_long<T>() -> Run<T> {
    fail(message!("an integer is too long to compute with, at about {MOST_DIGITS} digits or more"))
}

/// An integer of any size.
pub fn operand(known: &Known) -> Run<BigInt> {
    match known {
        Known::Int(_) | Known::BigInt(_) => known.amount().as_ref().and_then(integer::exact).map_or_else(too_long, Ok),
        other => {
            let found = other.described();
            Err(Stop::Misfit(message!("a number is needed, not {found}")))
        }
    }
}

/// Pays for a result, whose digits take quadratic time.
fn computed(machine: &mut Machine, result: BigInt) -> Run<Value> {
    if result.bits() > MOST_BITS {
        return too_long();
    }
    machine.spend((result.bits() as usize / 64).pow(2) / 8)?;
    Ok(result.into())
}

/// As [`combine`], for numbers of any size.
pub fn exactly(machine: &mut Machine, operator: Operator, a: &Value, b: &Value) -> Run<Value> {
    let (Some(x), Some(y)) = (a.as_number(), b.as_number()) else { return fail("a number is needed") };
    let is_long = |value: &Value| matches!(value, Value::BigInt(_));
    let short = combine(operator, x, y);
    let is_float = matches!(a, Value::Float(_)) || matches!(b, Value::Float(_));
    if is_float || y.as_f64() == 0.0 && short.is_err() || !is_long(a) && !is_long(b) && short.is_ok() {
        return short.map(Value::from);
    }
    machine.spend((a.size() + b.size()).pow(2) as usize / 2048)?;
    let (Some(a), Some(b)) = (integer::exact(a), integer::exact(b)) else { return too_long() };
    let result = match operator {
        Operator::Plus => a + b,
        Operator::Minus => a - b,
        Operator::Times => a * b,
        Operator::Divide => a.div_floor(&b),
        _ => a.mod_floor(&b),
    };
    computed(machine, result)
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

fn to_int(machine: &mut Machine, value: &Known) -> Run<Value> {
    let scalar = value.scalar();
    machine.spend_bytes(scalar.as_ref().map_or(0, Value::size))?;
    let number = scalar.and_then(|scalar| if scalar.is_null() { Some(Value::Int(0)) } else { python::whole(&scalar) });
    number.map_or_else(|| fail(message!("cannot make an integer of {}", value)), Ok)
}

fn to_float(machine: &mut Machine, value: &Known) -> Run<f64> {
    let number = match value {
        Known::Null => Some(0.0),
        Known::Float(number) => Some(*number),
        Known::Str(text) | Known::BigInt(text) => {
            machine.spend_bytes(text.len() as u64).map(|()| python::parse_float(text))?
        }
        other => other.integer().map(|number| number as f64),
    };
    number.map_or_else(|| fail(message!("cannot make a float of {}", value)), Ok)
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

fn power(machine: &mut Machine, base: Number, exponent: Number, modulus: Option<Number>) -> Run<Value> {
    match (base, exponent, modulus) {
        (Number::Int(base), Number::Int(exponent), Some(Number::Int(modulus))) if modulus != 0 => {
            modular_power(base.into(), exponent, modulus.into()).map(|result| Value::Int(result as i64))
        }
        (.., Some(_)) => fail("`pow` with a modulus needs three integers, of which the last is not 0"),
        (Number::Int(base), Number::Int(exponent @ 0..), None) => {
            // Past this, only the parity counts: the base is -1, 0 or 1, or the result is too long anyway.
            let most = 2 * (MOST_BITS as i64 / i64::from(base.unsigned_abs().max(2).ilog2()) / 2 + 1);
            computed(machine, BigInt::from(base).pow(exponent.min(most + exponent % 2) as u32))
        }
        _ => {
            let (base, exponent) = (base.as_f64(), exponent.as_f64());
            let result = base.powf(exponent);
            if base.is_finite() && exponent.is_finite() && !result.is_finite() {
                return fail("the result of `pow` is not a finite, real number");
            }
            Ok(Value::Float(result))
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
