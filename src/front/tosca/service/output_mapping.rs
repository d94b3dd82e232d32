//! Checks the paths to the attributes that take the outputs of operations and workflows (TOSCA 1.3 §3.6.15, 2.0 §9.10).
//!
//! A path is followed as far as the type of the entity at its head tells, and so never across a relationship. Its
//! ends may depend on values, and are the evaluator's to check.

use super::Service;
use crate::base::diag::{Code, Diagnostic, Severity};
use crate::front::tosca::grammar::category::Category;
use crate::front::tosca::lowerer::Lowerer;
use crate::front::tosca::text;
use crate::front::tosca::types::Type;
use crate::front::tosca::types::member::Member;
use crate::syntax::yaml::Node;

const ENTITIES: [&str; 4] = ["SELF", "SOURCE", "TARGET", "HOST"];

impl<'d> Lowerer<'d, '_> {
    pub fn check_operation_output(&mut self, owner: &Type<'d>, path: Node<'d>) {
        let Some((entity, steps)) = self.split_path(path) else { return };
        let name = text(entity);
        let is_template = || {
            let sections = ["node_templates", "relationship_templates"].map(|section| self.service.get(section));
            sections.into_iter().flatten().any(|section| section.get(&name).is_some())
        };
        if name == "SELF" {
            self.check_attribute_path(owner, &steps);
        } else if ENTITIES.contains(&name.as_str()) {
            if self.is_of(owner, Category::Node) {
                let message = format!("an operation of a node cannot map an output to `{name}`");
                self.report(Diagnostic::lenient(Code::BadPath, entity.span(), message).help("write `SELF`"));
            }
        } else if !is_template() {
            let message = format!("`{name}` is neither a keyword nor the name of a template");
            let unknown = self.unknown(Code::UnknownNode, entity, message, ENTITIES);
            self.report(Diagnostic { severity: Severity::Lenient, ..unknown });
        }
    }

    pub fn check_workflow_output(&mut self, service: &Service<'d>, path: Node<'d>) {
        let Some((entity, steps)) = self.split_path(path) else { return };
        let name = text(entity);
        let sections = [&service.nodes, &service.relationships, &service.groups];
        if let Some(template) = sections.iter().find_map(|section| section.get(&name)) {
            self.link(entity, template.key);
            self.check_attribute_path(&template.ty, &steps);
        } else if !ENTITIES.contains(&name.as_str()) && !service.fields.is_broken("node_templates") {
            let known = service.nodes.keys().chain(service.relationships.keys()).chain(service.groups.keys());
            self.report(self.unknown(Code::UnknownNode, entity, format!("no template is named `{name}`"), known));
        }
    }

    /// The entity and the steps from there.
    fn split_path(&mut self, path: Node<'d>) -> Option<(Node<'d>, Vec<Node<'d>>)> {
        let mut steps = path.items();
        if steps.len() < 2 {
            let message = "an output is mapped to an entity and its attribute";
            self.report(Diagnostic::error(Code::BadPath, path.span(), message).help("write it like `[SELF, address]`"));
            return None;
        }
        Some((steps.next()?, steps.collect()))
    }

    fn check_attribute_path(&mut self, ty: &Type<'d>, steps: &[Node<'d>]) {
        let Some(&first) = steps.first() else { return };
        let (word, severity) = (text(first), self.lenient_in_1_x(first));
        let (capability, attribute) = match (word.as_str(), &steps[1..]) {
            _ if ty.has(Member::Attribute, &word) => return,
            ("CAPABILITY", &[capability, attribute, ..]) if self.is_of(ty, Category::Node) => (capability, attribute),
            (_, &[attribute, ..]) if ty.has(Member::Capability, &word) => (first, attribute),
            ("SOURCE" | "TARGET" | "CAPABILITY" | "RELATIONSHIP" | "ALL", [_, ..]) => return,
            (_, [_, ..]) if ty.has(Member::Requirement, &word) || word.parse::<u64>().is_ok() => return,
            _ => {
                self.check_member(ty, Member::Attribute, first, severity);
                return;
            }
        };
        match ty.capabilities.get(&text(capability)) {
            Some(capability) => self.check_member(capability, Member::Attribute, attribute, severity),
            None => self.check_member(ty, Member::Capability, capability, severity),
        };
    }
}
