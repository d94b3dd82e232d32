//! TOSCA's pure functions (1.3 §3.6.3 and §4.3, 2.0 §10.2).
//!
//! Null stands for an unset property: a test of it is false, so that a filter passes over such a node.

mod args;
mod arithmetic;
mod collections;
mod compare;
#[cfg(test)]
mod tests;
mod text;

use std::cmp::Ordering;

use args::Args;

use super::Context;
use crate::base::value::{Kind, Operator, Value};
use crate::eval::problem::Problem;
use crate::ir::ToscaFn;

type Outcome = Result<Value, Problem>;

pub fn apply(function: &ToscaFn, values: &[Value], context: &mut Context) -> Outcome {
    let args = Args { name: function.name(), values };
    args.count(arity(function))?;
    if values.iter().any(|value| matches!(value, Value::Invalid)) {
        return Ok(Value::Invalid);
    }
    let limits = &context.limits;
    match function {
        ToscaFn::Concat => text::concat(args, limits),
        ToscaFn::ConcatSequences => text::concat_sequences(args, limits),
        ToscaFn::Join => text::join(args, limits),
        ToscaFn::Token => text::token(args),
        ToscaFn::Matches => text::matches(args, context, false),
        ToscaFn::MatchesWhole => text::matches(args, context, true),
        ToscaFn::Not => Ok(truth(args.boolean(0)?.map(|it| !it))),
        ToscaFn::Xor => Ok(truth(args.boolean(0)?.zip(args.boolean(1)?).map(|(a, b)| a != b))),
        ToscaFn::Equal => compare::equal(args),
        ToscaFn::GreaterThan => compare::ordered(args, Ordering::is_gt),
        ToscaFn::GreaterOrEqual => compare::ordered(args, Ordering::is_ge),
        ToscaFn::LessThan => compare::ordered(args, Ordering::is_lt),
        ToscaFn::LessOrEqual => compare::ordered(args, Ordering::is_le),
        ToscaFn::InRange => compare::in_range(args),
        ToscaFn::ValidValues => compare::valid_values(args),
        ToscaFn::HasPrefix | ToscaFn::HasSuffix | ToscaFn::Contains => collections::has_run(function, args, limits),
        ToscaFn::HasEntry
        | ToscaFn::HasKey
        | ToscaFn::HasAllEntries
        | ToscaFn::HasAllKeys
        | ToscaFn::HasAnyEntry
        | ToscaFn::HasAnyKey => collections::has_members(function, args, limits),
        ToscaFn::Length => collections::length(args),
        ToscaFn::Union => collections::union(args, limits),
        ToscaFn::Intersection => collections::intersection(args, limits),
        ToscaFn::Sum => arithmetic::add(args, Operator::Add),
        ToscaFn::Difference => arithmetic::add(args, Operator::Subtract),
        ToscaFn::Product => arithmetic::product(args),
        ToscaFn::Quotient => arithmetic::quotient(args),
        ToscaFn::Remainder => arithmetic::remainder(args),
        // §10.2.5.6 takes a half down.
        ToscaFn::Round => arithmetic::whole(args, |it| if it - it.floor() > 0.5 { it.ceil() } else { it.floor() }),
        ToscaFn::Floor => arithmetic::whole(args, f64::floor),
        ToscaFn::Ceil => arithmetic::whole(args, f64::ceil),
    }
}

/// The least and the most arguments.
pub fn arity(function: &ToscaFn) -> (usize, usize) {
    match function {
        ToscaFn::Not | ToscaFn::Length | ToscaFn::Round | ToscaFn::Floor | ToscaFn::Ceil => (1, 1),
        ToscaFn::Join => (1, 2),
        ToscaFn::Token => (3, 3),
        ToscaFn::Concat
        | ToscaFn::ConcatSequences
        | ToscaFn::Union
        | ToscaFn::Intersection
        | ToscaFn::Sum
        | ToscaFn::Product => (1, usize::MAX),
        _ => (2, 2),
    }
}

/// A truth that may not be known yet.
type Truth = Option<bool>;

fn truth(truth: Truth) -> Value {
    truth.map_or(Value::unknown(Kind::Boolean), Value::Bool)
}

/// True as soon as one is, whatever the others turn out to be.
fn any(truths: impl IntoIterator<Item = Truth>) -> Truth {
    let mut outcome = Some(false);
    for truth in truths {
        match truth {
            Some(true) => return Some(true),
            Some(false) => {}
            None => outcome = None,
        }
    }
    outcome
}

fn all(truths: impl IntoIterator<Item = Truth>) -> Truth {
    any(truths.into_iter().map(|truth| truth.map(|it| !it))).map(|it| !it)
}
