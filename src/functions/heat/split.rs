//! `str_split` and `Fn::Split`.

use super::{Argument, Form, Function, MANY, SOME_LIST, SOME_STRING, spelling};
use crate::base::diag::{Problem, message};
use crate::base::limits::{Limit, Limits};
use crate::base::value::{Text, Value, python};
use crate::base::versions::hot::Version::Liberty;
use crate::functions::{Context, Cost, Material, Outcome};

pub const STR_SPLIT: Function = Function::new("str_split", str_split)
    .spelt(&[spelling("str_split", Form::ListOrCall(2, MANY), "[DELIMITER, TEXT, INDEX?]").since(Liberty)])
    .costs(Cost::Splits)
    .works_on(Material::Only(1));
pub const SPLIT: Function = Function::new("Fn::Split", fn_split)
    .spelt(&[spelling("Fn::Split", Form::List(2, 2), "[DELIMITER, TEXT]").replaced_by("`str_split`")])
    .costs(Cost::Splits)
    .works_on(Material::AfterFirst);

fn str_split(args: &Argument, context: &mut Context) -> Outcome {
    let (args, limits) = (args.spread(), context.limits);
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
        let complaint = message!("finds no part {} in {}", index.value, text.value);
        index
            .fault(complaint)
            .help_if(parts.len().checked_sub(1).map(|last| message!("the last part is {}", last.to_string())))
    })
}

fn fn_split(args: &Argument, context: &mut Context) -> Outcome {
    let [delimiter, text] = args.exactly(["delimiter", "string"])?;
    split(&delimiter, &text, context.limits)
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
