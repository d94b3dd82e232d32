//! TOSCA as OASIS specifies it.
//!
//! It forgives a leniency in the versions that have no rule against it. It refuses in 2.0 what only files of 1.x rely on.

use std::ops::RangeInclusive;

use super::keynames::Keynames;
use super::normative::BuiltIn;
use super::{Dialect, Standing};
use crate::base::diag::{Habits, Leniency};
use crate::front::tosca::Version::{self, V1_0, V1_1, V1_2, V1_3, V2_0};

pub static STANDARD: Dialect = Dialect {
    name: "standard",
    orchestrator: "TOSCA",
    versions: &[
        (V1_0.name(), V1_0),
        (V1_1.name(), V1_1),
        (V1_2.name(), V1_2),
        (V1_3.name(), V1_3),
        (V2_0.name(), V2_0),
        // A version may also be named by its namespace (1.3 §3.1).
        ("http://docs.oasis-open.org/tosca/ns/simple/yaml/1.0", V1_0),
        ("http://docs.oasis-open.org/tosca/ns/simple/yaml/1.1", V1_1),
        ("http://docs.oasis-open.org/tosca/ns/simple/yaml/1.2", V1_2),
        ("http://docs.oasis-open.org/tosca/ns/simple/yaml/1.3", V1_3),
        ("http://docs.oasis-open.org/tosca/ns/simple/yaml/2.0", V2_0),
    ],
    signs: &[],
    types: BUILT_IN,
    catalogues: &[],
    keynames: Keynames::NONE,
    functions: &[],
    habits: Habits::NONE,
};

pub(super) const BUILT_IN: BuiltIn =
    BuiltIn { layers: &[TYPES], profiles: &[], version: None, borrowed: &[TYPES, NON_NORMATIVE], archive: None };

pub(super) const TYPES: &str = include_str!("standard.yaml");

type Rules = &'static [(Leniency, RangeInclusive<Version>)];

/// What is correct in some versions, and so is not reported.
const FORGIVEN: Rules = &[
    (Leniency::NamedImport, V1_0..=V1_2),
    (Leniency::RequiredMadeOptional, V1_0..=V1_2),
    (Leniency::UnanchoredDefinition, V1_0..=V1_3),
    (Leniency::UnknownDirective, V1_0..=V1_3),
    (Leniency::ChangedOutputMapping, V1_0..=V1_3),
    (Leniency::ChangedTrigger, V1_0..=V1_3),
    (Leniency::AddedDefinition, V1_0..=V1_3),
    (Leniency::WidenedTypeList, V1_0..=V1_3),
    (Leniency::RepeatedRequirement, V1_0..=V1_3),
    (Leniency::ShadowedPrimitive, V1_0..=V1_3),
    (Leniency::EmptyDataType, V1_0..=V1_3),
    (Leniency::KeyIsNoString, V1_0..=V1_3),
    (Leniency::CapitalBoolean, V1_0..=V1_3),
    (Leniency::TaggedScalar, V1_0..=V1_3),
    (Leniency::UnquotedVersion, V1_0..=V1_3),
    (Leniency::MappingInInterfaceType, V1_0..=V1_3),
    (Leniency::ChecksumWithoutAlgorithm, V1_0..=V1_3),
    // The examples of 1.x give `dependency` any relationship.
    (Leniency::UnrelatedAssignment, V1_0..=V1_3),
    (Leniency::MalformedTemplateVersion, V2_0..=V2_0),
    (Leniency::UnknownStatus, V2_0..=V2_0),
];

/// What is an error in some versions, even without `--strict`.
const REFUSED: Rules = &[
    (Leniency::UnrelatedType, V2_0..=V2_0),
    (Leniency::ChangedFixedValue, V2_0..=V2_0),
    (Leniency::RequirementWithoutCapability, V2_0..=V2_0),
    (Leniency::UntypedSchema, V2_0..=V2_0),
    (Leniency::NullForDefault, V2_0..=V2_0),
    (Leniency::UntypedInterface, V2_0..=V2_0),
    (Leniency::UndeclaredOperation, V2_0..=V2_0),
    (Leniency::OutputToUnknownAttribute, V2_0..=V2_0),
    (Leniency::UnfitTarget, V2_0..=V2_0),
    (Leniency::UnfitMember, V2_0..=V2_0),
    (Leniency::UndeclaredMapping, V2_0..=V2_0),
    (Leniency::MalformedRequirementMapping, V2_0..=V2_0),
];

pub(super) fn standing(leniency: Leniency, version: Version) -> Standing {
    let applies = |(other, versions): &(_, RangeInclusive<_>)| *other == leniency && versions.contains(&version);
    if FORGIVEN.iter().any(applies) {
        Standing::Forgiven
    } else if leniency.needs_dialect() || REFUSED.iter().any(applies) {
        Standing::Refused
    } else {
        Standing::Tolerated
    }
}

/// Simple Profile 1.3, section 9.
const NON_NORMATIVE: &str = "\
artifact_types:
  tosca.artifacts.Deployment.Image.Container.Docker: {derived_from: tosca.artifacts.Deployment.Image}
  tosca.artifacts.Deployment.Image.VM.ISO:
    {derived_from: tosca.artifacts.Deployment.Image.VM, mime_type: application/octet-stream, file_ext: [iso]}
  tosca.artifacts.Deployment.Image.VM.QCOW2:
    {derived_from: tosca.artifacts.Deployment.Image.VM, mime_type: application/octet-stream, file_ext: [qcow2]}
  tosca.artifacts.template.Jinja2: {derived_from: tosca.artifacts.template}
  tosca.artifacts.template.Twig: {derived_from: tosca.artifacts.template}
capability_types:
  tosca.capabilities.Container.Docker:
    derived_from: tosca.capabilities.Container
    properties:
      version: {type: list, entry_schema: version, required: false}
      publish_all: {type: boolean, required: false, default: false}
      publish_ports: {type: list, entry_schema: tosca.datatypes.network.PortSpec, required: false}
      expose_ports: {type: list, entry_schema: tosca.datatypes.network.PortSpec, required: false}
      volumes: {type: list, entry_schema: string, required: false}
node_types:
  tosca.nodes.Database.MySQL: {derived_from: tosca.nodes.Database, requirements: [host: {node: tosca.nodes.DBMS.MySQL}]}
  tosca.nodes.DBMS.MySQL:
    derived_from: tosca.nodes.DBMS
    properties: {port: {default: 3306}, root_password: {required: true}}
    capabilities: {host: {valid_source_types: [tosca.nodes.Database.MySQL]}}
  tosca.nodes.WebServer.Apache: {derived_from: tosca.nodes.WebServer}
  tosca.nodes.WebServer.Nodejs:
    derived_from: tosca.nodes.WebServer
    properties: {github_url: {type: string, required: false, default: 'https://github.com/mmm/testnode.git'}}
    interfaces: {Standard: {inputs: {github_url: {type: string}}}}
  tosca.nodes.WebApplication.WordPress:
    derived_from: tosca.nodes.WebApplication
    properties: {admin_user: {type: string}, admin_password: {type: string}, db_host: {type: string}}
    requirements:
    - database_endpoint: {capability: Endpoint.Database, node: tosca.nodes.Database, relationship: ConnectsTo}
  tosca.nodes.Container.Application.Docker:
    derived_from: tosca.nodes.Container.Application
    requirements: [host: {capability: tosca.capabilities.Container.Docker}]
";
