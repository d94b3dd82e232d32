//! What remains of operations, groups, policies and workflows.

use super::Residual;
use super::unit::each;
use crate::base::value::{Text, Value};
use crate::eval::engine::scope::{InstanceId, NodeIndex, Owner, Scope};
use crate::eval::engine::slot::Subject;
use crate::eval::tosca::operations;
use crate::eval::tosca::operations::unknown_attribute;
use crate::ir::{
    Activity, Artifact, Expr, Group, Implementation, Input, Interface, Named, Operation, Policy, Slot, Workflow,
};

impl Residual<'_, '_, '_> {
    pub(super) fn interfaces(&mut self, scope: Scope, interfaces: &Named<Interface>) -> Named<Interface> {
        each(interfaces, |_, _, interface| {
            interface.type_name.iter().for_each(|name| self.keep_type(name));
            Interface {
                type_name: interface.type_name.clone(),
                description: interface.description.clone(),
                details: interface.details.clone(),
                inputs: self.slots(scope, &interface.inputs, "input"),
                operations: each(&interface.operations, |_, name, it| self.operation(scope, name, it)),
                notifications: each(&interface.notifications, |_, name, it| self.operation(scope, name, it)),
            }
        })
    }

    fn operation(&mut self, scope: Scope, name: &str, operation: &Operation) -> Operation {
        let implementation = operation.implementation.as_ref().map(|implementation| Implementation {
            host: operations::operation_host(self.ev, scope, name, implementation.operation_host.as_deref()),
            ..self.implementation(scope, implementation)
        });
        let outputs = each(&operation.outputs, |index, _, written| {
            let path = operations::output_path(self.ev, scope, written);
            if path != *written
                && let Owner::Relationship(node, requirement) = scope.owner
            {
                let places = operation.places.get(index as usize).map_or(&[][..], Vec::as_slice);
                let unit = self.ev.unit(scope.instance);
                let fallback = node.of(&unit).requirements[requirement as usize].at;
                if let Some(fault) =
                    unknown_attribute(&self.ev.session.catalog, &unit, written, &path, places, fallback)
                {
                    self.ev.report(scope, fault);
                }
            }
            path
        });
        let inputs = self.slots(scope, &operation.inputs, "input");
        let (description, details) = (operation.description.clone(), operation.details.clone());
        Operation { description, implementation, inputs, outputs, places: Vec::new(), details }
    }

    fn implementation(&mut self, scope: Scope, implementation: &Implementation) -> Implementation {
        let artifacts = each(&implementation.artifacts, |_, _, artifact| self.artifact(scope, artifact));
        implementation.with_artifacts(artifacts)
    }

    pub(super) fn artifact(&mut self, scope: Scope, artifact: &Artifact) -> Artifact {
        artifact.type_name.iter().for_each(|name| self.keep_type(name));
        let mut kept = Artifact { properties: self.slots(scope, &artifact.properties, "property"), ..artifact.clone() };
        if artifact.file.expr.has_calls() {
            kept.set_file(self.slot(scope, &artifact.file, Subject("the value of", "file")));
        }
        kept
    }

    pub(super) fn group(&mut self, scope: Scope, group: &Group) -> Group {
        self.keep_type(&group.type_name);
        Group {
            properties: self.slots(scope, &group.properties, "property"),
            attributes: self.slots(scope, &group.attributes, "attribute"),
            interfaces: self.interfaces(scope, &group.interfaces),
            ..group.clone()
        }
    }

    pub(super) fn policy(&mut self, scope: Scope, policy: &Policy) -> Policy {
        self.keep_type(&policy.type_name);
        let mut kept = Policy { properties: self.slots(scope, &policy.properties, "property"), ..policy.clone() };
        for trigger in kept.triggers.values_mut() {
            // A trigger fires for any of the policy's targets, so `SELF` in it cannot be told.
            let scope = scope.instance.scope(Owner::Trigger);
            self.fold_condition(scope, &mut trigger.condition);
            self.fold_condition(scope, &mut trigger.test);
            self.fold_activities(scope, &mut trigger.action);
        }
        kept
    }

    pub(super) fn workflow(&mut self, instance: InstanceId, workflow: &Workflow) -> Workflow {
        let unit = self.ev.unit(instance);
        let scope_of = |target: Option<&Text>, relationship: &Option<Text>| {
            let node = target.filter(|_| relationship.is_none()).and_then(|name| NodeIndex::named(&unit, name));
            instance.scope(node.map_or(Owner::Trigger, Owner::Node))
        };
        let mut kept = workflow.clone();
        // A workflow says its own order, so what it reads adds no edges.
        let references = self.ev[instance].references.len();
        // A test is asked for each instance and each member of its target, so `SELF` stays in it.
        let later = instance.scope(Owner::Trigger);
        for (name, input) in &mut kept.parameters {
            if self.ev.is_hidden(name, input) {
                self.hide_parameter(input, kept.inputs.get_mut(name));
            }
            for slot in input.default.iter_mut().chain(&mut input.value) {
                *slot = self.slot(later, slot, Subject("input", name));
            }
            input.schema = input.schema.map(|schema| self.keep_schema(schema));
        }
        for precondition in &mut kept.preconditions {
            self.fold_condition(later, &mut precondition.test);
            self.fold_condition(
                scope_of(precondition.target.as_ref(), &precondition.target_relationship),
                &mut precondition.condition,
            );
        }
        for step in kept.steps.values_mut() {
            let scope = scope_of(Some(&step.target), &step.target_relationship);
            self.fold_condition(scope, &mut step.filter);
            self.fold_condition(later, &mut step.test);
            self.fold_activities(scope, &mut step.activities);
        }
        kept.implementation = workflow.implementation.as_ref().map(|it| self.implementation(scope_of(None, &None), it));
        self.ev[instance].references.truncate(references);
        kept
    }

    /// `sensitive` cannot point into the definition as it is `written`, so that never keeps a secret.
    fn hide_parameter(&mut self, input: &mut Input, written: Option<&mut Value>) {
        let is_shown = self.ev.setting.request.reveal || self.ev.is_resolving() && input.hidden;
        input.hidden = true;
        for place in [&mut input.default, &mut input.value] {
            let Some(slot) = place.take() else { continue };
            self.ev.session.sources.conceal(slot.at);
            let expr = slot.expr.as_const().map_or_else(|| slot.expr.clone(), |value| Expr::secret(value.clone()));
            *place = is_shown.then_some(Slot { expr, ..slot });
        }
        let Some(written) = written else { return };
        let entries = written.as_map().into_iter().flat_map(|map| map.iter());
        let public = entries.filter(|(key, _)| !matches!(key.as_str(), Some("default" | "value")));
        *written = Value::map(public.map(|(key, part)| (key.clone(), part.clone())));
    }

    fn fold_condition(&mut self, scope: Scope, condition: &mut Option<Slot>) {
        *condition = condition.as_ref().map(|slot| self.slot(scope, slot, Subject("the condition", "")));
    }

    fn fold_activities(&mut self, scope: Scope, activities: &mut [Activity]) {
        for inputs in activities.iter_mut().filter_map(Activity::inputs_mut) {
            *inputs = self.slots(scope, inputs, "input");
        }
    }
}
