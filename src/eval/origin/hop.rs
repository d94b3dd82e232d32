//! The answer to "where does this come from?", as plain data.

use crate::base::source::Span;
use crate::base::value::{Text, Value, Waits};
use crate::ir::Expr;

/// The first hop is the value that was asked for. A hop that several others lead to is there once.
pub struct Origin {
    pub hops: Vec<Hop>,
    /// What the unknowns in the hops' values wait for.
    pub waits: Waits,
    /// Whether [`Extent::Whole`] would tell more.
    pub is_shortened: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// About a screenful: the main way in full, and what lies beside it as far as there is room.
    Short,
    Whole,
}

/// One place that a value passes.
#[derive(Clone)]
pub struct Hop {
    pub kind: Kind,
    pub name: Text,
    /// The steps from what is named to the part that is followed.
    pub path: Vec<Value>,
    /// The address of a node or unit, or the name of a type. Empty at the top level.
    pub owner: String,
    pub at: Option<Span>,
    /// That of the part. It has no calls, and a secret in it holds nothing. Absent for what has no one value.
    pub value: Option<Expr>,
    /// A further step that was wanted, and that the value lacks.
    pub lacks: Option<Value>,
    pub links: Vec<Link>,
    /// How many further links are left out.
    pub folded: usize,
}

impl Hop {
    pub(super) fn new(kind: Kind, name: impl Into<Text>, at: Option<Span>) -> Self {
        let (name, path, owner, links) = (name.into(), Vec::new(), String::new(), Vec::new());
        Self { kind, name, path, owner, at, value: None, lacks: None, links, folded: 0 }
    }

    pub(super) fn of(self, owner: impl ToString) -> Self {
        Self { owner: owner.to_string(), ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Output,
    Property,
    Attribute,
    Input,
    Condition,
    /// Any other keyname that takes a value, such as `count`.
    Setting,
    Function,
    /// A scalar, list or map that is written in a template.
    Literal,
    /// What `get_file` reads.
    File,
    /// The default of an input, or the value that its declaration fixes.
    Default,
    TypeDefault,
    /// `--input`.
    Flag,
    /// A file of `--inputs`, or the `inputs` of a project.
    Inputs,
    Parameters,
    ParameterDefaults,
    /// A part of the program that holds several values, or none that is evaluated.
    Section,
}

#[derive(Clone)]
pub struct Link {
    pub role: Role,
    /// The key or the name under which a part stands, if it has one.
    pub label: Text,
    /// An index into the hops.
    pub hop: usize,
}

/// What one hop is to the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// The value itself comes from there. A hop has at most one such link.
    Source,
    /// It goes into the value.
    Part,
    /// It only chooses the value, as a condition or a computed key does.
    Choice,
    /// Another value took its place.
    Lost,
    /// It would count with `--defaults` or `--reveal`.
    Unused,
}
