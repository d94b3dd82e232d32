//! TOSCA's modelable entities seen alike: each has a type, properties, and a place in the state.

use crate::base::diag::{Message, message};
use crate::base::value::{SchemaId, Text};
use crate::eval::engine::Evaluator;
use crate::eval::engine::scope::{NodeId, NodeIndex, Owner, Scope};
use crate::ir::{Interface, Named, Slot, Unit};

/// What a call reads of an entity.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Facet {
    Property,
    /// Every property is reflected as an attribute.
    Attribute,
}

impl Facet {
    pub fn word(self) -> &'static str {
        if self == Self::Property { "property" } else { "attribute" }
    }
}

/// An entity's type, if it has one, and its properties.
pub fn parts_of(unit: &Unit, owner: Owner) -> (Option<&Text>, Option<&Named<Slot>>) {
    let relationship = match owner {
        Owner::Unit | Owner::Contingent | Owner::Definition | Owner::Trigger => return (None, None),
        Owner::Node(node) => return (Some(&node.of(unit).type_name), node.of(unit).properties.named()),
        Owner::Capability(node, index) => {
            let capability = &node.of(unit).capabilities[index as usize];
            return (Some(&capability.type_name), Some(&capability.properties));
        }
        Owner::Group(index) => {
            let group = &unit.groups[index as usize];
            return (Some(&group.type_name), Some(&group.properties));
        }
        Owner::Policy(index) => {
            let policy = &unit.policies[index as usize];
            return (Some(&policy.type_name), Some(&policy.properties));
        }
        Owner::Relationship(node, index) | Owner::Candidate(node, index, _) => {
            &node.of(unit).requirements[index as usize].relationship
        }
        Owner::RelationshipTemplate(index) => &unit.relationship_templates[index as usize],
    };
    (relationship.type_name.as_ref(), Some(&relationship.properties))
}

/// Nothing for an entity that cannot have any.
pub fn interfaces_of(unit: &Unit, owner: Owner) -> Option<&Named<Interface>> {
    match owner {
        Owner::Node(node) => Some(&node.of(unit).interfaces),
        Owner::Relationship(node, index) => Some(&node.of(unit).requirements[index as usize].relationship.interfaces),
        Owner::Group(index) => Some(&unit.groups[index as usize].interfaces),
        _ => None,
    }
}

/// The interface that has this name, or else a type of this name.
pub fn interface_named<'u>(unit: &'u Unit, owner: Owner, name: &Text) -> Option<(&'u Text, &'u Interface)> {
    let all = interfaces_of(unit, owner)?;
    all.get_key_value(name).or_else(|| all.iter().find(|(_, it)| it.type_name.as_ref() == Some(name)))
}

/// The positions of a node's requirements that have a name.
pub fn requirements_named<'u>(unit: &'u Unit, node: NodeIndex, name: &'u str) -> impl Iterator<Item = u32> + 'u {
    (0..)
        .zip(&node.of(unit).requirements)
        .filter(move |(_, requirement)| requirement.name == name)
        .map(|(index, _)| index)
}

/// Nothing if the entity has no such property or attribute; else its schema, if it has one.
pub fn declaration(ev: &Evaluator, entity: Scope, facet: Facet, name: &str) -> Option<Option<SchemaId>> {
    let (type_name, slots) = parts_of(&ev[entity.instance].unit, entity.owner);
    let info = type_name.and_then(|name| ev.session.catalog.types.get(name));
    let attribute = info.filter(|_| facet == Facet::Attribute).and_then(|info| info.attributes.get(name));
    let declared = attribute.or_else(|| info?.properties.get(name)).map(|schema| Some(*schema));
    declared.or_else(|| slots?.get(name).map(|slot| slot.schema))
}

pub fn declared_names(ev: &Evaluator, entity: Scope, facet: Facet) -> Vec<Text> {
    let (type_name, _) = parts_of(&ev[entity.instance].unit, entity.owner);
    let Some(info) = type_name.and_then(|name| ev.session.catalog.types.get(name)) else { return Vec::new() };
    info.attributes.keys().filter(|_| facet == Facet::Attribute).chain(info.properties.keys()).cloned().collect()
}

/// Whether the entity's type was reported as faulty, so that nothing can be said of it.
pub fn is_broken(ev: &Evaluator, entity: Scope) -> bool {
    let (type_name, _) = parts_of(&ev[entity.instance].unit, entity.owner);
    type_name.is_some_and(|name| !ev.session.catalog.types.contains_key(name))
}

/// The node whose state holds an entity's facts, and the path to them there.
///
/// Nothing for an entity that has no state, or for a counted node of which no instance is picked.
pub fn place_in_state(ev: &Evaluator, entity: Scope) -> Option<(NodeId, Vec<Text>)> {
    let node = entity.node()?;
    let mut path: Vec<Text> = match ev[node].count {
        Some(_) => vec!["instances".into(), entity.copy?.to_string().into()],
        None => Vec::new(),
    };
    match entity.owner {
        Owner::Capability(_, index) => {
            path.extend(["capabilities".into(), ev[node].capabilities.get_index(index as usize)?.0.clone()]);
        }
        Owner::Relationship(_, index) => {
            let name = ev[node].requirements[index as usize].name.clone();
            path.extend([
                "relationships".into(),
                name,
                (rank(ev, node, index) + entity.repeat as usize).to_string().into(),
            ]);
        }
        Owner::Node(_) => {}
        _ => return None,
    }
    Some((node, path))
}

/// A requirement's position among those of its name.
pub fn rank(ev: &Evaluator, node: NodeId, index: u32) -> usize {
    let requirements = &ev[node].requirements;
    requirements[..index as usize].iter().filter(|other| other.name == requirements[index as usize].name).count()
}

/// An entity in the words of a message. Its name is a value, as a call may have computed it.
pub fn described(ev: &Evaluator, entity: Scope) -> Message {
    let unit = &ev[entity.instance].unit;
    match (entity.owner, parts_of(unit, entity.owner).0) {
        (Owner::Node(node), Some(type_name)) => message!("{}, a `{type_name}`,", node.name(unit)),
        (_, Some(type_name)) => message!("`{type_name}`"),
        _ => "a relationship without a type".into(),
    }
}
