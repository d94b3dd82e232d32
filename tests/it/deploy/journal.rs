//! What a journal may hold, and the journals and IRs of releases.

use expect_test::expect;
use serde_json::json;
use toscac::{Options, Report, Source, Workflow};

use super::support::{Deployer, LINE, fits, made_up, shown, tosca};

const SERVICE: &str = "service_template:
  node_templates: {db: {type: Server}, web: {type: Client, requirements: [uses: db]}}
  outputs: {at: {value: {$get_attribute: [db, address]}}}
";

#[test]
fn a_faulty_line_gets_an_error_with_its_number() {
    let deployer = tosca(SERVICE);
    let (own, mut ahead) = (deployer.tasks("deploy").remove(0), deployer.clone());
    ahead.append(&made_up(&own));
    let (early, foreign) =
        (ahead.tasks("deploy").remove(0), tosca(&SERVICE.replace("web", "app")).tasks("deploy").remove(0));
    let lines = [
        json!({"task": foreign.id}).to_string(),
        json!({"task": early.id}).to_string(),
        json!({"task": "db.create"}).to_string(),
        json!({"task": own.id.replacen('1', "2", 1)}).to_string(),
        json!({"task": own.id, "outputs": {"ip": 7}}).to_string(),
        json!({"task": own.id, "attributes": {"size": "large"}}).to_string(),
        json!({"task": own.id, "output": {}}).to_string(),
        json!({"task": own.id, "outputs": []}).to_string(),
        json!({"task": own.id, "again": "deploy"}).to_string(),
        json!({"outputs": {}}).to_string(),
        json!({"again": "deplyo"}).to_string(),
        json!({"version": 2}).to_string(),
        r#"{"task": "1:{"task": "1:"}"#.to_owned(),
        "[]".to_owned(),
        "[".repeat(100_000),
    ];
    let error = |line| Deployer { journal: format!("{{\"note\": 1}}\n\n{line}\n"), ..deployer.clone() }.run("deploy");
    expect![[r#"
        journal.jsonl:3:1: error[bad-journal]: this line of the journal belongs to another IR
          help: name the IR that was deployed, or change from that one with `--from`
        journal.jsonl:3:1: error[bad-journal]: the workflow `deploy` has no task `create` of `web` on offer at this line
          help: a line may be missing before it, or the inputs may differ from those of the call that gave the task
        journal.jsonl:3:1: error[bad-journal]: this line of the journal cannot be read: no task has the id `db.create`
          help: report a task under its `id`, as `toscac next` has printed that
        journal.jsonl:3:1: error[bad-journal]: this line of the journal cannot be read: it has version 2, but this toscac reads version 1
          help: use a newer toscac
        journal.jsonl:3:1: error[bad-journal]: what is reported for attribute `address` of `db` does not fit: expected a string, but found an integer, `***`
          help: correct the line, or remove it
          note: main.yaml:4:20: it is declared here
        journal.jsonl:3:1: error[bad-journal]: what is reported for attribute `size` of `db` does not fit: expected an integer, but found a string, `***`
          help: correct the line, or remove it
          note: main.yaml:4:20: it is declared here
        journal.jsonl:3:1: error[bad-journal]: this line of the journal cannot be read: a line has no key `output`
          help: did you mean `outputs`?
        journal.jsonl:3:1: error[bad-journal]: this line of the journal cannot be read: `outputs` must be an object
        journal.jsonl:3:1: error[bad-journal]: this line of the journal cannot be read: `again` does not go with its other keys
        journal.jsonl:3:1: error[bad-journal]: this line of the journal cannot be read: it names no `task`
        journal.jsonl:3:1: error[bad-journal]: no workflow is named `deplyo`
          help: did you mean `deploy`?
        journal.jsonl:3:1: error[bad-journal]: this line of the journal cannot be read: it has version 2, but this toscac reads version 1
          help: use a newer toscac
        journal.jsonl:3:1: error[bad-journal]: this line of the journal cannot be read: expected `,` or `}`
          help: each line is one JSON object; remove what a crash has cut short before you append
        journal.jsonl:3:1: error[bad-journal]: this line of the journal cannot be read: it is no JSON object
        journal.jsonl:3:1: error[limit-exceeded]: the limit `depth` is exceeded: more than 200 levels of lists and maps in a file or a value
          help: if this is meant, raise it with `--limit depth=N`
    "#]].assert_eq(&lines.map(error).concat());
}

#[test]
fn a_report_with_an_error_changes_nothing() {
    let mut deployment = tosca(SERVICE).open("deploy").into_deployment().unwrap();
    let before = deployment.tasks().next().unwrap().to_json();
    let task = deployment.tasks().next().unwrap().tasks().remove(0);
    let refused = deployment.report(&made_up(&task).attribute("size", "large"));
    assert!(
        refused.next().is_none() && shown(refused.diagnostics()).starts_with("journal.jsonl:1:1: error[bad-journal]")
    );
    assert_eq!(deployment.tasks().next().unwrap().to_json(), before);
    assert_eq!(deployment.report(&Report::done(&task)).next().unwrap().tasks()[0].node, "web");
}

#[test]
fn a_journal_gives_the_same_however_it_was_saved() {
    let mut deployer = tosca(SERVICE);
    deployer.run_with("deploy", |task| made_up(task).output("ip", "größe").attribute("extra", json!({"$ref": 1})));
    let windows = format!("\u{feff}{}", deployer.journal.replace('\n', "\r\n"));
    let appended = deployer.journal.replace('\n', "\n\u{feff}");
    let wide = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [windows.into_bytes(), appended.into_bytes(), wide] {
        let workflow = Workflow::named("deploy").journal(Source::memory("journal.jsonl", bytes));
        let opened = toscac::next(Source::memory("ir.json", &deployer.ir), &workflow, &Options::new()).unwrap();
        let answer = opened.into_deployment().unwrap().tasks().next().unwrap().to_json();
        assert_eq!(answer, r#"{"tasks":[],"done":true,"outputs":{"at":"größe"}}"#);
    }
}

/// The first release wrote the IR.
#[test]
fn the_frozen_journal_of_version_1_goes_on_where_it_ends() {
    let journal = include_str!("../../frozen/journal-1/journal.jsonl");
    assert!(journal.lines().all(|line| fits(&LINE, line)));
    let mut deployer =
        Deployer { journal: journal.to_owned(), ..Deployer::of(include_str!("../../frozen/journal-1/ir.json")) };
    expect![[r#"
        1 db: main Care.backup awaits ["size"]
        done {"size":2}
        1 web[0]>db: main Configure.remove_target {"lease":"lease of web[0]"} on "web[0]"
        1 web[1]>db: main Configure.remove_target {"lease":"lease of web[1]"} on "web[1]"
        2 web[0] delete id "id of web[0]"
        2 web[1] delete id "id of web[1]"
        3 db: main delete id "id of db: main" awaits ["size"]
        done {"size":2}
    "#]]
    .assert_eq(&(deployer.run("save") + &deployer.run("undeploy")));
}

#[test]
fn irs_of_the_first_release_deploy_or_say_why_they_must_be_compiled_again() {
    let run = |ir: &str, workflow: &str, options: Options| Deployer::of(ir).with(options.reveal(true)).run(workflow);
    let logs = [
        run(include_str!("../../frozen/1/hot.json"), "deploy", Options::new()),
        run(include_str!("../../frozen/1/tosca.json"), "deploy", Options::new()),
        run(include_str!("../../frozen/journal-1/ir.json"), "copy", Options::new().input("to", "tape")),
        run(
            &include_str!("../../frozen/1/tosca.json").replacen(
                r#""host":{"#,
                r#""host":{"directives":["select"],"#,
                1,
            ),
            "deploy",
            Options::new(),
        ),
    ];
    expect![[r#"
        1 net create
        2 subnet create
        stack.yaml:18:25: error[workflow-stuck]: nothing can start: property `name` for `create` of `server` waits for the input `OS::stack_name`
          help: give it with `--input`, on every call
        1 host create
        1 db/engine create awaits ["address"]
        2 web Standard.create {"password":"hunter2","boot":"boot.sh"} on "host"
        done {"url":{"$unknown":["input port"]},"pid":{"$unknown":["attribute web.pid"]}}
        service.yaml:1:1: error[bad-ir]: the workflow `copy` cannot run from this IR, as the toscac that wrote it kept its inputs only as text
          help: compile the sources again
        service.yaml:9:5: error[bad-ir]: this IR cannot be deployed, as the toscac that wrote it gave `host`, a node to select, the defaults of its type
          help: compile the sources again
    "#]].assert_eq(&logs.concat());
}
