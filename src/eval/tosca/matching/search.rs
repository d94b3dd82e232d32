//! Holds nodes and their capabilities to a requirement, and keeps what it has found.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::arrivals::Arrivals;
use super::filter::reads_chosen_capability;
use super::index::Indexes;
use super::{filter, index};
use crate::base::sort;
use crate::base::value::{Text, Value};
use crate::base::work;
use crate::eval::engine::Evaluator;
use crate::eval::engine::scope::{NodeId, NodeIndex, Owner, Target};
use crate::eval::tosca::count;
use crate::ir::{Capability, Node, Requirement, Slot};

/// How many of the nodes that may fit are looked for, and listed.
pub const MOST_CANDIDATES: usize = 20;

#[derive(Default)]
pub struct Matcher {
    pub indexes: Indexes,
    pub found: FxHashMap<(NodeId, u32), Match>,
    /// How many matches are under way, and so stand in `found` as if they had failed.
    pub unfinished: u32,
    pub arrivals: Option<Rc<Arrivals>>,
    pub last_hosts: FxHashMap<NodeIndex, Option<NodeIndex>>,
    /// The relationships that are copies of each relationship template, once a lookup has asked.
    pub copies: Option<FxHashMap<Text, Vec<Owner>>>,
    /// What allocations have left of each property of a capability.
    pub capacities: FxHashMap<(Target, Text), Value>,
}

#[derive(Clone, Default)]
pub struct Match {
    pub target: Option<Target>,
    /// The other capabilities of the target that fit as well as the one that was taken.
    pub rivals: Vec<u32>,
    /// Without a target: the nodes that fit, or may once more is known.
    pub candidates: Vec<NodeIndex>,
    /// Whether more knowledge could still settle it.
    pub waits: bool,
}

pub fn find_target(ev: &mut Evaluator, source: NodeId, index: u32) -> Match {
    let unit = ev.unit(source.instance);
    let requirement = &source.index.of(&unit).requirements[index as usize];
    let named = requirement.node.as_ref().and_then(|name| NodeIndex::named(&unit, name)).map(|node| {
        let capabilities = &node.of(&unit).capabilities;
        let capability = requirement.capability.as_ref().and_then(|name| capabilities.get_index_of(name));
        Target { node, capability: capability.map(|index| index as u32) }
    });
    let written = Match { target: named, ..Match::default() };
    let is_sought = requirement.matching && requirement.node.is_none();
    if !is_sought && requirement.capability_choices.is_empty() {
        return written;
    }
    // A filter may read `$node_index`, but mostly all instances have the same target.
    if source.copy.is_some() {
        let shared = find_target(ev, source.template(), index);
        if !shared.waits {
            return shared;
        }
    }
    let key = (source, index);
    if let Some(found) = ev[source.instance].notes::<Matcher>().found.get(&key) {
        return found.clone();
    }
    // A filter that reads through its own requirement finds no more there than is written.
    ev[source.instance].notes::<Matcher>().found.insert(key, written);
    ev[source.instance].notes::<Matcher>().unfinished += 1;
    let found = ev.afresh(|ev| {
        ev.choosing(|ev| match named {
            Some(target) => choose_capability(ev, source, index, requirement, target.node),
            None => search(ev, source, index, requirement),
        })
    });
    ev[source.instance].notes::<Matcher>().unfinished -= 1;
    // In a deployment, a later report may settle it.
    if found.waits && ev.is_live() {
        ev[source.instance].notes::<Matcher>().found.remove(&key);
    } else {
        ev[source.instance].notes::<Matcher>().found.insert(key, found.clone());
    }
    found
}

fn search(ev: &mut Evaluator, source: NodeId, index: u32, requirement: &Requirement) -> Match {
    // A node that has no instance counts only if no other fits.
    let (mut fitting, mut empty) = (Vec::new(), Vec::new());
    for node in index::prospects(ev, source, index, requirement).filter(|node| *node != source.index) {
        ev.budget.owe(work::PART);
        let mut capabilities = capabilities_for(ev, &ev[source.instance.node(node)], requirement);
        capabilities.retain(|&capability| is_valid_target(ev, source, requirement, Target { node, capability }));
        if let Some(fit) = fit(ev, source, index, node, capabilities, requirement.filter.as_deref()) {
            let has_none = count::instances_of(ev, source.instance.node(node)).as_int() == Some(0);
            if has_none { empty.push((node, fit)) } else { fitting.push((node, fit)) }
        }
        if fitting.len() == MOST_CANDIDATES || ev.budget.is_exhausted() {
            break;
        }
    }
    if fitting.is_empty() && empty.len() == 1 {
        fitting = std::mem::take(&mut empty);
    }
    let mut may_be_empty = |node| !count::instances_of(ev, source.instance.node(node)).is_known();
    let waits = fitting.iter().any(|(node, fit)| fit.waits || !empty.is_empty() && may_be_empty(*node));
    match &fitting[..] {
        [(_, only)] if !waits => only.clone(),
        _ => Match { candidates: fitting.iter().map(|(node, _)| *node).collect(), waits, ..Match::default() },
    }
}

/// Every target that fits a requirement or may, however many they are, each with what the filter says of it.
pub fn possible_targets(ev: &mut Evaluator, source: NodeId, index: u32) -> Vec<(Target, Value)> {
    let unit = ev.unit(source.instance);
    let (requirement, mut found) = (&source.index.of(&unit).requirements[index as usize], Vec::new());
    for node in index::prospects(ev, source, index, requirement).filter(|node| *node != source.index) {
        for capability in capabilities_for(ev, &ev[source.instance.node(node)], requirement) {
            let target = Target { node, capability };
            if ev.spend(work::SLOT, requirement.at) && is_valid_target(ev, source, requirement, target) {
                let said = requirement.filter.as_deref().map(|filter| verdict(ev, source, index, target, filter));
                found.push((target, said.unwrap_or(Value::Bool(true))));
            }
        }
    }
    found.retain(|(_, said)| matches!(said, Value::Bool(true) | Value::Unknown(_)));
    found
}

/// Picks among the capabilities of a named target. If the filter passes none, the first stands, and is reported.
fn choose_capability(
    ev: &mut Evaluator,
    source: NodeId,
    index: u32,
    requirement: &Requirement,
    node: NodeIndex,
) -> Match {
    let offered = &ev[source.instance.node(node)].capabilities;
    let positions = requirement.capability_choices.iter().filter_map(|name| offered.get_index_of(name));
    let choices: Vec<_> = positions.map(|position| Some(position as u32)).collect();
    let first = Target { node, capability: choices.first().copied().flatten() };
    let filter = requirement.filter.as_deref().filter(|filter| reads_chosen_capability(&filter.expr));
    fit(ev, source, index, node, choices, filter).unwrap_or(Match { target: Some(first), ..Match::default() })
}

/// How a node meets a filter by one of these capabilities; nothing if it cannot.
///
/// One that has the requirement's name has no rival, and nor does the first if only that has just the type wanted.
fn fit(
    ev: &mut Evaluator,
    source: NodeId,
    index: u32,
    node: NodeIndex,
    mut capabilities: Vec<Option<u32>>,
    filter: Option<&Slot>,
) -> Option<Match> {
    let unit = ev.unit(source.instance);
    let (requirement, offered) = (&source.index.of(&unit).requirements[index as usize], &node.of(&unit).capabilities);
    let namesake = offered.get_index_of(&requirement.name).map(|position| position as u32);
    sort::by_key(&mut capabilities, |capability| *capability != namesake);
    let mut passing = Vec::new();
    for capability in capabilities {
        match filter.map_or(Value::Bool(true), |it| verdict(ev, source, index, Target { node, capability }, it)) {
            Value::Bool(true) => passing.push(capability),
            Value::Unknown(_) if passing.is_empty() => {
                return Some(Match {
                    target: Some(Target { node, capability: None }),
                    waits: true,
                    ..Match::default()
                });
            }
            _ => {}
        }
    }
    let (&capability, others) = passing.split_first()?;
    let is_exact = |it: &u32| Some(&offered[*it as usize].type_name) == requirement.capability_type.as_ref();
    let mut rivals: Vec<_> = others.iter().flatten().copied().collect();
    if capability == namesake {
        rivals.clear();
    } else if capability.as_ref().is_some_and(is_exact) {
        rivals.retain(is_exact);
    }
    Some(Match { target: Some(Target { node, capability }), rivals, ..Match::default() })
}

/// What a requirement's filter says of one target.
pub fn verdict(ev: &mut Evaluator, source: NodeId, index: u32, target: Target, filter: &Slot) -> Value {
    let scope = source.scope().with(Owner::Candidate(source.index, index, target));
    ev.afresh(|ev| filter::passes(ev, scope, source.instance.node(target.node), &filter.expr))
}

/// Whether the capability's and the relationship's lists of valid types allow a target.
fn is_valid_target(ev: &Evaluator, source: NodeId, requirement: &Requirement, target: Target) -> bool {
    let node = &ev[source.instance.node(target.node)];
    let allows = |valid: &[Text], type_name: &str| {
        valid.is_empty() || valid.iter().any(|ancestor| ev.session.catalog.derives_from(type_name, ancestor))
    };
    let admits = |capability: &Capability| {
        let relationship = requirement.relationship.type_name.as_ref();
        *capability.directives != ["external"]
            && allows(&capability.valid_source_types, &ev[source].type_name)
            && relationship.is_none_or(|name| allows(&capability.valid_relationship_types, name))
    };
    let is_allowed = |name: &Text| allows(&requirement.valid_capability_types, name);
    let chosen = target.capability.map(|index| &node.capabilities[index as usize]);
    let is_rival = |other: &Capability| {
        requirement.capability.is_none() && allows(requirement.capability_type.as_slice(), &other.type_name)
    };
    // In the field, the node's type or any capability may meet the relationship. One that fits both comes first.
    let yields = chosen.is_some_and(|it| !is_allowed(&it.type_name))
        && node.capabilities.values().any(|other| is_rival(other) && is_allowed(&other.type_name));
    allows(&requirement.valid_target_node_types, &node.type_name)
        && node.capabilities.values().map(|it| &it.type_name).chain([&node.type_name]).any(is_allowed)
        && !yields
        && chosen.is_none_or(admits)
}

/// Each way in which a node fits: by the position of a capability, or without one if none is wanted.
pub fn capabilities_for(ev: &Evaluator, node: &Node, requirement: &Requirement) -> Vec<Option<u32>> {
    let Requirement { node_type, capability_type, capability: name, .. } = requirement;
    let is = |type_name: &str, wanted: &Option<Text>| {
        wanted.as_ref().is_none_or(|wanted| ev.session.catalog.derives_from(type_name, wanted))
    };
    if !is(&node.type_name, node_type) {
        return Vec::new();
    }
    if capability_type.is_none() && name.is_none() {
        return vec![None];
    }
    let fitting = (0..).zip(&node.capabilities).filter(|(_, (own_name, capability))| {
        name.as_ref().is_none_or(|name| name == *own_name) && is(&capability.type_name, capability_type)
    });
    fitting.map(|(position, _)| Some(position)).collect()
}
