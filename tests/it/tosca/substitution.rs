//! Services that stand in for a node, and their mappings.

use expect_test::expect;
use serde_json::json;
use toscac::Options;

use crate::sandbox::Sandbox;
use crate::support::{check, compile_files, state};
use crate::tosca::targets::{TYPES, service};
use crate::tosca::v2;

#[test]
fn mappings_reach_into_capabilities_and_relationships() {
    let main = v2("\
imports: [types.yaml, inner.yaml]
service_template:
  node_templates:
    shelf: {type: Shelf}
    cart:
      type: Cart
      directives: [substitute]
      capabilities: {room: {properties: {size: 2 kB}}}
      requirements: [{place: shelf}, {place: {node: shelf, relationship: {properties: {rank: 7}}}}]
  outputs:
    used: {value: {$get_attribute: [cart, CAPABILITY, room, used]}}
    cost: {value: {$get_attribute: [cart, RELATIONSHIP, place, 1, cost]}}
");
    let inner = v2("\
imports: [types.yaml]
service_template:
  inputs: {space: {type: Size}, ranks: {type: list, entry_schema: integer}}
  substitution_mappings:
    node_type: Cart
    properties: {[CAPABILITY, room, size]: space, [RELATIONSHIP, place, ALL, rank]: ranks}
    attributes: {[CAPABILITY, room, used]: taken, [RELATIONSHIP, place, ALL, cost]: costs}
    requirements: [{place: [part, place]}, {place: [left, right]}]
  node_templates:
    part: {type: Box}
    left: {type: Shelf, directives: [select]}
    right: {type: Safe, directives: [select]}
  outputs: {taken: {value: 5}, costs: {value: {$get_input: ranks}}}
");
    let run =
        compile_files(&[("main.yaml", &main), ("types.yaml", &v2(TYPES)), ("inner.yaml", &inner)], Options::new());
    for run in [&run, &run.resolve(Options::new())] {
        assert_eq!(run.clean().at("/nodes/cart/nested/inputs/space/value"), json!({"$scalar": 2000, "unit": "B"}));
        assert_eq!([run.at("/outputs/used/value"), run.at("/outputs/cost/value")], [5, 7]);
        assert_eq!(run.at("/nodes/cart/nested/nodes/part/requirements/0/node"), json!(null));
    }
}

#[test]
fn mappings_name_what_the_node_has_and_take_no_more() {
    check(
        &service(
            "    a: {type: Box}
    b: {type: Box}
    shelf: {type: Shelf}
  substitution_mappings:
    node_type: Cart
    properties: {[CAPABILITY, room, sise]: size, [TARGET, size]: size}
    requirements:
    - place: [a, place]
    - place: [b, place]
    - place: shelf
    - [place, many]: [a, place]",
        ),
        expect![[r#"
            main.yaml:22:37: error[unknown-property]: `Room` has no property `sise`
              help: did you mean `size`?
            main.yaml:22:50: error[bad-path]: this path leads to no property of the node
              help: write `[CAPABILITY, capability, name]` or `[RELATIONSHIP, requirement, index, name]`
            main.yaml:25:7: warning[requirement-count]: the service needs 2 of `place`, but `Cart` may have only 1
              help: change the mappings, or the `count_range` of the definition
            main.yaml:26:7: warning[requirement-count]: the mappings take 3 of `place`, but `Cart` has at most 2
              help: change the mappings, or the `count_range` of the definition
            main.yaml:26:14: warning[unfit-target]: `shelf` is no node to select, so no requirement can be mapped to it
              help: give it `directives: [select]`, or name one of its requirements
            main.yaml:27:7: error[wrong-shape]: a requirement is mapped by its name, or by its name and a count
              help: write it like `[name, 2]` or `[name, UNBOUNDED]`
        "#]],
    );
}

#[test]
fn a_package_offers_its_other_definitions() {
    let meta = "CSAR-Version: 2.0\nCreated-By: me\nEntry-Definitions: main.yaml\nOther-Definitions: inner.yaml\n";
    let main = v2(
        "imports: [types.yaml]\nservice_template: {node_templates: {unit: {type: Shelf, directives: [substitute]}}}",
    );
    let inner = v2("\
imports: [types.yaml]
service_template: {substitution_mappings: {node_type: Shelf}, node_templates: {vault: {type: Safe}}}");
    let sandbox = Sandbox::with(&[
        ("app/TOSCA.meta", meta),
        ("app/main.yaml", &main),
        ("app/types.yaml", &v2(TYPES)),
        ("app/inner.yaml", &inner),
    ]);
    let ir: serde_json::Value = serde_json::from_str(&sandbox.run("compile app").clean().stdout).unwrap();
    assert_eq!(ir["nodes"]["unit"]["nested"]["nodes"]["vault"]["type"], "Safe");
}

#[test]
fn the_older_spelling_of_the_directive_substitutes_too() {
    let main = "\
tosca_definitions_version: tosca_simple_yaml_1_2
imports: [inner.yaml]
topology_template: {node_templates: {pool: {type: Compute, directives: [substitutable]}}}";
    let inner = "\
tosca_definitions_version: tosca_simple_yaml_1_2
topology_template: {substitution_mappings: {node_type: Compute}, node_templates: {one: {type: Compute}}}";
    let run = compile_files(&[("main.yaml", main), ("inner.yaml", inner)], Options::new());
    assert_eq!(run.clean().at("/nodes/pool/nested/nodes/one/type"), "tosca.nodes.Compute");
}

#[test]
fn mappings_join_like_types_and_leave_met_requirements_alone() {
    check(
        &v2("\
capability_types: {Power: {}}
node_types:
  Wall: {capabilities: {mains: Power}}
  Lamp:
    properties: {watts: {type: integer, default: 5}}
    attributes: {hours: {type: float}}
    requirements: [plug: {capability: Power, count_range: [1, 1]}]
service_template:
  inputs: {watts: {type: string}}
  outputs: {hours: {type: boolean, value: true}}
  substitution_mappings:
    {node_type: Lamp, properties: {watts: watts}, attributes: {hours: hours}, requirements: [plug: [bulb, plug]]}
  node_templates: {wall: {type: Wall}, bulb: {type: Lamp, requirements: [plug: wall]}}
"),
        expect![[r#"
            main.yaml:13:43: warning[type-mismatch]: `watts` is an integer, but is mapped to `watts`, which is a string
              help: give both the same type
            main.yaml:13:71: warning[type-mismatch]: `hours` is a boolean, but is mapped to `hours`, which is a float
              help: give both the same type
            main.yaml:13:107: warning[requirement-count]: `plug` of `bulb` has its targets within this service
              help: map only a requirement that is left without a target
        "#]],
    );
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
