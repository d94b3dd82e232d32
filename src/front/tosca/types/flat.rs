//! A type with all that it inherits. It shares its parent's parts.

use std::rc::Rc;

use super::artifact::Artifacts;
use super::definition::{Definitions, Role};
use super::interface::{InterfaceDefinition, Level};
use super::requirement::RequirementDefinition;
use super::restriction::Restrictions;
use super::scalar::Scalar;
use super::schema::Ty;
use super::values::scope::Scope;
use super::{Types, artifact, count_range, definition, interface, overlay, requirement, restriction, schema};
use crate::base::diag::{Diagnostic, Habit, Leniency, Severity};
use crate::base::value::{Text, Value};
use crate::front::tosca::files::reader::Reader;
use crate::front::tosca::grammar::category::Category;
use crate::front::tosca::grammar::details::{COMMON, details};
use crate::front::tosca::grammar::tables::definitions::CAPABILITY;
use crate::front::tosca::grammar::{text, written};
use crate::front::tosca::names::Id;
use crate::front::tosca::names::lineage::Parent;
use crate::ir::Named;
use crate::syntax::grammar::Fields;
use crate::syntax::yaml::Node;

/// A type of any kind; also a capability or a relationship as a node type refines it.
#[derive(Clone, Default)]
pub struct Type<'d> {
    pub id: Option<Id>,
    pub name: Text,
    /// Whether parts of it are lost to a fault, so that a name it lacks is not reported.
    pub is_broken: bool,
    pub properties: Definitions<'d>,
    pub attributes: Definitions<'d>,
    pub capabilities: Named<Rc<Type<'d>>>,
    pub requirements: Named<Rc<RequirementDefinition<'d>>>,
    pub interfaces: Named<Rc<InterfaceDefinition<'d>>>,
    pub artifacts: Artifacts<'d>,
    /// Each one's name and body.
    pub triggers: Named<(Node<'d>, Node<'d>)>,
    pub restrictions: Restrictions,
    /// A capability's.
    pub occurrences: Option<Value>,
    /// Those of a capability's definition.
    pub details: Option<Value>,
    /// What an interface type declares.
    pub interface: Option<Rc<InterfaceDefinition<'d>>>,
    /// A data type's rules, keys and entries.
    pub data: Option<Rc<Ty>>,
    pub scalar: Option<Rc<Scalar>>,
}

/// Whether all that is inherited is known. If not, a definition may refine one that is lost.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Heritage {
    Whole,
    Partial,
}

impl Type<'_> {
    pub fn heritage(&self) -> Heritage {
        if self.is_broken { Heritage::Partial } else { Heritage::Whole }
    }

    /// Stands in for a type that is unknown.
    pub fn broken(name: Text) -> Rc<Self> {
        Rc::new(Self { name, is_broken: true, ..Self::default() })
    }

    /// How many definitions it has.
    pub fn size(&self) -> usize {
        let operations = self.interfaces.values().chain(&self.interface).map(|it| it.operations.len());
        let rules = self.data.iter().map(|data| data.rules.len());
        let named = [
            self.properties.len(),
            self.attributes.len(),
            self.capabilities.len(),
            self.requirements.len(),
            self.artifacts.len(),
        ];
        named.into_iter().chain(operations).chain(rules).sum()
    }
}

pub(super) fn derive<'d>(types: &mut Types<'d, '_>, id: Id, mut ty: Type<'d>) -> Type<'d> {
    let declared = &types.names[id];
    let (category, fields, source) = (declared.category, declared.fields.clone(), declared.source);
    (ty.id, ty.name) = (Some(id), declared.name.clone());
    ty.is_broken |= declared.parent == Parent::Broken;
    types.reader.check_version(fields.get("version"), Severity::Error);
    types.reader.metadata(fields.get("metadata"));
    match (category, source) {
        (Category::Data, _) => schema::derive_data(types, &mut ty, id, &fields),
        (Category::Interface, Some((_, body))) => {
            let mut interface = ty.interface.as_deref().cloned().unwrap_or_default();
            (interface.type_id, interface.is_open) = (Some(id), ty.is_broken);
            interface::refine(types, &mut interface, category.table(), &fields, body, Level::InterfaceType);
            ty.interface = Some(Rc::new(interface));
        }
        _ => {}
    }
    if types.reader.follows(Habit::ReplacedProperties) {
        let whole = fields.entries("properties").filter(|(_, body)| body.get("type").is_some());
        whole.for_each(|(key, _)| drop(ty.properties.shift_remove(&text(key))));
    }
    refine(types, &mut ty, &fields);
    ty.restrictions = restriction::read_all(types, &ty.restrictions, &ty, &fields);
    ty
}

/// Applies whichever of a type's sections the keynames hold.
pub(super) fn refine<'d>(types: &mut Types<'d, '_>, ty: &mut Type<'d>, fields: &Fields<'d>) {
    let sections = ["properties", "attributes", "capabilities", "requirements", "interfaces"];
    ty.is_broken |= sections.into_iter().any(|section| fields.is_broken(section));
    let heritage = ty.heritage();
    definition::define_all(
        types,
        Scope::OF_TYPES,
        &mut ty.properties,
        fields.get("properties"),
        Role::Property,
        heritage,
    );
    definition::define_all(
        types,
        Scope::OF_TYPES,
        &mut ty.attributes,
        fields.get("attributes"),
        Role::Attribute,
        heritage,
    );
    for (key, body) in fields.entries("capabilities") {
        let name = types.reader.name(key);
        let capability = define_capability(types, ty.capabilities.get(&name), key, body, heritage);
        ty.capabilities.insert(name, capability);
    }
    check_distinct_requirements(&mut types.reader, fields);
    for (key, body) in requirement::listed_in(&mut types.reader, fields) {
        let name = types.reader.name(key);
        let requirement = requirement::define(types, ty.requirements.get(&name), key, body, heritage);
        ty.requirements.insert(name, Rc::new(requirement));
    }
    for (key, body) in fields.entries("interfaces") {
        interface::apply(types, &mut ty.interfaces, key, body, Level::Type, heritage);
    }
    for (key, body) in artifact::listed_in(&mut types.reader, fields) {
        let name = artifact::apply(&mut types.reader, &mut ty.artifacts, key, body);
        let artifact = artifact::lower(types, Scope::OF_TYPES, &ty.artifacts[&name]);
        artifact::check_constants(types, artifact.properties);
    }
    for (key, body) in fields.entries("triggers") {
        let inherited = ty.triggers.insert(text(key), (key, body));
        if inherited.is_some_and(|(_, old)| written(old) != written(body)) {
            let message = format!("the inherited trigger `{}` cannot be changed", text(key));
            types.reader.report(
                Diagnostic::lenient(Leniency::ChangedTrigger, key.span(), message).help("give it another name"),
            );
        }
    }
}

/// TOSCA 2.0 §8.4. They stand in a list, so YAML lets a name recur.
fn check_distinct_requirements<'d>(reader: &mut Reader<'d, '_>, fields: &Fields<'d>) {
    let mut seen = Named::default();
    for (key, _) in fields.entries("requirements") {
        if let Some(first) = seen.insert(text(key), key) {
            let message = format!("two requirements are named `{}`", text(key));
            let repeated = Diagnostic::lenient(Leniency::RepeatedRequirement, key.span(), message);
            reader.report(repeated.label(first.span(), "this is the other").help("define one, with a `count_range`"));
        }
    }
}

/// TOSCA 2.0 §8.2 and §8.4: the definition of a capability or a relationship adds no property and no attribute.
pub(super) fn check_only_refines<'d>(reader: &mut Reader<'d, '_>, ty: &Type<'d>, fields: &Fields<'d>) {
    let added = |section, known: &Definitions<'d>| {
        fields.entries(section).filter(|(key, _)| !known.contains_key(&text(*key))).collect::<Vec<_>>()
    };
    for (key, body) in [added("properties", &ty.properties), added("attributes", &ty.attributes)].concat() {
        // One without a type is reported as that.
        if !ty.is_broken && body.get("type").is_some() {
            let message = format!("`{}` has no `{}` to refine, and none can be added here", ty.name, text(key));
            let new = Diagnostic::lenient(Leniency::AddedDefinition, key.span(), message);
            reader.report(new.help("define it in that type, or in one derived from it"));
        }
    }
}

fn define_capability<'d>(
    types: &mut Types<'d, '_>,
    inherited: Option<&Rc<Type<'d>>>,
    key: Node<'d>,
    body: Node<'d>,
    heritage: Heritage,
) -> Rc<Type<'d>> {
    let fields = types.reader.read_or_short(&CAPABILITY, "type", key, body);
    if inherited.is_none() && heritage == Heritage::Whole && fields.get("type").is_none() && !fields.is_broken("type") {
        types.reader.report_missing(&CAPABILITY, "type", key, Severity::Error);
    }
    let mut capability = retype(types, Category::Capability, inherited, fields.get("type"));
    check_only_refines(&mut types.reader, &capability, &fields);
    refine(types, &mut capability, &fields);
    // TOSCA 2.0 §8.2.1: its lists narrow those of its type, whatever an inherited definition lists.
    let plain = capability.id.map(|id| types.flatten(id)).unwrap_or_default();
    capability.restrictions = restriction::read_all(types, &capability.restrictions, &plain, &fields);
    if let Some(range) = fields.get("occurrences").and_then(|range| count_range::read(&mut types.reader, range)) {
        capability.occurrences = Some(range.to_value());
    }
    capability.details = details(inherited.and_then(|it| it.details.as_ref()), &fields, COMMON);
    Rc::new(capability)
}

/// The starting point of a definition that may name a narrower type than the one it inherits.
pub(super) fn retype<'d>(
    types: &mut Types<'d, '_>,
    category: Category,
    inherited: Option<&Rc<Type<'d>>>,
    name: Option<Node<'d>>,
) -> Type<'d> {
    let Some(inherited) = inherited else { return Type::clone(&types.named(category, name)) };
    let Some(name) = name else { return Type::clone(inherited) };
    let named = types.named(category, Some(name));
    types.check_narrows(named.id, inherited.id, name, Severity::Lenient(Leniency::UnrelatedType));
    Type::clone(&overlay::with_refinements(types, named, inherited))
}
