//! What [`show`](super::show) gives: an IR's values as far as they are known.

use std::fmt;
use std::io::{self, BufWriter, Write};

use super::{Error, passes};
use crate::base::diag::{Code, Diagnostic, Severity, Sink};
use crate::base::source::Span;
use crate::eval::Shown;
use crate::ir::Program;
use crate::session::Session;
use crate::view::Outline;

/// An IR, or a part of one, without positions or bookkeeping and with each value as far as it is known.
///
/// What is not known yet is `{"$unknown": […]}`, with the names of what it waits for. Values that the IR shares stay
/// shared, so a view is cheap to clone, and may be far larger written out than in memory.
#[derive(Clone)]
pub struct View {
    pub(super) outline: Outline,
    /// Where this part lies in the whole.
    pub(super) pointer: String,
    pub(super) has_secrets: bool,
}

impl View {
    pub(super) fn of_run(session: &mut Session<'_>, program: Program) -> Option<Self> {
        let has_secrets = !program.sensitive.is_empty();
        Some(Self { outline: outline(session, program)?, pointer: String::new(), has_secrets })
    }

    /// The part at a JSON Pointer, such as `/outputs/url/value`.
    ///
    /// # Errors
    ///
    /// [`Error::BadPointer`] if there is no such part.
    pub fn at(&self, pointer: &str) -> Result<Self, Error> {
        let outline = self.outline.at(pointer).map_err(|wrong| Error::BadPointer { reason: wrong.to_string() })?;
        Ok(Self { outline, pointer: format!("{}{pointer}", self.pointer), has_secrets: self.has_secrets })
    }

    /// Whether the IR holds [revealed](super::Options::reveal) secrets, which any part of its view may then show.
    pub fn has_secrets(&self) -> bool {
        self.has_secrets
    }

    /// Writes indented JSON, as `toscac show` does. `out` need not be buffered.
    ///
    /// # Errors
    ///
    /// Those of `out`.
    pub fn write_json(&self, out: impl Write) -> io::Result<()> {
        let mut out = BufWriter::new(out);
        self.outline.write_json(&mut out)?;
        writeln!(out)?;
        out.flush()
    }

    /// Writes one `POINTER = JSON` line a leaf, as `toscac show --flat` does. `out` need not be buffered.
    ///
    /// # Errors
    ///
    /// Those of `out`.
    pub fn write_flat(&self, out: impl Write) -> io::Result<()> {
        let mut out = BufWriter::new(out);
        self.outline.write_flat(&self.pointer, &mut out)?;
        out.flush()
    }

    /// What [`write_json`](Self::write_json) writes.
    pub fn to_json(&self) -> String {
        let mut json = Vec::new();
        self.write_json(&mut json).expect("writing to memory does not fail");
        String::from_utf8(json).expect("JSON is UTF-8")
    }
}

/// Shows no value, as that may be a secret.
impl fmt::Debug for View {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("View").field("pointer", &self.pointer).finish_non_exhaustive()
    }
}

/// Evaluates a program that has no errors once more. Reports only errors, which a damaged IR or a limit may cause.
pub fn shown(session: &mut Session<'_>, program: Program) -> Option<Shown> {
    let outer = std::mem::replace(&mut session.sink, Sink::new(Default::default(), &session.limits));
    let shown = passes::show(session, program);
    let mut errors = std::mem::replace(&mut session.sink, outer).finish();
    errors.retain(|found| found.severity == Severity::Error);
    if !errors.is_empty() {
        session.sink.extend(errors);
        return None;
    }
    Some(shown)
}

pub(super) fn outline(session: &mut Session<'_>, program: Program) -> Option<Outline> {
    let shown = shown(session, program)?;
    let damaged = |error| Diagnostic::error(Code::BadIr, Span::default(), format!("the IR is damaged: {error}"));
    Outline::of(shown).map_err(|error| session.sink.push(damaged(error))).ok()
}
