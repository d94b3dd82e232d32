//! Builds the unit of a `ResourceGroup`, `ResourceChain` or `AutoScalingGroup`.
//!
//! The group passes its definition of a member to that unit as an input, and each member's properties read it from
//! there. So a member whose properties are not known yet needs no expression from another scope.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Expansion;
use super::index::DEFAULT_INDEX_VAR;
use super::properties::is_misspelt;
use crate::base::diag::Diagnostic;
use crate::base::limits::Limit;
use crate::base::source::Span;
use crate::base::value::{Text, Value, python};
use crate::eval::lookup::select_attribute;
use crate::eval::scope::{NodeId, NodeIndex};
use crate::eval::{Evaluator, work};
use crate::ir::{Behaviour, Edge, EdgeKind, Expr, Input, Node, Op, Properties, Slot, Unit};
use crate::session::Place;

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

impl Evaluator<'_, '_> {
    pub(super) fn expand_group(&mut self, node: NodeId) -> Expansion {
        if self.exhausted {
            return Expansion::default();
        }
        let recorded = self[node].assumed_types.clone();
        let (types, assumed) = match self.member_types(node) {
            Types::Faulty => return Expansion::default(),
            Types::Known(types)
                if self.resolving && (self[node].nested.is_none() || recorded.is_some_and(|it| it != types)) =>
            {
                return self.refuse_choice(node);
            }
            Types::Known(types) => (types, false),
            Types::Open => {
                match (self[node].assumed_types.clone(), self.shadow_of(node).map(|twin| self.member_types(twin))) {
                    (Some(types), _) | (None, Some(Types::Known(types))) => (types, true),
                    _ => return self.warn_unexpanded(node),
                }
            }
        };
        let names = match self.member_names(node, types.len()) {
            Ok(names) => names,
            Err(error) => return Expansion { fault: Some(error), ..Expansion::default() },
        };
        let Some(unit) = self.group_unit(node, &types, names.as_deref().unwrap_or_default()) else {
            return self.refuse_choice(node);
        };
        Expansion {
            instance: self.instantiate(node, Arc::new(unit), None),
            size_is_open: names.is_none(),
            assumed: assumed.then_some(types),
            fault: None,
        }
    }

    fn member_types(&mut self, node: NodeId) -> Types {
        let behaviour = self[node].behaviour;
        if self.lacks_member_properties(node) {
            return Types::Faulty;
        }
        let types = match behaviour {
            Behaviour::Chain => self.property(node, "resources"),
            _ => Value::list([select_attribute(self.property(node, properties_path(behaviour)[0]), &["type".into()])]),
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
    fn lacks_member_properties(&mut self, node: NodeId) -> bool {
        let behaviour = self[node].behaviour;
        let definition = self.property(node, properties_path(behaviour)[0]);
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
    fn member_names(&mut self, node: NodeId, types: usize) -> Result<Option<Vec<Text>>, Box<Diagnostic>> {
        let (size, removed) = match self[node].behaviour {
            Behaviour::Chain => (Some(types as i64), Some(BTreeSet::new())),
            Behaviour::Group => (self.size(node, &["count"], 1), self.removed_members(node)),
            _ => (self.size(node, &["desired_capacity", "min_size"], 0), Some(BTreeSet::new())),
        };
        let (Some(size), Some(removed)) = (size.and_then(|size| usize::try_from(size).ok()), removed) else {
            return Ok(None);
        };
        self.session
            .limits
            .check(Limit::GroupSize, size as u64)
            .map_err(|exceeded| Diagnostic::exceeded(exceeded, self[node].at))?;
        let names = (0usize..).map(|index| Text::from(index.to_string())).filter(|name| !removed.contains(name));
        Ok(Some(names.take(size).collect()))
    }

    /// The first of these properties that is set, as an integer.
    fn size(&mut self, node: NodeId, names: &[&str], otherwise: i64) -> Option<i64> {
        let set = names.iter().map(|name| self.property(node, name)).find(|size| !size.is_null());
        set.map_or(Some(otherwise), |size| python::int(&size))
    }

    /// The names that a group's `removal_policies` rule out; nothing while they are not known.
    pub(in crate::eval) fn removed_members(&mut self, node: NodeId) -> Option<BTreeSet<Text>> {
        let policies = Some(self.property(node, "removal_policies")).filter(Value::is_known)?;
        let lists =
            policies.as_list().into_iter().flatten().filter_map(|policy| policy.field("resource_list")?.as_list());
        Some(lists.flatten().map(python::str).collect())
    }

    /// Nothing if the IR lacks a member that is needed.
    fn group_unit(&mut self, node: NodeId, types: &[Text], names: &[Text]) -> Option<Unit> {
        let (behaviour, at) = (self[node].behaviour, self[node].at);
        let input =
            |default: Value| Input { default: Some(Slot::untyped(Expr::Const(default), at)), at, ..Input::default() };
        let mut unit = Unit::default();
        unit.inputs.insert(properties_path(behaviour)[0].into(), input(Value::Null));
        if behaviour == Behaviour::Group {
            unit.inputs.insert(INDEX_VAR.into(), input(DEFAULT_INDEX_VAR.into()));
        }
        let shared = self.member_definition(node);
        let slots = names.len() * (1 + shared.properties.named().map_or(0, |slots| slots.len()));
        if !self.spend(2 * work::SLOT * slots as u64, at) {
            return None;
        }
        let mut member = |name: &Text, index: usize| {
            let position = if behaviour == Behaviour::Chain { index } else { 0 };
            let blank = self.blank_member(node, name, types.get(position)?, position)?;
            let Definition { properties, metadata, deletion_policy, update_policy } = shared.clone();
            Some(Node { properties, metadata, deletion_policy, update_policy, ..blank })
        };
        for (index, name) in names.iter().enumerate() {
            unit.nodes.insert(name.clone(), member(name, index)?);
        }
        if names.is_empty() && behaviour != Behaviour::Chain {
            unit.member = Some(Box::new(member(&NodeIndex::PROTOTYPE.name(&unit), 0)?));
            unit.member_patterns = self.member_patterns(node);
        }
        if behaviour == Behaviour::Chain {
            unit.edges = self.chain_edges(node, names);
        }
        Some(unit)
    }

    /// A member without its properties: from the front end, or else as the IR holds it.
    fn blank_member(&mut self, node: NodeId, name: &Text, type_name: &Text, position: usize) -> Option<Node> {
        if self.resolving {
            let earlier = self[node].nested.as_ref()?;
            return earlier.nodes.get(name).or_else(|| member_to_copy(earlier, name)).cloned();
        }
        let at = match self[node].behaviour {
            Behaviour::Chain => self.place_of_property(node, &["resources".into(), Value::Int(position as i64)]),
            behaviour => self.place_of_property(node, &[properties_path(behaviour)[0].into(), "type".into()]),
        };
        let path = [self.path_of(node), vec![name.clone()]].concat();
        Some(self.setting.expand.as_mut()?.member(self.session, type_name, Place { path: &path, at }))
    }

    fn member_patterns(&self, node: NodeId) -> Vec<Text> {
        match &self.setting.expand {
            Some(expand) => expand.member_patterns(&self.path_of(node)),
            None => self[node].nested.as_ref().map(|earlier| earlier.member_patterns.clone()).unwrap_or_default(),
        }
    }

    /// Where a part of a node's properties is written. The outermost step comes first.
    fn place_of_property(&self, node: NodeId, steps: &[Value]) -> Span {
        let path = Vec::from_iter(steps.iter().rev().cloned().chain(["properties".into()]));
        self.place_in_definition(self[node].at, &path, false)
    }

    fn member_definition(&mut self, node: NodeId) -> Definition {
        let behaviour = self[node].behaviour;
        let path = properties_path(behaviour);
        let at = self[node].at;
        let read = |steps: &[&str]| Expr::call(Op::GetParam, steps.iter().copied().map(Expr::constant).collect(), at);
        let slot = |this: &Self, steps: &[&str]| {
            let value = if behaviour == Behaviour::Group {
                Expr::call(Op::MemberIndex, vec![read(steps), read(&[INDEX_VAR])], at)
            } else {
                read(steps)
            };
            Slot::untyped(value, this.place_of_property(node, &Vec::from_iter(steps.iter().copied().map(Value::from))))
        };
        let definition = self.property(node, path[0]);
        let steps: Vec<_> = path[1..].iter().map(|step| Value::from(*step)).collect();
        let properties = match select_attribute(definition.clone(), &steps) {
            Value::Map(map) => {
                let names = map.keys().filter_map(Value::as_text);
                Properties::Named(names.map(|name| (name.clone(), slot(self, &[path, &[name]].concat()))).collect())
            }
            Value::Null => Properties::default(),
            _ => Properties::Whole(Box::new(slot(self, path))),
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
    fn chain_edges(&mut self, node: NodeId, names: &[Text]) -> Vec<Edge> {
        let at = self[node].at;
        if python::str(&self.property(node, "concurrent")).eq_ignore_ascii_case("true") {
            return Vec::new();
        }
        names.windows(2).map(|pair| Edge::new(pair[1].clone(), pair[0].clone(), EdgeKind::DependsOn, at)).collect()
    }
}

/// A group's `member`, unless the registry may give the member of this name other files.
fn member_to_copy<'u>(unit: &'u Unit, name: &str) -> Option<&'u Node> {
    let stand_in = NodeIndex::PROTOTYPE.name(unit);
    let mut patterns = unit.member_patterns.iter().filter_map(|pattern| glob::Pattern::new(pattern).ok());
    unit.member.as_deref().filter(|_| patterns.all(|pattern| pattern.matches(name) == pattern.matches(&stand_in)))
}
