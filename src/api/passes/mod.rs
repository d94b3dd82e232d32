//! Runs the passes in their order. Each gives a result beside its diagnostics, so one run finds every error.

mod bind;
mod catalogue;
mod dialect;
mod language;
mod unused;
mod workflow;

use std::borrow::Cow;

pub use unused::check_unused_services;
pub use workflow::{keep_faults_of_data, open};

use crate::base::diag::{Code, Diagnostic};
use crate::base::source::{Location, Role, Span};
use crate::base::value::Text;
use crate::eval::{self, Setting, Shown, State};
use crate::front::tosca::dialects::Dialect;
use crate::front::{hot, tosca};
use crate::ir::{Language, Program, Unit};
use crate::session::{Bindings, Expand, Lowered, Request, Session};
use crate::syntax::yaml::Typing;
use crate::{ir, lint};

/// The result may be an IR only if the session's sink has no errors.
pub fn compile(session: &mut Session<'_>, entry: &Location, request: &Request) -> Option<Program> {
    session.sources.names_secrets = !request.secrets.is_empty();
    if let Some(error) = language::of_text(session, entry) {
        session.sink.push(error);
        return None;
    }
    let blank = session.sink.clone();
    let program = compile_as_asked(session, entry, request);
    let is_1_x = |it: &Program| tosca::version_named(&it.source.dialect).is_some_and(|it| it.minor().is_some());
    if session.sink.errors() > blank.errors() && program.as_ref().is_some_and(is_1_x) {
        if let Some(error) = language::of_extensions(session) {
            session.sink = blank;
            session.sink.push(error);
        } else if !request.is_strict {
            if request.dialect.is_none() && session.dialect.is_none() {
                dialect::advise(session, entry, request, &blank);
            }
            if request.imports.is_empty() {
                catalogue::advise(session);
            }
        }
    }
    program
}

fn compile_as_asked(session: &mut Session<'_>, entry: &Location, request: &Request) -> Option<Program> {
    let (file, document) = session.open(entry, Role::Template, Span::default())?;
    let Lowered { dialect, unit, bindings, expand } = match language::of(document.root()) {
        Ok(Language::Tosca) => tosca::lower(session, file, request)?,
        Ok(Language::Hot) => hot::lower(session, file, request)?,
        Err(error) => {
            session.sink.push(*error);
            return None;
        }
    };
    drop(document);
    session.release_large_trees();
    let mut program = evaluate(session, dialect, unit, bindings, Some(expand), request);
    session.pardon_unused(&mut program);
    lint::check_sources(session, &program);
    Some(program)
}

/// Reads an IR, and gives the session the names of the files that its positions refer to.
pub fn read(session: &mut Session<'_>, name: &str, bytes: Cow<'_, [u8]>) -> Option<Program> {
    // The text is left out, as an IR may hold secrets.
    let start = Span::start_of(session.sources.add(name, "", Role::Data));
    let size = bytes.len();
    let mut program = ir::read(bytes, start, &session.limits).map_err(|error| session.sink.push(*error)).ok()?;
    session.after_freeing(size);
    match program.source.language() {
        Language::Tosca => tosca::migrate(&mut program),
        Language::Hot => hot::migrate(&mut program),
    }
    if let Some(name) = &program.source.written_for {
        let Some(dialect) = Dialect::named(name) else {
            let unknown = Diagnostic::error(Code::BadIr, start, format!("the IR is in the unknown dialect `{name}`"));
            session.sink.push(unknown.help("read it with the release of toscac that wrote it"));
            return None;
        };
        tosca::adopt(session, dialect);
    }
    for file in &program.source.files {
        session.sources.add_recorded(file.as_str());
    }
    Some(program)
}

/// Reads no source: positions lead to the files that the IR names.
pub fn resolve(session: &mut Session<'_>, program: Program, request: &Request) -> Program {
    let Program { source, unit, catalog, sensitive, .. } = program;
    session.catalog = catalog;
    let bindings = match source.language() {
        Language::Hot => hot::bindings(session, &unit, request),
        Language::Tosca => Bindings::default(),
    };
    let mut program = evaluate(session, source.dialect, unit, bindings, None, request);
    // What an earlier run revealed stays so, without the flag.
    if !request.reveal && !sensitive.is_empty() {
        locate_secrets(session, &mut program);
    }
    program
}

/// Evaluates a program again with nothing new, for a view of it.
pub fn show(session: &mut Session<'_>, program: Program) -> Shown {
    let Program { source, unit, catalog, sensitive, .. } = program;
    session.catalog = catalog;
    let mut shown = eval::show(session, source.dialect, unit);
    shown.program.sensitive = sensitive;
    shown
}

fn evaluate(
    session: &mut Session<'_>,
    dialect: Text,
    mut unit: Unit,
    mut bindings: Bindings,
    expand: Option<Box<dyn Expand>>,
    request: &Request,
) -> Program {
    let language = Language::of(&dialect);
    language::report_unused_flags(session, language, request);
    let overridden = match &request.workflow {
        Some(name) => workflow::add_given(session, language, (&mut unit, name), request, &mut bindings),
        None => bind::add_given(session, language, &unit, request, &mut bindings),
    };
    let mut state = State::default();
    for at in &request.state {
        if let Some(document) = bind::open_data(session, at, Typing::Tosca) {
            state.add(document.root(), &unit, &mut session.sink);
        }
    }
    let mut program = eval::evaluate(session, dialect, unit, Setting { request, bindings, overridden, state, expand });
    if request.workflow.is_none() {
        lint::check_values(session, &program);
    }
    if request.reveal && request.workflow.is_none() {
        locate_secrets(session, &mut program);
    }
    program
}

fn locate_secrets(session: &mut Session<'_>, program: &mut Program) {
    let found = ir::locate_secrets(&mut program.unit, &session.limits);
    match found.and_then(|pointers| session.output.add(&pointers).map(|_| pointers)) {
        Ok(pointers) => program.sensitive = pointers,
        Err(_) if session.sink.is_past_a_limit() => {}
        Err(exceeded) => session.sink.push(Diagnostic::exceeded(exceeded, Span::default())),
    }
}
