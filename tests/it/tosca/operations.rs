//! Interfaces, their operations, and artifacts.

use expect_test::expect;
use serde_json::json;
use toscac::Options;

use crate::support::{check, compile, compile_files};
use crate::tosca::{v1, v2};

#[test]
fn only_an_implemented_operation_has_outputs() {
    check(
        "\
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates: {server: {type: Compute, interfaces: {Standard: {create: boot}}}}
  outputs:
    good: {value: {get_operation_output: [server, Standard, create, id]}}
    bad: {value: {get_operation_output: [server, Standard, creat, id]}}
",
        expect![[r#"
            main.yaml:6:41: warning[unknown-operation]: `server` implements no operation `Standard.creat`
              help: name an operation that has an `implementation`
        "#]],
    );
}

#[test]
fn an_operation_is_ready_to_run() {
    let main = "\
tosca_definitions_version: tosca_simple_yaml_1_3
imports: [types/app.yaml]
topology_template:
  node_templates:
    app:
      type: App
      interfaces:
        Standard:
          inputs: {level: 3}
          operations:
            create: {outputs: {PID: [SELF, pid]}}
";
    let types = "\
tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  App:
    attributes: {pid: {type: integer}}
    artifacts: {installer: run.sh}
    interfaces:
      Standard:
        operations:
          create:
            implementation: {primary: installer, timeout: 30}
            inputs: {level: {type: integer, default: 1}, mode: safe}
";
    let run = compile_files(&[("main.yaml", main), ("types/app.yaml", types), ("types/run.sh", "")], Options::new());
    let create = run.clean().at("/nodes/app/interfaces/Standard/operations/create");
    expect![[r#"
        {
          "implementation": {
            "primary": "run.sh",
            "artifacts": {
              "run.sh": {
                "type": "tosca.artifacts.Implementation.Bash",
                "file": "run.sh",
                "path": "types/run.sh",
                "sha256": "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"
              }
            },
            "timeout": 30
          },
          "inputs": {
            "level": 3,
            "mode": "safe"
          },
          "outputs": {
            "PID": [
              "app",
              "pid"
            ]
          }
        }"#]]
    .assert_eq(&format!("{create:#}"));
}

#[test]
fn an_interface_without_operations_keeps_its_inputs() {
    let run = compile(
        "\
tosca_definitions_version: tosca_2_0
interface_types: {Tuning: {inputs: {levels: {type: list}}}}
node_types: {Radio: {interfaces: {tuning: {type: Tuning}}}}
service_template:
  node_templates:
    radio: {type: Radio, interfaces: {tuning: {inputs: {levels: [{$sum: [1, 2]}]}}}}
",
    );
    run.check(expect![[r#"
        main.yaml:2:52: warning[missing-keyname]: this list has no `entry_schema`, so its entries are not checked
          help: add `entry_schema`
    "#]]);
    assert_eq!(run.at("/nodes/radio/interfaces/tuning/inputs"), json!({"levels": [3]}));
}

#[test]
fn an_artifact_in_an_unused_type_is_checked() {
    check(
        &v2("\
artifact_types: {Image: {properties: {size: {type: integer}}}}
node_types: {App: {artifacts: {disk: {type: Image, file: 'https://example.org/a', properties: {size: big}}}}}
"),
        expect![[r#"
            main.yaml:3:102: error[type-mismatch]: property `size`: expected an integer, but found a string, `big`
        "#]],
    );
}

#[test]
fn an_artifact_must_have_its_checksum() {
    let text = v1("\
topology_template:
  node_templates:
    app:
      type: tosca.nodes.Root
      artifacts:
        sound: {type: File, file: a.txt, checksum_algorithm: MD5, checksum: 900150983CD24FB0D6963F7D28E17F72}
        altered: {type: File, file: a.txt, checksum_algorithm: MD5, checksum: '00'}
        unnamed: {type: File, file: a.txt, checksum: '00'}
");
    let files = [("main.yaml", text.as_str()), ("a.txt", "abc")];
    compile_files(&files, Options::new()).check(expect![[r#"
        main.yaml:8:79: error[digest-mismatch]: `a.txt` does not have this digest
          help: if the file was changed on purpose, write `900150983cd24fb0d6963f7d28e17f72`
        main.yaml:9:54: warning[unverified-file]: `a.txt` is not verified, as its digest has no algorithm
          help: name it, as in `SHA-256`
    "#]]);
    let allowed = compile_files(&files, Options::new().allow("digest-mismatch").allow("unverified-file"));
    assert_eq!(allowed.clean().at("/nodes/app/artifacts/altered/checksum"), "00");
}

#[test]
fn an_output_is_mapped_to_an_attribute_that_exists() {
    check(
        "\
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    vm:
      type: Compute
      interfaces:
        Standard:
          create:
            outputs:
              deep: [SELF, networks, first, network_name]
              good: [SELF, endpoint, ip_address]
              part: [SELF, endpoint, ip_adress]
              head: [SLEF, state]
              path: [SELF, netwroks, first]
  workflows: {probe: {outputs: {address: [vm, publik_address]}}}
",
        expect![[r#"
            main.yaml:12:38: warning[unknown-attribute]: `tosca.capabilities.Endpoint.Admin` has no attribute `ip_adress`
              help: did you mean `ip_address`?
            main.yaml:13:22: warning[unknown-node]: `SLEF` is neither a keyword nor the name of a template
              help: did you mean `SELF`?
            main.yaml:14:28: warning[unknown-attribute]: `tosca.nodes.Compute` has no attribute `netwroks`
              help: did you mean `networks`?
            main.yaml:15:47: warning[unknown-attribute]: `tosca.nodes.Compute` has no attribute `publik_address`
              help: did you mean `public_address`?
        "#]],
    );
}

#[test]
fn an_operation_may_have_a_dot_or_the_singular_of_a_keyname_for_its_name() {
    let run = compile(
        "\
tosca_definitions_version: tosca_simple_yaml_1_2
interface_types:
  ops.Care: {derived_from: tosca.interfaces.Root, log.rotate: {}, input: {description: Reads a tape.}}
node_types:
  Host: {interfaces: {care: {type: ops.Care}}}
topology_template:
  node_templates: {host: {type: Host}}
  workflows:
    tidy: {steps: {go: {target: host, activities: [call_operation: ops.Care.log.rotate, call_operation: care.input]}}}
",
    );
    let call = run.clean().at("/workflows/tidy/steps/go/activities/0/call_operation");
    assert_eq!(call, json!({"interface": "care", "operation": "log.rotate", "inputs": {}}));
}

#[test]
fn only_a_relationship_has_ends_and_they_must_have_the_attribute() {
    check(
        &v1("\
topology_template:
  node_templates:
    db: {type: Compute}
    web:
      type: Compute
      interfaces:
        Standard:
          create: {implementation: {primary: run, operation_host: SOURCE}, outputs: {pid: [SOURCE, state]}}
      requirements:
        - dependency:
            node: db
            relationship:
              type: DependsOn
              interfaces:
                Configure:
                  add_source:
                    implementation: {primary: run, operation_host: HOST}
                    outputs: {a: [SOURCE, state], b: [SOURCE, stat], c: [TARGET, endpoint, ip_adress]}
"),
        expect![[r#"
            main.yaml:9:67: warning[unknown-node]: an operation of a node cannot run on `SOURCE`
              help: write `SELF`, `HOST` or `ORCHESTRATOR`
            main.yaml:9:92: warning[bad-path]: an operation of a node cannot map an output to `SOURCE`
              help: write `SELF`
            main.yaml:18:68: warning[unknown-node]: an operation of a relationship cannot run on `HOST`
              help: write `SOURCE`, `TARGET` or `ORCHESTRATOR`
            main.yaml:19:63: warning[unknown-attribute]: `tosca.nodes.Compute` has no attribute `stat`
              help: did you mean `state`?
            main.yaml:19:92: warning[unknown-attribute]: `tosca.capabilities.Endpoint.Admin` has no attribute `ip_adress`
              help: did you mean `ip_address`?
        "#]],
    );
}

#[test]
fn the_url_of_an_artifact_loses_its_login() {
    let run = compile(&v2("\
artifact_types: {File: {}}
interface_types: {Life: {operations: {start: {}}}}
node_types: {App: {interfaces: {life: {type: Life}}}}
functions: {tidy: {signatures: [{implementation: {primary: 'https://me:hunter2@example.org/tidy'}}]}}
service_template:
  node_templates:
    app:
      type: App
      artifacts: {image: {type: File, file: 'https://me:hunter2@example.org/image'}}
      interfaces: {life: {operations: {start: {implementation: 'ftp://me:hunter2@example.org/start'}}}}
  outputs: {tidied: {value: {$tidy: []}}}
"));
    let ir = run.clean().ir().to_string();
    for url in ["https://example.org/image", "ftp://example.org/start", "https://example.org/tidy"] {
        assert!(ir.contains(url), "{url} is missing");
    }
    assert!(!ir.contains("hunter2"));
}
