//! `toscac plan` as a command, and how a plan reads.

use expect_test::expect;
use toscac::Options;

use super::support::{hot, version};
use crate::sandbox::{HOT, Sandbox};

/// With `old.json` and `new.json`.
fn compiled(text: &str) -> Sandbox {
    let sandbox = Sandbox::with(&[]);
    for (side, name) in ["old", "new"].into_iter().enumerate() {
        sandbox.write("main.yaml", format!("{HOT}{}", version(text, side)));
        sandbox.run(&format!("compile main.yaml -o {name}.json")).clean();
    }
    sandbox
}

const REPLACED: &str = "resources: {net: {type: OS::Neutron::Net, properties: {tenant_id: «a|b»}}}";

#[test]
fn the_exit_status_is_1_for_a_refusal_and_for_what_fail_on_names() {
    let (replaced, refused) =
        (compiled(REPLACED), compiled("resources: {net: {type: OS::Neutron::Net, external_id: «a|b»}}"));
    let status =
        |sandbox: &Sandbox, flags: &str| sandbox.run(&format!("plan old.json new.json {flags}")).status.unwrap();
    let flags =
        ["", "--fail-on create,update,delete", "--fail-on replace,delete", "--fail-on replaced", "--journal missing"];
    assert_eq!(flags.map(|flags| status(&replaced, flags)), [0, 0, 1, 2, 2]);
    assert_eq!(status(&refused, "--format json"), 1);
    expect![[r#"
        -/+ net will be replaced (OS::Neutron::Net, main.yaml:2)
              ~ tenant_id: "a" -> "b"  # forces replacement

        Plan: 0 to create, 0 to update, 1 to replace, 0 to delete.
        This fails `--fail-on replace`.
    "#]]
    .assert_eq(&replaced.run("plan old.json new.json --fail-on delete --fail-on replace").stdout);
}

#[test]
fn the_json_form_has_a_schema_and_json_diagnostics() {
    let sandbox = compiled(REPLACED);
    let ran = sandbox.run_with_input("plan - new.json --format json", sandbox.read("old.json"));
    expect![[r#"
        {"changes": [
          {"node":"net","action":"replace","certain":true,"type":"OS::Neutron::Net","at":{"file":"main.yaml","line":2},"because":[{"pointer":"/nodes/net/properties/tenant_id","before":"a","after":"b","action":"replace","certain":true}]}
        ], "inputs": [], "unseen_secrets": []}
    "#]].assert_eq(&ran.clean().stdout);
    assert!(jsonschema::is_valid(&sandbox.run("schema plan").json(), &ran.json()));
    sandbox.write("old.json", "{");
    sandbox.run("plan old.json new.json --format json").check(1, expect![[r#"
        {"severity":"error","code":"bad-ir","message":"this is not an IR, or it is damaged: EOF while parsing an object","file":"old.json","line":1,"column":1,"end_line":1,"end_column":1,"help":"an IR is what `toscac compile` writes"}
    "#]]);
}

#[test]
fn from_takes_a_journal_and_no_other_workflow() {
    let sandbox = compiled(REPLACED);
    assert_eq!(sandbox.run("next new.json --from old.json").status, Some(2));
    sandbox.run("next new.json --from old.json --journal j --workflow undeploy").check(
        2,
        expect![[r#"
        error: `--from` runs `undeploy` and `deploy`, and no other workflow
    "#]],
    );
}

#[test]
fn from_can_be_followed() {
    let sandbox = compiled(REPLACED);
    let report = |command: &str, id: &str| {
        format!("{}\n", serde_json::json!({"task": sandbox.run(command).json()["tasks"][0]["id"], "id": id}))
    };
    sandbox.write("j", report("next old.json", "first"));
    let command = "next new.json --from old.json --journal j";
    let ran = sandbox.run_with_input(&format!("{command} --follow"), report(command, "second"));
    let answer: serde_json::Value = serde_json::from_str(ran.clean().stdout.lines().nth(1).unwrap()).unwrap();
    assert_eq!([&answer["tasks"][0]["action"], &answer["tasks"][0]["physical_id"]], ["delete", "first"]);
}

#[test]
fn long_texts_and_lists_are_compared_by_line_and_a_chain_leads_to_the_cause() {
    let irs = hot(r#"resources:
  net: {type: OS::Neutron::Net, deletion_policy: Retain, properties: {tenant_id: «a|b»}}
  port: {type: OS::Neutron::Port, properties: {network: {get_resource: net}}}
  script:
    type: OS::Heat::SoftwareConfig
    properties:
      config: {str_replace: {template: "set -e\nlisten PORT\n«one|two»\nwait\ncheck\nexit\n", params: {PORT: {get_resource: port}}}}
  firewall:
    type: OS::Neutron::SecurityGroup
    properties:
      rules: [{protocol: tcp, port_range_min: 22, port_range_max: 22}«|, {protocol: icmp}»]
  «old: {type: OS::Neutron::Router}|new: {type: OS::Neutron::Router, properties: {name: edge}}»"#);
    expect![[r#"
        -/+ net will be replaced (OS::Neutron::Net, main.yaml:3)
              ~ tenant_id: "a" -> "b"  # forces replacement
              # the present one stays in the cloud

          ~ firewall will be updated in place (OS::Neutron::SecurityGroup, main.yaml:9)
              ~ rules:
                  @@ -8 +8 @@
                       remote_mode: "remote_ip_prefix"
                     }
                  +  {
                  +    direction: "ingress"
                  +    ethertype: "IPv4"
                  +    protocol: "icmp"
                  +    remote_mode: "remote_ip_prefix"
                  +  }
                   ]

          + new will be created (OS::Neutron::Router, main.yaml:13)
              + name: "edge"

        -/+ port will be replaced (OS::Neutron::Port, main.yaml:4)
              ~ network: (id net) -> (known later)  # forces replacement
                <- net (main.yaml:3, read at main.yaml:4) is replaced for its tenant_id

        -/+ script will be replaced (OS::Heat::SoftwareConfig, main.yaml:5)
              ~ config:  # forces replacement
                  @@ -1 +1 @@
                   set -e
                   listen ${id port}
                  -one
                  +two
                   wait
                   check
                <- port (main.yaml:4, read at main.yaml:8) is replaced for its network
                <- net (main.yaml:3, read at main.yaml:4) is replaced for its tenant_id

          - old will be deleted (OS::Neutron::Router, main.yaml:13)

        Plan: 1 to create, 1 to update, 3 to replace, 1 to delete.
    "#]]
    .assert_eq(&irs.text());
}

#[test]
fn users_text_cannot_act_on_a_terminal_and_only_the_alternate_form_has_colours() {
    let irs = hot(
        r#"resources: {"a\e[2J": {type: OS::Neutron::Net, properties: {name: "«\e[1m|\u202e»", value_specs: {"\x9b": "«a|b»\n\a"}}}}"#,
    );
    let planned = irs.plan(&Options::new());
    let plan = planned.plan().unwrap();
    for text in [plan.to_string(), plan.to_json()] {
        assert!(text.chars().all(|letter| letter == '\n' || letter.is_ascii() && !letter.is_control()), "{text}");
    }
    assert!(format!("{plan:#}").starts_with("\x1b[33m  ~\x1b[0m \x1b[1ma\\u{1b}[2J"));
}

#[test]
fn the_session_in_changing_md_runs_as_it_is_shown() {
    let (sandbox, page) = (Sandbox::shop(), include_str!("../../../docs/changing.md"));
    let session = page.split_once("```console\n").unwrap().1.split_once("```").unwrap().0;
    for (command, shown) in session.split("$ toscac ").skip(1).map(|step| step.split_once('\n').unwrap()) {
        assert_eq!(sandbox.run(command).clean().stdout, shown, "toscac {command}");
    }
}
