//! Brings the value of a slot to its schema.

use std::fmt;
use std::sync::Arc;

use super::conform::{Judge, conform};
use super::problem::Problem;
use super::scope::{Owner, Scope};
use super::{Evaluator, Outcome, work};
use crate::base::diag::{Code, Diagnostic, Severity};
use crate::base::source::Span;
use crate::base::value::{SchemaId, Unknown, Value};
use crate::ir::{Assertion, Expr, Language, Rule, Schema, Slot};

/// Names a value in a message, as in "property `port`". It is put into words only if there is one.
#[derive(Clone, Copy)]
pub(super) struct Subject<'a>(pub &'a str, pub &'a str);

impl fmt::Display for Subject<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self(words, "") => f.write_str(words),
            Self(role, name) => write!(f, "{role} `{name}`"),
        }
    }
}

impl Evaluator<'_, '_> {
    /// The value of a slot in an instance's own unit, for a call that reads it.
    pub(super) fn force(&mut self, scope: Scope, slot: &Slot, subject: Subject<'_>) -> Value {
        let key = (scope, std::ptr::from_ref(slot).addr());
        if let Some(outcome) = self.slots.get(&key) {
            return self.read(outcome.clone());
        }
        let outcome = self.afresh(|this| {
            let raw = this.outcome(|this| this.eval(scope, &slot.expr));
            // A call is remembered already. A list or map would be built anew for each reader of one of its parts.
            if slot.schema.is_none() && !matches!(slot.expr, Expr::List(_) | Expr::Map(_)) {
                return raw;
            }
            // A rule may read the value that it tests, or a sibling whose own rule reads this one.
            this.slots.insert(key, raw.clone());
            let checked = this.check_slot(scope, slot, raw, subject);
            this.slots.insert(key, checked.clone());
            checked
        });
        self.read(outcome)
    }

    /// The value of any slot. Its calls are remembered, but the check is made anew.
    pub(super) fn settle(&mut self, scope: Scope, slot: &Slot, subject: Subject<'_>) -> Outcome {
        let raw = self.outcome(|this| this.eval(scope, &slot.expr));
        let checked = self.check_slot(scope, slot, raw, subject);
        self.index_value(scope, slot.at, &checked);
        checked
    }

    fn check_slot(&mut self, scope: Scope, slot: &Slot, raw: Outcome, subject: Subject<'_>) -> Outcome {
        // A lookup of something optional and unset gives null, which leaves an optional reader unset too.
        if raw.value.is_null() && slot.expr.as_call().is_some() {
            if !slot.required {
                return raw;
            }
            let problem = Problem::new(Code::TypeMismatch, "a value is required, but this gives null")
                .help("set what it reads, or declare the property with `required: false`");
            let subject = self.subject_in(scope, slot, subject);
            self.report_in_value(scope, slot, &subject, problem, raw.is_secret());
            return Outcome::plain(Value::Invalid);
        }
        self.check(scope, raw, slot.schema, slot, subject)
    }

    /// Converts the value that `source` has given, and reports all that is wrong with it.
    pub(super) fn check(
        &mut self,
        scope: Scope,
        raw: Outcome,
        schema: Option<SchemaId>,
        source: &Slot,
        subject: Subject<'_>,
    ) -> Outcome {
        let Some(schema) = schema else { return raw };
        let mut problems = Vec::new();
        let value = self.choosing(|this| {
            let mut bench =
                Bench { evaluator: this, scope, tainted: raw.is_secret(), place: Some((source.at, subject)) };
            conform(&mut bench, &raw.value, schema, &mut problems)
        });
        for problem in problems {
            let subject = self.subject_in(scope, source, subject);
            self.report_in_value(scope, source, &subject, problem, raw.is_secret());
        }
        raw.converted(self.converted_from(&raw.value, value))
    }

    /// One expression in a type may be sound for one node and not for another, so a message must say which.
    fn subject_in(&self, scope: Scope, source: &Slot, subject: Subject<'_>) -> String {
        fn reads_self(expr: &Expr) -> bool {
            let first = expr.as_call().and_then(|call| call.args.first()?.as_const()?.as_str());
            first == Some("SELF") || expr.parts().any(reads_self)
        }
        match scope.node() {
            Some(node) if reads_self(&source.expr) => format!("{subject} of `{}`", self.node_name(node)),
            _ => subject.to_string(),
        }
    }

    /// Converts a value and reports nothing.
    pub(super) fn problems_of(&mut self, scope: Scope, value: &Value, schema: SchemaId) -> (Value, Vec<Problem>) {
        let mut problems = Vec::new();
        let mut bench = Bench { tainted: self.reads.has_secret, evaluator: self, scope, place: None };
        (conform(&mut bench, value, schema, &mut problems), problems)
    }

    /// Converts a value, or gives its first error.
    pub(super) fn convert(&mut self, scope: Scope, value: &Value, schema: SchemaId) -> Result<Value, Problem> {
        let (converted, problems) = self.problems_of(scope, value, schema);
        problems.into_iter().find(|problem| problem.diagnostic.severity == Severity::Error).map_or(Ok(converted), Err)
    }

    pub(super) fn unknown_of(&self, schema: Option<SchemaId>) -> Value {
        let kind = schema.map(|schema| self.session.catalog.schema(schema).kind).unwrap_or_default();
        Value::Unknown(Unknown { schema, ..Unknown::of(kind) })
    }
}

/// Lends the evaluator to [`conform`].
struct Bench<'e, 'a, 'l> {
    evaluator: &'e mut Evaluator<'a, 'l>,
    scope: Scope,
    tainted: bool,
    /// Where the value stands, if a rule that cannot be decided yet is to be kept.
    place: Option<(Span, Subject<'e>)>,
}

impl Judge for Bench<'_, '_, '_> {
    /// Each part of a value asks once. When the work is used up, a schema that takes anything ends the walk.
    fn schema(&mut self, id: SchemaId) -> Arc<Schema> {
        let at = self.place.map(|(at, _)| at).unwrap_or_default();
        if self.evaluator.spend(work::PART, at) { self.evaluator.session.catalog.schema(id) } else { Arc::default() }
    }

    fn test(&mut self, rule: &Rule, value: &Value, schema: SchemaId) -> Option<bool> {
        let Self { scope, tainted, place, .. } = *self;
        let this = &mut *self.evaluator;
        let tested = Outcome::plain(value.clone());
        let outer = this.frame.subject.replace((if tainted { tested.into_secret() } else { tested }, schema));
        let verdict = this.eval(scope, &rule.test);
        // A known value leaves no call to carry its check, so a rule that waits for something else is kept apart.
        let waits = matches!(verdict, Value::Unknown(_)) && value.is_known() && scope.owner != Owner::Definition;
        // The assertion would hold the value.
        let is_withheld = tainted && !this.setting.request.reveal && !this.resolving;
        if let (true, Language::Tosca, Some((at, subject))) = (waits && !is_withheld, this.setting.language, place) {
            let error = Diagnostic::error(Code::ConstraintViolated, at, format!("{subject} must {}", rule.demand));
            let test = this.residual(scope, &rule.test);
            this[scope.instance].assertions.push(Assertion { test, error });
        }
        this.frame.subject = outer;
        verdict.as_bool()
    }

    fn shown(&mut self, expr: &Expr, value: &Value, schema: SchemaId) -> Option<Value> {
        let (scope, this) = (self.scope, &mut *self.evaluator);
        let tested = Outcome::plain(value.clone());
        let outer = this.frame.subject.replace((if self.tainted { tested.into_secret() } else { tested }, schema));
        let part = this.outcome(|this| this.eval(scope, expr));
        this.frame.subject = outer;
        (part.value.is_known() && !part.is_secret()).then_some(part.value)
    }

    fn default(&mut self, expr: &Expr) -> Value {
        let scope = self.scope;
        self.evaluator.afresh(|this| this.eval(scope, expr))
    }
}
