//! The entries of a unit's `inputs`.

use crate::base::diag::{Code, Diagnostic, Severity};
use crate::base::value::{SchemaId, Text};
use crate::eval::Evaluator;
use crate::eval::scope::{InstanceId, Owner, Scope};
use crate::eval::slot::Subject;
use crate::ir::{Binding, Input, Language, Named, NeededFact, NeededInput, Slot};

const DEFAULT: &str = "the default of input";

impl Evaluator<'_, '_> {
    pub(super) fn residual_inputs(&mut self, instance: InstanceId) -> Named<Input> {
        let unit = self.unit(instance);
        let mut kept = Named::with_capacity_and_hasher(unit.inputs.len(), Default::default());
        for (index, (name, input)) in unit.inputs.iter().enumerate() {
            let given = self[instance].parent.is_none() && self.setting.bindings.given.contains_key(name);
            if !input.pseudo || self.resolving || given || self[instance].inputs[index].is_some() {
                kept.insert(name.clone(), self.residual_input(instance, index, name, input));
            }
            if given && self.is_concealed(name, input) {
                let at = self.setting.bindings.given[name].name_at;
                let warning = Diagnostic::warning(
                    Code::SecretWithheld,
                    at,
                    format!("the value for `{name}` is not used, as it is a secret"),
                );
                self.report(instance.scope(Owner::Unit), warning.help("add `--reveal` to let its value into the IR"));
            }
        }
        kept
    }

    fn residual_input(&mut self, instance: InstanceId, index: usize, name: &Text, input: &Input) -> Input {
        let bound = self.bound(instance, index);
        let parent = self[instance].parent;
        let hidden = self.is_hidden(name, input);
        if hidden {
            input.default.iter().for_each(|default| self.session.sources.conceal(default.at));
            self.trace_secret(instance, name, input);
        }
        // What was folded from a plain value cannot be told from the rest of an IR.
        let is_folded = input.value.as_ref().is_some_and(|value| value.expr.as_call().is_none());
        if self.resolving && hidden && !input.hidden && is_folded {
            let message = format!("input `{name}` cannot become a secret, as the IR has its value already");
            let error = Diagnostic::error(Code::InputAlreadyBound, input.at, message);
            self.report(instance.scope(Owner::Unit), error.help(format!("compile again with `--secret {name}`")));
        }
        let default = self.residual_default(instance, name, input, bound.binding);
        match (bound.binding, parent) {
            (Binding::Missing, Some(parent)) if !self.misspells(parent, &self[instance].unit, name) => {
                self.report_missing(parent, name, input)
            }
            (Binding::Open, Some(parent)) if input.pseudo => {
                let path = vec!["inputs".into(), name.clone()];
                self.kept.facts.insert(NeededFact {
                    unit: self.path_to(parent.instance),
                    node: self.node_name(parent),
                    path,
                });
            }
            _ => {}
        }
        if matches!(bound.binding, Binding::Open | Binding::Missing) && !(input.pseudo && parent.is_some()) {
            let required = !input.optional && !input.pseudo && default.is_none();
            self.kept
                .inputs
                .push((NeededInput { unit: self.path_to(instance), name: name.clone(), required, hidden }, input.at));
        }
        let value = bound.source.map(|(scope, source)| self.residual_of(scope, &source, &bound.outcome));
        let schema = input.schema.map(|schema| self.keep_schema(schema));
        let description = self.kept_text(&input.description);
        Input { description, binding: bound.binding, value, default, schema, hidden, ..input.clone() }
    }

    /// A declared default is checked whether or not it is taken, unless an environment replaces it in a nested unit.
    fn residual_default(&mut self, instance: InstanceId, name: &Text, input: &Input, binding: Binding) -> Option<Slot> {
        let scope = instance.scope(Owner::Unit);
        let (hidden, nested) = (self.is_hidden(name, input), self[instance].parent.is_some());
        // Converts a default to its input's schema, and reports how it fails to fit `held_to`.
        let settle = |this: &mut Self, slot: &Slot, held_to: Option<SchemaId>| {
            let raw = this.outcome(|this| this.eval(scope, &slot.expr));
            let raw = if hidden { raw.into_secret() } else { raw };
            if raw.value.is_null() {
                return raw;
            }
            let checked = this.check(scope, raw.clone(), held_to, slot, Subject(DEFAULT, name));
            match input.schema.filter(|schema| held_to != Some(*schema)) {
                Some(schema) => raw.converted(this.problems_of(scope, &raw.value, schema).0),
                None => checked,
            }
        };
        let replaced = self.setting.bindings.defaults.contains_key(name);
        if let (true, false, Some(declared)) = (replaced, nested, &input.default) {
            settle(self, declared, declared.schema);
        }
        let default = self.default_of(name, input)?;
        let held_to = match binding {
            Binding::Passed if replaced => self.unused_default_schema(input, &default),
            Binding::Passed | Binding::Given if replaced || self.resolving => None,
            // Heat asks less of a default that it does not take, and the front end says what.
            Binding::Passed | Binding::Given if self.setting.language == Language::Hot => default.schema,
            // A secret stays open even where its default is taken.
            Binding::Open if self.setting.language == Language::Hot && !nested && !self.setting.request.defaults => {
                self.warn_of_default(scope, name, input, &default);
                default.schema
            }
            _ => input.schema,
        };
        let mut settled = settle(self, &default, held_to);
        settled.value = self.unconverted(input, &settled.value);
        let shown_before = self.resolving && input.hidden && !replaced;
        (!self.is_concealed(name, input) || shown_before).then(|| self.residual_of(scope, &default, &settled))
    }

    /// In a nested template, Heat treats an environment's default as if it were the declared one.
    fn unused_default_schema(&mut self, input: &Input, default: &Slot) -> Option<SchemaId> {
        let text = default.expr.as_const()?.as_str();
        let lesser = self.session.catalog.schema(input.schema?).for_unused_default(text)?;
        Some(self.session.catalog.add(lesser))
    }

    /// Warns of what will be an error if an open parameter takes its default.
    fn warn_of_default(&mut self, scope: Scope, name: &Text, input: &Input, default: &Slot) {
        let Some(schema) = input.schema else { return };
        let raw = self.outcome(|this| this.eval(scope, &default.expr));
        let (subject, tainted) = (Subject(DEFAULT, name).to_string(), raw.is_secret() || self.is_hidden(name, input));
        for mut problem in self.problems_of(scope, &raw.value, schema).1 {
            problem.diagnostic.labels.push((input.at, "only a warning while this parameter is open".into()));
            self.report_in_value(scope, default, &subject, problem.severity(Severity::Warning), tainted);
        }
    }
}
