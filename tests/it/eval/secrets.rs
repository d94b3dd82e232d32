//! A secret reaches the IR only with `--reveal`, is then listed in `sensitive`, and never reaches a diagnostic.

use expect_test::expect;
use serde_json::{Value, json};
use toscac::Options;

use crate::sandbox::Sandbox;
use crate::support::{Run, compile_files, compile_with, state};

const OUTER: &str = "\
heat_template_version: 2021-04-16
parameters:
  key: {type: string, hidden: true, default: hunter2}
  late: {type: string}
conditions:
  same: {equals: [{get_param: key}, {get_param: late}]}
resources:
  inner:
    type: inner.yaml
    properties:
      data: {a/b~c: [plain, {get_param: key}]}
  other: {type: OS::Heat::None}
  user:
    type: OS::Heat::None
    properties:
      maybe: {if: [{equals: [{get_param: key}, {get_param: late}]}, {get_resource: other}, none]}
outputs:
  dollar: {value: {$x: {get_param: key}, y: plain}}
  chosen: {value: {if: [{equals: [{get_param: key}, '']}, unset, set]}}
  joined: {value: {list_join: [':', [{get_resource: other}, {get_param: key}]]}}
";
const INNER: &str = "\
heat_template_version: 2021-04-16
parameters: {data: {type: json}}
outputs: {data: {value: {get_param: data}}}
";

fn stack(options: Options) -> Run {
    compile_files(&[("main.yaml", OUTER), ("inner.yaml", INNER)], options.defaults(true))
}

/// The pointers, a line each. No secret may be left once all that they lead to is blanked.
#[track_caller]
fn sensitive(run: &Run) -> String {
    let mut ir = run.clean().ir();
    let pointers: Vec<String> = serde_json::from_value(ir["sensitive"].take()).unwrap();
    pointers.iter().rev().for_each(|pointer| *ir.pointer_mut(pointer).unwrap() = Value::Null);
    assert!(!ir.to_string().contains("hunter2"), "{ir:#}");
    pointers.join("\n")
}

#[test]
fn without_reveal_no_secret_is_written() {
    let run = stack(Options::new());
    assert!(!run.clean().json().contains("hunter2"));
    assert_eq!(run.ir().get("sensitive"), None);
}

#[test]
fn sensitive_points_at_all_that_derives_from_a_secret() {
    let run = stack(Options::new().reveal(true));
    expect![[r#"
        /inputs/key/default
        /inputs/key/value
        /conditions/same/args/0
        /nodes/inner/properties/data/a~1b~0c/1
        /nodes/inner/nested/inputs/data/value/a~1b~0c/1
        /nodes/inner/nested/outputs/data/value/a~1b~0c/1
        /nodes/user/properties/maybe/args/0/args/0
        /edges/0/conditions/0/args/0
        /outputs/dollar/value/$map/0/1
        /outputs/joined/value/args/1/1"#]]
    .assert_eq(&sensitive(&run));
    assert_eq!(run.resolve(Options::new()).json(), run.json());
}

#[test]
fn a_lookup_of_a_list_that_an_earlier_run_has_folded_marks_only_its_secret_items() {
    let template = "\
tosca_definitions_version: tosca_2_0
node_types:
  Vault: {properties: {keys: {type: list, entry_schema: string}}}
service_template:
  inputs: {key: {type: string}, which: {type: string}}
  node_templates:
    vault: {type: Vault, properties: {keys: [$get_input: key, open]}}
  outputs:
    keys: {value: {$get_property: [$get_input: which, keys]}}
";
    let run = compile_with(template, Options::new().secret("key").input("key", "made-up").reveal(true));
    let sensitive = run.resolve(Options::new().input("which", "vault")).clean().at("/sensitive");
    assert_eq!(sensitive, json!(["/inputs/key/value", "/nodes/vault/properties/keys/0", "/outputs/keys/value/0"]));
}

#[test]
fn what_resolve_derives_from_a_secret_is_sensitive_too() {
    let resolved = stack(Options::new().reveal(true)).resolve(state("nodes: {other: {id: o}}").input("late", "x"));
    assert_eq!(resolved.at("/outputs/joined/value"), "o:hunter2");
    assert!(sensitive(&resolved).ends_with("\n/outputs/joined/value"));
}

#[test]
fn a_secret_key_makes_the_object_around_it_sensitive() {
    let template = "\
tosca_definitions_version: tosca_2_0
service_template:
  node_templates: {}
  inputs: {key: {type: string}, late: {type: string}}
  outputs:
    known: {value: {{$get_input: key}: 1}}
    partly: {value: {{$get_input: key}: {$get_input: late}, b: {$get_input: key}}}
    computed: {value: {{$get_input: late}: 1, {$get_input: key}: 2}}
";
    let run =
        compile_files(&[("main.yaml", template)], Options::new().secret("key").input("key", "hunter2").reveal(true));
    expect![[r#"
        /inputs/key/value
        /outputs/known/value
        /outputs/partly/value
        /outputs/partly/value/b
        /outputs/computed/value/$map/1/0"#]]
    .assert_eq(&sensitive(&run));
    assert_eq!(run.resolve(Options::new()).json(), run.json());
    expect![[r#"
        /inputs/key/value
        /outputs/known/value
        /outputs/partly/value
        /outputs/computed/value"#]]
    .assert_eq(&sensitive(&run.resolve(Options::new().input("late", "x"))));
}

/// Declarations of the secret `key`, and uses of it, of which each pair is at fault.
const HOT_FAULTS: &[(&str, &str)] = &[
    ("type: number", "1"),
    ("type: boolean", "1"),
    ("type: json", "1"),
    ("type: string, constraints: [length: {max: 2}]", "1"),
    ("type: string, constraints: [allowed_values: [hunter]]", "1"),
    ("type: string, constraints: [allowed_pattern: x]", "1"),
    ("type: string, constraints: [custom_constraint: ip_addr]", "1"),
    ("type: string, constraints: [custom_constraint: cron_expression]", "1"),
    ("type: comma_delimited_list, constraints: [allowed_values: [a]]", "1"),
    ("type: string, lable: x", "1"),
    ("type: string", "{yaql: {expression: int($.data), data: {get_param: key}}}"),
    ("type: string", "{yaql: {expression: 'dict(a=>1)[$.data]', data: {get_param: key}}}"),
    ("type: string", "{yaql: {expression: 'regex($.data + \"(\")', data: {get_param: key}}}"),
    ("type: string", "{yaql: {expression: {list_join: [' ', [a, {get_param: key}]]}}}"),
    ("type: string", "{digest: [{get_param: key}, x]}"),
    ("type: string", "{str_split: [',', a, {get_param: key}]}"),
    ("type: string", "{make_url: {port: {get_param: key}}}"),
    ("type: string", "{get_param: {get_param: key}}"),
    ("type: string", "{get_attr: [{get_param: key}, a]}"),
    ("type: string", "{map_merge: [{get_param: key}]}"),
];
const TOSCA_FAULTS: &[(&str, &str)] = &[
    ("type: integer", "1"),
    ("type: version", "1"),
    ("type: timestamp", "1"),
    ("type: scalar-unit.size", "1"),
    ("type: list", "1"),
    ("type: string, constraints: [max_length: 2]", "1"),
    ("type: string, constraints: [valid_values: [hunter]]", "1"),
    ("type: string, requierd: true", "1"),
    ("type: string", "{get_input: {get_input: key}}"),
    ("type: string", "{get_property: [{get_input: key}, a]}"),
    ("type: string", "{token: [a, b, {get_input: key}]}"),
];

/// Backticks would end the quotation in a message early.
const SECRET: &str = "hunter2`hunter2";

/// What `arguments` show of the secret in any format.
fn leaks(sandbox: &Sandbox, arguments: &str) -> String {
    let runs = ["human", "json", "sarif"].map(|format| sandbox.run(&format!("{arguments} --format {format}")));
    assert!(runs.iter().all(|ran| ran.status != Some(2)), "{arguments}: {}", runs[0].stderr);
    let shows = runs.iter().any(|ran| ran.stderr.contains("hunter2") || ran.stdout.contains("hunter2"));
    if shows { format!("{arguments}\n{}\n", runs[0].stderr) } else { String::new() }
}

/// Gives the secret in each way that there is. `template` takes the declaration's last keys.
fn leaks_of(template: impl Fn(&str) -> String, flags: &str) -> String {
    let sandbox = Sandbox::with(&[
        ("open.yaml", &template("")),
        ("default.yaml", &template(&format!(", default: '{SECRET}'"))),
        ("inputs.yaml", &format!("{{key: '{SECRET}'}}")),
    ]);
    let mut ways = vec![
        "check default.yaml".to_owned(),
        "check default.yaml --defaults --reveal".to_owned(),
        "check open.yaml --inputs inputs.yaml --reveal".to_owned(),
        format!("check open.yaml --input key={SECRET} --reveal"),
    ];
    if sandbox.run(&format!("compile open.yaml -o ir.json {flags}")).status == Some(0) {
        ways.push("resolve ir.json -o out.json --inputs inputs.yaml --reveal".to_owned());
    }
    ways.iter().map(|way| leaks(&sandbox, &format!("{way} {flags}"))).collect()
}

#[test]
fn no_diagnostic_shows_a_hidden_parameter() {
    let leaks = HOT_FAULTS.iter().map(|(declaration, usage)| {
        let template = |default: &str| {
            format!(
                "heat_template_version: 2021-04-16\nparameters:\n  key: {{hidden: true, {declaration}{default}}}\n\
                 outputs:\n  out: {{value: {usage}}}\n"
            )
        };
        leaks_of(template, "")
    });
    assert_eq!(leaks.collect::<String>().replace('\n', " ¶ "), "");
}

#[test]
fn no_diagnostic_shows_an_input_that_is_named_a_secret() {
    let leaks = TOSCA_FAULTS.iter().map(|(declaration, usage)| {
        let template = |default: &str| {
            format!(
                "tosca_definitions_version: tosca_simple_yaml_1_3\ntopology_template:\n  inputs:\n    \
                 key: {{{declaration}{default}}}\n  outputs:\n    out: {{value: {usage}}}\n"
            )
        };
        leaks_of(template, "--secret key")
    });
    assert_eq!(leaks.collect::<String>().replace('\n', " ¶ "), "");
}

#[test]
fn a_file_that_does_not_parse_shows_no_secret() {
    let head = "heat_template_version: 2021-04-16\nparameters:\n  key:";
    let sandbox = Sandbox::with(&[("main.yaml", &format!("{head} {{type: string, hidden: true}}"))]);
    let mut found = String::new();
    for broken in
        ["'hunter2", "hunter2: x: y", "*hunter2", "!hunter2", "\"\\hunter2\"", "@hunter2", "[hunter2", "|hunter2"]
    {
        sandbox.write("inputs.yaml", format!("key: {broken}\n"));
        sandbox.write("env.yaml", format!("parameters:\n  key: {broken}\n"));
        sandbox.write("default.yaml", format!("{head}\n    type: string\n    default: {broken}\n    hidden: true\n"));
        for arguments in ["main.yaml --inputs inputs.yaml", "main.yaml -e env.yaml", "default.yaml"] {
            found += &leaks(&sandbox, &format!("check {arguments} --reveal"));
        }
    }
    assert_eq!(found.replace('\n', " ¶ "), "");
}

#[test]
fn a_template_without_a_tree_shows_no_default_however_that_is_laid_out() {
    let head = "heat_template_version: 2021-04-16\nparameters:\n  key:\n    hidden: true\n    default:";
    let json =
        r#"{"heat_template_version": "2021-04-16", "parameters": {"key": {"hidden": true, "default": "hunter2"}} 1}"#;
    let latin_1 = [head.as_bytes(), b" hunter2\xe9"].concat();
    let later_lines = ["\n      hunter2: x: y", " |\n        x\n\n      hunter2", "\n    - hunter2: x: y"];
    let sandbox = Sandbox::with(&[]);
    for text in later_lines.map(|rest| format!("{head}{rest}\n").into_bytes()).into_iter().chain([json.into(), latin_1])
    {
        sandbox.write("main.yaml", text);
        assert!(sandbox.run("check main.yaml").stderr.contains("***"));
        assert_eq!(leaks(&sandbox, "check main.yaml"), "");
    }
}

#[test]
fn a_key_or_a_tag_inside_a_secret_is_not_named() {
    let head = "heat_template_version: 2021-04-16\nparameters:\n  key:\n    type: json\n    hidden: true\n    default:";
    let sandbox = Sandbox::with(&[]);
    for default in ["{hunter2: 1, hunter2: 2}", "[a, !hunter2 b]"] {
        sandbox.write("main.yaml", format!("{head} {default}\n"));
        assert!(sandbox.run("check main.yaml --format short").stderr.contains("`***`"));
        assert_eq!(leaks(&sandbox, "check main.yaml"), "");
    }
}

#[test]
fn a_secret_stays_masked_in_the_faults_that_resolve_finds() {
    let template = "\
heat_template_version: 2021-04-16
parameters:
  key: {type: string, hidden: true, default: hunter2}
  late: {type: string}
outputs:
  out: {value: {make_url: {port: {list_join: ['', [{get_param: key}, {get_param: late}]]}}}}
";
    let run = compile_files(&[("main.yaml", template)], Options::new().defaults(true).reveal(true));
    run.resolve(Options::new().input("late", "x")).check(expect![[r#"
        main.yaml:6:27: error[bad-argument]: `make_url` needs an integer as the port, but `***` is a string
          note: <command line>:1:1: it reads the value that is given here
    "#]]);
}

#[test]
fn an_input_that_was_folded_in_plain_sight_cannot_become_a_secret() {
    let template = "\
heat_template_version: 2021-04-16
parameters: {key: {type: string}}
outputs: {out: {value: {get_param: key}}}
";
    let compiled = |options| compile_files(&[("main.yaml", template)], options);
    compiled(Options::new()).resolve(Options::new().secret("key")).clean();
    compiled(Options::new().input("key", "hunter2")).resolve(Options::new().secret("key")).check(expect![[r#"
        main.yaml:2:14: error[input-already-bound]: input `key` cannot become a secret, as the IR has its value already
          help: compile again with `--secret key`
    "#]]);
}

#[test]
fn a_secret_that_runs_into_its_name_is_not_named() {
    let sandbox = Sandbox::with(&[("main.yaml", OUTER), ("inner.yaml", INNER), ("inputs.yaml", "{key:hunter2}")]);
    assert!(sandbox.run("check main.yaml --inputs inputs.yaml").stderr.contains("are read as one key"));
    assert_eq!(leaks(&sandbox, "check main.yaml --inputs inputs.yaml"), "");
}
