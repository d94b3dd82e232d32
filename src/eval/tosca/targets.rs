//! Checks what only values can tell of a requirement's target: its filter, its instances and its capacity.
//!
//! A service that fails these is well-formed, though it cannot be deployed as it stands. So they warn, unless a
//! mandatory relationship has no instance at all to end at.

use super::count;
use super::lookup::read;
use super::matching::search;
use super::matching::search::{Match, Matcher};
use crate::base::diag::{Code, Diagnostic, joined, listed, message};
use crate::base::value::{Text, Value};
use crate::eval::engine::Evaluator;
use crate::eval::engine::scope::{NodeId, Owner, Scope, Target};
use crate::functions::{Context, Pure, ToscaFn};
use crate::ir::{Expr, Requirement, Slot};

/// The specifications give capabilities no order, so the author may have meant another.
fn warn_of_rivals(ev: &mut Evaluator, id: NodeId, requirement: &Requirement, target: Target, rivals: &[u32]) {
    let node = id.instance.node(target.node);
    let name = |position: &u32| Some(ev[node].capabilities.get_index(*position as usize)?.0);
    let (Some(taken), false) = (target.capability.as_ref().and_then(name), rivals.is_empty()) else { return };
    let (node, need, others) = (ev.instances.name(node), &requirement.name, listed(rivals.iter().filter_map(name)));
    let message =
        message!("several capabilities of `{node}` fit the requirement `{need}`: `{taken}` is taken, and not {others}");
    let warning = Diagnostic::warning(Code::UnmatchedRequirement, requirement.at, message);
    ev.report(id.scope(), warning.help("name one under `capability`"));
}

fn warn_unmatched(ev: &mut Evaluator, id: NodeId, requirement: &Requirement, found: &Match) {
    let candidates = joined(found.candidates.iter().map(|node| node.name(&ev[id.instance].unit)));
    let (why, help) = match found {
        Match { waits: true, .. } => (
            format!("values that are not known yet decide among {candidates}"),
            "give those inputs, or name its target",
        ),
        _ if found.candidates.is_empty() => {
            ("no node here fits it".to_owned(), "add a node that fits, or leave it to the orchestrator")
        }
        _ => (format!("each of {candidates} fits it"), "name its target, or narrow its `node_filter`"),
    };
    let (need, node) = (&requirement.name, ev.instances.name(id));
    let message = message!("the requirement `{need}` of `{node}` has no target: {why}");
    ev.report(id.scope(), Diagnostic::warning(Code::UnmatchedRequirement, requirement.at, message).help(help));
}

pub fn check_requirements(ev: &mut Evaluator, node: NodeId) {
    let unit = ev.unit(node.instance);
    for (index, requirement) in (0..).zip(&node.index.of(&unit).requirements) {
        let found = search::find_target(ev, node, index);
        match found.target {
            Some(target) => {
                warn_of_rivals(ev, node, requirement, target, &found.rivals);
                check_instances(ev, node, index, requirement, target);
                allocate(ev, node, index, requirement, target);
            }
            None if requirement.matching && !requirement.optional => warn_unmatched(ev, node, requirement, &found),
            None => {}
        }
    }
}

/// What remains of the filter of a requirement that names its target: its verdict, once there is one.
pub fn verify_filter(ev: &mut Evaluator, source: NodeId, index: u32, target: Target, filter: &Slot) -> Slot {
    let fits = match search::verdict(ev, source, index, target, filter) {
        Value::Unknown(_) => return filter.clone(),
        verdict => verdict.as_bool() == Some(true),
    };
    if !fits {
        let node = ev.instances.name(source.instance.node(target.node));
        let message = message!("`{node}` does not pass the `node_filter`");
        let unfit = Diagnostic::warning(Code::UnfitTarget, ev[source].requirements[index as usize].at, message);
        ev.report(source.scope(), unfit.label(filter.at, "the filter is here").help("name another target"));
    }
    Slot::untyped(Expr::constant(fits), filter.at)
}

/// TOSCA 2.0 §8.5 and §14.1.
fn check_instances(ev: &mut Evaluator, source: NodeId, index: u32, requirement: &Requirement, target: Target) {
    let node = source.instance.node(target.node);
    if count::instances_of(ev, node).as_int() != Some(0) {
        let scope = source.instance.scope(Owner::Relationship(source.index, index));
        return check_index(ev, scope, requirement, target);
    }
    let counts = [count::instances_of(ev, source), count::relationships_of(ev, source.scope(), requirement)];
    if requirement.optional || !counts.iter().all(|count| count.as_int().is_some_and(i64::is_positive)) {
        return;
    }
    let (name, source_name) = (ev.instances.name(node), ev.instances.name(source));
    let need = &requirement.name;
    let message = message!("`{name}` has no instance, but `{source_name}` needs one for `{need}`");
    let error = Diagnostic::error(Code::UnfitTarget, requirement.at, message)
        .label(ev[node].at, "its count is 0")
        .help("raise that count, or make the requirement optional");
    ev.report(source.scope(), error);
}

/// `scope` is that of the requirement's relationship.
fn check_index(ev: &mut Evaluator, scope: Scope, requirement: &Requirement, target: Target) {
    let Some(index) = &requirement.node_index else { return };
    let target = scope.instance.node(target.node);
    let chosen = ev.eval(scope, &index.expr).as_int();
    if chosen.zip(count::instances_of(ev, target).as_int()).is_some_and(|(chosen, count)| (0..=chosen).contains(&count))
    {
        let node = ev.instances.name(target);
        let message = message!("`{node}` has no instance with this index");
        let beyond = Diagnostic::warning(Code::UnfitTarget, requirement.at, message);
        ev.report(scope, beyond.help("an index counts from 0, and stays below the node's `count`"));
    }
}

/// TOSCA 2.0 §8.5.5. The instances of a counted target are taken as one pool, so a warning is never false.
fn allocate(ev: &mut Evaluator, source: NodeId, index: u32, requirement: &Requirement, target: Target) {
    let scope = source.instance.scope(Owner::Relationship(source.index, index));
    for (name, amount) in &requirement.allocation {
        let left = left_after(ev, scope, source, requirement, (target, name), amount);
        let is_short = calculate(ev, ToscaFn::LessThan, [left.clone(), Value::Int(0)]) == Value::Bool(true);
        if is_short {
            let node = ev.instances.name(source.instance.node(target.node));
            let message = message!("the requirements allocate more `{name}` than `{node}` has");
            let short = Diagnostic::warning(Code::UnfitTarget, requirement.at, message);
            ev.report(scope, short.help("allocate less, or raise that property of its capability"));
        }
        let left = if is_short { Value::Invalid } else { left };
        ev[source.instance].notes::<Matcher>().capacities.insert((target, name.clone()), left);
    }
}

fn left_after(
    ev: &mut Evaluator,
    scope: Scope,
    source: NodeId,
    requirement: &Requirement,
    (target, name): (Target, &Text),
    amount: &Slot,
) -> Value {
    let (_, capacity) = read::property_by_path(ev, scope, &["CAPABILITY".into(), name.into()], amount.at);
    let offered = count::instances_of(ev, source.instance.node(target.node));
    let before = ev[source.instance].notes::<Matcher>().capacities.get(&(target, name.clone())).cloned();
    let before = before.unwrap_or_else(|| calculate(ev, ToscaFn::Product, [capacity.clone(), offered]));
    // Adding to none of the capacity reads `2 GB` in its units.
    let (none, amount) = (calculate(ev, ToscaFn::Product, [capacity, Value::Int(0)]), ev.eval(scope, &amount.expr));
    let mut taken = calculate(ev, ToscaFn::Sum, [none, amount]);
    for times in [count::instances_of(ev, source), count::relationships_of(ev, source.scope(), requirement)] {
        taken = calculate(ev, ToscaFn::Product, [taken, times]);
    }
    calculate(ev, ToscaFn::Difference, [before, taken])
}

/// Invalid for operands that do not fit, such as a capacity that is not set.
pub(super) fn calculate(ev: &mut Evaluator, function: ToscaFn, operands: [Value; 2]) -> Value {
    function
        .declared()
        .apply(&operands, &mut Context::new(&ev.session.limits, &mut ev.compiled))
        .unwrap_or(Value::Invalid)
}
