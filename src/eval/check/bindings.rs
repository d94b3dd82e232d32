//! Finds the inputs that get no value or a wrong default, and the secrets that are not treated as they were meant to.

use crate::base::diag::{Code, Diagnostic, Leniency, Severity, message};
use crate::base::source::Span;
use crate::base::value::{SchemaId, Text};
use crate::eval::engine::scope::{InstanceId, NodeId, Owner};
use crate::eval::engine::semantics::Offer;
use crate::eval::engine::slot::Subject;
use crate::eval::engine::trace::Answer;
use crate::eval::engine::{Evaluator, inputs, secrets, slot};
use crate::ir::{Binding, Input, NeededInput, Slot};

fn report_missing(ev: &mut Evaluator, parent: NodeId, name: &Text, input: &Input) {
    let node = ev.instances.name(parent);
    let message = message!("`{node}` passes nothing for the input `{name}`, which has no default");
    let severity = if ev.is_resolving() && !ev.is_viewing() {
        Severity::Error
    } else {
        Severity::Lenient(Leniency::UnpassedInput)
    };
    let diagnostic = Diagnostic::new(severity, Code::MissingInput, ev[parent].at, message)
        .label(input.at, "it is declared here")
        .help(message!("set `{name}` in the properties of `{node}`, or give it a default"));
    ev.report(parent.scope(), diagnostic);
}

pub fn check_binding(ev: &mut Evaluator, instance: InstanceId, name: &Text, input: &Input, binding: Binding) {
    let (hidden, parent) = (ev.is_hidden(name, input), ev[instance].parent);
    let given = parent.is_none() && ev.setting.bindings.given.contains_key(name);
    if hidden {
        input.default.iter().for_each(|default| ev.session.sources.conceal(default.at));
        secrets::note_source(ev, instance, name, input);
    }
    // What was folded from a plain value cannot be told from the rest of an IR.
    let is_folded = input.value.as_ref().is_some_and(|value| value.expr.as_call().is_none());
    if ev.is_resolving() && hidden && !input.hidden && is_folded {
        let message = message!("input `{name}` cannot become a secret, as the IR has its value already");
        let error = Diagnostic::error(Code::InputAlreadyBound, input.at, message);
        ev.report(instance.scope(Owner::Unit), error.help(message!("compile again with `--secret {name}`")));
    }
    if given && inputs::is_concealed(ev, name, input) {
        let at = ev.setting.bindings.given[name].name_at;
        let warning = Diagnostic::warning(
            Code::SecretWithheld,
            at,
            message!("the value for `{name}` is not used, as it is a secret"),
        );
        ev.report(instance.scope(Owner::Unit), warning.help("add `--reveal` to let its value into the IR"));
    }
    if let (Binding::Missing, Some(parent)) = (binding, parent)
        && !ev.semantics.misspells_input(ev, parent, instance, name)
    {
        report_missing(ev, parent, name, input);
    }
}

/// A declared default is checked whether or not it is taken, unless an environment replaces it in a nested unit.
/// Gives it unless the IR must leave it out.
pub fn checked_default(
    ev: &mut Evaluator,
    instance: InstanceId,
    name: &Text,
    input: &Input,
    binding: Binding,
) -> Option<(Slot, Answer)> {
    let scope = instance.scope(Owner::Unit);
    let (hidden, nested) = (ev.is_hidden(name, input), ev[instance].parent.is_some());
    // Converts a default to its input's schema, and reports how it fails to fit `held_to`.
    let settle = |ev: &mut Evaluator, slot: &Slot, held_to: Option<SchemaId>| {
        let raw = ev.answer(|ev| ev.eval(scope, &slot.expr));
        let raw = if hidden { raw.into_secret() } else { raw };
        if raw.value.is_null() {
            return raw;
        }
        let checked = slot::checked(ev, scope, raw.clone(), held_to, slot, Subject("the default of input", name));
        match input.schema.filter(|schema| held_to != Some(*schema)) {
            Some(schema) => raw.converted(slot::problems_of(ev, scope, &raw.value, schema).0),
            None => checked,
        }
    };
    let replaced = ev.setting.bindings.defaults.contains_key(name);
    if let (true, false, Some(declared)) = (replaced, nested, &input.default) {
        settle(ev, declared, declared.schema);
    }
    let default = inputs::default_of(ev, name, input)?;
    let held_to = ev.semantics.schema_of_default(ev, instance, Offer { name, input, binding, source: &default });
    let mut settled = settle(ev, &default, held_to);
    settled.value = inputs::unconverted(ev, input, &settled.value);
    let shown_before = ev.is_resolving() && input.hidden && !replaced;
    (!inputs::is_concealed(ev, name, input) || shown_before).then_some((default, settled))
}

/// A slip in `--secret` would leave the input that was meant in plain sight.
pub fn check_secret_names(ev: &mut Evaluator) {
    let units = || ev.instances.iter().map(|instance| &instance.unit);
    let of_workflows =
        || units().flat_map(|unit| unit.workflows.values()).flat_map(|workflow| workflow.parameters.keys());
    let declared = || units().flat_map(|unit| unit.inputs.keys()).chain(of_workflows());
    for name in ev.setting.request.secrets.iter().filter(|name| !declared().any(|other| other == *name)) {
        let at = ev.session.flag_span(name);
        ev.session.sink.push(Diagnostic::undeclared(Code::UnknownInput, at, "input", name, declared()));
    }
}

pub fn demand_inputs(ev: &mut Evaluator, needed: &[(NeededInput, Span)]) {
    let open: Vec<_> = needed.iter().filter(|(input, _)| input.required).collect();
    let Some((_, at)) = open.first() else { return };
    // Not `listed`, which cuts a long list short.
    let names =
        Vec::from_iter(open.iter().map(|(input, _)| {
            format!("`{}`", [&input.unit[..], std::slice::from_ref(&input.name)].concat().join("/"))
        }));
    let names = names.join(", ");
    let message = message!("required inputs are still open: {names}");
    let any = |test: fn(&NeededInput) -> bool| open.iter().any(|(input, _)| test(input));
    let on_nested = ev.semantics.advice_on_nested_inputs();
    let advice = [
        (any(|input| input.unit.is_empty()), "give them with `--input` or `--inputs`"),
        (on_nested.is_some() && any(|input| !input.unit.is_empty()), on_nested.unwrap_or_default()),
        (any(|input| input.hidden), "a secret needs `--reveal`, and its default needs that at `compile`"),
    ];
    let help = Vec::from_iter(advice.into_iter().filter_map(|(applies, words)| applies.then_some(words)));
    let help = (!help.is_empty()).then(|| help.join("; "));
    ev.session.sink.push(Diagnostic::error(Code::MissingInput, *at, message).help_if(help));
}
