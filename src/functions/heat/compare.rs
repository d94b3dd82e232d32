//! `equals` and `contains`, which compare as Python does.

use super::{Argument, Form, Function, spelling};
use crate::base::value::{Kind, Value, python};
use crate::base::versions::hot::Version::Pike;
use crate::functions::{Context, Outcome, Truth, all, any, truth};

pub const CONTAINS: Function = Function::new("contains", contains).variant("heat").spelt(&[spelling(
    "contains",
    Form::List(2, 2),
    "[VALUE, LIST]",
)
.since(Pike)
.in_conditions(Pike)]);
pub const EQUALS: Function =
    Function::new("equals", equals)
        .spelt(&[spelling("equals", Form::List(2, 2), "[VALUE, VALUE]").only_in_conditions()]);

fn contains(args: &Argument, _: &mut Context) -> Outcome {
    let [wanted, sequence] = args.exactly(["value", "list"])?;
    sequence.expect(&[Kind::List, Kind::String], "what it searches")?;
    if sequence.value.kind() == Kind::String {
        let texts = wanted.text("what it seeks in a string")?.zip(sequence.value.as_str());
        return Ok(truth(texts.map(|(part, text)| text.contains(part.as_str()))));
    }
    Ok(truth(sequence.value.as_list().and_then(|items| is_among(wanted.value, items))))
}

fn equals(args: &Argument, _: &mut Context) -> Outcome {
    Ok(match args.exactly(["value", "value"])?.map(|argument| argument.value) {
        [Value::Invalid, _] | [_, Value::Invalid] => Value::Invalid,
        [left, right] => truth(are_equal(left, right)),
    })
}

pub fn is_among(wanted: &Value, items: &[Value]) -> Truth {
    any(items.iter().map(|item| are_equal(wanted, item)))
}

fn are_equal(left: &Value, right: &Value) -> Truth {
    match (left, right) {
        _ if left.is_opaque() || right.is_opaque() => None,
        (Value::List(a), Value::List(b)) if a.len() == b.len() => {
            all(a.iter().zip(b.iter()).map(|(a, b)| are_equal(a, b)))
        }
        (Value::Map(a), Value::Map(b)) if a.len() == b.len() => {
            all(a.iter().map(|(key, a)| python::get(b, key).map_or(Some(false), |b| are_equal(a, b))))
        }
        _ => Some(python::equal(left, right)),
    }
}
