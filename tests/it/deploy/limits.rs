//! Each journal and each workflow that runs away ends at its limit, which is lowered here.

use serde_json::json;
use toscac::{Options, Report};

use super::support::{Deployer, files, tosca};
use crate::sandbox::{HOT, Sandbox};
use crate::support::compile_with;

const WORK: u64 = 1_000_000;

/// Asserts that the workflow can go on by default, and that with the `bound` its only error names the `limit`.
#[track_caller]
fn stops(limit: &str, bound: u64, deployer: &Deployer, workflow: &str) {
    assert!(deployer.ask(workflow).is_ok(), "{:?}", deployer.ask(workflow).err());
    let options = deployer.options.clone().limit(limit, bound);
    let error = deployer.clone().with(options).ask(workflow).err().unwrap_or_default();
    assert!(error.matches("error[").count() == 1 && error.contains(&format!("the limit `{limit}`")), "{error}");
}

fn servers(count: usize, more: &str) -> Deployer {
    tosca(&format!("service_template:\n  node_templates:\n    db: {{type: Server, count: {count}}}\n{more}"))
}

/// The net `a`, whose name is reported to be `name`, and further resources.
fn with_reported(name: &str, resources: &str) -> Deployer {
    let mut deployer =
        files(&[("main.yaml", &format!("{HOT}resources:\n  a: {{type: OS::Neutron::Net}}\n{resources}"))]);
    deployer.append(&Report::done(&deployer.task("deploy", "a create")).id("1").attribute("name", name));
    deployer
}

fn numbered(count: usize, line: &str) -> String {
    (0..count).map(|n| line.replace('#', &n.to_string())).collect()
}

#[test]
fn a_journal_cannot_have_lines_or_values_without_end() {
    let with = |journal| Deployer { journal, ..servers(1, "") };
    stops("work", WORK, &with("{}\n".repeat(2_000)), "deploy");
    stops("work", WORK, &with(format!("{}\n", json!({"note": vec![0; 10_000]}))), "deploy");
}

#[test]
fn a_journal_on_the_disk_is_no_longer_than_a_source() {
    let sandbox = Sandbox::with(&[("ir.json", &servers(1, "").ir), ("journal", &"\n".repeat(11))]);
    for command in ["next ir.json", "plan ir.json ir.json"] {
        let ran = sandbox.run(&format!("{command} --journal journal --limit file-size=10"));
        assert!(ran.status == Some(2) && ran.stderr.contains("the limit `file-size`"), "{}", ran.stderr);
    }
}

#[test]
fn the_runs_in_a_journal_add_up() {
    let mut deployer = servers(20, "");
    let id = deployer.tasks("deploy")[0].id.clone();
    let run = |round| {
        format!(
            "{}\n{{\"again\": \"deploy\"}}\n",
            json!({"task": id.replace(":deploy:1:", &format!(":deploy:{round}:"))})
        )
    };
    deployer.journal = (1..100).map(run).collect();
    stops("work", WORK, &deployer, "deploy");
}

#[test]
fn each_report_that_is_followed_has_the_whole_limit() {
    let deployer = servers(20, "").with(Options::new().limit("work", WORK));
    let mut deployment = deployer.open("deploy").into_deployment().unwrap();
    for _ in 0..100 {
        assert_eq!(deployment.report_line(r#"{"again": "deploy"}"#).next().unwrap().tasks().len(), 20);
    }
}

#[test]
fn searching_reports_for_secrets_is_work() {
    let secrets = json!(Vec::from_iter((0..500).map(|n| format!("made-up-{n}"))));
    let main = format!(
        "{HOT}parameters: {{s: {{type: json, hidden: true, default: {secrets}}}}}\nresources: {{a: {{type: OS::Neutron::Net}}}}"
    );
    let mut deployer = Deployer::of(compile_with(&main, Options::new().reveal(true)).json());
    deployer.append(&Report::done(&deployer.tasks("deploy")[0]).attribute("subnets", json!(vec!["harmless"; 500])));
    stops("work", WORK, &deployer, "deploy");
}

#[test]
fn the_work_of_all_tasks_adds_up() {
    let slow = "{yaql: {expression: 'range(1000).sum() + len($.data)', data: {get_resource: a}}}";
    let readers =
        numbered(50, &format!("  r#: {{type: OS::Neutron::Net, properties: {{value_specs: {{v: {slow}}}}}}}\n"));
    stops("work", 2 * WORK, &with_reported("x", &readers), "deploy");
}

#[test]
fn a_value_counts_for_each_task_and_output_that_holds_it() {
    let long = "x".repeat(10_000);
    let readers = numbered(20, "  r#: {type: OS::Neutron::Net, properties: {name: {get_attr: [a, name]}}}\n");
    stops("output-size", 100_000, &with_reported(&long, &readers), "deploy");
    let outputs = numbered(20, "  o#: {value: {get_attr: [a, name]}}\n");
    stops("output-size", 100_000, &with_reported(&long, &format!("outputs:\n{outputs}")), "deploy");
}

#[test]
fn the_operations_of_instances_are_work() {
    stops("work", WORK, &servers(500, ""), "deploy");
    let backups = "call_operation: Care.backup, ".repeat(100);
    let workflow = format!("  workflows: {{w: {{steps: {{s: {{target: db, activities: [{backups}]}}}}}}}}");
    stops("work", WORK, &servers(50, &workflow), "w");
}

#[test]
fn a_long_name_counts_for_each_task_that_bears_it() {
    let step = format!("{}: {{target: db, activities: [call_operation: Care.backup]}}", "x".repeat(1_000));
    stops("work", WORK, &servers(200, &format!("  workflows: {{w: {{steps: {{{step}}}}}}}")), "w");
}

#[test]
fn workflows_that_inline_each_other_cannot_double_without_end() {
    let workflow = |n, activities| format!("    w{n}: {{steps: {{s: {{target: db, activities: [{activities}]}}}}}}\n");
    let doubling = String::from_iter((0..10).map(|n| workflow(n, format!("inline: w{0}, inline: w{0}", n + 1))));
    let deployer = servers(1, &format!("  workflows:\n{doubling}{}", workflow(10, "set_state: started".into())));
    stops("work", WORK, &deployer, "w0");
    stops("units", 100, &deployer, "w0");
}

#[test]
fn each_instance_that_is_asked_for_room_is_work() {
    let need = "uses: {node: db, optional: true, allocation: {seats: {$sum: [$node_index, 3]}}}";
    let deployer = servers(80, &format!("    web: {{type: Client, count: 80, requirements: [{need}]}}\n"));
    stops("work", WORK, &deployer, "deploy");
}

#[test]
fn following_requirements_to_what_a_node_reads_is_work_unless_an_earlier_way_tells() {
    let chain = |read: fn(usize) -> usize| {
        let link = |n: usize| {
            let value = format!("{{$get_attribute: [n{}, a]}}", read(n));
            format!("    n{n}: {{type: Link, count: 1, properties: {{p: {value}}}, requirements: [r: n{}]}}\n", n - 1)
        };
        tosca(&format!(
            "\
capability_types: {{C: {{}}}}
relationship_types: {{R: {{}}}}
node_types:
  Link:
    properties: {{p: {{type: string, required: false}}}}
    attributes: {{a: {{type: string}}}}
    capabilities: {{c: C}}
    requirements: [r: {{capability: C, relationship: R, count_range: [0, 1]}}]
service_template:
  node_templates:
    n0: {{type: Link}}
{}",
            String::from_iter((1..400).map(link))
        ))
    };
    stops("work", 5 * WORK, &chain(|n| n / 2), "deploy");
    assert_eq!(chain(|_| 0).with(Options::new().limit("work", 5 * WORK)).tasks("deploy").len(), 1);
}
