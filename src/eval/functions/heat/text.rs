//! Joining and splitting text.

use super::{Argument, Outcome, SOME_LIST, SOME_STRING};
use crate::base::limits::{Limit, Limits};
use crate::base::value::{Kind, Text, Value, python};
use crate::eval::problem::Problem;

/// `list_join` from 2015-10-15.
pub fn join_any(args: &Argument, limits: &Limits) -> Outcome {
    // Heat passes over an empty value of any kind, and an unknown may turn out to be one.
    let lists = args.items().skip(1).filter(|list| python::truthy(list.value) && !list.value.is_opaque());
    let joined = join(&args.item(0), lists, &[Kind::String, Kind::Null, Kind::List, Kind::Map], limits)?;
    Ok(if args.items().any(|list| list.value.is_opaque()) { SOME_STRING } else { joined })
}

/// `Fn::Join`, and `list_join` before 2015-10-15.
pub fn join_strings(args: &Argument, limits: &Limits) -> Outcome {
    let [delimiter, list] = args.exactly(["delimiter", "list"])?;
    let lists = Some(list).filter(|list| !list.value.is_null());
    join(&delimiter, lists.into_iter(), &[Kind::String, Kind::Null], limits)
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
                problem.help_if((!item.is_collection()).then(|| advice.into()))
            })?;
        }
    }
    let Some(delimiter) = delimiter.filter(|_| known) else { return Ok(SOME_STRING) };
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

pub fn str_split(args: &Argument, limits: &Limits) -> Outcome {
    let Some(items) = args.list("its argument")? else { return Ok(Value::UNKNOWN) };
    if items.len() < 2 {
        return Err(args.misshapen("delimiter, string, optional index"));
    }
    let (delimiter, text) = (args.item(0), args.item(1));
    if text.value.is_null() {
        return Ok(Value::Null);
    }
    let parts = if delimiter.value.is_null() { words(&text, limits)? } else { split(&delimiter, &text, limits)? };
    let Some(index) = args.items().nth(2) else { return Ok(parts) };
    let (Some(wanted), Some(parts)) = (index.integer("its index")?, parts.as_list()) else { return Ok(SOME_STRING) };
    python::item(parts, wanted).cloned().ok_or_else(|| {
        let complaint = format!("finds no part {} in {}", index.value.quoted(), text.value.quoted());
        index.fault(complaint).help_if(parts.len().checked_sub(1).map(|last| format!("the last part is `{last}`")))
    })
}

pub fn fn_split(args: &Argument, limits: &Limits) -> Outcome {
    let [delimiter, text] = args.exactly(["delimiter", "string"])?;
    split(&delimiter, &text, limits)
}

fn split(delimiter: &Argument, text: &Argument, limits: &Limits) -> Outcome {
    match (delimiter.text("its delimiter")?, to_split(text)?) {
        (Some(mark), Some(_)) if mark.is_empty() => Err(delimiter.fault("cannot split at an empty delimiter")),
        (Some(mark), Some(text)) => list_of(text.split(mark.as_str()), limits),
        _ => Ok(SOME_LIST),
    }
}

fn words(text: &Argument, limits: &Limits) -> Outcome {
    let Some(text) = to_split(text)? else { return Ok(SOME_LIST) };
    list_of(text.split(python::is_space).filter(|word| !word.is_empty()), limits)
}

fn list_of<'t>(parts: impl Iterator<Item = &'t str>, limits: &Limits) -> Outcome {
    let mut size = 0;
    let measured = parts.map(Value::from).map(|part| {
        size += part.size();
        limits.check(Limit::ValueSize, size).map(|()| part)
    });
    Ok(measured.collect::<Result<Vec<_>, _>>()?.into())
}

fn to_split<'a>(text: &Argument<'a>) -> Result<Option<&'a Text>, Problem> {
    text.text("what it splits")
}
