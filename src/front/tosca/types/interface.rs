//! Interfaces, which each place refines in the same way: an interface type, a type that has one, and a template.

use std::rc::Rc;

use super::artifact::ImplementationDefinition;
use super::definition::{Definitions, Role};
use super::flat::Heritage;
use super::values::scope::Scope;
use super::{Types, artifact, definition, overlay};
use crate::base::diag::{Code, Diagnostic, Habit, Leniency, Severity, nearest};
use crate::base::value::{Text, Value};
use crate::front::tosca::files::reader::Reader;
use crate::front::tosca::grammar::category::Category;
use crate::front::tosca::grammar::details::details;
use crate::front::tosca::grammar::feature::Feature;
use crate::front::tosca::grammar::interface::is_interface_keyname;
use crate::front::tosca::grammar::tables::Table;
use crate::front::tosca::grammar::tables::definitions::{INTERFACE, OPERATION};
use crate::front::tosca::grammar::tables::templates::INTERFACE_ASSIGNMENT;
use crate::front::tosca::grammar::text;
use crate::front::tosca::names::{Id, lookup};
use crate::ir::Named;
use crate::syntax::grammar::Fields;
use crate::syntax::yaml::{Node, Shape};

/// The normative interfaces, each with its type.
const NORMATIVE: [(&str, &str); 2] = [
    ("Standard", "tosca.interfaces.node.lifecycle.Standard"),
    ("Configure", "tosca.interfaces.relationship.Configure"),
];

pub type Interfaces<'d> = Named<Rc<InterfaceDefinition<'d>>>;

pub type Operations<'d> = Named<Rc<OperationDefinition<'d>>>;

/// Where something is said of an interface.
#[derive(Clone, Copy)]
pub enum Level<'s, 'd> {
    InterfaceType,
    Type,
    Template(Scope<'s, 'd>),
}

impl<'s, 'd> Level<'s, 'd> {
    fn input_role(self) -> Role {
        match self {
            Self::InterfaceType => Role::Signature,
            Self::Type => Role::Parameter,
            Self::Template(_) => Role::Argument,
        }
    }

    fn scope(self) -> Scope<'s, 'd> {
        if let Self::Template(scope) = self { scope } else { Scope::OF_TYPES }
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

impl InterfaceDefinition<'_> {
    /// Whether it only names its operations, as the built-in ones do.
    pub fn is_blank(&self) -> bool {
        let mut all = self.operations.values().chain(self.notifications.values());
        self.inputs.is_empty()
            && all.all(|it| it.implementation.is_none() && it.inputs.is_empty() && it.outputs.is_empty())
    }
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

/// Defines, refines or assigns one of `all`.
pub fn apply<'d>(
    types: &mut Types<'d, '_>,
    all: &mut Interfaces<'d>,
    key: Node<'d>,
    body: Node<'d>,
    level: Level<'_, 'd>,
    heritage: Heritage,
) {
    let table = if matches!(level, Level::Template(_)) { &INTERFACE_ASSIGNMENT } else { &INTERFACE };
    let fields = types.reader.read_interface(table, key, body);
    let name = name_meant(types, all, &text(key), key);
    let name = name.or_else(|| short_name(&types.reader, &text(key))).unwrap_or_else(|| types.reader.name(key));
    let mut interface = all.get(&name).map(|it| InterfaceDefinition::clone(it)).unwrap_or_default();
    // Tools for 1.x also take an interface's name for that of its type.
    let may_name_type = types.reader.has(Feature::InterfacesByType, key) && !all.contains_key(&name);
    let implied = if may_name_type { types.find(Category::Interface, key).and(Some(key)) } else { None };
    let is_free = types.reader.follows(Habit::FreeInterfaces);
    let stated = fields.get("type").filter(|&name| !is_free || types.find(Category::Interface, name).is_some());
    if let Some(type_name) = stated.or(implied) {
        retype(types, &mut interface, type_name);
    } else if !all.contains_key(&name) {
        interface.is_open = true;
        let is_sound = is_free && interface_meant(&text(key), all).is_none();
        if heritage == Heritage::Whole && !fields.is_broken("type") && !is_sound {
            report_undeclared(&mut types.reader, all, key, level);
        }
    }
    refine(types, &mut interface, table, &fields, body, level);
    all.insert(name, Rc::new(interface));
}

/// The interface that has this name or, in 1.x, a type of this name.
pub fn name_meant<'d>(types: &mut Types<'d, '_>, all: &Interfaces<'d>, name: &Text, at: Node<'d>) -> Option<Text> {
    if all.contains_key(name) {
        return Some(name.clone());
    }
    if let Some(short) = short_name(&types.reader, name).filter(|short| all.contains_key(short)) {
        return Some(short);
    }
    if !types.reader.has(Feature::InterfacesByType, at) {
        return None;
    }
    let id = lookup::look_up(&mut types.reader, &mut types.names, Category::Interface, name, at)?;
    all.iter().find(|(_, interface)| interface.type_id == Some(id)).map(|(name, _)| name.clone())
}

/// The name in the IR of a normative interface, if the dialect lets `name` stand for that.
pub fn short_name(reader: &Reader<'_, '_>, name: &str) -> Option<Text> {
    let is_meant = |(short, long): &&(&str, &str)| name.eq_ignore_ascii_case(short) || name == *long;
    reader
        .follows(Habit::LongInterfaceNames)
        .then(|| NORMATIVE.iter().find(is_meant).map(|(short, _)| Text::from(*short)))?
}

/// The interface that an unknown name is probably a slip for, by its own name or by that of its type.
fn interface_meant<'a>(name: &str, all: &'a Interfaces<'_>) -> Option<&'a str> {
    let by_type = NORMATIVE.iter().filter(|(short, _)| all.contains_key(*short)).map(|(_, long)| *long);
    nearest(name, all.keys().map(Text::as_str))
        .or_else(|| by_type.into_iter().find(|it| strsim::osa_distance(name, it) <= 2))
}

fn report_undeclared<'d>(reader: &mut Reader<'d, '_>, all: &Interfaces<'d>, key: Node<'d>, level: Level<'_, 'd>) {
    let meant = interface_meant(&text(key), all);
    if matches!(level, Level::Type) && meant.is_none() {
        return reader.report_missing(&INTERFACE, "type", key, Severity::Lenient(Leniency::UntypedInterface));
    }
    let message = format!("no interface named `{}` is defined here", text(key));
    let unknown = reader.unknown(Code::UnknownInterface, key, message, all.keys());
    let unknown = unknown.help_if(meant.map(|meant| format!("did you mean `{meant}`?")));
    reader.report(Diagnostic { severity: Severity::Lenient(Leniency::UndeclaredInterface), ..unknown });
}

/// Adds what the named type declares, and keeps what earlier refinements have said.
fn retype<'d>(types: &mut Types<'d, '_>, interface: &mut InterfaceDefinition<'d>, type_name: Node<'d>) {
    let ty = types.named(Category::Interface, Some(type_name));
    types.check_narrows(ty.id, interface.type_id, type_name, Severity::Lenient(Leniency::UnrelatedType));
    let former = interface.type_id.and_then(|id| types.flatten(id).interface.clone()).unwrap_or_default();
    let declared = ty.interface.clone().unwrap_or_default();
    *interface = overlay::interface(interface, &former, &declared);
    (interface.type_id, interface.is_open) = (ty.id, ty.is_broken || declared.is_open);
}

pub(super) fn refine<'d>(
    types: &mut Types<'d, '_>,
    interface: &mut InterfaceDefinition<'d>,
    table: &Table,
    fields: &Fields<'d>,
    body: Node<'d>,
    level: Level<'_, 'd>,
) {
    let version = types.reader.version(body);
    interface.is_open |= fields.is_broken("operations") || fields.is_broken("notifications");
    if !matches!(level, Level::InterfaceType) {
        interface.description = fields.text("description").or(interface.description.take());
        interface.details = details(interface.details.as_ref(), fields, &["metadata"]);
    }
    definition::define_all(
        types,
        level.scope(),
        &mut interface.inputs,
        fields.get("inputs"),
        level.input_role(),
        Heritage::Whole,
    );
    let beside = body.entries().filter(|&(key, _)| !is_interface_keyname(table, version, key));
    let is_closed = !interface.is_open && !matches!(level, Level::InterfaceType);
    for (key, body) in fields.entries("operations").chain(beside) {
        apply_operation(types, &mut interface.operations, "operation", key, body, level, is_closed);
    }
    for (key, body) in fields.entries("notifications") {
        apply_operation(types, &mut interface.notifications, "notification", key, body, level, is_closed);
    }
}

fn apply_operation<'d>(
    types: &mut Types<'d, '_>,
    all: &mut Operations<'d>,
    noun: &str,
    key: Node<'d>,
    body: Node<'d>,
    level: Level<'_, 'd>,
    is_closed: bool,
) {
    let name = types.reader.name(key);
    if is_closed && !all.contains_key(&name) {
        let message = format!("the interface's type has no {noun} `{name}`");
        let unknown = types.reader.unknown(Code::UnknownOperation, key, message, all.keys());
        types.reader.report(Diagnostic { severity: Severity::Lenient(Leniency::UndeclaredOperation), ..unknown });
    }
    let mut operation = all.get(&name).map(|it| OperationDefinition::clone(it)).unwrap_or_default();
    let defined = *operation.key.get_or_insert(key);
    types.reader.link(key, defined);
    let fields = read_operation(&mut types.reader, key, body);
    operation.description = fields.text("description").or(operation.description);
    operation.details = details(operation.details.as_ref(), &fields, &["metadata"]);
    if let Some((key, implementation)) = fields.entry("implementation") {
        if matches!(level, Level::InterfaceType) {
            let message = "an interface type cannot implement its operations";
            let misplaced = Diagnostic::lenient(Leniency::ImplementedInterfaceType, key.span(), message);
            types
                .reader
                .report(misplaced.help("move the implementation to a node type, a relationship type or a template"));
        }
        let definition = artifact::implementation_definition(types, level.scope(), implementation);
        operation.implementation = Some(Rc::new(definition.with_dependencies(fields.entry("dependencies"))));
    }
    definition::define_all(
        types,
        level.scope(),
        &mut operation.inputs,
        fields.get("inputs"),
        level.input_role(),
        Heritage::Whole,
    );
    definition::define_all(
        types,
        level.scope(),
        &mut operation.outputs,
        fields.get("outputs"),
        Role::Result,
        Heritage::Whole,
    );
    if matches!(level, Level::InterfaceType) {
        for mapping in fields.entries("outputs").filter_map(|(key, _)| operation.outputs.get(&text(key))?.mapping) {
            let message = "an interface type cannot map an output to an attribute";
            let misplaced = Diagnostic::lenient(Leniency::MappingInInterfaceType, mapping.span(), message);
            types.reader.report(misplaced.help("move the mapping to a node type, a relationship type or a template"));
        }
    }
    all.insert(name, Rc::new(operation));
}

fn read_operation<'d>(reader: &mut Reader<'d, '_>, key: Node<'d>, body: Node<'d>) -> Fields<'d> {
    if body.shape() != Shape::List || body.len() > 0 {
        return reader.read_or_short(&OPERATION, "implementation", key, body);
    }
    let empty =
        Diagnostic::lenient(Leniency::OperationAsList, body.span(), "an operation must be a map, but this is a list");
    reader.report(empty.help("write `{}` for an operation that does nothing"));
    Fields::default()
}
