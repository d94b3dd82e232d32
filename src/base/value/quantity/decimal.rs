//! Arithmetic on magnitudes as their authors wrote them, in decimal.
//!
//! `1.1 GHz` must equal `1100 MHz`, which binary fractions miss. So each operand is taken as the shortest decimal that
//! spells it, and only the result is rounded to a float.

use num_bigint::BigInt;
use num_traits::Zero;

use super::Number;

/// The digits that a quotient gets beyond its dividend's: enough for a divisor of 19 and a result of as many.
const QUOTIENT_DIGITS: u32 = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    /// It has the sign of the dividend.
    Remainder,
}

impl Operator {
    /// A quotient is cut towards zero. Nothing for a divisor of zero.
    pub fn on_integers(self, a: &BigInt, b: &BigInt) -> Option<BigInt> {
        match self {
            Self::Add => Some(a + b),
            Self::Subtract => Some(a - b),
            Self::Multiply => Some(a * b),
            Self::Divide | Self::Remainder if b.is_zero() => None,
            Self::Divide => Some(a / b),
            Self::Remainder => Some(a % b),
        }
    }

    pub fn on_floats(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::Remainder => a % b,
        }
    }
}

impl Number {
    /// The result as a magnitude, which is an integer if it is whole and fits into 64 bits.
    pub fn apply(self, operator: Operator, other: Self) -> Self {
        let exact = Decimal::of(self).zip(Decimal::of(other)).and_then(|(a, b)| a.apply(operator, &b)?.rounded());
        exact.unwrap_or_else(|| Self::magnitude(operator.on_floats(self.as_f64(), other.as_f64())))
    }

    /// An integer if it is whole and fits into 64 bits.
    pub fn magnitude(float: f64) -> Self {
        if float.fract() == 0.0 && float.abs() < i64::MAX as f64 { Self::Int(float as i64) } else { Self::Float(float) }
    }
}

/// `digits` times ten to the power of `exponent`.
struct Decimal {
    digits: BigInt,
    exponent: i32,
}

impl Decimal {
    /// Nothing for an infinity or NaN.
    fn of(number: Number) -> Option<Self> {
        let spelt = match number {
            Number::Int(integer) => return Some(Self { digits: integer.into(), exponent: 0 }),
            Number::Float(float) => format!("{float:e}"),
        };
        let (mantissa, exponent) = spelt.split_once('e')?;
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let exponent = exponent.parse::<i32>().ok()? - fraction.len() as i32;
        Some(Self { digits: [whole, fraction].concat().parse().ok()?, exponent })
    }

    /// Its digits in front of an exponent that is no higher than its own.
    fn digits_at(&self, exponent: i32) -> BigInt {
        &self.digits * BigInt::from(10).pow(self.exponent.abs_diff(exponent))
    }

    fn apply(&self, operator: Operator, other: &Self) -> Option<Self> {
        let (a, b, exponent) = match operator {
            Operator::Multiply => (self.digits.clone(), other.digits.clone(), self.exponent + other.exponent),
            Operator::Divide => {
                let finer = self.exponent - QUOTIENT_DIGITS as i32;
                (self.digits_at(finer), other.digits.clone(), finer - other.exponent)
            }
            Operator::Add | Operator::Subtract | Operator::Remainder => {
                let common = self.exponent.min(other.exponent);
                (self.digits_at(common), other.digits_at(common), common)
            }
        };
        Some(Self { digits: operator.on_integers(&a, &b)?, exponent })
    }

    fn as_int(&self) -> Option<i64> {
        let common = self.exponent.min(0);
        let (digits, one) = (self.digits_at(common), BigInt::from(10).pow(common.unsigned_abs()));
        if (&digits % &one).is_zero() { (digits / one).try_into().ok() } else { None }
    }

    fn rounded(&self) -> Option<Number> {
        let float = || format!("{}e{}", self.digits, self.exponent).parse().ok().map(Number::magnitude);
        self.as_int().map(Number::Int).or_else(float)
    }
}
