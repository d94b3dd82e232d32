//! Builds the unit of a `ResourceGroup`, `ResourceChain` or `AutoScalingGroup`.
//!
//! The group passes its definition of a member to that unit as an input, and each member's properties read it from
//! there. So a member whose properties are not known yet needs no expression from another scope.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::index::DEFAULT_INDEX_VAR;
use super::membership::Members;
use super::select::select_attribute;
use super::{membership, possible, properties};
use crate::base::diag::Diagnostic;
use crate::base::limits::Limit;
use crate::base::source::Span;
use crate::base::value::{Text, Value, python};
use crate::base::work;
use crate::eval::engine::names::is_misspelt;
use crate::eval::engine::nested::Expansion;
use crate::eval::engine::scope::{NodeId, NodeIndex};
use crate::eval::engine::{Evaluator, nested, report};
use crate::ir::{Behaviour, Edge, EdgeKind, Expr, Input, Node, Op, Properties, Slot, Unit};
use crate::session::Site;

const INDEX_VAR: &str = "index_var";

/// Where among a group's properties those of its members are.
pub fn properties_path(behaviour: Behaviour) -> &'static [&'static str] {
    match behaviour {
        Behaviour::Chain => &["resource_properties"],
        Behaviour::ScalingGroup => &["resource", "properties"],
        _ => &["resource_def", "properties"],
    }
}

/// What all members share, as calls that read the input of their unit.
#[derive(Clone)]
struct Definition {
    properties: Properties,
    metadata: Option<Box<Slot>>,
    deletion_policy: Option<Box<Slot>>,
    update_policy: Option<Box<Slot>>,
}

enum Types {
    Known(Vec<Text>),
    Open,
    /// The check of the group's properties says why.
    Faulty,
}

pub fn expand_group(ev: &mut Evaluator, node: NodeId) -> Expansion {
    if ev.budget.is_exhausted() {
        return Expansion::default();
    }
    let recorded = ev[node].assumed_types.as_deref().map(Vec::from);
    let (types, assumed) = match member_types(ev, node) {
        Types::Faulty => return Expansion::default(),
        Types::Known(types)
            if ev.is_resolving() && (ev[node].nested.is_none() || recorded.is_some_and(|it| it != types)) =>
        {
            return nested::refuse_choice(ev, node);
        }
        Types::Known(types) => (types, false),
        Types::Open => {
            possible::note_secrets(ev, node);
            match (
                ev[node].assumed_types.as_deref().map(Vec::from),
                nested::shadow_of(ev, node).map(|twin| member_types(ev, twin)),
            ) {
                (Some(types), _) | (None, Some(Types::Known(types))) => (types, true),
                _ => return nested::warn_unexpanded(ev, node),
            }
        }
    };
    let names = match member_names(ev, node, types.len()) {
        Ok(names) => names,
        Err(error) => return Expansion { fault: Some(error), ..Expansion::default() },
    };
    let kept = membership::of(ev, node);
    let members = kept.unwrap_or_else(|| names.iter().flatten().map(|name| (name.clone(), name.clone())).collect());
    let Some(unit) = group_unit(ev, node, &types, &members, names.is_none()) else {
        return nested::refuse_choice(ev, node);
    };
    Expansion {
        instance: nested::instantiate(ev, node, Arc::new(unit), None),
        size_is_open: names.is_none(),
        assumed: assumed.then_some(types),
        fault: None,
    }
}

fn member_types(ev: &mut Evaluator, node: NodeId) -> Types {
    let behaviour = ev[node].behaviour;
    if lacks_member_properties(ev, node) {
        return Types::Faulty;
    }
    let types = match behaviour {
        Behaviour::Chain => properties::property(ev, node, "resources"),
        _ => Value::list([select_attribute(
            properties::property(ev, node, properties_path(behaviour)[0]),
            &["type".into()],
        )]),
    };
    let items = match &types {
        Value::List(items) => &items[..],
        Value::Null => &[],
        Value::Unknown(_) => return Types::Open,
        _ => return Types::Faulty,
    };
    // What no schema refuses is looked up as Python spells it, and so is reported as an unknown type.
    let name = |item: &Value| match (behaviour, item) {
        (Behaviour::Chain, _) | (Behaviour::Group, Value::Int(_) | Value::BigInt(_) | Value::Bool(_)) => {
            item.is_known().then(|| python::str(item))
        }
        _ => item.as_text().cloned(),
    };
    match items.iter().map(name).collect() {
        Some(names) => Types::Known(names),
        None if items.iter().any(|item| matches!(item, Value::Unknown(_))) => Types::Open,
        None => Types::Faulty,
    }
}

/// Whether the members' properties are lost to a fault that the check of the group reports.
fn lacks_member_properties(ev: &mut Evaluator, node: NodeId) -> bool {
    let behaviour = ev[node].behaviour;
    let definition = properties::property(ev, node, properties_path(behaviour)[0]);
    let properties = match (behaviour, &definition) {
        (Behaviour::Chain, properties) => properties,
        (Behaviour::Group | Behaviour::ScalingGroup, Value::Map(map)) => match map.field("properties") {
            Some(properties) => properties,
            None => {
                return behaviour == Behaviour::Group
                    && is_misspelt("properties", map.keys().filter_map(Value::as_text));
            }
        },
        _ => return false,
    };
    !matches!(properties, Value::Map(_) | Value::Null | Value::Unknown(_))
}

/// Nothing while the group's size is open.
pub fn member_names(ev: &mut Evaluator, node: NodeId, types: usize) -> Result<Option<Vec<Text>>, Box<Diagnostic>> {
    let (size, removed) = match ev[node].behaviour {
        Behaviour::Chain => (Some(types as i64), Some(BTreeSet::new())),
        Behaviour::Group => (size(ev, node, &["count"], 1), removed_members(ev, node)),
        _ => (size(ev, node, &["desired_capacity", "min_size"], 0), Some(BTreeSet::new())),
    };
    let (Some(size), Some(removed)) = (size.and_then(|size| usize::try_from(size).ok()), removed) else {
        return Ok(None);
    };
    ev.session
        .limits
        .check(Limit::GroupSize, size as u64)
        .map_err(|exceeded| Diagnostic::exceeded(exceeded, ev[node].at))?;
    let names = (0usize..).map(|index| Text::from(index.to_string())).filter(|name| !removed.contains(name));
    Ok(Some(names.take(size).collect()))
}

/// The first of these properties that is set, as an integer.
fn size(ev: &mut Evaluator, node: NodeId, names: &[&str], otherwise: i64) -> Option<i64> {
    let set = names.iter().map(|name| properties::property(ev, node, name)).find(|size| !size.is_null());
    set.map_or(Some(otherwise), |size| python::int(&size))
}

/// The names that a group's `removal_policies` rule out; nothing while they are not known.
pub fn removed_members(ev: &mut Evaluator, node: NodeId) -> Option<BTreeSet<Text>> {
    let policies = Some(properties::property(ev, node, "removal_policies")).filter(Value::is_known)?;
    let lists = policies.as_list().into_iter().flatten().filter_map(|policy| policy.field("resource_list")?.as_list());
    Some(lists.flatten().map(python::str).collect())
}

/// Nothing if the IR lacks a member that is needed.
fn group_unit(ev: &mut Evaluator, node: NodeId, types: &[Text], members: &Members, is_open: bool) -> Option<Unit> {
    let names = &Vec::from_iter(members.keys().cloned());
    let (behaviour, at) = (ev[node].behaviour, ev[node].at);
    let input =
        |default: Value| Input { default: Some(Slot::untyped(Expr::Const(default), at)), at, ..Input::default() };
    let mut unit = Unit::default();
    unit.inputs.insert(properties_path(behaviour)[0].into(), input(Value::Null));
    if behaviour == Behaviour::Group {
        unit.inputs.insert(INDEX_VAR.into(), input(DEFAULT_INDEX_VAR.into()));
    }
    let shared = member_definition(ev, node);
    let slots = names.len() * (1 + shared.properties.named().map_or(0, |slots| slots.len()));
    if !ev.spend(2 * work::SLOT * slots as u64, at) {
        return None;
    }
    // In a comparison, the member to copy stands for those that a group of open size may have beside these.
    let may_have_others = is_open && ev.terms.is_some();
    let mut member = |name: &Text, index: usize| {
        let position = if behaviour == Behaviour::Chain { index } else { 0 };
        let blank = blank_member(ev, node, name, types.get(position)?, position)?;
        let Definition { properties, metadata, deletion_policy, update_policy } = shared.clone();
        Some(Node { properties, metadata, deletion_policy, update_policy, ..blank })
    };
    for (index, (name, model)) in members.iter().enumerate() {
        unit.nodes.insert(name.clone(), member(model, index)?);
    }
    if names.is_empty() && behaviour != Behaviour::Chain {
        unit.member = Some(Box::new(member(&NodeIndex::PROTOTYPE.name(&unit), 0)?));
        unit.member_patterns = member_patterns(ev, node);
    } else if may_have_others {
        unit.member = member(&NodeIndex::PROTOTYPE.name(&unit), 0).map(Box::new);
    }
    if behaviour == Behaviour::Chain {
        unit.edges = chain_edges(ev, node, names);
    }
    Some(unit)
}

/// A member without its properties: from the front end, or else as the IR holds it.
fn blank_member(ev: &mut Evaluator, node: NodeId, name: &Text, type_name: &Text, position: usize) -> Option<Node> {
    if ev.is_resolving() {
        let earlier = ev[node].nested.as_ref()?;
        return earlier.nodes.get(name).or_else(|| member_to_copy(earlier, name)).cloned();
    }
    let at = match ev[node].behaviour {
        Behaviour::Chain => place_of_property(ev, node, &["resources".into(), Value::Int(position as i64)]),
        behaviour => place_of_property(ev, node, &[properties_path(behaviour)[0].into(), "type".into()]),
    };
    let path = [ev.instances.address(node).names(), vec![name.clone()]].concat();
    Some(ev.setting.expand.as_mut()?.member(ev.session, type_name, Site { path: &path, at }))
}

fn member_patterns(ev: &Evaluator, node: NodeId) -> Vec<Text> {
    match &ev.setting.expand {
        Some(expand) => expand.member_patterns(&ev.instances.address(node).names()),
        None => ev[node].nested.as_ref().map(|earlier| earlier.member_patterns.clone()).unwrap_or_default(),
    }
}

/// Where a part of a node's properties is written. The outermost step comes first.
fn place_of_property(ev: &Evaluator, node: NodeId, steps: &[Value]) -> Span {
    let path = Vec::from_iter(steps.iter().rev().cloned().chain(["properties".into()]));
    report::place_in_definition(ev, ev[node].at, &path, false)
}

fn member_definition(ev: &mut Evaluator, node: NodeId) -> Definition {
    let behaviour = ev[node].behaviour;
    let path = properties_path(behaviour);
    let at = ev[node].at;
    let read = |steps: &[&str]| Expr::call(Op::GetParam, steps.iter().copied().map(Expr::constant).collect(), at);
    let slot = |ev: &Evaluator, steps: &[&str]| {
        let value = if behaviour == Behaviour::Group {
            Expr::call(Op::MemberIndex, vec![read(steps), read(&[INDEX_VAR])], at)
        } else {
            read(steps)
        };
        Slot::untyped(value, place_of_property(ev, node, &Vec::from_iter(steps.iter().copied().map(Value::from))))
    };
    let definition = properties::property(ev, node, path[0]);
    let steps: Vec<_> = path[1..].iter().map(|step| Value::from(*step)).collect();
    let properties = match select_attribute(definition.clone(), &steps) {
        Value::Map(map) => {
            let names = map.keys().filter_map(Value::as_text);
            Properties::Named(names.map(|name| (name.clone(), slot(ev, &[path, &[name]].concat()))).collect())
        }
        Value::Null => Properties::default(),
        _ => Properties::Whole(Box::new(slot(ev, path))),
    };
    let setting = |keyname: &str, holders: &[Behaviour]| {
        let is_set = holders.contains(&behaviour) && definition.field(keyname).is_some_and(|it| !it.is_null());
        is_set.then(|| Box::new(Slot::untyped(read(&[path[0], keyname]), at)))
    };
    Definition {
        properties,
        metadata: setting("metadata", &[Behaviour::Group, Behaviour::ScalingGroup]),
        deletion_policy: setting("deletion_policy", &[Behaviour::ScalingGroup]),
        update_policy: setting("update_policy", &[Behaviour::ScalingGroup]),
    }
}

/// Each member waits for the one before it, until the chain is known to be `concurrent`.
fn chain_edges(ev: &mut Evaluator, node: NodeId, names: &[Text]) -> Vec<Edge> {
    let at = ev[node].at;
    if python::str(&properties::property(ev, node, "concurrent")).eq_ignore_ascii_case("true") {
        return Vec::new();
    }
    names.windows(2).map(|pair| Edge::new(pair[1].clone(), pair[0].clone(), EdgeKind::DependsOn, at)).collect()
}

/// A group's `member`, unless the registry may give the member of this name other files.
pub fn member_to_copy<'u>(unit: &'u Unit, name: &str) -> Option<&'u Node> {
    let stand_in = NodeIndex::PROTOTYPE.name(unit);
    let mut patterns = unit.member_patterns.iter().filter_map(|pattern| glob::Pattern::new(pattern).ok());
    unit.member.as_deref().filter(|_| patterns.all(|pattern| pattern.matches(name) == pattern.matches(&stand_in)))
}

/// The node in which a property is written, and the steps to it. A member's properties are written in its group.
pub fn written_at(ev: &Evaluator, mut node: NodeId, property: &Text) -> (NodeId, Vec<Text>) {
    let mut steps = vec![property.clone()];
    while let (None, Some(group)) = (&ev[node.instance].file, ev[node.instance].parent) {
        steps.splice(..0, properties_path(ev[group].behaviour).iter().copied().map(Text::new_static));
        node = group;
    }
    (node, steps)
}

/// Reads again what decides the members of a group, as its expansion is worked out only once.
pub fn note_open_members(ev: &mut Evaluator, node: NodeId) {
    if ev.is_viewing() || ev.terms.is_some() {
        for name in ["count", "removal_policies", "resources", "desired_capacity", "min_size"] {
            properties::property(ev, node, name);
        }
    }
}
