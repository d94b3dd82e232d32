//! Carries a plan out: a run of OLD's `undeploy` and one of NEW's `deploy`, each with just the tasks that the plan asks
//! for.
//!
//! All that it decides follows from the two IRs and the journal, so a deployer that is killed gets the same tasks again.

mod hot;
mod tosca;
pub mod trail;

use std::cell::{Cell, Ref, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::FxHashSet;
use serde::Serialize;

use self::trail::{Note, Progress};
use super::deployment::{ASK_ANEW, check_name};
use super::id::{Deed, Fingerprint, Series, TaskId};
use super::journal::{Entry, Line};
use super::plan::model::{Action, Plan, Reason};
use super::plan::{self, Both, Guide, Past, Planned};
use super::run::{Extent, Run, Sieve, not_on_offer};
use super::{Answer, DEPLOY, Deployment, UNDEPLOY, absorb, awaits};
use crate::base::address::Address;
use crate::base::diag::{Code, Diagnostic, message};
use crate::base::source::Span;
use crate::base::value::Text;
use crate::eval::engine::ledger::{self, Item};
use crate::eval::live::{self, Service};
use crate::ir::Language;

pub const OLD: usize = 0;
pub const NEW: usize = 1;

/// Errors, and whether their places lie in OLD or in NEW.
pub type Errors = (usize, Vec<Diagnostic>);

/// Makes the sieve for a run on one of the two IRs, when that run starts.
type Sieves = Box<dyn FnMut(usize) -> Sieve>;

/// A line for the journal that reports no task, but that a change is over.
#[derive(Clone, Serialize)]
pub struct Handover {
    pub task: String,
}

pub struct Change {
    /// The run on NEW looks into OLD.
    services: Both<Rc<RefCell<Service>>>,
    language: Language,
    /// Of the next run to start.
    series: Series,
    sieves: Sieves,
    note: Note,
    /// Whether a task bears the note.
    is_noted: Rc<Cell<bool>>,
    /// Those that have started, each with its side. All but the last are done.
    runs: Vec<(usize, Run)>,
    progress: Progress,
    /// Whether it has taken a report.
    is_begun: bool,
}

impl Change {
    /// `services` have not been asked anything. `start` is the place of the journal's first line in both.
    pub fn open(
        services: Both<Service>,
        irs: Both<Fingerprint>,
        lines: &[Line],
        start: Span,
    ) -> Result<(Self, Vec<Diagnostic>), Errors> {
        let [mut old, mut new] = services;
        let (earlier, own) = trail::split(lines, irs[OLD], irs[NEW]);
        let mut past = Past::default();
        trail::add_to_past(&mut past, earlier, irs[OLD]).map_err(|error| (OLD, vec![*error]))?;
        let Planned { plan, guide, warnings } = plan::plan([&mut old, &mut new], &past)
            .map_err(|[old, new]| if old.is_empty() { (NEW, new) } else { (OLD, old) })?;
        let language = new.language;
        let mut old = deployed(old, irs[OLD], earlier, start).map_err(|error| (OLD, vec![*error]))?;
        let obstacles = obstacles(&plan, &guide);
        if !obstacles.is_empty() {
            return Err((NEW, obstacles));
        }
        new.ask(|ev| guide.groups.iter().for_each(|group| group.restore(ev)));
        inherit(&mut new, &past);
        let unasked = Rc::new(unasked(&mut old, &mut new));
        let groups = guide.groups.clone();
        let services = [old, new].map(|service| Rc::new(RefCell::new(service)));
        let (sieves, tasks) = match language {
            Language::Hot => hot::sieves(&services, &plan, guide, unasked),
            Language::Tosca => tosca::sieves(&services, &plan, &past, unasked)?,
        };
        let series =
            Series { ir: irs[NEW], from: Some(irs[OLD]), workflow: DEPLOY.into(), round: trail::next_round(earlier) };
        let (note, (is_noted, runs, progress, is_begun)) = (Note { tasks, groups }, Default::default());
        let mut change = Self { services, language, series, sieves, note, is_noted, runs, progress, is_begun };
        // An earlier call may have had other inputs, and so have counted otherwise.
        if let Some(note) = trail::last_change(own).and_then(|(progress, _)| progress.note) {
            change.note = note;
        }
        change.advance();
        own.iter().try_for_each(|line| change.replay(line))?;
        Ok((change, warnings))
    }

    /// Lends the files of one side, to put an error's place into words.
    pub fn service(&self, side: usize) -> Ref<'_, Service> {
        self.services[side].borrow()
    }

    /// Starts each run whose turn has come. Heat builds before it deletes, and TOSCA deletes first.
    fn advance(&mut self) {
        let sides = if self.language == Language::Hot { [NEW, OLD] } else { [OLD, NEW] };
        while let Some(&side) = sides.get(self.runs.len()).filter(|_| self.runs.iter().all(|(_, run)| run.is_done())) {
            let (mut sieve, note, is_noted) = ((self.sieves)(side), self.note.clone(), self.is_noted.clone());
            let noting: Sieve = Box::new(move |ev, job| {
                let gives_task = sieve(ev, job)?;
                if gives_task && !is_noted.replace(true) {
                    job.place = note.after(&job.place).into();
                }
                Ok(gives_task)
            });
            let series = Series { workflow: Text::new_static([UNDEPLOY, DEPLOY][side]), ..self.series.clone() };
            let run = self.services[side].borrow_mut().ask(|ev| Run::start(ev, self.language, series, noting, true));
            self.runs.push((side, run));
        }
    }

    fn is_done(&self) -> bool {
        self.runs.len() == 2 && self.runs.iter().all(|(_, run)| run.is_done())
    }

    /// Takes one more line. After an error, nothing has changed.
    pub fn take(&mut self, line: &Line) -> Result<(), Errors> {
        self.renew()?;
        self.replay(line)
    }

    fn renew(&self) -> Result<(), Errors> {
        let renew = |side: usize| self.services[side].borrow_mut().renew().map_err(|error| (side, vec![*error]));
        [OLD, NEW].into_iter().try_for_each(renew)
    }

    fn replay(&mut self, line: &Line) -> Result<(), Errors> {
        match &line.entry {
            Entry::Report(report) => {
                let Series { ir, from, .. } = report.id.series;
                let is_own = (ir, from) == (self.series.ir, self.series.from);
                let is_given_up = is_own && report.id.series.round < self.series.round;
                match self.runs.iter_mut().find(|(_, run)| run.series == report.id.series) {
                    _ if is_own && trail::is_handover(report) => {}
                    Some((side, run)) => {
                        let taken = self.services[*side]
                            .borrow_mut()
                            .ask(|ev| run.report(ev, report, line.at).map(|()| run.advance(ev)));
                        taken.map_err(|error| (*side, vec![*error]))?;
                        if *side == OLD {
                            self.services[NEW].borrow_mut().ask(|ev| absorb::inherited(ev, self.language, report));
                        }
                    }
                    None if is_given_up => {}
                    None if !self.is_begun && Some(ir) == self.series.from && !is_own => {
                        return Err((NEW, vec![of_the_past(line.at)]));
                    }
                    None => return Err((NEW, vec![not_on_offer(report, line.at)])),
                }
                self.progress.take(report);
                self.is_begun = true;
            }
            // Up to its first report, the journal is OLD's.
            Entry::Again(workflow) if !self.is_begun => {
                let named =
                    self.services[OLD].borrow_mut().ask(|ev| check_name(ev, workflow, Code::BadJournal, line.at));
                let refusal = named.err().or_else(|| (workflow == DEPLOY).then(|| not_deployed(line.at)));
                return refusal.map_or(Ok(()), |error| Err((OLD, vec![*error])));
            }
            // A step has taken care of a failure, and so has ended the run.
            Entry::Again(workflow)
                if !self.is_done() && self.runs.last().is_some_and(|(_, it)| it.series.workflow == *workflow) =>
            {
                self.runs.pop();
                self.series.round += 1;
            }
            _ => {}
        }
        self.advance();
        Ok(())
    }

    /// What can be done now. The outputs are NEW's.
    pub fn answer(&mut self, extent: Extent, reveal: bool) -> Result<Answer, Errors> {
        self.renew()?;
        let (side, run) = self.runs.last_mut().expect("the first run starts at once");
        let tasks =
            self.services[*side].borrow_mut().ask(|ev| run.offer(ev, extent, reveal)).map_err(|it| (*side, it))?;
        let is_done = self.is_done();
        let mut answer = self.services[NEW]
            .borrow_mut()
            .ask(|ev| Answer::new(ev, tasks, is_done, extent, reveal))
            .map_err(|it| (NEW, it))?;
        if is_done && !self.progress.is_finished() && (Some(self.series.ir) != self.series.from || self.is_noted.get())
        {
            let (series, place) = (self.series.clone(), self.note.after("").into());
            let id = TaskId { series, place, node: Address::default(), relationship: None, deed: Deed::Update };
            answer.handover = Some(Handover { task: id.to_string() });
        }
        Ok(answer)
    }
}

/// OLD as the journal has left it, which must be deployed.
fn deployed(old: Service, ir: Fingerprint, lines: &[Line], start: Span) -> Result<Service, Box<Diagnostic>> {
    let mut deployment = Deployment::new(old, ir);
    deployment.replay(lines)?;
    if deployment.is_deployed() {
        return Ok(deployment.service);
    }
    Err(not_deployed(lines.last().map_or(start, |line| line.at)))
}

fn not_deployed(at: Span) -> Box<Diagnostic> {
    let error = Diagnostic::error(Code::BadJournal, at, "the journal does not show the old IR as deployed");
    error.help("name that deployment's journal, and first bring its `deploy` to an end").into()
}

/// A separate call takes such a line, and plans otherwise.
fn of_the_past(at: Span) -> Diagnostic {
    let message = "this line belongs to the old deployment, on which the change has been planned";
    Diagnostic::error(Code::BadJournal, at, message).help(ASK_ANEW)
}

fn inherit(service: &mut Service, past: &Past) {
    let language = service.language;
    service.ask(|ev| past.reports.iter().for_each(|report| absorb::inherited(ev, language, report)));
}

/// Why the change cannot even start.
fn obstacles(plan: &Plan, guide: &Guide) -> Vec<Diagnostic> {
    let refused = plan.listed().filter(|change| change.action == Action::Refuse && change.certain);
    let refusals = refused.map(|change| refusal(&change.node, &change.because, change.at.span));
    let built = BTreeSet::from_iter(plan.listed().filter(|it| it.action != Action::Delete).map(|change| &change.node));
    let is_built = |member: &Address| {
        built.range::<&Address, _>(&member..).next().is_some_and(|it| it.steps().starts_with(member.steps()))
    };
    let lacking = guide.borrowed.iter().filter(|(member, lack)| !lack.is_harmless || is_built(member));
    let lacking = lacking.map(|(member, lack)| {
        let message = message!("the deployment is to have the member `{member}`, which the new IR lacks");
        Diagnostic::error(Code::RefusedChange, lack.at, message).help(lack.help.clone())
    });
    refusals.chain(lacking).collect()
}

fn refusal(node: &Address, because: &[Reason], at: Span) -> Diagnostic {
    let subject = if node.steps().is_empty() { "the stack".to_owned() } else { format!("`{node}`") };
    let mut notes =
        because.iter().filter(|reason| reason.effect == Action::Refuse).filter_map(|reason| reason.note.as_ref());
    let why = notes.next_back().map(|note| format!(": {note}")).unwrap_or_default();
    let error = Diagnostic::error(Code::RefusedChange, at, message!("Heat would refuse this change of {subject}{why}"));
    error.help("`toscac plan` shows what differs")
}

/// The nodes of which NEW reads an attribute that nothing has reported, as OLD did not ask for it.
fn unasked(old: &mut Service, new: &mut Service) -> FxHashSet<Address> {
    let language = new.language;
    let lacking = new.ask(|ev| {
        let mut all = awaits::all(ev, language);
        all.retain(|(node, name)| ledger::fact(ev, node.scope(), Item::Attribute(name.clone())).is_none());
        Vec::from_iter(all.into_iter().map(|(node, name)| (ev.instances.address(node), name)))
    });
    if lacking.is_empty() {
        return FxHashSet::default();
    }
    old.ask(|ev| {
        let asked = FxHashSet::from_iter(awaits::all(ev, language));
        let is_new = |(address, name): &(Address, Text)| {
            live::find(ev, address).is_some_and(|it| !asked.contains(&(it, name.clone())))
        };
        lacking.into_iter().filter(is_new).map(|(address, _)| address).collect()
    })
}
