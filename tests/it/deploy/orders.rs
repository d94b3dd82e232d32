//! What holds whichever way a deployer takes, and wherever it is killed.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde_json::{Map, Value};
use toscac::{Options, Report, Source, Task, Workflow};

use super::support::{Deployer, files, made_up, name, tosca};
use crate::sandbox::HOT;

/// Counted servers that use and read earlier ones, and a workflow whose steps have only their values for an order.
fn service(random: &mut Rng) -> Deployer {
    let mut text = "node_types:
  Peer: {derived_from: Server, requirements: [uses: {capability: Service, relationship: Joins}]}
service_template:
  node_templates:
    n0: {type: Server, count: 2}
"
    .to_owned();
    let nodes = random.usize(3..6);
    for node in 1..nodes {
        let [used, read] = [(); 2].map(|()| random.usize(..node));
        let count = *random.choice(&["2", "3", "{$get_attribute: [n0, 1, size]}"]).unwrap();
        let pairing = match random.u8(..3) {
            0 => format!("node: [n{used}, {{$remainder: [$node_index, 2]}}]"),
            1 => format!("node: n{used}, count: 2"),
            _ => format!("node: n{used}, allocation: {{seats: 0}}"),
        };
        text += &format!(
            "    n{node}:
      type: Peer
      count: {count}
      properties: {{name: {{$concat: [{{$get_attribute: [n{read}, 1, address]}}, +]}}}}
      requirements: [uses: {{{pairing}}}]
      interfaces:
        Standard: {{operations: {{start: {{implementation: start.sh, inputs: {{name: {{$get_property: [SELF, name]}}}}}}}}}}
"
        );
    }
    if random.bool() {
        text += "  workflows:\n    deploy:\n      steps:\n";
        (0..nodes).for_each(|node| {
            text += &format!("        s{node}: {{target: n{node}, activities: [delegate: deploy]}}\n")
        });
    }
    text += "  outputs:\n";
    (0..nodes).for_each(|node| text += &format!("    o{node}: {{value: {{$get_attribute: [n{node}, ALL, name]}}}}\n"));
    tosca(&text)
}

/// Resources, nested stacks and groups that read earlier ones.
fn stack(random: &mut Rng) -> Deployer {
    let part = format!(
        "{HOT}parameters: {{name: {{type: string}}}}
resources:
  a: {{type: OS::Neutron::Net, properties: {{name: {{get_param: name}}}}}}
  b: {{type: OS::Neutron::Net, properties: {{name: {{get_resource: a}}}}}}
outputs: {{status: {{value: {{get_attr: [b, status]}}}}}}
"
    );
    let (mut text, nodes) = (format!("{HOT}resources:\n  n0: {{type: OS::Neutron::Net}}\n"), random.usize(3..6));
    for node in 1..nodes {
        let name = format!("{{name: {{list_join: [+, [{{get_attr: [n{}, status]}}]]}}}}", random.usize(..node));
        text += &match random.u8(..3) {
            0 => format!("  n{node}: {{type: OS::Neutron::Net, properties: {name}}}\n"),
            1 => format!("  n{node}: {{type: part.yaml, properties: {name}}}\n"),
            _ => format!(
                "  n{node}: {{type: OS::Heat::ResourceGroup, properties: {{count: 2, resource_def: {{type: part.yaml, properties: {name}}}}}}}\n"
            ),
        };
    }
    text += "outputs:\n";
    (0..nodes).for_each(|node| text += &format!("  o{node}: {{value: {{get_attr: [n{node}, status]}}}}\n"));
    files(&[("main.yaml", &text), ("part.yaml", &part)])
}

fn by_id(tasks: Vec<Task>) -> BTreeMap<String, Task> {
    tasks.into_iter().map(|task| (task.id.clone(), task)).collect()
}

/// Follows a workflow in a random order, with some failures, and holds each step to a separate call.
fn follow(deployer: &mut Deployer, workflow: &str, random: &mut Rng) -> (BTreeMap<String, Task>, Map<String, Value>) {
    let mut deployment = deployer.open(workflow).into_deployment().unwrap();
    let mut answer = deployment.tasks();
    let (mut open, mut done) = (BTreeMap::new(), BTreeMap::new());
    loop {
        let next = answer.next().unwrap_or_else(|| panic!("{:#?}", answer.diagnostics()));
        for task in next.tasks() {
            assert!(!done.contains_key(&task.id) && !open.contains_key(&task.id), "{} is offered twice", name(&task));
            open.insert(task.id.clone(), task);
        }
        let separate = deployer.ask(workflow).unwrap();
        let separate = separate.next().unwrap();
        assert!(by_id(separate.tasks()) == open && separate.is_done() == next.is_done(), "{}", deployer.journal);
        if next.is_done() {
            assert_eq!(next.outputs(), separate.outputs());
            return (done, next.outputs().unwrap());
        }
        let task = open.remove(&random.choice(open.keys()).unwrap().clone()).unwrap();
        let has_failed = random.u8(..8) == 0;
        let report = if has_failed { Report::failed(&task, "busy") } else { made_up(&task) };
        deployer.append(&report);
        answer = deployment.report(&report);
        done.extend((!has_failed).then(|| (task.id.clone(), task)));
    }
}

#[test]
fn each_order_ends_with_the_same_tasks_and_outputs_and_following_gives_what_separate_calls_give() {
    for seed in 0..8 {
        let mut random = Rng::with_seed(seed);
        let fresh = if seed % 2 == 0 { service(&mut random) } else { stack(&mut random) };
        let [first, second] = [fresh.clone(), fresh]
            .map(|mut deployer| ["deploy", "undeploy"].map(|workflow| follow(&mut deployer, workflow, &mut random)));
        assert!(first == second, "seed {seed}");
        let [(tasks, outputs), _] = first;
        assert!(tasks.len() > 2 && !Value::from(outputs).to_string().contains("$unknown"), "seed {seed}");
    }
}

#[test]
fn a_journal_that_is_cut_at_any_byte_loses_no_whole_report_and_offers_none_again() {
    let template = format!(
        "{HOT}resources:
  a: {{type: OS::Heat::TestResource}}
  b: {{type: OS::Heat::TestResource, properties: {{value: {{get_attr: [a, output]}}}}}}
"
    );
    let mut deployer = files(&[("main.yaml", &template)]);
    deployer.append(&Report::failed(&deployer.tasks("deploy")[0], "\u{fffd} größer \"als\" 👋"));
    deployer.run_with("deploy", |task| made_up(task).attribute("mehr 👋", serde_json::json!([-1.5e-7, true, null])));
    let ask = |journal: &[u8]| {
        let workflow = Workflow::named("deploy").journal(Source::memory("journal.jsonl", journal));
        let opened = toscac::next(Source::memory("ir.json", &deployer.ir), &workflow, &Options::new()).unwrap();
        (opened.diagnostics().len(), opened.into_deployment().unwrap().tasks().next().unwrap().to_json())
    };
    let mut kept = Vec::new();
    for line in deployer.journal.split_inclusive('\n').map(str::as_bytes) {
        let (before, after) = (ask(&kept).1, ask(&[&kept, line].concat()).1);
        for length in 1..line.len() {
            // A report is whole once its object is.
            let expected = if length + 1 == line.len() { (0, after.clone()) } else { (1, before.clone()) };
            assert_eq!(ask(&[&kept, &line[..length]].concat()), expected, "cut at {length}");
        }
        kept.extend(line);
    }
    assert!(ask(&kept).1.contains(r#""done":true"#));
}
