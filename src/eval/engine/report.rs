//! Gives problems their place, their trail and their weight, and keeps secrets out of them.

use rustc_hash::FxHashSet;

use super::memo::place;
use super::scope::{InstanceId, Owner, Scope};
use super::{Evaluator, control};
use crate::base::diag::{Code, Diagnostic, Problem, Severity, message, nested_in};
use crate::base::sort;
use crate::base::source::Span;
use crate::base::value::Value;
use crate::eval::place::descend;
use crate::ir::{Call, Expr, Op, Slot};
use crate::syntax::yaml;
use crate::syntax::yaml::Shape;

#[derive(Default)]
pub struct Reporter {
    /// The calls in rules that fail whatever is tested, which is reported once.
    faulty_rules: FxHashSet<Span>,
    faults_of_secrets: Vec<Diagnostic>,
}

impl Reporter {
    /// A second try may no longer see these, as it withholds more.
    pub fn into_faults_of_secrets(self) -> Vec<Diagnostic> {
        self.faults_of_secrets
    }
}

impl Evaluator<'_, '_> {
    pub fn report(&mut self, scope: Scope, mut diagnostic: Diagnostic) {
        if diagnostic.code == Code::LimitExceeded {
            diagnostic.trail = trail_to(self, scope.instance);
            return self.give_up(diagnostic);
        }
        // What a candidate cannot answer rules it out, and is nobody's fault.
        let is_trial =
            self[scope.instance].shadow || self.frame.is_veiled || matches!(scope.owner, Owner::Candidate(..));
        let is_forgiven = matches!(diagnostic.severity, Severity::Lenient(it) if self.session.habits.forgives(it));
        if is_trial || is_forgiven || self.budget.is_exhausted() {
            return;
        }
        if diagnostic.severity > Severity::Warning && is_tentative(self, scope) {
            (diagnostic.severity, diagnostic.is_tentative) = (Severity::Warning, true);
            let (at, cause) = doubt(self, scope);
            diagnostic.labels.push((at.unwrap_or(diagnostic.span), format!("only a warning while {cause}")));
        }
        diagnostic.trail = trail_to(self, scope.instance);
        if diagnostic.is_masked {
            self.reporter.faults_of_secrets.push(diagnostic.clone());
        }
        self.session.sink.push(diagnostic);
    }
}

/// Whether it is still open if the expression at hand will ever be used.
pub fn is_tentative(ev: &mut Evaluator, scope: Scope) -> bool {
    ev.frame.idle
        || scope.owner == Owner::Contingent
        || !ev.frame.guards.is_empty()
        || ev[scope.instance].tentative
        || scope.node().is_some_and(|node| control::enabled(ev, node).is_none())
}

/// What makes the expression at hand [tentative](is_tentative), and where that stands.
fn doubt(ev: &mut Evaluator, scope: Scope) -> (Option<Span>, &'static str) {
    const UNDECIDED: &str = "this condition is undecided";
    if ev.frame.idle {
        return (None, "nothing uses the condition");
    }
    if let Some(guard) = ev.frame.guards.last() {
        return (guard.as_call().map(|call| call.at), UNDECIDED);
    }
    let around: Vec<_> = scope.node().into_iter().chain(ev.instances.parents(scope.instance)).collect();
    let Some(node) = around.into_iter().find(|&node| control::enabled(ev, node).is_none()) else {
        return (None, "it is open whether this is used");
    };
    match &ev[node].condition {
        Some(condition) => (Some(condition.at), UNDECIDED),
        None => (ev[node.instance].parent.map(|group| ev[group].at), "this group may have no member"),
    }
}

fn trail_to(ev: &Evaluator, instance: InstanceId) -> Vec<(Span, String)> {
    ev.instances.parents(instance).map(|node| nested_in(ev[node].at, &ev.instances.step(node).to_string())).collect()
}

pub fn report_in_call(ev: &mut Evaluator, scope: Scope, call: &Call, mut problem: Problem) {
    match ev.frame.subject {
        _ if ev.frame.is_veiled => return,
        Some(_) if ev.reporter.faulty_rules.contains(&call.at) => return,
        None if scope.owner == Owner::Definition => drop(ev.reporter.faulty_rules.insert(call.at)),
        _ => {}
    }
    let blamed =
        problem.path.last().and_then(Value::as_int).and_then(|index| call.args.get(usize::try_from(index).ok()?));
    let mut origins = blamed.map(|arg| origins_in(ev, scope, arg)).unwrap_or_default();
    if origins.is_empty() {
        origins = call.args.iter().flat_map(|arg| origins_in(ev, scope, arg)).collect();
    }
    problem.diagnostic.labels.extend(origin_labels(origins));
    let argument = yaml_at(ev, call.at);
    // A lone argument is written without a list around it.
    if argument.is_some_and(|node| node.shape() != Shape::List) && problem.path.last() == Some(&Value::Int(0)) {
        problem.path.pop();
    }
    let span = argument.map_or(call.at, |node| descend(node, call.at, &problem.path, problem.shows_key()));
    let mut diagnostic = Diagnostic { span, ..*problem.diagnostic };
    ev.semantics.weigh(ev, scope, call, &mut diagnostic);
    ev.report(scope, if ev.trace.has_read_secret() && call.op != Op::Fault { diagnostic.masked() } else { diagnostic });
}

/// Reports what names values that the expression at hand has computed, and masks them if it has read a secret.
pub fn report_computed(ev: &mut Evaluator, scope: Scope, diagnostic: Diagnostic) {
    ev.report(scope, if ev.trace.has_read_secret() { diagnostic.masked() } else { diagnostic });
}

/// Reports a problem in the value that `source` has given, and that `subject` names.
pub fn report_in_value(
    ev: &mut Evaluator,
    scope: Scope,
    source: &Slot,
    subject: &str,
    problem: Problem,
    is_secret: bool,
) {
    let at = source.at;
    let origins = origins_in(ev, scope, part_at(&source.expr, &problem.path));
    let span = yaml_at(ev, at).map_or(at, |node| descend(node, at, &problem.path, problem.shows_key()));
    let mut diagnostic = Diagnostic { span, ..*problem.diagnostic };
    diagnostic.labels.extend(origin_labels(origins));
    if is_secret {
        diagnostic = diagnostic.masked();
    }
    diagnostic.message = message!("{subject}: {}", diagnostic.message);
    ev.report(scope, diagnostic);
}

/// Where the values were given that the calls in `expr` have read from outside the templates.
fn origins_in(ev: &Evaluator, scope: Scope, expr: &Expr) -> Vec<Span> {
    let own = expr.as_call().and_then(|call| ev.trace.place_of(ev.memo.answer(scope, place(call))?.origin));
    own.map_or_else(|| expr.parts().flat_map(|part| origins_in(ev, scope, part)).collect(), |at| vec![at])
}

fn yaml_at<'e>(ev: &'e Evaluator, span: Span) -> Option<yaml::Node<'e>> {
    ev.session.document(span.file)?.node_at(span)
}

/// The place of a part of the definition whose name stands at `name_at`. Without a source, that name's place.
pub fn place_in_definition(ev: &Evaluator, name_at: Span, path: &[Value], shows_key: bool) -> Span {
    let definition = yaml_at(ev, name_at).and_then(yaml::Node::following);
    definition.map_or(name_at, |definition| descend(definition, name_at, path, shows_key))
}

fn origin_labels(mut origins: Vec<Span>) -> impl Iterator<Item = (Span, String)> {
    const MOST: usize = 3;
    sort::ascending(&mut origins);
    origins.dedup();
    origins.into_iter().take(MOST).map(|at| (at, "it reads the value that is given here".to_owned()))
}

/// The part of an expression that a path leads to, innermost step first, or else the call that gives that part.
pub fn part_at<'e>(expr: &'e Expr, path: &[Value]) -> &'e Expr {
    let Some((step, rest)) = path.split_last() else { return expr };
    let part = match expr {
        Expr::List(items) => step.as_int().and_then(|index| items.get(usize::try_from(index).ok()?)),
        Expr::Map(entries) => entries.iter().find(|(key, _)| key.as_known() == Some(step)).map(|(_, part)| part),
        _ => None,
    };
    part.map_or(expr, |part| part_at(part, rest))
}
