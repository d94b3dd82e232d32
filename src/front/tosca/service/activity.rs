//! The activities of a workflow's step or of a trigger (TOSCA 1.3 §3.6.23, 2.0 §13.2.3).

use std::rc::Rc;

use indexmap::IndexSet;

use super::template::Template;
use super::{Service, operation, workflow};
use crate::base::diag::{Code, Diagnostic, Leniency, Severity, listed};
use crate::base::value::Text;
use crate::front::tosca::grammar::feature::Feature;
use crate::front::tosca::grammar::tables::orchestration::{ACTIVITY, OPERATION_CALL, WORKFLOW_CALL};
use crate::front::tosca::grammar::{one_or_more, text};
use crate::front::tosca::types::definition::{Definition, Definitions};
use crate::front::tosca::types::interface::Interfaces;
use crate::front::tosca::types::values::scope::Scope;
use crate::front::tosca::types::{Types, definition, interface, values};
use crate::ir::{Activity, Expr, Named, Op, Slot};
use crate::syntax::grammar::Fields;
use crate::syntax::yaml::Node;

/// Whose operations an activity calls.
pub enum Target<'a, 'd> {
    Unknown,
    Node(&'a Template<'d>),
    /// A group with its members, the relationships of a requirement, or a policy's targets, after a name for them.
    AnyOf(Node<'d>, Vec<Template<'d>>),
}

impl<'d> Target<'_, 'd> {
    /// None of them if one is broken, as nothing can be said then of what they lack.
    pub fn templates(&self) -> &[Template<'d>] {
        let all = match self {
            Self::Unknown => &[][..],
            Self::Node(node) => std::slice::from_ref(*node),
            Self::AnyOf(_, all) => all,
        };
        if all.iter().any(|it| it.ty.is_broken) { &[] } else { all }
    }

    fn name(&self) -> Option<Node<'d>> {
        match self {
            Self::Unknown => None,
            Self::Node(node) => Some(node.key),
            Self::AnyOf(name, _) => Some(*name),
        }
    }
}

/// The operation that a call means for one template.
struct Called<'d> {
    interface: Text,
    operation: Text,
    /// Nothing if its interface takes any operation.
    parameters: Option<Definitions<'d>>,
}

pub(super) fn lower_all<'d>(
    types: &mut Types<'d, '_>,
    scope: Scope<'_, 'd>,
    list: Option<Node<'d>>,
    service: Option<&Service<'d>>,
    target: &Target<'_, 'd>,
) -> Vec<Activity> {
    let items = one_or_more(list).filter(|item| item.single().is_some());
    items.filter_map(|item| lower(types, scope, item, service, target)).collect()
}

fn lower<'d>(
    types: &mut Types<'d, '_>,
    scope: Scope<'_, 'd>,
    item: Node<'d>,
    service: Option<&Service<'d>>,
    target: &Target<'_, 'd>,
) -> Option<Activity> {
    let fields = types.reader.read(&ACTIVITY, item, item);
    if let Some((key, body)) = fields.entry("call_operation") {
        let call = types.reader.read_or_short(&OPERATION_CALL, "operation", key, body);
        return operation_call(types, scope, &call, target);
    }
    let Some((key, body)) = fields.entry("delegate").or(fields.entry("inline")) else {
        return fields.text("set_state").map(Activity::SetState);
    };
    let call = types.reader.read_or_short(&WORKFLOW_CALL, "workflow", key, body);
    let name = call.get("workflow")?;
    if fields.get("delegate").is_some() {
        return Some(Activity::Delegate { workflow: text(name), inputs: arguments(types, scope, &call, None) });
    }
    let parameters = service.and_then(|service| workflow::named(&mut types.reader, service, name)).map(|it| &it.inputs);
    let inputs = arguments(types, scope, &call, parameters);
    if let Some(parameters) = parameters {
        check_arguments(types, scope, &call, name, parameters, &inputs, Severity::Lenient(Leniency::UnfitInlining));
    }
    Some(Activity::Inline { workflow: text(name), inputs })
}

fn operation_call<'d>(
    types: &mut Types<'d, '_>,
    scope: Scope<'_, 'd>,
    call: &Fields<'d>,
    target: &Target<'_, 'd>,
) -> Option<Activity> {
    let name = call.get("operation")?;
    if !name.text()?.contains('.') {
        let message = format!("`{}` names no interface", text(name));
        let bare = Diagnostic::error(Code::UnknownOperation, name.span(), message);
        types.reader.report(bare.help("write the interface's name, a dot and the operation's name"));
        return None;
    }
    let templates = target.templates();
    types.reader.spend(templates.len());
    if !types.reader.is_affordable(name) {
        return None;
    }
    let all: Vec<_> =
        templates.iter().map(|it| operation::assigned_interfaces(types, scope, &it.ty, &it.layers)).collect();
    let found: Vec<_> = all.iter().filter_map(|interfaces| operation_meant(types, interfaces, name)).collect();
    let severity = if let Target::Node(_) = target { Severity::Error } else { Severity::Lenient(Leniency::UnfitCall) };
    if let (Some(owner), []) = (target.name(), &found[..])
        && !templates.is_empty()
    {
        let interfaces = all.iter().flat_map(|interfaces| interfaces.iter());
        let known: IndexSet<_> =
            interfaces.flat_map(|(name, it)| it.operations.keys().map(move |own| format!("{name}.{own}"))).collect();
        let message = format!("`{}` has no operation `{}`", text(owner), text(name));
        types
            .reader
            .report(Diagnostic { severity, ..types.reader.unknown(Code::UnknownOperation, name, message, &known) });
    }
    let parameters = shared_parameters(&found);
    let inputs = arguments(types, scope, call, parameters);
    if let Some(parameters) = parameters {
        check_arguments(types, scope, call, name, parameters, &inputs, severity);
    }
    let (interface, operation) = match found.first() {
        Some(called) => (called.interface.clone(), called.operation.clone()),
        None => name.text()?.rsplit_once('.').map(|(interface, operation)| {
            (interface::short_name(&types.reader, interface).unwrap_or_else(|| interface.into()), operation.into())
        })?,
    };
    Some(Activity::CallOperation { interface, operation, inputs })
}

/// What a name of the form `interface.operation` means. Either part may have dots of its own.
fn operation_meant<'d>(types: &mut Types<'d, '_>, all: &Interfaces<'d>, name: Node<'d>) -> Option<Called<'d>> {
    let spelt = name.text()?;
    spelt.rmatch_indices('.').find_map(|(dot, _)| {
        let (interface, operation) =
            (interface::name_meant(types, all, &spelt[..dot].into(), name)?, &spelt[dot + 1..]);
        let definition = &all[&interface];
        let parameters = definition.operations.get(operation).map(|it| merged(&definition.inputs, &it.inputs));
        (parameters.is_some() || definition.is_open).then(|| Called {
            interface,
            operation: operation.into(),
            parameters,
        })
    })
}

fn arguments<'d>(
    types: &mut Types<'d, '_>,
    scope: Scope<'_, 'd>,
    call: &Fields<'d>,
    parameters: Option<&Definitions<'d>>,
) -> Named<Slot> {
    let slots = call.entries("inputs").map(|(key, value)| match parameters.and_then(|all| all.get(&text(key))) {
        Some(parameter) => {
            if !parameter.is_assigned {
                definition::check_not_fixed(&mut types.reader, parameter, value);
            }
            (text(key), values::slot(types, scope, value, &parameter.ty))
        }
        None => (text(key), values::untyped_slot(types, scope, value)),
    });
    slots.collect()
}

/// TOSCA 2.0 §13.2.3: a call gives what is required, and nothing else.
fn check_arguments<'d>(
    types: &mut Types<'d, '_>,
    scope: Scope<'_, 'd>,
    call: &Fields<'d>,
    name: Node<'d>,
    parameters: &Definitions<'d>,
    inputs: &Named<Slot>,
    severity: Severity,
) {
    if !types.reader.has(Feature::PassedInputs, name) || call.is_broken("inputs") {
        return;
    }
    let mut is_whole = true;
    for ((key, value), slot) in call.entries("inputs").zip(inputs.values()) {
        match parameters.get(&text(key)) {
            Some(parameter) => check_passed_input(types, scope, parameter, value, &slot.expr, severity),
            None => {
                let message = format!("`{}` has no input `{}`", text(name), text(key));
                types.reader.report(Diagnostic {
                    severity,
                    ..types.reader.unknown(Code::UnknownInput, key, message, parameters.keys())
                });
                is_whole = false;
            }
        }
    }
    let unset = parameters.iter().filter(|(name, it)| it.needs_value() && !inputs.contains_key(*name));
    if is_whole && unset.clone().count() > 0 {
        let message = format!("`{}` requires a value for {}", text(name), listed(unset.map(|(name, _)| name)));
        let missing = Diagnostic::new(severity, Code::MissingInput, name.span(), message);
        types.reader.report(missing.help("pass it under `inputs`"));
    }
}

/// An input of the workflow is never known to the compiler, so its definition must fit the parameter's.
fn check_passed_input<'d>(
    types: &mut Types<'d, '_>,
    scope: Scope<'_, 'd>,
    parameter: &Definition<'d>,
    value: Node<'d>,
    expr: &Expr,
    severity: Severity,
) {
    let call = expr.as_call().filter(|call| call.op == Op::GetWorkflowInput && call.args.len() == 1);
    let Some(input) = call.and_then(|call| scope.workflow_input(call.args[0].as_const()?.as_str()?)) else {
        return;
    };
    let (passed, wanted) = (text(input.key), text(parameter.key));
    let message = if !types.may_fit(&input.ty, &parameter.ty) {
        let [given, expected] = [input, parameter].map(|it| types.kind(&it.ty).described());
        format!("`{wanted}` must be {expected}, but the input `{passed}` is {given}")
    } else if parameter.needs_value() && !input.is_required && input.value.is_none() {
        format!("`{wanted}` is required, but the input `{passed}` is optional")
    } else {
        return;
    };
    let unfit = Diagnostic::new(severity, Code::TypeMismatch, value.span(), message);
    types.reader.report(unfit.label(input.key.span(), "the input is defined here"));
}

/// The parameters of an operation, if all who have it define them alike.
fn shared_parameters<'a, 'd>(all: &'a [Called<'d>]) -> Option<&'a Definitions<'d>> {
    let first = all.first()?.parameters.as_ref()?;
    let is_alike = |other: &Definitions<'d>| {
        other.len() == first.len()
            && other.iter().all(|(name, it)| first.get(name).is_some_and(|own| Rc::ptr_eq(own, it)))
    };
    all.iter().all(|called| called.parameters.as_ref().is_some_and(is_alike)).then_some(first)
}

/// An interface's inputs and an operation's. Of two with one name, the one that has a value counts.
fn merged<'d>(shared: &Definitions<'d>, own: &Definitions<'d>) -> Definitions<'d> {
    let is_set = |name: &Text| shared.get(name).is_some_and(|it| it.value.is_some());
    let own = own.iter().filter(|(name, it)| it.value.is_some() || !is_set(name));
    shared.iter().chain(own).map(|(name, it)| (name.clone(), it.clone())).collect()
}
