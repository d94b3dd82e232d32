//! What a deployer reads and reports: `needs`, operations, workflows and run-time state.

use expect_test::expect;
use serde_json::{Value, json};
use toscac::{Options, Source};

use crate::support::{Run, compile, compile_files, compile_with, state};

const SHOP: &str = "\
tosca_definitions_version: tosca_simple_yaml_1_3
relationship_types:
  Link:
    derived_from: tosca.relationships.ConnectsTo
    attributes: {token: {type: string}}
node_types:
  Db:
    derived_from: tosca.nodes.Root
    attributes: {limits: {type: map}, peer: {type: string}}
    capabilities: {sql: tosca.capabilities.Endpoint}
  Web:
    derived_from: tosca.nodes.Root
    requirements:
      - db: {capability: tosca.capabilities.Endpoint, relationship: Link}
topology_template:
  inputs:
    region: {type: string}
  node_templates:
    db:
      type: Db
      artifacts: {dump: {type: tosca.artifacts.File, file: dump.sql}}
      interfaces:
        Standard:
          operations:
            create:
              implementation: {primary: run.sh, dependencies: [dump.sql], timeout: 5}
              outputs: {port: [SELF, sql, port], rows: [SELF, limits, rows]}
            start: {implementation: run.sh, outputs: {users: [SELF, limits, users]}}
    web:
      type: Web
      requirements:
        - db:
            node: db
            relationship:
              type: Link
              interfaces:
                Configure:
                  operations:
                    add_target:
                      implementation: run.sh
                      outputs: {token: [SELF, token], me: [TARGET, peer]}
  outputs:
    port: {value: {get_attribute: [db, sql, port]}}
    limits: {value: {get_attribute: [db, limits]}}
    peer: {value: {get_attribute: [db, peer]}}
    token: {value: {get_attribute: [web, db, token]}}
    log: {value: {get_operation_output: [db, Standard, create, log]}}
    dump: {value: {get_artifact: [db, dump]}}
";

fn shop(options: Options) -> Run {
    compile_files(&[("main.yaml", SHOP), ("run.sh", "true\n"), ("dump.sql", "")], options)
}

/// The outputs that are known.
fn outputs(run: &Run) -> Value {
    let all = run.clean().at("/outputs");
    let values = all.as_object().unwrap().iter().map(|(name, output)| (name.clone(), output["value"].clone()));
    values.filter(|(_, value)| value.get("$call").is_none()).collect()
}

/// Each awaited fact as its path in the state.
fn awaited(run: &Run) -> Vec<String> {
    let words = |list: &Value| serde_json::from_value::<Vec<String>>(list.clone()).unwrap();
    let path =
        |fact: &Value| [words(&fact["unit"]), words(&json!([fact["node"]])), words(&fact["path"])].concat().join("/");
    run.at("/needs/attributes").as_array().unwrap().iter().map(path).collect()
}

#[test]
fn an_operation_names_its_files_with_their_digests() {
    let implementation =
        shop(Options::new()).clean().at("/nodes/db/interfaces/Standard/operations/create/implementation");
    assert_eq!([&implementation["timeout"], &implementation["dependencies"]], [&json!(5), &json!(["dump.sql"])]);
    let dump = &implementation["artifacts"]["dump.sql"];
    assert_eq!(dump["path"], "dump.sql");
    assert_eq!(dump["sha256"], "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855");
}

#[test]
fn needs_shrink_to_nothing_as_facts_come_in() {
    let compiled = shop(Options::new());
    assert_eq!(compiled.at("/needs/inputs"), json!([{"unit": [], "name": "region", "required": true}]));
    let all = [
        "db/artifacts/dump",
        "db/attributes/limits",
        "db/attributes/peer",
        "db/capabilities/sql/attributes/port",
        "db/operations/Standard/create/log",
        "web/relationships/db/0/attributes/token",
    ];
    assert_eq!(awaited(&compiled), all);

    let first = compiled.resolve(state(
        "nodes: {db: {artifacts: {dump: /srv/dump}, capabilities: {sql: {attributes: {port: 5432}}},
                      operations: {Standard: {create: {log: ok}}}}}",
    ));
    assert_eq!(outputs(&first), json!({"port": 5432, "log": "ok", "dump": "/srv/dump"}));
    assert_eq!(awaited(&first), [all[1], all[2], all[5]]);

    let rest =
        "nodes: {db: {attributes: {limits: {}, peer: null}}, web: {relationships: {db: [{attributes: {token: t}}]}}}";
    let last = first.resolve(state(rest).input("region", "eu"));
    assert_eq!(last.at("/needs"), json!({"inputs": [], "attributes": []}));
    assert_eq!(
        outputs(&last),
        json!({"port": 5432, "limits": {}, "peer": null, "token": "t", "log": "ok", "dump": "/srv/dump"})
    );
}

#[test]
fn reported_outputs_set_the_attributes_that_they_are_mapped_to() {
    let resolved = shop(Options::new()).resolve(state(
        "nodes:
           db: {operations: {Standard: {create: {port: 1, rows: 2}, start: {users: 3}}}}
           web: {relationships: {db: {0: {operations: {Configure: {add_target: {token: t, me: web}}}}}}}",
    ));
    assert_eq!(outputs(&resolved), json!({"port": 1, "limits": {"rows": 2, "users": 3}, "peer": "web", "token": "t"}));
}

#[test]
fn a_reported_attribute_wins_over_a_mapped_output() {
    let facts =
        "nodes: {db: {capabilities: {sql: {attributes: {port: 2}}}, operations: {Standard: {create: {port: 1}}}}}";
    assert_eq!(outputs(&shop(Options::new()).resolve(state(facts))), json!({"port": 2}));
}

#[test]
fn a_later_state_file_replaces_a_fact_as_a_whole() {
    let first = state("nodes: {db: {attributes: {peer: a}, operations: {Standard: {create: {log: {old: 1}}}}}}");
    let later = Source::memory("later.yaml", "nodes: {db: {operations: {Standard: {create: {log: {new: 2}}}}}}");
    assert_eq!(outputs(&shop(Options::new()).resolve(first.state(later))), json!({"peer": "a", "log": {"new": 2}}));
}

#[test]
fn state_of_the_wrong_form_is_reported_where_it_stands() {
    let facts = "\
nodes:
  db:
    capabilities: {sql: {port: 1}}
    atributes: {}
    operations: {Standard: {create: ok}}
  web: {relationships: {db: {token: t}}}
  wev: {}
";
    shop(Options::new()).resolve(state(facts)).check(expect![[r#"
        state.json:3:26: error[bad-state]: state has no `port` here
          help: it takes a map that may have `attributes`
        state.json:4:5: error[bad-state]: state has no `atributes` here
          help: did you mean `attributes`?
        state.json:5:37: error[bad-state]: this part of the state cannot be a string
          help: write a map
        state.json:6:30: error[bad-state]: state has no `token` here
          help: it takes a list, or a map from positions such as `0`
        state.json:7:3: warning[bad-state]: no node is named `wev`, so its state is not used
          help: did you mean `web`?
    "#]]);
}

#[test]
fn a_fact_must_fit_its_attribute() {
    shop(Options::new())
        .resolve(state("nodes: {db: {operations: {Standard: {create: {port: many}}}}}"))
        .check(expect![[r#"
            main.yaml:43:35: error[bad-state]: the state of attribute `port` does not fit: expected an integer (type `tosca.datatypes.network.PortDef`), but found a string, `many`
        "#]]);
}

#[test]
fn complete_names_every_required_input_that_is_open() {
    let template = "\
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  inputs: {a: {type: string}, b: {type: string, default: x}, c: {type: string, required: false}, d: {type: string}}
";
    compile_with(template, Options::new().complete(true)).check(expect![[r#"
        main.yaml:3:12: error[missing-input]: required inputs are still open: `a`, `d`
          help: give them with `--input` or `--inputs`
    "#]]);
    compile(template).resolve(Options::new().complete(true).input("a", "").input("d", "")).clean();
}

#[test]
fn instances_of_a_counted_node_may_report_one_by_one() {
    let compiled = compile(
        "\
tosca_definitions_version: tosca_2_0
capability_types:
  Port: {attributes: {number: {type: integer}}}
interface_types:
  Standard: {operations: {create: {}}}
node_types:
  Worker:
    attributes: {address: {type: string}}
    capabilities: {http: Port}
    interfaces:
      Standard:
        type: Standard
        operations:
          create:
            outputs: {port: {type: integer, mapping: [SELF, CAPABILITY, http, number]}}
service_template:
  node_templates:
    worker: {type: Worker, count: 2}
  outputs:
    all: {value: {$get_attribute: [worker, ALL, address]}}
    port: {value: {$get_attribute: [worker, 1, CAPABILITY, http, number]}}
",
    );
    let first = compiled.clean().resolve(state(
        "nodes: {worker: {instances: {1: {attributes: {address: b}, operations: {Standard: {create: {port: 81}}}}}}}",
    ));
    assert_eq!(awaited(&first), ["worker/instances/0/attributes/address"]);
    let last = first.resolve(state("nodes: {worker: {instances: [{attributes: {address: a}}]}}"));
    assert_eq!(outputs(&last), json!({"all": ["a", "b"], "port": 81}));
}

#[test]
fn a_nested_unit_needs_and_takes_its_own_state() {
    let outer = "\
heat_template_version: 2021-04-16
resources: {attributes: {type: inner.yaml}}
outputs: {both: {value: {get_attr: [attributes, both]}}}
";
    let inner = "\
heat_template_version: 2021-04-16
resources: {server: {type: OS::Nova::Server, properties: {flavor: f, image: i}}}
outputs: {both: {value: [{get_resource: server}, {get_attr: [server, name]}]}}
";
    let compiled = compile_files(&[("main.yaml", outer), ("inner.yaml", inner)], Options::new());
    assert_eq!(awaited(&compiled), ["attributes/server/attributes/name", "attributes/server/id"]);
    let first = compiled.resolve(state("nodes: {attributes: {nodes: {server: {id: s-1}}}}"));
    let last = first.resolve(state("nodes: {attributes: {nodes: {server: {attributes: {name: n}}}}}"));
    assert_eq!((outputs(&last), awaited(&last)), (json!({"both": ["s-1", "n"]}), Vec::new()));
}

#[test]
fn deploy_runs_an_interface_that_derives_from_standard_and_a_written_workflow_wins() {
    let template = "\
tosca_definitions_version: tosca_simple_yaml_1_3
interface_types:
  Life: {derived_from: tosca.interfaces.node.lifecycle.Standard}
node_types:
  App:
    derived_from: tosca.nodes.Root
    interfaces:
      life: {type: Life, operations: {create: run.sh, delete: run.sh}}
topology_template:
  node_templates:
    app: {type: App}
  workflows:
    undeploy:
      steps:
        forget: {target: app, activities: [set_state: deleted]}
";
    let run = compile_files(&[("main.yaml", template), ("run.sh", "")], Options::new()).resolve(Options::new());
    let create = json!({"call_operation": {"interface": "life", "operation": "create", "inputs": {}}});
    assert_eq!(
        run.at("/workflows/deploy/steps"),
        json!({"app.create": {"target": "app", "activities": [create], "on_success": []}})
    );
    let forget = json!({"target": "app", "activities": [{"set_state": "deleted"}], "on_success": []});
    assert_eq!(run.at("/workflows/undeploy"), json!({"steps": {"forget": forget}}));
}

#[test]
fn a_fact_that_changes_after_it_was_folded_is_an_error() {
    let folded = shop(Options::new()).resolve(state("nodes: {db: {attributes: {peer: a}}}"));
    folded.resolve(state("nodes: {db: {attributes: {peer: a}}}")).clean();
    folded.resolve(state("nodes: {db: {attributes: {peer: b}}}")).check(expect![[r#"
        state.json:1:33: error[bad-state]: the IR has another value for `db.attributes.peer`, and keeps what was folded from that
          help: to compute it anew, resolve an IR that does not have this fact yet
    "#]]);
}

#[test]
fn a_slip_in_a_reported_attribute_warns_but_an_extra_one_does_not() {
    shop(Options::new()).resolve(state("nodes: {db: {attributes: {pere: a, uptime: 9}}}")).check(expect![[r#"
        state.json:1:27: warning[bad-state]: `db` has no attribute `pere`
          help: did you mean `peer`?
    "#]]);
}
