//! Converts a value to a schema, and finds all that is wrong with it.
//!
//! Sees no source and evaluates nothing: a [`Judge`] runs rules and defaults. A second pass over a result changes
//! nothing and finds no error, even if the result went through the IR in between.

mod fit;
pub mod heat;
mod record;
#[cfg(test)]
mod tests;
mod tosca;

use std::sync::Arc;

use rustc_hash::FxHashMap;

pub use self::tosca::untyped;
use crate::base::diag::{Code, Diagnostic, Habits, Leniency, Message, Problem, Severity, message};
use crate::base::source::Span;
use crate::base::value::{Entries, Kind, List, Map, SchemaId, Unknown, Value, python};
use crate::functions::ToscaFn;
use crate::ir::{Conversion, Expr, Op, Rule, Schema};

/// What conversion needs from the evaluator.
pub trait Judge {
    fn schema(&mut self, id: SchemaId) -> Arc<Schema>;
    /// Whether `value` keeps the rule, or `None` if that is not known yet.
    fn test(&mut self, rule: &Rule, value: &Value, schema: SchemaId) -> Option<bool>;
    /// What a part of a rule comes to for `value`, if that is known and no secret.
    fn shown(&mut self, expr: &Expr, value: &Value, schema: SchemaId) -> Option<Value>;
    /// The value of a field's default.
    fn default(&mut self, expr: &Expr) -> Value;
    fn habits(&self) -> &'static Habits {
        &Habits::NONE
    }
}

/// `value` as the schema has it. A part at fault becomes invalid, and a part that needs no change is shared.
pub fn conform(judge: &mut impl Judge, value: &Value, schema: SchemaId, problems: &mut Vec<Problem>) -> Value {
    let mut walk = Walk { judge, problems, faults: 0, defaults: FxHashMap::default() };
    walk.value(value, schema).unwrap_or_else(|| value.clone())
}

/// A converted value, or `None` for one that stays as it is.
type Changed = Option<Value>;

struct Walk<'a, J> {
    judge: &'a mut J,
    problems: &'a mut Vec<Problem>,
    /// The invalid parts met or made so far.
    faults: usize,
    /// Each default that was needed, by schema and field; `None` while it is being worked out.
    defaults: FxHashMap<(SchemaId, usize), Option<Value>>,
}

impl<J: Judge> Walk<'_, J> {
    fn value(&mut self, value: &Value, id: SchemaId) -> Changed {
        let schema = self.judge.schema(id);
        match value {
            Value::Invalid => {
                self.faults += 1;
                None
            }
            Value::Unknown(unknown) => self.unknown(*unknown, id, &schema),
            Value::Null if schema.conversion == Conversion::Tosca1 => None,
            Value::Null if schema.conversion == Conversion::HeatProperty => {
                let advice = "Heat takes null for an empty value";
                let checked = self.within(&heat::empty(schema.kind)?, id, |problem| problem.help(advice));
                checked.filter(|checked| !checked.is_known()).map(|_| Value::Invalid)
            }
            _ => {
                let faults = self.faults;
                let outer = match self.outer(value, &schema) {
                    Ok(outer) => outer,
                    Err(problem) => return Some(self.fail(problem)),
                };
                if let Some(fault) = self.amount(value, &schema) {
                    return Some(fault);
                }
                let changed = self.parts(outer.as_ref().unwrap_or(value), id, &schema).or(outer);
                let converted = changed.as_ref().unwrap_or(value);
                if self.faults > faults || converted.is_opaque() || converted.is_null() {
                    return changed;
                }
                match schema.rules.iter().find(|rule| self.judge.test(rule, converted, id) == Some(false)) {
                    Some(rule) => {
                        let bounds = self.computed_bounds(&rule.test, converted, id);
                        let help =
                            (!bounds.is_empty()).then(|| format!("the clause computes {}", bounds.join(" and ")));
                        let problem = match heat::stray_item(rule, converted) {
                            Some((index, item)) => broken(rule, item).at_index(index),
                            None => broken(rule, value),
                        };
                        Some(self.fail(problem.help_if(help)))
                    }
                    None => changed,
                }
            }
        }
    }

    /// What the failed comparisons in a rule of TOSCA compare with, where the rule's words cannot say it.
    fn computed_bounds(&mut self, test: &Expr, value: &Value, id: SchemaId) -> Vec<String> {
        let Some(call) = test.as_call() else { return Vec::new() };
        match (&call.op, &call.args[..]) {
            (Op::And, parts) => {
                let failed = parts.iter().find(|part| self.judge.shown(part, value, id) != Some(true.into()));
                failed.map(|part| self.computed_bounds(part, value, id)).unwrap_or_default()
            }
            (Op::Or, parts) => parts.iter().flat_map(|part| self.computed_bounds(part, value, id)).collect(),
            (Op::Tosca(_), operands @ [_, _]) => {
                let computed = operands.iter().filter(|operand| operand.has_calls() && !is_subject(operand));
                computed.filter_map(|bound| Some(self.judge.shown(bound, value, id)?.quoted())).collect()
            }
            _ => Vec::new(),
        }
    }

    fn outer(&mut self, value: &Value, schema: &Schema) -> Result<Changed, Problem> {
        if schema.is_tosca() {
            return tosca::convert(value, schema, self.judge.habits(), self.problems);
        }
        Ok(Some(heat::convert(value, schema)?).filter(|converted| converted != value))
    }

    /// Checks the number that is written before a unit against its type's `data_type`, and gives what a fault leaves.
    fn amount(&mut self, written: &Value, schema: &Schema) -> Changed {
        let (Kind::Scalar, Some(data_type)) = (schema.kind, schema.entry) else { return None };
        let number = python::read_number(&written.as_str()?.split_whitespace().next()?.into())?;
        self.value(&number, data_type).filter(|checked| matches!(checked, Value::Invalid))
    }

    fn unknown(&mut self, unknown: Unknown, id: SchemaId, schema: &Schema) -> Changed {
        if schema.is_tosca() {
            if schema.kind == Kind::Any {
                return None;
            }
            let is_left_to_value = self.judge.habits().tolerates(Leniency::CallOfOtherType);
            match fit::check(self.judge, unknown, id) {
                Some(problem) if problem.diagnostic.severity == Severity::Error && is_left_to_value => {
                    self.problems.push(problem.severity(Severity::Lenient(Leniency::CallOfOtherType)));
                }
                Some(problem) if problem.diagnostic.severity == Severity::Error => return Some(self.fail(problem)),
                leniency => self.problems.extend(leniency),
            }
        }
        let typed = Unknown { kind: schema.kind, schema: Some(id), ..unknown };
        (typed != unknown).then_some(Value::Unknown(typed))
    }

    fn parts(&mut self, value: &Value, id: SchemaId, schema: &Schema) -> Changed {
        match (value, &schema.fields) {
            (_, None) if schema.is_tosca() && schema.entry.is_none() && is_open(schema.kind) => {
                let keyed = match value {
                    Value::Map(map) if schema.kind == Kind::Map => self.entries(map, schema),
                    _ => None,
                };
                untyped(keyed.as_ref().unwrap_or(value)).or(keyed)
            }
            (Value::List(list), _) => self.items(list, schema.entry?),
            (Value::Map(map), Some(fields)) => self.record(map, id, schema, fields),
            (Value::Map(map), None) if schema.kind == Kind::Map => self.entries(map, schema),
            _ => None,
        }
    }

    fn items(&mut self, list: &List, entry: SchemaId) -> Changed {
        let mut copy: Option<Vec<Value>> = None;
        for (index, item) in list.iter().enumerate() {
            if let Some(converted) = self.within(item, entry, |problem| problem.at_index(index)) {
                copy.get_or_insert_with(|| list.to_vec())[index] = converted;
            }
        }
        copy.map(Value::from)
    }

    fn entries(&mut self, map: &Map, schema: &Schema) -> Changed {
        let mut copy: Option<Entries> = None;
        for (index, (key, value)) in map.iter().enumerate() {
            let (new_key, new_value) = match self.key(key, value, schema) {
                Some(Value::Invalid) => (None, Some(Value::Invalid)),
                Some(new) if new != *key && (map.contains_key(&new) || copy.iter().any(|it| it.contains_key(&new))) => {
                    let message = message!("the key {} comes out equal to another", key);
                    (None, Some(self.fail(Problem::new(Code::DuplicateKey, message).at_key(key.clone()))))
                }
                new => (new, schema.entry.and_then(|entry| self.within(value, entry, |it| it.under(key.clone())))),
            };
            if copy.is_some() || new_key.is_some() || new_value.is_some() {
                copy.get_or_insert_with(|| map.iter().take(index).map(|(k, v)| (k.clone(), v.clone())).collect())
                    .insert(new_key.unwrap_or_else(|| key.clone()), new_value.unwrap_or_else(|| value.clone()));
            }
        }
        copy.map(Value::from)
    }

    fn key(&mut self, key: &Value, value: &Value, schema: &Schema) -> Changed {
        match schema.key {
            _ if matches!(value, Value::Invalid) => None,
            Some(id) => {
                let on_key = |problem| Problem { path: Vec::new(), ..problem }.at_key(key.clone());
                self.within(key, id, on_key).filter(|new| new.is_known() || new.is_opaque())
            }
            None if schema.conversion == Conversion::Tosca2 && key.as_text().is_none() => {
                let problem = mismatch(key, Kind::String, "").help("put the key in quotes, or declare a `key_schema`");
                Some(self.fail(problem.at_key(key.clone())))
            }
            None => None,
        }
    }

    /// Converts a part, and lets `place` add the step that leads to it to each of its problems.
    fn within(&mut self, part: &Value, id: SchemaId, place: impl Fn(Problem) -> Problem) -> Changed {
        let before = self.problems.len();
        let changed = self.value(part, id);
        if self.problems.len() > before {
            let found = self.problems.split_off(before);
            self.problems.extend(found.into_iter().map(place));
        }
        changed
    }

    fn fail(&mut self, problem: Problem) -> Value {
        self.faults += 1;
        self.problems.push(problem);
        Value::Invalid
    }
}

/// Whether the values of this kind may be, or hold, values of any other.
fn is_open(kind: Kind) -> bool {
    matches!(kind, Kind::Any | Kind::List | Kind::Map)
}

/// Whether an operand is the tested value, a part of it, or the length of either.
fn is_subject(operand: &Expr) -> bool {
    operand.as_call().is_some_and(|call| match call.op {
        Op::Tosca(ToscaFn::Length) => call.args.iter().all(is_subject),
        _ => call.op == Op::Value,
    })
}

fn broken(rule: &Rule, value: &Value) -> Problem {
    let demand = &rule.demand;
    let message = message!("{} must {demand}", value);
    let diagnostic = Diagnostic::error(Code::ConstraintViolated, Span::default(), message)
        .help_if(rule.description.as_ref().map(|words| Message::public(words.trim())));
    let labelled = rule.at.into_iter().fold(diagnostic, |diagnostic, at| diagnostic.label(at, "the rule is here"));
    Problem::from(labelled)
}

/// A value of another kind than the type `name` has.
fn mismatch(value: &Value, expected: Kind, name: &str) -> Problem {
    let (expected, kind) = (described(expected, name), value.kind().described());
    let found = match value {
        Value::Null => message!("null"),
        _ => message!("{kind}, {}", value),
    };
    Problem::new(Code::TypeMismatch, message!("expected {expected}, but found {}", found))
}

/// A kind, with the name of its type where that says more.
fn described(kind: Kind, name: &str) -> String {
    let words = kind.described();
    if name.is_empty() || words.split(' ').any(|word| word == name) {
        words.to_owned()
    } else {
        format!("{words} (type `{name}`)")
    }
}
