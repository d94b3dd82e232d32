//! Evaluates expressions. Each call runs once in each scope, and meeting a running one is a cycle.

use std::rc::Rc;
use std::sync::Arc;

use super::ledger::Key;
use super::memo::{Progress, place};
use super::names::name_at;
use super::scope::{Owner, Scope};
use super::trace::Answer;
use super::{Evaluator, ahead, cases, compute, control, deferred, dropped, ledger, report, secrets, slot, waits};
use crate::base::diag::{Code, Diagnostic, Problem, message};
use crate::base::limits::Limit;
use crate::base::value::{Entries, Fact, Kind, Text, Value};
use crate::base::work;
use crate::functions::ToscaFn;
use crate::ir::{Call, Expr, Op};

/// A chain of references may be of any length, so the stack grows by this much whenever the red zone is all that is left.
const STACK_SEGMENT: usize = 16 << 20;

const STACK_RED_ZONE: usize = 2 << 20;

const MOST_CYCLE_LABELS: usize = 5;

/// What a lookup found out that its value does not show.
#[derive(Clone, Default)]
pub struct Note {
    /// The node that the first so many arguments stand for, as `SELF` or `HOST` does.
    pub head: Option<(usize, Text)>,
    pub awaited: Vec<Fact>,
    /// Further awaited facts, in lists that other calls hold too.
    pub shared: Vec<Rc<[Fact]>>,
}

impl Evaluator<'_, '_> {
    pub fn eval(&mut self, scope: Scope, expr: &Expr) -> Value {
        match expr {
            _ if self.budget.is_exhausted() => Value::Invalid,
            Expr::Const(value) => value.clone(),
            Expr::Secret(value) => self.read(Answer::plain(Value::clone(value)).into_secret()),
            Expr::List(items) => waits::labelled(self, None, |ev| {
                eval_items(ev, scope, items).map_or(Value::unknown(Kind::List), Value::from)
            }),
            Expr::Map(entries) => waits::labelled(self, None, |ev| {
                let value = eval_map(ev, scope, entries);
                cases::with_map_cases(ev, scope, entries, value)
            }),
            Expr::Call(call) => {
                let (answer, _) = self.eval_call(scope, call);
                self.read(answer)
            }
        }
    }

    pub fn eval_call(&mut self, scope: Scope, call: &Arc<Call>) -> (Answer, Option<Rc<Note>>) {
        // A rule runs once for each value, and a filter once for each pair of nodes. Neither can reach itself.
        // Nor can what reads a workflow's inputs, which runs once for each call of the workflow.
        let is_passing = self.frame.subject.is_some() || self.frame.arguments.is_some();
        if is_passing || matches!(scope.owner, Owner::Candidate(..)) {
            return run(self, scope, call);
        }
        let key = || Key::Call(scope, place(&**call));
        ledger::recall(self, key);
        let entry = self.memo.entry(scope, place(&**call));
        match self.memo.progress(entry) {
            Progress::Done(answer, note) => (answer.clone(), note.clone()),
            &mut Progress::Running(depth) => (Answer::plain(meet_running(self, scope, depth)), None),
            progress @ (Progress::NotBegun | Progress::OnTheWay | Progress::Foreseen) => {
                let is_foreseen = matches!(progress, Progress::Foreseen);
                self.budget.owe(work::MEMO);
                self.memo.start(entry, call);
                let (answer, note) = stacker::maybe_grow(STACK_RED_ZONE, STACK_SEGMENT, || {
                    if !is_foreseen {
                        ahead::prepare(self, scope, call);
                    }
                    ledger::tracked(self, key, |ev| run(ev, scope, call))
                });
                self.memo.end(entry, answer.clone(), note.clone());
                (answer, note)
            }
        }
    }
}

/// Nothing while it is undecided which of them stay.
fn eval_items(ev: &mut Evaluator, scope: Scope, items: &[Expr]) -> Option<Vec<Value>> {
    ev.budget.owe(work::PART * items.len() as u64);
    let mut values = Vec::with_capacity(items.len());
    let mut decided = true;
    for item in items {
        let value = ev.eval(scope, item);
        waits::note_operand(ev, &value);
        match control::presence(ev, scope, item) {
            Some(true) => values.push(value),
            Some(false) => {}
            None => decided = false,
        }
    }
    decided.then_some(values)
}

fn eval_map(ev: &mut Evaluator, scope: Scope, entries: &[(Expr, Expr)]) -> Value {
    ev.budget.owe(4 * work::PART * entries.len() as u64);
    let mut map = Entries::with_capacity(entries.len());
    let mut instead = None;
    for (key_expr, value_expr) in entries {
        let (key, value) = (ev.eval(scope, key_expr), ev.eval(scope, value_expr));
        [&key, &value].into_iter().for_each(|part| waits::note_operand(ev, part));
        match control::presence(ev, scope, value_expr) {
            Some(false) => {}
            Some(true) if key.is_known() => {
                if let (first, Some(_)) = map.insert_full(key.clone(), value) {
                    report_equal_keys(ev, scope, &key, &entries[first].0, key_expr);
                    instead = Some(Value::Invalid);
                }
            }
            _ => instead = instead.or(Some(Value::unknown(Kind::Map))),
        }
    }
    instead.unwrap_or_else(|| map.into())
}

fn report_equal_keys(ev: &mut Evaluator, scope: Scope, key: &Value, first: &Expr, second: &Expr) {
    let mut places = [second, first].into_iter().filter_map(Expr::as_call).map(|call| call.at);
    let message = message!("two keys of this map both come out as {}", key);
    let mut diagnostic = Diagnostic::error(Code::DuplicateKey, places.next().unwrap_or_default(), message);
    diagnostic.labels.extend(places.map(|other| (other, "this is the other".to_owned())));
    report::report_computed(ev, scope, diagnostic);
}

/// A cycle that only a deployment meets leads through an attribute, which a report can still set.
fn meet_running(ev: &mut Evaluator, scope: Scope, depth: usize) -> Value {
    let Some(ledger) = &mut ev.ledger else {
        report_cycle(ev, scope, depth);
        return Value::Invalid;
    };
    ledger.circles += 1;
    Value::UNKNOWN
}

fn report_cycle(ev: &mut Evaluator, scope: Scope, depth: usize) {
    let cycle = ev.memo.running_from(depth);
    // A cycle through HOT resources is one of edges too, and is reported as that.
    if cycle.iter().any(|call| matches!(call.op, Op::GetAttr | Op::GetAttrThenSelect | Op::GetResource)) {
        return;
    }
    let what = if cycle.iter().any(|call| call.op == Op::Condition) { "condition" } else { "value" };
    let names = Vec::from_iter(cycle.iter().filter_map(|call| name_read_by(call)).take(MOST_CYCLE_LABELS));
    let way = if names.is_empty() { String::new() } else { format!(": it reads {}", names.join(", which reads ")) };
    let message = message!("this {what} needs itself{way}");
    let mut diagnostic = Diagnostic::error(Code::ValueCycle, cycle[0].at, message)
        .help("break the cycle by giving one of its parts a value of its own");
    for call in cycle[1..].iter().take(MOST_CYCLE_LABELS) {
        diagnostic = diagnostic.label(call.at, "it is needed here");
    }
    ev.report(scope, diagnostic);
}

fn run(ev: &mut Evaluator, scope: Scope, call: &Call) -> (Answer, Option<Rc<Note>>) {
    let (outer, was_veiled) = (std::mem::take(&mut ev.frame.note), std::mem::take(&mut ev.frame.is_veiled));
    let answer = ev.answer(|ev| {
        if !ev.spend(work::CALL, call.at) {
            return Value::Invalid;
        }
        waits::labelled(ev, Some(call), |ev| {
            dispatch(ev, scope, call).and_then(|value| bounded(ev, value)).unwrap_or_else(|problem| {
                report::report_in_call(ev, scope, call, problem);
                Value::Invalid
            })
        })
    });
    ev.frame.is_veiled = was_veiled;
    slot::index_value(ev, scope, call.at, &answer);
    // Only a call that stays has a use for it.
    let note = std::mem::replace(&mut ev.frame.note, outer).filter(|_| !answer.value.is_known());
    (answer, note)
}

fn bounded(ev: &Evaluator, value: Value) -> Result<Value, Problem> {
    ev.session.limits.check(Limit::ValueSize, value.size())?;
    ev.session.limits.check(Limit::Depth, value.depth().into())?;
    Ok(value)
}

fn dispatch(ev: &mut Evaluator, scope: Scope, call: &Call) -> Result<Value, Problem> {
    match call.op {
        Op::If => return control::choose(ev, scope, &call.args),
        Op::And => return control::connect(ev, scope, &call.args, false),
        Op::Or => return control::connect(ev, scope, &call.args, true),
        Op::Tosca(ToscaFn::Not) if ev.semantics.negates_conditions() && call.args.len() == 1 => {
            return control::negate(ev, scope, &call.args[0]);
        }
        _ => {}
    }
    let Some(args) = eval_items(ev, scope, &call.args) else { return Ok(Value::UNKNOWN) };
    let result = match &call.op {
        Op::Tosca(_) | Op::Heat(_) => compute::compute(ev, call, &args).map(|computed| {
            cases::with_call_cases(ev, &call.op, &args, computed, |ev, args| compute::compute(ev, call, args))
        }),
        Op::Fault => fault(&args),
        Op::Withheld => Ok(secrets::withheld(ev, scope.instance, call.at)),
        Op::Value | Op::Custom(_) => ev.semantics.look_up(ev, scope, call, &args),
        _ if scope.owner == Owner::Definition => Ok(Value::UNKNOWN),
        Op::Condition => match name_at(&args, 0, "a condition") {
            Ok(Some(name)) => control::condition(ev, scope, name),
            other => {
                waits::note_unreached(ev);
                other.map(|_| Value::unknown(Kind::Boolean))
            }
        },
        _ => ev.semantics.look_up(ev, scope, call, &args),
    };
    if result.as_ref().is_ok_and(Value::is_known) && !args.iter().all(Value::is_known) {
        call.args.iter().for_each(|arg| dropped::drop_result(ev, scope, arg));
    }
    result.map(|value| deferred::defer(ev, call, &args, value))
}

/// What a lookup reads, in backticks, as far as it is written out.
fn name_read_by(call: &Call) -> Option<String> {
    let is_lookup = matches!(call.op, Op::GetProperty | Op::GetPropertyByPath | Op::GetInput | Op::Condition);
    let steps = Vec::from_iter(call.args.iter().map_while(Expr::as_const).map(Value::to_string));
    (is_lookup && !steps.is_empty()).then(|| format!("`{}`", steps.join(".")))
}

/// Without arguments, it stands for a fault that is recorded elsewhere.
fn fault(args: &[Value]) -> Result<Value, Problem> {
    let word = |index: usize| args.get(index).and_then(Value::as_str);
    let Some(message) = word(1) else { return Ok(Value::Invalid) };
    let code = word(0).and_then(Code::named).unwrap_or(Code::BadIr);
    Err(Problem::new(code, message.to_owned()).help_if(word(2).map(str::to_owned)))
}
