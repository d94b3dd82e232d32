//! Heat's conversions: of a parameter's value, of a property's, and of one on its way into a nested template.
//!
//! Each looks at the outer shape alone, and leaves fields, entries and rules to the walk around it. An unknown is never
//! at fault here, as Heat converts so much that only its value can tell.

use super::mismatch;
use crate::base::diag::{Code, Problem, message};
use crate::base::value::{Entries, Kind, Unknown, Value, python};
use crate::functions::HeatFn;
use crate::ir::{Conversion, Op, Rule, Schema};

/// Converts a value whose outer shape is known. Null stands for no value, and stays.
///
/// Converting a result again changes nothing, once it has been through [`unconverted`].
pub fn convert(value: &Value, schema: &Schema) -> Result<Value, Problem> {
    match schema.conversion {
        _ if value.is_null() || value.is_opaque() => Ok(value.clone()),
        Conversion::HeatParameter => refuse_unquoted(value, schema).map_or_else(|| parameter(value, schema.kind), Err),
        _ => property(value, schema.kind),
    }
}

/// What [`convert`] turns into this result. It differs only where `json` text spelt a string or null, as `"1"` does.
pub fn unconverted(result: &Value, schema: &Schema) -> Value {
    let is_json = schema.conversion == Conversion::HeatParameter && schema.kind == Kind::Any;
    let would_be_misread = result.is_null() || result.as_str().is_some_and(|text| !text.is_empty());
    if is_json && would_be_misread { python::json(result).into() } else { result.clone() }
}

/// Heat holds a `string` parameter to its rules before it spells the value, and cannot measure or match a number.
fn refuse_unquoted(value: &Value, schema: &Schema) -> Option<Problem> {
    let is_unquoted = schema.kind == Kind::String && python::number(value).is_some();
    let mut tests = schema.rules.iter().filter_map(|rule| rule.test.as_call());
    (is_unquoted && tests.any(|test| matches!(test.op, Op::Heat(HeatFn::Length | HeatFn::AllowedPattern))))
        .then(|| mismatch(value, Kind::String, "").help("put it in quotes, as its constraints test text"))
}

/// The item of a list, with its index, that breaks an `allowed_values`. Heat tests each item by itself.
pub fn stray_item<'v>(rule: &Rule, list: &'v Value) -> Option<(usize, &'v Value)> {
    let test = rule.test.as_call().filter(|test| test.op == Op::Heat(HeatFn::AllowedValues))?;
    let allowed = test.args.last()?.as_const()?.as_list()?;
    list.as_list()?.iter().enumerate().find(|(_, item)| item.is_known() && !allowed.contains(item))
}

/// What Heat makes of null in a property that has no default, unless that takes a value of any kind.
pub fn empty(kind: Kind) -> Option<Value> {
    Some(match kind {
        Kind::Integer | Kind::Number => 0.into(),
        Kind::Boolean => false.into(),
        Kind::String => "".into(),
        Kind::List => Value::list([]),
        Kind::Map => Entries::default().into(),
        _ => return None,
    })
}

/// What a property of a nested template's resource hands to the parameter of its name, for [`convert`] to read.
pub fn passed(value: &Value, schema: &Schema) -> Result<Value, Problem> {
    match (value, schema.kind) {
        (Value::Invalid, _) => Ok(Value::Invalid),
        (Value::Unknown(_), kind) => Ok(converted_later(value, kind)),
        (Value::Null, kind) => Ok(empty(kind).unwrap_or_else(|| Entries::default().into())),
        (Value::List(items), Kind::List) => passed_list(value, items),
        (Value::Str(_), Kind::List) | (Value::Str(_) | Value::List(_) | Value::Map(_), Kind::Any) => Ok(value.clone()),
        (_, Kind::Any) => Err(mismatch(value, Kind::Map, "json").help("a list will do too, and so will JSON text")),
        (_, kind) => property(value, kind),
    }
}

fn parameter(value: &Value, kind: Kind) -> Result<Value, Problem> {
    match (value, kind) {
        (_, Kind::String) => Ok(spelt(value)),
        (_, Kind::Boolean) => python::read_bool(value).map(Value::from).ok_or_else(|| {
            mismatch(value, kind, "").help("Heat takes true, t, yes, y, on and 1, or false, f, no, n, off and 0")
        }),
        (Value::List(items), Kind::List)
            if items.iter().all(|item| item.kind() == Kind::String && !item.is_opaque()) =>
        {
            Ok(value.clone())
        }
        (Value::List(items), Kind::List) => Ok(Value::list(items.iter().map(spelt))),
        (Value::Str(text), Kind::List) => Ok(split(text)),
        (_, Kind::List) => Err(mismatch(value, kind, "comma_delimited_list")),
        (Value::Str(text), Kind::Any) if !text.is_empty() => python::from_json(text)
            .map_err(|why| Problem::new(Code::TypeMismatch, message!("{} is not valid JSON: {why}", value))),
        _ => property(value, kind),
    }
}

fn property(value: &Value, kind: Kind) -> Result<Value, Problem> {
    let converted = match (value, kind) {
        _ if kind == Kind::Any || kind == value.kind() => Some(value.clone()),
        (Value::Bool(_) | Value::Int(_) | Value::BigInt(_), Kind::String) => Some(spelt(value)),
        (Value::Float(_), Kind::String) => return Err(mismatch(value, kind, "").help("put it in quotes")),
        (_, Kind::Integer) => python::whole(value),
        // To Python a boolean is a number already.
        (Value::Bool(_), Kind::Number) => Some(value.clone()),
        (_, Kind::Number) => python::read_number(value),
        (Value::Str(text), Kind::Boolean) => text.to_lowercase().parse().ok().map(Value::Bool),
        _ => None,
    };
    converted.ok_or_else(|| mismatch(value, kind, ""))
}

/// Heat joins the items with commas, and the parameter splits them again. Maps are flattened as in the AWS API.
fn passed_list(list: &Value, items: &[Value]) -> Result<Value, Problem> {
    let holds_maps = items.first().is_some_and(|first| first.kind() == Kind::Map);
    let mut parts = Vec::new();
    for (index, item) in items.iter().enumerate() {
        match item {
            _ if !item.is_known() && (item.is_opaque() || holds_maps) => {}
            Value::Map(_) if items[0].is_opaque() => {}
            Value::Map(map) if holds_maps => parts.extend(
                map.iter().map(|(key, value)| format!(".member.{index}.{}={}", python::str(key), python::str(value))),
            ),
            Value::Null | Value::Str(_) if !holds_maps => parts.push(item.as_str().unwrap_or_default().to_owned()),
            _ if holds_maps => return Err(mismatch(item, Kind::Map, "").at_index(index)),
            _ => {
                let advice =
                    "a `comma_delimited_list` is passed as text: quote the item, or declare the parameter `json`";
                return Err(mismatch(item, Kind::String, "").help(advice).at_index(index));
            }
        }
    }
    // An unknown item may hold commas, so not even the length is known.
    Ok(if list.is_known() { split(&parts.join(",")) } else { Value::unknown(Kind::List) })
}

fn split(text: &str) -> Value {
    if text.is_empty() { Value::list([]) } else { Value::list(text.split(',').map(Value::from)) }
}

fn spelt(value: &Value) -> Value {
    if value.is_known() { python::str(value).into() } else { converted_later(value, Kind::String) }
}

fn converted_later(value: &Value, kind: Kind) -> Value {
    match value {
        Value::Invalid => Value::Invalid,
        Value::Unknown(unknown) => Value::Unknown(Unknown { kind, schema: None, ..*unknown }),
        _ => Value::unknown(kind),
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;

    /// Each JSON value in turn, as `through` converts it to a parameter of the kind.
    fn shown(kind: Kind, values: &str, through: fn(&Value, &Schema) -> Result<Value, Problem>) -> String {
        let schema = Schema { kind, conversion: Conversion::HeatParameter, ..Schema::default() };
        let values = python::from_json(values).unwrap();
        let results = values.as_list().unwrap().iter().map(|value| match through(value, &schema) {
            Ok(result) => {
                assert_eq!(convert(&result, &schema).unwrap(), result);
                python::repr(&result)
            }
            Err(_) => "error".to_owned(),
        });
        Vec::from_iter(results).join(" | ")
    }

    fn nested(value: &Value, schema: &Schema) -> Result<Value, Problem> {
        convert(&passed(value, schema)?, schema)
    }

    #[test]
    fn parameters_read_text_and_spell_values() {
        expect!["'1.0' | \"[True, 'a']\""].assert_eq(&shown(Kind::String, r#"[1.0, [true, "a"]]"#, convert));
        expect!["10 | 1000.0 | error"].assert_eq(&shown(Kind::Number, r#"[" 1_0", "1e3", "0x1"]"#, convert));
        expect!["True | False | error"].assert_eq(&shown(Kind::Boolean, r#"["Yes", 0, 2]"#, convert));
        expect!["[] | ['a', ' b'] | ['None', 'a,b'] | error"].assert_eq(&shown(
            Kind::List,
            r#"["", "a, b", [null, "a,b"], 1]"#,
            convert,
        ));
        expect!["'' | [1] | 2 | error"].assert_eq(&shown(Kind::Any, r#"["", "[1]", 2, "a"]"#, convert));
    }

    #[test]
    fn passing_is_stricter_and_goes_through_text() {
        expect!["'' | 'True' | error"].assert_eq(&shown(Kind::String, "[null, true, 1.5]", nested));
        expect!["False | True | error"].assert_eq(&shown(Kind::Boolean, r#"[null, "TRUE", "yes"]"#, nested));
        expect!["{} | [1] | error"].assert_eq(&shown(Kind::Any, "[null, [1], 1]", nested));
        expect!["[] | ['a', 'b', ''] | ['.member.0.k=1'] | error"].assert_eq(&shown(
            Kind::List,
            r#"[[""], ["a,b", null], [{"k": 1}], [1]]"#,
            nested,
        ));
    }

    #[test]
    fn a_passed_list_with_an_unknown_item_has_no_known_length() {
        let schema = Schema { kind: Kind::List, ..Schema::default() };
        let list = Value::list(["a".into(), Value::UNKNOWN]);
        assert_eq!(passed(&list, &schema).unwrap(), Value::unknown(Kind::List));
    }
}
