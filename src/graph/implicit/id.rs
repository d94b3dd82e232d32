//! The ids that a resource's properties name, in a form that is equal exactly where the ids are known to be.

use crate::program::{Expr, Node, Op, Properties};
use crate::value::{Value, python};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Id {
    /// Null or empty. To Heat this equals itself, like any other value.
    Unset,
    Known(Value),
    /// Whatever this lookup turns out to give.
    Reference(Op, Vec<Value>),
}

/// Where a resource names an id. Each list of names has the current one first, and then those that it replaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Site {
    Property(&'static [&'static str]),
    /// In the map that a property holds, if it holds one.
    Field(&'static str, &'static [&'static str]),
    /// In each map of a list.
    EachItem(&'static str, &'static [&'static str]),
    /// In the first map of a list.
    FirstItem(&'static str, &'static [&'static str]),
}

impl Site {
    /// The ids there, without those of which nothing can be told yet.
    pub fn ids(self, node: &Node) -> Vec<Id> {
        let in_items = |list, names, most| {
            let items = property(node, list).map(|list| items(&list)).unwrap_or_default();
            items.iter().take(most).filter_map(|item| first_set(names, |name| field(item, name))).collect()
        };
        match self {
            Self::Property(names) => Vec::from_iter(first_set(names, |name| property(node, name))),
            Self::Field(map, names) => {
                let map = property(node, map).filter(|map| !is_unset(map));
                Vec::from_iter(map.and_then(|map| first_set(names, |name| field(&map, name))))
            }
            Self::EachItem(list, names) => in_items(list, names, usize::MAX),
            Self::FirstItem(list, names) => in_items(list, names, 1),
        }
    }
}

/// Whether a property is known to be absent or empty.
pub(super) fn lacks(node: &Node, name: &str) -> bool {
    property(node, name).is_some_and(|value| is_unset(&value))
}

fn first_set(names: &[&str], read: impl Fn(&str) -> Option<Expr>) -> Option<Id> {
    let mut ids = names.iter().map(|name| id(&read(name)?));
    ids.find(|id| *id != Some(Id::Unset)).unwrap_or(Some(Id::Unset))
}

fn id(expr: &Expr) -> Option<Id> {
    match expr {
        _ if is_unset(expr) => Some(Id::Unset),
        Expr::Call(call) if matches!(call.op, Op::GetResource | Op::GetParam | Op::GetAttr | Op::GetAttrThenSelect) => {
            let args = call.args.iter().map(|arg| known(arg).cloned()).collect::<Option<_>>()?;
            Some(Id::Reference(call.op.clone(), args))
        }
        _ => known(expr).cloned().map(Id::Known),
    }
}

fn constant(expr: &Expr) -> Option<&Value> {
    if let Expr::Const(value) | Expr::Secret(value) = expr { Some(value) } else { None }
}

fn known(expr: &Expr) -> Option<&Value> {
    constant(expr).filter(|value| value.is_known())
}

fn is_unset(expr: &Expr) -> bool {
    known(expr).is_some_and(|value| !python::truthy(value))
}

/// Null if it is absent; nothing if that cannot be told.
fn property(node: &Node, name: &str) -> Option<Expr> {
    match &node.properties {
        Properties::Named(slots) => Some(slots.get(name).map_or(Expr::Const(Value::Null), |slot| slot.expr.clone())),
        Properties::Whole(slot) => field(&slot.expr, name),
    }
}

/// Null if it is absent; nothing if that cannot be told.
fn field(map: &Expr, name: &str) -> Option<Expr> {
    let Expr::Map(entries) = map else {
        return Some(Expr::Const(constant(map)?.as_map()?.field(name).cloned().unwrap_or_default()));
    };
    match entries.iter().find(|(key, _)| known(key).and_then(Value::as_str) == Some(name)) {
        Some((_, value)) => Some(value.clone()),
        None => entries.iter().all(|(key, _)| known(key).is_some()).then_some(Expr::Const(Value::Null)),
    }
}

fn items(list: &Expr) -> Vec<Expr> {
    match list {
        Expr::List(items) => items.to_vec(),
        _ => constant(list).and_then(Value::as_list).unwrap_or_default().iter().cloned().map(Expr::Const).collect(),
    }
}
