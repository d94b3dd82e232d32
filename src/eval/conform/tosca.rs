//! The outer conversion of a value to one of TOSCA's built-in types (1.3 §3.3, 2.0 §9.1).

use std::cmp::Ordering;
use std::sync::Arc;

use base64::Engine;

use super::{Changed, described, mismatch};
use crate::base::diag::{Code, Habit, Habits, Leniency, Message, Problem, Severity, did_you_mean, listed, message};
use crate::base::value::{Kind, Number, Quantity, Text, Units, Unreadable, Value, Version, integer, timestamp};
use crate::ir::{Conversion, Schema};

/// The value itself is neither unknown nor invalid, though its parts may be. The caller converts those parts.
pub fn convert(
    value: &Value,
    schema: &Schema,
    habits: &Habits,
    leniencies: &mut Vec<Problem>,
) -> Result<Changed, Problem> {
    let is_v1 = schema.conversion == Conversion::Tosca1;
    let wrong = || mismatch(value, schema.kind, &schema.name);
    match (schema.kind, value) {
        (Kind::Any, _) | (Kind::Number, Value::Int(_) | Value::BigInt(_) | Value::Float(_)) => Ok(None),
        (Kind::Float, Value::Int(_) | Value::BigInt(_)) => Ok(value.as_number().map(|it| Value::Float(it.as_f64()))),
        (Kind::String, Value::Version(text) | Value::Timestamp(text) | Value::Bytes(text)) => Ok(Some(text.into())),
        (Kind::String | Kind::Version, Value::Int(_) | Value::BigInt(_) | Value::Float(_))
        | (Kind::String, Value::Bool(_))
            if is_v1 =>
        {
            let text = Value::from(value.to_string());
            let converted = convert(&text, schema, habits, &mut Vec::new())?;
            leniencies.push(wrong().severity(Severity::Lenient(Leniency::NumberForString)).help("put it in quotes"));
            Ok(converted.or(Some(text)))
        }
        (Kind::String | Kind::Version, Value::Int(_) | Value::BigInt(_) | Value::Float(_))
        | (Kind::String, Value::Bool(_)) => Err(wrong().help("put it in quotes")),
        (Kind::Version, Value::Str(text))
            if habits.has(Habit::MavenVersions) && Version::parse_loosely(text).is_some() =>
        {
            Ok(Some(Value::Version(text.clone().into())))
        }
        (Kind::Version, Value::Str(text)) => version(text, is_v1, leniencies).map(Some),
        (Kind::Timestamp, Value::Str(text)) => instant(text, is_v1).map(Some),
        (Kind::Bytes, Value::Str(text)) => bytes(text).map(|()| Some(Value::Bytes(text.clone().into()))),
        (Kind::Range, Value::List(bounds)) => range(value, bounds).map(|()| None),
        (Kind::Scalar, _) => match &schema.units {
            Some(units) => quantity(value, schema, units, leniencies),
            None => Ok(None),
        },
        (expected, _) if expected == value.kind() => Ok(None),
        (expected, Value::Str(text)) => {
            let meant = expected.spelt_by(text).filter(|_| habits.forgives(Leniency::QuotedScalar));
            meant.map(Some).ok_or_else(|| wrong().help_if(unquoted(text, expected)))
        }
        _ => Err(wrong()),
    }
}

/// A value in a place that declares no type. It must compare as what the IR shows there: a version as a
/// string, and a quantity as one that knows no other units.
pub fn untyped(value: &Value) -> Changed {
    fn converted<'v>(parts: impl Iterator<Item = &'v Value>) -> Option<Vec<Value>> {
        let changed: Vec<_> = parts.map(|part| (part, untyped(part))).collect();
        let is_changed = changed.iter().any(|(_, new)| new.is_some());
        is_changed.then(|| changed.into_iter().map(|(old, new)| new.unwrap_or_else(|| old.clone())).collect())
    }
    match value {
        Value::Version(text) | Value::Timestamp(text) | Value::Bytes(text) => Some(text.into()),
        Value::Quantity(it) if it.units.is_some() => Some(Quantity { units: None, ..Quantity::clone(it) }.into()),
        Value::List(list) => converted(list.iter()).map(Value::from),
        Value::Map(map) => converted(map.values()).map(|values| Value::map(map.keys().cloned().zip(values))),
        _ => None,
    }
}

/// Advice for text that is close to a number or a boolean.
fn unquoted(text: &str, expected: Kind) -> Option<&'static str> {
    Some(match expected {
        Kind::Boolean => "write `true` or `false`, without quotes",
        Kind::Integer if integer::read(text, 10).is_some() => "write it without quotes",
        Kind::Float if text.parse().is_ok_and(f64::is_finite) => "write it without quotes",
        _ => return None,
    })
}

fn malformed(text: &Text, what: &str) -> Problem {
    Problem::new(Code::TypeMismatch, message!("{} is not {what}", Value::from(text)))
}

fn version(text: &Text, is_v1: bool, leniencies: &mut Vec<Problem>) -> Result<Value, Problem> {
    let problem = || malformed(text, "a version").help("write `major.minor[.fix[.qualifier[-build]]]`");
    if Version::parse(text).ok_or_else(problem)?.is_qualified_zero() && is_v1 {
        let help = "zero stands for no version, so it takes no qualifier";
        leniencies.push(problem().severity(Severity::Lenient(Leniency::QualifiedZero)).help(help));
    }
    // 1.x has a bare zero for "no version".
    match (text.contains('.'), is_v1) {
        (false, false) => return Err(problem()),
        (false, true) if text != "0" => {
            leniencies.push(problem().severity(Severity::Lenient(Leniency::VersionWithoutMinor)))
        }
        _ => {}
    }
    Ok(Value::Version(text.clone().into()))
}

fn instant(text: &Text, is_v1: bool) -> Result<Value, Problem> {
    if timestamp::instant(text).is_some() && (is_v1 || timestamp::is_rfc_3339(text)) {
        return Ok(Value::Timestamp(text.clone().into()));
    }
    Err(malformed(text, "a timestamp").help("write it as in RFC 3339: `2025-04-12` or `2025-04-12T23:20:50Z`"))
}

/// RFC 2045 lets base64 run over several lines.
fn bytes(text: &Text) -> Result<(), Problem> {
    let packed: String = text.split_ascii_whitespace().collect();
    base64::engine::general_purpose::STANDARD.decode(packed).map(drop).map_err(|_| malformed(text, "base64"))
}

fn range(value: &Value, bounds: &[Value]) -> Result<(), Problem> {
    let refuse = |why: &str| Problem::new(Code::TypeMismatch, message!("{} is not a range: {why}", value));
    let may_be_integer = |bound: &Value| matches!(bound.kind(), Kind::Integer | Kind::Number | Kind::Any);
    let may_be_unbounded =
        |bound: &Value| bound.kind() == Kind::String && bound.as_str().is_none_or(|text| text == "UNBOUNDED");
    match bounds {
        [lower, upper] if integer::compare(lower, upper) == Some(Ordering::Greater) => {
            Err(refuse("the lower bound must come first"))
        }
        [lower, _] if !may_be_integer(lower) => Err(refuse("the lower bound must be an integer").at_index(0)),
        [_, upper] if may_be_integer(upper) || may_be_unbounded(upper) => Ok(()),
        [_, _] => Err(refuse("the upper bound must be an integer or `UNBOUNDED`").at_index(1)),
        _ => Err(refuse("it must have two bounds")),
    }
}

fn quantity(value: &Value, schema: &Schema, units: &Arc<Units>, out: &mut Vec<Problem>) -> Result<Changed, Problem> {
    let choices = || Message::public(format!("the units are {}", listed(units.factors.keys())));
    let canonical = &units.canonical;
    match value {
        Value::Quantity(quantity) if quantity.is_in(units) => {
            // 2.0 §10.2.5.4 lets a quotient be cut to the type's integers.
            let magnitude = match quantity.magnitude {
                Number::Float(float) if units.whole => Number::magnitude(float.trunc()),
                magnitude => magnitude,
            };
            let is_changed = quantity.units.is_none() || magnitude != quantity.magnitude;
            Ok(is_changed
                .then(|| Quantity { magnitude, unit: quantity.unit.clone(), units: Some(units.clone()) }.into()))
        }
        Value::Str(text) => {
            let (quantity, proper) = units.read(text).map_err(|why| {
                let help = match why {
                    Unreadable::NoNumber => message!("write a number and a unit, as in `1 {canonical}`"),
                    Unreadable::NoUnit => message!("add a unit: {}", choices()),
                    Unreadable::NoSpace => "put a space before the unit".into(),
                    Unreadable::UnknownUnit(unit) => unit_meant(unit, units).map_or_else(choices, Message::from),
                    Unreadable::NotWhole => "the number must be an integer".into(),
                    Unreadable::TooLarge => message!("in `{canonical}`, it does not fit into 64 bits"),
                };
                malformed(text, &format!("a value of type `{}`", schema.name)).help(help)
            })?;
            // 1.3 §3.3.6.4.3 frees the letter case of sizes only.
            if let Some(unit) = proper
                && canonical != "B"
            {
                let message = message!("the unit of {} is in the wrong letter case", value);
                out.push(
                    Problem::new(Code::TypeMismatch, message)
                        .severity(Severity::Lenient(Leniency::UnitInOtherCase))
                        .help(message!("write {}", unit)),
                );
            }
            Ok(Some(quantity.into()))
        }
        Value::Quantity(quantity) => {
            let (expected, kind) = (described(schema.kind, &schema.name), quantity.described());
            let message = message!("expected {expected}, but found {kind}, {}", value);
            Err(Problem::new(Code::TypeMismatch, message).help(choices()))
        }
        _ => Err(mismatch(value, schema.kind, &schema.name).help(choices())),
    }
}

/// Advice that keeps the size of a quantity. The first letter tells that, so `G` is no slip for `B`.
fn unit_meant(written: &str, units: &Units) -> Option<String> {
    let starting = |start: String| units.factors.keys().filter(move |unit| unit.to_lowercase().starts_with(&start));
    let completed: Vec<_> = starting(written.to_lowercase()).map(|unit| format!("`{unit}`")).collect();
    if completed.is_empty() {
        return did_you_mean(written, starting(written.chars().next()?.to_lowercase().collect()));
    }
    Some(format!("did you mean {}?", completed.join(" or ")))
}
