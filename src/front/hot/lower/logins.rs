//! Keeps the password in the URL of a group's member out of the group's properties.

use crate::base::source::{FileId, Sources, without_password};
use crate::base::value::Value;
use crate::front::hot::environment::is_template_name;
use crate::ir::{Behaviour, Expr, Node, Properties};

/// `sources` is shown each URL as it is written, and so goes on sending its password.
pub(super) fn take_from_member_types(group: &mut Node, sources: &Sources<'_>) {
    let name = match group.behaviour {
        Behaviour::Group => "resource_def",
        Behaviour::ScalingGroup => "resource",
        Behaviour::Chain => "resources",
        _ => return,
    };
    if let Properties::Named(slots) = &mut group.properties
        && let Some(slot) = slots.get_mut(name)
    {
        slot.expr = Types { sources, file: slot.at.file }.in_expr(&slot.expr);
    }
}

/// Goes through lists and calls, and through maps only by the key `type`.
struct Types<'a, 'l> {
    sources: &'a Sources<'l>,
    file: FileId,
}

impl Types<'_, '_> {
    fn in_expr(&self, expr: &Expr) -> Expr {
        match expr {
            Expr::Const(value) => Expr::Const(self.in_value(value)),
            _ => expr.map_parts(|key, part| match key {
                Some(key) if !key.as_const().is_some_and(is_type) => part.clone(),
                _ => self.in_expr(part),
            }),
        }
    }

    fn in_value(&self, value: &Value) -> Value {
        match value {
            Value::Str(url) if is_template_name(url) && without_password(url) != url.as_str() => {
                // Whether the file is there is told once a member needs it.
                drop(self.sources.find(self.file, url));
                without_password(url).as_ref().into()
            }
            Value::List(_) => value.map_parts(|item| self.in_value(item)),
            Value::Map(map) => Value::map(
                map.iter()
                    .map(|(key, part)| (key.clone(), if is_type(key) { self.in_value(part) } else { part.clone() })),
            ),
            _ => value.clone(),
        }
    }
}

fn is_type(key: &Value) -> bool {
    key.as_str() == Some("type")
}
