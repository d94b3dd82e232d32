//! The order of one run of a workflow, for each instance. It sees no journal, and no value of a task.
//!
//! A nested unit, a step or an inlined workflow is one vertex until its turn comes, and is spelt out only then. So its
//! filters and counts are asked at that moment.

mod activities;
pub mod actors;
mod generated;
mod graph;
mod lifecycle;
mod precedence;
mod stack;
mod written;

use std::rc::Rc;

pub use graph::VertexId;
use rustc_hash::FxHashMap;

use self::generated::Arrivals;
use self::graph::Graph;
use self::written::{Invocation, StepRun};
use super::id::Deed;
use super::job::{Job, Stall};
use crate::base::source::Span;
use crate::base::value::{Text, Value};
use crate::base::work;
use crate::eval::engine::arguments::Arguments;
use crate::eval::engine::ledger::Item;
use crate::eval::engine::scope::{InstanceId, NodeId, Owner, Scope};
use crate::eval::engine::trace::Answer;
use crate::eval::engine::{Evaluator, ledger};
use crate::eval::tosca::workflow::Recipe;
use crate::ir::{Language, Named, Slot};

/// The vertex that stands for the whole run.
const WHOLE: VertexId = VertexId(0);

#[derive(Clone)]
enum Work {
    /// Only passes the order on.
    Join,
    Job(Scope, Deed, Option<Rc<Named<Slot>>>),
    /// A `set_state`, or what a generated workflow has come to.
    State {
        of: Scope,
        state: Text,
        is_written: bool,
    },
    /// The workflow of its strand's `arguments`.
    Workflow,
    /// Some nodes' part of a generated workflow, whose instances may not be known before their turn.
    Nodes(Rc<[NodeId]>, &'static Recipe),
    Stack {
        instance: InstanceId,
        deletes: bool,
    },
    Resource {
        node: NodeId,
        deletes: bool,
    },
    /// By positions in `invocations`, and in the workflow's steps.
    Step(u32, u32),
    /// By its position in `steps`.
    EndOfStep(u32),
    /// By its position in `invocations`.
    EndOfWorkflow(u32),
}

#[derive(Clone, Copy)]
struct StrandId(u32);

/// Work that shares its place in a workflow, and that a failure ends together.
struct Strand {
    parent: Option<StrandId>,
    /// See [`TaskId::place`](super::id::TaskId::place).
    place: Text,
    arguments: Option<Rc<Arguments>>,
    /// The position in `steps` of the step whose activities it does, for one of that step's targets.
    step: Option<u32>,
    is_cancelled: bool,
}

pub struct Schedule {
    graph: Graph<(StrandId, Work)>,
    strands: Vec<Strand>,
    invocations: Vec<Invocation>,
    steps: Vec<StepRun>,
    arrivals: FxHashMap<InstanceId, Rc<Arrivals>>,
    asks_preconditions: bool,
    /// Whether the run is one of `undeploy`, which passes over what was never begun.
    removes: bool,
    /// The work for the vertices and strands that were added since the last [`pay`](Self::pay).
    owed: u64,
}

/// What has come of a vertex's turn.
pub enum Progress {
    Made,
    /// It has found out which instances or members a node has.
    Grown,
    /// It stays open until it is [finished](Schedule::finish).
    Reached(Job),
}

impl Schedule {
    pub fn new(language: Language, workflow: &Text, is_under_way: bool) -> Self {
        let (instance, removes) = (InstanceId::ROOT, workflow == super::UNDEPLOY);
        let (passed, scope) = (Named::default(), instance.scope(Owner::Unit));
        let arguments = Some(Rc::new(Arguments { instance, workflow: workflow.clone(), passed, scope, caller: None }));
        let top = Strand { parent: None, place: Text::default(), arguments, step: None, is_cancelled: false };
        let work = if language == Language::Hot { Work::Stack { instance, deletes: removes } } else { Work::Workflow };
        let mut graph = Graph::new();
        graph.add((StrandId(0), work), []);
        let (invocations, steps, arrivals, owed) = Default::default();
        Self {
            graph,
            strands: vec![top],
            invocations,
            steps,
            arrivals,
            asks_preconditions: !is_under_way,
            removes,
            owed,
        }
    }

    pub fn is_over(&self) -> bool {
        self.graph.is_finished(WHOLE)
    }

    pub fn next_ready(&mut self) -> Option<VertexId> {
        self.graph.next_ready()
    }

    /// Gives a vertex that has stalled another turn.
    pub fn retry(&mut self, vertex: VertexId) {
        self.graph.prolong(vertex, []);
    }

    pub fn finish(&mut self, vertex: VertexId) {
        self.graph.finish(vertex);
    }

    pub fn finish_after(&mut self, vertex: VertexId, other: VertexId) {
        self.turn_into(vertex, Work::Join, [other]);
    }

    /// Tells whether a step takes care of the failure of this job. If none does, nothing changes.
    pub fn fail(&mut self, vertex: VertexId) -> bool {
        let strand = self.graph.work(vertex).0;
        self.is_cancelled(strand) || written::catch(self, strand)
    }

    /// Does the work of a vertex that is ready. After a stall, nothing has changed.
    pub fn work(&mut self, ev: &mut Evaluator, vertex: VertexId) -> Result<Progress, Stall> {
        let (strand, work) = self.graph.work(vertex).clone();
        if !self.pay(ev) {
            return Err(Stall { subject: "the workflow".into(), value: Value::Invalid, at: Span::default() });
        }
        match work {
            _ if self.is_cancelled(strand) => {}
            Work::Join => {}
            Work::Job(scope, deed, passed) => {
                let Strand { place, arguments, .. } = self.strand(strand);
                // A node is selected once, whichever step asks for that.
                let place = if deed == Deed::Select { Text::default() } else { place.clone() };
                return Ok(Progress::Reached(Job { scope, deed, place, passed, arguments: arguments.clone() }));
            }
            Work::State { of, state, is_written } => set_state(ev, of, state, is_written),
            Work::Workflow => return written::enter(ev, self, vertex, strand).map(|()| Progress::Made),
            Work::Nodes(nodes, recipe) => return generated::late(ev, self, (vertex, strand), &nodes, recipe),
            Work::Stack { instance, deletes } => {
                let ends = stack::resources(ev, self, strand, instance, deletes);
                self.turn_into(vertex, Work::Join, ends);
                return Ok(Progress::Made);
            }
            Work::Resource { node, deletes } => return stack::resource(ev, self, vertex, node, deletes),
            Work::Step(invocation, step) => return written::step(ev, self, vertex, invocation, step),
            Work::EndOfStep(step) => written::end_step(self, step),
            Work::EndOfWorkflow(invocation) => written::end_workflow(self, invocation),
        }
        self.graph.finish(vertex);
        Ok(Progress::Made)
    }

    /// Tells whether the schedule may grow further. If not, no vertex gets its turn any more, so it may be left unfinished.
    fn pay(&mut self, ev: &mut Evaluator) -> bool {
        ev.spend(std::mem::take(&mut self.owed), Span::default())
    }

    fn add(&mut self, strand: StrandId, work: Work, after: impl IntoIterator<Item = VertexId>) -> VertexId {
        self.owed += work::VERTEX;
        self.graph.add((strand, work), after)
    }

    /// A vertex whose end means that all these have ended.
    fn join(&mut self, strand: StrandId, mut all: Vec<VertexId>) -> Option<VertexId> {
        all.dedup();
        if all.len() > 1 { Some(self.add(strand, Work::Join, all)) } else { all.pop() }
    }

    /// Gives the vertex whose turn it is further work, `after` others.
    fn turn_into(&mut self, vertex: VertexId, work: Work, after: impl IntoIterator<Item = VertexId>) {
        self.graph.work(vertex).1 = work;
        self.graph.prolong(vertex, after);
    }

    fn strand(&self, strand: StrandId) -> &Strand {
        &self.strands[strand.0 as usize]
    }

    /// A strand within another, at a further `step` of that one's place.
    fn branch(&mut self, parent: StrandId, step: Option<&str>) -> StrandId {
        let Strand { place, arguments, .. } = self.strand(parent);
        let place: Text = match step {
            Some(step) if place.is_empty() => step.into(),
            Some(step) => format!("{place}/{step}").into(),
            None => place.clone(),
        };
        let arguments = arguments.clone();
        self.owed += work::VERTEX + step.map_or(0, |_| work::ID_BYTE * place.len() as u64);
        self.strands.push(Strand { parent: Some(parent), place, arguments, step: None, is_cancelled: false });
        StrandId(self.strands.len() as u32 - 1)
    }

    /// A strand for activities of the step at this position in `steps`.
    fn branch_for(&mut self, parent: StrandId, step: u32) -> StrandId {
        let strand = self.branch(parent, None);
        self.strands[strand.0 as usize].step = Some(step);
        strand
    }

    /// The strand for a call of a workflow of `instance`. What is `passed` is written in `scope`.
    fn call(
        &mut self,
        parent: StrandId,
        step: Option<&str>,
        (instance, workflow): (InstanceId, &str),
        (scope, passed): (Scope, Named<Slot>),
    ) -> StrandId {
        self.owed += work::VERTEX + work::SLOT * passed.len() as u64;
        let strand = self.branch(parent, step);
        let arguments = &mut self.strands[strand.0 as usize].arguments;
        *arguments =
            Some(Rc::new(Arguments { instance, workflow: workflow.into(), passed, scope, caller: arguments.take() }));
        strand
    }

    /// A strand and those around it, innermost first.
    fn lineage(&self, strand: StrandId) -> impl Iterator<Item = StrandId> {
        std::iter::successors(Some(strand), |strand| self.strand(*strand).parent)
    }

    fn is_cancelled(&self, strand: StrandId) -> bool {
        self.lineage(strand).any(|strand| self.strand(strand).is_cancelled)
    }
}

/// What a deployer has reported as the `state` outlasts a generated workflow, but not a `set_state`.
fn set_state(ev: &mut Evaluator, of: Scope, state: Text, is_written: bool) {
    let (state, reported) = (Answer::plain(state.into()), Item::Attribute("state".into()));
    if is_written && ledger::fact(ev, of, reported.clone()).is_some() {
        ledger::set(ev, of, reported, state.clone());
    }
    ledger::set(ev, of, Item::Progress, state);
}
