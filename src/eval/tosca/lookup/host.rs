//! Follows the requirements by which a node runs on another.

use super::relationship;
use crate::eval::engine::Evaluator;
use crate::eval::engine::scope::{NodeId, NodeIndex, Owner};
use crate::eval::tosca::matching::search::Matcher;
use crate::ir::Requirement;

const HOSTED_ON: &str = "tosca.relationships.HostedOn";

/// What a node runs on.
pub enum Host {
    None,
    /// It needs one, but which is not known.
    Unknown,
    Node(NodeId),
}

/// The position of the requirement that leads to a node's host.
pub fn hosting_requirement(ev: &Evaluator, node: NodeId) -> Option<u32> {
    let hosts = |requirement: &Requirement| {
        let relationship = requirement.relationship.type_name.as_deref().unwrap_or_default();
        // TOSCA 2.0 has no normative types, but its profiles keep these names.
        requirement.name == "host"
            || relationship.ends_with("HostedOn")
            || ev.session.catalog.derives_from(relationship, HOSTED_ON)
    };
    ev[node].requirements.iter().position(hosts).map(|index| index as u32)
}

pub fn host_of(ev: &mut Evaluator, node: NodeId) -> Host {
    let Some(index) = hosting_requirement(ev, node) else { return Host::None };
    let end = relationship::end_of(ev, node.scope().with(Owner::Relationship(node.index, index)));
    end.and_then(|end| end.node.node()).map_or(Host::Unknown, Host::Node)
}

/// The end of the chain of hosts, which is the node itself if it has none. Nothing if that is not known,
/// or lies outside the unit.
pub fn last_host(ev: &mut Evaluator, start: NodeId) -> Option<NodeIndex> {
    let (instance, mut node, mut chain) = (start.instance, start, Vec::new());
    let last = loop {
        if let Some(known) = ev[instance].notes::<Matcher>().last_hosts.get(&node.index) {
            break *known;
        }
        // Meeting this again is a cycle of hosts, which has no end.
        ev[instance].notes::<Matcher>().last_hosts.insert(node.index, None);
        chain.push(node.index);
        match host_of(ev, node) {
            Host::None => break Some(node.index),
            Host::Node(host) if host.instance == instance => node = host.template(),
            Host::Node(_) | Host::Unknown => break None,
        }
    };
    ev[instance].notes::<Matcher>().last_hosts.extend(chain.into_iter().map(|node| (node, last)));
    last
}
