//! Groups, policies and their triggers.

use super::activity::Target;
use super::category::Category;
use super::details::{details, extended};
use super::lowerer::Lowerer;
use super::operation::Owner;
use super::restriction::Restriction;
use super::service::Service;
use super::tables::orchestration::{EVENT_FILTER, POLICY, TRIGGER};
use super::template::Template;
use super::types::Type;
use super::{text, texts, written};
use crate::diag::{Code, Diagnostic, Severity};
use crate::program::{Group, Named, Policy, Trigger};
use crate::value::Text;
use crate::yaml::{Node, Shape};

/// What the IR keeps of a trigger as it is written.
const DETAILS: &[&str] = &["metadata", "schedule", "target_filter", "constraint", "period", "evaluations", "method"];

impl<'d> Lowerer<'d, '_> {
    pub fn group(&mut self, service: &Service<'d>, group: &Template<'d>) -> Group {
        let Template { key, ty, layers } = group;
        Group {
            type_name: self.publish(ty),
            description: group.get("description").map(text),
            metadata: self.metadata(group.get("metadata")),
            members: self.members(service, ty, group.get("members"), self.is_2_0(*key)),
            properties: self.properties(ty, layers, Some((Severity::Error, *key))),
            attributes: self.attributes(ty, layers),
            interfaces: self.interfaces(&Owner { ty, artifacts: &Named::default() }, layers),
        }
    }

    fn members(&mut self, service: &Service<'d>, ty: &Type<'d>, list: Option<Node<'d>>, or_groups: bool) -> Vec<Text> {
        let names = list.into_iter().flat_map(Node::items);
        for name in names.clone() {
            let Some(member) = self.template_named(service, name, or_groups) else { continue };
            // A group type lists node types only, and a group among the members answers for its own.
            let is_subgroup = !service.nodes.contains_key(&text(name)) && self.is_of(ty, Category::Group);
            if !is_subgroup && !self.allows(ty, Restriction::Members, member.ty.id) {
                let message =
                    format!("`{}` does not apply to `{}`, which is a `{}`", ty.name, text(name), member.ty.name);
                let unfit = Diagnostic::new(self.lenient_in_1_x(name), Code::UnfitTarget, name.span(), message);
                self.report(unfit.help(self.allowed(ty, Restriction::Members)));
            }
        }
        texts(names)
    }

    /// They stand in a list, so a name can recur. The later one then gets its number, as none may be lost.
    pub fn policies(&mut self, service: &Service<'d>) -> Named<Policy> {
        let mut all = Named::default();
        for (key, body) in service.fields.entries("policies") {
            let mut name = self.name(key);
            if all.contains_key(&name) {
                let repeated =
                    Diagnostic::lenient(Code::DuplicateName, key.span(), format!("two policies are named `{name}`"));
                self.report(repeated.help("rename one of them"));
                name = format!("{name}#{}", all.len()).into();
            }
            all.insert(name, self.policy(service, key, body));
        }
        all
    }

    fn policy(&mut self, service: &Service<'d>, key: Node<'d>, body: Node<'d>) -> Policy {
        let fields = self.read(&POLICY, key, body);
        let ty = self.type_named(Category::Policy, fields.get("type"));
        let inherited = ty.triggers.values().map(|&(key, body)| (key, body, None));
        let triggers = inherited.chain(fields.entries("triggers").map(|(key, body)| (key, body, Some(service))));
        Policy {
            type_name: self.publish(&ty),
            description: fields.text("description"),
            metadata: self.metadata(fields.get("metadata")),
            targets: self.members(service, &ty, fields.get("targets"), true),
            triggers: triggers.map(|(key, body, service)| (self.name(key), self.trigger(key, body, service))).collect(),
            properties: self.properties(&ty, &[fields], Some((Severity::Error, key))),
        }
    }

    /// TOSCA 1.3 §3.6.21. Files in the field name nodes that are not there, so this only warns.
    fn check_watched_node(&mut self, service: &Service<'d>, name: Node<'d>) {
        let is_known = service.nodes.contains_key(&text(name)) || self.find_type(Category::Node, name).is_some();
        if !is_known && !self.names.has_gaps && !service.fields.is_broken("node_templates") {
            let message = format!("no node template or node type is named `{}`", text(name));
            let unknown = self.unknown(Code::UnknownNode, name, message, service.nodes.keys());
            self.report(Diagnostic { severity: Severity::Warning, ..unknown });
        }
    }

    /// A trigger in a policy type belongs to no service, so its names are not looked up.
    pub fn trigger(&mut self, key: Node<'d>, body: Node<'d>, service: Option<&Service<'d>>) -> Trigger {
        let fields = self.read(&TRIGGER, key, body);
        if let Some((owner, filter)) = fields.entry("target_filter") {
            let node = self.read(&EVENT_FILTER, owner, filter).get("node");
            if let Some((service, node)) = service.zip(node) {
                self.check_watched_node(service, node);
            }
        }
        // Before 1.3, an action names an operation or a workflow in no fixed form.
        let action = fields.get("action").filter(|action| action.shape() == Shape::List);
        let loose_action = fields.get("action").filter(|_| action.is_none()).map(written);
        let event = fields.get("event").or(fields.get("event_type"));
        Trigger {
            description: fields.text("description"),
            event: event.map(|event| text(event.get("type").unwrap_or(event))),
            condition: fields.get("condition").map(|condition| self.guard(condition)),
            action: self.activities(action, service, &Target::Unknown),
            details: extended(details(None, &fields, DETAILS).as_ref(), [("action", loose_action)]),
        }
    }
}
