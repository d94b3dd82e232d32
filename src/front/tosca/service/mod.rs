//! A service template, lowered to a unit.

pub mod activity;
pub mod count;
pub mod directive;
pub mod node;
pub mod operation;
pub mod output_mapping;
pub mod policy;
pub mod relationship;
pub mod requirement;
pub mod target;
pub mod template;
pub mod workflow;

use std::rc::Rc;

use rustc_hash::FxHashSet;

use crate::base::diag::{Code, Diagnostic, Severity};
use crate::base::source::FileId;
use crate::base::value::{Kind, Text, Value};
use crate::front::tosca::grammar::category::Category;
use crate::front::tosca::grammar::tables::orchestration::GROUP;
use crate::front::tosca::grammar::tables::templates::{NODE_TEMPLATE, RELATIONSHIP_TEMPLATE, SERVICE};
use crate::front::tosca::lowerer::Lowerer;
use crate::front::tosca::service::template::Template;
use crate::front::tosca::service::workflow::WorkflowDefinition;
use crate::front::tosca::substitution::Demands;
use crate::front::tosca::substitution::mappings::requirements::mapped_requirements;
use crate::front::tosca::text;
use crate::front::tosca::types::definition::{Definition, Definitions, Role};
use crate::ir::{
    Binding, Edge, EdgeKind, Expr, Input, Named, Op, Output, Slot, Unit, {self},
};
use crate::syntax::grammar::Fields;
use crate::syntax::yaml::Node;

/// All that the parts of a service can name.
pub struct Service<'d> {
    pub fields: Rc<Fields<'d>>,
    pub inputs: Definitions<'d>,
    pub nodes: Named<Template<'d>>,
    pub relationships: Named<Template<'d>>,
    pub groups: Named<Template<'d>>,
    pub workflows: Named<WorkflowDefinition<'d>>,
    pub outputs: Definitions<'d>,
    /// The requirements that `substitution_mappings` hand to the outside, each after its node.
    pub mapped: FxHashSet<(Text, Text)>,
}

impl Service<'_> {
    pub fn is_mapped(&self, node: &Template<'_>, requirement: &Text) -> bool {
        self.mapped.contains(&(text(node.key), requirement.clone()))
    }
}

/// The name and the body of a file's service.
pub fn service_of<'d>(root: &Fields<'d>) -> Option<(Node<'d>, Node<'d>)> {
    root.entry("topology_template").or_else(|| root.entry("service_template"))
}

impl<'d> Lowerer<'d, '_> {
    /// A file's unit, and what its names stand for. A file without a service has an empty one.
    pub fn unit(&mut self, file: FileId, demands: &Demands) -> (Unit, Service<'d>) {
        let root = self.roots[&file].clone();
        let service = self.read_service(&root);
        let fields = &service.fields;
        let mut unit = Unit {
            description: fields.text("description").or_else(|| root.text("description")),
            metadata: self.unit_metadata(&root, fields),
            repositories: self.repositories(),
            inputs: self.inputs(&service.inputs),
            nodes: self.nodes(&service, demands),
            groups: self.groups(&service),
            policies: self.policies(&service),
            outputs: service.outputs.iter().map(|(name, it)| (name.clone(), self.output(it))).collect(),
            broken: fields.is_broken("inputs") || fields.is_broken("node_templates"),
            ..Unit::default()
        };
        for (name, Template { key, ty, layers }) in &service.relationships {
            unit.relationship_templates
                .insert(name.clone(), self.relationship(ty, layers, Some((Severity::Error, *key))));
        }
        self.add_workflows(&service, &mut unit);
        if let Some((key, body)) = fields.entry("substitution_mappings") {
            unit.substitution_mappings = Some(Box::new(self.mappings(&service, key, body, &mut unit.outputs)));
        }
        for (name, node) in &unit.nodes {
            let targets = node.requirements.iter().filter_map(|it| Some((it.node.clone()?, it.at)));
            unit.edges.extend(targets.map(|(to, at)| Edge::new(name.clone(), to, EdgeKind::Requirement, at)));
        }
        (unit, service)
    }

    fn read_service(&mut self, root: &Fields<'d>) -> Service<'d> {
        let fields = Rc::new(service_of(root).map(|(key, body)| self.read(&SERVICE, key, body)).unwrap_or_default());
        self.service = fields.clone();
        let (mut inputs, mut outputs) = Default::default();
        self.define_all(&mut inputs, fields.get("inputs"), Role::Input, false);
        self.define_all(&mut outputs, fields.get("outputs"), Role::Output, false);
        let workflows = fields.entries("workflows");
        Service {
            inputs,
            nodes: self.templates(fields.get("node_templates"), &NODE_TEMPLATE, Category::Node),
            relationships: self.templates(
                fields.get("relationship_templates"),
                &RELATIONSHIP_TEMPLATE,
                Category::Relationship,
            ),
            groups: self.templates(fields.get("groups"), &GROUP, Category::Group),
            workflows: workflows.map(|(key, body)| (self.name(key), self.define_workflow(key, body))).collect(),
            outputs,
            mapped: mapped_requirements(&fields),
            fields,
        }
    }

    fn nodes(&mut self, service: &Service<'d>, demands: &Demands) -> Named<ir::Node> {
        let mut nodes = Named::default();
        nodes.reserve_exact(service.nodes.len());
        for (name, template) in &service.nodes {
            if !self.is_affordable(template.key) {
                break;
            }
            nodes.insert(name.clone(), self.node(service, template, demands.contains_key(name)));
        }
        nodes
    }

    /// The file's, and then the service's own. In 1.0, three entries may also stand at the top level.
    fn unit_metadata(&mut self, root: &Fields<'d>, service: &Fields<'d>) -> Option<Value> {
        let loose = ["template_name", "template_author", "template_version"].into_iter();
        let mut entries: Vec<(Value, Value)> =
            loose.filter_map(|name| Some((name.into(), root.text(name)?.into()))).collect();
        for metadata in [root, service].into_iter().filter_map(|fields| self.metadata(fields.get("metadata"))) {
            entries.extend(
                metadata
                    .as_map()
                    .into_iter()
                    .flat_map(|map| map.iter())
                    .map(|(key, value)| (key.clone(), value.clone())),
            );
        }
        (!entries.is_empty()).then(|| Value::map(entries))
    }

    pub fn inputs(&mut self, definitions: &Definitions<'d>) -> Named<Input> {
        let inputs = definitions.iter().map(|(name, definition)| {
            let (fields, slot) = (&definition.fields, self.default_of(definition));
            let (value, default) = if definition.is_fixed { (slot, None) } else { (None, slot) };
            let input = Input {
                type_name: definition.type_name.clone(),
                description: fields.text("description"),
                binding: if value.is_some() { Binding::Given } else { Binding::Open },
                default,
                value,
                schema: self.schema_if_any(&definition.ty),
                optional: !definition.is_required,
                details: definition.details.clone(),
                at: definition.key.span(),
                ..Input::default()
            };
            (name.clone(), input)
        });
        inputs.collect()
    }

    fn output(&mut self, definition: &Definition<'d>) -> Output {
        let (key, fields) = (definition.key, &definition.fields);
        let mapped = definition
            .mapping
            .map(|path| Slot::untyped(self.call(Op::GetAttributeByPath, path, Kind::Any), path.span()));
        let value = self.default_of(definition).or(mapped).unwrap_or_else(|| {
            if definition.is_required && fields.get("value").is_none() && !fields.is_broken("value") {
                let message = format!("the output `{}` has no `value`", text(key));
                self.report(Diagnostic::lenient(Code::MissingKeyname, key.span(), message).help("add `value`"));
            }
            Slot::untyped(Expr::Const(Value::Null), key.span())
        });
        Output {
            type_name: definition.type_name.clone(),
            description: fields.text("description"),
            value,
            condition: None,
            details: definition.details.clone(),
            at: key.span(),
        }
    }

    /// The node template that a scalar names.
    pub fn node_named<'a>(&mut self, service: &'a Service<'d>, name: Node<'d>) -> Option<&'a Template<'d>> {
        self.template_named(service, name, false)
    }

    /// The node template, or if `or_group` the group, that a scalar names.
    pub fn template_named<'a>(
        &mut self,
        service: &'a Service<'d>,
        name: Node<'d>,
        or_group: bool,
    ) -> Option<&'a Template<'d>> {
        let spelt = name.text()?;
        let found = service.nodes.get(spelt).or_else(|| service.groups.get(spelt).filter(|_| or_group));
        match found {
            Some(template) => self.link(name, template.key),
            None if service.fields.is_broken("node_templates") || or_group && service.fields.is_broken("groups") => {}
            None => {
                let message = format!("no node template {}is named `{spelt}`", if or_group { "or group " } else { "" });
                let known = service.groups.keys().filter(|_| or_group).chain(service.nodes.keys());
                self.report(self.unknown(Code::UnknownNode, name, message, known));
            }
        }
        found
    }
}
