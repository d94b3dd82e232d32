//! What TOSCA's lookups read where a name, an index or a mapping could mean more than one thing.

use expect_test::expect;
use serde_json::json;
use toscac::{Options, Source};

use crate::support::{Run, compile, compile_files, state};
use crate::tosca_standard::v2;

const TYPES: &str = "\
capability_types: {Port: {properties: {number: {type: integer, default: 1}}}, Secure: {derived_from: Port}}
relationship_types: {Uses: {}, Trusts: {valid_capability_types: [Secure]}}
node_types:
  Server:
    properties: {name: {type: string, default: server}, port: {type: map, entry_schema: integer, required: false}}
    capabilities: {port: Port, secure: Secure}
  Client:
    properties: {name: {type: string, default: client}}
    requirements: [uses: {capability: Port, relationship: Uses}, trusts: {capability: Port, relationship: Trusts}]
service_template:
";

fn service(body: &str) -> Run {
    compile(&v2(&format!("{TYPES}{body}")))
}

#[test]
fn a_path_reads_a_property_before_a_capability_of_its_name() {
    let run = service(
        "  node_templates: {server: {type: Server, properties: {port: {number: 8080}}}}
  outputs: {both: {value: [$get_property: [server, port, number], $get_property: [server, CAPABILITY, port, number]]}}",
    );
    assert_eq!(run.clean().at("/outputs/both/value"), json!([8080, 1]));
}

#[test]
fn a_match_takes_the_capability_that_the_relationship_allows() {
    let run = service("  node_templates: {server: {type: Server}, client: {type: Client, requirements: [trusts: {}]}}");
    assert_eq!(run.clean().at("/nodes/client/requirements/0/capability"), "secure");
}

#[test]
fn a_path_back_from_one_instance_finds_only_its_own_relationships() {
    let run = service(
        "  node_templates:
    server: {type: Server, count: 2}
    a: {type: Client, properties: {name: a}, requirements: [uses: [server, 0]]}
    b: {type: Client, properties: {name: b}, requirements: [uses: [server, 1]]}
  outputs: {names: {value: {$get_property: [server, 1, CAPABILITY, port, RELATIONSHIP, ALL, SOURCE, name]}}}",
    );
    assert_eq!(run.clean().at("/outputs/names/value"), json!(["b"]));
}

#[test]
fn an_assignment_with_a_count_of_zero_leaves_its_place_to_the_next() {
    let run = service(
        "  inputs: {spares: {type: integer}}
  node_templates:
    spare: {type: Server, properties: {name: spare}}
    server: {type: Server}
    client: {type: Client, requirements: [uses: {node: spare, count: {$get_input: spares}}, uses: server]}
  outputs: {first: {value: {$get_property: [client, RELATIONSHIP, uses, 0, TARGET, name]}}}",
    );
    let first = |spares| run.resolve(Options::new().input("spares", spares)).at("/outputs/first/value");
    assert_eq!([first("0"), first("1")], ["server", "spare"]);
}

#[test]
fn a_validation_reads_an_unset_field_as_null() {
    compile(&v2("\
data_types:
  Span:
    properties: {from: {type: integer, required: false}, to: {type: integer}}
    validation: {$or: [$equal: [$value: [from], null], $greater_than: [$value: [to], $value: [from]]]}
service_template: {inputs: {span: {type: Span, default: {to: 1}}}, node_templates: {}}
"))
    .clean();
}

#[test]
fn an_attribute_that_is_set_to_an_operation_s_output_follows_it() {
    let run = compile(
        "\
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    vm:
      type: Compute
      attributes: {public_address: {get_operation_output: [SELF, Standard, create, ip]}}
      interfaces: {Standard: {create: 'https://example.org/create.sh'}}
  outputs: {ip: {value: {get_attribute: [vm, public_address]}}}
",
    );
    let reported = run.clean().resolve(state("nodes: {vm: {operations: {Standard: {create: {ip: 10.0.0.1}}}}}"));
    assert_eq!(reported.clean().at("/outputs/ip/value"), "10.0.0.1");
}

fn substituted(outputs: &str, options: Options) -> Run {
    let main = v2(&format!(
        "\
imports: [inner.yaml]
service_template:
  inputs: {{size: {{type: integer, required: false}}}}
  node_templates: {{disk: {{type: Disk, directives: [substitute], properties: {{size: {{$get_input: size}}}}}}}}
  outputs: {outputs}"
    ));
    let inner = v2("\
data_types: {Size: {derived_from: scalar, data_type: integer, units: {B: 1, kB: 1000}}}
node_types:
  Disk:
    properties: {size: {type: integer, required: false}}
    attributes: {free: {type: Size}, slot: {type: integer}, label: {type: string}}
service_template:
  substitution_mappings: {node_type: Disk, properties: {size: size}, attributes: {free: free, slot: slot}}
  inputs: {size: {type: integer, default: 9}}
  node_templates: {}
  outputs: {free: {value: 1 kB}, slot: {value: first}, label: {value: 5}}
");
    compile_files(&[("main.yaml", &main), ("inner.yaml", &inner)], options)
}

#[test]
fn only_a_mapped_attribute_reads_an_output_and_it_keeps_its_own_type() {
    let outputs = "{free: {value: {$get_attribute: [disk, free]}}, label: {value: {$get_attribute: [disk, label]}}}";
    let run = substituted(outputs, Options::new());
    assert_eq!(run.clean().at("/outputs/free/value"), json!({"$scalar": 1000, "unit": "B"}));
    assert_eq!(run.at("/outputs/label/value/$call"), "get_attribute");
    substituted("{slot: {value: {$get_attribute: [disk, slot]}}}", Options::new()).check(expect![[r#"
        main.yaml:6:51: error[type-mismatch]: the output for attribute `slot` does not fit: expected an integer, but found a string, `first`
    "#]]);
}

#[test]
fn an_optional_input_that_is_left_out_lets_a_substituting_service_take_its_default() {
    let unset = || Options::new().inputs(Source::memory("inputs.yaml", "size: null"));
    for run in [substituted("{}", unset()), substituted("{}", Options::new()).resolve(unset())] {
        assert_eq!(run.clean().at("/nodes/disk/nested/inputs/size/value"), 9);
    }
}
