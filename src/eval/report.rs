//! Gives problems their place, their trail and their weight, and keeps secrets out of them.

use super::Evaluator;
use super::problem::Problem;
use super::scope::{InstanceId, Owner, Scope};
use crate::base::diag::{Code, Diagnostic, Severity, nested_in};
use crate::base::source::Span;
use crate::base::value::Value;
use crate::ir::{Behaviour, Call, Expr, Node, Op, Slot};
use crate::syntax::yaml::{
    Shape, {self},
};

impl Evaluator<'_, '_> {
    pub(super) fn report(&mut self, scope: Scope, mut diagnostic: Diagnostic) {
        if diagnostic.code == Code::LimitExceeded {
            diagnostic.trail = self.trail(scope.instance);
            return self.give_up(diagnostic);
        }
        // What a candidate cannot answer rules it out, and is nobody's fault.
        let is_trial =
            self[scope.instance].shadow || self.frame.is_veiled || matches!(scope.owner, Owner::Candidate(..));
        if is_trial || self.exhausted {
            return;
        }
        if diagnostic.severity > Severity::Warning && self.is_tentative(scope) {
            diagnostic.severity = Severity::Warning;
            let (at, cause) = self.doubt(scope);
            diagnostic.labels.push((at.unwrap_or(diagnostic.span), format!("only a warning while {cause}")));
        }
        diagnostic.trail = self.trail(scope.instance);
        if diagnostic.is_masked {
            self.found.faults.push(diagnostic.clone());
        }
        self.session.sink.push(diagnostic);
    }

    /// Whether it is still open if the expression at hand will ever be used.
    pub(super) fn is_tentative(&mut self, scope: Scope) -> bool {
        self.frame.idle
            || scope.owner == Owner::Contingent
            || !self.frame.guards.is_empty()
            || self[scope.instance].tentative
            || scope.node().is_some_and(|node| self.enabled(node).is_none())
    }

    /// What makes the expression at hand [tentative](Self::is_tentative), and where that stands.
    fn doubt(&mut self, scope: Scope) -> (Option<Span>, &'static str) {
        const UNDECIDED: &str = "this condition is undecided";
        if self.frame.idle {
            return (None, "nothing uses the condition");
        }
        if let Some(guard) = self.frame.guards.last() {
            return (guard.as_call().map(|call| call.at), UNDECIDED);
        }
        let around: Vec<_> = scope.node().into_iter().chain(self.parents(scope.instance)).collect();
        let Some(node) = around.into_iter().find(|&node| self.enabled(node).is_none()) else {
            return (None, "it is open whether this is used");
        };
        match &self[node].condition {
            Some(condition) => (Some(condition.at), UNDECIDED),
            None => (self[node.instance].parent.map(|group| self[group].at), "this group may have no member"),
        }
    }

    fn trail(&self, instance: InstanceId) -> Vec<(Span, String)> {
        self.parents(instance).map(|node| nested_in(self[node].at, &self.node_name(node))).collect()
    }

    pub(super) fn report_in_call(&mut self, scope: Scope, call: &Call, mut problem: Problem) {
        match self.frame.subject {
            _ if self.frame.is_veiled => return,
            Some(_) if self.faulty_rules.contains(&call.at) => return,
            None if scope.owner == Owner::Definition => drop(self.faulty_rules.insert(call.at)),
            _ => {}
        }
        let blamed =
            problem.path.last().and_then(Value::as_int).and_then(|index| call.args.get(usize::try_from(index).ok()?));
        let mut origins = blamed.map(|arg| self.origins_in(scope, arg)).unwrap_or_default();
        if origins.is_empty() {
            origins = call.args.iter().flat_map(|arg| self.origins_in(scope, arg)).collect();
        }
        problem.diagnostic.labels.extend(origin_labels(origins));
        let argument = self.yaml_at(call.at);
        // A lone argument is written without a list around it.
        if argument.is_some_and(|node| node.shape() != Shape::List) && problem.path.last() == Some(&Value::Int(0)) {
            problem.path.pop();
        }
        let span = argument.map_or(call.at, |node| descend(node, call.at, &problem.path, problem.shows_key()));
        let mut diagnostic = Diagnostic { span, ..*problem.diagnostic };
        // Heat evaluates no property of `OS::Heat::None`, and looks only at the resources that they name.
        if scope
            .node()
            .is_some_and(|node| self[node].behaviour == Behaviour::None && is_in_properties(&self[node], call))
            && !matches!(diagnostic.code, Code::UnknownNode | Code::DisabledNode | Code::LimitExceeded)
        {
            diagnostic.severity = diagnostic.severity.min(Severity::Lenient);
        }
        self.report(
            scope,
            if self.reads.has_secret && call.op != Op::Fault { diagnostic.masked(&problem.public) } else { diagnostic },
        );
    }

    /// Reports a problem in the value that `source` has given, and that `subject` names.
    pub(super) fn report_in_value(
        &mut self,
        scope: Scope,
        source: &Slot,
        subject: &str,
        problem: Problem,
        tainted: bool,
    ) {
        let at = source.at;
        let origins = self.origins_in(scope, part_at(&source.expr, &problem.path));
        let span = self.yaml_at(at).map_or(at, |node| descend(node, at, &problem.path, problem.shows_key()));
        let mut diagnostic = Diagnostic { span, ..*problem.diagnostic };
        diagnostic.labels.extend(origin_labels(origins));
        if tainted {
            diagnostic = diagnostic.masked(&problem.public);
        }
        diagnostic.message = format!("{subject}: {}", diagnostic.message);
        self.report(scope, diagnostic);
    }

    /// Where the values were given that the calls in `expr` have read from outside the templates.
    fn origins_in(&self, scope: Scope, expr: &Expr) -> Vec<Span> {
        let own = match expr {
            Expr::Call(call) => self.remembered(scope, call).and_then(|outcome| self.place_of(outcome.origin)),
            _ => None,
        };
        own.map_or_else(|| expr.parts().flat_map(|part| self.origins_in(scope, part)).collect(), |at| vec![at])
    }

    fn yaml_at(&self, span: Span) -> Option<yaml::Node<'_>> {
        self.session.document(span.file)?.node_at(span)
    }

    /// The place of a part of the definition whose name stands at `name_at`. Without a source, that name's place.
    pub(super) fn place_in_definition(&self, name_at: Span, path: &[Value], shows_key: bool) -> Span {
        let definition = self.yaml_at(name_at).and_then(yaml::Node::following);
        definition.map_or(name_at, |definition| descend(definition, name_at, path, shows_key))
    }
}

/// Whether a call of a HOT resource stands in its properties, and not under one of its other keynames.
fn is_in_properties(node: &Node, call: &Call) -> bool {
    fn holds(expr: &Expr, call: &Call) -> bool {
        expr.as_call().is_some_and(|it| std::ptr::eq(it, call)) || expr.parts().any(|part| holds(part, call))
    }
    let others = [&node.metadata, &node.update_policy, &node.deletion_policy, &node.external_id];
    !others.into_iter().flatten().any(|slot| holds(&slot.expr, call))
}

/// Follows a path, innermost step first as in a [`Problem`], as far as the source spells it out.
pub(super) fn descend(mut node: yaml::Node<'_>, mut span: Span, path: &[Value], shows_key: bool) -> Span {
    for (remaining, step) in path.iter().enumerate().rev() {
        let index = step.as_int().and_then(|index| usize::try_from(index).ok());
        let (key, part) = match (index.and_then(|index| node.items().nth(index)), node.entry(&step.to_string())) {
            (Some(item), _) => (item, item),
            (None, Some(entry)) => entry,
            (None, None) => break,
        };
        (node, span) = (part, if remaining == 0 && shows_key { key.span() } else { part.span() });
    }
    span
}

fn origin_labels(mut origins: Vec<Span>) -> impl Iterator<Item = (Span, String)> {
    const MOST: usize = 3;
    origins.sort();
    origins.dedup();
    origins.into_iter().take(MOST).map(|at| (at, "it reads the value that is given here".to_owned()))
}

/// The part of an expression that a path leads to, innermost step first, or else the call that gives that part.
pub(super) fn part_at<'e>(expr: &'e Expr, path: &[Value]) -> &'e Expr {
    let Some((step, rest)) = path.split_last() else { return expr };
    let part = match expr {
        Expr::List(items) => step.as_int().and_then(|index| items.get(usize::try_from(index).ok()?)),
        Expr::Map(entries) => entries.iter().find(|(key, _)| key.as_known() == Some(step)).map(|(_, part)| part),
        _ => None,
    };
    part.map_or(expr, |part| part_at(part, rest))
}
