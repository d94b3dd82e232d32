//! Keeps the calls whose results folding drops, for as long as they may still fail.
//!
//! `map_merge` may have a known result though an entry that it overrides is not known. If that entry fails on the inputs
//! that come later, `resolve` must say so, as `compile` would have.

use rustc_hash::FxHashSet;

use super::scope::{InstanceId, NodeIndex, Owner, Scope};
use super::{Evaluator, control, fold};
use crate::base::sort;
use crate::base::value::Value;
use crate::functions::ToscaFn;
use crate::ir::{Dropped, Expr, Op, Unit};

/// A call that is not known, as evaluation has met it.
pub struct Loose {
    scope: Scope,
    call: Expr,
    guards: Vec<Expr>,
}

/// Notes the calls in `expr` that may still fail. They have been evaluated.
pub fn drop_result(ev: &mut Evaluator, scope: Scope, expr: &Expr) {
    let is_trial = matches!(scope.owner, Owner::Candidate(..) | Owner::Definition | Owner::Contingent) || ev.is_live();
    if is_trial || ev.frame.subject.is_some() || ev.frame.idle || ev.frame.is_veiled || scope.copy.is_some() {
        return;
    }
    match expr {
        Expr::Call(call) if may_fail(ev, expr) && !ev.eval_call(scope, call).0.value.is_known() => {
            let loose = Loose { scope, call: expr.clone(), guards: ev.frame.guards.clone() };
            ev[scope.instance].loose.push(loose);
        }
        Expr::List(_) | Expr::Map(_) => expr.parts().for_each(|part| drop_result(ev, scope, part)),
        _ => {}
    }
}

/// Evaluates what an earlier run has dropped, where that still counts.
pub fn revisit_all(ev: &mut Evaluator, instance: InstanceId) {
    let unit = ev.unit(instance);
    for dropped in &unit.dropped {
        let scope = instance.scope(owner_of(&unit, dropped));
        if scope.node().is_none_or(|node| control::enabled(ev, node) != Some(false)) {
            revisit(ev, scope, dropped);
        }
    }
}

pub fn owner_of(unit: &Unit, dropped: &Dropped) -> Owner {
    let Some(node) = dropped.node.as_ref().and_then(|name| NodeIndex::named(unit, name)) else { return Owner::Trigger };
    match dropped.requirement {
        Some(place) if (place as usize) < node.of(unit).requirements.len() => Owner::Relationship(node, place),
        _ => Owner::Node(node),
    }
}

/// Gives null if its conditions rule the call out.
pub fn revisit(ev: &mut Evaluator, scope: Scope, dropped: &Dropped) -> Value {
    ev.afresh(|ev| evaluate_under(ev, scope, &dropped.call, &dropped.conditions))
}

fn evaluate_under(ev: &mut Evaluator, scope: Scope, call: &Expr, conditions: &[Expr]) -> Value {
    for condition in conditions {
        match ev.eval(scope, condition).as_bool() {
            Some(true) => {}
            Some(false) => return Value::Null,
            None => {
                let guard = fold::remainder(ev, scope, condition);
                ev.frame.guards.push(guard);
            }
        }
    }
    let value = ev.eval(scope, call);
    drop_result(ev, scope, call);
    value
}

pub fn remaining(ev: &mut Evaluator, instance: InstanceId) -> Vec<Dropped> {
    let mut kept = Vec::new();
    while let Some(Loose { scope, call, guards }) = ev[instance].loose.pop() {
        let call = ev.afresh(|ev| {
            ev.frame.guards.clone_from(&guards);
            fold::remainder(ev, scope, &call)
        });
        let (Some(at), true) = (call.as_call().map(|call| call.at), may_fail(ev, &call)) else { continue };
        let node = scope.node().map(|node| ev.instances.name(node));
        let requirement = if let Owner::Relationship(_, place) = scope.owner { Some(place) } else { None };
        kept.push((at.position(), Dropped { call, conditions: guards, node, requirement }));
    }
    let key = |(at, dropped): &(_, Dropped)| (*at, dropped.node.clone(), dropped.requirement);
    let mut seen = FxHashSet::default();
    kept.retain(|entry| seen.insert(key(entry)));
    sort::by_key(&mut kept, key);
    kept.into_iter().map(|(_, dropped)| dropped).collect()
}

/// Whether some value of what it waits for could make it a fault.
fn may_fail(ev: &Evaluator, expr: &Expr) -> bool {
    let is_safe = expr.as_call().is_none_or(|call| match call.op {
        Op::If | Op::And | Op::Or | Op::Withheld | Op::Tosca(ToscaFn::Not) => true,
        Op::Condition => call.has_known_args(1),
        _ => ev.semantics.never_fails(call),
    });
    !is_safe || expr.parts().any(|part| may_fail(ev, part))
}
