//! The reasons for which a value is not known.

use std::fmt;

use super::Text;
use crate::base::address::Address;

/// Two unknowns that wait for equal things are known at the same time.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Wait {
    /// An input of a unit that is `open` or `missing`.
    Input {
        unit: Address,
        name: Text,
    },
    /// One that `--reveal` has not let in.
    Secret {
        unit: Address,
        name: Text,
    },
    Fact(Fact),
    /// A call that the compiler cannot run.
    Function(Text),
    /// Which member of a group it belongs to.
    MemberIndex,
    /// Nothing: it is an error once its undecided part is used.
    Fault,
    /// Ends a set that was cut short.
    More,
}

/// Something that only a deployment tells of a node.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fact {
    pub node: Address,
    /// Where it goes in the node's state: `["id"]`, `["attributes", NAME]`, and so on.
    pub path: Vec<Text>,
}

impl fmt::Display for Wait {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Input { unit, name } => write!(f, "input {}", unit.join(name)),
            Self::Secret { unit, name } => write!(f, "secret {}", unit.join(name)),
            Self::Fact(Fact { node, path }) => match &path[..] {
                [id] => write!(f, "{id} {node}"),
                [section, name] if section == "attributes" => write!(f, "attribute {node}.{name}"),
                steps => write!(f, "state {node}.{}", steps.join(".")),
            },
            Self::Function(name) => write!(f, "function {name}"),
            Self::MemberIndex => f.write_str("the member's index"),
            Self::Fault => f.write_str("a fault"),
            Self::More => f.write_str("…"),
        }
    }
}
