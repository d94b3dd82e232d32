//! The instances and relationships that a step or a precondition is about.

use indexmap::IndexSet;

use crate::base::value::{Text, Value};
use crate::deploy::job::Stall;
use crate::eval::engine::Evaluator;
use crate::eval::engine::scope::{InstanceId, NodeId, NodeIndex, Owner, Scope};
use crate::eval::tosca::lookup::entity;
use crate::eval::tosca::pairing::Link;
use crate::eval::tosca::{count, pairing};
use crate::ir::{Precondition, Step, Unit};

/// By node, then by instance, then by requirement and index.
pub fn of_step(ev: &mut Evaluator, instance: InstanceId, step: &Step) -> Result<Vec<Scope>, Stall> {
    // A dialect lets a step that only inlines go without a target.
    if step.target.is_empty() {
        return Ok(vec![instance.scope(Owner::Trigger)]);
    }
    of_target(ev, instance, &step.target, step.target_relationship.as_ref())
}

pub fn of_precondition(ev: &mut Evaluator, instance: InstanceId, it: &Precondition) -> Result<Vec<Scope>, Stall> {
    match &it.target {
        Some(target) => of_target(ev, instance, target, it.target_relationship.as_ref()),
        None => Ok(vec![instance.scope(Owner::Trigger)]),
    }
}

fn of_target(
    ev: &mut Evaluator,
    instance: InstanceId,
    target: &Text,
    requirement: Option<&Text>,
) -> Result<Vec<Scope>, Stall> {
    let (unit, mut all) = (ev.unit(instance), Vec::new());
    for template in nodes_named(&unit, target) {
        for node in instances(ev, instance.node(template))? {
            match requirement {
                Some(name) => {
                    for index in entity::requirements_named(&unit, template, name) {
                        all.extend(links(ev, node, index)?.iter().map(|link| link.scope));
                    }
                }
                None => all.push(node.scope()),
            }
        }
    }
    Ok(all)
}

/// The node of this name, or else the members of the group, each once.
pub fn nodes_named(unit: &Unit, name: &Text) -> Vec<NodeIndex> {
    let (mut names, mut position) = (IndexSet::from([name]), 0);
    while let Some(name) = names.get_index(position).copied() {
        names.extend(
            unit.groups.get(name).filter(|_| !unit.nodes.contains_key(name)).into_iter().flat_map(|it| &it.members),
        );
        position += 1;
    }
    names.into_iter().filter_map(|name| NodeIndex::named(unit, name)).collect()
}

pub fn instances(ev: &mut Evaluator, node: NodeId) -> Result<Vec<NodeId>, Stall> {
    pairing::instances(ev, node).ok_or_else(|| {
        let count = count::instances_of(ev, node);
        Stall::of(ev, node, "the `count`", count)
    })
}

pub fn links(ev: &mut Evaluator, source: NodeId, index: u32) -> Result<Vec<Link>, Stall> {
    pairing::links(ev, source, index).ok_or_else(|| {
        let unit = ev.unit(source.instance);
        let requirement = &source.index.of(&unit).requirements[index as usize];
        let scope = pairing::relationship_at(source, index, 0);
        let target = requirement.node.as_ref().and_then(|name| NodeIndex::named(&unit, name));
        let mut causes = vec![count::relationships_of(ev, source.scope(), requirement)];
        causes.extend(target.map(|target| count::instances_of(ev, source.instance.node(target))));
        let slots = [&requirement.node_index, &requirement.filter].into_iter().filter_map(Option::as_deref);
        causes.extend(slots.chain(requirement.allocation.values()).map(|slot| ev.eval(scope, &slot.expr)));
        let setting = format!("the requirement `{}`", requirement.name);
        Stall { at: requirement.at, ..Stall::of(ev, source, &setting, Value::from(causes)) }
    })
}
