//! Shows diagnostics in the format that was asked for, and works the exit status out from them.

mod human;
mod json;
mod sarif;

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::{self, IsTerminal, Write};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Arg, ValueEnum};
use rustc_hash::FxHashSet;

use super::failure::Failure;
use super::{Status, output};
use crate::api::{Diagnostic, Severity};
use crate::base::printable::printable;

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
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

    /// Keeps SARIF out of the help on `--format`, for a command that refuses it.
    pub fn without_sarif(flag: Arg) -> Arg {
        let offered = |format: &Format| Some(format.to_possible_value()?.hide(*format == Format::Sarif));
        let names = PossibleValuesParser::new(Format::value_variants().iter().filter_map(offered));
        flag.value_parser(names.try_map(|name| Format::from_str(&name, false)))
    }

    pub fn uses_stdout(&self) -> bool {
        self.format == Format::Sarif
    }

    /// Runs a command, and gives the worst status that it reported.
    pub fn run(&self, command: impl FnOnce(&mut Reporter) -> Result<(), Failure>) -> Status {
        let is_coloured = io::stderr().is_terminal() && takes_colour();
        let mut reporter = Reporter { format: self.format, is_coloured, ..Reporter::default() };
        if let Err(failure) = command(&mut reporter) {
            reporter.fail(&failure);
        }
        if self.uses_stdout()
            && let Err(failure) = output::print(|out| reporter.log.write(out))
        {
            reporter.format = Format::Human;
            reporter.fail(&failure);
        }
        if let (Format::Human, Some((_, code))) = (self.format, reporter.gravest) {
            say(&format!("`toscac explain {code}` tells more, with an example.\n"));
        }
        reporter.status
    }
}

#[derive(Default)]
pub struct Reporter {
    format: Format,
    is_coloured: bool,
    status: Status,
    /// The hash of each fault, whatever the way to it. So one in a file that several entries share is shown once.
    shown: FxHashSet<u64>,
    /// What SARIF writes at the end.
    log: sarif::Log,
    errors: usize,
    warnings: usize,
    /// The first error that was shown, or else the first warning.
    gravest: Option<(Severity, &'static str)>,
}

/// What a reporter has [kept](Reporter::keeping), without repeats.
pub struct Kept {
    pub results: Vec<Diagnostic>,
    /// What has kept work from being done.
    pub failures: Vec<Diagnostic>,
}

impl Reporter {
    /// One that shows nothing, and only keeps a log as for SARIF.
    pub fn keeping() -> Self {
        Self { format: Format::Sarif, ..Self::default() }
    }

    pub fn into_kept(self) -> Kept {
        Kept { results: self.log.results, failures: self.log.failures }
    }

    pub fn report(&mut self, diagnostics: &[Diagnostic]) {
        self.show(diagnostics, |log| &mut log.results);
    }

    fn show(&mut self, diagnostics: &[Diagnostic], part: fn(&mut sarif::Log) -> &mut Vec<Diagnostic>) {
        for diagnostic @ Diagnostic { severity, code, message, place, .. } in diagnostics {
            let hash = |severity| {
                let fault = (severity, code, message, &place.file, place.line, place.column);
                BuildHasherDefault::<DefaultHasher>::default().hash_one(fault)
            };
            if self.shown.contains(&hash(Severity::Error)) || !self.shown.insert(hash(*severity)) {
                continue;
            }
            if *severity == Severity::Error {
                self.status = self.status.max(Status::Rejected);
                self.errors += 1;
            } else {
                self.warnings += 1;
            }
            if self.gravest.is_none_or(|(first, _)| (first, *severity) == (Severity::Warning, Severity::Error)) {
                self.gravest = Some((*severity, code));
            }
            part(&mut self.log).extend((self.format == Format::Sarif).then(|| diagnostic.clone()));
            say(&self.render(diagnostic));
        }
    }

    pub fn fail(&mut self, failure: &Failure) {
        if self.format == Format::Human && !matches!(failure, Failure::Config(_)) {
            self.status = Status::Failed;
            self.errors += 1;
            say(&human::failure(&failure.to_string(), self.is_coloured));
        } else {
            self.fail_with(&failure.diagnostics());
        }
    }

    /// Reports errors that kept work from being done, if there are any.
    pub fn fail_with(&mut self, errors: &[Diagnostic]) {
        self.status = if errors.is_empty() { self.status } else { Status::Failed };
        self.show(errors, |log| &mut log.failures);
    }

    /// Whether more than diagnostics may be written to standard error.
    pub fn is_for_people(&self) -> bool {
        matches!(self.format, Format::Human | Format::Short)
    }

    /// Tells people something that is no diagnostic.
    pub fn remark(&self, text: &str) {
        if self.is_for_people() {
            say(&format!("{}\n", printable(text)));
        }
    }

    /// Tells people what came of checking some things, such as `3 entries`.
    pub fn summarize(&self, checked: &str) {
        let (errors, warnings) =
            (counted(self.errors, "error", "errors"), counted(self.warnings, "warning", "warnings"));
        self.remark(&format!("checked {checked}: {errors}, {warnings}"));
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

/// Whether the user's terminal is to get colours.
pub fn takes_colour() -> bool {
    std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && std::env::var_os("TERM").is_none_or(|name| name != "dumb")
}

/// A number with its noun.
pub fn counted(count: usize, one: &str, several: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { several })
}

/// If standard error cannot be written, there is nowhere left to say so; the exit status still tells the outcome.
fn say(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}
