//! Values as the evaluator sees them: cheap to clone, and possibly known only in part.

mod collection;
pub mod integer;
pub mod json;
mod measure;
pub mod pattern;
pub mod python;
mod quantity;
pub mod timestamp;
mod unknown;
mod version;
mod wait;
mod waits;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

pub use collection::{Entries, List, Map};
pub use measure::Unreadable;
pub use pattern::Metered;
pub use quantity::{Number, Operator, Quantity, Units};
pub use unknown::{CasesId, Kind, SchemaId, Unknown, WaitId};
pub use version::Version;
pub use wait::{Fact, Wait};
pub use waits::{Cases, Waits};

/// Immutable text that clones in constant time.
pub type Text = smol_str::SmolStr;

/// Equality and hashing are structural: `1` is not `1.0`, and NaN equals itself. A function that compares in its
/// dialect's way does so itself.
///
/// Only one variant holds a [`Text`] in place, so that a value is no larger than that.
#[derive(Clone, Debug, Default)]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    Int(i64),
    /// The decimal digits of an integer beyond 64 bits. Only [`integer`] makes these.
    BigInt(Arc<Text>),
    Float(f64),
    Str(Text),
    /// A well-formed TOSCA version. The IR writes it as a string.
    Version(Arc<Text>),
    /// A well-formed TOSCA timestamp. The IR writes it as a string.
    Timestamp(Arc<Text>),
    /// Well-formed base64, which is also what the IR writes.
    Bytes(Arc<Text>),
    Quantity(Arc<Quantity>),
    List(Arc<List>),
    /// Its keys are always wholly known.
    Map(Arc<Map>),
    /// Not known yet. It may turn out to be any value of its type, null included.
    Unknown(Unknown),
    /// What a fault left behind. It fits everywhere, so that one mistake gives one diagnostic.
    Invalid,
}

/// What a scalar counts for in [`Value::size`], beside its text.
const SCALAR_SIZE: u64 = 8;
const MOST_QUOTED: usize = 60;

impl Value {
    /// An unknown of which nothing can be told.
    pub const UNKNOWN: Self = Self::Unknown(Unknown::of(Kind::Any));

    pub const fn unknown(kind: Kind) -> Self {
        Self::Unknown(Unknown::of(kind))
    }

    pub fn list(items: impl IntoIterator<Item = Value>) -> Self {
        Vec::from_iter(items).into()
    }

    /// Of two equal keys, the later one's value stands at the earlier one's place.
    pub fn map<K: Into<Value>>(entries: impl IntoIterator<Item = (K, Value)>) -> Self {
        entries.into_iter().map(|(key, value)| (key.into(), value)).collect::<Entries>().into()
    }

    /// Whether no unknown and no invalid value lies anywhere in it. Takes constant time.
    pub fn is_known(&self) -> bool {
        match self {
            Self::Unknown(_) | Self::Invalid => false,
            Self::List(list) => list.extent.known,
            Self::Map(map) => map.extent.known,
            _ => true,
        }
    }

    /// Whether the value itself, not just a part, is unknown or invalid.
    pub fn is_opaque(&self) -> bool {
        matches!(self, Self::Unknown(_) | Self::Invalid)
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    /// About as many bytes as it takes to write the value out, shared parts each time. Takes constant time.
    pub fn size(&self) -> u64 {
        match self {
            Self::Str(text) => SCALAR_SIZE + text.len() as u64,
            Self::BigInt(text) | Self::Version(text) | Self::Timestamp(text) | Self::Bytes(text) => {
                SCALAR_SIZE + text.len() as u64
            }
            Self::List(list) => list.extent.size,
            Self::Map(map) => map.extent.size,
            _ => SCALAR_SIZE,
        }
    }

    /// The levels of lists and maps in it. Takes constant time.
    pub fn depth(&self) -> u32 {
        match self {
            Self::List(list) => list.extent.depth,
            Self::Map(map) => map.extent.depth,
            _ => 0,
        }
    }

    /// For an unknown, the kind that it will have.
    pub fn kind(&self) -> Kind {
        match self {
            Self::Null => Kind::Null,
            Self::Bool(_) => Kind::Boolean,
            Self::Int(_) | Self::BigInt(_) => Kind::Integer,
            Self::Float(_) => Kind::Float,
            Self::Str(_) => Kind::String,
            Self::Version(_) => Kind::Version,
            Self::Timestamp(_) => Kind::Timestamp,
            Self::Bytes(_) => Kind::Bytes,
            Self::Quantity(_) => Kind::Scalar,
            Self::List(_) => Kind::List,
            Self::Map(_) => Kind::Map,
            Self::Unknown(unknown) => unknown.kind,
            Self::Invalid => Kind::Any,
        }
    }

    /// The text of all that the IR writes as a string.
    pub fn as_text(&self) -> Option<&Text> {
        match self {
            Self::Str(text) => Some(text),
            Self::Version(text) | Self::Timestamp(text) | Self::Bytes(text) => Some(text),
            _ => None,
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        self.as_text().map(Text::as_str)
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(truth) = self { Some(*truth) } else { None }
    }

    pub fn as_int(&self) -> Option<i64> {
        if let Self::Int(number) = self { Some(*number) } else { None }
    }

    /// An integer beyond 64 bits is rounded to a float here. [`integer`] compares and computes exactly.
    pub fn as_number(&self) -> Option<Number> {
        match *self {
            Self::BigInt(ref digits) => Some(integer::nearest(digits)),
            Self::Int(number) => Some(Number::Int(number)),
            Self::Float(number) => Some(Number::Float(number)),
            _ => None,
        }
    }

    pub fn as_list(&self) -> Option<&[Value]> {
        if let Self::List(list) = self { Some(list) } else { None }
    }

    pub fn as_map(&self) -> Option<&Map> {
        if let Self::Map(map) = self { Some(map) } else { None }
    }

    /// The entry of a map under a string key.
    pub fn field(&self, name: &str) -> Option<&Value> {
        self.as_map()?.field(name)
    }

    /// The value in backticks and cut short, for a message.
    pub fn quoted(&self) -> String {
        let mut clipped = Clipped { text: String::new(), room: MOST_QUOTED };
        let cut = fmt::write(&mut clipped, format_args!("{self}")).is_err();
        format!("`{}{}`", clipped.text.replace('`', "'"), if cut { "…" } else { "" })
    }
}

/// Fails once it is full, which stops the formatting of a large value early.
struct Clipped {
    text: String,
    room: usize,
}

impl fmt::Write for Clipped {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        text.chars().try_for_each(|character| {
            self.room = self.room.checked_sub(1).ok_or(fmt::Error)?;
            self.text.push(character);
            Ok(())
        })
    }
}

/// Much like YAML's flow style, without quotes.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let comma = |index| if index == 0 { "" } else { ", " };
        match self {
            Self::Null => f.write_str("null"),
            Self::Bool(truth) => write!(f, "{truth}"),
            Self::Int(number) => write!(f, "{number}"),
            Self::BigInt(digits) => f.write_str(digits),
            Self::Float(number) => write!(f, "{number:?}"),
            Self::Str(text) => f.write_str(text),
            Self::Version(text) | Self::Timestamp(text) | Self::Bytes(text) => f.write_str(text),
            Self::Quantity(quantity) => write!(f, "{quantity}"),
            Self::List(list) => {
                f.write_str("[")?;
                list.iter().enumerate().try_for_each(|(index, item)| write!(f, "{}{item}", comma(index)))?;
                f.write_str("]")
            }
            Self::Map(map) => {
                f.write_str("{")?;
                map.iter()
                    .enumerate()
                    .try_for_each(|(index, (key, value))| write!(f, "{}{key}: {value}", comma(index)))?;
                f.write_str("}")
            }
            Self::Unknown(_) | Self::Invalid => f.write_str("?"),
        }
    }
}

impl PartialEq for Value {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        // Nearly all that is compared are keys.
        if let (Self::Str(a), Self::Str(b)) = (self, other) { a == b } else { self.equals(other) }
    }
}

impl Value {
    fn equals(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Null, Self::Null) | (Self::Invalid, Self::Invalid) => true,
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Int(a), Self::Int(b)) => a == b,
            (Self::BigInt(a), Self::BigInt(b)) => a == b,
            (Self::Float(a), Self::Float(b)) => a.to_bits() == b.to_bits(),
            (Self::Quantity(a), Self::Quantity(b)) => a == b,
            (Self::List(a), Self::List(b)) => Arc::ptr_eq(a, b) || a[..] == b[..],
            (Self::Map(a), Self::Map(b)) => Arc::ptr_eq(a, b) || ***a == ***b,
            (Self::Unknown(a), Self::Unknown(b)) => a == b,
            _ => self.as_text().is_some_and(|text| other.as_text() == Some(text)),
        }
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Bool(truth) => truth.hash(state),
            Self::Int(number) => number.hash(state),
            Self::BigInt(digits) => digits.hash(state),
            Self::Float(number) => number.to_bits().hash(state),
            Self::Str(text) => text.as_str().hash(state),
            Self::Version(text) | Self::Timestamp(text) | Self::Bytes(text) => text.as_str().hash(state),
            Self::List(list) => list[..].hash(state),
            Self::Quantity(quantity) => quantity.magnitude.as_f64().to_bits().hash(state),
            Self::Null | Self::Map(_) | Self::Unknown(_) | Self::Invalid => self.size().hash(state),
        }
    }
}

macro_rules! from {
    ($($from:ty => |$it:ident| $value:expr,)*) => {
        $(impl From<$from> for Value {
            fn from($it: $from) -> Self {
                $value
            }
        })*
    };
}

from! {
    bool => |it| Self::Bool(it),
    i64 => |it| Self::Int(it),
    f64 => |it| Self::Float(it),
    &str => |it| Self::Str(it.into()),
    String => |it| Self::Str(it.into()),
    Text => |it| Self::Str(it),
    &Text => |it| Self::Str(it.clone()),
    &Arc<Text> => |it| Self::Str(Text::clone(it)),
    Quantity => |it| Self::Quantity(Arc::new(it)),
    Vec<Value> => |it| Self::List(Arc::new(List::new(it))),
    Entries => |it| Self::Map(Arc::new(Map::new(it))),
    Number => |it| match it { Number::Int(int) => Self::Int(int), Number::Float(float) => Self::Float(float) },
}
