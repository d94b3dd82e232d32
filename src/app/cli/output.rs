//! Writes what a command produces. A file is replaced whole or not at all, and a closed pipe is no error.

use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Seek, Write};
use std::path::{Path, PathBuf};

use super::Status;
use super::access::{self, Audience};
use super::failure::Failure;
use super::report::ReportFlags;
use crate::api::Ir;
use crate::api::run::Finished;
use crate::ir::Program;
use crate::session::Session;

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// An IR, or nothing after an error in the input.
type Product = Result<Option<Ir>, Failure>;

/// The flags of a command that writes an IR.
#[derive(clap::Args)]
pub struct IrFlags {
    /// Write the IR to FILE rather than to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    report: ReportFlags,
}

impl IrFlags {
    /// Refuses an output file that is one of the `sources`.
    pub fn spare(&self, sources: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<(), Failure> {
        self.output.as_ref().map_or(Ok(()), |output| spare("the IR", output, sources))
    }

    /// What to [`deliver`](Self::deliver) of a run.
    pub fn product(&self, session: &mut Session<'_>, program: Option<Program>) -> Product {
        if self.output.is_some() {
            self.spare(session.sources.names_read())?;
        }
        Ok(Ir::of_run(session, program))
    }

    /// Reports the diagnostics of `produce`, and writes its IR if it has one. One with secrets has only its owner for
    /// an `audience`, whatever is asked for.
    pub fn deliver(&self, audience: Audience, produce: impl FnOnce() -> Result<Finished<Product>, Failure>) -> Status {
        let file = self.output.as_deref().filter(|path| *path != "-");
        if file.is_none() && self.report.uses_stdout() {
            let advice = "`--format sarif` writes to standard output, so the IR needs `-o FILE`";
            return ReportFlags::default().run(|_| Err(Failure::Usage(advice.to_owned())));
        }
        self.report.run(|reporter| {
            let Finished { product, diagnostics } = produce()?;
            reporter.report(&diagnostics);
            // The process is about to end, which frees a large program much faster than dropping it.
            let ir = std::mem::ManuallyDrop::new(product?);
            let Some(ir) = &*ir else { return Ok(()) };
            let audience = audience.max(Audience::of(&ir.0));
            match file {
                None if io::stdout().is_terminal() => print(|out| ir.write_readable(out)),
                None => print_for(audience, |out| ir.write_json(out)),
                Some(path) => write_file(path, audience, |out| ir.write_json(out)),
            }
        })
    }
}

/// Refuses to write `what` to an `output` that is one of its `sources`.
pub fn spare(what: &str, output: &Path, sources: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<(), Failure> {
    let size = |path: &Path| path.metadata().ok().filter(|found| path != "-" && found.is_file()).map(|it| it.len());
    let Some((length, real)) = size(output).zip(output.canonicalize().ok()) else { return Ok(()) };
    // A size is far cheaper to learn than where links lead.
    let is_output = |path: &Path| size(path) == Some(length) && path.canonicalize().is_ok_and(|path| path == real);
    sources.into_iter().find(|source| is_output(source.as_ref())).map_or(Ok(()), |source| {
        Err(Failure::Usage(format!("{what} would replace `{}`, from which it is made", source.as_ref().display())))
    })
}

/// Writes to standard output.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    judge(buffered(io::stdout().lock(), write), Path::new("<standard output>"))
}

/// The same, for what may hold secrets.
pub fn print_for(audience: Audience, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    print(|out| access::narrow(io::stdout(), audience).and_then(|()| write(out)))
}

/// Replaces the file at `path` atomically, or writes to the device or pipe that is there.
pub fn write_file(
    path: &Path,
    audience: Audience,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Failure> {
    let written = replaceable(path).and_then(|target| match target {
        Some(target) => replace(&target, audience, |draft| buffered(draft, write)),
        None => {
            let open = File::options().append(true).open(path)?;
            access::narrow(&open, audience)?;
            buffered(open, write)
        }
    });
    judge(written, path)
}

/// The same for what goes back to mend what it has written. A device or a pipe gets it once it is whole.
pub fn write_seekable(path: &Path, write: impl FnOnce(BufWriter<&mut File>) -> io::Result<()>) -> Result<(), Failure> {
    let written = replaceable(path).and_then(|target| match target {
        Some(target) => replace(&target, Audience::AsBefore, |draft| write(BufWriter::new(draft))),
        None => {
            let (mut open, mut draft) = (File::options().append(true).open(path)?, tempfile::tempfile()?);
            write(BufWriter::new(&mut draft))?;
            draft.rewind()?;
            io::copy(&mut draft, &mut open).map(drop)
        }
    });
    judge(written, path)
}

fn buffered(out: impl Write, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::new(out);
    write(&mut out)?;
    out.flush()
}

fn judge(written: io::Result<()>, path: &Path) -> Result<(), Failure> {
    match written {
        Err(reason) if reason.kind() != io::ErrorKind::BrokenPipe => Err(Failure::writing(path)(reason)),
        _ => Ok(()),
    }
}

/// The regular file, present or not, to which `path` leads. Nothing if it leads to something that is open already:
/// replacing the file behind `/dev/stdout` would leave the shell with the old one.
pub fn replaceable(path: &Path) -> io::Result<Option<PathBuf>> {
    let mut path = Path::new(".").join(path);
    for _ in 0..MOST_LINKS {
        let folder = path.parent().unwrap_or(&path).canonicalize()?;
        if folder.starts_with("/proc") || folder.starts_with("/dev/fd") {
            return Ok(None);
        }
        match fs::symlink_metadata(&path) {
            Ok(found) if found.is_symlink() => path = folder.join(fs::read_link(&path)?),
            Ok(found) => return Ok(found.is_file().then_some(path)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Some(path)),
            Err(error) => return Err(error),
        }
    }
    Err(io::Error::other("its symbolic links form a loop"))
}

fn replace(path: &Path, audience: Audience, write: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    // Opening the earlier file for writing finds out whether it is protected, which renaming would not.
    let earlier = path.exists().then(|| File::options().write(true).open(path)?.metadata()).transpose()?;
    // Whoever opens the draft keeps it open, so it starts with no more readers than it will have.
    let create = |name: &Path| access::create(name, if earlier.is_some() { Audience::Owner } else { audience });
    let mut draft = tempfile::Builder::new().prefix(".toscac-").make_in(path.parent().unwrap_or(path), create)?;
    if let (Some(earlier), Audience::AsBefore) = (earlier, audience) {
        access::hand_over(draft.as_file(), &earlier);
        draft.as_file().set_permissions(earlier.permissions())?;
    }
    write(draft.as_file_mut())?;
    draft.persist(path)?;
    Ok(())
}
