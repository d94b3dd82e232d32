//! Written workflows and their steps (TOSCA 1.3 §3.8.7, 2.0 §13.2).

pub mod condition;
pub mod cycles;
mod inputs;

use rustc_hash::FxHashSet;

use self::cycles::{Inlinings, Mention};
use super::activity::Target;
use super::template::{Template, requirement_named};
use super::{Among, Service, activity, group, output_mapping, parameter};
use crate::base::diag::{Code, Diagnostic, Habit, Leniency, Severity};
use crate::base::value::Text;
use crate::front::tosca::files::reader::Reader;
use crate::front::tosca::grammar::category::Category;
use crate::front::tosca::grammar::details::{COMMON, details};
use crate::front::tosca::grammar::feature::Feature;
use crate::front::tosca::grammar::tables::orchestration::{INLINING_STEP, PRECONDITION, STEP, WORKFLOW};
use crate::front::tosca::grammar::{text, texts, written};
use crate::front::tosca::service;
use crate::front::tosca::types::artifact::misplaced_host;
use crate::front::tosca::types::definition::{Definitions, Role};
use crate::front::tosca::types::flat::Heritage;
use crate::front::tosca::types::member::Member;
use crate::front::tosca::types::values::scope::Scope;
use crate::front::tosca::types::{Types, artifact, definition, member};
use crate::ir::{Named, Precondition, Step, Unit, Workflow};
use crate::syntax::grammar::Fields;
use crate::syntax::yaml::{Node, Shape};

/// The workflows that every service has, written or not.
const GENERATED: [&str; 2] = ["deploy", "undeploy"];

/// As much of a workflow as a call of it needs.
pub struct WorkflowDefinition<'d> {
    key: Node<'d>,
    fields: Fields<'d>,
    pub inputs: Definitions<'d>,
}

pub(super) fn define<'d>(
    types: &mut Types<'d, '_>,
    scope: Scope<'_, 'd>,
    key: Node<'d>,
    body: Node<'d>,
) -> WorkflowDefinition<'d> {
    let fields = types.reader.read(&WORKFLOW, key, body);
    types.reader.check_exclusive(&fields, ["steps", "implementation"]);
    let mut inputs = Named::default();
    definition::define_all(types, scope, &mut inputs, fields.get("inputs"), Role::Signature, Heritage::Whole);
    definition::check_defaults(types, scope);
    WorkflowDefinition { key, fields, inputs }
}

/// The written workflow that a scalar names.
pub fn named<'a, 'd>(
    reader: &mut Reader<'d, '_>,
    service: &'a Service<'d>,
    name: Node<'d>,
) -> Option<&'a WorkflowDefinition<'d>> {
    let found = service.workflows.get(&text(name));
    match found {
        Some(workflow) => reader.link(name, workflow.key),
        None if GENERATED.contains(&text(name).as_str()) || service.fields.is_broken("workflows") => {}
        None => {
            let known = service.workflows.keys().map(Text::as_str).chain(GENERATED);
            let message = format!("no workflow is named `{}`", text(name));
            reader.report(reader.unknown(Code::UnknownWorkflow, name, message, known));
        }
    }
    found
}

/// Adds the written workflows to a unit that has its nodes, relationships and groups.
pub(super) fn add_all<'d>(types: &mut Types<'d, '_>, service: &Service<'d>, unit: &mut Unit) {
    unit.workflows = service.workflows.iter().map(|(name, it)| (name.clone(), lower(types, service, it))).collect();
    let Some(section) = service.fields.get("workflows") else { return };
    // The OASIS suite for 2.0 has a workflow that inlines itself.
    let endless =
        if types.reader.has(Feature::RecursiveWorkflows, section) { Severity::Warning } else { Severity::Error };
    types.reader.extend(cycles::of_workflows(&service.workflows, &inlinings(&service.workflows), endless));
    if !types.reader.has(Feature::PassedInputs, section) {
        inputs::leave_open(unit);
    }
}

fn lower<'d>(types: &mut Types<'d, '_>, service: &Service<'d>, definition: &WorkflowDefinition<'d>) -> Workflow {
    let fields = &definition.fields;
    let scope = service.scope().in_workflow(&definition.inputs);
    let mut preconditions: Vec<_> =
        fields.items("preconditions").map(|it| lower_precondition(types, scope, service, it)).collect();
    if let Some(condition) = fields.get("precondition") {
        let guard = condition::guard(types, scope, Some(condition), &Target::Unknown);
        preconditions.push(Precondition { condition: guard.written, test: guard.test, ..Precondition::default() });
    }
    let keys: Named<_> = fields.entries("steps").map(|(key, _)| (types.reader.name(key), key)).collect();
    let steps = fields
        .entries("steps")
        .map(|(key, body)| (text(key), lower_step(types, scope, service, &keys, key, body)))
        .collect();
    let successes = fields.entries("steps").flat_map(|(key, body)| {
        let from = keys.get_index_of(&text(key)).unwrap_or_default();
        names(body.get("on_success").or(body.get("on-success"))).map(move |name| Mention { from, name })
    });
    types.reader.extend(cycles::of_steps(&keys, &successes.collect::<Vec<_>>()));
    let as_written = |section| fields.entries(section).map(|(key, body)| (text(key), written(body))).collect();
    // An output may also be a definition, which need not map it.
    for (_, body) in fields.entries("outputs") {
        if let Some(path) = body.get("mapping").or(Some(body).filter(|body| body.shape() == Shape::List)) {
            output_mapping::check_of_workflow(types, service, path);
        }
    }
    let implementation =
        fields.get("implementation").map(|body| artifact::implementation_definition(types, scope, body));
    Workflow {
        description: fields.text("description"),
        metadata: types.reader.metadata(fields.get("metadata")),
        generated: false,
        inputs: as_written("inputs"),
        parameters: parameter::inputs(types, scope, &definition.inputs),
        preconditions,
        steps,
        implementation: implementation
            .map(|definition| artifact::implementation(types, scope, &definition, &Named::default())),
        outputs: as_written("outputs"),
        mapped_outputs: Named::default(),
    }
}

fn lower_precondition<'d>(
    types: &mut Types<'d, '_>,
    scope: Scope<'_, 'd>,
    service: &Service<'d>,
    body: Node<'d>,
) -> Precondition {
    let fields = types.reader.read(&PRECONDITION, body, body);
    let target = step_target(types, service, &fields);
    let guard = condition::guard(types, scope, fields.get("condition"), &target);
    Precondition {
        target: fields.text("target"),
        target_relationship: fields.text("target_relationship"),
        condition: guard.written,
        test: guard.test,
    }
}

fn lower_step<'d>(
    types: &mut Types<'d, '_>,
    scope: Scope<'_, 'd>,
    service: &Service<'d>,
    steps: &Named<Node<'d>>,
    key: Node<'d>,
    body: Node<'d>,
) -> Step {
    let needs_no_target = types.reader.follows(Habit::InlineWithoutTarget) && is_untargeted_inline(body);
    let fields = types.reader.read(if needs_no_target { &INLINING_STEP } else { &STEP }, key, body);
    let labelled = labelled_requirement(&types.reader, service, &fields);
    let fields = fields.with("target_relationship", labelled.map(|(_, name)| (name, name)));
    let target = step_target(types, service, &fields);
    if let Some(host) = fields.get("operation_host") {
        check_step_host(types, service, &fields, host);
    }
    let guard = condition::guard(types, scope, fields.get("filter"), &target);
    Step {
        target: fields.text("target").unwrap_or_default(),
        target_relationship: fields.text("target_relationship"),
        requirement_index: labelled.map(|(index, _)| index),
        operation_host: fields.text("operation_host"),
        filter: guard.written,
        test: guard.test,
        activities: activity::lower_all(types, scope, fields.get("activities"), Some(service), &target),
        on_success: next_steps(&mut types.reader, steps, fields.get("on_success")),
        on_failure: next_steps(&mut types.reader, steps, fields.get("on_failure")),
        details: types.reader.with_dialect_details(details(None, &fields, COMMON), &fields),
    }
}

fn is_untargeted_inline(step: Node<'_>) -> bool {
    let inlines = |activity: Node<'_>| activity.get("inline").is_some();
    let only_inlines = |all: Node<'_>| inlines(all) || all.items().next().is_some() && all.items().all(inlines);
    step.get("target").or(step.get("node")).is_none() && step.get("activities").is_some_and(only_inlines)
}

/// The position and the name of the requirement that a step names by the label of its assignment.
fn labelled_requirement<'d>(
    reader: &Reader<'d, '_>,
    service: &Service<'d>,
    step: &Fields<'d>,
) -> Option<(u32, Node<'d>)> {
    let label = step.text("target_relationship").filter(|_| reader.follows(Habit::LabelledRequirements))?;
    let mut assignments = (0..).zip(service.nodes.get(&step.text("target")?)?.assignments());
    let (index, (key, body)) = assignments.find(|(_, (key, _))| text(*key) == label)?;
    Some((index, requirement_named(key, body))).filter(|(_, name)| name.id() != key.id())
}

/// TOSCA 1.3 §3.6.27.1. That of a group may also name a node template or a node type.
fn check_step_host<'d>(types: &mut Types<'d, '_>, service: &Service<'d>, step: &Fields<'d>, host: Node<'d>) {
    if step.text("target").is_some_and(|target| service.nodes.contains_key(&target)) {
        let owner = if step.get("target_relationship").is_some() { Category::Relationship } else { Category::Node };
        types.reader.extend(misplaced_host(host, owner));
    } else if service.nodes.contains_key(&text(host)) || types.find(Category::Node, host).is_some() {
        return;
    }
    artifact::check_operation_host(&mut types.reader, host);
}

fn step_target<'a, 'd>(types: &mut Types<'d, '_>, service: &'a Service<'d>, fields: &Fields<'d>) -> Target<'a, 'd> {
    let Some(name) = fields.get("target") else { return Target::Unknown };
    let Some(target) = service::template_named(&mut types.reader, service, name, Among::NodesAndGroups) else {
        return Target::Unknown;
    };
    match (service.nodes.contains_key(&text(name)), fields.get("target_relationship")) {
        (true, None) => Target::Node(target),
        (true, Some(requirement)) => {
            member::check(&mut types.reader, &target.ty, Member::Requirement, requirement, Severity::Error);
            relationships_of(types, service, target, requirement)
                .map_or(Target::Unknown, |all| Target::AnyOf(requirement, all))
        }
        (false, None) => group::with_members(&mut types.reader, service, target)
            .map_or(Target::Unknown, |all| Target::AnyOf(name, all)),
        (false, Some(requirement)) => {
            let message = format!("`{}` is a group, so it has no relationships", text(name));
            let misplaced = Diagnostic::lenient(Leniency::RelationshipOfGroup, requirement.span(), message);
            types.reader.report(misplaced.help("name a node as the `target`"));
            Target::Unknown
        }
    }
}

/// The relationships that a requirement of a node is defined with or assigned; nothing if one cannot be told.
fn relationships_of<'d>(
    types: &mut Types<'d, '_>,
    service: &Service<'d>,
    node: &Template<'d>,
    name: Node<'d>,
) -> Option<Vec<Template<'d>>> {
    let plain = |ty| Template { key: name, ty, layers: Vec::new() };
    let mut all = Vec::from_iter(node.ty.requirements.get(&text(name))?.relationship.clone().map(plain));
    types.reader.spend(node.assignments().count());
    types.reader.is_affordable(name).then_some(())?;
    for assigned in node.assignments_of(name).filter_map(|body| body.get("relationship")) {
        let named = assigned.get("type").unwrap_or(assigned);
        if let Some(template) = service.relationships.get(&text(named)) {
            all.push(template.clone());
        } else if named.text().is_some() {
            let id = types.find(Category::Relationship, named)?;
            all.push(plain(types.flatten(id)));
        }
    }
    Some(all).filter(|all| !all.is_empty())
}

fn next_steps<'d>(reader: &mut Reader<'d, '_>, steps: &Named<Node<'d>>, named: Option<Node<'d>>) -> Vec<Text> {
    let names = names(named);
    for name in names.clone() {
        match steps.get(&text(name)) {
            Some(&step) => reader.link(name, step),
            None => {
                let message = format!("this workflow has no step `{}`", text(name));
                reader.report(reader.unknown(Code::UnknownStep, name, message, steps.keys()));
            }
        }
    }
    texts(names)
}

/// One name, or a list of them.
fn names(named: Option<Node<'_>>) -> impl Iterator<Item = Node<'_>> + Clone {
    named.into_iter().flat_map(|named| named.items().chain(named.text().map(|_| named)))
}

fn inlinings<'d>(workflows: &Named<WorkflowDefinition<'d>>) -> Inlinings<'d> {
    let mut found = Inlinings::default();
    for (from, WorkflowDefinition { fields, .. }) in workflows.values().enumerate() {
        let steps: Named<_> = fields.entries("steps").map(|(key, body)| (text(key), body)).collect();
        let doubtful = doubtful_steps(&steps);
        for (name, step) in &steps {
            let calls = step.get("activities").into_iter().flat_map(Node::items).filter_map(|it| it.get("inline"));
            for mention in calls.map(|call| Mention { from, name: call.get("workflow").unwrap_or(call) }) {
                found.all.push(mention);
                if step.get("filter").is_none() && !doubtful.contains(name) {
                    found.certain.push(mention);
                }
            }
        }
    }
    found
}

/// The steps that come after a failure.
fn doubtful_steps(steps: &Named<Node<'_>>) -> FxHashSet<Text> {
    let mut pending: Vec<_> = steps.values().flat_map(|step| names(step.get("on_failure"))).map(text).collect();
    let mut found = FxHashSet::default();
    while let Some(name) = pending.pop() {
        if found.insert(name.clone()) {
            pending.extend(names(steps.get(&name).and_then(|step| step.get("on_success"))).map(text));
        }
    }
    found
}
