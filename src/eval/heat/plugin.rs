//! A resource's properties as Heat's plugin gets them (`properties.py` and `translation.py` of Heat 27).
//!
//! It reports nothing: a part that is unknown, or that does not fit, stays as it is. No name is looked up.

use crate::base::value::{Entries, Kind, SchemaId, Value, python};
use crate::eval::conform::heat::{convert, empty};
use crate::ir::{Catalog, Field, Named, Node};

const DESCRIPTION: &str = "description";

/// The keys that a Mistral task once had under its `policies`.
const TASK_POLICIES: &[&str] = &["pause_before", "wait_after", "wait_before", "timeout", "concurrency", "retry"];

/// What a resource's properties must fit. Nothing for a template, and where anything goes.
pub fn schema_of(catalog: &Catalog, node: &Node) -> Option<SchemaId> {
    catalog.types.get(node.provider_or_type()).and_then(|info| info.schema).or(node.schema)
}

/// The property whose value, if it is set, is the resource's id.
pub fn id_property(plugin: &str) -> Option<&'static str> {
    match plugin {
        "OS::Nova::KeyPair" | "OS::Swift::Container" | "OS::Mistral::Workflow" => Some("name"),
        "OS::Nova::Flavor" => Some("flavorid"),
        "OS::Keystone::Region" => Some("id"),
        _ => None,
    }
}

/// Converts the `written` properties of a node, puts them under their present names and fills in the defaults, all at
/// any depth. What is unset is left out. An unknown stays one, though it may turn out to be unset.
pub fn as_plugin_gets(catalog: &Catalog, node: &Node, written: &Value) -> Value {
    let Some(schema) = schema_of(catalog, node).map(|id| catalog.schema(id)) else { return written.clone() };
    let (Some(fields), Some(written)) = (&schema.fields, written.as_map()) else { return written.clone() };
    let mut written = Entries::clone(written);
    translate(node.provider_or_type(), &mut written);
    let mut properties = record(catalog, fields, &written);
    if let Some(description) = node.description.as_ref().filter(|text| !text.is_empty())
        && fields.get(DESCRIPTION).is_some_and(|field| field.update_allowed)
    {
        properties.get_or_insert_with(DESCRIPTION.into(), || description.into());
    }
    properties.into()
}

fn record(catalog: &Catalog, fields: &Named<Field>, written: &Entries) -> Entries {
    let former_names = Vec::from_iter(fields.values().filter_map(|field| field.formerly.as_ref()));
    let present = fields.iter().filter(|(name, _)| !former_names.contains(name)).filter_map(|(name, field)| {
        let former = field.formerly.as_ref().and_then(|former| written.get(former.as_str()));
        // The former name wins, even with an empty value.
        let given = former.filter(|former| !former.is_null()).or(written.get(name.as_str())).or(former);
        let default = field.default.as_ref().and_then(|default| default.as_known());
        let value = converted(catalog, field.schema, given.filter(|given| !given.is_null()).or(default).or(given)?);
        (!value.is_null()).then(|| (Value::from(name), value))
    });
    let undeclared = written.iter().filter(|(key, _)| key.as_str().is_none_or(|name| !fields.contains_key(name)));
    present.chain(undeclared.map(|(key, value)| (key.clone(), value.clone()))).collect()
}

fn converted(catalog: &Catalog, schema: SchemaId, value: &Value) -> Value {
    let schema = catalog.schema(schema);
    let value = match value {
        Value::Null => empty(schema.kind).unwrap_or_default(),
        _ => convert(value, &schema).unwrap_or_else(|_| value.clone()),
    };
    match (&value, &schema.fields, schema.entry) {
        (Value::Map(map), Some(fields), _) => record(catalog, fields, map).into(),
        (Value::List(_), _, Some(item)) => value.map_parts(|part| converted(catalog, item, part)),
        _ => value,
    }
}

/// The translations that do more than rename a property.
fn translate(plugin: &str, written: &mut Entries) {
    match plugin {
        "OS::Heat::RandomString" => append(written, "sequence", "character_classes", |class| {
            Value::map([("class", class), ("min", Value::Int(1))])
        }),
        "OS::Neutron::Router" => append(written, "l3_agent_id", "l3_agent_ids", |id| id),
        "OS::Magnum::BayModel" => drop(written.shift_remove("ssh_authorized_key")),
        "OS::Mistral::Workflow" => {
            if let Some(tasks) = written.get_mut("tasks") {
                *tasks = tasks.map_parts(with_policies_lifted);
            }
        }
        _ => {}
    }
}

/// Makes the value of the property `former` one more item of the property `list`.
fn append(written: &mut Entries, former: &str, list: &str, item: fn(Value) -> Value) {
    let Some(value) = written.shift_remove(former).filter(|it| it.is_opaque() || python::truthy(it)) else { return };
    let items = written.get_or_default(list.into());
    *items = match &*items {
        Value::Null => Value::list([item(value)]),
        Value::List(items) => Value::list(items.iter().cloned().chain([item(value)])),
        _ => Value::unknown(Kind::List),
    };
}

fn with_policies_lifted(task: &Value) -> Value {
    let (Some(task), Some(policies)) = (task.as_map(), task.field("policies").and_then(Value::as_map)) else {
        return task.clone();
    };
    let lifted = TASK_POLICIES.iter().filter_map(|name| Some((Value::from(*name), policies.field(name)?.clone())));
    let others = task.iter().filter(|(key, _)| key.as_str() != Some("policies"));
    Value::map(others.map(|(key, value)| (key.clone(), value.clone())).chain(lifted))
}
