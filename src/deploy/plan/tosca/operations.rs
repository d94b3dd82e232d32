//! The operations that `deploy` runs on a node or a relationship, as values to compare.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{record, values};
use crate::base::value::{Text, Value};
use crate::eval::engine::Evaluator;
use crate::eval::engine::scope::{InstanceId, NodeId, Owner, Scope};
use crate::eval::engine::slot::Subject;
use crate::eval::tosca::lookup::live;
use crate::eval::tosca::workflow::{Phase, RECIPES, has_role, implemented};
use crate::ir::{Activity, Artifact, Implementation, Interface, Named, Operation, Slot, Unit};

const DEPLOY: &str = "deploy";
const CREATE: &str = "create";
const STANDARD: &str = "Standard";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Creation,
    Later,
}

/// What a unit's own `deploy`, and the workflows that this leads to, do with each node.
#[derive(Default)]
struct Written {
    /// Whether the generated workflow runs on all nodes.
    is_generated: bool,
    delegated: FxHashSet<Text>,
    calls: FxHashMap<Text, Vec<Called>>,
}

struct Called {
    requirement: Option<Text>,
    interface: Text,
    operation: Text,
    inputs: Named<Slot>,
}

fn written(ev: &mut Evaluator, instance: InstanceId) -> Rc<Written> {
    let unit = ev.unit(instance);
    ev[instance].notes::<Option<Rc<Written>>>().get_or_insert_with(|| Rc::new(Written::of(&unit))).clone()
}

impl Written {
    fn of(unit: &Unit) -> Self {
        let mut pending = Vec::from_iter(mapped(unit).map(|(.., workflow)| workflow.as_str()).chain([DEPLOY]));
        let (mut found, mut seen) = (Self::default(), FxHashSet::default());
        while let Some(name) = pending.pop() {
            let Some(workflow) = unit.workflows.get(name).filter(|_| seen.insert(name)) else { continue };
            found.is_generated |= workflow.generated && name == DEPLOY;
            for step in workflow.steps.values().filter(|_| !workflow.generated) {
                let nodes = unit.groups.get(&step.target).map_or(std::slice::from_ref(&step.target), |it| &it.members);
                for activity in &step.activities {
                    match activity {
                        Activity::Inline { workflow, .. } => pending.push(workflow),
                        Activity::Delegate { workflow, .. } if workflow == DEPLOY => {
                            found.delegated.extend(nodes.to_vec())
                        }
                        Activity::CallOperation { interface, operation, inputs } => nodes.iter().for_each(|node| {
                            found.calls.entry(node.clone()).or_default().push(Called {
                                requirement: step.target_relationship.clone(),
                                interface: interface.clone(),
                                operation: operation.clone(),
                                inputs: inputs.clone(),
                            });
                        }),
                        _ => {}
                    }
                }
            }
        }
        found
    }
}

/// Each operation of `deploy` that a service maps to a workflow, between its interface and that.
fn mapped(service: &Unit) -> impl Iterator<Item = (&Text, &Text, &Text)> {
    let interfaces = service.substitution_mappings.iter().flat_map(|mappings| &mappings.interfaces);
    let operations = interfaces.filter(|(name, _)| has_role(name, STANDARD)).flat_map(|(interface, operations)| {
        operations.iter().map(move |(operation, workflow)| (interface, operation, workflow))
    });
    operations.filter(|(_, operation, _)| generated(true).any(|other| other == *operation))
}

/// Those that the generated `deploy` runs on a node, or else on a relationship.
fn generated(is_node: bool) -> impl Iterator<Item = &'static str> {
    let phases = RECIPES.iter().filter(|recipe| recipe.name == DEPLOY).flat_map(|recipe| recipe.phases);
    phases.filter_map(move |phase| match *phase {
        Phase::Lifecycle(operation) => is_node.then_some(operation),
        Phase::Outgoing(operation) | Phase::Incoming(operation) => (!is_node).then_some(operation),
    })
}

/// One operation that `deploy` runs, with the inputs that a step gives it.
struct Run<'u> {
    interface: &'u Text,
    name: &'u Text,
    operation: &'u Operation,
    inputs: Option<&'u Named<Slot>>,
}

fn runs<'u>(ev: &Evaluator, unit: &'u Unit, written: &'u Written, scope: Scope, stage: Stage) -> Vec<Run<'u>> {
    let (node, requirement) = match scope.owner {
        Owner::Node(node) => (node, None),
        Owner::Relationship(node, index) => (node, Some(&node.of(unit).requirements[index as usize])),
        _ => return Vec::new(),
    };
    let interfaces: &Named<Interface> = requirement.map_or(&node.of(unit).interfaces, |it| &it.relationship.interfaces);
    let run = |interface: &str, operation: &str, inputs| {
        let (interface, declared) = interfaces.get_key_value(interface)?;
        let (name, operation) = declared.operations.get_key_value(operation)?;
        Some(Run { interface, name, operation, inputs })
    };
    let (name, role) = (node.name(unit), if requirement.is_some() { "Configure" } else { STANDARD });
    let is_delegated = written.is_generated || written.delegated.contains(&name);
    let standard =
        generated(requirement.is_none()).filter(|it| is_delegated || *it == CREATE).filter_map(|operation| {
            let implementing = implemented(&ev.session.catalog, interfaces, role, operation).map(|(name, _)| name);
            // The inputs of `create` count even if the deployer provides it.
            let named = || interfaces.keys().find(|name| operation == CREATE && has_role(name, role));
            let interface = match node.of(unit).nested.as_ref().filter(|_| requirement.is_none()) {
                // A workflow of the service gets the inputs of the operation that is mapped to it.
                Some(service) => mapped(service).find(|(_, it, _)| *it == operation).map(|(interface, ..)| interface),
                None => implementing.or_else(named),
            };
            run(interface?, operation, None)
        });
    let calls = written.calls.get(&name).into_iter().flatten();
    let called = calls.filter(|call| call.requirement.as_ref() == requirement.map(|it| &it.name));
    let called = called.filter_map(|call| run(&call.interface, &call.operation, Some(&call.inputs)));
    let all = standard.chain(called.filter(|run| run.operation.implementation.is_some()));
    let creates = |run: &Run| requirement.is_none() && run.name == CREATE;
    all.filter(|run| creates(run) == (stage == Stage::Creation)).collect()
}

/// In the shape of the IR's `interfaces`.
pub fn of(ev: &mut Evaluator, scope: Scope, stage: Stage) -> Value {
    let (unit, written) = (ev.unit(scope.instance), written(ev, scope.instance));
    let mut interfaces = Named::<Named<Vec<(Text, Value)>>>::default();
    for Run { interface, name, operation, inputs } in runs(ev, &unit, &written, scope, stage) {
        let parts = interfaces.get_or_default(interface.clone()).get_or_default(name.clone());
        if parts.is_empty() {
            let implementation = operation.implementation.as_ref().map(|it| implementation(ev, scope, it));
            let outputs = operation.outputs.iter().filter(|_| stage == Stage::Later);
            parts.push(("implementation".into(), implementation.unwrap_or_default()));
            parts.push(("inputs".into(), values(ev, scope, &operation.inputs)));
            parts.push(("outputs".into(), record(outputs.map(|(name, path)| (name, path.clone().into())))));
        }
        if let Some(inputs) = inputs.filter(|inputs| !inputs.is_empty()) {
            parts.push((format!("call {}", parts.len() - 2).into(), values(ev, scope, inputs)));
        }
    }
    record(interfaces.into_iter().map(|(name, operations)| {
        (name, record([("operations", record(operations.into_iter().map(|(name, parts)| (name, record(parts)))))]))
    }))
}

fn implementation(ev: &mut Evaluator, scope: Scope, implementation: &Implementation) -> Value {
    let Implementation { primary, dependencies, artifacts, timeout, operation_host, .. } = implementation;
    let artifacts = record(artifacts.iter().map(|(name, it)| (name, artifact(ev, scope, it))));
    record([
        ("primary", text(primary)),
        ("dependencies", Value::list(dependencies.iter().map(Value::from))),
        ("artifacts", artifacts),
        ("timeout", timeout.map(Value::from).unwrap_or_default()),
        ("operation_host", text(operation_host)),
    ])
}

pub fn artifacts(ev: &mut Evaluator, node: NodeId) -> Value {
    let unit = ev.unit(node.instance);
    record(node.index.of(&unit).artifacts.iter().map(|(name, it)| (name, artifact(ev, node.scope(), it))))
}

/// A repository counts by its address, whatever it is called.
fn artifact(ev: &mut Evaluator, scope: Scope, artifact: &Artifact) -> Value {
    let repositories = &ev[scope.instance].unit.repositories;
    let repository = artifact.repository.as_ref().map(|name| repositories.get(name).map_or(name, |it| &it.url).clone());
    record([
        ("type", text(&artifact.type_name)),
        ("file", ev.force(scope, &artifact.file, Subject("the value of", "file"))),
        ("sha256", text(&artifact.sha256)),
        ("repository", text(&repository)),
        ("deploy_path", text(&artifact.deploy_path)),
        ("artifact_version", text(&artifact.artifact_version)),
        ("checksum", text(&artifact.checksum)),
        ("properties", values(ev, scope, &artifact.properties)),
    ])
}

fn text(text: &Option<Text>) -> Value {
    text.as_ref().map(Value::from).unwrap_or_default()
}

/// What the operations after `create` may set: attributes, and the outputs of each operation by its name.
pub fn outputs(ev: &mut Evaluator, scope: Scope) -> Vec<(NodeId, Text)> {
    let (unit, written) = (ev.unit(scope.instance), written(ev, scope.instance));
    let mut found = Vec::new();
    for Run { name, operation, .. } in runs(ev, &unit, &written, scope, Stage::Later) {
        let unmapped = operation.details.as_ref().and_then(|details| details.field("outputs")?.as_map());
        let names = unmapped.into_iter().flat_map(|outputs| outputs.keys()).filter_map(Value::as_text).chain([name]);
        found.extend(names.filter_map(|name| Some((scope.node()?, name.clone()))));
        for mapping in operation.outputs.values() {
            let destinations = live::destinations(ev, scope, mapping).into_iter();
            found.extend(destinations.filter_map(|it| Some((it.holder.node()?, it.attribute))));
        }
    }
    found
}
