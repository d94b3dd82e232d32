//! What an entity says that bears on no value and no check. The IR keeps it as written, under `details`.

use super::written;
use crate::base::value::Value;
use crate::syntax::grammar::Fields;

/// TOSCA 2.0 §5.3 allows these in every entity.
pub const COMMON: &[&str] = &["description", "metadata"];

/// A map of those `keynames` that an entity has, on top of what it inherits; nothing if that is empty.
pub fn details(inherited: Option<&Value>, fields: &Fields<'_>, keynames: &[&str]) -> Option<Value> {
    extended(inherited, keynames.iter().map(|&name| (name, fields.get(name).map(written))))
}

/// A map with those `entries` added that have a value; nothing if that is empty.
pub fn extended<'k>(map: Option<&Value>, entries: impl IntoIterator<Item = (&'k str, Option<Value>)>) -> Option<Value> {
    let mut added = entries.into_iter().filter_map(|(key, value)| Some((Value::from(key), value?))).peekable();
    if added.peek().is_none() {
        return map.cloned();
    }
    let former = map.and_then(Value::as_map).into_iter().flat_map(|map| map.iter());
    Some(Value::map(former.map(|(key, value)| (key.clone(), value.clone())).chain(added)))
}

/// A `schema` constraint of 1.x is in another language, by which an orchestrator may check values (1.3 §3.6.3.3).
pub fn with_external_schema(details: Option<Value>, fields: &Fields<'_>) -> Option<Value> {
    let schema = fields.items("constraints").find_map(|constraint| constraint.get("schema"));
    extended(details.as_ref(), [("external-schema", schema.map(written))])
}
