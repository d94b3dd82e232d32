//! Puts the name of a `ResourceGroup`'s member in the place of the group's `index_var`.

use crate::base::value::{Kind, Text, Unknown, Value, python};
use crate::base::work;
use crate::eval::engine::Evaluator;
use crate::eval::engine::scope::{NodeIndex, Scope};
use crate::eval::terms::Terms;

pub const DEFAULT_INDEX_VAR: &str = "%index%";

/// In the member to copy, text that holds the placeholder is unknown.
pub fn member_index(ev: &mut Evaluator, scope: Scope, args: &[Value]) -> Value {
    let [value, placeholder] = args else { return Value::Invalid };
    let name = scope.node().filter(|node| node.index != NodeIndex::PROTOTYPE).map(|node| ev.instances.name(node));
    let placeholder = match placeholder {
        Value::Null => Some(Text::new_static(DEFAULT_INDEX_VAR)),
        written => written.is_known().then(|| python::str(written)),
    };
    let replaced = replace(value, placeholder.as_deref(), name.as_deref(), &mut ev.terms);
    ev.budget.owe(value.size().saturating_mul(if replaced.is_some() { work::DEEP_COPY / 4 } else { 1 }));
    replaced.unwrap_or_else(|| value.clone())
}

/// Nothing if the value stays as it is, so that it goes on being shared.
fn replace(value: &Value, placeholder: Option<&str>, name: Option<&str>, terms: &mut Option<Terms>) -> Option<Value> {
    let mut replace_all = |parts: &mut dyn Iterator<Item = &Value>| {
        let parts = Vec::from_iter(parts.map(|part| (part, replace(part, placeholder, name, terms))));
        let is_changed = parts.iter().any(|(_, new)| new.is_some());
        is_changed.then(|| Vec::from_iter(parts.into_iter().map(|(old, new)| new.unwrap_or_else(|| old.clone()))))
    };
    match value {
        Value::Str(text) => match (placeholder, name) {
            (Some(placeholder), _) if !text.contains(placeholder) => None,
            (Some(placeholder), Some(name)) => Some(text.replace(placeholder, name).into()),
            _ => Some(Value::unknown(Kind::String)),
        },
        Value::Unknown(unknown) => match (terms, placeholder, name) {
            (Some(terms), Some(placeholder), Some(name)) => terms.replaced(value, placeholder, name),
            _ => unknown.cases.map(|_| Value::Unknown(Unknown { cases: None, ..*unknown })),
        },
        Value::List(items) => replace_all(&mut items.iter()).map(Value::from),
        Value::Map(map) => replace_all(&mut map.values()).map(|values| Value::map(map.keys().cloned().zip(values))),
        _ => None,
    }
}
