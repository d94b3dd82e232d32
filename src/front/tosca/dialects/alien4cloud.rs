//! Alien4Cloud, and Yorc, which deploys what that writes.
//!
//! The facts are those of `alien-dsl-*-mapping.yml` and its parsers in alien4cloud, of its tosca-normative-types, and of
//! the package `tosca` in yorc.

use super::Dialect;
use super::keynames::{Keynames, NO_FIXED_VALUE, PassedOver, Row};
use super::normative::BuiltIn;
use crate::base::diag::{Habit, Habits, Leniency};
use crate::base::value::Text;
use crate::front::tosca::Version::{V1_0, V1_2, V1_3};
use crate::front::tosca::grammar::functions::Function;
use crate::front::tosca::grammar::tables::definitions::{
    ARTIFACT, CAPABILITY, CONSTRAINT, OPERATION, PARAMETER, PROPERTY, REQUIREMENT, SCHEMA,
};
use crate::front::tosca::grammar::tables::orchestration::{ACTIVITY, GROUP, POLICY, STEP};
use crate::front::tosca::grammar::tables::templates::{
    CAPABILITY_ASSIGNMENT, INTERFACE_ASSIGNMENT, NODE_TEMPLATE, REQUIREMENT_ASSIGNMENT, SERVICE,
};
use crate::front::tosca::grammar::tables::types::{
    ARTIFACT_TYPE, CAPABILITY_TYPE, DATA_TYPE, NODE_TYPE, POLICY_TYPE, RELATIONSHIP_TYPE,
};
use crate::front::tosca::grammar::tables::{FILE, IMPORT, REPOSITORY};
use crate::ir::Op;
use crate::syntax::grammar::{Shape, key};
use crate::syntax::yaml;

const TAGS: Row = key("tags", Shape::Map);

/// A secret is read from a vault at deployment, so the call stays.
const fn secret(name: &'static str) -> Function {
    let shapes = &[yaml::Shape::Scalar, yaml::Shape::List];
    Function { name, op: Op::Custom(Text::new_static(name)), versions: V1_0..=V1_3, shapes }
}

static FUNCTIONS: [Function; 2] = [secret("get_secret"), secret("get_vault_secret")];

pub static ALIEN4CLOUD: Dialect = Dialect {
    name: "alien4cloud",
    orchestrator: "Alien4Cloud or Yorc",
    versions: &[
        ("tosca_simple_yaml_1_0_0_wd03", V1_2),
        ("alien_dsl_1_2_0", V1_2),
        ("alien_dsl_1_3_0", V1_2),
        ("alien_dsl_1_4_0", V1_2),
        ("alien_dsl_2_0_0", V1_2),
        ("alien_dsl_3_0_0", V1_2),
        ("yorc_tosca_simple_yaml_1_0", V1_2),
    ],
    signs: &["tosca-normative-types:", "type_requirement", "<normative-types.", "<yorc-"],
    types: BuiltIn {
        layers: &[TYPES],
        profiles: &[],
        version: Some(V1_2),
        borrowed: &[],
        archive: Some(("tosca-normative-types", "1.0.0-ALIEN20")),
    },
    catalogues: &[],
    keynames: Keynames {
        rows: &[
            (&[&PROPERTY], &[NO_FIXED_VALUE]),
            (&[&FILE], &[key("imports", Shape::NameOrList).each(&IMPORT)]),
            (&[&REPOSITORY], &[key("type", Shape::Name)]),
            (
                &[&NODE_TYPE, &RELATIONSHIP_TYPE, &CAPABILITY_TYPE, &DATA_TYPE, &ARTIFACT_TYPE, &POLICY_TYPE],
                &[key("abstract", Shape::Boolean), TAGS],
            ),
            (&[&NODE_TYPE, &RELATIONSHIP_TYPE], &[key("artifacts", Shape::ListOrMap).each(&ARTIFACT)]),
            (
                &[&NODE_TYPE],
                &[
                    key("requirements", Shape::ListOrMap).each(&REQUIREMENT),
                    key("capabilities", Shape::NamedListOrMap).each(&CAPABILITY),
                    key("portability", Shape::Map),
                ],
            ),
            (&[&RELATIONSHIP_TYPE], &[key("valid_target_types", Shape::NameOrList)]),
            (&[&CAPABILITY_TYPE, &CAPABILITY], &[key("valid_source_types", Shape::NameOrList)]),
            (&[&ARTIFACT_TYPE], &[key("file_ext", Shape::NameOrList)]),
            (&[&POLICY_TYPE, &POLICY], &[key("targets", Shape::NameOrList)]),
            (
                &[&PROPERTY, &PARAMETER, &SCHEMA, &DATA_TYPE],
                &[key("constraints", Shape::NamedListOrMap).of(&CONSTRAINT)],
            ),
            (
                &[&CONSTRAINT],
                &[key("length", Shape::Name), key("min_length", Shape::Name), key("max_length", Shape::Name)],
            ),
            (&[&SCHEMA], &[key("required", Shape::Boolean), key("default", Shape::Value)]),
            (
                &[&REQUIREMENT],
                &[key("capability_name", Shape::Name), key("relationship_type", Shape::Name).read_as("relationship")],
            ),
            (
                &[&OPERATION],
                &[key("dependencies", Shape::Value).each(&ARTIFACT), key("input", Shape::Map).read_as("inputs")],
            ),
            (
                &[&ARTIFACT],
                &[key("file", Shape::NameOrMap), key("mime_type", Shape::Text), key("operation_host", Shape::Text)],
            ),
            (&[&SERVICE], &[TAGS, key("input_artifacts", Shape::Map).each(&ARTIFACT)]),
            (&[&NODE_TEMPLATE], &[key("name", Shape::Name)]),
            (&[&CAPABILITY_ASSIGNMENT], &[key("type", Shape::Name)]),
            (
                &[&REQUIREMENT_ASSIGNMENT],
                &[
                    key("type_requirement", Shape::Name),
                    key("properties", Shape::Map),
                    key("interfaces", Shape::Map).each(&INTERFACE_ASSIGNMENT),
                ],
            ),
            (&[&GROUP], &[key("type", Shape::Text), key("members", Shape::NameOrList), key("policies", Shape::Value)]),
            (
                &[&STEP],
                &[
                    key("activities", Shape::NamedListOrMap).required().of(&ACTIVITY),
                    key("on_cancel", Shape::NameOrList),
                    // Before 2.0.0.
                    key("node", Shape::Name).read_as("target"),
                    key("activity", Shape::Map).read_as("activities").of(&ACTIVITY),
                    key("on-success", Shape::NameOrList).read_as("on_success"),
                ],
            ),
        ],
        passed_over: PassedOver::Everywhere,
        details: &["abstract", "tags", "portability", "name", "policies", "on_cancel"],
    },
    functions: &FUNCTIONS,
    habits: Habits {
        base: None,
        own: &[
            Habit::ArchiveImports,
            Habit::BracketedImports,
            Habit::ReplacedProperties,
            Habit::CallsAsAttributes,
            Habit::AbstractTypes,
            Habit::UnassignedRequirements,
            Habit::LabelledRequirements,
            Habit::FlatRequirements,
            Habit::LooseRanges,
            Habit::LongInterfaceNames,
            Habit::FreeInterfaces,
            Habit::InputArtifacts,
            Habit::PlainTriggers,
            Habit::InlineWithoutTarget,
            Habit::MavenVersions,
            Habit::LookupsInHosts,
            Habit::TargetsOfNodes,
        ],
        forgives: &[
            Leniency::LateVersion,
            Leniency::NamedImport,
            Leniency::UnimportedType,
            Leniency::MalformedTemplateVersion,
            Leniency::EmptyKeyname,
            Leniency::UnrelatedType,
            Leniency::RequiredMadeOptional,
            Leniency::NumberForString,
            Leniency::QuotedScalar,
            Leniency::VersionWithoutMinor,
            Leniency::UnmentionedProperty,
            Leniency::UnitInOtherCase,
            Leniency::UntypedInterface,
            Leniency::ArtifactAsImplementation,
            Leniency::UntypedArtifact,
        ],
        tolerates: &[
            Leniency::OtherArchiveVersion,
            Leniency::IgnoredKeyname,
            Leniency::UnknownTypeOfTarget,
            Leniency::CallOfOtherType,
            Leniency::FruitlessLookup,
        ],
    },
};

const TYPES: &str = "\
data_types:
  tosca.datatypes.Root: {}
  tosca.datatypes.Credential:
    derived_from: Root
    properties:
      protocol: {type: string, required: false}
      token_type: {type: string, default: password}
      token: {type: string}
      keys: {type: map, entry_schema: string, required: false}
      user: {type: string, required: false}
artifact_types:
  tosca.artifacts.Root: {}
  tosca.artifacts.File: {derived_from: Root}
  tosca.artifacts.Deployment: {derived_from: Root}
  tosca.artifacts.Deployment.Image: {derived_from: Deployment}
  tosca.artifacts.Deployment.Image.VM: {derived_from: Deployment.Image}
  tosca.artifacts.Implementation: {derived_from: Root}
  tosca.artifacts.Implementation.Bash: {derived_from: Implementation, mime_type: application/x-sh, file_ext: [sh]}
  tosca.artifacts.Implementation.Python: {derived_from: Implementation, mime_type: application/x-python, file_ext: [py]}
capability_types:
  tosca.capabilities.Root: {}
  tosca.capabilities.Node: {derived_from: Root}
  tosca.capabilities.Container:
    derived_from: Root
    properties:
      num_cpus: {type: integer, required: false, constraints: [greater_or_equal: 1]}
      cpu_frequency: {type: scalar-unit.frequency, required: false, constraints: [greater_or_equal: 0.1 GHz]}
      disk_size: {type: scalar-unit.size, required: false, constraints: [greater_or_equal: 0 MB]}
      mem_size: {type: scalar-unit.size, required: false, constraints: [greater_or_equal: 0 MB]}
  tosca.capabilities.Endpoint:
    derived_from: Root
    properties:
      protocol: {type: string, default: tcp}
      port: {type: integer, required: false, constraints: [in_range: [1, 65535]]}
      secure: {type: boolean, default: false}
      url_path: {type: string, required: false}
      port_name: {type: string, required: false}
      network_name: {type: string, required: false, default: PRIVATE}
      initiator: {type: string, default: source, constraints: [valid_values: [source, target, peer]]}
    attributes: {ip_address: {type: string}}
  tosca.capabilities.Endpoint.Public:
    {derived_from: Endpoint, properties: {network_name: {type: string, default: PUBLIC, constraints: [equal: PUBLIC]}}}
  tosca.capabilities.Endpoint.Admin:
    {derived_from: Endpoint, properties: {secure: {type: boolean, default: true, constraints: [equal: true]}}}
  tosca.capabilities.Endpoint.Database: {derived_from: Endpoint}
  tosca.capabilities.Attachment: {derived_from: Root}
  tosca.capabilities.OperatingSystem:
    derived_from: Root
    properties:
      architecture: {type: string, required: false}
      type: {type: string, required: false}
      distribution: {type: string, required: false}
      version: {type: version, required: false}
  tosca.capabilities.Scalable:
    derived_from: Root
    properties:
      min_instances: {type: integer, default: 1}
      max_instances: {type: integer, default: 1}
      default_instances: {type: integer, required: false, default: 1}
  tosca.capabilities.network.Bindable: {derived_from: Node}
  tosca.capabilities.Connectivity: {derived_from: Root}
interface_types:
  tosca.interfaces.node.lifecycle.Standard: {create: {}, configure: {}, start: {}, stop: {}, delete: {}}
  tosca.interfaces.relationship.Configure:
    pre_configure_source: {}
    pre_configure_target: {}
    post_configure_source: {}
    post_configure_target: {}
    add_target: {}
    add_source: {}
    remove_target: {}
    remove_source: {}
    target_changed: {}
    source_changed: {}
relationship_types:
  tosca.relationships.Root:
    attributes: {tosca_id: {type: string}, tosca_name: {type: string}, state: {type: string, default: initial}}
    interfaces: {Configure: {type: tosca.interfaces.relationship.Configure}}
  tosca.relationships.DependsOn: {derived_from: Root, valid_target_types: [Node]}
  tosca.relationships.HostedOn: {derived_from: Root, valid_target_types: [Container]}
  tosca.relationships.ConnectsTo:
    derived_from: Root
    valid_target_types: [Endpoint]
    properties: {credential: {type: Credential, required: false}}
  tosca.relationships.AttachTo: {derived_from: Root, valid_target_types: [Attachment]}
  tosca.relationships.RoutesTo: {derived_from: ConnectsTo, valid_target_types: [Endpoint]}
  tosca.relationships.Network: {derived_from: Root, valid_target_types: [Connectivity]}
node_types:
  tosca.nodes.Root:
    abstract: true
    attributes: {tosca_id: {type: string}, tosca_name: {type: string}, state: {type: string, default: initial}}
    capabilities: {feature: Node}
    requirements: [dependency: {capability: Node, node: Root, relationship: DependsOn, occurrences: [0, UNBOUNDED]}]
    interfaces: {Standard: {type: tosca.interfaces.node.lifecycle.Standard}}
  tosca.nodes.Compute:
    derived_from: Root
    abstract: true
    attributes:
      ip_address: {type: string}
      private_address: {type: string}
      public_ip_address: {type: string}
      public_address: {type: string}
    capabilities: {host: Container, os: OperatingSystem, scalable: Scalable, endpoint: Endpoint.Admin, attach: Attachment}
    requirements: [network: {capability: Connectivity, occurrences: [0, UNBOUNDED]}]
  tosca.nodes.SoftwareComponent:
    derived_from: Root
    abstract: true
    properties: {component_version: {type: version, required: false}}
    requirements: [host: {capability: Container, node: Compute, relationship: HostedOn}]
  tosca.nodes.WebServer:
    derived_from: SoftwareComponent
    abstract: true
    capabilities:
      data_endpoint: Endpoint
      admin_endpoint: Endpoint.Admin
      host: {type: Container, valid_source_types: [WebApplication]}
  tosca.nodes.WebApplication:
    derived_from: Root
    abstract: true
    capabilities: {app_endpoint: Endpoint}
    requirements: [host: {capability: Container, node: WebServer, relationship: HostedOn}]
  tosca.nodes.DBMS:
    derived_from: SoftwareComponent
    abstract: true
    properties: {root_password: {type: string, required: false}, port: {type: integer, required: false}}
    capabilities: {host: {type: Container, valid_source_types: [Database]}}
  tosca.nodes.Database:
    derived_from: Root
    abstract: true
    properties:
      name: {type: string}
      port: {type: integer, required: false}
      user: {type: string, required: false}
      password: {type: string, required: false}
    capabilities: {database_endpoint: Endpoint.Database}
    requirements: [host: {capability: Container, node: DBMS, relationship: HostedOn}]
  tosca.nodes.ObjectStorage:
    derived_from: Root
    abstract: true
    properties:
      name: {type: string}
      size: {type: scalar-unit.size, required: false, constraints: [greater_or_equal: 0 GB]}
      maxsize: {type: scalar-unit.size, required: false, constraints: [greater_or_equal: 0 GB]}
    capabilities: {storage_endpoint: Endpoint}
  tosca.nodes.BlockStorage:
    derived_from: Root
    abstract: true
    properties:
      size: {type: scalar-unit.size, constraints: [greater_or_equal: 1 MB]}
      volume_id: {type: string, required: false}
      snapshot_id: {type: string, required: false}
      device: {type: string, required: false}
    requirements: [attachment: Attachment]
  tosca.nodes.Container.Runtime:
    {derived_from: SoftwareComponent, abstract: true, capabilities: {host: Container, scalable: Scalable}}
  tosca.nodes.Container.Application:
    derived_from: Root
    abstract: true
    requirements: [host: {capability: Container, node: Container.Runtime, relationship: HostedOn}]
  tosca.nodes.LoadBalancer:
    derived_from: Root
    abstract: true
    capabilities: {client: {type: Endpoint.Public, occurrences: [0, UNBOUNDED]}}
    requirements: [application: {capability: Endpoint, relationship: RoutesTo, occurrences: [0, UNBOUNDED]}]
  tosca.nodes.Network:
    derived_from: Root
    abstract: true
    properties:
      ip_version: {type: integer, required: false, default: 4, constraints: [valid_values: [4, 6]]}
      cidr: {type: string, required: false}
      gateway_ip: {type: string, required: false}
      network_name: {type: string, required: false}
      network_id: {type: string, required: false}
    capabilities: {connection: Connectivity}
group_types:
  tosca.groups.Root: {interfaces: {Standard: {type: tosca.interfaces.node.lifecycle.Standard}}}
policy_types:
  tosca.policies.Root: {}
  tosca.policies.Placement: {derived_from: Root}
  tosca.policies.Scaling: {derived_from: Root}
  tosca.policies.Update: {derived_from: Root}
  tosca.policies.Performance: {derived_from: Root}
";
