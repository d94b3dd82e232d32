//! Serialization.

use std::cell::Cell;
use std::io::{self, BufWriter, Write};

use serde::ser::{Error as _, SerializeMap};
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use super::operands::Operands;
use super::{Fault, OwedCheck, spelt};
use crate::base::diag::Diagnostic;
use crate::base::source::Span;
use crate::base::value::Value;
use crate::ir::{Call, Expr, Program, Properties, Slot};

/// Writes one line of JSON, without a line break. Each type of writer would have the whole model's serialization
/// compiled once more, so all take this way.
pub fn write_json(program: &Program, out: &mut dyn Write) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, out);
    spelt::remembering(|| serde_json::to_writer(&mut out, program))?;
    out.flush()
}

impl Serialize for Span {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let span = if self.file.is_data() { Self::default() } else { *self };
        (span.file.index(), span.line, span.column).serialize(serializer)
    }
}

impl Serialize for Diagnostic {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { code, message, help, span, .. } = self.clone();
        Fault { code: code.name().into(), message: message.into(), help: help.map(String::from), at: span }
            .serialize(serializer)
    }
}

/// Whether a key can stand in a JSON object without making that a tagged node.
fn is_plain_key(key: &Value) -> bool {
    key.as_str().is_some_and(|text| !text.starts_with('$'))
}

/// Whether a map is written as a JSON object, and not as a `$map`.
pub fn has_plain_keys(entries: &[(Expr, Expr)]) -> bool {
    entries.iter().all(|(key, _)| key.as_known().is_some_and(is_plain_key))
}

fn tagged<S: Serializer>(serializer: S, tag: &str, content: &impl Serialize) -> Result<S::Ok, S::Error> {
    serializer.collect_map([(tag, content)])
}

/// Serializes as the sequence that its iterator yields.
struct Sequence<I>(I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for Sequence<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            // Only a `Tally` says so, and it takes a value's size in the place of its parts.
            _ if !serializer.is_human_readable() => serializer.serialize_u128(self.size().into()),
            Self::Null => serializer.serialize_unit(),
            Self::Bool(truth) => serializer.serialize_bool(*truth),
            Self::Int(number) => serializer.serialize_i64(*number),
            Self::BigInt(digits) => {
                RawValue::from_string(digits.to_string()).map_err(S::Error::custom)?.serialize(serializer)
            }
            Self::Float(number) if number.is_finite() => serializer.serialize_f64(*number),
            Self::Float(number) => tagged(serializer, "$float", &number.to_string().to_lowercase()),
            Self::Str(text) => serializer.serialize_str(text),
            Self::Version(text) | Self::Timestamp(text) | Self::Bytes(text) => serializer.serialize_str(text),
            Self::Quantity(quantity) => {
                let mut node = serializer.serialize_map(Some(2))?;
                node.serialize_entry("$scalar", &Self::from(quantity.magnitude))?;
                node.serialize_entry("unit", &quantity.unit)?;
                node.end()
            }
            _ if let Some(text) = spelt::again(self) => text.serialize(serializer),
            Self::List(items) => serializer.collect_seq(items.iter()),
            Self::Map(map) if map.keys().all(is_plain_key) => serializer.collect_map(map.iter()),
            Self::Map(map) => tagged(serializer, "$map", &Sequence(map.iter())),
            Self::Unknown(_) | Self::Invalid => Err(S::Error::custom("a value that is not known has no JSON form")),
        }
    }
}

/// An expression, with the check that the next call to be written takes along.
#[derive(Clone, Copy)]
struct Owing<'a> {
    expr: &'a Expr,
    check: &'a Cell<Option<OwedCheck>>,
}

impl Serialize for Owing<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let part = |expr| Owing { expr, check: self.check };
        match self.expr {
            Expr::Const(value) => value.serialize(serializer),
            Expr::Secret(value) => value.serialize(serializer),
            Expr::List(items) => serializer.collect_seq(items.iter().map(part)),
            Expr::Map(entries) => {
                let pairs = entries.iter().map(|(key, value)| (part(key), part(value)));
                if has_plain_keys(entries) {
                    serializer.collect_map(pairs)
                } else {
                    tagged(serializer, "$map", &Sequence(pairs))
                }
            }
            Expr::Call(call) => write_call(call, self.check.take(), serializer),
        }
    }
}

fn write_call<S: Serializer>(call: &Call, check: Option<OwedCheck>, serializer: S) -> Result<S::Ok, S::Error> {
    let (name, variant) = call.op.spelling();
    // A `Tally` must not look into values.
    let operands = if serializer.is_human_readable() { Operands::of(call) } else { None };
    let mut node = serializer.serialize_map(None)?;
    node.serialize_entry("$call", name)?;
    if !variant.is_empty() {
        node.serialize_entry("variant", variant)?;
    }
    node.serialize_entry("args", &call.args)?;
    if let Some(operands) = operands {
        node.serialize_entry("operands", &operands)?;
    }
    node.serialize_entry("type", &call.kind)?;
    node.serialize_entry("at", &call.at)?;
    if let Some(check) = check {
        node.serialize_entry("check", &check)?;
    }
    node.end()
}

impl Serialize for Expr {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Owing { expr: self, check: &Cell::new(None) }.serialize(serializer)
    }
}

impl Serialize for Slot {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let check = Cell::new(self.schema.map(|schema| OwedCheck { schema, at: self.at, required: self.required }));
        Owing { expr: &self.expr, check: &check }.serialize(serializer)
    }
}

impl Serialize for Properties {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Named(slots) => slots.serialize(serializer),
            Self::Whole(slot) => slot.serialize(serializer),
        }
    }
}
