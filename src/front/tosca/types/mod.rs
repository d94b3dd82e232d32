//! Types with all that they inherit, and the values that they type. It knows no template.
//!
//! A type holds values, as defaults and rules, and a value is read by its type. So [`values`] lies in here.
//! Each type is flattened once, when it is first needed, so that the entries of a folder can skip those of their imports
//! that they do not use. A service asks for types, and cannot change one.

pub mod artifact;
mod artifact_file;
mod catalog;
pub mod count_range;
pub mod definition;
pub mod flat;
mod function;
pub mod interface;
pub mod member;
pub mod overlay;
pub mod requirement;
pub mod restriction;
mod scalar;
pub mod schema;
pub mod sweep;
pub mod symbols;
pub mod usage;
pub mod values;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use self::artifact_file::ArtifactFiles;
use self::catalog::Schemas;
use self::definition::Definition;
use self::flat::Type;
use self::schema::Ty;
use self::usage::Usage;
use crate::base::diag::{Code, Diagnostic, Habit, Severity};
use crate::base::value::{Kind, Text};
use crate::front::tosca::files::reader::Reader;
use crate::front::tosca::grammar::category::Category;
use crate::front::tosca::grammar::text;
use crate::front::tosca::names::{Id, Names, advice, lineage, lookup};
use crate::ir::Check;
use crate::syntax::yaml::Node;

/// All that the files declare. A type is lowered when it is first asked for, and is the same whoever asks.
pub struct Types<'d, 'l> {
    pub reader: Reader<'d, 'l>,
    pub names: Names<'d>,
    pub usage: Usage,
    flat: FxHashMap<Id, Rc<Type<'d>>>,
    schemas: Schemas,
    artifact_files: ArtifactFiles,
    /// Definitions whose defaults are still to be checked, which must wait until the types they need are whole.
    unchecked: Vec<(Text, Rc<Definition<'d>>)>,
    checks: Vec<Check>,
}

impl<'d, 'l> Types<'d, 'l> {
    pub fn new(reader: Reader<'d, 'l>, names: Names<'d>) -> Self {
        let (usage, flat, schemas, artifact_files, unchecked, checks) = Default::default();
        Self { reader, names, usage, flat, schemas, artifact_files, unchecked, checks }
    }

    /// The constants that have come up since the last call, for the evaluator to hold to their schemas.
    pub fn take_checks(&mut self) -> Vec<Check> {
        std::mem::take(&mut self.checks)
    }

    pub fn is_of(&self, ty: &Type<'d>, category: Category) -> bool {
        ty.id.is_some_and(|id| self.names[id].category == category)
    }

    /// The whole of the type that a scalar names.
    pub fn named(&mut self, category: Category, name: Option<Node<'d>>) -> Rc<Type<'d>> {
        match name.and_then(|name| self.resolve(category, name)) {
            Some(id) => self.flatten(id),
            None => Type::broken(name.map(text).unwrap_or_default()),
        }
    }

    /// Flattening a type asks only for flat types of kinds that never ask for its own, so this recurses little.
    pub fn flatten(&mut self, id: Id) -> Rc<Type<'d>> {
        if let Some(flat) = self.flat.get(&id) {
            return flat.clone();
        }
        lineage::trace(&mut self.reader, &mut self.names, id);
        let pending: Vec<_> = self.names.lineage(id).take_while(|id| !self.flat.contains_key(id)).collect();
        let mut flat = self.names.lineage(id).find_map(|id| self.flat.get(&id).cloned()).unwrap_or_default();
        let is_of_service = std::mem::take(&mut self.usage.is_of_service);
        for id in pending.into_iter().rev() {
            // A copied table has room to spare.
            self.reader.spend(flat.size() * 3 / 2);
            let is_affordable = self.names[id].source.is_none_or(|(key, _)| self.reader.is_affordable(key));
            flat = if is_affordable {
                Rc::new(flat::derive(self, id, Type::clone(&flat)))
            } else {
                Type::broken(self.names[id].name.clone())
            };
            self.flat.insert(id, flat.clone());
        }
        self.usage.is_of_service = is_of_service;
        flat
    }

    /// The type that a scalar names, if there is one.
    pub fn find(&mut self, category: Category, name: Node<'d>) -> Option<Id> {
        let id = lookup::look_up(&mut self.reader, &mut self.names, category, name.text()?, name)?;
        lineage::trace(&mut self.reader, &mut self.names, id);
        Some(id)
    }

    /// As [`find`](Self::find), and reports if there is none.
    pub fn resolve(&mut self, category: Category, name: Node<'d>) -> Option<Id> {
        self.resolve_as(category, name, Severity::Error)
    }

    fn resolve_as(&mut self, category: Category, name: Node<'d>, severity: Severity) -> Option<Id> {
        name.text()?;
        let Some(id) = lookup::look_up_or_akin(&mut self.reader, &mut self.names, category, name) else {
            advice::report_undeclared_as(&mut self.reader, &mut self.names, category, name, severity);
            return None;
        };
        lineage::trace(&mut self.reader, &mut self.names, id);
        self.usage.note_type(id);
        Some(id)
    }

    /// The type that all of a category derive from.
    pub fn root(&mut self, category: Category, at: Node<'d>) -> Rc<Type<'d>> {
        let name = Text::from(category.root().unwrap_or_default());
        let root = lookup::look_up(&mut self.reader, &mut self.names, category, &name, at);
        root.map_or_else(|| Type::broken(name), |id| self.flatten(id))
    }

    /// The type that an entity names, in the `type_version` that it asks for.
    pub fn of_entity(&mut self, category: Category, name: Option<Node<'d>>, version: Option<Node<'d>>) -> Rc<Type<'d>> {
        let named = self.named(category, name);
        let wanted = version.and_then(Node::text).filter(|_| self.reader.follows(Habit::VersionedTypes));
        match named.id.zip(wanted).and_then(|(id, version)| lookup::of_version(&self.names, id, version)) {
            Some(id) => self.flatten(id),
            None => named,
        }
    }

    /// Reports a type, named at `at`, that does not derive from the one it takes the place of.
    pub fn check_narrows(&mut self, id: Option<Id>, inherited: Option<Id>, at: Node<'_>, severity: Severity) {
        let Some((id, inherited)) = id.zip(inherited).filter(|&(id, inherited)| !self.names.derives(id, inherited))
        else {
            return;
        };
        let (name, inherited) = (&self.names[id].name, &self.names[inherited].name);
        let message = format!("`{name}` does not derive from `{inherited}`, which the definition asks for");
        let help = format!("name `{inherited}`, or a type that derives from it");
        self.reader.report(Diagnostic::new(severity, Code::BadRefinement, at.span(), message).help(help));
    }

    /// The outer shape of a type's values. A data type with properties is `Any` here, as is one of which nothing is known.
    pub fn kind(&self, ty: &Ty) -> Kind {
        ty.id().and_then(|id| self.names[id].kind).unwrap_or(Kind::Any)
    }

    /// Whether a value of one type may fit another, as far as their outer shapes tell.
    pub fn may_fit(&self, given: &Ty, expected: &Ty) -> bool {
        match (self.kind(given), self.kind(expected)) {
            (Kind::Any, _) | (_, Kind::Any) | (Kind::Integer, Kind::Float) => true,
            (given, expected) => given == expected,
        }
    }
}
