//! Flags, exit statuses and the formats of diagnostics.

use expect_test::expect;
use serde_json::json;

use crate::sandbox::{EMPTY, Sandbox, importing};

const STACK: &str = "\
heat_template_version: 2021-04-16
parameters:
  port: {type: number}
  password: {type: string, hidden: true, default: hunter2}
resources: {server: {type: OS::Heat::None}}
outputs: {both: {value: [{get_param: port}, {get_resource: server}]}}
";

fn with_misspelt_import() -> Sandbox {
    Sandbox::with(&[("main.yaml", &importing("tpyes.yaml").replace('\n', "\r\n")), ("types.yaml", EMPTY)])
}

#[test]
fn a_diagnostic_quotes_its_line() {
    with_misspelt_import().run("compile main.yaml").check(
        1,
        expect![[r#"
            error[unreadable-file]: there is no file `tpyes.yaml`
               ╭─[ main.yaml:2:12 ]
               │
             2 │ imports: [ 'tpyes.yaml' ]
               │            ──────┬─────
               │                  ╰─────── help: did you mean `types.yaml`?
            ───╯

            `toscac explain unreadable-file` tells more, with an example.
        "#]],
    );
}

#[test]
fn long_advice_stands_below_the_drawing_and_other_places_in_it() {
    let main = STACK.replace("type: number", "type: number, default: 10,\n    constraints: [range: {max: 9}]") + "x: 1";
    Sandbox::with(&[("main.yaml", &main)]).run("check main.yaml").check(1, expect![[r#"
        error[constraint-violated]: the default of input `port`: `10` must be at most 9
           ╭─[ main.yaml:3:33 ]
           │
         3 │   port: {type: number, default: 10,
           │                                 ─┬
           │                                  ╰── constraint violated
           │
           ├─[ main.yaml:4:26 ]
           │
         4 │     constraints: [range: {max: 9}]}
           │                          ────┬───
           │                              ╰───── the rule is here
        ───╯

        error[unknown-keyname]: a template has no keyname `x`
           ╭─[ main.yaml:8:1 ]
           │
         8 │ x: 1
           │ ┬
           │ ╰── unknown keyname
        ───╯
          help: its keynames are `heat_template_version`, `description`, `parameter_groups`, `parameters`, `conditions`, `resources`, `outputs`

        `toscac explain constraint-violated` tells more, with an example.
    "#]]);
}

#[test]
fn the_trail_has_its_own_files_and_lines() {
    let parent = "heat_template_version: 2021-04-16\nresources: {child: {type: child.yaml}}\n";
    let child =
        format!("heat_template_version: 2021-04-16\noutputs:\n  a: {{value: 1}}{}  a: {{valeu: 2}}", "\n".repeat(99));
    Sandbox::with(&[("main.yaml", parent), ("child.yaml", &child)]).run("check main.yaml").check(
        1,
        expect![[r#"
            warning[duplicate-key]: `a` is written twice, and this one wins
                 ╭─[ child.yaml:102:3 ]
                 │
             102 │   a: {valeu: 2}
                 │   ┬
                 │   ╰── help: remove it here or on line 3
            ─────╯
              via: main.yaml:2:13: nested in `child`

            error[unknown-keyname]: an output has no keyname `valeu`
                 ╭─[ child.yaml:102:7 ]
                 │
             102 │   a: {valeu: 2}
                 │       ──┬──
                 │         ╰──── help: did you mean `value`?
            ─────╯
              via: main.yaml:2:13: nested in `child`

            `toscac explain unknown-keyname` tells more, with an example.
        "#]],
    );
}

#[test]
fn resolve_points_into_sources_that_it_does_not_quote() {
    let template = STACK.replace("type: number", "type: number, constraints: [range: {max: 9}]");
    let sandbox = Sandbox::with(&[("main.yaml", &template)]);
    sandbox.run("compile main.yaml -o ir.json").clean();
    sandbox.run("resolve ir.json --input port=10").check(
        1,
        expect![[r#"
            error[constraint-violated]: input `port`: `10` must be at most 9
               ╭─[ <command line>:1:1 ]
               │
             1 │ 10
               │ ─┬
               │  ╰── constraint violated
            ───╯
              note: main.yaml:3:45: the rule is here

            `toscac explain constraint-violated` tells more, with an example.
        "#]],
    );
}

#[test]
fn json_is_one_object_a_line() {
    with_misspelt_import().run("check ./main.yaml --format json").check(1, expect![[r#"
        {"severity":"error","code":"unreadable-file","message":"there is no file `tpyes.yaml`","file":"./main.yaml","line":2,"column":12,"end_line":2,"end_column":24,"help":"did you mean `types.yaml`?"}
    "#]]);
}

#[test]
fn sarif_and_the_ir_do_not_share_standard_output() {
    with_misspelt_import().run("compile main.yaml --format sarif").check(
        2,
        expect![[r#"
            error: `--format sarif` writes to standard output, so the IR needs `-o FILE`
        "#]],
    );
}

#[test]
fn a_long_line_is_clipped_and_keeps_its_column() {
    let main =
        format!("{{tosca_definitions_version: tosca_2_0, description: {}, imports: [x.yaml]}}", "é".repeat(9000));
    Sandbox::with(&[("main.yaml", &main)]).run("check main.yaml").check(
        1,
        expect![[r#"
            error[unreadable-file]: there is no file `x.yaml`
               ╭─[ main.yaml:1:9065 ]
               │
             1 │ …éééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééé, imports: [x.yaml]}
               │                                                                                  ───┬──
               │                                                                                     ╰──── unreadable file
            ───╯

            `toscac explain unreadable-file` tells more, with an example.
        "#]],
    );
}

#[test]
fn control_characters_do_not_reach_the_terminal() {
    let sandbox = Sandbox::with(&[("main.yaml", &format!("{EMPTY}imports: [\"\\e[2J\\x9b\u{202e}.yaml\"]\n"))]);
    for format in ["human", "short", "json", "sarif"] {
        let ran = sandbox.run(&format!("check main.yaml --format {format}"));
        let shown = ran.stderr + &ran.stdout;
        assert!(shown.contains("2J") && !shown.contains(['\x1b', '\u{9b}', '\u{202e}']), "{shown:?}");
    }
}

#[test]
fn a_quoted_line_shows_no_secret() {
    let sandbox =
        Sandbox::with(&[("main.yaml", &STACK.replace("hunter2}", "hunter2, lable: x}")), ("sound.yaml", STACK)]);
    sandbox.run("check main.yaml").check(
        1,
        expect![[r#"
            error[unknown-keyname]: a parameter has no keyname `lable`
               ╭─[ main.yaml:4:60 ]
               │
             4 │   password: {type: string, hidden: true, default: ***, lable: x}
               │                                                        ──┬──
               │                                                          ╰──── help: did you mean `label`?
            ───╯

            `toscac explain unknown-keyname` tells more, with an example.
        "#]],
    );
    sandbox.run_with_input("check sound.yaml --inputs -", "pasword: hunter2").check(
        1,
        expect![[r#"
            error[unknown-input]: no input is named `pasword`
               ╭─[ -:1:1 ]
               │
             1 │ pasword: …
               │ ───┬───
               │    ╰───── help: did you mean `password`?
            ───╯

            `toscac explain unknown-input` tells more, with an example.
        "#]],
    );
}

#[test]
fn standard_input_can_bring_any_one_file() {
    let sandbox = Sandbox::with(&[("main.yaml", STACK)]);
    sandbox.run_with_input("compile main.yaml --inputs - -o ir.json", "port: 80").clean();
    let resolved = sandbox.run_with_input("resolve ir.json --state -", r#"{"nodes": {"server": {"id": "a1"}}}"#);
    assert_eq!(resolved.clean().json()["outputs"]["both"]["value"], json!([80, "a1"]));
    assert_eq!(sandbox.run_with_input("resolve -", &resolved.stdout).clean().stdout, resolved.stdout);
    sandbox.run_with_input("compile - --inputs -", "").check(
        2,
        expect![[r#"
        error: only one file can be `-`, as standard input is read once
    "#]],
    );
}

#[test]
fn check_goes_on_after_an_entry_that_does_not_open_and_shows_a_shared_fault_once() {
    let importer = importing("shared.yaml");
    let sandbox = Sandbox::with(&[("a.yaml", &importer), ("b.yaml", &importer), ("shared.yaml", &importing("x.yaml"))]);
    sandbox.run("check absent.yaml a.yaml b.yaml --format short").check(
        2,
        expect![[r#"
            absent.yaml:1:1: error[unreadable-file]: cannot open `absent.yaml`: No such file or directory (os error 2)
            shared.yaml:2:12: error[unreadable-file]: there is no file `x.yaml` (did you mean `a.yaml`?)
        "#]],
    );
}

#[test]
fn a_warning_can_be_silenced_or_made_an_error() {
    let sandbox = Sandbox::with(&[("main.yaml", EMPTY), ("TOSCA.meta", "CSAR-Version: 1.1")]);
    sandbox.run("check . --format short").check(0, expect![[r#"
        TOSCA.meta:1:1: warning[bad-csar]: `TOSCA.meta` has no `Entry-Definitions` (name the main template in a line `Entry-Definitions: PATH`)
    "#]]);
    sandbox.run("check . --allow bad-csar").clean();
    assert_eq!(sandbox.run("check . --deny bad-csar").status, Some(1));
    assert_eq!(sandbox.run("check . --strict").status, Some(1));
}

#[test]
fn wrong_usage_says_what_is_wrong() {
    let sandbox = Sandbox::with(&[("main.yaml", EMPTY)]);
    let flags =
        ["--input hunter2", "--allow bad-cars", "--limit depth=deep", "-I absent", "-e absent.yaml", "--inputs ."];
    let runs = flags.map(|flag| sandbox.run(&format!("compile main.yaml {flag}")));
    assert!(runs.iter().all(|ran| ran.status == Some(2) && ran.stdout.is_empty()));
    expect![[r#"
        error: an `=` or the name before it is missing: write `--input NAME=VALUE`
        error: no code is named `bad-cars`; did you mean `bad-csar`?
        error: the limit `depth` takes a whole number, not `deep`
        error: cannot open `absent`: No such file or directory (os error 2)
        error: cannot open `absent.yaml`: No such file or directory (os error 2)
        error: cannot open `.`: is a directory
    "#]]
    .assert_eq(&runs.map(|ran| ran.stderr).concat());
}

#[test]
fn completions_know_the_flags() {
    assert!(Sandbox::with(&[]).run("completions bash").clean().stdout.contains("--map-url"));
}
