//! Turns a resource type's facts into what the evaluator checks values against.

use std::sync::Arc;

use super::facts::{PropertyFacts, TypeFacts};
use crate::base::value::{Kind, SchemaId, Text};
use crate::front::hot::facade::{Facade, Property};
use crate::front::hot::schemas::{self, Schemas};
use crate::ir::{Behaviour, Catalog, Expr, Field, Named, Rule, Schema, TypeInfo};
use crate::session::Symbol;

pub struct ResourceType {
    pub name: Text,
    pub behaviour: Behaviour,
    /// Nothing where anything goes.
    pub properties: Option<SchemaId>,
    pub update_policy: Option<SchemaId>,
    pub may_snapshot: bool,
    pub(super) facts: TypeFacts,
}

impl ResourceType {
    /// Of a type that is not Heat's own, nothing is known about policies.
    pub(super) fn describe(
        name: &Text,
        facts: TypeFacts,
        is_heats: bool,
        schemas: &mut Schemas,
        catalog: &mut Catalog,
    ) -> Self {
        let mut builder = Builder { schemas, catalog };
        let is_checked = !facts.placeholder;
        let properties = is_checked.then(|| builder.properties(name, &facts));
        let info = TypeInfo { schema: properties, ..builder.info(&facts) };
        builder.catalog.types.insert(name.clone(), Arc::new(info));
        Self {
            name: name.clone(),
            behaviour: behaviour(name, &facts),
            properties,
            update_policy: (is_checked && is_heats).then(|| builder.update_policy(&facts)),
            may_snapshot: facts.snapshots || !is_checked || !is_heats,
            facts,
        }
    }

    pub fn facade(&self) -> Facade {
        let properties = self.facts.properties.iter().map(|(name, facts)| {
            let type_name = Text::new_static(parameter_type(facts.kind.named().1));
            (name.clone(), Property { type_name, required: facts.required })
        });
        let attributes = self.facts.attributes.keys().cloned().collect();
        Facade { name: self.name.clone(), properties: properties.collect(), attributes }
    }

    /// What an editor offers of it, under the name that a template gives it.
    pub fn symbol(&self, written: &Text, catalog: &Catalog) -> Symbol {
        let properties = self.properties.map(|schema| Symbol::fields(schema, catalog)).unwrap_or_default();
        let attributes = self.facts.attributes.iter().map(|(name, attribute)| Symbol {
            type_name: attribute.kind.as_deref().map(Text::new),
            ..Symbol::new("attributes", name)
        });
        Symbol {
            type_name: Some(self.name.clone()).filter(|name| name != written),
            parts: properties.into_iter().chain(attributes).collect(),
            ..Symbol::new(Symbol::RESOURCE_TYPES, written)
        }
    }
}

fn parameter_type(property: Kind) -> &'static str {
    match property {
        Kind::String => "string",
        Kind::Integer | Kind::Number => "number",
        Kind::Boolean => "boolean",
        Kind::List => "comma_delimited_list",
        _ => "json",
    }
}

fn behaviour(name: &str, facts: &TypeFacts) -> Behaviour {
    match name {
        "OS::Heat::Value" => Behaviour::Value,
        "OS::Heat::ResourceGroup" => Behaviour::Group,
        "OS::Heat::ResourceChain" => Behaviour::Chain,
        "OS::Heat::AutoScalingGroup" => Behaviour::ScalingGroup,
        _ if facts.placeholder => Behaviour::None,
        _ => Behaviour::Runtime,
    }
}

pub(super) struct Builder<'a> {
    pub schemas: &'a mut Schemas,
    pub catalog: &'a mut Catalog,
}

impl Builder<'_> {
    /// Heat does not hold an attribute to its declared type, so that only names its schema.
    fn info(&mut self, facts: &TypeFacts) -> TypeInfo {
        let attributes = facts.attributes.iter().map(|(name, attribute)| {
            (name.clone(), self.add(schemas::of_property(attribute.kind.as_deref().unwrap_or("any"), Kind::Any)))
        });
        TypeInfo { attributes: attributes.collect(), any_attribute: facts.any_attribute, ..TypeInfo::default() }
    }

    pub fn properties(&mut self, name: &str, facts: &TypeFacts) -> SchemaId {
        let mut fields = self.fields(&facts.properties);
        facts.note_updates(&mut fields);
        self.record(name, fields)
    }

    fn update_policy(&mut self, facts: &TypeFacts) -> SchemaId {
        let fields = self.fields(&facts.update_policy);
        self.record("update_policy", fields)
    }

    fn record(&mut self, name: &str, fields: Named<Field>) -> SchemaId {
        self.add(Schema { fields: Some(fields), ..schemas::of_property(name, Kind::Map) })
    }

    fn fields(&mut self, properties: &Named<PropertyFacts>) -> Named<Field> {
        let fields = properties.iter().map(|(name, facts)| {
            let field = Field {
                required: facts.required && !facts.translated,
                default: facts.default.clone().map(Expr::Const),
                formerly: facts.formerly.clone(),
                ..Field::new(self.property(facts))
            };
            (name.clone(), field)
        });
        fields.collect()
    }

    fn property(&mut self, facts: &PropertyFacts) -> SchemaId {
        let (name, kind) = facts.kind.named();
        let mut schema = schemas::of_property(name, kind);
        if facts.unimplemented {
            let demand = "be left out, as Heat does not implement it".into();
            schema.rules.push(Rule { test: Expr::constant(false), demand, description: None, at: None });
        } else if !facts.translated {
            schema.rules.extend(facts.constraints.iter().flatten().filter_map(|(keyname, argument)| {
                Some(schemas::rule(schemas::constraint(keyname)?, argument.clone(), None))
            }));
            match &facts.schema {
                Some(items) if kind == Kind::List => schema.entry = items.get("*").map(|item| self.property(item)),
                keys => schema.fields = keys.as_ref().map(|keys| self.fields(keys)),
            }
        }
        self.add(schema)
    }

    fn add(&mut self, schema: Schema) -> SchemaId {
        self.schemas.add(self.catalog, schema)
    }
}
