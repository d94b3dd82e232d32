//! Equality and order. A string beside a version, a timestamp or a quantity is read as one.

use std::cmp::Ordering;
use std::sync::Arc;

use super::Function;
use super::args::{Args, LIST, LISTS, NULL, NUMBERS, TEXTS, Wanted, found};
use crate::base::diag::{Problem, listed, message};
use crate::base::value::{Kind, Number, Quantity, Units, Value, Version, integer, timestamp};
use crate::functions::{Context, Outcome, Truth, all, any, truth};

pub const EQUAL: Function = Function::new("equal", 2..=2, equal);
pub const GREATER_THAN: Function = Function::new("greater_than", 2..=2, |args, _| ordered(args, Ordering::is_gt));
pub const GREATER_OR_EQUAL: Function =
    Function::new("greater_or_equal", 2..=2, |args, _| ordered(args, Ordering::is_ge));
pub const LESS_THAN: Function = Function::new("less_than", 2..=2, |args, _| ordered(args, Ordering::is_lt));
pub const LESS_OR_EQUAL: Function = Function::new("less_or_equal", 2..=2, |args, _| ordered(args, Ordering::is_le));
/// `[value, [lower, upper]]`. The value may be a range, and `upper` may be `UNBOUNDED`.
pub const IN_RANGE: Function = Function::new("in_range", 2..=2, in_range).only_as_constraint();
pub const VALID_VALUES: Function = Function::new("valid_values", 2..=2, valid_values);

const ORDERED: Wanted =
    Wanted("a number, a string, a timestamp, a version or a scalar", &[NUMBERS, TEXTS, NULL, &[Kind::Scalar]]);

fn equal(args: Args, _: &mut Context) -> Outcome {
    let (a, b) = (&args.values[0], &args.values[1]);
    comparable(a, b).map_err(|problem| problem.at_index(1))?;
    Ok(truth(same(a, b)))
}

fn ordered(args: Args, holds: fn(Ordering) -> bool) -> Outcome {
    let outcome = stands(args.get(0, ORDERED)?, holds, args.get(1, ORDERED)?);
    Ok(truth(outcome.map_err(|problem| problem.at_index(1))?))
}

fn in_range(args: Args, _: &mut Context) -> Outcome {
    let subject =
        args.get(0, Wanted("a range or a value with an order", &[NUMBERS, TEXTS, NULL, LISTS, &[Kind::Scalar]]))?;
    let Some(bounds) = args.get(1, LIST)?.as_list() else { return Ok(truth(None)) };
    if bounds.len() != 2 {
        return Err(Problem::argument("`in_range` needs a lower and an upper bound").at_index(1));
    }
    let ends = match subject.as_list() {
        Some([lower, upper]) => [lower, upper],
        None if LISTS.contains(&subject.kind()) => [&Value::UNKNOWN; 2],
        _ => [subject; 2],
    };
    let is_open = |bound: &Value| bound.as_str() == Some("UNBOUNDED");
    let side = |index: usize, holds| match (ends[index], &bounds[index]) {
        (end, bound) if is_open(bound) => Ok((!end.is_opaque()).then(|| !end.is_null())),
        (end, bound) if is_open(end) && subject.as_list().is_some() => Ok(bound.is_known().then_some(false)),
        (end, bound) => stands(end, holds, bound).map_err(|problem| problem.at_index(index).at_index(1)),
    };
    Ok(truth(all([side(0, Ordering::is_ge)?, side(1, Ordering::is_le)?])))
}

fn valid_values(args: Args, _: &mut Context) -> Outcome {
    let subject = &args.values[0];
    let Some(choices) = args.get(1, LIST)?.as_list() else { return Ok(truth(None)) };
    // With no choice of its type, the fault lies in the list and not in the value.
    if let Some(first) = choices.first()
        && choices.iter().all(|it| comparable(subject, it).is_err())
    {
        comparable(subject, first).map_err(|problem| problem.at_index(0).at_index(1))?;
    }
    Ok(truth(any(choices.iter().map(|choice| same(subject, choice)))))
}

/// Whether two values are equal, at any depth. Values of different types are not.
pub fn same(a: &Value, b: &Value) -> Truth {
    match (a, b) {
        _ if a.is_opaque() || b.is_opaque() => None,
        (Value::List(a), Value::List(b)) if a.len() == b.len() => all(a.iter().zip(b.iter()).map(|(a, b)| same(a, b))),
        (Value::Map(a), Value::Map(b)) if a.len() == b.len() => {
            all(a.iter().map(|(key, a)| b.get(key).map_or(Some(false), |b| same(a, b))))
        }
        (Value::Null, Value::Null) => Some(true),
        (Value::Bool(a), Value::Bool(b)) => Some(a == b),
        _ => Some(order(a, b) == Some(Some(Ordering::Equal))),
    }
}

fn stands(a: &Value, holds: fn(Ordering) -> bool, b: &Value) -> Result<Truth, Problem> {
    comparable(a, b)?;
    Ok(match order(a, b) {
        Some(order) => Some(order.is_some_and(holds)),
        None => (a.is_null() || b.is_null() || !(a.is_opaque() || b.is_opaque())).then_some(false),
    })
}

/// Refuses two values that are of different types, whatever an unknown turns out to be.
fn comparable(a: &Value, b: &Value) -> Result<(), Problem> {
    let is_plain = |value: &Value| matches!(value.kind(), Kind::Boolean | Kind::List | Kind::Range | Kind::Map);
    let fits = if [a, b].iter().any(|value| value.is_opaque() || value.is_null() || is_plain(value)) {
        goes_with(a.kind(), b.kind()) || goes_with(b.kind(), a.kind())
    } else {
        order(a, b).is_some()
    };
    if fits {
        return Ok(());
    }
    let units = [a, b].into_iter().find_map(units).map(|it| listed(it.factors.keys()));
    let is_untyped = matches!((a, b), (Value::Quantity(_), Value::Str(_)) | (Value::Str(_), Value::Quantity(_)));
    let advice = is_untyped.then(|| message!("only a declared type tells its units, such as a list's `entry_schema`"));
    let help = units.map(|units| message!("the units are {units}")).or(advice);
    Err(Problem::argument(message!("cannot compare {} with {}", found(a), found(b))).help_if(help))
}

fn goes_with(a: Kind, b: Kind) -> bool {
    match a {
        Kind::Any | Kind::Null => true,
        Kind::Scalar | Kind::Version if NUMBERS.contains(&b) => true,
        Kind::Scalar if b == Kind::String => true,
        _ => a == b || [NUMBERS, TEXTS, LISTS].iter().any(|kinds| kinds.contains(&a) && kinds.contains(&b)),
    }
}

/// The order of two known scalars of one type. NaN has none, and nor do versions on different branches.
fn order(a: &Value, b: &Value) -> Option<Option<Ordering>> {
    match (a, b) {
        (Value::Quantity(like), _) | (_, Value::Quantity(like)) => {
            // The examples of 2.0 §9.1.2.2 compare quantities with bare numbers.
            let units = units(a).or_else(|| units(b));
            let read = |value: &Value| value.as_number().or_else(|| magnitude(value, like, units));
            Some(read(a)?.partial_cmp(&read(b)?))
        }
        (Value::Version(_), _) | (_, Value::Version(_)) => {
            let spelt = |value: &Value| {
                value.as_text().cloned().or_else(|| value.as_number().map(|_| value.to_string().into()))
            };
            let parse = |value: &Value, text| match value {
                Value::Version(_) => Version::parse_loosely(text),
                _ => Version::parse(text),
            };
            let (first, second) = (spelt(a)?, spelt(b)?);
            Some(parse(a, &first)?.partial_cmp(&parse(b, &second)?))
        }
        (Value::Timestamp(_), _) | (_, Value::Timestamp(_)) => {
            Some(timestamp::instant(a.as_str()?)?.partial_cmp(&timestamp::instant(b.as_str()?)?))
        }
        (Value::Str(_) | Value::Bytes(_), Value::Str(_) | Value::Bytes(_)) => Some(a.as_str().partial_cmp(&b.as_str())),
        _ => a.as_number().and(b.as_number()).map(|_| integer::compare(a, b)),
    }
}

pub fn units(value: &Value) -> Option<&Arc<Units>> {
    if let Value::Quantity(quantity) = value { quantity.units.as_ref() } else { None }
}

/// How much a quantity or its text is, in the unit of `like`.
pub fn magnitude(value: &Value, like: &Quantity, units: Option<&Arc<Units>>) -> Option<Number> {
    let same_unit = |quantity: &Quantity| {
        (quantity.unit == like.unit && units.is_none_or(|units| quantity.is_in(units))).then_some(quantity.magnitude)
    };
    match value {
        Value::Quantity(quantity) => same_unit(quantity),
        Value::Str(text) => same_unit(&units?.read(text).ok()?.0),
        _ => None,
    }
}
