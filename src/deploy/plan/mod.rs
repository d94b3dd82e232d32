//! Says what changing a deployment from one IR, OLD, to another, NEW, will do.
//!
//! It asks two evaluators side by side. Each names its unknowns by what they are computed from, so a reference to a node
//! is the same in both, and differs only by what the plan itself does to that node.

mod assumptions;
mod compare;
mod facts;
mod fates;
mod hot;
mod human;
pub mod json;
pub mod model;
mod outcome;
mod restrictions;
pub mod settle;
mod shown;
mod tosca;
mod walk;

use std::collections::BTreeMap;

pub use assumptions::share_pseudo_inputs;
pub use facts::Past;
pub use hot::groups::{Group, Lack};
pub use human::Human;
use rustc_hash::FxHashMap;

use self::facts::Groups;
use self::fates::Fates;
use self::model::{Action, Change, Plan, Reason};
use self::restrictions::Restrictions;
use self::walk::Within;
use super::journal::Report;
use super::{absorb, echoes};
use crate::base::address::Address;
use crate::base::diag::{Code, Diagnostic};
use crate::base::limits::Limit;
use crate::base::sort;
use crate::base::source::Span;
use crate::base::value::Value;
use crate::base::work;
use crate::eval::engine::Evaluator;
use crate::eval::engine::scope::{InstanceId, Scope};
use crate::eval::heat::membership::{self, Members};
use crate::eval::live::{self, Service};
use crate::ir::Language;

/// After so many passes, the nodes of a cycle that are not decided yet are taken to change.
const MOST_GUESSES: usize = 8;

/// Something for OLD, and the same for NEW.
pub type Both<T> = [T; 2];

pub struct Planned {
    pub plan: Plan,
    pub guide: Guide,
    /// Their places lie in NEW.
    pub warnings: Vec<Diagnostic>,
}

/// What it takes to carry a plan out, beside its changes.
#[derive(Default)]
pub struct Guide {
    /// The groups whose members NEW alone does not tell, outermost first.
    pub groups: Vec<Group>,
    /// The members for which others have stood in.
    pub borrowed: BTreeMap<Address, Lack>,
    /// For each software deployment that may change: the `inputs` of its config.
    declared_inputs: FxHashMap<Address, Both<Value>>,
}

/// One pass over both IRs.
struct Planner<'p, 'a, 'l, 'b, 'm> {
    old: &'p mut Evaluator<'a, 'l>,
    new: &'p mut Evaluator<'b, 'm>,
    is_hot: bool,
    past: &'p Past,
    guide: &'p mut Guide,
    fates: Fates,
    changes: Vec<Change>,
    /// Counts all that may make the attributes of a group come out otherwise.
    stirs: usize,
    /// Of the reasons for the changes.
    size: u64,
    configs: hot::Configs,
    /// The members that the next pass has to give a group, as it has been opened with others.
    other_members: Both<Vec<(Address, Members)>>,
    warnings: Vec<Diagnostic>,
}

impl<'p, 'a, 'l, 'b, 'm> Planner<'p, 'a, 'l, 'b, 'm> {
    fn new(
        (old, new): (&'p mut Evaluator<'a, 'l>, &'p mut Evaluator<'b, 'm>),
        language: Language,
        past: &'p Past,
        guide: &'p mut Guide,
    ) -> Self {
        let (fates, changes, stirs, size, configs, other_members, warnings) = Default::default();
        let is_hot = language == Language::Hot;
        Self { old, new, is_hot, past, guide, fates, changes, stirs, size, configs, other_members, warnings }
    }

    fn add(&mut self, change: Change) {
        self.stirs += 1;
        if self.count(&change.node, &change.because, change.is_listed) {
            self.changes.push(change);
        }
    }

    /// Counts the reasons for a node's change against the limits, and tells whether the plan may go on.
    fn count(&mut self, node: &Address, reasons: &[Reason], is_printed: bool) -> bool {
        reasons.iter().all(|reason| {
            let size = reason.size(node);
            self.size = self.size.saturating_add(size);
            self.new.within(Limit::OutputSize, self.size, Span::default())
                && self.spend(if is_printed { human::cost(reason, size) } else { size })
        })
    }

    /// Tells whether the plan may go on.
    fn spend(&mut self, work: u64) -> bool {
        self.old.spend(0, Span::default()) && self.new.spend(work, Span::default())
    }

    /// The same, for comparing a node or a relationship. The size of an IR bounds those that it spells out itself.
    fn may_compare(&mut self, scope: Scope) -> bool {
        let is_made = scope.copy.is_some() || scope.repeat > 0 || scope.instance != InstanceId::ROOT;
        self.spend(if is_made { work::COMPARISON } else { 0 })
    }

    fn run(&mut self) -> Plan {
        let (top, unit) = (InstanceId::ROOT, self.new.unit(InstanceId::ROOT));
        let within = Within::top(Restrictions::of(&unit.restrictions));
        if !self.is_hot || !walk::is_refused(self, top, top, &within) {
            walk::unit(self, Some(top), Some(top), &within);
        }
        let unseen_secrets = assumptions::unseen_secrets(self);
        let inputs = unit.inputs.keys().flat_map(|name| walk::input_differences(self, [top; 2], name, Action::Update));
        let inputs = Vec::from_iter(inputs);
        self.count(&Address::default(), &inputs, true);
        assumptions::warn(self);
        let mut changes = std::mem::take(&mut self.changes);
        sort::by_key(&mut changes, |change| change.action == Action::Delete && change.because[0].steps.is_empty());
        Plan { changes, inputs, unseen_secrets }
    }
}

/// `services` have not been asked anything, and are not here either. Gives the errors in each, if there are any.
pub fn plan(services: Both<&mut Service>, past: &Past) -> Result<Planned, Both<Vec<Diagnostic>>> {
    let [old, new] = services;
    if old.language != new.language {
        return Err([Vec::new(), vec![of_other_languages(new.language)]]);
    }
    let (language, mut members) = (new.language, Both::<FxHashMap<Address, Members>>::default());
    let (mut fates, mut guesses) = (Fates::default(), 0);
    let echoing = echoing(old, past);
    let reports = || past.reports.iter().zip(echoing.iter().copied());
    loop {
        let mut old = opened(old, &members[0], &past.groups, reports());
        let mut new = opened(new, &members[1], &Default::default(), reports());
        let mut guide = Guide::default();
        let (plan, warnings, other_members, errors) = old.ask(|old| {
            new.ask(|new| {
                let mut planner = Planner::new((old, new), language, past, &mut guide);
                planner.fates = std::mem::take(&mut fates);
                let plan = planner.run();
                fates = planner.fates;
                (plan, planner.warnings, planner.other_members, [errors(planner.old), errors(planner.new)])
            })
        });
        let is_past_a_limit = errors.iter().flatten().any(|error| error.code == Code::LimitExceeded);
        if !is_past_a_limit && other_members.iter().any(|groups| !groups.is_empty()) {
            members.iter_mut().zip(other_members).for_each(|(known, found)| known.extend(found));
            fates = Fates::default();
        } else if errors.iter().any(|errors| !errors.is_empty()) {
            return Err(errors);
        } else if fates.are_settled() {
            return Ok(Planned { plan, guide, warnings });
        } else {
            guesses += 1;
            fates = fates.for_next_pass(guesses >= MOST_GUESSES);
        }
    }
}

/// For each report, whether it may repeat a secret that OLD does not hold.
fn echoing(old: &mut Service, past: &Past) -> Vec<bool> {
    if past.reports.is_empty() {
        return Vec::new();
    }
    let language = old.language;
    old.anew().ask(|ev| {
        past.groups.values().for_each(|group| group.restore(ev));
        let take = |report| {
            let may_echo = echoes::is_possible_in(ev, language, report);
            absorb::inherited(ev, language, report);
            may_echo
        };
        past.reports.iter().map(take).collect()
    })
}

fn opened<'r>(
    service: &mut Service,
    members: &FxHashMap<Address, Members>,
    earlier: &Groups,
    reports: impl Iterator<Item = (&'r Report, bool)>,
) -> Service {
    let (language, mut service) = (service.language, service.anew());
    service.ask(|ev| {
        ev.name_unknowns();
        members.iter().for_each(|(group, members)| membership::set(ev, group.clone(), members.clone()));
        earlier.iter().filter(|(path, _)| !members.contains_key(*path)).for_each(|(_, group)| group.restore(ev));
        reports.for_each(|(report, may_echo)| absorb::inherited_as(ev, language, report, may_echo));
    });
    service
}

/// Too few instances for a requirement keep a service from being deployed, but not from being compared.
fn errors(ev: &mut Evaluator) -> Vec<Diagnostic> {
    live::take_errors(ev).into_iter().filter(|error| error.code != Code::UnfitTarget).collect()
}

fn of_other_languages(new: Language) -> Diagnostic {
    let [old, new] = if new == Language::Hot { ["TOSCA", "HOT"] } else { ["HOT", "TOSCA"] };
    let message = format!("the old IR is of {old} and the new one of {new}, so no change leads from one to the other");
    Diagnostic::error(Code::IncomparableIrs, Span::default(), message).help("undeploy the one, and deploy the other")
}
