//! A resource type as JSON: what `openstack orchestration resource type show` prints, and what `regenerate.py` adds.

use serde::Deserialize;

use crate::base::value::{Kind, Text, Value};
use crate::ir::{Field, Named};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, expecting = "a map that describes a type")]
pub struct TypeFacts {
    pub properties: Named<PropertyFacts>,
    pub attributes: Named<AttributeFacts>,
    pub support_status: Support,
    /// The type that replaces it.
    pub successor: Option<Text>,
    /// Whether it behaves as `OS::Heat::None`.
    pub placeholder: bool,
    pub any_attribute: bool,
    /// Whether `Snapshot` may be its deletion policy. Not told of a cloud's own type.
    pub snapshots: bool,
    pub update_policy: Named<PropertyFacts>,
}

impl TypeFacts {
    /// A cloud's word on one of Heat's `own` types, with all that it does not print.
    pub fn completed_by(mut self, mut own: Self) -> Self {
        complete_properties(&mut self.properties, own.properties);
        own.attributes.extend(self.attributes);
        Self { properties: self.properties, ..own }
    }

    /// Tells the `fields` of the type's own schema what a change to each does. Heat heeds no flag of a property's part.
    pub fn note_updates(&self, fields: &mut Named<Field>) {
        for (name, field) in fields {
            let Some(facts) = self.properties.get(name) else { continue };
            field.update_allowed = facts.update_allowed == Some(true);
            field.immutable = facts.immutable == Some(true);
        }
    }
}

/// A cloud prints no retired or unimplemented property, and nothing of former names. Heat's order is kept.
fn complete_properties(listed: &mut Named<PropertyFacts>, own: Named<PropertyFacts>) {
    let mut completed = Named::default();
    for (name, own) in own {
        match listed.shift_remove(&name) {
            Some(mut facts) => {
                if let (Some(parts), Some(own_parts)) = (&mut facts.schema, own.schema) {
                    complete_properties(parts, own_parts);
                }
                let completed_facts = PropertyFacts {
                    update_allowed: facts.update_allowed.or(own.update_allowed),
                    immutable: facts.immutable.or(own.immutable),
                    support_status: own.support_status,
                    formerly: own.formerly,
                    translated: own.translated,
                    unimplemented: own.unimplemented,
                    ..facts
                };
                completed.insert(name, completed_facts);
            }
            None if own.unimplemented || own.support_status.status == Status::Hidden => {
                drop(completed.insert(name, own))
            }
            None => {}
        }
    }
    completed.extend(std::mem::take(listed));
    *listed = completed;
}

#[derive(Clone, Debug, Deserialize)]
pub struct PropertyFacts {
    #[serde(rename = "type")]
    pub kind: PropertyKind,
    #[serde(default)]
    pub required: bool,
    pub default: Option<Value>,
    /// Each has one constraint's keyname, and perhaps a `description`.
    #[serde(default)]
    pub constraints: Vec<Named<Value>>,
    /// A map's keys, or a list's items under `*`.
    pub schema: Option<Named<PropertyFacts>>,
    pub update_allowed: Option<bool>,
    pub immutable: Option<bool>,
    #[serde(default)]
    pub support_status: Support,
    /// The older name whose value it takes.
    pub formerly: Option<Text>,
    /// Whether Heat moves or drops its value before it checks anything.
    #[serde(default)]
    pub translated: bool,
    #[serde(default)]
    pub unimplemented: bool,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PropertyKind {
    Any,
    Boolean,
    Integer,
    List,
    Map,
    Number,
    String,
}

impl PropertyKind {
    pub fn named(self) -> (&'static str, Kind) {
        match self {
            Self::Any => ("any", Kind::Any),
            Self::Boolean => ("boolean", Kind::Boolean),
            Self::Integer => ("integer", Kind::Integer),
            Self::List => ("list", Kind::List),
            Self::Map => ("map", Kind::Map),
            Self::Number => ("number", Kind::Number),
            Self::String => ("string", Kind::String),
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
pub struct AttributeFacts {
    #[serde(rename = "type")]
    pub kind: Option<Text>,
}

#[derive(Clone, Debug, Default, Deserialize)]
pub struct Support {
    pub status: Status,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Status {
    Deprecated,
    /// Past deprecation: it still works, but Heat no longer lists it.
    Hidden,
    /// Also Heat's `UNSUPPORTED`, which says only that its makers do not maintain the type.
    #[default]
    #[serde(other)]
    Current,
}
