//! The keynames of entities, and the spellings of other versions.

use expect_test::expect;
use serde_json::json;

use crate::support::{check, compile};
use crate::tosca::{check_lenient, v2};

#[test]
fn templates_keep_to_their_grammar() {
    check_lenient(
        "\
artifact_types: {Image: {}}
node_types: {App: {attributes: {pid: {type: integer}}}}
service_template:
  node_templates:
    app:
      type: App
      directives: [subsitute]
      artifacts: {disk: {type: Image, file: 'https://example.org/a.img', checksum: ab12}}
  outputs: {pid: {value: 1, mapping: [app, pid]}}
  workflows: {run: {steps: {}, implementation: {type: Image, file: 'https://example.org/run'}}}
",
        expect![[r#"
            main.yaml:8:20: error[unknown-keyname]: `subsitute` is no directive here
              help: did you mean `substitute`?
            main.yaml:9:74: error[missing-keyname]: a `checksum` needs its `checksum_algorithm`
              help: add it, as in `checksum_algorithm: SHA-256`
            main.yaml:10:29: error[misplaced-keyname]: `value` and `mapping` exclude each other
              help: keep only one of them
            main.yaml:11:32: error[misplaced-keyname]: `steps` and `implementation` exclude each other
              help: keep only one of them
            main.yaml:11:62: error[misplaced-keyname]: an implementation is not itself an artifact
              help: put the artifact under `primary`
        "#]],
    );
}

#[test]
fn each_slip_in_a_template_is_one_error_with_the_name_that_was_meant() {
    check(
        "\
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    vm:
      typ: Compute
      capabilities: {hots: {properties: {num_cpus: 2}}}
    server: {type: tosca.nodes.WebServr}
    dbms: {type: DBMS, requirements: [host: wm]}
    db:
      type: Database
      properties: {nmae: shop}
      requirements: [hosts: dbms]
",
        expect![[r#"
            main.yaml:5:7: error[unknown-keyname]: a node template has no keyname `typ`
              help: did you mean `type`?
            main.yaml:6:22: error[unknown-capability]: `tosca.nodes.Compute` has no capability `hots`
              help: did you mean `host`?
            main.yaml:7:20: error[unknown-type]: no node type is named `tosca.nodes.WebServr`
              help: did you mean `tosca.nodes.WebServer`?
            main.yaml:8:45: error[unknown-node]: no node template or node type is named `wm`
              help: did you mean `vm`?
            main.yaml:11:20: error[unknown-property]: `tosca.nodes.Database` has no property `nmae`
              help: did you mean `name`?
            main.yaml:12:22: error[unknown-requirement]: `tosca.nodes.Database` has no requirement `hosts`
              help: did you mean `host`?
        "#]],
    );
}

#[test]
fn habits_of_1_x_get_the_spelling_of_2_0() {
    check(
        "\
tosca_definitions_version: tosca_2_0
node_types:
  Web:
    derived_from: tosca.nodes.Root
  App:
    properties:
      port: {type: integer, constraints: [greater_than: 0]}
topology_template:
  inputs: {port: {type: integer}}
  node_templates:
    app: {type: App, properties: {port: {get_input: port}}}
",
        expect![[r#"
            main.yaml:4:19: error[unknown-type]: no node type is named `tosca.nodes.Root`
              help: TOSCA 2.0 has no implicit types: define it, or import a profile that does
            main.yaml:7:29: error[unknown-keyname]: a property definition has no keyname `constraints` in TOSCA 2.0
              help: TOSCA 2.0 writes `validation`
            main.yaml:8:1: error[unknown-keyname]: a TOSCA file has no keyname `topology_template` in TOSCA 2.0
              help: TOSCA 2.0 writes `service_template`
            main.yaml:11:42: error[ambiguous-call]: `get_input` is read as a key of a map, not as a call
              help: TOSCA 2.0 writes `$get_input`
        "#]],
    );
}

#[test]
fn the_booleans_of_older_yaml_are_a_leniency_of_1_x() {
    let run = compile(
        "\
tosca_definitions_version: tosca_simple_yaml_1_3
node_types: {Lamp: {properties: {lit: {type: boolean, default: on}, tag: {type: string, required: no}}}}
topology_template: {node_templates: {lamp: {type: Lamp}}}
",
    );
    assert_eq!(
        run.check(expect![[r#"
        main.yaml:2:64: warning[type-mismatch]: `on` is a boolean only in YAML 1.1
          help: write `true`
        main.yaml:2:99: warning[type-mismatch]: `no` is a boolean only in YAML 1.1
          help: write `false`
    "#]])
            .at("/nodes/lamp/properties"),
        json!({"lit": true})
    );
}

#[test]
fn a_short_notation_has_the_shape_of_its_keyname() {
    check(
        &v2("\
repositories: {lib: 42}
node_types: {App: {artifacts: {code: true}}}
"),
        expect![[r#"
            main.yaml:2:21: error[wrong-shape]: `url` must be a string, but this is an integer
              help: put it in quotes
            main.yaml:3:38: error[wrong-shape]: `file` must be a string, but this is a boolean
              help: put it in quotes
        "#]],
    );
}
