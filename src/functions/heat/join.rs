//! `list_join`, and the text that Heat makes of a value.

use super::{Argument, Form, Function, MANY, SOME_STRING, spelling};
use crate::base::limits::{Limit, Limits};
use crate::base::value::{Kind, Text, Value, python};
use crate::base::versions::hot::Version::{Kilo, Liberty};
use crate::functions::{Context, Material, Outcome};

/// Joins one list of strings.
pub const LIST_JOIN_STRINGS: Function = Function::new("list_join", join_strings)
    .variant("strings")
    .spelt(&[
        spelling("list_join", Form::List(2, 2), "[DELIMITER, LIST]").until(Kilo),
        spelling("Fn::Join", Form::List(2, 2), "[DELIMITER, LIST]").replaced_by("`list_join`"),
    ])
    .works_on(Material::AfterFirst)
    .gives_text();
/// Joins several lists, whose items may be lists and maps.
pub const LIST_JOIN: Function = Function::new("list_join", join_any)
    .spelt(&[spelling("list_join", Form::List(2, MANY), "[DELIMITER, LIST…]").since(Liberty)])
    .works_on(Material::AfterFirst)
    .gives_text();

fn join_any(args: &Argument, context: &mut Context) -> Outcome {
    // Heat passes over an empty value of any kind, and an unknown may turn out to be one.
    let lists = args.items().skip(1).filter(|list| python::truthy(list.value) && !list.value.is_opaque());
    let joined = join(&args.item(0), lists, &[Kind::String, Kind::Null, Kind::List, Kind::Map], context.limits)?;
    Ok(if args.items().any(|list| list.value.is_opaque()) { SOME_STRING } else { joined })
}

fn join_strings(args: &Argument, context: &mut Context) -> Outcome {
    let [delimiter, list] = args.exactly(["delimiter", "list"])?;
    let lists = Some(list).filter(|list| !list.value.is_null());
    join(&delimiter, lists.into_iter(), &[Kind::String, Kind::Null], context.limits)
}

fn join<'a>(
    delimiter: &Argument,
    lists: impl Iterator<Item = Argument<'a>>,
    item_kinds: &[Kind],
    limits: &Limits,
) -> Outcome {
    let delimiter = delimiter.text("its delimiter")?;
    let (mut items, mut known) = (Vec::new(), true);
    for list in lists {
        items.extend(list.list("what it joins")?.unwrap_or_default());
        known &= list.value.is_known();
        for item in list.items() {
            item.expect(item_kinds, "an item").map_err(|problem| {
                let advice = "Heat does not join numbers or booleans: quote the item, or spell it with `str_replace`";
                problem.help_if((!item.is_collection()).then_some(advice))
            })?;
        }
    }
    let (Some(delimiter), true) = (delimiter, known) else { return Ok(SOME_STRING) };
    let size = items.iter().fold(0, |sum: u64, item| sum.saturating_add(item.size() + delimiter.len() as u64));
    limits.check(Limit::ValueSize, size)?;
    Ok(Vec::from_iter(items.into_iter().map(spelt)).join(delimiter).into())
}

/// The text that Heat puts into a string for a value.
pub fn spelt(value: &Value) -> Text {
    match value {
        Value::Null => Text::default(),
        Value::List(_) | Value::Map(_) => python::json(value).into(),
        _ => python::str(value),
    }
}
