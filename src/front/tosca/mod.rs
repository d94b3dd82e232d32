//! The front end for TOSCA 1.0 to 2.0: files to a [`Unit`](crate::ir::Unit) and its catalog.
//!
//! It checks grammar, names and refinements, and attaches a schema to each value. Whether a value fits its schema, and
//! all else that depends on values, is left to the evaluator. Each file is read by the rules of its own version.

pub mod csar;
mod dialects;
mod files;
mod grammar;
mod lowerer;
mod names;
mod service;
mod substitution;
mod types;

pub use files::profile::declared_profile;
pub use grammar::tables;
pub use grammar::version::Version;
pub use types::symbols::function_names;
#[cfg(test)]
pub use types::{function, values::call};

use crate::base::source::FileId;
use crate::base::value::{Text, Value};
use crate::session::{Bindings, Lowered, Request, Session};
use crate::syntax::grammar::Fields;
use crate::syntax::yaml::{Node, Typing};

/// Nothing if the entry's version cannot be told, or if a limit is exceeded.
pub fn lower(session: &mut Session<'_>, entry: FileId, request: &Request) -> Option<Lowered> {
    let document = session.document(entry)?.clone();
    let mut files = files::Files::default();
    if !files.add(session, entry, document) {
        return None;
    }
    substitution::add_other_definitions(session, &mut files, request);
    let imported = files.all.len();
    let demands = substitution::demands(session, &mut files, request);
    files.add_normative(session);

    let mut lowerer = lowerer::Lowerer::new(session, &files);
    lowerer.reveals = request.reveal;
    lowerer.declare_all();
    let (unit, substitutes) = lowerer.services(entry, imported, &demands);
    lowerer.index_types();
    let dialect = files.all[&entry].version.name().into();
    (!lowerer.is_exhausted).then(|| Lowered {
        dialect,
        unit,
        bindings: Bindings::default(),
        expand: Box::new(substitutes),
    })
}

/// The services of some files that the entry imports, each as a top-level unit among all the entry's types.
pub fn lower_imported(session: &mut Session<'_>, services: &[FileId]) -> Vec<Lowered> {
    let mut files = files::Files::default();
    let Some(document) = session.document(FileId::ENTRY).cloned() else { return Vec::new() };
    if services.is_empty() || !files.add(session, FileId::ENTRY, document) {
        return Vec::new();
    }
    let imported = files.all.len();
    files.add_normative(session);

    let mut lowerer = lowerer::Lowerer::new(session, &files);
    lowerer.declare_all();
    // The entry's own run has checked the types and its service.
    lowerer.checks.clear();
    lowerer.roots.insert(FileId::ENTRY, Default::default());
    let mut all = Vec::new();
    for (&id, file) in services.iter().filter_map(|id| files.all.get_key_value(id)) {
        let (unit, substitutes) = lowerer.services(id, imported, &Default::default());
        let (dialect, bindings) = (file.version.name().into(), Bindings::default());
        all.push(Lowered { dialect, unit, bindings, expand: Box::new(substitutes) });
    }
    if lowerer.is_exhausted { Vec::new() } else { all }
}

pub fn has_service(root: Node<'_>) -> bool {
    root.get("topology_template").or(root.get("service_template")).is_some()
}

/// A scalar as it is spelt; empty for anything else.
fn text(node: Node<'_>) -> Text {
    node.text().cloned().unwrap_or_default()
}

/// The scalars among some nodes.
fn texts<'d>(nodes: impl Iterator<Item = Node<'d>>) -> Vec<Text> {
    nodes.filter_map(Node::text).cloned().collect()
}

/// A part of a file as it is written.
fn written(node: Node<'_>) -> Value {
    node.to_value(Typing::Tosca)
}

/// What the last layer that has the keyname says.
fn last<'d>(layers: &[Fields<'d>], keyname: &str) -> Option<Node<'d>> {
    layers.iter().rev().find_map(|layer| layer.get(keyname))
}

/// A boolean as YAML 1.1 spells them, which takes in those of 1.2.
fn flag(node: Node<'_>) -> Option<bool> {
    node.scalar(Typing::Heat).as_bool()
}

fn is_set(fields: &Fields<'_>, keyname: &str) -> bool {
    fields.get(keyname).and_then(flag) == Some(true)
}
