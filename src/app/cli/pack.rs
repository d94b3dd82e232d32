//! `toscac pack`.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::Status;
use super::failure::Failure;
use super::output::{print, replaceable, spare, write_seekable};
use super::report::{ReportFlags, counted};
use super::setup::{CompileFlags, Setup};
use crate::api::{self, Options, Package, Packed};
use crate::app::project;
use crate::base::printable::printable;
use crate::ir::{Language, Program};
use crate::session::Session;

/// A longer path does not widen its column.
const WIDEST_PATH: usize = 64;
const ZIP_START: &[u8] = b"PK\x03\x04";

/// Write a TOSCA service as a CSAR that stands alone, with its imports, profiles and artifacts
#[derive(clap::Args)]
pub struct Args {
    /// A TOSCA template, or a CSAR as a zip file, tarball or folder; `-` is standard input
    entry: PathBuf,
    /// The zip file to write, such as service.csar
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    report: ReportFlags,
    #[command(flatten)]
    flags: CompileFlags,
}

pub fn run(args: &Args) -> Status {
    args.report.run(|reporter| {
        if args.output == Path::new("-") {
            return Err(Failure::Usage("`-o` takes a file, as the list of members goes to standard output".to_owned()));
        }
        let (entry, mut options) = Setup::new(&args.flags)?.open_only(&args.entry)?;
        options.notes_references = true;
        let finished = api::run::compile(&entry, &options, |session, program| pack(args, &options, session, program))?;
        reporter.report(&finished.diagnostics);
        // A pipe may be standard output itself.
        let is_file = replaceable(&args.output).is_ok_and(|file| file.is_some());
        match finished.product? {
            Some(packed) if is_file && !args.report.uses_stdout() => print(|out| list(&packed, &args.output, out)),
            _ => Ok(()),
        }
    })
}

/// Nothing after an error in the input.
fn pack(
    args: &Args,
    options: &Options,
    session: &mut Session<'_>,
    program: Option<Program>,
) -> Result<Option<Vec<Packed>>, Failure> {
    if program.as_ref().is_some_and(|program| program.source.language() != Language::Tosca) {
        return Err(Failure::Usage("only TOSCA has packages, and this is a HOT template".to_owned()));
    }
    let settings = options.input_paths().chain(args.flags.config().map(PathBuf::as_path));
    let settings = Vec::from_iter(settings.filter_map(|file| file.canonicalize().ok()));
    // These hold the values of inputs, and so of secrets.
    let is_private = |name: &str| {
        let file = Path::new(name);
        file.ends_with(project::FILE_NAME) || file.canonicalize().is_ok_and(|real| settings.contains(&real))
    };
    let program = program.filter(|_| !session.sink.has_errors());
    let package = program.and_then(|program| Package::of_run(session, &program, options, &is_private));
    let Some(package) = package else { return Ok(None) };
    let configs = options.project_folders.iter().map(|folder| folder.join(project::FILE_NAME));
    let named = configs.chain([&args.entry].into_iter().chain(args.flags.config()).cloned());
    let read = package.sources(session).into_iter().chain(session.sources.names_read());
    // A member's name starts with that of its archive.
    let read = read.flat_map(|name| Vec::from_iter(Path::new(&name).ancestors().map(Path::to_owned)));
    spare("the package", &args.output, named.chain(read))?;
    if holds_something_else(&args.output) {
        return Err(Failure::Usage(format!("the package would replace `{}`, which is none", args.output.display())));
    }
    let mut packed = Vec::new();
    let written = write_seekable(&args.output, |file| package.write(session, file).map(|members| packed = members));
    if session.sink.has_errors() { Ok(None) } else { written.map(|()| Some(packed)) }
}

/// Whether there is a file that neither its name nor its content shows to be a package.
fn holds_something_else(output: &Path) -> bool {
    let is_named_so =
        output.extension().is_some_and(|it| it.eq_ignore_ascii_case("csar") || it.eq_ignore_ascii_case("zip"));
    let Some(file) = replaceable(output).ok().flatten().filter(|_| !is_named_so) else { return false };
    let mut start = Vec::new();
    let read = File::open(file).and_then(|file| file.take(ZIP_START.len() as u64).read_to_end(&mut start));
    read.is_ok_and(|length| length > 0 && start != ZIP_START)
}

fn list(packed: &[Packed], output: &Path, out: &mut dyn Write) -> io::Result<()> {
    let remark = |member: &Packed| {
        let from = member.from.as_ref().filter(|from| !Path::new(from).ends_with(&member.path));
        let remarks =
            [from.map(|from| format!("from {from}")), member.is_rewritten.then(|| "with imports changed".into())];
        printable(&Vec::from_iter(remarks.into_iter().flatten()).join(", "))
    };
    let digits = packed.iter().map(|member| member.size.to_string().len()).max().unwrap_or_default();
    let width = packed.iter().map(|member| member.path.chars().count()).max().unwrap_or_default().min(WIDEST_PATH);
    for member in packed {
        let line = format!("{:digits$}  {:width$}  {}", member.size, printable(&member.path), remark(member));
        writeln!(out, "{}", line.trim_end())?;
    }
    writeln!(out, "packed {} into {}", counted(packed.len(), "file", "files"), printable(&output.to_string_lossy()))
}
