//! Reads an IR that may be damaged, or newer than this compiler.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::json::Survey;
use super::sensitive::mark_secrets;
use crate::base::diag::{Code, Diagnostic};
use crate::base::limits::{Exceeded, Limit, Limits};
use crate::base::source::Span;
use crate::ir::{IR_VERSION, Program, VERSION_KEYS, from_json, reason};

/// All that an IR of any version surely has.
#[derive(Deserialize)]
struct Versioned {
    ir_version: u32,
}

/// `start` is the place for a fault of the whole file.
pub fn read(bytes: Cow<'_, [u8]>, start: Span, limits: &Limits) -> Result<Program, Box<Diagnostic>> {
    let mut program = parse(bytes, start, limits)?;
    if program.ir_version != IR_VERSION {
        return Err(of_another_version(start, program.ir_version));
    }
    if !program.sensitive.is_empty() {
        mark_secrets(&mut program.unit, &program.sensitive);
    }
    Ok(program)
}

/// The bytes are freed as early as they can be.
fn parse(bytes: Cow<'_, [u8]>, start: Span, limits: &Limits) -> Result<Program, Box<Diagnostic>> {
    let (text, encoding, malformed) = encoding_rs::UTF_8.decode(&bytes);
    if malformed {
        return Err(damaged(start, &format!("it is not {} text", encoding.name())));
    }
    let survey = Survey::of(&text);
    check_levels(survey.depth, limits).map_err(|exceeded| Diagnostic::exceeded(exceeded, start))?;
    let Some(condensed) = survey.condense(&text) else { return parse_whole(&text, start) };
    drop(bytes);
    condensed.parse().map_or_else(|| parse_whole(&condensed.restored(), start), Ok)
}

fn parse_whole(text: &str, start: Span) -> Result<Program, Box<Diagnostic>> {
    from_json(text).map_err(|error| match from_json(text) {
        Ok(Versioned { ir_version }) if ir_version != IR_VERSION => of_another_version(start, ir_version),
        _ if is_template(text) => uncompiled(start),
        _ => damaged(place(&error, text, start), &reason(&error)),
    })
}

/// Whether it has a template's version at its top level, in YAML or in JSON.
fn is_template(text: &str) -> bool {
    let is_version = |key: &str| VERSION_KEYS.iter().any(|(known, _)| *known == key);
    let mut keys = text.lines().filter_map(|line| Some(line.split_once(':')?.0));
    keys.any(is_version)
        || from_json::<BTreeMap<String, IgnoredAny>>(text).is_ok_and(|top| top.keys().any(|key| is_version(key)))
}

fn uncompiled(at: Span) -> Box<Diagnostic> {
    let error = Diagnostic::error(Code::BadIr, at, "this looks like a template, and not like an IR");
    error.help("compile it first, with `toscac compile FILE -o ir.json`").into()
}

/// serde_json counts a column in bytes.
fn place(error: &serde_json::Error, text: &str, start: Span) -> Span {
    let line = error.line().max(1);
    let characters = text.lines().nth(line - 1).unwrap_or_default().char_indices();
    let column = characters.take_while(|(offset, _)| *offset < error.column()).count().max(1);
    Span { line: line as u32, column: column as u32, ..start }
}

fn damaged(at: Span, reason: &str) -> Box<Diagnostic> {
    let error = Diagnostic::error(Code::BadIr, at, format!("this is not an IR, or it is damaged: {reason}"));
    error.help("an IR is what `toscac compile` writes").into()
}

fn of_another_version(at: Span, version: u32) -> Box<Diagnostic> {
    let message = format!("this IR has version {version}, but this toscac reads version {IR_VERSION}");
    Diagnostic::error(Code::BadIr, at, message).help("use a newer toscac, or compile the sources again").into()
}

/// Takes the place of serde_json's fixed limit, which an IR within ours may pass: a level of a value or of nesting
/// takes up to three of JSON, and a folded value may stand at the bottom of an expression.
pub fn check_depth(text: &str, limits: &Limits) -> Result<(), Exceeded> {
    check_levels(Survey::of(text).depth, limits)
}

fn check_levels(levels: usize, limits: &Limits) -> Result<(), Exceeded> {
    limits.check(Limit::Depth, (levels as u64 / 3).saturating_sub(limits.get(Limit::Nesting)) / 2)
}
