//! A node's relationships, and its host. They pair by the requirement's name and the target's path (TOSCA 2.0 §4.4).

use std::collections::{BTreeMap, BTreeSet};

use super::operations::{self, Stage};
use super::{capabilities, own_properties, record, values};
use crate::base::address::Address;
use crate::base::value::Value;
use crate::deploy::plan::Planner;
use crate::deploy::plan::fates::Odds;
use crate::deploy::plan::model::{Action, Place, Reason, Relationship};
use crate::deploy::plan::shown::{Seen, Shown};
use crate::deploy::plan::walk::Pair;
use crate::eval::engine::scope::{NodeId, NodeIndex, Owner, Scope, Target};
use crate::eval::engine::{Evaluator, nested};
use crate::eval::tosca::lookup::host::{self, Host};
use crate::eval::tosca::lookup::{live, relationship};
use crate::eval::tosca::matching::{filter, search};
use crate::eval::tosca::{count, pairing};

pub struct Tie {
    pub scope: Scope,
    /// Its place among the node's `requirements`.
    index: u32,
    /// Nothing if the orchestrator has to find one.
    target: Option<NodeId>,
    /// Whether it stands for all that its requirement makes, as their number is not known.
    is_open: bool,
}

pub fn of(ev: &mut Evaluator, node: NodeId) -> BTreeMap<Relationship, Vec<Tie>> {
    let (unit, mut ties) = (ev.unit(node.instance), BTreeMap::<_, Vec<_>>::new());
    for (index, requirement) in (0..).zip(&node.index.of(&unit).requirements) {
        let named = requirement.node.as_ref().and_then(|name| NodeIndex::named(&unit, name));
        let (scope, target) = (pairing::relationship_at(node, index, 0), named.map(|it| node.instance.node(it)));
        let found = match pairing::links(ev, node, index) {
            Some(links) if links.is_empty() && target.is_none() => vec![Tie { scope, index, target, is_open: false }],
            Some(links) => Vec::from_iter(links.into_iter().map(|link| Tie {
                scope: link.scope,
                index,
                target: Some(link.target),
                is_open: false,
            })),
            None => vec![Tie { scope, index, target, is_open: true }],
        };
        for tie in found {
            let target = tie.target.map(|target| ev.instances.address(target));
            ties.entry(Relationship { requirement: requirement.name.clone(), target }).or_default().push(tie);
        }
    }
    ties
}

/// Adds the reasons, and gives the relationships that they concern, in their order.
pub fn compare(p: &mut Planner, pair: Pair, reasons: &mut Vec<Reason>) -> Vec<Relationship> {
    let (old, new) = (of(p.old, pair.old), of(p.new, pair.new));
    let open = old.iter().chain(&new).filter(|(_, ties)| ties.iter().any(|tie| tie.is_open));
    let open = BTreeSet::from_iter(open.map(|(key, _)| &key.requirement));
    let mut changed = Vec::new();
    for key in BTreeSet::from_iter(old.keys().chain(new.keys())) {
        let (before, after) =
            (old.get(key).map_or(&[][..], Vec::as_slice), new.get(key).map_or(&[][..], Vec::as_slice));
        let start = reasons.len();
        for position in 0..before.len().max(after.len()) {
            if !after.get(position).or(before.get(position)).is_some_and(|tie| p.may_compare(tie.scope)) {
                return changed;
            }
            match (before.get(position), after.get(position)) {
                (Some(old), Some(new)) => reasons.extend(differences(p, old, new)),
                (old, new) => {
                    let Some(tie) = new.or(old) else { continue };
                    let shown =
                        |_| Shown::Known(key.target.as_ref().map(|it| it.to_string().into()).unwrap_or_default());
                    let reason = Reason::new(&["requirements", &tie.index.to_string(), "node"], Action::Update);
                    let certain = !open.contains(&key.requirement);
                    reasons.push(Reason { before: old.map(shown), after: new.map(shown), certain, ..reason });
                }
            }
        }
        for reason in &mut reasons[start..] {
            reason.requirement = Some(key.requirement.clone());
        }
        changed.extend((reasons.len() > start).then(|| key.clone()));
    }
    changed
}

fn differences(p: &mut Planner, old: &Tie, new: &Tie) -> Vec<Reason> {
    let (before, after) = (Seen::asked(p.old, |ev| value(ev, old)), Seen::asked(p.new, |ev| value(ev, new)));
    let index = new.index.to_string();
    let mut reasons = p.differences(&["requirements", &index], Some(before), Some(after), Action::Update);
    let at = new.scope.node().map(|node| Place::of(p.new, p.new[node].requirements[new.index as usize].at));
    let (before, after) = (ends(p.old, old.scope, old.target), ends(p.new, new.scope, new.target));
    let reason = Reason { at, ..Reason::new(&["requirements", &index, "node"], Action::Update) };
    reasons.extend(moved(p, &before, &after, reason.clone()));
    if let (Some(from), Some(to)) = (old.scope.node(), new.scope.node()) {
        reasons.extend(open_match(p, (from, old.index), (to, new.index), reason));
    }
    reasons
}

/// The targets that a requirement may get once more is known, each by its ends and its capability. The value is all that
/// decides whether it is taken, and which of its instances.
type Candidates = BTreeMap<(Vec<Address>, Option<u32>), Value>;

/// Nothing unless the requirement's target waits for a value.
fn candidates(ev: &mut Evaluator, (source, index): (NodeId, u32)) -> Option<Candidates> {
    let found = search::find_target(ev, source, index);
    (found.waits && found.target.is_none()).then_some(())?;
    let filter = ev[source].requirements[index as usize].filter.as_ref();
    // What such a filter says has no term by which it could be compared.
    let is_nameless = filter.is_some_and(|it| filter::tests_capabilities(&it.expr));
    let targets = search::possible_targets(ev, source, index);
    let candidate = |(target, said): (Target, Value)| {
        let node = source.instance.node(target.node);
        let said = if is_nameless { Value::list([own_properties(ev, node), capabilities(ev, node)]) } else { said };
        let count = ev[node].count.is_some().then(|| count::instances_of(ev, node));
        ((ends_at(ev, node, target.capability), target.capability), Value::list([said].into_iter().chain(count)))
    };
    Some(targets.into_iter().map(candidate).collect())
}

/// `reason`, if a target that is open in both IRs may turn out to be another, or one that is replaced.
fn open_match(p: &mut Planner, old: (NodeId, u32), new: (NodeId, u32), reason: Reason) -> Option<Reason> {
    let (before, after) = (candidates(p.old, old)?, candidates(p.new, new)?);
    let reason = Reason { certain: false, ..reason }.noted("the target is not known yet, and its candidates change");
    let mut pairs = before.values().zip(after.values());
    if !before.keys().eq(after.keys()) || pairs.any(|(old, new)| p.verdict(Some(old), Some(new)).odds != Odds::No) {
        return Some(reason);
    }
    let renewed = after.keys().flat_map(|(ends, _)| ends).find(|end| p.fates.of(end).renewed != Odds::No)?;
    Some(Reason { follows: Some(renewed.clone()), ..reason })
}

fn value(ev: &mut Evaluator, tie: &Tie) -> Value {
    let (unit, Owner::Relationship(node, index)) = (ev.unit(tie.scope.instance), tie.scope.owner) else {
        return Value::Null;
    };
    let requirement = &node.of(&unit).requirements[index as usize];
    let text = |text: &Option<_>| text.as_ref().map(Value::from).unwrap_or_default();
    let relationship = record([
        ("type", text(&requirement.relationship.type_name)),
        ("properties", values(ev, tie.scope, &requirement.relationship.properties)),
        ("interfaces", operations::of(ev, tie.scope, Stage::Later)),
    ]);
    let mut parts = vec![
        ("capability", text(&requirement.capability)),
        ("relationship", relationship),
        ("allocation", values(ev, tie.scope, &requirement.allocation)),
    ];
    if tie.target.is_none() {
        // One that waits is compared by what it says of each candidate.
        let waits = tie.scope.node().is_some_and(|source| search::find_target(ev, source, index).waits);
        let filter = requirement.filter.as_ref().filter(|_| !waits).map(|filter| ev.eval(tie.scope, &filter.expr));
        parts.extend([("node_type", text(&requirement.node_type)), ("filter", filter.unwrap_or_default())]);
    }
    if tie.is_open {
        let chosen = requirement.node_index.as_ref().map(|index| ev.eval(tie.scope, &index.expr));
        let wanted = count::relationships_of(ev, tie.scope.with(Owner::Node(node)), requirement);
        let offered = tie.target.map(|target| count::instances_of(ev, target)).unwrap_or_default();
        parts.extend([("node_index", chosen.unwrap_or_default()), ("count", Value::list([wanted, offered]))]);
    }
    record(parts)
}

/// A relationship's target, and then each node that stands for that: further out for one to select, and further in for
/// one that a service substitutes.
fn ends(ev: &mut Evaluator, scope: Scope, target: Option<NodeId>) -> Vec<Address> {
    let Some(node) = target else { return Vec::new() };
    let position = relationship::end_of(ev, scope).and_then(|end| end.capability);
    ends_at(ev, node, position)
}

/// The same, by the `position` of the capability that is chosen.
fn ends_at(ev: &mut Evaluator, mut node: NodeId, position: Option<u32>) -> Vec<Address> {
    let mut ends = vec![ev.instances.address(node)];
    let outer = relationship::selected(ev, node.scope()).and_then(Scope::node).filter(|outer| *outer != node);
    ends.extend(outer.map(|outer| ev.instances.address(outer)));
    let mut capability = position.and_then(|it| Some(ev[node].capabilities.get_index(it as usize)?.0.clone()));
    while let Some(service) = nested::expand_once(ev, node).instance {
        let unit = ev.unit(service);
        let mapped =
            unit.substitution_mappings.as_ref().zip(capability).and_then(|(all, it)| all.capability_targets.get(&it));
        let Some((mapped, index)) = mapped.and_then(|it| Some((it, NodeIndex::named(&unit, &it.node)?))) else { break };
        (node, capability) = (live::first_instance(ev, service.node(index)), Some(mapped.capability.clone()));
        ends.push(ev.instances.address(node));
    }
    ends
}

/// `reason`, if a relationship ends at another node than before, or at one that is replaced.
fn moved(p: &mut Planner, before: &[Address], after: &[Address], reason: Reason) -> Option<Reason> {
    let shown = |ends: &[Address]| Some(Shown::Known(ends.last()?.to_string().into()));
    if before != after {
        return Some(Reason { before: shown(before), after: shown(after), ..reason });
    }
    let (odds, end) = after.iter().map(|end| (p.fates.of(end).renewed, end)).max()?;
    (odds != Odds::No).then(|| Reason { certain: odds == Odds::Sure, follows: Some(end.clone()), ..reason })
}

/// The reason to replace a node whose host is another one, or is replaced.
pub fn host(p: &mut Planner, pair: Pair) -> Option<Reason> {
    let hosting = |ev: &mut Evaluator, node: NodeId| {
        let Some(index) = host::hosting_requirement(ev, node) else { return (Vec::new(), None, true) };
        let target = if let Host::Node(host) = host::host_of(ev, node) { Some(host) } else { None };
        (ends(ev, pairing::relationship_at(node, index, 0), target), Some(index), target.is_some())
    };
    let ((before, old_index, was_known), (after, index, is_known)) =
        (hosting(p.old, pair.old), hosting(p.new, pair.new));
    let at = index.map(|index| Place::of(p.new, p.new[pair.new].requirements[index as usize].at));
    let name = |ev: &Evaluator, node: NodeId, index: u32| ev[node].requirements[index as usize].name.clone();
    let requirement = index.map(|it| name(p.new, pair.new, it)).or_else(|| Some(name(p.old, pair.old, old_index?)));
    let reason = Reason::new(&["requirements", &index.or(old_index)?.to_string(), "node"], Action::Replace);
    let reason = Reason { at, requirement, ..reason };
    let reason = moved(p, &before, &after, reason.clone())
        .or_else(|| open_match(p, (pair.old, old_index?), (pair.new, index?), reason))?;
    Some(Reason { certain: reason.certain && was_known && is_known, ..reason })
}
