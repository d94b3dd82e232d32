//! `toscac diff`.

use expect_test::{Expect, expect};

use crate::sandbox::{EMPTY, HOT, Ran, Sandbox};

fn diff(head: &str, old: &str, new: &str) -> Ran {
    let sandbox = Sandbox::with(&[("old.yaml", &format!("{head}{old}")), ("new.yaml", &format!("{head}{new}"))]);
    sandbox.run("compile old.yaml -o old.json").clean();
    sandbox.run("compile new.yaml -o new.json").clean();
    sandbox.run("diff old.json new.json")
}

#[track_caller]
fn check(old: &str, new: &str, expected: Expect) {
    let ran = diff(HOT, old, new);
    expected.assert_eq(&ran.stdout);
    assert_eq!((ran.status, ran.stderr.as_str()), (Some(i32::from(!ran.stdout.is_empty())), ""));
}

#[test]
fn moved_lines_and_comments_are_no_difference() {
    let old = "
parameters: {a: {type: string}, b: {type: string}}
conditions: {lit: {equals: [{get_param: a}, x]}}
resources:
  one: {type: OS::Heat::None, properties: {map: {$x: 1, $y: 2}}}
  two: {type: OS::Heat::None}
  all:
    type: OS::Heat::None
    depends_on: [one, two]
    properties: {maybe: {if: [lit, {get_resource: one}, 0]}, surely: {get_resource: one}}
";
    let new = "
resources:
  # The last comes first.
  all:
    properties: {surely: {get_resource: one}, maybe: {if: [lit, {get_resource: one}, 0]}}
    depends_on: [two, one]
    type: OS::Heat::None
  two: {type: OS::Heat::None}
  one: {type: OS::Heat::None, properties: {map: {$y: 2, $x: 1}}}
conditions: {lit: {equals: [{get_param: a}, x]}}
parameters: {b: {type: string}, a: {type: string}}
";
    check(old, new, expect![""]);
}

#[test]
fn the_order_of_tosca_nodes_is_no_difference() {
    let nodes = [
        "    vm: {type: Compute}\n",
        "    db: {type: DBMS, requirements: [host: vm], interfaces: {Standard: {create: 'echo db'}}}\n",
        "    web: {type: WebServer, requirements: [host: vm], interfaces: {Standard: {create: 'echo web'}}}\n",
    ];
    let head = format!("{EMPTY}topology_template:\n  node_templates:\n");
    assert_eq!(diff(&head, &nodes.concat(), &String::from_iter(nodes.into_iter().rev())).clean().stdout, "");
}

#[test]
fn nodes_edges_and_values_each_take_a_line() {
    let old = "
resources:
  gone: {type: OS::Heat::None}
  web: {type: OS::Heat::None, depends_on: gone, properties: {port: 80, ratio: 1, old: {a: [1]}}}
";
    let new = "
resources:
  web: {type: OS::Heat::None, properties: {port: {get_resource: db}, ratio: 1.0, \"new\\e\": null}}
  db: {type: OS::Heat::None}
";
    check(
        old,
        new,
        expect![[r#"
        + /edges: web -> db (reference)
        - /edges: web -> gone (depends_on)
        + /nodes/db: a node of type OS::Heat::None
        - /nodes/gone: a node of type OS::Heat::None
        + /nodes/web/properties/new\u{1b}: null
        - /nodes/web/properties/old: {"a": [1]}
        ~ /nodes/web/properties/port: 80 -> {"$unknown": ["id db"]}
        ~ /nodes/web/properties/ratio: 1 -> 1.0
    "#]],
    );
}

#[test]
fn an_edit_around_an_unknown_shows_in_its_call() {
    let stack = |scheme| {
        format!(
            "resources: {{db: {{type: OS::Heat::None}}}}\noutputs: {{url: {{value: {{list_join: ['', [{scheme}, {{get_resource: db}}]]}}}}}}"
        )
    };
    check(
        &stack("http"),
        &stack("https"),
        expect![[r#"
        ~ /outputs/url/value/args/1/0: "http" -> "https"
    "#]],
    );
}

#[test]
fn a_change_under_a_key_with_a_control_character_is_told_once() {
    let stack = |name| {
        format!(
            "parameters: {{a: {{type: string}}, b: {{type: string}}}}\noutputs: {{\"x\\e\": {{value: {{get_param: {name}}}}}}}"
        )
    };
    check(
        &stack("a"),
        &stack("b"),
        expect![[r#"
        ~ /outputs/x\u{1b}/value: {"$unknown": ["input a"]} -> {"$unknown": ["input b"]}
    "#]],
    );
}

#[test]
fn an_edit_to_a_parameter_s_constraints_shows_but_not_their_order() {
    let old = "
parameters:
  port: {type: number, constraints: [range: {min: 1, max: 9}]}
  name: {type: string, constraints: [length: {min: 1}, allowed_pattern: '[a-z]*']}
  mode: {type: string}
";
    let new = "
parameters:
  added: {type: string, constraints: [length: {min: 1}]}
  mode: {type: string, constraints: [allowed_values: [fast, safe]]}
  name: {type: string, constraints: [allowed_pattern: '[a-z]*', length: {min: 1}]}
  port: {type: number, constraints: [range: {min: 1, max: 10}]}
";
    check(
        old,
        new,
        expect![[r#"
        + /inputs/added: {"type": "string", "binding": "open"}
        + /inputs/mode/constraints/0: "allowed_values(value(), [fast, safe])"
        ~ /inputs/port/constraints/0: "range(value(), {min: 1, max: 9})" -> "range(value(), {min: 1, max: 10})"
    "#]],
    );
}

#[test]
fn an_edit_to_a_type_s_constraints_shows_at_any_depth() {
    let service = |bound: u8| {
        format!(
            "
data_types:
  Tree:
    properties:
      height: {{type: integer, constraints: [less_than: {bound}]}}
      twigs: {{type: list, entry_schema: Tree, required: false}}
node_types:
  Garden:
    derived_from: tosca.nodes.Root
    properties:
      tree: {{type: Tree, required: false}}
      paths: {{type: list, entry_schema: {{type: string, constraints: [max_length: {bound}]}}, required: false}}
topology_template: {{node_templates: {{garden: {{type: Garden}}}}}}
"
        )
    };
    expect![[r#"
        ~ /types/Garden/properties/paths/entry_schema/constraints/0: "less_or_equal(length(value()), 5)" -> "less_or_equal(length(value()), 6)"
        ~ /types/Tree/properties/height/constraints/0: "less_than(value(), 5)" -> "less_than(value(), 6)"
    "#]].assert_eq(&diff(EMPTY, &service(5), &service(6)).stdout);
}

#[test]
fn an_inserted_item_leaves_later_ones_alone() {
    let old = "outputs: {l: {value: [a, b, c, d]}, tasks: {value: [{name: x, step: 1}, {name: y, step: 2}]}}";
    let new =
        "outputs: {l: {value: [z, a, b, d]}, tasks: {value: [{name: w}, {name: x, step: 3}, {name: y, step: 2}]}}";
    check(
        old,
        new,
        expect![[r#"
        + /outputs/l/value/0: "z"
        - /outputs/l/value/2: "c"
        + /outputs/tasks/value/0: {"name": "w"}
        ~ /outputs/tasks/value/1/step: 1 -> 3
    "#]],
    );
}

#[test]
fn a_long_string_is_shown_where_it_differs() {
    let script = |end| format!("outputs: {{script: {{value: {}{end}}}}}", "é".repeat(500));
    check(
        &script("-old"),
        &script("-new"),
        expect![[r#"
        ~ /outputs/script/value: "…ééééééééééééééééééééééééééééé-old" -> "…ééééééééééééééééééééééééééééé-new"
    "#]],
    );
}

#[test]
fn trouble_is_status_2() {
    let sandbox = Sandbox::with(&[("main.yaml", HOT), ("bad.json", "{")]);
    sandbox.run("compile main.yaml -o ir.json").clean();
    for (other, complaint) in [("bad.json", "bad-ir"), ("absent.json", "cannot open `absent.json`")] {
        let ran = sandbox.run(&format!("diff ir.json {other}"));
        assert_eq!((ran.status, ran.stdout.as_str()), (Some(2), ""));
        assert!(ran.stderr.contains(complaint), "{}", ran.stderr);
    }
}

#[test]
fn an_edit_to_what_an_open_input_will_take_shows() {
    let service = |port: u16, entry: &str| {
        format!(
            "
data_types: {{Db: {{properties: {{port: {{type: integer, default: {port}}}}}}}}}
topology_template: {{inputs: {{db: {{type: Db}}, ports: {{type: list, entry_schema: {entry}}}}}}}
"
        )
    };
    expect![[r#"
        ~ /inputs/ports/entry_schema/definition/0: "type: string" -> "type: integer"
        ~ /types/Db/properties/port/definition/2: "default: 5432" -> "default: 3306"
    "#]]
    .assert_eq(&diff(EMPTY, &service(5432, "string"), &service(3306, "integer")).stdout);
}

fn output(text: &str) -> String {
    format!("outputs: {{o: {{value: {}}}}}", serde_json::json!(text))
}

#[test]
fn a_text_of_several_lines_shows_each_edit() {
    let old = String::from_iter((1..=30).map(|number| format!("step {number}\n")));
    let new = old.replace("step 2\n", "").replace("step 20", "step \x1b[20").replace("30\n", "30");
    check(
        &output(&old),
        &output(&new),
        expect![[r#"
        ~ /outputs/o/value:
            @@ -1 +1 @@
             step 1
            -step 2
             step 3
             step 4
            @@ -18 +17 @@
             step 18
             step 19
            -step 20
            +step \u{1b}[20
             step 21
             step 22
            @@ -28 +27 @@
             step 28
             step 29
            -step 30
            +step 30
            \ no line break at the end
    "#]],
    );
}

#[test]
fn a_long_line_is_shown_whole_if_its_edits_lie_far_apart() {
    let line = |first, last| format!("{first}{}{last}", "-".repeat(300));
    let shown = diff(HOT, &output(&line('a', 'b')), &output(&line('c', 'd'))).stdout;
    assert_eq!(
        shown,
        format!("~ /outputs/o/value:\n    @@ -1 +1 @@\n    -{}\n    +{}\n", line('a', 'b'), line('c', 'd'))
    );
}
