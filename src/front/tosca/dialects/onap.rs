//! ONAP's policy framework, its automation compositions, and SDC.
//!
//! The facts are those of the classes `Tosca…` in policy-models, and of `onap-tosca-datatype` in sdc.

use super::keynames::{Keynames, NO_FIXED_VALUE, PassedOver, Row};
use super::normative::BuiltIn;
use super::{Catalogue, Dialect, standard};
use crate::base::diag::{Habit, Habits, Leniency};
use crate::front::tosca::Version::{V1_0, V1_1};
use crate::front::tosca::grammar::tables::FILE;
use crate::front::tosca::grammar::tables::definitions::{PARAMETER, PROPERTY, REQUIREMENT, SCHEMA};
use crate::front::tosca::grammar::tables::orchestration::{GROUP, POLICY};
use crate::front::tosca::grammar::tables::templates::{
    CAPABILITY_ASSIGNMENT, NODE_TEMPLATE, RELATIONSHIP_TEMPLATE, REQUIREMENT_ASSIGNMENT, SERVICE,
};
use crate::front::tosca::grammar::tables::types::{
    CAPABILITY_TYPE, DATA_TYPE, GROUP_TYPE, NODE_TYPE, POLICY_TYPE, RELATIONSHIP_TYPE,
};
use crate::syntax::grammar::{Shape, key};

const NAME: Row = key("name", Shape::Name);
const VERSION: Row = key("version", Shape::Name);
const TYPE_VERSION: Row = key("type_version", Shape::Name);

pub static ONAP: Dialect = Dialect {
    name: "onap",
    orchestrator: "ONAP",
    versions: &[("tosca_simple_yaml_1_0_0", V1_0), ("tosca_simple_yaml_1_1_0", V1_1)],
    signs: &["type_version", "tosca.nodetypes.", "onap.", "org.openecomp."],
    types: BuiltIn { layers: &[standard::TYPES, TYPES], ..standard::BUILT_IN },
    catalogues: &[
        Catalogue { owner: "ONAP's policy framework", folder: "policytypes", signs: &["`onap.policies."] },
        Catalogue { owner: "ONAP's SDC", folder: "globalTypes", signs: &["`org.openecomp."] },
    ],
    keynames: Keynames {
        rows: &[
            (&[&PROPERTY], &[NO_FIXED_VALUE, key("is_password", Shape::Boolean)]),
            (&[&FILE], &[NAME, VERSION, TYPE_VERSION, key("annotation_types", Shape::Map)]),
            (
                &[&NODE_TYPE, &DATA_TYPE, &POLICY_TYPE, &CAPABILITY_TYPE, &RELATIONSHIP_TYPE, &GROUP_TYPE],
                &[NAME, TYPE_VERSION],
            ),
            (&[&NODE_TEMPLATE, &POLICY, &PROPERTY, &PARAMETER, &SCHEMA, &REQUIREMENT], &[NAME, VERSION, TYPE_VERSION]),
            (
                &[&CAPABILITY_ASSIGNMENT, &REQUIREMENT_ASSIGNMENT, &RELATIONSHIP_TEMPLATE, &GROUP],
                &[NAME, VERSION, TYPE_VERSION],
            ),
            (
                &[&PARAMETER],
                &[
                    key("label", Shape::Name),
                    key("hidden", Shape::Boolean),
                    key("immutable", Shape::Boolean),
                    key("annotations", Shape::Map),
                ],
            ),
            (&[&SERVICE], &[key("policies", Shape::NamedListOrMap).each(&POLICY)]),
        ],
        passed_over: PassedOver::Everywhere,
        details: &["name", "version", "type_version", "label", "immutable", "annotations", "is_password"],
    },
    functions: &[],
    habits: Habits {
        base: None,
        own: &[
            Habit::AnyRoot,
            Habit::VersionedTypes,
            Habit::OptionalByDefault,
            Habit::HiddenInputs,
            Habit::StatusInAnyCase,
            Habit::UnassignedRequirements,
            Habit::MavenVersions,
            Habit::SquashedNames,
        ],
        forgives: &[
            Leniency::LateVersion,
            Leniency::NamedImport,
            Leniency::RivalImports,
            Leniency::UnimportedType,
            Leniency::MalformedTemplateVersion,
            Leniency::MetadataAreNoStrings,
            Leniency::EmptyKeyname,
            Leniency::BorrowedType,
            Leniency::UnrelatedType,
            Leniency::RequiredMadeOptional,
            Leniency::NumberForString,
            Leniency::QuotedScalar,
            Leniency::OlderBoolean,
            Leniency::VersionWithoutMinor,
            Leniency::UnmentionedProperty,
        ],
        tolerates: &[
            Leniency::IgnoredKeyname,
            Leniency::UnknownTypeOfTarget,
            Leniency::CallOfOtherType,
            Leniency::UnsetProperty,
            Leniency::MappingOfMissingCapability,
        ],
    },
};

/// Each of these takes any value.
const TYPES: &str = "\
data_types:
  json: {}
  object: {}
";
