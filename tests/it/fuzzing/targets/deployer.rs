//! A stand-in deployer, which makes up what it reports.

use serde_json::{Value, json};
use toscac::{Action, Deployment, Options, Outcome, Report, Source, Task, Workflow};

use super::runs::check_verdict;

/// Opens a deployment anew, as a separate call of `toscac next` does.
pub fn open(ir: &str, workflow: &Workflow, journal: &str, options: &Options) -> Outcome<Deployment> {
    let workflow = workflow.clone().journal(Source::memory("journal.jsonl", journal));
    toscac::next(Source::memory("ir.json", ir), &workflow, options).unwrap()
}

/// A report of success. `value` gives what the task awaits, by name.
pub fn success(task: &Task, value: impl Fn(&str) -> Value) -> Report {
    let report = match task.action {
        Action::Run => Report::done(task).output("address", value("address")),
        Action::Create | Action::Select => Report::done(task).id(&task.id),
        _ => Report::done(task),
    };
    let report = task.awaits.iter().fold(report, |report, name| report.attribute(name, value(name)));
    task.awaits_also.iter().fold(report, |report, path| match Vec::from_iter(path.iter().map(String::as_str))[..] {
        ["properties", name] => report.property(name, value(name)),
        ["capabilities", of, "properties", name] => report.capability_property(of, name, value(name)),
        ["capabilities", of, "attributes", name] => report.capability_attribute(of, name, value(name)),
        _ => panic!("no report has the path {path:?}"),
    })
}

/// Each `size` is 2, and any other value names its node.
pub fn made_up(task: &Task) -> Report {
    success(task, |name| if name == "size" { json!(2) } else { json!(format!("{name} of {}", task.node)) })
}

/// Reports each task as done, and appends that to `journal`. Gives them all, or nothing if the workflow meets an error.
pub fn finish(deployment: &mut Deployment, journal: &mut String) -> Option<Vec<Task>> {
    let (mut answer, mut tasks, mut reported) = (deployment.tasks(), Vec::new(), 0);
    loop {
        check_verdict(answer.next().is_some(), answer.diagnostics());
        let next = answer.next()?;
        tasks.extend(next.tasks());
        let Some(task) = tasks.get(reported) else {
            assert!(next.is_done(), "nothing is left to do, but the workflow is not done:\n{journal}");
            journal.extend(next.handover().map(|line| line + "\n"));
            return Some(tasks);
        };
        let report = made_up(task);
        *journal += &format!("{report}\n");
        (answer, reported) = (deployment.report(&report), reported + 1);
    }
}
