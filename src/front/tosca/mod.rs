//! The front end for TOSCA 1.0 to 2.0: files to a [`Unit`](crate::ir::Unit) and its catalog.
//!
//! It checks grammar, names and refinements, and attaches a schema to each value. Whether a value fits its schema, and
//! all else that depends on values, is left to the evaluator. Each file is read by the rules of its own version.
//!
//! Each pass hands its result to the next: [`files`], [`names`], [`types`], [`service`], [`substitution`].

pub mod csar;
pub mod dialects;
mod files;
mod grammar;
mod names;
mod service;
mod substitution;
mod types;

pub use files::profile::{declared_profile, profile_names};
#[cfg(test)]
pub use grammar::functions;
pub use grammar::functions::function_names;
pub use grammar::tables;
pub use substitution::notations::migrate;

use self::dialects::Dialect;
use self::files::Files;
use self::files::reader::Reader;
use self::substitution::demands::{self, Demands};
use self::types::{Types, sweep, symbols, usage};
use crate::base::source::FileId;
pub use crate::base::versions::tosca::Version;
use crate::session::{Bindings, Lowered, Request, Session};
use crate::syntax::yaml::Node;

/// Nothing if the entry's version cannot be told, or if a limit is exceeded.
pub fn lower(session: &mut Session<'_>, entry: FileId, request: &Request) -> Option<Lowered> {
    session.catalogues.clone_from(&request.imports);
    let mut files = Files::load(session, entry, request.dialect.and_then(Dialect::named))?;
    demands::add_other_definitions(session, &mut files, request);
    let imported = files.all.len();
    let demands = demands::load(session, &mut files, request);
    files.add_built_in(session);
    adopt(session, files.dialect);

    let mut reader = Reader::new(session, &files);
    reader.reveals = request.reveal;
    let mut types = checked_types(reader);
    let lowered = lower_service(&mut types, entry, imported, &demands);
    types.reader.session.unused = usage::unused(&types);
    symbols::index_types(&mut types);
    if types.reader.is_exhausted() { None } else { Some(lowered) }
}

/// The services of some files that the entry imports, each as a top-level unit among all the entry's types.
pub fn lower_imported(session: &mut Session<'_>, services: &[FileId]) -> Vec<Lowered> {
    if services.is_empty() {
        return Vec::new();
    }
    let dialect = session.dialect.and_then(Dialect::named);
    let Some(mut files) = Files::load(session, FileId::ENTRY, dialect) else { return Vec::new() };
    // A package keeps the services that are offered without an import, too.
    for &file in services {
        if let Some(document) = session.references.as_ref().and(session.document(file)).cloned() {
            files.add(session, file, document);
        }
    }
    let imported = files.all.len();
    files.add_built_in(session);

    // The entry's own run has made the checks of the types, and weighed their faults.
    let mut reader = Reader::new(session, &files);
    reader.withhold();
    let mut types = checked_types(reader);
    types.reader.take_withheld();
    types.take_checks();
    let loaded = services.iter().filter(|file| files.all.contains_key(*file));
    let all = loaded.map(|&file| lower_service(&mut types, file, imported, &Demands::default())).collect();
    if types.reader.is_exhausted() { Vec::new() } else { all }
}

/// Has evaluation follow a dialect, and the IR name it.
pub fn adopt(session: &mut Session<'_>, dialect: &'static Dialect) {
    session.dialect = (!dialect.is_standard()).then_some(dialect.name);
    session.habits = &dialect.habits;
}

/// The version that a value of `tosca_definitions_version` stands for, in any dialect.
pub fn version_named(name: &str) -> Option<Version> {
    Dialect::of(name).version(name)
}

pub fn has_service(root: Node<'_>) -> bool {
    root.get("topology_template").or(root.get("service_template")).is_some()
}

fn checked_types<'d, 'l>(mut reader: Reader<'d, 'l>) -> Types<'d, 'l> {
    let names = names::declarations::declare_all(&mut reader);
    let mut types = Types::new(reader, names);
    sweep::check_declarations(&mut types, service::trigger::check_in_type);
    types.usage.is_of_service = true;
    types
}

/// The first `imported` files are those that the entry reaches.
fn lower_service(types: &mut Types<'_, '_>, file: FileId, imported: usize, demands: &Demands) -> Lowered {
    let (unit, substitutes) = substitution::lower(types, file, imported, demands);
    let dialect = types.reader.files.all[&file].version.name().into();
    Lowered { dialect, unit, bindings: Bindings::default(), expand: Box::new(substitutes) }
}
