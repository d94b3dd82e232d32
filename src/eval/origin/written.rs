//! Finds in the YAML what lowering has left out: where a part is written, and the defaults that were not taken.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::hop::{Hop, Kind, Role};
use super::seen::{self, Reach};
use super::site::{Lead, Site};
use crate::base::source::{FileId, Span};
use crate::base::value::{SchemaId, Text, Value};
use crate::eval::engine::scope::{InstanceId, Owner, Scope};
use crate::eval::engine::{Evaluator, control};
use crate::eval::place;
use crate::eval::tosca::lookup::entity;
use crate::ir::{Call, Expr};
use crate::syntax::yaml::{Node, Shape, Typing};

fn node_at<'e>(ev: &'e Evaluator, at: Span) -> Option<Node<'e>> {
    ev.session.document(at.file)?.node_at(at)
}

/// For each file that was asked about: the place of the key of each of its values.
#[derive(Default)]
struct Keys(FxHashMap<FileId, FxHashMap<Span, Span>>);

/// A reader looks for the key, which may stand on the line above its value. An item has none, and starts itself.
pub fn start_of(ev: &mut Evaluator, at: Span) -> Span {
    let Some(document) = ev.session.document(at.file).cloned() else { return at };
    let keys = ev[InstanceId::ROOT].notes::<Keys>().0.entry(at.file).or_insert_with(|| {
        let (mut keys, mut pending) = (FxHashMap::default(), vec![document.root()]);
        while let Some(node) = pending.pop() {
            // An alias stands for a node that is written before it.
            let entries = node.entries().filter(|(key, value)| key.id() > node.id() && value.id() > key.id());
            keys.extend(entries.clone().map(|(key, value)| (value.span(), key.span())));
            pending.extend(entries.map(|(_, value)| value).chain(node.items().filter(|item| item.id() > node.id())));
        }
        keys
    });
    keys.get(&at).copied().unwrap_or(at)
}

/// As the template spells it.
pub fn function_name(ev: &mut Evaluator, call: &Call) -> Text {
    let is_lookup = |name: &str| ["get_", "$get_", "Fn::", "Ref"].iter().any(|start| name.starts_with(start));
    let key_at = start_of(ev, call.at);
    let key = node_at(ev, key_at).and_then(Node::text).filter(|key| is_lookup(key) && is_lookup(call.op.name()));
    key.map_or(call.op.name(), |key| key.trim_start_matches('$')).into()
}

/// The file whose content stands for what is written at `at`.
pub fn file_read_at(ev: &Evaluator, at: Span) -> Option<Text> {
    let (key, file) = node_at(ev, at)?.single()?;
    file.text().filter(|_| key.text().is_some_and(|name| name == "get_file")).cloned()
}

pub fn place_of_part(ev: &Evaluator, at: Span, path: &[Value]) -> Span {
    let innermost_first = Vec::from_iter(path.iter().rev().cloned());
    node_at(ev, at).map_or(at, |node| place::descend(node, at, &innermost_first, false))
}

/// Follows `path` through what is written out. Gives the part at which that ends, its place, and the steps left over.
pub fn descend<'p>(
    ev: &mut Evaluator,
    scope: Scope,
    expr: &Expr,
    mut at: Span,
    mut path: &'p [Value],
) -> (Expr, Span, &'p [Value]) {
    let mut expr = expr.clone();
    while let [step, rest @ ..] = path
        && let Some((written_step, part)) = written_part(ev, scope, &expr, step)
    {
        (expr, at, path) = (part, place_of_part(ev, at, &[written_step]), rest);
    }
    (expr, at, path)
}

/// A key may be computed, and an `if` may remove an item.
fn written_part(ev: &mut Evaluator, scope: Scope, whole: &Expr, step: &Value) -> Option<(Value, Expr)> {
    match whole {
        Expr::List(items) => {
            let staying = staying(ev, scope, whole, items)?;
            let position = staying[seen::position(step, staying.len())?];
            Some((Value::Int(position as i64), items[position].clone()))
        }
        Expr::Map(entries) => seen::part_of(whole, step).or_else(|| {
            let (_, part) = entries.iter().find(|(key, _)| seen::public(ev, scope, key).as_ref() == Some(step))?;
            Some((step.clone(), part.clone()))
        }),
        _ => seen::part_of(whole, step),
    }
}

/// The positions of the items that no `if` removes. Nothing while that is not decided.
type Staying = Option<Rc<[usize]>>;

/// By the address of a list, which is held so that this is not used again. Each of its items may be asked for.
#[derive(Default)]
struct Lists(FxHashMap<(Scope, usize), (Expr, Staying)>);

fn staying(ev: &mut Evaluator, scope: Scope, list: &Expr, items: &[Expr]) -> Staying {
    let key = (scope, items.as_ptr().addr());
    if let Some((_, known)) = ev[InstanceId::ROOT].notes::<Lists>().0.get(&key) {
        return known.clone();
    }
    let stay = items.iter().map(|item| control::presence(ev, scope, item)).collect::<Option<Vec<_>>>();
    let found: Staying = stay.map(|stay| (0..items.len()).filter(|&position| stay[position]).collect());
    ev[InstanceId::ROOT].notes::<Lists>().0.insert(key, (list.clone(), found.clone()));
    found
}

/// Where the types of a TOSCA entity may define one of its properties or attributes, the nearest first.
pub fn definitions(ev: &Evaluator, scope: Scope, kind: Kind, name: &str) -> Vec<(Text, Vec<Text>)> {
    let section = match kind {
        Kind::Property => "properties",
        Kind::Attribute => "attributes",
        _ => return Vec::new(),
    };
    let (unit, way) = (&ev[scope.instance].unit, vec![section.into(), name.into()]);
    let refined = match scope.owner {
        Owner::Capability(node, index) => node.of(unit).capabilities.keys().nth(index as usize).map(|capability| {
            (node.of(unit).type_name.clone(), [vec!["capabilities".into(), capability.clone()], way.clone()].concat())
        }),
        _ => None,
    };
    let own = entity::parts_of(unit, scope.owner).0.map(|type_name| (type_name.clone(), way));
    refined.into_iter().chain(own).collect()
}

/// The same for an input of an operation. `names` are those of the interface, and perhaps of the operation.
pub fn input_definitions(ev: &Evaluator, scope: Scope, names: &[&Text], input: &str) -> Vec<(Text, Vec<Text>)> {
    let Some(type_name) = entity::parts_of(&ev[scope.instance].unit, scope.owner).0 else { return Vec::new() };
    let ways: &[&[&str]] = match names {
        // Before TOSCA 1.3, an operation stands in the interface itself.
        [interface, operation] => &[&[interface, "operations", operation], &[interface, operation], &[interface]],
        [interface] => &[&[interface]],
        _ => &[],
    };
    let keys = |way: &[&str]| [&["interfaces"], way, &["inputs", input]].concat().into_iter().map(Text::from).collect();
    ways.iter().map(|way| (type_name.clone(), keys(way))).collect()
}

/// A value that a type gives.
pub struct TypeDefault {
    type_name: Text,
    pub at: Span,
    /// As it is written.
    value: Value,
}

impl TypeDefault {
    pub fn hop(&self, name: &str) -> Hop {
        Hop::new(Kind::TypeDefault, name, Some(self.at)).of(&self.type_name)
    }

    /// Nothing if it has no such part.
    pub fn lost(&self, name: &str, path: &[Value]) -> Option<Lead> {
        seen::part_at(&self.value, path)?;
        Some(Site::told(self.hop(name), Expr::Const(self.value.clone())).lead(Role::Lost, path))
    }
}

/// Each overrides those after it.
pub fn defaults(ev: &Evaluator, definitions: &[(Text, Vec<Text>)]) -> Vec<TypeDefault> {
    let mut found = Vec::new();
    for (type_name, way) in definitions {
        for (type_name, body) in ev.session.catalog.types.get(type_name).into_iter().flat_map(|info| &info.bodies) {
            let definition = node_at(ev, *body).and_then(|body| way.iter().try_fold(body, |node, key| node.get(key)));
            // A refinement may be just the new value.
            let value = definition.and_then(|it| {
                let is_bare = it.entries().len() == 0 && !it.is_null();
                it.get("value").or(it.get("default")).or(is_bare.then_some(it))
            });
            let type_name = type_name.clone();
            found.extend(value.map(|it| TypeDefault { type_name, at: it.span(), value: it.to_value(Typing::Tosca) }));
        }
    }
    found
}

/// The default of a data type's property that conversion has filled in on the way to a part, or that the part replaces.
/// `given` is the whole value before conversion.
pub fn field_default(ev: &mut Evaluator, mut schema: Option<SchemaId>, given: Expr, reach: &Reach) -> Option<Lead> {
    let given = seen::follow(ev, given, &reach.steps);
    for (depth, step) in reach.steps.iter().enumerate() {
        let holder = ev.session.catalog.schema(schema?);
        let field = holder.fields.as_ref().zip(step.as_text()).and_then(|(it, name)| it.get_key_value(name));
        schema = field.map(|(_, field)| field.schema).or(holder.entry);
        let (is_filled, rest) = (given.lacks.is_some() && given.steps.len() == depth, &reach.steps[depth + 1..]);
        let Some((name, field)) = field.filter(|_| holder.is_tosca() && (is_filled || rest.is_empty())) else {
            continue;
        };
        let (value, way) = (field.default.clone()?, vec!["properties".into(), name.clone()]);
        let default = defaults(ev, &[(holder.name.clone(), way)]).into_iter().next()?;
        return match value.as_const() {
            Some(_) if is_filled => Some(Site::told(default.hop(name), value).lead(Role::Source, rest)),
            // If they are equal, it may have been filled in at an earlier hop.
            Some(value) if given.part.as_const().is_some_and(|it| it.to_string() != value.to_string()) => {
                default.lost(name, rest)
            }
            _ => None,
        };
    }
    None
}

/// A lone argument is written without a list around it.
pub fn is_list(ev: &Evaluator, at: Span) -> bool {
    node_at(ev, at).is_some_and(|node| node.shape() == Shape::List)
}
