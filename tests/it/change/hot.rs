//! Heat's rules for one resource. Heat 27 has given these results, but for those of its plugins' handlers.

use expect_test::expect;
use toscac::{Options, Source};

use super::support::{Irs, brief, hot, hot_with, irs};
use crate::sandbox::HOT;

const READER: &str = "b: {type: OS::Heat::SoftwareConfig, properties: {config: {get_resource: a}}}";

/// Each row has a resource `a`, whose id `b` reads, and what the plan does.
#[track_caller]
fn check_rows(restricted: &str, rows: &[(&str, &str)]) {
    let environment = format!("resource_registry: {{resources: {{a: {{restricted_actions: [{restricted}]}}}}}}");
    let nested = format!("{HOT}parameters: {{n: {{type: number, default: 1}}}}");
    let files = [("env.yaml", environment.as_str()), ("t.yaml", &nested)];
    for (resource, expected) in rows {
        let text = format!("resources:\n  a: {{{resource}}}\n  c: {{type: OS::Heat::None}}\n  {READER}");
        assert_eq!(hot_with(&text, &files).actions(), *expected, "{resource}");
    }
}

const REPLACED: &str = "replace a, replace b";

#[test]
fn properties_count_as_the_plugin_gets_them() {
    check_rows(
        "",
        &[
            ("type: OS::Cinder::Volume, properties: {size: «1|'1'»}", ""),
            ("type: OS::Neutron::Net, properties: {name: x«|, shared: false»}", ""),
            ("type: OS::Neutron::Port, properties: {«network_id|network»: x, fixed_ips: [«subnet_id|subnet»: y]}", ""),
            ("type: OS::Heat::RandomString, properties: {«sequence: digits|character_classes: [class: digits]»}", ""),
            ("type: OS::Neutron::Router, properties: {«l3_agent_id: x|l3_agent_ids: [x]»}", ""),
            ("type: OS::Neutron::Net, properties: {value_specs: {a: «1|true»}}", ""),
            ("type: OS::Neutron::Net«|, depends_on: c, deletion_policy: Retain, description: x»", ""),
            ("type: OS::Neutron::SecurityGroup, description: «x|y»", "update a"),
            ("type: OS::Neutron::Net, properties: {name: x«|, tags: []»}", "update a"),
            ("type: OS::Neutron::Net, properties: {name: x«|, tenant_id: null»}", REPLACED),
        ],
    );
}

#[test]
fn the_first_rule_that_fits_decides() {
    check_rows(
        "",
        &[
            ("type: «OS::Neutron::Net|OS::Neutron::Router», external_id: x", "replace a"),
            ("type: «OS::Neutron::Net|OS::Heat::None»", "replace b, delete a"),
            ("type: OS::Neutron::Net«|, external_id: x»", "refuse a, replace b?"),
            ("type: OS::Neutron::Net, external_id: x, properties: {tenant_id: «x|y»}", ""),
            ("type: OS::Neutron::Trunk, properties: {port: «x|y», name: «x|y»}", "refuse a"),
            ("type: OS::Neutron::Net, properties: {name: «x|y», tenant_id: «x|y»}", REPLACED),
            ("type: OS::Neutron::Net, metadata: {a: «1|2»}", "update a"),
            ("type: OS::Heat::Value, properties: {value: «x|y»}", ""),
            ("type: t.yaml, properties: {n: «1|2»}", ""),
        ],
    );
}

#[test]
fn some_plugins_have_rules_of_their_own() {
    check_rows(
        "",
        &[
            ("type: OS::Nova::Server, properties: {image: x, flavor: «x|y»}", "update a"),
            ("type: OS::Nova::Server, properties: {image: x, flavor: «x|y, flavor_update_policy: REPLACE»}", REPLACED),
            ("type: OS::Nova::Server, properties: {image: x, flavor: x, user_data: «x|y»}", REPLACED),
            ("type: OS::Neutron::Port, properties: {network: x, replacement_policy: REPLACE_ALWAYS}", REPLACED),
            ("type: OS::Heat::UpdateWaitConditionHandle", REPLACED),
            ("type: OS::Heat::TestResource, properties: {value: «x|y», update_replace: true}", REPLACED),
            ("type: OS::Heat::TestResource, properties: {value: «x|y»}", "update a"),
            ("type: OS::Heat::Delay, properties: {min_wait: «0|1»}", REPLACED),
            (
                "type: OS::Heat::Stack, properties: {template: 'heat_template_version: pike', context: {region_name: «x|y»}}",
                REPLACED,
            ),
            (
                "type: OS::Heat::Stack, properties: {template: 'heat_template_version: «pike|rocky»', context: {region_name: x}}",
                "update a",
            ),
            (
                "type: AWS::AutoScaling::LaunchConfiguration, metadata: {a: «1|2»}, properties: {ImageId: x, InstanceType: y}",
                REPLACED,
            ),
            ("type: AWS::EC2::EIPAssociation, properties: {EIP: «10.0.0.1|10.0.0.2», InstanceId: «x|y»}", REPLACED),
            ("type: AWS::EC2::EIPAssociation, properties: {EIP: «10.0.0.1|10.0.0.2», InstanceId: x}", "update a"),
            (
                "type: OS::Mistral::ExternalResource, properties: {actions: {}, replace_on_change_inputs: [k], input: {k: «1|2»}}",
                REPLACED,
            ),
            (
                "type: OS::Mistral::ExternalResource, properties: {actions: {}, replace_on_change_inputs: [k], input: {l: «1|2»}}",
                "update a",
            ),
        ],
    );
}

#[test]
fn a_handler_refuses_only_what_is_not_replaced() {
    check_rows(
        "",
        &[
            ("type: OS::Cinder::Volume, properties: {size: «2|1»}", "refuse a"),
            ("type: OS::Cinder::Volume, properties: {size: «2|1, availability_zone: x»}", REPLACED),
            ("type: OS::Neutron::Subnet, properties: {network: n, cidr: 10.0.0.0/8, segment: «x|y»}", "refuse a"),
            ("type: OS::Neutron::Subnet, properties: {network: n, cidr: 10.0.0.0/8«|, segment: y»}", "update a"),
            (
                "type: OS::Neutron::Subnet, properties: {network: n, cidr: 10.0.0.0/8, gateway_ip: «10.0.0.1|auto»}",
                "refuse a",
            ),
        ],
    );
}

#[test]
fn a_deployment_is_replaced_for_an_input_that_its_config_marks() {
    let deployment = |default: &str, values: &str| {
        hot(&format!(
            "resources:
  config:
    type: OS::Heat::SoftwareConfig
    properties: {{inputs: [{{name: marked, replace_on_change: true, default: {default}}}, {{name: plain}}]}}
  run: {{type: OS::Heat::SoftwareDeployment, properties: {{server: s, config: {{get_resource: config}}, input_values: {{{values}}}}}}}"
        ))
        .actions()
    };
    assert_eq!(deployment("x", "plain: «x|y»"), "update run");
    assert_eq!(deployment("x", "marked: «x|y»"), "replace run");
    assert_eq!(deployment("«x|y»", ""), "replace config, replace run");
    assert_eq!(deployment("«x|y»", "marked: z"), "replace config, update run");
}

#[test]
fn an_id_that_is_a_property_stays_with_that() {
    check_rows(
        "",
        &[
            ("type: OS::Nova::KeyPair, properties: {name: k, public_key: «x|y»}", "replace a"),
            ("type: OS::Nova::KeyPair, properties: {name: «k|l»}", REPLACED),
            ("type: OS::Nova::Flavor, properties: {flavorid: f, vcpus: 1, ram: «1|2»}", "replace a"),
            ("type: OS::Nova::Flavor, properties: {vcpus: 1, ram: «1|2»}", REPLACED),
        ],
    );
}

#[test]
fn a_name_may_be_the_same_as_a_uuid() {
    let uuid = "0b4c1f0e-5a0d-4c59-9c1e-3f6a1d2b7c8e";
    check_rows(
        "",
        &[
            (&format!("type: OS::Neutron::Port, properties: {{network: «office|{uuid}»}}"), "replace a?, replace b?"),
            (&format!("type: OS::Heat::SoftwareConfig, properties: {{config: «office|{uuid}»}}"), REPLACED),
        ],
    );
}

#[test]
fn a_restriction_of_updates_counts_any_other_wording() {
    check_rows(
        "update",
        &[
            ("type: OS::Neutron::Net", ""),
            ("type: OS::Neutron::Net, properties: {tenant_id: «x|y»}", REPLACED),
            ("type: OS::Neutron::Net«|, depends_on: c»", "refuse a"),
            ("type: OS::Cinder::Volume, properties: {size: «1|'1'»}", "refuse a"),
            ("type: OS::Heat::Delay, properties: {min_wait: «0|1»}", "refuse a"),
            ("type: t.yaml", "refuse a"),
        ],
    );
}

#[test]
fn a_restriction_of_replacements_allows_updates() {
    check_rows(
        "replace",
        &[
            ("type: OS::Neutron::Net, properties: {name: «x|y»}", "update a"),
            ("type: OS::Neutron::Net, properties: {tenant_id: «x|y»}", "refuse a"),
            ("type: «OS::Neutron::Net|OS::Neutron::Router»", "refuse a"),
            ("type: OS::Heat::Delay, properties: {min_wait: «0|1»}", REPLACED),
        ],
    );
}

#[test]
fn restrictions_reach_members_by_glob_and_outlast_resolve() {
    let environment = "resource_registry: {resources: {'f*': {'[12]': {restricted_actions: update}}, farm: {'2': {hooks: pre-update}}}}";
    let irs = hot_with(
        "resources:
  farm:
    type: OS::Heat::ResourceGroup
    properties: {count: 3, resource_def: {type: OS::Neutron::Net, properties: {name: «x|y»}}}",
        &[("env.yaml", environment)],
    );
    let resolved = Irs(irs.0.map(|ir| crate::support::resolve(&ir, Options::new()).json()));
    assert_eq!(resolved.actions(), "update farm/0, refuse farm/1, refuse farm/2");
}

#[test]
fn an_immutable_parameter_refuses_its_own_stack() {
    let nested = format!(
        "{HOT}parameters: {{n: {{type: number, immutable: true}}}}
resources: {{net: {{type: OS::Neutron::Net, properties: {{name: {{get_param: n}}}}}}}}"
    );
    let text = "resources: {a: {type: t.yaml, properties: {n: «1|'1'»}}, b: {type: t.yaml, properties: {n: «1|2»}}}";
    assert_eq!(hot_with(text, &[("t.yaml", &nested)]).actions(), "refuse b");
    let given = ["1", "2"].map(|n| Options::new().input("n", n));
    assert_eq!(irs(&[("main.yaml", &nested)], given).actions(), "refuse ");
}

#[test]
fn a_clouds_own_type_has_its_own_flags() {
    let types = r#"{"Acme::Box": {"properties": {
        "label": {"type": "string", "update_allowed": true}, "size": {"type": "integer", "default": 1},
        "vault": {"type": "string", "immutable": true}}}}"#;
    let box_with = |properties: &str| {
        let text = format!("{HOT}resources: {{a: {{type: Acme::Box, properties: {{{properties}}}}}}}");
        let options = Options::new().resource_types("types.json");
        irs(&[("main.yaml", &text), ("types.json", types)], [options.clone(), options]).actions()
    };
    let changes = ["«|size: '1'»", "label: «x|y»", "size: «1|2»", "vault: «x|y»"];
    assert_eq!(changes.map(box_with), ["", "update a", "replace a", "refuse a"]);
}

#[test]
fn irs_of_the_first_release_can_be_planned() {
    let plan = |old: &str, new: &str| {
        brief(&toscac::plan(Source::memory("old", old), Source::memory("new", new), &Options::new()).unwrap())
    };
    let (hot, tosca) = (include_str!("../../frozen/1/hot.json"), include_str!("../../frozen/1/tosca.json"));
    assert_eq!([plan(hot, hot), plan(tosca, tosca)], ["", ""]);
    let mut changed: serde_json::Value =
        serde_json::from_str(&crate::support::resolve(hot, Options::new()).json()).unwrap();
    changed["nodes"]["server"]["properties"]["key_name"] = "other".into();
    expect![[r#"
        replace server
    "#]]
    .assert_eq(&plan(hot, &changed.to_string()));
    expect![[r#"
        service.yaml:1:1: error[incomparable-irs]: the old IR is of HOT and the new one of TOSCA, so no change leads from one to the other
          help: undeploy the one, and deploy the other
    "#]].assert_eq(&plan(hot, tosca));
}

#[test]
fn a_lookup_by_an_open_name_may_change_with_what_it_may_read() {
    for read in ["[{get_param: word}, value]", "[v, {get_param: word}]"] {
        for (value, expected) in [("a", ""), ("«a|b»", "update a?")] {
            let irs = hot(&format!(
                "\
parameters: {{word: {{type: string}}}}
resources:
  v: {{type: OS::Heat::Value, properties: {{value: {value}}}}}
  a: {{type: OS::Neutron::Net, properties: {{name: {{get_attr: {read}}}}}}}"
            ));
            assert_eq!(irs.actions(), expected, "{read}");
        }
    }
}
