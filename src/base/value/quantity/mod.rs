//! Numbers with units.

mod decimal;

use std::fmt;
use std::sync::Arc;

use indexmap::IndexMap;

pub use self::decimal::Operator;
use super::{Kind, Text, Value};

/// Integers stay exact for as long as they can.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(untagged)]
pub enum Number {
    Int(i64),
    Float(f64),
}

impl Number {
    pub fn as_f64(self) -> f64 {
        match self {
            Self::Int(number) => number as f64,
            Self::Float(number) => number,
        }
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        self.partial_cmp(other).is_some_and(std::cmp::Ordering::is_eq)
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => a.partial_cmp(b),
            _ => self.as_f64().partial_cmp(&other.as_f64()),
        }
    }
}

/// The units of one scalar type.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Units {
    /// The unit in which the IR writes quantities of this type.
    pub canonical: Text,
    /// What one of each unit is in the canonical unit, with every prefix spelt out.
    pub factors: IndexMap<Text, Number>,
    /// Whether the number before the unit must be an integer.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub whole: bool,
    /// Whether a unit may be written in another letter case, as in TOSCA 1.x.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub any_case: bool,
    /// The declared scalar type that this one is or derives from. Absent for the built-in types of TOSCA 1.x.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub family: Option<Text>,
}

impl Units {
    /// Whether both measure the same thing. Unrelated types may call their canonical units alike, as metres and minutes.
    pub fn is_like(&self, other: &Self) -> bool {
        self.canonical == other.canonical && self.family.as_ref().zip(other.family.as_ref()).is_none_or(|(a, b)| a == b)
    }
}

/// An amount in its type's canonical unit.
#[derive(Clone, Debug)]
pub struct Quantity {
    pub magnitude: Number,
    pub unit: Text,
    /// Lets a function read the text that stands beside this quantity. An IR records it with the call.
    pub units: Option<Arc<Units>>,
}

impl Quantity {
    /// Whether it is an amount of what these units measure, as far as it knows its own.
    pub fn is_in(&self, units: &Units) -> bool {
        self.unit == units.canonical && self.units.as_ref().is_none_or(|own| own.is_like(units))
    }

    /// What it is, with its article, for a message.
    pub fn described(&self) -> String {
        match self.units.as_ref().and_then(|units| units.family.as_ref()) {
            Some(family) => format!("a value of type `{family}`"),
            None => Kind::Scalar.described().to_owned(),
        }
    }
}

impl PartialEq for Quantity {
    fn eq(&self, other: &Self) -> bool {
        self.magnitude == other.magnitude && self.unit == other.unit
    }
}

impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", Value::from(self.magnitude), self.unit)
    }
}
