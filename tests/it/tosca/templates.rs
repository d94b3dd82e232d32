//! Node templates and their copies.

use expect_test::expect;
use serde_json::json;

use crate::support::{check, compile};
use crate::tosca::v2;

#[test]
fn a_copy_merges_deeply() {
    let run = compile(
        "\
tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Box: {derived_from: Compute, properties: {tags: {type: map}}}
topology_template:
  node_templates:
    second:
      copy: first
      properties: {tags: {b: 3}}
      capabilities: {host: {properties: {num_cpus: 4}}}
    first:
      type: Box
      properties: {tags: {a: 1, b: 2}}
      capabilities: {host: {properties: {num_cpus: 2, name: big}}}
",
    );
    assert_eq!(run.clean().at("/nodes/second/properties/tags"), json!({"a": 1, "b": 3}));
    assert_eq!(run.at("/nodes/second/capabilities/host/properties"), json!({"num_cpus": 4, "name": "big"}));
}

#[test]
fn a_copy_keeps_a_field_whose_default_is_a_call() {
    let run = compile(
        "\
tosca_definitions_version: tosca_simple_yaml_1_3
data_types: {Label: {properties: {text: {type: string, default: {concat: [a, b]}}, size: {type: integer, default: 1}}}}
node_types: {Box: {properties: {label: {type: Label}}}}
topology_template:
  node_templates:
    first: {type: Box, properties: {label: {text: tools}}}
    second: {copy: first, properties: {label: {size: 2}}}
",
    );
    assert_eq!(run.clean().at("/nodes/second/properties/label"), json!({"text": "tools", "size": 2}));
}

#[test]
fn an_attribute_may_stand_under_value_without_a_description() {
    let run = compile(
        "\
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template: {node_templates: {vm: {type: Compute, attributes: {public_address: {value: 10.0.0.1}}}}}
",
    );
    assert_eq!(run.clean().at("/nodes/vm/attributes/public_address"), "10.0.0.1");
}

#[test]
fn a_node_to_select_needs_no_requirements_in_either_spelling() {
    for directive in ["select", "selectable"] {
        let node = format!("db: {{type: Database, directives: [{directive}]}}");
        compile(&format!(
            "tosca_definitions_version: tosca_simple_yaml_1_2\ntopology_template: {{node_templates: {{{node}}}}}"
        ))
        .clean();
    }
}

#[test]
fn a_cycle_of_copies_is_one_error() {
    check(
        "\
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template: {node_templates: {c: {copy: b}, a: {copy: b}, b: {copy: a}}}
",
        expect![[r#"
            main.yaml:2:76: error[bad-copy]: `a` is a copy of itself
              help: copy a template that is no copy
        "#]],
    );
}

#[test]
fn a_node_to_select_has_the_fixed_values_of_its_type_but_not_the_defaults() {
    let run = compile(&v2("\
capability_types: {Port: {properties: {number: {type: integer, default: 80}, host: {type: string, default: a}}}}
node_types:
  Db:
    properties:
      size: {type: integer, default: 1}
      zone: {type: string, default: east}
      engine: {type: string, value: sql}
    capabilities: {port: Port}
service_template:
  node_templates:
    db: {type: Db, directives: [select], properties: {zone: west}, capabilities: {port: {properties: {host: b}}}}
  outputs:
    size: {value: {$get_property: [db, size]}}
    number: {value: {$get_property: [db, CAPABILITY, port, number]}}
"));
    let ir = run.clean().ir();
    assert_eq!(ir["nodes"]["db"]["properties"], json!({"zone": "west", "engine": "sql"}));
    assert_eq!(ir["nodes"]["db"]["capabilities"]["port"]["properties"], json!({"host": "b"}));
    assert!(ir["outputs"]["size"]["value"].is_object() && ir["outputs"]["number"]["value"].is_object());
}
