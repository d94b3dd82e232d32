//! Readies an IR for a run of one of its workflows.

use super::bind;
use crate::base::diag::{Code, Diagnostic, Severity, Sink, message};
use crate::base::value::Text;
use crate::eval::live::Service;
use crate::front::hot;
use crate::ir::{Directive, Expr, Input, Language, Named, Program, Slot, Unit};
use crate::session::{Bindings, Given, Request, Session};

/// Resolves a program with all the inputs that it will get, and opens it for questions. Nothing after an error.
///
/// Secrets are let in whatever `request` says, since only what is printed of them must be kept back. The
/// faults of given values that have the `spared` codes only warn.
pub fn open(
    session: &mut Session<'_>,
    program: Program,
    request: &Request,
    workflow: &Text,
    spared: &[Code],
) -> Option<Service> {
    let request = Request { defaults: true, reveal: true, workflow: Some(workflow.clone()), ..request.clone() };
    let program = super::resolve(session, program, &request);
    keep_faults_of_data(session, spared);
    session.sink.extend(folded_defaults(&program.unit));
    (!session.sink.has_errors()).then(|| Service::open(program, session.habits, session.limits.clone()))
}

/// The error for a node to select whose readers may have its type's defaults in the place of what is to be reported.
fn folded_defaults(unit: &Unit) -> Option<Diagnostic> {
    unit.nodes.iter().find_map(|(name, node)| {
        let mut sections = node.capabilities.values().map(|it| &it.properties).chain(node.properties.named());
        if node.has_directive(Directive::Select) && !node.without_defaults && sections.any(|it| !it.is_empty()) {
            let message = message!("this IR cannot be deployed, as the toscac that wrote it gave `{name}`, a node to select, the defaults of its type");
            return Some(Diagnostic::error(Code::BadIr, node.at, message).help("compile the sources again"));
        }
        folded_defaults(node.nested.as_ref()?)
    })
}

/// Drops the warnings of what is in the templates, which `compile` has given.
pub fn keep_faults_of_data(session: &mut Session<'_>, spared: &[Code]) {
    let fresh = Sink::new(Default::default(), &session.limits);
    let mut found = std::mem::replace(&mut session.sink, fresh).finish();
    for fault in found.iter_mut().filter(|it| it.span.file.is_data() && spared.contains(&it.code)) {
        fault.severity = Severity::Warning;
    }
    session.sink.extend(found.into_iter().filter(|it| it.severity == Severity::Error || it.span.file.is_data()));
}

/// As [`bind::add_given`], but a name that the workflow has is its own, and that input takes the value for good.
pub(super) fn add_given(
    session: &mut Session<'_>,
    language: Language,
    (unit, workflow): (&mut Unit, &Text),
    request: &Request,
    bindings: &mut Bindings,
) -> Named<Given> {
    let mut both = Unit { inputs: unit.inputs.clone(), broken: unit.broken, ..Unit::default() };
    let own = unit.workflows.get_mut(workflow);
    // An IR of the first release has them only as they were written, which is reported when the workflow starts.
    let written = own.iter().flat_map(|it| it.inputs.keys()).map(|name| (name.clone(), Input::default()));
    both.inputs.extend(written.chain(own.iter().flat_map(|it| it.parameters.clone())));
    let overridden = bind::add_given(session, language, &both, request, bindings);
    for (name, input) in own.into_iter().flat_map(|it| &mut it.parameters) {
        let Some(given) = bindings.given.shift_remove(name) else { continue };
        if input.value.is_some() {
            let fixed =
                Diagnostic::error(Code::InputAlreadyBound, given.name_at, message!("input `{name}` has a fixed value"));
            session.sink.push(fixed.label(input.at, "it is declared here"));
        }
        let schema = input.schema.filter(|_| !given.value.is_null());
        input.value = Some(Slot::new(Expr::Const(given.value), schema, given.value_at));
    }
    // An IR lists only the pseudo parameters that something reads, but those of nested stacks derive from them.
    for name in bindings.given.keys().filter(|name| language == Language::Hot && hot::is_pseudo_parameter(name)) {
        unit.inputs.get_or_insert_with(name.clone(), || Input { pseudo: true, ..Input::default() });
    }
    overridden
}
