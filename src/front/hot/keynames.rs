//! The keynames of templates and environments, by the HOT specification and as Heat 27 checks them.

use super::Version::{self, Newton, Ocata, Queens};
use crate::syntax::grammar::{Shape, Table, key};

pub static TEMPLATE: Table<Version> = Table {
    entity: "a template",
    rows: &[
        key("heat_template_version", Shape::Value).required(),
        key("description", Shape::Value),
        key("parameter_groups", Shape::List).each(&PARAMETER_GROUP),
        key("parameters", Shape::Map).each(&PARAMETER),
        key("conditions", Shape::Map).since(Newton),
        key("resources", Shape::Map).each(&RESOURCE),
        key("outputs", Shape::Map).each(&OUTPUT),
    ],
};

pub static PARAMETER_GROUP: Table<Version> = Table {
    entity: "a parameter group",
    rows: &[key("label", Shape::Value), key("description", Shape::Value), key("parameters", Shape::List).required()],
};

pub static PARAMETER: Table<Version> = Table {
    entity: "a parameter",
    rows: &[
        key("type", Shape::Name).required(),
        key("label", Shape::Value),
        key("description", Shape::Value),
        key("default", Shape::Value),
        key("hidden", Shape::Value),
        key("constraints", Shape::List).each(&CONSTRAINT),
        key("immutable", Shape::Value),
        key("tags", Shape::List).since(Queens),
        // Heat takes this one and ignores it.
        key("schema", Shape::Value),
    ],
};

pub static CONSTRAINT: Table<Version> = Table {
    entity: "a constraint",
    rows: &[
        key("modulo", Shape::Map).since(Ocata).of(&MODULO),
        key("range", Shape::Map).of(&BOUNDS),
        key("length", Shape::Map).of(&BOUNDS),
        key("allowed_values", Shape::List),
        key("allowed_pattern", Shape::Text),
        key("custom_constraint", Shape::Name),
        key("description", Shape::Value),
    ],
};

pub static BOUNDS: Table<Version> = Table {
    entity: "a `range` or `length`",
    rows: &[key("min", Shape::Name).required_unless("max"), key("max", Shape::Name)],
};

pub static MODULO: Table<Version> =
    Table { entity: "a `modulo`", rows: &[key("step", Shape::Name).required(), key("offset", Shape::Name).required()] };

pub static RESOURCE: Table<Version> = Table {
    entity: "a resource",
    rows: &[
        key("type", Shape::Text).required(),
        key("description", Shape::Text),
        key("properties", Shape::Map),
        key("metadata", Shape::Map),
        key("depends_on", Shape::NameOrList),
        key("update_policy", Shape::Map),
        key("deletion_policy", Shape::NameOrMap),
        key("external_id", Shape::NameOrMap).since(Newton),
        key("condition", Shape::NameOrMap).since(Newton),
    ],
};

pub static OUTPUT: Table<Version> = Table {
    entity: "an output",
    rows: &[
        key("description", Shape::Value),
        key("value", Shape::Value).required(),
        key("condition", Shape::NameOrMap).since(Newton),
    ],
};

/// An environment has no version of its own.
pub static ENVIRONMENT: Table<Version> = Table {
    entity: "an environment",
    rows: &[
        key("parameters", Shape::Map),
        key("parameter_defaults", Shape::Map),
        key("parameter_merge_strategies", Shape::Map),
        key("resource_registry", Shape::Map),
        key("encrypted_param_names", Shape::Names),
        key("event_sinks", Shape::List).each(&EVENT_SINK),
    ],
};

pub static EVENT_SINK: Table<Version> = Table {
    entity: "an event sink",
    rows: &[key("type", Shape::Text).required(), key("target", Shape::Name).required(), key("ttl", Shape::Value)],
};
