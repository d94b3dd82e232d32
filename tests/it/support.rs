//! Compiles files in memory through the public library, and shows all that came of it.

use std::sync::LazyLock;

use expect_test::Expect;
use serde_json::Value;
use toscac::{Options, Outcome, Source};

/// Asserts all diagnostics of `text`, compiled as `main.yaml`.
#[track_caller]
pub fn check(text: &str, expected: Expect) {
    compile(text).check(expected);
}

/// Compiles `text` as `main.yaml`.
#[track_caller]
pub fn compile(text: &str) -> Run {
    compile_with(text, Options::new())
}

#[track_caller]
pub fn compile_with(text: &str, options: Options) -> Run {
    compile_files(&[("main.yaml", text)], options)
}

/// Compiles the first of `files`. Paths in `options`, such as `.environment("env.yaml")`, name others of them.
#[track_caller]
pub fn compile_files(files: &[(&str, &str)], options: Options) -> Run {
    Run(toscac::compile(files[0].0, &options.files(files.iter().copied())).unwrap())
}

/// Resolves the text of an IR, as `ir.json`.
#[track_caller]
pub fn resolve(ir: &str, options: Options) -> Run {
    Run(toscac::resolve("ir.json", &options.files([("ir.json", ir)])).unwrap())
}

/// Options that give `resolve` these run-time facts, as `state.json`.
pub fn state(text: &str) -> Options {
    Options::new().state(Source::memory("state.json", text))
}

/// What keeps an IR from fitting the published schema, a line each.
pub fn schema_faults(ir: &Value) -> String {
    static VALIDATOR: LazyLock<jsonschema::Validator> = LazyLock::new(|| {
        let schema = serde_json::from_str(include_str!("../../grammar-spec/ir.schema.json")).unwrap();
        jsonschema::validator_for(&schema).unwrap()
    });
    if VALIDATOR.is_valid(ir) {
        return String::new();
    }
    VALIDATOR.iter_errors(ir).map(|error| format!("{}: {}\n", error.instance_path(), error.masked())).collect()
}

pub struct Run(pub Outcome);

impl Run {
    /// Each diagnostic on a line of its own, followed by its advice, labels and trail.
    pub fn diagnostics(&self) -> String {
        self.0.diagnostics().iter().map(|diagnostic| format!("{diagnostic:#}\n")).collect()
    }

    /// Asserts all diagnostics.
    #[track_caller]
    pub fn check(&self, expected: Expect) -> &Self {
        expected.assert_eq(&self.diagnostics());
        self
    }

    /// Asserts that nothing was reported, not even a warning.
    #[track_caller]
    pub fn clean(&self) -> &Self {
        assert!(self.0.diagnostics().is_empty(), "unexpected diagnostics:\n{}", self.diagnostics());
        self
    }

    /// The IR as it is written. The run must have had no error.
    #[track_caller]
    pub fn json(&self) -> String {
        let Some(ir) = self.0.ir() else { panic!("there is no IR:\n{}", self.diagnostics()) };
        ir.to_json()
    }

    /// The IR, which must fit its schema.
    #[track_caller]
    pub fn ir(&self) -> Value {
        let ir = serde_json::from_str(&self.json()).unwrap();
        assert_eq!(schema_faults(&ir), "");
        ir
    }

    /// What stands at a JSON Pointer into the IR.
    #[track_caller]
    pub fn at(&self, pointer: &str) -> Value {
        let ir = self.ir();
        let Some(value) = ir.pointer(pointer) else { panic!("nothing is at {pointer} in {ir:#}") };
        value.clone()
    }

    /// Passes the IR, as text, through `resolve`.
    #[track_caller]
    pub fn resolve(&self, options: Options) -> Self {
        resolve(&self.json(), options)
    }
}
