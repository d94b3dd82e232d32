//! The JSON Schemas of the forms that are written by hand.

use std::borrow::Cow;
use std::collections::BTreeSet;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use super::operands::Operands;
use super::{Fault, OwedCheck};
use crate::base::diag::Diagnostic;
use crate::base::source::Span;
use crate::base::value::{Kind, Value};
use crate::ir::{Call, Expr, Named, Op, Properties, Slot};

macro_rules! schemas {
    ($($type:ty as $name:literal => |$generator:ident| $schema:expr,)*) => {
        $(impl JsonSchema for $type {
            fn schema_name() -> Cow<'static, str> {
                $name.into()
            }

            fn json_schema($generator: &mut SchemaGenerator) -> Schema {
                $schema
            }
        })*
    };
}

schemas! {
    Span as "Position" => |_generator| json_schema!({
        "description": "An index into `source.files`, a line and a column. Lines and columns count from 1.",
        "type": "array", "items": {"type": "integer", "minimum": 0}, "minItems": 3, "maxItems": 3,
    }),
    Diagnostic as "DeferredError" => |generator| Fault::json_schema(generator),
    Value as "KnownValue" => |generator| value_of(&generator.subschema_for::<Value>(), None),
    Expr as "Value" => |generator| value_of(&generator.subschema_for::<Expr>(), Some(generator.subschema_for::<Call>())),
    Slot as "Value" => |generator| Expr::json_schema(generator),
    Properties as "Properties" => |generator| json_schema!({
        "anyOf": [generator.subschema_for::<Named<Slot>>(), generator.subschema_for::<Call>()],
    }),
    Call as "Call" => |generator| json_schema!({
        "description": "A value that is not known yet.",
        "type": "object",
        "properties": {
            "$call": {"type": "string"},
            "variant": {"type": "string", "description": "Which meaning of the name applies, if it has several."},
            "args": generator.subschema_for::<Vec<Expr>>(),
            "operands": generator.subschema_for::<Operands>(),
            "type": generator.subschema_for::<Kind>(),
            "at": generator.subschema_for::<Span>(),
            "check": generator.subschema_for::<OwedCheck>(),
        },
        "required": ["$call", "args", "type", "at"],
        "anyOf": [
            {"properties": {"$call": {"enum": spellings(|(name, _)| name)}, "variant": {"enum": spellings(|(_, it)| it)}}},
            {"properties": {"variant": {"const": "custom"}}, "required": ["variant"]},
        ],
        "additionalProperties": false,
    }),
}

/// The names, or the variants, of the built-in functions.
fn spellings(part: fn((&'static str, &'static str)) -> &'static str) -> BTreeSet<&'static str> {
    Op::spellings().map(part).filter(|text| !text.is_empty()).collect()
}

/// Plain JSON made of `part`s, or a tagged node.
fn value_of(part: &Schema, call: Option<Schema>) -> Schema {
    let tagged = |properties: serde_json::Value| {
        let required: Vec<_> = properties.as_object().into_iter().flat_map(|fields| fields.keys()).collect();
        json_schema!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
    };
    let pair = json_schema!({"type": "array", "items": part, "minItems": 2, "maxItems": 2});
    let forms = [
        json_schema!({"type": ["null", "boolean", "number", "string"]}),
        json_schema!({"type": "array", "items": part}),
        json_schema!({"type": "object", "propertyNames": {"not": {"pattern": "^\\$"}}, "additionalProperties": part}),
        tagged(serde_json::json!({"$map": {"type": "array", "items": pair}})),
        tagged(serde_json::json!({"$scalar": {"type": "number"}, "unit": {"type": "string"}})),
        tagged(serde_json::json!({"$float": {"enum": ["inf", "-inf", "nan"]}})),
    ];
    json_schema!({"anyOf": forms.into_iter().chain(call).collect::<Vec<_>>()})
}
