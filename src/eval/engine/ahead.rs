//! Evaluates a long chain of references from its far end, so that it needs no frames on the stack for each link.
//!
//! It follows only the lookups whose property is plain to see. Each property is evaluated sooner or later, and in its own
//! scope, so this changes nothing but the order.

use std::sync::Arc;

use super::Evaluator;
use super::memo::{Progress, place};
use super::scope::{NodeIndex, Scope};
use crate::ir::{Call, Expr};

/// Inside fewer calls than this, recursion costs less than looking ahead.
const DEEP: usize = 64;

enum Step {
    Visit(Scope, Arc<Call>),
    Evaluate(Scope, Arc<Call>),
}

/// Evaluates what a call is going to read, if it is deep in others. A view must see who reads what, so it waits.
pub fn prepare(ev: &mut Evaluator, scope: Scope, call: &Call) {
    if ev.memo.depth() < DEEP || ev.is_viewing() || ev.is_live() {
        return;
    }
    let mut steps = Vec::new();
    add_read_by(ev, scope, call, &mut steps);
    while let Some(step) = steps.pop() {
        match step {
            Step::Visit(scope, call) => {
                let entry = ev.memo.entry(scope, place(&*call));
                if let progress @ Progress::NotBegun = ev.memo.progress(entry) {
                    *progress = Progress::Foreseen;
                    steps.push(Step::Evaluate(scope, call.clone()));
                    each_call(&Expr::Call(call), true, &mut |inner| add_read_by(ev, scope, inner, &mut steps));
                }
            }
            Step::Evaluate(scope, call) => drop(ev.afresh(|ev| ev.eval_call(scope, &call))),
        }
    }
}

fn add_read_by(ev: &Evaluator, scope: Scope, call: &Call, steps: &mut Vec<Step>) {
    let unit = &ev[scope.instance].unit;
    let read = || {
        let [node, property, ..] = &call.args[..] else { return None };
        let index = NodeIndex::named(unit, node.as_const()?.as_str()?)?;
        let node = index.of(unit);
        let is_plain = ev.semantics.reads_property(call, node) && node.condition.is_none() && node.count.is_none();
        Some((index, node.properties.get(property.as_const()?.as_str()?)?)).filter(|_| is_plain)
    };
    if let Some((node, slot)) = read() {
        let scope = scope.instance.node(node).scope();
        each_call(&slot.expr, false, &mut |call| steps.push(Step::Visit(scope, call.clone())));
    }
}

/// Visits the outermost calls, and those in their arguments if it is to go `within`.
fn each_call(expr: &Expr, within: bool, visit: &mut dyn FnMut(&Arc<Call>)) {
    if let Expr::Call(call) = expr {
        visit(call);
    }
    if within || expr.as_call().is_none() {
        expr.parts().for_each(|part| each_call(part, within, visit));
    }
}
