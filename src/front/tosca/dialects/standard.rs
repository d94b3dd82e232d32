//! TOSCA as OASIS specifies it.
//!
//! It forgives a leniency in the versions that have no rule against it. It refuses in 2.0 what only files of 1.x rely on.

use super::Dialect;
use crate::base::diag::Leniency;
use crate::front::tosca::Version::{V1_0, V1_1, V1_2, V1_3, V2_0};

pub static STANDARD: Dialect = Dialect {
    name: "TOSCA",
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
    types: include_str!("standard.yaml"),
    forgives: &[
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
    ],
    refuses: &[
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
    ],
};
