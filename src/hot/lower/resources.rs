//! Lowers resources to nodes.
//!
//! What Heat finds only in a resource that exists goes into the node's `faults`, which count once its condition holds.

use super::values::Guard;
use super::{Lowering, Registered};
use crate::diag::{Code, Diagnostic, did_you_mean};
use crate::grammar::{self, Fields, Shape};
use crate::hot::environment::Provider;
use crate::hot::keynames::RESOURCE;
use crate::hot::providers::Providers;
use crate::hot::{Version, reading, schemas};
use crate::program::{Conversion, Edge, EdgeKind, Expr, HeatFn, Node, Properties, Schema, Slot, Unit};
use crate::source::{Role, Span};
use crate::value::{Kind, SchemaId, Text, Value};
use crate::yaml::{self, Dialect};

impl Lowering<'_, '_> {
    pub(super) fn resource(&mut self, key: yaml::Node<'_>, declaration: yaml::Node<'_>, unit: &mut Unit) {
        let name = reading::name(key);
        let fields = self.read(&RESOURCE, key.span(), declaration);
        reading::refuse_empty(&RESOURCE, declaration, &mut self.found);
        let condition = fields.get("condition").map(|node| Box::new(Slot::untyped(self.condition(node), node.span())));
        let guard = if condition.is_some() { Guard::Unvalidated } else { Guard::Unguarded };
        let mut node = Node { condition, at: key.span(), ..self.guarded(guard, |this| this.contents(&fields)) };
        node.faults.extend(self.bad_name(&name, key.span()));
        self.provide(&name, &fields, &mut node);
        if let Some(depends_on) = fields.get("depends_on") {
            self.dependencies(&name, depends_on, &mut node, &mut unit.edges);
        }
        unit.nodes.insert(name, node);
    }

    fn contents(&mut self, fields: &Fields<'_>) -> Node {
        let properties = match fields.get("properties") {
            Some(properties) => self.properties(properties),
            None if fields.is_broken("properties") => {
                Properties::Whole(Box::new(Slot::untyped(Expr::INVALID, Span::default())))
            }
            None => Properties::default(),
        };
        let mut slot = |name| fields.get(name).map(|value| Box::new(self.slot(value)));
        Node {
            type_name: fields.text("type").unwrap_or_default(),
            description: fields.text("description"),
            properties,
            metadata: slot("metadata"),
            external_id: slot("external_id"),
            deletion_policy: slot("deletion_policy"),
            update_policy: slot("update_policy"),
            ..Node::default()
        }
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

    fn provide(&mut self, name: &Text, fields: &Fields<'_>, node: &mut Node) {
        let Some(at) = fields.get("type").map(yaml::Node::span) else { return };
        let provider = Providers::named_file(self.session, &node.type_name, at).unwrap_or_else(|| {
            let provider = self.providers.registered(&node.type_name, name, self.around);
            let (resource, type_name) = (name.clone(), node.type_name.clone());
            self.registered.push(Registered { resource, type_name, provider: provider.clone() });
            provider
        });
        self.link_template(&provider, at);
        let plugin = self.providers.equip(self.session, node, provider, at);
        if let Some(policy) = &mut node.deletion_policy {
            policy.schema = Some(self.deletion_policies(plugin.as_ref().is_none_or(|plugin| plugin.may_snapshot)));
        }
        let Some(plugin) = plugin else { return };
        if let Some(policy) = &mut node.update_policy {
            policy.schema = plugin.update_policy;
        }
        if let Some(properties) = fields.get("properties") {
            plugin.outdated_properties(properties, &mut node.faults);
        }
    }

    fn link_template(&mut self, provider: &Provider, at: Span) {
        if let (Provider::Template(file, _), Some(_)) = (provider, &self.session.links)
            && let Ok(file) = self.session.sources.load(file, Role::Template)
        {
            self.session.link(at, Span::start_of(file));
        }
    }

    fn deletion_policies(&mut self, may_snapshot: bool) -> SchemaId {
        let policies = &["Delete", "Retain", "Snapshot"][..if may_snapshot { 3 } else { 2 }];
        let in_lower_case = policies.iter().filter(|_| self.version >= Version::Newton).map(|it| it.to_lowercase());
        let allowed = Value::list(policies.iter().map(|it| Value::from(*it)).chain(in_lower_case.map(Value::from)));
        self.session.catalog.add(Schema {
            name: "deletion_policy".into(),
            kind: Kind::String,
            conversion: Conversion::HeatProperty,
            rules: vec![schemas::rule(HeatFn::AllowedValues, allowed, None)],
            ..Schema::default()
        })
    }

    fn dependencies(&mut self, from: &Text, depends_on: yaml::Node<'_>, node: &mut Node, edges: &mut Vec<Edge>) {
        for item in depends_on.items().chain(depends_on.text().map(|_| depends_on)) {
            let is_name = grammar::expect(Shape::Text, Dialect::Heat, "a resource's name", item, &mut self.found);
            let Some(to) = item.text().filter(|_| is_name) else { continue };
            let at = item.span();
            let Some(&declared_at) = self.declared.resources.get(to) else {
                let others = self.declared.resources.keys().filter(|other| *other != from);
                let error = Diagnostic::error(Code::UnknownNode, at, format!("no resource is named `{to}`"));
                node.faults.push(error.help("name a resource of this template").help_if(did_you_mean(to, others)));
                continue;
            };
            self.session.link(at, declared_at);
            edges.push(Edge::new(from.clone(), to.clone(), EdgeKind::DependsOn, at));
            if node.external_id.is_some() {
                let error = Diagnostic::error(Code::WrongShape, at, "an external resource cannot depend on another");
                node.faults.push(error.help("remove `depends_on` or `external_id`"));
            }
        }
    }
}
