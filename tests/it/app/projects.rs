//! `toscac.toml`.

use expect_test::expect;
use serde_json::{Value, json};

use crate::sandbox::{EMPTY, HOT, Ran, Sandbox, importing};

const STACK: &str = "\
heat_template_version: 2021-04-16
parameters: {port: {type: number, default: 1}}
outputs: {port: {value: {get_param: port}}}
";

#[track_caller]
fn port(ran: &Ran) -> Value {
    ran.clean().json()["inputs"]["port"]["value"].take()
}

fn project(config: &str) -> Sandbox {
    Sandbox::with(&[("toscac.toml", config), ("app/main.yaml", STACK), ("env/two.yaml", "parameters: {port: 2}")])
}

#[test]
fn paths_start_from_the_file_wherever_the_command_runs() {
    let sandbox = project("[[entry]]\npath = 'app/*.yaml'\nenvironments = ['env/two.yaml']");
    let ran = sandbox.command("compile main.yaml").current_dir(sandbox.path("app")).output().unwrap().into();
    assert_eq!(port(&ran), 2);
    assert!(sandbox.run("inputs app/main.yaml").clean().stdout.contains("given"));
    assert_eq!(port(&sandbox.run("compile app/main.yaml --no-config")), json!(null));
}

#[test]
fn the_nearest_file_counts_alone_and_none_above_the_work_tree() {
    let sandbox = project("inputs.port = 2");
    sandbox.write("near/toscac.toml", "defaults = true");
    sandbox.write("near/main.yaml", STACK);
    sandbox.write("clone/.git", "");
    sandbox.write("clone/main.yaml", STACK);
    assert_eq!(port(&sandbox.run("compile near/main.yaml")), 1);
    assert_eq!(port(&sandbox.run("compile clone/main.yaml")), json!(null));
    assert_eq!(port(&sandbox.run("compile near/main.yaml --config toscac.toml")), 2);
}

#[test]
fn an_entry_overrides_the_top_and_flags_override_both() {
    let sandbox = project("inputs.port = 2\n[[entry]]\npath = 'app/main.yaml'\ninputs.port = 3");
    sandbox.write("four.yaml", "port: 4");
    assert_eq!(port(&sandbox.run("compile app/main.yaml")), 3);
    assert_eq!(port(&sandbox.run("compile app/main.yaml --inputs four.yaml")), 4);
    assert_eq!(port(&sandbox.run("compile app/main.yaml --input port=5")), 5);
}

#[test]
fn flags_undo_a_boolean_and_a_denial() {
    let sandbox = project("defaults = true\ndeny = ['duplicate-key']");
    assert_eq!(port(&sandbox.run("compile app/main.yaml --no-defaults")), json!(null));
    sandbox.write("twice.yaml", format!("{STACK}description: a\ndescription: b\n"));
    assert_eq!(sandbox.run("check twice.yaml").status, Some(1));
    sandbox.run("check twice.yaml --allow duplicate-key").clean();
}

#[test]
fn a_template_that_is_listed_twice_is_chosen_by_name() {
    let entry = |name, port| format!("[[entry]]\npath = 'app/main.yaml'\nname = '{name}'\ninputs.port = {port}\n");
    let sandbox = project(&(entry("good", "2") + &entry("bad", "'x'")));
    assert_eq!(port(&sandbox.run("compile app/main.yaml --entry-name good")), 2);
    sandbox.run("compile app/main.yaml").check(
        2,
        expect![[r#"
        error: `app/main.yaml` is listed more than once, so it needs `--entry-name`; choose from `good`, `bad`
    "#]],
    );
    sandbox.run("check app/main.yaml --format short").check(
        1,
        expect![[r#"
        toscac.toml:8:15: error[type-mismatch]: input `port`: expected a number, but found a string, `x`
    "#]],
    );
}

#[test]
fn inputs_keep_their_types_and_a_version_its_digits() {
    let inputs = "{v: {type: version}, all: {type: map, entry_schema: {type: list, entry_schema: integer}}}";
    let sandbox = project("[inputs]\nv = 1.10\nall = { 'é\"' = [0x10, 1_000] }");
    sandbox.write("main.yaml", format!("{EMPTY}topology_template: {{inputs: {inputs}}}"));
    let inputs = sandbox.run("compile main.yaml").clean().json()["inputs"].take();
    assert_eq!((&inputs["v"]["value"], &inputs["all"]["value"]), (&json!("1.10"), &json!({"é\"": [16, 1000]})));
}

#[test]
fn a_float_with_an_exponent_is_a_number_to_heat_too() {
    let sandbox = project("inputs.all = [1e3, 25E-1, -1.5e+1]");
    sandbox.write("main.yaml", format!("{HOT}parameters: {{all: {{type: json}}}}"));
    assert_eq!(sandbox.run("compile main.yaml").clean().json()["inputs"]["all"]["value"], json!([1000.0, 2.5, -15.0]));
}

#[test]
fn every_key_that_the_manual_lists_is_read() {
    let page = include_str!("../../../docs/projects.md");
    let rows = page.lines().skip_while(|line| *line != "| key | value | flag |").skip(2);
    let keys = rows.map_while(|row| row.split('|').nth(1)).flat_map(|cell| cell.split('`').skip(1).step_by(2));
    let config = String::from_iter(keys.map(|key| format!("{key} = 0\n")));
    project(&config).run("check app/main.yaml --format short").check(
        2,
        expect![[r#"
            toscac.toml:1:16: error[bad-config]: this setting must be an array of strings
            toscac.toml:2:15: error[bad-config]: this setting must be an array of strings
            toscac.toml:3:10: error[bad-config]: this setting must be a table
            toscac.toml:4:11: error[bad-config]: this setting must be an array of strings
            toscac.toml:5:12: error[bad-config]: this setting must be `true` or `false`
            toscac.toml:6:12: error[bad-config]: this setting must be `true` or `false`
            toscac.toml:7:10: error[bad-config]: this setting must be `true` or `false`
            toscac.toml:8:11: error[bad-config]: this setting must be a string
            toscac.toml:9:10: error[bad-config]: this setting must be an array of strings
            toscac.toml:10:11: error[bad-config]: this setting must be an array of strings
            toscac.toml:11:8: error[bad-config]: this setting must be a string
            toscac.toml:12:11: error[bad-config]: this setting must be a table
            toscac.toml:13:14: error[bad-config]: this setting must be a table
            toscac.toml:14:18: error[bad-config]: this setting must be an array of strings
            toscac.toml:15:9: error[bad-config]: this setting must be an array of strings
            toscac.toml:16:8: error[bad-config]: this setting must be an array of strings
            toscac.toml:17:8: error[bad-config]: this setting must be an array of strings
            toscac.toml:18:10: error[bad-config]: this setting must be a table
        "#]],
    );
}

#[test]
fn a_substitute_is_a_path_or_true() {
    project("substitute.db = false").run("check app/main.yaml --format short").check(
        2,
        expect![[r#"
        toscac.toml:1:17: error[bad-config]: this setting must be a path or `true`
    "#]],
    );
}

#[test]
fn sources_and_limits_are_set_as_by_their_flags() {
    let sandbox = project("include = ['lib']\n[map-url]\n'https://example.org/' = 'mirror'\n[limits]\ndepth = 9");
    sandbox.write("lib/a.yaml", importing("https://example.org/b.yaml"));
    sandbox.write("mirror/b.yaml", EMPTY);
    sandbox.write("main.yaml", importing("a.yaml"));
    assert_eq!(sandbox.run("compile main.yaml").clean().files(), ["main.yaml", "lib/a.yaml", "mirror/b.yaml"]);
    sandbox.write("deep.yaml", format!("{STACK}description: [[[[[[[[[[]]]]]]]]]]"));
    sandbox.run("check deep.yaml --format short").check(1, expect![[r#"
        deep.yaml:4:22: error[limit-exceeded]: the limit `depth` is exceeded: more than 9 levels of lists and maps in a file or a value (if this is meant, raise it with `--limit depth=N`)
    "#]]);
}

#[test]
fn every_mistake_is_told_at_its_place_however_the_file_was_saved() {
    let text =
        "# é\nstrikt = true\nallow = ['é', 'depreciated']\ninclude = 'lib'\nlimits.dept = 1\n[[entry]]\npth = 'a'\n";
    let sandbox = project(text);
    let told = sandbox.run("check app/main.yaml --format short");
    told.check(
        2,
        expect![[r#"
            toscac.toml:2:1: error[bad-config]: there is no key `strikt` here (did you mean `strict`?)
            toscac.toml:3:10: error[bad-config]: no code is named `é`
            toscac.toml:3:15: error[bad-config]: no code is named `depreciated` (did you mean `deprecated`?)
            toscac.toml:4:11: error[bad-config]: this setting must be an array of strings
            toscac.toml:5:8: error[bad-config]: no limit is named `dept` (did you mean `depth`?)
            toscac.toml:7:1: error[bad-config]: there is no key `pth` here (did you mean `path`?)
        "#]],
    );
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    for bytes in [windows.clone().into_bytes(), windows.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        sandbox.write("toscac.toml", bytes);
        assert_eq!(sandbox.run("check app/main.yaml --format short").stderr, told.stderr);
    }
}

#[test]
fn a_syntax_error_quotes_no_value() {
    project("[inputs]\npassword = hunter2").run("check app/main.yaml").check(
        2,
        expect![[r#"
            error[bad-config]: this is not valid TOML: string values must be quoted, expected literal string
              at toscac.toml:2:12

            `toscac explain bad-config` tells more, with an example.
        "#]],
    );
}

#[test]
fn a_file_that_was_found_cannot_reach_beyond_its_project() {
    let config = "allow-network = true\nreveal = true\nroot = '..'\nenvironments = ['../env/two.yaml']";
    let sandbox = Sandbox::with(&[("clone/.git", ""), ("clone/toscac.toml", config), ("clone/main.yaml", STACK)]);
    sandbox.write("env/two.yaml", "parameters: {port: 2}");
    sandbox.run("check clone/main.yaml --format short").check(2, expect![[r#"
        clone/toscac.toml:1:1: error[bad-config]: there is no key `allow-network` here (only the flag `--allow-network` turns this on)
        clone/toscac.toml:2:1: error[bad-config]: there is no key `reveal` here (only the flag `--reveal` turns this on)
        clone/toscac.toml:3:8: error[bad-config]: `..` leads out of the project (give it as a flag or, if you trust this file, name the file with `--config`)
        clone/toscac.toml:4:17: error[bad-config]: `../env/two.yaml` leads out of the project (give it as a flag or, if you trust this file, name the file with `--config`)
    "#]]);
    sandbox.write("clone/toscac.toml", "environments = ['../env/two.yaml']");
    assert_eq!(port(&sandbox.run("compile clone/main.yaml --config clone/toscac.toml")), 2);
}

#[cfg(unix)]
#[test]
fn nor_can_it_through_a_link() {
    let sandbox = Sandbox::with(&[("clone/.git", ""), ("clone/toscac.toml", "include = ['lib']"), ("clone/a", STACK)]);
    std::os::unix::fs::symlink("..", sandbox.path("clone/lib")).unwrap();
    sandbox.run("check clone/a --format short").check(2, expect![[r#"
        clone/toscac.toml:1:12: error[bad-config]: `lib` leads out of the project (give it as a flag or, if you trust this file, name the file with `--config`)
    "#]]);
}
