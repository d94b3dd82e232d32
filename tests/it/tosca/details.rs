//! What a TOSCA source says beside its values has a place in the IR, and keeps it through `resolve`.

use serde_json::json;
use toscac::Options;

use crate::support::{Run, compile};
use crate::tosca::{strictly, v2};

/// Asserts what stands at each pointer, before and after `resolve`.
#[track_caller]
fn check_kept(run: &Run, expected: serde_json::Value) {
    let (ir, resolved) = (run.clean().ir(), run.resolve(Options::new()).clean().ir());
    for (pointer, value) in expected.as_object().unwrap() {
        assert_eq!(ir.pointer(pointer), Some(value), "at {pointer}");
    }
    assert_eq!(resolved, ir);
}

#[test]
fn a_type_keeps_what_it_inherits_and_what_its_definitions_say() {
    let run = compile(&v2("\
artifact_types:
  Archive: {mime_type: application/zip, file_ext: [zip]}
  Jar: {derived_from: Archive, file_ext: [jar]}
capability_types: {Port: {}}
data_types: {Limit: {description: a bound, properties: {most: {type: integer, description: inclusive}}}}
node_types:
  Base:
    properties: {limit: {type: Limit, description: how many, metadata: {since: 1}}}
    capabilities: {port: {type: Port, description: the door}}
    requirements: [{peer: {capability: Port, description: a friend}}]
  App: {derived_from: Base, properties: {limit: {default: {most: 3}, status: new, metadata: {since: 2}}}}
service_template:
  node_templates: {app: {type: App, artifacts: {code: {type: Jar, file: 'https://example.org/a.jar'}}}}
"));
    let parts = json!({
        "properties": {"limit": {"description": "how many", "status": "new", "metadata": {"since": 2}}},
        "capabilities": {"port": {"description": "the door"}},
        "requirements": {"peer": {"description": "a friend"}},
    });
    check_kept(
        &run,
        json!({
            "/types/Jar/mime_type": "application/zip",
            "/types/Jar/file_ext": ["jar"],
            "/types/App/details": parts,
            "/types/Limit/description": "a bound",
            "/types/Limit/details/properties/most/description": "inclusive",
        }),
    );
}

#[test]
fn the_parts_of_a_service_keep_their_descriptions_and_metadata() {
    let run = compile(&v2("\
capability_types: {Port: {}}
functions: {dice: {description: rolls, signatures: [{result: integer}]}}
node_types: {App: {capabilities: {port: Port}, requirements: [{peer: Port}]}}
service_template:
  node_templates:
    a: {type: App, capabilities: {port: {description: open}}}
    b: {type: App, requirements: [{peer: {node: a, metadata: {hops: 1}}}]}
  outputs: {roll: {value: $dice, description: luck, metadata: {sides: 6}}}
  workflows: {run: {steps: {first: {target: a, activities: [], description: begin}}}}
  substitution_mappings: {node_type: App, description: a pair}
"));
    check_kept(
        &run,
        json!({
            "/nodes/a/capabilities/port/details": {"description": "open"},
            "/nodes/b/requirements/0/details": {"metadata": {"hops": 1}},
            "/outputs/roll/details": {"metadata": {"sides": 6}},
            "/workflows/run/steps/first/details": {"description": "begin"},
            "/substitution_mappings/details": {"description": "a pair"},
            "/functions/dice/0/details": {"description": "rolls"},
        }),
    );
}

#[test]
fn an_operation_lists_the_parameters_that_nothing_binds() {
    let run = compile(&v2("\
interface_types:
  Life:
    inputs: {mode: {type: string, required: false}, level: {type: integer, default: 1}}
    operations: {start: {outputs: {pid: {type: integer}, log: {type: string, description: its path}}}}
node_types: {App: {attributes: {pid: {type: integer}}, interfaces: {life: {type: Life}}}}
service_template:
  node_templates:
    app: {type: App, interfaces: {life: {operations: {start: {metadata: {a: 1}, outputs: {pid: [SELF, pid]}}}}}}
"));
    let details = json!({
        "metadata": {"a": 1},
        "inputs": {"mode": {"type": "string", "required": false}},
        "outputs": {"log": {"description": "its path", "type": "string", "required": true}},
    });
    check_kept(&run, json!({"/nodes/app/interfaces/life/operations/start/details": details}));
}

#[test]
fn a_schema_constraint_is_left_to_the_orchestrator() {
    let run = compile(
        "\
tosca_definitions_version: tosca_simple_yaml_1_3
data_types: {Event: {derived_from: json, constraints: [schema: any]}}
topology_template:
  inputs: {event: {type: Event, default: '[]', constraints: [schema: '{\"type\": \"object\"}']}}
",
    );
    check_kept(&run, json!({"/inputs/event/details": {"external-schema": r#"{"type": "object"}"#}}));
    check_kept(&run, json!({"/types/Event/details": {"external-schema": "any"}}));
}

#[test]
fn the_filter_of_a_node_to_select_folds_all_but_that_node() {
    let run = compile(&v2("\
node_types: {Disk: {properties: {size: {type: integer}}}}
service_template:
  inputs: {least: {type: integer}}
  node_templates:
    disk:
      type: Disk
      directives: [select]
      node_filter: {$greater_than: [{$get_property: [SELF, size]}, {$get_input: least}]}
"));
    assert_eq!(run.clean().at("/needs/inputs/0/name"), "least");
    let filter = run.resolve(Options::new().input("least", "8")).clean().at("/nodes/disk/filter/args");
    assert_eq!([&filter[0]["args"], &filter[1]], [&json!(["SELF", "size"]), &json!(8)]);
}

#[test]
fn every_entity_takes_a_description_and_metadata() {
    let run = strictly(
        "\
capability_types: {Port: {}}
relationship_types: {Uses: {}}
interface_types: {Life: {operations: {start: {metadata: {a: 1}}}}}
node_types:
  App:
    properties: {tags: {type: list, required: false, entry_schema: {type: string, metadata: {a: 1}}}}
    capabilities: {port: Port}
    requirements: [{peer: {capability: Port, relationship: Uses}}]
    interfaces: {life: {type: Life}}
service_template:
  node_templates:
    a: {type: App, capabilities: {port: {description: open}}, interfaces: {life: {metadata: {a: 1}}}}
    b: {type: App, requirements: [{peer: {node: a, description: near, relationship: {description: fast}}}]}
",
    );
    assert_eq!(run.clean().at("/nodes/b/requirements/0/relationship/description"), "fast");
}
