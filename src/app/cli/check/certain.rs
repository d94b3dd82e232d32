//! Finds the faults that a file has whatever its inputs, among those that are warnings while its use is undecided.
//!
//! Such a file is compiled alone, with its inputs open. A fault counts if both runs show it, as the run alone lacks
//! what the file gets from its parents.

use std::path::Path;

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use crate::api::{Diagnostic, Options, Severity, run};
use crate::app::project::{Entry, Parts};

/// Makes errors of them, where the file is one of the `parts`.
pub fn raise(diagnostics: &mut [Diagnostic], entry: &Entry, flags: &Options, parts: &Parts) {
    let tentative = diagnostics.iter().filter(|it| it.is_tentative && it.severity == Severity::Warning);
    let ways = tentative.flat_map(|it| std::iter::once(&it.place).chain(it.trail.iter().map(|step| &step.place)));
    let files = IndexSet::<_>::from_iter(ways.map(|place| Path::new(&place.file)));
    let mut certain = FxHashSet::default();
    for file in files.into_iter().filter(|file| *file != entry.path && parts.has(file)) {
        let options = entry.options(flags).defaults(false).complete(false);
        let alone = run::compile(&file.into(), &options, |_, _| ()).into_iter().flat_map(|it| it.diagnostics);
        certain.extend(alone.filter(|it| it.severity == Severity::Error).map(|it| key(&it)));
    }
    for fault in diagnostics.iter_mut().filter(|it| it.is_tentative && !certain.is_empty()) {
        if certain.contains(&key(fault)) {
            fault.severity = Severity::Error;
            // It tells why the fault is only a warning.
            fault.labels.pop();
        }
    }
}

fn key(Diagnostic { code, place, .. }: &Diagnostic) -> (&'static str, String, u32, u32) {
    (code, place.file.clone(), place.line, place.column)
}
