//! The yaql language as Heat runs it: yaql 3.2, and the string method `format` of yaql 2.
//!
//! Python shows through yaql, and is kept: queries are lazy and can be read once, a tuple does not equal a list, and
//! `1 = 1.0`. Unlike Python's, sets keep the order of insertion.
//!
//! The data may hold unknowns. What only moves one goes on; what must see one gives an unknown, never an error.
//! [`object::Object::look`] is the only way to see a value, so no function can forget.

mod blame;
mod call;
mod eval;
mod library;
mod machine;
mod object;
mod operators;
mod scope;
mod syntax;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use machine::{Machine, Stop};
use scope::Scope;

use crate::base::diag::Message;
use crate::base::limits::{Exceeded, Limits};
use crate::base::value::{Value, Waits};

/// A parsed expression. It clones in constant time and may be evaluated any number of times.
#[derive(Clone, Debug)]
pub struct Expression(Arc<syntax::Node>);

/// Why a text is no expression.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct SyntaxError {
    /// The characters before the fault.
    pub offset: usize,
    /// The characters at fault. There are none only in an empty expression.
    pub len: usize,
    pub message: String,
}

/// Why an expression has no value, whatever the unknowns in its data turn out to be.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("{}", .0.as_str())]
    Failed(Message),
    #[error(transparent)]
    Exceeded(Exceeded),
}

pub fn parse(text: &str) -> Result<Expression, SyntaxError> {
    syntax::parse(text).map(Expression)
}

impl Expression {
    /// Evaluates with `data` as `$.data`. What the expression built comes back as JSON would carry it, with text for
    /// keys and lists for sets and sequences; the parts of `data` that it only moved come back shared.
    ///
    /// With `waits`, the unknowns that it makes say what they wait for, as far as it can tell. It adds to `steps`.
    pub fn evaluate(
        &self,
        data: &Value,
        limits: &Limits,
        waits: Option<&mut Waits>,
        steps: &mut u64,
    ) -> Result<Value, Error> {
        let mut machine = Machine::new(limits, data, waits);
        let scope = Scope::root((&Value::map([("data", data.clone())])).into());
        let result = machine.eval(&self.0, &scope).and_then(|result| result.export(&mut machine));
        *steps += machine.steps();
        match result {
            Ok(value) => Ok(value),
            Err(Stop::Unknown) => Ok(Value::UNKNOWN),
            Err(Stop::Exceeded(_)) if machine.gave_up() => Ok(Value::UNKNOWN),
            Err(Stop::Exceeded(exceeded)) => Err(Error::Exceeded(exceeded)),
            Err(Stop::Failed(message) | Stop::Misfit(message)) => Err(Error::Failed(message)),
        }
    }
}
