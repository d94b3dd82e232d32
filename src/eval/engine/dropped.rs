//! Keeps the calls whose results folding drops, for as long as they may still fail.
//!
//! `map_merge` may have a known result though an entry that it overrides is not known. If that entry fails on the inputs
//! that come later, `resolve` must say so, as `compile` would have.

use rustc_hash::{FxHashMap, FxHashSet};

use super::memo::place;
use super::scope::{InstanceId, NodeIndex, Owner, Scope};
use super::{Evaluator, control, fold};
use crate::base::sort;
use crate::base::source::FileId;
use crate::base::value::{Text, Value};
use crate::base::work;
use crate::functions::ToscaFn;
use crate::ir::{Call, Dropped, Expr, Op, Unit};

/// A call that is not known, as evaluation has met it.
#[derive(Clone)]
pub struct Loose {
    scope: Scope,
    call: Expr,
    guards: Vec<Expr>,
}

/// What each named condition has dropped, if it is open whether that is used.
#[derive(Default)]
struct InConditions(FxHashMap<Text, Vec<Loose>>);

/// Whether each named condition may still fail, as far as that was asked.
#[derive(Default)]
struct Fallible(FxHashMap<Text, bool>);

/// Whether a fault of the expression at hand would be reported.
fn counts(ev: &Evaluator, scope: Scope) -> bool {
    let is_trial = matches!(scope.owner, Owner::Candidate(..) | Owner::Definition) || ev.is_live();
    !(is_trial || ev.frame.subject.is_some() || ev.frame.idle || ev.frame.is_veiled || scope.copy.is_some())
}

/// Notes the calls in `expr` that may still fail. They have been evaluated.
pub fn drop_result(ev: &mut Evaluator, scope: Scope, expr: &Expr) {
    if !counts(ev, scope) {
        return;
    }
    match expr {
        Expr::Call(call) if may_fail(ev, scope.instance, expr) && !ev.eval_call(scope, call).0.value.is_known() => {
            let loose = Loose { scope, call: expr.clone(), guards: ev.frame.guards.clone() };
            ev[scope.instance].loose.push(loose);
        }
        Expr::List(_) | Expr::Map(_) => expr.parts().for_each(|part| drop_result(ev, scope, part)),
        _ => {}
    }
}

/// Lets `decide` work a named condition out for a use that may be spared. That is done once for all such uses, but what it
/// drops counts for each of them, under that one's guards.
pub fn in_condition<T>(ev: &mut Evaluator, scope: Scope, name: &str, decide: impl FnOnce(&mut Evaluator) -> T) -> T {
    let earlier = ev[scope.instance].loose.len();
    let truth = decide(ev);
    let instance = &mut ev[scope.instance];
    let new = Vec::from_iter(instance.loose.extract_if(earlier.., |loose| loose.scope.owner == Owner::Contingent));
    let InConditions(by_name) = instance.notes();
    if !new.is_empty() {
        by_name.entry(name.into()).or_default().extend(new);
    }
    for Loose { call, guards, .. } in by_name.get(name).cloned().unwrap_or_default() {
        let guards = [ev.frame.guards.clone(), guards].concat();
        let at = call.as_call().map(|call| call.at).unwrap_or_default();
        if counts(ev, scope) && ev.spend(work::MEMO * (1 + guards.len() as u64), at) {
            ev[scope.instance].loose.push(Loose { scope, call, guards });
        }
    }
    truth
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
        let remainder = |ev: &mut Evaluator| {
            ev.afresh(|ev| {
                ev.frame.guards.clone_from(&guards);
                fold::remainder(ev, scope, &call)
            })
        };
        // The facts that it waits for are needed only if it is kept.
        let awaited = std::mem::take(&mut ev.awaited);
        let rest = remainder(ev);
        ev.awaited = awaited;
        let (Some(at), true) = (rest.as_call().map(|call| call.at), may_fail(ev, instance, &rest)) else { continue };
        let call = remainder(ev);
        let node = scope.node().map(|node| ev.instances.name(node));
        let requirement = if let Owner::Relationship(_, place) = scope.owner { Some(place) } else { None };
        kept.push((at.position(), Dropped { call, conditions: guards, node, requirement }));
    }
    let key = |(at, dropped): &(_, Dropped)| {
        let guards = Vec::from_iter(dropped.conditions.iter().map(places_in));
        (*at, dropped.node.clone(), dropped.requirement, guards)
    };
    let mut seen = FxHashSet::default();
    kept.retain(|entry| seen.insert(key(entry)));
    sort::by_key(&mut kept, key);
    kept.into_iter().map(|(_, dropped)| dropped).collect()
}

/// Tells a guard from another, and from its own negation: the place of its call, and of each first argument below that.
fn places_in(guard: &Expr) -> Vec<(FileId, u32, u32)> {
    std::iter::successors(guard.as_call(), |call| call.args.first()?.as_call()).map(|call| call.at.position()).collect()
}

/// Whether some value of what it waits for could make it a fault.
fn may_fail(ev: &mut Evaluator, instance: InstanceId, expr: &Expr) -> bool {
    let is_safe = match expr.as_call() {
        None => true,
        // The definition of a condition still has the calls that are folded by now.
        Some(call) if is_folded(ev, instance, call) => return false,
        Some(call) => match (&call.op, call.args.first().and_then(|name| name.as_const()?.as_text())) {
            (Op::If | Op::And | Op::Or | Op::Withheld | Op::Tosca(ToscaFn::Not), _) => true,
            (Op::Condition, name) => name.is_some_and(|name| !condition_may_fail(ev, instance, name)),
            _ => ev.semantics.never_fails(call),
        },
    };
    !is_safe || expr.parts().any(|part| may_fail(ev, instance, part))
}

fn is_folded(ev: &Evaluator, instance: InstanceId, call: &Call) -> bool {
    let answer = |owner| ev.memo.answer(instance.scope(owner), place(call));
    answer(Owner::Unit).or_else(|| answer(Owner::Contingent)).is_some_and(|answer| answer.value.is_known())
}

/// The IR keeps its definition, but a fault in that only warns once nothing uses it.
fn condition_may_fail(ev: &mut Evaluator, instance: InstanceId, name: &Text) -> bool {
    if let Some(known) = ev[instance].notes::<Fallible>().0.get(name) {
        return *known;
    }
    // Conditions may need each other in a cycle, or in a chain of any length.
    ev[instance].notes::<Fallible>().0.insert(name.clone(), true);
    let unit = ev.unit(instance);
    let search = || unit.conditions.get(name).is_none_or(|definition| may_fail(ev, instance, &definition.expr));
    let found = stacker::maybe_grow(256 << 10, 4 << 20, search);
    ev[instance].notes::<Fallible>().0.insert(name.clone(), found);
    found
}
