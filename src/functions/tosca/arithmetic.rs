//! Arithmetic on numbers and quantities (2.0 §10.2.5). Integers stay exact, also beyond 64 bits.

use super::args::{Args, INTEGER, NUMBERS, Wanted, found};
use super::compare::{magnitude, units};
use super::function::{Function, MANY};
use crate::base::diag::{Problem, message};
use crate::base::value::integer::{self, MOST_DIGITS};
use crate::base::value::{Kind, Number, Operator, Quantity, Value};
use crate::functions::{Context, Outcome};

pub const SUM: Function = Function::new("sum", 1..=MANY, |args, _| add(args, Operator::Add));
pub const DIFFERENCE: Function = Function::new("difference", 2..=2, |args, _| add(args, Operator::Subtract));
pub const PRODUCT: Function = Function::new("product", 1..=MANY, product);
pub const QUOTIENT: Function = Function::new("quotient", 2..=2, quotient);
pub const REMAINDER: Function = Function::new("remainder", 2..=2, remainder);
/// §10.2.5.6 takes a half down.
pub const ROUND: Function = Function::new("round", 1..=1, |args, _| {
    whole(args, |it| if it - it.floor() > 0.5 { it.ceil() } else { it.floor() })
});
pub const FLOOR: Function = Function::new("floor", 1..=1, |args, _| whole(args, f64::floor));
pub const CEIL: Function = Function::new("ceil", 1..=1, |args, _| whole(args, f64::ceil));

const NUMBER: Wanted = Wanted("a number", &[NUMBERS]);
const AMOUNT: Wanted = Wanted("a number or a scalar", &[NUMBERS, &[Kind::Scalar]]);
/// A string beside a quantity is read as one.
const QUANTITY: Wanted = Wanted("a number with a unit", &[&[Kind::Scalar, Kind::String]]);

/// A sum or a difference, of numbers or of quantities of one type.
fn add(args: Args, operator: Operator) -> Outcome {
    let has = |kind| args.values.iter().any(|value| value.kind() == kind);
    if !(has(Kind::Scalar) || has(Kind::String) && has(Kind::Any)) {
        let is_open = args.values.iter().all(|value| value.kind() == Kind::Any);
        return if is_open { Ok(Value::UNKNOWN) } else { numbers(args, operator) };
    }
    args.each(QUANTITY)?;
    let quantities = args.values.iter().filter_map(quantity);
    let Some(like) = quantities.min_by_key(|it| it.units.is_none()) else { return Ok(Value::unknown(Kind::Scalar)) };
    let units = args.values.iter().find_map(units);
    let is_known = args.values.iter().all(Value::is_known);
    let mut terms = Vec::new();
    for (index, term) in args.values.iter().enumerate() {
        match magnitude(term, like, units) {
            Some(magnitude) => terms.push(magnitude),
            // The units may yet come with an unknown.
            None if term.is_opaque() || (units.is_none() && !is_known) => {}
            None => {
                let (name, unit) = (args.name, &like.unit);
                let message = message!("`{name}` needs an amount of `{unit}` here, but found {}", found(term));
                return Err(Problem::argument(message).at_index(index));
            }
        }
    }
    match terms.into_iter().reduce(|a, b| a.apply(operator, b)) {
        Some(total) if is_known => in_unit(args, like, total),
        _ => Ok(Value::unknown(Kind::Scalar)),
    }
}

fn product(args: Args, _: &mut Context) -> Outcome {
    match args.get(0, AMOUNT)?.kind() {
        Kind::Scalar | Kind::Any if args.values.len() == 2 => scaled(args, NUMBER, Operator::Multiply),
        _ => numbers(args, Operator::Multiply),
    }
}

fn quotient(args: Args, _: &mut Context) -> Outcome {
    divisor(args, NUMBER)?;
    let dividend = args.get(0, AMOUNT)?;
    if !NUMBERS.contains(&dividend.kind()) {
        return scaled(args, NUMBER, Operator::Divide);
    }
    let operands = dividend.as_number().zip(args.values[1].as_number());
    Ok(operands.map_or(Value::unknown(Kind::Float), |(a, b)| Value::Float(a.as_f64() / b.as_f64())))
}

/// It has the sign of the dividend.
fn remainder(args: Args, _: &mut Context) -> Outcome {
    divisor(args, INTEGER)?;
    match args.get(0, Wanted("an integer or a scalar", &[&[Kind::Integer, Kind::Number, Kind::Scalar]]))?.kind() {
        Kind::Scalar | Kind::Any => scaled(args, INTEGER, Operator::Remainder),
        _ if args.values.iter().all(Value::is_known) => numbers(args, Operator::Remainder),
        _ => Ok(Value::unknown(Kind::Integer)),
    }
}

fn whole(args: Args, round: fn(f64) -> f64) -> Outcome {
    match args.get(0, NUMBER)? {
        whole @ (Value::Int(_) | Value::BigInt(_)) => Ok(whole.clone()),
        number @ Value::Float(float) => integer::truncated(round(*float))
            .ok_or_else(|| Problem::argument(message!("no integer is near {}", number)).at_index(0)),
        _ => Ok(Value::unknown(Kind::Integer)),
    }
}

/// Folds numbers from the left: exactly if all are integers, and otherwise as floats.
fn numbers(args: Args, operator: Operator) -> Outcome {
    args.each(NUMBER)?;
    let kinds = args.values.iter().map(Value::kind);
    let Some(operands) = args.values.iter().map(Value::as_number).collect::<Option<Vec<_>>>() else {
        return Ok(Value::unknown(match kinds.clone().find(|kind| *kind == Kind::Float) {
            Some(float) => float,
            None if kinds.clone().all(|kind| kind == Kind::Integer) => Kind::Integer,
            None => Kind::Number,
        }));
    };
    if kinds.clone().all(|kind| kind == Kind::Integer) {
        return integers(args.values, operator).ok_or_else(|| {
            let name = args.name;
            Problem::argument(message!("`{name}` does not compute with more than {MOST_DIGITS} digits"))
        });
    }
    Ok(Value::Float(operands[1..].iter().fold(operands[0].as_f64(), |a, b| operator.on_floats(a, b.as_f64()))))
}

/// Nothing if an operand, or a result on the way, is too long.
fn integers(operands: &[Value], operator: Operator) -> Option<Value> {
    operands[1..].iter().try_fold(operands[0].clone(), |total, operand| {
        let next = Value::from(operator.on_integers(&integer::exact(&total)?, &integer::exact(operand)?)?);
        integer::exact(&next).map(|_| next)
    })
}

/// Applies a number to a first argument that is, or may turn out to be, a quantity.
fn scaled(args: Args, factor: Wanted, operator: Operator) -> Outcome {
    match (quantity(&args.values[0]), args.get(1, factor)?.as_number()) {
        (Some(like), Some(factor)) => in_unit(args, like, like.magnitude.apply(operator, factor)),
        _ => Ok(Value::unknown(args.values[0].kind())),
    }
}

fn in_unit(args: Args, like: &Quantity, magnitude: Number) -> Outcome {
    if magnitude.as_f64().is_finite() { Ok(Quantity { magnitude, ..like.clone() }.into()) } else { Err(overflow(args)) }
}

fn quantity(value: &Value) -> Option<&Quantity> {
    if let Value::Quantity(quantity) = value { Some(quantity) } else { None }
}

fn divisor(args: Args, wanted: Wanted) -> Result<(), Problem> {
    if args.get(1, wanted)?.as_number() == Some(Number::Int(0)) {
        let name = args.name;
        return Err(Problem::argument(message!("`{name}` cannot divide by zero")).at_index(1));
    }
    Ok(())
}

fn overflow(Args { name, .. }: Args) -> Problem {
    Problem::argument(message!("the result of `{name}` does not fit into 64 bits"))
}
