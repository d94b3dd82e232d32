//! Tells an editor of the types and functions that each file can name.

use rustc_hash::FxHashMap;

use super::Type;
use super::definition::Definitions;
use super::function::BUILT_IN;
use super::interface::InterfaceDefinition;
use super::values::call::{LOOKUPS, WORDS};
use crate::base::source::Span;
use crate::front::tosca::Version;
use crate::front::tosca::grammar::category::Category;
use crate::front::tosca::lowerer::Lowerer;
use crate::front::tosca::names::Id;
use crate::session::Symbol;
use crate::syntax::yaml::Node;

/// The built-in functions of a version, as a call spells them.
pub fn function_names(version: Version) -> Vec<String> {
    match version {
        Version::V2_0 => BUILT_IN.iter().map(|op| format!("${}", op.name())).collect(),
        _ => LOOKUPS.iter().chain(WORDS).map(|(name, ..)| (*name).to_owned()).collect(),
    }
}

impl<'d> Lowerer<'d, '_> {
    /// Does nothing unless the session keeps an index.
    pub fn index_types(&mut self) {
        let Some(mut index) = self.session.index.take() else { return };
        let (files, mut known) = (self.files, FxHashMap::default());
        for (&id, file) in files.all.iter().filter(|(id, _)| !id.is_data()) {
            for (name, declared) in Category::ALL.map(|it| self.in_scope(it, file.document.root())).concat() {
                let symbol: &Symbol = known.entry(declared).or_insert_with(|| self.symbol(declared));
                index.add_type(Some(id), Symbol { name, ..symbol.clone() });
            }
        }
        self.finish_schemas();
        self.session.index = Some(index);
    }

    fn symbol(&mut self, id: Id) -> Symbol {
        let (category, source) = (self.names[id].category, self.names[id].source);
        let symbol = Symbol { at: source.and_then(|(key, _)| authored(key)), ..Symbol::new(category.section(), "") };
        if source.is_none() || category.type_kind().is_none() {
            return symbol;
        }
        let ty = self.flatten(id);
        let parent = self.lineage(id).nth(1);
        Symbol {
            type_name: parent.map(|parent| self.names[parent].name.clone()),
            description: self.names[id].fields.text("description"),
            parts: self.type_parts(&ty).into(),
            ..symbol
        }
    }

    fn type_parts(&mut self, ty: &Type<'d>) -> Vec<Symbol> {
        let mut parts = self.definition_symbols("properties", &ty.properties);
        parts.extend(self.definition_symbols("attributes", &ty.attributes));
        parts.extend(ty.capabilities.iter().map(|(name, it)| self.typed_symbol("capabilities", name, it)));
        for (name, requirement) in &ty.requirements {
            let relationship = requirement.relationship.iter();
            parts.push(Symbol {
                type_name: requirement.node.map(|node| self.names[node].name.clone()),
                at: authored(requirement.key),
                parts: relationship.map(|it| self.typed_symbol("relationship", "relationship", it)).collect(),
                ..Symbol::new("requirements", name)
            });
        }
        parts.extend(ty.interfaces.iter().map(|(name, interface)| self.interface_symbol(name, interface)));
        parts
    }

    fn typed_symbol(&mut self, section: &'static str, name: &str, ty: &Type<'d>) -> Symbol {
        Symbol { type_name: Some(ty.name.clone()), parts: self.type_parts(ty).into(), ..Symbol::new(section, name) }
    }

    fn interface_symbol(&mut self, name: &str, interface: &InterfaceDefinition<'d>) -> Symbol {
        let mut parts = self.definition_symbols("inputs", &interface.inputs);
        for (section, all) in [("operations", &interface.operations), ("notifications", &interface.notifications)] {
            parts.extend(all.iter().map(|(name, operation)| Symbol {
                description: operation.description.clone(),
                at: operation.key.and_then(authored),
                parts: self.definition_symbols("inputs", &operation.inputs).into(),
                ..Symbol::new(section, name)
            }));
        }
        Symbol {
            type_name: interface.type_id.map(|id| self.names[id].name.clone()),
            description: interface.description.clone(),
            parts: parts.into(),
            ..Symbol::new("interfaces", name)
        }
    }

    fn definition_symbols(&mut self, section: &'static str, all: &Definitions<'d>) -> Vec<Symbol> {
        let symbols = all.iter().map(|(name, definition)| Symbol {
            type_name: definition.ty.id().map(|id| self.names[id].name.clone()),
            description: definition.fields.text("description"),
            is_required: section == "properties" && definition.needs_value(),
            schema: self.schema_if_any(&definition.ty),
            at: authored(definition.key),
            ..Symbol::new(section, name)
        });
        symbols.collect()
    }
}

/// The place of a name, unless it is in the normative types.
fn authored(key: Node<'_>) -> Option<Span> {
    Some(key.span()).filter(|at| !at.file.is_data())
}
