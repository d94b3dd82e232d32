//! Enters the types that a service uses into the catalog, which describes them in the IR.

use std::sync::Arc;

use super::Type;
use super::definition::Definitions;
use crate::base::value::{Text, Value};
use crate::front::tosca::grammar::details::{extended, with_external_schema};
use crate::front::tosca::lowerer::Lowerer;
use crate::front::tosca::{text, texts};
use crate::ir::{Named, TypeInfo};

impl<'d> Lowerer<'d, '_> {
    /// Gives the type's name in the catalog. A broken type gets no entry.
    pub fn publish(&mut self, ty: &Type<'d>) -> Text {
        let Some(id) = ty.id.filter(|_| !ty.is_broken && !self.session.catalog.types.contains_key(&ty.name)) else {
            return ty.name.clone();
        };
        let (fields, plain) = (self.names[id].fields.clone(), self.flatten(id));
        let mut schemas =
            |all: &Definitions<'d>| all.iter().map(|(name, it)| (name.clone(), self.schema(&it.ty))).collect();
        let (properties, attributes) = (schemas(&plain.properties), schemas(&plain.attributes));
        let inherited = |keyname| self.lineage(id).find_map(|id| self.names[id].fields.get(keyname));
        let info = TypeInfo {
            kind: self.names[id].category.type_kind().unwrap_or_default(),
            ancestors: self.lineage(id).skip(1).map(|id| self.names[id].name.clone()).collect(),
            mime_type: inherited("mime_type").map(text),
            file_ext: inherited("file_ext").map(|list| texts(list.items())).unwrap_or_default(),
            version: fields.text("version"),
            description: fields.text("description"),
            metadata: self.metadata(fields.get("metadata")),
            properties,
            attributes,
            requirements: plain.requirements.keys().cloned().collect(),
            details: with_external_schema(details_of_parts(&plain), &fields),
            ..TypeInfo::default()
        };
        self.session.catalog.types.insert(ty.name.clone(), Arc::new(info));
        ty.name.clone()
    }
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
