//! Interfaces, which each place refines in the same way: an interface type, a type that has one, and a template.

use std::rc::Rc;

use super::artifact::ImplementationDefinition;
use super::definition::{Definitions, Role};
use super::overlay;
use crate::base::diag::{Code, Diagnostic, Severity, nearest};
use crate::base::value::{Text, Value};
use crate::front::tosca::grammar::category::Category;
use crate::front::tosca::grammar::details::details;
use crate::front::tosca::grammar::tables::Table;
use crate::front::tosca::grammar::tables::definitions::{INTERFACE, OPERATION};
use crate::front::tosca::grammar::tables::templates::INTERFACE_ASSIGNMENT;
use crate::front::tosca::lowerer::Lowerer;
use crate::front::tosca::names::Id;
use crate::front::tosca::{Version, text};
use crate::ir::Named;
use crate::syntax::grammar::{
    Fields, {self},
};
use crate::syntax::yaml::{Node, Shape};

pub type Interfaces<'d> = Named<Rc<InterfaceDefinition<'d>>>;
pub type Operations<'d> = Named<Rc<OperationDefinition<'d>>>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    InterfaceType,
    Type,
    Template,
}

impl Place {
    fn input_role(self) -> Role {
        match self {
            Self::InterfaceType => Role::Signature,
            Self::Type => Role::Parameter,
            Self::Template => Role::Argument,
        }
    }
}

#[derive(Clone, Default)]
pub struct InterfaceDefinition<'d> {
    pub type_id: Option<Id>,
    /// Whether its operations are not all known, so that any may be named.
    pub is_open: bool,
    pub description: Option<Text>,
    pub details: Option<Value>,
    pub inputs: Definitions<'d>,
    pub operations: Operations<'d>,
    pub notifications: Operations<'d>,
}

#[derive(Clone, Default)]
pub struct OperationDefinition<'d> {
    pub key: Option<Node<'d>>,
    pub description: Option<Text>,
    pub details: Option<Value>,
    pub implementation: Option<Rc<ImplementationDefinition<'d>>>,
    pub inputs: Definitions<'d>,
    pub outputs: Definitions<'d>,
}

impl<'d> Lowerer<'d, '_> {
    pub fn read_interface(&mut self, table: &Table, owner: Node<'d>, body: Node<'d>) -> Fields<'d> {
        let version = self.version(body);
        grammar::read_among(table, version, owner.span(), body, |key| is_keyname(table, version, key), self)
    }

    /// Defines, refines or assigns one of `all`, of which some are lost if `has_gaps`.
    pub fn apply_interface(
        &mut self,
        all: &mut Interfaces<'d>,
        key: Node<'d>,
        body: Node<'d>,
        place: Place,
        has_gaps: bool,
    ) {
        let table = if place == Place::Template { &INTERFACE_ASSIGNMENT } else { &INTERFACE };
        let fields = self.read_interface(table, key, body);
        let name = self.interface_name(all, &text(key), key).unwrap_or_else(|| self.name(key));
        let mut interface = all.get(&name).map(|it| InterfaceDefinition::clone(it)).unwrap_or_default();
        // Tools for 1.x also take an interface's name for that of its type.
        let implied = || Some(key).filter(|&key| !self.is_2_0(key) && !all.contains_key(&name));
        let implied = implied().filter(|&key| self.find_type(Category::Interface, key).is_some());
        if let Some(type_name) = fields.get("type").or(implied) {
            self.retype_interface(&mut interface, type_name);
        } else if !all.contains_key(&name) {
            interface.is_open = true;
            if !has_gaps && !fields.is_broken("type") {
                self.report_undeclared_interface(all, key, place);
            }
        }
        self.refine_interface(&mut interface, table, &fields, body, place);
        all.insert(name, Rc::new(interface));
    }

    /// The interface that has this name or, in 1.x, a type of this name.
    pub fn interface_name(&mut self, all: &Interfaces<'d>, name: &Text, at: Node<'d>) -> Option<Text> {
        if all.contains_key(name) {
            return Some(name.clone());
        }
        let id = if self.is_2_0(at) { None } else { self.look_up(Category::Interface, name, at) }?;
        all.iter().find(|(_, interface)| interface.type_id == Some(id)).map(|(name, _)| name.clone())
    }

    fn report_undeclared_interface(&mut self, all: &Interfaces<'d>, key: Node<'d>, place: Place) {
        if place == Place::Type && nearest(&text(key), all.keys()).is_none() {
            return self.report_missing(&INTERFACE, "type", key, self.lenient_in_1_x(key));
        }
        let message = format!("no interface named `{}` is defined here", text(key));
        let unknown = self.unknown(Code::UnknownInterface, key, message, all.keys());
        self.report(Diagnostic { severity: Severity::Lenient, ..unknown });
    }

    /// Adds what the named type declares, and keeps what earlier refinements have said.
    fn retype_interface(&mut self, interface: &mut InterfaceDefinition<'d>, type_name: Node<'d>) {
        let ty = self.type_named(Category::Interface, Some(type_name));
        self.check_narrows(ty.id, interface.type_id, type_name, self.lenient_in_1_x(type_name));
        let former = interface.type_id.and_then(|id| self.flatten(id).interface.clone()).unwrap_or_default();
        let declared = ty.interface.clone().unwrap_or_default();
        *interface = overlay::interface(interface, &former, &declared);
        (interface.type_id, interface.is_open) = (ty.id, ty.is_broken || declared.is_open);
    }

    pub fn refine_interface(
        &mut self,
        interface: &mut InterfaceDefinition<'d>,
        table: &Table,
        fields: &Fields<'d>,
        body: Node<'d>,
        place: Place,
    ) {
        let version = self.version(body);
        interface.is_open |= fields.is_broken("operations") || fields.is_broken("notifications");
        if place != Place::InterfaceType {
            interface.description = fields.text("description").or(interface.description.take());
            interface.details = details(interface.details.as_ref(), fields, &["metadata"]);
        }
        self.define_all(&mut interface.inputs, fields.get("inputs"), place.input_role(), false);
        let beside = body.entries().filter(|&(key, _)| !is_keyname(table, version, key));
        let is_closed = !interface.is_open && place != Place::InterfaceType;
        for (key, body) in fields.entries("operations").chain(beside) {
            self.apply_operation(&mut interface.operations, "operation", key, body, place, is_closed);
        }
        for (key, body) in fields.entries("notifications") {
            self.apply_operation(&mut interface.notifications, "notification", key, body, place, is_closed);
        }
    }

    fn apply_operation(
        &mut self,
        all: &mut Operations<'d>,
        noun: &str,
        key: Node<'d>,
        body: Node<'d>,
        place: Place,
        is_closed: bool,
    ) {
        let name = self.name(key);
        if is_closed && !all.contains_key(&name) {
            let message = format!("the interface's type has no {noun} `{name}`");
            let unknown = self.unknown(Code::UnknownOperation, key, message, all.keys());
            self.report(Diagnostic { severity: self.lenient_in_1_x(key), ..unknown });
        }
        let mut operation = all.get(&name).map(|it| OperationDefinition::clone(it)).unwrap_or_default();
        let defined = *operation.key.get_or_insert(key);
        self.link(key, defined);
        let fields = self.read_operation(key, body);
        operation.description = fields.text("description").or(operation.description);
        operation.details = details(operation.details.as_ref(), &fields, &["metadata"]);
        if let Some((key, implementation)) = fields.entry("implementation") {
            if place == Place::InterfaceType {
                let message = "an interface type cannot implement its operations";
                let misplaced = Diagnostic::lenient(Code::MisplacedKeyname, key.span(), message);
                self.report(
                    misplaced.help("move the implementation to a node type, a relationship type or a template"),
                );
            }
            operation.implementation = Some(Rc::new(self.implementation_definition(implementation)));
        }
        self.define_all(&mut operation.inputs, fields.get("inputs"), place.input_role(), false);
        self.define_all(&mut operation.outputs, fields.get("outputs"), Role::Result, false);
        let mappings = fields.entries("outputs").filter_map(|(key, _)| operation.outputs.get(&text(key))?.mapping);
        for mapping in mappings.filter(|_| place == Place::InterfaceType) {
            if self.is_2_0(mapping) {
                let message = "an interface type cannot map an output to an attribute";
                let misplaced = Diagnostic::lenient(Code::MisplacedKeyname, mapping.span(), message);
                self.report(misplaced.help("move the mapping to a node type, a relationship type or a template"));
            }
        }
        all.insert(name, Rc::new(operation));
    }

    fn read_operation(&mut self, key: Node<'d>, body: Node<'d>) -> Fields<'d> {
        if body.shape() != Shape::List || body.len() > 0 {
            return self.read_or_short(&OPERATION, "implementation", key, body);
        }
        let empty =
            Diagnostic::lenient(Code::WrongShape, body.span(), "an operation must be a map, but this is a list");
        self.report(empty.help("write `{}` for an operation that does nothing"));
        Fields::default()
    }
}

/// In 1.x, operations stand beside the keynames. A slip for a long keyname is no likely name of an operation,
/// but for a singular such as `notification`.
fn is_keyname(table: &Table, version: Version, key: Node<'_>) -> bool {
    let (name, keynames) = (text(key), table.rows.iter().map(|row| row.name));
    let is_slip = |keyname: &str| keyname.len() > "type".len() && strsim::osa_distance(&name, keyname) <= 1;
    if version >= Version::V2_0 || keynames.clone().any(|keyname| keyname == name) {
        return true;
    }
    let is_singular = keynames.clone().any(|keyname| keyname.strip_suffix('s') == Some(name.as_str()));
    keynames.clone().any(is_slip) && !(is_singular && key.following().is_some_and(may_be_operation))
}

fn may_be_operation(body: Node<'_>) -> bool {
    body.entries().all(|(key, _)| OPERATION.rows.iter().any(|row| row.name == text(key)))
}
