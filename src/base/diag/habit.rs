//! What an orchestrator reads otherwise than the standard says, and is right to in its own dialect.
//!
//! A check asks for the habit, and never for the dialect that has it.

use super::Leniency;

macro_rules! habits {
    ($($name:ident $sentence:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Habit { $(#[doc = $sentence] $name,)* }

        impl Habit {
            /// Each with its sentence.
            #[cfg(test)]
            pub const ALL: &[(Self, &str)] = &[$((Self::$name, $sentence),)*];
        }
    };
}

habits! {
    ArchiveImports "`NAME:VERSION` imports the file under `-I` that has this `template_name` and `template_version`.",
    BracketedImports "`<FILE>` imports a file from a folder of `-I`.",
    LaterImportWins "Of two imports that declare one name, the later counts.",
    Parents "A template's inputs, nodes and outputs are laid over those of the first file in `metadata.parents`.",
    DataAsCapabilities "A data type may stand for a capability type, and the other way round.",
    AnyRoot "An unknown parent whose name ends in `.Root` is the root type.",
    VersionedTypes "`type_version` chooses among the types of one name.",
    ReplacedProperties "A property that a derived type defines with a `type` keeps no default and no constraint of its parent's.",
    OptionalByDefault "A property or an input is optional unless it says `required: true`.",
    HiddenInputs "An input that is `hidden` is a secret.",
    StatusInAnyCase "A definition's `status` has any letter case.",
    CallsAsAttributes "An attribute's definition may be just a call, and needs no `type`.",
    AbstractTypes "A node of an `abstract` type gets what it lacks at deployment, so an unset property only warns.",
    UnassignedRequirements "A requirement that a node does not assign is left out, and is not matched.",
    LabelledRequirements "The key of an assignment with `type_requirement` is a label, by which a step may name it.",
    FlatRequirements "A requirement definition may be `NAME: TYPE`, of a capability or a node, with its keynames beside that.",
    LooseRanges "`occurrences` may be one number, and `UNBOUNDED` has any letter case.",
    LongInterfaceNames "`Standard` and `Configure` may be named by their types anywhere, and in any letter case.",
    FreeInterfaces "An interface needs no definition, and its `type` no declaration.",
    ComputedFiles "An artifact's `file` may be a call.",
    InputArtifacts "Each of `input_artifacts` is an input, which `get_input_artifact` reads. A type's artifact needs no `file`.",
    PlainTriggers "A trigger's `action` is kept as written unless it is a list of activities.",
    InlineWithoutTarget "A step that only inlines workflows needs no `target`, which is then empty in the IR.",
    MavenVersions "A version is numbers and words, joined by dots and hyphens.",
    LookupsInHosts "What a node lacks is looked for in its hosts and, for `TARGET`, in the targeted capability.",
    TargetsOfNodes "`[TARGET, REQUIREMENT, NAME]` in a node reads that requirement's target. So does `REQ_TARGET`.",
    SquashedNames "A substitution mapping may name a node in lower case, without spaces, dots and hyphens.",
}

/// How a dialect differs from the standard, as far as any pass may ask.
pub struct Habits {
    /// Those of the dialect that it builds on.
    pub base: Option<&'static Habits>,
    pub own: &'static [Habit],
    /// What is correct in it.
    pub forgives: &'static [Leniency],
    /// The errors that it passes over, which therefore only warn.
    pub tolerates: &'static [Leniency],
}

impl Habits {
    pub const NONE: Self = Self { base: None, own: &[], forgives: &[], tolerates: &[] };

    pub fn has(&self, habit: Habit) -> bool {
        self.own.contains(&habit) || self.base.is_some_and(|base| base.has(habit))
    }

    pub fn forgives(&self, leniency: Leniency) -> bool {
        self.forgives.contains(&leniency) || self.base.is_some_and(|base| base.forgives(leniency))
    }

    pub fn tolerates(&self, leniency: Leniency) -> bool {
        self.tolerates.contains(&leniency) || self.base.is_some_and(|base| base.tolerates(leniency))
    }
}
