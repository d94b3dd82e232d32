//! Written workflows and their steps (TOSCA 1.3 §3.8.7, 2.0 §13.2).

use super::activity::Target;
use super::category::Category;
use super::definition::{Definitions, Role};
use super::details::{COMMON, details};
use super::filter::all_of;
use super::lowerer::Lowerer;
use super::member::Member;
use super::service::Service;
use super::tables::orchestration::{PRECONDITION, STEP, WORKFLOW};
use super::template::Template;
use super::{text, texts, written};
use crate::diag::{Code, Diagnostic, Severity};
use crate::grammar::Fields;
use crate::program::{Expr, Named, Precondition, Slot, Step, Workflow};
use crate::value::{Kind, Text};
use crate::yaml::{Node, Shape};

/// The workflows that every service has, written or not.
const GENERATED: [&str; 2] = ["deploy", "undeploy"];

/// As much of a workflow as a call of it needs.
pub struct WorkflowDefinition<'d> {
    key: Node<'d>,
    fields: Fields<'d>,
    pub inputs: Definitions<'d>,
}

impl<'d> Lowerer<'d, '_> {
    pub fn define_workflow(&mut self, key: Node<'d>, body: Node<'d>) -> WorkflowDefinition<'d> {
        let fields = self.read(&WORKFLOW, key, body);
        self.check_exclusive(&fields, ["steps", "implementation"]);
        let mut inputs = Named::default();
        self.define_all(&mut inputs, fields.get("inputs"), Role::Signature, false);
        self.check_defaults();
        WorkflowDefinition { key, fields, inputs }
    }

    /// The written workflow that a scalar names.
    pub fn workflow_named<'a>(
        &mut self,
        service: &'a Service<'d>,
        name: Node<'d>,
    ) -> Option<&'a WorkflowDefinition<'d>> {
        let found = service.workflows.get(&text(name));
        match found {
            Some(workflow) => self.link(name, workflow.key),
            None if GENERATED.contains(&text(name).as_str()) || service.fields.is_broken("workflows") => {}
            None => {
                let known = service.workflows.keys().map(Text::as_str).chain(GENERATED);
                let message = format!("no workflow is named `{}`", text(name));
                self.report(self.unknown(Code::UnknownWorkflow, name, message, known));
            }
        }
        found
    }

    pub fn workflow(&mut self, service: &Service<'d>, definition: &WorkflowDefinition<'d>) -> Workflow {
        let fields = &definition.fields;
        self.workflow_inputs = definition.inputs.clone();
        let mut preconditions: Vec<_> =
            fields.items("preconditions").map(|it| self.precondition(service, it)).collect();
        let condition = fields.get("precondition").map(|condition| self.guard(condition));
        preconditions.extend(condition.map(|it| Precondition { condition: Some(it), ..Precondition::default() }));
        let keys: Named<_> = fields.entries("steps").map(|(key, _)| (self.name(key), key)).collect();
        let steps =
            fields.entries("steps").map(|(key, body)| (text(key), self.step(service, &keys, key, body))).collect();
        let as_written = |section| fields.entries(section).map(|(key, body)| (text(key), written(body))).collect();
        // An output may also be a definition, which need not map it.
        for (_, body) in fields.entries("outputs") {
            if let Some(path) = body.get("mapping").or(Some(body).filter(|body| body.shape() == Shape::List)) {
                self.check_workflow_output(service, path);
            }
        }
        let implementation = fields.get("implementation").map(|body| self.implementation_definition(body));
        let workflow = Workflow {
            description: fields.text("description"),
            metadata: self.metadata(fields.get("metadata")),
            generated: false,
            inputs: as_written("inputs"),
            preconditions,
            steps,
            implementation: implementation.map(|definition| self.implementation(&definition, &Named::default())),
            outputs: as_written("outputs"),
        };
        self.workflow_inputs.clear();
        workflow
    }

    /// A condition that is tested at run time: a call or a list of them in 2.0, and the clauses as written in 1.x.
    pub fn guard(&mut self, node: Node<'d>) -> Slot {
        let expr = match node.shape() {
            _ if !self.is_2_0(node) => Expr::Const(written(node)),
            Shape::List => all_of(node.items().map(|clause| self.condition(clause, Kind::Any)).collect(), node),
            _ => self.condition(node, Kind::Any),
        };
        Slot::untyped(expr, node.span())
    }

    fn precondition(&mut self, service: &Service<'d>, body: Node<'d>) -> Precondition {
        let fields = self.read(&PRECONDITION, body, body);
        self.step_target(service, &fields);
        Precondition {
            target: fields.text("target"),
            target_relationship: fields.text("target_relationship"),
            condition: fields.get("condition").map(|condition| self.guard(condition)),
        }
    }

    fn step(&mut self, service: &Service<'d>, steps: &Named<Node<'d>>, key: Node<'d>, body: Node<'d>) -> Step {
        let fields = self.read(&STEP, key, body);
        let target = self.step_target(service, &fields);
        if let Some(host) = fields.get("operation_host") {
            self.check_operation_host(host);
        }
        Step {
            target: fields.text("target").unwrap_or_default(),
            target_relationship: fields.text("target_relationship"),
            requirement_index: None,
            operation_host: fields.text("operation_host"),
            filter: fields.get("filter").map(|filter| self.guard(filter)),
            activities: self.activities(fields.get("activities"), Some(service), &target),
            on_success: self.next_steps(steps, fields.get("on_success")),
            on_failure: self.next_steps(steps, fields.get("on_failure")),
            details: details(None, &fields, COMMON),
        }
    }

    fn step_target<'a>(&mut self, service: &'a Service<'d>, fields: &Fields<'d>) -> Target<'a, 'd> {
        let Some(name) = fields.get("target") else { return Target::Unknown };
        let Some(target) = self.template_named(service, name, true) else { return Target::Unknown };
        match (service.nodes.contains_key(&text(name)), fields.get("target_relationship")) {
            (true, None) => Target::Node(target),
            (true, Some(requirement)) => {
                self.check_member(&target.ty, Member::Requirement, requirement, Severity::Error);
                self.relationships_of(service, target, requirement)
                    .map_or(Target::Unknown, |all| Target::AnyOf(requirement, all))
            }
            (false, None) => self.with_members(service, target).map_or(Target::Unknown, |all| Target::AnyOf(name, all)),
            (false, Some(requirement)) => {
                let message = format!("`{}` is a group, so it has no relationships", text(name));
                let misplaced = Diagnostic::lenient(Code::MisplacedKeyname, requirement.span(), message);
                self.report(misplaced.help("name a node as the `target`"));
                Target::Unknown
            }
        }
    }

    /// A group and its members; nothing unless all those are nodes.
    fn with_members(&mut self, service: &Service<'d>, group: &Template<'d>) -> Option<Vec<Template<'d>>> {
        let names = group.get("members")?.items();
        self.made += names.len();
        self.is_affordable(group.key).then_some(())?;
        names.map(|name| service.nodes.get(&text(name))).chain([Some(group)]).map(|it| it.cloned()).collect()
    }

    /// The relationships that a requirement of a node is defined with or assigned; nothing if one cannot be told.
    fn relationships_of(
        &mut self,
        service: &Service<'d>,
        node: &Template<'d>,
        name: Node<'d>,
    ) -> Option<Vec<Template<'d>>> {
        let plain = |ty| Template { key: name, ty, layers: Vec::new() };
        let mut all = Vec::from_iter(node.ty.requirements.get(&text(name))?.relationship.clone().map(plain));
        self.made += node.assignments().count();
        self.is_affordable(name).then_some(())?;
        for assigned in node.assignments_of(name).filter_map(|body| body.get("relationship")) {
            let named = assigned.get("type").unwrap_or(assigned);
            if let Some(template) = service.relationships.get(&text(named)) {
                all.push(template.clone());
            } else if named.text().is_some() {
                let id = self.find_type(Category::Relationship, named)?;
                all.push(plain(self.flatten(id)));
            }
        }
        Some(all).filter(|all| !all.is_empty())
    }

    fn next_steps(&mut self, steps: &Named<Node<'d>>, named: Option<Node<'d>>) -> Vec<Text> {
        let names = named.into_iter().flat_map(|named| named.items().chain(named.text().map(|_| named)));
        for name in names.clone() {
            match steps.get(&text(name)) {
                Some(&step) => self.link(name, step),
                None => {
                    let message = format!("this workflow has no step `{}`", text(name));
                    self.report(self.unknown(Code::UnknownStep, name, message, steps.keys()));
                }
            }
        }
        texts(names)
    }
}
