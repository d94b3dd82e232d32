//! What a run gives back.

use std::fmt;
use std::io::{self, BufWriter, Write};

use serde::Serialize;
use serde_json::ser::{CompactFormatter, Formatter, PrettyFormatter, Serializer};

use super::Diagnostic;
use super::run::{Finished, with_large_stack};
use crate::program::Program;
use crate::session::Session;

/// The diagnostics of a run and, if none of them is an error, its IR.
#[derive(Debug)]
#[must_use]
pub struct Outcome {
    ir: Option<Ir>,
    diagnostics: Vec<Diagnostic>,
}

impl Outcome {
    pub(super) fn new(Finished { product, diagnostics }: Finished<Option<Ir>>) -> Self {
        Self { ir: product, diagnostics }
    }

    /// The IR, unless there was an error.
    pub fn ir(&self) -> Option<&Ir> {
        self.ir.as_ref()
    }

    /// All errors and warnings, by file and place.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

/// A compiled service. Its JSON form is the interface to it; `toscac schema` describes that.
pub struct Ir(pub(crate) Program);

impl Ir {
    pub(super) fn of_run(session: &mut Session<'_>, program: Option<Program>) -> Option<Self> {
        program.filter(|_| !session.sink.has_errors()).map(Self)
    }

    /// Writes one line of JSON, as `toscac compile -o` does. `out` need not be buffered.
    ///
    /// # Errors
    ///
    /// Those of `out`.
    pub fn write_json(&self, out: impl Write) -> io::Result<()> {
        self.write(out, CompactFormatter)
    }

    /// The same JSON, indented for a person to read.
    pub(crate) fn write_indented(&self, out: impl Write) -> io::Result<()> {
        self.write(out, PrettyFormatter::new())
    }

    fn write(&self, out: impl Write, layout: impl Formatter) -> io::Result<()> {
        let mut out = BufWriter::with_capacity(1 << 16, out);
        with_large_stack(|| self.0.serialize(&mut Serializer::with_formatter(&mut out, layout)))?;
        out.write_all(b"\n")?;
        out.flush()
    }

    /// What [`write_json`](Self::write_json) writes.
    pub fn to_json(&self) -> String {
        let mut json = Vec::new();
        self.write_json(&mut json).expect("writing to memory does not fail");
        String::from_utf8(json).expect("JSON is UTF-8")
    }
}

impl fmt::Debug for Ir {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Ir").field("dialect", &self.0.source.dialect).finish_non_exhaustive()
    }
}
