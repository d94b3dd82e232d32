//! Follows the requirements by which a node runs on another.

use crate::eval::Evaluator;
use crate::eval::scope::{NodeId, NodeIndex, Owner};
use crate::ir::Requirement;

const HOSTED_ON: &str = "tosca.relationships.HostedOn";

/// What a node runs on.
pub(in crate::eval) enum Host {
    None,
    /// It needs one, but which is not known.
    Unknown,
    Node(NodeId),
}

impl Evaluator<'_, '_> {
    pub(in crate::eval) fn host(&mut self, node: NodeId) -> Host {
        let hosts = |requirement: &Requirement| {
            let relationship = requirement.relationship.type_name.as_deref().unwrap_or_default();
            // TOSCA 2.0 has no normative types, but its profiles keep these names.
            requirement.name == "host"
                || relationship.ends_with("HostedOn")
                || self.session.catalog.derives_from(relationship, HOSTED_ON)
        };
        let Some(index) = self[node].requirements.iter().position(hosts) else { return Host::None };
        let end = self.end_of(node.instance.scope(Owner::Relationship(node.index, index as u32)));
        end.and_then(|end| end.node.node()).map_or(Host::Unknown, Host::Node)
    }

    /// The end of the chain of hosts, which is the node itself if it has none. Nothing if that is not known,
    /// or lies outside the unit.
    pub(in crate::eval) fn last_host(&mut self, start: NodeId) -> Option<NodeIndex> {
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
                Host::Node(host) if host.instance == instance => node = host,
                Host::Node(_) | Host::Unknown => break None,
            }
        };
        self[instance].matcher.last_hosts.extend(chain.into_iter().map(|node| (node, last)));
        last
    }
}
