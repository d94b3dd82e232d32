//! Types with all that they inherit. Each is flattened once, when it is first needed, and shares its parent's parts.

pub mod artifact;
pub mod artifact_file;
pub mod definition;
pub mod function;
pub mod interface;
pub mod member;
pub mod overlay;
pub mod publish;
pub mod requirement;
pub mod restriction;
pub mod scalar;
pub mod schema;
pub mod sweep;
pub mod symbols;
pub mod values;

use std::rc::Rc;

use crate::base::diag::{Code, Diagnostic, Severity};
use crate::base::value::{Text, Value, Version};
use crate::front::tosca::grammar::category::Category;
use crate::front::tosca::grammar::details::{COMMON, details};
use crate::front::tosca::grammar::tables::definitions::CAPABILITY;
use crate::front::tosca::lowerer::Lowerer;
use crate::front::tosca::names::Id;
use crate::front::tosca::names::lineage::Parent;
use crate::front::tosca::types::artifact::Artifacts;
use crate::front::tosca::types::definition::{Definitions, Role};
use crate::front::tosca::types::interface::{InterfaceDefinition, Place};
use crate::front::tosca::types::requirement::RequirementDefinition;
use crate::front::tosca::types::restriction::Restrictions;
use crate::front::tosca::types::scalar::Scalar;
use crate::front::tosca::types::schema::Ty;
use crate::front::tosca::{text, written};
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

impl Type<'_> {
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

impl<'d> Lowerer<'d, '_> {
    pub fn is_of(&self, ty: &Type<'d>, category: Category) -> bool {
        ty.id.is_some_and(|id| self.names[id].category == category)
    }

    /// The whole of the type that a scalar names.
    pub fn type_named(&mut self, category: Category, name: Option<Node<'d>>) -> Rc<Type<'d>> {
        match name.and_then(|name| self.resolve_type(category, name)) {
            Some(id) => self.flatten(id),
            None => Type::broken(name.map(text).unwrap_or_default()),
        }
    }

    /// Flattening a type asks only for flat types of kinds that never ask for its own, so this recurses little.
    pub fn flatten(&mut self, id: Id) -> Rc<Type<'d>> {
        if let Some(flat) = &self.names[id].flat {
            return flat.clone();
        }
        self.trace(id);
        let pending: Vec<_> = self.lineage(id).take_while(|&id| self.names[id].flat.is_none()).collect();
        let mut flat = self.lineage(id).find_map(|id| self.names[id].flat.clone()).unwrap_or_default();
        for id in pending.into_iter().rev() {
            // A copied table has room to spare.
            self.made += flat.size() * 3 / 2;
            let is_affordable = self.names[id].source.is_none_or(|(key, _)| self.is_affordable(key));
            flat = if is_affordable {
                Rc::new(self.derive(id, Type::clone(&flat)))
            } else {
                Type::broken(self.names[id].name.clone())
            };
            self.names[id].flat = Some(flat.clone());
        }
        flat
    }

    fn derive(&mut self, id: Id, mut ty: Type<'d>) -> Type<'d> {
        let declared = &self.names[id];
        let (category, fields, source) = (declared.category, declared.fields.clone(), declared.source);
        (ty.id, ty.name) = (Some(id), declared.name.clone());
        ty.is_broken |= declared.parent == Parent::Broken;
        self.check_version(fields.get("version"), Severity::Error);
        self.metadata(fields.get("metadata"));
        match (category, source) {
            (Category::Data, _) => self.derive_data(&mut ty, id, &fields),
            (Category::Interface, Some((_, body))) => {
                let mut interface = ty.interface.as_deref().cloned().unwrap_or_default();
                (interface.type_id, interface.is_open) = (Some(id), ty.is_broken);
                self.refine_interface(&mut interface, category.table(), &fields, body, Place::InterfaceType);
                ty.interface = Some(Rc::new(interface));
            }
            _ => {}
        }
        self.refine(&mut ty, &fields);
        ty.restrictions = self.restrictions(&ty.restrictions, &ty, &fields);
        ty
    }

    /// Applies whichever of a type's sections the keynames hold.
    pub fn refine(&mut self, ty: &mut Type<'d>, fields: &Fields<'d>) {
        let sections = ["properties", "attributes", "capabilities", "requirements", "interfaces"];
        ty.is_broken |= sections.into_iter().any(|section| fields.is_broken(section));
        self.define_all(&mut ty.properties, fields.get("properties"), Role::Property, ty.is_broken);
        self.define_all(&mut ty.attributes, fields.get("attributes"), Role::Attribute, ty.is_broken);
        for (key, body) in fields.entries("capabilities") {
            let name = self.name(key);
            let capability = self.define_capability(ty.capabilities.get(&name), key, body, ty.is_broken);
            ty.capabilities.insert(name, capability);
        }
        self.check_distinct_requirements(fields);
        for (key, body) in fields.entries("requirements") {
            let name = self.name(key);
            let requirement = self.define_requirement(ty.requirements.get(&name), key, body, ty.is_broken);
            ty.requirements.insert(name, Rc::new(requirement));
        }
        for (key, body) in fields.entries("interfaces") {
            self.apply_interface(&mut ty.interfaces, key, body, Place::Type, ty.is_broken);
        }
        for (key, body) in fields.entries("artifacts") {
            let name = self.apply_artifact(&mut ty.artifacts, key, body);
            let artifact = self.artifact(&ty.artifacts[&name]);
            self.check_constants(artifact.properties);
        }
        for (key, body) in fields.entries("triggers") {
            let inherited = ty.triggers.insert(text(key), (key, body));
            if self.is_2_0(key) && inherited.is_some_and(|(_, old)| written(old) != written(body)) {
                let message = format!("the inherited trigger `{}` cannot be changed", text(key));
                self.report(Diagnostic::lenient(Code::BadRefinement, key.span(), message).help("give it another name"));
            }
        }
    }

    /// TOSCA 2.0 §8.4. They stand in a list, so YAML lets a name recur.
    fn check_distinct_requirements(&mut self, fields: &Fields<'d>) {
        let mut seen = Named::default();
        for (key, _) in fields.entries("requirements") {
            if let Some(first) = seen.insert(text(key), key).filter(|_| self.is_2_0(key)) {
                let message = format!("two requirements are named `{}`", text(key));
                let repeated = Diagnostic::lenient(Code::DuplicateName, key.span(), message);
                self.report(repeated.label(first.span(), "this is the other").help("define one, with a `count_range`"));
            }
        }
    }

    /// TOSCA 2.0 §8.2 and §8.4: the definition of a capability or a relationship adds no property and no attribute.
    pub fn check_only_refines(&mut self, ty: &Type<'d>, fields: &Fields<'d>) {
        let added = |section, known: &Definitions<'d>| {
            fields.entries(section).filter(|(key, _)| !known.contains_key(&text(*key))).collect::<Vec<_>>()
        };
        for (key, body) in [added("properties", &ty.properties), added("attributes", &ty.attributes)].concat() {
            // One without a type is reported as that.
            if self.is_2_0(key) && !ty.is_broken && body.get("type").is_some() {
                let message = format!("`{}` has no `{}` to refine, and none can be added here", ty.name, text(key));
                let new = Diagnostic::lenient(Code::BadRefinement, key.span(), message);
                self.report(new.help("define it in that type, or in one derived from it"));
            }
        }
    }

    fn define_capability(
        &mut self,
        inherited: Option<&Rc<Type<'d>>>,
        key: Node<'d>,
        body: Node<'d>,
        has_gaps: bool,
    ) -> Rc<Type<'d>> {
        let fields = self.read_or_short(&CAPABILITY, "type", key, body);
        if inherited.is_none() && !has_gaps && fields.get("type").is_none() && !fields.is_broken("type") {
            self.report_missing(&CAPABILITY, "type", key, Severity::Error);
        }
        let mut capability = self.retype(Category::Capability, inherited, fields.get("type"));
        self.check_only_refines(&capability, &fields);
        self.refine(&mut capability, &fields);
        // TOSCA 2.0 §8.2.1: its lists narrow those of its type, whatever an inherited definition lists.
        let plain = capability.id.map(|id| self.flatten(id)).unwrap_or_default();
        capability.restrictions = self.restrictions(&capability.restrictions, &plain, &fields);
        if let Some(range) = fields.get("occurrences").filter(|&range| self.count_range(range).is_some()) {
            capability.occurrences = Some(written(range));
        }
        capability.details = details(inherited.and_then(|it| it.details.as_ref()), &fields, COMMON);
        Rc::new(capability)
    }

    /// The starting point of a definition that may name a narrower type than the one it inherits.
    pub fn retype(&mut self, category: Category, inherited: Option<&Rc<Type<'d>>>, name: Option<Node<'d>>) -> Type<'d> {
        let Some(inherited) = inherited else { return Type::clone(&self.type_named(category, name)) };
        let Some(name) = name else { return Type::clone(inherited) };
        let named = self.type_named(category, Some(name));
        self.check_narrows(named.id, inherited.id, name, self.lenient_in_1_x(name));
        Type::clone(&self.with_refinements(named, inherited))
    }

    /// Checks that a scalar is a version.
    pub fn check_version(&mut self, version: Option<Node<'d>>, severity: Severity) {
        let Some(node) = version.filter(|node| node.text().is_some_and(|text| Version::parse(text).is_none())) else {
            return;
        };
        let malformed =
            Diagnostic::new(severity, Code::TypeMismatch, node.span(), format!("`{}` is no version", text(node)));
        self.report(malformed.help("write `major.minor`, optionally followed by `.fix`, `.qualifier` and `-build`"));
    }
}
