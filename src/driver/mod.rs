//! Runs the passes in their order. Each gives a result beside its diagnostics, so one run finds every error.

mod bind;
mod family;
mod unused;

pub use family::VERSION_KEYS;
pub use unused::check_unused_services;

use crate::eval::{self, Setting, Shown, State};
use crate::program::{Family, Program, Unit};
use crate::request::Request;
use crate::session::{Bindings, Expand, Lowered, Session};
use crate::source::{Location, Role, Span};
use crate::value::Text;
use crate::yaml::Dialect;
use crate::{graph, hot, ir, tosca};

/// The result may be an IR only if the session's sink has no errors.
pub fn compile(session: &mut Session<'_>, entry: &Location, request: &Request) -> Option<Program> {
    session.sources.names_secrets = !request.secrets.is_empty();
    let (file, document) = session.open(entry, Role::Template, Span::default())?;
    let Lowered { dialect, unit, bindings, expand } = match family::of(document.root()) {
        Ok(Family::Tosca) => tosca::lower(session, file, request)?,
        Ok(Family::Hot) => hot::lower(session, file, request)?,
        Err(error) => {
            session.sink.push(*error);
            return None;
        }
    };
    drop(document);
    session.release_large_trees();
    Some(evaluate(session, dialect, unit, bindings, Some(expand), request))
}

/// Reads no source: positions lead to the files that the IR names.
pub fn resolve(session: &mut Session<'_>, program: Program, request: &Request) -> Program {
    let Program { source, unit, catalog, sensitive, .. } = program;
    session.catalog = catalog;
    let bindings = match source.family() {
        Family::Hot => hot::bindings(session, &unit, request),
        Family::Tosca => Bindings::default(),
    };
    let mut program = evaluate(session, source.dialect, unit, bindings, None, request);
    // What an earlier run revealed stays so, without the flag.
    if !request.reveal && !sensitive.is_empty() {
        program.sensitive = ir::locate_secrets(&mut program.unit);
    }
    program
}

/// Evaluates a program again with nothing new, for a view of it.
pub fn show(session: &mut Session<'_>, program: Program) -> Shown {
    let Program { source, unit, catalog, sensitive, .. } = program;
    session.catalog = catalog;
    let (request, bindings, overridden, state) = Default::default();
    let setting = Setting { request: &request, family: source.family(), bindings, overridden, state, expand: None };
    let mut shown = eval::show(session, source.dialect, unit, setting);
    shown.program.sensitive = sensitive;
    shown
}

fn evaluate(
    session: &mut Session<'_>,
    dialect: Text,
    unit: Unit,
    mut bindings: Bindings,
    expand: Option<Box<dyn Expand>>,
    request: &Request,
) -> Program {
    let family = Family::of(&dialect);
    family::report_unused_flags(session, family, request);
    let overridden = bind::add_given(session, family, &unit, request, &mut bindings);
    let mut state = State::default();
    for at in &request.state {
        if let Some(document) = bind::open_data(session, at, Dialect::Tosca) {
            state.add(document.root(), &unit, &mut session.sink);
        }
    }
    let mut program =
        eval::evaluate(session, dialect, unit, Setting { request, family, bindings, overridden, state, expand });
    graph::arrange(&mut program.unit, family, &program.catalog, &session.limits, &mut session.sink);
    if request.reveal {
        program.sensitive = ir::locate_secrets(&mut program.unit);
    }
    program
}
