//! Finds the attributes that only a deployer can tell: those that something reads, and that no operation is mapped to.
//!
//! It asks each slot of each instance as if nothing were reported yet, so what it finds does not change with the journal.

use rustc_hash::{FxHashMap, FxHashSet};

use super::schedule::actors;
use crate::base::sort;
use crate::base::value::Text;
use crate::eval::engine::ledger::Item;
use crate::eval::engine::scope::{InstanceId, NodeId, NodeIndex, Owner, Scope};
use crate::eval::engine::{Evaluator, control, ledger, nested};
use crate::eval::heat::properties;
use crate::eval::live;
use crate::eval::tosca::lookup::entity;
use crate::eval::tosca::lookup::live::{DERIVED, destinations, is_declared_attribute, is_selected};
use crate::eval::tosca::{count, pairing};
use crate::ir::{Activity, Behaviour, Language, Slot, Workflow};

const ATTRIBUTES: &str = "attributes";

/// What a deployer has to report of a node, sorted.
#[derive(Clone, Default)]
pub struct Awaited {
    pub attributes: Vec<Text>,
    /// The properties of a node to select, and the like of its capabilities. Each is a path into a report.
    pub others: Vec<Vec<Text>>,
}

/// Nothing until it is worked out.
#[derive(Default)]
struct Awaits(Option<FxHashMap<NodeId, Awaited>>);

/// [`prepare`] has been called.
pub fn of(ev: &mut Evaluator, node: NodeId) -> Awaited {
    ev[InstanceId::ROOT].notes::<Awaits>().0.as_ref().and_then(|all| all.get(&node).cloned()).unwrap_or_default()
}

/// Those of all nodes.
pub fn all(ev: &mut Evaluator, language: Language) -> Vec<(NodeId, Text)> {
    prepare(ev, language);
    let all = ev[InstanceId::ROOT].notes::<Awaits>().0.iter().flatten();
    all.flat_map(|(node, names)| names.attributes.iter().map(|name| (*node, name.clone()))).collect()
}

/// Says that there may be instances or members that were not there before.
pub fn outdate(ev: &mut Evaluator) {
    ev[InstanceId::ROOT].notes::<Awaits>().0 = None;
}

pub fn prepare(ev: &mut Evaluator, language: Language) {
    if ev[InstanceId::ROOT].notes::<Awaits>().0.is_some() {
        return;
    }
    let mut survey = Survey { language, mapped: FxHashSet::default() };
    let read = ledger::survey(ev, |ev| survey.unit(ev, InstanceId::ROOT));
    // Each of these is found again when its task's turn comes, if it ever does.
    live::drop_errors(ev);
    let mut all = FxHashMap::<_, Awaited>::default();
    for (holder, item) in read {
        let (section, name) = match item {
            Item::Attribute(name) if language == Language::Hot => (ATTRIBUTES, name),
            Item::Attribute(name) if is_declared_attribute(ev, holder, &name) && !DERIVED.contains(&&*name) => {
                if survey.mapped.contains(&(holder, name.clone())) {
                    continue;
                }
                (ATTRIBUTES, name)
            }
            Item::Property(name) if is_selected(ev, holder) && !is_written(ev, holder, &name) => ("properties", name),
            _ => continue,
        };
        let Some(node) = holder.node() else { continue };
        let awaited = all.entry(node).or_default();
        match holder.owner {
            Owner::Node(_) if section == ATTRIBUTES => awaited.attributes.push(name),
            Owner::Node(_) => awaited.others.push(vec![section.into(), name]),
            Owner::Capability(_, index) => {
                let capability = ev[node].capabilities.key_at(index as usize).clone();
                awaited.others.push(vec!["capabilities".into(), capability, section.into(), name]);
            }
            _ => {}
        }
    }
    for Awaited { attributes, others } in all.values_mut() {
        sort::ascending(attributes);
        attributes.dedup();
        sort::ascending(others);
        others.dedup();
    }
    ev[InstanceId::ROOT].notes::<Awaits>().0 = Some(all);
}

fn is_written(ev: &Evaluator, holder: Scope, property: &str) -> bool {
    entity::parts_of(&ev[holder.instance].unit, holder.owner).1.is_some_and(|slots| slots.contains_key(property))
}

struct Survey {
    language: Language,
    /// The attributes that take an output.
    mapped: FxHashSet<(Scope, Text)>,
}

impl Survey {
    fn unit(&mut self, ev: &mut Evaluator, instance: InstanceId) {
        let unit = ev.unit(instance);
        for template in NodeIndex::all(&unit).map(|index| instance.node(index)) {
            if control::enabled(ev, template) == Some(false) {
                continue;
            }
            ask(ev, template.scope(), template.index.of(&unit).count.as_deref());
            for node in pairing::instances(ev, template).unwrap_or_default() {
                match self.language {
                    Language::Tosca => self.node(ev, node),
                    Language::Hot => resource(ev, node),
                }
                nested::expand_once(ev, node).instance.into_iter().for_each(|nested| self.unit(ev, nested));
            }
        }
        for (index, group) in (0..).zip(unit.groups.values()) {
            let scope = instance.scope(Owner::Group(index));
            ask(ev, scope, group.properties.values());
            self.operations(ev, scope);
        }
        unit.workflows.values().filter(|it| !it.generated).for_each(|workflow| steps(ev, instance, workflow));
        for name in unit.outputs.keys() {
            nested::output(ev, instance, name);
        }
    }

    fn node(&mut self, ev: &mut Evaluator, id: NodeId) {
        let unit = ev.unit(id.instance);
        let node = id.index.of(&unit);
        let mut relationships = vec![Vec::new(); node.requirements.len()];
        for (index, requirement) in (0..).zip(&node.requirements) {
            ask(ev, id.scope(), requirement.count.as_deref());
            ask(ev, pairing::relationship_at(id, index, 0), requirement.node_index.as_deref());
            relationships[index as usize] = pairing::links(ev, id, index).unwrap_or_default();
        }
        for (owner, _, slot) in count::computed_slots(id.index, node) {
            match owner {
                Owner::Relationship(_, index) => {
                    relationships[index as usize].iter().for_each(|link| ask(ev, link.scope, [slot]));
                }
                _ => ask(ev, id.scope().with(owner), [slot]),
            }
        }
        // Such a node runs none of its own operations.
        if !is_selected(ev, id.scope()) {
            self.operations(ev, id.scope());
        }
        relationships.iter().flatten().for_each(|link| self.operations(ev, link.scope));
    }

    fn operations(&mut self, ev: &mut Evaluator, scope: Scope) {
        let unit = ev.unit(scope.instance);
        let interfaces = entity::interfaces_of(&unit, scope.owner).into_iter().flat_map(|all| all.values());
        for operation in interfaces.flat_map(|it| it.operations.values()).filter(|it| it.implementation.is_some()) {
            if scope.node().is_none() {
                ask(ev, scope, operation.inputs.values());
            }
            for path in operation.outputs.values() {
                self.mapped.extend(destinations(ev, scope, path).into_iter().map(|to| (to.holder, to.attribute)));
            }
        }
    }
}

fn resource(ev: &mut Evaluator, id: NodeId) {
    let unit = ev.unit(id.instance);
    let node = id.index.of(&unit);
    // Heat evaluates no property of a placeholder.
    if node.behaviour != Behaviour::None {
        properties::all_properties(ev, id);
        ask(ev, id.scope(), [&node.metadata, &node.external_id].into_iter().filter_map(Option::as_deref));
    }
}

fn steps(ev: &mut Evaluator, instance: InstanceId, workflow: &Workflow) {
    for precondition in &workflow.preconditions {
        for scope in actors::of_precondition(ev, instance, precondition).unwrap_or_default() {
            ask(ev, scope, &precondition.test);
        }
    }
    for step in workflow.steps.values() {
        let passed = step.activities.iter().filter_map(|activity| match activity {
            Activity::Delegate { inputs, .. }
            | Activity::CallOperation { inputs, .. }
            | Activity::Inline { inputs, .. } => Some(inputs),
            Activity::SetState(_) => None,
        });
        let slots = Vec::from_iter(passed.flat_map(|inputs| inputs.values()).chain(&step.test));
        for scope in actors::of_step(ev, instance, step).unwrap_or_default() {
            ask(ev, scope, slots.iter().copied());
        }
    }
}

fn ask<'s>(ev: &mut Evaluator, scope: Scope, slots: impl IntoIterator<Item = &'s Slot>) {
    slots.into_iter().for_each(|slot| drop(ev.eval(scope, &slot.expr)));
}
