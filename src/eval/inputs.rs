//! Finds out where each input's value comes from.
//!
//! What a parent passes is worked out from its properties at `resolve` just as at `compile`. So a nested input that
//! gets a run-time value is `passed`, and only one that gets nothing is `missing`.

use super::conform::heat;
use super::lookup::{name_at, select_parameter};
use super::problem::Problem;
use super::scope::{InstanceId, NodeId, Owner, Scope};
use super::slot::Subject;
use super::{Evaluator, Outcome};
use crate::base::diag::{Code, Diagnostic, Severity};
use crate::base::value::{Text, Value};
use crate::ir::{Binding, Expr, Input, Language, Op, Slot};
use crate::session::Given;

/// The one pseudo parameter that a nested stack shares with its parent.
const PROJECT_ID: &str = "OS::project_id";

#[derive(Clone, Debug)]
pub(super) struct Bound {
    pub binding: Binding,
    pub outcome: Outcome,
    /// The expression that gives the value, and its scope.
    pub source: Option<(Scope, Slot)>,
}

impl Given {
    fn slot(&self) -> Slot {
        Slot::untyped(Expr::Const(self.value.clone()), self.value_at)
    }
}

impl Evaluator<'_, '_> {
    pub(super) fn input_value(&mut self, instance: InstanceId, index: usize) -> Value {
        let outcome = match &self[instance].inputs[index] {
            Some(bound) => bound.outcome.clone(),
            None => self.bound(instance, index).outcome,
        };
        self.read(outcome)
    }

    pub(super) fn bound(&mut self, instance: InstanceId, index: usize) -> Bound {
        if let Some(bound) = &self[instance].inputs[index] {
            return bound.clone();
        }
        let unit = self.unit(instance);
        let (name, input) = unit.inputs.get_index(index).expect("an instance has one binding for each input");
        let (mut binding, mut source) = self.afresh(|this| this.choosing(|this| this.source_of(instance, name, input)));
        let withheld = source.take_if(|_| self.is_concealed(name, input));
        let offered_as = if withheld.is_some() { std::mem::replace(&mut binding, Binding::Open) } else { binding };
        let value = if source.is_some() { Value::UNKNOWN } else { self.open_input(instance, name, input) };
        let mut bound = Bound { binding, outcome: Outcome::plain(value), source };
        if let Some((scope, slot)) = bound.source.clone() {
            let mut raw = self.afresh(|this| this.outcome(|this| this.eval(scope, &slot.expr)));
            if self.is_hidden(name, input) {
                raw = raw.into_secret();
            }
            if slot.at.file.is_data() {
                raw.origin = self.origin_at(slot.at);
            }
            // A rule may read the input that it tests.
            self[instance].inputs[index] = Some(Bound { outcome: raw.clone(), ..bound.clone() });
            bound.outcome = self.afresh(|this| this.check_input(scope, name, input, binding, &slot, raw));
        }
        if !input.pseudo {
            self.index_value(instance.scope(Owner::Unit), input.at, &bound.outcome);
        }
        self[instance].inputs[index] = Some(bound.clone());
        // A secret that stays unknown is held to its constraints all the same. A default is checked with its entry.
        if let Some((scope, slot)) = withheld.filter(|_| offered_as != Binding::Default) {
            self.afresh(|this| {
                let kept = this[scope.instance].assertions.len();
                let raw = this.outcome(|this| this.eval(scope, &slot.expr)).into_secret();
                this.check_input(scope, name, input, offered_as, &slot, raw);
                this[scope.instance].assertions.truncate(kept);
            });
        }
        bound
    }

    pub(super) fn is_hidden(&self, name: &Text, input: &Input) -> bool {
        self.setting.request.is_secret(name, input.hidden) || self.secrets.keys.contains(name)
    }

    /// Whether a secret must stay unknown. One that an IR already shows has been revealed.
    pub(super) fn is_concealed(&self, name: &Text, input: &Input) -> bool {
        let shown = self.resolving && input.hidden && input.value.is_some();
        self.is_hidden(name, input) && !self.setting.request.reveal && !shown
    }

    fn source_of(&mut self, instance: InstanceId, name: &Text, input: &Input) -> (Binding, Option<(Scope, Slot)>) {
        match self[instance].parent {
            Some(parent) if input.pseudo => self.nested_pseudo_source(parent, name, input),
            Some(parent) => match self.passed_slot(parent, &self[instance].unit.clone(), name) {
                Some(slot) => (Binding::Passed, Some((parent.scope(), slot))),
                None => self.own_source(instance, name, input),
            },
            None => self.own_source(instance, name, input),
        }
    }

    fn own_source(&mut self, instance: InstanceId, name: &Text, input: &Input) -> (Binding, Option<(Scope, Slot)>) {
        let scope = instance.scope(Owner::Unit);
        let nested = self[instance].parent.is_some();
        // To Heat, null is no value.
        let counts = |given: &&Given| !(nested || (self.setting.language == Language::Hot && given.value.is_null()));
        let given = self.setting.bindings.given.get(name).filter(counts).cloned();
        let new_default = self.setting.bindings.defaults.get(name).cloned();
        if let (Binding::Given | Binding::Default, Some(value)) = (input.binding, &input.value) {
            let expr = value.expr.as_const().map(|known| Expr::Const(self.unconverted(input, known)));
            let value = &Slot { expr: expr.unwrap_or_else(|| value.expr.clone()), ..value.clone() };
            if let Some(offer) = given.or(new_default.filter(|_| input.binding == Binding::Default)) {
                self.refuse_if_new(scope, name, input, value, &offer);
            }
            return (input.binding, Some((scope, value.clone())));
        }
        if let Some(given) = given {
            if let Some(other) = self.setting.overridden.get(name).cloned() {
                self.refuse_if_new(scope, name, input, &other.slot(), &given);
            }
            return (Binding::Given, Some((scope, given.slot())));
        }
        let takes_default = nested || self.setting.request.defaults || self[instance].shadow;
        match self.default_of(name, input) {
            Some(default) if takes_default => (Binding::Default, Some((scope, default))),
            None if nested && input.optional => {
                (Binding::Default, Some((scope, Slot::untyped(Expr::Const(Value::Null), input.at))))
            }
            // An IR leaves out the default of a secret, which does not make that missing.
            None if nested && !(self.resolving && input.hidden && input.binding == Binding::Open) => {
                (Binding::Missing, None)
            }
            _ => (Binding::Open, None),
        }
    }

    /// A value of an input in the form that survives being converted again.
    pub(super) fn unconverted(&self, input: &Input, value: &Value) -> Value {
        input.schema.map_or_else(|| value.clone(), |id| heat::unconverted(value, &self.session.catalog.schema(id)))
    }

    /// An environment's default wins over the declared one.
    pub(super) fn default_of(&self, name: &Text, input: &Input) -> Option<Slot> {
        let from_environment = self.setting.bindings.defaults.get(name).filter(|given| !given.value.is_null());
        // An IR records no place for a known value.
        let place = |declared: Slot| if self.resolving { Slot { at: input.at, ..declared } } else { declared };
        from_environment.map(Given::slot).or_else(|| input.default.clone().map(place))
    }

    fn refuse_if_new(&mut self, scope: Scope, name: &Text, input: &Input, bound: &Slot, offer: &Given) {
        let converted = |this: &mut Self, value: &Value| match input.schema {
            Some(schema) => this.problems_of(scope, value, schema).0,
            None => value.clone(),
        };
        let before = self.eval(scope, &bound.expr);
        if converted(self, &before) != converted(self, &offer.value) {
            let error = Diagnostic::error(
                Code::InputAlreadyBound,
                offer.name_at,
                format!("input `{name}` already has another value"),
            );
            let error = if bound.at.file.is_data() {
                let help = "Heat lets an environment's `parameters` win: move it to `parameter_defaults`, or override it in a later environment";
                error.help(help).label(bound.at, "the environment gives it here")
            } else {
                let help =
                    if self.resolving { "compile again to change it" } else { "its declaration fixes its value" };
                error.help(help).label(input.at, "it is declared here")
            };
            self.report(scope, error);
        }
    }

    /// A nested stack's name and id are run-time facts of its node.
    fn nested_pseudo_source(&mut self, parent: NodeId, name: &Text, input: &Input) -> (Binding, Option<(Scope, Slot)>) {
        let root = self.parents(parent.instance).last().unwrap_or(parent).instance;
        let inherited = self[root].unit.inputs.get_index_of(name).filter(|_| name == PROJECT_ID);
        let value = match inherited.map(|index| self.input_value(root, index)) {
            Some(value) if value.is_known() => Some(value),
            _ => self.fact(parent, &["inputs".into(), name.clone()]),
        };
        match value {
            Some(value) => (Binding::Given, Some((parent.scope(), Slot::untyped(Expr::Const(value), input.at)))),
            None => (Binding::Open, None),
        }
    }

    fn check_input(
        &mut self,
        scope: Scope,
        name: &str,
        input: &Input,
        binding: Binding,
        slot: &Slot,
        mut raw: Outcome,
    ) -> Outcome {
        let subject = Subject(if binding == Binding::Default { "the default of input" } else { "input" }, name);
        match (self.setting.language, input.schema) {
            // Its type is none of Heat's, which has been reported.
            (Language::Hot, None) if input.type_name.is_some() && !self.resolving => raw.value = Value::Invalid,
            (Language::Hot, Some(schema)) if binding == Binding::Passed => {
                let passed = heat::passed(&raw.value, &self.session.catalog.schema(schema)).unwrap_or_else(|problem| {
                    self.report_in_value(scope, slot, &subject.to_string(), problem, raw.is_secret());
                    Value::Invalid
                });
                raw = raw.converted(self.converted_from(&raw.value, passed));
            }
            (Language::Tosca, _) if raw.value.is_null() && input.optional => return raw,
            _ => {}
        }
        self.check(scope, raw, input.schema, slot, subject)
    }

    pub(super) fn report_missing(&mut self, parent: NodeId, name: &Text, input: &Input) {
        let node = self.node_name(parent);
        let message = format!("`{node}` passes nothing for the input `{name}`, which has no default");
        let severity = if self.resolving && self.viewing.is_none() { Severity::Error } else { Severity::Lenient };
        let diagnostic = Diagnostic::new(severity, Code::MissingInput, self[parent].at, message)
            .label(input.at, "it is declared here")
            .help(format!("set `{name}` in the properties of `{node}`, or give it a default"));
        self.report(parent.scope(), diagnostic);
    }

    /// `[input, step…]`, for either dialect. `select` follows the steps.
    pub(super) fn get_input(&mut self, scope: Scope, op: &Op, args: &[Value]) -> Result<Value, Problem> {
        let args = if let [Value::List(items)] = args { items } else { args };
        let Some(name) = name_at(args, 0, "an input")? else { return Ok(Value::UNKNOWN) };
        let unit = self.unit(scope.instance);
        let Some(index) = unit.inputs.get_index_of(name) else {
            let word = if *op == Op::GetParam { "parameter" } else { "input" };
            let offered = unit.inputs.iter().filter(|(_, input)| !input.pseudo || name.contains(':'));
            let mut problem = self.no_such(Code::UnknownInput, word, name, offered.map(|(name, _)| name));
            if *op == Op::GetParam && unit.nodes.contains_key(name) {
                problem =
                    problem.help(format!("a resource has this name: write `get_resource: {name}`, or use `get_attr`"));
            }
            problem.diagnostic.help.get_or_insert_with(|| format!("declare it under `{word}s`"));
            return Err(problem.at_index(0));
        };
        let value = self.input_value(scope.instance, index);
        match op {
            Op::GetParam => Ok(select_parameter(value, &args[1..])),
            _ => self.select(value, unit.inputs[index].schema, args, 1),
        }
    }
}
