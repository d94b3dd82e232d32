//! The evaluator's question: evaluates a slot, and brings its value to its schema.

use std::fmt;

use super::bench::Bench;
use super::ledger::Key;
use super::memo::{Progress, place};
use super::scope::{Owner, Scope};
use super::trace::Answer;
use super::{Evaluator, ledger, report, waits};
use crate::base::diag::{Code, Problem, Severity};
use crate::base::source::Span;
use crate::base::value::{SchemaId, Unknown, Value};
use crate::eval::conform::{self, conform};
use crate::ir::{Expr, Slot};

/// Names a value in a message, as in "property `port`". It is put into words only if there is one.
#[derive(Clone, Copy)]
pub struct Subject<'a>(pub &'a str, pub &'a str);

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
    pub fn force(&mut self, scope: Scope, slot: &Slot, subject: Subject<'_>) -> Value {
        let key = || Key::Slot(scope, place(slot));
        // A call is remembered already. A list or map would be built anew for each reader of one of its parts.
        let is_remembered = slot.schema.is_some() || matches!(slot.expr, Expr::List(_) | Expr::Map(_));
        let entry = is_remembered.then(|| self.memo.entry(scope, place(slot)));
        if let Some(Progress::Done(answer, _)) = entry.map(|entry| self.memo.progress(entry)) {
            let answer = answer.clone();
            ledger::recall(self, key);
            return self.read(answer);
        }
        let work = |ev: &mut Self| {
            let raw = ev.answer(|ev| ev.eval(scope, &slot.expr));
            let Some(entry) = entry else { return raw };
            // A rule may read the value that it tests, or a sibling whose own rule reads this one.
            ev.memo.keep_slot(entry, raw.clone());
            let checked = check_slot(ev, scope, slot, raw, subject);
            ev.memo.keep_slot(entry, checked.clone());
            checked
        };
        let answer = self.afresh(|ev| ledger::tracked(ev, key, work));
        self.read(answer)
    }

    /// What any slot comes to in a scope. Its calls are remembered, but the check is made anew.
    pub fn slot(&mut self, scope: Scope, slot: &Slot, subject: Subject<'_>) -> Answer {
        let raw = self.answer(|ev| ev.eval(scope, &slot.expr));
        let checked = check_slot(self, scope, slot, raw, subject);
        index_value(self, scope, slot.at, &checked);
        checked
    }
}

fn check_slot(ev: &mut Evaluator, scope: Scope, slot: &Slot, raw: Answer, subject: Subject<'_>) -> Answer {
    // A lookup of something optional and unset gives null, which leaves an optional reader unset too.
    if raw.value.is_null() && slot.expr.as_call().is_some() {
        if !slot.required {
            return raw;
        }
        let problem = Problem::new(Code::TypeMismatch, "a value is required, but this gives null")
            .help("set what it reads, or declare the property with `required: false`");
        let subject = subject_in(ev, scope, slot, subject);
        report::report_in_value(ev, scope, slot, &subject, problem, raw.is_secret());
        return Answer::plain(Value::Invalid);
    }
    checked(ev, scope, raw, slot.schema, slot, subject)
}

/// Converts the value that `source` has given, and reports all that is wrong with it.
pub fn checked(
    ev: &mut Evaluator,
    scope: Scope,
    raw: Answer,
    schema: Option<SchemaId>,
    source: &Slot,
    subject: Subject<'_>,
) -> Answer {
    let Some(schema) = schema else { return raw };
    let mut problems = Vec::new();
    let (value, has_secret_default) = ev.choosing(|ev| {
        let mut bench = Bench::new(ev, scope, &raw).keeping_rules(source.at, subject);
        (conform(&mut bench, &raw.value, schema, &mut problems), bench.has_secret_default())
    });
    for problem in problems {
        let subject = subject_in(ev, scope, source, subject);
        report::report_in_value(ev, scope, source, &subject, problem, raw.is_secret());
    }
    let value = waits::converted_from(ev, &raw.value, value);
    if has_secret_default { raw.completed_by_secrets(value) } else { raw.converted(value) }
}

/// One expression in a type may be sound for one node and not for another, so a message must say which.
fn subject_in(ev: &Evaluator, scope: Scope, source: &Slot, subject: Subject<'_>) -> String {
    match scope.node() {
        Some(node) if reads_self(&source.expr) => format!("{subject} of `{}`", ev.instances.name(node)),
        _ => subject.to_string(),
    }
}

/// Whether it means something else in another node.
pub fn reads_self(expr: &Expr) -> bool {
    let first = expr.as_call().and_then(|call| call.args.first()?.as_const()?.as_str());
    first == Some("SELF") || expr.parts().any(reads_self)
}

/// Converts a value and reports nothing.
pub fn problems_of(ev: &mut Evaluator, scope: Scope, value: &Value, schema: SchemaId) -> (Value, Vec<Problem>) {
    let mut problems = Vec::new();
    let plain = Answer::plain(value.clone());
    let given = if ev.trace.has_read_secret() { plain.into_secret() } else { plain };
    let mut bench = Bench::new(ev, scope, &given);
    (conform(&mut bench, value, schema, &mut problems), problems)
}

/// Converts a value, or gives its first error.
pub fn convert(ev: &mut Evaluator, scope: Scope, value: &Value, schema: SchemaId) -> Result<Value, Problem> {
    let (converted, problems) = problems_of(ev, scope, value, schema);
    problems.into_iter().find(|problem| problem.diagnostic.severity == Severity::Error).map_or(Ok(converted), Err)
}

/// A value as a place without a type has it.
pub fn untyped(value: Value) -> Value {
    conform::untyped(&value).unwrap_or(value)
}

pub fn unknown_of(ev: &Evaluator, schema: Option<SchemaId>) -> Value {
    let kind = schema.map(|schema| ev.session.catalog.schema(schema).kind).unwrap_or_default();
    Value::Unknown(Unknown { schema, ..Unknown::of(kind) })
}

/// Tells an editor what the source at `at` comes to, unless this evaluation is only a trial or has read a secret.
pub fn index_value(ev: &mut Evaluator, scope: Scope, at: Span, answer: &Answer) {
    let is_trial = ev.frame.subject.is_some() || matches!(scope.owner, Owner::Candidate(..) | Owner::Definition);
    if !(is_trial || answer.is_secret() || ev[scope.instance].shadow)
        && let Some(index) = &mut ev.session.index
    {
        index.values.push((at, answer.value.clone()));
    }
}
