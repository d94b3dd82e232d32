//! One run of a workflow: which of its tasks are reached, handed out and done.
//!
//! A report costs only what it wakes. A task's values are not asked for until it is to be handed out, so replaying a
//! journal evaluates little more than filters and counts.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::id::Series;
use super::job::{self, Job, Stall};
use super::journal::Report;
use super::schedule::{Progress, Schedule, VertexId};
use super::task::Task;
use super::{absorb, awaits, echoes, secrets, standing, task};
use crate::base::diag::{Code, Diagnostic, message};
use crate::base::source::Span;
use crate::base::value::Text;
use crate::base::work;
use crate::eval::engine::ledger::{Key, Watcher};
use crate::eval::engine::scope::InstanceId;
use crate::eval::engine::{Evaluator, ledger};
use crate::eval::live;
use crate::ir::Language;

/// So many errors of one kind are reported, such as values that wait.
const MOST_ERRORS: usize = 10;

/// Is asked when a job's turn comes, and tells whether it gives a task. It may change the job.
pub type Sieve = Box<dyn FnMut(&mut Evaluator, &mut Job) -> Result<bool, Stall>>;

pub struct Run {
    pub series: Series,
    language: Language,
    schedule: Schedule,
    sieve: Sieve,
    /// Its watchers are the vertices that are `stalled` in this group, and the tasks that are `held` in the next.
    group: u32,
    stalled: BTreeMap<VertexId, Stall>,
    /// By their ids.
    reached: IndexMap<Text, (VertexId, Job), FxBuildHasher>,
    /// The positions in `reached` of those that are not done. Each is either fresh, held or handed out.
    open: BTreeSet<u32>,
    fresh: BTreeSet<u32>,
    held: BTreeMap<u32, Stall>,
    /// The ids that were reported as done while a stall hid them.
    early: FxHashSet<Text>,
    errors: Vec<Diagnostic>,
    /// The failures that steps have taken care of.
    failures: Vec<Diagnostic>,
}

/// Which tasks to hand out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    All,
    /// Those that were not handed out before, or have failed since.
    New,
}

#[derive(Default)]
struct Groups(u32);

impl Run {
    /// Preconditions are asked only of a run that is not `under_way`, which it is from its first report.
    pub fn start(ev: &mut Evaluator, language: Language, series: Series, sieve: Sieve, under_way: bool) -> Self {
        let groups = &mut ev[InstanceId::ROOT].notes::<Groups>().0;
        *groups += 2;
        let (stalled, reached, open, fresh, held, early, errors, failures) = Default::default();
        let (group, schedule) = (*groups, Schedule::new(language, &series.workflow, under_way));
        let mut run = Self {
            series,
            language,
            schedule,
            sieve,
            group,
            stalled,
            reached,
            open,
            fresh,
            held,
            early,
            errors,
            failures,
        };
        run.advance(ev);
        run
    }

    /// The ids of the tasks that a deployer may be working on.
    pub fn handed_out(&self) -> impl Iterator<Item = Text> {
        let out = self.open.iter().filter(|it| !self.fresh.contains(it) && !self.held.contains_key(it));
        out.map(|position| self.reached.keys()[*position as usize].clone())
    }

    pub fn is_done(&self) -> bool {
        self.schedule.is_over() && self.failures.is_empty() && self.errors.is_empty()
    }

    /// Goes on as far as it can without a report, and tells whether it has moved.
    pub fn advance(&mut self, ev: &mut Evaluator) -> bool {
        let mut has_moved = false;
        loop {
            for vertex in ledger::take_woken(ev, self.group).into_iter().map(VertexId) {
                if self.stalled.remove(&vertex).is_some() {
                    self.schedule.retry(vertex);
                }
            }
            let Some(vertex) = self.schedule.next_ready().filter(|_| !ev.budget.is_exhausted()) else {
                return has_moved;
            };
            has_moved = true;
            let watcher = Key::Watcher(Watcher { group: self.group, member: vertex.0 });
            if let Err(stall) = ledger::tracked(ev, || watcher, |ev| self.take_turn(ev, vertex)) {
                self.stalled.insert(vertex, stall);
            }
            self.errors.extend(live::take_errors(ev).into_iter().take(MOST_ERRORS.saturating_sub(self.errors.len())));
        }
    }

    fn take_turn(&mut self, ev: &mut Evaluator, vertex: VertexId) -> Result<(), Stall> {
        let mut job = match self.schedule.work(ev, vertex)? {
            Progress::Made => return Ok(()),
            Progress::Grown => {
                awaits::outdate(ev);
                return Ok(());
            }
            Progress::Reached(job) => job,
        };
        let id = (self.sieve)(ev, &mut job)?.then(|| Text::from(job.id(ev, &self.series).to_string()));
        let Some(id) = id.filter(|id| !self.early.contains(id)) else {
            self.schedule.finish(vertex);
            return Ok(());
        };
        match self.reached.get(&id) {
            Some((first, _)) => self.schedule.finish_after(vertex, *first),
            None => {
                ev.budget.owe(work::JOB + work::ID_BYTE * id.len() as u64);
                let position = self.reached.insert_full(id, (vertex, job)).0 as u32;
                self.open.insert(position);
                self.fresh.insert(position);
            }
        }
        Ok(())
    }

    /// Takes a report of one of its tasks. One of a task that is done only sets its values anew. `at` is its line.
    pub fn report(&mut self, ev: &mut Evaluator, report: &Report, at: Span) -> Result<(), Box<Diagnostic>> {
        let Some((position, _, (vertex, job))) = self.reached.get_full(&report.task) else {
            return self.report_unreached(ev, report, at);
        };
        absorb::report(ev, self.language, job, report, at)?;
        let position = position as u32;
        if !self.open.contains(&position) {
            return Ok(());
        }
        self.held.remove(&position);
        if let Some(reason) = &report.failed {
            if !self.schedule.fail(*vertex) {
                self.fresh.insert(position);
                return Ok(());
            }
            let reason = if echoes::is_possible(ev, self.language, job) { "***" } else { reason };
            let (workflow, task, reason) = (&self.series.workflow, job.described(ev), secrets::scrubbed(ev, reason));
            let message = message!("the workflow `{workflow}` has ended, as {task} has failed: {reason}");
            let help = message!(r#"to run it once more, append `{{"again": "{workflow}"}}` to the journal"#);
            self.failures.push(Diagnostic::error(Code::WorkflowFailed, at, message).help(help));
        }
        self.open.remove(&position);
        self.fresh.remove(&position);
        self.schedule.finish(*vertex);
        Ok(())
    }

    /// An earlier call may have had inputs that this one lacks, and have come further with them.
    fn report_unreached(&mut self, ev: &mut Evaluator, report: &Report, at: Span) -> Result<(), Box<Diagnostic>> {
        ev.budget.check()?;
        if self.stalled.is_empty() {
            return Err(self.errors.first().cloned().unwrap_or_else(|| not_on_offer(report, at)).into());
        }
        match Job::of_id(ev, &report.id) {
            Some(job) => absorb::report(ev, self.language, &job, report, at)?,
            None => standing::begin_open_group(ev, &report.id.node),
        }
        self.early.extend(report.failed.is_none().then(|| report.task.clone()));
        Ok(())
    }

    /// The tasks that may start now. It is an error if the run cannot go on, or a task holds a secret and not `reveal`.
    pub fn offer(&mut self, ev: &mut Evaluator, extent: Extent, reveal: bool) -> Result<Vec<Task>, Vec<Diagnostic>> {
        if !self.open.is_empty() {
            awaits::prepare(ev, self.language);
        }
        for woken in ledger::take_woken(ev, self.group + 1) {
            self.fresh.extend(self.held.remove(&woken).map(|_| woken));
        }
        let (mut tasks, mut errors) = (Vec::new(), self.errors.clone());
        for position in Vec::from_iter(if extent == Extent::All { &self.open } else { &self.fresh }.iter().copied()) {
            let Some((id, (_, job))) = self.reached.get_index(position as usize) else { continue };
            let watcher = Key::Watcher(Watcher { group: self.group + 1, member: position });
            if !ev.spend(work::TASK, job::place(ev, job.scope)) {
                break;
            }
            match ledger::tracked(ev, || watcher, |ev| task::of(ev, self.language, job, id.clone())) {
                Ok(task) => {
                    self.held.remove(&position);
                    tasks.push(task);
                }
                Err(stall) => drop(self.held.insert(position, stall)),
            }
        }
        errors.extend(live::take_errors(ev));
        errors.extend(ev.budget.check().err().filter(|_| errors.is_empty()).map(|error| *error));
        errors.extend(
            tasks.iter().filter(|_| !reveal).filter_map(|task| task.secret.as_deref().cloned()).take(MOST_ERRORS),
        );
        if !errors.is_empty() {
            // The next question must meet them again.
            ledger::forget_all(ev);
            return Err(errors);
        }
        self.fresh.clear();
        if self.open.len() > self.held.len() || self.is_done() {
            return Ok(tasks);
        }
        let stalls = self.stalled.values().chain(self.held.values()).take(MOST_ERRORS);
        Err(self.failures.iter().cloned().chain(stalls.map(|stall| stall.diagnostic(ev))).collect())
    }
}

pub fn not_on_offer(report: &Report, at: Span) -> Diagnostic {
    let (deed, node, workflow) = (&report.id.deed, &report.id.node, &report.id.series.workflow);
    let message = message!("the workflow `{workflow}` has no task `{deed}` of `{node}` on offer at this line");
    Diagnostic::error(Code::BadJournal, at, message)
        .help("a line may be missing before it, or the inputs may differ from those of the call that gave the task")
}
