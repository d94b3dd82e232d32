//! The IR as a stored format: its schema, the IRs of earlier releases, and damage.

use expect_test::expect;
use serde_json::{Value, json};
use toscac::{Options, Source};

use crate::sandbox::Sandbox;
use crate::support::{Run, compile_with, resolve, schema_faults, state};

/// Written by the first release. They are never written again: `resolve` must go on reading them as they are.
const FROZEN_TOSCA: &str = include_str!("../../frozen/1/tosca.json");
const FROZEN_HOT: &str = include_str!("../../frozen/1/hot.json");

fn frozen_hot_with(pointer: &str, value: Value) -> Value {
    let mut ir: Value = serde_json::from_str(FROZEN_HOT).unwrap();
    let (parent, key) = pointer.rsplit_once('/').unwrap();
    ir.pointer_mut(parent).unwrap()[key] = value;
    ir
}

#[test]
fn the_command_prints_the_published_schema() {
    assert_eq!(Sandbox::with(&[]).run("schema").clean().stdout, include_str!("../../../grammar-spec/ir.schema.json"));
}

#[test]
fn the_schema_refuses_what_is_never_written() {
    let call = |name: &str| json!({"$call": name, "args": [], "type": "any", "at": [0, 1, 1]});
    assert_eq!(schema_faults(&frozen_hot_with("/outputs/url/value", call("concat"))), "");
    for (pointer, value) in [
        ("/ir_version", json!(2)),
        ("/colour", json!("red")),
        ("/description", Value::Null),
        ("/nodes/server/colour", json!("red")),
        ("/nodes/server", json!({"type": "OS::Heat::None"})),
        ("/inputs/size/binding", json!("closed")),
        ("/outputs/url/value", json!({"$what": 1})),
        ("/outputs/url/value", call("get_inptu")),
    ] {
        assert_ne!(schema_faults(&frozen_hot_with(pointer, value)), "", "{pointer}");
    }
}

#[test]
fn a_tosca_ir_of_version_1_still_resolves() {
    let facts = "nodes:
      db: {nodes: {engine: {attributes: {address: 10.0.0.7}}}}
      web: {operations: {Standard: {create: {pid: 7}}}}";
    let run = resolve(FROZEN_TOSCA, state(facts).input("port", "8080"));
    assert_eq!(run.clean().at("/outputs/url/value"), "sql://hunter2@10.0.0.7:8080");
    assert_eq!([run.at("/outputs/pid/value"), run.at("/order")], [json!(7), json!([["host", "db"], ["web"]])]);
    assert!(run.at("/sensitive").as_array().unwrap().contains(&json!("/outputs/url/value")));
    let refused = resolve(FROZEN_TOSCA, Options::new().input("port", "1"));
    assert!(refused.diagnostics().contains("error[constraint-violated]"), "{}", refused.diagnostics());
}

#[test]
fn a_hot_ir_of_version_1_still_resolves() {
    let facts = "nodes: {server: {attributes: {first_address: 10.0.0.7}}}";
    let run = resolve(FROZEN_HOT, state(facts).input("size", "2").input("stage", "test"));
    assert_eq!(run.clean().at("/outputs/url/value"), "https://admin:hunter2@10.0.0.7");
    assert_eq!([run.at("/outputs/names/value"), run.at("/outputs/twice/value")], [json!(["w0", "w1"]), json!(4)]);
    assert_eq!(run.at("/nodes").get("backup"), None);
    let refused = resolve(FROZEN_HOT, Options::new().input("size", "99"));
    assert!(refused.diagnostics().contains("error[constraint-violated]"), "{}", refused.diagnostics());
}

#[test]
fn a_field_from_a_later_release_is_passed_over() {
    let later = frozen_hot_with("/nodes/server/colour", json!("red")).to_string();
    assert_eq!(resolve(&later, Options::new()).json(), resolve(FROZEN_HOT, Options::new()).json());
}

#[test]
fn null_survives_where_a_value_is_optional() {
    let template = "\
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  inputs: {note: {type: string, required: false, default: null}}
  outputs: {note: {value: {get_input: note}}}
";
    let run = compile_with(template, Options::new().defaults(true));
    assert_eq!(run.resolve(Options::new()).json(), run.json());
}

#[test]
fn a_damaged_or_newer_ir_is_one_clear_error() {
    let damaged = [
        "",
        "[]",
        "parameters: {}",
        "heat_template_version: 2021-04-16",
        "# A service.\ntosca_definitions_version: tosca_2_0",
        r#"{"heat_template_version": "2021-04-16"}"#,
        r#"{"ir_version": 1}"#,
        r#"{"description": "ééé", 1}"#,
        r#"{"ir_version": 2, "source": 5}"#,
        r#"{"ir_version": 1, "source": {"dialect": "tosca_2_0", "fil"#,
        r#"{"ir_version": 1, "source": {"dialect": "tosca_2_0", "files": []}, "types": {}, "schemas": [],
            "outputs": {"x": {"value": {"$call": "teleport"}}}}"#,
    ];
    expect![[r#"
        ir.json:1:1: error[bad-ir]: this is not an IR, or it is damaged: EOF while parsing a value
          help: an IR is what `toscac compile` writes
        ir.json:1:1: error[bad-ir]: this is not an IR, or it is damaged: invalid type: sequence, expected an object
          help: an IR is what `toscac compile` writes
        ir.json:1:1: error[bad-ir]: this is not an IR, or it is damaged: expected value
          help: an IR is what `toscac compile` writes
        ir.json:1:1: error[bad-ir]: this looks like a template, and not like an IR
          help: compile it first, with `toscac compile FILE -o ir.json`
        ir.json:1:1: error[bad-ir]: this looks like a template, and not like an IR
          help: compile it first, with `toscac compile FILE -o ir.json`
        ir.json:1:1: error[bad-ir]: this looks like a template, and not like an IR
          help: compile it first, with `toscac compile FILE -o ir.json`
        ir.json:1:17: error[bad-ir]: this is not an IR, or it is damaged: missing field `inputs`
          help: an IR is what `toscac compile` writes
        ir.json:1:24: error[bad-ir]: this is not an IR, or it is damaged: key must be a string
          help: an IR is what `toscac compile` writes
        ir.json:1:1: error[bad-ir]: this IR has version 2, but this toscac reads version 1
          help: use a newer toscac, or compile the sources again
        ir.json:1:57: error[bad-ir]: this is not an IR, or it is damaged: EOF while parsing a string
          help: an IR is what `toscac compile` writes
        ir.json:2:60: error[bad-ir]: this is not an IR, or it is damaged: a `$call` node is malformed, or from a newer toscac
          help: an IR is what `toscac compile` writes
    "#]].assert_eq(&damaged.map(|text| resolve(text, Options::new()).diagnostics()).concat());
}

#[test]
fn a_byte_that_is_no_text_is_damage() {
    let mut bytes = FROZEN_HOT.as_bytes().to_vec();
    bytes[FROZEN_HOT.find("admin").unwrap()] = 0xe9;
    Run(toscac::resolve(Source::memory("ir.json", bytes), &Options::new()).unwrap()).check(expect![[r#"
        ir.json:1:1: error[bad-ir]: this is not an IR, or it is damaged: it is not UTF-8 text
          help: an IR is what `toscac compile` writes
    "#]]);
}

#[test]
fn a_value_that_stands_many_times_is_written_and_read_like_any_other() {
    let list = format!("[{}]", String::from_iter((0..100).map(|n| format!("{{é{n}: [{n}, 1{:0>20}]}}, ", 0))));
    let outputs = String::from_iter((0..5).map(|n| format!("o{n}: {{value: [{n}, {{get_param: list}}]}}, ")));
    let parameters = format!("{{list: {{type: json, default: {list}}}}}");
    let template = format!("heat_template_version: 2021-04-16\nparameters: {parameters}\noutputs: {{{outputs}}}");
    let run = compile_with(&template, Options::new().defaults(true));
    assert_eq!(run.at("/outputs/o4/value/1"), run.at("/inputs/list/default"));
    let text = run.0.ir().unwrap().to_json();
    assert_eq!(resolve(&text, Options::new()).0.ir().unwrap().to_json(), text);

    let forged = text.replacen("[4,", r#"[{ "$\u0000same":0},"#, 1);
    assert!(resolve(&forged, Options::new()).diagnostics().contains("error[bad-ir]"));
    let damaged = text.replacen(r#""o4":"#, r#""o4";"#, 1);
    let column = damaged.chars().position(|character| character == ';').unwrap() + 1;
    let report = resolve(&damaged, Options::new()).diagnostics();
    assert!(report.starts_with(&format!("ir.json:1:{column}: error[bad-ir]")), "{report}");
}

#[test]
fn of_two_equal_large_values_only_the_secret_one_is_sensitive() {
    let long = "x".repeat(1_000);
    let template = format!(
        "heat_template_version: 2021-04-16
parameters: {{key: {{type: string, hidden: true, default: {long}}}}}
outputs: {{secret: {{value: [{{get_param: key}}]}}, plain: {{value: [{long}]}}}}"
    );
    let run = compile_with(&template, Options::new().defaults(true).reveal(true));
    assert_eq!(run.at("/sensitive"), json!(["/inputs/key/default", "/inputs/key/value", "/outputs/secret/value/0"]));
    assert_eq!(run.resolve(Options::new()).json(), run.json());
}
