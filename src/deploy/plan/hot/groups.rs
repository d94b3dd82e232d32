//! Which members a group has after an update (`resource_group.py`, `autoscaling_group.py`).
//!
//! An IR holds the members that a new stack would have. A member that it lacks is copied from another. That is exact,
//! unless the member is a template that has been folded with its index.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::base::address::Address;
use crate::base::diag::{Code, Diagnostic, listed, message};
use crate::base::limits::Limit;
use crate::base::value::{Text, Value, python};
use crate::deploy::plan::walk::Pair;
use crate::deploy::plan::{Planner, facts};
use crate::eval::engine::scope::{NodeId, NodeIndex};
use crate::eval::engine::{Evaluator, nested};
use crate::eval::heat::membership::Members;
use crate::eval::heat::{group, membership, properties, resource};
use crate::eval::live;
use crate::ir::{Behaviour, Unit};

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
    for (side, members) in models(p, pair, &address, [had, has]).into_iter().enumerate() {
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

fn members_before(p: &mut Planner, group: NodeId, address: &Address) -> Option<Vec<Text>> {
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
fn models(p: &mut Planner, pair: Pair, address: &Address, [had, has]: [Vec<Text>; 2]) -> [Members; 2] {
    let (old, new) = (Stock::of(p.old, pair.old), Stock::of(p.new, pair.new));
    let common = new.names().find(|name| old.holds(name)).cloned();
    let (before, after) = (BTreeSet::from_iter(&had), BTreeSet::from_iter(&has));
    let is_borrowed = |name: &&Text| {
        before.contains(name) && old.model(name).is_none() || after.contains(name) && new.model(name).is_none()
    };
    let borrowed = BTreeSet::from_iter(had.iter().chain(&has).filter(is_borrowed));
    if !borrowed.is_empty() {
        p.guide.borrowed.extend(borrowed.iter().map(|name| address.join(name)));
        let names = listed(&borrowed);
        let message = message!("an IR lacks the member {names} of `{address}`, so another member stands in for it");
        p.warnings.push(Diagnostic::warning(Code::UncertainPlan, p.new[pair.new].at, message).help(LACKING));
    }
    let members = |stock: &Stock, names: &[Text]| {
        let model = |name: &Text| stock.model(name).filter(|_| !borrowed.contains(name)).or(common.clone());
        names.iter().map(|name| (name.clone(), model(name).unwrap_or_else(|| stock.any(name)))).collect()
    };
    [members(&old, &had), members(&new, &has)]
}

pub const LACKING: &str = "compile it with `removal_policies` that list just the members which have been removed";

/// The members that an IR holds of a group.
struct Stock {
    unit: Arc<Unit>,
    /// Whether they differ in more than their properties.
    are_distinct: bool,
}

impl Stock {
    fn of(ev: &mut Evaluator, group: NodeId) -> Self {
        let unit = ev[group].nested.clone().unwrap_or_default();
        let placeholder = properties::property(ev, group, "index_var");
        let placeholder = placeholder.as_str().unwrap_or("%index%");
        let are_distinct = unit.nodes.values().any(|member| member.nested.is_some())
            && mentions(&properties::property(ev, group, "resource_def"), placeholder);
        Self { unit, are_distinct }
    }

    fn names(&self) -> impl Iterator<Item = &Text> {
        self.unit.nodes.keys()
    }

    fn holds(&self, name: &str) -> bool {
        self.unit.nodes.contains_key(name) || group::member_to_copy(&self.unit, name).is_some()
    }

    /// The member of which `name` is an exact copy.
    fn model(&self, name: &Text) -> Option<Text> {
        if self.holds(name) { Some(name.clone()) } else { (!self.are_distinct).then(|| self.any(name)) }
    }

    fn any(&self, name: &Text) -> Text {
        self.names().next().unwrap_or(name).clone()
    }
}

fn mentions(value: &Value, text: &str) -> bool {
    value.as_str().is_some_and(|own| own.contains(text)) || value.parts().any(|part| mentions(part, text))
}
