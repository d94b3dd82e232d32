//! Written workflows, and the activities that triggers share with them (TOSCA 1.3 §3.8.7, 2.0 §13.2).

use super::definition::{Definition, Definitions, Role};
use super::details::{COMMON, details};
use super::filter::all_of;
use super::lowerer::Lowerer;
use super::member::Member;
use super::service::Service;
use super::tables::orchestration::{ACTIVITY, OPERATION_CALL, PRECONDITION, STEP, WORKFLOW, WORKFLOW_CALL};
use super::template::Template;

use super::{text, texts, written};
use crate::diag::{Code, Diagnostic, Severity, listed};
use crate::grammar::Fields;
use crate::program::{Activity, Expr, Named, Op, Precondition, Slot, Step, Workflow};
use crate::value::{Kind, Text};
use crate::yaml::{Node, Shape};

/// The workflows that every service has, written or not.
const GENERATED: [&str; 2] = ["deploy", "undeploy"];

impl<'d> Lowerer<'d, '_> {
    pub fn workflow(&mut self, service: &Service<'d>, key: Node<'d>, body: Node<'d>) -> Workflow {
        let fields = self.read(&WORKFLOW, key, body);
        self.check_exclusive(&fields, ["steps", "implementation"]);
        let mut inputs = Named::default();
        self.define_all(&mut inputs, fields.get("inputs"), Role::Signature, false);
        self.check_defaults();
        self.workflow_inputs = inputs;
        let mut preconditions: Vec<_> =
            fields.items("preconditions").map(|it| self.precondition(service, it)).collect();
        let condition = fields.get("precondition").map(|condition| self.guard(condition));
        preconditions.extend(condition.map(|it| Precondition { condition: Some(it), ..Precondition::default() }));
        let steps: Named<_> = fields.entries("steps").map(|(key, _)| (self.name(key), key)).collect();
        let as_written = |section| fields.entries(section).map(|(key, body)| (text(key), written(body))).collect();
        for (_, body) in fields.entries("outputs") {
            self.check_workflow_output(service, body.get("mapping").unwrap_or(body));
        }
        let implementation = fields.get("implementation").map(|body| self.implementation_definition(body));
        let workflow = Workflow {
            description: fields.text("description"),
            metadata: self.metadata(fields.get("metadata")),
            generated: false,
            inputs: as_written("inputs"),
            preconditions,
            steps: fields
                .entries("steps")
                .map(|(key, body)| (text(key), self.step(service, &steps, key, body)))
                .collect(),
            implementation: implementation.map(|definition| self.implementation(&definition, &Named::default())),
            outputs: as_written("outputs"),
        };
        self.workflow_inputs.clear();
        workflow
    }

    /// An output is stored in an attribute of a node or a relationship of the service.
    fn check_workflow_output(&mut self, service: &Service<'d>, path: Node<'d>) {
        let is_node = |first: &Node<'_>| {
            !matches!(text(*first).as_str(), "SELF" | "SOURCE" | "TARGET")
                && !service.relationships.contains_key(&text(*first))
        };
        if let Some(first) = path.items().next().filter(is_node) {
            self.template_named(service, first, true);
        }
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
            activities: self.activities(fields.get("activities"), Some(service), target),
            on_success: self.next_steps(steps, fields.get("on_success")),
            on_failure: self.next_steps(steps, fields.get("on_failure")),
            details: details(None, &fields, COMMON),
        }
    }

    /// The node whose own operations are meant; nothing for a group or a relationship.
    fn step_target<'a>(&mut self, service: &'a Service<'d>, fields: &Fields<'d>) -> Option<&'a Template<'d>> {
        let name = fields.get("target")?;
        let target = self.template_named(service, name, true).filter(|_| service.nodes.contains_key(&text(name)))?;
        let Some(requirement) = fields.get("target_relationship") else { return Some(target) };
        self.check_member(&target.ty, Member::Requirement, requirement, Severity::Error);
        None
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

    pub fn activities(
        &mut self,
        list: Option<Node<'d>>,
        service: Option<&Service<'d>>,
        target: Option<&Template<'d>>,
    ) -> Vec<Activity> {
        let items = list.into_iter().flat_map(Node::items).filter(|item| item.single().is_some());
        items.filter_map(|item| self.activity(item, service, target)).collect()
    }

    fn activity(
        &mut self,
        item: Node<'d>,
        service: Option<&Service<'d>>,
        target: Option<&Template<'d>>,
    ) -> Option<Activity> {
        let fields = self.read(&ACTIVITY, item, item);
        if let Some((key, body)) = fields.entry("call_operation") {
            let call = self.read_or_short(&OPERATION_CALL, "operation", key, body);
            return self.operation_call(&call, target);
        }
        let Some((key, body)) = fields.entry("delegate").or(fields.entry("inline")) else {
            return fields.text("set_state").map(Activity::SetState);
        };
        let call = self.read_or_short(&WORKFLOW_CALL, "workflow", key, body);
        let (name, inputs) = (call.get("workflow")?, self.arguments(&call, &Named::default()));
        if fields.get("delegate").is_some() {
            return Some(Activity::Delegate { workflow: text(name), inputs });
        }
        if let Some(service) = service {
            self.check_workflow(service, name);
        }
        Some(Activity::Inline { workflow: text(name), inputs })
    }

    pub fn check_workflow(&mut self, service: &Service<'d>, name: Node<'d>) {
        let written = service.fields.entries("workflows").map(|(key, _)| key);
        match written.clone().find(|&key| text(key) == text(name)) {
            Some(key) => self.link(name, key),
            None if GENERATED.contains(&text(name).as_str()) || service.fields.is_broken("workflows") => {}
            None => {
                let known = written.map(text).chain(GENERATED.map(Text::from));
                self.report(self.unknown(
                    Code::UnknownWorkflow,
                    name,
                    format!("no workflow is named `{}`", text(name)),
                    known,
                ));
            }
        }
    }

    fn operation_call(&mut self, call: &Fields<'d>, target: Option<&Template<'d>>) -> Option<Activity> {
        let name = call.get("operation")?;
        let Some((interface, operation)) = name.text()?.rsplit_once('.') else {
            let message = format!("`{}` names no interface", text(name));
            let bare = Diagnostic::error(Code::UnknownOperation, name.span(), message);
            self.report(bare.help("write the interface's name, a dot and the operation's name"));
            return None;
        };
        let (mut interface, operation) = (Text::from(interface), Text::from(operation));
        let mut parameters = None;
        if let Some(target) = target.filter(|target| !target.ty.is_broken) {
            let all = self.assigned_interfaces(&target.ty, &target.layers);
            interface = self.interface_name(&all, &interface, name).unwrap_or(interface);
            match all.get(&interface).map(|it| (it, it.operations.get(&operation))) {
                Some((shared, Some(own))) => parameters = Some(merged(&shared.inputs, &own.inputs)),
                Some((shared, None)) if shared.is_open => {}
                _ => {
                    let known =
                        all.iter().flat_map(|(name, it)| it.operations.keys().map(move |own| format!("{name}.{own}")));
                    let message = format!("`{}` has no operation `{}`", text(target.key), text(name));
                    self.report(self.unknown(Code::UnknownOperation, name, message, known));
                }
            }
        }
        let inputs = self.arguments(call, parameters.as_ref().unwrap_or(&Named::default()));
        if let Some(parameters) = parameters.filter(|_| self.is_2_0(name) && !call.is_broken("inputs")) {
            self.check_arguments(call, name, &parameters, &inputs);
        }
        Some(Activity::CallOperation { interface, operation, inputs })
    }

    fn arguments(&mut self, call: &Fields<'d>, parameters: &Definitions<'d>) -> Named<Slot> {
        let slots = call.entries("inputs").map(|(key, value)| match parameters.get(&text(key)) {
            Some(parameter) => (text(key), self.slot(value, &parameter.ty)),
            None => (text(key), self.untyped_slot(value)),
        });
        slots.collect()
    }

    /// TOSCA 2.0 §13.2.3.3: a call gives what the operation requires, and nothing else.
    fn check_arguments(
        &mut self,
        call: &Fields<'d>,
        name: Node<'d>,
        parameters: &Definitions<'d>,
        inputs: &Named<Slot>,
    ) {
        let mut is_whole = true;
        for ((key, value), slot) in call.entries("inputs").zip(inputs.values()) {
            match parameters.get(&text(key)) {
                Some(parameter) => self.check_passed_input(parameter, value, &slot.expr),
                None => {
                    let message = format!("`{}` has no input `{}`", text(name), text(key));
                    self.report(self.unknown(Code::UnknownInput, key, message, parameters.keys()));
                    is_whole = false;
                }
            }
        }
        let unset =
            parameters.iter().filter(|(name, it)| it.is_required && it.value.is_none() && !inputs.contains_key(*name));
        if is_whole && unset.clone().count() > 0 {
            let message = format!("`{}` requires a value for {}", text(name), listed(unset.map(|(name, _)| name)));
            self.report(Diagnostic::error(Code::MissingInput, name.span(), message).help("pass it under `inputs`"));
        }
    }

    /// An input of the workflow is never known to the compiler, so its definition must fit the parameter's.
    fn check_passed_input(&mut self, parameter: &Definition<'d>, value: Node<'d>, expr: &Expr) {
        let call = expr.as_call().filter(|call| call.op == Op::GetWorkflowInput && call.args.len() == 1);
        let Some(input) = call.and_then(|call| self.workflow_inputs.get(call.args[0].as_const()?.as_str()?)) else {
            return;
        };
        let (passed, wanted) = (text(input.key), text(parameter.key));
        let (given, expected) = (self.kind(&input.ty), self.kind(&parameter.ty));
        let fits = given == expected
            || [given, expected].contains(&Kind::Any)
            || (given, expected) == (Kind::Integer, Kind::Float);
        let message = if !fits {
            format!("`{wanted}` must be {}, but the input `{passed}` is {}", expected.described(), given.described())
        } else if parameter.is_required && parameter.value.is_none() && !input.is_required && input.value.is_none() {
            format!("`{wanted}` is required, but the input `{passed}` is optional")
        } else {
            return;
        };
        let unfit = Diagnostic::error(Code::TypeMismatch, value.span(), message);
        self.report(unfit.label(input.key.span(), "the input is defined here"));
    }
}

/// An interface's inputs and an operation's. Of two with one name, the one that has a value counts.
fn merged<'d>(shared: &Definitions<'d>, own: &Definitions<'d>) -> Definitions<'d> {
    let is_set = |name: &Text| shared.get(name).is_some_and(|it| it.value.is_some());
    let own = own.iter().filter(|(name, it)| it.value.is_some() || !is_set(name));
    shared.iter().chain(own).map(|(name, it)| (name.clone(), it.clone())).collect()
}
