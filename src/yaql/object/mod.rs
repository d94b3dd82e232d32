//! The values of a running expression. They wrap the data's lists and maps, and never copy them.

mod collection;
mod compare;
mod export;
mod make;
mod ordered;
pub mod regex;
mod release;
mod spell;
mod stream;
pub mod time;
mod time_text;

use std::rc::Rc;

use collection::Extent;
pub use collection::{Dict, Entries, Key, List, Members, Part, Set};
pub use make::{Make, Mutable};
pub use ordered::{Criterion, Ordered};
pub use regex::Regex;
pub use release::release;
pub use stream::{Memo, SharedStream, Stream};
pub use time::{Moment, Timespan};

use super::machine::{Run, Stop};
use super::scope::Scope;
use crate::base::diag::{self, Form};
use crate::base::value::{Number, Text, Value, WaitId, python};

/// A value that may be unknown. It can be moved freely, and seen only through [`Object::look`].
#[derive(Clone)]
pub struct Object(State);

#[derive(Clone)]
enum State {
    Known(Known),
    /// An unknown of the data, to be given back as it came.
    Given(Rc<Value>),
    /// A result that depends on an unknown. Its truth may be clear all the same, as that of `? and false` is.
    Computed {
        truth: Option<bool>,
        waits: Option<WaitId>,
    },
}

/// The outermost layer of a value. The parts of a collection may still be unknown.
#[derive(Clone)]
pub enum Known {
    Null,
    Bool(bool),
    Int(i64),
    /// As [`Value::BigInt`].
    BigInt(Text),
    Float(f64),
    Str(Text),
    List(List),
    Dict(Dict),
    Set(Set),
    /// What `keys()`, `values()` or `items()` gives.
    View(Part, Rc<Dict>),
    Stream(Stream),
    Memo(Rc<Memo>),
    Ordered(Rc<Ordered>),
    Regex(Rc<Regex>),
    Moment(Moment),
    Timespan(Timespan),
    Scope(Scope),
}

impl Object {
    pub const NULL: Self = Self(State::Known(Known::Null));
    pub const UNKNOWN: Self = Self(State::Computed { truth: None, waits: None });

    pub fn unknown_with_truth(truth: bool) -> Self {
        Self(State::Computed { truth: Some(truth), waits: None })
    }

    /// What it waits for, if it is an unknown result that has been labelled.
    pub fn waits(&self) -> Option<WaitId> {
        if let State::Computed { waits, .. } = self.0 { waits } else { None }
    }

    /// Labels it, if it is an unknown result that has no label yet.
    pub fn label(&mut self, cause: impl FnOnce() -> Option<WaitId>) {
        if let State::Computed { waits: waits @ None, .. } = &mut self.0 {
            *waits = cause();
        }
    }

    /// The list, map or unknown of the data that it is.
    pub fn shared(&self) -> Option<Value> {
        match &self.0 {
            State::Given(value) => Some(Value::clone(value)),
            State::Known(Known::List(List::Shared(list))) => Some(Value::List(list.clone())),
            State::Known(Known::Dict(Dict::Shared(map))) => Some(Value::Map(map.clone())),
            _ => None,
        }
    }

    /// Sees the value, or stops the operation that asked because it is unknown.
    pub fn look(&self) -> Run<&Known> {
        if let State::Known(known) = &self.0 { Ok(known) } else { Err(Stop::Unknown) }
    }

    /// The string that it is known to be.
    pub fn as_text(&self) -> Option<&Text> {
        if let State::Known(Known::Str(text)) = &self.0 { Some(text) } else { None }
    }

    pub fn is_null(&self) -> Run<bool> {
        Ok(matches!(self.look()?, Known::Null))
    }

    /// Whether it is what Python calls an iterator, which nothing in the data is.
    pub fn is_lazy(&self) -> Run<bool> {
        Ok(!matches!(self.0, State::Given(_)) && matches!(self.look()?, Known::Stream(_) | Known::Memo(_)))
    }

    pub fn is_wholly_known(&self) -> bool {
        self.extent().known
    }

    pub fn size(&self) -> u64 {
        self.extent().size
    }

    pub fn truth(&self) -> Run<bool> {
        if let State::Computed { truth: Some(truth), .. } = self.0 {
            return Ok(truth);
        }
        Ok(match self.look()? {
            Known::Null => false,
            Known::Bool(truth) => *truth,
            Known::Int(number) | Known::Timespan(Timespan(number)) => *number != 0,
            Known::Float(number) => *number != 0.0,
            Known::Str(text) => !text.is_empty(),
            known => known.length() != Some(0),
        })
    }

    fn extent(&self) -> Extent {
        match self.look() {
            Err(_) => Extent { known: false, ..Extent::SCALAR },
            Ok(Known::Str(text) | Known::BigInt(text)) => {
                Extent { size: Extent::SCALAR.size + text.len() as u64, ..Extent::SCALAR }
            }
            Ok(Known::List(list)) => list.extent(),
            Ok(Known::Dict(dict)) => dict.extent(),
            Ok(Known::Set(set)) => set.extent(),
            Ok(Known::View(_, dict)) => Extent { hashable: false, ..dict.extent() },
            Ok(Known::Stream(_) | Known::Memo(_) | Known::Ordered(_)) => Extent { lazy: true, ..Extent::SCALAR },
            Ok(_) => Extent::SCALAR,
        }
    }

    /// Adds the streams in it to `shared`, and tells how many parts it visited for that.
    pub fn share_streams(&self, shared: &mut Vec<SharedStream>) -> usize {
        let Some(known) = self.look().ok().filter(|_| self.extent().lazy) else { return 0 };
        let parts: Vec<Self> = match known {
            Known::Stream(stream) => return stream.share(shared),
            Known::Memo(memo) => return memo.source().share(shared),
            Known::Ordered(ordered) => {
                return ordered.sorted().source().share(shared) + ordered.unsorted().source().share(shared);
            }
            Known::List(list) => list.iter().collect(),
            Known::Set(set) => set.iter().map(|key| key.object().clone()).collect(),
            Known::Dict(dict) => dict.parts().collect(),
            Known::View(_, dict) => dict.parts().collect(),
            _ => Vec::new(),
        };
        parts.iter().map(|part| 1 + part.share_streams(shared)).sum()
    }
}

impl Known {
    /// A number as yaql's arithmetic takes it, which leaves out booleans.
    pub fn number(&self) -> Option<Number> {
        match *self {
            Self::Int(number) => Some(Number::Int(number)),
            Self::Float(number) => Some(Number::Float(number)),
            _ => None,
        }
    }

    /// The same at any size.
    pub fn amount(&self) -> Option<Value> {
        if let Self::BigInt(_) = self { self.scalar() } else { self.number().map(Value::from) }
    }

    /// An integer as counts and indexes take it, which lets in booleans.
    pub fn integer(&self) -> Option<i64> {
        match *self {
            Self::Int(number) => Some(number),
            Self::Bool(truth) => Some(truth.into()),
            _ => None,
        }
    }

    /// The number of items, where that can be told without reading them.
    pub fn length(&self) -> Option<usize> {
        match self {
            Self::List(list) => Some(list.len()),
            Self::Dict(dict) => Some(dict.len()),
            Self::View(_, dict) => Some(dict.len()),
            Self::Set(set) => Some(set.len()),
            _ => None,
        }
    }

    /// Keys and items count as sets.
    pub fn is_set(&self) -> bool {
        matches!(self, Self::Set(_) | Self::View(Part::Keys | Part::Items, _))
    }

    pub fn described(&self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Bool(_) => "a boolean",
            Self::Int(_) => "an integer",
            Self::BigInt(_) => "an integer beyond 64 bits",
            Self::Float(_) => "a float",
            Self::Str(_) => "a string",
            Self::List(_) => "a list",
            Self::Dict(_) => "a map",
            Self::Set(_) => "a set",
            Self::View(Part::Keys, _) => "the keys of a map",
            Self::View(Part::Values, _) => "the values of a map",
            Self::View(Part::Items, _) => "the items of a map",
            Self::Stream(_) | Self::Memo(_) => "a lazy sequence",
            Self::Ordered(_) => "a sorted sequence",
            Self::Regex(_) => "a regular expression",
            Self::Moment(_) => "a datetime",
            Self::Timespan(_) => "a timespan",
            Self::Scope(_) => "a context",
        }
    }

    /// What to add to a message that refuses this value.
    pub fn advice(&self) -> &'static str {
        match self {
            Self::View(..) | Self::Stream(_) | Self::Memo(_) | Self::Ordered(_) => "; `.toList()` makes a list of it",
            _ => "",
        }
    }

    pub fn scalar(&self) -> Option<Value> {
        Some(match self {
            Self::Null => Value::Null,
            Self::Bool(truth) => Value::Bool(*truth),
            Self::Str(text) => text.into(),
            Self::BigInt(digits) => Value::BigInt(digits.clone().into()),
            other => other.number()?.into(),
        })
    }

    /// A scalar in backticks, or else its kind, for a message.
    pub fn quoted(&self) -> String {
        self.scalar().map_or_else(|| self.described().into(), |value| value.quoted())
    }
}

impl From<Known> for Object {
    fn from(known: Known) -> Self {
        Self(State::Known(known))
    }
}

impl From<&Value> for Object {
    fn from(value: &Value) -> Self {
        Self::from(match value {
            Value::Unknown(_) | Value::Invalid => return Self(State::Given(Rc::new(value.clone()))),
            Value::Null => Known::Null,
            Value::Bool(truth) => Known::Bool(*truth),
            Value::Int(number) => Known::Int(*number),
            Value::BigInt(digits) => Known::BigInt(Text::clone(digits)),
            Value::Float(number) => Known::Float(*number),
            Value::List(list) => Known::List(List::Shared(list.clone())),
            Value::Map(map) => Known::Dict(Dict::Shared(map.clone())),
            text => Known::Str(python::str(text)),
        })
    }
}

impl diag::Part for Known {
    fn written(&self, form: Form) -> String {
        form.value(|| self.quoted())
    }
}
