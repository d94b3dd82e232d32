//! Finds the literals and lookups that go into what a node passes for one input.

use crate::base::source::Span;
use crate::base::value::{Text, Value, python};
use crate::functions::HeatFn;
use crate::ir::{Expr, Op, Properties, Slot};

/// Sees a literal or a lookup, with the place of the slot or call around it, and gives what takes its place.
pub type Change<'c> = dyn FnMut(&Expr, Span) -> Expr + 'c;

/// Lets `change` replace each literal and each lookup that goes into the value at `steps`.
pub fn rewrite_passed(properties: &mut Properties, steps: &[Text], change: &mut Change<'_>) {
    let (slot, steps): (Option<&mut Slot>, _) = match properties {
        Properties::Named(slots) => (slots.get_mut(&steps[0]), &steps[1..]),
        Properties::Whole(slot) => (Some(slot), steps),
    };
    if let Some(slot) = slot {
        slot.expr = rewrite_at(&slot.expr, steps, slot.at, change);
    }
}

fn rewrite_at(expr: &Expr, steps: &[Text], at: Span, change: &mut Change<'_>) -> Expr {
    let [step, rest @ ..] = steps else { return rewrite_sources(expr, at, change) };
    match expr.opened() {
        Expr::Map(entries) => Expr::map(Vec::from_iter(entries.iter().map(|(key, part)| {
            let is_on_path = key.as_const().and_then(Value::as_text) == Some(step);
            (key.clone(), if is_on_path { rewrite_at(part, rest, at, change) } else { part.clone() })
        }))),
        // Where a call builds the map, the last key may stand anywhere in its arguments.
        Expr::Call(_) => rewrite_under(expr, &steps[steps.len() - 1], at, change),
        _ => expr.clone(),
    }
}

fn rewrite_under(expr: &Expr, name: &Text, at: Span, change: &mut Change<'_>) -> Expr {
    let at = expr.as_call().map_or(at, |call| call.at);
    expr.opened().map_parts(|key, part| match key.and_then(Expr::as_const).and_then(Value::as_text) {
        Some(key) if key == name => rewrite_sources(part, at, change),
        _ => rewrite_under(part, name, at, change),
    })
}

fn rewrite_sources(expr: &Expr, at: Span, change: &mut Change<'_>) -> Expr {
    match expr {
        // What is empty or a boolean tells nothing.
        Expr::Const(value) if !python::truthy(value) || value.as_bool().is_some() || !value.is_known() => expr.clone(),
        Expr::Const(_) | Expr::Secret(_) => change(expr, at),
        Expr::List(_) | Expr::Map(_) => expr.map_parts(|_, part| rewrite_sources(part, at, change)),
        // A query only says what is done with its data.
        Expr::Call(call) if call.op == Op::Heat(HeatFn::Yaql) => {
            expr.map_parts(|_, argument| rewrite_at(argument, &["data".into()], call.at, change))
        }
        Expr::Call(call) if matches!(call.op, Op::If | Op::Heat(_) | Op::Tosca(_) | Op::Custom(_)) => {
            let mut positions = 0..;
            expr.map_parts(|_, part| match positions.next() {
                Some(position) if only_steers(&call.op, position) => part.clone(),
                _ => rewrite_sources(part, call.at, change),
            })
        }
        Expr::Call(_) => change(expr, at),
    }
}

/// Whether an argument says how a function works, and is no part of what it works on.
fn only_steers(op: &Op, position: usize) -> bool {
    match op.pure() {
        Some(function) => !function.material().includes(position),
        None => *op == Op::If && position == 0,
    }
}
