//! Finds the targets of requirements.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::scope::{InstanceId, NodeId, NodeIndex, Owner, Target};
use super::{Evaluator, work};
use crate::program::{Capability, Node, Requirement};
use crate::value::{Text, Value};

/// How many of the nodes that may fit are looked for, and listed.
const MOST_CANDIDATES: usize = 20;
const HOSTED_ON: &str = "tosca.relationships.HostedOn";

/// A requirement's node type, capability type and capability name.
type Wanted = [Option<Text>; 3];

#[derive(Default)]
pub(super) struct Matcher {
    by_type: FxHashMap<Wanted, Rc<[Target]>>,
    found: FxHashMap<(NodeIndex, u32), Match>,
    last_hosts: FxHashMap<NodeIndex, Option<NodeIndex>>,
    /// What allocations have left of each property of a capability.
    pub capacities: FxHashMap<(Target, Text), Value>,
}

#[derive(Clone, Default)]
pub(super) struct Match {
    pub target: Option<Target>,
    /// Without a target: the nodes that fit, or may once more is known.
    pub candidates: Vec<NodeIndex>,
    /// Whether more knowledge could still settle it.
    pub waits: bool,
}

/// What a node runs on.
pub(super) enum Host {
    None,
    /// It needs one, but which is not known.
    Unknown,
    Node(NodeId),
}

impl Evaluator<'_, '_> {
    pub(super) fn target(&mut self, source: NodeId, index: u32) -> Match {
        let unit = self.unit(source.instance);
        let requirement = &source.index.of(&unit).requirements[index as usize];
        if let Some(name) = &requirement.node {
            let target = NodeIndex::named(&unit, name).map(|node| {
                let capability =
                    requirement.capability.as_ref().and_then(|name| node.of(&unit).capabilities.get_index_of(name));
                Target { node, capability: capability.map(|index| index as u32) }
            });
            return Match { target, ..Match::default() };
        }
        let key = (source.index, index);
        if let Some(found) = self[source.instance].matcher.found.get(&key) {
            return found.clone();
        }
        // A filter that reads through its own requirement finds no target there.
        self[source.instance].matcher.found.insert(key, Match::default());
        let found = if requirement.matching {
            self.afresh(|this| this.search(source, index, requirement))
        } else {
            Match::default()
        };
        self[source.instance].matcher.found.insert(key, found.clone());
        found
    }

    fn search(&mut self, source: NodeId, index: u32, requirement: &Requirement) -> Match {
        let mut fitting: Vec<Target> = Vec::new();
        let mut waits = false;
        for &target in self.by_type(source.instance, requirement).iter().filter(|target| target.node != source.index) {
            self.owe(work::PART);
            // Of a node's capabilities, the first that may fit counts.
            let is_found = fitting.last().is_some_and(|last| last.node == target.node);
            if is_found || !self.is_valid_target(source, requirement, target) {
                continue;
            }
            let scope = source.instance.scope(Owner::Candidate(source.index, index, target));
            match requirement.filter.as_ref().map_or(Value::Bool(true), |filter| self.eval(scope, &filter.expr)) {
                Value::Bool(true) => fitting.push(target),
                Value::Unknown(_) => {
                    fitting.push(target);
                    waits = true;
                }
                _ => {}
            }
            if fitting.len() == MOST_CANDIDATES || self.exhausted {
                break;
            }
        }
        match fitting[..] {
            [only] if !waits => Match { target: Some(only), ..Match::default() },
            _ => Match { target: None, candidates: fitting.iter().map(|target| target.node).collect(), waits },
        }
    }

    /// Whether the capability's and the relationship's lists of valid types allow a target.
    fn is_valid_target(&self, source: NodeId, requirement: &Requirement, target: Target) -> bool {
        let node = &self[source.instance.node(target.node)];
        let allows = |valid: &[Text], type_name: &str| {
            valid.is_empty() || valid.iter().any(|ancestor| self.session.catalog.derives_from(type_name, ancestor))
        };
        let admits = |capability: &Capability| {
            let relationship = requirement.relationship.type_name.as_ref();
            capability.directives != ["external"]
                && allows(&capability.valid_source_types, &self[source].type_name)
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

    /// The nodes and capabilities that fit by their types. Requirements that want the same share one search.
    fn by_type(&mut self, instance: InstanceId, requirement: &Requirement) -> Rc<[Target]> {
        let wanted = [&requirement.node_type, &requirement.capability_type, &requirement.capability].map(Clone::clone);
        if let Some(targets) = self[instance].matcher.by_type.get(&wanted) {
            return targets.clone();
        }
        let unit = self.unit(instance);
        if !self.spend(work::PART * unit.nodes.len() as u64, requirement.at) {
            return Rc::default();
        }
        let fit = |node: NodeIndex| {
            self.capabilities_for(node.of(&unit), &wanted)
                .into_iter()
                .map(move |capability| Target { node, capability })
        };
        let targets: Rc<[Target]> = NodeIndex::all(&unit).flat_map(fit).collect();
        self[instance].matcher.by_type.insert(wanted, targets.clone());
        targets
    }

    /// Each way in which a node fits: by the position of a capability, or without one if none is wanted.
    fn capabilities_for(&self, node: &Node, [node_type, capability_type, name]: &Wanted) -> Vec<Option<u32>> {
        let is = |type_name: &str, wanted: &Option<Text>| {
            wanted.as_ref().is_none_or(|wanted| self.session.catalog.derives_from(type_name, wanted))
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

    pub(super) fn host(&mut self, node: NodeId) -> Host {
        let hosts = |requirement: &Requirement| {
            let relationship = requirement.relationship.type_name.as_deref().unwrap_or_default();
            // TOSCA 2.0 has no normative types, but its profiles keep these names.
            requirement.name == "host"
                || relationship.ends_with("HostedOn")
                || self.session.catalog.derives_from(relationship, HOSTED_ON)
        };
        let Some(index) = self[node].requirements.iter().position(hosts) else { return Host::None };
        self.target(node, index as u32)
            .target
            .map_or(Host::Unknown, |target| Host::Node(node.instance.node(target.node)))
    }

    /// The end of the chain of hosts, which is the node itself if it has none. Nothing if that is not known.
    pub(super) fn last_host(&mut self, start: NodeId) -> Option<NodeIndex> {
        let (instance, mut node, mut chain) = (start.instance, start, Vec::new());
        let last = loop {
            if let Some(known) = self[instance].matcher.last_hosts.get(&node.index) {
                break *known;
            }
            // Meeting this again is a cycle of hosts, which has no end.
            self[instance].matcher.last_hosts.insert(node.index, None);
            chain.push(node.index);
            match self.host(node) {
                Host::None => break Some(node.index),
                Host::Unknown => break None,
                Host::Node(host) => node = host,
            }
        };
        self[instance].matcher.last_hosts.extend(chain.into_iter().map(|node| (node, last)));
        last
    }
}
