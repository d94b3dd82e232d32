//! Keeps the type of the constants that a TOSCA function has yet to compare or compute with.
//!
//! JSON shows a version as a string, and a quantity without the other units of its type. Both decide how the call reads
//! a string beside them, once that is known.

use std::borrow::Cow;
use std::fmt::Display;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::base::value::{Quantity, Units, Value, Version, timestamp};
use crate::ir::{Call, Expr, Op};

/// What the strings among a call's arguments are read as.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(super) enum Operands<'a> {
    Version,
    Timestamp,
    Scalar(Cow<'a, Arc<Units>>),
    /// Where one reading does not suit them all: that of each part which has one, after its index or key.
    Parts(Vec<(String, Operands<'a>)>),
}

impl<'a> Operands<'a> {
    pub fn of(call: &'a Call) -> Option<Self> {
        if !matches!(call.op, Op::Tosca(_)) {
            return None;
        }
        let each = Self::parts(call.args.iter().map(Self::in_expr).enumerate())?;
        let first = each.first();
        Some(if call.args.iter().all(|arg| first.suits(arg)) { first } else { each })
    }

    fn parts<K: ToString>(parts: impl Iterator<Item = (K, Option<Self>)>) -> Option<Self> {
        let typed: Vec<_> = parts.filter_map(|(key, part)| part.map(|part| (key.to_string(), part))).collect();
        (!typed.is_empty()).then_some(Self::Parts(typed))
    }

    fn in_expr(expr: &'a Expr) -> Option<Self> {
        match expr {
            Expr::Const(value) => Self::in_value(value),
            Expr::Secret(value) => Self::in_value(value),
            Expr::List(items) => Self::parts(items.iter().map(Self::in_expr).enumerate()),
            Expr::Map(entries) => {
                Self::parts(entries.iter().filter_map(|(key, value)| Some((key.as_known()?, Self::in_expr(value)))))
            }
            Expr::Call(_) => None,
        }
    }

    fn in_value(value: &'a Value) -> Option<Self> {
        match value {
            Value::Version(_) => Some(Self::Version),
            Value::Timestamp(_) => Some(Self::Timestamp),
            Value::Quantity(quantity) => quantity.units.as_ref().map(|units| Self::Scalar(Cow::Borrowed(units))),
            Value::List(items) => Self::parts(items.iter().map(Self::in_value).enumerate()),
            Value::Map(map) => Self::parts(map.iter().map(|(key, value)| (key, Self::in_value(value)))),
            _ => None,
        }
    }

    /// The reading of the first constant that has one.
    fn first(&self) -> Self {
        match self {
            Self::Parts(parts) if !parts.is_empty() => parts[0].1.first(),
            _ => self.clone(),
        }
    }

    /// Whether this one reading gives each constant in an argument its type back.
    fn suits(&self, expr: &Expr) -> bool {
        match expr {
            Expr::Const(value) => self.suits_value(value),
            Expr::Secret(value) => self.suits_value(value),
            Expr::List(items) => items.iter().all(|item| self.suits(item)),
            _ => Operands::in_expr(expr).is_none(),
        }
    }

    fn suits_value(&self, value: &Value) -> bool {
        match (self, value) {
            (_, Value::List(items)) => items.iter().all(|item| self.suits_value(item)),
            (_, Value::Str(_)) => self.restore_value(value).kind() == value.kind(),
            (Self::Version, Value::Version(_)) | (Self::Timestamp, Value::Timestamp(_)) => true,
            (Self::Scalar(units), Value::Quantity(quantity)) => {
                quantity.units.as_ref().is_none_or(|own| *own == **units)
            }
            _ => Operands::in_value(value).is_none(),
        }
    }

    /// The reading of the part that has this index or key.
    fn by_part<'s>(&'s self) -> impl Fn(&dyn Display) -> Option<&'s Self> {
        let parts = if let Self::Parts(parts) = self { Some(parts) } else { None };
        let parts: Option<FxHashMap<_, _>> = parts.map(|parts| parts.iter().map(|(key, part)| (key, part)).collect());
        move |key| parts.as_ref().map_or(Some(self), |parts| parts.get(&key.to_string()).copied())
    }

    /// The arguments of a call, or the items of a list, with their types.
    pub fn restore(&self, items: &[Expr]) -> Vec<Expr> {
        let reading = self.by_part();
        let restored =
            |(index, item): (usize, &Expr)| reading(&index).map_or_else(|| item.clone(), |it| it.restore_expr(item));
        items.iter().enumerate().map(restored).collect()
    }

    fn restore_expr(&self, expr: &Expr) -> Expr {
        match (self, expr) {
            (_, Expr::Const(value)) => Expr::Const(self.restore_value(value)),
            (_, Expr::List(items)) => Expr::List(self.restore(items).into()),
            (Self::Parts(_), Expr::Map(entries)) => {
                let reading = self.by_part();
                let restored = entries.iter().map(|(key, value)| {
                    let own = key.as_known().and_then(|key| reading(key));
                    (key.clone(), own.map_or_else(|| value.clone(), |it| it.restore_expr(value)))
                });
                Expr::Map(restored.collect())
            }
            _ => expr.clone(),
        }
    }

    fn restore_value(&self, value: &Value) -> Value {
        let reading = self.by_part();
        let part =
            |key: &dyn Display, part: &Value| reading(key).map_or_else(|| part.clone(), |it| it.restore_value(part));
        match (self, value) {
            (Self::Version, Value::Str(text)) if Version::parse_loosely(text).is_some() => {
                Value::Version(text.clone().into())
            }
            (Self::Timestamp, Value::Str(text)) if timestamp::instant(text).is_some() => {
                Value::Timestamp(text.clone().into())
            }
            (Self::Scalar(units), Value::Quantity(quantity)) if quantity.unit == units.canonical => {
                Quantity { units: Some(Arc::clone(units)), ..Quantity::clone(quantity) }.into()
            }
            (_, Value::List(items)) => Value::list(items.iter().enumerate().map(|(index, item)| part(&index, item))),
            (Self::Parts(_), Value::Map(map)) => {
                Value::map(map.iter().map(|(key, value)| (key.clone(), part(key, value))))
            }
            _ => value.clone(),
        }
    }
}
