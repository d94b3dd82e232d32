//! What a run gives back.

use std::fmt;
use std::io::{self, Write};

use super::run::Finished;
use super::{Deployment, Diagnostic, Diff, Next, Plan, View};
use crate::base::printable::printable_json;
use crate::base::stack::with_large_stack;
use crate::ir::{self, Program};
use crate::session::Session;

/// The diagnostics of a run and, if none of them is an error, what it made: an [`Ir`], a [`View`], and so on.
#[derive(Debug)]
#[must_use]
pub struct Outcome<T = Ir> {
    product: Option<T>,
    diagnostics: Vec<Diagnostic>,
}

impl<T> Outcome<T> {
    pub(super) fn new(Finished { product, diagnostics }: Finished<Option<T>>) -> Self {
        Self { product, diagnostics }
    }

    /// All errors and warnings, by file and place.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

impl Outcome<Ir> {
    /// The IR, unless there was an error.
    pub fn ir(&self) -> Option<&Ir> {
        self.product.as_ref()
    }
}

impl Outcome<View> {
    /// The view, unless there was an error.
    pub fn view(&self) -> Option<&View> {
        self.product.as_ref()
    }
}

impl Outcome<super::Origin> {
    /// How the value came to be, unless there was an error.
    pub fn origin(&self) -> Option<&super::Origin> {
        self.product.as_ref()
    }
}

impl Outcome<Diff> {
    /// The differences, unless there was an error.
    pub fn diff(&self) -> Option<&Diff> {
        self.product.as_ref()
    }
}

impl Outcome<Plan> {
    /// The plan, unless there was an error.
    pub fn plan(&self) -> Option<&Plan> {
        self.product.as_ref()
    }
}

impl Outcome<Deployment> {
    /// The deployment, unless there was an error.
    pub fn into_deployment(self) -> Option<Deployment> {
        self.product
    }
}

impl Outcome<Next> {
    /// What to do next, unless there was an error.
    pub fn next(&self) -> Option<&Next> {
        self.product.as_ref()
    }
}

/// A compiled service. Its JSON form is the interface to it; `toscac schema` describes that.
pub struct Ir(pub(crate) Program);

impl Ir {
    pub(crate) fn of_run(session: &mut Session<'_>, program: Option<Program>) -> Option<Self> {
        if session.sink.has_errors() { None } else { program.map(Self) }
    }

    /// Writes one line of JSON, as `toscac compile -o` does. `out` need not be buffered.
    ///
    /// # Errors
    ///
    /// Those of `out`.
    pub fn write_json(&self, mut out: impl Write) -> io::Result<()> {
        with_large_stack(|| ir::write_json(&self.0, &mut out))?;
        out.write_all(b"\n")?;
        out.flush()
    }

    /// What [`write_json`](Self::write_json) writes.
    pub fn to_json(&self) -> String {
        let mut json = Vec::new();
        self.write_json(&mut json).expect("writing to memory does not fail");
        String::from_utf8(json).expect("JSON is UTF-8")
    }

    /// The same JSON for a person at a terminal: indented, and with nothing in it that the terminal would obey.
    pub(crate) fn write_readable(&self, mut out: impl Write) -> io::Result<()> {
        let json = with_large_stack(|| serde_json::to_string_pretty(&self.0))?;
        json.lines().try_for_each(|line| writeln!(out, "{}", printable_json(line)))
    }
}

impl fmt::Debug for Ir {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Ir").field("dialect", &self.0.source.dialect).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use crate::api::{Options, compile};

    #[test]
    fn an_ir_for_a_terminal_is_the_same_json_without_controls() {
        let template = r#"{heat_template_version: 2021-04-16, description: "\e\x9b\u202e"}"#;
        let outcome = compile("main.yaml", &Options::new().files([("main.yaml", template)])).unwrap();
        let (ir, mut shown) = (outcome.ir().unwrap(), Vec::new());
        ir.write_readable(&mut shown).unwrap();
        assert!(shown.is_ascii() && !shown.contains(&0x1b));
        let parse = |json: &[u8]| serde_json::from_slice::<serde_json::Value>(json).unwrap();
        assert_eq!(parse(&shown), parse(ir.to_json().as_bytes()));
    }
}
