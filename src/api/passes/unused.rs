//! Checks the TOSCA services that an entry imports and does not use, and whose nodes its run has therefore not read.

use rustc_hash::FxHashSet;

use super::evaluate;
use crate::base::source::FileId;
use crate::front::tosca;
use crate::ir::{Language, Program, Unit};
use crate::session::{Lowered, Request, Session};

/// Follows the run that gave `program`. A fault in an unused type is an error in one of the files that `is_wanted`.
///
/// Each service in such a file is evaluated with its inputs open, and with the types that it has as an import of the entry.
pub fn check_unused_services(session: &mut Session<'_>, program: &Program, is_wanted: impl Fn(&str) -> bool) {
    if program.source.language() != Language::Tosca {
        return;
    }
    let pardoned = std::mem::take(&mut session.pardoned);
    let in_wanted_files = pardoned.into_iter().filter(|it| is_wanted(&session.sources.display_name(it.span.file)));
    session.sink.extend(Vec::from_iter(in_wanted_files));
    let used = substitutes(&program.unit);
    let unused = |file: &FileId| {
        *file != FileId::ENTRY
            && session.document(*file).is_some_and(|document| tosca::has_service(document.root()))
            && !used.contains(session.sources.ir_name(*file))
            && is_wanted(&session.sources.display_name(*file))
    };
    let files = Vec::from_iter(session.sources.loaded().filter(unused));
    for Lowered { dialect, unit, bindings, expand } in tosca::lower_imported(session, &files) {
        evaluate(session, dialect, unit, bindings, Some(expand), &Request::default());
    }
}

/// The files of the services that stand in for a node, at any depth.
fn substitutes(top: &Unit) -> FxHashSet<&str> {
    let (mut files, mut units) = (FxHashSet::default(), vec![top]);
    while let Some(unit) = units.pop() {
        for node in unit.nodes.values() {
            files.extend(node.substitution.as_ref().and_then(|substitution| substitution.file.as_deref()));
            units.extend(node.nested.as_deref());
        }
    }
    files
}
