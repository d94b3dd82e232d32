//! Diagnostics as plain data. Each is worded where its check is made, and rendered far from here.

mod allowance;
mod code;
mod digest;
mod habit;
mod leniency;
mod load;
mod manual;
mod message;
mod nearest;
mod policy;
mod problem;
mod sink;

pub use allowance::Allowance;
pub use code::Code;
pub use digest::StatedDigest;
pub use habit::{Habit, Habits};
pub use leniency::Leniency;
pub(crate) use message::message;
pub use message::{Form, Message, Part};
pub use nearest::{Sketch, choices, did_you_mean, joined, listed, nearest, suggested};
pub use policy::{Codes, Policy};
pub use problem::Problem;
pub use sink::Sink;

use crate::base::limits::Exceeded;
use crate::base::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Warning,
    /// Forbidden by the specification, yet accepted by tools in the field: an error only under `--strict`.
    Lenient(Leniency),
    Error,
}

/// A short lower-case message at the smallest span, with advice kept apart. Users' words stand in backticks.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub code: Code,
    pub span: Span,
    pub message: Message,
    pub help: Option<Message>,
    /// Other places that explain this one.
    pub labels: Vec<(Span, String)>,
    /// The nodes through which a nested unit was reached, innermost first.
    pub trail: Vec<(Span, String)>,
    /// Whether its values were taken out, as they derive from a secret.
    pub is_masked: bool,
    /// Whether, as an error, it leaves the meaning plain and no value invalid, so that `--warn` may lower it.
    pub is_plain: bool,
    /// Whether it is a warning only because its place may never be used. Its last label says why.
    pub is_tentative: bool,
    pub mend: Option<Box<Mend>>,
}

/// The one word that may stand for the one at a diagnostic's span, and means the same. `check --fix` writes it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Mend {
    pub written: Box<str>,
    pub meant: Box<str>,
}

impl Diagnostic {
    pub fn new(severity: Severity, code: Code, span: Span, message: impl Into<Message>) -> Self {
        Self {
            severity,
            code,
            span,
            message: message.into(),
            help: None,
            labels: Vec::new(),
            trail: Vec::new(),
            is_masked: false,
            is_plain: false,
            is_tentative: false,
            mend: None,
        }
    }

    pub fn error(code: Code, span: Span, message: impl Into<Message>) -> Self {
        Self::new(Severity::Error, code, span, message)
    }

    pub fn warning(code: Code, span: Span, message: impl Into<Message>) -> Self {
        Self::new(Severity::Warning, code, span, message)
    }

    /// For a leniency that has one code.
    pub fn lenient(leniency: Leniency, span: Span, message: impl Into<Message>) -> Self {
        Self::new(Severity::Lenient(leniency), leniency.codes()[0], span, message)
    }

    pub fn exceeded(exceeded: Exceeded, span: Span) -> Self {
        let limit = exceeded.limit.name();
        Self::error(Code::LimitExceeded, span, message!("{exceeded}"))
            .help(message!("if this is meant, raise it with `--limit {limit}=N`"))
    }

    /// The error for a name that none of the `declared` things of its kind has.
    pub fn undeclared<S: AsRef<str>>(
        code: Code,
        span: Span,
        kind: &str,
        name: &str,
        declared: impl IntoIterator<Item = S>,
    ) -> Self {
        Self::error(code, span, message!("no {kind} is named {}", name)).help_if(did_you_mean(name, declared))
    }

    pub fn help(self, help: impl Into<Message>) -> Self {
        self.help_if(Some(help))
    }

    /// Sets the advice if there is any, and otherwise keeps what was set before.
    pub fn help_if(mut self, help: Option<impl Into<Message>>) -> Self {
        self.help = help.map(Into::into).or(self.help);
        self
    }

    /// Nothing is rewritten where the span holds anything but `written`, plain or in quotes.
    pub fn mend(self, written: &str, meant: &str) -> Self {
        Self { mend: Some(Box::new(Mend { written: written.into(), meant: meant.into() })), ..self }
    }

    /// Lets `--warn` and `--allow` lower this error. The manual lists the codes that may be so.
    pub fn plain_if(self, is_plain: bool) -> Self {
        Self { is_plain, ..self }
    }

    /// Takes the values out of the message, and drops advice that may hold any.
    pub fn masked(self) -> Self {
        let help = self.help.filter(Message::is_public);
        Self { message: self.message.masked(), help, is_masked: true, mend: None, ..self }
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
