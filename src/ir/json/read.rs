//! Deserialization. The keys of a tagged node may come in any order, as other tools may have rewritten the IR.

use std::fmt;
use std::sync::Arc;

use num_bigint::BigInt;
use serde::de::{Error, IntoDeserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::operands::Operands;
use super::{Fault, OwedCheck, parse, repeats};
use crate::base::diag::{Code, Diagnostic};
use crate::base::source::{FileId, Span};
use crate::base::thin::Thin;
use crate::base::value::{Kind, Quantity, SchemaId, Text, Value, json};
use crate::ir::{Call, Expr, Likeness, Named, Node, Op, Properties, Slot};

fn span(file: usize, line: u32, column: u32) -> Span {
    Span { file: FileId::template(file), line: line.max(1), column: column.max(1), len: 0 }
}

/// Reads an optional value, for which null is a value like any other.
pub fn present<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}

/// Reads a list of large items, of which there is mostly one, and keeps no room for more.
pub fn compact<'de, D: Deserializer<'de>, T: Deserialize<'de> + Clone>(
    deserializer: D,
) -> Result<Thin<Vec<T>>, D::Error> {
    Box::<[T]>::deserialize(deserializer).map(|items| Vec::from(items).into())
}

/// Reads a unit's nodes, which share what they have in common.
pub fn alike<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Named<Node>, D::Error> {
    deserializer.deserialize_map(NodesVisitor)
}

struct NodesVisitor;

impl<'de> Visitor<'de> for NodesVisitor {
    type Value = Named<Node>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a map")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Named<Node>, A::Error> {
        let (mut nodes, mut likeness) = (Named::new(), Likeness::default());
        while let Some((name, mut node)) = map.next_entry()? {
            likeness.share(&mut node);
            nodes.insert(name, node);
        }
        Ok(nodes)
    }
}

impl<'de> Deserialize<'de> for Span {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Deserialize::deserialize(deserializer).map(|(file, line, column)| span(file, line, column))
    }
}

impl<'de> Deserialize<'de> for Diagnostic {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Fault { code, message, help, at } = Fault::deserialize(deserializer)?;
        Ok(Self::error(Code::named(&code).unwrap_or(Code::BadIr), at, message).help_if(help))
    }
}

impl<'de> Deserialize<'de> for Expr {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ExprVisitor)
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Expr::deserialize(deserializer)? {
            Expr::Const(value) => Ok(value),
            _ => Err(D::Error::custom("a call stands where only a known value may")),
        }
    }
}

impl<'de> Deserialize<'de> for Slot {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Expr::deserialize(deserializer).map(slot)
    }
}

fn slot(expr: Expr) -> Slot {
    fn owing(expr: &Expr) -> Option<&Call> {
        match expr {
            Expr::Const(_) | Expr::Secret(_) => None,
            Expr::List(items) => items.iter().filter_map(owing).reduce(prefer_checked),
            Expr::Map(entries) => {
                entries.iter().flat_map(|(key, value)| [key, value]).filter_map(owing).reduce(prefer_checked)
            }
            Expr::Call(call) => Some(call),
        }
    }
    fn prefer_checked<'e>(first: &'e Call, later: &'e Call) -> &'e Call {
        if later.owed.is_some() { later } else { first }
    }
    match owing(&expr).map(|call| (call.owed.as_deref().copied(), call.at)).unwrap_or_default() {
        (Some(OwedCheck { schema, at, required }), _) => Slot { expr, schema: Some(schema), at, required },
        (None, at) => Slot::untyped(expr, at),
    }
}

impl<'de> Deserialize<'de> for Properties {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(PropertiesVisitor)
    }
}

struct PropertiesVisitor;

impl<'de> Visitor<'de> for PropertiesVisitor {
    type Value = Properties;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("properties")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Properties, A::Error> {
        let object = Object::read(map)?;
        Ok(match object.call() {
            Some(call) => Properties::Whole(Box::new(slot(call))),
            None => Properties::Named(object.0.into_iter().map(|(name, expr)| (name, slot(expr))).collect()),
        })
    }
}

struct ExprVisitor;

impl<'de> Visitor<'de> for ExprVisitor {
    type Value = Expr;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value")
    }

    fn visit_unit<E>(self) -> Result<Expr, E> {
        Ok(Expr::Const(Value::Null))
    }

    fn visit_bool<E>(self, truth: bool) -> Result<Expr, E> {
        Ok(Expr::constant(truth))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Expr, E> {
        Ok(Expr::constant(number))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Expr, E> {
        Ok(i64::try_from(number).map_or_else(|_| Expr::constant(BigInt::from(number)), Expr::constant))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Expr, E> {
        Ok(Expr::constant(number))
    }

    fn visit_str<E>(self, text: &str) -> Result<Expr, E> {
        Ok(Expr::constant(text))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut sequence: A) -> Result<Expr, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = sequence.next_element()? {
            items.push(item);
        }
        Ok(Expr::list(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Expr, A::Error> {
        let object = Object::read(map)?;
        let Some((tag, content)) = object.0.iter().find(|(key, _)| key.starts_with('$')) else {
            return Ok(Expr::map(object.0.into_iter().map(|(key, value)| (Expr::constant(key), value)).collect()));
        };
        let node = match tag.as_str() {
            "$call" => object.call(),
            "$map" => pairs(content),
            "$scalar" => object.quantity(),
            json::TAG => object.text(tag).and_then(|word| json::tagged_number(word)).map(Expr::Const),
            repeats::TAG => object.constant(tag).and_then(|it| parse::constant(count(it)? as usize)).map(Expr::Const),
            "$float" => object.text(tag).and_then(|text| text.parse::<f64>().ok()).map(Expr::constant),
            _ => None,
        };
        node.ok_or_else(|| A::Error::custom(format_args!("a `{tag}` node is malformed, or from a newer toscac")))
    }
}

/// A JSON object, before it is known whether it is a tagged node.
struct Object(Vec<(Text, Expr)>);

impl Object {
    fn read<'de, A: MapAccess<'de>>(mut map: A) -> Result<Self, A::Error> {
        let mut entries = Vec::new();
        while let Some(entry) = map.next_entry()? {
            entries.push(entry);
        }
        Ok(Self(entries))
    }

    fn get(&self, key: &str) -> Option<&Expr> {
        self.0.iter().find(|(other, _)| other == key).map(|(_, value)| value)
    }

    fn constant(&self, key: &str) -> Option<&Value> {
        self.get(key)?.as_const()
    }

    fn text(&self, key: &str) -> Option<&Text> {
        self.constant(key)?.as_text()
    }

    fn quantity(&self) -> Option<Expr> {
        let magnitude = self.constant("$scalar")?.as_number()?;
        Some(Expr::constant(Quantity { magnitude, unit: self.text("unit")?.clone(), units: None }))
    }

    fn call(&self) -> Option<Expr> {
        let op = Op::spelt(self.text("$call")?, self.text("variant").map_or("", Text::as_str))?;
        let kind: Result<Kind, serde::de::value::Error> = Kind::deserialize(self.text("type")?.into_deserializer());
        let owed = match self.constant("check") {
            Some(check) => Some(Box::new(OwedCheck {
                schema: SchemaId(count(check.field("schema")?)?),
                at: position(check.field("at")?)?,
                required: check.field("required").map_or(Some(false), Value::as_bool)?,
            })),
            None => None,
        };
        let (mut args, at) = (items(self.get("args")?)?, position(self.constant("at")?)?);
        if let Some(operands) = self.constant("operands") {
            let operands = serde_json::to_value(operands).and_then(Operands::deserialize).ok()?;
            args = operands.restore(&args);
        }
        Some(Expr::Call(Arc::new(Call { op, args, at, kind: kind.ok()?, owed })))
    }
}

fn items(list: &Expr) -> Option<Vec<Expr>> {
    match list {
        Expr::List(items) => Some(items.to_vec()),
        _ => Some(list.as_const()?.as_list()?.iter().cloned().map(Expr::Const).collect()),
    }
}

fn pairs(list: &Expr) -> Option<Expr> {
    let pair = |pair: &Expr| <[Expr; 2]>::try_from(items(pair)?).ok().map(Into::into);
    items(list)?.iter().map(pair).collect::<Option<_>>().map(Expr::map)
}

fn count(value: &Value) -> Option<u32> {
    value.as_int()?.try_into().ok()
}

fn position(value: &Value) -> Option<Span> {
    let [file, line, column] = value.as_list()? else { return None };
    Some(span(count(file)? as usize, count(line)?, count(column)?))
}
