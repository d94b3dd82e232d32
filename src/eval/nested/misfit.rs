//! What the resource types that are folded or expanded ask of their properties, beyond their schemas.

use crate::diag::Code;
use crate::eval::conform::heat;
use crate::eval::problem::Problem;
use crate::program::{Behaviour, Conversion, Schema};
use crate::value::{Kind, Value, python};

pub(super) fn misfit(behaviour: Behaviour, properties: &Value) -> Option<Problem> {
    match behaviour {
        Behaviour::Value => misfit_value(properties),
        Behaviour::ScalingGroup => untyped_member(properties).or_else(|| misfit_size(properties)),
        Behaviour::Group => null_member_type(properties),
        _ => None,
    }
}

/// `OS::Heat::Value` holds its `value` to its `type`, though it gives that value unconverted.
fn misfit_value(properties: &Value) -> Option<Problem> {
    let kind = match properties.field("type")?.as_str()? {
        "string" => Kind::String,
        "number" => Kind::Number,
        "boolean" => Kind::Boolean,
        "comma_delimited_list" => Kind::List,
        "json" => Kind::Map,
        _ => return None,
    };
    let schema = Schema { kind, conversion: Conversion::HeatProperty, ..Schema::default() };
    heat::convert(properties.field("value")?, &schema).err().map(|problem| problem.under("value"))
}

fn untyped_member(properties: &Value) -> Option<Problem> {
    let member = properties.field("resource").filter(|member| member.is_null() || member.as_map().is_some())?;
    let is_typed = member.field("type").is_some_and(|name| name.is_opaque() || name.as_text().is_some());
    (!is_typed).then(|| needs_type("resource"))
}

/// The schema takes null for empty text, which names no type.
fn null_member_type(properties: &Value) -> Option<Problem> {
    properties.field("resource_def")?.field("type")?.is_null().then(|| needs_type("resource_def"))
}

fn needs_type(definition: &str) -> Problem {
    Problem::new(Code::MissingProperty, "a member needs the name of its `type`").under(definition)
}

fn misfit_size(properties: &Value) -> Option<Problem> {
    let size = |name| python::int(properties.field(name)?);
    let pairs = [("min_size", "max_size"), ("min_size", "desired_capacity"), ("desired_capacity", "max_size")];
    let (smaller, larger) = pairs.into_iter().find(|&(a, b)| size(a).zip(size(b)).is_some_and(|(a, b)| a > b))?;
    Some(Problem::new(Code::ConstraintViolated, format!("it must not be greater than `{larger}`")).under(smaller))
}
