//! TOSCA services: values, nodes, requirements, operations, workflows and substitution.

use expect_test::expect;
use serde_json::json;
use toscac::Options;

use crate::support::{check, compile, compile_files, state};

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
fn a_target_must_offer_what_the_requirement_asks() {
    check(
        "\
tosca_definitions_version: tosca_2_0
capability_types: {Power: {}}
node_types:
  Lamp: {requirements: [plug: {capability: Power, count_range: [1, 1]}]}
  Socket: {capabilities: {mains: Power}}
service_template:
  node_templates:
    socket: {type: Socket}
    desk: {type: Lamp, requirements: [plug: floor]}
    floor: {type: Lamp, requirements: [plug: socket, plug: socket]}
",
        expect![[r#"
            main.yaml:9:45: error[unfit-target]: `plug` needs a capability of type `Power`, and `floor` has none
            main.yaml:10:54: warning[requirement-count]: `plug` has 2 targets, but its definition allows at most 1
              help: change the assignments, or the `count_range` of the definition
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
fn only_the_chosen_substitute_reports_its_faults() {
    let main = "\
tosca_definitions_version: tosca_simple_yaml_1_3
imports: [types.yaml, small.yaml, large.yaml]
topology_template:
  inputs: {size: {type: string}}
  node_templates:
    cache: {type: Cache, directives: [substitute], properties: {size: {get_input: size}}}
";
    let types =
        "tosca_definitions_version: tosca_simple_yaml_1_3\nnode_types: {Cache: {properties: {size: {type: string}}}}";
    let service = |size, node_type| {
        format!(
            "\
tosca_definitions_version: tosca_simple_yaml_1_3
imports: [types.yaml]
topology_template:
  substitution_mappings: {{node_type: Cache, properties: {{size: {size}}}}}
  node_templates: {{vm: {{type: {node_type}}}}}
"
        )
    };
    let (small, large) = (service("small", "Compute"), service("large", "Comptue"));
    let files = [("main.yaml", main), ("types.yaml", types), ("small.yaml", &small), ("large.yaml", &large)];
    let run = compile_files(&files, Options::new().input("size", "small"));
    assert_eq!(run.clean().at("/nodes/cache/substitution/file"), "small.yaml");
    compile_files(&files, Options::new().input("size", "large")).check(expect![[r#"
        large.yaml:5:31: error[unknown-type]: no node type is named `Comptue`
          help: did you mean `Compute`?
          via: main.yaml:6:5: nested in `cache`
    "#]]);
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
fn a_filter_of_1_x_compares_with_a_call() {
    let run = compile(
        "\
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  inputs: {cpus: {type: integer}}
  node_templates:
    small: {type: Compute, capabilities: {host: {properties: {num_cpus: 1}}}}
    large: {type: Compute, capabilities: {host: {properties: {num_cpus: 4}}}}
    web:
      type: WebServer
      requirements:
      - host: {node_filter: {capabilities: [host: {properties: [num_cpus: {greater_than: {get_input: cpus}}]}]}}
",
    );
    assert_eq!(run.resolve(Options::new().input("cpus", "2")).clean().at("/nodes/web/requirements/0/node"), "large");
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
fn a_relationship_template_is_suggested_like_a_node() {
    check(
        "\
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  relationship_templates: {mount: {type: AttachesTo, properties: {location: /data}}}
  outputs: {path: {value: {get_property: [mont, location]}}}
  workflows: {move: {outputs: {device: [muont, device]}}}
",
        expect![[r#"
            main.yaml:4:43: error[unknown-node]: no node template is named `mont`
              help: did you mean `mount`?
            main.yaml:5:41: error[unknown-node]: no template is named `muont`
              help: did you mean `mount`?
        "#]],
    );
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
fn an_attribute_that_is_mapped_to_a_nodes_does_not_read_the_output_of_its_name() {
    let main = "\
tosca_definitions_version: tosca_simple_yaml_1_3
imports: [inner.yaml]
topology_template:
  node_templates: {pool: {type: Compute, directives: [substitute]}}
  outputs: {address: {value: {get_attribute: [pool, public_address]}}}
";
    let inner = "\
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  substitution_mappings: {node_type: Compute, attributes: {public_address: [vm, private_address]}}
  node_templates: {vm: {type: Compute}}
  outputs: {public_address: {value: none}}
";
    let run = compile_files(&[("main.yaml", main), ("inner.yaml", inner)], Options::new());
    let facts = state("nodes: {pool: {nodes: {vm: {attributes: {private_address: 10.0.0.1}}}}}");
    assert_eq!(run.clean().resolve(facts).clean().at("/outputs/address/value"), "10.0.0.1");
}
