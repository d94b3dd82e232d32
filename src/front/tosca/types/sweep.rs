//! Checks each declaration that an author wrote, whether or not a service uses it.
//!
//! The entries of a folder often import the same files. The first run to check those tells its batch which types have
//! nothing to report, and later runs flatten these only if they use them. So what a run reports stays the same.

use crate::base::source::FileId;
use crate::front::tosca::grammar::category::Category;
use crate::front::tosca::lowerer::Lowerer;
use crate::front::tosca::names::Id;
use crate::front::tosca::text;
use crate::session::{Findings, Library, LibraryFile, Pending};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    /// It would report nothing for any entry that imports the same, if its values pass their checks.
    Settled,
    Unsettled,
}

/// Imports come first, so that a fault in one of their types is met while one of their own is checked.
pub fn check_declarations(lowerer: &mut Lowerer<'_, '_>) {
    let authored = lowerer.names.ids().filter(|&id| lowerer.names[id].is_authored());
    let (own, imported): (Vec<_>, Vec<_>) = authored.partition(|&id| lowerer.names[id].file() == Some(FileId::ENTRY));
    let library = if imported.is_empty() { None } else { library(lowerer, &own) };
    let known = library.as_ref().and_then(|library| lowerer.session.shared.as_ref()?.libraries.get(library));
    match known {
        Some(findings) if !supplies(lowerer, &own, &findings) => {
            for &index in &findings.unsettled {
                check(lowerer, imported[index]);
            }
        }
        _ => check_imported(lowerer, &own, &imported, library),
    }
    for id in own {
        check(lowerer, id);
    }
}

/// Checks them all, and notes for the batch what holds whatever the entry.
fn check_imported(lowerer: &mut Lowerer<'_, '_>, own: &[Id], imported: &[Id], library: Option<Library>) {
    let (mut unsettled, mut checks) = (Vec::new(), Vec::new());
    for (index, &id) in imported.iter().enumerate() {
        let first = lowerer.checks.len();
        match check(lowerer, id) {
            Verdict::Settled => checks.push((index, first..lowerer.checks.len())),
            Verdict::Unsettled => unsettled.push(index),
        }
    }
    let findings = Findings { unsettled, lacking: std::mem::take(&mut lowerer.names.lacking) };
    if !lowerer.is_exhausted && !supplies(lowerer, own, &findings) {
        lowerer.session.pending = library.map(|library| Pending { library, findings, checks });
    }
}

/// Checks one declaration, and whatever that is the first to need.
fn check(lowerer: &mut Lowerer<'_, '_>, id: Id) -> Verdict {
    // Where an artifact's file is looked for depends on the entry.
    let tally = |lowerer: &Lowerer<'_, '_>| (lowerer.session.sink.pushed(), lowerer.artifact_files.asked);
    let (before, category) = (tally(lowerer), lowerer.names[id].category);
    match (category, lowerer.names[id].source) {
        (Category::Function, Some((key, body))) => lowerer.declare_function(id, key, body),
        (Category::Repository, Some((key, body))) => drop(lowerer.repository(key, body)),
        _ => {
            lowerer.flatten(id);
            lowerer.check_wanted_nodes(id);
            for (key, body) in lowerer.names[id].fields.clone().entries("triggers") {
                lowerer.trigger(key, body, None);
            }
        }
    }
    let has_calls = finish_definitions(lowerer);
    if has_calls || category == Category::Function || tally(lowerer) != before {
        Verdict::Unsettled
    } else {
        Verdict::Settled
    }
}

/// Lowers the defaults and schemas that wait. Gives whether a default has calls: such a one must be lowered before any
/// service is, or it would be read in that service's terms.
fn finish_definitions(lowerer: &mut Lowerer<'_, '_>) -> bool {
    let (mut has_calls, mut next) = (false, 0);
    lowerer.finish_schemas();
    while let Some((_, definition)) = lowerer.unchecked.get(next).cloned() {
        has_calls |= lowerer.default_of(&definition).is_some_and(|slot| slot.expr.as_const().is_none());
        lowerer.finish_schemas();
        next += 1;
    }
    lowerer.check_defaults();
    has_calls
}

/// Whether the entry declares a name that its imports look for.
fn supplies(lowerer: &Lowerer<'_, '_>, own: &[Id], findings: &Findings) -> bool {
    own.iter().filter_map(|&id| lowerer.names[id].source).any(|(key, _)| findings.lacking.contains(&text(key)))
}

/// Nothing outside a batch, and where the entry has a say in what its imports mean.
fn library(lowerer: &Lowerer<'_, '_>, own: &[Id]) -> Option<Library> {
    let files = lowerer.files;
    // An artifact type may be chosen by a file's extension, without being named.
    let reaches_imports = |&id: &Id| {
        let declared = &lowerer.names[id];
        declared.category == Category::Artifact
            || declared.source.is_some_and(|(key, _)| files.is_normative_name(&text(key)))
    };
    let refines_functions = lowerer.roots[&FileId::ENTRY].get("service_template").and_then(|it| it.get("functions"));
    if refines_functions.is_some() || own.iter().any(reaches_imports) {
        return None;
    }
    let mut library = Library { files: Vec::new(), has_gaps: lowerer.names.has_gaps };
    for (id, file) in files.all.iter().filter(|(id, _)| **id != FileId::ENTRY) {
        if file.imports.iter().any(|import| import.file == FileId::ENTRY) {
            return None;
        }
        library.files.push(LibraryFile {
            tree: lowerer.session.tree_id(*id)?,
            version: file.version.name(),
            imports: file.imports.iter().map(|import| (import.prefix.clone(), import.file)).collect(),
            uris: file.uris.clone(),
            is_prefixed: files.prefixed.contains(id),
            is_in_root_namespace: files.root_namespace.contains(id),
        });
    }
    Some(library)
}
