//! What remains of operations, groups, policies and workflows.

use super::unit::each;
use crate::base::diag::{Code, Diagnostic, Severity, did_you_mean};
use crate::base::source::Span;
use crate::base::value::{Text, Value};
use crate::eval::Evaluator;
use crate::eval::scope::{InstanceId, NodeId, NodeIndex, Owner, Scope};
use crate::eval::slot::Subject;
use crate::ir::{
    Activity, Artifact, Catalog, Group, Implementation, Interface, Named, Operation, Policy, Slot, Unit, Workflow,
};

impl Evaluator<'_, '_> {
    pub(super) fn residual_interfaces(&mut self, scope: Scope, interfaces: &Named<Interface>) -> Named<Interface> {
        each(interfaces, |_, _, interface| {
            interface.type_name.iter().for_each(|name| self.keep_type(name));
            Interface {
                type_name: interface.type_name.clone(),
                description: self.kept_text(&interface.description),
                details: self.kept_details(&interface.details),
                inputs: self.residual_slots(scope, &interface.inputs, "input"),
                operations: each(&interface.operations, |_, name, it| self.residual_operation(scope, name, it)),
                notifications: each(&interface.notifications, |_, name, it| self.residual_operation(scope, name, it)),
            }
        })
    }

    fn residual_operation(&mut self, scope: Scope, name: &str, operation: &Operation) -> Operation {
        let implementation = operation.implementation.as_ref().map(|implementation| Implementation {
            host: self.operation_host(scope, name, implementation.operation_host.as_deref()),
            ..self.residual_implementation(scope, implementation)
        });
        let outputs = each(&operation.outputs, |index, _, written| {
            let path = self.output_path(scope, written);
            if path != *written
                && let Owner::Relationship(node, requirement) = scope.owner
            {
                let places = operation.places.get(index as usize).map_or(&[][..], Vec::as_slice);
                let unit = self.unit(scope.instance);
                let fallback = node.of(&unit).requirements[requirement as usize].at;
                if let Some(fault) = unknown_attribute(&self.session.catalog, &unit, written, &path, places, fallback) {
                    self.report(scope, fault);
                }
            }
            path
        });
        let inputs = self.residual_slots(scope, &operation.inputs, "input");
        let (description, details) = (self.kept_text(&operation.description), self.kept_details(&operation.details));
        Operation { description, implementation, inputs, outputs, places: Vec::new(), details }
    }

    /// Brings the paths of TOSCA 1.3 and 2.0 to one form. A relationship's own attribute stays under `SELF`.
    fn output_path(&mut self, scope: Scope, path: &[Value]) -> Vec<Value> {
        let words: Vec<_> = path.iter().map(Value::as_str).collect();
        let (keyword, mut rest) = match (&words[..], scope.owner) {
            ([Some("SELF"), Some(end @ ("SOURCE" | "TARGET")), _, ..], Owner::Relationship(..)) => (*end, &path[2..]),
            ([Some("SELF"), Some("CAPABILITY"), _, ..], Owner::Relationship(node, index)) => {
                let target = self.target(scope.instance.node(node), index).target;
                let unit = &self[scope.instance].unit;
                let end = target.and_then(|target| {
                    let (capability, _) = target.node.of(unit).capabilities.get_index(target.capability? as usize)?;
                    Some([target.node.name(unit).into(), capability.into()])
                });
                return end.map_or_else(|| path.to_vec(), |end| [&end, &path[2..]].concat());
            }
            ([Some(keyword), ..], _) => (*keyword, &path[1..]),
            _ => return path.to_vec(),
        };
        let Some(node) = self.node_meant(scope, keyword) else { return path.to_vec() };
        if rest.len() > 2 && rest[0].as_str() == Some("CAPABILITY") {
            rest = &rest[1..];
        }
        [&[self.node_name(node).into()], rest].concat()
    }

    fn residual_implementation(&mut self, scope: Scope, implementation: &Implementation) -> Implementation {
        let artifacts = each(&implementation.artifacts, |_, _, artifact| self.residual_artifact(scope, artifact));
        Implementation { artifacts, details: self.kept_details(&implementation.details), ..implementation.clone() }
    }

    pub(super) fn residual_artifact(&mut self, scope: Scope, artifact: &Artifact) -> Artifact {
        artifact.type_name.iter().for_each(|name| self.keep_type(name));
        Artifact { properties: self.residual_slots(scope, &artifact.properties, "property"), ..artifact.clone() }
    }

    fn node_meant(&mut self, scope: Scope, keyword: &str) -> Option<NodeId> {
        match (keyword, scope.owner) {
            ("SELF", Owner::Node(_)) | ("SOURCE", Owner::Relationship(..)) => scope.node(),
            ("TARGET", Owner::Relationship(_, index)) => {
                Some(scope.instance.node(self.target(scope.node()?, index).target?.node))
            }
            _ => None,
        }
    }

    /// Simple Profile 1.3 §3.6.16 and §5.8.5: a node without a host is itself made by the orchestrator.
    fn operation_host(&mut self, scope: Scope, operation: &str, written: Option<&str>) -> Option<Text> {
        let on_target =
            matches!(operation, "pre_configure_target" | "post_configure_target" | "add_source" | "remove_source");
        let keyword = match (written, scope.owner) {
            (Some("HOST") | None, Owner::Node(_)) => "SELF",
            (Some("SELF" | "HOST") | None, _) if on_target => "TARGET",
            (Some("SELF" | "HOST") | None, Owner::Relationship(..)) => "SOURCE",
            (written, _) => written?,
        };
        let node = self.node_meant(scope, keyword)?;
        let host =
            self.last_host(node).filter(|host| *host != node.index || keyword != "SELF" || written == Some("SELF"))?;
        Some(self.node_name(scope.instance.node(host)))
    }

    pub(super) fn residual_group(&mut self, scope: Scope, group: &Group) -> Group {
        self.keep_type(&group.type_name);
        Group {
            properties: self.residual_slots(scope, &group.properties, "property"),
            attributes: self.residual_slots(scope, &group.attributes, "attribute"),
            interfaces: self.residual_interfaces(scope, &group.interfaces),
            ..group.clone()
        }
    }

    pub(super) fn residual_policy(&mut self, scope: Scope, policy: &Policy) -> Policy {
        self.keep_type(&policy.type_name);
        let mut kept =
            Policy { properties: self.residual_slots(scope, &policy.properties, "property"), ..policy.clone() };
        for trigger in kept.triggers.values_mut() {
            // A trigger fires for any of the policy's targets, so `SELF` in it cannot be told.
            let scope = scope.instance.scope(Owner::Trigger);
            self.fold_condition(scope, &mut trigger.condition);
            self.fold_condition(scope, &mut trigger.test);
            self.fold_activities(scope, &mut trigger.action);
        }
        kept
    }

    pub(super) fn residual_workflow(&mut self, instance: InstanceId, workflow: &Workflow) -> Workflow {
        let unit = self.unit(instance);
        let scope_of = |target: Option<&Text>, relationship: &Option<Text>| {
            let node = target.filter(|_| relationship.is_none()).and_then(|name| NodeIndex::named(&unit, name));
            instance.scope(node.map_or(Owner::Trigger, Owner::Node))
        };
        let mut kept = workflow.clone();
        // A workflow says its own order, so what it reads adds no edges.
        let references = self[instance].references.len();
        // A test is asked for each instance and each member of its target, so `SELF` stays in it.
        let later = instance.scope(Owner::Trigger);
        for (name, input) in &mut kept.parameters {
            for slot in input.default.iter_mut().chain(&mut input.value) {
                *slot = self.residual_slot(later, slot, Subject("input", name));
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
        kept.implementation =
            workflow.implementation.as_ref().map(|it| self.residual_implementation(scope_of(None, &None), it));
        self[instance].references.truncate(references);
        kept
    }

    fn fold_condition(&mut self, scope: Scope, condition: &mut Option<Slot>) {
        *condition = condition.as_ref().map(|slot| self.residual_slot(scope, slot, Subject("the condition", "")));
    }

    fn fold_activities(&mut self, scope: Scope, activities: &mut [Activity]) {
        for inputs in activities.iter_mut().filter_map(Activity::inputs_mut) {
            *inputs = self.residual_slots(scope, inputs, "input");
        }
    }
}

/// The fault in a relationship's output that is mapped to what the node at one of its ends lacks.
///
/// `path` is what evaluation made of the `written` one, whose steps stand at `places`. Both end alike.
fn unknown_attribute(
    catalog: &Catalog,
    unit: &Unit,
    written: &[Value],
    path: &[Value],
    places: &[Span],
    fallback: Span,
) -> Option<Diagnostic> {
    let word = |index: usize| path.get(index)?.as_str();
    let (node, first) = (unit.nodes.get(word(0)?)?, word(1)?);
    let own = catalog.types.get(&node.type_name)?;
    if own.attributes.contains_key(first) || own.properties.contains_key(first) {
        return None;
    }
    let (type_name, index) = match node.capabilities.get(first) {
        Some(capability) if path.len() > 2 => (&capability.type_name, 2),
        // The path goes on to a further entity.
        _ if first == "RELATIONSHIP" || own.requirements.iter().any(|name| name == first) => return None,
        _ => (&node.type_name, 1),
    };
    let (info, name) = (catalog.types.get(type_name)?, word(index)?);
    let names = || info.attributes.keys().chain(info.properties.keys());
    if names().any(|other| other == name) {
        return None;
    }
    let at = places.iter().rev().nth(path.len() - 1 - index).copied().unwrap_or(fallback);
    // Only a path of 2.0 reaches an end from `SELF`. Tools for 1.x do not look the attribute up.
    let severity = if written[0].as_str() == Some("SELF") { Severity::Error } else { Severity::Lenient };
    let message = format!("`{type_name}` has no attribute `{name}`");
    Some(Diagnostic::new(severity, Code::UnknownAttribute, at, message).help_if(did_you_mean(name, names())))
}
