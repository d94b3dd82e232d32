//! Deploys a few fixed services as a script says, and compares one open deployment with separate calls.
//!
//! The first byte of a script chooses the service. Each further line is a step: a letter for what to do, a byte that
//! chooses a task or a workflow, and a text.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use serde_json::{Value, json};
use toscac::{Deployment, Next, Options, Outcome, Report, Source, Task, Workflow};

use super::deployer::{made_up, open, success};
use super::files::Files;
use super::runs::{SECRET, check_verdict, errors, options, shown, written};

const MOST_STEPS: usize = 40;
/// The services that lack one of the last two refuse it.
const WORKFLOWS: [&str; 4] = ["deploy", "undeploy", "save", "heal"];

/// Two IRs of each, for two values of `servers`. Neither holds the secret.
static SERVICES: LazyLock<[[String; 2]; 3]> = LazyLock::new(|| {
    let texts =
        [include_str!("services/hot.yaml"), include_str!("services/1.3.yaml"), include_str!("services/2.0.yaml")];
    texts.map(|text| {
        ["2", "1"].map(|servers| {
            let outcome = Files::of(text).compile(options().secret("key").input("servers", servers));
            written(&outcome).unwrap_or_else(|| panic!("{}", shown(outcome.diagnostics())))
        })
    })
});

/// Runs `data` as a script.
pub fn journal(data: &[u8]) -> bool {
    let Some((service, script)) = data.split_first() else { return false };
    // What a deployer says of its own accord is no secret.
    if String::from_utf8_lossy(script).contains(&SECRET[..7]) {
        return false;
    }
    let mut run = Run::start(&SERVICES[usize::from(*service) % SERVICES.len()]);
    for step in script.split(|byte| *byte == b'\n').take(MOST_STEPS) {
        if let [letter, which, text @ ..] = step {
            run.step(*letter, usize::from(*which), &String::from_utf8_lossy(text));
        }
    }
    run.compare();
    run.keeps_the_secret();
    !run.journal.is_empty()
}

struct Run {
    /// The IR whose workflow runs, and the other.
    irs: [&'static str; 2],
    workflow: Workflow,
    /// Nothing if the workflow cannot even be opened.
    follower: Option<Deployment>,
    /// The lines that the follower has taken.
    journal: String,
    /// The tasks that it has handed out, and that are not reported as done.
    pending: Vec<Task>,
    /// All that any workflow has handed out.
    seen: Vec<Task>,
    /// Whether an answer was an error, in which new tasks may have got lost.
    has_gap: bool,
}

fn revealing() -> Options {
    options().input("key", SECRET).reveal(true)
}

impl Run {
    fn start([old, new]: &'static [String; 2]) -> Self {
        let (follower, journal, pending, seen, has_gap) = Default::default();
        let workflow = Workflow::named(WORKFLOWS[0]);
        let mut run = Self { irs: [old, new], workflow: workflow.clone(), follower, journal, pending, seen, has_gap };
        run.switch(workflow);
        run
    }

    fn step(&mut self, letter: u8, which: usize, text: &str) {
        let among = |tasks: &[Task]| tasks.get(which % tasks.len().max(1)).cloned();
        let (pending, seen, workflow) = (among(&self.pending), among(&self.seen), WORKFLOWS[which % WORKFLOWS.len()]);
        let value = serde_json::from_str(text).unwrap_or_else(|_| Value::from(text));
        let given = |task: &Task| json!([task.inputs, task.properties]).to_string();
        match (letter, pending, seen) {
            (b'a', ..) => (0..=which % 64).for_each(|_| self.step(b'd', 0, "")),
            (b'v', Some(task), _) | (b'r', _, Some(task)) => self.take(&success(&task, |_| value.clone()).to_string()),
            (b'e', Some(task), _) => self.take(&success(&task, |_| given(&task).into()).to_string()),
            (b'f', Some(task), _) => self.take(&Report::failed(&task, given(&task) + text).to_string()),
            (b'n', Some(task), _) => self.take(&Report::done(&task).to_string()),
            (b'l', _, Some(task)) => self.take(&text.replace("$task", &task.id)),
            (b'i', _, Some(task)) => self.take(&json!({"task": with_field(&task.id, text)}).to_string()),
            (b'g', ..) => self.take(&Report::again(workflow).to_string()),
            (b'w', ..) => self.switch(Workflow::named(workflow)),
            (b'c', ..) => {
                self.compare();
                self.irs.reverse();
                self.follower = None;
                self.switch(Workflow::change_from(Source::memory("old.json", self.irs[1])));
            }
            (b'k', ..) => self.compare(),
            (b's', ..) => self.keeps_the_secret(),
            (_, Some(task), _) => self.take(&made_up(&task).to_string()),
            _ => {}
        }
    }

    fn open(&self, journal: &str, options: &Options) -> Outcome<Deployment> {
        open(self.irs[0], &self.workflow, journal, options)
    }

    fn switch(&mut self, workflow: Workflow) {
        self.workflow = workflow;
        self.follower = self.open(&self.journal, &revealing()).into_deployment();
        (self.pending, self.has_gap) = Default::default();
        if let Some(answer) = self.follower.as_mut().map(Deployment::tasks) {
            self.note(&answer);
        }
    }

    /// The line goes into the journal unless it is refused, which only a separate call tells from a run that fails.
    fn take(&mut self, line: &str) {
        let Some(follower) = &mut self.follower else { return };
        let (answer, longer) = (follower.report_line(line), format!("{}{}\n", self.journal, line.trim_end()));
        if answer.next().is_some() || self.open(&longer, &revealing()).into_deployment().is_some() {
            self.journal = longer;
            let report: Value = serde_json::from_str(line).unwrap_or_default();
            self.pending.retain(|task| report["task"] != task.id);
            self.note(&answer);
        } else {
            check_answer(&answer);
        }
        if shown(answer.diagnostics()).contains("help: ask anew") {
            self.switch(self.workflow.clone());
        }
    }

    fn note(&mut self, answer: &Outcome<Next>) {
        check_answer(answer);
        self.has_gap |= answer.next().is_none();
        let tasks = answer.next().map(Next::tasks).unwrap_or_default();
        self.seen.extend(tasks.iter().cloned());
        self.pending.extend(tasks);
    }

    /// A separate call gives what the follower does, and has no task that the follower has not handed out.
    fn compare(&mut self) {
        let Some(followed) = self.follower.as_mut().map(Deployment::tasks) else { return };
        let (opened, journal) = (self.open(&self.journal, &revealing()), &self.journal);
        let refusal = shown(opened.diagnostics());
        let separate =
            opened.into_deployment().unwrap_or_else(|| panic!("only a follower takes:\n{journal}{refusal}")).tasks();
        assert_eq!(gist(&followed), gist(&separate), "following differs from a separate call on:\n{journal}");
        let Some(tasks) = separate.next().map(Next::tasks) else { return };
        let missed = tasks.iter().find(|task| self.pending.iter().all(|pending| pending.id != task.id));
        assert!(missed.is_none() || self.has_gap, "a follower is not handed {missed:?} on:\n{journal}");
        (self.pending, self.has_gap) = (tasks, false);
    }

    /// Without `reveal`, whether the call is given the secret or not.
    fn keeps_the_secret(&self) {
        for options in [options().input("key", SECRET), options()] {
            let opened = self.open(&self.journal, &options);
            let mut said = shown(opened.diagnostics());
            if let Some(answer) = opened.into_deployment().map(|mut deployment| deployment.tasks()) {
                said += &(shown(answer.diagnostics()) + &answer.next().map(Next::to_json).unwrap_or_default());
            }
            assert!(!said.contains(SECRET), "the secret shows in {said}\non:\n{}", self.journal);
        }
    }
}

/// The first byte of `text` chooses a field of the id, and the rest takes its place.
fn with_field(id: &str, text: &str) -> String {
    let (mut fields, mut letters) = (Vec::from_iter(id.split(':')), text.chars());
    let index = letters.next().map_or(0, |letter| letter as usize % fields.len());
    fields[index] = letters.as_str();
    fields.join(":")
}

fn check_answer(answer: &Outcome<Next>) {
    check_verdict(answer.next().is_some(), answer.diagnostics());
    assert!(!shown(answer.diagnostics()).contains(SECRET), "{}", shown(answer.diagnostics()));
}

/// Its JSON, or the codes of its errors.
fn gist(answer: &Outcome<Next>) -> Result<String, BTreeSet<&'static str>> {
    answer.next().map(Next::to_json).ok_or_else(|| errors(answer.diagnostics()).map(|error| error.code).collect())
}
