//! Calls among values, and custom functions.

use expect_test::expect;
use serde_json::json;
use toscac::Options;

use crate::support::{check, compile, compile_with};
use crate::tosca::targets::service;
use crate::tosca::{strictly, v1, v2};

const ROOT: &str = "\
functions: {root: {signatures: [{arguments: [integer], result: float}]}}
service_template:
  node_templates: {}
  outputs: {a: {value: {$root: [2]}}, b: {value: {$root: [2.5]}}, c: {value: $dice}}
  functions:
    dice: {signatures: [{result: integer}]}
";

#[test]
fn bytes_are_measured_decoded_and_literals_take_the_expected_units() {
    let text = v2("\
data_types: {Size: {derived_from: scalar, data_type: integer, units: {B: 1, kB: 1000}}}
node_types:
  App:
    properties:
      key: {type: bytes, validation: {$equal: [{$length: [$value]}, 4]}}
      disk: {type: Size}
service_template:
  inputs: {copies: {type: integer}}
  node_templates:
    app: {type: App, properties: {key: AAECAw==, disk: {$sum: [5 B, {$product: [2 kB, {$get_input: copies}]}]}}}
  outputs: {length: {value: {$length: [{$get_property: [app, key]}]}}}
");
    let copies = || Options::new().input("copies", "3");
    for run in [compile_with(&text, copies()), compile(&text).clean().resolve(copies())] {
        assert_eq!(run.clean().at("/outputs/length/value"), 4);
        assert_eq!(run.at("/nodes/app/properties/disk"), json!({"$scalar": 6005, "unit": "B"}));
    }
}

#[test]
fn a_service_defines_and_refines_functions() {
    let run = strictly(&format!("{ROOT}    root: {{signatures: [{{implementation: root}}, {{arguments: [float]}}]}}"));
    assert_eq!(run.clean().at("/functions/root/0/implementation"), "root");
    assert_eq!([run.at("/outputs/a/value/type"), run.at("/outputs/c/value/type")], ["float", "integer"]);
    strictly(&format!("{ROOT}    root: {{signatures: [{{result: string}}, {{arguments: [float]}}]}}")).check(expect![
        [r#"
            main.yaml:8:26: error[bad-refinement]: only the `implementation` of a known signature can be changed
              help: write `{}` for each signature that stays, and add new ones after those
        "#]
    ]);
}

#[test]
fn an_index_in_a_path_is_not_negative() {
    check(
        &service("    shelf: {type: Shelf}\n  outputs: {a: {$get_property: [shelf, -1, CAPABILITY, room, size]}}"),
        expect![[r#"
            main.yaml:18:40: error[bad-path]: an index cannot be negative
        "#]],
    );
}

#[test]
fn misspelt_input_is_an_error_even_where_a_map_would_fit() {
    check(
        "\
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  inputs: {labels: {type: map}}
  outputs: {all: {type: map, value: {get_input: lables}}}
",
        expect![[r#"
            main.yaml:4:49: error[unknown-input]: no input is named `lables`
              help: did you mean `labels`?
        "#]],
    );
}

#[test]
fn the_expected_type_tells_a_call_from_a_literal() {
    let run = compile(
        "\
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  outputs:
    login: {type: Credential, value: {token: abc}}
    text: {type: string, value: {token: [a-b, '-', 1]}}
    open: {type: map, value: {concat: [a, b]}}
    forced: {type: map, value: {{concat: [get_input]}: x}}
    release: {type: version, value: 1.10}
",
    );
    run.check(expect![[r#"
        main.yaml:6:31: warning[ambiguous-call]: `concat` is read as a key of a map, not as a call
          help: a call would give a string, where a map is expected; to say that a key is meant, compute it: `{concat: [concat]}: …`
    "#]]);
    let values = ["login/value/token", "text/value", "open/value", "forced/value", "release/value"];
    let values = values.map(|path| run.at(&format!("/outputs/{path}")));
    assert_eq!(json!(values), json!(["abc", "b", {"concat": ["a", "b"]}, {"get_input": "x"}, "1.10"]));
}

#[test]
fn a_call_in_a_fields_default_reads_the_node_it_lands_in() {
    let run = compile(
        "\
tosca_definitions_version: tosca_simple_yaml_1_3
data_types:
  Label: {properties: {text: {type: string, default: {get_property: [SELF, name]}}}}
node_types:
  Box: {properties: {name: {type: string}, label: {type: Label, default: {}}}}
topology_template:
  node_templates: {box: {type: Box, properties: {name: tools}}}
",
    );
    assert_eq!(run.clean().at("/nodes/box/properties/label"), json!({"text": "tools"}));
}

#[test]
fn host_passes_over_a_host_that_leaves_the_property_unset() {
    let run = compile(
        "\
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    vm: {type: Compute, capabilities: {host: {properties: {num_cpus: 2}}}}
    dbms: {type: DBMS, requirements: [host: vm]}
    db:
      type: Database
      properties: {name: shop, port: {get_property: [HOST, host, num_cpus]}, user: {get_property: [HOST, host, name]}}
      requirements: [host: dbms]
",
    );
    assert_eq!(run.clean().at("/nodes/db/properties"), json!({"name": "shop", "port": 2, "user": null}));
}

#[test]
fn a_call_without_a_space_warns() {
    check(
        &v1("topology_template: {outputs: {zone: {value: {get_input:zone}}}}"),
        expect![[r#"
        main.yaml:2:46: warning[ambiguous-call]: `get_input:zone` is read as a key of a map, not as a call
          help: put a space after the colon: `get_input: zone`
    "#]],
    );
    check(
        &v2("service_template: {node_templates: {}, outputs: {zone: {value: {$get_input:zone}}}}"),
        expect![[r#"
        main.yaml:2:65: warning[unknown-function]: the function `$get_input:zone` is neither built in nor declared, so its call stays unresolved
          help: put a space after the colon: `$get_input: zone`
    "#]],
    );
}
