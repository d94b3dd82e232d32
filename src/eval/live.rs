//! A program that stays open for questions while the facts of its deployment arrive.

use std::sync::{Arc, LazyLock};

use super::engine::scope::{InstanceId, NodeId, NodeIndex};
use super::engine::{Evaluator, Resting, Setting, nested};
use super::semantics;
use crate::base::address::Address;
use crate::base::diag::{Diagnostic, Habits, Severity, Sink};
use crate::base::limits::Limits;
use crate::base::source::MemoryLoader;
use crate::base::value::Text;
use crate::ir::{Catalog, Language, Program, Unit};
use crate::session::{Request, Session};

static NO_FILES: LazyLock<MemoryLoader> = LazyLock::new(MemoryLoader::default);

/// Whoever prints an answer decides whether its secrets may be shown.
static REQUEST: LazyLock<Request> = LazyLock::new(|| Request { reveal: true, ..Request::default() });

pub struct Service {
    pub session: Session<'static>,
    pub language: Language,
    /// Absent while it is being asked.
    resting: Option<Resting>,
}

impl Service {
    /// `program` is resolved with all the inputs that it will ever get, so its nodes and edges are final.
    /// `habits` are those of its dialect.
    pub fn open(program: Program, habits: &'static Habits, limits: Limits) -> Self {
        let Program { source, unit, catalog, .. } = program;
        Self::of(Arc::new(unit), catalog, &source.files, source.language(), habits, limits)
    }

    fn of(
        unit: Arc<Unit>,
        catalog: Catalog,
        files: &[Text],
        language: Language,
        habits: &'static Habits,
        limits: Limits,
    ) -> Self {
        let mut session = Session::new(&*NO_FILES, Default::default(), limits);
        session.catalog = catalog;
        session.habits = habits;
        for file in files {
            session.sources.add_recorded(file.as_str());
        }
        let mut ev = Evaluator::new(&mut session, semantics(language), setting()).for_a_deployment();
        nested::instantiate_root(&mut ev, unit, false);
        let resting = Some(ev.rest());
        Self { session, language, resting }
    }

    /// The same program, with no facts and no answers yet.
    pub fn anew(&mut self) -> Self {
        let (unit, session) = (self.ask(|ev| ev.unit(InstanceId::ROOT)), &self.session);
        let files = Vec::from_iter(session.sources.template_names().map(Text::from));
        Self::of(unit, session.catalog.clone(), &files, self.language, session.habits, session.limits.clone())
    }

    /// Forgets all facts and answers, and keeps the files that were added since it was opened.
    pub fn restart(&mut self) {
        let mut fresh = self.anew();
        std::mem::swap(&mut fresh.session.sources, &mut self.session.sources);
        *self = fresh;
    }

    /// Lets the limit on work hold anew, as a deployment may go on for any time. Fails if a limit was passed before.
    pub fn renew(&mut self) -> Result<(), Box<Diagnostic>> {
        self.ask(|ev| {
            ev.budget.renew();
            ev.budget.check()
        })
    }

    /// Lends the evaluator.
    pub fn ask<T>(&mut self, question: impl FnOnce(&mut Evaluator) -> T) -> T {
        let resting = self.resting.take().expect("a question that has panicked is the last");
        let mut ev = resting.wake(&mut self.session, semantics(self.language), setting());
        let answer = question(&mut ev);
        self.resting = Some(ev.rest());
        answer
    }
}

fn setting() -> Setting<'static> {
    let (bindings, overridden, state) = Default::default();
    Setting { request: &REQUEST, bindings, overridden, state, expand: None }
}

/// The errors that evaluation has found since this was last called. Its warnings were given when the IR was resolved.
pub fn take_errors(ev: &mut Evaluator) -> Vec<Diagnostic> {
    if !ev.session.sink.has_errors() {
        return Vec::new();
    }
    let fresh = Sink::new(Default::default(), &ev.session.limits);
    let mut found = std::mem::replace(&mut ev.session.sink, fresh).finish();
    found.retain(|diagnostic| diagnostic.severity == Severity::Error);
    found
}

/// Forgets the errors of a trial, unless it has passed a limit, after which nothing can be asked.
pub fn drop_errors(ev: &mut Evaluator) {
    if !ev.budget.is_exhausted() {
        take_errors(ev);
    }
}

/// The node or instance at an address. An index is not held to its node's `count`.
pub fn find(ev: &mut Evaluator, address: &Address) -> Option<NodeId> {
    let mut way = way(ev, address);
    (way.len() == address.steps().len()).then(|| way.pop())?
}

/// The node or instance at each step of an address, as far as there is one.
pub fn way(ev: &mut Evaluator, address: &Address) -> Vec<NodeId> {
    let mut outer: Option<NodeId> = None;
    let found = address.steps().iter().map_while(|step| {
        let instance = outer.map_or(Some(InstanceId::ROOT), |outer| nested::expand_once(ev, outer).instance)?;
        let node = instance.node(NodeIndex::named(&ev[instance].unit, &step.node)?);
        outer = (ev[node].count.is_some() == step.index.is_some()).then_some(NodeId { copy: step.index, ..node });
        outer
    });
    found.collect()
}
