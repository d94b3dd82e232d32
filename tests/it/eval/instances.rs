//! Each instance of a counted node is evaluated at its own address.

use expect_test::expect;
use serde_json::json;
use toscac::Options;

use crate::support::{Run, compile_files, compile_with, state};

const TYPES: &str = "\
tosca_definitions_version: tosca_2_0
node_types:
  Cell: {properties: {slot: {type: integer}}, attributes: {label: {type: integer}, address: {type: string}}}
  Machine: {attributes: {address: {type: string}}}
";
const SERVICE: &str = "\
tosca_definitions_version: tosca_2_0
imports: [types.yaml]
service_template:
  substitution_mappings: {node_type: Cell, properties: {slot: slot}, attributes: {label: label, address: address}}
  inputs: {slot: {type: integer, validation: {$less_than: [$value, 3]}}}
  node_templates: {machine: {type: Machine}}
  outputs:
    label: {type: integer, value: {$product: [{$get_input: slot}, 10]}}
    address: {type: string, value: {$get_attribute: [machine, address]}}
";
const MAIN: &str = "\
tosca_definitions_version: tosca_2_0
imports: [types.yaml, service.yaml]
service_template:
  inputs: {cells: {type: integer}}
  node_templates:
    cell: {type: Cell, count: {$get_input: cells}, directives: [substitute], properties: {slot: $node_index}}
  outputs:
    labels: {value: {$get_attribute: [cell, ALL, label]}}
    addresses: {value: {$get_attribute: [cell, ALL, address]}}
";

fn cells(options: Options) -> Run {
    compile_files(&[("main.yaml", MAIN), ("types.yaml", TYPES), ("service.yaml", SERVICE)], options)
}

#[test]
fn each_instance_has_its_own_service() {
    let two = || Options::new().input("cells", "2");
    for run in [cells(two()), cells(Options::new()).resolve(two())] {
        assert_eq!(run.clean().at("/outputs/labels/value"), json!([0, 10]));
    }
}

#[test]
fn facts_inside_an_instance_are_asked_for_and_kept() {
    let run = cells(Options::new().input("cells", "2"));
    let path = json!(["instances", "1", "nodes", "machine", "attributes", "address"]);
    assert!(
        run.at("/needs/attributes").as_array().unwrap().contains(&json!({"unit": [], "node": "cell", "path": path}))
    );
    let address = |index, address| {
        state(&format!(
            "nodes: {{cell: {{instances: {{'{index}': {{nodes: {{machine: {{attributes: {{address: {address}}}}}}}}}}}}}}}"
        ))
    };
    let resolved = run.resolve(address(1, "b")).resolve(address(0, "a"));
    assert_eq!(resolved.clean().at("/outputs/addresses/value"), json!(["a", "b"]));
}

#[test]
fn a_service_refuses_what_one_instance_passes() {
    cells(Options::new().input("cells", "4")).check(expect![[r#"
        main.yaml:6:97: error[constraint-violated]: input `slot`: `3` must be less than `3`
          note: service.yaml:5:46: the rule is here
    "#]]);
}

#[test]
fn an_index_past_the_end_of_a_list_is_found_whenever_the_list_is_given() {
    let template = "\
tosca_definitions_version: tosca_2_0
node_types: {Rack: {properties: {room: {type: string}}}}
service_template:
  inputs: {rooms: {type: list, entry_schema: string}}
  node_templates:
    rack: {type: Rack, count: 2, properties: {room: {$get_input: [rooms, $node_index]}}}
";
    let rooms = |list| Options::new().input("rooms", list);
    compile_with(template, rooms("[a, b]")).clean();
    compile_with(template, rooms("[a]")).check(expect![[r#"
        main.yaml:6:74: error[bad-path]: the list has no item `1`
          help: indexes count from 0, so its last is 0
    "#]]);
    compile_with(template, Options::new()).resolve(rooms("[a]")).check(expect![[r#"
        main.yaml:6:66: error[bad-path]: the list has no item `1`
          help: indexes count from 0, so its last is 0
    "#]]);
}

#[test]
fn a_list_that_is_too_short_for_many_instances_is_one_fault_also_where_folding_drops_the_call() {
    let template = "\
tosca_definitions_version: tosca_2_0
node_types: {Rack: {properties: {size: {type: integer}}}}
service_template:
  inputs: {rooms: {type: list, entry_schema: string}}
  node_templates:
    rack: {type: Rack, count: 30, properties: {size: {$length: [[{$get_input: [rooms, $node_index]}]]}}}
";
    let rooms = || Options::new().input("rooms", "[a]");
    for run in [compile_with(template, rooms()), compile_with(template, Options::new()).resolve(rooms())] {
        assert_eq!(Vec::from_iter(run.0.diagnostics().iter().map(|found| found.code)), ["bad-path"]);
    }
}

#[test]
fn a_slip_in_the_state_of_an_instance_warns() {
    let facts = state("nodes: {cell: {instances: [{nodes: {machin: {}}}]}}");
    assert!(cells(Options::new().input("cells", "1")).resolve(facts).diagnostics().contains("did you mean `machine`?"));
}

#[test]
fn a_fact_of_one_instance_cannot_replace_a_folded_one_of_all() {
    let all = state("nodes: {cell: {nodes: {machine: {attributes: {address: a}}}}}");
    let one = state("nodes: {cell: {instances: [{nodes: {machine: {attributes: {address: b}}}}]}}");
    cells(Options::new().input("cells", "1")).resolve(all).resolve(one).check(expect![[r#"
        state.json:1:15: error[bad-state]: the IR has another value for `cell[0]/machine.attributes.address`, and keeps what was folded from that
          help: to compute it anew, resolve an IR that does not have this fact yet
    "#]]);
}

#[test]
fn the_nodes_of_a_service_are_checked_for_each_instance() {
    let types = TYPES
        .replace("Machine: {", "Machine: {properties: {bay: {type: integer, validation: {$less_than: [$value, 1]}}}, ");
    let service = SERVICE.replace("{type: Machine}", "{type: Machine, properties: {bay: {$get_input: slot}}}");
    let files = [("main.yaml", MAIN), ("types.yaml", &types), ("service.yaml", &service)];
    compile_files(&files, Options::new().input("cells", "1")).clean();
    compile_files(&files, Options::new().input("cells", "2")).check(expect![[r#"
        service.yaml:6:63: error[constraint-violated]: property `bay`: `1` must be less than `1`
          note: types.yaml:4:59: the rule is here
          via: main.yaml:6:5: nested in `cell[1]`
    "#]]);
}
