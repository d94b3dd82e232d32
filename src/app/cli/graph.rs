//! `toscac graph`.

use std::path::PathBuf;

use super::Status;
use super::output::print;
use super::report::ReportFlags;
use super::setup::CompileFlags;
use crate::view::Graph;

/// Draw an entry's nodes and what each waits for
#[derive(clap::Args)]
pub struct Args {
    /// A template, or a CSAR as a zip file, tarball or folder; `-` is standard input
    entry: PathBuf,
    /// The language of the drawing
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Open only N levels of nested units; 0 draws the top level alone
    #[arg(long, value_name = "N")]
    depth: Option<usize>,
    #[command(flatten)]
    flags: CompileFlags,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    /// For Graphviz
    #[default]
    Dot,
    /// For Markdown pages that render Mermaid
    Mermaid,
}

pub fn run(args: &Args) -> Status {
    ReportFlags::default().run(|reporter| {
        let depth = args.depth.unwrap_or(usize::MAX);
        let drawn = super::compile::inspect(&args.entry, &args.flags, reporter, |_, it| Graph::of(&it.unit, depth))?;
        let Some(graph) = drawn else { return Ok(()) };
        print(|out| match args.format {
            Format::Dot => graph.write_dot(out),
            Format::Mermaid => graph.write_mermaid(out),
        })
    })
}
