//! The library as a Rust program meets it.

use expect_test::expect;
use serde_json::json;
use toscac::{Change, Diff, Error, Options, Outcome, Source, View};

use crate::sandbox::{EMPTY, importing};
use crate::support::{Run, check, compile, compile_files, compile_with, resolve, state};

const STACK: &str = "\
heat_template_version: 2021-04-16
parameters: {port: {type: number}}
resources: {server: {type: OS::Heat::None}}
outputs: {both: {value: [{get_param: port}, {get_resource: server}]}}
";

#[test]
fn inputs_and_state_come_from_memory() {
    let compiled = compile_with(STACK, Options::new().inputs(Source::memory("inputs.json", r#"{"port": 80}"#)));
    let resolved = compiled.clean().resolve(state(r#"{"nodes": {"server": {"id": "a1"}}}"#));
    assert_eq!(resolved.clean().at("/outputs/both/value"), json!([80, "a1"]));
}

#[test]
fn files_in_memory_hide_the_disk() {
    check(
        &importing("Cargo.toml"),
        expect![[r#"
            main.yaml:2:12: error[unreadable-file]: there is no file `Cargo.toml`
        "#]],
    );
}

#[test]
fn files_in_memory_can_stand_in_for_urls() {
    let files = [("main.yaml", &*importing("https://example.com/v1/types.yaml")), ("mirror/types.yaml", EMPTY)];
    compile_files(&files, Options::new().map_url("https://example.com/v1/", "mirror")).clean();
}

#[test]
fn files_in_memory_can_be_a_csar() {
    let files = [("TOSCA.meta", "Entry-Definitions: a/b.yaml"), ("a/b.yaml", EMPTY)];
    let run = Run(toscac::compile(".", &Options::new().files(files)).unwrap());
    assert_eq!(run.clean().at("/source/files/0"), "a/b.yaml");
}

#[test]
fn an_error_leaves_no_ir() {
    assert!(compile("").0.ir().is_none());
    assert!(resolve("{", Options::new()).0.ir().is_none());
}

#[test]
fn a_run_that_cannot_start_is_an_error_and_no_diagnostic() {
    let start = |entry, options: Options| toscac::compile(entry, &options.files([("a.yaml", EMPTY)])).unwrap_err();
    assert!(matches!(start("b.yaml", Options::new()), Error::Unopenable { .. }));
    let misspelt = start("a.yaml", Options::new().limit("dept", 1));
    assert_eq!(misspelt.to_string(), "no limit is named `dept`; did you mean `depth`?");
}

#[test]
fn a_small_stack_is_enough_for_a_deep_template() {
    let (open, close) = ("[".repeat(100), "]".repeat(100));
    let template = format!("heat_template_version: 2021-04-16\noutputs: {{deep: {{value: {open}{close}}}}}");
    let thread = std::thread::Builder::new().stack_size(128 << 10).spawn(move || compile(&template).clean().json());
    assert!(thread.unwrap().join().unwrap().contains("deep"));
}

#[test]
fn options_and_outcomes_cross_threads() {
    fn shareable<T: Send + Sync + 'static>() {}
    shareable::<(Options, Outcome, Outcome<View>, Outcome<Diff>, Change, Error)>();
}

#[test]
fn debug_output_shows_nothing_that_was_given() {
    let file = Source::memory("inputs.yaml", "password: hunter2");
    let shown = format!("{file:?} {:?}", Options::new().input("password", "hunter2").inputs(file.clone()));
    assert_eq!(shown, r#"Source { path: "inputs.yaml", .. } Options { .. }"#);
}
