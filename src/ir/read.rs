//! Reads an IR that may be damaged, or newer than this compiler.

use std::sync::Arc;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::sensitive::mark_secrets;
use crate::diag::{Code, Diagnostic};
use crate::limits::{Limit, Limits};
use crate::program::{Catalog, IR_VERSION, Named, Needs, Program, Schema, Signature, Source, TypeInfo};
use crate::session::Session;
use crate::source::{Role, Span};

/// All that stands beside the top-level unit.
#[derive(Deserialize)]
#[serde(expecting = "an object")]
struct Header {
    ir_version: u32,
    source: Source,
    #[serde(default)]
    sensitive: Vec<String>,
    types: Named<Arc<TypeInfo>>,
    schemas: Vec<Arc<Schema>>,
    #[serde(default)]
    functions: Named<Vec<Signature>>,
}

#[derive(Deserialize)]
struct Version {
    ir_version: u32,
}

/// Also gives the session the names of the files that the IR's positions refer to.
pub fn read(session: &mut Session<'_>, name: &str, bytes: &[u8]) -> Option<Program> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    // The text is left out, as an IR may hold secrets.
    let start = Span::start_of(session.sources.add(name, "", Role::Data));
    let program = parse(&text, start, &session.limits).map_err(|error| session.sink.push(*error)).ok()?;
    for file in &program.source.files {
        session.sources.add_recorded(file.as_str());
    }
    Some(program)
}

fn parse(text: &str, start: Span, limits: &Limits) -> Result<Program, Box<Diagnostic>> {
    check_depth(text, limits).map_err(|exceeded| Diagnostic::exceeded(exceeded, start))?;
    let newer = |version: u32| {
        let message = format!("this IR has version {version}, but this toscac reads version {IR_VERSION}");
        Diagnostic::error(Code::BadIr, start, message).help("use a newer toscac, or compile the sources again")
    };
    let damaged = |error: serde_json::Error| match from_json::<Version>(text) {
        Ok(Version { ir_version }) if ir_version != IR_VERSION => newer(ir_version),
        _ => {
            let at = Span { line: error.line().max(1) as u32, column: error.column().max(1) as u32, ..start };
            Diagnostic::error(Code::BadIr, at, format!("this is not an IR, or it is damaged: {error}"))
                .help("an IR is what `toscac compile` writes")
        }
    };
    // Two passes cost less than one through serde's `flatten`, which buffers the whole document.
    let Header { ir_version, source, sensitive, types, schemas, functions } = from_json(text).map_err(damaged)?;
    if ir_version != IR_VERSION {
        return Err(newer(ir_version).into());
    }
    let (mut unit, catalog) = (from_json(text).map_err(damaged)?, Catalog { types, schemas, functions });
    if !sensitive.is_empty() {
        mark_secrets(&mut unit, &sensitive);
    }
    Ok(Program { ir_version, source, unit, needs: Needs::default(), sensitive, catalog })
}

pub fn from_json<T: DeserializeOwned>(text: &str) -> serde_json::Result<T> {
    let mut deserializer = serde_json::Deserializer::from_str(text);
    deserializer.disable_recursion_limit();
    let value = T::deserialize(&mut deserializer)?;
    deserializer.end().map(|()| value)
}

/// Takes the place of serde_json's fixed limit, which an IR within ours may pass: a level of a value or of nesting
/// takes up to three of JSON, and a folded value may stand at the bottom of an expression.
pub fn check_depth(text: &str, limits: &Limits) -> Result<(), crate::limits::Exceeded> {
    let (mut depth, mut deepest, mut in_string) = (0u64, 0, false);
    let mut bytes = text.bytes();
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => in_string = !in_string,
            b'\\' => drop(bytes.next()),
            b'[' | b'{' if !in_string => {
                depth += 1;
                deepest = deepest.max(depth);
            }
            b']' | b'}' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    limits.check(Limit::Depth, (deepest / 3).saturating_sub(limits.get(Limit::Nesting)) / 2)
}
