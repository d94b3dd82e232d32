//! Maps with fixed keys: TOSCA's data types with properties, and the nested properties of Heat's resource types.

use super::{Changed, Judge, Walk};
use crate::base::diag::{Code, Leniency, Problem, Severity, listed, message, nearest};
use crate::base::value::{Entries, Map, SchemaId, Text, Value, python};
use crate::ir::{Conversion, Field, Named, Schema};

impl<J: Judge> Walk<'_, J> {
    pub(super) fn record(&mut self, map: &Map, id: SchemaId, schema: &Schema, fields: &Named<Field>) -> Changed {
        let mut copy: Option<Entries> = None;
        let mut set = |key: Value, value| copy.get_or_insert_with(|| Entries::clone(map)).insert(key, value);
        let mut meant = Vec::new();
        let further = self.further_fields(map, schema, fields);
        for (key, value) in map.iter() {
            let changed = match key.as_str().and_then(|name| fields.get_full(name)) {
                Some((index, _, field)) => self.field(key, value, (id, index), schema, field),
                None if further.contains_key(key) => further.get(key).filter(|converted| *converted != value).cloned(),
                None if matches!(value, Value::Invalid) => {
                    self.faults += 1;
                    None
                }
                None => {
                    let unset = fields.keys().filter(|name| map.field(name).is_none());
                    let near = key.as_str().and_then(|name| nearest(name, unset));
                    meant.extend(near);
                    Some(self.fail(undeclared(key, near, schema, fields)))
                }
            };
            if let Some(value) = changed {
                set(key.clone(), value);
            }
        }
        // Heat takes null for the empty value of a property's type, so that too sets it.
        let is_set = |name: &Text| map.field(name).is_some();
        for (index, (name, field)) in fields.iter().enumerate() {
            if let Some(problem) = set_twice(map, name, field) {
                set(name.into(), self.fail(problem));
            }
            let filled = match &field.default {
                _ if is_set(name) || field.formerly.as_ref().is_some_and(is_set) => continue,
                _ if meant.iter().any(|near| *near == name || Some(*near) == field.formerly.as_ref()) => Value::Invalid,
                Some(_) if schema.is_tosca() => self.default(&name.into(), (id, index), field),
                None if field.required && self.judge.habits().tolerates(Leniency::UnsetProperty) => {
                    self.problems.push(missing(name, schema).severity(Severity::Lenient(Leniency::UnsetProperty)));
                    continue;
                }
                None if field.required => self.fail(missing(name, schema)),
                _ => continue,
            };
            set(name.into(), filled);
        }
        copy.map(Value::from)
    }

    /// The entries that `fields` lack, converted, if a derived type takes them all.
    fn further_fields(&mut self, map: &Map, schema: &Schema, fields: &Named<Field>) -> Entries {
        let further = || map.iter().filter(|(key, _)| key.as_str().is_none_or(|name| !fields.contains_key(name)));
        if schema.derived.is_empty() || further().next().is_none() {
            return Entries::default();
        }
        for &id in &schema.derived {
            let derived = self.judge.schema(id);
            let (problems, faults) = (self.problems.len(), self.faults);
            let converted = further().map(|(key, value)| {
                let (index, _, field) = derived.fields.as_ref()?.get_full(key.as_str()?)?;
                let changed = self.field(key, value, (id, index), &derived, field);
                Some((key.clone(), changed.unwrap_or_else(|| value.clone())))
            });
            match converted.collect::<Option<Entries>>() {
                Some(entries) if self.faults == faults => return entries,
                _ => self.problems.truncate(problems),
            }
            self.faults = faults;
        }
        Entries::default()
    }

    fn field(&mut self, key: &Value, value: &Value, at: (SchemaId, usize), owner: &Schema, field: &Field) -> Changed {
        let null_is_unset = match owner.conversion {
            // In 2.0 only `nil` may be null, but reading an unset property gives null, and that leaves this one unset.
            Conversion::Tosca2 => !field.required,
            Conversion::HeatProperty => field.default.is_some(),
            _ => false,
        };
        if value.is_null() && null_is_unset {
            return None;
        }
        if value.is_null() && field.required && owner.conversion == Conversion::Tosca1 {
            return Some(self.null_in_1_x(key, at, field));
        }
        let changed = self.within(value, field.schema, |problem| problem.under(key.clone()));
        let converted = changed.as_ref().unwrap_or(value);
        if field.fixed && converted.is_known() {
            let fixed = self.default(key, at, field);
            if fixed.is_known() && fixed != *converted {
                let name = key.quoted();
                let message = message!("{name} has the fixed value {}", fixed);
                let problem = Problem::new(Code::FixedValue, message).help("leave it out");
                return Some(self.fail(problem.under(key.clone())));
            }
        }
        changed
    }

    /// Null in a required field. Tools for 1.x take the default then, if there is one.
    fn null_in_1_x(&mut self, key: &Value, at: (SchemaId, usize), field: &Field) -> Value {
        let name = key.quoted();
        let message = message!("the property {name} is required, so it cannot be null");
        let problem = Problem::new(Code::TypeMismatch, message).help("give it a value");
        if field.default.is_none() && self.judge.habits().tolerates(Leniency::UnsetProperty) {
            self.problems.push(problem.severity(Severity::Lenient(Leniency::UnsetProperty)).under(key.clone()));
            return Value::Null;
        }
        if field.default.is_none() {
            return self.fail(problem.under(key.clone()));
        }
        self.problems.push(problem.severity(Severity::Lenient(Leniency::NullForDefault)).under(key.clone()));
        self.default(key, at, field)
    }

    /// A field's default, converted. Its leniencies belong to its declaration and are not repeated.
    fn default(&mut self, key: &Value, at: (SchemaId, usize), field: &Field) -> Value {
        match (self.defaults.get(&at), &field.default) {
            (_, None) => Value::Invalid,
            (Some(Some(known)), _) => {
                self.faults += usize::from(matches!(known, Value::Invalid));
                known.clone()
            }
            (Some(None), _) => {
                let name = key.quoted();
                let message = message!("the default of {name} holds itself, and would never end");
                self.fail(Problem::new(Code::ValueCycle, message))
            }
            (None, Some(expr)) => {
                self.defaults.insert(at, None);
                let (value, before, faults) = (self.judge.default(expr), self.problems.len(), self.faults);
                // Defaults may nest as deep as there are types.
                let changed = stacker::maybe_grow(64 << 10, 1 << 20, || {
                    self.within(&value, field.schema, |problem| problem.under(key.clone()))
                });
                let found = self.problems.split_off(before);
                self.problems.extend(found.into_iter().filter(|it| it.diagnostic.severity == Severity::Error));
                let value = if self.faults > faults { Value::Invalid } else { changed.unwrap_or(value) };
                self.defaults.insert(at, Some(value.clone()));
                value
            }
        }
    }
}

fn owner(schema: &Schema) -> String {
    if schema.name.is_empty() || (!schema.is_tosca() && schema.name == "map") {
        "this map".to_owned()
    } else {
        format!("`{}`", schema.name)
    }
}

fn undeclared(key: &Value, near: Option<&Text>, schema: &Schema, fields: &Named<Field>) -> Problem {
    let help = match near {
        Some(name) => Some(format!("did you mean `{name}`?")),
        None => (!fields.is_empty()).then(|| format!("its properties are {}", listed(fields.keys()))),
    };
    let owner = owner(schema);
    Problem::new(Code::UnknownProperty, message!("{owner} has no property {}", key)).help_if(help).at_key(key.clone())
}

/// Heat refuses a property that has a value under its former name too.
fn set_twice(map: &Map, name: &str, field: &Field) -> Option<Problem> {
    let has_value = |name: &str| map.field(name).is_some_and(|value| !value.is_opaque() && python::truthy(value));
    let former = field.formerly.as_ref().filter(|former| has_value(former) && has_value(name))?;
    let message = message!("`{former}` is the former name of `{name}`, which is set too");
    Some(Problem::new(Code::DuplicateKey, message).help("remove it").at_key(former))
}

fn missing(name: &str, schema: &Schema) -> Problem {
    let owner = owner(schema);
    let message = message!("{owner} requires the property `{name}`");
    Problem::new(Code::MissingProperty, message)
}
