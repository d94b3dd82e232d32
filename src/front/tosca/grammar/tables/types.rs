//! The eight kinds of type.

use super::definitions::{
    ARTIFACT, ATTRIBUTE, CAPABILITY, CONSTRAINTS, ENTRY_SCHEMA, INTERFACE, KEY_SCHEMA, NOTIFICATIONS, OPERATIONS,
    PARAMETER, PROPERTY, REQUIREMENT, SCHEMA, VALID_RELATIONSHIP_TYPES, VALID_SOURCE_NODE_TYPES, VALID_SOURCE_TYPES,
    VALIDATION,
};
use super::orchestration::TRIGGER;
use super::{DESCRIPTION, METADATA, Table};
use crate::base::versions::tosca::Version::{V1_1, V1_2, V1_3, V2_0};
use crate::syntax::grammar::{Shape, key};

/// Puts the keynames that all types share first (TOSCA 1.3 §3.7.1, 2.0 §6.4.1).
macro_rules! type_table {
    ($entity:literal, $($row:expr,)*) => {
        Table {
            entity: $entity,
            rows: &[key("derived_from", Shape::Text), $($row,)* DESCRIPTION, key("version", Shape::Name), METADATA],
        }
    };
}

/// TOSCA 1.3 §3.7.4, 2.0 §12.1.
pub static ARTIFACT_TYPE: Table = type_table! {
    "an artifact type",
    key("mime_type", Shape::Text),
    key("file_ext", Shape::Names),
    key("properties", Shape::Map).each(&PROPERTY),
};

/// TOSCA 1.3 §3.7.7, 2.0 §8.1.
pub static CAPABILITY_TYPE: Table = type_table! {
    "a capability type",
    key("properties", Shape::Map).each(&PROPERTY),
    key("attributes", Shape::Map).each(&ATTRIBUTE),
    VALID_SOURCE_TYPES,
    VALID_SOURCE_NODE_TYPES,
    VALID_RELATIONSHIP_TYPES,
};

/// TOSCA 1.3 §3.7.6, 2.0 §9.2 and §9.1.2.2.
pub static DATA_TYPE: Table = type_table! {
    "a data type",
    key("properties", Shape::Map).each(&PROPERTY),
    CONSTRAINTS,
    VALIDATION,
    ENTRY_SCHEMA.since(V1_3).tolerated_until(V1_3).of(&SCHEMA),
    KEY_SCHEMA.of(&SCHEMA),
    key("data_type", Shape::Text).since(V2_0),
    key("units", Shape::Map).since(V2_0),
    key("canonical_unit", Shape::Name).since(V2_0),
    key("prefixes", Shape::Map).since(V2_0),
};

/// TOSCA 1.3 §3.7.11, 2.0 §16.1.
pub static GROUP_TYPE: Table = type_table! {
    "a group type",
    key("properties", Shape::Map).each(&PROPERTY),
    key("attributes", Shape::Map).since(V1_1).each(&ATTRIBUTE),
    key("members", Shape::Names),
    key("interfaces", Shape::Map).until(V1_2).tolerated_until(V1_3).each(&INTERFACE),
    key("capabilities", Shape::Map).since(V1_1).until(V1_2).each(&CAPABILITY),
    key("requirements", Shape::NamedList).since(V1_1).until(V1_2).each(&REQUIREMENT),
};

/// TOSCA 1.3 §3.7.5, 2.0 §11.1. In 1.x, any other key names an operation.
pub static INTERFACE_TYPE: Table = type_table! {
    "an interface type",
    key("inputs", Shape::Map).each(&PARAMETER),
    OPERATIONS,
    NOTIFICATIONS,
};

/// TOSCA 1.3 §3.7.9, 2.0 §7.1.
pub static NODE_TYPE: Table = type_table! {
    "a node type",
    key("properties", Shape::Map).each(&PROPERTY),
    key("attributes", Shape::Map).each(&ATTRIBUTE),
    key("capabilities", Shape::Map).each(&CAPABILITY),
    key("requirements", Shape::NamedList).each(&REQUIREMENT),
    key("interfaces", Shape::Map).each(&INTERFACE),
    key("artifacts", Shape::Map).each(&ARTIFACT),
};

/// TOSCA 1.3 §3.7.12, 2.0 §16.3.
pub static POLICY_TYPE: Table = type_table! {
    "a policy type",
    key("properties", Shape::Map).each(&PROPERTY),
    key("targets", Shape::Names),
    key("triggers", Shape::Map).since(V1_1).tolerated_until(V1_3).each(&TRIGGER),
};

/// TOSCA 1.3 §3.7.10, 2.0 §7.3.
pub static RELATIONSHIP_TYPE: Table = type_table! {
    "a relationship type",
    key("properties", Shape::Map).each(&PROPERTY),
    key("attributes", Shape::Map).each(&ATTRIBUTE),
    key("interfaces", Shape::Map).each(&INTERFACE),
    key("valid_target_types", Shape::Names).until(V1_3).elsewhere("valid_capability_types"),
    key("valid_capability_types", Shape::Names).since(V2_0).elsewhere("valid_target_types"),
    key("valid_target_node_types", Shape::Names).since(V2_0),
    key("valid_source_node_types", Shape::Names).since(V2_0),
};
