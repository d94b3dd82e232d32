//! Applies the rules by which Heat's resource types add edges. An edge that rests on an undecided comparison is left out.

mod id;
mod rules;
#[cfg(test)]
mod tests;

use rustc_hash::FxHashMap;

use self::id::Id;
use self::rules::{Rule, Target};
use super::topology::{name, sorted};
use crate::program::{Edge, EdgeKind, Node, Unit};

/// The implicit edges of a unit that has none yet. Each stands at the name of the node that waits.
///
/// It ends with the node that brings more than `most`.
pub(super) fn edges(unit: &Unit, most: u64) -> Vec<Edge> {
    let mut search = None;
    let mut edges = Vec::new();
    for (index, (from, node)) in unit.nodes.iter().enumerate() {
        let rules = rules::of_type(node.provider_or_type());
        let awaited = rules.iter().flat_map(|rule| search.get_or_insert_with(|| Search::new(unit)).apply(rule, index));
        let edge = |to| Edge::new(from.clone(), name(unit, to).clone(), EdgeKind::Implicit, node.at);
        edges.extend(sorted(awaited).into_iter().map(edge));
        if edges.len() as u64 > most {
            break;
        }
    }
    edges
}

type Index = FxHashMap<Id, Vec<usize>>;

struct Search<'u> {
    unit: &'u Unit,
    by_type: FxHashMap<&'u str, Vec<usize>>,
    /// For each node, the edges that leave it, with where they lead.
    outgoing: Vec<Vec<(EdgeKind, usize)>>,
    /// Each is built when it is first asked.
    indexes: FxHashMap<Target, Index>,
    interfaces_by_network: Index,
}

impl<'u> Search<'u> {
    fn new(unit: &'u Unit) -> Self {
        let mut by_type: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (index, node) in unit.nodes.values().enumerate() {
            by_type.entry(node.provider_or_type().as_str()).or_default().push(index);
        }
        let mut outgoing = vec![Vec::new(); unit.nodes.len()];
        for edge in &unit.edges {
            if let Some((from, to)) = unit.nodes.get_index_of(&edge.from).zip(unit.nodes.get_index_of(&edge.to)) {
                outgoing[from].push((edge.kind, to));
            }
        }
        let mut search =
            Self { unit, by_type, outgoing, indexes: FxHashMap::default(), interfaces_by_network: Index::default() };
        // Heat asks Neutron for a network's subnets. Those that this unit creates can be told without it.
        search.interfaces_by_network = search.index(rules::INTERFACES_BY_SUBNET.type_name, |interface| {
            let subnets =
                search.awaited(interface, rules::SUBNETS.type_name).filter(|(kind, _)| *kind == EdgeKind::Reference);
            subnets.flat_map(|(_, subnet)| rules::NETWORK.ids(subnet)).collect()
        });
        search
    }

    /// The nodes that a rule makes a node wait for.
    fn apply(&mut self, rule: &Rule, index: usize) -> Vec<usize> {
        let node = &self.unit.nodes[index];
        let ports =
            |search: &Self| search.awaited(index, rules::PORT).map(|(_, port)| port).collect::<Vec<_>>().into_iter();
        match *rule {
            Rule::Same(site, target) => self.find(target, &site.ids(node)),
            Rule::ServerSubnets => self.server_subnets(node),
            Rule::PortInterfaces(site) => {
                let subnets: Vec<_> = ports(self).flat_map(|port| site.ids(port)).collect();
                self.find(rules::INTERFACES_BY_SUBNET, &subnets)
            }
            Rule::BarePortInterfaces => {
                let bare: Vec<_> = ports(self).filter(|port| id::lacks(port, rules::FIXED_IPS)).collect();
                bare.into_iter().flat_map(|port| self.interfaces_near(port)).collect()
            }
        }
    }

    fn server_subnets(&mut self, server: &Node) -> Vec<usize> {
        let mut networks = rules::SERVER_NETWORKS.ids(server);
        if networks.contains(&Id::Unset) {
            return self.of_type(rules::SUBNETS.type_name).to_vec();
        }
        if !networks.is_empty() {
            networks.push(Id::Unset);
        }
        self.find(rules::SUBNETS, &networks)
    }

    /// The router interfaces that name no subnet, and those on a subnet of the port's network.
    fn interfaces_near(&mut self, port: &Node) -> Vec<usize> {
        let mut found = self.find(rules::INTERFACES_BY_SUBNET, &[Id::Unset]);
        found.extend(look_up(&self.interfaces_by_network, &rules::NETWORK.ids(port)));
        found
    }

    fn find(&mut self, target: Target, ids: &[Id]) -> Vec<usize> {
        if !self.indexes.contains_key(&target) {
            let index = self.index(target.type_name, |node| target.site.ids(&self.unit.nodes[node]));
            self.indexes.insert(target, index);
        }
        look_up(&self.indexes[&target], ids)
    }

    fn index(&self, type_name: &str, ids: impl Fn(usize) -> Vec<Id>) -> Index {
        let mut index = Index::default();
        for &node in self.of_type(type_name) {
            for id in ids(node) {
                index.entry(id).or_default().push(node);
            }
        }
        index
    }

    fn of_type(&self, type_name: &str) -> &[usize] {
        self.by_type.get(type_name).map_or(&[], Vec::as_slice)
    }

    /// The nodes of a type that a node waits for by its own word.
    fn awaited(&self, index: usize, type_name: &'static str) -> impl Iterator<Item = (EdgeKind, &'u Node)> {
        let nodes = self.outgoing[index].iter().map(|&(kind, to)| (kind, &self.unit.nodes[to]));
        nodes.filter(move |(_, node)| node.provider_or_type() == type_name)
    }
}

fn look_up(index: &Index, ids: &[Id]) -> Vec<usize> {
    ids.iter().filter_map(|id| index.get(id)).flatten().copied().collect()
}
