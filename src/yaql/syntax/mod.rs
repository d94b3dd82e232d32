//! The tree of an expression. Only brackets and prefix operators deepen it, and the parser bounds those.

mod lexer;
mod parser;

use std::sync::Arc;

pub use parser::parse;

use crate::base::value::{Text, Value};

#[derive(Debug)]
pub enum Node {
    Constant(Value),
    /// A bare word: a string, which may also name a key or an argument.
    Word(Text),
    /// `$1`, `$2` and so on, counted from 0. `$` is `$1`.
    Position(usize),
    /// `$name`.
    Variable(Text),
    List(Operands),
    Map(Operands),
    Call(Call),
    Not(Arc<Node>),
    Sign(Operator, Arc<Node>),
    /// A value and what is done to it, from left to right. A chain in parentheses has no links.
    Chain(Arc<Node>, Vec<Link>),
}

#[derive(Debug)]
pub enum Link {
    /// `.right`, or `?.right` if it lets null pass.
    Dot {
        right: Arc<Node>,
        null_passes: bool,
    },
    Index(Operands),
    Binary(Operator, Arc<Node>),
    And(Arc<Node>),
    Or(Arc<Node>),
    /// `-> right`. yaql groups it to the right, which gives the same result.
    Within(Arc<Node>),
}

#[derive(Debug)]
pub struct Call {
    pub name: Text,
    pub operands: Operands,
}

/// What stands between brackets.
#[derive(Debug, Default)]
pub struct Operands {
    /// `f(1,,3)` leaves one out.
    pub positional: Vec<Option<Arc<Node>>>,
    /// `key => value`.
    pub pairs: Vec<(Arc<Node>, Arc<Node>)>,
}

/// An operator that evaluates both its sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Matches,
    MatchesNot,
    Times,
    Divide,
    Modulo,
    Plus,
    Minus,
    Greater,
    Less,
    AtLeast,
    AtMost,
    Equal,
    Unequal,
    In,
}

/// How tightly an operator binds, from the loosest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Binding {
    None,
    Within,
    Or,
    And,
    Not,
    Comparison,
    Sum,
    Product,
    Match,
    Sign,
    Index,
    Dot,
}

const OPERATORS: &[(&str, Operator, Binding)] = &[
    ("=~", Operator::Matches, Binding::Match),
    ("!~", Operator::MatchesNot, Binding::Match),
    ("*", Operator::Times, Binding::Product),
    ("/", Operator::Divide, Binding::Product),
    ("mod", Operator::Modulo, Binding::Product),
    ("+", Operator::Plus, Binding::Sum),
    ("-", Operator::Minus, Binding::Sum),
    (">", Operator::Greater, Binding::Comparison),
    ("<", Operator::Less, Binding::Comparison),
    (">=", Operator::AtLeast, Binding::Comparison),
    ("<=", Operator::AtMost, Binding::Comparison),
    ("=", Operator::Equal, Binding::Comparison),
    ("!=", Operator::Unequal, Binding::Comparison),
    ("in", Operator::In, Binding::Comparison),
];

impl Operator {
    pub fn symbol(self) -> &'static str {
        OPERATORS.iter().find(|(_, operator, _)| *operator == self).map_or("", |(symbol, ..)| symbol)
    }
}

/// The words that are operators, unless a `(` follows at once.
pub const OPERATOR_WORDS: &[&str] = &["and", "in", "mod", "not", "or"];
