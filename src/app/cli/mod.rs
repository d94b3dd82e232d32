//! The command line: one file a command, each a thin shell over the library.

#![expect(
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "commands use the standard streams and write files"
)]

mod access;
mod batch;
mod check;
mod compile;
mod completions;
mod corpus;
mod diff;
mod explain;
mod failure;
mod flags;
mod graph;
mod inputs;
mod lsp;
mod next;
mod opener;
mod output;
mod pack;
mod plan;
mod report;
mod resolve;
mod schema;
mod setup;
mod show;
mod why;

use std::process::ExitCode;

pub use check::check_silently;
use clap::{Parser, Subcommand};

/// A compiler from TOSCA and OpenStack HOT to one normalized JSON IR
#[derive(Parser)]
#[command(name = "toscac", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Compile(compile::Args),
    Check(check::Args),
    Resolve(resolve::Args),
    Next(next::Args),
    Plan(plan::Args),
    Show(show::Args),
    Diff(diff::Args),
    Pack(pack::Args),
    Corpus(corpus::Args),
    Inputs(inputs::Args),
    Why(why::Args),
    Graph(graph::Args),
    Explain(explain::Args),
    Schema(schema::Args),
    Lsp(lsp::Args),
    Completions(completions::Args),
}

/// The exit status, from best to worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    #[default]
    Success = 0,
    /// The input has errors, or what is compared differs.
    Rejected = 1,
    /// Wrong usage, a file that does not open, or output that cannot be written.
    Failed = 2,
}

/// Runs the `toscac` command with the arguments of this process. It is no part of the library's interface.
#[doc(hidden)]
pub fn command_line() -> ExitCode {
    let status = match Cli::parse().command {
        Command::Compile(args) => compile::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Resolve(args) => resolve::run(&args),
        Command::Next(args) => next::run(&args),
        Command::Plan(args) => plan::run(&args),
        Command::Show(args) => show::run(&args),
        Command::Diff(args) => diff::run(&args),
        Command::Pack(args) => pack::run(&args),
        Command::Corpus(args) => corpus::run(&args),
        Command::Schema(args) => schema::run(&args),
        Command::Inputs(args) => inputs::run(&args),
        Command::Why(args) => why::run(&args),
        Command::Graph(args) => graph::run(&args),
        Command::Lsp(args) => lsp::run(&args),
        Command::Explain(args) => explain::run(&args),
        Command::Completions(args) => completions::run(&args),
    };
    ExitCode::from(status as u8)
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn no_two_flags_clash() {
        Cli::command().debug_assert();
    }
}
