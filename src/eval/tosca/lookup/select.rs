//! Follows steps into a value. A path that leads nowhere is a fault.

use crate::base::diag::{Code, Message, Problem, message};
use crate::base::value::{Kind, SchemaId, Value};
use crate::eval::engine::{Evaluator, names, slot};

/// Follows `args` from `first` on. Through an unknown, the steps are checked against its type.
pub fn select(
    ev: &Evaluator,
    mut value: Value,
    mut schema: Option<SchemaId>,
    args: &[Value],
    first: usize,
) -> Result<Value, Problem> {
    // The label of a deferred call stands for its whole result.
    let is_shared = |label: &_| ev.ledger.as_ref().is_none_or(|ledger| ledger.deferred.function(*label).is_none());
    for (index, step) in args.iter().enumerate().skip(first) {
        if let Value::Unknown(unknown) = &value {
            schema = unknown.schema.or(schema);
        }
        let declared = schema_of_part(ev, schema, step).map_err(|problem| problem.at_index(index))?;
        schema = declared.schema;
        value = match &value {
            Value::Invalid | Value::Null => value,
            _ if !step.is_known() => slot::unknown_of(ev, schema),
            Value::Unknown(unknown) => slot::unknown_of(ev, schema).waiting_for(unknown.waits.filter(is_shared)),
            _ => match part(&value, step) {
                Some(part) => part.clone(),
                None if declared.is_field => Value::Null,
                None => return Err(dead_end(ev, &value, step).at_index(index)),
            },
        };
    }
    Ok(value)
}

pub fn schema_of_part(ev: &Evaluator, schema: Option<SchemaId>, step: &Value) -> Result<Declared, Problem> {
    let Some(schema) = schema.map(|schema| ev.session.catalog.schema(schema)) else {
        return Ok(Declared::default());
    };
    match (&schema.fields, step.as_text()) {
        (Some(fields), Some(name)) => match fields.get(name) {
            Some(field) => Ok(Declared { schema: Some(field.schema), is_field: true }),
            None => {
                let owner = &schema.name;
                let problem = Problem::new(Code::UnknownProperty, message!("`{owner}` has no property {}", name));
                Err(names::advise(ev, problem, name, fields.keys()))
            }
        },
        (None, Some(name)) if schema.kind == Kind::List && name.parse::<usize>().is_err() => {
            Err(Problem::new(Code::BadPath, message!("a list takes an index, not {}", step)))
        }
        _ if matches!(schema.kind, Kind::Any | Kind::List | Kind::Map | Kind::Range) => {
            Ok(Declared { schema: schema.entry, is_field: false })
        }
        _ => Err(no_parts(schema.kind, step)),
    }
}

fn dead_end(ev: &Evaluator, value: &Value, step: &Value) -> Problem {
    match value {
        Value::Map(map) => {
            let problem = Problem::new(Code::BadPath, message!("the map has no key {}", step));
            names::advise(ev, problem, &step.to_string(), map.keys().filter_map(Value::as_text))
        }
        Value::List(items) => {
            let help = match items.len() {
                0 => message!("it is empty"),
                count => Message::public(format!("indexes count from 0, so its last is {}", count - 1)),
            };
            Problem::new(Code::BadPath, message!("the list has no item {}", step)).help(help)
        }
        _ => no_parts(value.kind(), step),
    }
}

/// What a type says of one part of its values.
#[derive(Default)]
pub struct Declared {
    pub schema: Option<SchemaId>,
    /// Whether it is a property of a data type, which is null while unset.
    is_field: bool,
}

fn no_parts(kind: Kind, step: &Value) -> Problem {
    let kind = kind.described();
    Problem::new(Code::BadPath, message!("{kind} has no part {}", step))
}

fn part<'v>(value: &'v Value, step: &Value) -> Option<&'v Value> {
    match value {
        Value::Map(map) => map.get(step),
        Value::List(items) => items.get(step.to_string().parse::<usize>().ok()?),
        _ => None,
    }
}
