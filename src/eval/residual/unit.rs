//! What remains of a unit.

use rustc_hash::FxHashSet;

use super::Residual;
use crate::base::sort;
use crate::base::value::Value;
use crate::eval::check::faults;
use crate::eval::engine::scope::{InstanceId, NodeIndex, Owner, Scope};
use crate::eval::engine::slot::Subject;
use crate::eval::engine::{control, dropped, secrets};
use crate::ir::{Assertion, Expr, Named, Output, Slot, Unit};

/// Maps each of the things in a name map, given its position and its name.
pub fn each<T>(things: &Named<T>, mut map: impl FnMut(u32, &str, &T) -> T) -> Named<T> {
    things.map_values(|index, name, thing| map(index as u32, name, thing))
}

impl Residual<'_, '_, '_> {
    pub(super) fn unit(&mut self, instance: InstanceId) -> Unit {
        let unit = self.ev.unit(instance);
        let scope = instance.scope(Owner::Unit);
        faults::check_definitions(self.ev, instance);
        let mut nodes = Named::with_capacity(unit.nodes.len());
        let mut left_out = unit.left_out.clone();
        for index in NodeIndex::all(&unit) {
            if control::enabled(self.ev, instance.node(index)) == Some(false) {
                left_out.push(index.name(&unit));
                secrets::conceal_unread(self.ev, index.of(&unit));
            } else {
                let mut node = self.node(instance.node(index));
                self.kept.likeness.share(&mut node);
                nodes.insert(index.name(&unit), node);
            }
        }
        sort::ascending(&mut left_out);
        let mut kept = Unit {
            left_out,
            description: unit.description.clone(),
            metadata: unit.metadata.clone(),
            repositories: unit.repositories.clone(),
            input_groups: unit.input_groups.clone(),
            substitution_mappings: unit.substitution_mappings.clone(),
            broken: unit.broken,
            restrictions: unit.restrictions.clone(),
            member_patterns: unit.member_patterns.clone(),
            faults: faults::report_faults(self.ev, scope, &unit.faults),
            member: unit.member.as_ref().map(|_| Box::new(self.node(instance.node(NodeIndex::PROTOTYPE)))),
            relationship_templates: each(&unit.relationship_templates, |index, _, template| {
                self.relationship(instance.scope(Owner::RelationshipTemplate(index)), template)
            }),
            groups: each(&unit.groups, |index, _, group| self.group(instance.scope(Owner::Group(index)), group)),
            policies: each(&unit.policies, |index, _, policy| {
                self.policy(instance.scope(Owner::Policy(index)), policy)
            }),
            workflows: each(&unit.workflows, |_, _, workflow| self.workflow(instance, workflow)),
            outputs: each(&unit.outputs, |_, name, output| self.output(scope, name, output)),
            nodes,
            ..Unit::default()
        };
        dropped::revisit_all(self.ev, instance);
        kept.edges = self.edges(instance, &kept);
        kept.conditions = each(&unit.conditions, |_, _, condition| self.named_condition(scope, condition));
        kept.inputs = self.inputs(instance);
        kept.assertions = self.assertions(scope, &unit.assertions);
        kept.dropped = dropped::remaining(self.ev, instance);
        // Each node has been counted by itself.
        let (nodes, member) = (std::mem::take(&mut kept.nodes), kept.member.take());
        self.count(instance, &kept, self.ev[instance].parent.map(|node| self.ev[node].at).unwrap_or_default());
        (kept.nodes, kept.member) = (nodes, member);
        if self.ev.is_viewing() {
            self.show_graph(instance, &mut kept);
        }
        kept
    }

    /// Heat does not evaluate a condition that nothing uses, so the faults of one that has not run yet only warn.
    fn named_condition(&mut self, scope: Scope, condition: &Slot) -> Slot {
        self.ev.frame.idle = true;
        let kept = self.slot(scope, condition, Subject("the condition", ""));
        self.ev.frame.idle = false;
        kept
    }

    fn output(&mut self, scope: Scope, name: &str, output: &Output) -> Output {
        let subject = Subject("output", name);
        let (value, condition) =
            match output.condition.as_ref().map(|slot| (slot, control::decide(self.ev, scope.instance, slot))) {
                None | Some((_, Some(true))) => (self.slot(scope, &output.value, subject), None),
                Some((_, Some(false))) => (Slot::untyped(Expr::Const(Value::Null), output.value.at), None),
                Some((slot, None)) => {
                    control::push_guard(self.ev, scope, &slot.expr, true);
                    let value = self.slot(scope, &output.value, subject);
                    self.ev.frame.guards.pop();
                    (value, Some(self.slot(scope, slot, Subject("the condition", ""))))
                }
            };
        Output { value, condition, ..output.clone() }
    }

    fn assertions(&mut self, scope: Scope, earlier: &[Assertion]) -> Vec<Assertion> {
        let mut kept = faults::check_assertions(self.ev, scope, earlier);
        kept.append(&mut self.ev[scope.instance].assertions);
        // A call that stays unresolved brings its assertion up again in every run.
        let mut seen = FxHashSet::default();
        kept.retain(|Assertion { error, .. }| seen.insert((error.span.position(), error.message.as_str().to_owned())));
        sort::by_key(&mut kept, |assertion| assertion.error.span.position());
        kept
    }
}
