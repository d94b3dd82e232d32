//! Evaluates expressions. Each call runs once in each scope, and meeting a running one is a cycle.

use std::rc::Rc;
use std::sync::Arc;

use super::problem::Problem;
use super::scope::{Owner, Scope};
use super::{Evaluator, Outcome, work};
use crate::base::diag::{Code, Diagnostic};
use crate::base::limits::Limit;
use crate::base::value::{Entries, Kind, Text, Value};
use crate::ir::{Call, Expr, Language, NeededFact, Op, ToscaFn};

/// A chain of references may be of any length, so the stack grows by this much whenever the red zone is all that is left.
const STACK_SEGMENT: usize = 16 << 20;
const STACK_RED_ZONE: usize = 2 << 20;
const MOST_CYCLE_LABELS: usize = 5;

pub(super) enum Memo {
    /// At this depth of `Evaluator::active`.
    Active(usize),
    Done(Outcome, Option<Rc<Note>>),
}

/// What a lookup found out that its value does not show.
#[derive(Default)]
pub(super) struct Note {
    /// The node that the first so many arguments stand for, as `SELF` or `HOST` does.
    pub head: Option<(usize, Text)>,
    pub awaited: Vec<NeededFact>,
    /// Further awaited facts, in lists that other calls hold too.
    pub shared: Vec<Rc<[NeededFact]>>,
}

impl Evaluator<'_, '_> {
    pub(super) fn eval(&mut self, scope: Scope, expr: &Expr) -> Value {
        match expr {
            _ if self.exhausted => Value::Invalid,
            Expr::Const(value) => value.clone(),
            Expr::Secret(value) => self.read(Outcome::plain(value.clone()).into_secret()),
            Expr::List(items) => self
                .labelled(None, |this| this.eval_items(scope, items).map_or(Value::unknown(Kind::List), Value::from)),
            Expr::Map(entries) => self.labelled(None, |this| {
                let value = this.eval_map(scope, entries);
                this.with_map_cases(scope, entries, value)
            }),
            Expr::Call(call) => {
                let (outcome, _) = self.eval_call(scope, call);
                self.read(outcome)
            }
        }
    }

    /// Nothing while it is undecided which of them stay.
    fn eval_items(&mut self, scope: Scope, items: &[Expr]) -> Option<Vec<Value>> {
        self.owe(work::PART * items.len() as u64);
        let mut values = Vec::with_capacity(items.len());
        let mut decided = true;
        for item in items {
            let value = self.eval(scope, item);
            match self.presence(scope, item) {
                Some(true) => values.push(value),
                Some(false) => {}
                None => decided = false,
            }
        }
        decided.then_some(values)
    }

    fn eval_map(&mut self, scope: Scope, entries: &[(Expr, Expr)]) -> Value {
        self.owe(4 * work::PART * entries.len() as u64);
        let mut map = Entries::with_capacity_and_hasher(entries.len(), Default::default());
        let mut instead = None;
        for (key_expr, value_expr) in entries {
            let (key, value) = (self.eval(scope, key_expr), self.eval(scope, value_expr));
            match self.presence(scope, value_expr) {
                Some(false) => {}
                Some(true) if key.is_known() => {
                    if let (first, Some(_)) = map.insert_full(key.clone(), value) {
                        self.report_equal_keys(scope, &key, &entries[first].0, key_expr);
                        instead = Some(Value::Invalid);
                    }
                }
                _ => instead = instead.or(Some(Value::unknown(Kind::Map))),
            }
        }
        instead.unwrap_or_else(|| map.into())
    }

    fn report_equal_keys(&mut self, scope: Scope, key: &Value, first: &Expr, second: &Expr) {
        let mut places = [second, first].into_iter().filter_map(Expr::as_call).map(|call| call.at);
        let message = format!("two keys of this map both come out as {}", key.quoted());
        let mut diagnostic = Diagnostic::error(Code::DuplicateKey, places.next().unwrap_or_default(), message);
        diagnostic.labels.extend(places.map(|other| (other, "this is the other".to_owned())));
        self.report(scope, if self.reads.has_secret { diagnostic.masked("") } else { diagnostic });
    }

    pub(super) fn eval_call(&mut self, scope: Scope, call: &Arc<Call>) -> (Outcome, Option<Rc<Note>>) {
        // A rule runs once for each value, and a filter once for each pair of nodes. Neither can reach itself.
        if self.frame.subject.is_some() || matches!(scope.owner, Owner::Candidate(..)) {
            return self.run(scope, call);
        }
        let key = (scope, Arc::as_ptr(call).addr());
        match self.calls.get(&key) {
            Some(Memo::Done(outcome, note)) => (outcome.clone(), note.clone()),
            Some(&Memo::Active(depth)) => {
                self.report_cycle(scope, depth);
                (Outcome::plain(Value::Invalid), None)
            }
            None => {
                self.owe(work::MEMO);
                self.calls.insert(key, Memo::Active(self.active.len()));
                self.active.push(call.clone());
                let (outcome, note) = stacker::maybe_grow(STACK_RED_ZONE, STACK_SEGMENT, || self.run(scope, call));
                self.active.pop();
                self.calls.insert(key, Memo::Done(outcome.clone(), note.clone()));
                (outcome, note)
            }
        }
    }

    pub(super) fn remembered(&self, scope: Scope, call: &Arc<Call>) -> Option<&Outcome> {
        if let Memo::Done(outcome, _) = self.calls.get(&(scope, Arc::as_ptr(call).addr()))? {
            Some(outcome)
        } else {
            None
        }
    }

    fn report_cycle(&mut self, scope: Scope, depth: usize) {
        let cycle = &self.active[depth..];
        // A cycle through HOT resources is one of edges too, and is reported as that.
        if cycle.iter().any(|call| matches!(call.op, Op::GetAttr | Op::GetAttrThenSelect | Op::GetResource)) {
            return;
        }
        let what = if cycle.iter().any(|call| call.op == Op::Condition) { "condition" } else { "value" };
        let names = Vec::from_iter(cycle.iter().filter_map(|call| name_read_by(call)).take(MOST_CYCLE_LABELS));
        let way = if names.is_empty() { String::new() } else { format!(": it reads {}", names.join(", which reads ")) };
        let message = format!("this {what} needs itself{way}");
        let mut diagnostic = Diagnostic::error(Code::ValueCycle, cycle[0].at, message)
            .help("break the cycle by giving one of its parts a value of its own");
        for call in cycle[1..].iter().take(MOST_CYCLE_LABELS) {
            diagnostic = diagnostic.label(call.at, "it is needed here");
        }
        self.report(scope, diagnostic);
    }

    fn run(&mut self, scope: Scope, call: &Call) -> (Outcome, Option<Rc<Note>>) {
        let (outer, was_veiled) = (std::mem::take(&mut self.note), std::mem::take(&mut self.frame.is_veiled));
        let outcome = self.outcome(|this| {
            if !this.spend(work::CALL, call.at) {
                return Value::Invalid;
            }
            this.labelled(Some(call), |this| {
                this.dispatch(scope, call).and_then(|value| this.bounded(value)).unwrap_or_else(|problem| {
                    this.report_in_call(scope, call, problem);
                    Value::Invalid
                })
            })
        });
        self.frame.is_veiled = was_veiled;
        self.index_value(scope, call.at, &outcome);
        let note = std::mem::replace(&mut self.note, outer);
        (outcome, (note.head.is_some() || !note.awaited.is_empty() || !note.shared.is_empty()).then(|| Rc::new(note)))
    }

    fn bounded(&self, value: Value) -> Result<Value, Problem> {
        self.session.limits.check(Limit::ValueSize, value.size())?;
        self.session.limits.check(Limit::Depth, value.depth().into())?;
        Ok(value)
    }

    fn dispatch(&mut self, scope: Scope, call: &Call) -> Result<Value, Problem> {
        match call.op {
            Op::If => return self.choose(scope, &call.args),
            Op::And => return self.connect(scope, &call.args, false),
            Op::Or => return self.connect(scope, &call.args, true),
            Op::Tosca(ToscaFn::Not) if self.setting.language == Language::Hot && call.args.len() == 1 => {
                return self.negate(scope, &call.args[0]);
            }
            _ => {}
        }
        let Some(args) = self.eval_items(scope, &call.args) else { return Ok(Value::UNKNOWN) };
        let result = match &call.op {
            Op::Tosca(_) | Op::Heat(_) | Op::Yaql => self
                .compute(call, &args)
                .map(|computed| self.with_call_cases(&call.op, &args, computed, |this, args| this.compute(call, args))),
            Op::Custom(name) => self.custom(scope, name, &args),
            Op::Fault => fault(&args),
            Op::Withheld => Ok(self.withheld(scope.instance, call.at)),
            _ => self.look_up(scope, call, &args),
        };
        if result.as_ref().is_ok_and(Value::is_known) && !args.iter().all(Value::is_known) {
            call.args.iter().for_each(|arg| self.drop_result(scope, arg));
        }
        result.map_err(|problem| if self.reads.has_secret { maskable(problem, call, &args) } else { problem })
    }
}

/// What a lookup reads, in backticks, as far as it is written out.
fn name_read_by(call: &Call) -> Option<String> {
    let is_lookup = matches!(call.op, Op::GetProperty | Op::GetPropertyByPath | Op::GetInput | Op::Condition);
    let steps = Vec::from_iter(call.args.iter().map_while(Expr::as_const).map(Value::to_string));
    (is_lookup && !steps.is_empty()).then(|| format!("`{}`", steps.join(".")))
}

/// Masking goes by backticks, which yaql's reasons do without and a secret's own would confuse.
fn maskable(problem: Problem, call: &Call, args: &[Value]) -> Problem {
    let code = problem.diagnostic.code;
    if code == Code::LimitExceeded || (call.op != Op::Yaql && args.iter().all(|arg| !arg.to_string().contains('`'))) {
        return problem;
    }
    let Problem { diagnostic, .. } = Problem::new(code, "this call fails on a secret, so the reason is not shown");
    Problem { diagnostic, public: String::new(), ..problem }
}

/// Without arguments, it stands for a fault that is recorded elsewhere.
fn fault(args: &[Value]) -> Result<Value, Problem> {
    let word = |index: usize| args.get(index).and_then(Value::as_str);
    let Some(message) = word(1) else { return Ok(Value::Invalid) };
    let code = word(0).and_then(Code::named).unwrap_or(Code::BadIr);
    Err(Problem::new(code, message).help_if(word(2).map(str::to_owned)))
}
