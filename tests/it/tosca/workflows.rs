//! TOSCA's written workflows and triggers, and the attributes that take outputs.

use expect_test::expect;
use serde_json::{Value, json};
use toscac::Options;

use crate::support::{check, compile, compile_with};
use crate::tosca::standard::{strictly, v2};
use crate::tosca::values::v1;

#[test]
fn a_workflow_names_only_what_exists() {
    check(
        "\
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates: {vm: {type: Compute}}
  workflows:
    restart:
      steps:
        halt: {target: vm, activities: [call_operation: Standard.stpo], on_success: [resme]}
        resume: {target: wm, activities: [inline: deplyo]}
",
        expect![[r#"
            main.yaml:7:57: error[unknown-operation]: `vm` has no operation `Standard.stpo`
              help: did you mean `Standard.stop`?
            main.yaml:7:86: error[unknown-step]: this workflow has no step `resme`
              help: did you mean `resume`?
            main.yaml:8:26: error[unknown-node]: no node template or group is named `wm`
              help: did you mean `vm`?
            main.yaml:8:51: error[unknown-workflow]: no workflow is named `deplyo`
              help: did you mean `deploy`?
        "#]],
    );
}

#[test]
fn a_workflow_stores_its_outputs_in_the_service_and_leaves_value_open() {
    strictly(
        "\
node_types: {App: {attributes: {pid: {type: integer}}}}
service_template:
  node_templates: {app: {type: App}}
  workflows:
    run: {precondition: {$equal: [{$value: [pid]}, 1]}, outputs: {good: [app, pid], bad: [ap, pid]}}
",
    )
    .check(expect![[r#"
        main.yaml:6:44: warning[bad-argument]: `$value` has no meaning outside a `validation` clause, so it is left to the orchestrator
          help: use `$get_attribute`
        main.yaml:6:91: error[unknown-node]: no template is named `ap`
          help: did you mean `app`?
    "#]]);
}

#[test]
fn a_step_calls_only_operations_of_its_relationship_or_its_group() {
    check(
        "\
tosca_definitions_version: tosca_simple_yaml_1_3
relationship_types: {Syncs: {derived_from: DependsOn, interfaces: {Standard: {type: Standard}}}}
topology_template:
  node_templates:
    a: {type: Compute}
    b: {type: Compute, requirements: [dependency: {node: a, relationship: Syncs}]}
  groups: {both: {type: Root, members: [a, b]}}
  workflows:
    mend:
      steps:
        link:
          target: b
          target_relationship: dependency
          activities: [call_operation: Standard.start, call_operation: Configure.add_targte]
        all: {target: both, activities: [call_operation: Standard.stop, call_operation: Standard.strat]}
        odd: {target: both, target_relationship: dependency, activities: []}
",
        expect![[r#"
            main.yaml:14:72: warning[unknown-operation]: `dependency` has no operation `Configure.add_targte`
              help: did you mean `Configure.add_target`?
            main.yaml:15:89: warning[unknown-operation]: `both` has no operation `Standard.strat`
              help: did you mean `Standard.start`?
            main.yaml:16:50: warning[misplaced-keyname]: `both` is a group, so it has no relationships
              help: name a node as the `target`
        "#]],
    );
}

#[test]
fn an_inlined_workflow_gets_the_inputs_that_it_defines() {
    check(
        &v2("\
node_types: {App: {}}
service_template:
  node_templates: {app: {type: App}}
  workflows:
    twice:
      steps:
        all:
          target: app
          activities:
          - inline: {workflow: scale, inputs: {size: 2}}
          - inline: {workflow: scale, inputs: {size: big}}
          - inline: {workflow: scale, inputs: {sise: 2}}
          - inline: scale
    scale: {inputs: {size: {type: integer}}}
"),
        expect![[r#"
            main.yaml:12:54: error[type-mismatch]: input `size`: expected an integer, but found a string, `big`
            main.yaml:13:48: warning[unknown-input]: `scale` has no input `sise`
              help: did you mean `size`?
            main.yaml:14:21: warning[missing-input]: `scale` requires a value for `size`
              help: pass it under `inputs`
        "#]],
    );
}

#[test]
fn an_output_is_mapped_to_an_attribute_that_exists() {
    check(
        "\
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    vm:
      type: Compute
      interfaces:
        Standard:
          create:
            outputs:
              deep: [SELF, networks, first, network_name]
              good: [SELF, endpoint, ip_address]
              part: [SELF, endpoint, ip_adress]
              head: [SLEF, state]
              path: [SELF, netwroks, first]
  workflows: {probe: {outputs: {address: [vm, publik_address]}}}
",
        expect![[r#"
            main.yaml:12:38: warning[unknown-attribute]: `tosca.capabilities.Endpoint.Admin` has no attribute `ip_adress`
              help: did you mean `ip_address`?
            main.yaml:13:22: warning[unknown-node]: `SLEF` is neither a keyword nor the name of a template
              help: did you mean `SELF`?
            main.yaml:14:28: warning[unknown-attribute]: `tosca.nodes.Compute` has no attribute `netwroks`
              help: did you mean `networks`?
            main.yaml:15:47: warning[unknown-attribute]: `tosca.nodes.Compute` has no attribute `publik_address`
              help: did you mean `public_address`?
        "#]],
    );
}

#[test]
fn a_trigger_watches_a_node_that_exists() {
    check(
        "\
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates: {server: {type: Compute}}
  policies:
  - heal: {type: Root, triggers: {down: {event: lost, target_filter: {node: sever}, action: [delegate: deploy]}}}
",
        expect![[r#"
            main.yaml:5:77: warning[unknown-node]: no node template or node type is named `sever`
              help: did you mean `server`?
        "#]],
    );
}

#[test]
fn a_call_cannot_change_a_fixed_input() {
    check(
        &v2("\
interface_types: {Life: {operations: {stop: {inputs: {force: {type: boolean, value: false}}}}}}
node_types: {App: {interfaces: {life: {type: Life}}}}
service_template:
  node_templates: {app: {type: App}}
  workflows:
    kill: {steps: {now: {target: app, activities: [call_operation: {operation: life.stop, inputs: {force: true}}]}}}
"),
        expect![[r#"
            main.yaml:7:107: error[fixed-value]: the value of `force` is fixed by its definition
              help: leave it unset, or define it with `default` in place of a fixed value
              note: main.yaml:2:85: it is fixed here
        "#]],
    );
}

#[test]
fn cycles_of_steps_and_of_inlined_workflows_are_reported() {
    check(
        &v1("\
topology_template:
  node_templates: {vm: {type: Compute}}
  workflows:
    ping: {steps: {go: {target: vm, activities: [inline: pong]}}}
    pong: {steps: {go: {target: vm, activities: [inline: {workflow: ping}]}}}
    retry:
      steps:
        try: {target: vm, activities: [call_operation: Standard.start], on_failure: again}
        again: {target: vm, activities: [inline: retry]}
    stuck:
      steps:
        up: {target: vm, activities: [set_state: started], on_success: down}
        down: {target: vm, activities: [set_state: stopped], on_success: up}
"),
        expect![[r#"
            main.yaml:5:58: error[dependency-cycle]: `ping` and `pong` inline each other
              help: this never ends: remove the `inline`
            main.yaml:10:50: warning[dependency-cycle]: `retry` inlines itself
              help: this ends only if a step on the way is passed over
            main.yaml:13:72: warning[dependency-cycle]: `up` and `down` wait for each other
              help: a step starts once all that name it under `on_success` have succeeded, so this never does
        "#]],
    );
}

#[test]
fn groups_that_hold_each_other_warn() {
    let groups = "{east: {type: Zone, members: [west]}, west: {type: Zone, members: [east]}}";
    check(
        &v2(&format!("group_types: {{Zone: {{}}}}\nservice_template: {{node_templates: {{}}, groups: {groups}}}")),
        expect![[r#"
            main.yaml:3:78: warning[dependency-cycle]: `east` and `west` hold each other
              help: remove this member
        "#]],
    );
}

#[test]
fn a_trigger_calls_an_operation_of_its_targets() {
    check(
        &v1("\
topology_template:
  node_templates: {vm: {type: Compute}}
  groups: {all: {type: tosca.groups.Root, members: [vm]}}
  policies:
    - heal:
        type: tosca.policies.Root
        targets: [all]
        triggers: {lost: {event: lost, action: [call_operation: Standard.stop, call_operation: Standard.craete]}}
"),
        expect![[r#"
            main.yaml:9:96: warning[unknown-operation]: `all` has no operation `Standard.craete`
              help: did you mean `Standard.create`?
        "#]],
    );
}

#[test]
fn an_operation_may_have_a_dot_or_the_singular_of_a_keyname_for_its_name() {
    let run = compile(
        "\
tosca_definitions_version: tosca_simple_yaml_1_2
interface_types:
  ops.Care: {derived_from: tosca.interfaces.Root, log.rotate: {}, input: {description: Reads a tape.}}
node_types:
  Host: {interfaces: {care: {type: ops.Care}}}
topology_template:
  node_templates: {host: {type: Host}}
  workflows:
    tidy: {steps: {go: {target: host, activities: [call_operation: ops.Care.log.rotate, call_operation: care.input]}}}
",
    );
    let call = run.clean().at("/workflows/tidy/steps/go/activities/0/call_operation");
    assert_eq!(call, json!({"interface": "care", "operation": "log.rotate", "inputs": {}}));
}

#[test]
fn only_a_relationship_has_ends_and_they_must_have_the_attribute() {
    check(
        &v1("\
topology_template:
  node_templates:
    db: {type: Compute}
    web:
      type: Compute
      interfaces:
        Standard:
          create: {implementation: {primary: run, operation_host: SOURCE}, outputs: {pid: [SOURCE, state]}}
      requirements:
        - dependency:
            node: db
            relationship:
              type: DependsOn
              interfaces:
                Configure:
                  add_source:
                    implementation: {primary: run, operation_host: HOST}
                    outputs: {a: [SOURCE, state], b: [SOURCE, stat], c: [TARGET, endpoint, ip_adress]}
"),
        expect![[r#"
            main.yaml:9:67: warning[unknown-node]: an operation of a node cannot run on `SOURCE`
              help: write `SELF`, `HOST` or `ORCHESTRATOR`
            main.yaml:9:92: warning[bad-path]: an operation of a node cannot map an output to `SOURCE`
              help: write `SELF`
            main.yaml:18:68: warning[unknown-node]: an operation of a relationship cannot run on `HOST`
              help: write `SOURCE`, `TARGET` or `ORCHESTRATOR`
            main.yaml:19:63: warning[unknown-attribute]: `tosca.nodes.Compute` has no attribute `stat`
              help: did you mean `state`?
            main.yaml:19:92: warning[unknown-attribute]: `tosca.capabilities.Endpoint.Admin` has no attribute `ip_adress`
              help: did you mean `ip_address`?
        "#]],
    );
}

/// A call as its name and its arguments, without the types and places.
fn outline(value: &Value) -> Value {
    match value.get("$call") {
        Some(name) => [name].into_iter().chain(value["args"].as_array().unwrap()).map(outline).collect(),
        None => value.clone(),
    }
}

#[test]
fn condition_clauses_become_a_test_and_stay_as_written() {
    let run = compile(&v1("\
topology_template:
  inputs: {wanted: {type: string, default: started}}
  node_templates: {vm: {type: Compute}}
  policies:
    - grow:
        type: tosca.policies.Root
        triggers:
          busy: {event: load, condition: {constraint: [load: [greater_than: 9]], period: 1 m}, action: []}
          vague: {event: load, condition: {constraint: load above 90%}, action: []}
  workflows:
    pause:
      preconditions: [{target: vm, condition: [assert: [state: [equal: {get_input: wanted}]]]}]
      steps:
        halt:
          target: vm
          filter: [or: [state: {equal: started}, not: [tosca_name: [min_length: 2, max_length: 4]]]]
          activities: [call_operation: Standard.stop]
"));
    let run = run.clean().resolve(Options::new().defaults(true));
    let read = |name| json!(["get_attribute", "SELF", name]);
    let (started, length) = (json!(["equal", read("state"), "started"]), json!(["length", read("tosca_name")]));
    assert_eq!(outline(&run.at("/workflows/pause/preconditions/0/test")), started);
    assert_eq!(
        outline(&run.at("/workflows/pause/steps/halt/test")),
        json!(["or", started, ["not", ["and", ["greater_or_equal", length, 2], ["less_or_equal", length, 4]]]])
    );
    assert_eq!(run.at("/workflows/pause/steps/halt/filter/0/or/0"), json!({"state": {"equal": "started"}}));
    assert_eq!(outline(&run.at("/policies/grow/triggers/busy/test")), json!(["greater_than", read("load"), 9]));
    assert_eq!(run.at("/policies/grow/triggers/vague").get("test"), None);
}

#[test]
fn a_condition_clause_is_checked() {
    check(
        &v1("\
topology_template:
  node_templates: {vm: {type: Compute}}
  workflows:
    pause:
      steps:
        halt: {target: vm, filter: [state: [valid_value: [a]], stat: [equal: a], started], activities: []}
"),
        expect![[r#"
            main.yaml:7:45: error[unknown-keyname]: a constraint has no keyname `valid_value`
              help: did you mean `valid_values`?
            main.yaml:7:64: warning[unknown-attribute]: `tosca.nodes.Compute` has no attribute `stat`
              help: did you mean `state`?
            main.yaml:7:82: error[wrong-shape]: a condition clause must be a map, but this is a string
              help: write it like `state: [{equal: started}]`
        "#]],
    );
}

#[test]
fn an_operation_leaves_open_what_a_calling_workflow_declares() {
    let text = v1("\
topology_template:
  inputs: {vault: {type: string, default: main}}
  node_templates:
    db:
      type: tosca.nodes.Root
      interfaces:
        Standard:
          start: {inputs: {to: {get_input: vault}}}
          stop: {inputs: {to: {get_input: vault}, within: [get_input: grace]}}
  workflows:
    halt: {steps: {go: {target: db, activities: [call_operation: Standard.stop]}}}
    drain:
      inputs: {vault: {type: string}, grace: {type: scalar-unit.time, default: 2 m}}
      steps: {go: {target: db, activities: [inline: halt]}}
");
    let defaults = || Options::new().defaults(true);
    for run in [compile_with(&text, defaults()), compile(&text).resolve(defaults())] {
        let operations = run.clean().at("/nodes/db/interfaces/Standard/operations");
        assert_eq!(operations["start"]["inputs"]["to"], "main");
        assert_eq!(operations["stop"]["inputs"]["to"]["variant"], "workflow");
        assert_eq!(operations["stop"]["inputs"]["within"][0]["variant"], "workflow");
        let grace = run.at("/workflows/drain/parameters/grace");
        assert_eq!(grace["default"], json!({"$scalar": 120, "unit": "s"}));
        assert_eq!(run.at(&format!("/schemas/{}/name", grace["schema"])), "scalar-unit.time");
        assert_eq!(run.at("/workflows/drain/inputs/grace/default"), "2 m");
    }
}
