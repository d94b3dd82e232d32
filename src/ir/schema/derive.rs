//! Derives the IR's JSON Schema from the model. `UPDATE_EXPECT=1 cargo test --lib schema` publishes it.

use schemars::Schema;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use serde_json::{Value, json};

use crate::ir::{IR_VERSION, Program};

#[test]
fn the_published_schema_is_current() {
    expect_test::expect_file!["../../../grammar-spec/ir.schema.json"].assert_eq(&format!("{:#}\n", derived()));
}

/// The doc comments of the program's types are its descriptions.
fn derived() -> Value {
    let settings = SchemaSettings::draft2020_12().for_serialize().with_transform(RecursiveTransform(tighten));
    let mut schema = settings.into_generator().into_root_schema_for::<Program>().to_value();
    schema["title"] = json!(format!("toscac IR, version {IR_VERSION}"));
    schema["properties"]["ir_version"] = json!({"description": "The version of this format.", "const": IR_VERSION});
    schema
}

fn tighten(schema: &mut Schema) {
    // Rust's integer widths mean nothing to a validator, and the wrapping of a doc comment nothing to a reader.
    schema.remove("format");
    if let Some(Value::String(description)) = schema.get_mut("description") {
        *description = description.replace('\n', " ");
    }
    // The alternatives within a call only narrow some of its fields.
    if schema.get("type").is_none() {
        return;
    }
    let required = schema.get("required").and_then(Value::as_array).cloned().unwrap_or_default();
    let Some(Value::Object(fields)) = schema.get_mut("properties") else { return };
    for (_, field) in fields.iter_mut().filter(|(name, _)| !required.iter().any(|other| other == *name)) {
        forbid_null(field);
    }
    schema.insert("additionalProperties".to_owned(), false.into());
}

/// An optional field that is empty is left out, never written as null.
fn forbid_null(field: &mut Value) {
    let Value::Object(field) = field else { return };
    if let Some(Value::Array(types)) = field.get("type")
        && let [only, null] = &types[..]
        && null == "null"
    {
        field["type"] = only.clone();
    }
    if let Some(Value::Array(forms)) = field.get("anyOf")
        && let [Value::Object(only), null] = &forms[..]
        && null["type"] == "null"
    {
        field.extend(only.clone());
        field.shift_remove("anyOf");
    }
}
