//! Faults in values, found by code that sees no source.

use super::{Code, Diagnostic, Message, Severity};
use crate::base::limits::Exceeded;
use crate::base::source::Span;
use crate::base::value::Value;

/// A diagnostic that has no place yet, only a path into the value or the arguments at fault.
///
/// The evaluator finds the place, says whose value it is, and masks the message if the value derives from a secret.
#[derive(Clone, Debug)]
pub struct Problem {
    pub diagnostic: Box<Diagnostic>,
    /// Keys and indexes, innermost first. In a function's arguments, the last is an argument's index.
    pub path: Vec<Value>,
    /// Whether the innermost key is at fault, not its value.
    pub on_key: bool,
}

impl Problem {
    pub fn new(code: Code, message: impl Into<Message>) -> Self {
        Diagnostic::error(code, Span::default(), message).into()
    }

    /// A fault in a function's arguments.
    pub fn argument(message: impl Into<Message>) -> Self {
        Self::new(Code::BadArgument, message)
    }

    pub fn severity(mut self, severity: Severity) -> Self {
        self.diagnostic.severity = severity;
        self
    }

    pub fn help_if(mut self, help: Option<impl Into<Message>>) -> Self {
        *self.diagnostic = self.diagnostic.help_if(help);
        self
    }

    pub fn help(self, help: impl Into<Message>) -> Self {
        self.help_if(Some(help))
    }

    /// The same problem, seen from the map that holds the faulty value under `key`.
    pub fn under(mut self, key: impl Into<Value>) -> Self {
        self.path.push(key.into());
        self
    }

    /// The same problem, seen from the list that holds the faulty value at `index`.
    pub fn at_index(self, index: usize) -> Self {
        self.under(index as i64)
    }

    /// Whether its place is the innermost key. A map that lacks something is shown by that key too.
    pub fn shows_key(&self) -> bool {
        self.on_key || self.diagnostic.code == Code::MissingProperty
    }

    /// A problem with `key` itself.
    pub fn at_key(self, key: impl Into<Value>) -> Self {
        Self { on_key: true, ..self.under(key) }
    }
}

impl From<Diagnostic> for Problem {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { diagnostic: Box::new(diagnostic), path: Vec::new(), on_key: false }
    }
}

impl From<Exceeded> for Problem {
    fn from(exceeded: Exceeded) -> Self {
        Diagnostic::exceeded(exceeded, Span::default()).into()
    }
}
