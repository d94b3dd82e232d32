//! A narrower type for a capability, a relationship or an interface keeps both its own words and the refinements.

use expect_test::expect;
use serde_json::json;

use crate::support::{check, compile};
use crate::tosca::v2;

const ROOMS: &str = "\
capability_types:
  Room: {properties: {size: {type: integer}, floor: {type: integer}}}
  Cell:
    derived_from: Room
    properties: {size: {validation: {$less_than: [$value, 10]}}, floor: {value: 0}}
node_types:
  House:
    capabilities:
      room: {type: Room, properties: {size: {default: 4, validation: {$greater_than: [$value, 1]}}, floor: {default: 2}}}
  Jail: {derived_from: House, capabilities: {room: Cell}}
";

#[test]
fn a_refined_default_stays_unless_the_narrower_type_fixes_the_value() {
    let run = compile(&v2(&format!("{ROOMS}service_template: {{node_templates: {{jail: {{type: Jail}}}}}}")));
    assert_eq!(run.clean().at("/nodes/jail/capabilities/room/properties"), json!({"size": 4, "floor": 0}));
}

#[test]
fn the_rules_of_both_hold() {
    let service = "\
service_template:
  node_templates:
    small: {type: Jail, capabilities: {room: {properties: {size: 1}}}}
    large: {type: Jail, capabilities: {room: {properties: {size: 10}}}}
";
    check(
        &v2(&format!("{ROOMS}{service}")),
        expect![[r#"
        main.yaml:14:66: error[constraint-violated]: property `size`: `1` must be greater than `1`
          note: main.yaml:10:70: the rule is here
        main.yaml:15:66: error[constraint-violated]: property `size`: `10` must be less than `10`
          note: main.yaml:6:37: the rule is here
    "#]],
    );
}

#[test]
fn an_implemented_operation_gains_the_inputs_of_a_narrower_interface() {
    let run = compile(&v2("\
interface_types:
  Run: {operations: {start: {}}}
  Race: {derived_from: Run, operations: {start: {inputs: {laps: {type: integer, default: 3}}}}}
node_types:
  Runner: {interfaces: {go: {type: Run, operations: {start: 'https://example.org/run.sh'}}}}
  Racer: {derived_from: Runner, interfaces: {go: {type: Race}}}
service_template: {node_templates: {racer: {type: Racer}}}
"));
    let start = run.clean().at("/nodes/racer/interfaces/go/operations/start");
    assert_eq!(start["implementation"]["primary"], "https://example.org/run.sh");
    assert_eq!(start["inputs"], json!({"laps": 3}));
}

#[test]
fn an_assigned_relationship_keeps_its_implementation_beside_the_definition_s_inputs() {
    let run = compile(
        "\
tosca_definitions_version: tosca_simple_yaml_1_3
relationship_types:
  Dials: {derived_from: ConnectsTo, interfaces: {Configure: {operations: {add_target: 'https://example.org/dial.sh'}}}}
node_types:
  Phone:
    derived_from: tosca.nodes.Root
    requirements:
      - line:
          capability: tosca.capabilities.Endpoint
          relationship: {type: ConnectsTo, interfaces: {Configure: {inputs: {tries: {type: integer, default: 3}}}}}
topology_template:
  node_templates:
    exchange: {type: Compute}
    phone: {type: Phone, requirements: [line: {node: exchange, relationship: Dials}]}
",
    );
    let operation =
        run.clean().at("/nodes/phone/requirements/0/relationship/interfaces/Configure/operations/add_target");
    assert_eq!(operation["implementation"]["primary"], "https://example.org/dial.sh");
    assert_eq!(operation["inputs"], json!({"tries": 3}));
}
