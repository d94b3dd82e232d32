//! What remains of an expression: a wholly known part becomes its value, a decided `if` its branch, and any other call
//! stays, with its arguments treated likewise.

use std::sync::Arc;

use super::scope::Scope;
use super::{Evaluator, control};
use crate::base::source::Span;
use crate::base::value::{Kind, Value};
use crate::base::work;
use crate::ir::{Call, Expr, Op};

pub fn remainder(ev: &mut Evaluator, scope: Scope, expr: &Expr) -> Expr {
    remainder_as(ev, scope, expr, None)
}

/// `converted` is what the slot's schema has made of this part's value.
pub fn remainder_as(ev: &mut Evaluator, scope: Scope, expr: &Expr, converted: Option<&Value>) -> Expr {
    let known = converted.filter(|value| value.is_known());
    match expr {
        _ if ev.budget.is_exhausted() => Expr::constant(Value::Null),
        Expr::Const(value) => lift(known.unwrap_or(value)),
        Expr::Secret(value) => Expr::secret(known.unwrap_or(value).clone()),
        Expr::List(items) => {
            let converted = converted.and_then(Value::as_list).filter(|values| values.len() == items.len());
            Expr::list(remaining_items(ev, scope, items, converted))
        }
        Expr::Map(entries) => remaining_map(ev, scope, entries, converted),
        Expr::Call(call) => remaining_call(ev, scope, call, converted),
    }
}

fn remaining_items(ev: &mut Evaluator, scope: Scope, items: &[Expr], converted: Option<&[Value]>) -> Vec<Expr> {
    let mut kept = Vec::with_capacity(items.len());
    for (index, item) in items.iter().enumerate() {
        if control::presence(ev, scope, item) != Some(false) {
            kept.push(remainder_as(ev, scope, item, converted.map(|values| &values[index])));
        }
    }
    kept
}

/// Conversion keeps the written entries in their order, and puts the defaults that it fills in after them.
fn remaining_map(ev: &mut Evaluator, scope: Scope, entries: &[(Expr, Expr)], converted: Option<&Value>) -> Expr {
    let converted = converted.and_then(Value::as_map).filter(|map| map.len() >= entries.len());
    let mut converted = converted.into_iter().flat_map(|map| map.iter());
    let mut kept = Vec::with_capacity(entries.len());
    for (key, value) in entries {
        if control::presence(ev, scope, value) != Some(false) {
            let (new_key, new_value) = converted.next().unzip();
            kept.push((remainder_as(ev, scope, key, new_key), remainder_as(ev, scope, value, new_value)));
        }
    }
    kept.extend(converted.filter(|(_, value)| value.is_known()).map(|(key, value)| (lift(key), lift(value))));
    Expr::map(kept)
}

fn remaining_call(ev: &mut Evaluator, scope: Scope, call: &Arc<Call>, converted: Option<&Value>) -> Expr {
    // A condition is copied once for each branch, and in a damaged IR it may hold further `if`s.
    ev.spend(work::CALL, call.at);
    if call.op == Op::If
        && let Some(branch) = control::taken(ev, scope, &call.args)
    {
        return remainder_as(ev, scope, branch, converted);
    }
    let (answer, note) = ev.eval_call(scope, call);
    let value = converted.filter(|value| value.is_known()).unwrap_or(&answer.value);
    if answer.value.is_known() {
        return answer.converted(value.clone()).into_constant();
    }
    let mut args = match (&call.op, &call.args[..]) {
        (Op::If, [condition, branches @ ..]) => {
            let branch =
                |(branch, truth)| control::guarded(ev, scope, condition, truth, |ev| remainder(ev, scope, branch));
            let branches: Vec<_> = branches.iter().zip([true, false]).map(branch).collect();
            std::iter::once(remainder(ev, scope, condition)).chain(branches).collect()
        }
        _ => remaining_items(ev, scope, &call.args, None),
    };
    if let Some(note) = note {
        if let Some((count, name)) = note.head.as_ref().filter(|(count, _)| *count <= args.len()) {
            args.splice(..*count, [Expr::constant(name)]);
        }
        if !ev[scope.instance].shadow {
            ev.awaited.add_noted(&note);
        }
    }
    if let Op::Custom(name) = &call.op {
        ev.awaited.add_function(name);
    }
    if ev.is_viewing() {
        return Expr::Const(converted.cloned().unwrap_or(answer.value));
    }
    Expr::typed_call(call.op.clone(), args, call.at, answer.value.kind())
}

/// A constant that can be written. What is invalid in it, under an undecided condition, becomes a silent fault.
fn lift(value: &Value) -> Expr {
    match value {
        _ if value.is_known() => Expr::Const(value.clone()),
        Value::List(items) => Expr::list(items.iter().map(lift).collect()),
        Value::Map(map) => Expr::map(map.iter().map(|(key, value)| (lift(key), lift(value))).collect()),
        _ => Expr::typed_call(Op::Fault, Vec::new(), Span::default(), Kind::Any),
    }
}
