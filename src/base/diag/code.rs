//! The stable names of everything that can be reported. A released name is never changed or reused.

macro_rules! codes {
    ($($variant:ident $name:literal,)*) => {
        /// The kind of a diagnostic.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Code { $($variant,)* }

        impl Code {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }
        }
    };
}

codes! {
    // Files
    UnreadableFile "unreadable-file",
    OutsideRoot "outside-root",
    NetworkNotAllowed "network-not-allowed",
    UnwritableFile "unwritable-file",
    WrongUsage "wrong-usage",
    UnusedFlag "unused-flag",
    UnusedAllow "unused-allow",
    BadConfig "bad-config",
    InternalError "internal-error",
    BadEncoding "bad-encoding",
    BadArchive "bad-archive",
    BadCsar "bad-csar",
    DigestMismatch "digest-mismatch",
    UnverifiedFile "unverified-file",
    BadIr "bad-ir",
    LimitExceeded "limit-exceeded",
    // YAML
    YamlSyntax "yaml-syntax",
    RepairedYaml "repaired-yaml",
    DuplicateKey "duplicate-key",
    SuspiciousCharacter "suspicious-character",
    // Grammar
    UnknownVersion "unknown-version",
    UnknownKeyname "unknown-keyname",
    MissingKeyname "missing-keyname",
    WrongShape "wrong-shape",
    // Names
    UnknownType "unknown-type",
    UnknownInput "unknown-input",
    UnknownNode "unknown-node",
    UnknownProperty "unknown-property",
    UnknownAttribute "unknown-attribute",
    UnknownCapability "unknown-capability",
    UnknownRequirement "unknown-requirement",
    UnknownOperation "unknown-operation",
    UnknownArtifact "unknown-artifact",
    UnknownCondition "unknown-condition",
    UnknownFunction "unknown-function",
    // Values
    AmbiguousCall "ambiguous-call",
    BadArgument "bad-argument",
    BadPath "bad-path",
    BadPattern "bad-pattern",
    TypeMismatch "type-mismatch",
    ConstraintViolated "constraint-violated",
    MissingProperty "missing-property",
    MissingInput "missing-input",
    InputAlreadyBound "input-already-bound",
    SecretWithheld "secret-withheld",
    ExposedSecret "exposed-secret",
    ValueCycle "value-cycle",
    YaqlSyntax "yaql-syntax",
    YaqlFailed "yaql-failed",
    // Topology
    DependencyCycle "dependency-cycle",
    UnmatchedRequirement "unmatched-requirement",
    DisabledNode "disabled-node",
    RecursiveTemplate "recursive-template",
    NoSubstitute "no-substitute",
    UnexpandedNode "unexpanded-node",
    BrokenAssumption "broken-assumption",
    BadState "bad-state",
    // Deployments
    BadJournal "bad-journal",
    IncomparableIrs "incomparable-irs",
    RefusedChange "refused-change",
    UncertainPlan "uncertain-plan",
    UnmetPrecondition "unmet-precondition",
    WorkflowFailed "workflow-failed",
    WorkflowStuck "workflow-stuck",
    // TOSCA
    MisplacedKeyname "misplaced-keyname",
    UnknownProfile "unknown-profile",
    UnknownRepository "unknown-repository",
    UnknownInterface "unknown-interface",
    UnknownWorkflow "unknown-workflow",
    UnknownStep "unknown-step",
    UnknownOutput "unknown-output",
    UnimportedType "unimported-type",
    TypeCycle "type-cycle",
    MissingParent "missing-parent",
    BadRefinement "bad-refinement",
    BadUnits "bad-units",
    FixedValue "fixed-value",
    BadCopy "bad-copy",
    UnfitTarget "unfit-target",
    RequirementCount "requirement-count",
    MissingArtifact "missing-artifact",
    IgnoredService "ignored-service",
    // HOT
    BadConstraint "bad-constraint",
    BadMerge "bad-merge",
    BadProvider "bad-provider",
    ConflictingProperties "conflicting-properties",
    CreatesNothing "creates-nothing",
    Deprecated "deprecated",
    DuplicateName "duplicate-name",
    UnusedDefault "unused-default",
    // Lints
    NameForReference "name-for-reference",
    OutsideSubnet "outside-subnet",
    ReversedRange "reversed-range",
    SecretInOutput "secret-in-output",
    UnusedCondition "unused-condition",
    UnusedInput "unused-input",
    UnusedPlaceholder "unused-placeholder",
    WrongReference "wrong-reference",
}

/// The warnings that only `--warn` or `--deny` turns on.
const OFF_BY_DEFAULT: &[Code] =
    &[Code::SecretInOutput, Code::UnusedCondition, Code::UnusedInput, Code::UnusedPlaceholder];

impl Code {
    pub fn is_off_by_default(self) -> bool {
        OFF_BY_DEFAULT.contains(&self)
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|code| code.name() == name)
    }
}
