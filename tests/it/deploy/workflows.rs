//! The workflows that a service writes out, and running one again.

use expect_test::expect;
use toscac::{Options, Report, Task};

use super::support::{Deployer, files, made_up, name, shown, tosca};

/// With the nodes `a`, `b` and `c`, of which the first two are a `pair`.
fn with_workflows(workflows: &str) -> Deployer {
    tosca(&format!(
        "group_types: {{Pair: {{}}}}
service_template:
  node_templates: {{a: {{type: Server}}, b: {{type: Server}}, c: {{type: Server}}}}
  groups: {{pair: {{type: Pair, members: [a, b]}}}}
  workflows:
{workflows}"
    ))
}

fn failing(wanted: &str) -> impl Fn(&Task) -> Report {
    move |task| if name(task) == wanted { Report::failed(task, "disk full") } else { made_up(task) }
}

#[test]
fn a_failure_leads_on_once_the_other_targets_are_done_and_the_workflow_can_run_again() {
    let mut deployer = with_workflows(
        "    save:
      steps:
        dump:
          target: pair
          activities: [call_operation: Care.pause, call_operation: Care.backup]
          on_success: [note]
          on_failure: [mend]
        note: {target: c, activities: [call_operation: Care.backup]}
        mend: {target: pair, activities: [call_operation: Care.resume]}
",
    );
    expect![[r#"
        1 a Care.pause
        1 b Care.pause
        2 b Care.backup
        3 a Care.resume
        3 b Care.resume
        journal.jsonl:1:1: error[workflow-failed]: the workflow `save` has ended, as `Care.pause` of `a` has failed: disk full
          help: to run it once more, append `{"again": "save"}` to the journal
    "#]].assert_eq(&deployer.run_with("save", failing("a Care.pause")));
    deployer.append(&Report::again("save"));
    expect![[r#"
        1 a Care.pause
        1 b Care.pause
        2 a Care.backup
        2 b Care.backup
        3 c Care.backup
        done {}
    "#]]
    .assert_eq(&deployer.run("save"));
}

#[test]
fn a_failure_in_an_inlined_workflow_is_that_of_its_step() {
    let mut deployer = with_workflows(
        "    inner:
      steps:
        first: {target: a, activities: [call_operation: Care.pause], on_success: [second]}
        second: {target: b, activities: [call_operation: Care.pause]}
    outer:
      steps:
        all: {target: pair, activities: [inline: inner, call_operation: Care.backup], on_failure: [mend]}
        mend: {target: c, activities: [call_operation: Care.resume]}
",
    );
    expect![[r#"
        1 a Care.pause
        2 c Care.resume
        journal.jsonl:1:1: error[workflow-failed]: the workflow `outer` has ended, as `Care.pause` of `a` has failed: disk full
          help: to run it once more, append `{"again": "outer"}` to the journal
    "#]].assert_eq(&deployer.clone().run_with("outer", failing("a Care.pause")));
    expect![[r#"
        1 a Care.pause
        2 b Care.pause
        3 a Care.backup
        3 b Care.backup
        done {}
    "#]]
    .assert_eq(&deployer.run("outer"));
}

#[test]
fn a_filter_waits_for_what_it_reads_and_a_skipped_step_passes_the_order_on() {
    let mut deployer = with_workflows(
        "    deploy:
      steps:
        make: {target: a, activities: [delegate: deploy]}
        maybe:
          target: b
          filter: [$equal: [{$get_attribute: [a, address]}, other]]
          activities: [delegate: deploy]
          on_success: [last]
        last: {target: c, activities: [call_operation: Standard.create]}
",
    );
    expect![[r#"
        1 a Standard.create
        2 c Standard.create
        done {}
        1 c delete
        1 a delete
        done {}
    "#]]
    .assert_eq(&(deployer.run("deploy") + &deployer.run("undeploy")));
}

#[test]
fn an_earlier_workflow_is_replayed_without_its_inputs() {
    let mut deployer = with_workflows(
        "    move:
      inputs: {really: {type: boolean}}
      steps: {only: {target: a, filter: [$get_input: really], activities: [call_operation: Standard.create]}}
    tell:
      inputs: {to: {type: string, default: nobody}}
      implementation: tell.sh
      outputs: {ip: [b, address]}
  outputs: {a: {value: {$get_attribute: [a, address]}}, b: {value: {$get_attribute: [b, address]}}}
",
    )
    .with(Options::new().input("really", "true"));
    expect![[r#"
        1 a Standard.create
        done {"a":"ip of a","b":{"$unknown":["attribute b.address"]}}
        1  tell {"to":"nobody"}
        done {"a":"ip of a","b":"ip of "}
    "#]]
    .assert_eq(&(deployer.run("move") + &deployer.with(Options::new()).run("tell")));
}

#[test]
fn what_cannot_run_is_refused_with_its_reason() {
    let deployer = with_workflows(
        "    endless: {steps: {only: {target: a, activities: [inline: endless]}}}
    foreign: {steps: {only: {target: a, activities: [delegate: heal]}}}
    typed:
      inputs: {copies: {type: integer}}
      precondition: {$greater_than: [{$get_input: copies}, 0]}
      steps: {only: {target: a, activities: [call_operation: Care.backup]}}
",
    );
    let given = |copies| deployer.clone().with(Options::new().input("copies", copies)).run("typed");
    let logs = ["endless", "foreign", "typed", "deplyo"].map(|workflow| deployer.clone().run(workflow));
    expect![[r#"
        main.yaml:5:20: error[limit-exceeded]: the limit `nesting` is exceeded: more than 64 levels of nested units
          help: if this is meant, raise it with `--limit nesting=N`
        main.yaml:5:20: error[unknown-workflow]: `a` is delegated to `heal`, but only `deploy` and `undeploy` are generated
          help: call the node's operations with `call_operation`
        main.yaml:12:37: error[workflow-stuck]: nothing can start: a precondition of the workflow `typed` waits for the input `copies`
          help: give it with `--input`, on every call
        <command line>:1:1: error[unknown-workflow]: no workflow is named `deplyo`
          help: did you mean `deploy`?
        <command line>:1:1: error[type-mismatch]: input `copies`: expected an integer, but found a string, `many`
        main.yaml:12:37: error[unmet-precondition]: a precondition of the workflow `typed` does not hold
          help: first run the workflow that makes it hold
        1 a Care.backup
        done {}
    "#]].assert_eq(&(logs.concat() + &given("many") + &given("0") + &given("1")));
}

#[test]
fn a_workflow_that_inlines_itself_without_end_leaves_the_deployment_removable() {
    let mut deployer = with_workflows(
        "    endless: {steps: {only: {target: a, activities: [call_operation: Care.pause, inline: endless]}}}\n",
    )
    .with(Options::new().limit("nesting", 1));
    expect![[r#"
        1 a Care.pause
        2 a Care.pause
        main.yaml:5:20: error[limit-exceeded]: the limit `nesting` is exceeded: more than 1 levels of nested units
          help: if this is meant, raise it with `--limit nesting=N`
        1 a delete
        done {}
    "#]]
    .assert_eq(&(deployer.run("endless") + &deployer.run("undeploy")));
}

#[test]
fn an_operation_reads_the_input_of_the_running_workflow_and_else_the_services() {
    let service = "tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  inputs: {to: {type: string, default: nightly}}
  node_templates:
    db:
      type: tosca.nodes.Root
      interfaces: {Standard: {operations: {create: {implementation: save, inputs: {to: {get_input: to}}}}}}
  workflows:
    plain: {steps: {only: {target: db, activities: [call_operation: Standard.create]}}}
    backup:
      inputs: {to: {type: string}}
      steps: {only: {target: db, activities: [inline: plain]}}
";
    let mut deployer = files(&[("main.yaml", service)]);
    expect![[r#"
        1 db Standard.create {"to":"nightly"}
        done {}
        1 db Standard.create {"to":"tape"}
        done {}
    "#]]
    .assert_eq(&(deployer.run("deploy") + &deployer.with(Options::new().input("to", "tape")).run("backup")));
}

#[test]
fn deploy_starts_from_nothing_once_undeploy_is_done() {
    let mut deployer = tosca(
        "service_template:\n  node_templates: {a: {type: Part}, b: {type: Part}}\n  outputs: {size: {value: {$get_attribute: [a, size]}}}",
    );
    let first = deployer.tasks("deploy");
    deployer.run("deploy");
    deployer.append(&made_up(&deployer.task("undeploy", "a delete")));
    expect![[r#"
        <command line>:1:1: error[unmet-precondition]: `deploy` cannot run while `undeploy` is under way
          help: bring that to its end, with `--workflow undeploy`
    "#]]
    .assert_eq(&deployer.run("deploy"));
    deployer.run("undeploy");
    assert_ne!(deployer.tasks("deploy")[0].id, first[0].id);
    expect![[r#"
        1 a create awaits ["size"]
        1 b create
        done {"size":{"$unknown":["attribute a.size"]}}
        1 b delete
        1 a delete awaits ["size"]
        done {"size":{"$unknown":["attribute a.size"]}}
    "#]]
    .assert_eq(&(deployer.run_with("deploy", Report::done) + &deployer.run("undeploy")));
}

#[test]
fn a_report_that_comes_too_late_for_undeploy_leaves_nothing_behind() {
    let mut deployer = tosca("service_template:\n  node_templates: {a: {type: Part}, b: {type: Part}}");
    let tasks = deployer.tasks("deploy");
    deployer.append(&made_up(&tasks[0]));
    let first = deployer.run("undeploy");
    deployer.append(&made_up(&tasks[1]));
    expect![[r#"
        1 a delete id "id of a"
        done {}
        1 b delete id "id of b"
        done {}
        1 a create
        1 b create
        done {}
    "#]]
    .assert_eq(&(first + &deployer.run("undeploy") + &deployer.run("deploy")));
}

#[test]
fn an_undeploy_that_is_followed_takes_in_what_deploy_reports_before_its_first_line() {
    let mut deployer = tosca("service_template:\n  node_templates: {a: {type: Part}, b: {type: Part}}");
    let tasks = deployer.tasks("deploy");
    deployer.append(&made_up(&tasks[0]));
    let mut deployment = deployer.open("undeploy").into_deployment().unwrap();
    let answers = [deployment.tasks(), deployment.report(&made_up(&tasks[1]))];
    let names = answers.map(|answer| Vec::from_iter(answer.next().unwrap().tasks().iter().map(name)));
    assert_eq!(names, [["a delete"], ["b delete"]]);
}

#[test]
fn a_new_deploy_that_is_followed_gives_way_to_what_comes_before_its_first_report() {
    let mut deployer = tosca("service_template:\n  node_templates: {a: {type: Part}, b: {type: Part}}");
    let tasks = deployer.tasks("deploy");
    deployer.append(&made_up(&tasks[0]));
    deployer.run("undeploy");
    let mut deployment = deployer.open("deploy").into_deployment().unwrap();
    assert_eq!(deployment.tasks().next().unwrap().tasks().len(), 2);
    let late = made_up(&tasks[1]);
    let followed = shown(deployment.report(&late).diagnostics());
    assert!(followed.contains("`deploy` cannot run while `undeploy` is under way"), "{followed}");
    deployer.append(&late);
    assert_eq!(deployer.ask("deploy").err(), Some(followed));
}

#[test]
fn a_follower_goes_on_after_a_refused_line_of_another_run() {
    let mut deployer = tosca("service_template:\n  node_templates: {a: {type: Part}, b: {type: Part}}");
    deployer.run("deploy");
    let mut deployment = deployer.open("undeploy").into_deployment().unwrap();
    let tasks = deployment.tasks().next().unwrap().tasks();
    tasks.iter().for_each(|task| drop(deployment.report(&made_up(task))));
    let stray = tasks[0].id.replace(":undeploy:1:", ":deploy:7:");
    assert!(deployment.report_line(format!(r#"{{"task": "{stray}"}}"#)).next().is_none());
    assert!(deployment.tasks().next().unwrap().is_done());
}
