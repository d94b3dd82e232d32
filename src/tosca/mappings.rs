//! A service's `substitution_mappings` (TOSCA 1.3 §3.8.8 to §3.8.13, 2.0 §15).

use rustc_hash::FxHashSet;

use super::category::Category;
use super::filter::joined;
use super::lowerer::Lowerer;
use super::rule::Test;
use super::service::Service;
use super::tables::templates::MAPPINGS;
use super::types::Type;
use super::{text, written};
use crate::diag::{Code, Diagnostic, Severity};
use crate::grammar::{self, Fields};
use crate::program::{Mappings, Named, Op, Output, Slot};
use crate::value::{Kind, Text};
use crate::yaml::{Node, Shape};

/// What a property of the substituted node is mapped to.
enum Mapped<'d> {
    Input(Node<'d>),
    Constant(Node<'d>),
    /// A property of a node, as 1.2 allows.
    Path(Node<'d>),
}

/// The requirements that a service's mappings name, each after its node.
pub fn mapped_requirements(service: &Fields<'_>) -> FxHashSet<(Text, Text)> {
    let section = service.get("substitution_mappings").and_then(|mappings| mappings.get("requirements"));
    let entries = section.into_iter().flat_map(|all| all.entries().chain(all.items().filter_map(Node::single)));
    entries.flat_map(|(_, body)| targets(body)).filter_map(pair).map(|(node, name)| (text(node), text(name))).collect()
}

/// The long notation of 1.x puts a mapping under a keyname.
fn unwrapped(body: Node<'_>) -> Node<'_> {
    body.get("mapping").unwrap_or(body)
}

/// A requirement may be mapped to several.
fn targets(body: Node<'_>) -> Vec<Node<'_>> {
    let body = unwrapped(body);
    if body.items().any(|item| item.shape() == Shape::List) { body.items().collect() } else { vec![body] }
}

fn pair(list: Node<'_>) -> Option<(Node<'_>, Node<'_>)> {
    if let [first, second] = list.items().collect::<Vec<_>>()[..] { Some((first, second)) } else { None }
}

/// A name, which may stand alone in a list.
fn lone(body: Node<'_>) -> Option<Node<'_>> {
    Some(body.items().next().filter(|_| body.len() == 1).unwrap_or(body)).filter(|name| name.text().is_some())
}

impl<'d> Lowerer<'d, '_> {
    /// What a node must meet for a service to substitute it, if anything.
    pub fn substitution_filter(&mut self, key: Node<'d>, body: Node<'d>) -> Option<Test> {
        let fields = self.read(&MAPPINGS, key, body);
        let ty = self.type_named(Category::Node, fields.get("node_type"));
        let mut tests =
            Vec::from_iter(fields.get("substitution_filter").map(|filter| self.filter(filter, "SELF", Some(&ty))));
        for (name, body) in fields.entries("properties") {
            if let (Mapped::Constant(value), Some(property)) = (self.mapped(body), ty.properties.get(&text(name))) {
                tests.extend(self.property_test(&["SELF".into()], name, &Fields::short("equal", value), &property.ty));
            }
        }
        (!tests.is_empty()).then(|| joined(tests, key))
    }

    fn mapped(&self, body: Node<'d>) -> Mapped<'d> {
        let inner = unwrapped(body);
        let input = body.get("get_input").filter(|_| body.len() == 1).unwrap_or(inner);
        match lone(input) {
            Some(name) if self.is_2_0(body) || input.id() != body.id() || body.shape() == Shape::List => {
                Mapped::Input(name)
            }
            _ if inner.shape() == Shape::List || self.is_2_0(body) => Mapped::Path(inner),
            _ => Mapped::Constant(body.get("value").filter(|_| body.len() == 1).unwrap_or(body)),
        }
    }

    /// An attribute that is mapped straight to a node's gets an entry in `outputs`.
    pub fn mappings(
        &mut self,
        service: &Service<'d>,
        key: Node<'d>,
        body: Node<'d>,
        outputs: &mut Named<Output>,
    ) -> Mappings {
        self.substitution_filter(key, body);
        let fields = self.read(&MAPPINGS, key, body);
        let ty = self.type_named(Category::Node, fields.get("node_type"));
        let mut mappings = Mappings {
            node_type: self.publish(&ty),
            substitution_filter: fields.get("substitution_filter").map(written),
            ..Mappings::default()
        };
        for (name, body) in fields.entries("properties") {
            self.check_mapped(&ty, "property", Code::UnknownProperty, name, ty.properties.keys());
            match self.mapped(body) {
                Mapped::Input(input) => {
                    self.check_input(service, input);
                    mappings.properties.insert(text(name), text(input));
                }
                Mapped::Path(path) if self.is_2_0(path) => {
                    self.expect(grammar::Shape::Name, "a mapped input", path);
                }
                Mapped::Constant(_) | Mapped::Path(_) => {
                    drop(mappings.other_properties.insert(text(name), written(body)))
                }
            }
        }
        for (name, body) in fields.entries("attributes") {
            self.check_mapped(
                &ty,
                "attribute",
                Code::UnknownAttribute,
                name,
                ty.attributes.keys().chain(ty.properties.keys()),
            );
            mappings
                .attributes
                .extend(self.mapped_output(name, unwrapped(body), outputs).map(|output| (text(name), output)));
        }
        for (name, body) in fields.entries("capabilities") {
            self.check_mapped(&ty, "capability", Code::UnknownCapability, name, ty.capabilities.keys());
            self.check_capability_mapping(service, unwrapped(body));
            mappings.capabilities.insert(text(name), written(unwrapped(body)));
        }
        for (key, body) in fields.entries("requirements") {
            let name = key.items().next().unwrap_or(key);
            self.check_mapped(&ty, "requirement", Code::UnknownRequirement, name, ty.requirements.keys());
            targets(body).into_iter().for_each(|target| self.check_requirement_mapping(service, target));
            mappings.requirements.push((written(key), written(unwrapped(body))));
        }
        for (name, body) in fields.entries("interfaces") {
            self.check_mapped(&ty, "interface", Code::UnknownInterface, name, ty.interfaces.keys());
            mappings.interfaces.insert(text(name), self.mapped_operations(service, &ty, name, body));
        }
        mappings
    }

    /// Packages in the field map names that their node type does not declare.
    fn check_mapped<'a>(
        &mut self,
        ty: &Type<'d>,
        noun: &str,
        code: Code,
        name: Node<'d>,
        known: impl Iterator<Item = &'a Text> + Clone,
    ) {
        if !ty.is_broken && !known.clone().any(|other| *other == text(name)) {
            let unknown = self.unknown(code, name, format!("`{}` has no {noun} `{}`", ty.name, text(name)), known);
            self.report(Diagnostic { severity: self.lenient_in_1_x(name), ..unknown });
        }
    }

    fn check_input(&mut self, service: &Service<'d>, name: Node<'d>) {
        match service.inputs.get(&text(name)) {
            Some(input) => self.link(name, input.key),
            None if service.fields.is_broken("inputs") => {}
            None => {
                let message = format!("no input is named `{}`", text(name));
                self.report(self.unknown(Code::UnknownInput, name, message, service.inputs.keys()));
            }
        }
    }

    fn mapped_output(&mut self, attribute: Node<'d>, body: Node<'d>, outputs: &mut Named<Output>) -> Option<Text> {
        let Some(name) = lone(body) else {
            self.expect(grammar::Shape::Names, "a mapped attribute", body).then_some(())?;
            let op = if self.is_2_0(body) { Op::GetAttributeByPath } else { Op::GetAttribute };
            let value = Slot::untyped(self.call(op, body, Kind::Any), body.span());
            let output = Output { type_name: None, description: None, value, condition: None, at: attribute.span() };
            outputs.entry(text(attribute)).or_insert(output);
            return Some(text(attribute));
        };
        match outputs.get(&text(name)) {
            Some(output) => self.session.link(name.span(), output.at),
            None => {
                let message = format!("no output is named `{}`", text(name));
                self.report(self.unknown(Code::UnknownOutput, name, message, outputs.keys()));
            }
        }
        Some(text(name))
    }

    fn check_capability_mapping(&mut self, service: &Service<'d>, body: Node<'d>) {
        match pair(body) {
            Some((node, name)) => {
                drop(self.node_named(service, node).map(|node| self.capability_meant(&node.ty, name)))
            }
            None if body.shape() == Shape::Map && !self.is_2_0(body) => {}
            None => self.report(no_pair(body, "capability")),
        }
    }

    /// In 2.0, a requirement may also be mapped to a node that is to be selected.
    fn check_requirement_mapping(&mut self, service: &Service<'d>, body: Node<'d>) {
        match pair(body) {
            Some((node, name)) => {
                let Some(node) = self.node_named(service, node) else { return };
                self.check_requirement(&node.ty, name, self.lenient_in_1_x(name));
            }
            None if body.text().is_some() && self.is_2_0(body) => drop(self.node_named(service, body)),
            None if body.shape() == Shape::Map && !self.is_2_0(body) => {}
            None => self.report(Diagnostic { severity: self.lenient_in_1_x(body), ..no_pair(body, "requirement") }),
        }
    }

    fn mapped_operations(
        &mut self,
        service: &Service<'d>,
        ty: &Type<'d>,
        name: Node<'d>,
        body: Node<'d>,
    ) -> Named<Text> {
        if body.shape() != Shape::Map {
            let message = "an interface is mapped by naming a workflow for each operation";
            self.report(
                Diagnostic::new(Severity::Lenient, Code::WrongShape, body.span(), message)
                    .help("write it like `{create: deploy}`"),
            );
        }
        for (operation, workflow) in body.entries() {
            if let Some(interface) = ty.interfaces.get(&text(name)).filter(|interface| !interface.is_open) {
                let known = interface.operations.keys().chain(interface.notifications.keys());
                self.check_mapped(ty, "operation", Code::UnknownOperation, operation, known);
            }
            self.check_workflow(service, workflow);
        }
        body.entries().map(|(operation, workflow)| (text(operation), text(workflow))).collect()
    }
}

fn no_pair(body: Node<'_>, noun: &str) -> Diagnostic {
    Diagnostic::error(Code::WrongShape, body.span(), format!("a {noun} is mapped to a node and its {noun}"))
        .help(format!("write it like `[node, {noun}]`"))
}
