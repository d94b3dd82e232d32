//! The activities of a step that has started (TOSCA 1.3 §3.6.23, 2.0 §13.2.3). Its targets go side by side.

use std::rc::Rc;

use super::lifecycle::Call;
use super::{Schedule, StrandId, VertexId, Work, lifecycle};
use crate::base::diag::{Code, Diagnostic, message};
use crate::base::value::Text;
use crate::deploy::{DEPLOY, UNDEPLOY};
use crate::eval::engine::scope::{Owner, Scope};
use crate::eval::engine::{Evaluator, nested};
use crate::eval::tosca::lookup::entity;
use crate::eval::tosca::workflow::RECIPES;
use crate::ir::{Activity, Named, Slot, Step};

/// Adds them for each of the `targets`, and gives the vertices with which they end. `outer` is the workflow's strand.
pub(super) fn add_all(
    ev: &mut Evaluator,
    schedule: &mut Schedule,
    (outer, shared, run): (StrandId, StrandId, u32),
    (name, step): (&Text, &Step),
    targets: &[Scope],
) -> Vec<VertexId> {
    let Some(first) = targets.first() else { return Vec::new() };
    let lane =
        |scopes: &[Scope]| Lane { scopes: scopes.to_vec(), strand: schedule.branch_for(outer, run), cursor: None };
    let mut lanes = Vec::from_iter(targets.chunk_by(|a, b| a.node() == b.node()).map(lane));
    let group = ev[first.instance].unit.groups.get_index_of(&step.target);
    let mut weaver = Weaver { ev, schedule, shared, run, group };
    for (index, activity) in step.activities.iter().enumerate() {
        if !weaver.schedule.pay(weaver.ev) {
            break;
        }
        weaver.activity(&mut lanes, &format!("{name}.{index}"), activity);
    }
    lanes.iter().filter_map(|lane| lane.cursor).collect()
}

/// The activities of a step on one instance, or on its relationships, which take turns.
struct Lane {
    scopes: Vec<Scope>,
    strand: StrandId,
    cursor: Option<VertexId>,
}

struct Weaver<'w, 'a, 'l> {
    ev: &'w mut Evaluator<'a, 'l>,
    schedule: &'w mut Schedule,
    /// For what is done once for all lanes.
    shared: StrandId,
    /// The step's position in the schedule's `steps`.
    run: u32,
    /// The position of the step's target among the groups, if it is one.
    group: Option<usize>,
}

impl Weaver<'_, '_, '_> {
    fn activity(&mut self, lanes: &mut [Lane], place: &str, activity: &Activity) {
        let first = lanes[0].scopes[0];
        match activity {
            Activity::SetState(state) => self.in_each(lanes, |_, strand, of| {
                Some((strand, Work::State { of, state: state.clone(), is_written: true }))
            }),
            Activity::CallOperation { interface, operation, inputs } => {
                let passed = Some(Rc::new(inputs.clone()));
                let call = |weaver: &mut Self, strand, scope| {
                    let strand = weaver.schedule.branch(strand, Some(place));
                    let call = Call { scope, interface, operation, passed: passed.clone(), is_generated: false };
                    lifecycle::work(weaver.ev, weaver.schedule, strand, call)
                };
                self.in_each(lanes, call);
                // A group of TOSCA 1.0 may have operations of its own.
                let own = self.group.map(|index| first.instance.scope(Owner::Group(index as u32)));
                let own = own
                    .filter(|own| entity::interface_named(&self.ev[own.instance].unit, own.owner, interface).is_some());
                if let Some((strand, work)) = own.and_then(|own| call(self, self.shared, own)) {
                    self.once(lanes, strand, work);
                }
            }
            Activity::Delegate { workflow, inputs } => {
                self.in_each(lanes, |weaver, strand, scope| weaver.delegate(strand, place, scope, workflow, inputs));
            }
            Activity::Inline { workflow, inputs } => {
                let strand =
                    self.schedule.call(self.shared, Some(place), (first.instance, workflow), (first, inputs.clone()));
                self.once(lanes, strand, Work::Workflow);
            }
        }
    }

    fn in_each(&mut self, lanes: &mut [Lane], work: impl Fn(&mut Self, StrandId, Scope) -> Option<(StrandId, Work)>) {
        for lane in lanes {
            for &scope in &lane.scopes {
                if !self.schedule.pay(self.ev) {
                    return;
                }
                if let Some((strand, work)) = work(self, lane.strand, scope) {
                    lane.cursor = Some(self.schedule.add(strand, work, lane.cursor));
                }
            }
        }
    }

    /// Adds work for which all lanes meet. A failure before it ends it too, and one in it ends them all.
    fn once(&mut self, lanes: &mut [Lane], strand: StrandId, work: Work) {
        let vertex = self.schedule.add(strand, work, lanes.iter().filter_map(|lane| lane.cursor));
        for lane in lanes {
            (lane.cursor, lane.strand) = (Some(vertex), self.schedule.branch_for(self.shared, self.run));
        }
    }

    /// The target's part of a generated workflow, or else a workflow of the service that substitutes it.
    fn delegate(
        &mut self,
        strand: StrandId,
        place: &str,
        scope: Scope,
        name: &Text,
        inputs: &Named<Slot>,
    ) -> Option<(StrandId, Work)> {
        let node = scope.as_node()?;
        // Tools for TOSCA 1.x know the two by these names.
        let generated = match name.as_str() {
            "install" => DEPLOY,
            "uninstall" => UNDEPLOY,
            name => name,
        };
        if let Some(recipe) = RECIPES.iter().find(|recipe| recipe.name == generated) {
            return Some((self.schedule.branch(strand, Some(place)), Work::Nodes([node].into(), recipe)));
        }
        if let Some(service) = nested::expand_once(self.ev, node).instance {
            return Some((
                self.schedule.call(strand, Some(place), (service, name), (scope, inputs.clone())),
                Work::Workflow,
            ));
        }
        let target = self.ev.instances.address(node);
        let message = message!("`{target}` is delegated to `{name}`, but only `deploy` and `undeploy` are generated");
        let error = Diagnostic::error(Code::UnknownWorkflow, self.ev[node].at, message);
        self.ev.report(scope, error.help("call the node's operations with `call_operation`"));
        None
    }
}
