//! What the versions of TOSCA differ in, beside their keynames and functions.

use std::ops::RangeInclusive;

use crate::front::tosca::Version::{self, V1_0, V1_3, V2_0};

#[derive(Clone, Copy)]
pub enum Feature {
    /// Some types need no declaration and no import.
    NormativeTypes,
    /// The URI of a namespace may start a name.
    NamespaceUris,
    /// A dot may follow the prefix of an import, as a colon does.
    DottedPrefixes,
    /// A key that is no keyname may stand over an import.
    NamedImports,
    /// Metadata are strings.
    TextMetadata,
    /// A scalar of another type is read as the string or the boolean that is expected.
    LooseScalars,
    /// Filters and conditions are made of constraints, not of calls.
    ConstraintClauses,
    /// An entry's or a key's schema may stand alone, with nothing of the inherited one.
    ReplacedSchemas,
    /// An attribute's value may stand beside its description.
    DescribedAttributes,
    /// A template may define an input of an operation.
    DefinitionsInTemplates,
    /// An interface may be named by its type.
    InterfacesByType,
    /// An interface needs no `operations` to hold them.
    OperationsBesideKeynames,
    /// A relationship's valid targets are met by a node's type, or by any of its capabilities.
    TargetTypesOfNodes,
    /// A mapping may give a value, a path or keynames in place of a name.
    ValuesInMappings,
    /// One assignment of a requirement may stand for several relationships.
    OccurrencesOfAssignments,
    /// A definition that is written anew builds on the inherited one.
    Refinement,
    /// A call starts with `$`.
    MarkedCalls,
    /// A lookup follows a path through the service.
    Paths,
    /// Only the type `nil` has the value null.
    TypedNull,
    /// A list or a map is to have an `entry_schema`.
    RequiredEntrySchemas,
    /// A parameter that is refined in one line is fixed.
    FinalParameters,
    /// A requirement that is defined anew narrows the inherited one, and agrees with its `node`.
    RequirementRefinement,
    /// A requirement has a `count_range`, which is open by default and also binds mappings.
    CountRanges,
    /// A target may be one instance of a node.
    IndexedTargets,
    /// The name of a relationship type hides a relationship template.
    TypesBeforeTemplates,
    /// A group may be a member of a group.
    NestedGroups,
    /// An activity passes inputs by name, and an operation reads none of its workflow's.
    PassedInputs,
    /// A workflow may inline itself, as one in the OASIS suite does.
    RecursiveWorkflows,
    /// A requirement may be mapped to nodes that are selected.
    MappingsToNodes,
}

impl Feature {
    pub fn is_in(self, version: Version) -> bool {
        self.versions().contains(&version)
    }

    fn versions(self) -> RangeInclusive<Version> {
        match self {
            Self::NormativeTypes
            | Self::NamespaceUris
            | Self::DottedPrefixes
            | Self::NamedImports
            | Self::TextMetadata
            | Self::LooseScalars
            | Self::ConstraintClauses
            | Self::ReplacedSchemas
            | Self::DescribedAttributes
            | Self::DefinitionsInTemplates
            | Self::InterfacesByType
            | Self::OperationsBesideKeynames
            | Self::TargetTypesOfNodes
            | Self::ValuesInMappings => V1_0..=V1_3,
            Self::OccurrencesOfAssignments => V1_3..=V1_3,
            Self::Refinement => V1_3..=V2_0,
            Self::MarkedCalls
            | Self::Paths
            | Self::TypedNull
            | Self::RequiredEntrySchemas
            | Self::FinalParameters
            | Self::RequirementRefinement
            | Self::CountRanges
            | Self::IndexedTargets
            | Self::TypesBeforeTemplates
            | Self::NestedGroups
            | Self::PassedInputs
            | Self::RecursiveWorkflows
            | Self::MappingsToNodes => V2_0..=V2_0,
        }
    }
}
