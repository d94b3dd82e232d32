//! Enters the types that a service uses, and the schemas of its values, into the catalog that the IR describes them by.
//!
//! A schema gets its id before its content, as it may hold itself.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::definition::Definitions;
use super::flat::Type;
use super::schema::{Base, Ty};
use super::values::scope::Scope;
use super::{Types, definition};
use crate::base::value::{Kind, SchemaId, Text, Value};
use crate::front::tosca::grammar::category::Category;
use crate::front::tosca::grammar::details::{extended, with_external_schema};
use crate::front::tosca::grammar::{one_or_more, text, texts};
use crate::front::tosca::names::Id;
use crate::ir::{Conversion, Field, Named, Schema, TypeInfo};

#[derive(Default)]
pub struct Schemas {
    plain: FxHashMap<(Base, Conversion), SchemaId>,
    /// Those that have an id and no content yet.
    pending: Vec<(SchemaId, Rc<Ty>)>,
    /// The schemas of each data type with properties.
    records: IndexMap<Id, Vec<SchemaId>>,
}

impl<'d> Types<'d, '_> {
    /// Gives the type's name in the catalog. A broken type gets no entry.
    pub fn publish(&mut self, ty: &Type<'d>) -> Text {
        let Some(id) = ty.id else { return ty.name.clone() };
        if !self.is_of(ty, Category::Data) {
            self.usage.note_type(id);
        }
        if ty.is_broken || self.reader.session.catalog.types.contains_key(&ty.name) {
            return ty.name.clone();
        }
        let (fields, plain) = (self.names[id].fields.clone(), self.flatten(id));
        let mut schemas =
            |all: &Definitions<'d>| all.iter().map(|(name, it)| (name.clone(), self.schema(&it.ty))).collect();
        let (properties, attributes) = (schemas(&plain.properties), schemas(&plain.attributes));
        let inherited = |keyname| self.names.lineage(id).find_map(|id| self.names[id].fields.get(keyname));
        let info = TypeInfo {
            kind: self.names[id].category.type_kind().unwrap_or_default(),
            ancestors: self.names.lineage(id).skip(1).map(|id| self.names[id].name.clone()).collect(),
            mime_type: inherited("mime_type").map(text),
            file_ext: inherited("file_ext").map(|list| texts(one_or_more(Some(list)))).unwrap_or_default(),
            version: fields.text("version"),
            description: fields.text("description"),
            metadata: self.reader.metadata(fields.get("metadata")),
            properties,
            attributes,
            requirements: plain.requirements.keys().cloned().collect(),
            details: self.reader.with_dialect_details(with_external_schema(details_of_parts(&plain), &fields), &fields),
            bodies: (self.names.lineage(id).take_while(|_| self.reader.session.keeps_evaluation))
                .filter_map(|id| Some((self.names[id].name.clone(), self.names[id].source?.1.span())))
                .collect(),
            ..TypeInfo::default()
        };
        self.reader.session.catalog.types.insert(ty.name.clone(), Arc::new(info));
        ty.name.clone()
    }

    /// The id of a type's schema, whose content follows in [`finish_schemas`](Self::finish_schemas).
    pub fn schema(&mut self, ty: &Rc<Ty>) -> SchemaId {
        if let Some(id) = ty.schema.get() {
            return id;
        }
        let Schemas { plain, pending, .. } = &mut self.schemas;
        let mut reserve = || {
            let id = self.reader.session.catalog.add(Schema::default());
            pending.push((id, ty.clone()));
            id
        };
        let id = if ty.is_plain() { *plain.entry((ty.base, ty.conversion)).or_insert_with(reserve) } else { reserve() };
        ty.schema.set(Some(id));
        id
    }

    /// Nothing for a type that asks nothing of a value.
    pub fn schema_if_any(&mut self, ty: &Rc<Ty>) -> Option<SchemaId> {
        (ty.id().is_some() || ty.base == Base::Untyped && !ty.is_plain()).then(|| self.schema(ty))
    }

    pub fn finish_schemas(&mut self) {
        let is_of_service = std::mem::take(&mut self.usage.is_of_service);
        while let Some((id, ty)) = self.schemas.pending.pop() {
            let schema = content(self, &ty);
            if let Some(record) = ty.id()
                && schema.fields.is_some()
            {
                self.schemas.records.entry(record).or_default().push(id);
            }
            self.reader.session.catalog.define(id, schema);
        }
        self.usage.is_of_service = is_of_service;
        let mut derived = FxHashMap::<Id, Vec<SchemaId>>::default();
        for (&record, schemas) in &self.schemas.records {
            self.names
                .lineage(record)
                .skip(1)
                .for_each(|ancestor| derived.entry(ancestor).or_default().push(schemas[0]));
        }
        let catalog = &mut self.reader.session.catalog;
        for (record, derived) in derived {
            for &id in self.schemas.records.get(&record).into_iter().flatten() {
                catalog.define(id, Schema { derived: derived.clone(), ..Schema::clone(&catalog.schema(id)) });
            }
        }
    }
}

fn content(types: &mut Types<'_, '_>, ty: &Ty) -> Schema {
    let named = ty.id().map(|id| types.flatten(id)).unwrap_or_default();
    if named.is_broken || ty.base == Base::Broken {
        return Schema::default();
    }
    if ty.id().is_some_and(|id| types.names[id].source.is_some()) {
        types.publish(&named);
    }
    let data = named.data.clone().unwrap_or_default();
    let fields = named.properties.iter().map(|(name, property)| {
        let default = definition::default_of(types, Scope::OF_TYPES, property).map(|slot| slot.expr);
        let (schema, required, fixed) = (types.schema(&property.ty), property.is_required, property.is_fixed);
        (name.clone(), Field { required, default, fixed, ..Field::new(schema) })
    });
    let fields = if named.properties.is_empty() { None } else { Some(fields.collect()) };
    let number = named.scalar.as_ref().and_then(|scalar| scalar.number.as_ref());
    let entry = refined(types, data.entry.as_ref(), ty.entry.as_ref()).or(number.cloned());
    let key = refined(types, data.key.as_ref(), ty.key.as_ref());
    Schema {
        name: named.name.clone(),
        kind: if fields.is_some() { Kind::Map } else { types.kind(ty) },
        conversion: ty.conversion,
        fields,
        entry: entry.map(|entry| types.schema(&entry)),
        key: key.map(|key| types.schema(&key)),
        units: named.scalar.as_ref().map(|scalar| scalar.units.clone()),
        rules: data.rules.iter().chain(&ty.rules).cloned().collect(),
        ..Schema::default()
    }
}

/// A definition's schema for entries or keys. If it narrows its data type's, the rules of both hold.
fn refined(types: &Types<'_, '_>, declared: Option<&Rc<Ty>>, own: Option<&Rc<Ty>>) -> Option<Rc<Ty>> {
    let (Some(declared), Some(own)) = (declared, own) else { return own.or(declared).cloned() };
    let narrows = own.id().zip(declared.id()).is_some_and(|(own, declared)| types.names.derives(own, declared));
    if declared.is_plain() || !(narrows || own.base == declared.base) {
        return Some(own.clone());
    }
    Some(Rc::new(Ty {
        entry: refined(types, declared.entry.as_ref(), own.entry.as_ref()),
        key: refined(types, declared.key.as_ref(), own.key.as_ref()),
        rules: [&declared.rules[..], &own.rules].concat(),
        schema: Cell::new(None),
        ..Ty::clone(own)
    }))
}

fn details_of_parts(ty: &Type<'_>) -> Option<Value> {
    fn by_name<T>(all: &Named<T>, details: impl Fn(&T) -> Option<Value>) -> Option<Value> {
        extended(None, all.iter().map(|(name, part)| (name.as_str(), details(part))))
    }
    let sections = [
        ("properties", by_name(&ty.properties, |it| it.details.clone())),
        ("attributes", by_name(&ty.attributes, |it| it.details.clone())),
        ("capabilities", by_name(&ty.capabilities, |it| it.details.clone())),
        ("requirements", by_name(&ty.requirements, |it| it.details.clone())),
    ];
    extended(None, sections)
}
