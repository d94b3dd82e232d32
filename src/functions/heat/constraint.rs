//! The constraints of parameters and properties. Each sees a value that is already converted to its type.
//!
//! A value that a constraint cannot be asked about, such as a number for `length`, does not meet it.

use std::cmp::Ordering;

use num_traits::Zero;

use super::compare::is_among;
use super::{Argument, Function, SOME_BOOLEAN};
use crate::base::value::{Value, integer, python};
use crate::functions::{Context, Cost, Outcome, all, truth};

/// `[value, {min, max}]`.
pub const LENGTH: Function = Function::constraint("length", |args, _| test(args, length)).costs(Cost::Moves);
/// `[value, {min, max}]`.
pub const RANGE: Function = Function::constraint("range", |args, _| test(args, range));
/// `[value, {step, offset}]`.
pub const MODULO: Function = Function::constraint("modulo", |args, _| test(args, modulo));
/// `[value, [allowed…]]`.
pub const ALLOWED_VALUES: Function = Function::constraint("allowed_values", |args, _| test(args, allowed_values));
/// `[value, pattern]`.
pub const ALLOWED_PATTERN: Function = Function::constraint("allowed_pattern", allowed_pattern);

/// Runs a test on `[value, setting]`, once the value's outer shape and the whole setting are known.
pub fn test(args: &Argument, meets: fn(&Value, &Value) -> Option<bool>) -> Outcome {
    let [value, setting] = args.exactly(["value", "setting"])?.map(|argument| argument.value);
    Ok(if value.is_opaque() || !setting.is_known() { SOME_BOOLEAN } else { truth(meets(value, setting)) })
}

fn length(value: &Value, bounds: &Value) -> Option<bool> {
    let length = match value {
        Value::List(list) => Some(list.len()),
        Value::Map(map) => Some(map.len()),
        _ => value.as_str().map(|text| text.chars().count()),
    };
    Some(length.is_some_and(|length| is_within(&Value::Int(length as i64), bounds)))
}

fn range(value: &Value, bounds: &Value) -> Option<bool> {
    Some(python::read_number(value).is_some_and(|number| is_within(&number, bounds)))
}

/// NaN lies beyond no bound.
fn is_within(number: &Value, bounds: &Value) -> bool {
    let against = |name| python::compare(number, bounds.field(name)?);
    against("min") != Some(Ordering::Less) && against("max") != Some(Ordering::Greater)
}

fn modulo(value: &Value, setting: &Value) -> Option<bool> {
    let exact = |number: &Value| integer::exact(&python::whole(number)?);
    let (step, offset) = (exact(setting.field("step")?)?, exact(setting.field("offset")?)?);
    let whole = python::read_number(value).filter(|number| !matches!(number, Value::Float(it) if it.fract() != 0.0));
    // The offset has the sign of the step and is smaller, so it is the remainder exactly when this holds.
    Some(whole.as_ref().and_then(exact).is_some_and(|whole| !step.is_zero() && ((whole - offset) % step).is_zero()))
}

/// The allowed values are converted to the value's type, but the items of a list are compared as they are.
fn allowed_values(value: &Value, allowed: &Value) -> Option<bool> {
    let allowed = allowed.as_list()?;
    let converted = |other| match value {
        Value::Str(_) => Some(python::str(other).into()),
        Value::Bool(_) => python::read_bool(other).map(Value::from),
        Value::Int(_) | Value::BigInt(_) | Value::Float(_) => python::read_number(other),
        _ => Some(Value::clone(other)),
    };
    match value.as_list() {
        Some(items) => all(items.iter().map(|item| is_among(item, allowed))),
        None => allowed
            .iter()
            .map(converted)
            .collect::<Option<Vec<_>>>()
            .map_or(Some(false), |allowed| is_among(value, &allowed)),
    }
}

/// Heat takes the first match at the start and wants it to reach the end, so `a|ab` does not allow `ab`.
fn allowed_pattern(args: &Argument, context: &mut Context) -> Outcome {
    let [value, pattern] = args.exactly(["value", "pattern"])?;
    let Some(pattern) = pattern.text("its pattern")? else { return Ok(SOME_BOOLEAN) };
    let pattern = context.python_pattern(pattern)?;
    if value.value.is_opaque() {
        return Ok(SOME_BOOLEAN);
    }
    let Some(text) = value.value.as_str() else { return Ok(false.into()) };
    Ok((pattern.match_end(text, &mut context.steps)? == Some(text.len())).into())
}
