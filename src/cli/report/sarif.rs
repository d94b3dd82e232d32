//! `--format sarif`: one log in the Static Analysis Results Interchange Format, version 2.1.0.

use std::io::{self, Write};

use indexmap::IndexSet;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::json::to_line;
use crate::api::{Diagnostic, Place};
use crate::diag::Code;
use crate::source::is_url;

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const ESCAPED_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');
const ESCAPED_IN_URL: &AsciiSet = &ESCAPED_IN_PATH.remove(b':').remove(b'%').remove(b'?').remove(b'=').remove(b'&');

pub fn write(diagnostics: &[Diagnostic], out: &mut dyn Write) -> io::Result<()> {
    let mut codes = IndexSet::new();
    let results: Vec<_> =
        diagnostics.iter().map(|diagnostic| result(diagnostic, codes.insert_full(diagnostic.code).0)).collect();
    let rules: Vec<_> = codes.iter().map(|code| rule(code)).collect();
    let log = json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "toscac", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "columnKind": "unicodeCodePoints",
            "results": results,
        }],
    });
    out.write_all(to_line(&log).as_bytes())
}

fn rule(name: &str) -> Value {
    let Some(code) = Code::named(name) else { return json!({"id": name}) };
    json!({"id": name, "shortDescription": message(code.summary()), "help": message(&code.explanation())})
}

fn result(diagnostic: &Diagnostic, rule_index: usize) -> Value {
    let text = diagnostic.help.iter().fold(diagnostic.message.clone(), |text, help| format!("{text}\nhelp: {help}"));
    let related = diagnostic.labels.iter().chain(&diagnostic.trail).enumerate().map(
        |(id, label)| json!({"id": id, "message": message(&label.message), "physicalLocation": location(&label.place)}),
    );
    json!({
        "ruleId": diagnostic.code,
        "ruleIndex": rule_index,
        "level": diagnostic.severity.to_string(),
        "message": message(&text),
        "locations": [{"physicalLocation": location(&diagnostic.place)}],
        "relatedLocations": related.collect::<Vec<_>>(),
    })
}

/// In a message, braces mark a placeholder (§3.11.5) and square brackets a link (§3.11.6).
fn message(text: &str) -> Value {
    json!({"text": text.replace('{', "{{").replace('}', "}}").replace('[', "\\[").replace(']', "\\]")})
}

fn location(place: &Place) -> Value {
    let escaped = if is_url(&place.file) { ESCAPED_IN_URL } else { ESCAPED_IN_PATH };
    let scheme = if place.file.starts_with('/') { "file://" } else { "" };
    json!({
        "artifactLocation": {"uri": format!("{scheme}{}", utf8_percent_encode(&place.file, escaped))},
        "region": {
            "startLine": place.line,
            "startColumn": place.column,
            "endLine": place.end_line,
            "endColumn": place.end_column,
        },
    })
}
