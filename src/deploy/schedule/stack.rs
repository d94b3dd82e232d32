//! The order of a HOT stack, which is that of its edges. To delete it, they are reversed.

use super::{Progress, Schedule, StrandId, VertexId, Work};
use crate::base::diag::{Code, Diagnostic, message};
use crate::base::value::Value;
use crate::base::work;
use crate::deploy::id::Deed;
use crate::deploy::job::Stall;
use crate::deploy::standing;
use crate::eval::engine::scope::{InstanceId, NodeId, NodeIndex, Owner};
use crate::eval::engine::{Evaluator, control, nested, waits};
use crate::eval::graph::topology::Topology;
use crate::eval::heat::{group, resource};
use crate::ir::Behaviour;

/// Adds a vertex for each resource, and gives them all.
pub(super) fn resources(
    ev: &mut Evaluator,
    schedule: &mut Schedule,
    strand: StrandId,
    instance: InstanceId,
    deletes: bool,
) -> Vec<VertexId> {
    let (unit, scope) = (ev.unit(instance), instance.scope(Owner::Unit));
    let mut earlier = vec![Vec::new(); unit.nodes.len()];
    schedule.owed += work::PART * unit.edges.len() as u64;
    for edge in &unit.edges {
        let holds = edge.conditions.iter().all(|condition| ev.eval(scope, condition).as_bool() != Some(false));
        if let (Some(from), Some(to), true) =
            (unit.nodes.get_index_of(&edge.from), unit.nodes.get_index_of(&edge.to), holds)
        {
            let (first, then) = if deletes { (from, to) } else { (to, from) };
            earlier[then].push(first);
        }
    }
    let mut order = Vec::from_iter(Topology::of(&unit, |_| true).components.into_iter().flat_map(|it| it.nodes));
    if deletes {
        order.reverse();
    }
    let mut vertices = vec![None; unit.nodes.len()];
    for index in order {
        let work = Work::Resource { node: instance.node(NodeIndex::new(index)), deletes };
        vertices[index] = Some(schedule.add(strand, work, earlier[index].iter().filter_map(|first| vertices[*first])));
    }
    vertices.into_iter().flatten().collect()
}

/// Finds out what a resource comes to, now that its turn has come.
pub(super) fn resource(
    ev: &mut Evaluator,
    schedule: &mut Schedule,
    vertex: VertexId,
    node: NodeId,
    deletes: bool,
) -> Result<Progress, Stall> {
    let mut progress = Progress::Made;
    let job = |deed| Work::Job(node.scope(), deed, None);
    let behaviour = ev[node].behaviour;
    let work = match behaviour {
        _ if deletes && !standing::is_begun(ev, node) || !is_enabled(ev, node)? => Work::Join,
        _ if is_external(ev, node)? => {
            if deletes {
                Work::Join
            } else {
                job(Deed::Select)
            }
        }
        _ if deletes && is_retained(ev, node)? => Work::Join,
        Behaviour::Value | Behaviour::None => Work::Join,
        Behaviour::Runtime => job(if deletes { Deed::Delete } else { Deed::Create }),
        _ => {
            let instance = nested_unit(ev, node)?;
            if ev[node].nested.as_ref().is_some_and(|recorded| recorded.nodes.len() < ev[instance].unit.nodes.len()) {
                progress = Progress::Grown;
            }
            Work::Stack { instance, deletes }
        }
    };
    schedule.turn_into(vertex, work, []);
    Ok(progress)
}

fn is_enabled(ev: &mut Evaluator, node: NodeId) -> Result<bool, Stall> {
    control::enabled(ev, node).ok_or_else(|| {
        let condition = ev[node].condition.clone();
        let value = condition.map(|slot| ev.eval(node.instance.scope(Owner::Unit), &slot.expr));
        Stall::of(ev, node, "the condition", value.unwrap_or(Value::UNKNOWN))
    })
}

fn is_external(ev: &mut Evaluator, node: NodeId) -> Result<bool, Stall> {
    match resource::external_id(ev, node) {
        Some(id) if !id.is_known() => Err(Stall::of(ev, node, "the `external_id`", id)),
        id => Ok(id.is_some()),
    }
}

fn is_retained(ev: &mut Evaluator, node: NodeId) -> Result<bool, Stall> {
    let Some(policy) = ev[node].deletion_policy.clone() else { return Ok(false) };
    match ev.eval(node.scope(), &policy.expr) {
        policy if policy.is_known() => Ok(policy.as_str().is_some_and(|word| word.eq_ignore_ascii_case("retain"))),
        policy => Err(Stall::of(ev, node, "the `deletion_policy`", policy)),
    }
}

fn nested_unit(ev: &mut Evaluator, node: NodeId) -> Result<InstanceId, Stall> {
    let expansion = nested::expand_once(ev, node);
    if expansion.size_is_open {
        let size = waits::labelled(ev, None, |ev| {
            group::note_open_members(ev, node);
            Value::UNKNOWN
        });
        return Err(Stall::of(ev, node, "the size", size));
    }
    expansion.instance.ok_or_else(|| {
        let name = ev.instances.address(node);
        let lacking =
            Diagnostic::error(Code::UnexpandedNode, ev[node].at, message!("the IR does not hold what is in `{name}`"));
        let help = "compile it again, with the inputs that choose its files";
        ev.report(node.scope(), expansion.fault.map_or(lacking.help(help), |fault| *fault));
        Stall::of(ev, node, "the content", Value::Invalid)
    })
}
