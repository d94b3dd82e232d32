//! Hands the `inputs` of a `toscac.toml` to a run as one YAML map.
//!
//! Each name stands at its line and column, so that what the run reports of it points into the real file.

use rustc_hash::FxHashMap;
use toml::de::DeValue;

use crate::base::printable::printable_json;
use crate::base::sort;
use crate::base::source::Span;

pub struct Input {
    name: String,
    at: Span,
    yaml: String,
}

impl Input {
    pub fn new(name: &str, at: Span, value: &DeValue<'_>) -> Self {
        Self { name: name.to_owned(), at, yaml: flow(value) }
    }
}

/// Of two inputs with one name, the later counts. Nothing if there are none.
pub fn as_yaml<'i>(inputs: impl Iterator<Item = &'i Input>) -> Option<String> {
    let latest: FxHashMap<_, _> = inputs.map(|input| (&input.name, input)).collect();
    let mut inputs = Vec::from_iter(latest.into_values());
    sort::by_key(&mut inputs, |input| input.at);
    if inputs.is_empty() {
        return None;
    }
    let (mut yaml, mut line, mut width) = ("{".to_owned(), 1, 1);
    for Input { name, at, yaml: value } in inputs {
        if at.line > line {
            yaml += &"\n".repeat((at.line - line) as usize);
            (line, width) = (at.line, 0);
        }
        let gap = " ".repeat((at.column as usize - 1).saturating_sub(width));
        let entry = format!("{gap}{}:{value},", quoted(name));
        width += entry.chars().count();
        yaml += &entry;
    }
    Some(yaml + "}")
}

fn flow(value: &DeValue<'_>) -> String {
    match value {
        DeValue::String(text) => quoted(text),
        DeValue::Integer(number) => i128::from_str_radix(number.as_str(), number.radix())
            .map_or_else(|_| number.to_string(), |number| number.to_string()),
        DeValue::Float(number) => float(number.as_str()),
        DeValue::Boolean(truth) => truth.to_string(),
        DeValue::Datetime(time) => quoted(&time.to_string()),
        DeValue::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(|it| flow(it.get_ref()))).join(", ")),
        DeValue::Table(table) => {
            let mut entries = Vec::from_iter(table);
            sort::by_key(&mut entries, |(key, _)| key.span().start);
            let entries = entries.iter().map(|(key, it)| format!("{}: {}", quoted(key.get_ref()), flow(it.get_ref())));
            format!("{{{}}}", Vec::from_iter(entries).join(", "))
        }
    }
}

/// It keeps its digits, as `1.10` may be meant as a version. To YAML 1.1, an exponent without a point before it and a
/// sign in it makes text.
fn float(toml: &str) -> String {
    match toml.split_once(['e', 'E']) {
        Some((digits, exponent)) => {
            let point = if digits.contains('.') { "" } else { ".0" };
            let sign = if exponent.starts_with(['+', '-']) { "" } else { "+" };
            format!("{digits}{point}e{sign}{exponent}")
        }
        None if toml.ends_with("nan") => ".nan".to_owned(),
        None => toml.replace("inf", ".inf"),
    }
}

fn quoted(text: &str) -> String {
    printable_json(&serde_json::Value::from(text).to_string())
}
