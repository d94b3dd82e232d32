//! Compares two IRs, whole or in part.

use serde_json::Value;

/// What says how a value was found, not what it is.
const BOOKKEEPING: &[&str] =
    &["at", "check", "schema", "schemas", "source", "types", "assertions", "dropped", "conditions"];

/// Its values, nodes and edges.
pub fn meaning(ir: &Value) -> Value {
    without(ir, BOOKKEEPING)
}

/// `keys` are left out at any depth.
pub fn without(ir: &Value, keys: &[&str]) -> Value {
    match ir {
        Value::Array(items) => items.iter().map(|item| without(item, keys)).collect(),
        Value::Object(fields) => {
            let kept = fields.iter().filter(|(key, _)| !keys.contains(&key.as_str()));
            kept.map(|(key, value)| (key.clone(), without(value, keys))).collect()
        }
        _ => ir.clone(),
    }
}

/// The path to the first place where two documents differ.
pub fn difference(a: &Value, b: &Value) -> Option<String> {
    difference_but_for(a, b, &[])
}

/// The same, if a key of `a` may have another name in `b`.
pub fn difference_but_for(a: &Value, b: &Value, renamed: &[(&str, &str)]) -> Option<String> {
    let is_same = |(old, new): (&String, &String)| old == new || renamed.contains(&(old, new));
    let below = |step: &dyn std::fmt::Display, a, b| Some(format!("/{step}{}", difference_but_for(a, b, renamed)?));
    match (a, b) {
        (Value::Object(x), Value::Object(y)) if x.len() == y.len() && x.keys().zip(y.keys()).all(is_same) => {
            x.iter().zip(y.values()).find_map(|((key, a), b)| below(key, a, b))
        }
        (Value::Array(x), Value::Array(y)) if x.len() == y.len() => {
            x.iter().zip(y).enumerate().find_map(|(index, (a, b))| below(&index, a, b))
        }
        _ => (a != b).then(|| format!(": {a}\nagainst {b}")),
    }
}
