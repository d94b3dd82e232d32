//! `toscac check DIR`.

use expect_test::expect;

use crate::sandbox::{EMPTY, HOT, Sandbox, importing};
use crate::tosca::csar::zip;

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
        checked 8 entries and 1 environment: 3 errors, 0 warnings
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
            checked 2 entries and 1 environment: 1 error, 0 warnings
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

/// Asserts that a folder's entries report together, on one thread and so in order, just what they report alone.
#[track_caller]
fn check_shared(library: &str, entries: &[&str], expected: expect_test::Expect) {
    let sandbox = Sandbox::with(&[("types.yaml", &format!("{EMPTY}{library}"))]);
    let names = Vec::from_iter((0..entries.len()).map(|index| format!("e{index}/main.yaml")));
    for (name, entry) in names.iter().zip(entries) {
        sandbox.write(name, format!("{EMPTY}imports: [../types.yaml]\n{entry}\ntopology_template: {{}}"));
    }
    sandbox.write("e0/run.sh", "");
    sandbox.command("corpus . --update").env("RAYON_NUM_THREADS", "1").output().unwrap();
    let mut all = String::new();
    for name in &names {
        let snapshot: serde_json::Value =
            serde_json::from_str(&sandbox.read(&format!("toscac-snapshots/{name}.json"))).unwrap();
        let together = snapshot["diagnostics"].as_array().unwrap();
        let alone = sandbox.run(&format!("check {name} --format short")).stderr;
        assert_eq!(together.len(), alone.lines().count(), "{name}: {alone}");
        all.extend(together.iter().map(|line| format!("{name}: {}\n", line.as_str().unwrap())));
    }
    expected.assert_eq(&all);
}

#[test]
fn each_entry_has_the_faults_of_the_unused_types_that_all_import() {
    let library = "node_types:
  Sound: {properties: {p: {type: integer, default: 1}}}
  Orphan: {derived_from: Gone}
  Misfit: {properties: {p: {type: integer, default: one}}}";
    check_shared(
        library,
        &["node_types: {Own: {derived_from: Orphan}}", ""],
        expect![[r#"
            e0/main.yaml: types.yaml: error[unknown-type]: no node type is named `Gone`
            e0/main.yaml: types.yaml: warning[type-mismatch]: property `p`: expected an integer, but found a string, `one`
            e1/main.yaml: types.yaml: warning[type-mismatch]: property `p`: expected an integer, but found a string, `one`
            e1/main.yaml: types.yaml: warning[unknown-type]: no node type is named `Gone`
        "#]],
    );
}

#[test]
fn an_entry_that_changes_what_shared_types_mean_has_them_checked_anew() {
    let library = "node_types:
  A: {derived_from: Lent}
  B: {derived_from: A, properties: {p: {default: one}}}
  C: {derived_from: tosca.nodes.Compute, attributes: {private_address: {default: here}}}";
    let lender = "node_types: {Lent: {properties: {p: {type: integer}}}}";
    let redefiner = "node_types: {tosca.nodes.Compute: {attributes: {private_address: {type: integer}}}}";
    check_shared(
        library,
        &["", lender, redefiner],
        expect![[r#"
            e0/main.yaml: types.yaml: warning[unknown-type]: no node type is named `Lent`
            e1/main.yaml: types.yaml: warning[type-mismatch]: property `p`: expected an integer, but found a string, `one`
            e1/main.yaml: types.yaml: warning[unimported-type]: `Lent` is declared in a file that this one does not import
            e2/main.yaml: types.yaml: warning[type-mismatch]: attribute `private_address`: expected an integer, but found a string, `here`
            e2/main.yaml: types.yaml: warning[unknown-type]: no node type is named `Lent`
        "#]],
    );
}

#[test]
fn each_entry_looks_for_the_artifacts_of_shared_types() {
    let library = "node_types: {A: {artifacts: {run: {type: Bash, file: run.sh}}}}";
    check_shared(
        library,
        &["", ""],
        expect![[r#"
        e1/main.yaml: types.yaml: warning[missing-artifact]: there is no file `run.sh`
    "#]],
    );
}

#[test]
fn a_library_whose_files_import_each_other_is_one_entry() {
    let (index, part) = (format!("{EMPTY}imports: [a.yaml, b.yaml, c.yaml]"), format!("{EMPTY}imports: [index.yaml]"));
    let sandbox = Sandbox::with(&[("index.yaml", &index), ("a.yaml", &part), ("b.yaml", &part), ("c.yaml", &part)]);
    for threads in ["1", "3"] {
        let shown = sandbox.command("corpus .").env("RAYON_NUM_THREADS", threads).output().unwrap().stdout;
        assert!(shown.starts_with(b"new: a.yaml\n1 entry"), "{}", String::from_utf8_lossy(&shown));
    }
}

#[test]
fn an_imported_service_that_nothing_substitutes_is_checked_with_its_importers_types() {
    let main = importing("offer.yaml") + "node_types: {Db: {properties: {size: {type: integer, default: 1}}}}";
    let offer = "topology_template:
  substitution_mappings: {node_type: Compute}
  node_templates: {db: {type: Db, properties: {size: large}}}";
    let sandbox = Sandbox::with(&[
        ("main.yaml", &(main + "\ntopology_template: {}")),
        ("offer.yaml", &format!("{EMPTY}{offer}")),
    ]);
    sandbox.run("check main.yaml").clean();
    sandbox.run("check . --format short").check(1, expect![[r#"
        offer.yaml:4:31: warning[unimported-type]: `Db` is declared in a file that this one does not import (import `main.yaml`)
        offer.yaml:4:54: error[type-mismatch]: property `size`: expected an integer, but found a string, `large`
        checked 1 entry: 1 error, 1 warning
    "#]]);
    sandbox.write("toscac.toml", "exclude = ['offer.yaml']");
    assert_eq!(sandbox.run("check .").status, Some(0));
}
