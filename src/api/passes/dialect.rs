//! Finds the dialect that a failing TOSCA file was written in, by trying those that it shows signs of.

use super::compile_as_asked;
use crate::base::diag::{Code, Diagnostic, Severity, Sink, message};
use crate::base::source::{FileId, Location};
use crate::front::tosca::dialects::{self, Dialect};
use crate::session::{Request, Session};

/// What a dialect that has no signs may mend. Any other error spares the trial.
const MENDABLE: [Code; 10] = [
    Code::UnknownKeyname,
    Code::MissingKeyname,
    Code::WrongShape,
    Code::UnknownType,
    Code::UnknownRepository,
    Code::UnknownProperty,
    Code::UnknownCapability,
    Code::UnknownRequirement,
    Code::TypeMismatch,
    Code::MissingProperty,
];

/// Follows a run without a dialect that has failed. If one mends errors, the first of those names its flag, and only
/// the errors that would remain are reported with it. `blank` is the sink as it was before the run.
pub(super) fn advise(session: &mut Session<'_>, entry: &Location, request: &Request, blank: &Sink) {
    let errors = errors_in(&session.sink);
    let text = session.sources.text(FileId::ENTRY);
    let is_mendable = errors.iter().all(|it| MENDABLE.contains(&it.code)) && !errors.iter().all(is_slip);
    let others = || dialects::ALL.into_iter().filter(|dialect| !dialect.is_standard());
    let with_signs = others().find(|dialect| dialect.signs.iter().any(|sign| text.contains(sign)));
    let Some(dialect) = with_signs.or_else(|| others().find(|it| is_mendable && it.signs.is_empty())) else { return };

    let mut trial = session.trial(blank.clone());
    compile_as_asked(&mut trial, entry, &Request { dialect: Some(dialect.name), ..request.clone() });
    let found = std::mem::take(&mut trial.sink).finish();
    let remaining = Vec::from_iter(found.iter().filter(|it| it.severity == Severity::Error));
    // A slip that the dialect merely passes over is still best mended by its author.
    let is_mended = |error: &&Diagnostic| {
        let mut same = found.iter().filter(|other| other.span == error.span);
        same.all(|other| other.severity != Severity::Error && !is_slip(other))
    };
    let first = errors.iter().find(is_mended).filter(|_| remaining.is_empty() || with_signs.is_some());
    session.take_sources(trial);
    if let Some(first) = first {
        session.sink = blank.clone();
        session.sink.push(hinted(first.clone(), dialect, errors.len().saturating_sub(remaining.len())));
        session.sink.extend(remaining.into_iter().cloned());
    }
}

pub(super) fn is_slip(error: &Diagnostic) -> bool {
    error.help.as_ref().is_some_and(|it| it.as_str().starts_with("did you mean"))
}

fn errors_in(sink: &Sink) -> Vec<Diagnostic> {
    sink.clone().finish().into_iter().filter(|it| it.severity == Severity::Error).collect()
}

fn hinted(mut error: Diagnostic, dialect: &Dialect, mended: usize) -> Diagnostic {
    let others = match mended {
        0 | 1 => String::new(),
        2 => ", which ends one more error".to_owned(),
        _ => format!(", which ends {} more errors", mended - 1),
    };
    let advice = dialect.advice();
    let hint = message!("{advice}{others}");
    let help = error.help.take().map_or_else(|| hint.clone(), |help| message!("{}; if not, {}", hint, help));
    error.help(help)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::api::{self, Options};
    use crate::front::tosca::Version;
    use crate::front::tosca::dialects::normative::TypeSet;

    /// A run checks only the types that an author wrote.
    #[test]
    fn each_built_in_type_is_sound_if_an_author_writes_it() {
        for Dialect { name, types, .. } in dialects::ALL.into_iter().filter(|dialect| !dialect.is_standard()) {
            let version = types.version.unwrap_or(Version::V1_3);
            for (profile, layer) in types.profiles.iter().copied().chain([(version.name(), "")]) {
                let set = TypeSet::of(types.layers.iter().copied().chain([layer]), version.minor().unwrap());
                let text = set.text(version).replacen(version.name(), profile, 1);
                let options = Options::new().dialect(*name).files([("main.yaml", text)]);
                let found = api::compile("main.yaml", &options).unwrap();
                assert!(found.diagnostics().is_empty(), "{name}, {profile}: {:#?}", found.diagnostics());
            }
        }
    }
}
