//! Two versions of a template from one text, their plan, and a stand-in world to deploy them to.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::sync::LazyLock;

use expect_test::Expect;
use serde_json::{Value, json};
use toscac::{Action, Diagnostic, Options, Outcome, Plan, Report, Source, Task, Workflow};

use crate::sandbox::HOT;
use crate::support::compile_files;

/// For TOSCA 2.0. Each operation of a `Part` has a script, and the deployer provides a `Machine`.
pub const PARTS: &str = "\
tosca_definitions_version: tosca_2_0
interface_types:
  Standard: {operations: {create: {}, configure: {}, start: {}, stop: {}, delete: {}}}
  Configure: {operations: {add_target: {}, remove_target: {}}}
capability_types: {Any: {properties: {size: {type: integer, default: 1}}}}
relationship_types:
  HostedOn: {}
  Uses:
    interfaces:
      Configure:
        type: Configure
        operations:
          add_target: {implementation: join.sh, inputs: {peer: {type: string, value: {$get_attribute: [SELF, TARGET, address]}}}}
          remove_target: leave.sh
node_types:
  Machine:
    properties: {name: {type: string, required: false}}
    attributes: {address: {type: string}, url: {type: string}}
    capabilities: {any: Any}
    requirements:
    - host: {capability: Any, relationship: HostedOn}
    - uses: {capability: Any, relationship: Uses}
    interfaces: {Standard: {type: Standard}}
  Part:
    derived_from: Machine
    interfaces:
      Standard:
        operations:
          create: {implementation: create.sh, outputs: {address: [SELF, address]}}
          configure: {implementation: configure.sh, outputs: {url: [SELF, url]}}
          stop: stop.sh
          delete: delete.sh
";

/// `text` with the first, or the second, of each `«old|new»`.
pub fn version(text: &str, side: usize) -> String {
    let mut pieces = text.split('«');
    let start = pieces.next().unwrap().to_owned();
    pieces
        .map(|piece| piece.split_once('»').unwrap())
        .fold(start, |text, (choices, rest)| text + choices.split('|').nth(side).unwrap() + rest)
}

/// An IR, and the one to change to.
pub struct Irs(pub [String; 2]);

/// For a template of HOT without its first line.
#[track_caller]
pub fn hot(text: &str) -> Irs {
    hot_with(text, &[])
}

/// `env.yaml` is an environment, if it is among the further `files`.
#[track_caller]
pub fn hot_with(text: &str, files: &[(&str, &str)]) -> Irs {
    let has_environment = files.iter().any(|(name, _)| *name == "env.yaml");
    let options = if has_environment { Options::new().environment("env.yaml") } else { Options::new() };
    irs(&[&[("main.yaml", &*format!("{HOT}{text}"))], files].concat(), [options.clone(), options])
}

/// For the `service_template` of a service of [`PARTS`].
#[track_caller]
pub fn tosca(text: &str) -> Irs {
    tosca_with(text, &[])
}

#[track_caller]
pub fn tosca_with(text: &str, files: &[(&str, &str)]) -> Irs {
    let imports =
        String::from_iter(files.iter().filter(|(name, _)| name.ends_with(".yaml")).map(|it| format!(", {}", it.0)));
    let main =
        format!("tosca_definitions_version: tosca_2_0\nimports: [parts.yaml{imports}]\nservice_template:\n{text}");
    irs(&[&[("main.yaml", &*main), ("parts.yaml", PARTS)], files].concat(), [Options::new(), Options::new()])
}

#[track_caller]
pub fn irs(files: &[(&str, &str)], options: [Options; 2]) -> Irs {
    Irs([0, 1].map(|side| {
        let texts = Vec::from_iter(files.iter().map(|(_, text)| version(text, side)));
        let files = Vec::from_iter(files.iter().zip(&texts).map(|((name, _), text)| (*name, text.as_str())));
        compile_files(&files, options[side].clone()).json()
    }))
}

fn shown(diagnostics: &[Diagnostic]) -> String {
    diagnostics.iter().map(|diagnostic| format!("{diagnostic:#}\n")).collect()
}

static SCHEMA: LazyLock<jsonschema::Validator> = LazyLock::new(|| {
    jsonschema::validator_for(&serde_json::from_str(include_str!("../../../grammar-spec/plan.schema.json")).unwrap())
        .unwrap()
});

/// Each change on a line, with `?` if it is not certain, and then the diagnostics. The JSON must fit its schema.
pub fn brief(planned: &Outcome<Plan>) -> String {
    let mut lines = String::new();
    if let Some(plan) = planned.plan() {
        let json = plan.to_json();
        assert!(SCHEMA.is_valid(&serde_json::from_str(&json).unwrap()), "{json}");
        for change in plan.changes() {
            writeln!(lines, "{} {}{}", change.action.name(), change.node, if change.certain { "" } else { "?" })
                .unwrap();
        }
    }
    lines + &shown(planned.diagnostics())
}

impl Irs {
    fn source(&self, side: usize) -> Source {
        Source::memory(["old.json", "new.json"][side], &self.0[side])
    }

    pub fn plan(&self, options: &Options) -> Outcome<Plan> {
        toscac::plan(self.source(0), self.source(1), options).unwrap()
    }

    pub fn plan_with_journal(&self, journal: &str) -> Outcome<Plan> {
        toscac::plan_with_journal(self.source(0), self.source(1), Source::memory("journal", journal), &Options::new())
            .unwrap()
    }

    /// The changes on one line.
    pub fn actions(&self) -> String {
        Vec::from_iter(brief(&self.plan(&Options::new())).lines()).join(", ")
    }

    #[track_caller]
    pub fn check(&self, expected: Expect) {
        expected.assert_eq(&brief(&self.plan(&Options::new())));
    }

    /// The plan as it reads.
    #[track_caller]
    pub fn text(&self) -> String {
        let planned = self.plan(&Options::new());
        assert!(!brief(&planned).contains("error["));
        planned.plan().unwrap().to_string()
    }

    /// A world in which the first is deployed.
    #[track_caller]
    pub fn deployed(&self) -> World {
        let mut world = World::default();
        world.run(&self.0[0], Workflow::named("deploy")).unwrap();
        world
    }
}

/// All that is deployed, and its journal. An id or an address is never given twice.
#[derive(Clone, Default)]
pub struct World {
    pub journal: String,
    /// By its id or its path, what each thing was made with.
    pub things: BTreeMap<String, (String, Value)>,
    /// The tasks of the last run, in the order in which they were done.
    pub tasks: Vec<Task>,
    pub outputs: Value,
    pub options: Options,
    /// Whether each task is asked for anew, as after a kill.
    pub is_killed: bool,
    /// The deployer stops after so many tasks.
    pub patience: Option<usize>,
    pub serial: usize,
}

impl World {
    /// Changes from the first of `irs` to the second, and shows the tasks or else the error.
    pub fn change(&mut self, irs: &Irs) -> String {
        let error = self.run(&irs.0[1], Workflow::change_from(irs.source(0))).err();
        self.log() + &error.unwrap_or_default()
    }

    pub fn log(&self) -> String {
        let line = |task: &Task| {
            let target = task.target.as_ref().map(|target| format!(">{target}")).unwrap_or_default();
            let deed = task.operation.clone().unwrap_or(format!("{:?}", task.action).to_lowercase());
            let id = task.physical_id.as_ref().map(|id| format!(" {id}")).unwrap_or_default();
            format!("{}{target} {deed}{id}\n", task.node)
        };
        self.tasks.iter().map(line).collect()
    }

    pub fn run(&mut self, ir: &str, workflow: Workflow) -> Result<(), String> {
        self.tasks.clear();
        loop {
            let workflow = workflow.clone().journal(Source::memory("journal", &self.journal));
            let opened = toscac::next(Source::memory("ir.json", ir), &workflow, &self.options).unwrap();
            let refusal = shown(opened.diagnostics());
            let mut deployment = opened.into_deployment().ok_or(refusal)?;
            let (mut answer, mut offered) = (deployment.tasks(), Vec::new());
            loop {
                let next = answer.next().ok_or_else(|| shown(answer.diagnostics()))?;
                if next.is_done() || Some(self.tasks.len()) == self.patience {
                    self.journal.extend(next.handover().map(|line| line + "\n"));
                    self.outputs = json!(next.outputs());
                    return Ok(());
                }
                offered.extend(next.tasks());
                offered.sort_by(|a, b| (&b.node, &b.id).cmp(&(&a.node, &a.id)));
                let report = self.perform(offered.pop().unwrap());
                writeln!(self.journal, "{report}").unwrap();
                if self.is_killed {
                    break;
                }
                answer = deployment.report(&report);
            }
        }
    }

    fn perform(&mut self, task: Task) -> Report {
        self.serial += 1;
        let (done, fresh) = (Report::done(&task), format!("#{}#", self.serial));
        let report = match (task.action, task.operation.as_deref()) {
            (Action::Run, Some(operation)) => self.operate(&task, operation, &fresh, done),
            (Action::Delete, _) => {
                let id = task.physical_id.as_ref().unwrap();
                assert!(self.things.remove(id).is_some(), "{task:?} is deleted twice");
                done
            }
            (action, _) => {
                let is_key = task.type_name.as_deref() == Some("OS::Nova::KeyPair");
                let name = task.properties.get("name").and_then(Value::as_str).unwrap_or_default();
                let id = task.physical_id.clone().unwrap_or(if is_key { name.to_owned() } else { fresh });
                assert!(action != Action::Update || self.things.contains_key(&id), "{task:?} is not there");
                if action != Action::Select {
                    self.things.insert(
                        id.clone(),
                        (task.node.clone(), json!([task.type_name, task.properties, task.metadata])),
                    );
                }
                // Only a thing's `name` and its id show in its attributes.
                task.awaits
                    .iter()
                    .fold(done.id(&id), |report, awaited| report.attribute(awaited, format!("{id}{name}")))
            }
        };
        self.tasks.push(task);
        report
    }

    /// For the scripts of [`PARTS`].
    fn operate(&mut self, task: &Task, operation: &str, fresh: &str, done: Report) -> Report {
        let (node, inputs) = (&task.node, json!(task.inputs));
        let made =
            self.things.iter().find(|(id, (path, _))| id.starts_with('#') && path == node).map(|(id, _)| id.clone());
        let part = |name: &str| format!("{node} {name}{}", task.target.as_deref().unwrap_or_default());
        let (key, report) = match operation.split_once('.').unwrap().1 {
            "create" => {
                assert_eq!(made, None, "{node} is created twice");
                self.things.insert(fresh.to_owned(), (node.clone(), inputs));
                return done.output("address", fresh);
            }
            "configure" => (part("configured"), done.output("url", format!("{}{inputs}", made.unwrap()))),
            "add_target" => (part(">"), done),
            undoing => {
                let key = match undoing {
                    "delete" => made.unwrap(),
                    "stop" => part("configured"),
                    _ => part(">"),
                };
                assert!(self.things.remove(&key).is_some(), "{task:?} has nothing to undo");
                return done;
            }
        };
        assert_eq!(self.things.insert(key.clone(), (key, inputs)), None, "{task:?} is done twice");
        report
    }

    /// The things and the outputs, with its node's path for each id. The id of what is gone stays as it is.
    pub fn without_ids(&self) -> String {
        let things = BTreeMap::from_iter(self.things.values().cloned());
        assert_eq!(things.len(), self.things.len(), "a node has two things: {:?}", self.things);
        let ids = self.things.iter().filter(|(id, _)| id.starts_with('#'));
        ids.fold(format!("{:#}", json!([things, self.outputs])), |text, (id, (node, _))| {
            text.replace(id, &format!("<{node}>"))
        })
    }
}
