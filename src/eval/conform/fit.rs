//! Whether a value that is known only by its TOSCA type could fit another type.
//!
//! It finds fault only where no value would do, empty lists and maps aside. All else waits for the value.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Judge, described};
use crate::base::diag::{Code, Leniency, Message, Problem, Severity, message};
use crate::base::value::{Kind, SchemaId, Unknown};
use crate::ir::{Conversion, Field, Schema};

/// An error, a leniency or nothing.
pub fn check(judge: &mut impl Judge, unknown: Unknown, expected: SchemaId) -> Option<Problem> {
    if unknown.schema == Some(expected) {
        return None;
    }
    let to = judge.schema(expected);
    let mut severity = kinds(unknown.kind, &to);
    let mut reason = None;
    if let (None, Some(declared)) = (severity, unknown.schema) {
        reason = clash(judge, declared, expected);
        severity = reason.as_ref().map(|_| Severity::Error);
    }
    let severity = severity?;
    let name = unknown.schema.map(|id| judge.schema(id).name.clone()).unwrap_or_default();
    let (expected, found) = (described(to.kind, &to.name), described(unknown.kind, &name));
    let message = message!("expected {expected}, but this gives {found}");
    Some(Problem::new(Code::TypeMismatch, message).severity(severity).help_if(reason.map(Message::public)))
}

/// How bad it is to find a value of kind `from` where `to` is expected.
fn kinds(from: Kind, to: &Schema) -> Option<Severity> {
    match (from, to.kind) {
        _ if from == to.kind => None,
        (Kind::Any | Kind::Null, _)
        | (_, Kind::Any)
        | (Kind::Integer | Kind::Number, Kind::Integer | Kind::Float | Kind::Number)
        | (Kind::Float, Kind::Number)
        | (Kind::String, Kind::Bytes | Kind::Timestamp | Kind::Version | Kind::Scalar)
        | (Kind::Bytes | Kind::Timestamp | Kind::Version, Kind::String)
        | (Kind::List | Kind::Range, Kind::List | Kind::Range) => None,
        (Kind::Integer | Kind::Float | Kind::Number, Kind::String | Kind::Version) | (Kind::Boolean, Kind::String)
            if to.conversion == Conversion::Tosca1 =>
        {
            Some(Severity::Lenient(Leniency::NumberForString))
        }
        _ => Some(Severity::Error),
    }
}

/// Why no value of one schema fits another, though their kinds agree.
fn clash(judge: &mut impl Judge, declared: SchemaId, expected: SchemaId) -> Option<String> {
    let mut seen = FxHashSet::default();
    let mut pending = vec![(declared, expected)];
    while let Some(pair) = pending.pop() {
        if pair.0 == pair.1 || !seen.insert(pair) {
            continue;
        }
        let (from, to) = (judge.schema(pair.0), judge.schema(pair.1));
        let other_units = from.units.as_ref().zip(to.units.as_ref()).is_some_and(|(a, b)| !a.is_like(b));
        if other_units || kinds(from.kind, &to) == Some(Severity::Error) {
            return Some(format!("`{}` never fits `{}`", from.name, to.name));
        }
        let derived: Vec<_> = to.derived.iter().map(|&id| judge.schema(id)).collect();
        if let Some(reason) = parts(&from, &to, &derived, &mut pending) {
            return Some(reason);
        }
    }
    None
}

/// Adds the pairs of parts that must fit as well, unless a property is lacking on either side.
///
/// `derived` are the types that derive from `to`.
fn parts(
    from: &Schema,
    to: &Schema,
    derived: &[Arc<Schema>],
    pending: &mut Vec<(SchemaId, SchemaId)>,
) -> Option<String> {
    let is_needed = |field: &Field| field.required && field.default.is_none();
    let is_there = |field: &Field| field.required || field.default.is_some();
    pending.extend(from.entry.zip(to.entry));
    for (name, field) in from.fields.iter().flatten().filter(|(_, field)| is_there(field)) {
        match to.fields.as_ref().map(|fields| fields.get(name)) {
            Some(None) if derived.iter().any(|it| it.fields.as_ref().is_some_and(|all| all.contains_key(name))) => {}
            Some(None) => return Some(format!("`{}` has no property `{name}`", to.name)),
            Some(Some(other)) => pending.push((field.schema, other.schema)),
            None => pending.extend(to.entry.map(|entry| (field.schema, entry))),
        }
    }
    for (name, field) in to.fields.iter().flatten().filter(|(_, field)| is_needed(field)) {
        match from.fields.as_ref().map(|fields| fields.get(name)) {
            Some(None) => return Some(format!("`{}` requires the property `{name}`", to.name)),
            Some(Some(other)) => pending.push((other.schema, field.schema)),
            None => pending.extend(from.entry.map(|entry| (entry, field.schema))),
        }
    }
    None
}
