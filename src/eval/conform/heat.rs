//! The outer conversion of a value to a Heat parameter or property.

use super::mismatch;
use crate::eval::problem::Problem;
use crate::program::Schema;
use crate::value::{Kind, Value};

/// The value itself is neither unknown nor invalid, though its parts may be. The caller converts those parts.
pub fn convert(value: &Value, schema: &Schema) -> Result<Value, Problem> {
    match (schema.kind, value.kind()) {
        (Kind::Any, _) | (Kind::Number, Kind::Integer | Kind::Float) => Ok(value.clone()),
        (expected, found) if expected == found => Ok(value.clone()),
        (expected, _) => Err(mismatch(value, expected, "")),
    }
}
