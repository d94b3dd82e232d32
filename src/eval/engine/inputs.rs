//! Binds each input: finds where its value comes from, and converts that. Also finds the input that a call names.
//!
//! What a parent passes is worked out from its properties at `resolve` just as at `compile`. So a nested input that
//! gets a run-time value is `passed`, and only one that gets nothing is `missing`.

use super::ledger::Key;
use super::names::name_at;
use super::scope::{InstanceId, Owner, Scope};
use super::semantics::Offer;
use super::trace::Answer;
use super::{Evaluator, ledger, names, slot, waits};
use crate::base::diag::{Code, Diagnostic, Problem, message};
use crate::base::value::{Text, Value};
use crate::eval::conform::heat as conversion;
use crate::ir::{Binding, Expr, Input, Slot};
use crate::session::Given;

#[derive(Clone, Debug)]
pub struct Bound {
    pub binding: Binding,
    pub answer: Answer,
    /// The expression that gives the value, and its scope.
    pub source: Option<(Scope, Slot)>,
}

/// How an input is bound, and the expression that gives its value, with the scope of that.
pub type Source = (Binding, Option<(Scope, Slot)>);

impl Given {
    fn slot(&self) -> Slot {
        Slot::untyped(Expr::Const(self.value.clone()), self.value_at)
    }
}

pub fn input_value(ev: &mut Evaluator, instance: InstanceId, index: usize) -> Value {
    let answer = match &ev[instance].inputs[index] {
        Some(bound) => bound.answer.clone(),
        None => bind(ev, instance, index).answer,
    };
    ledger::recall(ev, || Key::Input(instance, index));
    ev.read(answer)
}

pub fn bind(ev: &mut Evaluator, instance: InstanceId, index: usize) -> Bound {
    if let Some(bound) = &ev[instance].inputs[index] {
        return bound.clone();
    }
    ledger::tracked(ev, || Key::Input(instance, index), |ev| bind_anew(ev, instance, index))
}

fn bind_anew(ev: &mut Evaluator, instance: InstanceId, index: usize) -> Bound {
    let unit = ev.unit(instance);
    let (name, input) = unit.inputs.get_index(index).expect("an instance has one binding for each input");
    let (mut binding, mut source) = ev.afresh(|ev| ev.choosing(|ev| source_of(ev, instance, name, input)));
    let withheld = source.take_if(|_| is_concealed(ev, name, input));
    let offered_as = if withheld.is_some() { std::mem::replace(&mut binding, Binding::Open) } else { binding };
    let value = if source.is_some() { Value::UNKNOWN } else { waits::open_input(ev, instance, name, input) };
    let mut bound = Bound { binding, answer: Answer::plain(value), source };
    if let Some((scope, slot)) = bound.source.clone() {
        let mut raw = ev.afresh(|ev| ev.answer(|ev| ev.eval(scope, &slot.expr)));
        if ev.is_hidden(name, input) {
            raw = raw.into_secret();
        }
        if slot.at.file.is_data() {
            raw.origin = ev.trace.origin_at(slot.at);
        }
        // A rule may read the input that it tests.
        ev[instance].inputs[index] = Some(Bound { answer: raw.clone(), ..bound.clone() });
        bound.answer =
            ev.afresh(|ev| ev.semantics.admit(ev, scope, Offer { name, input, binding, source: &slot }, raw));
    }
    if !input.pseudo {
        slot::index_value(ev, instance.scope(Owner::Unit), input.at, &bound.answer);
    }
    ev[instance].inputs[index] = Some(bound.clone());
    // A secret that stays unknown is held to its constraints all the same. A default is checked with its entry.
    if let Some((scope, slot)) = withheld.filter(|_| offered_as != Binding::Default) {
        ev.afresh(|ev| {
            let kept = ev[scope.instance].assertions.len();
            let raw = ev.answer(|ev| ev.eval(scope, &slot.expr)).into_secret();
            ev.semantics.admit(ev, scope, Offer { name, input, binding: offered_as, source: &slot }, raw);
            ev[scope.instance].assertions.truncate(kept);
        });
    }
    bound
}

impl Evaluator<'_, '_> {
    pub fn is_hidden(&self, name: &Text, input: &Input) -> bool {
        self.setting.request.is_secret(name, input.hidden) || self.secrets.hides(name)
    }
}

/// Whether a secret must stay unknown. One that an IR already shows has been revealed.
pub fn is_concealed(ev: &Evaluator, name: &Text, input: &Input) -> bool {
    let shown = ev.is_resolving() && input.hidden && input.value.is_some();
    ev.is_hidden(name, input) && !ev.setting.request.reveal && !shown
}

fn source_of(ev: &mut Evaluator, instance: InstanceId, name: &Text, input: &Input) -> Source {
    let passed = ev[instance].parent.and_then(|parent| ev.semantics.pass(ev, parent, instance, name));
    passed.unwrap_or_else(|| own_source(ev, instance, name, input))
}

fn own_source(ev: &mut Evaluator, instance: InstanceId, name: &Text, input: &Input) -> Source {
    let scope = instance.scope(Owner::Unit);
    let nested = ev[instance].parent.is_some();
    let counts = |given: &&Given| !nested && (ev.semantics.binds_null() || !given.value.is_null());
    let given = ev.setting.bindings.given.get(name).filter(counts).cloned();
    let new_default = ev.setting.bindings.defaults.get(name).cloned();
    if let (Binding::Given | Binding::Default, Some(value)) = (input.binding, &input.value) {
        let expr = value.expr.as_const().map(|known| Expr::Const(unconverted(ev, input, known)));
        let value = &Slot { expr: expr.unwrap_or_else(|| value.expr.clone()), ..value.clone() };
        if let Some(offer) = given.or(new_default.filter(|_| input.binding == Binding::Default)) {
            refuse_if_new(ev, scope, name, input, value, &offer);
        }
        return (input.binding, Some((scope, value.clone())));
    }
    if let Some(given) = given {
        if let Some(other) = ev.setting.overridden.get(name).cloned() {
            refuse_if_new(ev, scope, name, input, &other.slot(), &given);
        }
        return (Binding::Given, Some((scope, given.slot())));
    }
    let takes_default = nested || ev.setting.request.defaults || ev[instance].shadow;
    match default_of(ev, name, input) {
        Some(default) if takes_default => (Binding::Default, Some((scope, default))),
        None if nested && input.optional => {
            (Binding::Default, Some((scope, Slot::untyped(Expr::Const(Value::Null), input.at))))
        }
        // An IR leaves out the default of a secret, which does not make that missing.
        None if nested && !(ev.is_resolving() && input.hidden && input.binding == Binding::Open) => {
            (Binding::Missing, None)
        }
        _ => (Binding::Open, None),
    }
}

/// A value of an input in the form that survives being converted again.
pub fn unconverted(ev: &Evaluator, input: &Input, value: &Value) -> Value {
    input.schema.map_or_else(|| value.clone(), |id| conversion::unconverted(value, &ev.session.catalog.schema(id)))
}

/// An environment's default wins over the declared one.
pub fn default_of(ev: &Evaluator, name: &Text, input: &Input) -> Option<Slot> {
    let from_environment = ev.setting.bindings.defaults.get(name).filter(|given| !given.value.is_null());
    // An IR records no place for a known value.
    let place = |declared: Slot| if ev.is_resolving() { Slot { at: input.at, ..declared } } else { declared };
    from_environment.map(Given::slot).or_else(|| input.default.clone().map(place))
}

fn refuse_if_new(ev: &mut Evaluator, scope: Scope, name: &Text, input: &Input, bound: &Slot, offer: &Given) {
    let converted = |ev: &mut Evaluator, value: &Value| match input.schema {
        Some(schema) => slot::problems_of(ev, scope, value, schema).0,
        None => value.clone(),
    };
    let before = ev.eval(scope, &bound.expr);
    if converted(ev, &before) != converted(ev, &offer.value) {
        let error = Diagnostic::error(
            Code::InputAlreadyBound,
            offer.name_at,
            message!("input `{name}` already has another value"),
        );
        let error = if bound.at.file.is_data() {
            let help = "Heat lets an environment's `parameters` win: move it to `parameter_defaults`, or override it in a later environment";
            error.help(help).label(bound.at, "the environment gives it here")
        } else {
            let help = if ev.is_resolving() { "compile again to change it" } else { "its declaration fixes its value" };
            error.help(help).label(input.at, "it is declared here")
        };
        ev.report(scope, error);
    }
}

/// The position of the input that the first argument names; nothing while that is not known. `word` is what the
/// language calls an input.
pub fn input_named(ev: &Evaluator, instance: InstanceId, args: &[Value], word: &str) -> Result<Option<usize>, Problem> {
    let Some(name) = name_at(args, 0, "an input")? else { return Ok(None) };
    let inputs = &ev[instance].unit.inputs;
    inputs.get_index_of(name).map(Some).ok_or_else(|| {
        let offered = inputs.iter().filter(|(_, input)| !input.pseudo || name.contains(':'));
        let mut problem = names::no_such(ev, Code::UnknownInput, word, name, offered.map(|(name, _)| name));
        problem.diagnostic.help.get_or_insert_with(|| message!("declare it under `{word}s`"));
        problem.at_index(0)
    })
}
