//! Which members a group has after an update (`resource_group.py`, `autoscaling_group.py`).

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::stock::Stock;
use crate::base::address::Address;
use crate::base::diag::{Code, Diagnostic, listed, message};
use crate::base::limits::Limit;
use crate::base::source::Span;
use crate::base::value::{Text, python};
use crate::deploy::plan::fates::Odds;
use crate::deploy::plan::walk::Pair;
use crate::deploy::plan::{Planner, facts};
use crate::eval::engine::scope::{NodeId, NodeIndex};
use crate::eval::engine::{Evaluator, nested};
use crate::eval::heat::membership::Members;
use crate::eval::heat::{group, membership, properties, resource};
use crate::eval::live;
use crate::ir::Behaviour;

/// The members of a group after a change: the lowest indexes that are not removed.
#[derive(Clone, Serialize, Deserialize)]
pub struct Group {
    pub path: Vec<Text>,
    size: usize,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    removed: BTreeSet<Text>,
}

impl Group {
    pub fn address(&self) -> Address {
        self.path.iter().fold(Address::default(), |around, name| around.join(name))
    }

    fn members(&self) -> Vec<Text> {
        numbers().filter(|name| !self.removed.contains(name)).take(self.size).collect()
    }

    /// Gives the group these members, in an IR in which nothing has read it yet.
    pub fn restore(&self, ev: &mut Evaluator) {
        let Some(group) = live::find(ev, &self.address()) else { return };
        if ev.within(Limit::GroupSize, self.size as u64, ev[group].at) {
            let stock = Stock::of(ev, group);
            let copied = |name: Text| (name.clone(), stock.model(&name).unwrap_or_else(|| stock.any(&name)));
            membership::set(ev, self.address(), self.members().into_iter().map(copied).collect());
        }
    }
}

/// Works out the members of a group in OLD and NEW. False if the two have to be opened anew to get them.
pub fn keep_members(p: &mut Planner, pair: Pair) -> bool {
    let behaviour = p.new[pair.new].behaviour;
    if !matches!(behaviour, Behaviour::Group | Behaviour::ScalingGroup) {
        return true;
    }
    let address = p.new.instances.address(pair.new);
    let (had, has) = match (members_before(p, pair.old, &address), named(p.new, pair.new)) {
        (None, None) => return true,
        // A group of open size is taken to have the members that it has in the other IR.
        (Some(names), None) | (None, Some(names)) => (names.clone(), names),
        (Some(had), Some(named)) => {
            let (size, removed) = match behaviour {
                Behaviour::Group => (named.len(), removed(p, pair, &address, &had)),
                _ => (size_after(p.new, pair.new, had.len()), BTreeSet::new()),
            };
            let group = Group { path: address.names(), size, removed };
            let has = group.members();
            if has != named || !group.removed.is_empty() {
                p.guide.groups.push(group);
            }
            (had, has)
        }
    };
    let present = [present(p.old, pair.old), present(p.new, pair.new)];
    let mut are_in_place = true;
    for (side, members) in models(p, pair, [had, has]).into_iter().enumerate() {
        if !present[side].as_ref().is_some_and(|present| present.iter().eq(&members)) {
            p.other_members[side].push((address.clone(), members));
            are_in_place = false;
        }
    }
    are_in_place
}

fn numbers() -> impl Iterator<Item = Text> {
    (0usize..).map(|index| index.to_string().into())
}

/// The members that a group's properties name. Nothing while its size is open.
fn named(ev: &mut Evaluator, group: NodeId) -> Option<Vec<Text>> {
    group::member_names(ev, group, 1).ok().flatten()
}

fn present(ev: &mut Evaluator, group: NodeId) -> Option<Members> {
    membership::of(ev, group).or_else(|| Some(named(ev, group)?.into_iter().map(|name| (name.clone(), name)).collect()))
}

/// Nothing while the size is open in OLD, and the past does not tell it.
pub(super) fn members_before(p: &mut Planner, group: NodeId, address: &Address) -> Option<Vec<Text>> {
    let size =
        p.past.state_of(address).and_then(|facts| python::int(facts.field("attributes")?.field("current_size")?));
    let size = size
        .and_then(|size| u64::try_from(size).ok())
        .filter(|size| p.old.within(Limit::GroupSize, *size, p.old[group].at));
    match size {
        Some(size) => Some(numbers().take(size as usize).collect()),
        None => match p.past.groups.get(address) {
            Some(known) if p.old.within(Limit::GroupSize, known.size as u64, p.old[group].at) => Some(known.members()),
            _ => named(p.old, group),
        },
    }
}

/// Without a `desired_capacity` that is not 0, a scaling group keeps its size.
fn size_after(ev: &mut Evaluator, group: NodeId, present: usize) -> usize {
    let mut number = |name| python::int(&properties::property(ev, group, name)).and_then(|it| usize::try_from(it).ok());
    let wanted = number("desired_capacity").filter(|size| *size > 0).unwrap_or(present);
    wanted.min(number("max_size").unwrap_or(usize::MAX)).max(number("min_size").unwrap_or(0))
}

/// In an update, Heat heeds an entry of `removal_policies` only if it names a member, by its name or by its id, or
/// one that was removed before.
fn removed(p: &mut Planner, pair: Pair, address: &Address, had: &[Text]) -> BTreeSet<Text> {
    let members = BTreeSet::from_iter(had);
    let remembered = p.past.groups.get(address).map(|group| group.removed.clone());
    let earlier = remembered.or_else(|| group::removed_members(p.old, pair.old)).unwrap_or_default();
    let listed = group::removed_members(p.new, pair.new).unwrap_or_default();
    let (mut removed, ids): (BTreeSet<_>, BTreeSet<_>) =
        listed.into_iter().partition(|name| members.contains(name) || earlier.contains(name));
    if ids.iter().any(|id| id.parse::<usize>().is_err()) {
        removed.extend(members_with_ids(p, pair, address, &ids));
    }
    if properties::property(p.new, pair.new, "removal_policies_mode").as_str() != Some("update") {
        removed.extend(earlier);
    }
    removed
}

fn members_with_ids(p: &mut Planner, pair: Pair, address: &Address, ids: &BTreeSet<Text>) -> Vec<Text> {
    let Some(instance) = nested::expand_once(p.old, pair.old).instance else { return Vec::new() };
    let (unit, mut found, mut are_known) = (p.old.unit(instance), Vec::new(), true);
    for index in NodeIndex::all(&unit) {
        facts::recall_within(p, instance.node(index));
        let id = resource::resource_id(p.old, instance.node(index));
        are_known &= id.is_known();
        found.extend(id.as_text().filter(|id| ids.contains(*id)).map(|_| index.name(&unit)));
    }
    if !are_known {
        let message = message!("the `removal_policies` of `{address}` may name members by ids, which are not known");
        let warning = Diagnostic::warning(Code::UncertainPlan, p.new[pair.new].at, message);
        p.warnings.push(warning.help("give the ids with `--state` or `--journal`, or name members by their indexes"));
    }
    found
}

/// The member in each IR of which each member is a copy. Where that is not exact for one, both take the same.
fn models(p: &mut Planner, pair: Pair, [had, has]: [Vec<Text>; 2]) -> [Members; 2] {
    let (old, new) = (Stock::of(p.old, pair.old), Stock::of(p.new, pair.new));
    let common = new.names().find(|name| old.holds(name)).cloned();
    let (before, after) = (BTreeSet::from_iter(&had), BTreeSet::from_iter(&has));
    let is_borrowed = |name: &&Text| {
        before.contains(name) && old.model(name).is_none() || after.contains(name) && new.model(name).is_none()
    };
    let borrowed = BTreeSet::from_iter(had.iter().chain(&has).filter(is_borrowed));
    if !borrowed.is_empty() {
        let definitions = [
            properties::property(p.old, pair.old, "resource_def"),
            properties::property(p.new, pair.new, "resource_def"),
        ];
        let is_same = p.verdict(Some(&definitions[0]), Some(&definitions[1])).odds == Odds::No;
        let stays = borrowed.iter().any(|name| before.contains(name) && after.contains(name));
        note_lacks(p, pair, &borrowed, &after, old.look_alike() && new.look_alike() && (is_same || !stays));
    }
    let members = |stock: &Stock, names: &[Text]| {
        let model = |name: &Text| stock.model(name).filter(|_| !borrowed.contains(name)).or(common.clone());
        names.iter().map(|name| (name.clone(), model(name).unwrap_or_else(|| stock.any(name)))).collect()
    };
    [members(&old, &had), members(&new, &has)]
}

fn note_lacks(p: &mut Planner, pair: Pair, lacking: &BTreeSet<&Text>, members: &BTreeSet<&Text>, is_harmless: bool) {
    let (group, at) = (p.new.instances.address(pair.new), p.new[pair.new].at);
    let last = members.iter().filter_map(|name| name.parse().ok()).max().unwrap_or(0);
    let gaps = Vec::from_iter(numbers().take(last).filter(|name| !members.contains(name))).join(", ");
    let help = format!("compile the new IR with `removal_policies: [{{resource_list: [{gaps}]}}]` for this group");
    if !is_harmless {
        let names = listed(lacking);
        let message = message!("an IR lacks the member {names} of `{group}`, so another member stands in for it");
        p.warnings.push(Diagnostic::warning(Code::UncertainPlan, at, message).help(help.clone()));
    }
    p.guide
        .borrowed
        .extend(lacking.iter().map(|name| (group.join(name), Lack { at, help: help.clone(), is_harmless })));
}

/// A member for which another stands in.
pub struct Lack {
    /// The place of its group, in NEW.
    pub at: Span,
    pub help: String,
    /// Whether the other will do, if nothing in it is created or updated.
    pub is_harmless: bool,
}
