//! The relationships that a requirement makes, and where each ends.
//!
//! A requirement that `substitution_mappings` hand to the outside ends where the substituted node's does (TOSCA 1.3
//! §3.8.11, 2.0 §15.5), so a scope that these give may belong to a unit further out.

use rustc_hash::FxHashMap;

use super::entity::requirements_named;
use crate::base::limits::Limit;
use crate::base::value::Text;
use crate::eval::engine::scope::{NodeId, NodeIndex, Owner, Scope};
use crate::eval::engine::{Evaluator, waits};
use crate::eval::tosca::matching::search;
use crate::eval::tosca::matching::search::Matcher;
use crate::eval::tosca::{count, pairing};
use crate::ir::{Directive, Requirement, Unit};

/// The far end of a relationship.
#[derive(Clone, Copy)]
pub struct End {
    pub node: Scope,
    pub capability: Option<u32>,
}

impl End {
    pub fn capability(self) -> Option<Scope> {
        Some(self.node.with(Owner::Capability(self.node.node()?.index, self.capability?)))
    }
}

/// The relationships of one name, in their order. A requirement with a `count` stands there so many times.
#[derive(Default)]
pub struct Relationships {
    pub first: Vec<Scope>,
    /// Whether more may follow.
    pub is_open: bool,
    /// The assignments that may make those.
    pub possible: Vec<Scope>,
}

impl Relationships {
    fn open() -> Self {
        Self { is_open: true, ..Self::default() }
    }

    /// Adds `count` of the `others`, from the one at `start` on.
    fn append(&mut self, others: Self, start: usize, count: usize) {
        if self.is_open {
            return;
        }
        self.first.extend(others.first.iter().skip(start).take(count));
        if others.is_open && start.saturating_add(count) > others.first.len() {
            (self.is_open, self.possible) = (true, others.possible);
        }
    }
}

/// The relationships that are copies of each relationship template.
fn copies_in(unit: &Unit) -> FxHashMap<Text, Vec<Owner>> {
    let mut copies = FxHashMap::<_, Vec<_>>::default();
    for node in NodeIndex::all(unit) {
        for (index, requirement) in (0..).zip(&node.of(unit).requirements) {
            if let Some(template) = &requirement.relationship.template {
                copies.entry(template.clone()).or_default().push(Owner::Relationship(node, index));
            }
        }
    }
    copies
}

/// `entity` is `node`, or one instance of it.
pub fn relationships(ev: &mut Evaluator, entity: Scope, node: NodeIndex, name: &str) -> Relationships {
    let unit = ev.unit(entity.instance);
    let outer = mapped_to(ev, entity.instance.node(node), Some(name));
    let (mut all, mut handed_out) = (Relationships::default(), 0);
    for index in requirements_named(&unit, node, name) {
        let requirement = &node.of(&unit).requirements[index as usize];
        if let (Some(outer), None) = (&outer, &requirement.node) {
            if requirement.count.is_some() || !outer.is_open && handed_out >= outer.first.len() {
                continue;
            }
            handed_out += 1;
        }
        let relationship = entity.with(Owner::Relationship(node, index));
        let is_live = ev.is_live();
        let count = match entity.node().filter(|_| is_live) {
            Some(source) => pairing::relationships(ev, source, index),
            None => known_count(ev, entity, requirement),
        };
        let repeated = |repeat| Scope { repeat: if is_live { repeat } else { 0 }, ..relationship };
        match count {
            Some(0) => {}
            Some(count) if !all.is_open => all.first.extend((0..count).map(repeated)),
            _ => {
                all.is_open = true;
                all.possible.push(relationship);
            }
        }
    }
    if let Some(outer) = outer {
        all.append(outer, handed_out, usize::MAX);
    }
    // A node from the inventory brings its own.
    all.is_open |= node.of(&unit).has_directive(Directive::Select);
    all
}

fn known_count(ev: &mut Evaluator, entity: Scope, requirement: &Requirement) -> Option<u32> {
    let count = u64::try_from(count::relationships_of(ev, entity, requirement).as_int()?).ok()?;
    ev.session.limits.check(Limit::GroupSize, count).ok()?;
    ev.budget.owe(count);
    count.try_into().ok()
}

/// The relationships of the substituted node that are mapped to a requirement of `node`, or else to `node`
/// itself. Nothing if no mapping names that.
fn mapped_to(ev: &mut Evaluator, node: NodeId, requirement: Option<&str>) -> Option<Relationships> {
    let unit = ev.unit(node.instance);
    let shares = unit.substitution_mappings.as_ref()?.shares_for(&ev.instances.name(node), requirement);
    if shares.is_empty() {
        return None;
    }
    let Some(parent) = ev[node.instance].parent else { return Some(Relationships::open()) };
    let mut all = Relationships::default();
    for share in shares {
        all.append(
            relationships(ev, parent.scope(), parent.index, &share.requirement),
            share.first,
            share.count.unwrap_or(usize::MAX),
        );
    }
    Some(all)
}

/// How many of the substituted node's relationships a requirement without a target stands for. The last of its name
/// takes all that are left. Nothing while that is open.
pub fn handed_in(ev: &mut Evaluator, source: NodeId, index: u32) -> Option<u32> {
    let unit = ev.unit(source.instance);
    let requirements = &source.index.of(&unit).requirements;
    let name = &requirements[index as usize].name;
    let outer = mapped_to(ev, source, Some(name)).filter(|_| ev[source.instance].parent.is_some());
    let Some(outer) = outer else { return Some(0) };
    let is_unassigned = |it: &&Requirement| it.name == *name && it.node.is_none();
    let (earlier, later) = requirements.split_at(index as usize);
    let offered = outer.first.iter().skip(earlier.iter().filter(is_unassigned).count());
    let most = if later.iter().filter(is_unassigned).count() > 1 { 1 } else { usize::MAX };
    let ending = offered.take(most).take_while(|relationship| end_of(ev, **relationship).is_some());
    (!outer.is_open).then(|| ending.count() as u32)
}

/// Nothing while the relationship has no target.
pub fn end_of(ev: &mut Evaluator, relationship: Scope) -> Option<End> {
    let (Owner::Relationship(node, index) | Owner::Candidate(node, index, _)) = relationship.owner else {
        return None;
    };
    let (unit, source) = (ev.unit(relationship.instance), relationship.node()?);
    let (earlier, later) = node.of(&unit).requirements.split_at(index as usize);
    let requirement = later.first()?;
    let target = match relationship.owner {
        Owner::Candidate(_, _, target) => Some(target),
        _ => {
            let found = search::find_target(ev, source, index);
            if found.waits {
                waits::note_unreached(ev);
            }
            found.target
        }
    };
    let Some(target) = target else {
        let outer = mapped_to(ev, source, Some(&requirement.name))?;
        let mut handed_out = earlier.iter().filter(|it| it.name == requirement.name && it.node.is_none());
        let position = handed_out.clone().count();
        if requirement.count.is_some() && !ev.is_live() || handed_out.any(|it| it.count.is_some()) {
            return None;
        }
        return end_of(ev, *outer.first.get(position + relationship.repeat as usize)?);
    };
    if ev.is_live() {
        let partner = pairing::partner(ev, relationship, relationship.instance.node(target.node));
        if partner.is_none() {
            waits::note_unreached(ev);
        }
        return Some(End { node: partner?.scope(), capability: target.capability });
    }
    let chosen = requirement.node_index.as_ref();
    let copy = chosen.and_then(|slot| ev.afresh(|ev| ev.eval(relationship, &slot.expr)).as_int()?.try_into().ok());
    let node = Scope { copy, ..relationship.instance.scope(Owner::Node(target.node)) };
    Some(End { node, capability: target.capability })
}

/// The entity that `entity` stands for, which is mostly itself; nothing while that is not known.
///
/// A node to select that a requirement is mapped to stands for that requirement's target (TOSCA 2.0 §15.5.3).
pub fn selected(ev: &mut Evaluator, entity: Scope) -> Option<Scope> {
    let (Owner::Node(_) | Owner::Capability(..), Some(node)) = (entity.owner, entity.node()) else {
        return Some(entity);
    };
    if ev[node.instance].parent.is_none() || !ev[node].has_directive(Directive::Select) {
        return Some(entity);
    }
    let Some(outer) = mapped_to(ev, node, None).filter(|it| it.is_open || !it.first.is_empty()) else {
        return Some(entity);
    };
    let position = if ev[node].count.is_some() { entity.copy? as usize } else { 0 };
    let target = end_of(ev, *outer.first.get(position)?)?.node;
    let Owner::Capability(_, index) = entity.owner else { return selected(ev, target) };
    let name = ev[node].capabilities.get_index(index as usize)?.0;
    let capability = ev[target.node()?].capabilities.get_index_of(name).map(|index| index as u32);
    selected(ev, End { node: target, capability }.capability()?)
}

/// A relationship template that one requirement uses stands for that relationship (TOSCA 1.3 §4.5.1).
pub fn sole_copy(ev: &mut Evaluator, entity: Scope) -> Scope {
    let Owner::RelationshipTemplate(index) = entity.owner else { return entity };
    let unit = ev.unit(entity.instance);
    let copies = ev[entity.instance].notes::<Matcher>().copies.get_or_insert_with(|| copies_in(&unit));
    let name = unit.relationship_templates.get_index(index as usize).map(|(name, _)| name);
    match name.and_then(|name| copies.get(name)).map(Vec::as_slice) {
        Some(&[only]) => entity.with(only),
        _ => entity,
    }
}
