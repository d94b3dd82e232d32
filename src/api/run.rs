//! Sets a run up from its options, and lends what it produced to a caller inside this crate.

use std::io;

use super::diagnostic::publish;
use super::{Diagnostic, Error, Options, Source};
use crate::host::{Entry, Host};
use crate::limits::Limits;
use crate::program::Program;
use crate::request::Request;
use crate::session::Session;
use crate::source::{Loader, Location, MemoryLoader, Role, Span};
use crate::{csar, driver};

/// Far more than the limits on depth and nesting let a run use. Only the pages that are touched cost anything.
const STACK_SIZE: usize = 256 << 20;

pub struct Finished<T> {
    pub product: T,
    pub diagnostics: Vec<Diagnostic>,
}

/// Compiles `entry`, and lets `inspect` take what it needs. After errors there may still be a partial program.
pub fn compile<T>(
    entry: &Source,
    options: &Options,
    inspect: impl FnOnce(&mut Session<'_>, Option<Program>) -> T,
) -> Result<Finished<T>, Error> {
    let limits = options.limits()?;
    let (mut files, found) = Files::around(entry, options, &limits)?;
    let request = files.request(options, &limits)?;
    let name = entry.0.name();
    run(files.loader(), &name, options, |session| {
        let program = compile_entry(session, found, &name, request);
        inspect(session, program)
    })
}

/// Resolves `ir`, and lets `inspect` take what it needs.
pub fn resolve<T>(
    ir: &Source,
    options: &Options,
    inspect: impl FnOnce(&mut Session<'_>, Option<Program>) -> T,
) -> Result<Finished<T>, Error> {
    with_ir(ir, options, |session, program, request| {
        let program = program.map(|program| driver::resolve(session, program, request));
        inspect(session, program)
    })
}

/// Reads `ir` as it is, and lets `inspect` take what it needs unless it is damaged.
pub fn read<T>(
    ir: &Source,
    options: &Options,
    inspect: impl FnOnce(&mut Session<'_>, Program) -> Option<T>,
) -> Result<Finished<Option<T>>, Error> {
    with_ir(ir, options, |session, program, _| inspect(session, program?))
}

fn with_ir<T>(
    ir: &Source,
    options: &Options,
    work: impl FnOnce(&mut Session<'_>, Option<Program>, &Request) -> T,
) -> Result<Finished<T>, Error> {
    let limits = options.limits()?;
    let mut files = options.files.clone().map_or_else(|| Files::Host(Host::detached().into()), Files::Memory);
    let request = files.request(options, &limits)?;
    let given = match &options.files {
        Some(files) if ir.0.content().is_none() => {
            stored(files, ir).map(|content| Source::memory(ir.0.path(), content).0)
        }
        _ => ir.0.rereadable(&limits),
    };
    let given = given.map_err(Error::opening(ir.0.path()))?;
    let bytes = given.bytes().map_err(Error::opening(ir.0.path()))?;
    run(files.loader(), &ir.0.name(), options, |session| {
        let program = crate::ir::read(session, &ir.0.name(), &bytes);
        drop(bytes);
        work(session, program, &request)
    })
}

/// Runs `work` so that it does not matter how small the caller's stack is.
pub fn with_large_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(STACK_SIZE / 2, STACK_SIZE, work)
}

fn run<T>(
    loader: &dyn Loader,
    entry_name: &str,
    options: &Options,
    work: impl FnOnce(&mut Session<'_>) -> T,
) -> Result<Finished<T>, Error> {
    let mut session = Session::new(loader, options.policy()?, options.limits()?);
    session.is_last = options.is_last_run;
    session.index = options.index.then(Default::default);
    Ok(with_large_stack(|| {
        let product = work(&mut session);
        let diagnostics = publish(std::mem::take(&mut session.sink).finish(), &session.sources, entry_name);
        if session.is_last {
            std::mem::forget(session)
        } else {
            drop(session)
        }
        Finished { product, diagnostics }
    }))
}

fn compile_entry(session: &mut Session<'_>, entry: Entry, name: &str, request: Request) -> Option<Program> {
    let mut whole = || Span::start_of(session.sources.add(name, "", Role::Data));
    match entry {
        Entry::Template(at) => driver::compile(session, &at, &request),
        Entry::Package(oddities) => {
            let whole = whole();
            session.sink.extend(oddities.iter().map(|oddity| oddity.diagnostic(whole)));
            let definitions = csar::open(session, whole)?;
            driver::compile(session, &definitions.entry, &Request { other_definitions: definitions.others, ..request })
        }
        Entry::Broken(fault) => {
            let diagnostic = fault.diagnostic(whole());
            session.sink.push(diagnostic);
            None
        }
    }
}

fn stored<'f>(files: &'f MemoryLoader, file: &Source) -> io::Result<&'f [u8]> {
    files.get(&file.0.name()).ok_or_else(|| io::ErrorKind::NotFound.into())
}

/// Where the files of a run come from.
enum Files {
    Host(Box<Host>),
    Memory(MemoryLoader),
}

/// What becomes readable along with a file that the caller names.
#[derive(Clone, Copy)]
enum Reach {
    File,
    Folder,
}

impl Files {
    fn around(entry: &Source, options: &Options, limits: &Limits) -> Result<(Self, Entry), Error> {
        let Some(mut loader) = options.files.clone() else {
            let (host, found) = Self::host_around(entry, options, limits)?;
            return Ok((Self::Host(host.into()), found));
        };
        options.include_folders.iter().for_each(|folder| loader.include(&folder.to_string_lossy()));
        options.url_folders.iter().for_each(|(prefix, folder)| loader.map_url(prefix, &folder.to_string_lossy()));
        let mut files = Self::Memory(loader);
        let found = match entry.0.name().as_str() {
            "." => Entry::Package(Vec::new()),
            _ => Entry::Template(files.admit(entry, Reach::File, limits)?),
        };
        Ok((files, found))
    }

    fn host_around(entry: &Source, options: &Options, limits: &Limits) -> Result<(Host, Entry), Error> {
        let opened = entry.0.rereadable(limits).and_then(|entry| Host::open(&entry, options.root.is_some(), limits));
        let (mut host, found) = opened.map_err(Error::opening(entry.0.path()))?;
        if let Some(root) = &options.root {
            host.set_root(root, &found).map_err(Error::opening(root))?;
        }
        for folder in options.project_folders.iter().filter(|_| options.root.is_none()) {
            host.permit(folder).map_err(Error::opening(folder))?;
        }
        for folder in &options.include_folders {
            host.include(folder).map_err(Error::opening(folder))?;
        }
        for (prefix, folder) in &options.url_folders {
            host.map_url(prefix, folder).map_err(Error::opening(folder))?;
        }
        if options.allow_network {
            host.allow_network(limits);
        }
        options.overlays.iter().for_each(|(path, content)| host.overlay(path, content.clone()));
        Ok((host, found))
    }

    fn loader(&self) -> &dyn Loader {
        match self {
            Self::Host(host) => &**host,
            Self::Memory(loader) => loader,
        }
    }

    fn admit(&mut self, file: &Source, reach: Reach, limits: &Limits) -> Result<Location, Error> {
        let admitted = match (self, reach) {
            (Self::Host(host), Reach::File) => file.0.rereadable(limits).and_then(|file| host.admit(&file)),
            (Self::Host(host), Reach::Folder) => {
                file.0.rereadable(limits).and_then(|file| host.admit_with_folder(&file))
            }
            (Self::Memory(loader), _) => {
                if let Some(content) = file.0.content() {
                    loader.insert(&file.0.name(), content);
                }
                stored(loader, file).map(|_| MemoryLoader::location(&file.0.name()))
            }
        };
        admitted.map_err(Error::opening(file.0.path()))
    }

    fn request(&mut self, options: &Options, limits: &Limits) -> Result<Request, Error> {
        let mut substitutes = Vec::new();
        for (node, file) in &options.substitutes {
            let at = file.as_ref().map(|file| self.admit(file, Reach::File, limits)).transpose()?;
            substitutes.push((node.as_str().into(), at));
        }
        let mut admit_all = |files: &[Source], reach| -> Result<Vec<Location>, Error> {
            files.iter().map(|file| self.admit(file, reach, limits)).collect()
        };
        Ok(Request {
            input_files: admit_all(&options.input_files, Reach::File)?,
            inputs: options.inputs.iter().map(|(name, value)| (name.as_str().into(), value.as_str().into())).collect(),
            environments: admit_all(&options.environments, Reach::Folder)?,
            defaults: options.defaults == Some(true),
            reveal: options.reveal,
            secrets: options.secrets.iter().map(|name| name.as_str().into()).collect(),
            substitutes,
            other_definitions: Vec::new(),
            resource_types: admit_all(&options.resource_types, Reach::File)?,
            state: admit_all(&options.state, Reach::File)?,
            complete: options.complete == Some(true),
        })
    }
}
