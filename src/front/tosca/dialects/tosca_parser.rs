//! OpenStack's tosca-parser, and what is built on it: Tacker, heat-translator, INDIGO and MiCADO.
//!
//! The facts are those of `toscaparser/` in its releases 2.9 to 2.15.

use super::keynames::{Keynames, NO_FIXED_VALUE, PassedOver};
use super::normative::BuiltIn;
use super::{Catalogue, Dialect, standard};
use crate::base::diag::{Habit, Habits, Leniency};
use crate::base::value::Text;
use crate::front::tosca::Version::{V1_0, V1_3};
use crate::front::tosca::grammar::functions::Function;
use crate::front::tosca::grammar::tables::definitions::{
    ARTIFACT, ATTRIBUTE, CAPABILITY, PROPERTY, REQUIREMENT, SCHEMA,
};
use crate::front::tosca::grammar::tables::orchestration::{POLICY, TRIGGER};
use crate::front::tosca::grammar::tables::types::{CAPABILITY_TYPE, DATA_TYPE, POLICY_TYPE, RELATIONSHIP_TYPE};
use crate::ir::Op;
use crate::syntax::grammar::{Shape, key};
use crate::syntax::yaml;

const NFV: &str = "tosca_simple_profile_for_nfv_1_0_0";
const MEC: &str = "tosca_simple_profile_for_mec_1_0_0";

/// heat-translator hands it on to Heat, as in the `user_data` of Tacker's units, so the call stays.
static FUNCTIONS: [Function; 1] = [Function {
    name: "str_replace",
    op: Op::Custom(Text::new_static("str_replace")),
    versions: V1_0..=V1_3,
    shapes: &[yaml::Shape::Map],
}];

pub static TOSCA_PARSER: Dialect = Dialect {
    name: "tosca-parser",
    orchestrator: "tosca-parser",
    versions: &[(NFV, V1_0), (MEC, V1_0)],
    signs: &[],
    types: BuiltIn {
        layers: &[standard::TYPES, TYPES],
        profiles: &[(NFV, NFV_TYPES), (MEC, MEC_TYPES)],
        version: Some(V1_0),
        ..standard::BUILT_IN
    },
    catalogues: &[Catalogue { owner: "Tacker", folder: "tacker/tosca/lib", signs: &[".Tacker", ".tacker."] }],
    keynames: Keynames {
        rows: &[
            (&[&PROPERTY], &[NO_FIXED_VALUE]),
            (&[&ARTIFACT], &[key("file", Shape::NameOrMap)]),
            (&[&CAPABILITY, &REQUIREMENT], &[key("occurrences", Shape::NameOrList)]),
            (&[&DATA_TYPE], &[key("type", Shape::Text).read_as("derived_from")]),
            (&[&POLICY, &POLICY_TYPE], &[key("reservation", Shape::Value)]),
            (
                &[&TRIGGER],
                &[
                    key("action", Shape::Value),
                    key("metric", Shape::Value),
                    key("metrics", Shape::Value),
                    key("meter_name", Shape::Value),
                    key("metadata", Shape::Value),
                ],
            ),
        ],
        passed_over: PassedOver::In(&[
            &PROPERTY,
            &ATTRIBUTE,
            &SCHEMA,
            &REQUIREMENT,
            &CAPABILITY,
            &DATA_TYPE,
            &CAPABILITY_TYPE,
            &RELATIONSHIP_TYPE,
        ]),
        details: &["reservation", "metric", "metrics", "meter_name"],
    },
    functions: &FUNCTIONS,
    habits: Habits {
        base: None,
        own: &[
            Habit::LaterImportWins,
            Habit::DataAsCapabilities,
            Habit::ReplacedProperties,
            Habit::UnassignedRequirements,
            Habit::LooseRanges,
            Habit::ComputedFiles,
            Habit::PlainTriggers,
        ],
        forgives: &[
            Leniency::LateVersion,
            Leniency::UnversionedImport,
            Leniency::NamedImport,
            Leniency::UnimportedType,
            Leniency::MalformedTemplateVersion,
            Leniency::MetadataAreNoStrings,
            Leniency::UnrelatedType,
            Leniency::RequiredMadeOptional,
            Leniency::NumberForString,
            Leniency::QuotedScalar,
            Leniency::OlderBoolean,
            Leniency::VersionWithoutMinor,
            Leniency::UnmentionedProperty,
            Leniency::UnitInOtherCase,
            Leniency::RequirementCount,
        ],
        tolerates: &[
            Leniency::IgnoredKeyname,
            Leniency::UnknownTypeOfTarget,
            Leniency::UndeclaredRepository,
            Leniency::CallOfOtherType,
            Leniency::UndefinedRequirement,
            Leniency::MappingOfMissingCapability,
        ],
    },
};

/// Where its types differ from those of Simple Profile 1.0.
pub(super) const TYPES: &str = "\
data_types:
  number: {}
artifact_types:
  tosca.artifacts.Deployment.Image.Container.Docker: {derived_from: tosca.artifacts.Deployment.Image}
  tosca.artifacts.Deployment.Image.VM.ISO:
    {derived_from: tosca.artifacts.Deployment.Image, mime_type: application/octet-stream, file_ext: [iso]}
  tosca.artifacts.Deployment.Image.VM.QCOW2:
    {derived_from: tosca.artifacts.Deployment.Image, mime_type: application/octet-stream, file_ext: [qcow2]}
  tosca.artifacts.template: {derived_from: tosca.artifacts.Root}
  tosca.artifacts.template.Jinja2: {derived_from: tosca.artifacts.template}
  tosca.artifacts.template.Twig: {derived_from: tosca.artifacts.template}
capability_types:
  tosca.capabilities.network.Bindable: {derived_from: tosca.capabilities.Root}
  tosca.capabilities.network.Linkable: {derived_from: tosca.capabilities.Root}
  tosca.capabilities.Container.Docker:
    derived_from: tosca.capabilities.Container
    properties:
      version: {type: list, entry_schema: version, required: false}
      publish_all: {type: boolean, required: false, default: false}
      publish_ports: {type: list, entry_schema: tosca.datatypes.network.PortSpec, required: false}
      expose_ports: {type: list, entry_schema: tosca.datatypes.network.PortSpec, required: false}
      volumes: {type: list, entry_schema: string, required: false}
      host_id: {type: string, required: false}
      volume_id: {type: string, required: false}
relationship_types:
  tosca.relationships.DependsOn: {derived_from: tosca.relationships.Root}
node_types:
  tosca.nodes.Compute:
    derived_from: tosca.nodes.Root
    attributes:
      private_address: {type: string}
      public_address: {type: string}
      networks: {type: map, entry_schema: tosca.datatypes.network.NetworkInfo}
      ports: {type: map, entry_schema: tosca.datatypes.network.PortInfo}
    capabilities:
      host: tosca.capabilities.Container
      endpoint: tosca.capabilities.Endpoint.Admin
      os: tosca.capabilities.OperatingSystem
      scalable: tosca.capabilities.Scalable
      binding: tosca.capabilities.network.Bindable
    requirements:
    - local_storage: {capability: Attachment, node: BlockStorage, relationship: AttachesTo, occurrences: [0, UNBOUNDED]}
  tosca.nodes.Database:
    derived_from: tosca.nodes.Root
    properties:
      name: {type: string, required: false}
      port: {type: integer, required: false}
      user: {type: string, required: false}
      password: {type: string, required: false}
    capabilities: {database_endpoint: tosca.capabilities.Endpoint.Database}
    requirements: [host: {capability: Container, node: DBMS, relationship: HostedOn}]
  tosca.nodes.BlockStorage:
    derived_from: tosca.nodes.Root
    properties:
      size: {type: scalar-unit.size, constraints: [greater_or_equal: 1 MB]}
      volume_id: {type: string, required: false}
      snapshot_id: {type: string, required: false}
    attributes: {volume_id: {type: string}}
    capabilities: {attachment: tosca.capabilities.Attachment}
  tosca.nodes.Container.Application.Docker:
    derived_from: tosca.nodes.Container.Application
    requirements: [host: {capability: tosca.capabilities.Container.Docker}]
  tosca.nodes.network.FloatingIP:
    derived_from: tosca.nodes.Root
    properties:
      floating_network: {type: string}
      floating_ip_address: {type: string, required: false}
      port_id: {type: string, required: false}
    requirements: [link: {capability: Linkable, node: Port, relationship: LinksTo}]
policy_types:
  tosca.policies.Monitoring: {derived_from: tosca.policies.Root}
  tosca.policies.Reservation: {derived_from: tosca.policies.Root}
";

const NFV_TYPES: &str = "\
capability_types:
  tosca.capabilities.nfv.VirtualLinkable: {derived_from: network.Linkable}
  tosca.capabilities.nfv.VirtualBindable: {derived_from: network.Bindable}
  tosca.capabilities.nfv.HA: {derived_from: Root, valid_source_types: [nfv.VDU]}
  tosca.capabilities.nfv.HA.ActiveActive: {derived_from: nfv.HA}
  tosca.capabilities.nfv.HA.ActivePassive: {derived_from: nfv.HA}
  tosca.capabilities.nfv.Metric: {derived_from: Root}
  tosca.capabilities.nfv.Forwarder: {derived_from: Root}
relationship_types:
  tosca.relationships.nfv.VirtualLinksTo: {derived_from: network.LinksTo, valid_target_types: [nfv.VirtualLinkable]}
  tosca.relationships.nfv.VirtualBindsTo: {derived_from: network.BindsTo, valid_target_types: [nfv.VirtualBindable]}
  tosca.relationships.nfv.HA: {derived_from: Root, valid_target_types: [nfv.HA]}
  tosca.relationships.nfv.Monitor: {derived_from: ConnectsTo, valid_target_types: [nfv.Metric]}
  tosca.relationships.nfv.ForwardsTo: {derived_from: Root, valid_target_types: [nfv.Forwarder]}
node_types:
  tosca.nodes.nfv.VNF:
    derived_from: Root
    properties: {id: {type: string}, vendor: {type: string}, version: {type: version}}
    requirements: [virtualLink: {capability: nfv.VirtualLinkable, relationship: nfv.VirtualLinksTo, node: nfv.VL}]
  tosca.nodes.nfv.VDU:
    derived_from: Compute
    capabilities: {high_availability: nfv.HA, virtualbinding: nfv.VirtualBindable, monitoring_parameter: nfv.Metric}
    requirements: [high_availability: {capability: nfv.HA, relationship: nfv.HA, node: nfv.VDU, occurrences: [0, 1]}]
  tosca.nodes.nfv.CP:
    derived_from: network.Port
    properties: {type: {type: string, required: false}}
    attributes: {address: {type: string}}
    requirements:
    - virtualLink: {capability: nfv.VirtualLinkable, relationship: nfv.VirtualLinksTo, node: nfv.VL}
    - virtualBinding: {capability: nfv.VirtualBindable, relationship: nfv.VirtualBindsTo, node: nfv.VDU}
  tosca.nodes.nfv.VL:
    derived_from: network.Network
    properties: {vendor: {type: string}}
    capabilities: {virtual_linkable: nfv.VirtualLinkable}
  tosca.nodes.nfv.VL.ELine: {derived_from: nfv.VL, capabilities: {virtual_linkable: {occurrences: 2}}}
  tosca.nodes.nfv.VL.ELAN: {derived_from: nfv.VL}
  tosca.nodes.nfv.VL.ETree: {derived_from: nfv.VL}
  tosca.nodes.nfv.FP:
    derived_from: Root
    properties: {policy: {type: string, required: false}}
    requirements: [forwarder: {capability: nfv.Forwarder, relationship: nfv.ForwardsTo}]
group_types:
  tosca.groups.nfv.VNFFG:
    derived_from: Root
    properties:
      vendor: {type: string}
      version: {type: string}
      number_of_endpoints: {type: integer}
      dependent_virtual_link: {type: list, entry_schema: string}
      connection_point: {type: list, entry_schema: string}
      constituent_vnfs: {type: list, entry_schema: string}
";

const MEC_TYPES: &str = "\
capability_types:
  tosca.capabilities.mec.VirtualLinkable: {derived_from: network.Linkable}
  tosca.capabilities.mec.VirtualBindable: {derived_from: network.Bindable}
  tosca.capabilities.mec.HA: {derived_from: Root, valid_source_types: [mec.VDU]}
  tosca.capabilities.mec.HA.ActiveActive: {derived_from: mec.HA}
  tosca.capabilities.mec.HA.ActivePassive: {derived_from: mec.HA}
  tosca.capabilities.mec.Metric: {derived_from: Root}
  tosca.capabilities.mec.Forwarder: {derived_from: Root}
relationship_types:
  tosca.relationships.mec.VirtualLinksTo: {derived_from: network.LinksTo, valid_target_types: [mec.VirtualLinkable]}
  tosca.relationships.mec.VirtualBindsTo: {derived_from: network.BindsTo, valid_target_types: [mec.VirtualBindable]}
  tosca.relationships.mec.HA: {derived_from: Root, valid_target_types: [mec.HA]}
  tosca.relationships.mec.Monitor: {derived_from: ConnectsTo, valid_target_types: [mec.Metric]}
  tosca.relationships.mec.ForwardsTo: {derived_from: Root, valid_target_types: [mec.Forwarder]}
node_types:
  tosca.nodes.mec.MEA:
    derived_from: Root
    properties: {id: {type: string}, vendor: {type: string}, version: {type: version}}
    requirements: [virtualLink: {capability: mec.VirtualLinkable, relationship: mec.VirtualLinksTo, node: mec.VL}]
  tosca.nodes.mec.VDU:
    derived_from: Compute
    capabilities: {high_availability: mec.HA, virtualbinding: mec.VirtualBindable, monitoring_parameter: mec.Metric}
    requirements: [high_availability: {capability: mec.HA, relationship: mec.HA, node: mec.VDU, occurrences: [0, 1]}]
  tosca.nodes.mec.CP:
    derived_from: network.Port
    properties: {type: {type: string, required: false}}
    attributes: {address: {type: string}}
    requirements:
    - virtualLink: {capability: mec.VirtualLinkable, relationship: mec.VirtualLinksTo, node: mec.VL}
    - virtualBinding: {capability: mec.VirtualBindable, relationship: mec.VirtualBindsTo, node: mec.VDU}
  tosca.nodes.mec.VL:
    derived_from: network.Network
    properties: {vendor: {type: string}}
    capabilities: {virtual_linkable: mec.VirtualLinkable}
  tosca.nodes.mec.VL.ELine: {derived_from: mec.VL, capabilities: {virtual_linkable: {occurrences: 2}}}
  tosca.nodes.mec.VL.ELAN: {derived_from: mec.VL}
  tosca.nodes.mec.VL.ETree: {derived_from: mec.VL}
  tosca.nodes.mec.FP:
    derived_from: Root
    properties: {policy: {type: string, required: false}}
    requirements: [forwarder: {capability: mec.Forwarder, relationship: mec.ForwardsTo}]
";
