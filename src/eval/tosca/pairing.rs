//! In a deployment: the instances of a node, and at which instance each of their relationships ends (TOSCA 2.0 §14.3).
//!
//! They pair by `node_index` where it is given, and else by the lowest indexes that `count` and `allocation` allow.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::allocation::{self, allotment};
use super::count;
use super::lookup::relationship;
use super::matching::search;
use crate::base::diag::{Code, Diagnostic, message};
use crate::base::limits::Limit;
use crate::base::value::Value;
use crate::base::work;
use crate::eval::engine::Evaluator;
use crate::eval::engine::scope::{InstanceId, NodeId, NodeIndex, Owner, Scope, Target};
use crate::ir::Unit;

/// One relationship between two instances.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    pub scope: Scope,
    /// It may lie in a unit further out.
    pub target: NodeId,
}

/// The requirements that may end at each node.
type Origins = FxHashMap<NodeIndex, Vec<(NodeIndex, u32)>>;

/// The relationships that end at a node, by the index of its instance and the position of its capability.
type Arrivals = FxHashMap<(Option<u32>, Option<u32>), Vec<Scope>>;

#[derive(Default)]
struct Pairs {
    origins: Option<Rc<Origins>>,
    arrivals: FxHashMap<NodeIndex, Arrivals>,
}

/// Nothing while the `count` is not known.
pub fn instances(ev: &mut Evaluator, node: NodeId) -> Option<Vec<NodeId>> {
    if ev[node].count.is_none() {
        return Some(vec![node]);
    }
    let count = count::instances_of(ev, node);
    let count = bounded(ev, node, &count)?;
    ev.spend(work::INSTANCE * u64::from(count), ev[node].at).then_some(())?;
    Some((0..count).map(|copy| NodeId { copy: Some(copy), ..node }).collect())
}

fn bounded(ev: &mut Evaluator, node: NodeId, count: &Value) -> Option<u32> {
    let count = u64::try_from(count.as_int()?).unwrap_or_default();
    ev.within(Limit::GroupSize, count, ev[node].at).then(|| count.try_into().ok())?
}

/// The relationships that a requirement of one instance makes, by their index. Nothing while they cannot be told.
pub fn links(ev: &mut Evaluator, source: NodeId, index: u32) -> Option<Vec<Link>> {
    let unit = ev.unit(source.instance);
    let requirement = &source.index.of(&unit).requirements[index as usize];
    let found = search::find_target(ev, source, index);
    let wanted = match found.target {
        Some(_) => written_count(ev, source, index)?,
        None if found.waits => return None,
        None => relationship::handed_in(ev, source, index)?,
    };
    let made = if found.target.is_some() { relationships(ev, source, index)? } else { wanted };
    ev.spend(work::INSTANCE * u64::from(made), requirement.at).then_some(())?;
    let mut links = Vec::new();
    for repeat in 0..made {
        let scope = relationship_at(source, index, repeat);
        let target = relationship::end_of(ev, scope)?.node.node()?;
        let count = count::instances_of(ev, target).as_int()?;
        if i64::from(target.copy.unwrap_or(0)) < count {
            links.push(Link { scope, target });
        }
    }
    if let Some(target) = found.target.filter(|_| links.len() < wanted as usize && !requirement.optional) {
        let (source_name, need) = (ev.instances.address(source), &requirement.name);
        let (target_name, found) = (target.node.name(&unit), links.len());
        let message = message!(
            "`{source_name}` needs {wanted} of the instances of `{target_name}` for `{need}`, but finds {found}"
        );
        let help = "raise that node's `count` or its capacity, or ask for less";
        ev.report(source.scope(), Diagnostic::error(Code::UnfitTarget, requirement.at, message).help(help));
    }
    Some(links)
}

pub fn relationship_at(source: NodeId, index: u32, repeat: u32) -> Scope {
    Scope { repeat, ..source.scope().with(Owner::Relationship(source.index, index)) }
}

pub(super) fn written_count(ev: &mut Evaluator, source: NodeId, index: u32) -> Option<u32> {
    let unit = ev.unit(source.instance);
    let count = count::relationships_of(ev, source.scope(), &source.index.of(&unit).requirements[index as usize]);
    bounded(ev, source, &count)
}

/// How many relationships a requirement makes: its `count`, as far as its target has instances to take them.
pub fn relationships(ev: &mut Evaluator, source: NodeId, index: u32) -> Option<u32> {
    let wanted = written_count(ev, source, index)?;
    let target = search::find_target(ev, source, index).target.map(|target| source.instance.node(target.node));
    let Some(target) = target.filter(|target| ev[*target].count.is_some()) else { return Some(wanted) };
    let count = count::instances_of(ev, target);
    let (count, requirement) = (bounded(ev, target, &count)?, &ev[source].requirements[index as usize]);
    match (&requirement.node_index, requirement.allocation.is_empty()) {
        (Some(_), _) if count > 0 => Some(wanted),
        (None, false) => Some(allotment(ev, target)?.get(&(source, index)).map_or(0, |taken| taken.len() as u32)),
        _ => Some(wanted.min(count)),
    }
}

/// The instance of `target` at which a relationship ends. Nothing while that is not known.
pub fn partner(ev: &mut Evaluator, relationship: Scope, target: NodeId) -> Option<NodeId> {
    let (Owner::Relationship(_, index), Some(source)) = (relationship.owner, relationship.node()) else {
        return Some(target);
    };
    if ev[target].count.is_none() {
        return Some(target);
    }
    let requirement = &ev[source].requirements[index as usize];
    let copy = match (requirement.node_index.clone(), requirement.allocation.is_empty()) {
        // No instance has an index that is out of range.
        (Some(chosen), _) => {
            ev.afresh(|ev| ev.eval(relationship, &chosen.expr)).as_int()?.try_into().unwrap_or(u32::MAX)
        }
        (None, true) => relationship.repeat,
        // An amount may read the target's capability, as all its instances have it.
        (None, false) if allocation::is_under_way(ev, target) => {
            return Some(target);
        }
        (None, false) => *allotment(ev, target)?.get(&(source, index))?.get(relationship.repeat as usize)?,
    };
    Some(NodeId { copy: Some(copy), ..target })
}

fn pairs<'e>(ev: &'e mut Evaluator, instance: InstanceId) -> &'e mut Pairs {
    ev[instance].notes::<Pairs>()
}

/// The requirements that end at a node, for each instance of their own nodes, in the order of the unit.
pub(super) fn origins(ev: &mut Evaluator, target: NodeId) -> Option<Vec<(NodeId, u32, Target)>> {
    let unit = ev.unit(target.instance);
    let all = pairs(ev, target.instance).origins.get_or_insert_with(|| Rc::new(possible_origins(&unit))).clone();
    let mut found = Vec::new();
    for &(source, index) in all.get(&target.index).into_iter().flatten() {
        for source in instances(ev, target.instance.node(source))? {
            let end = search::find_target(ev, source, index).target.filter(|end| end.node == target.index);
            found.extend(end.map(|end| (source, index, end)));
        }
    }
    Some(found)
}

fn possible_origins(unit: &Unit) -> Origins {
    let mut origins = Origins::default();
    for source in NodeIndex::all(unit) {
        for (index, requirement) in (0..).zip(&source.of(unit).requirements) {
            let names = requirement.node.as_ref().map_or(&requirement.candidates[..], std::slice::from_ref);
            for target in names.iter().filter_map(|name| NodeIndex::named(unit, name)) {
                origins.entry(target).or_default().push((source, index));
            }
        }
    }
    origins
}

/// The relationships of its own unit that end at a capability of one instance.
pub fn arrivals(ev: &mut Evaluator, node: NodeId, capability: u32) -> Option<Vec<Scope>> {
    if !pairs(ev, node.instance).arrivals.contains_key(&node.index) {
        let mut all = Arrivals::default();
        for (source, index, end) in origins(ev, node.template())? {
            for link in links(ev, source, index)? {
                all.entry((link.target.copy, end.capability)).or_default().push(link.scope);
            }
        }
        pairs(ev, node.instance).arrivals.insert(node.index, all);
    }
    Some(
        pairs(ev, node.instance).arrivals[&node.index].get(&(node.copy, Some(capability))).cloned().unwrap_or_default(),
    )
}
