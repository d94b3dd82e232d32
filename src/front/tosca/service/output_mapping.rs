//! Checks the paths to the attributes that take the outputs of operations and workflows (TOSCA 1.3 §3.6.15, 2.0 §9.10).
//!
//! A path is followed as far as the type of the entity at its head tells, and so never across a relationship. Its
//! ends may depend on values, and are the evaluator's to check.

use super::Service;
use crate::base::diag::{Code, Diagnostic, Leniency, Severity};
use crate::front::tosca::files::reader::Reader;
use crate::front::tosca::grammar::category::Category;
use crate::front::tosca::grammar::text;
use crate::front::tosca::types::flat::Type;
use crate::front::tosca::types::member::Member;
use crate::front::tosca::types::values::scope::Scope;
use crate::front::tosca::types::{Types, member};
use crate::syntax::yaml::Node;

const ENTITIES: [&str; 4] = ["SELF", "SOURCE", "TARGET", "HOST"];

pub(super) fn check_of_operation<'d>(
    types: &mut Types<'d, '_>,
    scope: Scope<'_, 'd>,
    owner: &Type<'d>,
    path: Node<'d>,
) {
    let Some((entity, steps)) = split_path(&mut types.reader, path) else { return };
    let name = text(entity);
    let is_template =
        || ["node_templates", "relationship_templates"].iter().any(|it| scope.declaration(it, &name).is_some());
    if name == "SELF" {
        check_attribute_path(types, owner, &steps);
    } else if ENTITIES.contains(&name.as_str()) {
        if types.is_of(owner, Category::Node) {
            let message = format!("an operation of a node cannot map an output to `{name}`");
            types
                .reader
                .report(Diagnostic::lenient(Leniency::OutputToOtherEnd, entity.span(), message).help("write `SELF`"));
        }
    } else if !is_template() {
        let message = format!("`{name}` is neither a keyword nor the name of a template");
        let unknown = types.reader.unknown(Code::UnknownNode, entity, message, ENTITIES);
        types.reader.report(Diagnostic { severity: Severity::Lenient(Leniency::OutputToUnknownEntity), ..unknown });
    }
}

pub(super) fn check_of_workflow<'d>(types: &mut Types<'d, '_>, service: &Service<'d>, path: Node<'d>) {
    let Some((entity, steps)) = split_path(&mut types.reader, path) else { return };
    let name = text(entity);
    let sections = [&service.nodes, &service.relationships, &service.groups];
    if let Some(template) = sections.iter().find_map(|section| section.get(&name)) {
        types.reader.link(entity, template.key);
        check_attribute_path(types, &template.ty, &steps);
    } else if !ENTITIES.contains(&name.as_str()) && !service.fields.is_broken("node_templates") {
        let known = service.nodes.keys().chain(service.relationships.keys()).chain(service.groups.keys());
        types.reader.report(types.reader.unknown(
            Code::UnknownNode,
            entity,
            format!("no template is named `{name}`"),
            known,
        ));
    }
}

/// The entity and the steps from there.
fn split_path<'d>(reader: &mut Reader<'d, '_>, path: Node<'d>) -> Option<(Node<'d>, Vec<Node<'d>>)> {
    let mut steps = path.items();
    if steps.len() < 2 {
        let message = "an output is mapped to an entity and its attribute";
        reader.report(Diagnostic::error(Code::BadPath, path.span(), message).help("write it like `[SELF, address]`"));
        return None;
    }
    Some((steps.next()?, steps.collect()))
}

fn check_attribute_path<'d>(types: &mut Types<'d, '_>, ty: &Type<'d>, steps: &[Node<'d>]) {
    let Some(&first) = steps.first() else { return };
    let (word, severity) = (text(first), Severity::Lenient(Leniency::OutputToUnknownAttribute));
    let (capability, attribute) = match (word.as_str(), &steps[1..]) {
        _ if ty.has(Member::Attribute, &word) => return,
        ("CAPABILITY", &[capability, attribute, ..]) if types.is_of(ty, Category::Node) => (capability, attribute),
        (_, &[attribute, ..]) if ty.has(Member::Capability, &word) => (first, attribute),
        ("SOURCE" | "TARGET" | "CAPABILITY" | "RELATIONSHIP" | "ALL", [_, ..]) => return,
        (_, [_, ..]) if ty.has(Member::Requirement, &word) || word.parse::<u64>().is_ok() => return,
        _ => {
            member::check(&mut types.reader, ty, Member::Attribute, first, severity);
            return;
        }
    };
    match ty.capabilities.get(&text(capability)) {
        Some(capability) => member::check(&mut types.reader, capability, Member::Attribute, attribute, severity),
        None => member::check(&mut types.reader, ty, Member::Capability, capability, severity),
    };
}
