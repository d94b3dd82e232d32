//! `toscac corpus`, and the project's own corpus.

use expect_test::{Expect, expect};

use crate::sandbox::{HOT, Ran, Sandbox};

const STACK: &str = "\
heat_template_version: 2021-04-16
parameters: {key: {type: string, hidden: true, default: hunter2}}
outputs:
  port: {value: 80}
  key: {value: {get_param: key}}
";
const SNAPSHOT: &str = "site/toscac-snapshots/main.yaml.json";

fn recorded(template: &str) -> Sandbox {
    let sandbox = Sandbox::with(&[("site/main.yaml", template)]);
    sandbox.run("corpus site --defaults --update").clean();
    sandbox
}

/// Without the line on the toscac that took it, which changes with each release.
fn snapshot_text(sandbox: &Sandbox) -> String {
    sandbox.read(SNAPSHOT).split_inclusive('\n').filter(|line| !line.starts_with("\"toscac\"")).collect()
}

#[track_caller]
fn check(ran: &Ran, status: i32, expected: Expect) {
    expected.assert_eq(&format!("{}{}", ran.stdout, ran.stderr));
    assert_eq!(ran.status, Some(status));
}

#[test]
fn the_own_corpus_is_unchanged() {
    let ran = Sandbox::with(&[]).command("corpus corpus").current_dir(env!("CARGO_MANIFEST_DIR")).output().unwrap();
    check(
        &ran.into(),
        0,
        expect![[r#"
        13 entries: 13 unchanged
    "#]],
    );
}

#[test]
fn a_snapshot_has_a_version_and_no_secret() {
    let sandbox = recorded(STACK);
    expect![[r#"
        {
        "toscac_snapshot": 1,
        "diagnostics": [],
        "ir": {
          "ir_version": 1,
          "source": {
            "dialect": "heat_template_version_2021-04-16"
          },
          "inputs": {
            "key": {
              "type": "string",
              "binding": "open",
              "hidden": true
            }
          },
          "nodes": {},
          "edges": [],
          "order": [],
          "outputs": {
            "port": {
              "value": 80
            },
            "key": {
              "value": {"$unknown": ["secret key"]}
            }
          },
          "needs": {
            "inputs": [
              {
                "unit": [],
                "name": "key",
                "required": true,
                "hidden": true
              }
            ],
            "attributes": []
          },
          "types": {}
        },
        "calls": {
          "/outputs/key/value": {
            "$call": "get_input",
            "args": [
              "key"
            ]
          }
        },
        "constraints": {}
        }
    "#]]
    .assert_eq(&snapshot_text(&sandbox));
    check(
        &sandbox.run("corpus site --reveal"),
        2,
        expect![[r#"
        error: snapshots hold no secrets, so `corpus` does not take `--reveal`
    "#]],
    );
}

#[test]
fn changed_new_and_vanished_entries_fail_until_they_are_accepted() {
    let sandbox = recorded(STACK);
    sandbox.write("site/toscac-snapshots/old/gone.yaml.json", sandbox.read(SNAPSHOT));
    sandbox.write("site/toscac-snapshots/notes.json", "{}");
    sandbox.write("site/main.yaml", STACK.replace("80", "443") + "description: a\ndescription: b");
    sandbox.write("site/new.yaml", "heat_template_version: 2021-04-16\noutput: {}");
    check(
        &sandbox.run("corpus site --defaults"),
        1,
        expect![[r#"
        changed: main.yaml
          + main.yaml: warning[duplicate-key]: `description` is written twice, and this one wins (line 7, column 1)
          + /description: "b"
          ~ /outputs/port/value: 80 -> 443
        new: new.yaml
          + new.yaml: error[unknown-keyname]: a template has no keyname `output` (line 2, column 1)
        vanished: old/gone.yaml
        3 entries: 1 changed, 1 new, 1 vanished; `--update` accepts this
    "#]],
    );
    sandbox.run("corpus site --defaults --update").clean();
    check(
        &sandbox.run("corpus site --defaults"),
        0,
        expect![[r#"
        2 entries: 2 unchanged
    "#]],
    );
    assert!(!sandbox.path("site/toscac-snapshots/old").exists());
    assert_eq!(sandbox.read("site/toscac-snapshots/notes.json"), "{}");
}

#[test]
fn an_edited_constraint_is_a_change_if_the_snapshot_records_constraints() {
    let part = |most| {
        format!("{HOT}parameters: {{size: {{type: number, default: 1, constraints: [range: {{max: {most}}}]}}}}")
    };
    let main = format!("{HOT}resources: {{part: {{type: part.yaml}}}}");
    let sandbox = Sandbox::with(&[("site/main.yaml", &main), ("site/part.yaml", &part(9)), ("site/other.yaml", HOT)]);
    sandbox.run("corpus site --update").clean();
    sandbox.write("site/part.yaml", part(10));
    check(
        &sandbox.run("corpus site"),
        1,
        expect![[r#"
        changed: main.yaml
          ~ /nodes/part/nested/inputs/size/constraints/0: "range(value(), {max: 9})" -> "range(value(), {max: 10})"
        2 entries: 1 unchanged, 1 changed; `--update` accepts this
    "#]],
    );
    let snapshot = sandbox.read(SNAPSHOT);
    sandbox.write(SNAPSHOT, format!("{}}}", snapshot.split_once(",\n\"constraints\"").unwrap().0));
    sandbox.run("corpus site").clean();
}

#[test]
fn an_entry_that_becomes_a_part_vanishes_though_it_is_unchanged() {
    let sandbox = recorded(STACK);
    sandbox.write("site/parent.yaml", format!("{HOT}resources: {{part: {{type: main.yaml}}}}"));
    check(
        &sandbox.run("corpus site --defaults"),
        1,
        expect![[r#"
        new: parent.yaml
        vanished: main.yaml
        2 entries: 1 new, 1 vanished; `--update` accepts this
    "#]],
    );
}

#[test]
fn moved_lines_comments_and_line_ends_change_nothing() {
    let (port, key) = ("  port: {value: 80}\n", "  key: {value: {get_param: key}}\n");
    let warned = format!("description: a\ndescription: a\n{STACK}");
    let sandbox = recorded(&warned);
    sandbox.write("site/main.yaml", format!("# new\n{}", warned.replace(port, "").replace(key, &[key, port].concat())));
    sandbox.write(SNAPSHOT, format!("\u{feff}{}", sandbox.read(SNAPSHOT).replace('\n', "\r\n")));
    sandbox.run("corpus site --defaults").clean();
}

#[test]
fn a_snapshot_does_not_tell_where_its_tree_lies() {
    let head = "heat_template_version: 2021-04-16\nparameters: {on_: {type: boolean}}\nresources:\n";
    let broken = format!("{head}  a: {{type: ../lib/absent.yaml}}\n  b: {{type: ../../outside.yaml}}");
    expect![[r#"
        {
        "toscac_snapshot": 1,
        "diagnostics": [
          "main.yaml: error[outside-root]: a file lies outside the folders that may be read",
          "main.yaml: error[unreadable-file]: there is no file `../lib/absent.yaml`"
        ],
        "ir": null,
        "calls": {}
        }
    "#]]
    .assert_eq(&snapshot_text(&recorded(&broken)));
    let undecided = format!("{head}  a: {{type: absent.yaml, condition: {{get_param: on_}}}}");
    assert_eq!(recorded(&undecided).read(SNAPSHOT), recorded(&undecided).read(SNAPSHOT));
}

#[test]
fn a_damaged_snapshot_is_replaced_but_a_newer_one_is_kept() {
    let sandbox = recorded(STACK);
    sandbox.write(SNAPSHOT, "<<<<<<< HEAD");
    check(
        &sandbox.run("corpus site --update"),
        0,
        expect![[r#"
        changed: main.yaml
          the snapshot is damaged: expected value at line 1 column 1
        1 entry: 1 changed; the snapshots are updated
    "#]],
    );
    sandbox.write(SNAPSHOT, r#"{"toscac_snapshot": 2, "diagnostics": {}}"#);
    check(
        &sandbox.run("corpus site --update"),
        2,
        expect![[r#"
        failed: main.yaml
          the snapshot has version 2 of the format, and needs a newer toscac
        1 entry: 1 failed
    "#]],
    );
}

#[test]
fn a_broken_project_file_makes_no_entry_vanish() {
    let sandbox = recorded(STACK);
    sandbox.write("site/toscac.toml", "strict = 1");
    assert_eq!(sandbox.run("corpus site --update").status, Some(2));
    assert!(sandbox.path(SNAPSHOT).exists());
}

#[cfg(unix)]
#[test]
fn no_snapshot_is_written_through_a_link() {
    let sandbox = Sandbox::with(&[("site/main.yaml", STACK), ("other/main.yaml.json", "mine")]);
    std::os::unix::fs::symlink("../other", sandbox.path("site/toscac-snapshots")).unwrap();
    check(
        &sandbox.run("corpus site --update"),
        2,
        expect![[r#"
        failed: main.yaml
          cannot use the snapshot: it is no regular file, or lies behind a symbolic link
        1 entry: 1 failed
    "#]],
    );
    assert_eq!(sandbox.read("other/main.yaml.json"), "mine");
}

#[cfg(unix)]
#[test]
fn the_junit_report_keeps_text_as_text() {
    let sandbox = recorded(STACK);
    sandbox.write("site/<a&\"b\x01\u{ffff}>.yaml", "heat_template_version: 2021-04-16\n\"]]>\\e\": 1");
    assert_eq!(sandbox.run("corpus site --defaults --junit report.xml").status, Some(1));
    expect![[r#"
        <?xml version="1.0" encoding="UTF-8"?>
        <testsuites tests="2" failures="1" errors="0">
          <testsuite name="toscac corpus" tests="2" failures="1" errors="0">
            <testcase classname="corpus" name="&lt;a&amp;&quot;b\u{1}\u{ffff}&gt;.yaml"><failure message="new">+ &lt;a&amp;&quot;b\u{1}\u{ffff}&gt;.yaml: error[unknown-keyname]: a template has no keyname `]]&gt;\u{1b}` (line 2, column 1)</failure></testcase>
            <testcase classname="corpus" name="main.yaml"></testcase>
          </testsuite>
        </testsuites>
    "#]].assert_eq(&sandbox.read("report.xml"));
}

#[test]
fn a_slip_in_a_listed_path_updates_nothing() {
    let sandbox = Sandbox::with(&[("main.yaml", HOT), ("toscac.toml", "entry = [{path = 'main.yaml', name = 'a'}]")]);
    assert_eq!(sandbox.run("corpus . --update").status, Some(0));
    let before = sandbox.read("toscac-snapshots/main.yaml@a.json");
    sandbox.write("toscac.toml", "entry = [{path = 'mian.yaml', name = 'a'}]");
    assert_eq!(sandbox.run("corpus . --update").status, Some(2));
    assert_eq!(sandbox.read("toscac-snapshots/main.yaml@a.json"), before);
}

/// With snapshots that toscac 0.1.0 took, and that are never taken again.
fn released() -> Sandbox {
    Sandbox::with(&[
        ("site/main.yaml", include_str!("../released/main.yaml")),
        ("site/service.yaml", include_str!("../released/service.yaml")),
        (SNAPSHOT, include_str!("../released/main.yaml.json")),
        ("site/toscac-snapshots/service.yaml.json", include_str!("../released/service.yaml.json")),
    ])
}

#[test]
fn a_snapshot_of_the_release_passes_until_a_value_changes() {
    let sandbox = released();
    sandbox.run("corpus site").clean();
    let main = sandbox.read("site/main.yaml").replace("apt-get update", "true").replace("start web", "start www");
    sandbox.write("site/main.yaml", main);
    check(
        &sandbox.run("corpus site"),
        1,
        expect![[r#"
        changed: main.yaml
          ~ /nodes/boot/properties/config:
              @@ -1 +1 @@
               #!/bin/sh
              -apt-get update
              +true
               apt-get install -y web
               mkdir /srv/web
              @@ -6 +6 @@
               touch /srv/web/index.html
               systemctl enable web
              -systemctl start web
              +systemctl start www
        2 entries: 1 unchanged, 1 changed; `--update` accepts this
    "#]],
    );
}

#[test]
fn another_versions_wording_is_shown_and_passes_but_another_name_does_not() {
    let sandbox = released();
    let snapshot = sandbox.read(SNAPSHOT);
    let (start, end) = (snapshot.find("]: ").unwrap() + 3, snapshot.find("\"\n]").unwrap());
    let worded = |text: &str| text.replace(&snapshot[start..end], &format!("in short, {}", &snapshot[start..end]));
    sandbox.write(SNAPSHOT, worded(&snapshot));
    check(
        &sandbox.run("corpus site"),
        0,
        expect![[r#"
        reworded: main.yaml
          was main.yaml: warning[duplicate-key]: in short, `size` is written twice, and this one wins
          now main.yaml: warning[duplicate-key]: `size` is written twice, and this one wins (line 25, column 3)
        2 entries: 1 unchanged, 1 reworded; `--update` accepts this
    "#]],
    );
    sandbox.write(SNAPSHOT, worded(&snapshot).replace("in short", "in `short`"));
    assert_eq!(sandbox.run("corpus site").status, Some(1));

    // The same version has the same words for the same fault.
    sandbox.run("corpus site --update").clean();
    sandbox.write(SNAPSHOT, sandbox.read(SNAPSHOT).replacen("]: ", "]: in short, ", 1));
    assert_eq!(sandbox.run("corpus site").status, Some(1));
}

#[test]
fn updating_renews_an_unchanged_snapshot_of_another_version() {
    let sandbox = released();
    sandbox.run("corpus site --update").clean();
    let snapshot: serde_json::Value = serde_json::from_str(&sandbox.read(SNAPSHOT)).unwrap();
    assert_eq!(snapshot["toscac"]["version"], env!("CARGO_PKG_VERSION"));
}

#[test]
fn a_report_replaces_only_a_report() {
    let sandbox = recorded(STACK);
    check(
        &sandbox.run("corpus site --defaults --junit site/main.yaml"),
        2,
        expect![[r#"
        error: `--junit` would replace `site/main.yaml`, which is no report
    "#]],
    );
    assert_eq!(sandbox.read("site/main.yaml"), STACK);
    sandbox.run("corpus site --defaults --junit report.xml").clean();
    sandbox.run("corpus site --defaults --junit report.xml").clean();
}
