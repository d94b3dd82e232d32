//! An IR with its journal: the runs that the journal tells of, and the one that is asked for.
//!
//! Every line is taken the same way, whether it was in the file or comes later.

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::change::{Handover, trail};
use super::id::{Fingerprint, Series};
use super::job::Job;
use super::journal::{Entry, Line, Report};
use super::outputs::Shown;
use super::run::{Extent, Run, Sieve, not_on_offer};
use super::task::Task;
use super::{DEPLOY, UNDEPLOY, absorb, outputs, standing};
use crate::base::diag::{Code, Diagnostic, choices, did_you_mean, message};
use crate::base::source::Span;
use crate::base::value::Text;
use crate::eval::engine::Evaluator;
use crate::eval::engine::scope::{InstanceId, NodeId};
use crate::eval::live::{self, Service};
use crate::ir::{Language, Named, Tally};

/// What `next` prints.
#[derive(Clone, Serialize)]
pub struct Answer {
    pub tasks: Vec<Task>,
    pub done: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outputs: Option<Named<Shown>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub handover: Option<Handover>,
    #[serde(skip)]
    pub warnings: Vec<Diagnostic>,
}

impl Answer {
    /// The outputs are left out of one with only new tasks, until it is done.
    pub fn new(
        ev: &mut Evaluator,
        tasks: Vec<Task>,
        done: bool,
        extent: Extent,
        reveal: bool,
    ) -> Result<Self, Vec<Diagnostic>> {
        let (outputs, faults) = (done || extent == Extent::All).then(|| outputs::all(ev, reveal)).unzip();
        ev.budget.check().map_err(|error| vec![*error])?;
        let answer =
            Self { tasks, done, outputs, handover: None, warnings: faults.filter(|_| done).unwrap_or_default() };
        match Tally::new(&ev.session.limits).add(&answer) {
            Ok(_) => Ok(answer),
            Err(exceeded) => Err(vec![Diagnostic::exceeded(exceeded, Span::default())]),
        }
    }
}

pub struct Deployment {
    pub service: Service,
    history: History,
}

struct History {
    ir: Fingerprint,
    language: Language,
    /// The IR that the journal has come to, and the line at which it did.
    serves: Option<(Fingerprint, Span)>,
    /// Whether a change has led to this IR, so that `deploy` has nothing left to do.
    is_inherited: bool,
    /// The last line of the last change, and whether that is finished.
    last_change: Option<(Span, bool)>,
    /// The last run of each workflow.
    runs: Named<Run>,
    /// For a workflow that is past its first.
    rounds: Named<u32>,
    /// The nodes that `undeploy` has a task of. It has begun once there is one.
    removed: FxHashSet<Option<NodeId>>,
    /// The nodes whose first report came after that, and which it may have passed over.
    late: FxHashSet<NodeId>,
    /// How often a run has been started or given up.
    turns: u64,
}

impl Deployment {
    pub fn new(service: Service, ir: Fingerprint) -> Self {
        Self { history: History::new(ir, service.language), service }
    }

    /// Forgets every line and every question.
    pub(super) fn restart(&mut self) {
        self.service.restart();
        self.history = History::new(self.history.ir, self.service.language);
    }

    /// Grows with each run that is started or given up, which nothing can take back.
    pub(super) fn turns(&self) -> u64 {
        self.history.turns
    }

    /// Of the present run of a workflow.
    pub(super) fn series(&self, workflow: &Text) -> Series {
        self.history.series(workflow)
    }

    /// The ids of the tasks that a deployer may be working on.
    pub(super) fn handed_out(&self) -> impl Iterator<Item = Text> {
        self.history.runs.values().flat_map(Run::handed_out)
    }

    /// Takes the lines that the journal has. They may start with other IRs, if changes lead from those to this one.
    pub fn replay(&mut self, lines: &[Line]) -> Result<(), Box<Diagnostic>> {
        self.history.last_change = trail::last_change(lines).map(|(progress, at)| (at, progress.is_finished()));
        self.service.ask(|ev| trail::restore_members(ev, lines));
        self.service.ask(|ev| lines.iter().try_for_each(|line| self.history.take(ev, line).and(ev.budget.check())))?;
        match self.history.serves {
            Some((other, at)) if other != self.history.ir => Err(of_another_ir(at)),
            _ => Ok(()),
        }
    }

    /// Whether `deploy` has come to its end, and `undeploy` has not begun.
    pub fn is_deployed(&mut self) -> bool {
        self.service.ask(|ev| self.history.asked(ev, &DEPLOY.into(), Span::default()).is_ok_and(|run| run.is_done()))
    }

    /// Takes one more line. After an error, nothing has changed unless the [`turns`](Self::turns) have.
    pub(super) fn take(&mut self, line: &Line) -> Result<(), Box<Diagnostic>> {
        self.service.renew()?;
        match irs_of(&line.entry) {
            Some((ir, _)) if ir != self.history.ir => Err(of_another_ir(line.at)),
            Some((_, Some(_))) => Err(of_a_change(line.at)),
            _ => self.service.ask(|ev| self.history.take(ev, line)),
        }
    }

    /// What a workflow can do now. `at` is the place for an error that has no better one.
    pub(super) fn answer(
        &mut self,
        workflow: &Text,
        extent: Extent,
        reveal: bool,
        at: Span,
    ) -> Result<Answer, Vec<Diagnostic>> {
        self.service.renew().map_err(|error| vec![*error])?;
        self.service.ask(|ev| {
            let run = self.history.asked(ev, workflow, at).map_err(|error| vec![*error])?;
            let (tasks, done) = (run.offer(ev, extent, reveal)?, run.is_done());
            Answer::new(ev, tasks, done, extent, reveal)
        })
    }
}

/// The IR that a line belongs to, and the one that it leaves if it is part of a change.
fn irs_of(entry: &Entry) -> Option<(Fingerprint, Option<Fingerprint>)> {
    match entry {
        Entry::Report(report) => Some((report.id.series.ir, report.id.series.from)),
        Entry::Again(_) | Entry::Remark => None,
    }
}

fn of_another_ir(at: Span) -> Box<Diagnostic> {
    let error = Diagnostic::error(Code::BadJournal, at, "this line of the journal belongs to another IR");
    error.help("name the IR that was deployed, or change from that one with `--from`").into()
}

pub(super) const ASK_ANEW: &str = "ask anew, with the journal that has it";

fn of_a_change(at: Span) -> Box<Diagnostic> {
    let message = "this line belongs to a change, and not to a workflow that is being followed";
    Diagnostic::error(Code::BadJournal, at, message).help(ASK_ANEW).into()
}

pub(super) fn check_name(ev: &Evaluator, workflow: &Text, code: Code, at: Span) -> Result<(), Box<Diagnostic>> {
    let written = &ev[InstanceId::ROOT].unit.workflows;
    if [DEPLOY, UNDEPLOY].contains(&workflow.as_str()) || written.contains_key(workflow) {
        return Ok(());
    }
    let names = || {
        [DEPLOY, UNDEPLOY]
            .into_iter()
            .chain(written.iter().filter(|(_, it)| !it.generated).map(|(name, _)| name.as_str()))
    };
    let error = Diagnostic::error(code, at, message!("no workflow is named {}", workflow));
    Err(error.help_if(did_you_mean(workflow, names()).or_else(|| choices(names()))).into())
}

impl History {
    fn new(ir: Fingerprint, language: Language) -> Self {
        let (serves, is_inherited, last_change, runs, rounds, removed, late, turns) = Default::default();
        Self { ir, language, serves, is_inherited, last_change, runs, rounds, removed, late, turns }
    }

    fn take(&mut self, ev: &mut Evaluator, line: &Line) -> Result<(), Box<Diagnostic>> {
        let irs = irs_of(&line.entry);
        if let Some((ir, from)) = irs {
            match self.serves {
                Some((served, _)) if served == ir => {}
                Some((served, at)) if Some(served) != from => {
                    return Err(of_another_ir(if served == self.ir || ir != self.ir { line.at } else { at }));
                }
                _ => self.serves = Some((ir, line.at)),
            }
        }
        let is_change = irs.is_some_and(|(_, from)| from.is_some());
        if is_change {
            (self.runs, self.rounds, self.removed, self.late) = Default::default();
            self.is_inherited = true;
        }
        let is_earlier = self.last_change.is_some_and(|(last, _)| line.at.line <= last.line);
        let is_own = !is_earlier && self.serves.is_none_or(|(served, _)| served == self.ir);
        match &line.entry {
            Entry::Report(report) if is_own => self.report(ev, report, line.at)?,
            Entry::Report(report) => absorb::inherited(ev, self.language, report),
            Entry::Again(workflow) if is_own => {
                check_name(ev, workflow, Code::BadJournal, line.at)?;
                self.catch_up(ev);
                self.is_inherited &= workflow != DEPLOY;
                self.next_round(workflow);
            }
            _ => {}
        }
        self.settle(ev);
        Ok(())
    }

    fn report(&mut self, ev: &mut Evaluator, report: &Report, at: Span) -> Result<(), Box<Diagnostic>> {
        let Series { workflow, round, .. } = &report.id.series;
        check_name(ev, workflow, Code::BadJournal, at)?;
        self.catch_up(ev);
        if *round > self.round(workflow) {
            self.renew(ev, workflow);
        }
        let is_removing = workflow == UNDEPLOY;
        let node = (is_removing || !self.removed.is_empty()).then(|| live::find(ev, &report.id.node)).flatten();
        let is_late = !is_removing && node.is_some_and(|node| !standing::is_begun(ev, node));
        if *round == self.round(workflow) {
            self.run(ev, workflow, true).report(ev, report, at)?;
        } else {
            // A task of a run that was given up may still come to an end.
            let job = Job::of_id(ev, &report.id).filter(|_| *round < self.round(workflow));
            absorb::report(ev, self.language, &job.ok_or_else(|| not_on_offer(report, at))?, report, at)?;
        }
        self.late.extend(node.filter(|_| is_late));
        self.removed.extend(is_removing.then_some(node));
        Ok(())
    }

    fn asked(&mut self, ev: &mut Evaluator, workflow: &Text, at: Span) -> Result<&mut Run, Box<Diagnostic>> {
        check_name(ev, workflow, Code::UnknownWorkflow, at)?;
        self.catch_up(ev);
        self.renew(ev, workflow);
        if workflow == DEPLOY && !self.removed.is_empty() {
            let error =
                Diagnostic::error(Code::UnmetPrecondition, at, "`deploy` cannot run while `undeploy` is under way");
            return Err(error.help("bring that to its end, with `--workflow undeploy`").into());
        }
        if let (Some((at, false)), true) = (self.last_change, self.is_inherited && workflow != UNDEPLOY) {
            return Err(trail::unfinished(at).into());
        }
        self.run(ev, workflow, false);
        self.settle(ev);
        Ok(&mut self.runs[workflow])
    }

    fn round(&self, workflow: &str) -> u32 {
        self.rounds.get(workflow).copied().unwrap_or(1)
    }

    fn next_round(&mut self, workflow: &Text) {
        self.rounds.insert(workflow.clone(), self.round(workflow) + 1);
        self.runs.shift_remove(workflow);
        self.turns += 1;
    }

    /// After an `undeploy`, another removes what was reported too late for it, and `deploy` starts anew.
    fn renew(&mut self, ev: &mut Evaluator, workflow: &Text) {
        if self.removed.is_empty() || !self.runs.get(UNDEPLOY).is_some_and(Run::is_done) {
            return;
        }
        self.late.retain(|node| !self.removed.contains(&Some(*node)));
        let is_asked = [DEPLOY, UNDEPLOY].contains(&workflow.as_str());
        if is_asked && !self.late.is_empty() {
            let (late, undeploy) = (std::mem::take(&mut self.late), Text::new_static(UNDEPLOY));
            self.next_round(&undeploy);
            let sieve =
                move |_: &mut Evaluator, job: &mut Job| Ok(job.scope.node().is_some_and(|node| late.contains(&node)));
            let run = Run::start(ev, self.language, self.series(&undeploy), Box::new(sieve), true);
            self.runs.insert(undeploy, run);
            self.renew(ev, workflow);
        } else if workflow == DEPLOY {
            standing::remove_all(ev);
            (self.removed, self.is_inherited) = Default::default();
            let others = self.runs.keys().filter(|name| *name != DEPLOY).chain([workflow]);
            Vec::from_iter(others.cloned()).iter().for_each(|name| self.next_round(name));
        }
    }

    /// After a change, `deploy` brings the nodes' states and counts to where the earlier runs have left them.
    fn catch_up(&mut self, ev: &mut Evaluator) {
        if self.is_inherited {
            self.run(ev, &Text::new_static(DEPLOY), true);
        }
    }

    fn series(&self, workflow: &Text) -> Series {
        Series { ir: self.ir, from: None, workflow: workflow.clone(), round: self.round(workflow) }
    }

    /// The present run of a workflow, which starts now if it has not yet.
    fn run(&mut self, ev: &mut Evaluator, workflow: &Text, under_way: bool) -> &mut Run {
        if !self.runs.contains_key(workflow) {
            let sieve: Sieve = match workflow.as_str() {
                UNDEPLOY => Box::new(|ev, job| Ok(standing::is_begun(ev, job.scope.node()))),
                DEPLOY if self.is_inherited => Box::new(|_, _| Ok(false)),
                _ => Box::new(|_, _| Ok(true)),
            };
            self.runs.insert(workflow.clone(), Run::start(ev, self.language, self.series(workflow), sieve, under_way));
            self.turns += 1;
            self.settle(ev);
        }
        &mut self.runs[workflow]
    }

    /// A step of one run may wait for the state that another sets.
    fn settle(&mut self, ev: &mut Evaluator) {
        while self.runs.values_mut().any(|run| run.advance(ev)) {}
    }
}
