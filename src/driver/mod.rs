//! Runs the passes in their order. Each gives a result beside its diagnostics, so one run finds every error.

mod bind;

use crate::diag::{Code, Diagnostic, did_you_mean};
use crate::eval::{self, Setting, Shown, State};
use crate::program::{Family, Program, Unit};
use crate::request::Request;
use crate::session::{Bindings, Expand, Lowered, Session};
use crate::source::{FileId, Location, Role, Span};
use crate::value::Text;
use crate::yaml::{self, Shape};
use crate::{graph, hot, ir, tosca};

pub const VERSION_KEYS: [(&str, Family); 2] =
    [("tosca_definitions_version", Family::Tosca), ("heat_template_version", Family::Hot)];

/// The result may be an IR only if the session's sink has no errors.
pub fn compile(session: &mut Session<'_>, entry: &Location, request: &Request) -> Option<Program> {
    session.sources.names_secrets = !request.secrets.is_empty();
    let (file, document) = session.open(entry, Role::Template, Span::default())?;
    let Lowered { dialect, unit, bindings, expand } = match family(document.root()) {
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
    let (request, bindings, state) = Default::default();
    let setting = Setting { request: &request, family: source.family(), bindings, state, expand: None };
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
    bind::add_given(session, family, &unit, request, &mut bindings);
    let mut state = State::default();
    for at in &request.state {
        if let Some((_, document)) = bind::open_data(session, at) {
            session.sink.extend(document.faults(yaml::Dialect::Tosca));
            state.add(document.root(), &unit, &mut session.sink);
        }
    }
    let mut program = eval::evaluate(session, dialect, unit, Setting { request, family, bindings, state, expand });
    graph::arrange(&mut program.unit, family, &program.catalog, &session.limits, &mut session.sink);
    if request.reveal {
        program.sensitive = ir::locate_secrets(&mut program.unit);
    }
    program
}

/// The dialect, which the content tells.
fn family(root: yaml::Node<'_>) -> Result<Family, Box<Diagnostic>> {
    if let Some((_, family)) = VERSION_KEYS.iter().find(|(key, _)| root.get(key).is_some()) {
        return Ok(*family);
    }
    let keys = || VERSION_KEYS.map(|(key, _)| key);
    let slip = root.entries().find_map(|(key, _)| Some((key.span(), did_you_mean(key.text()?, keys())?)));
    let message = match root.shape() {
        _ if root.is_null() => "the file is empty".to_owned(),
        Shape::Map if root.get("ir_version").is_some() => "this is an IR, which `toscac resolve` reads".to_owned(),
        Shape::Map => "the file does not say whether it is TOSCA or HOT".to_owned(),
        _ => format!("a template must be a map, but this is {}", root.described()),
    };
    let (at, suggestion) = slip.unzip();
    let error = Diagnostic::error(Code::UnknownVersion, at.unwrap_or(Span::start_of(FileId::ENTRY)), message)
        .help("a template starts with `tosca_definitions_version` or `heat_template_version`");
    Err(Box::new(error.help_if(suggestion)))
}
