//! Answers what a slot comes to. Calls are forced on demand and remembered, and an unknown carries no expression.
//!
//! It imports neither language: what a lookup, an expansion or a binding means, it asks of [`Semantics`]. The methods of
//! [`Evaluator`] are the question itself and what every answer needs. All else is a function that takes the evaluator.

mod ahead;
pub mod arguments;
mod bench;
mod budget;
pub mod call;
mod cases;
pub mod compute;
pub mod control;
pub mod deferred;
pub mod dropped;
pub mod fold;
pub mod groundwork;
pub mod inputs;
pub mod instances;
pub mod ledger;
mod memo;
pub mod names;
pub mod nested;
mod passed;
pub mod references;
pub mod report;
pub mod scope;
pub mod secrets;
pub mod semantics;
pub mod slot;
pub mod state;
pub mod trace;
pub mod waits;

use std::rc::Rc;
use std::sync::Arc;

use self::arguments::Arguments;
use self::budget::Budget;
use self::call::Note;
use self::instances::Instances;
use self::ledger::Ledger;
use self::memo::Memo;
use self::report::Reporter;
use self::scope::InstanceId;
use self::secrets::Secrets;
use self::semantics::Semantics;
use self::state::Awaited;
use self::trace::{Answer, Trace};
use self::waits::Viewing;
use super::facts::State;
use super::terms::Terms;
use crate::base::diag::Sink;
use crate::base::value::{SchemaId, Waits};
use crate::functions::Compiled;
use crate::ir::{Expr, Named, Unit};
use crate::session::{Bindings, Expand, Given, Request, Session};

/// What is known from outside the program.
pub struct Setting<'r> {
    pub request: &'r Request,
    pub bindings: Bindings,
    /// What environments give for the inputs that flags give too.
    pub overridden: Named<Given>,
    pub state: State,
    /// Absent at `resolve`, which has only the units that the IR holds.
    pub expand: Option<Box<dyn Expand>>,
}

pub struct Evaluator<'a, 'l> {
    pub session: &'a mut Session<'l>,
    pub setting: Setting<'a>,
    pub semantics: &'static dyn Semantics,
    pub instances: Instances,
    pub budget: Budget,
    pub compiled: Compiled,
    pub frame: Frame,
    /// What the calls that stay unresolved wait for.
    pub awaited: Awaited,
    /// Only for a deployment that is under way.
    pub ledger: Option<Box<Ledger>>,
    /// Only for a comparison with another program.
    pub terms: Option<Terms>,
    memo: Memo,
    trace: Trace,
    reporter: Reporter,
    secrets: Secrets,
    viewing: Option<Viewing>,
}

/// What an evaluator for a deployment keeps between two questions, while it holds no session.
pub struct Resting {
    instances: Instances,
    budget: Budget,
    compiled: Compiled,
    ledger: Option<Box<Ledger>>,
    terms: Option<Terms>,
    memo: Memo,
    viewing: Option<Viewing>,
}

impl Resting {
    pub fn wake<'a, 'l>(
        self,
        session: &'a mut Session<'l>,
        semantics: &'static dyn Semantics,
        setting: Setting<'a>,
    ) -> Evaluator<'a, 'l> {
        let Self { instances, budget, compiled, ledger, terms, memo, viewing } = self;
        Evaluator {
            instances,
            budget,
            compiled,
            ledger,
            terms,
            memo,
            viewing,
            ..Evaluator::new(session, semantics, setting)
        }
    }
}

/// What holds within one slot, and not in those that it reads.
#[derive(Default)]
pub struct Frame {
    /// The undecided conditions around the expression at hand.
    pub guards: Vec<Expr>,
    /// Whether this is a named condition that nothing uses. Heat does not evaluate one, so its faults only warn.
    pub idle: bool,
    /// Whether this is an assertion. Its operands are conditions that each stand under those before, so none is eager.
    pub is_assertion: bool,
    /// The value that a rule is testing, and its schema.
    pub subject: Option<(Answer, SchemaId)>,
    /// The workflow whose inputs the expression at hand reads.
    pub arguments: Option<Rc<Arguments>>,
    note: Option<Rc<Note>>,
    /// Whether secrets read as unknowns. See [`trace`].
    pub is_veiled: bool,
}

impl Frame {
    /// What the innermost call has to tell the residual walk.
    pub fn note(&mut self) -> &mut Note {
        Rc::make_mut(self.note.get_or_insert_default())
    }
}

impl<'a, 'l> Evaluator<'a, 'l> {
    pub fn new(session: &'a mut Session<'l>, semantics: &'static dyn Semantics, setting: Setting<'a>) -> Self {
        Self {
            compiled: Compiled::default(),
            session,
            setting,
            semantics,
            instances: Instances::default(),
            budget: Budget::default(),
            frame: Frame::default(),
            awaited: Awaited::default(),
            ledger: None,
            terms: None,
            memo: Memo::default(),
            trace: Trace::default(),
            reporter: Reporter::default(),
            secrets: Secrets::default(),
            viewing: None,
        }
    }

    /// Makes each unknown in its answers say what it waits for.
    pub fn for_a_view(self) -> Self {
        Self { viewing: Some(Viewing::default()), ..self }
    }

    /// Takes its facts from a [`ledger`], and labels its unknowns as for a view.
    pub fn for_a_deployment(self) -> Self {
        Self { ledger: Some(Box::default()), ..self.for_a_view() }
    }

    /// Names its unknowns by their [`Terms`], in place of a view's labels. Nothing has been asked yet.
    pub fn name_unknowns(&mut self) {
        (self.terms, self.viewing) = (Some(Terms::default()), None);
    }

    pub fn rest(self) -> Resting {
        let Self { instances, budget, compiled, ledger, terms, memo, viewing, .. } = self;
        Resting { instances, budget, compiled, ledger, terms, memo, viewing }
    }

    /// Keeps only the secrets that it has found, and their faults. `sink` is the session's as it was at the start.
    pub fn starting_over(self, mut sink: Sink) -> Self {
        sink.extend(self.reporter.into_faults_of_secrets());
        self.session.sink = sink;
        self.session.passed_checks.clear();
        self.session.index.iter_mut().for_each(|index| index.values.clear());
        Self { secrets: self.secrets.learnt(), ..Self::new(self.session, self.semantics, self.setting) }
    }

    /// Gives what the unknowns of a view wait for.
    pub fn finish(mut self) -> Waits {
        if let Some(expand) = &mut self.setting.expand {
            expand.finish(self.session);
        }
        groundwork::Groundwork::keep(&mut self);
        let waits = self.viewing.take().map(|viewing| viewing.waits).unwrap_or_default();
        if self.session.is_last {
            std::mem::forget(self);
        }
        waits
    }

    /// Whether the program is an IR, whose sources are not at hand.
    pub fn is_resolving(&self) -> bool {
        self.setting.expand.is_none()
    }

    pub fn is_viewing(&self) -> bool {
        self.viewing.is_some()
    }

    /// Whether a deployment is under way, so that each instance is evaluated for itself and facts may change.
    pub fn is_live(&self) -> bool {
        self.ledger.is_some()
    }

    /// Whether it makes up the names and ids of nested stacks. A comparison must not, as Heat's are others.
    pub fn derives_ids(&self) -> bool {
        self.is_live() && self.terms.is_none()
    }

    pub fn unit(&self, instance: InstanceId) -> Arc<Unit> {
        self[instance].unit.clone()
    }

    /// Runs `work` outside the guards and the rule of the expression at hand.
    pub fn afresh<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::take(&mut self.frame);
        let result = work(self);
        self.frame = outer;
        result
    }
}
