//! Expressions, and the places that hold them.

use std::sync::Arc;

use super::Op;
use super::json::OwedCheck;
use crate::base::diag::Diagnostic;
use crate::base::source::Span;
use crate::base::value::{Entries, Kind, SchemaId, Value};

/// Clones in constant time. A part without calls is always one `Const`, if built with [`Expr::list`] and [`Expr::map`].
#[derive(Clone, Debug)]
pub enum Expr {
    /// Wholly known, or holding `Value::Invalid` where a fault was already reported.
    Const(Value),
    /// A constant that derives from a revealed secret. No front end makes these.
    Secret(Arc<Value>),
    List(Arc<[Expr]>),
    Map(Arc<[(Expr, Expr)]>),
    Call(Arc<Call>),
}

/// A function with its arguments. A function that takes a map has it as its only argument, and a lone scalar argument
/// is a list of one.
#[derive(Clone, Debug)]
pub struct Call {
    pub op: Op,
    pub args: Vec<Expr>,
    /// The span of the function's *argument* as the YAML tree has it, so that a fault can be traced to a part of it;
    /// for a call without arguments, that of its name.
    pub at: Span,
    /// What evaluation has found out about the result.
    pub kind: Kind,
    /// Only in an IR: the check that the slot around this call still owes. See [`Slot`].
    pub(super) owed: Option<Box<OwedCheck>>,
}

impl Call {
    /// Whether its first arguments, up to so many, are constants.
    pub fn has_known_args(&self, count: usize) -> bool {
        self.args.iter().take(count).all(|arg| arg.as_known().is_some())
    }
}

impl Expr {
    pub const INVALID: Self = Self::Const(Value::Invalid);

    pub fn constant(value: impl Into<Value>) -> Self {
        Self::Const(value.into())
    }

    pub fn secret(value: Value) -> Self {
        Self::Secret(Arc::new(value))
    }

    pub fn call(op: impl Into<Op>, args: Vec<Expr>, at: Span) -> Self {
        Self::typed_call(op.into(), args, at, Kind::Any)
    }

    pub fn typed_call(op: Op, args: Vec<Expr>, at: Span, kind: Kind) -> Self {
        Self::Call(Arc::new(Call { op, args, at, kind, owed: None }))
    }

    /// An error that is reported only if evaluation reaches it.
    pub fn fault(error: Diagnostic) -> Self {
        let words =
            [error.code.name().to_owned(), error.message.into()].into_iter().chain(error.help.map(String::from));
        Self::call(Op::Fault, words.map(Self::constant).collect(), error.span)
    }

    pub fn list(items: Vec<Expr>) -> Self {
        if items.iter().all(|item| item.as_const().is_some()) {
            Self::Const(Value::list(items.into_iter().map(Self::into_const)))
        } else {
            Self::List(items.into())
        }
    }

    /// Constant keys must differ from each other.
    pub fn map(entries: Vec<(Expr, Expr)>) -> Self {
        if entries.iter().all(|(key, value)| key.as_const().is_some_and(Value::is_known) && value.as_const().is_some())
        {
            let pairs = entries.into_iter().map(|(key, value)| (key.into_const(), value.into_const()));
            Self::constant(pairs.collect::<Entries>())
        } else {
            Self::Map(entries.into())
        }
    }

    pub fn as_const(&self) -> Option<&Value> {
        if let Self::Const(value) = self { Some(value) } else { None }
    }

    /// The value of a constant, secret or not.
    pub fn as_known(&self) -> Option<&Value> {
        match self {
            Self::Const(value) => Some(value),
            Self::Secret(value) => Some(value),
            _ => None,
        }
    }

    /// For an expression that was seen to be a constant.
    fn into_const(self) -> Value {
        if let Self::Const(value) = self { value } else { Value::Invalid }
    }

    pub fn as_call(&self) -> Option<&Call> {
        if let Self::Call(call) = self { Some(call) } else { None }
    }

    /// Whether this very call stands in it.
    pub fn holds(&self, call: &Call) -> bool {
        self.as_call().is_some_and(|it| std::ptr::eq(it, call)) || self.parts().any(|part| part.holds(call))
    }

    /// Whether a call lies anywhere in it.
    pub fn has_calls(&self) -> bool {
        matches!(self, Self::Call(_)) || self.parts().any(Self::has_calls)
    }

    /// Its items, its keys and values, or its arguments. A constant has none.
    pub fn parts(&self) -> impl Iterator<Item = &Self> {
        let (items, entries): (&[_], &[_]) = match self {
            Self::Const(_) | Self::Secret(_) => (&[], &[]),
            Self::List(items) => (items, &[]),
            Self::Map(entries) => (&[], entries),
            Self::Call(call) => (&call.args, &[]),
        };
        items.iter().chain(entries.iter().flat_map(|(key, value)| [key, value]))
    }

    /// The same with other items, values or arguments. `change` sees the key of a value too.
    pub fn map_parts(&self, mut change: impl FnMut(Option<&Self>, &Self) -> Self) -> Self {
        match self {
            Self::Const(_) | Self::Secret(_) => self.clone(),
            Self::List(items) => Self::list(items.iter().map(|item| change(None, item)).collect()),
            Self::Map(entries) => {
                Self::map(entries.iter().map(|(key, it)| (key.clone(), change(Some(key), it))).collect())
            }
            Self::Call(call) => {
                let args = call.args.iter().map(|arg| change(None, arg)).collect();
                Self::Call(Arc::new(Call { op: call.op.clone(), args, owed: call.owed.clone(), ..**call }))
            }
        }
    }

    /// The same, with a constant list or map split into its parts.
    pub fn opened(&self) -> Self {
        let part = |value: &Value| Self::Const(value.clone());
        match self {
            Self::Const(Value::List(items)) => Self::List(items.iter().map(part).collect()),
            Self::Const(Value::Map(map)) => {
                Self::Map(map.iter().map(|(key, value)| (part(key), part(value))).collect())
            }
            _ => self.clone(),
        }
    }
}

/// A place for one value: a property, an attribute, an input of an operation, an output, a condition.
///
/// The evaluator converts the value to `schema` and checks it there, so a front end only has to read each scalar as
/// the expected type asks (the text `1.10` for a version), and to fill in those defaults of a data type's fields that
/// hold calls. A fault is traced from `at` into the YAML tree, so `at` must be the span of the value's own node.
#[derive(Clone, Debug)]
pub struct Slot {
    pub expr: Expr,
    pub schema: Option<SchemaId>,
    pub at: Span,
    /// Whether it is a required property, for which a call must not give null.
    pub required: bool,
}

impl Slot {
    pub fn new(expr: Expr, schema: Option<SchemaId>, at: Span) -> Self {
        Self { expr, schema, at, required: false }
    }

    /// A slot that takes any value.
    pub fn untyped(expr: Expr, at: Span) -> Self {
        Self::new(expr, None, at)
    }
}
