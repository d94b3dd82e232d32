//! Follows steps into a value. TOSCA faults where a path leads nowhere, and Heat gives an empty value.

use crate::base::diag::Code;
use crate::base::value::{Kind, SchemaId, Value, python};
use crate::eval::Evaluator;
use crate::eval::problem::Problem;

impl Evaluator<'_, '_> {
    /// Follows `args` from `first` on. Through an unknown, the steps are checked against its type.
    pub(in crate::eval) fn select(
        &self,
        mut value: Value,
        mut schema: Option<SchemaId>,
        args: &[Value],
        first: usize,
    ) -> Result<Value, Problem> {
        for (index, step) in args.iter().enumerate().skip(first) {
            if let Value::Unknown(unknown) = &value {
                schema = unknown.schema.or(schema);
            }
            let declared = self.schema_of_part(schema, step).map_err(|problem| problem.at_index(index))?;
            schema = declared.schema;
            value = match &value {
                Value::Invalid | Value::Null => value,
                _ if !step.is_known() => self.unknown_of(schema),
                Value::Unknown(unknown) => self.unknown_of(schema).waiting_for(unknown.waits),
                _ => match part(&value, step) {
                    Some(part) => part.clone(),
                    None if declared.is_field => Value::Null,
                    None => return Err(self.dead_end(&value, step).at_index(index)),
                },
            };
        }
        Ok(value)
    }

    pub(super) fn schema_of_part(&self, schema: Option<SchemaId>, step: &Value) -> Result<Declared, Problem> {
        let Some(schema) = schema.map(|schema| self.session.catalog.schema(schema)) else {
            return Ok(Declared::default());
        };
        match (&schema.fields, step.as_text()) {
            (Some(fields), Some(name)) => match fields.get(name) {
                Some(field) => Ok(Declared { schema: Some(field.schema), is_field: true }),
                None => {
                    let problem =
                        Problem::new(Code::UnknownProperty, format!("`{}` has no property `{name}`", schema.name));
                    Err(self.advise(problem, name, fields.keys()))
                }
            },
            (None, Some(name)) if schema.kind == Kind::List && name.parse::<usize>().is_err() => {
                Err(Problem::new(Code::BadPath, format!("a list takes an index, not {}", step.quoted())))
            }
            _ if matches!(schema.kind, Kind::Any | Kind::List | Kind::Map | Kind::Range) => {
                Ok(Declared { schema: schema.entry, is_field: false })
            }
            _ => Err(no_parts(schema.kind, step)),
        }
    }

    fn dead_end(&self, value: &Value, step: &Value) -> Problem {
        match value {
            Value::Map(map) => {
                let problem = Problem::new(Code::BadPath, format!("the map has no key {}", step.quoted()));
                self.advise(problem, &step.to_string(), map.keys().filter_map(Value::as_text))
            }
            Value::List(items) => {
                let help = match items.len() {
                    0 => "it is empty".to_owned(),
                    count => format!("indexes count from 0, so its last is {}", count - 1),
                };
                Problem::new(Code::BadPath, format!("the list has no item {}", step.quoted())).help(help)
            }
            _ => no_parts(value.kind(), step),
        }
    }
}

/// What a type says of one part of its values.
#[derive(Default)]
pub(super) struct Declared {
    pub schema: Option<SchemaId>,
    /// Whether it is a property of a data type, which is null while unset.
    is_field: bool,
}

fn no_parts(kind: Kind, step: &Value) -> Problem {
    Problem::new(Code::BadPath, format!("{} has no part {}", kind.described(), step.quoted()))
}

fn part<'v>(value: &'v Value, step: &Value) -> Option<&'v Value> {
    match value {
        Value::Map(map) => map.get(step),
        Value::List(items) => items.get(step.to_string().parse::<usize>().ok()?),
        _ => None,
    }
}

/// As Heat's `get_param` does it, for which a string may be an index.
pub fn select_parameter(value: Value, steps: &[Value]) -> Value {
    select_as_python(value, steps, |step| step.as_str().and_then(python::parse_int)).unwrap_or_else(|| "".into())
}

pub fn select_attribute(value: Value, steps: &[Value]) -> Value {
    select_as_python(value, steps, |_| None).unwrap_or_default()
}

fn select_as_python(mut value: Value, steps: &[Value], index_in_text: fn(&Value) -> Option<i64>) -> Option<Value> {
    for step in steps {
        let index = || step.as_int().or(step.as_bool().map(i64::from)).or_else(|| index_in_text(step));
        value = match &value {
            Value::Invalid => return Some(value),
            _ if step.is_opaque() => return Some(Value::UNKNOWN),
            Value::Unknown(unknown) => Value::Unknown(unknown.of_any_kind()),
            Value::Map(map) => map.get(step)?.clone(),
            Value::List(items) => python::item(items, index()?)?.clone(),
            Value::Str(text) => text.chars().nth(python::position(index()?, text.chars().count())?)?.to_string().into(),
            _ => return None,
        };
    }
    Some(value)
}
