//! TOSCA 2.0's rules for the targets of requirements (§8, §14) and for substitution (§15, §17).

use expect_test::expect;
use serde_json::json;
use toscac::Options;

use crate::sandbox::Sandbox;
use crate::support::{check, compile, compile_files, compile_with};
use crate::tosca::standard::v2;

const TYPES: &str = "\
data_types: {Size: {derived_from: scalar, data_type: integer, units: {B: 1, kB: 1000}}}
capability_types:
  Room: {properties: {size: {type: Size, required: false}}, attributes: {used: {type: integer}}}
relationship_types:
  Fills: {properties: {rank: {type: integer, default: 0}}, attributes: {cost: {type: integer}}}
  Locks: {derived_from: Fills, valid_target_node_types: [Safe]}
node_types:
  Shelf: {capabilities: {room: Room}}
  Safe: {capabilities: {room: {type: Room, valid_source_node_types: [Gem], valid_relationship_types: [Locks]}}}
  Box: {requirements: [{place: {capability: Room, relationship: Fills, count_range: [1, 2]}}]}
  Gem: {derived_from: Box}
  Cart: {derived_from: Box, capabilities: {room: Room}}
";

fn service(nodes: &str) -> String {
    v2(&format!(
        "{TYPES}service_template:\n  inputs: {{n: {{type: integer}}, size: {{type: Size}}}}\n  node_templates:\n{nodes}"
    ))
}

#[test]
fn lists_of_valid_types_narrow_a_match() {
    let run = compile(&service(
        "    shelf: {type: Shelf}
    hidden: {type: Shelf, capabilities: {room: {directives: [external]}}}
    safe: {type: Safe}
    box: {type: Box}
    loose: {type: Gem}
    locked: {type: Gem, requirements: [{place: {relationship: Locks}}]}
    away: {type: Box, requirements: [{place: {directives: [external]}}]}",
    ));
    let targets =
        ["box", "loose", "locked", "away"].map(|name| run.clean().at(&format!("/nodes/{name}/requirements/0/node")));
    assert_eq!(json!(targets), json!(["shelf", "shelf", "safe", null]));
}

#[test]
fn a_filter_picks_the_same_target_whenever_its_input_is_bound() {
    let text = service(
        "    big: {type: Shelf, capabilities: {room: {properties: {size: 4 kB}}}}
    open: {type: Shelf, capabilities: {room: {properties: {size: {$get_input: size}}}}}
    box:
      type: Box
      requirements: [{place: {node_filter: {$greater_than: [{$get_property: [SELF, CAPABILITY, size]}, 2 kB]}}}]",
    );
    let size = || Options::new().input("size", "1 kB");
    for run in [compile_with(&text, size()), compile(&text).resolve(size())] {
        assert_eq!(run.clean().at("/nodes/box/requirements/0/node"), "big");
    }
}

#[test]
fn a_node_that_cannot_answer_one_clause_of_a_filter_is_ruled_out() {
    let run = compile_with(
        "\
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    server: {type: Compute}
    db: {type: DBMS, properties: {port: 80}, requirements: [{host: server}]}
    client:
      type: Compute
      requirements: [{dependency: {node_filter: {properties: [{port: {greater_than: 1}}, {port: {less_than: 99}}]}}}]
",
        Options::new().allow("unknown-property"),
    );
    assert_eq!(run.clean().at("/nodes/client/requirements/0/node"), "db");
}

#[test]
fn a_named_target_is_held_to_the_filter_once_that_can_be_told() {
    let run = compile(&service(
        "    shelf: {type: Shelf, capabilities: {room: {properties: {size: {$get_input: size}}}}}
    box:
      type: Box
      requirements:
      - place: {node: shelf, node_filter: {$greater_than: [{$get_property: [SELF, CAPABILITY, size]}, 2 kB]}}",
    ));
    let fitting = run.clean().resolve(Options::new().input("size", "3 kB"));
    assert_eq!(fitting.clean().at("/nodes/box/requirements/0/filter"), true);
    run.resolve(Options::new().input("size", "1 kB")).check(expect![[r#"
        main.yaml:21:9: warning[unfit-target]: `shelf` does not pass the `node_filter`
          help: name another target
          note: main.yaml:21:59: the filter is here
    "#]]);
}

#[test]
fn allocations_choose_a_target_and_add_up() {
    let run = compile(&service(
        "    small: {type: Shelf, capabilities: {room: {properties: {size: 1 kB}}}}
    big: {type: Shelf, count: 2, capabilities: {room: {properties: {size: 4 kB}}}}
    one: {type: Box, requirements: [{place: {allocation: {size: 2 kB}}}]}
    many: {type: Box, count: {$get_input: n}, requirements: [{place: {node: big, allocation: {size: 2 kB}}}]}",
    ));
    assert_eq!(run.clean().at("/nodes/one/requirements/0/node"), "big");
    assert_eq!(run.at("/nodes/many/requirements/0/allocation/size"), json!({"$scalar": 2000, "unit": "B"}));
    run.resolve(Options::new().input("n", "3")).clean();
    run.resolve(Options::new().input("n", "4")).check(expect![[r#"
        main.yaml:20:63: warning[unfit-target]: the requirements allocate more `size` than `big` has
          help: allocate less, or raise that property of its capability
    "#]]);
}

#[test]
fn computed_counts_and_indexes_keep_to_their_ranges() {
    let run = compile(&service(
        "    shelf: {type: Shelf, count: {$get_input: n}}
    box: {type: Box, requirements: [{place: {node: shelf, count: {$get_input: n}}}]}
    second: {type: Box, requirements: [{place: [shelf, 1]}]}",
    ));
    let with = |count| run.clean().resolve(Options::new().input("n", count));
    with("2").clean();
    with("1").check(expect![[r#"
        main.yaml:19:41: warning[unfit-target]: `shelf` has no instance with this index
          help: an index counts from 0, and stays below the node's `count`
    "#]]);
    with("3").check(expect![[r#"
        main.yaml:18:66: error[constraint-violated]: the value of `count`: `3` must be at most `2`
          note: <command line>:1:1: it reads the value that is given here
    "#]]);
    with("-1").check(expect![[r#"
        main.yaml:17:33: error[constraint-violated]: the value of `count`: `-1` must be at least `0`
          note: <command line>:1:1: it reads the value that is given here
        main.yaml:18:66: error[constraint-violated]: the value of `count`: `-1` must be at least `1`
          note: <command line>:1:1: it reads the value that is given here
    "#]]);
}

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
fn a_match_tries_each_capability_of_a_node() {
    let run = compile(&v2(&format!(
        "{TYPES}  Desk: {{capabilities: {{top: Room, drawer: Room}}}}
service_template:
  node_templates:
    desk: {{type: Desk, capabilities: {{top: {{properties: {{size: 1 B}}}}, drawer: {{properties: {{size: 9 B}}}}}}}}
    box: {{type: Box, requirements: [{{place: {{allocation: {{size: 5 B}}}}}}]}}"
    )));
    assert_eq!(run.clean().at("/nodes/box/requirements/0/capability"), "drawer");
}

#[test]
fn a_requirement_agrees_with_its_relationship_its_node_and_its_parent() {
    check(
        &v2("\
capability_types: {Power: {}, Data: {}}
relationship_types: {Feeds: {valid_capability_types: [Power]}, Private: {valid_source_node_types: [Wall]}}
node_types:
  Wall: {capabilities: {mains: Power, net: Data}}
  Lamp:
    requirements:
    - plug: {capability: Data, relationship: Feeds}
    - spy: {capability: Data, relationship: Private}
    - chain: {capability: Power, node: Lamp}
    - fixed: {capability: mains, node: Wall}
  Torch: {derived_from: Lamp, requirements: [fixed: {capability: net}]}
service_template:
  node_templates:
    wall: {type: Wall}
    lamp: {type: Lamp, requirements: [plug: wall, spy: {node: Wall}]}
"),
        expect![[r#"
            main.yaml:10:7: warning[unfit-target]: `Lamp` has no capability of type `Power`
              help: name a `node` that has the `capability`
            main.yaml:12:66: warning[bad-refinement]: the definition asks for the capability `mains`, which cannot be changed
              help: leave `capability` out
            main.yaml:16:45: warning[unfit-target]: `wall` cannot be the target of `plug`: `Feeds` does not allow this capability
              help: the types that are allowed are `Power`, and those derived from them
            main.yaml:16:51: warning[unfit-target]: `Private` does not allow `lamp` as its source
              help: the types that are allowed are `Wall`, and those derived from them
        "#]],
    );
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
fn an_index_in_a_path_is_not_negative() {
    check(
        &service("    shelf: {type: Shelf}\n  outputs: {a: {$get_property: [shelf, -1, CAPABILITY, room, size]}}"),
        expect![[r#"
            main.yaml:18:40: error[bad-path]: an index cannot be negative
        "#]],
    );
}

#[test]
fn the_relationships_from_a_counted_node_are_not_taken_for_one() {
    let ranks = |count| {
        let nodes = format!(
            "    shelf: {{type: Shelf}}
    box: {{type: Box, {count}requirements: [place: shelf]}}
  outputs: {{ranks: {{$get_property: [shelf, CAPABILITY, room, RELATIONSHIP, ALL, rank]}}}}"
        );
        compile(&service(&nodes)).clean().at("/outputs/ranks/value")
    };
    assert_eq!(ranks(""), json!([0]));
    assert_eq!(ranks("count: 3, ")["$call"], "get_property");
}
