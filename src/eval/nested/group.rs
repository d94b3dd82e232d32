//! Builds the unit of a `ResourceGroup`, `ResourceChain` or `AutoScalingGroup`.
//!
//! The group passes its definition of a member to that unit as an input, and each member's properties read it from
//! there. So a member whose properties are not known yet needs no expression from another scope.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Expansion;
use crate::diag::Diagnostic;
use crate::eval::lookup::select_attribute;
use crate::eval::problem::Problem;
use crate::eval::scope::{NodeId, NodeIndex, Scope};
use crate::eval::{Evaluator, work};
use crate::limits::Limit;
use crate::program::{Behaviour, Edge, EdgeKind, Expr, Input, Node, Op, Properties, Slot, Unit};
use crate::session::Place;
use crate::source::Span;
use crate::value::{Kind, Text, Unknown, Value, python};

const INDEX_VAR: &str = "index_var";
const DEFAULT_INDEX_VAR: &str = "%index%";

/// Where among a group's properties those of its members are.
pub(super) fn properties_path(behaviour: Behaviour) -> &'static [&'static str] {
    match behaviour {
        Behaviour::Chain => &["resource_properties"],
        Behaviour::ScalingGroup => &["resource", "properties"],
        _ => &["resource_def", "properties"],
    }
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
        let types = match behaviour {
            Behaviour::Chain => self.property(node, "resources"),
            _ => Value::list([select_attribute(self.property(node, properties_path(behaviour)[0]), &["type".into()])]),
        };
        // No schema covers the items of a chain, so one that is no string is reported as an unknown type.
        let name = |item: &Value| match behaviour {
            Behaviour::Chain => item.is_known().then(|| python::str(item)),
            _ => item.as_text().cloned(),
        };
        let items = types.as_list().unwrap_or(std::slice::from_ref(&types));
        match items.iter().map(name).collect() {
            Some(names) if types.kind() == Kind::List => Types::Known(names),
            _ if items.iter().any(|item| matches!(item, Value::Unknown(_))) => Types::Open,
            _ => Types::Faulty,
        }
    }

    /// Nothing while the group's size is open.
    fn member_names(&mut self, node: NodeId, types: usize) -> Result<Option<Vec<Text>>, Box<Diagnostic>> {
        let count = |value: Value| match value {
            Value::Str(text) => python::parse_int(&text),
            other => python::number(&other).map(|number| number.as_f64() as i64),
        };
        let or = |this: &mut Self, name: &str, otherwise: Value| {
            Some(this.property(node, name)).filter(|it| !it.is_null()).unwrap_or(otherwise)
        };
        let (size, removed) = match self[node].behaviour {
            Behaviour::Chain => (Some(types as i64), Some(Vec::new())),
            Behaviour::Group => (count(or(self, "count", Value::Int(1))), self.removed_members(node)),
            _ => {
                let least = self.property(node, "min_size");
                (count(or(self, "desired_capacity", least)), Some(Vec::new()))
            }
        };
        let (Some(size), Some(removed)) = (size.and_then(|size| usize::try_from(size).ok()), removed) else {
            return Ok(None);
        };
        self.session
            .limits
            .check(Limit::GroupSize, size as u64)
            .map_err(|exceeded| Diagnostic::exceeded(exceeded, self[node].at))?;
        let removed = FxHashSet::from_iter(removed);
        let names = (0usize..).map(|index| Text::from(index.to_string())).filter(|name| !removed.contains(name));
        Ok(Some(names.take(size).collect()))
    }

    /// The names that a group's `removal_policies` rule out; nothing while they are not known.
    pub(in crate::eval) fn removed_members(&mut self, node: NodeId) -> Option<Vec<Text>> {
        let policies = Some(self.property(node, "removal_policies")).filter(Value::is_known)?;
        let lists =
            policies.as_list().into_iter().flatten().filter_map(|policy| policy.field("resource_list")?.as_list());
        Some(lists.flatten().map(python::str).collect::<indexmap::IndexSet<_>>().into_iter().collect())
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
        let (properties, metadata) = self.member_definition(node);
        let slots = names.len() * (1 + properties.named().map_or(0, |slots| slots.len()));
        if !self.spend(2 * work::SLOT * slots as u64, at) {
            return None;
        }
        let mut member = |name: &Text, index: usize| {
            let position = if behaviour == Behaviour::Chain { index } else { 0 };
            let blank = self.blank_member(node, name, types.get(position)?, position)?;
            Some(Node { properties: properties.clone(), metadata: metadata.clone(), ..blank })
        };
        for (index, name) in names.iter().enumerate() {
            unit.nodes.insert(name.clone(), member(name, index)?);
        }
        if names.is_empty() && behaviour != Behaviour::Chain {
            unit.member = Some(Box::new(member(&NodeIndex::PROTOTYPE.name(&unit), 0)?));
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
            return earlier.nodes.get(name).or(earlier.member.as_deref()).cloned();
        }
        let mut place = Problem::argument("");
        place = match self[node].behaviour {
            Behaviour::Chain => place.at_index(position).under("resources"),
            behaviour => place.under("type").under(properties_path(behaviour)[0]),
        };
        let at = self.place_in_definition(self[node].at, &place.under("properties"));
        let path = [self.path_of(node), vec![name.clone()]].concat();
        Some(self.setting.expand.as_mut()?.member(self.session, type_name, Place { path: &path, at }))
    }

    /// The properties and the metadata that all members share, as calls that read the unit's input.
    fn member_definition(&mut self, node: NodeId) -> (Properties, Option<Box<Slot>>) {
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
            let place =
                steps.iter().rev().chain(&["properties"]).fold(Problem::argument(""), |place, step| place.under(*step));
            Slot::untyped(value, this.place_in_definition(at, &place))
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
        let has_metadata =
            behaviour != Behaviour::Chain && definition.field("metadata").is_some_and(|it| !it.is_null());
        (properties, has_metadata.then(|| Box::new(Slot::untyped(read(&[path[0], "metadata"]), at))))
    }

    /// Each member waits for the one before it, until the chain is known to be `concurrent`.
    fn chain_edges(&mut self, node: NodeId, names: &[Text]) -> Vec<Edge> {
        let at: Span = self[node].at;
        if python::str(&self.property(node, "concurrent")).eq_ignore_ascii_case("true") {
            return Vec::new();
        }
        names.windows(2).map(|pair| Edge::new(pair[1].clone(), pair[0].clone(), EdgeKind::DependsOn, at)).collect()
    }

    /// Puts a member's name in place of the placeholder. In the member to copy, text that holds it is unknown.
    pub(in crate::eval) fn member_index(&mut self, scope: Scope, args: &[Value]) -> Value {
        let [value, placeholder] = args else { return Value::Invalid };
        let name = scope.node().filter(|node| node.index != NodeIndex::PROTOTYPE).map(|node| self.node_name(node));
        let placeholder = if placeholder.is_null() { Some(DEFAULT_INDEX_VAR) } else { placeholder.as_str() };
        let replaced = replace(value, placeholder, name.as_deref());
        self.owe(value.size().saturating_mul(if replaced.is_some() { work::DEEP_COPY / 4 } else { 1 }));
        replaced.unwrap_or_else(|| value.clone())
    }
}

/// Nothing if the value stays as it is, so that it goes on being shared.
fn replace(value: &Value, placeholder: Option<&str>, name: Option<&str>) -> Option<Value> {
    let replace_all = |parts: &mut dyn Iterator<Item = &Value>| {
        let replaced: Vec<_> = parts.map(|part| replace(part, placeholder, name)).collect();
        replaced.iter().any(Option::is_some).then_some(replaced)
    };
    match value {
        Value::Str(text) => match (placeholder, name) {
            (Some(placeholder), _) if !text.contains(placeholder) => None,
            (Some(placeholder), Some(name)) => Some(text.replace(placeholder, name).into()),
            _ => Some(Value::unknown(Kind::String)),
        },
        Value::Unknown(unknown) => unknown.cases.map(|_| Value::Unknown(Unknown { cases: None, ..*unknown })),
        Value::List(items) => {
            let replaced = replace_all(&mut items.iter())?;
            Some(Value::list(
                replaced.into_iter().zip(items.iter()).map(|(new, old)| new.unwrap_or_else(|| old.clone())),
            ))
        }
        Value::Map(map) => {
            let replaced = replace_all(&mut map.values())?;
            Some(Value::map(
                replaced
                    .into_iter()
                    .zip(map.iter())
                    .map(|(new, (key, old))| (key.clone(), new.unwrap_or_else(|| old.clone()))),
            ))
        }
        _ => None,
    }
}
