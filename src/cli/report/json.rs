//! `--format json`.

use serde_json::{Value, json};

use crate::api::{Diagnostic, Label, Place, is_unprintable};

pub fn line(diagnostic: &Diagnostic) -> String {
    let Diagnostic { severity, code, message, help, place, labels, trail } = diagnostic;
    let mut object = placed(json!({"severity": severity.to_string(), "code": code, "message": message}), place);
    if let Some(help) = help {
        object["help"] = json!(help);
    }
    for (key, list) in [("labels", labels), ("trail", trail)].into_iter().filter(|(_, list)| !list.is_empty()) {
        object[key] = list.iter().map(|Label { message, place }| placed(json!({"message": message}), place)).collect();
    }
    to_line(&object)
}

fn placed(mut object: Value, place: &Place) -> Value {
    object["file"] = json!(place.file);
    object["line"] = json!(place.line);
    object["column"] = json!(place.column);
    object["end_line"] = json!(place.end_line);
    object["end_column"] = json!(place.end_column);
    object
}

/// JSON itself escapes only the ASCII controls; this may be shown on a terminal, so the others are escaped too.
pub fn to_line(value: &Value) -> String {
    let mut line = String::new();
    for letter in value.to_string().chars() {
        if is_unprintable(letter) { line.push_str(&format!("\\u{:04x}", u32::from(letter))) } else { line.push(letter) }
    }
    line + "\n"
}
