//! TOSCA's written workflows and triggers, and the attributes that take outputs.

use expect_test::expect;

use crate::support::check;
use crate::tosca_standard::{strictly, v2};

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
