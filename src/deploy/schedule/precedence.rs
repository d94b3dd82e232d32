//! Which instances of a TOSCA unit wait for which, by its edges. Along a requirement, one waits only for its own targets.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{VertexId, actors};
use crate::base::work;
use crate::deploy::job::Stall;
use crate::eval::engine::scope::{InstanceId, NodeId, NodeIndex};
use crate::eval::engine::{Evaluator, ledger};
use crate::eval::graph::topology::Topology;
use crate::eval::tosca::pairing::Link;
use crate::ir::{EdgeKind, Node, Unit};

/// One instance of a node.
pub(super) struct Member {
    pub node: NodeId,
    pub links: Vec<Link>,
    /// The last of its work so far.
    pub cursor: Option<VertexId>,
}

/// A node, or the nodes of a cycle.
pub(super) struct Part {
    pub nodes: Vec<NodeId>,
    /// For each of them. Nothing if they cannot be told before their turn.
    pub members: Option<Vec<Vec<Member>>>,
}

pub(super) struct Precedence {
    /// In an order in which they can run.
    pub parts: Vec<Part>,
    /// What an instance, or a whole node, waits for.
    pub earlier: FxHashMap<NodeId, Vec<NodeId>>,
}

/// The instances of a node, or the one that `node` is.
pub(super) fn members(ev: &mut Evaluator, node: NodeId) -> Result<Vec<Member>, Stall> {
    let nodes = if node.copy.is_some() { vec![node] } else { actors::instances(ev, node)? };
    let member = |node: NodeId| {
        let mut links = Vec::new();
        for index in 0..ev[node].requirements.len() as u32 {
            links.extend(actors::links(ev, node, index)?);
        }
        Ok(Member { node, links, cursor: None })
    };
    nodes.into_iter().map(member).collect()
}

/// Nothing if a report may still change them.
pub(super) fn fixed_members(ev: &mut Evaluator, node: NodeId) -> Option<Vec<Member>> {
    let (found, may_change) = ledger::reads_facts(ev, |ev| members(ev, node));
    found.ok().filter(|_| !may_change)
}

pub(super) fn of(ev: &mut Evaluator, instance: InstanceId, is_reversed: bool) -> Precedence {
    let unit = ev.unit(instance);
    let mut parts = Vec::from_iter(Topology::of(&unit, |_| true).components.into_iter().map(|component| {
        let nodes = Vec::from_iter(component.nodes.into_iter().map(|index| instance.node(NodeIndex::new(index))));
        Part { members: nodes.iter().map(|node| fixed_members(ev, *node)).collect(), nodes }
    }));
    let mut earlier = FxHashMap::<_, Vec<_>>::default();
    let mut order = |waiting: NodeId, awaited: NodeId| {
        let (first, then) = if is_reversed { (waiting, awaited) } else { (awaited, waiting) };
        earlier.entry(then).or_default().push(first);
    };
    // The instances of these go their own ways.
    let apart =
        parts.iter().filter(|it| it.nodes.len() == 1).filter_map(|it| Some((it.nodes[0], &it.members.as_ref()?[0])));
    let is_apart = FxHashSet::from_iter(apart.clone().map(|(node, _)| node));
    for member in apart.flat_map(|(_, members)| members) {
        for target in member.links.iter().map(|link| link.target).filter(|it| it.template() != member.node.template()) {
            order(member.node, if is_apart.contains(&target.template()) { target } else { target.template() });
        }
    }
    let mut ways = Ways::default();
    for edge in &unit.edges {
        let ends = NodeIndex::named(&unit, &edge.from).zip(NodeIndex::named(&unit, &edge.to));
        let Some((from, to)) = ends.map(|(from, to)| (instance.node(from), instance.node(to))) else { continue };
        match edge.kind {
            _ if !is_apart.contains(&from) => order(from, to),
            EdgeKind::Reference
                if (ev[from].count.is_some() || ev[to].count.is_some())
                    && ways.lead(ev, &unit, from.index, to.index) => {}
            EdgeKind::Reference => order(from, to),
            _ => {}
        }
    }
    if is_reversed {
        parts.reverse();
    }
    Precedence { parts, earlier }
}

/// For two nodes that were asked about, whether requirements lead from the one to the other.
#[derive(Default)]
struct Ways(FxHashMap<(NodeIndex, NodeIndex), bool>);

impl Ways {
    /// If they do, what the one reads of the other belongs to its own targets.
    fn lead(&mut self, ev: &mut Evaluator, unit: &Unit, from: NodeIndex, to: NodeIndex) -> bool {
        let (mut pending, mut seen, mut leads) = (vec![from], FxHashSet::default(), false);
        while !leads && let Some(node) = pending.pop() {
            let Node { requirements, at, .. } = node.of(unit);
            if let Some(&known) = self.0.get(&(node, to)) {
                leads = known;
            } else if ev.spend(work::VERTEX * requirements.len() as u64, *at) {
                let targets = requirements.iter().filter_map(|it| NodeIndex::named(unit, it.node.as_ref()?));
                pending.extend(targets.filter(|target| seen.insert(*target)));
                leads = seen.contains(&to);
            }
        }
        self.0.insert((from, to), leads);
        leads
    }
}
