//! What a run notes for an editor: where names are defined, which types there are, and what values come to.

use std::sync::Arc;

use indexmap::IndexMap;

use crate::base::source::{FileId, Span};
use crate::base::value::{SchemaId, Text, Value};
use crate::ir::Catalog;

#[derive(Default)]
pub struct Index {
    /// From each use of a name to its definition.
    pub links: Vec<(Span, Span)>,
    /// Of each slot, each call (by its argument) and each input (by its name), once for each instance of its unit.
    pub values: Vec<(Span, Value)>,
    types: IndexMap<(Option<FileId>, &'static str, Text), Symbol>,
}

impl Index {
    /// Adds a type as it is spelt in one file, or else in all. It replaces an earlier one of its name.
    pub fn add_type(&mut self, file: Option<FileId>, symbol: Symbol) {
        self.types.insert((file, symbol.section, symbol.name.clone()), symbol);
    }

    /// The types of a section that `file` can name.
    pub fn types(&self, file: FileId, section: &str) -> impl Iterator<Item = &Symbol> {
        let in_scope = self.types.iter().filter(move |((scope, ..), _)| scope.is_none_or(|scope| scope == file));
        in_scope.map(|(_, symbol)| symbol).filter(move |symbol| symbol.section == section)
    }
}

/// Anything that has a name.
#[derive(Clone, Default)]
pub struct Symbol {
    /// The keyname under which such things are declared, such as `node_types` or `properties`.
    pub section: &'static str,
    pub name: Text,
    /// Its type; for a type, its parent.
    pub type_name: Option<Text>,
    pub description: Option<Text>,
    /// Whether an author must set it.
    pub is_required: bool,
    pub schema: Option<SchemaId>,
    /// Its name in its declaration, unless it is built in.
    pub at: Option<Span>,
    /// All that it declares or inherits.
    pub parts: Arc<[Symbol]>,
}

impl Symbol {
    /// The section of HOT's types, which no template declares.
    pub const RESOURCE_TYPES: &str = "resource_types";

    pub fn new(section: &'static str, name: &str) -> Self {
        Self { section, name: name.into(), ..Self::default() }
    }

    /// The keys that a value of a schema may have.
    pub fn fields(schema: SchemaId, catalog: &Catalog) -> Vec<Self> {
        let schema = catalog.schema(schema);
        let fields = schema.fields.iter().flatten().map(|(name, field)| Self {
            type_name: Some(catalog.schema(field.schema).name.clone()),
            is_required: field.required && field.default.is_none(),
            schema: Some(field.schema),
            ..Self::new("properties", name)
        });
        fields.collect()
    }
}
