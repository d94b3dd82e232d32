//! `toscac check DIR`.

use expect_test::expect;

use crate::csar::zip;
use crate::sandbox::{EMPTY, HOT, Sandbox, importing};

/// A template with one error.
fn faulty() -> String {
    format!("{HOT}output: {{}}\n")
}

fn nesting(file: &str) -> String {
    format!("{HOT}resources: {{part: {{type: {file}}}}}\n")
}

#[test]
fn entries_are_found_by_their_content() {
    let sandbox = Sandbox::with(&[
        ("no-extension", HOT),
        ("stack.json", r#"{"heat_template_version": "2021-04-16"}"#),
        ("broken.yaml", &format!("{HOT}resources: [")),
        ("broken.json", "{\n  \"heat_template_version\": \"2021-04-16\",\n"),
        ("csar/TOSCA.meta", "Entry-Definitions: main.yaml"),
        ("csar/main.yaml", EMPTY),
        ("csar/unused.yaml", &faulty()),
        ("cut-off.csar", "PK\x03\x04"),
        // None of these is an entry.
        ("environment.yaml", "parameters: {a: 1}"),
        ("other.yaml", "a: ["),
        ("playbook.yaml", &format!("- content: |\n    {HOT}")),
        ("README.md", &format!("Start a template so.\n\n```\n{HOT}```\n")),
    ]);
    sandbox.write("package.zip", zip(&[("main.yaml", "tosca_definitions_version: tosca_2_0")]));
    sandbox.write("photos.zip", zip(&[("notes.yaml", "a: 1")]));
    sandbox.write("utf-16.yaml", Vec::from_iter(format!("\u{feff}{HOT}").encode_utf16().flat_map(u16::to_be_bytes)));
    sandbox.run("check . --format short").check(1, expect![[r#"
        broken.json:3:1: error[yaml-syntax]: a value was expected here (look for a stray comma, or a bracket that is not closed)
        broken.yaml:3:1: error[yaml-syntax]: a value was expected here (look for a stray comma, or a bracket that is not closed)
        cut-off.csar:1:1: error[bad-archive]: the archive is damaged: invalid Zip archive: Could not find EOCD (if it was cut off on its way, fetch it again)
        checked 8 entries: 3 errors, 0 warnings
    "#]]);
}

#[test]
fn ignored_and_excluded_files_are_passed_over_unless_listed() {
    let config = "exclude = ['old/']\n[[entry]]\npath = 'old/kept.yaml'";
    let sandbox = Sandbox::with(&[("toscac.toml", config), (".gitignore", "build/"), ("main.yaml", HOT)]);
    std::fs::remove_dir(sandbox.path(".git")).unwrap();
    ["build/a.yaml", "old/b.yaml", "old/kept.yaml", ".hidden/c.yaml"].iter().for_each(|it| sandbox.write(it, faulty()));
    sandbox.run("check . --format short").check(
        1,
        expect![[r#"
        old/kept.yaml:2:1: error[unknown-keyname]: a template has no keyname `output` (did you mean `outputs`?)
        checked 2 entries: 1 error, 0 warnings
    "#]],
    );
}

#[test]
fn a_part_is_checked_through_its_parents_and_its_fault_is_told_once() {
    let sandbox = Sandbox::with(&[
        ("toscac.toml", "[[entry]]\npath = '[yz].yaml'\nenvironments = ['env.yaml']"),
        ("env.yaml", "resource_registry: {My::Part: a.yaml, My::Leaf: OS::Heat::None}"),
        ("a.yaml", &format!("{}output: {{}}", nesting("My::Leaf"))),
        ("y.yaml", &nesting("My::Part")),
        ("z.yaml", &nesting("a.yaml")),
    ]);
    sandbox.run("check . --format short").check(
        1,
        expect![[r#"
        a.yaml:3:1: error[unknown-keyname]: a template has no keyname `output` (did you mean `outputs`?)
        checked 2 entries: 1 error, 0 warnings
    "#]],
    );
}

#[test]
fn a_fault_in_what_all_entries_are_given_names_the_one_that_it_does_not_fit() {
    let fitting = format!("{HOT}parameters: {{port: {{type: number}}}}");
    Sandbox::with(&[("a.yaml", &fitting), ("b.yaml", HOT)]).run("check . --input port=80").check(
        1,
        expect![[r#"
        error[unknown-input]: no input is named `port`
           ╭─[ <command line>:1:1 ]
           │
         1 │ port
           │ ──┬─
           │   ╰─── unknown input
        ───╯
          via: b.yaml:1:1: while checking this entry

        checked 2 entries: 1 error, 0 warnings
        `toscac explain unknown-input` tells more, with an example.
    "#]],
    );
}

#[test]
fn a_template_that_is_only_read_as_text_is_checked_alone() {
    let reader = format!("{HOT}outputs: {{text: {{value: {{get_file: b.yaml}}}}}}");
    Sandbox::with(&[("a.yaml", &reader), ("b.yaml", &faulty())]).run("check . --format short").check(
        1,
        expect![[r#"
        b.yaml:2:1: error[unknown-keyname]: a template has no keyname `output` (did you mean `outputs`?)
        checked 2 entries: 1 error, 0 warnings
    "#]],
    );
}

#[test]
fn an_import_cycle_is_checked_once_from_its_service() {
    let service = importing("a.yaml") + "topology_template: {node_templates: {web: {type: Missing}}}";
    let sandbox = Sandbox::with(&[("a.yaml", &importing("b.yaml")), ("b.yaml", &service)]);
    sandbox.run("check . --format short").check(1, expect![[r#"
        b.yaml:3:50: error[unknown-type]: no node type is named `Missing` (declare it under `node_types`, or import the file that does)
        checked 1 entry: 1 error, 0 warnings
    "#]]);
}

#[test]
fn trouble_with_one_entry_or_inner_project_stops_no_other() {
    let config = "[[entry]]\npath = 'a.yaml'\nenvironments = ['absent.yaml']\n[[entry]]\npath = 'gone/*'";
    let sandbox = Sandbox::with(&[("toscac.toml", config), ("a.yaml", HOT), ("inner/toscac.toml", "strict = 1")]);
    sandbox.write("z.yaml", faulty());
    sandbox.run("check . --format short").check(2, expect![[r#"
        inner/toscac.toml:1:10: error[bad-config]: this setting must be `true` or `false`
        toscac.toml:5:8: error[bad-config]: `gone/*` matches no template or CSAR (a path starts from the folder of this file)
        a.yaml:1:1: error[unreadable-file]: cannot open `absent.yaml`: No such file or directory (os error 2) (correct it in `toscac.toml`, or in its flag)
        z.yaml:2:1: error[unknown-keyname]: a template has no keyname `output` (did you mean `outputs`?)
        checked 2 entries: 4 errors, 0 warnings
    "#]]);
}

#[test]
fn many_faults_come_in_the_order_of_their_files_and_programs_get_no_summary() {
    let sandbox = Sandbox::with(&[]);
    let names = Vec::from_iter((100..200).map(|number| format!("{number}.yaml")));
    let keys = String::from_iter((0..30).map(|number| format!("key{number}: 1\n")));
    names.iter().for_each(|name| sandbox.write(name, format!("{HOT}{keys}")));
    let file = |line| serde_json::from_str::<serde_json::Value>(line).unwrap()["file"].as_str().unwrap().to_owned();
    let ran = sandbox.run("check . --format json");
    let expected = names.iter().flat_map(|name| std::iter::repeat_n(name.clone(), 30));
    assert!(ran.stderr.lines().map(file).eq(expected));
    assert_eq!(sandbox.run("check . --format sarif").stderr, "");
}

#[test]
fn a_folder_without_entries_is_no_success() {
    Sandbox::with(&[("notes.yaml", "a: 1")]).run("check .").check(
        2,
        expect![[r#"
        error: there is no template or CSAR in `.`
    "#]],
    );
}

#[cfg(unix)]
#[test]
fn links_lead_neither_round_in_circles_nor_out_of_the_tree() {
    let sandbox = Sandbox::with(&[("clone/.git", ""), ("clone/main.yaml", HOT), ("outside.yaml", &faulty())]);
    for (target, link) in [(".", "loop"), ("self.yaml", "self.yaml"), ("../outside.yaml", "out.yaml")] {
        std::os::unix::fs::symlink(target, sandbox.path("clone").join(link)).unwrap();
    }
    sandbox.run("check clone").check(
        0,
        expect![[r#"
        checked 1 entry: 0 errors, 0 warnings
    "#]],
    );
}

#[test]
fn a_template_with_a_slip_in_its_version_key_is_still_checked() {
    let files = [("a.yaml", "heat_template_versoin: rocky"), ("notes.yaml", "heat_template_notes: none")];
    Sandbox::with(&files).run("check . --format short").check(1, expect![[r#"
        a.yaml:1:1: error[unknown-version]: the file does not say whether it is TOSCA or HOT (did you mean `heat_template_version`?)
        checked 1 entry: 1 error, 0 warnings
    "#]]);
}

#[test]
fn a_fault_names_the_one_of_a_template_s_entries_that_has_it() {
    let config = "entry = [{path = 'a.yaml', name = 'lax'}, {path = 'a.yaml', name = 'whole', complete = true}]";
    let sandbox =
        Sandbox::with(&[("toscac.toml", config), ("a.yaml", &format!("{HOT}parameters: {{a: {{type: json}}}}"))]);
    for path in [".", "a.yaml"] {
        let found: serde_json::Value =
            serde_json::from_str(&sandbox.run(&format!("check {path} --format json")).stderr).unwrap();
        assert_eq!(found["trail"][0]["message"], "while checking this entry, as `whole`");
    }
}
