//! The workflows that a service writes out: preconditions, steps, filters and failures (TOSCA 1.3 §7.3, 2.0 §13.2).

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Progress, Schedule, StrandId, VertexId, WHOLE, Work, activities, actors, generated, lifecycle};
use crate::base::diag::{Code, Diagnostic, message};
use crate::base::limits::Limit;
use crate::base::source::Span;
use crate::base::value::{Text, Value};
use crate::base::work;
use crate::deploy::id::Deed;
use crate::deploy::job::{self, Stall};
use crate::deploy::{DEPLOY, standing};
use crate::eval::engine::Evaluator;
use crate::eval::engine::arguments::{Arguments, slot_in};
use crate::eval::engine::scope::{InstanceId, NodeIndex, Owner, Scope};
use crate::eval::engine::slot::Subject;
use crate::eval::tosca::count;
use crate::eval::tosca::lookup::live::is_selected;
use crate::eval::tosca::workflow::RECIPES;
use crate::ir::{Activity, Expr, Op, Slot, Step, Unit, Workflow};

/// One call of a written workflow.
pub(super) struct Invocation {
    unit: Arc<Unit>,
    arguments: Rc<Arguments>,
    strand: StrandId,
    /// It waits for each step that has started.
    vertex: VertexId,
    /// For each step, how many must still succeed before it starts. Nothing once it has.
    awaited: Vec<Option<u32>>,
    has_failed: bool,
}

impl Invocation {
    fn workflow(&self) -> &Workflow {
        &self.unit.workflows[&self.arguments.workflow]
    }
}

/// A step that has started.
pub(super) struct StepRun {
    invocation: u32,
    step: u32,
    /// The strand for what is done once for all its targets, and all that comes after that.
    shared: StrandId,
    has_failed: bool,
}

/// Starts the workflow that a strand calls, in the place of `vertex`.
pub(super) fn enter(
    ev: &mut Evaluator,
    schedule: &mut Schedule,
    vertex: VertexId,
    strand: StrandId,
) -> Result<(), Stall> {
    let arguments = schedule.strand(strand).arguments.clone().expect("a workflow's strand has its arguments");
    let (instance, name) = (arguments.instance, &arguments.workflow);
    let (unit, at) = (ev.unit(instance), job::place(ev, arguments.scope));
    let depth = std::iter::successors(Some(&*arguments), |it| it.caller.as_deref()).count();
    let limits = &ev.session.limits;
    let within = limits
        .check(Limit::Nesting, depth as u64 - 1)
        .and(limits.check(Limit::Units, schedule.invocations.len() as u64));
    // It ends only this run, so the deployment can still be undeployed.
    if let Err(exceeded) = within {
        ev.session.sink.push(Diagnostic::exceeded(exceeded, at));
        return Err(Stall { subject: format!("the workflow `{name}`"), value: Value::Invalid, at });
    }
    let Some(workflow) = unit.workflows.get(name).filter(|workflow| !workflow.generated) else {
        let Some(recipe) = RECIPES.iter().find(|recipe| recipe.name == name) else {
            let unknown = Diagnostic::undeclared(Code::UnknownWorkflow, at, "workflow", name, unit.workflows.keys());
            return Err(refuse(ev, instance, unknown));
        };
        let ends = generated::unit(ev, schedule, strand, instance, recipe);
        schedule.turn_into(vertex, Work::Join, ends);
        return Ok(());
    };
    if let Some(lack) = lack_of_earlier_ir(workflow) {
        let message = message!(
            "the workflow `{name}` cannot run from this IR, as the toscac that wrote it kept {lack} only as text"
        );
        return Err(refuse(
            ev,
            instance,
            Diagnostic::error(Code::BadIr, at, message).help("compile the sources again"),
        ));
    }
    if schedule.asks_preconditions || vertex != WHOLE {
        check_preconditions(ev, &arguments, workflow)?;
    }
    if workflow.implementation.is_some() {
        let read = |name: &Text| Slot::untyped(Expr::call(Op::GetWorkflowInput, vec![Expr::constant(name)], at), at);
        let inputs = workflow.parameters.keys().map(|name| (name.clone(), read(name))).collect();
        let deed = Deed::Run { interface: Text::default(), operation: name.clone() };
        schedule.turn_into(vertex, Work::Job(instance.scope(Owner::Unit), deed, Some(Rc::new(inputs))), []);
        return Ok(());
    }
    let selections = if name == DEPLOY { selections(ev, instance, workflow) } else { Vec::new() };
    let mut first = Vec::from_iter(selections.into_iter().map(|work| schedule.add(strand, work, [])));
    let (invocation, (starters, mut awaited)) = (schedule.invocations.len() as u32, order_of_steps(workflow));
    let links = workflow.steps.values().map(|step| 1 + step.on_success.len() + step.on_failure.len());
    schedule.owed += work::PART * links.sum::<usize>() as u64;
    for step in starters {
        awaited[step] = None;
        first.push(schedule.add(strand, Work::Step(invocation, step as u32), []));
    }
    schedule.invocations.push(Invocation { unit: unit.clone(), arguments, strand, vertex, awaited, has_failed: false });
    schedule.turn_into(vertex, Work::EndOfWorkflow(invocation), first);
    Ok(())
}

/// Reports an error after which the work cannot go on.
fn refuse(ev: &mut Evaluator, instance: InstanceId, error: Diagnostic) -> Stall {
    let at = error.span;
    ev.report(instance.scope(Owner::Unit), error);
    Stall { subject: "the workflow".into(), value: Value::Invalid, at }
}

/// What the first release did not compile of a workflow, if this one has any of that.
fn lack_of_earlier_ir(workflow: &Workflow) -> Option<&'static str> {
    [
        (workflow.parameters.is_empty() && !workflow.inputs.is_empty(), "its inputs"),
        (workflow.preconditions.iter().any(|it| it.condition.is_some() && it.test.is_none()), "its preconditions"),
        (workflow.steps.values().any(|step| step.filter.is_some() && step.test.is_none()), "its filters"),
    ]
    .into_iter()
    .find_map(|(is_lacking, what)| is_lacking.then_some(what))
}

fn check_preconditions(ev: &mut Evaluator, arguments: &Rc<Arguments>, workflow: &Workflow) -> Result<(), Stall> {
    let name = &arguments.workflow;
    for precondition in &workflow.preconditions {
        let Some(test) = &precondition.test else { continue };
        for scope in actors::of_precondition(ev, arguments.instance, precondition)? {
            if !holds(ev, arguments, scope, test, &format!("a precondition of the workflow `{name}`"))? {
                let node =
                    scope.node().map(|node| format!(" for `{}`", ev.instances.address(node))).unwrap_or_default();
                let message = message!("a precondition of the workflow `{name}` does not hold{node}");
                let unmet = Diagnostic::error(Code::UnmetPrecondition, place_of(ev, scope, test), message);
                return Err(refuse(ev, scope.instance, unmet.help("first run the workflow that makes it hold")));
            }
        }
    }
    Ok(())
}

fn holds(
    ev: &mut Evaluator,
    arguments: &Rc<Arguments>,
    scope: Scope,
    test: &Slot,
    subject: &str,
) -> Result<bool, Stall> {
    match slot_in(ev, Some(arguments), scope, test, Subject(subject, "")).value {
        Value::Bool(truth) => Ok(truth),
        Value::Null => Ok(false),
        value => Err(Stall { subject: subject.to_owned(), value, at: place_of(ev, scope, test) }),
    }
}

/// An IR records no place for a known value.
fn place_of(ev: &Evaluator, scope: Scope, slot: &Slot) -> Span {
    if slot.expr.has_calls() { slot.at } else { job::place(ev, scope) }
}

/// A `deploy` selects also the nodes that none of its steps would, as the others may read them.
fn selections(ev: &mut Evaluator, instance: InstanceId, workflow: &Workflow) -> Vec<Work> {
    let unit = ev.unit(instance);
    let selects = |activity: &Activity| match activity {
        Activity::CallOperation { operation, .. } => operation == "create",
        other => matches!(other, Activity::Delegate { .. }),
    };
    let selecting = workflow.steps.values().filter(|step| step.activities.iter().any(selects));
    let targets = FxHashSet::from_iter(selecting.map(|step| &step.target));
    let with_steps = FxHashSet::from_iter(targets.into_iter().flat_map(|name| actors::nodes_named(&unit, name)));
    let mut all = Vec::new();
    for template in NodeIndex::all(&unit).map(|index| instance.node(index)) {
        if is_selected(ev, template.scope()) && !with_steps.contains(&template.index) {
            let nodes = actors::instances(ev, template).unwrap_or_default();
            all.extend(nodes.into_iter().filter_map(|node| lifecycle::selection(ev, node)));
        }
    }
    all
}

/// The steps that start at once, and for each step how many it waits for.
///
/// A step that is on the way of success does not wait for one that only a failure leads to.
fn order_of_steps(workflow: &Workflow) -> (Vec<usize>, Vec<Option<u32>>) {
    let steps = &workflow.steps;
    let mut is_named = vec![false; steps.len()];
    for step in steps.values() {
        positions(workflow, &step.on_success)
            .chain(positions(workflow, &step.on_failure))
            .for_each(|it| is_named[it] = true);
    }
    let mut first = Vec::from_iter((0..steps.len()).filter(|step| !is_named[*step]));
    // Each step is named if the way after a failure leads back to the start.
    first.extend((first.is_empty() && !steps.is_empty()).then_some(0));
    let (mut is_regular, mut pending) = (vec![false; steps.len()], first.clone());
    while let Some(step) = pending.pop() {
        if !std::mem::replace(&mut is_regular[step], true) {
            pending.extend(positions(workflow, &steps[step].on_success));
        }
    }
    let mut awaited = vec![0; steps.len()];
    for (earlier, step) in steps.values().enumerate() {
        positions(workflow, &step.on_success)
            .filter(|it| is_regular[earlier] || !is_regular[*it])
            .for_each(|it| awaited[it] += 1);
    }
    (first, awaited.into_iter().map(Some).collect())
}

fn positions<'w>(workflow: &'w Workflow, names: &'w [Text]) -> impl Iterator<Item = usize> + 'w {
    names.iter().filter_map(|name| workflow.steps.get_index_of(name))
}

/// Starts a step in the place of `vertex`: asks its filter, and adds its activities for each target that passes.
pub(super) fn step(
    ev: &mut Evaluator,
    schedule: &mut Schedule,
    vertex: VertexId,
    invocation: u32,
    position: u32,
) -> Result<Progress, Stall> {
    let Invocation { unit, arguments, strand, .. } = &schedule.invocations[invocation as usize];
    let (unit, arguments, outer) = (unit.clone(), arguments.clone(), *strand);
    let (name, step) =
        unit.workflows[&arguments.workflow].steps.get_index(position as usize).expect("the step was found by its name");
    let instance = arguments.instance;
    let templates =
        Vec::from_iter(actors::nodes_named(&unit, &step.target).into_iter().map(|index| instance.node(index)));
    schedule.owed += work::PART * templates.len() as u64;
    let has_grown = templates.iter().filter(|node| count::settle(ev, **node)).count() > 0;
    let is_idle = schedule.removes && !templates.iter().any(|node| standing::is_begun(ev, *node));
    let inlines = step.activities.iter().any(|activity| matches!(activity, Activity::Inline { .. }));
    let mut passing = Vec::new();
    for scope in if is_idle && !inlines { Vec::new() } else { actors::of_step(ev, instance, step)? } {
        let is_asked = !schedule.removes || inlines || scope.node().is_some_and(|node| standing::is_begun(ev, node));
        let passes =
            |ev: &mut Evaluator, test| holds(ev, &arguments, scope, test, &format!("the filter of the step `{name}`"));
        if is_asked && step.test.as_ref().map_or(Ok(true), |test| passes(ev, test))? {
            passing.push(scope);
        }
    }
    let run = schedule.steps.len() as u32;
    let shared = schedule.branch_for(outer, run);
    schedule.steps.push(StepRun { invocation, step: position, shared, has_failed: false });
    let ends = activities::add_all(ev, schedule, (outer, shared, run), (name, step), &passing);
    schedule.turn_into(vertex, Work::EndOfStep(run), ends);
    Ok(if has_grown { Progress::Grown } else { Progress::Made })
}

pub(super) fn end_step(schedule: &mut Schedule, run: u32) {
    let StepRun { invocation, step, has_failed, .. } = schedule.steps[run as usize];
    let called = &mut schedule.invocations[invocation as usize];
    called.has_failed |= has_failed;
    let (workflow, strand, end) = (called.workflow(), called.strand, called.vertex);
    let Step { on_success, on_failure, .. } = &workflow.steps[step as usize];
    for next in Vec::from_iter(positions(workflow, if has_failed { on_failure } else { on_success })) {
        let awaited = &mut schedule.invocations[invocation as usize].awaited[next];
        let Some(left) = *awaited else { continue };
        *awaited = (!has_failed && left > 1).then(|| left - 1);
        if awaited.is_none() {
            let started = schedule.add(strand, Work::Step(invocation, next as u32), []);
            schedule.graph.hold(end, started);
        }
    }
}

/// A workflow that has dealt with a failure has failed all the same, and so has whatever called it.
pub(super) fn end_workflow(schedule: &mut Schedule, invocation: u32) {
    let Invocation { strand, has_failed, .. } = schedule.invocations[invocation as usize];
    if has_failed && !catch(schedule, strand) {
        schedule.strands[0].is_cancelled = true;
    }
}

/// Lets the innermost step around a strand that has an `on_failure` fail. Tells whether there is one.
pub(super) fn catch(schedule: &mut Schedule, strand: StrandId) -> bool {
    let catches = |strand: &StrandId| {
        schedule.strand(*strand).step.is_some_and(|run| {
            let StepRun { invocation, step, .. } = schedule.steps[run as usize];
            !schedule.invocations[invocation as usize].workflow().steps[step as usize].on_failure.is_empty()
        })
    };
    let Some(lane) = schedule.lineage(strand).find(catches) else { return false };
    let Some(run) = schedule.strand(lane).step else { return false };
    schedule.strands[lane.0 as usize].is_cancelled = true;
    let run = &mut schedule.steps[run as usize];
    run.has_failed = true;
    let shared = run.shared;
    schedule.strands[shared.0 as usize].is_cancelled = true;
    true
}
