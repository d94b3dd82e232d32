//! No secret is printed without `reveal`: in a task, an output or an error.

use expect_test::expect;
use serde_json::json;
use toscac::{Options, Report};

use super::support::{Deployer, files, made_up, tosca};
use crate::sandbox::HOT;

const WORD: &str = "made-up-word";

fn given() -> Options {
    Options::new().secret("word").input("word", WORD)
}

fn hidden(log: String) -> String {
    assert!(!log.contains(WORD), "{log}");
    log
}

fn stack() -> Deployer {
    let inner = format!(
        "{HOT}parameters: {{login: {{type: json}}}}
resources:
  plain: {{type: OS::Neutron::Net, properties: {{name: {{get_param: [login, user]}}}}}}
  user: {{type: OS::Neutron::Net, depends_on: plain, properties: {{name: {{get_param: [login, word]}}}}}}
"
    );
    let main = format!(
        "{HOT}parameters: {{word: {{type: string, hidden: true}}}}
resources:
  net: {{type: OS::Neutron::Net}}
  inner: {{type: inner.yaml, properties: {{login: {{user: {{get_resource: net}}, word: {{get_param: word}}}}}}}}
outputs: {{both: {{value: [{{get_resource: net}}, {{get_param: word}}, {{digest: [md5, {{get_param: word}}]}}]}}}}
"
    );
    files(&[("main.yaml", &main), ("inner.yaml", &inner)])
}

#[test]
fn only_the_task_that_holds_a_secret_needs_the_flag() {
    let mut deployer = stack().with(given());
    expect![[r#"
        1 net create
        2 inner/plain create {"name":"id of net"}
        inner.yaml:5:3: error[secret-withheld]: property `name` for `create` of `inner/user` holds a secret, which is not printed without `--reveal`
          help: add `--reveal`, and keep the tasks out of logs
    "#]].assert_eq(&hidden(deployer.run("deploy")));
    let mut revealed = deployer.with(given().reveal(true));
    expect![[r#"
        1 inner/user create {"name":"made-up-word"}
        done {"both":["id of net","made-up-word","77a3f65f02f357fc2f271f7061eac5b3"]}
    "#]]
    .assert_eq(&revealed.run("deploy"));
    expect![[r#"
        done {"both":["id of net",{"$unknown":["secret word"]},{"$unknown":["a secret"]}]}
    "#]]
    .assert_eq(&hidden(revealed.clone().with(given()).run("deploy")));
    expect![[r#"
        1 inner/user delete id "id of inner/user"
        2 inner/plain delete id "id of inner/plain"
        3 net delete id "id of net"
        done {"both":["id of net",{"$unknown":["secret word"]},{"$unknown":["secret word"]}]}
    "#]]
    .assert_eq(&hidden(revealed.with(Options::new()).run("undeploy")));
}

#[test]
fn a_secret_in_a_revealed_ir_stays_one() {
    let revealed = crate::support::resolve(&stack().ir, given().reveal(true)).json();
    assert!(hidden(Deployer::of(revealed).run("deploy")).contains("secret-withheld"));
}

#[test]
fn a_secret_that_a_deployer_repeats_is_kept_back_too() {
    let service = "service_template:
  inputs: {word: {type: string}}
  node_templates: {db: {type: Server}}
  workflows:
    save:
      steps:
        dump: {target: db, activities: [call_operation: Care.backup], on_failure: [mend]}
        mend: {target: db, activities: []}
  outputs: {at: {value: {$get_attribute: [db, address]}}}
";
    let deployer = tosca(service).with(given());
    let logs = [
        deployer.clone().run_with("deploy", |task| made_up(task).output("ip", format!("admin:{WORD}@db"))),
        deployer.clone().run_with("deploy", |task| made_up(task).output("size", WORD)),
        deployer.clone().run_with("save", |task| Report::failed(task, format!("{WORD} is refused"))),
    ];
    expect![[r#"
        1 db Standard.create
        done {"at":{"$unknown":["secret word"]}}
        1 db Standard.create
        journal.jsonl:1:1: error[bad-journal]: what is reported for attribute `size` of `db` does not fit: expected an integer, but found a string, `***`
          help: correct the line, or remove it
          note: main.yaml:5:20: it is declared here
        1 db Care.backup
        journal.jsonl:1:1: error[workflow-failed]: the workflow `save` has ended, as `Care.backup` of `db` has failed: *** is refused
          help: to run it once more, append `{"again": "save"}` to the journal
    "#]].assert_eq(&hidden(logs.concat()));
}

#[test]
fn a_call_that_lacks_a_secret_shows_nothing_that_may_repeat_it() {
    let service = "service_template:
  inputs: {word: {type: string}}
  node_templates:
    web: {type: Server, interfaces: {Care: {operations: {pause: {inputs: {at: {$get_attribute: [db, address]}}}}}}}
    db:
      type: Server
      interfaces:
        Standard: {operations: {create: {inputs: {login: {$get_input: word}}}}}
        Care: {operations: {backup: {inputs: {login: {$get_input: word}}}}}
  workflows:
    save:
      steps:
        dump: {target: db, activities: [call_operation: Care.backup], on_failure: [mend]}
        mend: {target: db, activities: []}
    tell:
      steps:
        pause: {target: web, activities: [call_operation: Care.pause]}
  outputs: {db: {value: {$get_attribute: [db, address]}}, web: {value: {$get_attribute: [web, address]}}}
";
    let mut deployer = tosca(service).with(given().reveal(true));
    deployer.run_with("deploy", |task| made_up(task).output("ip", json!(task.inputs).to_string()));
    deployer.run_with("save", |task| Report::failed(task, format!("{WORD} is refused")));
    let mut lacking = deployer.with(Options::new().secret("word"));
    let log = hidden(lacking.run("deploy") + &lacking.run("save") + &lacking.run("tell"));
    assert!(log.starts_with(r#"done {"db":{"$unknown":["a secret"]},"web":"{}"}"#), "{log}");
    assert!(log.contains("has failed: ***"), "{log}");
    assert!(log.contains("input `at` for `Care.pause` of `web` holds a secret"), "{log}");
}

#[test]
fn nor_does_it_show_what_a_deletion_repeats_or_a_task_has_at_second_hand() {
    let template = format!(
        "{HOT}parameters: {{word: {{type: string, hidden: true}}}}
resources:
  first: {{type: OS::Neutron::Net, properties: {{name: {{get_param: word}}}}}}
  second: {{type: OS::Neutron::Net, properties: {{name: {{get_attr: [first, status]}}}}}}
outputs: {{both: {{value: [get_attr: [first, status], get_attr: [second, status]]}}}}
"
    );
    let mut deployer = files(&[("main.yaml", &template)]).with(given().reveal(true));
    let mut log = String::new();
    for workflow in ["deploy", "undeploy"] {
        deployer.run_with(workflow, |task| made_up(task).attribute("status", task.properties["name"].clone()));
        log += &deployer.clone().with(Options::new()).run(workflow);
    }
    expect![[r#"
        done {"both":[{"$unknown":["a secret"]},{"$unknown":["a secret"]}]}
        done {"both":[{"$unknown":["a secret"]},{"$unknown":["a secret"]}]}
    "#]]
    .assert_eq(&hidden(log));
}

#[test]
fn the_input_of_a_workflow_may_be_a_secret() {
    let service = "service_template:
  node_templates:
    db: {type: Server, interfaces: {Care: {operations: {backup: {inputs: {login: none}}}}}}
  workflows:
    save:
      inputs: {word: {type: string, validation: {$less_than: [{$length: [$value]}, 15]}}}
      steps:
        dump:
          target: db
          activities: [call_operation: {operation: Care.backup, inputs: {login: {$concat: [a, {$get_input: word}]}}}]
";
    let with = |options| tosca(service).with(options).run("save");
    let too_long = Options::new().secret("word").input("word", format!("{WORD}-and-more"));
    expect![[r#"
        main.yaml:12:91: error[secret-withheld]: input `login` for `Care.backup` of `db` holds a secret, which is not printed without `--reveal`
          help: add `--reveal`, and keep the tasks out of logs
        <command line>:1:1: error[constraint-violated]: input `word`: `***` must pass its validation clause
          note: main.yaml:8:49: the rule is here
        1 db Care.backup {"login":"amade-up-word"}
        done {}
    "#]].assert_eq(&(hidden(with(given()) + &with(too_long)) + &with(given().reveal(true))));
}

#[test]
fn the_name_of_an_attribute_may_be_a_secret() {
    let template = format!(
        "{HOT}parameters: {{word: {{type: string, hidden: true}}}}
resources:
  run: {{type: OS::Heat::SoftwareDeployment, properties: {{server: s}}}}
  net: {{type: OS::Neutron::Net, properties: {{name: {{get_attr: [run, {{get_param: word}}]}}}}}}
"
    );
    let mut deployer = files(&[("main.yaml", &template)]).with(given());
    let first = deployer.run("deploy");
    deployer.append(&Report::done(&deployer.clone().with(given().reveal(true)).tasks("deploy")[0]));
    expect![[r#"
        main.yaml:4:3: error[secret-withheld]: the name of an attribute for `create` of `run` holds a secret, which is not printed without `--reveal`
          help: add `--reveal`, and keep the tasks out of logs
        main.yaml:5:63: error[workflow-stuck]: nothing can start: property `name` for `create` of `net` waits for the attribute `***` of `run`
          help: no task that can still run sets it; if a report has left it out, report that task again
    "#]].assert_eq(&hidden(first + &deployer.run("deploy")));
}
