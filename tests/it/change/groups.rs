//! Nested stacks, and the members of groups.

use expect_test::expect;
use toscac::{Effect, Options, Workflow};

use super::support::{Irs, World, brief, hot, hot_with};
use crate::sandbox::HOT;
use crate::support::state;

/// `members` are the group's properties beside its definition.
fn group(kind: &str, members: &str) -> Irs {
    let key = if kind == "ResourceGroup" { "resource_def" } else { "resource" };
    hot(&format!(
        "resources: {{g: {{type: OS::Heat::{kind}, properties: {{{members}, {key}: {{type: OS::Neutron::Net}}}}}}}}"
    ))
}

/// Three members that are templates, and that get their indexes.
pub fn farm(removed: &str, name: &str, output: &str) -> Irs {
    let member = format!(
        "{HOT}parameters: {{name: {{type: string}}}}
resources: {{net: {{type: OS::Neutron::Net, properties: {{name: {{get_param: name}}}}}}}}
outputs: {{out: {{value: {output}}}}}"
    );
    let text = format!(
        "resources:
  g:
    type: OS::Heat::ResourceGroup
    properties:
      count: 3
      removal_policies: [resource_list: [{removed}]]
      resource_def: {{type: member.yaml, properties: {{name: {name}%index%}}}}
outputs: {{all: {{value: {{get_attr: [g, out]}}}}}}"
    );
    hot_with(&text, &[("member.yaml", &member)])
}

#[test]
fn a_group_has_the_lowest_indexes_that_were_not_removed() {
    for (members, expected) in [
        ("count: «1|3»", "create g/1, create g/2"),
        ("count: «2|0»", "delete g/0, delete g/1"),
        ("count: 2, removal_policies: [resource_list: [«|0»]]", "create g/2, delete g/0"),
        ("count: 2, removal_policies: [resource_list: [«0|»]]", ""),
        ("count: 2, removal_policies: [resource_list: [«0|1»]]", "create g/3, delete g/1"),
        (
            "count: 2, removal_policies: [resource_list: [«0|»]], removal_policies_mode: update",
            "create g/0, delete g/2",
        ),
        ("count: «1|2», removal_policies: [resource_list: [«|1»]]", "create g/1"),
        ("count: «2|1», index_var: «_a_|_b_»", "replace g/0, delete g/1"),
    ] {
        assert_eq!(group("ResourceGroup", members).actions(), expected, "{members}");
    }
}

#[test]
fn a_member_is_removed_by_its_id_once_that_is_known() {
    let irs = group("ResourceGroup", "count: «2|1», removal_policies: [resource_list: [«|first»]]");
    irs.check(expect![[r#"
        delete g/1
        main.yaml:2:13: warning[uncertain-plan]: the `removal_policies` of `g` may name members by ids, which are not known
          help: give the ids with `--state` or `--journal`, or name members by their indexes
    "#]]);
    let ids = state(r#"{"nodes": {"g": {"nodes": {"0": {"id": "first"}, "1": {"id": "second"}}}}}"#);
    assert_eq!(brief(&irs.plan(&ids)), "delete g/0\n");
}

#[test]
fn a_scaling_group_keeps_its_size_within_its_limits() {
    for (members, expected) in [
        ("min_size: 1, max_size: 5«, desired_capacity: 3|»", ""),
        ("min_size: 0, max_size: 5, desired_capacity: «2|0»", ""),
        ("min_size: «1|2», max_size: 5", "create g/1"),
        ("min_size: 1, max_size: «3, desired_capacity: 3|2»", "delete g/2"),
    ] {
        assert_eq!(group("AutoScalingGroup", members).actions(), expected, "{members}");
    }
    let grown = state(r#"{"nodes": {"g": {"attributes": {"current_size": 4}}}}"#);
    assert_eq!(brief(&group("AutoScalingGroup", "min_size: 1, max_size: «5|3»").plan(&grown)), "delete g/3\n");
}

#[test]
fn a_neighbour_stands_in_for_a_member_that_the_new_ir_lacks() {
    assert_eq!(farm("«1|»", "web", "{get_resource: net}").actions(), "");
    farm("«1|»", "«web|app»", "{get_resource: net}").check(expect![[r#"
        update g/0/net
        update g/2/net
        update g/3/net?
        main.yaml:3:3: warning[uncertain-plan]: an IR lacks the member `3` of `g`, so another member stands in for it
          help: compile the new IR with `removal_policies: [{resource_list: [1]}]` for this group
    "#]]);
}

#[test]
fn a_group_of_open_size_is_not_certain() {
    let open = |count: &str, name: &str| {
        hot(&format!(
            "parameters: {{n: {{type: number}}, m: {{type: number}}}}
resources:
  g:
    type: OS::Heat::ResourceGroup
    properties: {{count: {count}, resource_def: {{type: OS::Neutron::Net, properties: {{name: {name}}}}}}}
  all: {{type: OS::Neutron::Net, properties: {{tags: {{get_attr: [g, name]}}}}}}"
        ))
        .actions()
    };
    assert_eq!(open("{get_param: n}", "x"), "");
    assert_eq!(open("{get_param: n}", "«x|y»"), "update g/*?, update all?");
    assert_eq!(open("{get_param: «n|m»}", "x"), "delete g/*?, update all?");
    assert_eq!(open("«1|{get_param: n}»", "x"), "delete g/0?, create g/*?, update all?");
    assert_eq!(open("«{get_param: n}|1»", "x"), "create g/0?, update all?, delete g/*?");
    assert_eq!(open("«{get_param: n}|0»", "x"), "update all?, delete g/*?");
}

/// As [`group`], with the open parameters `n` and `list`.
fn open_group(kind: &str, members: &str) -> Irs {
    let key = if kind == "ResourceGroup" { "resource_def" } else { "resource" };
    let members = members.replace("$n", "{get_param: n}").replace("$list", "{get_param: list}");
    hot(&format!(
        "parameters: {{n: {{type: number}}, list: {{type: json}}}}
resources: {{g: {{type: OS::Heat::{kind}, properties: {{{members}, {key}: {{type: OS::Neutron::Net}}}}}}}}"
    ))
}

#[test]
fn whatever_decides_an_open_size_may_add_or_remove_members() {
    for (kind, members, expected) in [
        ("ResourceGroup", "count: $n, removal_policies: [resource_list: [«|0»]]", "delete g/*?"),
        ("ResourceGroup", "count: «3|1», removal_policies: $list", "delete g/*?"),
        ("ResourceGroup", "count: «1|3», removal_policies: $list", "create g/*?"),
        ("ResourceGroup", "count: 1, removal_policies: «$list|[]»", "create g/0?, delete g/*?"),
        ("AutoScalingGroup", "min_size: 0, max_size: 5, desired_capacity: «$n|1»", "create g/0?, delete g/*?"),
        ("AutoScalingGroup", "min_size: $n, max_size: «5|3»", "delete g/*?"),
        ("AutoScalingGroup", "min_size: $n, max_size: «3|5»", ""),
        ("AutoScalingGroup", "min_size: «$n|1», max_size: 5", "create g/0?"),
        ("AutoScalingGroup", "min_size: «1|$n», max_size: 5", "create g/*?"),
        ("AutoScalingGroup", "min_size: 0, max_size: «5, desired_capacity: 1|$n»", "delete g/0?"),
        ("AutoScalingGroup", "min_size: 1, max_size: $n", ""),
    ] {
        let irs = open_group(kind, members);
        assert_eq!(irs.actions(), expected, "{members}");
        irs.0.iter().for_each(|ir| assert_eq!(Irs([ir.clone(), ir.clone()]).actions(), "", "{members}"));
    }
}

#[test]
fn state_closes_the_size_of_a_scaling_group() {
    let grown = state(r#"{"nodes": {"g": {"attributes": {"current_size": 2}}}}"#);
    let planned = |members| brief(&open_group("AutoScalingGroup", members).plan(&grown));
    assert_eq!(planned("min_size: 0, max_size: 5, desired_capacity: «$n|1»"), "delete g/1?\n");
    assert_eq!(planned("min_size: $n, max_size: 5"), "");
}

#[test]
fn members_that_an_input_of_next_has_brought_may_be_deleted() {
    let member = format!(
        "{HOT}parameters: {{name: {{type: string}}}}
resources: {{net: {{type: OS::Neutron::Net, properties: {{name: {{get_param: name}}}}}}}}"
    );
    let text = "parameters: {n: {type: number}}
resources:
  g:
    type: OS::Heat::ResourceGroup
    properties: {count: «{get_param: n}|1», resource_def: {type: member.yaml, properties: {name: web%index%}}}";
    let irs = hot_with(text, &[("member.yaml", &member)]);
    let mut world = World { options: Options::new().input("n", "2"), ..World::default() };
    world.run(&irs.0[0], Workflow::named("deploy")).unwrap();
    assert_eq!(brief(&irs.plan_with_journal(&world.journal)), "create g/0/net?\ndelete g/*/net?\n");
    assert_eq!(world.change(&irs), "g/1/net delete #2#\n");
}

#[test]
fn a_chain_whose_list_is_open_may_lose_members() {
    let chain = |default: &str| {
        let irs = hot(&format!(
            "parameters: {{all: {{type: comma_delimited_list{default}}}}}
resources: {{c: {{type: OS::Heat::ResourceChain, properties: {{resources: «{{get_param: all}}|[OS::Neutron::Net]»}}}}}}"
        ));
        irs.plan(&Options::new()).plan().unwrap().has(Effect::Delete)
    };
    assert!(chain("") && chain(", default: [OS::Neutron::Net, OS::Neutron::Net]"));
}

#[test]
fn a_nested_stack_keeps_its_id_unless_an_output_gives_that() {
    let with_outputs = |outputs: &str| {
        let nested = format!(
            "{HOT}parameters: {{n: {{type: string}}}}
resources: {{net: {{type: OS::Neutron::Net, properties: {{tenant_id: {{get_param: n}}, name: {{get_param: OS::stack_name}}}}}}}}
outputs: {{{outputs}}}"
        );
        let text = "resources:
  a: {type: «t|u».yaml, properties: {n: «x|y»}}
  b: {type: OS::Heat::SoftwareConfig, properties: {config: {get_resource: a}}}";
        hot_with(text, &[("t.yaml", &nested), ("u.yaml", &nested)]).actions()
    };
    assert_eq!(with_outputs(""), "replace a/net");
    assert_eq!(with_outputs("OS::stack_id: {value: {get_resource: net}}"), "replace a/net, replace b");
}
