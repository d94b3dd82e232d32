//! Tells an editor of the types and functions that each file can name.

use rustc_hash::FxHashMap;

use super::Types;
use super::definition::Definitions;
use super::flat::Type;
use super::interface::InterfaceDefinition;
use super::requirement::Wanted;
use crate::base::source::Span;
use crate::front::tosca::files::is_built_in;
use crate::front::tosca::grammar::category::Category;
use crate::front::tosca::names::{Id, advice};
use crate::session::Symbol;
use crate::syntax::yaml::Node;

/// Does nothing unless the session keeps an index.
pub fn index_types(types: &mut Types<'_, '_>) {
    let Some(mut index) = types.reader.session.index.take() else { return };
    let (files, mut known) = (types.reader.files, FxHashMap::default());
    for (&id, file) in files.all.iter().filter(|(id, _)| !is_built_in(**id)) {
        for (name, declared) in
            Category::ALL.map(|it| advice::in_scope(&types.reader, &types.names, it, file.document.root())).concat()
        {
            let symbol: &Symbol = known.entry(declared).or_insert_with(|| symbol_of(types, declared));
            index.add_type(Some(id), Symbol { name, ..symbol.clone() });
        }
    }
    types.finish_schemas();
    types.reader.session.index = Some(index);
}

fn symbol_of(types: &mut Types<'_, '_>, id: Id) -> Symbol {
    let (category, source) = (types.names[id].category, types.names[id].source);
    let symbol = Symbol { at: source.and_then(|(key, _)| authored(key)), ..Symbol::new(category.section(), "") };
    if source.is_none() || category.type_kind().is_none() {
        return symbol;
    }
    let ty = types.flatten(id);
    let parent = types.names.lineage(id).nth(1);
    Symbol {
        type_name: parent.map(|parent| types.names[parent].name.clone()),
        description: types.names[id].fields.text("description"),
        parts: type_parts(types, &ty).into(),
        ..symbol
    }
}

fn type_parts<'d>(types: &mut Types<'d, '_>, ty: &Type<'d>) -> Vec<Symbol> {
    let mut parts = definition_symbols(types, "properties", &ty.properties);
    parts.extend(definition_symbols(types, "attributes", &ty.attributes));
    parts.extend(ty.capabilities.iter().map(|(name, it)| typed_symbol(types, "capabilities", name, it)));
    for (name, requirement) in &ty.requirements {
        let relationship = requirement.relationship.iter();
        let wanted = match &requirement.capability {
            Wanted::Any => None,
            Wanted::Type(id) => Some(Symbol::new("capability", &types.names[*id].name)),
            Wanted::Name(name) => Some(Symbol::new("capability", name)),
        };
        parts.push(Symbol {
            type_name: requirement.node.map(|node| types.names[node].name.clone()),
            at: authored(requirement.key),
            parts: relationship
                .map(|it| typed_symbol(types, "relationship", "relationship", it))
                .chain(wanted)
                .collect(),
            ..Symbol::new("requirements", name)
        });
    }
    parts.extend(ty.interfaces.iter().map(|(name, interface)| interface_symbol(types, name, interface)));
    parts
}

fn typed_symbol<'d>(types: &mut Types<'d, '_>, section: &'static str, name: &str, ty: &Type<'d>) -> Symbol {
    Symbol { type_name: Some(ty.name.clone()), parts: type_parts(types, ty).into(), ..Symbol::new(section, name) }
}

fn interface_symbol<'d>(types: &mut Types<'d, '_>, name: &str, interface: &InterfaceDefinition<'d>) -> Symbol {
    let mut parts = definition_symbols(types, "inputs", &interface.inputs);
    for (section, all) in [("operations", &interface.operations), ("notifications", &interface.notifications)] {
        parts.extend(all.iter().map(|(name, operation)| Symbol {
            description: operation.description.clone(),
            at: operation.key.and_then(authored),
            parts: definition_symbols(types, "inputs", &operation.inputs).into(),
            ..Symbol::new(section, name)
        }));
    }
    Symbol {
        type_name: interface.type_id.map(|id| types.names[id].name.clone()),
        description: interface.description.clone(),
        parts: parts.into(),
        ..Symbol::new("interfaces", name)
    }
}

fn definition_symbols<'d>(types: &mut Types<'d, '_>, section: &'static str, all: &Definitions<'d>) -> Vec<Symbol> {
    let symbols = all.iter().map(|(name, definition)| Symbol {
        type_name: definition.ty.id().map(|id| types.names[id].name.clone()),
        description: definition.fields.text("description"),
        is_required: section == "properties" && definition.needs_value(),
        schema: types.schema_if_any(&definition.ty),
        at: authored(definition.key),
        ..Symbol::new(section, name)
    });
    symbols.collect()
}

/// The place of a name, unless it is in the normative types.
fn authored(key: Node<'_>) -> Option<Span> {
    Some(key.span()).filter(|at| !is_built_in(at.file))
}
