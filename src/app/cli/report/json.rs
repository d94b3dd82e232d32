//! `--format json`.

use serde_json::{Value, json};

use crate::api::{Diagnostic, Label, Place};
use crate::base::printable::printable_json;

pub fn line(diagnostic: &Diagnostic) -> String {
    let Diagnostic { severity, code, message, help, place, labels, trail, .. } = diagnostic;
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

/// It may be shown on a terminal.
pub fn to_line(value: &Value) -> String {
    printable_json(&value.to_string()) + "\n"
}
