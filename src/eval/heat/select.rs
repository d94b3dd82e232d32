//! Follows steps into a value as Python does. A path that leads nowhere gives an empty value.

use crate::base::value::{Value, python};

/// As Heat's `get_param` does it, for which a string may be an index.
pub fn select_parameter(value: Value, steps: &[Value]) -> Value {
    select_as_python(value, steps, |step| step.as_str().and_then(python::parse_int)).unwrap_or_else(|| "".into())
}

pub fn select_attribute(value: Value, steps: &[Value]) -> Value {
    select_as_python(value, steps, |_| None).unwrap_or_default()
}

fn select_as_python(mut value: Value, steps: &[Value], index_in_text: fn(&Value) -> Option<i64>) -> Option<Value> {
    for step in steps {
        let index = || step.as_int().or(step.as_bool().map(i64::from)).or_else(|| index_in_text(step));
        value = match &value {
            Value::Invalid => return Some(value),
            _ if step.is_opaque() => return Some(Value::UNKNOWN),
            Value::Unknown(unknown) => Value::Unknown(unknown.of_any_kind()),
            Value::Map(map) => map.get(step)?.clone(),
            Value::List(items) => python::item(items, index()?)?.clone(),
            Value::Str(text) => text.chars().nth(python::position(index()?, text.chars().count())?)?.to_string().into(),
            _ => return None,
        };
    }
    Some(value)
}
