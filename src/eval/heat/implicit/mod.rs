//! Applies the rules by which Heat's resource types add edges.
//!
//! An edge that rests on an undecided branch carries its condition. Ids that cannot be compared yet give no edge.

mod id;
mod reader;
mod rules;
#[cfg(test)]
mod tests;

use rustc_hash::FxHashMap;

use self::id::{Id, Ids};
use self::reader::{Case, each};
use self::rules::{Rule, Target};
use crate::base::sort;
use crate::eval::graph::topology::name;
use crate::ir::{Edge, EdgeKind, Node, Unit};

/// The implicit edges of a unit that has none yet. Each stands at the name of the node that waits.
///
/// It ends with the node that brings more than `most`.
pub(super) fn edges(unit: &Unit, most: u64) -> Vec<Edge> {
    let mut search = None;
    let mut edges = Vec::new();
    for (index, (from, node)) in unit.nodes.iter().enumerate() {
        let rules = rules::of_type(node.provider_or_type());
        let awaited = rules.iter().flat_map(|rule| search.get_or_insert_with(|| Search::new(unit)).apply(rule, index));
        let mut awaited = Vec::from_iter(awaited);
        // An edge that rests on no condition stands for all others to that node.
        sort::by_key(&mut awaited, |case| (case.it, !case.conditions.is_empty()));
        awaited.dedup_by(|later, first| later.it == first.it && first.conditions.is_empty());
        edges.extend(awaited.into_iter().map(|Case { it: to, conditions }| Edge {
            conditions: conditions.into(),
            ..Edge::new(from.clone(), name(unit, to).clone(), EdgeKind::Implicit, node.at)
        }));
        if edges.len() as u64 > most {
            break;
        }
    }
    edges
}

/// Nodes, each as its index in the unit.
type Found = Vec<Case<usize>>;
type Index = FxHashMap<Id, Found>;

struct Search<'u> {
    unit: &'u Unit,
    ids: Ids<'u>,
    by_type: FxHashMap<&'u str, Vec<usize>>,
    /// For each node, the edges that leave it, with where they lead.
    outgoing: Vec<Vec<(&'u Edge, usize)>>,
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
                outgoing[from].push((edge, to));
            }
        }
        let (indexes, interfaces_by_network) = Default::default();
        let mut search = Self { unit, ids: Ids::new(unit), by_type, outgoing, indexes, interfaces_by_network };
        // Heat asks Neutron for a network's subnets. Those that this unit creates can be told without it.
        search.interfaces_by_network = search.index(rules::INTERFACES_BY_SUBNET.type_name, |interface| {
            let subnets = search.awaited(interface, rules::SUBNETS.type_name, |kind| kind == EdgeKind::Reference);
            each(subnets, |subnet| search.ids.at(rules::NETWORK, subnet))
        });
        search
    }

    /// The nodes that a rule makes a node wait for.
    fn apply(&mut self, rule: &Rule, index: usize) -> Found {
        let node = &self.unit.nodes[index];
        let ports = |search: &Self| search.awaited(index, rules::PORT, |_| true);
        match *rule {
            Rule::Same(site, target) => each(self.ids.at(site, node), |id| self.find(target, id)),
            Rule::ServerSubnets => self.server_subnets(node),
            Rule::PortInterfaces(site) => {
                let subnets = each(ports(self), |port| self.ids.at(site, port));
                each(subnets, |subnet| self.find(rules::INTERFACES_BY_SUBNET, subnet))
            }
            Rule::BarePortInterfaces => {
                each(ports(self), |port| each(self.ids.lacks(port, rules::FIXED_IPS), |_| self.interfaces_near(port)))
            }
        }
    }

    fn server_subnets(&mut self, server: &Node) -> Found {
        each(self.ids.at(rules::SERVER_NETWORKS, server), |network| match network {
            Id::Unset => self.of_type(rules::SUBNETS.type_name).iter().copied().map(Case::certain).collect(),
            _ => [self.find(rules::SUBNETS, network), self.find(rules::SUBNETS, &Id::Unset)].concat(),
        })
    }

    /// The router interfaces that name no subnet, and those on a subnet of the port's network.
    fn interfaces_near(&mut self, port: &Node) -> Found {
        let mut found = self.find(rules::INTERFACES_BY_SUBNET, &Id::Unset);
        found.extend(each(self.ids.at(rules::NETWORK, port), |network| look_up(&self.interfaces_by_network, network)));
        found
    }

    fn find(&mut self, target: Target, id: &Id) -> Found {
        if !self.indexes.contains_key(&target) {
            let index = self.index(target.type_name, |node| self.ids.at(target.site, &self.unit.nodes[node]));
            self.indexes.insert(target, index);
        }
        look_up(&self.indexes[&target], id)
    }

    fn index(&self, type_name: &str, ids: impl Fn(usize) -> Vec<Case<Id>>) -> Index {
        let mut index = Index::default();
        for &node in self.of_type(type_name) {
            for Case { it: id, conditions } in ids(node) {
                index.entry(id).or_default().push(Case { it: node, conditions });
            }
        }
        index
    }

    fn of_type(&self, type_name: &str) -> &[usize] {
        self.by_type.get(type_name).map_or(&[], Vec::as_slice)
    }

    /// The nodes of a type that a node waits for by its own word.
    fn awaited(&self, index: usize, type_name: &str, counts: fn(EdgeKind) -> bool) -> Vec<Case<&'u Node>> {
        let edges = self.outgoing[index].iter().filter(|(edge, _)| counts(edge.kind));
        let nodes = edges.map(|&(edge, to)| Case { it: &self.unit.nodes[to], conditions: edge.conditions.to_vec() });
        nodes.filter(|node| node.it.provider_or_type() == type_name).collect()
    }
}

fn look_up(index: &Index, id: &Id) -> Found {
    index.get(id).cloned().unwrap_or_default()
}
