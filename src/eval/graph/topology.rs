//! A unit's graph with each cycle drawn together into one component, so that what remains can be ordered.
//!
//! A node is its index in the unit. Nothing here recurses, which is why it is Kosaraju's algorithm and not Tarjan's.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use crate::base::sort;
use crate::base::value::Text;
use crate::ir::{Edge, Unit};

/// Nodes that all wait for each other, or a single node.
pub struct Component {
    /// In the order of their declarations.
    pub nodes: Vec<usize>,
    /// The edges among them, as indexes into the unit's. There are some exactly if this is a cycle.
    pub inner_edges: Vec<usize>,
    /// The earlier components that it waits for directly.
    pub awaited: Vec<usize>,
    wave: usize,
}

pub struct Topology {
    /// By wave, and within a wave by first node.
    pub components: Vec<Component>,
}

pub fn name(unit: &Unit, node: usize) -> &Text {
    unit.nodes.get_index(node).expect("a node is an index into its unit").0
}

impl Topology {
    /// The topology by those edges that count.
    pub fn of(unit: &Unit, counts: impl Fn(&Edge) -> bool) -> Self {
        let mut graph = DiGraph::<(), usize>::with_capacity(unit.nodes.len(), unit.edges.len());
        for _ in &unit.nodes {
            graph.add_node(());
        }
        let index = |name: &Text| unit.nodes.get_index_of(name).map(NodeIndex::new);
        for (number, edge) in unit.edges.iter().enumerate().filter(|(_, edge)| counts(edge)) {
            if let Some((from, to)) = index(&edge.from).zip(index(&edge.to)) {
                graph.add_edge(from, to, number);
            }
        }
        let mut components = in_waves(&graph);
        let mut owner = vec![0; unit.nodes.len()];
        for (number, component) in components.iter().enumerate() {
            component.nodes.iter().for_each(|&node| owner[node] = number);
        }
        for edge in graph.raw_edges() {
            match (owner[edge.source().index()], owner[edge.target().index()]) {
                (from, to) if from == to => components[from].inner_edges.push(edge.weight),
                (from, to) => components[from].awaited.push(to),
            }
        }
        Self { components }
    }

    pub fn waves(&self) -> Vec<Vec<usize>> {
        let waves = self.components.chunk_by(|a, b| a.wave == b.wave);
        waves.map(|wave| sorted(wave.iter().flat_map(|component| component.nodes.iter().copied()))).collect()
    }

    pub fn cycles(&self) -> Vec<&Component> {
        self.components.iter().filter(|component| !component.inner_edges.is_empty()).collect()
    }
}

/// The components in their order, without their edges.
fn in_waves(graph: &DiGraph<(), usize>) -> Vec<Component> {
    // petgraph lists a component after all that it reaches, so a node that has no wave yet is in the same one.
    let mut waves: Vec<Option<usize>> = vec![None; graph.node_count()];
    let found = kosaraju_scc(graph);
    let mut components = Vec::with_capacity(found.len());
    for members in found {
        let awaited = members.iter().flat_map(|&node| graph.neighbors(node));
        let wave = awaited.filter_map(|node| waves[node.index()]).max().map_or(0, |latest| latest + 1);
        let nodes = sorted(members.into_iter().map(NodeIndex::index));
        nodes.iter().for_each(|&node| waves[node] = Some(wave));
        components.push(Component { nodes, inner_edges: Vec::new(), awaited: Vec::new(), wave });
    }
    sort::by_key(&mut components, |component| (component.wave, component.nodes[0]));
    components
}

/// In rising order, each once.
pub fn sorted(indexes: impl IntoIterator<Item = usize>) -> Vec<usize> {
    let mut indexes = Vec::from_iter(indexes);
    indexes.sort_unstable();
    indexes.dedup();
    indexes
}
