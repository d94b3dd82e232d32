//! Conditions, and the calls that choose what to evaluate.
//!
//! Both branches of an undecided `if` are evaluated, each under a guard: its faults only warn, and its references give
//! edges that rest on the guard.

use super::Evaluator;
use super::problem::Problem;
use super::scope::{InstanceId, NodeId, NodeIndex, Owner, Scope};
use crate::base::diag::{Code, Diagnostic};
use crate::base::value::{Kind, Value};
use crate::ir::{Expr, Language, Op, Slot, ToscaFn};

impl Evaluator<'_, '_> {
    pub(super) fn choose(&mut self, scope: Scope, args: &[Expr]) -> Result<Value, Problem> {
        let [condition, branches @ ..] = args else { return Err(Problem::argument("`if` needs a condition")) };
        let branch = |this: &mut Self, truth: bool| {
            branches.get(usize::from(!truth)).map_or(Value::Null, |branch| this.eval(scope, branch))
        };
        if let Some(truth) = self.truth(scope, condition).map_err(|problem| problem.at_index(0))? {
            return Ok(branch(self, truth));
        }
        for truth in [true, false] {
            self.guarded(scope, condition, truth, |this| branch(this, truth));
        }
        Ok(Value::UNKNOWN)
    }

    /// Runs `work` as it would run if an undecided condition came out as `truth`.
    pub(super) fn guarded<T>(
        &mut self,
        scope: Scope,
        condition: &Expr,
        truth: bool,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let guard = self.choosing(|this| this.residual(scope, condition));
        self.frame.guards.push(if truth { guard } else { negation(guard) });
        let result = work(self);
        self.frame.guards.pop();
        result
    }

    /// `and` and `or`: the first argument that is `decisive` settles it. One behind an undecided argument may be spared,
    /// so it runs under a guard.
    pub(super) fn connect(&mut self, scope: Scope, args: &[Expr], decisive: bool) -> Result<Value, Problem> {
        let is_hot = self.setting.language == Language::Hot;
        // Heat evaluates every argument, and spares only the conditions that they name.
        let is_eager = |arg: &&Expr| is_hot && arg.as_call().is_some_and(|call| call.op != Op::Condition);
        args.iter().filter(is_eager).for_each(|arg| drop(self.eval_untainted(scope, arg)));
        let outer = self.frame.guards.len();
        let mut undecided = Vec::new();
        let result = self.first_decisive(scope, args, decisive, &mut undecided);
        if result.as_ref().is_ok_and(Value::is_known) {
            for (guards, arg) in undecided.into_iter().rev().filter(|_| !is_hot) {
                self.frame.guards.truncate(guards);
                self.drop_result(scope, arg);
            }
            self.frame.guards.truncate(outer);
            args.iter().filter(is_eager).for_each(|arg| self.drop_result(scope, arg));
        }
        self.frame.guards.truncate(outer);
        result
    }

    /// Leaves a guard for each undecided argument, and lists those with the number of guards that each ran under.
    fn first_decisive<'e>(
        &mut self,
        scope: Scope,
        args: &'e [Expr],
        decisive: bool,
        undecided: &mut Vec<(usize, &'e Expr)>,
    ) -> Result<Value, Problem> {
        let outer = self.frame.guards.len();
        for (index, arg) in args.iter().enumerate() {
            let truth = match self.truth(scope, arg) {
                Ok(truth) => truth,
                Err(problem) if self.frame.guards.len() == outer => return Err(problem.at_index(index)),
                Err(problem) => {
                    let places = std::iter::once(arg).chain(self.frame.guards.last());
                    let span = places.filter_map(Expr::as_call).map(|call| call.at).next().unwrap_or_default();
                    self.report(scope, Diagnostic { span, ..*problem.diagnostic });
                    return Ok(Value::unknown(Kind::Boolean));
                }
            };
            match truth {
                Some(truth) if truth == decisive => return Ok(decisive.into()),
                Some(_) => {}
                None if matches!(self.eval_untainted(scope, arg), Value::Invalid) => return Ok(Value::Invalid),
                None => {
                    undecided.push((self.frame.guards.len(), arg));
                    // A definition's faults hold whatever is tested, and a candidate has none.
                    if index + 1 < args.len() && !matches!(scope.owner, Owner::Definition | Owner::Candidate(..)) {
                        let guard = self.choosing(|this| this.residual(scope, arg));
                        self.frame.guards.push(if decisive { negation(guard) } else { guard });
                    }
                }
            }
        }
        Ok(if undecided.is_empty() { Value::Bool(!decisive) } else { Value::unknown(Kind::Boolean) })
    }

    /// HOT's `not`, whose argument may give the name of a condition.
    pub(super) fn negate(&mut self, scope: Scope, condition: &Expr) -> Result<Value, Problem> {
        let truth = self.truth(scope, condition).map_err(|problem| problem.at_index(0))?;
        Ok(truth.map_or(Value::unknown(Kind::Boolean), |truth| (!truth).into()))
    }

    /// What a secret only chooses does not derive from it.
    fn eval_untainted(&mut self, scope: Scope, condition: &Expr) -> Value {
        self.choosing(|this| this.eval(scope, condition))
    }

    /// Nothing while it is undecided.
    fn truth(&mut self, scope: Scope, condition: &Expr) -> Result<Option<bool>, Problem> {
        match self.eval_untainted(scope, condition) {
            Value::Bool(truth) => Ok(Some(truth)),
            // A test that a candidate cannot answer fails, and does not wait.
            Value::Invalid if matches!(scope.owner, Owner::Candidate(..)) => Ok(Some(false)),
            value if value.is_opaque() && matches!(value.kind(), Kind::Any | Kind::Boolean) => Ok(None),
            Value::Null if self.uses_condition(scope.instance, condition) => Ok(Some(true)),
            Value::Str(text) if text.is_empty() && self.setting.language == Language::Hot => {
                Err(Problem::new(Code::TypeMismatch, "a condition must be true or false, but this is empty text")
                    .help("`get_param` gives that for a path that leads nowhere; compare it with `equals`"))
            }
            name if name.kind() == Kind::String
                && !self[scope.instance].unit.conditions.is_empty()
                && self.uses_condition(scope.instance, condition) =>
            {
                name.as_str().map_or(Ok(None), |name| Ok(self.condition(scope, name)?.as_bool()))
            }
            other => {
                let message = format!("a condition must be true or false, but this is {}", other.kind().described());
                Err(Problem::new(Code::TypeMismatch, message))
            }
        }
    }

    /// Whether HOT uses a condition here, and does not define one. A string then names one, and null is true.
    fn uses_condition(&self, instance: InstanceId, expr: &Expr) -> bool {
        let mut definitions = self[instance].unit.conditions.values();
        self.setting.language == Language::Hot && !definitions.any(|definition| std::ptr::eq(&definition.expr, expr))
    }

    /// Whether an entry stays in its list or map, which a two-argument `if` decides. Nothing while that is open.
    pub(super) fn presence(&mut self, scope: Scope, entry: &Expr) -> Option<bool> {
        let Some(call) = entry.as_call() else { return Some(true) };
        match (&call.op, &call.args[..]) {
            (Op::If, [condition, branches @ ..]) if may_vanish(entry) => {
                let truth = self.truth(scope, condition).ok().flatten()?;
                branches.get(usize::from(!truth)).map_or(Some(false), |branch| self.presence(scope, branch))
            }
            // A `ResourceGroup` passes no null to its members.
            (Op::MemberIndex, _) => Some(!self.eval_untainted(scope, entry).is_null()),
            _ => Some(true),
        }
    }

    /// The branch that a decided `if` takes.
    pub(super) fn taken<'e>(&mut self, scope: Scope, args: &'e [Expr]) -> Option<&'e Expr> {
        let truth = self.truth(scope, args.first()?).ok().flatten()?;
        args.get(if truth { 1 } else { 2 })
    }

    pub(super) fn condition(&mut self, scope: Scope, name: &str) -> Result<Value, Problem> {
        let unit = self.unit(scope.instance);
        let Some(slot) = unit.conditions.get(name) else {
            let problem = Problem::new(Code::UnknownCondition, format!("no condition is named `{name}`"))
                .help("declare it under `conditions`");
            return Err(problem.help_if(self.session.sink.suggest(name, unit.conditions.keys())));
        };
        let is_contingent = !self.frame.idle && !self[scope.instance].tentative && self.is_tentative(scope);
        let scope = scope.instance.scope(if is_contingent { Owner::Contingent } else { Owner::Unit });
        Ok(self.decide_in(scope, slot).map_or(Value::unknown(Kind::Boolean), Value::Bool))
    }

    /// The truth of the condition of a node or an output.
    pub(super) fn decide(&mut self, instance: InstanceId, condition: &Slot) -> Option<bool> {
        self.decide_in(instance.scope(Owner::Unit), condition)
    }

    fn decide_in(&mut self, scope: Scope, condition: &Slot) -> Option<bool> {
        let idle = self.frame.idle;
        self.afresh(|this| {
            this.frame.idle = idle;
            this.truth(scope, &condition.expr).unwrap_or_else(|problem| {
                this.report(scope, Diagnostic { span: condition.at, ..*problem.diagnostic });
                None
            })
        })
    }

    /// Whether a node is part of its unit. Nothing while that is undecided.
    pub(super) fn enabled(&mut self, node: NodeId) -> Option<bool> {
        if node.index == NodeIndex::PROTOTYPE {
            return None;
        }
        match self[node].condition.clone() {
            Some(condition) => self.decide(node.instance, &condition),
            None => Some(true),
        }
    }
}

fn may_vanish(entry: &Expr) -> bool {
    entry
        .as_call()
        .is_some_and(|call| call.op == Op::If && (call.args.len() < 3 || call.args[1..].iter().any(may_vanish)))
}

pub(super) fn negation(condition: Expr) -> Expr {
    let at = condition.as_call().map(|call| call.at).unwrap_or_default();
    Expr::typed_call(ToscaFn::Not.into(), vec![condition], at, Kind::Boolean)
}
