//! Groups, policies and workflows.

use super::definitions::{IMPLEMENTATION, PARAMETER};
use super::templates::INTERFACE_ASSIGNMENT;
use super::{ANY_DESCRIPTION, ANY_METADATA, DESCRIPTION, METADATA, Table};
use crate::base::versions::tosca::Version::{V1_1, V1_2, V1_3, V2_0};
use crate::syntax::grammar::{Shape, key};

/// TOSCA 1.3 §3.8.5, 2.0 §16.2.
pub static GROUP: Table = Table {
    entity: "a group",
    rows: &[
        key("type", Shape::Text).required(),
        key("members", Shape::Names),
        key("properties", Shape::Map),
        key("attributes", Shape::Map).since(V1_3),
        key("interfaces", Shape::Map).until(V1_2).tolerated_until(V1_3).each(&INTERFACE_ASSIGNMENT),
        DESCRIPTION,
        METADATA.since(V1_1).tolerated_until(V1_3),
    ],
};

/// TOSCA 1.3 §3.8.6, 2.0 §16.4.
pub static POLICY: Table = Table {
    entity: "a policy",
    rows: &[
        key("type", Shape::Text).required(),
        key("targets", Shape::Names),
        key("properties", Shape::Map),
        key("triggers", Shape::Map).since(V1_1).tolerated_until(V1_3).each(&TRIGGER),
        DESCRIPTION,
        METADATA.since(V1_1).tolerated_until(V1_3),
    ],
};

/// TOSCA 1.3 §3.6.22, 2.0 §16.5.
pub static TRIGGER: Table = Table {
    entity: "a trigger",
    rows: &[
        key("event", Shape::NameOrMap).until(V1_2),
        key("event", Shape::Name).since(V1_3).required_unless("event_type"),
        key("event_type", Shape::NameOrMap).until(V1_2).tolerated_until(V1_3),
        key("condition", Shape::Value),
        key("action", Shape::Value).until(V1_2).required(),
        key("action", Shape::NamedList).since(V1_3).required().of(&ACTIVITY),
        DESCRIPTION,
        ANY_METADATA,
        key("schedule", Shape::Map).until(V1_3),
        key("target_filter", Shape::Map).until(V1_3).of(&EVENT_FILTER),
        key("constraint", Shape::Value).until(V1_3),
        key("period", Shape::Name).until(V1_3),
        key("evaluations", Shape::Integer).until(V1_3),
        key("method", Shape::Text).until(V1_3),
    ],
};

/// TOSCA 1.3 §3.6.21.
pub static EVENT_FILTER: Table = Table {
    entity: "an event filter",
    rows: &[key("node", Shape::Name), key("requirement", Shape::Name), key("capability", Shape::Name)],
};

/// TOSCA 1.3 §3.8.7, 2.0 §13.2.
pub static WORKFLOW: Table = Table {
    entity: "a workflow",
    rows: &[
        key("inputs", Shape::Map).each(&PARAMETER),
        key("steps", Shape::Map).each(&STEP),
        key("preconditions", Shape::List).until(V1_3).elsewhere("precondition").each(&PRECONDITION),
        key("precondition", Shape::Value).since(V2_0).elsewhere("preconditions"),
        key("implementation", Shape::NameOrMap).since(V1_3).of(&IMPLEMENTATION),
        key("outputs", Shape::Map).since(V1_3),
        DESCRIPTION,
        METADATA,
    ],
};

/// TOSCA 1.3 §3.6.26.
pub static PRECONDITION: Table = Table {
    entity: "a precondition",
    rows: &[
        key("target", Shape::Name).required(),
        key("target_relationship", Shape::Name),
        key("condition", Shape::List),
    ],
};

/// TOSCA 1.3 §3.6.27, 2.0 §13.2.2.
pub static STEP: Table = Table {
    entity: "a step",
    rows: &[
        key("target", Shape::Name).required(),
        key("activities", Shape::NamedList).required().of(&ACTIVITY),
        key("on_success", Shape::NameOrList),
        key("on_failure", Shape::NameOrList),
        key("target_relationship", Shape::Name),
        key("operation_host", Shape::Text).until(V1_3),
        key("filter", Shape::ListOrMap),
        ANY_DESCRIPTION,
        ANY_METADATA,
    ],
};

/// One that only inlines workflows, where a dialect lets that go without a target.
pub static INLINING_STEP: Table = Table {
    entity: "a step",
    rows: &[
        key("activities", Shape::NamedListOrMap).required().of(&ACTIVITY),
        key("on_success", Shape::NameOrList),
        key("on_failure", Shape::NameOrList),
        key("on_cancel", Shape::NameOrList),
        ANY_DESCRIPTION,
    ],
};

/// TOSCA 1.3 §3.6.23, 2.0 §13.2.3.
pub static ACTIVITY: Table = Table {
    entity: "an activity",
    rows: &[
        key("call_operation", Shape::NameOrMap).of(&OPERATION_CALL),
        key("set_state", Shape::Name),
        key("delegate", Shape::NameOrMap).of(&WORKFLOW_CALL),
        key("inline", Shape::NameOrMap).of(&WORKFLOW_CALL),
    ],
};

pub static OPERATION_CALL: Table = Table {
    entity: "a call of an operation",
    rows: &[key("operation", Shape::Name).required(), key("inputs", Shape::Map)],
};

pub static WORKFLOW_CALL: Table = Table {
    entity: "a call of a workflow",
    rows: &[key("workflow", Shape::Name).required(), key("inputs", Shape::Map)],
};
