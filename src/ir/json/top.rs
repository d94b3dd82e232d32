//! Reads the top level, where the fields of a unit and of the program stand side by side.
//!
//! serde's `flatten` would first copy the whole document into memory.

use std::fmt;
use std::sync::Arc;

use serde::de::value::MapAccessDeserializer;
use serde::de::{DeserializeSeed, Error, IntoDeserializer, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::base::value::Text;
use crate::ir::{Catalog, Named, Needs, Program, Schema, Signature, Source, TypeInfo, Unit};

/// `needs` is left empty, as evaluation works it out anew.
impl<'de> Deserialize<'de> for Program {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(ProgramVisitor)
    }
}

struct ProgramVisitor;

impl<'de> Visitor<'de> for ProgramVisitor {
    type Value = Program;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Program, A::Error> {
        let mut own = OwnFields::default();
        let unit = Unit::deserialize(MapAccessDeserializer::new(UnitFields { map, own: &mut own }))?;
        let missing = A::Error::missing_field;
        Ok(Program {
            ir_version: own.ir_version.ok_or_else(|| missing("ir_version"))?,
            source: own.source.ok_or_else(|| missing("source"))?,
            unit,
            needs: Needs::default(),
            sensitive: own.sensitive,
            catalog: Catalog {
                types: own.types.ok_or_else(|| missing("types"))?,
                schemas: own.schemas.ok_or_else(|| missing("schemas"))?,
                functions: own.functions,
            },
        })
    }
}

#[derive(Default)]
struct OwnFields {
    ir_version: Option<u32>,
    source: Option<Source>,
    sensitive: Vec<String>,
    types: Option<Named<Arc<TypeInfo>>>,
    schemas: Option<Vec<Arc<Schema>>>,
    functions: Named<Vec<Signature>>,
}

/// Hands the unit's fields on, and keeps the program's own.
struct UnitFields<'o, A> {
    map: A,
    own: &'o mut OwnFields,
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for UnitFields<'_, A> {
    type Error = A::Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, A::Error> {
        let Self { map, own } = self;
        while let Some(key) = map.next_key::<Text>()? {
            match key.as_str() {
                "ir_version" => own.ir_version = map.next_value()?,
                "source" => own.source = map.next_value()?,
                "sensitive" => own.sensitive = map.next_value()?,
                "types" => own.types = map.next_value()?,
                "schemas" => own.schemas = map.next_value()?,
                "functions" => own.functions = map.next_value()?,
                other => return seed.deserialize(other.into_deserializer()).map(Some),
            }
        }
        Ok(None)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, A::Error> {
        self.map.next_value_seed(seed)
    }
}
