//! Pairs the nodes of OLD and NEW by their paths, and decides each in NEW's order.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::fates::{Fate, Odds};
use super::hot::resizing::Resizing;
use super::model::{Action, Change, Place, Reason, Relationship};
use super::restrictions::Restrictions;
use super::shown::Seen;
use super::{Planner, facts, hot, outcome, tosca};
use crate::base::value::Value;
use crate::eval::engine::scope::{InstanceId, NodeId, NodeIndex, Owner};
use crate::eval::engine::{Evaluator, control, inputs, nested};
use crate::eval::terms::Terms;
use crate::eval::tosca::{count, pairing};
use crate::ir::{Behaviour, Unit};

/// One node, or one of its instances, in both.
#[derive(Clone, Copy)]
pub struct Pair {
    pub old: NodeId,
    pub new: NodeId,
}

/// What holds for all the nodes in a unit.
#[derive(Clone, Default)]
pub struct Within {
    /// What the nodes around the unit do to each of them.
    pub inherited: Vec<Reason>,
    /// Whether they may not be there, or the IRs do not tell just what they are.
    pub is_doubtful: bool,
    /// Whether another member of their group stands in for theirs, so that their values are not their own.
    pub is_borrowed: bool,
    /// Whether they lie in a group of open size, whose attributes do not show what they are made of.
    is_gathered: bool,
    /// Whether their stack is replaced or deleted, but stays in the cloud.
    is_retained: bool,
    pub restrictions: Rc<Restrictions>,
}

impl Within {
    pub fn top(restrictions: Restrictions) -> Self {
        Self { restrictions: Rc::new(restrictions), ..Self::default() }
    }

    pub fn is_replaced(&self) -> bool {
        self.inherited.iter().any(|reason| reason.effect == Action::Replace && reason.certain)
    }
}

/// What a language finds of a pair.
#[derive(Default)]
pub struct Findings {
    pub reasons: Vec<Reason>,
    pub only_relationships: Option<Vec<Relationship>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Shape {
    Thing,
    Unit,
    /// toscac works it out itself.
    Folded,
}

fn shape(ev: &Evaluator, node: NodeId) -> Shape {
    match ev[node].behaviour {
        _ if ev[node].nested.is_some() => Shape::Unit,
        Behaviour::Value | Behaviour::None => Shape::Folded,
        _ => Shape::Thing,
    }
}

pub fn unit(p: &mut Planner, old: Option<InstanceId>, new: Option<InstanceId>, within: &Within) {
    let old_nodes = old.map(|old| nodes_in_order(p.old, old)).unwrap_or_default();
    let new_nodes = new.map(|new| nodes_in_order(p.new, new)).unwrap_or_default();
    for &node in &old_nodes {
        if namesake(p.new, new, p.old, node).is_none() {
            instances(p, Some(node), None, within);
        }
    }
    for node in new_nodes {
        let earlier = namesake(p.old, old, p.new, node);
        instances(p, earlier, Some(node), within);
    }
    if let (Some(old), Some(new), true) = (old, new, within.is_gathered) {
        for name in p.new.unit(new).outputs.keys() {
            let (before, after) = (nested::output(p.old, old, name), nested::output(p.new, new, name));
            p.stirs += usize::from(p.verdict(before.as_ref(), after.as_ref()).odds != Odds::No);
        }
    }
}

/// The member to copy stands for all while its group's size is open, unless that has been given members.
fn nodes_in_order(ev: &mut Evaluator, instance: InstanceId) -> Vec<NodeId> {
    let (unit, mut seen) = (ev.unit(instance), FxHashSet::default());
    let ordered = unit.order.iter().flatten().filter_map(|name| NodeIndex::named(&unit, name));
    let indexes = ordered.chain(NodeIndex::all(&unit)).filter(|index| seen.insert(*index));
    Vec::from_iter(indexes.chain(prototype(ev, instance, &unit)).map(|index| instance.node(index)))
}

fn prototype(ev: &mut Evaluator, instance: InstanceId, unit: &Unit) -> Option<NodeIndex> {
    let group = ev[instance].parent.filter(|_| unit.member.is_some() && unit.nodes.is_empty())?;
    nested::expand_once(ev, group).size_is_open.then_some(NodeIndex::PROTOTYPE)
}

/// The node in `instance` that has the name which `node` has in the `other` IR.
fn namesake(ev: &mut Evaluator, instance: Option<InstanceId>, other: &Evaluator, node: NodeId) -> Option<NodeId> {
    let (instance, name) = (instance?, other.instances.name(node));
    let unit = ev.unit(instance);
    let index = if node.index == NodeIndex::PROTOTYPE {
        prototype(ev, instance, &unit)
    } else {
        NodeIndex::named(&unit, &name)
    };
    index.map(|index| instance.node(index))
}

fn instances(p: &mut Planner, old: Option<NodeId>, new: Option<NodeId>, within: &Within) {
    let is_there = |ev: &mut Evaluator, node: &NodeId| control::enabled(ev, *node) != Some(false);
    let (old, new) = (old.filter(|node| is_there(p.old, node)), new.filter(|node| is_there(p.new, node)));
    let mut within = within.clone();
    if new
        .is_some_and(|new| !p.guide.borrowed.is_empty() && p.guide.borrowed.contains_key(&p.new.instances.address(new)))
    {
        within.is_borrowed = true;
        within.is_doubtful |= old.is_some();
    }
    let condition = |ev: &mut Evaluator, node: NodeId| match (control::enabled(ev, node), ev[node].condition.clone()) {
        (None, Some(slot)) => Seen::asked(ev, |ev| ev.eval(node.instance.scope(Owner::Unit), &slot.expr)),
        _ => Seen::plain(true),
    };
    doubt(p, &mut within, (old, new), &["condition"], condition);
    let is_counted = |ev: &Evaluator, node: Option<NodeId>| node.map(|node| ev[node].count.is_some());
    match (is_counted(p.old, old), is_counted(p.new, new)) {
        (Some(true), Some(false)) | (Some(false), Some(true)) => {
            instances(p, old, None, &within);
            instances(p, None, new, &within);
        }
        (Some(true), _) | (_, Some(true)) => counted(p, old, new, within),
        _ => node(p, old, new, &within),
    }
}

/// A node whose `count` is open is taken to have the instances that it has in the other IR, and stands for all others.
fn counted(p: &mut Planner, old: Option<NodeId>, new: Option<NodeId>, mut within: Within) {
    doubt(p, &mut within, (old, new), &["count"], |ev, node| Seen::asked(ev, |ev| count::instances_of(ev, node)));
    let count = |ev: &mut Evaluator, node: Option<NodeId>| Some(pairing::instances(ev, node?)?.len() as u32);
    let (before, after) = (count(p.old, old), count(p.new, new));
    let Some(most) = before.max(after) else { return node(p, old, new, &within) };
    let mut sum = Fate::default();
    let name =
        old.map(|old| p.old.instances.name(old)).or(new.map(|new| p.new.instances.name(new))).unwrap_or_default();
    for index in 0..most {
        // Each instance is looked up by its name, and what was built to compare the last one is not needed again.
        if !p.spend(name.len() as u64) {
            return;
        }
        p.old.terms.iter_mut().chain(&mut p.new.terms).for_each(Terms::trim);
        let copy = |node: Option<NodeId>, count: Option<u32>| {
            node.filter(|_| index < count.unwrap_or(most)).map(|node| NodeId { copy: Some(index), ..node })
        };
        let (old, new) = (copy(old, before), copy(new, after));
        node(p, old, new, &within);
        let fate = new.and_then(|new| p.fates.decided(&p.new.instances.address(new))).unwrap_or_default();
        sum = Fate {
            renewed: sum.renewed.max(fate.renewed.min(Odds::Maybe)),
            is_altered: sum.is_altered | fate.is_altered,
        };
    }
    if let (Some(old), None) = (old, before) {
        deleted(p, old, &within);
    }
    if let (Some(new), None, false) = (new, after, within.inherited.is_empty()) {
        let change = change(p.new, new, Action::Create, within.inherited.clone());
        p.add(Change { certain: false, ..change });
        let service = nested::expand_once(p.new, new).instance;
        unit(p, None, service, &within);
    }
    // A lookup that is not sure of its instance names the node as a whole.
    new.into_iter().for_each(|new| p.fates.decide(p.new.instances.address(new), sum));
}

/// Notes that a node, or what is in it, may be there or not, if the value that decides this is open.
fn doubt(
    p: &mut Planner,
    within: &mut Within,
    (old, new): (Option<NodeId>, Option<NodeId>),
    steps: &[&str],
    decider: impl Fn(&mut Evaluator, NodeId) -> Seen,
) {
    let (before, after) = (old.map(|old| decider(p.old, old)), new.map(|new| decider(p.new, new)));
    let is_open = |seen: &Option<Seen>| seen.as_ref().is_some_and(|seen| !seen.value.is_known());
    if !is_open(&before) && !is_open(&after) {
        return;
    }
    within.is_doubtful = true;
    let (Some(_), Some(new)) = (old, new) else { return };
    let (effect, owner) = (if is_open(&after) { Action::Delete } else { Action::Create }, p.new.instances.address(new));
    for reason in p.differences(steps, before, after, effect) {
        within.inherited.push(Reason { owner: Some(owner.clone()), certain: false, ..reason });
        p.stirs += 1;
    }
}

fn node(p: &mut Planner, old: Option<NodeId>, new: Option<NodeId>, within: &Within) {
    if !new.or(old).is_some_and(|node| p.may_compare(node.scope())) {
        return;
    }
    old.into_iter().for_each(|old| facts::recall(p, old, new));
    match (old, new) {
        (Some(old), Some(new)) => paired(p, Pair { old, new }, within),
        (Some(old), None) => deleted(p, old, within),
        (None, Some(new)) => created(p, new, within),
        (None, None) => {}
    }
}

fn paired(p: &mut Planner, pair: Pair, within: &Within) {
    let address = p.new.instances.address(pair.new);
    p.fates.current = Some(address.clone());
    let name = p.new.instances.name(pair.new);
    let restricted = if within.is_replaced() { Vec::new() } else { within.restrictions.actions(&name) };
    let Findings { mut reasons, only_relationships } =
        if p.is_hot { hot::compare(p, pair, &restricted) } else { tosca::compare(p, pair) };
    let shapes = [shape(p.old, pair.old), shape(p.new, pair.new)];
    if shapes[0] != shapes[1] && !reasons.iter().any(|reason| reason.effect == Action::Replace) {
        // In HOT, one of the two is a group that could not be expanded.
        let reason = Reason::new(&["nested"], Action::Replace).noted("only one of the two IRs has nodes in it");
        reasons.push(Reason { certain: !p.is_hot, ..reason });
    }
    if within.is_replaced() {
        reasons.iter_mut().for_each(|reason| reason.effect = reason.effect.min(Action::Replace));
    }
    let own = reasons.len();
    reasons.extend(within.inherited.iter().cloned());
    let mut outcome = outcome::of(&reasons, &restricted);
    // In TOSCA, the outputs of a node's operations tell which attributes an update sets.
    outcome.fate.is_altered &= p.is_hot;
    if within.is_doubtful {
        (outcome.certain, outcome.fate.renewed) = (false, outcome.fate.renewed.min(Odds::Maybe));
    }
    p.fates.decide(address.clone(), outcome.fate);
    facts::forget(p, pair.new, outcome.fate);
    hot::note_config(p.old, pair.old, &mut p.configs[0]);
    hot::note_config(p.new, pair.new, &mut p.configs[1]);

    let is_retained = outcome.fate.renewed != Odds::No && (within.is_retained || hot::is_retained(p.old, pair.old));
    let mut inner = Within { restrictions: within.restrictions.inside(&name), is_retained, ..within.clone() };
    let reaches_in = |reason: &&Reason| match reason.effect {
        Action::Replace => outcome.fate.renewed != Odds::No,
        _ => !p.is_hot && reason.requirement.is_none(),
    };
    let handed_down = reasons[..own]
        .iter()
        .filter(reaches_in)
        .map(|it| Reason { owner: it.owner.clone().or(Some(address.clone())), ..it.clone() });
    inner.inherited.extend(handed_down);
    let is_refused = outcome.action == Some(Action::Refuse);
    if let Some(action) = outcome.action {
        let reasons = if is_refused { outcome::with_bans(reasons, &restricted, outcome.certain) } else { reasons };
        let is_listed = is_refused || shapes == [Shape::Thing; 2];
        let only_relationships = only_relationships.filter(|_| within.inherited.is_empty());
        let change = change(p.new, pair.new, action, reasons);
        p.add(Change { certain: outcome.certain, is_listed, is_retained, only_relationships, ..change });
    }
    match shapes {
        _ if is_refused && outcome.certain => {}
        [Shape::Unit, Shape::Unit] => units(p, pair, inner),
        [old, new] if old != new => {
            let within = Within { is_doubtful: !outcome.certain, ..within.clone() };
            deleted(p, pair.old, &within);
            created(p, pair.new, &within);
        }
        _ => {}
    }
}

/// Enters two nested units.
fn units(p: &mut Planner, pair: Pair, mut within: Within) {
    let (address, stirs) = (p.new.instances.address(pair.new), p.stirs);
    let is_kept = p.is_hot && !within.is_replaced();
    if is_kept && !hot::groups::keep_members(p, pair) {
        return;
    }
    let (old, new) = (nested::expand_once(p.old, pair.old), nested::expand_once(p.new, pair.new));
    let Resizing { reasons, loses_others, gains_others } = hot::resizing::of(p, pair);
    let is_open = old.size_is_open || new.size_is_open;
    within.is_gathered |= is_open;
    within.is_doubtful |= is_open || !reasons.is_empty();
    p.stirs += reasons.len();
    within.inherited.extend(reasons);
    match (old.instance, new.instance) {
        (Some(old), Some(new)) if is_kept && is_refused(p, old, new, &within) => {}
        (old, new) => {
            unit(p, old, new, &within);
            let lost = old.filter(|_| loses_others).and_then(|old| other_members(p.old, old));
            node(p, lost, None, &within);
            let gained = new.filter(|_| gains_others).and_then(|new| other_members(p.new, new));
            node(p, None, gained, &within);
        }
    }
    let renewed = p.fates.decided(&address).unwrap_or_default().renewed;
    p.fates.decide(address, Fate { renewed, is_altered: p.is_hot && p.stirs > stirs });
}

/// What stands for the members that a group of open size may have beside those that it has been given.
fn other_members(ev: &Evaluator, instance: InstanceId) -> Option<NodeId> {
    let unit = &ev[instance].unit;
    (unit.member.is_some() && !unit.nodes.is_empty()).then(|| instance.node(NodeIndex::PROTOTYPE))
}

/// The reasons for which an input of two units differs.
pub fn input_differences(p: &mut Planner, units: [InstanceId; 2], name: &str, effect: Action) -> Vec<Reason> {
    let value = |ev: &mut Evaluator, instance: InstanceId| {
        let index = ev[instance].unit.inputs.get_index_of(name)?;
        Some(Seen::asked(ev, |ev| inputs::input_value(ev, instance, index)))
    };
    let (Some(before), Some(after)) = (value(p.old, units[0]), value(p.new, units[1])) else { return Vec::new() };
    let steps = ["nested", "inputs", name, "value"];
    p.differences(&steps[usize::from(units[1] == InstanceId::ROOT)..], Some(before), Some(after), effect)
}

/// Refuses the change of a stack whose `immutable` parameters differ. Tells whether that is certain.
pub fn is_refused(p: &mut Planner, old: InstanceId, new: InstanceId, within: &Within) -> bool {
    let unit = p.new.unit(new);
    let is_immutable = |details: &Value| details.field("immutable") == Some(&Value::Bool(true));
    let (mut reasons, mut at) = (Vec::new(), None);
    for (name, input) in unit.inputs.iter().filter(|(_, input)| input.details.as_ref().is_some_and(is_immutable)) {
        let found = input_differences(p, [old, new], name, Action::Refuse);
        at = at.or(found.first().map(|_| input.at));
        reasons.extend(found.into_iter().map(|reason| reason.noted("the parameter is immutable")));
    }
    let Some(at) = at else { return false };
    let certain = !within.is_doubtful && reasons.iter().any(|reason| reason.certain);
    p.add(Change {
        node: p.new.instances.address_of_unit(new),
        action: Action::Refuse,
        certain,
        type_name: p.new[new].parent.map(|node| p.new[node].type_name.clone()).unwrap_or_default(),
        at: Place::of(p.new, at),
        because: reasons,
        is_listed: true,
        is_retained: false,
        only_relationships: None,
    });
    certain
}

fn deleted(p: &mut Planner, old: NodeId, within: &Within) {
    let change = change(p.old, old, Action::Delete, vec![Reason::new(&[], Action::Delete)]);
    p.fates.decide(change.node.clone(), Fate { renewed: Odds::Sure, is_altered: true });
    hot::note_config(p.old, old, &mut p.configs[0]);
    let is_retained = within.is_retained || hot::is_retained(p.old, old);
    p.add(Change { certain: !within.is_doubtful, is_retained, ..change });
    let expansion = nested::expand_once(p.old, old);
    unit(
        p,
        expansion.instance,
        None,
        &Within { is_doubtful: within.is_doubtful || expansion.size_is_open, is_retained, ..within.clone() },
    );
}

fn created(p: &mut Planner, new: NodeId, within: &Within) {
    let mut change = change(p.new, new, Action::Create, vec![Reason::new(&[], Action::Create)]);
    let fate = Fate { renewed: Odds::Sure, is_altered: true };
    p.fates.decide(change.node.clone(), fate);
    facts::forget(p, new, fate);
    hot::note_config(p.new, new, &mut p.configs[1]);
    if !p.is_hot {
        tosca::note_outputs(p, new, None);
    }
    if change.is_listed && !within.is_borrowed {
        let written = if p.is_hot { hot::written(p.new, new) } else { tosca::properties(p.new, new) };
        change.because.extend(p.differences(
            &["properties"],
            Some(Seen::plain(Value::map::<Value>([]))),
            Some(written),
            Action::Create,
        ));
    }
    p.add(Change { certain: !within.is_doubtful, ..change });
    let expansion = nested::expand_once(p.new, new);
    unit(
        p,
        None,
        expansion.instance,
        &Within { is_doubtful: within.is_doubtful || expansion.size_is_open, ..within.clone() },
    );
}

fn change(ev: &Evaluator, node: NodeId, action: Action, because: Vec<Reason>) -> Change {
    Change {
        node: ev.instances.address(node),
        action,
        certain: true,
        type_name: ev[node].provider_or_type().clone(),
        at: Place::of(ev, ev[node].at),
        because,
        is_listed: shape(ev, node) == Shape::Thing,
        is_retained: false,
        only_relationships: None,
    }
}
