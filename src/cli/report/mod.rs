//! Shows diagnostics in the format that was asked for, and works the exit status out from them.

mod human;
mod json;
mod sarif;

use std::io::{self, IsTerminal, Write};

use indexmap::IndexSet;

use super::failure::Failure;
use super::{Status, output};
use crate::api::{Diagnostic, Severity, printable};

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// With the source quoted
    #[default]
    Human,
    /// One `file:line:column: …` a line
    Short,
    /// One JSON object a line
    Json,
    /// One SARIF 2.1.0 log, on standard output
    Sarif,
}

#[derive(clap::Args, Default)]
pub struct ReportFlags {
    /// How diagnostics are written
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl ReportFlags {
    pub fn json() -> Self {
        Self { format: Format::Json }
    }

    pub fn uses_stdout(&self) -> bool {
        self.format == Format::Sarif
    }

    /// Runs a command, and gives the worst status that it reported.
    pub fn run(&self, command: impl FnOnce(&mut Reporter) -> Result<(), Failure>) -> Status {
        let is_coloured = io::stderr().is_terminal()
            && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
            && std::env::var_os("TERM").is_none_or(|name| name != "dumb");
        let mut reporter =
            Reporter { format: self.format, is_coloured, status: Status::Success, shown: IndexSet::new() };
        if let Err(failure) = command(&mut reporter) {
            reporter.fail(&failure);
        }
        if self.uses_stdout()
            && let Err(failure) = output::print(|out| sarif::write(reporter.shown.iter(), out))
        {
            reporter.format = Format::Human;
            reporter.fail(&failure);
        }
        reporter.status
    }
}

pub struct Reporter {
    format: Format,
    is_coloured: bool,
    status: Status,
    /// A fault in a file that several entries share is shown once.
    shown: IndexSet<Diagnostic>,
}

impl Reporter {
    pub fn report(&mut self, diagnostics: &[Diagnostic]) {
        for diagnostic in diagnostics {
            if diagnostic.severity == Severity::Error {
                self.status = self.status.max(Status::Rejected);
            }
            if self.shown.insert(diagnostic.clone()) {
                say(&self.render(diagnostic));
            }
        }
    }

    pub fn fail(&mut self, failure: &Failure) {
        self.status = Status::Failed;
        match self.format {
            Format::Human => say(&human::failure(&failure.to_string(), self.is_coloured)),
            _ => self.report(&[failure.diagnostic()]),
        }
    }

    fn render(&self, diagnostic: &Diagnostic) -> String {
        match (self.format, &diagnostic.help) {
            (Format::Human, _) => human::render(diagnostic, self.is_coloured),
            (Format::Short, Some(help)) => format!("{diagnostic} ({})\n", printable(help)),
            (Format::Short, None) => format!("{diagnostic}\n"),
            (Format::Json, _) => json::line(diagnostic),
            (Format::Sarif, _) => String::new(),
        }
    }
}

/// If standard error cannot be written, there is nowhere left to say so; the exit status still tells the outcome.
fn say(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}
