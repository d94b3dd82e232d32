//! Keeps the type of the constants that a TOSCA function has yet to compare or compute with.
//!
//! JSON shows a version as a string, and a quantity without the other units of its type. Both decide how the call reads
//! a string beside them, once that is known.

use std::borrow::Cow;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::program::{Call, Expr, Op};
use crate::value::{Quantity, Units, Value, Version, timestamp};

/// What the strings among a call's arguments are read as.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Operands<'a> {
    Version,
    Timestamp,
    Scalar(Cow<'a, Arc<Units>>),
}

impl<'a> Operands<'a> {
    pub fn of(call: &'a Call) -> Option<Self> {
        if matches!(call.op, Op::Tosca(_)) { call.args.iter().find_map(Self::in_expr) } else { None }
    }

    fn in_expr(expr: &'a Expr) -> Option<Self> {
        match expr {
            Expr::Const(value) | Expr::Secret(value) => Self::in_value(value),
            Expr::List(items) => items.iter().find_map(Self::in_expr),
            _ => None,
        }
    }

    fn in_value(value: &'a Value) -> Option<Self> {
        match value {
            Value::Version(_) => Some(Self::Version),
            Value::Timestamp(_) => Some(Self::Timestamp),
            Value::Quantity(quantity) => quantity.units.as_ref().map(|units| Self::Scalar(Cow::Borrowed(units))),
            Value::List(items) => items.iter().find_map(Self::in_value),
            _ => None,
        }
    }

    pub fn restore(&self, expr: &Expr) -> Expr {
        match expr {
            Expr::Const(value) => Expr::Const(self.restore_value(value)),
            Expr::List(items) => Expr::List(items.iter().map(|item| self.restore(item)).collect()),
            _ => expr.clone(),
        }
    }

    fn restore_value(&self, value: &Value) -> Value {
        match (self, value) {
            (Self::Version, Value::Str(text)) if Version::parse(text).is_some() => Value::Version(text.clone()),
            (Self::Timestamp, Value::Str(text)) if timestamp::instant(text).is_some() => Value::Timestamp(text.clone()),
            (Self::Scalar(units), Value::Quantity(quantity)) if quantity.unit == units.canonical => {
                Quantity { units: Some(Arc::clone(units)), ..Quantity::clone(quantity) }.into()
            }
            (_, Value::List(items)) => Value::list(items.iter().map(|item| self.restore_value(item))),
            _ => value.clone(),
        }
    }
}
