//! What remains of a unit.

use rustc_hash::FxHashSet;

use crate::base::diag::{Diagnostic, Severity};
use crate::base::limits::Limit;
use crate::base::value::Value;
use crate::eval::Evaluator;
use crate::eval::scope::{InstanceId, NodeIndex, Owner, Scope};
use crate::eval::slot::Subject;
use crate::ir::{Assertion, Expr, Named, Output, Slot, Unit};

/// Maps each of the things in a name map, given its position and its name.
pub(super) fn each<T>(things: &Named<T>, mut map: impl FnMut(u32, &str, &T) -> T) -> Named<T> {
    (0..).zip(things).map(|(index, (name, thing))| (name.clone(), map(index, name, thing))).collect()
}

impl Evaluator<'_, '_> {
    pub(super) fn residual_unit(&mut self, instance: InstanceId) -> Unit {
        let unit = self.unit(instance);
        let scope = instance.scope(Owner::Unit);
        for check in &unit.checks {
            let before = self.session.sink.pushed();
            self.settle(instance.scope(Owner::Definition), &check.slot, Subject(&check.subject, ""));
            self.session.passed_checks.push(!self.exhausted && self.session.sink.pushed() == before);
        }
        let mut nodes = Named::with_capacity_and_hasher(unit.nodes.len(), Default::default());
        let mut left_out = unit.left_out.clone();
        for index in NodeIndex::all(&unit) {
            if self.enabled(instance.node(index)) == Some(false) {
                left_out.push(index.name(&unit));
            } else {
                nodes.insert(index.name(&unit), self.residual_node(instance.node(index)));
                self.within(Limit::OutputSize, self.kept.size, index.of(&unit).at);
            }
        }
        left_out.sort();
        let mut kept = Unit {
            left_out,
            description: self.kept_text(&unit.description),
            metadata: unit.metadata.clone(),
            repositories: unit.repositories.clone(),
            input_groups: unit.input_groups.clone(),
            substitution_mappings: unit.substitution_mappings.clone(),
            broken: unit.broken,
            member_patterns: unit.member_patterns.clone(),
            faults: self.report_faults(scope, &unit.faults),
            member: unit.member.as_ref().map(|_| Box::new(self.residual_node(instance.node(NodeIndex::PROTOTYPE)))),
            relationship_templates: each(&unit.relationship_templates, |index, _, template| {
                self.residual_relationship(instance.scope(Owner::RelationshipTemplate(index)), template)
            }),
            groups: each(&unit.groups, |index, _, group| {
                self.residual_group(instance.scope(Owner::Group(index)), group)
            }),
            policies: each(&unit.policies, |index, _, policy| {
                self.residual_policy(instance.scope(Owner::Policy(index)), policy)
            }),
            workflows: each(&unit.workflows, |_, _, workflow| self.residual_workflow(instance, workflow)),
            outputs: each(&unit.outputs, |_, name, output| self.residual_output(scope, name, output)),
            nodes,
            ..Unit::default()
        };
        self.revisit_dropped(instance);
        kept.edges = self.residual_edges(instance, &kept);
        kept.conditions = each(&unit.conditions, |_, _, condition| self.residual_named_condition(scope, condition));
        kept.inputs = self.residual_inputs(instance);
        kept.assertions = self.residual_assertions(scope, &unit.assertions);
        kept.dropped = self.residual_dropped(instance);
        if self.viewing.is_some() {
            self.show_graph(instance, &mut kept);
        }
        kept
    }

    /// Reports a front end's diagnostics, and gives the errors among them, which remain only if they do not count yet.
    pub(super) fn report_faults<'d>(
        &mut self,
        scope: Scope,
        faults: impl IntoIterator<Item = &'d Diagnostic>,
    ) -> Vec<Diagnostic> {
        let reported = faults.into_iter().inspect(|fault| self.report(scope, (*fault).clone()));
        reported.filter(|fault| fault.severity == Severity::Error).cloned().collect()
    }

    /// Heat does not evaluate a condition that nothing uses, so the faults of one that has not run yet only warn.
    fn residual_named_condition(&mut self, scope: Scope, condition: &Slot) -> Slot {
        self.frame.idle = true;
        let kept = self.residual_slot(scope, condition, Subject("the condition", ""));
        self.frame.idle = false;
        kept
    }

    fn residual_output(&mut self, scope: Scope, name: &str, output: &Output) -> Output {
        let value = |this: &mut Self| this.residual_slot(scope, &output.value, Subject("output", name));
        let (value, condition) = match output.condition.as_ref().map(|slot| (slot, self.decide(scope.instance, slot))) {
            None | Some((_, Some(true))) => (value(self), None),
            Some((_, Some(false))) => (Slot::untyped(Expr::Const(Value::Null), output.value.at), None),
            Some((slot, None)) => (
                self.guarded(scope, &slot.expr, true, value),
                Some(self.residual_slot(scope, slot, Subject("the condition", ""))),
            ),
        };
        Output { description: self.kept_text(&output.description), value, condition, ..output.clone() }
    }

    fn residual_assertions(&mut self, scope: Scope, earlier: &[Assertion]) -> Vec<Assertion> {
        let mut kept = Vec::new();
        for assertion in earlier {
            let verdict = self.eval(scope, &assertion.test).as_bool();
            if verdict == Some(false) {
                self.report(scope, assertion.error.clone());
            }
            if verdict != Some(true) {
                kept.push(Assertion { test: self.residual(scope, &assertion.test), error: assertion.error.clone() });
            }
        }
        kept.append(&mut self[scope.instance].assertions);
        // A call that stays unresolved brings its assertion up again in every run.
        let mut seen = FxHashSet::default();
        kept.retain(|Assertion { error, .. }| seen.insert((error.span.position(), error.message.clone())));
        kept.sort_by_key(|assertion| assertion.error.span.position());
        kept
    }
}
