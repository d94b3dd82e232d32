//! Sets a run up from its options, and lends what it produced to a caller inside this crate.

use std::cell::Cell;

use super::diagnostic::publish;
use super::files::Files;
use super::{Diagnostic, Error, Options, Source};
use crate::api::passes;
use crate::base::source::{FileId, Loader, Role, Span};
use crate::base::stack::with_large_stack;
use crate::deploy::id::Fingerprint;
use crate::front::hot;
use crate::front::tosca::csar;
use crate::host::Entry;
use crate::ir::Program;
use crate::session::{Request, Session};

pub struct Finished<T> {
    pub product: T,
    pub diagnostics: Vec<Diagnostic>,
}

impl<T> Finished<T> {
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Finished<U> {
        Finished { product: change(self.product), diagnostics: self.diagnostics }
    }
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
        session.share_findings();
        // A comment in any other file may be there for another entry.
        session.sink.warn_of_idle_comments(|file| file == FileId::ENTRY);
        inspect(session, program)
    })
}

/// Checks a Heat environment alone, and lets `inspect` take what it needs.
pub fn check_environment<T>(
    file: &Source,
    options: &Options,
    inspect: impl FnOnce(&mut Session<'_>) -> T,
) -> Result<Finished<T>, Error> {
    let (files, found) = Files::around(file, options, &options.limits()?)?;
    run(files.loader(), &file.0.name(), options, |session| {
        if let Entry::Template(at) = found {
            hot::check_environment(session, &at);
        }
        inspect(session)
    })
}

/// Resolves `ir`, and lets `inspect` take what it needs.
pub fn resolve<T>(
    ir: &Source,
    options: &Options,
    inspect: impl FnOnce(&mut Session<'_>, Option<Program>) -> T,
) -> Result<Finished<T>, Error> {
    with_ir(ir, options, |session, program, request| {
        let program = program.map(|program| passes::resolve(session, program, request));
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

/// Reads `ir` for a deployment, and gives what `work` makes of it with the fingerprint that its tasks bear.
pub fn open<T>(
    ir: &Source,
    options: &Options,
    work: impl FnOnce(&mut Session<'_>, Program, &Request) -> Option<T>,
) -> Result<Finished<Option<(T, Fingerprint)>>, Error> {
    let fingerprint = Cell::new(None);
    let note = |bytes: &[u8]| fingerprint.set(Some(Fingerprint::of(bytes)));
    with_noted_ir(ir, options, note, |session, program, request| {
        work(session, program?, request).zip(fingerprint.get())
    })
}

pub fn with_ir<T>(
    ir: &Source,
    options: &Options,
    work: impl FnOnce(&mut Session<'_>, Option<Program>, &Request) -> T,
) -> Result<Finished<T>, Error> {
    with_noted_ir(ir, options, |_| {}, work)
}

/// `note` sees the bytes of the IR, which are freed before the work starts.
fn with_noted_ir<T>(
    ir: &Source,
    options: &Options,
    note: impl FnOnce(&[u8]),
    work: impl FnOnce(&mut Session<'_>, Option<Program>, &Request) -> T,
) -> Result<Finished<T>, Error> {
    let limits = options.limits()?;
    let mut files = Files::detached(options);
    let request = files.request(options, &limits)?;
    let bytes = files.bytes(ir, &limits)?;
    note(&bytes);
    run(files.loader(), &ir.0.name(), options, |session| {
        let program = passes::read(session, &ir.0.name(), bytes);
        work(session, program, &request)
    })
}

fn run<T>(
    loader: &dyn Loader,
    entry_name: &str,
    options: &Options,
    work: impl FnOnce(&mut Session<'_>) -> T,
) -> Result<Finished<T>, Error> {
    let mut session = Session::new(loader, options.policy()?, options.limits()?);
    session.is_last = options.is_last_run;
    session.keeps_evaluation = options.keeps_evaluation;
    session.references = options.notes_references.then(Vec::new);
    session.shared = options.shared.clone();
    session.surroundings = options.tree.clone();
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

fn compile_entry(session: &mut Session<'_>, entry: Entry, name: &str, mut request: Request) -> Option<Program> {
    csar::verify_included(session);
    let mut whole = || Span::start_of(session.sources.add(name, "", Role::Data));
    match entry {
        Entry::Template(at) => passes::compile(session, &at, &request),
        Entry::Package(oddities) => {
            let whole = whole();
            session.sink.extend(oddities.iter().map(|oddity| oddity.diagnostic(whole)));
            let entry = csar::open(session, whole, &mut request)?;
            passes::compile(session, &entry, &request)
        }
        Entry::Broken(fault) => {
            let diagnostic = fault.diagnostic(whole());
            session.sink.push(diagnostic);
            None
        }
    }
}
