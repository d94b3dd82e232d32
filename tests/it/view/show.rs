//! `toscac show`.

use std::process::Stdio;

use expect_test::{Expect, expect};

use crate::sandbox::Sandbox;

const HEAD: &str = "
heat_template_version: 2021-04-16
parameters: {a: {type: string}, b: {type: string}, key: {type: string, hidden: true, default: hunter2}}
";

/// Compiles `main.yaml`, which is [`HEAD`] and `rest`, to `ir.json`.
fn compiled(rest: &str, others: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::with(others);
    sandbox.write("main.yaml", format!("{HEAD}{rest}"));
    let ran = sandbox.run("compile main.yaml -o ir.json");
    assert_eq!(ran.status, Some(0), "{}", ran.stderr);
    sandbox
}

#[track_caller]
fn check_outputs(sandbox: &Sandbox, expected: Expect) {
    expected.assert_eq(&sandbox.run("show ir.json /outputs --flat").clean().stdout);
}

#[test]
fn each_leaf_names_only_what_it_waits_for_through_nested_units() {
    let inner = "
heat_template_version: 2021-04-16
parameters: {given: {type: json}, token: {type: string, hidden: true, default: t}, forgotten: {type: string}}
resources: {net: {type: OS::Neutron::Net}}
outputs:
  all:
    value:
      map_merge:
        - get_param: given
        - {token: {get_param: token}, lost: {get_param: forgotten}, id: {get_resource: net}, port: 80}
        - state: {list_join: [' ', [{get_attr: [net, status]}, {get_param: [given, b]}]]}
";
    let rest = "
resources:
  app: {type: inner.yaml, properties: {given: {a: {get_param: a}, b: {get_param: b}, key: {get_param: key}}}}
outputs: {all: {value: {get_attr: [app, all]}}}
";
    check_outputs(
        &compiled(rest, &[("inner.yaml", inner)]),
        expect![[r#"
        /outputs/all/value/a = {"$unknown": ["input a"]}
        /outputs/all/value/b = {"$unknown": ["input b"]}
        /outputs/all/value/key = {"$unknown": ["secret key"]}
        /outputs/all/value/token = {"$unknown": ["secret app/token"]}
        /outputs/all/value/lost = {"$unknown": ["input app/forgotten"]}
        /outputs/all/value/id = {"$unknown": ["id app/net"]}
        /outputs/all/value/port = 80
        /outputs/all/value/state = {"$unknown": ["attribute app/net.status", "input b"]}
    "#]],
    );
}

#[test]
fn yaql_tells_its_leaves_apart() {
    let rest = "
outputs:
  out:
    value:
      yaql:
        expression: >-
          dict(upper => $.data.a.toUpper(), both => $.data.a + $.data.b, joined => [$.data.b, x].select($).join(','),
               merged => {k => 1, n => 1}.mergeWith({k => $.data.key}))
        data: {a: {get_param: a}, b: {get_param: b}, key: {get_param: key}}
  dice: {value: {yaql: {expression: random(), data: 1}}}
";
    check_outputs(
        &compiled(rest, &[]),
        expect![[r#"
        /outputs/out/value/upper = {"$unknown": ["input a"]}
        /outputs/out/value/both = {"$unknown": ["input a", "input b"]}
        /outputs/out/value/joined = {"$unknown": ["input b"]}
        /outputs/out/value/merged/k = {"$unknown": ["secret key"]}
        /outputs/out/value/merged/n = 1
        /outputs/dice/value = {"$unknown": ["function yaql"]}
    "#]],
    );
}

#[test]
fn an_undecided_entry_hides_no_other_and_proves_nothing() {
    let rest = "
conditions: {keyed: {not: {equals: [{get_param: key}, '']}}}
resources:
  base: {type: OS::Heat::Value, properties: {value: {port: 80, tls: {if: [keyed, true]}, mode: {if: [keyed, safe]}}}}
outputs:
  merged: {value: {map_merge: [{tls: false}, {get_attr: [base, value]}, {mode: fixed, a: {get_param: a}}]}}
  size: {value: {yaql: {expression: $.data.len(), data: {get_attr: [base, value]}}}}
  part: {value: {get_attr: [base, value, tls]}}
";
    check_outputs(
        &compiled(rest, &[]),
        expect![[r#"
        /outputs/merged/value/tls = {"$unknown": ["secret key"]}
        /outputs/merged/value/port = 80
        /outputs/merged/value/mode = "fixed"
        /outputs/merged/value/a = {"$unknown": ["input a"]}
        /outputs/size/value = {"$unknown": ["secret key"]}
        /outputs/part/value = {"$unknown": ["secret key"]}
    "#]],
    );
}

#[test]
fn a_group_of_open_size_waits_for_its_count() {
    let rest = "
resources:
  open: {type: OS::Heat::ResourceGroup, properties: {count: {get_param: a}, resource_def: {type: OS::Neutron::Net}}}
  pair: {type: OS::Heat::ResourceGroup, properties: {count: 2, resource_def: {type: OS::Neutron::Net}}}
outputs:
  open: {value: {get_attr: [open, refs]}}
  pair: {value: {get_attr: [pair, refs]}}
";
    check_outputs(
        &compiled(rest, &[]),
        expect![[r#"
        /outputs/open/value = {"$unknown": ["input a"]}
        /outputs/pair/value/0 = {"$unknown": ["id pair/0"]}
        /outputs/pair/value/1 = {"$unknown": ["id pair/1"]}
    "#]],
    );
}

#[test]
fn tosca_values_wait_for_attributes_and_keep_their_units() {
    let main = "
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  inputs: {port: {type: integer}}
  node_templates:
    vm: {type: Compute, capabilities: {host: {properties: {mem_size: 1 kB}}}}
  outputs:
    url: {value: {concat: [{get_attribute: [vm, public_address]}, ':', {get_input: port}]}}
    size: {value: {get_property: [vm, host, mem_size]}}
";
    let sandbox = Sandbox::with(&[("main.yaml", main)]);
    sandbox.run("compile main.yaml -o ir.json").clean();
    check_outputs(
        &sandbox,
        expect![[r#"
        /outputs/url/value = {"$unknown": ["attribute vm.public_address", "input port"]}
        /outputs/size/value = {"$scalar": 1000, "unit": "B"}
    "#]],
    );
    let whole = sandbox.run("show ir.json").stdout;
    assert!(["\"at\"", "\"schema", "\"files\"", "$call"].iter().all(|key| !whole.contains(key)), "{whole}");
}

#[test]
fn the_whole_view_drops_bookkeeping_but_not_names_that_look_like_it() {
    let rest = "
conditions: {lit: {equals: [{get_param: a}, x]}}
resources:
  at: {type: OS::Heat::None, properties: {schema: {at: [], $call: 1}}}
  edges: {type: OS::Heat::None, properties: {at: {if: [lit, {get_resource: at}, 0]}}}
";
    expect![[r#"
        /ir_version = 1
        /source/dialect = "heat_template_version_2021-04-16"
        /inputs/a/type = "string"
        /inputs/a/binding = "open"
        /inputs/b/type = "string"
        /inputs/b/binding = "open"
        /inputs/key/type = "string"
        /inputs/key/binding = "open"
        /inputs/key/hidden = true
        /conditions/lit = {"$unknown": ["input a"]}
        /nodes/at/type = "OS::Heat::None"
        /nodes/at/behaviour = "none"
        /nodes/at/properties/schema/$map/0/0 = "at"
        /nodes/at/properties/schema/$map/0/1 = []
        /nodes/at/properties/schema/$map/1/0 = "$call"
        /nodes/at/properties/schema/$map/1/1 = 1
        /nodes/edges/type = "OS::Heat::None"
        /nodes/edges/behaviour = "none"
        /nodes/edges/properties/at = {"$unknown": ["id at", "input a"]}
        /edges/0/from = "edges"
        /edges/0/to = "at"
        /edges/0/kind = "reference"
        /edges/0/conditions/0 = {"$unknown": ["input a"]}
        /order/0/0 = "at"
        /order/1/0 = "edges"
        /outputs = {}
        /needs/inputs/0/unit = []
        /needs/inputs/0/name = "a"
        /needs/inputs/0/required = true
        /needs/inputs/1/unit = []
        /needs/inputs/1/name = "b"
        /needs/inputs/1/required = true
        /needs/inputs/2/unit = []
        /needs/inputs/2/name = "key"
        /needs/inputs/2/required = true
        /needs/inputs/2/hidden = true
        /needs/attributes/0/unit = []
        /needs/attributes/0/node = "at"
        /needs/attributes/0/path/0 = "id"
        /types/OS::Heat::None/kind = "node"
        /types/OS::Heat::None/ancestors = []
        /types/OS::Heat::None/any_attribute = true
    "#]]
    .assert_eq(&compiled(rest, &[]).run("show ir.json --flat").clean().stdout);
}

#[test]
fn a_wrong_pointer_is_told_what_is_there() {
    let sandbox = compiled("outputs: {urls: {value: [{get_param: a}, 1]}}", &[]);
    let pointers = ["/outputs/url", "/x", "outputs", "/outputs/urls/value/2", "/outputs/urls/value/0/x", "/outputs/"];
    let said = pointers.map(|pointer| {
        let ran = sandbox.run(&format!("show ir.json {pointer}"));
        assert_eq!((ran.status, ran.stdout.as_str()), (Some(2), ""));
        ran.stderr
    });
    expect![[r#"
        error: `/outputs` has no `url`; did you mean `urls`?
        error: the IR has no `x`; it has `ir_version`, `source`, `inputs`, `nodes`, `edges`, `order`, `outputs`, `needs`, `types`
        error: a pointer starts with `/`; did you mean `/outputs`?
        error: `/outputs/urls/value` has no `2`; it is a list whose last index is 1
        error: `/outputs/urls/value/0` has no `x`; it is not known yet, and waits for `input a`
        error: `/outputs` has no ``; leave out the `/` after it
    "#]].assert_eq(&said.concat());
}

#[test]
fn nothing_that_a_terminal_obeys_is_written_raw() {
    let sandbox = compiled(r#"outputs: {"a/b~\e": {value: "\e[2J\x9b\u202e\x7f"}}"#, &[]);
    check_outputs(
        &sandbox,
        expect![[r#"
        /outputs/a~1b~0\u{1b}/value = "\u001b[2J\u009b\u202e\u007f"
    "#]],
    );
    let json = sandbox.run("show ir.json /outputs").json();
    assert_eq!(json["a/b~\x1b"]["value"], "\x1b[2J\u{9b}\u{202e}\x7f");
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let sandbox = compiled(&format!("outputs: {{long: {{value: {}}}}}", "x".repeat(200_000)), &[]);
    let mut child = sandbox.command("show ir.json").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    crate::sandbox::Ran::from(child.wait_with_output().unwrap()).clean();
}
