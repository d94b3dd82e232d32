//! Plans the change from a generated service to a near one, and carries that out.

use serde_json::{Map, Value};
use toscac::{Action, Effect, NodeChange, Source, Task, Workflow};

use super::Choices;
use super::deployer::{finish, open};
use super::generated::{LANGUAGES, Service};
use super::mutation::mutated_ir;
use super::runs::{SECRET, check_verdict, options, parsed, shown, written};

/// `data` describes a service, which of its inputs stay open, and the bytes in which a second one differs.
pub fn plan(data: &[u8]) -> bool {
    let mut choices = Choices(data);
    let (language, mut edits, binding, mut damage) =
        (choices.pick(&LANGUAGES), choices.part(16), choices.part(16), choices.part(32));
    let services = [choices.0, &edited(choices.0, &mut edits)].map(|bytes| Service::generate(language, Choices(bytes)));
    let Some(old) = written(&services[0].compile(&bound(&services[0], binding))) else { return false };
    let Some(new) = written(&services[1].compile(&bound(&services[1], binding))) else { return false };
    if damage.one_in(8) {
        let damaged = mutated_ir(damage, &parsed(&new)).to_string();
        // It may have moved the secret, so only the verdict is checked.
        for [from, to] in [[&old, &damaged], [&damaged, &old]] {
            let outcome = toscac::plan(source(from), source(to), &options()).unwrap();
            check_verdict(
                outcome.plan().map(|plan| plan.to_string() + &plan.to_json()).is_some(),
                outcome.diagnostics(),
            );
        }
        return true;
    }
    let context = format!("from\n{}\nto\n{}", services[0], services[1]);
    assert_eq!(changes(&new, &new, &context), [], "an IR has a plan against itself: {context}");
    let planned = changes(&old, &new, &context);
    if bound(&services[0], binding).len() < services[0].inputs.len() {
        check_foresight(&planned, &services, &context);
    } else if let Some(tasks) = tasks_of_change(&old, &new) {
        check_tasks(&planned, &tasks, &context);
    }
    true
}

fn edited(bytes: &[u8], edits: &mut Choices) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..=edits.below(5) {
        // Most parts use only their first bytes.
        let place = 32 * edits.below(20) + edits.below(20);
        if let Some(byte) = bytes.get_mut(place) {
            *byte = byte.wrapping_add(edits.pick(&[1, 2, 3, 5, 7]));
        }
    }
    bytes
}

/// Mostly all of its inputs.
fn bound(service: &Service, mut choices: Choices) -> Map<String, Value> {
    let mut inputs = service.inputs.clone();
    if choices.one_in(3) {
        inputs.retain(|_, _| choices.one_in(2));
    }
    inputs
}

fn source(ir: &str) -> Source {
    Source::memory("ir.json", ir)
}

/// Two sound IRs have a plan, and no form of that shows a secret.
fn changes(old: &str, new: &str, context: &str) -> Vec<NodeChange> {
    let outcome = toscac::plan(source(old), source(new), &options()).unwrap();
    check_verdict(outcome.plan().is_some(), outcome.diagnostics());
    let said = shown(outcome.diagnostics());
    let plan = outcome.plan().unwrap_or_else(|| panic!("there is no plan: {said}{context}"));
    let (changes, json) = (plan.changes(), plan.to_json());
    let all = format!("{said}{plan}{json}{changes:?}");
    assert!(!all.contains(SECRET), "the plan shows a secret: {all}\n{context}");
    assert_eq!(parsed(&json)["changes"].as_array().map(Vec::len), Some(changes.len()), "{json}");
    changes
}

/// A plan with open inputs misses no node that surely changes once both sides have the same values for those.
fn check_foresight(planned: &[NodeChange], services: &[Service; 2], context: &str) {
    let [Some(old), Some(new)] = services.each_ref().map(|it| written(&it.compile(&it.inputs))) else { return };
    // While a count is open, one member stands for all.
    let top = |change: &NodeChange| change.node.split(['/', '[']).next().map(str::to_owned);
    let is_missed = |change: &NodeChange| change.certain && planned.iter().all(|early| top(early) != top(change));
    let missed = changes(&old, &new, context).into_iter().find(is_missed);
    assert!(missed.is_none() || services[0].inputs != services[1].inputs, "the plan has missed {missed:?} {context}");
}

/// Nothing if a value that the deployer has made up brings a fault about.
fn tasks_of_change(old: &str, new: &str) -> Option<Vec<Task>> {
    let (options, mut journal) = (options().reveal(true), String::new());
    finish(&mut open(old, &Workflow::named("deploy"), "", &options).into_deployment()?, &mut journal)?;
    let opened = open(new, &Workflow::change_from(source(old)), &journal, &options);
    let refusal = shown(opened.diagnostics());
    assert!(
        !refusal.contains("bad-journal"),
        "a change refuses the journal of a finished `deploy`: {refusal}{journal}"
    );
    finish(&mut opened.into_deployment()?, &mut journal)
}

/// What is certain is done, and nothing graver than what is planned.
fn check_tasks(planned: &[NodeChange], tasks: &[Task], context: &str) {
    for change in planned.iter().filter(|change| change.certain) {
        let done = done_to(&change.node, tasks);
        // TOSCA has no task for an operation without an implementation.
        let is_idle = change.action == Effect::Update && done.is_none();
        assert!(done == Some(change.action) || is_idle, "{change:?} gives {done:?}: {tasks:?}\n{context}");
    }
    for Task { node, .. } in tasks {
        let gravest = planned.iter().find(|change| change.node == *node).map(|change| change.action);
        let done = done_to(node, tasks);
        assert!(done <= gravest, "`{node}` gets {done:?}, but the plan has {gravest:?}: {tasks:?}\n{context}");
    }
}

fn done_to(node: &str, tasks: &[Task]) -> Option<Effect> {
    let own = || tasks.iter().filter(|task| task.node == node && task.action != Action::Select);
    let has = |action, operation| own().any(|it| it.action == action || it.operation.as_deref() == Some(operation));
    match (has(Action::Create, "Standard.create"), has(Action::Delete, "Standard.delete")) {
        (true, true) => Some(Effect::Replace),
        (true, false) => Some(Effect::Create),
        (false, true) => Some(Effect::Delete),
        (false, false) => own().next().map(|_| Effect::Update),
    }
}
