//! `str_replace` and its relatives. The longest placeholder goes first, and what was put in is never searched again.

use std::cmp::Reverse;

use super::join::spelt;
use super::{Argument, Form, Function, Keys, SOME_STRING, Spelling, spelling};
use crate::base::diag::{Problem, message};
use crate::base::limits::{Limit, Limits};
use crate::base::value::{Kind, Value, python};
use crate::base::versions::hot::Version::{Kilo, Liberty, Ocata, Pike};
use crate::functions::{Context, Outcome};

pub const STR_REPLACE_SCALARS: Function =
    Function::new("str_replace", |args, context| str_replace(args, Style::Scalars, context.limits))
        .variant("scalars")
        .spelt(&[named("str_replace").until(Kilo)])
        .gives_text();
pub const STR_REPLACE: Function =
    Function::new("str_replace", |args, context| str_replace(args, Style::Json, context.limits))
        .spelt(&[named("str_replace").since(Liberty)])
        .gives_text();
pub const STR_REPLACE_STRICT: Function =
    Function::new("str_replace_strict", |args, context| str_replace(args, Style::Strict, context.limits))
        .spelt(&[named("str_replace_strict").since(Ocata)])
        .gives_text();
pub const STR_REPLACE_VERY_STRICT: Function =
    Function::new("str_replace_vstrict", |args, context| str_replace(args, Style::VeryStrict, context.limits))
        .spelt(&[named("str_replace_vstrict").since(Pike)])
        .gives_text();
pub const REPLACE: Function = Function::new("Fn::Replace", fn_replace)
    .spelt(&[spelling("Fn::Replace", Form::List(2, 2), "[MAP, TEXT]").replaced_by("`str_replace`")])
    .gives_text();

const fn named(name: &'static str) -> Spelling {
    let keys = Keys { required: &["template", "params"], optional: &[], closed: false };
    spelling(name, Form::Map(keys), "{template: TEXT, params: {PLACEHOLDER: VALUE}}")
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Style {
    /// Refuses lists and maps.
    Scalars,
    /// Writes lists and maps as JSON.
    Json,
    /// Also refuses a placeholder that does not occur.
    Strict,
    /// Also refuses an empty value.
    VeryStrict,
}

/// A stretch of the template, and the index of the parameter whose value follows it.
type Piece<'a> = (&'a str, Option<usize>);

fn str_replace(args: &Argument, style: Style, limits: &Limits) -> Outcome {
    let argument = args.only()?;
    if argument.map("its argument")?.is_none() {
        return Ok(SOME_STRING);
    }
    replace(&argument.required("template")?, &argument.required("params")?, style, limits)
}

fn fn_replace(args: &Argument, context: &mut Context) -> Outcome {
    let [params, template] = args.exactly(["replacements", "string"])?;
    replace(&template, &params, Style::Scalars, context.limits)
}

fn replace(template: &Argument, params: &Argument, style: Style, limits: &Limits) -> Outcome {
    let text = template.text("its template")?;
    let are_listed = params.map("its parameters")?.is_some();
    let mut params: Vec<_> =
        params.entries().map(|(key, value)| checked(key, value, style)).collect::<Result<_, _>>()?;
    let (Some(text), true) = (text, are_listed) else { return Ok(SOME_STRING) };
    // The template is searched for each placeholder.
    limits.check(Limit::Work, text.len() as u64 * params.len() as u64 / 2)?;
    params.sort_by_cached_key(|(placeholder, _)| (Reverse(placeholder.chars().count()), *placeholder));

    let mut pieces = vec![(text.as_str(), None)];
    let mut fillings = Vec::new();
    let (mut size, mut decided) = (0_u64, true);
    for (placeholder, param) in &params {
        let uses = if text.contains(placeholder) { cut(&mut pieces, placeholder, fillings.len()) } else { 0 };
        if uses == 0 && style >= Style::Strict {
            return Err(param.key_fault(message!("finds no {} in its template", Value::from(*placeholder))));
        }
        // An unused parameter still fails the call if it turns out to be of a kind that the style refuses.
        decided &= param.value.is_known() || (uses == 0 && (style == Style::Json || param.value.kind() != Kind::Any));
        if uses > 0 {
            let filling = if decided { spelt(param.value) } else { Default::default() };
            size = size.saturating_add((filling.len() as u64).saturating_mul(uses as u64));
            limits.check(Limit::ValueSize, size)?;
            fillings.push(filling);
        }
    }
    if !decided {
        return Ok(SOME_STRING);
    }
    if fillings.is_empty() {
        return Ok(text.into());
    }
    let parts = pieces.into_iter().flat_map(|(kept, filling)| [kept, filling.map_or("", |index| &fillings[index])]);
    Ok(String::from_iter(parts).into())
}

fn checked<'a>(key: &'a Value, param: Argument<'a>, style: Style) -> Result<(&'a str, Argument<'a>), Problem> {
    let Some(placeholder) = key.as_str().filter(|text| !text.is_empty()) else {
        return Err(param.key_fault("needs a string that is not empty as a placeholder"));
    };
    if style == Style::Scalars && param.is_collection() {
        let problem = param.unfit("a string or a number", "a parameter");
        return Err(problem.help("from version 2015-10-15, `str_replace` writes lists and maps as JSON"));
    }
    if style == Style::VeryStrict && !python::truthy(param.value) && python::number(param.value).is_none() {
        return Err(param.fault(message!("refuses the empty value of {}", key)));
    }
    Ok((placeholder, param))
}

/// Cuts each use of a placeholder out of the pieces, and counts them.
fn cut(pieces: &mut Vec<Piece>, placeholder: &str, filling: usize) -> usize {
    let before = pieces.len();
    for (mut rest, follower) in std::mem::replace(pieces, Vec::with_capacity(before + 1)) {
        while let Some((head, tail)) = rest.split_once(placeholder) {
            pieces.push((head, Some(filling)));
            rest = tail;
        }
        pieces.push((rest, follower));
    }
    pieces.len() - before
}
