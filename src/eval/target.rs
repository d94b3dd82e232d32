//! Checks what only values can tell of a requirement's target: its filter, its instances and its capacity.
//!
//! A service that fails these is well-formed, though it cannot be deployed as it stands. So they warn, unless a
//! mandatory relationship has no instance at all to end at.

use super::scope::{NodeId, Owner, Scope, Target};
use super::{Evaluator, functions};
use crate::base::diag::{Code, Diagnostic};
use crate::base::value::{Text, Value};
use crate::ir::{Expr, Requirement, Slot, ToscaFn};

impl Evaluator<'_, '_> {
    /// What remains of the filter of a requirement that names its target: its verdict, once there is one.
    pub(super) fn verify_filter(&mut self, source: NodeId, index: u32, target: Target, filter: &Slot) -> Slot {
        let fits = match self.verdict(source, index, target, filter) {
            Value::Unknown(_) => return filter.clone(),
            verdict => verdict.as_bool() == Some(true),
        };
        if !fits {
            let message =
                format!("`{}` does not pass the `node_filter`", self.node_name(source.instance.node(target.node)));
            let unfit = Diagnostic::warning(Code::UnfitTarget, self[source].requirements[index as usize].at, message);
            self.report(source.scope(), unfit.label(filter.at, "the filter is here").help("name another target"));
        }
        Slot::untyped(Expr::constant(fits), filter.at)
    }

    /// TOSCA 2.0 §8.5 and §14.1.
    pub(super) fn check_instances(&mut self, source: NodeId, index: u32, requirement: &Requirement, target: Target) {
        let node = source.instance.node(target.node);
        if self.instances_of(node).as_int() != Some(0) {
            let scope = source.instance.scope(Owner::Relationship(source.index, index));
            return self.check_index(scope, requirement, target);
        }
        let counts = [self.instances_of(source), self.relationships_of(source.scope(), requirement)];
        if requirement.optional || !counts.iter().all(|count| count.as_int().is_some_and(i64::is_positive)) {
            return;
        }
        let (name, source_name) = (self.node_name(node), self.node_name(source));
        let message = format!("`{name}` has no instance, but `{source_name}` needs one for `{}`", requirement.name);
        let error = Diagnostic::error(Code::UnfitTarget, requirement.at, message)
            .label(self[node].at, "its count is 0")
            .help("raise that count, or make the requirement optional");
        self.report(source.scope(), error);
    }

    /// `scope` is that of the requirement's relationship.
    fn check_index(&mut self, scope: Scope, requirement: &Requirement, target: Target) {
        let Some(index) = &requirement.node_index else { return };
        let target = scope.instance.node(target.node);
        let chosen = self.eval(scope, &index.expr).as_int();
        if chosen.zip(self.instances_of(target).as_int()).is_some_and(|(chosen, count)| (0..=chosen).contains(&count)) {
            let message = format!("`{}` has no instance with this index", self.node_name(target));
            let beyond = Diagnostic::warning(Code::UnfitTarget, requirement.at, message);
            self.report(scope, beyond.help("an index counts from 0, and stays below the node's `count`"));
        }
    }

    /// TOSCA 2.0 §8.5.5. The instances of a counted target are taken as one pool, so a warning is never false.
    pub(super) fn allocate(&mut self, source: NodeId, index: u32, requirement: &Requirement, target: Target) {
        let scope = source.instance.scope(Owner::Relationship(source.index, index));
        for (name, amount) in &requirement.allocation {
            let left = self.left_after(scope, source, requirement, (target, name), amount);
            let is_short = self.calculate(ToscaFn::LessThan, [left.clone(), Value::Int(0)]) == Value::Bool(true);
            if is_short {
                let node = self.node_name(source.instance.node(target.node));
                let message = format!("the requirements allocate more `{name}` than `{node}` has");
                let short = Diagnostic::warning(Code::UnfitTarget, requirement.at, message);
                self.report(scope, short.help("allocate less, or raise that property of its capability"));
            }
            let left = if is_short { Value::Invalid } else { left };
            self[source.instance].matcher.capacities.insert((target, name.clone()), left);
        }
    }

    fn left_after(
        &mut self,
        scope: Scope,
        source: NodeId,
        requirement: &Requirement,
        (target, name): (Target, &Text),
        amount: &Slot,
    ) -> Value {
        let (_, capacity) = self.property_by_path(scope, &["CAPABILITY".into(), name.into()], amount.at);
        let offered = self.instances_of(source.instance.node(target.node));
        let before = self[source.instance].matcher.capacities.get(&(target, name.clone())).cloned();
        let before = before.unwrap_or_else(|| self.calculate(ToscaFn::Product, [capacity.clone(), offered]));
        // Adding to none of the capacity reads `2 GB` in its units.
        let (none, amount) =
            (self.calculate(ToscaFn::Product, [capacity, Value::Int(0)]), self.eval(scope, &amount.expr));
        let mut taken = self.calculate(ToscaFn::Sum, [none, amount]);
        for times in [self.instances_of(source), self.relationships_of(source.scope(), requirement)] {
            taken = self.calculate(ToscaFn::Product, [taken, times]);
        }
        self.calculate(ToscaFn::Difference, [before, taken])
    }

    pub(super) fn instances_of(&mut self, node: NodeId) -> Value {
        self[node].count.clone().map_or(Value::Int(1), |count| self.eval(node.scope(), &count.expr))
    }

    /// How many relationships a requirement makes. `source` is its node, or one instance of that.
    pub(super) fn relationships_of(&mut self, source: Scope, requirement: &Requirement) -> Value {
        requirement.count.as_ref().map_or(Value::Int(1), |count| self.afresh(|this| this.eval(source, &count.expr)))
    }

    /// Invalid for operands that do not fit, such as a capacity that is not set.
    fn calculate(&mut self, function: ToscaFn, operands: [Value; 2]) -> Value {
        functions::tosca::apply(&function, &operands, &mut self.context).unwrap_or(Value::Invalid)
    }
}
