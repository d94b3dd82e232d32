//! Lets the nodes of a type share the parts that are the same in each: mostly what their type gives them by default.

use std::mem::discriminant;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Capability, Expr, Named, Node, Relationship, Slot};
use crate::base::thin::Thin;
use crate::base::value::{Text, Value};

/// The parts that were seen last, by the name of their owner's type.
#[derive(Default)]
pub struct Likeness {
    attributes: FxHashMap<Text, Thin<Named<Slot>>>,
    capabilities: FxHashMap<Text, Thin<Named<Capability>>>,
    relationships: FxHashMap<Text, Arc<Relationship>>,
}

impl Likeness {
    pub fn share(&mut self, node: &mut Node) {
        if !node.attributes.is_empty() {
            share(&mut self.attributes, &node.type_name, &mut node.attributes, |a, b| {
                a.is_same(b) || are_same_slots(a, b)
            });
        }
        if !node.capabilities.is_empty() {
            let are_same =
                |a: &Thin<Named<Capability>>, b: &Thin<_>| a.is_same(b) || are_same(a, b, is_same_capability);
            share(&mut self.capabilities, &node.type_name, &mut node.capabilities, are_same);
        }
        // Requirements that are shared already would have to be copied for this.
        let own = node.requirements.own_mut().into_iter().flatten();
        for relationship in own.map(|requirement| &mut requirement.relationship) {
            let type_name = relationship.type_name.clone().unwrap_or_default();
            share(&mut self.relationships, &type_name, relationship, |a, b| is_same_relationship(a, b));
        }
    }
}

fn share<T: Clone>(last: &mut FxHashMap<Text, T>, type_name: &Text, part: &mut T, is_same: impl Fn(&T, &T) -> bool) {
    match last.get(type_name) {
        Some(earlier) if is_same(earlier, part) => part.clone_from(earlier),
        _ => drop(last.insert(type_name.clone(), part.clone())),
    }
}

fn are_same<T>(one: &Named<T>, other: &Named<T>, is_same: impl Fn(&T, &T) -> bool) -> bool {
    one.len() == other.len() && one.iter().zip(other).all(|(one, other)| one.0 == other.0 && is_same(one.1, other.1))
}

/// No call is the same as another, as its address is its identity.
fn are_same_slots(one: &Named<Slot>, other: &Named<Slot>) -> bool {
    are_same(one, other, |Slot { expr, schema, at, required }, other| {
        matches!((expr, &other.expr), (Expr::Const(one), Expr::Const(other)) if is_same_value(one, other))
            && (*schema, *at, *required) == (other.schema, other.at, other.required)
    })
}

/// Equality would pass over a text's type, a quantity's units and the order of a map.
fn is_same_value(one: &Value, other: &Value) -> bool {
    match (one, other) {
        (Value::Quantity(one), Value::Quantity(other)) => {
            Value::from(one.magnitude) == Value::from(other.magnitude)
                && (&one.unit, &one.units) == (&other.unit, &other.units)
        }
        (Value::List(_), Value::List(_)) | (Value::Map(_), Value::Map(_)) if one.parts().next().is_some() => {
            one.address() == other.address()
        }
        _ => discriminant(one) == discriminant(other) && one == other,
    }
}

fn is_same_capability(one: &Capability, other: &Capability) -> bool {
    let Capability {
        type_name,
        properties,
        attributes,
        directives,
        valid_source_types,
        valid_relationship_types,
        occurrences,
        details,
    } = one;
    *type_name == other.type_name
        && are_same_slots(properties, &other.properties)
        && are_same_slots(attributes, &other.attributes)
        && *directives == other.directives
        && *valid_source_types == other.valid_source_types
        && *valid_relationship_types == other.valid_relationship_types
        && *occurrences == other.occurrences
        && details.is_none()
        && other.details.is_none()
}

/// Only a plain one is the same as another: one that has no more than a type and constants.
fn is_same_relationship(one: &Relationship, other: &Relationship) -> bool {
    let is_plain = |relationship: &Relationship| {
        let Relationship {
            type_name: _,
            properties: _,
            attributes: _,
            template,
            description,
            metadata,
            interfaces,
            artifacts,
        } = relationship;
        template.is_none()
            && description.is_none()
            && metadata.is_none()
            && interfaces.is_empty()
            && artifacts.is_none()
    };
    is_plain(one)
        && is_plain(other)
        && one.type_name == other.type_name
        && are_same_slots(&one.properties, &other.properties)
        && are_same_slots(&one.attributes, &other.attributes)
}
