//! Lowers resources to nodes.
//!
//! What Heat finds only in a resource that exists goes into the node's `faults`, which count once its condition holds.

use std::rc::Rc;

use super::early::without_attributes;
use super::values::Guard;
use super::{Lowering, Registered, logins};
use crate::base::diag::{Code, Diagnostic, Leniency, did_you_mean, listed};
use crate::base::source::{Span, without_password};
use crate::base::value::{Kind, SchemaId, Text, Value};
use crate::front::hot::environment::{Provider, is_template_name};
use crate::front::hot::keynames::RESOURCE;
use crate::front::hot::resource_types::ResourceType;
use crate::front::hot::{Version, reading, schemas};
use crate::functions::HeatFn;
use crate::ir::{Behaviour, Edge, EdgeKind, Expr, Named, Node, Properties, Rule, Schema, Slot, Unit};
use crate::syntax::grammar::{self, Fields, Shape};
use crate::syntax::yaml::{self, Typing};

/// Only some types take the last.
const DELETION_POLICIES: [&str; 3] = ["Delete", "Retain", "Snapshot"];

impl Lowering<'_, '_> {
    pub(super) fn resource(&mut self, key: yaml::Node<'_>, declaration: yaml::Node<'_>, unit: &mut Unit) {
        let name = reading::name(key);
        let fields = self.read(&RESOURCE, key.span(), declaration);
        reading::refuse_empty(RESOURCE.rows_in(self.version), declaration, &mut self.found);
        let condition = fields.get("condition").map(|node| Box::new(Slot::untyped(self.condition(node), node.span())));
        let mut node = Node {
            type_name: fields.text("type").unwrap_or_default(),
            description: fields.text("description"),
            condition,
            at: key.span(),
            ..Node::default()
        };
        node.faults.extend(self.bad_name(&name, key.span()));
        let plugin = fields.get("type").and_then(|written| self.provide(&name, &mut node, written.span()));
        let is_validated = node.condition.is_none() && node.behaviour != Behaviour::None;
        let guard = if is_validated { Guard::Unguarded } else { Guard::Unvalidated };
        self.guarded(guard, |this| this.contents(&fields, plugin.as_deref(), &mut node));
        if let Some(depends_on) = fields.get("depends_on") {
            self.dependencies(&name, depends_on, &mut node, &mut unit.edges);
        }
        unit.nodes.insert(name, node);
    }

    fn contents(&mut self, fields: &Fields<'_>, plugin: Option<&ResourceType>, node: &mut Node) {
        if let Some(properties) = fields.get("properties") {
            node.properties = self.properties(properties);
            logins::take_from_member_types(node, &self.session.sources);
            plugin.inspect(|plugin| plugin.outdated_properties(properties, &mut node.faults));
            // A template that takes the type's place in another deployment may know only the former names.
            if self.session.surroundings.as_ref().is_some_and(|tree| !tree.mapping(&node.type_name, "").is_empty()) {
                node.faults.iter_mut().for_each(|fault| fault.mend = None);
            }
        } else if fields.is_broken("properties") {
            node.properties = Properties::Whole(Box::new(Slot::untyped(Expr::INVALID, node.at)));
        }
        if let Some(id) = fields.get("external_id").filter(|id| !self.is_call(*id)) {
            grammar::expect(Shape::Text, Typing::Heat, "`external_id`", id, &mut self.found);
        }
        let is_template = node.behaviour == Behaviour::Template;
        let may_snapshot = plugin.map_or(!is_template, |plugin| plugin.may_snapshot);
        let policies = if may_snapshot { &DELETION_POLICIES[..] } else { &DELETION_POLICIES[..2] };
        let update_policy = match plugin {
            None if is_template && fields.get("update_policy").is_some() => Some(self.empty_update_policy()),
            _ => plugin.and_then(|plugin| plugin.update_policy),
        };
        node.deletion_policy = fields.get("deletion_policy").and_then(|it| self.deletion_policy(it, policies));
        let mut slot = |name, schema| fields.get(name).map(|value| Box::new(Slot { schema, ..self.slot(value) }));
        node.metadata = slot("metadata", None);
        node.external_id = slot("external_id", None);
        node.update_policy = slot("update_policy", update_policy);
        if node.behaviour != Behaviour::None && node.external_id.is_none() {
            if let Some(policy) = &mut node.update_policy {
                policy.expr = without_attributes(&policy.expr, "a part of `update_policy`");
            }
            node.faults.extend(["properties", "update_policy"].iter().filter_map(|key| self.whole_call(fields, key)));
        }
    }

    /// Heat parses a call that stands for a whole section, but fails when it lists the section's keys.
    fn whole_call(&self, fields: &Fields<'_>, keyname: &str) -> Option<Diagnostic> {
        let call = fields.get(keyname).filter(|section| self.is_call(*section))?;
        let message = format!("Heat fails on a call that stands for the whole of `{keyname}`");
        let fault = Diagnostic::lenient(Leniency::CallAsSection, call.span(), message);
        Some(fault.help("write each key, with a call for its value"))
    }

    fn properties(&mut self, map: yaml::Node<'_>) -> Properties {
        if self.is_call(map) {
            return Properties::Whole(Box::new(self.slot(map)));
        }
        Properties::Named(map.entries().map(|(key, value)| (reading::name(key), self.slot(value))).collect())
    }

    fn bad_name(&self, name: &str, at: Span) -> Option<Diagnostic> {
        if name.contains('/') {
            let error = Diagnostic::error(Code::WrongShape, at, "a resource's name cannot hold a `/`");
            return Some(error.help("write `_` in its place"));
        }
        let parameter = *self.declared.parameters.get(name)?;
        let error = Diagnostic::error(Code::DuplicateName, at, format!("`{name}` names a parameter and a resource"));
        Some(error.label(parameter, "the parameter is declared here").help("rename one of them"))
    }

    /// Finds what provides a node's type, which is written at `at`.
    fn provide(&mut self, name: &Text, node: &mut Node, at: Span) -> Option<Rc<ResourceType>> {
        let provider = self.providers.find(self.session, (&node.type_name, at), name, self.around);
        node.type_name = without_password(&node.type_name).as_ref().into();
        if !is_template_name(&node.type_name) {
            let (resource, type_name) = (name.clone(), node.type_name.clone());
            self.registered.push(Registered { resource, type_name, provider: provider.clone() });
        } else if let Provider::Unavailable(error) = provider {
            // Heat's client sends the files before any condition is decided.
            self.found.push(*error);
            return None;
        }
        self.providers.equip(self.session, node, provider, at)
    }

    fn empty_update_policy(&mut self) -> SchemaId {
        let schema = schemas::of_property("update_policy", Kind::Map);
        self.session.catalog.add(Schema { fields: Some(Named::default()), ..schema })
    }

    /// The spellings of these policies in this version.
    fn spellings(&self, policies: &[&str]) -> Vec<String> {
        let mut spellings = Vec::from_iter(policies.iter().map(|it| it.to_string()));
        if self.version >= Version::Newton {
            spellings.extend(policies.iter().map(|it| it.to_lowercase()));
        }
        spellings
    }

    /// Heat refuses a policy that it does not have before it asks whether the resource is left out.
    fn deletion_policy(&mut self, written: yaml::Node<'_>, allowed: &[&str]) -> Option<Box<Slot>> {
        let known = self.spellings(&DELETION_POLICIES);
        if !self.is_call(written) && !known.iter().any(|policy| policy == reading::word(written)) {
            let message = format!("`deletion_policy` must be one of {}", listed(&known));
            let error = Diagnostic::error(Code::ConstraintViolated, written.span(), message);
            self.found.push(error.help_if(did_you_mean(reading::word(written), &known)));
            return None;
        }
        let allowed = self.spellings(allowed);
        let rule = schemas::rule(HeatFn::AllowedValues, Value::list(allowed.into_iter().map(Value::from)), None);
        let schema = Schema { rules: vec![rule], ..schemas::of_property("deletion_policy", Kind::String) };
        Some(Box::new(Slot { schema: Some(self.session.catalog.add(schema)), ..self.slot(written) }))
    }

    fn dependencies(&mut self, from: &Text, depends_on: yaml::Node<'_>, node: &mut Node, edges: &mut Vec<Edge>) {
        for item in depends_on.items().chain(depends_on.text().map(|_| depends_on)) {
            if !grammar::expect(Shape::Text, Typing::Heat, "a resource's name", item, &mut self.found) {
                continue;
            }
            let Some(to) = item.text() else { continue };
            let at = item.span();
            let Some(&declared_at) = self.declared.resources.get(to) else {
                let others = self.declared.resources.keys().filter(|other| *other != from);
                let error = Diagnostic::error(Code::UnknownNode, at, format!("no resource is named `{to}`"));
                node.faults.push(
                    error.help("name a resource of this template").help_if(self.session.sink.suggest(to, others)),
                );
                continue;
            };
            self.session.link(at, declared_at);
            edges.push(Edge::new(from.clone(), to.clone(), EdgeKind::DependsOn, at));
            self.refuse_if_external(node, at);
        }
    }

    /// A call may give no id, and the resource is then an ordinary one.
    fn refuse_if_external(&mut self, node: &mut Node, dependency: Span) {
        let (why, help) = ("an external resource cannot depend on another", "remove `depends_on` or `external_id`");
        match &mut node.external_id {
            Some(id) if !id.expr.has_calls() => {
                node.faults.push(Diagnostic::error(Code::WrongShape, dependency, why).help(help));
            }
            Some(id) if id.schema.is_none() => {
                let is_empty = schemas::rule(HeatFn::AllowedValues, Value::list(["".into()]), Some(dependency));
                let rule =
                    Rule { demand: format!("be empty, as {why}").into(), description: Some(help.into()), ..is_empty };
                let schema = Schema { rules: vec![rule], ..schemas::of_property("external_id", Kind::String) };
                id.schema = Some(self.session.catalog.add(schema));
            }
            _ => {}
        }
    }
}
