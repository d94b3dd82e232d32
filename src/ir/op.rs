//! The functions of both dialects, in one vocabulary.
//!
//! Where one name has several meanings, by dialect or by version, each is an operation of its own, and the IR tells
//! them apart by a `variant`. So the evaluator never sees a version.

use crate::base::value::Text;

macro_rules! vocabulary {
    ($(#[$doc:meta])* $set:ident { $($(#[$note:meta])* $op:ident $name:literal $($variant:literal)?,)* }
     $($other:ident($inner:ty) |$it:ident| $spelling:expr,)*) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        pub enum $set { $($(#[$note])* $op,)* $($other($inner),)* }

        impl $set {
            #[cfg(test)]
            const SPELLINGS: &[(&str, &str)] = &[$(($name, concat!("" $(, $variant)?))),*];

            /// The name and the variant that the IR records.
            pub fn spelling(&self) -> (&str, &'static str) {
                match self {
                    $(Self::$op => ($name, concat!("" $(, $variant)?)),)*
                    $(Self::$other($it) => $spelling,)*
                }
            }

            pub fn name(&self) -> &str {
                self.spelling().0
            }

            fn listed(name: &str, variant: &str) -> Option<Self> {
                match (name, variant) {
                    $(($name, concat!("" $(, $variant)?)) => Some(Self::$op),)*
                    _ => None,
                }
            }
        }
    };
}

vocabulary! {
    /// What a call does. Those listed here look at the program or choose what to evaluate; the others are pure.
    Op {
        /// `[input, step…]`. A path that leads nowhere is a fault.
        GetInput "get_input",
        /// HOT's `get_param` and a `Ref` to a parameter. A path that leads nowhere gives the empty string.
        GetParam "get_input" "heat",
        /// An input of the workflow around the call, known only when that runs.
        GetWorkflowInput "get_input" "workflow",
        /// TOSCA 1.x: `[entity, requirement or capability?, property, step…]`.
        GetProperty "get_property",
        /// TOSCA 2.0: `[path…, property, step…]`.
        GetPropertyByPath "get_property" "path",
        GetAttribute "get_attribute",
        GetAttributeByPath "get_attribute" "path",
        /// HOT from 2014-10-16: `[resource, attribute?, step…]`, where the resource sees the steps.
        GetAttr "get_attribute" "heat",
        /// HOT 2013-05-23 and `Fn::GetAtt`: the steps select from the attribute's value.
        GetAttrThenSelect "get_attribute" "heat-2013",
        /// `[resource]`; also a `Ref` to a resource.
        GetResource "get_resource",
        /// `[entity, interface, operation, output]`.
        GetOperationOutput "get_operation_output",
        /// `[type]`, by its name in `types`.
        GetNodesOfType "get_nodes_of_type",
        /// `[entity, artifact, location?, remove?]`.
        GetArtifact "get_artifact",
        /// `[part]`: `metadata`, `deletion_policy` or `update_policy` of the node that the unit is nested in.
        ResourceFacade "resource_facade",
        /// `[step…]`: the value that a [`Rule`](super::Rule) tests.
        Value "value",
        NodeIndex "node_index",
        RelationshipIndex "relationship_index",
        AvailableAllocation "available_allocation",
        /// `[name]`: one of the unit's `conditions`.
        Condition "condition",
        /// `[condition, then, else?]`. Without `else`, a false condition removes the enclosing entry.
        If "if",
        /// Stops at the first false argument; false if any is, whatever the others turn out to be.
        And "and",
        Or "or",
        /// `[{expression, data}]`.
        Yaql "yaql",
        /// `[value, placeholder]`: puts a group member's name in place of the placeholder.
        MemberIndex "member_index",
        /// A literal that is passed to a secret, and that `compile` has left out for want of `--reveal`.
        Withheld "withheld",
        /// `[code, message, help?]`: see [`Expr::fault`](super::Expr::fault).
        Fault "fault",
    }
    Tosca(ToscaFn) |function| function.spelling(),
    Heat(HeatFn) |function| function.spelling(),
    Custom(Text) |name| (name, "custom"),
}

vocabulary! {
    /// TOSCA's pure functions. The constraints of 1.x lower to these as well, with `$value` as the first argument.
    ToscaFn {
        /// 1.x: joins scalars into a string.
        Concat "concat",
        /// 2.0: joins strings, or lists.
        ConcatSequences "concat" "sequence",
        Join "join",
        Token "token",
        /// Also HOT's `not`, as `And` and `Or` serve both dialects.
        Not "not",
        Xor "xor",
        Equal "equal",
        GreaterThan "greater_than",
        GreaterOrEqual "greater_or_equal",
        LessThan "less_than",
        LessOrEqual "less_or_equal",
        /// 1.x: `[value, [lower, upper]]`; the value may be a range, and `upper` may be `UNBOUNDED`.
        InRange "in_range",
        ValidValues "valid_values",
        /// 2.0: `[text, pattern]`, found anywhere.
        Matches "matches",
        /// 1.x `pattern`: `[text, pattern]`, matched as a whole.
        MatchesWhole "matches" "whole",
        HasSuffix "has_suffix",
        HasPrefix "has_prefix",
        Contains "contains",
        HasEntry "has_entry",
        HasKey "has_key",
        HasAllEntries "has_all_entries",
        HasAllKeys "has_all_keys",
        HasAnyEntry "has_any_entry",
        HasAnyKey "has_any_key",
        Length "length",
        Union "union",
        Intersection "intersection",
        Sum "sum",
        Difference "difference",
        Product "product",
        Quotient "quotient",
        Remainder "remainder",
        Round "round",
        Floor "floor",
        Ceil "ceil",
    }
}

vocabulary! {
    /// Heat's pure functions. `args` holds the items of a list argument, or else the one argument.
    ///
    /// `digest`, `map_replace` and `str_split` take a lone argument for their whole list, which a call may compute.
    HeatFn {
        /// From 2015-10-15: several lists, whose items may be lists and maps.
        ListJoin "list_join",
        /// Before 2015-10-15, and `Fn::Join`: one list of strings.
        ListJoinStrings "list_join" "strings",
        /// From 2015-10-15: a list or map is written as JSON.
        StrReplace "str_replace",
        StrReplaceScalars "str_replace" "scalars",
        StrReplaceStrict "str_replace_strict",
        StrReplaceVeryStrict "str_replace_vstrict",
        StrSplit "str_split",
        /// From 2017-09-01: with `permutations`.
        Repeat "repeat",
        /// From 2016-10-14: over lists and maps.
        RepeatMaps "repeat" "maps",
        RepeatLists "repeat" "lists",
        Digest "digest",
        MapMerge "map_merge",
        /// Where a call stands in place of the whole list, as in `map_merge: {repeat: …}`: `[maps]`.
        MapMergeComputed "map_merge" "computed",
        MapReplace "map_replace",
        Filter "filter",
        MakeUrl "make_url",
        ListConcat "list_concat",
        /// Where a call stands in place of the whole list: `[lists]`.
        ListConcatComputed "list_concat" "computed",
        ListConcatUnique "list_concat_unique",
        /// Where a call stands in place of the whole list: `[lists]`.
        ListConcatUniqueComputed "list_concat_unique" "computed",
        Contains "contains" "heat",
        Equals "equals",
        Select "Fn::Select",
        Split "Fn::Split",
        Replace "Fn::Replace",
        Base64 "Fn::Base64",
        MemberListToMap "Fn::MemberListToMap",
        /// Never known: only a cloud can tell.
        GetAzs "Fn::GetAZs",
        /// A constraint: `[value, {min, max}]`.
        Length "length" "constraint",
        /// A constraint: `[value, {min, max}]`.
        Range "range" "constraint",
        /// A constraint: `[value, {step, offset}]`.
        Modulo "modulo" "constraint",
        /// A constraint: `[value, [allowed…]]`.
        AllowedValues "allowed_values" "constraint",
        /// A constraint: `[value, pattern]`.
        AllowedPattern "allowed_pattern" "constraint",
        /// A constraint: `[value, name]`. One that needs a cloud is never known.
        CustomConstraint "custom_constraint" "constraint",
    }
}

impl Op {
    /// The name and the variant of each built-in function.
    #[cfg(test)]
    pub fn spellings() -> impl Iterator<Item = (&'static str, &'static str)> {
        [Self::SPELLINGS, ToscaFn::SPELLINGS, HeatFn::SPELLINGS].into_iter().flatten().copied()
    }

    /// The reverse of [`Op::spelling`].
    pub fn spelt(name: &str, variant: &str) -> Option<Self> {
        if variant == "custom" {
            return Some(Self::Custom(name.into()));
        }
        Self::listed(name, variant)
            .or_else(|| ToscaFn::listed(name, variant).map(Self::Tosca))
            .or_else(|| HeatFn::listed(name, variant).map(Self::Heat))
    }
}

impl From<ToscaFn> for Op {
    fn from(function: ToscaFn) -> Self {
        Self::Tosca(function)
    }
}

impl From<HeatFn> for Op {
    fn from(function: HeatFn) -> Self {
        Self::Heat(function)
    }
}
