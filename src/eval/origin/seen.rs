//! Follows a path into a value without looking into its secrets.
//!
//! A value is *seen* as an expression without calls, in which just the secret parts are marked.

use crate::base::value::{Unknown, Value, python};
use crate::eval::engine::scope::Scope;
use crate::eval::engine::{Evaluator, groundwork};
use crate::ir::Expr;

/// Stands for any secret.
pub fn secret() -> Expr {
    Expr::secret(Value::Null)
}

/// How far a path has led.
pub struct Reach {
    /// As keys and indexes from the start. They go on into an unknown, and end at a secret.
    pub steps: Vec<Value>,
    pub part: Expr,
    /// The step that leads nowhere.
    pub lacks: Option<Value>,
}

pub fn see(ev: &mut Evaluator, scope: Scope, expr: &Expr) -> Expr {
    ev.answer(|ev| ev.eval(scope, expr)).into_constant()
}

/// The whole value, if no part of it is a secret.
pub fn public(ev: &mut Evaluator, scope: Scope, expr: &Expr) -> Option<Value> {
    let answer = ev.answer(|ev| ev.eval(scope, expr));
    (!answer.is_secret()).then_some(answer.value)
}

pub fn follow(ev: &mut Evaluator, seen: Expr, path: &[Value]) -> Reach {
    let mut reach = Reach { steps: Vec::new(), part: opened(ev, seen), lacks: None };
    for step in path {
        let (step, part) = match &reach.part {
            Expr::Secret(_) => break,
            _ if !step.is_known() => break,
            Expr::Const(value) if value.is_opaque() => (step.clone(), reach.part.clone()),
            whole => match part_of(whole, step) {
                Some(found) => found,
                None => return Reach { lacks: Some(step.clone()), ..reach },
            },
        };
        reach.steps.push(step);
        reach.part = opened(ev, part);
    }
    reach
}

/// As much of an undecided map as `show` prints. The cases of one that has read a secret are not looked at.
fn opened(ev: &mut Evaluator, seen: Expr) -> Expr {
    match seen {
        Expr::Secret(ref value) if let Value::Unknown(unknown) = **value => without_cases(unknown),
        Expr::Const(value) => Expr::Const(groundwork::agreed(ev, value)),
        other => other,
    }
}

fn without_cases(unknown: Unknown) -> Expr {
    Expr::Const(Value::Unknown(Unknown { cases: None, ..unknown }))
}

/// The part of a list or map, with the index or key that `step` spells.
pub fn part_of(whole: &Expr, step: &Value) -> Option<(Value, Expr)> {
    let is_meant = |key: &Value| key == step || key.depth() == 0 && key.to_string() == step.to_string();
    match whole {
        Expr::Const(Value::List(items)) => {
            position(step, items.len()).map(|at| indexed(at, Expr::Const(items[at].clone())))
        }
        Expr::List(items) => position(step, items.len()).map(|at| indexed(at, items[at].clone())),
        Expr::Const(Value::Map(map)) => {
            let (key, part) = map.get_key_value(step).or_else(|| map.iter().find(|(key, _)| is_meant(key)))?;
            Some((key.clone(), Expr::Const(part.clone())))
        }
        Expr::Map(entries) => entries
            .iter()
            .find_map(|(key, part)| key.as_const().filter(|key| is_meant(key)).map(|key| (key.clone(), part.clone()))),
        _ => None,
    }
}

fn indexed(position: usize, part: Expr) -> (Value, Expr) {
    (Value::Int(position as i64), part)
}

pub fn position(step: &Value, length: usize) -> Option<usize> {
    python::position(step.as_int().or_else(|| step.as_str()?.parse().ok())?, length)
}

/// The part of a plain value.
pub fn part_at(value: &Value, path: &[Value]) -> Option<Value> {
    let part = path.iter().try_fold(Expr::Const(value.clone()), |whole, step| Some(part_of(&whole, step)?.1))?;
    part.as_const().cloned()
}

/// What may be shown: each secret is emptied, and what is not known stays so.
pub fn emptied(seen: &Expr) -> Expr {
    match seen {
        Expr::Secret(value) if let Value::Unknown(unknown) = **value => without_cases(unknown),
        Expr::Secret(_) => secret(),
        _ => seen.map_parts(|_, part| emptied(part)),
    }
}
