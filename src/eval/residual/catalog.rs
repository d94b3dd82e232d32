//! Keeps the types, schemas and functions that the result uses, numbered in the order of their first use.

use std::sync::Arc;

use super::Residual;
use crate::base::value::{SchemaId, Text};
use crate::ir::{Catalog, Schema, TypeInfo};

impl Residual<'_, '_, '_> {
    pub(super) fn keep_type(&mut self, name: &Text) {
        if !self.kept.types.contains(name) {
            self.kept.types.insert(name.clone());
        }
    }

    /// The id that a schema has in the result.
    pub(super) fn keep_schema(&mut self, schema: SchemaId) -> SchemaId {
        SchemaId(self.kept.schemas.insert_full(schema).0 as u32)
    }

    pub(super) fn catalog(&mut self) -> Catalog {
        let all = std::mem::take(&mut self.ev.session.catalog);
        let mut kept = Catalog::default();
        for name in self.ev.awaited.functions() {
            let Some(mut signatures) = all.functions.get(&name).cloned() else { continue };
            for signature in &mut signatures {
                self.renumber(
                    signature
                        .arguments
                        .iter_mut()
                        .chain(&mut signature.optional_arguments)
                        .chain(&mut signature.result),
                );
            }
            kept.functions.insert(name, signatures);
        }
        for (name, info) in std::mem::take(&mut self.kept.types).iter().filter_map(|name| all.types.get_key_value(name))
        {
            let mut info = TypeInfo::clone(info);
            self.renumber(info.properties.values_mut().chain(info.attributes.values_mut()));
            kept.types.insert(name.clone(), Arc::new(info));
        }
        self.add_schemas(&all, &mut kept);
        // These come last, so that each schema which a value is checked with has the same number with or without them.
        for info in kept.types.values_mut().filter(|info| info.schema.is_some()) {
            self.renumber(Arc::make_mut(info).schema.iter_mut());
        }
        self.add_schemas(&all, &mut kept);
        self.ev.session.catalog = all;
        kept
    }

    /// Adds the schemas that have a number by now, and all that they lead to.
    fn add_schemas(&mut self, all: &Catalog, kept: &mut Catalog) {
        let mut linked = kept.schemas.len();
        while let Some(id) = self.kept.schemas.get_index(kept.schemas.len()) {
            let mut schema = Schema::clone(&all.schema(*id));
            let fields = schema.fields.iter_mut().flat_map(|fields| fields.values_mut()).map(|field| &mut field.schema);
            self.renumber(fields.chain(&mut schema.entry).chain(&mut schema.key));
            if !kept.types.contains_key(&schema.name)
                && let Some(info) = all.types.get(&schema.name)
            {
                let described = TypeInfo {
                    properties: Default::default(),
                    schema: None,
                    attributes: Default::default(),
                    ..TypeInfo::clone(info)
                };
                kept.types.insert(schema.name.clone(), Arc::new(described));
            }
            kept.add(schema);
            // Those that are needed only as derived types come last.
            if kept.schemas.len() == self.kept.schemas.len() {
                for schema in &mut kept.schemas[linked..] {
                    self.renumber(Arc::make_mut(schema).derived.iter_mut());
                }
                linked = kept.schemas.len();
            }
        }
    }

    fn renumber<'s>(&mut self, schemas: impl Iterator<Item = &'s mut SchemaId>) {
        for schema in schemas {
            *schema = self.keep_schema(*schema);
        }
    }
}
