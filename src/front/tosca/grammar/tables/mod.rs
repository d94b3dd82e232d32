//! The keynames of every entity in every version. All tables can be reached from [`FILE`].
//!
//! A `type` that a refinement may leave out is optional here, and is asked for by the entity's reader.

pub mod definitions;
pub mod orchestration;
pub mod templates;
pub mod types;

use crate::base::versions::tosca::Version;
use crate::base::versions::tosca::Version::{V1_2, V1_3, V2_0};
use crate::syntax::grammar::{Keyname, Shape, key};

pub type Table = crate::syntax::grammar::Table<Version>;

const DESCRIPTION: Keyname<Version> = key("description", Shape::Text);
const METADATA: Keyname<Version> = key("metadata", Shape::Map);
/// TOSCA 2.0 §5.3 allows these two in every entity.
const ANY_DESCRIPTION: Keyname<Version> = DESCRIPTION.since(V2_0).tolerated_until(V1_3);
const ANY_METADATA: Keyname<Version> = METADATA.since(V2_0);

/// TOSCA 1.3 §3.10, 2.0 §6.1.
pub static FILE: Table = Table {
    entity: "a TOSCA file",
    rows: &[
        key("tosca_definitions_version", Shape::Value),
        DESCRIPTION,
        key("metadata", Shape::NameOrMap).until(V1_3),
        ANY_METADATA,
        key("imports", Shape::List).each(&IMPORT),
        key("topology_template", Shape::Map).until(V1_3).elsewhere("service_template").of(&templates::SERVICE),
        key("service_template", Shape::Map).since(V2_0).elsewhere("topology_template").of(&templates::SERVICE),
        key("node_types", Shape::Map).each(&types::NODE_TYPE),
        key("data_types", Shape::Map).each(&types::DATA_TYPE),
        key("capability_types", Shape::Map).each(&types::CAPABILITY_TYPE),
        key("relationship_types", Shape::Map).each(&types::RELATIONSHIP_TYPE),
        key("interface_types", Shape::Map).each(&types::INTERFACE_TYPE),
        key("artifact_types", Shape::Map).each(&types::ARTIFACT_TYPE),
        key("group_types", Shape::Map).each(&types::GROUP_TYPE),
        key("policy_types", Shape::Map).each(&types::POLICY_TYPE),
        key("repositories", Shape::Map).each(&REPOSITORY),
        key("dsl_definitions", Shape::Map),
        key("functions", Shape::Map).since(V2_0).each(&FUNCTION),
        key("profile", Shape::Text).since(V2_0),
        key("namespace", Shape::Text).since(V1_2).until(V1_3),
        key("tosca_default_namespace", Shape::Text).until(Version::V1_0).tolerated_until(V1_3),
        key("template_name", Shape::Name).until(Version::V1_0).tolerated_until(V1_3).elsewhere("metadata"),
        key("template_author", Shape::Name).until(Version::V1_0).tolerated_until(V1_3).elsewhere("metadata"),
        key("template_version", Shape::Name).until(Version::V1_0).tolerated_until(V1_3).elsewhere("metadata"),
    ],
};

/// TOSCA 1.3 §3.6.8, 2.0 §6.8.1.
pub static IMPORT: Table = Table {
    entity: "an import",
    rows: &[
        key("file", Shape::Text).until(V1_3).elsewhere("url").required(),
        key("url", Shape::Text).since(V2_0).elsewhere("file").required_unless("profile"),
        key("profile", Shape::Text).since(V2_0),
        key("repository", Shape::Name),
        key("namespace_prefix", Shape::Name).until(V1_3).elsewhere("namespace"),
        key("namespace", Shape::Name).since(V2_0).elsewhere("namespace_prefix"),
        key("namespace_uri", Shape::Text).until(V1_3),
        ANY_DESCRIPTION,
        ANY_METADATA,
    ],
};

/// TOSCA 1.3 §3.6.6, 2.0 §6.5.
pub static REPOSITORY: Table = Table {
    entity: "a repository",
    rows: &[
        key("url", Shape::Text).required(),
        DESCRIPTION,
        ANY_METADATA,
        key("credential", Shape::Map).until(V1_3).tolerated_until(V2_0),
    ],
};

/// TOSCA 2.0 §10.4.
pub static FUNCTION: Table = Table {
    entity: "a function definition",
    rows: &[key("signatures", Shape::List).required().each(&SIGNATURE), DESCRIPTION, METADATA],
};

pub static SIGNATURE: Table = Table {
    entity: "a signature",
    rows: &[
        key("arguments", Shape::List).each(&definitions::SCHEMA),
        key("optional_arguments", Shape::List).each(&definitions::SCHEMA),
        key("variadic", Shape::Boolean),
        key("result", Shape::NameOrMap).of(&definitions::SCHEMA),
        key("implementation", Shape::NameOrMap).of(&definitions::IMPLEMENTATION),
        DESCRIPTION,
        METADATA,
    ],
};
