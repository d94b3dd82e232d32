//! The faults that have one clear meaning, and that tools in the field accept.
//!
//! A check names the one that it has found. Whether that is reported, and how gravely, is for a dialect and for
//! `--strict` to say.

use super::Code;

macro_rules! leniencies {
    ($($topic:literal { $($name:ident [$($code:ident),*] $sentence:literal,)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Leniency { $($(#[doc = $sentence] $name,)*)* }

        impl Leniency {
            /// Each with its sentence, by topic.
            #[cfg(test)]
            pub const TOPICS: &[(&str, &[(Self, &str)])] = &[$(($topic, &[$((Self::$name, $sentence),)*]),)*];

            /// The codes that it is reported under. None if it softens a fault of any code.
            pub fn codes(self) -> &'static [Code] {
                match self { $($(Self::$name => &[$(Code::$code),*],)*)* }
            }
        }
    };
}

leniencies! {
    "Packages" {
        WrappedPackage [BadArchive] "A CSAR is packed inside a folder.",
        TwoMetaFiles [BadCsar] "A CSAR has `TOSCA.meta` in both of its places.",
        MalformedMetaFile [BadCsar] "A line of `TOSCA.meta` is not of the form `Name: value`.",
        UnnamedEntry [BadCsar] "`TOSCA.meta` names no entry, but only one file can be that.",
        NoMetaFile [BadCsar]
            "A CSAR of 1.x has no `TOSCA.meta`, and is of 1.0 or lacks `template_name` or `template_version`.",
    }
    "Files" {
        UnknownTag [YamlSyntax] "A YAML tag is not one of YAML's own, such as `!include`.",
        RepeatedKey [DuplicateKey] "A map has a key twice, and the later one counts.",
        LateVersion [MisplacedKeyname] "`tosca_definitions_version` is not the first keyname.",
        UnversionedImport [MissingKeyname] "An imported file has no version, and takes that of its importer.",
        NamedImport [WrongShape] "An import of 1.x stands under a name.",
        RivalImports [DuplicateName] "Two imports declare one name, and the first counts.",
        UnimportedType [UnimportedType] "A type is declared in a file that only another file imports.",
        ServiceInProfile [MisplacedKeyname] "A profile has a service.",
        UnanchoredDefinition [WrongShape] "A DSL definition has no anchor.",
        MalformedTemplateVersion [TypeMismatch] "The `template_version` in a file's metadata is no version.",
    }
    "Keynames and names" {
        ToleratedKeyname [UnknownKeyname] "A keyname is one that the [grammar](tosca.md) marks as tolerated.",
        EmptyKeyname [WrongShape] "An optional keyname has no value.",
        ExclusiveKeynames [MisplacedKeyname] "`steps` stands beside `implementation`, or `value` beside `mapping`.",
        NameIsNoString [WrongShape] "A name is a number, a boolean or null.",
        MetadataAreNoStrings [WrongShape] "The `metadata` of 1.x are a scalar, or hold a list or a map.",
        UnknownStatus [UnknownKeyname] "A `status` is none of the four that 1.x lists.",
        UnknownDirective [UnknownKeyname] "A directive is unknown.",
    }
    "Types" {
        UnusedFault []
            "An imported type that the service does not use has a fault, or a part that it leaves alone has an unknown type.",
        BorrowedType [UnknownType]
            "In 1.x, a type is one of a later version, or a non-normative one of section 9 of Simple Profile 1.3.",
        UnrelatedType [BadRefinement]
            "A refinement or a requirement names a type that does not derive from the defined one.",
        RequiredMadeOptional [BadRefinement] "A required property without a default is refined as optional.",
        ChangedFixedValue [FixedValue] "A fixed value is given anew.",
        ChangedOutputMapping [FixedValue] "An output is mapped anew.",
        ChangedTrigger [BadRefinement] "An inherited trigger is changed.",
        ChangedCapability [BadRefinement]
            "A requirement asks for another capability than the one that its definition names.",
        AddedDefinition [BadRefinement]
            "The definition of a capability or a relationship adds a property or an attribute.",
        WidenedTypeList [BadRefinement] "An inherited list of valid types is widened.",
        WidenedCountRange [BadRefinement] "An inherited `count_range` is widened.",
        RepeatedRequirement [DuplicateName] "A type defines two requirements of one name.",
        RequirementWithoutCapability [MissingKeyname] "A requirement definition has no `capability`.",
        ShadowedPrimitive [DuplicateName] "A data type has the name of a built-in one.",
        EmptyDataType [MissingKeyname] "A data type has no parent and no property.",
        UntypedSchema [MissingKeyname] "A schema has no `type`.",
        NeedlessSchema [MisplacedKeyname]
            "`entry_schema` or `key_schema` stands on a type that has no entries or keys.",
        KeyIsNoString [TypeMismatch] "A `key_schema` is no string.",
    }
    "Constraints" {
        InapplicableConstraint [BadConstraint] "A constraint does not apply to the type, and is ignored.",
        ReversedRange [BadConstraint] "An `in_range` has its bounds reversed, and is ignored.",
        BoundWithoutUnit [BadConstraint] "A bound has no unit, and is taken in the canonical one.",
        ValidEntries [BadConstraint] "The `valid_values` of a list are taken for those of its entries.",
    }
    "Values" {
        NumberForString [TypeMismatch] "In 1.x, a number or a boolean stands for a string.",
        QuotedScalar [TypeMismatch] "In 1.x, a number or a boolean stands in quotes.",
        OlderBoolean [TypeMismatch] "In 1.x, `yes`, `no`, `on` or `off` stands for a boolean.",
        CapitalBoolean [TypeMismatch] "A boolean is not written in lower case.",
        TaggedScalar [TypeMismatch] "A value has the tag `!!binary` or `!!timestamp`.",
        UnquotedVersion [TypeMismatch] "A version is written as a float.",
        VersionWithoutMinor [TypeMismatch] "In 1.x, a version has no minor part.",
        QualifiedZero [TypeMismatch] "In 1.x, the version zero has a qualifier.",
        UnitInOtherCase [TypeMismatch] "In 1.x, a unit is in another letter case.",
        NullForDefault [TypeMismatch] "A required property is null, and takes its default.",
        EarlyFunction [UnknownFunction]
            "A function is called before the version that brought it, as `join` before 1.2.",
        DroppedFunction [UnknownFunction] "`$in_range` is called in 2.0.",
    }
    "Interfaces and artifacts" {
        UntypedInterface [MissingKeyname] "An interface definition has no `type`.",
        UndeclaredInterface [UnknownInterface] "The type defines no such interface.",
        UndeclaredOperation [UnknownOperation] "The interface's type defines no such operation.",
        OperationAsList [WrongShape] "An operation is written as `[]`.",
        ImplementedInterfaceType [MisplacedKeyname] "An interface type implements an operation.",
        MappingInInterfaceType [MisplacedKeyname] "An interface type maps an output to an attribute.",
        ArtifactAsImplementation [MisplacedKeyname] "An artifact stands in place of an implementation.",
        MisplacedHost [UnknownNode]
            "A node's operation has the `operation_host` of a relationship, or the other way round.",
        OutputToOtherEnd [BadPath] "An output of a node's operation is mapped to `SOURCE`, `TARGET` or `HOST`.",
        OutputToUnknownEntity [UnknownNode] "An output is mapped to an entity that does not exist.",
        OutputToUnknownAttribute [UnknownAttribute, UnknownCapability]
            "An output is mapped to an attribute that does not exist.",
        UntypedArtifact [MissingKeyname] "An artifact has no `type`.",
        ChecksumWithoutAlgorithm [MissingKeyname] "A `checksum` has no `checksum_algorithm`.",
        UnsetArtifactProperty [MissingProperty] "A required property of an artifact is not set.",
    }
    "Services" {
        CopyOfCopy [BadCopy] "A template copies one that is itself a copy.",
        UnmentionedProperty [MissingProperty]
            "A capability or a relationship that the template does not mention has a required property.",
        RequirementCount [RequirementCount] "A requirement has more or fewer assignments than its definition allows.",
        UnrelatedAssignment [BadRefinement]
            "A requirement is assigned a relationship or a capability of an unrelated type.",
        UnfitTarget [UnfitTarget]
            "A named target is not of the type, or has not the capability, that its requirement asks for.",
        UnlistedEnd [UnfitTarget] "A list of valid types rules out a target or a source.",
        UnfitMember [UnfitTarget] "A group's member or a policy's target is of a type that is not listed for it.",
        RepeatedPolicy [DuplicateName] "Two policies have one name.",
        OutputWithoutValue [MissingKeyname] "An output has no `value`.",
        RelationshipOfGroup [MisplacedKeyname] "A step has a group for its target, and a `target_relationship`.",
        UnfitCall [UnknownOperation, UnknownInput, MissingInput, TypeMismatch]
            "A call on a group, on relationships or on a policy's targets names an operation that they lack or, in 2.0, passes unfit inputs.",
        UnfitInlining [UnknownInput, MissingInput, TypeMismatch] "In 2.0, an inlined workflow is passed unfit inputs.",
    }
    "Substitution" {
        UndeclaredMapping [UnknownProperty, UnknownAttribute, UnknownCapability, UnknownRequirement, UnknownInterface, UnknownOperation]
            "A mapping names what the substituted type lacks, or a requirement that the node lacks.",
        MappingOfOtherType [TypeMismatch] "A mapping joins values, capabilities or requirements of unrelated types.",
        MappingToNothing [BadPath] "In 1.x, a property is mapped to no property of the service.",
        MalformedRequirementMapping [WrongShape] "A requirement is not mapped to a node and its requirement.",
        MalformedInterfaceMapping [WrongShape] "The mapping of an interface is no map.",
        UnpassedInput [MissingInput]
            "An input of a substituting service or of a nested template gets no value, which is an error at `resolve`.",
    }
    "Dialects" {
        OtherArchiveVersion [UnreadableFile] "An import of the built-in types names another version, which no `-I` has.",
        IgnoredKeyname [UnknownKeyname] "A keyname is unknown, and is not read.",
        UnknownTypeOfTarget [UnknownType] "An imported requirement definition asks for an unknown `capability` or `node`.",
        UndeclaredRepository [UnknownRepository] "An artifact names a repository that no file declares.",
        CallOfOtherType [TypeMismatch] "A call is declared to give another type than is expected, and its value decides.",
        UnsetProperty [MissingProperty, TypeMismatch] "A required property is unset or null.",
        FruitlessLookup [UnknownProperty, UnknownAttribute]
            "An operation or an attribute reads what neither a node nor its hosts have, and the call stays.",
        UndefinedRequirement [UnknownRequirement]
            "A requirement that the type lacks is assigned with its keynames, and resembles no other.",
        MappingOfMissingCapability [UnknownCapability] "A substitution mapping names a capability that the node lacks.",
    }
    "HOT" {
        BeyondPyyaml [YamlSyntax] "A file that Heat's client reads has YAML that PyYAML refuses.",
        UnreadKeyname [UnknownKeyname] "An output or a parameter group has an unknown keyname.",
        UnknownCustomConstraint [BadConstraint] "A custom constraint is unknown to Heat, and has no value to test.",
        UnusedRegistryFile [] "The file of a registry entry cannot be read, and no resource needs it.",
        CallAsSection [WrongShape] "A call stands for the whole of `properties` or `update_policy`.",
        DataCalledAgain [AmbiguousCall] "A computed map among the properties of a group's member looks like a call.",
        PropertyNamedAsSection [WrongShape] "A property of a nested template is named as a section of an environment.",
        FaultInUnusedProperty [] "A call fails among the properties of `OS::Heat::None`, which Heat does not evaluate.",
    }
}

impl Leniency {
    /// Whether it is an error unless a dialect tolerates it.
    pub fn needs_dialect(self) -> bool {
        (Self::OtherArchiveVersion..=Self::MappingOfMissingCapability).contains(&self)
    }
}
