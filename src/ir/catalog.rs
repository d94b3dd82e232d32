//! What all units of a program share: types, the schemas of values, and the signatures of custom functions.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Expr, Named, Op, TypeRule, is_default, present};
use crate::base::source::Span;
use crate::base::value::{Kind, SchemaId, Text, Units, Value};
use crate::functions::HeatFn;

// Front ends add to it freely; evaluation keeps only what the result uses.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Catalog {
    /// Each type in use, under a name that is unique in the program.
    pub types: Named<Arc<TypeInfo>>,
    /// What values must fit.
    pub schemas: Vec<Arc<Schema>>,
    /// The signatures of TOSCA's custom functions. An undeclared function has no entry.
    #[serde(default, skip_serializing_if = "Named::is_empty")]
    pub functions: Named<Vec<Signature>>,
}

impl Catalog {
    /// A recursive type adds a placeholder first, and calls [`Catalog::define`] once its fields have their ids.
    pub fn add(&mut self, schema: Schema) -> SchemaId {
        self.schemas.push(Arc::new(schema));
        SchemaId(self.schemas.len() as u32 - 1)
    }

    pub fn define(&mut self, id: SchemaId, schema: Schema) {
        self.schemas[id.0 as usize] = Arc::new(schema);
    }

    /// An id that a damaged IR made up leads to a schema that takes anything.
    pub fn schema(&self, id: SchemaId) -> Arc<Schema> {
        self.schemas.get(id.0 as usize).cloned().unwrap_or_default()
    }

    pub fn derives_from(&self, type_name: &str, ancestor: &str) -> bool {
        type_name == ancestor
            || self.types.get(type_name).is_some_and(|info| info.ancestors.iter().any(|other| other == ancestor))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum TypeKind {
    Artifact,
    Capability,
    Data,
    Group,
    Interface,
    /// Also a HOT resource type.
    #[default]
    Node,
    Policy,
    Relationship,
}

/// A type, with all that it inherits.
// An entity whose type has no entry is broken, and whatever is looked up in it is silently invalid.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct TypeInfo {
    pub kind: TypeKind,
    /// The parent first.
    pub ancestors: Vec<Text>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<Text>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<Text>,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub metadata: Option<Value>,
    /// An artifact type's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mime_type: Option<Text>,
    /// An artifact type's.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub file_ext: Vec<Text>,
    /// TOSCA only: every declared property.
    #[serde(default, skip_serializing_if = "Named::is_empty")]
    pub properties: Named<SchemaId>,
    /// HOT only: what a resource's properties must fit, as one map. Absent for a template, and where anything goes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub schema: Option<SchemaId>,
    /// What one of Heat's own types asks beyond that. The front end supplies it, also to an IR that is read.
    #[serde(skip)]
    pub rules: &'static [TypeRule],
    /// Every declared attribute.
    #[serde(default, skip_serializing_if = "Named::is_empty")]
    pub attributes: Named<SchemaId>,
    /// The names of a TOSCA node type's requirements.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub requirements: Vec<Text>,
    /// Whether an attribute of any other name may be read as well.
    #[serde(default, skip_serializing_if = "is_default")]
    pub any_attribute: bool,
    /// By section and name, what the definitions in a TOSCA type say beside their types and values: `description`,
    /// `metadata`, `status` and `external-schema`. A data type may have the last itself.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub details: Option<Value>,
    /// The name and the body of a TOSCA type and of each ancestor, in a run that will be asked for origins.
    #[serde(skip)]
    pub bodies: Vec<(Text, Span)>,
}

/// Whose rules say what counts as a value of a schema's kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Conversion {
    #[default]
    Tosca1,
    Tosca2,
    /// A HOT parameter: kind `number`, `list` (`comma_delimited_list`), `any` (`json`), `boolean` or `string`.
    HeatParameter,
    /// A property of a Heat resource type.
    HeatProperty,
}

/// What a value must be.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Schema {
    /// The type's name, for messages.
    pub name: Text,
    /// A data type with properties is a `map` with `fields`.
    pub kind: Kind,
    #[serde(default, skip_serializing_if = "is_default")]
    pub conversion: Conversion,
    /// The only keys that a map may have.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fields: Option<Named<Field>>,
    /// The data types in use that derive from this one. A value of one of them may have its further `fields`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub derived: Vec<SchemaId>,
    /// For the items of a list, the values of a map, or the number before a unit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub entry: Option<SchemaId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<SchemaId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub units: Option<Arc<Units>>,
    /// Its own and all that it inherits.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<Rule>,
}

impl Schema {
    pub fn is_tosca(&self) -> bool {
        matches!(self.conversion, Conversion::Tosca1 | Conversion::Tosca2)
    }

    /// What a HOT parameter's default must fit even if it is not taken: Heat then skips custom constraints, and mostly
    /// the type too. `text` is the default, if that is a scalar.
    pub fn for_unused_default(&self, text: Option<&str>) -> Option<Self> {
        // Heat measures these before it reads them, so their length says nothing of the value.
        let is_unread = text.is_some_and(|text| self.kind == Kind::Any || self.kind == Kind::List && text.is_empty());
        let is_skipped = |rule: &&Rule| match rule.test.as_call().map(|call| &call.op) {
            Some(Op::Heat(HeatFn::CustomConstraint) | Op::Fault) => true,
            op => is_unread && op == Some(&Op::Heat(HeatFn::Length)),
        };
        let rules: Vec<_> = self.rules.iter().filter(|rule| !is_skipped(rule)).cloned().collect();
        (!rules.is_empty() || self.kind == Kind::List).then(|| Self { rules, ..self.clone() })
    }
}

/// One key of a map with fixed keys.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Field {
    pub schema: SchemaId,
    /// Whether it must be set if there is no default.
    #[serde(default, skip_serializing_if = "is_default")]
    pub required: bool,
    /// TOSCA fills this in; a HOT resource keeps only what its author wrote.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub default: Option<Expr>,
    /// Whether the default is the only value allowed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fixed: bool,
    /// An older name that may be set in place of this one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub formerly: Option<Text>,
    /// For a property of a HOT resource: whether Heat can change it without replacing the resource.
    #[serde(default, skip_serializing_if = "is_default")]
    pub update_allowed: bool,
    /// For a property of a HOT resource: whether Heat refuses to change it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub immutable: bool,
}

impl Field {
    /// An optional key, of which nothing more is said.
    pub fn new(schema: SchemaId) -> Self {
        Self {
            schema,
            required: false,
            default: None,
            fixed: false,
            formerly: None,
            update_allowed: false,
            immutable: false,
        }
    }
}

/// A constraint or a validation clause.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Rule {
    /// True for a value that fits. The call `value` stands for that value.
    pub test: Expr,
    /// Completes "it must …", as in "be at least 1".
    pub demand: Text,
    /// The author's own words about it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<Text>,
    /// Absent for a rule of a built-in type.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at: Option<Span>,
}

/// One way to call a custom function.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Signature {
    pub arguments: Vec<SchemaId>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub optional_arguments: Vec<SchemaId>,
    /// Whether the last argument may repeat.
    #[serde(default, skip_serializing_if = "is_default")]
    pub variadic: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub result: Option<SchemaId>,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub implementation: Option<Value>,
    /// Its `description` and `metadata`, or else its function's.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub details: Option<Value>,
}
