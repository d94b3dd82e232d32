//! The functions of both languages, in one vocabulary.
//!
//! Where one name has several meanings, by language or by version, each is an operation of its own, and the IR tells
//! them apart by a `variant`. So the evaluator need not know the version of a call.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::base::value::Text;
use crate::functions::{HeatFn, Pure, ToscaFn};

/// The variant of every function that a template declares.
const CUSTOM: &str = "custom";

macro_rules! operations {
    ($($(#[$note:meta])* $op:ident $name:literal $($variant:literal)?,)*) => {
        /// What a call does. A pure function declares itself; the others look at the program or choose what to evaluate.
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        pub enum Op {
            $($(#[$note])* $op,)*
            Tosca(ToscaFn),
            Heat(HeatFn),
            Custom(Text),
        }

        const IMPURE: &[Op] = &[$(Op::$op),*];

        impl Op {
            /// The name and the variant that the IR records.
            pub fn spelling(&self) -> (&str, &'static str) {
                match self {
                    $(Self::$op => ($name, concat!("" $(, $variant)?)),)*
                    Self::Tosca(function) => (function.name(), function.declared().variant),
                    Self::Heat(function) => (function.name(), function.declared().variant),
                    Self::Custom(name) => (name, CUSTOM),
                }
            }
        }
    };
}

operations! {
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
    /// `[value, placeholder]`: puts a group member's name in place of the placeholder.
    MemberIndex "member_index",
    /// A literal that is passed to a secret, and that `compile` has left out for want of `--reveal`.
    Withheld "withheld",
    /// `[code, message, help?]`: see [`Expr::fault`](super::Expr::fault).
    Fault "fault",
}

static BUILT_IN: LazyLock<Vec<Op>> = LazyLock::new(|| {
    let (tosca, heat) = (ToscaFn::ALL.iter().copied().map(Op::Tosca), HeatFn::ALL.iter().copied().map(Op::Heat));
    IMPURE.iter().cloned().chain(tosca).chain(heat).collect()
});

static BY_SPELLING: LazyLock<FxHashMap<(&str, &str), &Op>> =
    LazyLock::new(|| BUILT_IN.iter().map(|op| (op.spelling(), op)).collect());

impl Op {
    pub fn name(&self) -> &str {
        self.spelling().0
    }

    /// The declaration of a function that reads nothing but its arguments.
    pub fn pure(&self) -> Option<&'static dyn Pure> {
        match self {
            Self::Tosca(function) => Some(function.declared()),
            Self::Heat(function) => Some(function.declared()),
            _ => None,
        }
    }

    /// The name and the variant of each built-in function.
    #[cfg(test)]
    pub fn spellings() -> impl Iterator<Item = (&'static str, &'static str)> {
        BUILT_IN.iter().map(Self::spelling)
    }

    /// The reverse of [`Op::spelling`].
    pub fn spelt(name: &str, variant: &str) -> Option<Self> {
        if variant == CUSTOM {
            return Some(Self::Custom(name.into()));
        }
        BY_SPELLING.get(&(name, variant)).map(|&op| op.clone())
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_functions_are_spelt_alike() {
        for op in BUILT_IN.iter() {
            let (name, variant) = op.spelling();
            assert_eq!(Op::spelt(name, variant).as_ref(), Some(op));
        }
    }
}
