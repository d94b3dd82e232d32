//! What the call of an operation comes to: a job, a workflow of the service that substitutes the node, or nothing.

use std::rc::Rc;

use super::{Schedule, StrandId, Work};
use crate::base::value::Text;
use crate::deploy::id::Deed;
use crate::eval::engine::scope::{InstanceId, NodeId, Scope};
use crate::eval::engine::{Evaluator, nested};
use crate::eval::tosca::lookup::live::is_selected;
use crate::eval::tosca::lookup::{entity, relationship};
use crate::eval::tosca::workflow::{Phase, RECIPES, has_role};
use crate::ir::{Mappings, Named, Operation, Slot};

pub const STANDARD: &str = "Standard";

pub struct Call<'c> {
    pub scope: Scope,
    pub interface: &'c Text,
    pub operation: &'c str,
    pub passed: Option<Rc<Named<Slot>>>,
    /// Whether a generated workflow makes it, which runs no operation that a substituted node has itself.
    pub is_generated: bool,
}

/// The work of a call, and the strand that it belongs to.
pub(super) fn work(
    ev: &mut Evaluator,
    schedule: &mut Schedule,
    strand: StrandId,
    call: Call<'_>,
) -> Option<(StrandId, Work)> {
    let Call { scope, interface, operation, passed, is_generated } = call;
    let unit = ev.unit(scope.instance);
    let found = entity::interface_named(&unit, scope.owner, interface);
    let own = found.and_then(|(_, interface)| interface.operations.get(operation));
    let type_name = found.and_then(|(_, interface)| interface.type_name.as_ref());
    let is_standard = scope.as_node().is_some()
        && [Some(interface), type_name].into_iter().flatten().any(|it| has_role(it, STANDARD));
    if let Some(node) = scope.as_node() {
        if let Some(service) = nested::expand_once(ev, node).instance {
            if let Some((workflow, is_mapped)) = workflow_for(ev, service, interface, operation, is_standard) {
                let inputs = own.filter(|_| is_mapped).into_iter().flat_map(|it: &Operation| it.inputs.clone());
                let passed = inputs.chain(passed.iter().flat_map(|passed| Named::clone(passed))).collect();
                let step = is_mapped.then_some(operation);
                return Some((schedule.call(strand, step, (service, &workflow), (scope, passed)), Work::Workflow));
            }
            if is_generated {
                return None;
            }
        } else if is_selected(ev, scope) {
            return selection(ev, node).filter(|_| is_standard && operation == "create").map(|work| (strand, work));
        }
    }
    let deed = match (own.and_then(|it| it.implementation.as_ref()), operation) {
        (Some(_), _) => {
            Deed::Run { interface: found.map_or(interface, |(name, _)| name).clone(), operation: operation.into() }
        }
        _ if !is_standard || scope.as_node().is_some_and(|node| ev[node].nested.is_some()) => return None,
        (None, "create") => Deed::Create,
        (None, "delete") => Deed::Delete,
        (None, _) => return None,
    };
    Some((strand, Work::Job(scope, deed, passed)))
}

/// Nothing for a node that stands for the target of a relationship outside its service (TOSCA 2.0 §15.5.3).
pub(super) fn selection(ev: &mut Evaluator, node: NodeId) -> Option<Work> {
    (relationship::selected(ev, node.scope()) == Some(node.scope()))
        .then(|| Work::Job(node.scope(), Deed::Select, None))
}

/// The workflow of a substituting service that stands for an operation, and whether a mapping says so (TOSCA 2.0
/// §15.6). Without one, `deploy` stands for `create` and `undeploy` for `delete`, unless another operation has it.
fn workflow_for(
    ev: &Evaluator,
    service: InstanceId,
    interface: &Text,
    operation: &str,
    is_standard: bool,
) -> Option<(Text, bool)> {
    let mappings: Option<&Mappings> = ev[service].unit.substitution_mappings.as_deref();
    let is_meant = |name: &Text| name == interface || is_standard && has_role(name, STANDARD);
    let mapped = |operation: &str| {
        mappings?.interfaces.iter().filter(|(name, _)| is_meant(name)).find_map(|(_, all)| all.get(operation))
    };
    if let Some(workflow) = mapped(operation) {
        return Some((workflow.clone(), true));
    }
    let recipe = RECIPES.iter().find(|recipe| is_standard && recipe.delegated == operation)?;
    let has_it =
        |phase: &Phase| matches!(phase, Phase::Lifecycle(other) if mapped(other).is_some_and(|it| it == recipe.name));
    (!recipe.phases.iter().any(has_it)).then(|| (recipe.name.into(), false))
}

/// The states of a node while an operation of its lifecycle runs, and after it (TOSCA 1.3 §3.4.1).
pub fn states(operation: &str) -> [&'static str; 2] {
    match operation {
        "create" => ["creating", "created"],
        "configure" => ["configuring", "configured"],
        "start" => ["starting", "started"],
        "stop" => ["stopping", "configured"],
        _ => ["deleting", "deleted"],
    }
}
