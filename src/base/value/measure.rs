//! Reads quantities such as `1.5 GB` (TOSCA 1.3 §3.3.6, 2.0 §9.1.2.2).

use std::sync::Arc;

use super::{Number, Operator, Quantity, Text, Units};

/// Why a text is no quantity of a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unreadable<'t> {
    NoNumber,
    NoUnit,
    /// TOSCA 2.0 wants white space before the unit.
    NoSpace,
    UnknownUnit(&'t str),
    NotWhole,
    TooLarge,
}

impl Units {
    /// The quantity, and the unit's proper spelling if it was written in another letter case.
    pub fn read<'t>(self: &Arc<Self>, text: &'t str) -> Result<(Quantity, Option<&Text>), Unreadable<'t>> {
        let text = text.trim();
        let spaced = text.split_once(char::is_whitespace);
        let (number, written) = spaced.unwrap_or_else(|| text.split_at(numeral_length(text)));
        let (number, written) = (numeral(number).ok_or(Unreadable::NoNumber)?, written.trim_start());
        if written.is_empty() {
            return Err(Unreadable::NoUnit);
        }
        let (unit, factor) = self.unit(written).ok_or(Unreadable::UnknownUnit(written))?;
        if spaced.is_none() && !self.any_case {
            return Err(Unreadable::NoSpace);
        }
        if self.whole && matches!(number, Number::Float(_)) {
            return Err(Unreadable::NotWhole);
        }
        let magnitude = number.apply(Operator::Multiply, *factor);
        if matches!(magnitude, Number::Float(float) if self.whole || !float.is_finite()) {
            return Err(Unreadable::TooLarge);
        }
        let quantity = Quantity { magnitude, unit: self.canonical.clone(), units: Some(self.clone()) };
        Ok((quantity, (unit != written).then_some(unit)))
    }

    fn unit(&self, written: &str) -> Option<(&Text, &Number)> {
        // Of `Mbps` and `MBps`, `mbps` is the first: the longer common ending decides.
        let ending = |unit: &str| unit.bytes().rev().zip(written.bytes().rev()).take_while(|(a, b)| a == b).count();
        self.factors.get_key_value(written).or_else(|| {
            let mut alike = self.factors.iter().filter(|(unit, _)| self.any_case && unit.eq_ignore_ascii_case(written));
            let (first, second) = (alike.next()?, alike.next());
            let Some(second) = second else { return Some(first) };
            match ending(first.0).cmp(&ending(second.0)) {
                std::cmp::Ordering::Greater => Some(first),
                std::cmp::Ordering::Less => Some(second),
                std::cmp::Ordering::Equal => None,
            }
        })
    }
}

/// The length of the decimal number at the start of `text`.
fn numeral_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let belongs = |at: usize| match bytes[at] {
        b'e' | b'E' => matches!(bytes[at + 1..], [b'0'..=b'9', ..] | [b'+' | b'-', b'0'..=b'9', ..]),
        byte => byte.is_ascii_digit() || b"+-.".contains(&byte),
    };
    (0..bytes.len()).take_while(|at| belongs(*at)).count()
}

fn numeral(text: &str) -> Option<Number> {
    let integer = match text.split_at_checked(2) {
        Some(("0x", digits)) => i64::from_str_radix(digits, 16),
        Some(("0o", digits)) => i64::from_str_radix(digits, 8),
        _ => text.parse(),
    };
    let float = || text.parse().ok().filter(|_| numeral_length(text) == text.len());
    integer.ok().map(Number::Int).or_else(|| float().map(Number::Float))
}
