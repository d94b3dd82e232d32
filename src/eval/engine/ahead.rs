//! Evaluates a long chain of references from its far end, so that it needs no frames on the stack for each link.
//!
//! It follows only what is sure to be evaluated before the call at hand ends. Any other call might lead back to a running
//! one, and be taken for a cycle.

use std::sync::Arc;

use super::Evaluator;
use super::memo::{Entry, Progress, place};
use super::scope::{NodeIndex, Owner, Scope};
use crate::ir::{Call, Expr, Op};

/// Inside fewer calls than this, recursion costs less than looking ahead.
const DEEP: usize = 64;

enum Step {
    Enter(Scope, Arc<Call>),
    Leave(Scope, Arc<Call>, Entry),
}

/// Evaluates what a running call is going to read, if it is deep in others. A view must see who reads what, so it waits.
pub fn prepare(ev: &mut Evaluator, scope: Scope, call: &Call) {
    if ev.memo.depth() >= DEEP && !ev.is_viewing() && !ev.is_live() && scope.owner != Owner::Definition {
        for (scope, call) in farthest_first(ev, scope, call) {
            ev.afresh(|ev| ev.eval_call(scope, &call));
        }
    }
}

/// None if they form a cycle, which is to be met from its start.
fn farthest_first(ev: &mut Evaluator, scope: Scope, call: &Call) -> Vec<(Scope, Arc<Call>)> {
    let (mut steps, mut found, mut has_cycle) = (Vec::new(), Vec::new(), false);
    enter_read_by(ev, scope, call, &mut steps);
    while let Some(step) = steps.pop() {
        match step {
            Step::Enter(scope, call) => {
                let entry = ev.memo.entry(scope, place(&*call));
                match ev.memo.progress(entry) {
                    Progress::Running(_) | Progress::OnTheWay => has_cycle = true,
                    Progress::Foreseen | Progress::Done(..) => {}
                    progress @ Progress::NotBegun => {
                        *progress = Progress::OnTheWay;
                        steps.push(Step::Leave(scope, call.clone(), entry));
                        enter_read_by(ev, scope, &call, &mut steps);
                        if !matches!(call.op, Op::If | Op::And | Op::Or) {
                            call.args.iter().for_each(|argument| enter(scope, argument, &mut steps));
                        }
                    }
                }
            }
            Step::Leave(scope, call, entry) => {
                *ev.memo.progress(entry) = Progress::Foreseen;
                found.push((scope, call));
            }
        }
    }
    if has_cycle { Vec::new() } else { found }
}

/// Enters the property that a call reads whole, if it names that and its node outright.
fn enter_read_by(ev: &Evaluator, scope: Scope, call: &Call, steps: &mut Vec<Step>) {
    let [Expr::Const(node), Expr::Const(property)] = &call.args[..] else { return };
    let Some((name, property)) = node.as_str().zip(property.as_str()) else { return };
    let unit = &ev[scope.instance].unit;
    let Some(index) = NodeIndex::named(unit, name) else { return };
    let node = index.of(unit);
    if let Some(slot) = node.properties.get(property)
        && node.condition.is_none()
        && node.count.is_none()
        && ev.semantics.reads_property(&call.op, (name, node), property)
    {
        enter(scope.instance.node(index).scope(), &slot.expr, steps);
    }
}

/// Enters the outermost calls.
fn enter(scope: Scope, expr: &Expr, steps: &mut Vec<Step>) {
    match expr {
        Expr::Call(call) => steps.push(Step::Enter(scope, call.clone())),
        _ => expr.parts().for_each(|part| enter(scope, part, steps)),
    }
}
