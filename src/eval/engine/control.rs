//! Conditions, and the calls that choose what to evaluate.
//!
//! Both branches of an undecided `if` are evaluated, each under a guard: its faults only warn, and its references give
//! edges that rest on the guard.

use super::scope::{InstanceId, NodeId, NodeIndex, Owner, Scope};
use super::{Evaluator, dropped, fold, report, waits};
use crate::base::diag::{Code, Diagnostic, Problem, message};
use crate::base::value::{Kind, Value};
use crate::functions::ToscaFn;
use crate::ir::{Expr, Op, Slot};

pub fn choose(ev: &mut Evaluator, scope: Scope, args: &[Expr]) -> Result<Value, Problem> {
    let [condition, branches @ ..] = args else { return Err(Problem::argument("`if` needs a condition")) };
    let branch = |ev: &mut Evaluator, truth: bool| {
        branches.get(usize::from(!truth)).map_or(Value::Null, |branch| ev.eval(scope, branch))
    };
    if let Some(truth) = truth_of(ev, scope, condition).map_err(|problem| problem.at_index(0))? {
        return Ok(branch(ev, truth));
    }
    for truth in [true, false] {
        let value = guarded(ev, scope, condition, truth, |ev| branch(ev, truth));
        waits::note_operand(ev, &value);
    }
    Ok(Value::UNKNOWN)
}

/// Runs `work` as it would run if an undecided condition came out as `truth`.
pub fn guarded<T>(
    ev: &mut Evaluator,
    scope: Scope,
    condition: &Expr,
    truth: bool,
    work: impl FnOnce(&mut Evaluator) -> T,
) -> T {
    push_guard(ev, scope, condition, truth);
    let result = work(ev);
    ev.frame.guards.pop();
    result
}

pub fn push_guard(ev: &mut Evaluator, scope: Scope, condition: &Expr, truth: bool) {
    let guard = ev.choosing(|ev| fold::remainder(ev, scope, condition));
    ev.frame.guards.push(if truth { guard } else { negation(guard) });
}

/// `and` and `or`: the first argument that is `decisive` settles it. One behind an undecided argument may be spared,
/// so it runs under a guard.
pub fn connect(ev: &mut Evaluator, scope: Scope, args: &[Expr], decisive: bool) -> Result<Value, Problem> {
    let (semantics, is_assertion) = (ev.semantics, ev.frame.is_assertion);
    let is_eager = |arg: &&Expr| !is_assertion && semantics.is_eager(arg);
    args.iter().filter(is_eager).for_each(|arg| drop(eval_choice(ev, scope, arg)));
    let outer = ev.frame.guards.len();
    let mut undecided = Vec::new();
    let result = first_decisive(ev, scope, args, decisive, &mut undecided);
    if result.as_ref().is_ok_and(Value::is_known) {
        for (guards, arg) in undecided.into_iter().rev().filter(|(_, arg)| !is_eager(arg)) {
            ev.frame.guards.truncate(guards);
            dropped::drop_result(ev, scope, arg);
        }
        ev.frame.guards.truncate(outer);
        args.iter().filter(is_eager).for_each(|arg| dropped::drop_result(ev, scope, arg));
    }
    ev.frame.guards.truncate(outer);
    result
}

/// Leaves a guard for each undecided argument, and lists those with the number of guards that each ran under.
fn first_decisive<'e>(
    ev: &mut Evaluator,
    scope: Scope,
    args: &'e [Expr],
    decisive: bool,
    undecided: &mut Vec<(usize, &'e Expr)>,
) -> Result<Value, Problem> {
    let outer = ev.frame.guards.len();
    for (index, arg) in args.iter().enumerate() {
        let truth = match truth_of(ev, scope, arg) {
            Ok(truth) => truth,
            Err(problem) if ev.frame.guards.len() == outer => return Err(problem.at_index(index)),
            Err(problem) => {
                let places = std::iter::once(arg).chain(ev.frame.guards.last());
                let span = places.filter_map(Expr::as_call).map(|call| call.at).next().unwrap_or_default();
                ev.report(scope, Diagnostic { span, ..*problem.diagnostic });
                return Ok(Value::unknown(Kind::Boolean));
            }
        };
        match truth {
            Some(truth) if truth == decisive => return Ok(decisive.into()),
            Some(_) => {}
            // Behind an undecided operand it may never be reached, and so is as open as that.
            None if undecided.is_empty() && matches!(eval_choice(ev, scope, arg), Value::Invalid) => {
                return Ok(Value::Invalid);
            }
            None => {
                undecided.push((ev.frame.guards.len(), arg));
                // A definition's faults hold whatever is tested, and a candidate has none.
                if index + 1 < args.len() && !matches!(scope.owner, Owner::Definition | Owner::Candidate(..)) {
                    push_guard(ev, scope, arg, !decisive);
                }
            }
        }
    }
    Ok(if undecided.is_empty() { Value::Bool(!decisive) } else { Value::unknown(Kind::Boolean) })
}

/// A `not` whose argument is a condition.
pub fn negate(ev: &mut Evaluator, scope: Scope, condition: &Expr) -> Result<Value, Problem> {
    let truth = truth_of(ev, scope, condition).map_err(|problem| problem.at_index(0))?;
    Ok(truth.map_or(Value::unknown(Kind::Boolean), |truth| (!truth).into()))
}

/// What a secret only chooses does not derive from it.
fn eval_choice(ev: &mut Evaluator, scope: Scope, condition: &Expr) -> Value {
    ev.choosing(|ev| ev.eval(scope, condition))
}

/// Nothing while it is undecided.
fn truth_of(ev: &mut Evaluator, scope: Scope, condition: &Expr) -> Result<Option<bool>, Problem> {
    match eval_choice(ev, scope, condition) {
        Value::Bool(truth) => Ok(Some(truth)),
        // A test that a candidate cannot answer fails, and does not wait.
        Value::Invalid if matches!(scope.owner, Owner::Candidate(..)) => Ok(Some(false)),
        value if value.is_opaque() && matches!(value.kind(), Kind::Any | Kind::Boolean) => Ok(None),
        other => ev.semantics.truth_of(ev, scope, condition, &other),
    }
}

/// Whether an entry stays in its list or map, which a two-argument `if` decides. Nothing while that is open.
pub fn presence(ev: &mut Evaluator, scope: Scope, entry: &Expr) -> Option<bool> {
    let Some(call) = entry.as_call() else { return Some(true) };
    match (&call.op, &call.args[..]) {
        (Op::If, [condition, branches @ ..]) if may_vanish(entry) => {
            let truth = truth_of(ev, scope, condition).ok().flatten()?;
            branches.get(usize::from(!truth)).map_or(Some(false), |branch| presence(ev, scope, branch))
        }
        // A `ResourceGroup` passes no null to its members.
        (Op::MemberIndex, _) => Some(!eval_choice(ev, scope, entry).is_null()),
        _ => Some(true),
    }
}

/// The branch that a decided `if` takes.
pub fn taken<'e>(ev: &mut Evaluator, scope: Scope, args: &'e [Expr]) -> Option<&'e Expr> {
    let truth = truth_of(ev, scope, args.first()?).ok().flatten()?;
    args.get(if truth { 1 } else { 2 })
}

pub fn condition(ev: &mut Evaluator, scope: Scope, name: &str) -> Result<Value, Problem> {
    let unit = ev.unit(scope.instance);
    let Some(slot) = unit.conditions.get(name) else {
        let problem = Problem::new(Code::UnknownCondition, message!("no condition is named {}", name))
            .help("declare it under `conditions`");
        return Err(problem.help_if(ev.session.sink.suggest(name, unit.conditions.keys())));
    };
    let is_contingent = !ev.frame.idle && !ev[scope.instance].tentative && report::is_tentative(ev, scope);
    let truth = if is_contingent {
        dropped::in_condition(ev, scope, name, |ev| decide_in(ev, scope.instance.scope(Owner::Contingent), slot))
    } else {
        decide(ev, scope.instance, slot)
    };
    Ok(truth.map_or(Value::unknown(Kind::Boolean), Value::Bool))
}

/// The truth of the condition of a node or an output.
pub fn decide(ev: &mut Evaluator, instance: InstanceId, condition: &Slot) -> Option<bool> {
    decide_in(ev, instance.scope(Owner::Unit), condition)
}

fn decide_in(ev: &mut Evaluator, scope: Scope, condition: &Slot) -> Option<bool> {
    let idle = ev.frame.idle;
    ev.afresh(|ev| {
        ev.frame.idle = idle;
        truth_of(ev, scope, &condition.expr).unwrap_or_else(|problem| {
            ev.report(scope, Diagnostic { span: condition.at, ..*problem.diagnostic });
            None
        })
    })
}

/// Whether a node is part of its unit. Nothing while that is undecided.
pub fn enabled(ev: &mut Evaluator, node: NodeId) -> Option<bool> {
    if node.index == NodeIndex::PROTOTYPE {
        return None;
    }
    match ev[node].condition.clone() {
        Some(condition) => decide(ev, node.instance, &condition),
        None => Some(true),
    }
}

fn may_vanish(entry: &Expr) -> bool {
    entry
        .as_call()
        .is_some_and(|call| call.op == Op::If && (call.args.len() < 3 || call.args[1..].iter().any(may_vanish)))
}

pub fn negation(condition: Expr) -> Expr {
    let at = condition.as_call().map(|call| call.at).unwrap_or_default();
    Expr::typed_call(ToscaFn::Not.into(), vec![condition], at, Kind::Boolean)
}

pub fn no_boolean(value: &Value) -> Problem {
    let kind = value.kind().described();
    Problem::new(Code::TypeMismatch, message!("a condition must be true or false, but this is {kind}"))
}
