//! What types are made of.

use super::templates::NODE_FILTER;
use super::{ANY_DESCRIPTION, ANY_METADATA, DESCRIPTION, METADATA, Table};
use crate::base::versions::tosca::Version;
use crate::base::versions::tosca::Version::{V1_0, V1_2, V1_3, V2_0};
use crate::syntax::grammar::{Keyname, Shape, key};

type Row = Keyname<Version>;

pub(super) const CONSTRAINTS: Row =
    key("constraints", Shape::NamedList).until(V1_3).elsewhere("validation").of(&CONSTRAINT);
pub(super) const VALIDATION: Row = key("validation", Shape::Value).since(V2_0).elsewhere("constraints");
pub(super) const ENTRY_SCHEMA: Row = key("entry_schema", Shape::NameOrMap);
pub(super) const KEY_SCHEMA: Row = key("key_schema", Shape::NameOrMap).since(V1_3).tolerated_until(V1_3);
pub(super) const OPERATIONS: Row = key("operations", Shape::Map).since(V1_3).tolerated_until(V1_3).each(&OPERATION);
pub(super) const NOTIFICATIONS: Row = key("notifications", Shape::Map).since(V1_3).each(&OPERATION);
pub(super) const VALID_SOURCE_TYPES: Row =
    key("valid_source_types", Shape::Names).until(V1_3).elsewhere("valid_source_node_types");
pub(super) const VALID_SOURCE_NODE_TYPES: Row =
    key("valid_source_node_types", Shape::Names).since(V2_0).elsewhere("valid_source_types");
pub(super) const VALID_RELATIONSHIP_TYPES: Row = key("valid_relationship_types", Shape::Names).since(V2_0);
/// TOSCA 2.0 lists it in no table, but has it in the grammar of properties (§9.4) and the rules for parameters (§9.8).
const STATUS: Row = key("status", Shape::Text);
const TYPE: Row = key("type", Shape::Text);

/// Adds the keynames that properties, attributes and parameters share.
macro_rules! value_table {
    ($entity:literal, $($row:expr,)*) => {
        Table {
            entity: $entity,
            rows: &[
                TYPE,
                DESCRIPTION,
                key("default", Shape::Value),
                $($row,)*
                VALIDATION,
                ENTRY_SCHEMA.of(&SCHEMA),
                KEY_SCHEMA.of(&SCHEMA),
            ],
        }
    };
}

/// TOSCA 1.3 §3.6.10, 2.0 §9.4.
pub static PROPERTY: Table = value_table! {
    "a property definition",
    key("required", Shape::Boolean),
    key("value", Shape::Value).since(V1_3).tolerated_until(V1_3),
    CONSTRAINTS,
    METADATA.since(V1_2).tolerated_until(V1_3),
    key("external-schema", Shape::Text).since(V1_2).until(V1_3),
    STATUS,
};

/// TOSCA 1.3 §3.6.12, 2.0 §9.6.
pub static ATTRIBUTE: Table = value_table! {
    "an attribute definition",
    METADATA.since(V2_0).tolerated_until(V1_3),
    STATUS.until(V1_3).tolerated_until(V2_0),
};

/// TOSCA 1.3 §3.6.14, 2.0 §9.8.
pub static PARAMETER: Table = value_table! {
    "a parameter definition",
    key("required", Shape::Boolean),
    key("value", Shape::Value),
    CONSTRAINTS,
    key("mapping", Shape::List).since(V2_0),
    METADATA.since(V1_2).tolerated_until(V1_3),
    key("external-schema", Shape::Text).since(V1_2).until(V1_3),
    STATUS,
};

/// TOSCA 1.3 §3.6.9, 2.0 §9.3.
pub static SCHEMA: Table = Table {
    entity: "a schema",
    rows: &[TYPE, DESCRIPTION, CONSTRAINTS, VALIDATION, ENTRY_SCHEMA.of(&SCHEMA), KEY_SCHEMA.of(&SCHEMA), ANY_METADATA],
};

/// TOSCA 1.3 §3.6.3.
pub static CONSTRAINT: Table = Table {
    entity: "a constraint",
    rows: &[
        key("equal", Shape::Value),
        key("greater_than", Shape::NameOrMap),
        key("greater_or_equal", Shape::NameOrMap),
        key("less_than", Shape::NameOrMap),
        key("less_or_equal", Shape::NameOrMap),
        key("in_range", Shape::List),
        key("valid_values", Shape::List),
        key("length", Shape::Integer),
        key("min_length", Shape::Integer),
        key("max_length", Shape::Integer),
        key("pattern", Shape::Name),
        key("schema", Shape::Value).since(V1_2),
    ],
};

/// TOSCA 1.3 §3.7.2, 2.0 §8.2.
pub static CAPABILITY: Table = Table {
    entity: "a capability definition",
    rows: &[
        TYPE,
        DESCRIPTION,
        key("properties", Shape::Map).each(&PROPERTY),
        key("attributes", Shape::Map).each(&ATTRIBUTE),
        VALID_SOURCE_TYPES,
        VALID_SOURCE_NODE_TYPES,
        VALID_RELATIONSHIP_TYPES,
        key("occurrences", Shape::List).until(V1_3),
        ANY_METADATA,
    ],
};

/// TOSCA 1.3 §3.7.3, 2.0 §8.4.
pub static REQUIREMENT: Table = Table {
    entity: "a requirement definition",
    rows: &[
        key("capability", Shape::Text),
        key("node", Shape::Text),
        key("relationship", Shape::NameOrMap).of(&RELATIONSHIP),
        key("occurrences", Shape::List).until(V1_3).elsewhere("count_range"),
        key("occurences", Shape::List).slip_for("occurrences", V1_0, V1_3),
        key("count_range", Shape::List).since(V2_0).elsewhere("occurrences"),
        key("node_filter", Shape::Map).since(V2_0).tolerated_until(V1_3).of(&NODE_FILTER),
        ANY_DESCRIPTION,
        ANY_METADATA,
    ],
};

/// What a dialect may have beside the `NAME: TYPE` of a requirement definition.
pub static FLAT_REQUIREMENT: Table = Table {
    entity: "a requirement definition",
    rows: &[
        key("type", Shape::Name).read_as("relationship"),
        key("relationship", Shape::Name),
        key("relationship_type", Shape::Name).read_as("relationship"),
        key("capability", Shape::Name).read_as("capability_name"),
        key("node", Shape::Name),
        key("occurrences", Shape::List),
        key("node_filter", Shape::Map).of(&NODE_FILTER),
        DESCRIPTION,
    ],
};

pub static RELATIONSHIP: Table = Table {
    entity: "a relationship definition",
    rows: &[
        TYPE,
        key("interfaces", Shape::Map).each(&INTERFACE),
        key("properties", Shape::Map).since(V2_0).tolerated_until(V1_3).each(&PROPERTY),
        key("attributes", Shape::Map).since(V2_0).each(&ATTRIBUTE),
        ANY_DESCRIPTION,
        ANY_METADATA,
    ],
};

/// TOSCA 1.3 §3.6.20, 2.0 §11.2. In 1.x, any other key names an operation.
pub static INTERFACE: Table = Table {
    entity: "an interface definition",
    rows: &[TYPE, key("inputs", Shape::Map).each(&PARAMETER), OPERATIONS, NOTIFICATIONS, DESCRIPTION, ANY_METADATA],
};

/// TOSCA 1.3 §3.6.17 and §3.6.19, 2.0 §11.4 to §11.7.
pub static OPERATION: Table = Table {
    entity: "an operation",
    rows: &[
        key("implementation", Shape::NameOrMap).of(&IMPLEMENTATION),
        key("inputs", Shape::Map).each(&PARAMETER),
        key("outputs", Shape::Map).since(V1_3).tolerated_until(V1_3).each(&PARAMETER),
        DESCRIPTION,
        ANY_METADATA,
    ],
};

/// TOSCA 1.3 §3.6.16, 2.0 §11.8.
pub static IMPLEMENTATION: Table = Table {
    entity: "an implementation",
    rows: &[
        key("primary", Shape::NameOrMap).of(&ARTIFACT),
        key("dependencies", Shape::List).each(&ARTIFACT),
        key("timeout", Shape::Integer).since(V1_2).until(V1_3).tolerated_until(V2_0),
        key("operation_host", Shape::Text).since(V1_2).until(V1_3),
        ANY_DESCRIPTION,
        ANY_METADATA,
    ],
};

/// TOSCA 1.3 §3.6.7, 2.0 §12.2.
pub static ARTIFACT: Table = Table {
    entity: "an artifact",
    rows: &[
        TYPE,
        key("file", Shape::Text),
        key("repository", Shape::Name),
        DESCRIPTION,
        key("deploy_path", Shape::Text).until(V1_3).tolerated_until(V2_0),
        key("artifact_version", Shape::Name).since(V1_3).tolerated_until(V1_3),
        key("version", Shape::Name).slip_for("artifact_version", V1_0, V2_0),
        key("checksum", Shape::Name).since(V1_3).tolerated_until(V1_3),
        key("checksum_algorithm", Shape::Text).since(V1_3).tolerated_until(V1_3),
        key("properties", Shape::Map).since(V1_3).tolerated_until(V1_3),
        ANY_METADATA,
    ],
};
