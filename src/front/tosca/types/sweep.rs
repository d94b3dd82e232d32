//! Checks each declaration that an author wrote, whether or not a service uses it.
//!
//! The entries of a folder often import the same files. The first run to check those tells its batch which types have
//! nothing to report, and later runs flatten these only if they use them. So what a run reports stays the same.

use super::values::scope::Scope;
use super::{Types, definition, function, requirement};
use crate::base::source::FileId;
use crate::front::tosca::grammar::category::Category;
use crate::front::tosca::grammar::text;
use crate::front::tosca::names::{Id, repositories};
use crate::session::{Findings, Library, LibraryFile, Pending};
use crate::syntax::yaml::Node;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    /// It would report nothing for any entry that imports the same, if its values pass their checks.
    Settled,
    Unsettled,
}

/// Checks a trigger of a policy type, given its name and its body. Triggers are the business of services.
pub type CheckTrigger = for<'d> fn(&mut Types<'d, '_>, Node<'d>, Node<'d>);

/// Imports come first, so that a fault in one of their types is met while one of their own is checked.
pub fn check_declarations(types: &mut Types<'_, '_>, check_trigger: CheckTrigger) {
    let authored = types.names.ids().filter(|&id| types.names[id].is_authored());
    let (own, imported): (Vec<_>, Vec<_>) = authored.partition(|&id| types.names[id].file() == Some(FileId::ENTRY));
    let library = if imported.is_empty() { None } else { library(types, &own) };
    let known = library.as_ref().and_then(|library| types.reader.session.shared.as_ref()?.libraries.get(library));
    match known {
        Some(findings) if !supplies(types, &own, &findings) => {
            for &index in &findings.unsettled {
                check(types, imported[index], check_trigger);
            }
        }
        _ => check_imported(types, &own, &imported, library, check_trigger),
    }
    for id in own {
        check(types, id, check_trigger);
    }
    for refinement in types.names.refinements() {
        function::refine(types, refinement);
    }
    definition::check_defaults(types, Scope::OF_TYPES);
}

/// Checks them all, and notes for the batch what holds whatever the entry.
fn check_imported(
    types: &mut Types<'_, '_>,
    own: &[Id],
    imported: &[Id],
    library: Option<Library>,
    check_trigger: CheckTrigger,
) {
    let (mut unsettled, mut checks) = (Vec::new(), Vec::new());
    for (index, &id) in imported.iter().enumerate() {
        let first = types.checks.len();
        match check(types, id, check_trigger) {
            Verdict::Settled => checks.push((index, first..types.checks.len())),
            Verdict::Unsettled => unsettled.push(index),
        }
    }
    let findings = Findings { unsettled, lacking: types.names.take_lacking() };
    if !types.reader.is_exhausted() && !supplies(types, own, &findings) {
        types.reader.session.pending = library.map(|library| Pending { library, findings, checks });
    }
}

/// Checks one declaration, and whatever that is the first to need.
fn check(types: &mut Types<'_, '_>, id: Id, check_trigger: CheckTrigger) -> Verdict {
    // Where an artifact's file is looked for depends on the entry.
    let tally = |types: &Types<'_, '_>| (types.reader.session.sink.pushed(), types.artifact_files.asked);
    let (before, category) = (tally(types), types.names[id].category);
    match (category, types.names[id].source) {
        (Category::Function, Some((key, body))) => function::declare(types, id, key, body),
        (Category::Repository, Some((key, body))) => drop(repositories::lower(&mut types.reader, key, body)),
        _ => {
            types.flatten(id);
            requirement::check_wanted_nodes(types, id);
            for (key, body) in types.names[id].fields.clone().entries("triggers") {
                check_trigger(types, key, body);
            }
        }
    }
    let has_calls = finish_definitions(types);
    if has_calls || category == Category::Function || tally(types) != before {
        Verdict::Unsettled
    } else {
        Verdict::Settled
    }
}

/// Lowers the defaults and schemas that wait. Gives whether a default has calls: such a one must be lowered before any
/// service is, or it would be read in that service's terms.
fn finish_definitions(types: &mut Types<'_, '_>) -> bool {
    let (mut has_calls, mut next) = (false, 0);
    types.finish_schemas();
    while let Some((_, definition)) = types.unchecked.get(next).cloned() {
        has_calls |= definition::default_of(types, Scope::OF_TYPES, &definition)
            .is_some_and(|slot| slot.expr.as_const().is_none());
        types.finish_schemas();
        next += 1;
    }
    definition::check_defaults(types, Scope::OF_TYPES);
    has_calls
}

/// Whether the entry declares a name that its imports look for.
fn supplies(types: &Types<'_, '_>, own: &[Id], findings: &Findings) -> bool {
    own.iter().filter_map(|&id| types.names[id].source).any(|(key, _)| findings.lacking.contains(&text(key)))
}

/// Nothing outside a batch, and where the entry has a say in what its imports mean.
fn library(types: &Types<'_, '_>, own: &[Id]) -> Option<Library> {
    let files = types.reader.files;
    // An artifact type may be chosen by a file's extension, without being named.
    let reaches_imports = |&id: &Id| {
        let declared = &types.names[id];
        declared.category == Category::Artifact
            || declared.source.is_some_and(|(key, _)| files.is_normative_name(&text(key)))
    };
    let service = types.names.root(FileId::ENTRY).get("service_template");
    if service.is_some_and(|service| service.get("functions").is_some()) || own.iter().any(reaches_imports) {
        return None;
    }
    let mut library =
        Library { files: Vec::new(), has_gaps: types.names.has_gaps(), catalogues: files.catalogues.clone() };
    for (id, file) in files.all.iter().filter(|(id, _)| **id != FileId::ENTRY) {
        if file.imports.iter().any(|import| import.file == FileId::ENTRY) {
            return None;
        }
        library.files.push(LibraryFile {
            tree: types.reader.session.tree_id(*id)?,
            version: file.version.name(),
            imports: file.imports.iter().map(|import| (import.prefix.clone(), import.file)).collect(),
            uris: file.uris.clone(),
            is_prefixed: files.prefixed.contains(id),
            is_in_root_namespace: files.root_namespace.contains(id),
        });
    }
    Some(library)
}
