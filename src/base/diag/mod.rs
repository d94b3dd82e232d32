//! Diagnostics as plain data. Each is worded where its check is made, and rendered far from here.

mod code;
mod digest;
mod load;
mod manual;
mod nearest;
mod sink;

pub use code::Code;
pub use digest::StatedDigest;
pub use nearest::{choices, did_you_mean, joined, listed, nearest};
pub use sink::{Policy, Sink};

use crate::base::limits::Exceeded;
use crate::base::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Warning,
    /// Forbidden by the specification, yet accepted by tools in the field: an error only under `--strict`.
    Lenient,
    Error,
}

/// A short lower-case message at the smallest span, with advice kept apart. Users' words stand in backticks.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub code: Code,
    pub span: Span,
    pub message: String,
    pub help: Option<String>,
    /// Other places that explain this one.
    pub labels: Vec<(Span, String)>,
    /// The nodes through which a nested unit was reached, innermost first.
    pub trail: Vec<(Span, String)>,
    /// Whether its values were taken out, as they derive from a secret.
    pub is_masked: bool,
}

impl Diagnostic {
    pub fn new(severity: Severity, code: Code, span: Span, message: impl Into<String>) -> Self {
        Self {
            severity,
            code,
            span,
            message: message.into(),
            help: None,
            labels: Vec::new(),
            trail: Vec::new(),
            is_masked: false,
        }
    }

    pub fn error(code: Code, span: Span, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, code, span, message)
    }

    pub fn warning(code: Code, span: Span, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, code, span, message)
    }

    pub fn lenient(code: Code, span: Span, message: impl Into<String>) -> Self {
        Self::new(Severity::Lenient, code, span, message)
    }

    pub fn exceeded(exceeded: Exceeded, span: Span) -> Self {
        Self::error(Code::LimitExceeded, span, exceeded.to_string())
            .help(format!("if this is meant, raise it with `--limit {}=N`", exceeded.limit.name()))
    }

    /// The error for a name that none of the `declared` things of its kind has.
    pub fn undeclared<S: AsRef<str>>(
        code: Code,
        span: Span,
        kind: &str,
        name: &str,
        declared: impl IntoIterator<Item = S>,
    ) -> Self {
        Self::error(code, span, format!("no {kind} is named `{name}`")).help_if(did_you_mean(name, declared))
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        self.help_if(Some(help.into()))
    }

    /// Sets the advice if there is any, and otherwise keeps what was set before.
    pub fn help_if(mut self, help: Option<String>) -> Self {
        self.help = help.or(self.help);
        self
    }

    /// Blanks what stands in backticks, where every value in a message does, and drops advice that has any.
    ///
    /// `public` is a phrase of the message that holds no value, and is spared.
    pub fn masked(self, public: &str) -> Self {
        let mask = |text: &str| {
            let parts = text.split('`').enumerate().map(|(index, part)| if index % 2 == 0 { part } else { "***" });
            parts.collect::<Vec<_>>().join("`")
        };
        let message = match self.message.split_once(public) {
            Some((before, after)) if before.matches('`').count() % 2 == 0 => mask(before) + public + &mask(after),
            _ => mask(&self.message),
        };
        Self { message, help: self.help.filter(|help| !help.contains('`')), is_masked: true, ..self }
    }

    pub fn label(mut self, span: Span, text: impl Into<String>) -> Self {
        self.labels.push((span, text.into()));
        self
    }
}

/// A step of a diagnostic's trail.
pub fn nested_in(at: Span, node: &str) -> (Span, String) {
    (at, format!("nested in `{node}`"))
}
