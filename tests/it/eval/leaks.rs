//! No command writes a secret, by whatever road it travels. Each seed plants one, and all that is written is searched.

use std::fs;

use expect_test::expect;
use fastrand::Rng;
use serde_json::{Value, json};
use toscac::Options;

use crate::sandbox::Sandbox;
use crate::support::compile_files;

const SEEDS: u64 = 40;
const MARK: &str = "quince7";
/// Stands beside the secret, and is none.
const SIBLING: &str = "public-pear";

/// A stack whose nested template hides `password`, with its environment and the flags that it needs.
struct Planted {
    files: [(&'static str, Value); 4],
    flags: String,
}

fn plant(rng: &mut Rng) -> Planted {
    let mut pick = |choices: &[Value]| choices[rng.usize(..choices.len())].clone();
    let (mut outer, mut inner) = (json!({"type": "string", "hidden": true}), json!({"type": "string", "hidden": true}));
    let (mut environment, mut flags) = (json!({}), "-e env.yaml".to_owned());
    let mut passed = json!({"get_param": "password"});
    match pick(&[0, 1, 2, 3, 4, 5, 6].map(Value::from)).as_u64() {
        Some(0) => outer["default"] = json!(MARK),
        Some(1) => environment = json!({"parameters": {"password": MARK}}),
        Some(2) => flags += &format!(" --input password={MARK}"),
        // Either template may be the one that hides the key.
        Some(3) => {
            (environment, inner) = (json!({"parameter_defaults": {"password": MARK}}), json!({"type": "string"}))
        }
        Some(4) => {
            (environment, outer) = (json!({"parameter_defaults": {"password": MARK}}), json!({"type": "string"}))
        }
        _ => passed = json!(MARK),
    }
    if inner.get("hidden").is_some() && pick(&[true, false, false].map(Value::from)) == true {
        inner["constraints"] = json!([{"length": {"max": 3}}]);
    }
    let passed = pick(&[
        passed.clone(),
        json!({"list_join": ["-", [passed, {"get_param": "late"}]]}),
        json!({"if": ["undecided", passed, ""]}),
        json!({"str_replace": {"template": "P", "params": {"P": passed}}}),
    ]);
    let properties = json!({"password": passed, "user": SIBLING});
    let member = json!({"type": "child.yaml", "properties": properties});
    let group = |member: &Value, count: Value| json!({"type": "OS::Heat::ResourceGroup", "properties": {"count": count, "resource_def": member}});
    let user = pick(&[
        member.clone(),
        group(&member, json!(2)),
        group(&member, json!({"get_param": "size"})),
        group(&group(&member, json!(1)), json!(1)),
        json!({"type": "OS::Heat::ResourceChain", "properties": {"resources": ["child.yaml"], "resource_properties": properties}}),
        json!({"type": "child.yaml", "properties": {"map_merge": [properties, {}]}}),
    ]);
    let main = json!({
        "heat_template_version": "wallaby",
        "parameters": {"password": outer, "late": {"type": "string"}, "size": {"type": "number"}},
        "conditions": {"undecided": {"equals": [{"get_param": "late"}, "x"]}},
        "resources": {"user": user},
        "outputs": {"login": {"value": {"get_attr": ["user", "login"]}}},
    });
    let login = json!({"map_merge": [{"user": {"get_param": "user"}}, {"password": {"get_param": "password"}}]});
    let child = json!({
        "heat_template_version": "wallaby",
        "parameters": {"password": inner, "user": {"type": "string"}},
        "outputs": {"login": {"value": login}},
    });
    flags += pick(&[json!(""), json!(" --defaults")]).as_str().unwrap();
    let later = json!({"late": "x", "size": 1});
    Planted {
        files: [("main.yaml", main), ("child.yaml", child), ("env.yaml", environment), ("later.json", later)],
        flags,
    }
}

#[test]
fn no_command_writes_a_planted_secret() {
    let mut compiled = 0;
    for seed in 0..SEEDS {
        let Planted { files, flags } = plant(&mut Rng::with_seed(seed));
        let sandbox = Sandbox::with(&[]);
        files.iter().for_each(|(name, content)| sandbox.write(name, content.to_string()));
        let commands = [
            format!("compile main.yaml {flags} -o ir.json"),
            format!("check main.yaml {flags} --format sarif"),
            format!("check main.yaml {flags} --reveal"),
            format!("inputs main.yaml {flags} --reveal --format json"),
            format!("graph main.yaml {flags} --reveal"),
            format!("corpus . {flags} --update"),
            "resolve ir.json --inputs later.json --defaults -o later-ir.json".to_owned(),
            "show later-ir.json".to_owned(),
            "diff ir.json later-ir.json".to_owned(),
        ];
        let context = format!("seed {seed}, {flags}: {}", files[0].1);
        for command in commands {
            let ran = sandbox.run(&command);
            let said = ran.stdout + &ran.stderr;
            assert!(!said.contains(MARK), "`{command}` says:\n{said}\n{context}");
        }
        for name in ["ir.json", "later-ir.json", "toscac-snapshots/main.yaml.json"] {
            let written = fs::read_to_string(sandbox.path(name)).unwrap_or_default();
            assert!(!written.contains(MARK), "{name} is:\n{written}\n{context}");
        }
        for (pointer, reveal) in [("/outputs", ""), ("/outputs", " --reveal"), ("/nodes", " --reveal")] {
            let ran = sandbox.run(&format!("why main.yaml {pointer} {flags}{reveal} --all --format json"));
            assert!(!(ran.stdout + &ran.stderr).contains(MARK), "seed {seed}: why {pointer}{reveal}");
        }
        let revealed = sandbox.run(&format!("compile main.yaml {flags} --reveal"));
        if revealed.status == Some(0) {
            compiled += 1;
            assert_redacts(revealed.json(), &context);
            let resolved = sandbox.run_with_input("resolve - --inputs later.json", &revealed.stdout);
            assert!(!resolved.stderr.contains(MARK), "{}\n{context}", resolved.stderr);
            if resolved.status == Some(0) {
                assert_redacts(resolved.json(), &context);
            } else {
                assert!(resolved.stderr.contains("constraint-violated"), "{}\n{context}", resolved.stderr);
            }
        }
    }
    assert!(compiled > SEEDS / 2, "only {compiled} of the stacks compile");
}

/// Blanking what `sensitive` lists takes the secret out, and nothing beside it.
fn assert_redacts(mut ir: Value, context: &str) {
    let siblings = ir.to_string().matches(SIBLING).count();
    let pointers: Vec<String> = serde_json::from_value(ir["sensitive"].take()).unwrap_or_default();
    pointers.iter().rev().for_each(|pointer| *ir.pointer_mut(pointer).unwrap() = Value::Null);
    assert!(!ir.to_string().contains(MARK), "{ir}\n{context}");
    assert_eq!(ir.to_string().matches(SIBLING).count(), siblings, "{pointers:?}\n{context}");
}

const CHILD: &str = "\
heat_template_version: wallaby
parameters: {password: {type: string, hidden: true, constraints: [length: {min: 4}]}}
outputs: {password: {value: {get_param: password}}}
";

fn passing(value: &str) -> String {
    format!(
        "heat_template_version: wallaby\nparameters: {{plain: {{type: string}}}}\n\
         resources: {{db: {{type: child.yaml, properties: {{password: {value}}}}}}}\n"
    )
}

#[test]
fn a_withheld_literal_needs_a_new_compilation() {
    let run = compile_files(&[("main.yaml", &passing(MARK)), ("child.yaml", CHILD)], Options::new());
    assert_eq!(run.clean().at("/nodes/db/properties/password/$call"), "withheld");
    run.resolve(Options::new().reveal(true)).check(expect![[r#"
        main.yaml:3:59: warning[secret-withheld]: this secret was left out of the IR, so it stays unknown
          help: compile again with `--reveal`
    "#]]);
}

#[test]
fn a_withheld_secret_is_held_to_its_constraints() {
    compile_files(&[("main.yaml", &passing("abc")), ("child.yaml", CHILD)], Options::new()).check(expect![[r#"
        main.yaml:3:59: error[constraint-violated]: input `password`: `***` must have a length of at least 4
          note: child.yaml:2:75: the rule is here
    "#]]);
    compile_files(&[("child.yaml", CHILD)], Options::new().input("password", "abc")).check(expect![[r#"
        <command line>:1:1: warning[secret-withheld]: the value for `password` is not used, as it is a secret
          help: add `--reveal` to let its value into the IR
        <command line>:1:1: error[constraint-violated]: input `password`: `***` must have a length of at least 4
          note: child.yaml:2:75: the rule is here
    "#]]);
}

#[test]
fn a_plain_parameter_that_is_passed_to_a_hidden_one_warns() {
    let files = [("main.yaml", &passing("{get_param: plain}")[..]), ("child.yaml", CHILD)];
    compile_files(&files, Options::new()).check(expect![[r#"
        main.yaml:3:71: warning[exposed-secret]: `plain` is passed to the secret `password`, but is no secret itself
          help: declare it `hidden: true`
          note: main.yaml:2:14: it is declared here
    "#]]);
}

#[test]
fn a_warning_does_not_quote_the_default_of_a_secret() {
    let template = "\
tosca_definitions_version: tosca_2_0
service_template:
  inputs: {password: {type: string, default: $quince7}}
  node_templates: {}
";
    compile_files(&[("main.yaml", template)], Options::new().secret("password")).check(expect![[r#"
        main.yaml:3:46: warning[unknown-function]: the function `***` is neither built in nor declared, so its call stays unresolved
    "#]]);
}

#[test]
fn a_rule_that_waits_does_not_keep_a_secret_default() {
    let template = "\
tosca_definitions_version: tosca_2_0
service_template:
  inputs:
    old: {type: string}
    password: {type: string, default: quince7, validation: {$not: [{$equal: [$value, {$get_input: old}]}]}}
  node_templates: {}
";
    assert!(
        !compile_files(&[("main.yaml", template)], Options::new().secret("password")).clean().json().contains(MARK)
    );
}

#[test]
fn a_file_that_does_not_parse_shows_no_credential() {
    let template = "tosca_definitions_version: tosca_simple_yaml_1_3\nrepositories:\n  home:\n    credential:\n      token: quince7: x\n";
    let said = Sandbox::with(&[("main.yaml", template)]).run("check main.yaml").stderr;
    assert!(said.contains("***") && !said.contains(MARK), "{said}");
}

#[test]
fn a_fault_in_a_call_hides_its_values_and_keeps_its_own_words() {
    let template = "\
heat_template_version: 2021-04-16
parameters: {key: {type: string, hidden: true, default: 'a`quince7`b'}}
resources: {thing: {type: OS::Heat::Value, properties: {value: 1}}}
outputs:
  split: {value: {str_split: [',', {get_param: key}, 3]}}
  name: {value: {get_attr: [thing, {get_param: key}]}}
  query: {value: {yaql: {expression: int($.data), data: {get_param: key}}}}
";
    compile_files(&[("main.yaml", template)], Options::new().defaults(true).reveal(true)).check(expect![[r#"
        main.yaml:5:54: error[bad-argument]: `str_split` finds no part `***` in `***`
        main.yaml:6:36: error[unknown-attribute]: `OS::Heat::Value` has no attribute `***`
        main.yaml:7:38: error[yaql-failed]: the yaql expression fails: cannot make an integer of `***`
    "#]]);
}

#[test]
fn a_warning_does_not_name_an_operation_that_a_secret_has_named() {
    let template = "\
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  inputs: {key: {type: string, default: quince7}}
  node_templates: {host: {type: Compute}}
  outputs: {out: {value: {get_operation_output: [host, Standard, {get_input: key}, name]}}}
";
    compile_files(&[("main.yaml", template)], Options::new().secret("key").defaults(true).reveal(true)).check(expect![
        [r#"
        main.yaml:5:49: warning[unknown-operation]: `***` implements no operation `***`
          help: name an operation that has an `implementation`
    "#]
    ]);
}

#[test]
fn only_the_query_of_yaql_is_spared() {
    let child = "heat_template_version: wallaby\nparameters: {password: {type: json, hidden: true}}\n";
    let written =
        |value| compile_files(&[("main.yaml", &passing(value)), ("child.yaml", child)], Options::new()).json();
    assert!(!written("{expression: quince7, other: {get_param: plain}}").contains(MARK));
    let query = written("{yaql: {expression: $.data, data: [quince7]}}");
    assert!(!query.contains(MARK) && query.contains("$.data"));
}

#[test]
fn a_secret_that_a_default_reads_is_sensitive() {
    let template = "\
tosca_definitions_version: tosca_2_0
data_types:
  Login: {properties: {user: {type: string}, password: {type: string, default: {$get_input: password}}}}
service_template:
  inputs: {password: {type: string}, login: {type: Login}, loose: {}}
  node_templates: {}
  outputs:
    typed: {value: {$get_input: login}}
    converted: {type: Login, value: {$get_input: loose}}
";
    let user = format!("{{user: {SIBLING}}}");
    let options = Options::new().secret("password").input("password", MARK).input("login", &user).input("loose", &user);
    assert_redacts(compile_files(&[("main.yaml", template)], options.reveal(true)).ir(), "");
}

#[test]
fn a_literal_is_withheld_behind_a_value_and_in_a_group_whose_type_is_open() {
    let template = "\
heat_template_version: wallaby
parameters: {large: {type: boolean}}
resources:
  held: {type: OS::Heat::Value, properties: {value: quince7}}
  db: {type: child.yaml, properties: {password: {get_attr: [held, value]}}}
  pool:
    type: OS::Heat::ResourceGroup
    properties:
      resource_def: {type: {if: [{get_param: large}, child.yaml, OS::Heat::None]}, properties: {password: quince7}}
";
    assert!(!compile_files(&[("main.yaml", template), ("child.yaml", CHILD)], Options::new()).json().contains(MARK));
}

#[test]
fn the_input_of_a_workflow_can_be_a_secret() {
    let template = "\
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates: {app: {type: tosca.nodes.Root}}
  workflows:
    rotate:
      inputs: {password: {type: string, default: quince7}}
      steps: {only: {target: app, activities: [set_state: started]}}
";
    let with = |options: Options| compile_files(&[("main.yaml", template)], options.secret("password"));
    assert!(!with(Options::new()).clean().json().contains(MARK));
    let revealed = with(Options::new().reveal(true));
    assert_eq!(revealed.at("/workflows/rotate/parameters/password/default"), MARK);
    assert_redacts(revealed.resolve(Options::new()).ir(), "");
}

#[test]
fn a_value_that_nothing_reads_is_not_quoted_beside_a_fault() {
    for section in [
        "parameters: {password: {type: string, hidden: true, default: quince7, default: other}}",
        "resources: {db: {type: child.yaml, properties: {password: quince7, password: other}}}",
        "resources: {db: {type: child.yaml, condition: false, properties: {password: quince7}, colour: red}}",
    ] {
        let template = format!("heat_template_version: wallaby\n{section}\n");
        let shown = Sandbox::with(&[("main.yaml", &template), ("child.yaml", CHILD)]).run("check main.yaml").stderr;
        assert!(shown.contains("***") && !shown.contains(MARK), "{shown}");
    }
}
