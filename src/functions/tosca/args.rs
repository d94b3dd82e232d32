//! Checks of the number and the kinds of arguments, which treat a typed unknown like a value of its type.

use std::ops::RangeInclusive;

use super::function::MANY;
use crate::base::diag::{Message, Problem, message};
use crate::base::value::{Kind, Value};
use crate::functions::Truth;

/// The kinds that an argument may have, and the words for them.
#[derive(Clone, Copy)]
pub struct Wanted(pub &'static str, pub &'static [&'static [Kind]]);

/// All that the IR writes as a string.
pub const TEXTS: &[Kind] = &[Kind::String, Kind::Bytes, Kind::Version, Kind::Timestamp];
pub const LISTS: &[Kind] = &[Kind::List, Kind::Range];
pub const NUMBERS: &[Kind] = &[Kind::Integer, Kind::Float, Kind::Number];
pub const NULL: &[Kind] = &[Kind::Null];

pub const TEXT: Wanted = Wanted("a string", &[TEXTS]);
pub const LIST: Wanted = Wanted("a list", &[LISTS]);
pub const INTEGER: Wanted = Wanted("an integer", &[&[Kind::Integer, Kind::Number]]);
pub const TEXT_OR_LIST: Wanted = Wanted("a string or a list", &[TEXTS, LISTS]);

impl Wanted {
    pub fn admits(self, value: &Value) -> bool {
        let kind = value.kind();
        kind == Kind::Any || self.1.iter().any(|kinds| kinds.contains(&kind))
    }
}

#[derive(Clone, Copy)]
pub struct Args<'a> {
    pub name: &'static str,
    pub values: &'a [Value],
}

impl<'a> Args<'a> {
    pub fn count(self, arity: &RangeInclusive<usize>) -> Result<(), Problem> {
        let (name, found, least, most) = (self.name, self.values.len(), *arity.start(), *arity.end());
        let wanted = match (least, most) {
            _ if arity.contains(&found) => return Ok(()),
            (1, 1) => "one argument".to_owned(),
            (1, MANY) => "at least one argument".to_owned(),
            _ if least == most => format!("{least} arguments"),
            _ => format!("{least} or {most} arguments"),
        };
        Err(Problem::argument(message!("`{name}` takes {wanted}, but is given {found}")))
    }

    pub fn get(self, index: usize, wanted: Wanted) -> Result<&'a Value, Problem> {
        self.part(&self.values[index], wanted).map_err(|problem| problem.at_index(index))
    }

    /// The first argument of a test, which may be null.
    pub fn subject(self, wanted: Wanted) -> Result<&'a Value, Problem> {
        if self.values[0].is_null() { Ok(&self.values[0]) } else { self.get(0, wanted) }
    }

    pub fn each(self, wanted: Wanted) -> Result<(), Problem> {
        (0..self.values.len()).try_for_each(|index| self.get(index, wanted).map(drop))
    }

    pub fn boolean(self, index: usize) -> Result<Truth, Problem> {
        Ok(self.get(index, Wanted("a boolean", &[&[Kind::Boolean]]))?.as_bool())
    }

    /// Checks a value that lies within an argument. The caller adds its path.
    pub fn part(self, value: &'a Value, wanted: Wanted) -> Result<&'a Value, Problem> {
        if wanted.admits(value) {
            return Ok(value);
        }
        let (name, wanted) = (self.name, wanted.0);
        Err(Problem::argument(message!("`{name}` needs {wanted} here, but found {}", found(value))))
    }
}

/// A value's kind for a message, and the value too if it is known.
pub fn found(value: &Value) -> Message {
    let kind = match value {
        Value::Null | Value::Unknown(_) | Value::Invalid => return value.kind().described().into(),
        Value::Quantity(quantity) => quantity.described(),
        _ => value.kind().described().to_owned(),
    };
    message!("{kind}, {}", value)
}
