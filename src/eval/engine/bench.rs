//! Runs the rules and defaults of a schema for `conform`, which evaluates nothing itself.

use super::scope::{Owner, Scope};
use super::slot::Subject;
use super::trace::Answer;
use super::{Evaluator, fold};
use crate::base::diag::Habits;
use crate::base::diag::{Code, Diagnostic, message};
use crate::base::source::Span;
use crate::base::value::{SchemaId, Value};
use crate::base::work;
use crate::eval::conform::Judge;
use crate::ir::{Assertion, Expr, Rule, Schema};
use std::sync::Arc;

/// Lends the evaluator to `conform`.
pub struct Bench<'e, 'a, 'l> {
    evaluator: &'e mut Evaluator<'a, 'l>,
    scope: Scope,
    is_secret: bool,
    /// Where the value stands, if a rule that cannot be decided yet is to be kept.
    place: Option<(Span, Subject<'e>)>,
    has_secret_default: bool,
}

impl<'e, 'a, 'l> Bench<'e, 'a, 'l> {
    pub fn new(evaluator: &'e mut Evaluator<'a, 'l>, scope: Scope, value: &Answer) -> Self {
        Self { evaluator, scope, is_secret: value.is_secret(), place: None, has_secret_default: false }
    }

    /// Keeps the rules that cannot be decided yet, as assertions about the value at `at`.
    pub fn keeping_rules(self, at: Span, subject: Subject<'e>) -> Self {
        Self { place: Some((at, subject)), ..self }
    }

    /// Whether a default that was filled in derives from a secret.
    pub fn has_secret_default(&self) -> bool {
        self.has_secret_default
    }
}

impl Judge for Bench<'_, '_, '_> {
    /// Each part of a value asks once. When the work is used up, a schema that takes anything ends the walk.
    fn schema(&mut self, id: SchemaId) -> Arc<Schema> {
        let at = self.place.map(|(at, _)| at).unwrap_or_default();
        if self.evaluator.spend(work::PART, at) { self.evaluator.session.catalog.schema(id) } else { Arc::default() }
    }

    fn habits(&self) -> &'static Habits {
        self.evaluator.session.habits
    }

    fn test(&mut self, rule: &Rule, value: &Value, schema: SchemaId) -> Option<bool> {
        let Self { scope, is_secret, place, .. } = *self;
        let ev = &mut *self.evaluator;
        let tested = Answer::plain(value.clone());
        let outer = ev.frame.subject.replace((if is_secret { tested.into_secret() } else { tested }, schema));
        let verdict = ev.eval(scope, &rule.test);
        // A known value leaves no call to carry its check, so a rule that waits for something else is kept apart.
        let waits = matches!(verdict, Value::Unknown(_)) && value.is_known() && scope.owner != Owner::Definition;
        // The assertion would hold the value.
        let is_withheld = is_secret && !ev.setting.request.reveal && !ev.is_resolving();
        // Heat's rules wait only for a cloud, which no later run asks.
        let is_kept = waits && !is_withheld && ev.session.catalog.schema(schema).is_tosca();
        if let (true, Some((at, subject))) = (is_kept, place) {
            let demand = &rule.demand;
            let error = Diagnostic::error(Code::ConstraintViolated, at, message!("{subject} must {demand}"));
            let test = fold::remainder(ev, scope, &rule.test);
            ev[scope.instance].assertions.push(Assertion { test, error });
        }
        ev.frame.subject = outer;
        verdict.as_bool()
    }

    fn shown(&mut self, expr: &Expr, value: &Value, schema: SchemaId) -> Option<Value> {
        let (scope, ev) = (self.scope, &mut *self.evaluator);
        let tested = Answer::plain(value.clone());
        let outer = ev.frame.subject.replace((if self.is_secret { tested.into_secret() } else { tested }, schema));
        let part = ev.answer(|ev| ev.eval(scope, expr));
        ev.frame.subject = outer;
        (part.value.is_known() && !part.is_secret()).then_some(part.value)
    }

    fn default(&mut self, expr: &Expr) -> Value {
        let scope = self.scope;
        let answer = self.evaluator.afresh(|ev| ev.answer(|ev| ev.eval(scope, expr)));
        self.has_secret_default |= answer.is_secret();
        self.evaluator.read(answer)
    }
}
