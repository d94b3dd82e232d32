//! A plan never calls certain what hangs on an unknown, and never misses it.

use expect_test::expect;
use serde_json::json;
use toscac::{Effect, Options};

use super::support::{Irs, brief, hot, hot_with, irs};
use crate::sandbox::HOT;
use crate::support::{resolve, state};

/// `stays` stays, `edited` is updated, `gone` is replaced, and `x` has `value` in a property that replaces it.
fn reading(value: &str) -> Irs {
    hot(&format!(
        "parameters: {{p: {{type: json}}, q: {{type: string}}}}
conditions: {{c: {{equals: [{{get_param: q}}, «a|a»]}}, d: {{equals: [{{get_param: q}}, «a|b»]}}}}
resources:
  stays: {{type: OS::Neutron::Net}}
  other: {{type: OS::Neutron::Net}}
  edited: {{type: OS::Neutron::Net, properties: {{name: «a|b»}}}}
  gone: {{type: OS::Neutron::Net, properties: {{tenant_id: «a|b»}}}}
  x: {{type: OS::Heat::SoftwareConfig, properties: {{options: {{key: {value}}}}}}}"
    ))
}

#[track_caller]
fn check_each(expected: Option<&str>, values: &[&str]) {
    for value in values {
        let all = reading(value).actions();
        assert_eq!(all.split(", ").find(|change| change.contains(" x")), expected, "{value}");
    }
}

#[test]
fn what_is_computed_alike_from_what_stays_is_the_same() {
    check_each(
        None,
        &[
            "{get_resource: edited}",
            "{get_attr: [stays, subnets, 0]}",
            "{get_param: [p, a]}",
            "{if: [c, {get_resource: stays}, b]}",
            "[a, {if: [c, b]}]",
            "{if: [not: c, a, b]}",
            "{yaql: {expression: $.data.a.len(), data: {get_param: p}}}",
            "«{list_join: ['', [a, {get_resource: stays}]]}|{str_replace: {template: a$, params: {$: {get_resource: stays}}}}»",
            "{str_replace: {template: a$, params: {$: {get_param: q}, unused: {get_resource: gone}}}}",
            "{list_concat: [[{get_resource: stays}]«|, []»]}",
        ],
    );
}

#[test]
fn a_new_id_or_other_text_differs_whatever_the_unknowns_are() {
    check_each(
        Some("replace x"),
        &[
            "{get_resource: gone}",
            "{get_resource: «stays|other»}",
            "«a|{get_resource: gone}»",
            "{digest: [md5, {list_join: [' ', [{get_resource: gone}, {get_param: q}]]}]}",
            "{list_join: [' ', [{get_param: q}, «a|b», {get_resource: stays}]]}",
            "{list_join: [' ', [«a|b», {get_attr: [gone, name]}]]}",
            "«b|{list_join: ['', [a, {get_param: q}]]}»",
            "[{get_param: q}«|, b»]",
        ],
    );
}

#[test]
fn anything_else_may_differ() {
    check_each(
        Some("replace x?"),
        &[
            "{get_attr: [gone, name]}",
            "{if: [not: d, a, b]}",
            "{get_attr: [edited, name]}",
            "{get_attr: [stays, subnets, «0|1»]}",
            "{get_param: [p, «a|b»]}",
            "«a|{get_param: q}»",
            "«a|{get_resource: stays}»",
            "{if: [c, «a|b», c]}",
            "{if: [d, a, b]}",
            "{if: [c, {get_resource: gone}, b]}",
            "[«a|b», {if: [c, b]}]",
            "{str_split: ['-', {get_resource: gone}, 0]}",
            "{list_join: [«a|b», {get_param: p}]}",
            "{str_replace: {template: {get_param: q}, params: {a: «b|c»}}}",
            "{repeat: {for_each: {$: [«a|b»]}, template: {list_join: ['', [$, {get_param: q}]]}}}",
            "{yaql: {expression: $.data.«a|b», data: {get_param: p}}}",
        ],
    );
}

#[test]
fn doubt_spreads_and_an_open_policy_is_doubt_too() {
    hot("parameters: {policy: {type: string}}
resources:
  vm: {type: OS::Nova::Server, properties: {image: x, flavor: «a|b», flavor_update_policy: {get_param: policy}}}
  mount: {type: OS::Cinder::VolumeAttachment, properties: {instance_uuid: {get_resource: vm}, volume_id: v}}")
    .check(expect![[r#"
        replace vm?
        update mount?
    "#]]);
}

#[test]
fn a_node_whose_condition_is_open_is_not_certain() {
    let under = |condition: &str, tenant: &str| {
        hot(&format!(
            "parameters: {{p: {{type: boolean}}}}
conditions: {{c: {{get_param: p}}}}
resources: {{a: {{type: OS::Neutron::Net, condition: {condition}, properties: {{tenant_id: {tenant}}}}}}}"
        ))
        .actions()
    };
    let rows =
        [("c", "a"), ("c", "«a|b»"), ("«true|c»", "a"), ("«c|true»", "a"), ("«false|c»", "a"), ("«true|c»", "«a|b»")];
    let expected = ["", "replace a?", "delete a?", "create a?", "create a?", "replace a?"];
    assert_eq!(rows.map(|(condition, tenant)| under(condition, tenant)), expected);
}

#[test]
fn a_replacement_that_is_not_certain_hides_no_deletion_from_a_gate() {
    let irs = hot("parameters: {p: {type: boolean}}
conditions: {c: {get_param: p}}
resources: {a: {type: OS::Neutron::Net, condition: «true|c», properties: {tenant_id: «a|b»}}}");
    let planned = irs.plan(&Options::new());
    let has = [Effect::Replace, Effect::Delete, Effect::Create].map(|action| planned.plan().unwrap().has(action));
    assert_eq!(has, [true, true, false]);
}

#[test]
fn an_output_under_an_open_condition_counts_by_its_value() {
    let nested = format!(
        "{HOT}parameters: {{p: {{type: boolean}}}}\noutputs: {{o: {{value: «a|b», condition: {{get_param: p}}}}}}"
    );
    let text = "parameters: {p: {type: boolean}}
resources:
  t: {type: t.yaml, properties: {p: {get_param: p}}}
  x: {type: OS::Heat::SoftwareConfig, properties: {config: {get_attr: [t, o]}}}";
    assert_eq!(hot_with(text, &[("t.yaml", &nested)]).actions(), "replace x?");
}

#[test]
fn state_tells_whether_a_literal_is_an_id() {
    let irs = hot("resources:
  net: {type: OS::Neutron::Net}
  x: {type: OS::Heat::SoftwareConfig, properties: {config: «{get_resource: net}|n1»}}");
    let with_id = |id: &str| brief(&irs.plan(&state(&format!(r#"{{"nodes": {{"net": {{"id": "{id}"}}}}}}"#))));
    assert_eq!([irs.actions(), with_id("n1"), with_id("n2")], ["replace x?", "", "replace x\n"]);
    expect![[r#"
        replace x?
        state.json:1:12: warning[bad-state]: no node is named `nett`, so its state is not used
          help: did you mean `net`?
    "#]]
    .assert_eq(&brief(&irs.plan(&state(r#"{"nodes": {"nett": {"id": "n1"}}}"#))));
}

#[test]
fn an_old_ir_may_have_its_facts_folded_in() {
    let facts = r#"{"nodes": {"stays": {"id": "s1", "attributes": {"name": "n"}}, "gone": {"id": "g1"}}}"#;
    let planned = |value: &str| {
        let Irs([old, new]) = reading(value);
        Irs([resolve(&old, state(facts)).json(), new]).actions()
    };
    assert_eq!(
        planned("{list_join: [' ', [{get_resource: stays}, {get_attr: [stays, name]}]]}"),
        "update edited, replace gone"
    );
    assert_eq!(planned("{get_resource: gone}"), "update edited, replace gone, replace x");
}

#[test]
fn an_input_that_both_leave_open_is_the_same_but_another_default_warns() {
    hot("parameters: {p: {type: string, default: «a|b»}}
resources: {x: {type: OS::Heat::SoftwareConfig, properties: {config: {get_param: p}}}}")
    .check(expect![[r#"
        main.yaml:2:14: warning[uncertain-plan]: `p` is open in both IRs, so it counts as the same, but its default has changed
          help: compile both with `--defaults`, or with the values that are deployed
    "#]]);
}

#[test]
fn the_stacks_name_stays_though_only_one_ir_is_told_it() {
    let text = format!(
        "{HOT}resources: {{x: {{type: OS::Heat::SoftwareConfig, properties: {{config: {{get_param: OS::stack_name}}}}}}}}"
    );
    assert_eq!(
        irs(&[("main.yaml", &text)], [Options::new().input("OS::stack_name", "shop"), Options::new()]).actions(),
        ""
    );
}

#[test]
fn a_fault_in_an_undecided_branch_is_no_change() {
    let irs = hot("parameters: {flag: {type: boolean}}
resources:
  farm: {type: OS::Heat::ResourceGroup, properties: {count: 1, resource_def: {type: OS::Neutron::Net}}}
  net: {type: OS::Neutron::Net, properties: {name: {if: [get_param: flag, get_attr: [farm, resource.1.name], a]}}}");
    assert_eq!(irs.actions(), "");
}

#[test]
fn the_library_gives_a_map_that_is_partly_known() {
    let irs = hot("parameters: {zone: {type: string}}
resources:
  net: {type: OS::Neutron::Net, properties: {value_specs: {«|place: {zone: {get_param: zone}}»}}}");
    let changes = irs.plan(&Options::new()).plan().unwrap().changes();
    assert_eq!(changes[0].because[0].after, Some(json!({"zone": {"$unknown": ["input zone"]}})));
}
