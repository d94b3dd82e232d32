//! The IR's JSON Schema: what this release writes, and nothing else.
//!
//! The program holds the published file. Only a test derives it from the model, which spares every other build that code.

#[cfg(test)]
mod derive;

/// The text of the schema.
pub const SCHEMA: &str = include_str!("../../../grammar-spec/ir.schema.json");

/// The schema as a tree.
pub fn schema() -> serde_json::Value {
    serde_json::from_str(SCHEMA).expect("the published schema is JSON")
}
