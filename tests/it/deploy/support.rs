//! A stand-in deployer, which makes up what it reports.

use std::fmt::Write;
use std::sync::LazyLock;

use jsonschema::Validator;
use serde_json::{Value, json};
use toscac::{Action, Deployment, Diagnostic, Next, Options, Outcome, Report, Source, Task, Workflow};

use crate::support::compile_files;

/// For TOSCA 2.0, as `base.yaml`. A `Server`'s `create` gives it an `address`, and a `Client` `uses` one.
const BASE: &str = "\
tosca_definitions_version: tosca_2_0
interface_types:
  Standard: {operations: {create: {}, configure: {}, start: {}, stop: {}, delete: {}}}
  Configure: {operations: {pre_configure_target: {}, add_target: {}, remove_target: {}}}
  Care: {operations: {pause: {}, backup: {}, resume: {}}}
capability_types:
  Service: {properties: {seats: {type: integer, default: 2}}}
relationship_types:
  Uses: {interfaces: {Configure: {type: Configure}}}
  Joins:
    derived_from: Uses
    interfaces:
      Configure:
        operations:
          add_target:
            implementation: join.sh
            inputs: {peer: {type: string, value: {$get_attribute: [SELF, TARGET, address]}}}
node_types:
  Part:
    properties: {name: {type: string, required: false}}
    attributes: {size: {type: integer}}
    interfaces:
      Standard: {type: Standard}
      Care: {type: Care, operations: {pause: pause.sh, backup: backup.sh, resume: resume.sh}}
  Server:
    derived_from: Part
    attributes: {address: {type: string}}
    capabilities: {service: Service}
    interfaces: {Standard: {operations: {create: {implementation: server.sh, outputs: {ip: [SELF, address]}}}}}
  Client:
    derived_from: Part
    requirements: [uses: {capability: Service, relationship: Uses}]
";

pub fn fits(schema: &LazyLock<Validator>, json: &str) -> bool {
    schema.is_valid(&serde_json::from_str(json).unwrap())
}

fn validator(schema: &str) -> Validator {
    jsonschema::validator_for(&serde_json::from_str(schema).unwrap()).unwrap()
}

pub static TASKS: LazyLock<Validator> =
    LazyLock::new(|| validator(include_str!("../../../grammar-spec/tasks.schema.json")));
pub static LINE: LazyLock<Validator> =
    LazyLock::new(|| validator(include_str!("../../../grammar-spec/journal.schema.json")));

#[derive(Clone)]
pub struct Deployer {
    pub ir: String,
    pub journal: String,
    /// For each call of `next`.
    pub options: Options,
}

/// For a service of TOSCA 2.0, without its first two lines.
#[track_caller]
pub fn tosca(text: &str) -> Deployer {
    files(&[("main.yaml", &format!("tosca_definitions_version: tosca_2_0\nimports: [base.yaml]\n{text}"))])
}

/// For the first of `files`.
#[track_caller]
pub fn files(files: &[(&str, &str)]) -> Deployer {
    let all = [files, &[("base.yaml", BASE)]].concat();
    Deployer::of(compile_files(&all, Options::new()).json())
}

impl Deployer {
    pub fn of(ir: impl Into<String>) -> Self {
        Self { ir: ir.into(), journal: String::new(), options: Options::new() }
    }

    pub fn with(self, options: Options) -> Self {
        Self { options, ..self }
    }

    pub fn open(&self, workflow: &str) -> Outcome<Deployment> {
        let workflow = Workflow::named(workflow).journal(Source::memory("journal.jsonl", &self.journal));
        toscac::next(Source::memory("ir.json", &self.ir), &workflow, &self.options).unwrap()
    }

    /// One call on the journal so far. An error is given as text.
    pub fn ask(&self, workflow: &str) -> Result<Outcome<Next>, String> {
        let opened = self.open(workflow);
        let refusal = shown(opened.diagnostics());
        let answer = opened.into_deployment().ok_or(refusal)?.tasks();
        let json = answer.next().ok_or_else(|| shown(answer.diagnostics()))?.to_json();
        assert!(fits(&TASKS, &json), "{json}");
        Ok(answer)
    }

    #[track_caller]
    pub fn tasks(&self, workflow: &str) -> Vec<Task> {
        self.ask(workflow).unwrap().next().unwrap().tasks()
    }

    /// The task that [`name`] calls so.
    #[track_caller]
    pub fn task(&self, workflow: &str, wanted: &str) -> Task {
        let tasks = self.tasks(workflow);
        tasks.iter().find(|task| name(task) == wanted).unwrap_or_else(|| panic!("{tasks:?}")).clone()
    }

    pub fn append(&mut self, report: &Report) {
        assert!(fits(&LINE, &report.to_string()), "{report}");
        writeln!(self.journal, "{report}").unwrap();
    }

    /// Runs a workflow as far as it goes, and shows each wave of tasks, and then the outputs or the error.
    pub fn run(&mut self, workflow: &str) -> String {
        self.run_with(workflow, made_up)
    }

    pub fn run_with(&mut self, workflow: &str, mut report: impl FnMut(&Task) -> Report) -> String {
        let mut log = String::new();
        for wave in 1..100 {
            let answer = match self.ask(workflow) {
                Ok(answer) => answer,
                Err(error) => return log + &error,
            };
            let next = answer.next().unwrap();
            if next.is_done() {
                return format!("{log}done {}\n{}", json!(next.outputs()), shown(answer.diagnostics()));
            }
            for task in next.tasks() {
                writeln!(log, "{wave} {}{}", name(&task), values(&task)).unwrap();
                self.append(&report(&task));
            }
        }
        panic!("it does not end:\n{log}")
    }
}

/// As `web[1] Standard.create`, `web>db Configure.add_target` or `vm create`.
pub fn name(task: &Task) -> String {
    let target = task.target.as_ref().map(|target| format!(">{target}")).unwrap_or_default();
    format!("{}{target} {}", task.node, task.operation.clone().unwrap_or(format!("{:?}", task.action).to_lowercase()))
}

/// Those that say something. Of a HOT resource's properties, most are defaults.
pub fn values(task: &Task) -> String {
    let is_hot = task.type_name.as_ref().is_some_and(|name| name.starts_with("OS::"));
    let mut properties = task.properties.clone();
    properties.retain(|name, _| task.action != Action::Delete && (!is_hot || name == "name"));
    let parts = [
        ("", json!(task.inputs)),
        ("", json!(properties)),
        ("on ", json!(task.implementation.get("host"))),
        ("id ", json!(task.physical_id)),
        ("awaits ", json!(task.awaits)),
    ];
    let says_something = |part: &Value| ![Value::Null, json!({}), json!([])].contains(part);
    parts.iter().filter(|(_, part)| says_something(part)).map(|(word, part)| format!(" {word}{part}")).collect()
}

/// A report that follows from the task alone. Each `size` is 2, and any other value names its node.
pub fn made_up(task: &Task) -> Report {
    let report = match task.action {
        Action::Run => Report::done(task).output("ip", format!("ip of {}", task.node)),
        Action::Create | Action::Select => Report::done(task).id(format!("id of {}", task.node)),
        _ => return Report::done(task),
    };
    task.awaits.iter().fold(report, |report, name| {
        report.attribute(name, if name == "size" { json!(2) } else { json!(format!("{name} of {}", task.node)) })
    })
}

pub fn shown(diagnostics: &[Diagnostic]) -> String {
    diagnostics.iter().map(|diagnostic| format!("{diagnostic:#}\n")).collect()
}
