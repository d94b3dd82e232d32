//! Keeps the calls whose results folding drops, for as long as they may still fail.
//!
//! `map_merge` may have a known result though an entry that it overrides is not known. If that entry fails on the inputs
//! that come later, `resolve` must say so, as `compile` would have.

use rustc_hash::FxHashSet;

use super::scope::{InstanceId, NodeIndex, Owner, Scope};
use super::{Evaluator, control, fold};
use crate::functions::{HeatFn, ToscaFn};
use crate::ir::{Dropped, Expr, Op};

/// A call that is not known, as evaluation has met it.
pub struct Loose {
    scope: Scope,
    call: Expr,
    guards: Vec<Expr>,
}

/// Notes the calls in `expr` that may still fail. They have been evaluated.
pub fn drop_result(ev: &mut Evaluator, scope: Scope, expr: &Expr) {
    let is_trial = matches!(scope.owner, Owner::Candidate(..) | Owner::Definition | Owner::Contingent);
    if is_trial || ev.frame.subject.is_some() || ev.frame.idle || ev.frame.is_veiled || scope.copy.is_some() {
        return;
    }
    match expr {
        Expr::Call(call) if may_fail(expr) && !ev.eval_call(scope, call).0.value.is_known() => {
            let loose = Loose { scope, call: expr.clone(), guards: ev.frame.guards.clone() };
            ev[scope.instance].loose.push(loose);
        }
        Expr::List(_) | Expr::Map(_) => expr.parts().for_each(|part| drop_result(ev, scope, part)),
        _ => {}
    }
}

/// Evaluates what an earlier run has dropped, where that still counts.
pub fn revisit_dropped(ev: &mut Evaluator, instance: InstanceId) {
    let unit = ev.unit(instance);
    for Dropped { call, conditions, node, requirement } in &unit.dropped {
        let index = node.as_ref().and_then(|name| NodeIndex::named(&unit, name));
        let owner = match (index, *requirement) {
            (Some(index), _) if control::enabled(ev, instance.node(index)) == Some(false) => continue,
            (Some(index), Some(place)) if (place as usize) < index.of(&unit).requirements.len() => {
                Owner::Relationship(index, place)
            }
            (Some(index), _) => Owner::Node(index),
            (None, _) => Owner::Trigger,
        };
        ev.afresh(|ev| revisit(ev, instance.scope(owner), call, conditions));
    }
}

fn revisit(ev: &mut Evaluator, scope: Scope, call: &Expr, conditions: &[Expr]) {
    for condition in conditions {
        match ev.eval(scope, condition).as_bool() {
            Some(true) => {}
            Some(false) => return,
            None => {
                let guard = fold::remainder(ev, scope, condition);
                ev.frame.guards.push(guard);
            }
        }
    }
    ev.eval(scope, call);
    drop_result(ev, scope, call);
}

pub fn remaining(ev: &mut Evaluator, instance: InstanceId) -> Vec<Dropped> {
    let mut kept = Vec::new();
    while let Some(Loose { scope, call, guards }) = ev[instance].loose.pop() {
        let call = ev.afresh(|ev| {
            ev.frame.guards.clone_from(&guards);
            fold::remainder(ev, scope, &call)
        });
        let Some(at) = call.as_call().map(|call| call.at).filter(|_| may_fail(&call)) else { continue };
        let node = scope.node().map(|node| ev.instances.name(node));
        let requirement = if let Owner::Relationship(_, place) = scope.owner { Some(place) } else { None };
        kept.push((at.position(), Dropped { call, conditions: guards, node, requirement }));
    }
    let key = |(at, dropped): &(_, Dropped)| (*at, dropped.node.clone(), dropped.requirement);
    let mut seen = FxHashSet::default();
    kept.retain(|entry| seen.insert(key(entry)));
    kept.sort_by_key(key);
    kept.into_iter().map(|(_, dropped)| dropped).collect()
}

/// Whether some value of what it waits for could make it a fault.
fn may_fail(expr: &Expr) -> bool {
    let is_safe = expr.as_call().is_none_or(|call| {
        let first = |count| call.args.iter().take(count).all(|arg| arg.as_known().is_some());
        let names_member = || call.args.get(1).and_then(Expr::as_const).and_then(|it| it.as_str());
        match call.op {
            Op::GetParam | Op::GetResource | Op::Condition | Op::ResourceFacade => first(1),
            Op::GetAttr | Op::GetAttrThenSelect => {
                first(2) && !names_member().is_some_and(|it| it.starts_with("resource."))
            }
            Op::GetInput => first(1) && call.args.len() == 1,
            Op::GetProperty | Op::GetPropertyByPath | Op::GetAttribute | Op::GetAttributeByPath => {
                first(2) && call.args.len() == 2
            }
            Op::If | Op::And | Op::Or | Op::MemberIndex | Op::Withheld | Op::NodeIndex | Op::RelationshipIndex => true,
            Op::Tosca(ToscaFn::Not) | Op::Heat(HeatFn::Equals) => true,
            _ => false,
        }
    });
    !is_safe || expr.parts().any(may_fail)
}
