//! Groups, policies and triggers.

use expect_test::expect;
use serde_json::json;

use crate::support::check;
use crate::tosca::{strictly, v1, v2};

#[test]
fn a_group_may_hold_a_group() {
    let run = strictly(
        "\
node_types: {App: {}}
group_types: {Team: {members: [App]}}
service_template:
  node_templates: {app: {type: App}}
  groups: {inner: {type: Team, members: [app]}, outer: {type: Team, members: [inner]}}
",
    );
    assert_eq!(run.clean().at("/groups/outer/members"), json!(["inner"]));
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
