//! The evaluator: folds all that can be known, and keeps the rest as calls.
//!
//! It makes two walks. Evaluation forces calls on demand and remembers their values; an unknown value carries no
//! expression. The residual walk then copies the *source* program, with each wholly known part replaced by its value.
//! So scopes never mix, and what stays unresolved is no larger than its source. `compile` and `resolve` differ only in
//! the [`Setting`] that they start with.

mod call;
mod cases;
mod compute;
pub mod conform;
mod control;
mod custom;
mod dropped;
mod facts;
pub mod functions;
pub mod graph;
mod inputs;
mod lookup;
mod matching;
mod nested;
mod problem;
mod report;
mod residual;
mod scope;
mod secrets;
mod slot;
mod state;
mod target;
mod trace;
mod waits;
mod work;

use std::rc::Rc;
use std::sync::Arc;

use call::{Memo, Note};
pub use facts::State;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use scope::{Instance, InstanceId, Owner, Scope};
pub use waits::Shown;
use waits::Viewing;

use self::secrets::Secrets;
use self::trace::{Outcome, Reads};
use crate::base::source::Span;
use crate::base::value::{SchemaId, Text};
use crate::ir::{Call, Expr, Language, Named, Program, Unit};
use crate::session::{Bindings, Expand, Given, Request, Session};
use crate::yaql;

/// What a view says of a value that a fault has left behind in an undecided part.
pub const FAULT: &str = "a fault";

/// What is known from outside the program.
pub struct Setting<'r> {
    pub request: &'r Request,
    pub language: Language,
    pub bindings: Bindings,
    /// What environments give for the inputs that flags give too.
    pub overridden: Named<Given>,
    pub state: State,
    /// Absent at `resolve`, which has only the units that the IR holds.
    pub expand: Option<Box<dyn Expand>>,
}

/// Evaluates a unit and all that is nested in it. The result has no `order` and no implicit edges yet.
pub fn evaluate(session: &mut Session<'_>, dialect: Text, unit: Unit, setting: Setting<'_>) -> Program {
    run(session, dialect, unit, setting, None).0
}

/// Evaluates an IR's unit again, to find what each of its values is as far as it is known.
pub fn show(session: &mut Session<'_>, dialect: Text, unit: Unit, setting: Setting<'_>) -> Shown {
    let (program, viewing) = run(session, dialect, unit, setting, Some(Viewing::default()));
    let Viewing { values, waits, .. } = viewing.unwrap_or_default();
    Shown { program, values, waits }
}

fn run(
    session: &mut Session<'_>,
    dialect: Text,
    unit: Unit,
    setting: Setting<'_>,
    viewing: Option<Viewing>,
) -> (Program, Option<Viewing>) {
    let (unit, reported) = (Arc::new(unit), session.sink.clone());
    let mut evaluator = Evaluator::new(session, setting, viewing, Secrets::default());
    let mut program = evaluator.residual_program(unit.clone(), dialect.clone());
    if evaluator.has_exposed_secrets() && !evaluator.exhausted {
        let Evaluator { session, setting, mut found, .. } = evaluator;
        session.sink = reported;
        session.sink.extend(std::mem::take(&mut found.faults));
        session.index.iter_mut().for_each(|index| index.values.clear());
        evaluator = Evaluator::new(session, setting, None, found);
        program = evaluator.residual_program(unit, dialect);
    }
    if let Some(expand) = &mut evaluator.setting.expand {
        expand.finish(evaluator.session);
    }
    let viewing = evaluator.viewing.take();
    if evaluator.session.is_last {
        std::mem::forget(evaluator);
    }
    (program, viewing)
}

struct Evaluator<'a, 'l> {
    session: &'a mut Session<'l>,
    setting: Setting<'a>,
    resolving: bool,
    viewing: Option<Viewing>,
    context: functions::Context,
    instances: Vec<Instance>,
    /// By scope and address. The instances keep every expression alive, so no address is used twice.
    calls: FxHashMap<(Scope, usize), Memo>,
    slots: FxHashMap<(Scope, usize), Outcome>,
    queries: FxHashMap<Text, Rc<yaql::Expression>>,
    /// The calls in rules that fail whatever is tested, which is reported once.
    faulty_rules: FxHashSet<Span>,
    /// The calls that are being evaluated, outermost first.
    active: Vec<Arc<Call>>,
    frame: Frame,
    /// What the innermost call has to tell the residual walk.
    note: Note,
    reads: Reads,
    /// The places of the values from outside the templates that have been read.
    origins: IndexSet<Span, FxBuildHasher>,
    /// Those that an earlier try has found, and those that this one has.
    secrets: Secrets,
    found: Secrets,
    shadow_root: Option<InstanceId>,
    /// What has been spent of the limits on nested parts and on work.
    parts: u64,
    work: u64,
    /// Set once a limit on the whole run is passed. All that is left is then invalid, so the run ends quickly.
    exhausted: bool,
    kept: residual::Kept,
}

/// What holds within one slot, and not in those that it reads.
#[derive(Default)]
struct Frame {
    /// The undecided conditions around the expression at hand.
    guards: Vec<Expr>,
    /// Whether this is a named condition that nothing uses. Heat does not evaluate one, so its faults only warn.
    idle: bool,
    /// The value that a rule is testing, and its schema.
    subject: Option<(Outcome, SchemaId)>,
    /// Whether secrets read as unknowns. See [`trace`].
    is_veiled: bool,
}

impl<'a, 'l> Evaluator<'a, 'l> {
    fn new(session: &'a mut Session<'l>, setting: Setting<'a>, viewing: Option<Viewing>, secrets: Secrets) -> Self {
        Self {
            viewing,
            context: functions::Context::new(session.limits.clone()),
            resolving: setting.expand.is_none(),
            session,
            setting,
            instances: Vec::new(),
            calls: FxHashMap::default(),
            slots: FxHashMap::default(),
            queries: FxHashMap::default(),
            faulty_rules: FxHashSet::default(),
            active: Vec::new(),
            frame: Frame::default(),
            note: Note::default(),
            reads: Reads::default(),
            origins: IndexSet::default(),
            secrets,
            found: Secrets::default(),
            shadow_root: None,
            parts: 0,
            work: 0,
            exhausted: false,
            kept: residual::Kept::default(),
        }
    }

    /// Runs `work` outside the guards and the rule of the expression at hand.
    fn afresh<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (std::mem::take(&mut self.frame), std::mem::take(&mut self.note));
        let result = work(self);
        (self.frame, self.note) = outer;
        result
    }

    /// Tells an editor what the source at `at` comes to, unless this evaluation is only a trial or has read a secret.
    fn index_value(&mut self, scope: Scope, at: Span, outcome: &Outcome) {
        let is_trial = self.frame.subject.is_some() || matches!(scope.owner, Owner::Candidate(..) | Owner::Definition);
        if !(is_trial || outcome.is_secret() || self[scope.instance].shadow)
            && let Some(index) = &mut self.session.index
        {
            index.values.push((at, outcome.value.clone()));
        }
    }

    fn unit(&self, instance: InstanceId) -> Arc<Unit> {
        self[instance].unit.clone()
    }
}
