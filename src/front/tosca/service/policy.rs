//! Groups, policies and their triggers.

use super::Service;
use super::activity::Target;
use super::operation::Owner;
use super::template::Template;
use super::workflow::cycles::Mention;
use super::workflow::{condition, cycles};
use crate::base::diag::{Code, Diagnostic, Severity};
use crate::base::value::Text;
use crate::front::tosca::grammar::category::Category;
use crate::front::tosca::grammar::details::{details, extended};
use crate::front::tosca::grammar::tables::orchestration::{EVENT_FILTER, POLICY, TRIGGER};
use crate::front::tosca::lowerer::Lowerer;
use crate::front::tosca::types::Type;
use crate::front::tosca::types::restriction::Restriction;
use crate::front::tosca::{text, texts, written};
use crate::ir::{Group, Named, Policy, Trigger};
use crate::syntax::grammar::Fields;
use crate::syntax::yaml::{Node, Shape};

/// What the IR keeps of a trigger as it is written.
const DETAILS: &[&str] = &["metadata", "schedule", "target_filter", "constraint", "period", "evaluations", "method"];

impl<'d> Lowerer<'d, '_> {
    pub fn groups(&mut self, service: &Service<'d>) -> Named<Group> {
        let members = service.groups.values().enumerate().flat_map(|(from, group)| {
            group.get("members").into_iter().flat_map(Node::items).map(move |name| Mention { from, name })
        });
        let subgroups: Vec<_> =
            members.filter(|it| self.is_2_0(it.name) && !service.nodes.contains_key(&text(it.name))).collect();
        self.extend(cycles::of_groups(&service.groups, &subgroups));
        service.groups.iter().map(|(name, group)| (name.clone(), self.group(service, group))).collect()
    }

    fn group(&mut self, service: &Service<'d>, group: &Template<'d>) -> Group {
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
        let triggers = triggers.map(|(key, body, own)| {
            let target = self.acted_on(service, &fields, body).unwrap_or(Target::Unknown);
            (self.name(key), self.trigger_on(key, body, own, &target))
        });
        let triggers = triggers.collect();
        Policy {
            type_name: self.publish(&ty),
            description: fields.text("description"),
            metadata: self.metadata(fields.get("metadata")),
            targets: self.members(service, &ty, fields.get("targets"), true),
            triggers,
            properties: self.properties(&ty, &[fields], Some((Severity::Error, key))),
        }
    }

    /// Whose operations a trigger may call: the policy's targets and the node that it watches, if all can be told.
    fn acted_on<'a>(
        &mut self,
        service: &Service<'d>,
        policy: &Fields<'d>,
        trigger: Node<'d>,
    ) -> Option<Target<'a, 'd>> {
        let filter = trigger.get("target_filter");
        if filter.is_some_and(|filter| filter.get("requirement").is_some()) {
            return None;
        }
        let names = policy.items("targets").chain(filter.and_then(|filter| filter.get("node")));
        let mut all = Vec::new();
        for name in names.clone() {
            match service.nodes.get(&text(name)) {
                Some(node) => all.push(node.clone()),
                None => all.extend(self.with_members(service, service.groups.get(&text(name))?)?),
            }
        }
        self.made += all.len();
        Some(Target::AnyOf(names.clone().next()?, all))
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
        self.trigger_on(key, body, service, &Target::Unknown)
    }

    fn trigger_on(
        &mut self,
        key: Node<'d>,
        body: Node<'d>,
        service: Option<&Service<'d>>,
        target: &Target<'_, 'd>,
    ) -> Trigger {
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
        let guard = condition::of_trigger(self, &fields);
        Trigger {
            description: fields.text("description"),
            event: event.map(|event| text(event.get("type").unwrap_or(event))),
            condition: guard.written,
            test: guard.test,
            action: self.activities(action, service, target),
            details: extended(details(None, &fields, DETAILS).as_ref(), [("action", loose_action)]),
        }
    }
}
