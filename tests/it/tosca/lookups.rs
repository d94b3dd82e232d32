//! What TOSCA's lookups read where a name, an index or a mapping could mean more than one thing.

use expect_test::expect;
use serde_json::json;
use toscac::{Options, Source};

use crate::support::{Run, compile, compile_files, state};
use crate::tosca::{v1, v2};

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

fn references(run: &Run) -> Vec<String> {
    let edges = run.at("/edges");
    let references = edges.as_array().unwrap().iter().filter(|edge| edge["kind"] == "reference");
    references.map(|edge| format!("{}>{}", edge["from"].as_str().unwrap(), edge["to"].as_str().unwrap())).collect()
}

#[test]
fn a_node_waits_for_the_attributes_behind_the_part_of_a_property_that_it_reads() {
    let run = compile(&v1("\
node_types:
  Box:
    properties: {one: {type: string, required: false}, all: {type: map, entry_schema: string, required: false}}
    attributes: {ip: {type: string}}
topology_template:
  node_templates:
    far: {type: Box, properties: {one: {concat: [get_property: [near, one], ':80']}}}
    near: {type: Box, properties: {one: {get_property: [copy, all, db]}}}
    own: {type: Box, properties: {one: {get_property: [proxy, all, own]}}}
    known: {type: Box, properties: {one: {get_property: [copy, all, name]}}}
    copy: {type: Box, properties: {all: {get_property: [proxy, all]}}}
    proxy: {type: Box, properties: {all: {name: x, db: {get_attribute: [db, ip]}, own: {get_attribute: [SELF, ip]}}}}
    db: {type: Box}"));
    let told = run.clean().resolve(state("nodes: {db: {attributes: {ip: 10.0.0.1}}}"));
    for run in [&run, &told] {
        assert_eq!(references(run), ["far>db", "near>db", "own>proxy", "copy>proxy", "copy>db", "proxy>db"]);
    }
}

#[test]
fn an_optional_requirement_that_is_left_out_reads_as_null() {
    let run = service(
        "  node_templates: {client: {type: Client}, chosen: {type: Client, directives: [select]}}
  outputs:
    one: {value: {$get_property: [client, RELATIONSHIP, uses, TARGET, name]}}
    all: {value: {$get_property: [client, RELATIONSHIP, uses, ALL, TARGET, name]}}
    open: {value: {$get_property: [chosen, RELATIONSHIP, uses, ALL, TARGET, name]}}",
    );
    assert_eq!([run.clean().at("/outputs/one/value"), run.at("/outputs/all/value")], [json!(null), json!([])]);
    assert_eq!(run.at("/outputs/open/value/$call"), "get_property");
    let run = compile(&v1("\
topology_template:
  node_templates: {vm: {type: Compute}}
  outputs: {size: {value: {get_property: [vm, local_storage, size]}}}"));
    assert_eq!(run.clean().at("/outputs/size/value"), json!(null));
}

#[test]
fn a_path_follows_each_relationship_of_a_counted_requirement() {
    let reading = |path: &str| {
        service(&format!(
            "  inputs: {{n: {{type: integer}}}}
  node_templates:
    server: {{type: Server, count: 2}}
    client: {{type: Client, requirements: [uses: {{node: server, count: {{$get_input: n}}}}]}}
  outputs: {{read: {{value: {{$get_property: [client, RELATIONSHIP, uses, {path}]}}}}}}"
        ))
    };
    let read = |path, n| reading(path).clean().resolve(Options::new().input("n", n)).at("/outputs/read/value");
    assert_eq!(read("ALL, TARGET, name", "2"), json!(["server", "server"]));
    assert_eq!([read("1, TARGET, name", "2"), read("0, TARGET, name", "0")], [json!("server"), json!(null)]);
    reading("ALL, TARGET, nmae").check(expect![[r#"
        main.yaml:16:85: error[unknown-property]: `server`, a `Server`, has no property `nmae`
          help: did you mean `name`?
    "#]]);
}

#[test]
fn a_relationship_template_that_is_used_once_has_that_relationship_s_state() {
    let run = compile(&v1("\
relationship_types: {Peers: {derived_from: DependsOn, attributes: {session: {type: string}}}}
topology_template:
  relationship_templates: {peers: {type: Peers}}
  node_templates:
    east: {type: Compute}
    west: {type: Compute, requirements: [dependency: {node: east, relationship: peers}]}
  outputs: {session: {value: {get_attribute: [peers, session]}}}"));
    let told = run.clean().resolve(state("nodes: {west: {relationships: {dependency: [attributes: {session: s1}]}}}"));
    assert_eq!(told.clean().at("/outputs/session/value"), "s1");
}

#[test]
fn a_mapped_requirement_leads_to_the_target_of_the_substituted_node() {
    let main = v2("\
imports: [inner.yaml]
service_template:
  node_templates:
    a: {type: Disk, properties: {size: 1}}
    b: {type: Disk, properties: {size: 2}}
    c: {type: Disk, properties: {size: 3}}
    d: {type: Disk, properties: {size: 4}}
    store: {type: Store, directives: [substitute], requirements: [disk: a, disk: b, disk: c, disk: d]}");
    let inner = v2("\
capability_types: {Space: {}}
relationship_types: {Fills: {properties: {id: {type: string, required: false}}}}
node_types:
  Disk: {properties: {size: {type: integer, default: 0}}, attributes: {id: {type: string}}, capabilities: {space: Space}}
  User: {requirements: [disk: {capability: Space, relationship: Fills}]}
  Store: {derived_from: User, requirements: [disk: {count_range: [1, 4]}]}
service_template:
  substitution_mappings:
    node_type: Store
    requirements: [disk: [first, disk], disk: chosen, {[disk, UNBOUNDED]: [rest, disk]}]
  node_templates:
    first:
      type: User
      requirements: [disk: {relationship: {properties: {id: {$get_attribute: [SELF, TARGET, id]}}}}]
    chosen: {type: Disk, directives: [select]}
    rest: {type: User}
  outputs:
    sizes:
      value:
      - $get_property: [first, RELATIONSHIP, disk, TARGET, size]
      - $get_property: [chosen, size]
      - $get_property: [rest, RELATIONSHIP, disk, ALL, TARGET, size]");
    let run = compile_files(&[("main.yaml", &main), ("inner.yaml", &inner)], Options::new());
    assert_eq!(run.clean().at("/nodes/store/nested/outputs/sizes/value"), json!([1, 2, [3, 4]]));
    let told = run.resolve(state("nodes: {a: {attributes: {id: sda}}}"));
    assert_eq!(told.clean().at("/nodes/store/nested/nodes/first/requirements/0/relationship/properties/id"), "sda");
    assert_eq!(compile(&inner).clean().at("/outputs/sizes/value/2/$call"), "get_property");
}

#[test]
fn a_property_that_is_mapped_straight_to_a_node_s_is_passed() {
    let main = v1("\
imports: [inner.yaml]
topology_template:
  inputs: {size: {type: scalar-unit.size}}
  node_templates: {cache: {type: Cache, directives: [substitute], properties: {port: 11, size: {get_input: size}}}}");
    let inner = v1("\
node_types:
  Cache:
    properties: {port: {type: integer}, size: {type: scalar-unit.size}, word: {type: string, required: false}}
topology_template:
  substitution_mappings:
    node_type: Cache
    properties: {port: [db, port], word: [db, root_password], size: [vm, host, mem_size]}
  node_templates:
    vm: {type: Compute}
    db: {type: DBMS, properties: {port: 1, root_password: own}, requirements: [host: vm]}");
    let run = compile_files(&[("main.yaml", &main), ("inner.yaml", &inner)], Options::new());
    let nodes = run.clean().resolve(Options::new().input("size", "2 kB")).clean().at("/nodes/cache/nested/nodes");
    assert_eq!(nodes["db"]["properties"], json!({"port": 11, "root_password": "own"}));
    assert_eq!(nodes["vm"]["capabilities"]["host"]["properties"]["mem_size"], json!({"$scalar": 2000, "unit": "B"}));
}

#[test]
fn a_mapping_joins_capabilities_and_requirements_of_like_types() {
    compile(&v1("\
node_types: {Store: {capabilities: {api: Endpoint, any: Endpoint}, requirements: [peer: Endpoint]}}
topology_template:
  substitution_mappings:
    node_type: Store
    capabilities: {api: [vm, os], any: [vm, endpoint]}
    requirements: {peer: [vm, local_storage]}
  node_templates: {vm: {type: Compute}}"))
    .check(expect![[r#"
        main.yaml:6:30: warning[type-mismatch]: `os` is a `tosca.capabilities.OperatingSystem`, so it cannot stand for a `tosca.capabilities.Endpoint`
          help: map a capability of that type, or of one derived from it
        main.yaml:7:31: warning[type-mismatch]: `local_storage` needs a `tosca.capabilities.Attachment`, but what is mapped to it asks for a `tosca.capabilities.Endpoint`
          help: map requirements that ask for the same type of capability
    "#]]);
}

#[test]
fn a_path_back_waits_for_a_requirement_that_has_more_candidates_than_it_lists() {
    let servers: String = (0..30).map(|n| format!("    s{n}: {{type: Server}}\n")).collect();
    let run = service(&format!(
        "  node_templates:
{servers}    client: {{type: Client, requirements: [trusts: {{optional: true}}]}}
  outputs: {{names: {{value: {{$get_property: [s29, CAPABILITY, secure, RELATIONSHIP, ALL, SOURCE, name]}}}}}}"
    ));
    assert_eq!(run.clean().at("/outputs/names/value/$call"), "get_property");
}

#[test]
fn an_edge_through_a_property_rests_on_the_conditions_in_it() {
    let run = compile(&v2("\
node_types: {Box: {properties: {on: {type: boolean, required: false}}, attributes: {up: {type: boolean}}}}
service_template:
  inputs: {always: {type: boolean}}
  node_templates:
    app: {type: Box, properties: {on: {$get_property: [proxy, on]}}}
    proxy: {type: Box, properties: {on: {$or: [$get_input: always, $get_attribute: [db, up]]}}}
    db: {type: Box}"));
    let edges = |always| references(run.clean().resolve(Options::new().input("always", always)).clean());
    assert_eq!(edges("false"), ["app>db", "proxy>db"]);
    assert_eq!(edges("true"), [""; 0]);
}
