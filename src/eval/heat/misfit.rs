//! What the resource types that are folded or expanded ask of their properties, beyond their schemas.

use super::group::properties_path;
use crate::base::diag::{Code, Leniency, Problem, Severity, listed, message};
use crate::base::value::{Kind, Value, python};
use crate::base::versions::hot::Version;
use crate::eval::conform::heat as conversion;
use crate::functions::HeatFn;
use crate::ir::{Behaviour, Conversion, Schema};

/// The functions of HOT 2015-04-30 that are not pure, with those that it refuses as removed.
const LOOKUPS: [&str; 7] =
    ["get_param", "get_resource", "get_attr", "get_file", "resource_facade", "Ref", "Fn::ResourceFacade"];

/// The sections of an environment.
const SECTIONS: [&str; 6] = [
    "parameters",
    "parameter_defaults",
    "parameter_merge_strategies",
    "resource_registry",
    "encrypted_param_names",
    "event_sinks",
];

/// As HOT 2015-04-30 spells them, in which Heat reads a scaling group's member.
const DELETION_POLICIES: [&str; 3] = ["Delete", "Retain", "Snapshot"];

pub fn misfit(behaviour: Behaviour, properties: &Value) -> Option<Problem> {
    match behaviour {
        Behaviour::Value => misfit_value(properties),
        Behaviour::ScalingGroup => untyped_member(properties)
            .or_else(|| misshapen_member(properties))
            .or_else(|| misfit_size(properties))
            .or_else(|| called_again(behaviour, properties)),
        Behaviour::Template => taken_for_environment(properties),
        Behaviour::Group => null_member_type(properties).or_else(|| called_again(behaviour, properties)),
        Behaviour::Chain => called_again(behaviour, properties),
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
    conversion::convert(properties.field("value")?, &schema).err().map(|problem| problem.under("value"))
}

fn untyped_member(properties: &Value) -> Option<Problem> {
    let member = properties.field("resource").filter(|member| member.is_null() || member.as_map().is_some())?;
    let is_typed = member.field("type").is_some_and(|name| name.is_opaque() || name.as_text().is_some());
    (!is_typed).then(|| needs_type("resource"))
}

/// Heat reads a scaling group's `resource` as it reads any resource.
fn misshapen_member(properties: &Value) -> Option<Problem> {
    let mut parts = properties.field("resource")?.as_map()?.iter().filter(|(_, part)| !part.is_opaque());
    parts.find_map(|(keyname, part)| {
        let problem = match keyname.as_str()? {
            name @ ("properties" | "metadata" | "update_policy") if part.as_map().is_none() => {
                let kind = part.kind().described();
                Problem::new(Code::WrongShape, message!("`{name}` must be a map, but is {kind}"))
                    .help("give it a map, or remove it")
            }
            "deletion_policy" if !part.as_str().is_some_and(|policy| DELETION_POLICIES.contains(&policy)) => {
                let policies = listed(DELETION_POLICIES);
                let message = message!("`deletion_policy` must be one of {policies}");
                Problem::new(Code::ConstraintViolated, message)
            }
            _ => return None,
        };
        Some(problem.under(keyname.clone()).under("resource"))
    })
}

/// Heat writes the members' properties into a template of HOT 2015-04-30, where data may come to be a call.
fn called_again(behaviour: Behaviour, properties: &Value) -> Option<Problem> {
    let path = properties_path(behaviour);
    let passed = path.iter().try_fold(properties, |value, step| value.field(step))?;
    let (name, function) = passed.as_map()?.iter().find_map(|(name, value)| Some((name, function_in(value)?)))?;
    let message = message!("Heat reads a member's properties again, and then calls the {} that is data here", function);
    let problem =
        Problem::new(Code::AmbiguousCall, message).help("give that map a second key, or pass it as JSON text");
    let problem = problem.severity(Severity::Lenient(Leniency::DataCalledAgain)).under(name.clone());
    Some(path.iter().rev().fold(problem, |problem, step| problem.under(*step)))
}

fn function_in(value: &Value) -> Option<&str> {
    let only_key = value.as_map().filter(|map| map.len() == 1).and_then(|map| map.keys().next()?.as_str());
    let is_function = |name: &&str| {
        let mut spellings = HeatFn::ALL.iter().flat_map(|function| function.declared().spellings);
        LOOKUPS.contains(name) || spellings.any(|it| it.name == *name && it.since <= Version::Kilo)
    };
    only_key.filter(is_function).or_else(|| value.parts().find_map(function_in))
}

/// Heat hands a template its properties either as values or as an environment, and tells which by their names.
fn taken_for_environment(properties: &Value) -> Option<Problem> {
    let section = SECTIONS.into_iter().find(|section| properties.field(section).is_some())?;
    let message = message!("beside `{section}`, Heat takes the properties for an environment, and passes none of them");
    let problem = Problem::new(Code::WrongShape, message).help("give the parameter another name");
    Some(problem.severity(Severity::Lenient(Leniency::PropertyNamedAsSection)).at_key(section))
}

/// The schema takes null for empty text, which names no type.
fn null_member_type(properties: &Value) -> Option<Problem> {
    properties.field("resource_def")?.field("type")?.is_null().then(|| needs_type("resource_def"))
}

fn needs_type(definition: &str) -> Problem {
    Problem::new(Code::MissingProperty, "a member needs the name of its `type`").under(definition)
}

fn misfit_size(properties: &Value) -> Option<Problem> {
    let size = |name| match properties.field(name)? {
        Value::Null => Some(0),
        size => python::int(size),
    };
    let pairs = [("min_size", "max_size"), ("min_size", "desired_capacity"), ("desired_capacity", "max_size")];
    let (smaller, larger) = pairs.into_iter().find(|&(a, b)| size(a).zip(size(b)).is_some_and(|(a, b)| a > b))?;
    let problem = Problem::new(Code::ConstraintViolated, message!("it must not be greater than `{larger}`"));
    let is_null = properties.field(larger).is_some_and(Value::is_null);
    Some(problem.help_if(is_null.then(|| message!("Heat takes null in `{larger}` for 0"))).under(smaller))
}
