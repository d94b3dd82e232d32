//! `toscac inputs`.

use expect_test::expect;

use crate::sandbox::Sandbox;

const MAIN: &str = r#"heat_template_version: 2021-04-16
parameters:
  by_flag: {type: string}
  by_file: {type: number}
  by_environment: {type: json}
  "open\e": {type: string}
  with_default: {type: string, default: plain}
  key: {type: string, hidden: true, default: hunter1}
resources:
  app:
    type: inner.yaml
    properties:
      known: {get_param: by_flag}
      waiting: {get_param: with_default}
      derived: {list_join: [':', [user, {get_param: key}]]}
"#;
const INNER: &str = "heat_template_version: 2021-04-16
parameters:
  known: {type: string}
  waiting: {type: string}
  derived: {type: string}
  own: {type: number, default: 1}
  replaced: {type: number, default: 1}
  forgotten: {type: string}
";
const COMMAND: &str = "inputs main.yaml --input by_flag=x --inputs values.yaml -e env.yaml --allow missing-input";

fn sandbox() -> Sandbox {
    let environment = "parameters: {by_environment: {a: 1}}\nparameter_defaults: {replaced: 2}\n";
    Sandbox::with(&[
        ("main.yaml", MAIN),
        ("inner.yaml", INNER),
        ("values.yaml", "by_file: 3"),
        ("env.yaml", environment),
    ])
}

#[test]
fn the_table_tells_every_source_apart() {
    expect![[r#"
        INPUT           TYPE    BINDING  FROM                           VALUE
        by_flag         string  given    flag                           "x"
        by_file         number  given    inputs values.yaml:1           3
        by_environment  json    given    parameters env.yaml:1          {"a": 1}
        open\u{1b}      string  open
        with_default    string  open     default main.yaml:7            (default: "plain")
        key             string  open                                    (secret)
        app/ inner.yaml
          known         string  passed   parent main.yaml:13            "x"
          waiting       string  passed   parent main.yaml:14            (waits for input with_default)
          derived       string  passed   parent main.yaml:15            (waits for secret key)
          own           number  default  default inner.yaml:6           1
          replaced      number  default  parameter_defaults env.yaml:2  2
          forgotten     string  missing
    "#]]
    .assert_eq(&sandbox().run(COMMAND).clean().stdout);
}

#[test]
fn json_nests_units_under_their_nodes() {
    let json = sandbox().run(&format!("{COMMAND} --format json")).clean().json();
    expect![[r#"{"type":"number","binding":"default","from":"parameter_defaults","place":"env.yaml:2","value":2,"default":2}"#]].assert_eq(&json["nested"]["app"]["inputs"]["replaced"].to_string());
}

#[test]
fn neither_a_revealed_secret_nor_what_derives_from_it_is_shown() {
    for flags in ["--defaults", "--input key=hunter2", "--input key=hunter2 --format json", "--format json"] {
        let shown = sandbox().run(&format!("{COMMAND} --reveal {flags}")).clean().stdout.clone();
        assert!(shown.contains("derived") && !shown.contains("hunter"), "{shown}");
    }
}

#[test]
fn a_filter_keeps_the_inputs_with_a_text_in_their_names_and_the_units_that_lead_to_them() {
    let sandbox = sandbox();
    expect![[r#"
        INPUT      TYPE    BINDING  FROM                  VALUE
        by_flag    string  given    flag                  "x"
        by_file    number  given    inputs values.yaml:1  3
        app/ inner.yaml
          waiting  string  passed   parent main.yaml:14   (waits for input with_default)
    "#]]
    .assert_eq(&sandbox.run(&format!("{COMMAND} WAIT by_f")).clean().stdout);
    expect![[r#"{"file":"main.yaml","inputs":{},"nested":{"app":{"file":"inner.yaml","inputs":{"waiting":{"type":"string","binding":"passed","from":"parent","place":"main.yaml:14","value":{"$call":"get_input","args":["with_default"]},"waits":["input with_default"]}},"nested":{}}}}"#]].assert_eq(&sandbox.run(&format!("{COMMAND} waiting --format json")).clean().json().to_string());
    sandbox.run(&format!("{COMMAND} wating")).check(
        2,
        expect![[r#"
        error: no input has `wating` in its name; did you mean `waiting`?
    "#]],
    );
}

#[test]
fn a_text_with_the_index_of_any_member_waits_for_that() {
    let table = Sandbox::shop().run("inputs shop.yaml").clean().stdout.clone();
    assert!(table.contains("(waits for the member's index)"), "{table}");
}
