//! The options of a target's runs, and what holds for every run.

use serde_json::Value;
use toscac::{Diagnostic, Options, Outcome, Severity, Source};

/// So low that a runaway costs milliseconds. What still takes seconds has slipped past them.
pub const LIMITS: [(&str, u64); 8] = [
    ("alias-size", 1 << 20),
    ("value-size", 1 << 20),
    ("work", 1 << 22),
    ("output-size", 1 << 20),
    ("units", 100),
    ("group-size", 20),
    ("yaql-steps", 20_000),
    ("backtracking", 10_000),
];

/// The value of each secret that a target gives.
pub const SECRET: &str = "made-up-secret";

/// With no file but those in memory.
pub fn options() -> Options {
    let without_disk = Options::new().files([("", ""); 0]);
    LIMITS.into_iter().fold(without_disk, |options, (name, value)| options.limit(name, value))
}

pub fn resolve(ir: impl AsRef<[u8]>, options: &Options) -> Outcome {
    toscac::resolve(Source::memory("ir.json", ir.as_ref()), options).unwrap()
}

/// The IR as it is written, unless there was an error.
pub fn written(outcome: &Outcome) -> Option<String> {
    check(outcome);
    outcome.ir().map(toscac::Ir::to_json)
}

pub fn parsed(json: &str) -> Value {
    serde_json::from_str(json).unwrap()
}

pub fn errors(diagnostics: &[Diagnostic]) -> impl Iterator<Item = &Diagnostic> {
    diagnostics.iter().filter(|found| found.severity == Severity::Error)
}

pub fn has(diagnostics: &[Diagnostic], code: &str) -> bool {
    diagnostics.iter().any(|found| found.code == code)
}

/// Whether each file was read as a template.
pub fn is_read(diagnostics: &[Diagnostic]) -> bool {
    !errors(diagnostics).any(|error| ["yaml-syntax", "bad-encoding", "unknown-version"].contains(&error.code))
}

pub fn shown(diagnostics: &[Diagnostic]) -> String {
    diagnostics.iter().map(|found| format!("{found:#}\n")).collect()
}

/// Also holds that an IR which was written can be read again.
pub fn check_with_ir(outcome: &Outcome) {
    if let Some(ir) = written(outcome) {
        let again = resolve(ir, &options().defaults(true).reveal(true));
        check(&again);
        assert!(!has(again.diagnostics(), "bad-ir"), "{}", shown(again.diagnostics()));
    }
}

pub fn check(outcome: &Outcome) {
    check_verdict(outcome.ir().is_some(), outcome.diagnostics());
}

/// There is a product or an error, and nothing that is reported would upset a terminal.
pub fn check_verdict(has_product: bool, diagnostics: &[Diagnostic]) {
    let shown = shown(diagnostics);
    assert_eq!(has_product, errors(diagnostics).next().is_none(), "{shown:?}");
    assert!(!has(diagnostics, "internal-error") && !shown.contains(['\x1b', '\r', '\0']), "{shown:?}");
}
