//! Gives the types in an earlier IR the `schema` that they lack.
//!
//! Only Heat's own types can get one: such an IR does not tell which properties of a cloud's type may be updated.

use std::sync::Arc;

use super::describe::Builder;
use super::embedded_facts;
use super::facts::TypeFacts;
use crate::base::value::{SchemaId, Text};
use crate::front::hot::schemas::Schemas;
use crate::ir::{Catalog, Node, Program, Schema, Unit};

pub fn migrate(Program { unit, catalog, .. }: &mut Program) {
    let lacking = catalog.types.iter().filter(|(_, info)| info.schema.is_none());
    let known = lacking.filter_map(|(name, _)| Some((name.clone(), embedded_facts(name)?)));
    let mut schemas = Schemas::of(catalog);
    for (name, facts) in Vec::from_iter(known.filter(|(_, facts)| !facts.placeholder)) {
        let nodes = nodes_of_type(unit, &name);
        // The IR may have been compiled against a cloud's own edition of the type.
        let schema = if let Some(kept) = nodes.iter().find_map(|node| node.schema) {
            note_updates(catalog, kept, &facts);
            kept
        } else if nodes.iter().all(|node| has_only_properties_of(node, &facts)) {
            Builder { schemas: &mut schemas, catalog }.properties(&name, &facts)
        } else {
            continue;
        };
        Arc::make_mut(&mut catalog.types[&name]).schema = Some(schema);
    }
}

/// At any depth.
fn nodes_of_type<'u>(unit: &'u Unit, type_name: &Text) -> Vec<&'u Node> {
    let (mut units, mut found) = (vec![unit], Vec::new());
    while let Some(unit) = units.pop() {
        for node in unit.nodes.values().chain(unit.member.as_deref()) {
            units.extend(node.nested.as_deref());
            if node.provider_or_type() == type_name {
                found.push(node);
            }
        }
    }
    found
}

fn has_only_properties_of(node: &Node, facts: &TypeFacts) -> bool {
    node.properties.named().is_none_or(|slots| slots.keys().all(|name| facts.properties.contains_key(name)))
}

/// A damaged IR may name a schema that it does not have.
fn note_updates(catalog: &mut Catalog, id: SchemaId, facts: &TypeFacts) {
    if let Some(Schema { fields: Some(fields), .. }) = catalog.schemas.get_mut(id.0 as usize).map(Arc::make_mut) {
        facts.note_updates(fields);
    }
}
