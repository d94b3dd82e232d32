//! A service, and the templates in it.

use super::definitions::{ARTIFACT, NOTIFICATIONS, OPERATIONS, PARAMETER};
use super::orchestration::{GROUP, POLICY, WORKFLOW};
use super::{ANY_DESCRIPTION, ANY_METADATA, DESCRIPTION, FUNCTION, METADATA, Table};
use crate::base::versions::tosca::Version::{V1_1, V1_2, V1_3, V2_0};
use crate::syntax::grammar::{Shape, key};

/// TOSCA 1.3 §3.9, 2.0 §6.9.
pub static SERVICE: Table = Table {
    entity: "a service template",
    rows: &[
        key("inputs", Shape::Map).each(&PARAMETER),
        key("node_templates", Shape::Map).until(V1_3).each(&NODE_TEMPLATE),
        key("node_templates", Shape::Map).since(V2_0).required().each(&NODE_TEMPLATE),
        key("relationship_templates", Shape::Map).each(&RELATIONSHIP_TEMPLATE),
        key("outputs", Shape::Map).each(&PARAMETER),
        key("groups", Shape::Map).each(&GROUP),
        key("policies", Shape::NamedList).each(&POLICY),
        key("workflows", Shape::Map).since(V1_1).each(&WORKFLOW),
        key("substitution_mappings", Shape::Map).of(&MAPPINGS),
        key("functions", Shape::Map).since(V2_0).each(&FUNCTION),
        DESCRIPTION,
        METADATA.since(V2_0),
    ],
};

/// TOSCA 1.3 §3.8.3, 2.0 §7.2.
pub static NODE_TEMPLATE: Table = Table {
    entity: "a node template",
    rows: &[
        key("type", Shape::Text).required_unless("copy"),
        key("properties", Shape::Map),
        key("attributes", Shape::Map),
        key("requirements", Shape::NamedList).each(&REQUIREMENT_ASSIGNMENT),
        key("capabilities", Shape::Map).each(&CAPABILITY_ASSIGNMENT),
        key("interfaces", Shape::Map).each(&INTERFACE_ASSIGNMENT),
        key("artifacts", Shape::Map).each(&ARTIFACT),
        key("directives", Shape::Names),
        key("node_filter", Shape::Map).of(&NODE_FILTER),
        key("copy", Shape::Name),
        key("count", Shape::Value).since(V2_0).elsewhere("instance_count"),
        // TOSCA 1.3 §2.20.
        key("instance_count", Shape::Value).since(V1_3).until(V1_3).elsewhere("count"),
        key("occurrences", Shape::List).since(V1_3).until(V1_3),
        DESCRIPTION,
        METADATA.since(V1_1).tolerated_until(V1_3),
    ],
};

/// TOSCA 1.3 §3.8.4, 2.0 §7.4.
pub static RELATIONSHIP_TEMPLATE: Table = Table {
    entity: "a relationship template",
    rows: &[
        key("type", Shape::Text).required_unless("copy"),
        key("properties", Shape::Map),
        key("attributes", Shape::Map),
        key("interfaces", Shape::Map).each(&INTERFACE_ASSIGNMENT),
        key("copy", Shape::Name),
        DESCRIPTION,
        METADATA.since(V1_1).tolerated_until(V1_3),
    ],
};

/// TOSCA 1.3 §3.8.1, 2.0 §8.3.
pub static CAPABILITY_ASSIGNMENT: Table = Table {
    entity: "a capability assignment",
    rows: &[
        key("properties", Shape::Map),
        key("attributes", Shape::Map),
        key("occurrences", Shape::Value).since(V1_3).until(V1_3),
        key("directives", Shape::Names).since(V2_0),
        ANY_DESCRIPTION,
        ANY_METADATA,
    ],
};

/// TOSCA 1.3 §3.8.2, 2.0 §8.5.
pub static REQUIREMENT_ASSIGNMENT: Table = Table {
    entity: "a requirement assignment",
    rows: &[
        key("node", Shape::Name).until(V1_3),
        key("node", Shape::NameOrList).since(V2_0),
        key("capability", Shape::Name),
        key("relationship", Shape::NameOrMap).of(&RELATIONSHIP_ASSIGNMENT),
        key("node_filter", Shape::Map).of(&NODE_FILTER),
        key("occurrences", Shape::Value).since(V1_3).until(V1_3).tolerated_until(V1_3),
        key("count", Shape::Value).since(V2_0),
        key("allocation", Shape::Map).since(V2_0),
        key("directives", Shape::Names).since(V2_0),
        key("optional", Shape::Boolean).since(V2_0),
        ANY_DESCRIPTION,
        ANY_METADATA,
    ],
};

pub static RELATIONSHIP_ASSIGNMENT: Table = Table {
    entity: "a relationship assignment",
    rows: &[
        key("type", Shape::Name),
        key("properties", Shape::Map),
        key("attributes", Shape::Map).since(V2_0).tolerated_until(V1_3),
        key("interfaces", Shape::Map).each(&INTERFACE_ASSIGNMENT),
        ANY_DESCRIPTION,
        ANY_METADATA,
    ],
};

/// TOSCA 1.3 §3.6.20, 2.0 §11.3. In 1.x, any other key names an operation.
pub static INTERFACE_ASSIGNMENT: Table = Table {
    entity: "an interface assignment",
    rows: &[
        key("inputs", Shape::Map),
        OPERATIONS,
        NOTIFICATIONS,
        key("type", Shape::Text).until(V1_3),
        ANY_DESCRIPTION,
        ANY_METADATA,
    ],
};

/// TOSCA 1.3 §3.6.5. In 2.0 a filter is a call, which has no keynames.
pub static NODE_FILTER: Table = Table {
    entity: "a node filter",
    rows: &[
        key("properties", Shape::ListOrMap).until(V1_3),
        key("capabilities", Shape::ListOrMap).until(V1_3).each(&CAPABILITY_FILTER),
    ],
};

pub static CAPABILITY_FILTER: Table =
    Table { entity: "a capability filter", rows: &[key("properties", Shape::ListOrMap).until(V1_3)] };

/// TOSCA 1.3 §3.8.13, 2.0 §15.1.
pub static MAPPINGS: Table = Table {
    entity: "a substitution mapping",
    rows: &[
        key("node_type", Shape::Text).required(),
        key("substitution_filter", Shape::Map).since(V1_3).tolerated_until(V1_3).of(&NODE_FILTER),
        key("properties", Shape::Map).since(V1_2).tolerated_until(V1_3),
        key("attributes", Shape::Map).since(V1_3).tolerated_until(V1_3),
        key("capabilities", Shape::Map),
        key("requirements", Shape::ListOrMap),
        key("interfaces", Shape::Map).since(V1_2),
        ANY_DESCRIPTION,
        ANY_METADATA,
    ],
};
