//! Written workflows and their conditions.

use expect_test::expect;
use serde_json::{Value, json};
use toscac::Options;

use crate::support::{check, compile, compile_with};
use crate::tosca::{strictly, v1, v2};

/// A call as its name and its arguments, without the types and places.
fn outline(value: &Value) -> Value {
    match value.get("$call") {
        Some(name) => [name].into_iter().chain(value["args"].as_array().unwrap()).map(outline).collect(),
        None => value.clone(),
    }
}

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
