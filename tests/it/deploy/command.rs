//! `toscac next` as a process.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use expect_test::expect;
use serde_json::{Value, json};

use crate::sandbox::{HOT, Sandbox};

fn compiled() -> Sandbox {
    let template = format!(
        "{HOT}resources:
  a: {{type: OS::Neutron::Net, properties: {{name: \"\\u202e\"}}}}
  b: {{type: OS::Neutron::Net}}
  c: {{type: OS::Neutron::Net, properties: {{name: {{get_resource: a}}}}}}
outputs: {{a: {{value: {{get_resource: a}}}}}}
"
    );
    let sandbox = Sandbox::with(&[("main.yaml", &template)]);
    assert_eq!(sandbox.run("compile main.yaml -o ir.json").status, Some(0));
    sandbox
}

#[test]
fn it_prints_one_line_that_a_terminal_would_not_obey_and_writes_no_file() {
    let sandbox = compiled();
    let ran = sandbox.run("next ir.json --journal journal.jsonl");
    assert!(ran.clean().stdout.is_ascii() && ran.stdout.lines().count() == 1);
    assert_eq!(ran.json()["outputs"], json!({"a": {"$unknown": ["id a"]}}));
    assert!(!sandbox.path("journal.jsonl").exists());

    sandbox.write("journal.jsonl", "{\"task\": \"1:");
    sandbox.run("next ir.json --journal journal.jsonl --format short").check(0, expect![[r#"
        journal.jsonl:1:1: warning[bad-journal]: the last line is cut short, so it is ignored (remove it before you append to the journal)
    "#]]);
    assert_eq!(sandbox.read("journal.jsonl"), "{\"task\": \"1:");
}

#[test]
fn following_answers_each_line_at_once_with_only_the_new_tasks() {
    let sandbox = compiled();
    let mut child =
        sandbox.command("next ir.json --follow").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut lines) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    let mut answer = || serde_json::from_str::<Value>(&lines.next().unwrap().unwrap()).unwrap();
    let first = answer();
    let mut report = |task: &Value| {
        writeln!(input, "{}", json!({"task": task["id"], "id": task["node"]})).unwrap();
        answer()
    };
    let second = report(&first["tasks"][0]);
    assert_eq!((second["tasks"].as_array().unwrap().len(), &second["tasks"][0]["node"]), (1, &json!("c")));
    assert_eq!(report(&second["tasks"][0]), json!({"tasks": [], "done": false}));
    assert_eq!(report(&first["tasks"][1]), json!({"tasks": [], "done": true, "outputs": {"a": "a"}}));
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn following_ends_when_nothing_can_start_or_a_line_is_damaged() {
    let sandbox = compiled();
    let tasks = sandbox.run("next ir.json").json()["tasks"].take();
    let lines =
        String::from_iter(tasks.as_array().unwrap().iter().map(|task| format!("{}\n", json!({"task": task["id"]}))));
    let stuck = sandbox.run_with_input("next ir.json --follow --format short", lines);
    assert_eq!(stuck.check(1, expect![[r#"
        main.yaml:5:65: error[workflow-stuck]: nothing can start: property `name` for `create` of `c` waits for the id of `a` (no task that can still run sets it; if a report has left it out, report that task again)
    "#]]).stdout.lines().count(), 2);
    sandbox.run_with_input("next ir.json --follow --format short", "{}\noops\n").check(1, expect![[r#"
        <journal>:2:1: error[bad-journal]: this line of the journal cannot be read: expected value (each line is one JSON object; remove what a crash has cut short before you append)
    "#]]);
    sandbox.run_with_input("next - --follow", sandbox.read("ir.json")).check(
        2,
        expect![[r#"
        error: no file can be `-` with `--follow`, which reads reports there
    "#]],
    );
}

#[test]
fn schema_prints_both_formats() {
    let title = |format| Sandbox::with(&[]).run(&format!("schema {format}")).clean().json()["title"].take();
    assert_eq!(
        ["tasks", "journal"].map(title),
        ["What toscac next prints", "One line of a journal of toscac, version 1"]
    );
}

#[test]
fn its_help_offers_only_the_formats_that_it_takes() {
    let sandbox = compiled();
    let help = sandbox.run("next --help").clean().stdout.clone();
    assert!(help.contains("- short") && !help.contains("sarif"), "{help}");
    sandbox.run("next ir.json --format sarif").check(
        2,
        expect![[r#"
        error: `--format sarif` writes to standard output, which `next` needs for its tasks
    "#]],
    );
}
