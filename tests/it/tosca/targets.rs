//! What a requirement asks of its target.

use expect_test::expect;
use serde_json::json;
use toscac::Options;

use crate::support::{check, compile, compile_with};
use crate::tosca::v2;

pub const TYPES: &str = "\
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

pub fn service(nodes: &str) -> String {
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
