//! Functions that build, cut and match strings.

use std::borrow::Cow;

use super::args::{Args, INTEGER, LIST, LISTS, NULL, NUMBERS, TEXT, TEXT_OR_LIST, TEXTS, Wanted};
use super::function::{Function, MANY};
use crate::base::diag::{Problem, message};
use crate::base::limits::{Exceeded, Limit, Limits};
use crate::base::value::{Kind, Metered, Value};
use crate::base::versions::tosca::Version::{V1_0, V1_2, V1_3, V2_0};
use crate::functions::{Context, Material, Outcome, truth};

/// Joins scalars into a string.
pub const CONCAT: Function = Function::new("concat", 1..=MANY, concat).versions(V1_0..=V1_3);
/// Joins strings, or lists.
pub const CONCAT_SEQUENCES: Function = Function::new("concat", 1..=MANY, concat_sequences).variant("sequence");
pub const JOIN: Function = Function::new("join", 1..=2, join).versions(V1_2..=V2_0).works_on(Material::Only(0));
pub const TOKEN: Function = Function::new("token", 3..=3, token).versions(V1_0..=V2_0).works_on(Material::Only(0));
/// `[text, pattern]`, found anywhere.
pub const MATCHES: Function = Function::new("matches", 2..=2, |args, context| matches(args, context, Metered::search));
/// The constraint `pattern`: `[text, pattern]`, matched as a whole.
pub const MATCHES_WHOLE: Function =
    Function::new("matches", 2..=2, |args, context| matches(args, context, Metered::full_match))
        .variant("whole")
        .only_as_constraint();

/// The examples of 1.3 §4.3 put numbers among the strings.
const PIECE: Wanted = Wanted("a string", &[TEXTS, NUMBERS, NULL, &[Kind::Boolean, Kind::Scalar]]);
const UNKNOWN: Value = Value::unknown(Kind::String);

fn concat(args: Args, context: &mut Context) -> Outcome {
    args.each(PIECE)?;
    glue(args.values, "", context.limits)
}

fn concat_sequences(args: Args, context: &mut Context) -> Outcome {
    let Some(first) = args.values.iter().position(|value| value.kind() != Kind::Any) else { return Ok(Value::UNKNOWN) };
    if !LISTS.contains(&args.get(first, TEXT_OR_LIST)?.kind()) {
        args.each(TEXT)?;
        return glue(args.values, "", context.limits);
    }
    args.each(LIST)?;
    context.limits.check(Limit::ValueSize, args.values.iter().map(Value::size).fold(0, u64::saturating_add))?;
    let lists: Option<Vec<_>> = args.values.iter().map(Value::as_list).collect();
    Ok(lists.map_or(Value::unknown(Kind::List), |lists| lists.concat().into()))
}

fn join(args: Args, context: &mut Context) -> Outcome {
    let pieces = args.get(0, LIST)?.as_list();
    for (index, piece) in pieces.unwrap_or_default().iter().enumerate() {
        args.part(piece, PIECE).map_err(|problem| problem.at_index(index).at_index(0))?;
    }
    let delimiter = if args.values.len() > 1 { args.get(1, TEXT)?.as_str() } else { Some("") };
    pieces.zip(delimiter).map_or(Ok(UNKNOWN), |(pieces, delimiter)| glue(pieces, delimiter, context.limits))
}

fn glue(pieces: &[Value], delimiter: &str, limits: &Limits) -> Outcome {
    if !pieces.iter().all(Value::is_known) {
        return Ok(UNKNOWN);
    }
    let texts: Vec<_> = pieces.iter().map(spelt).collect();
    limits.check(Limit::ValueSize, texts.iter().map(|text| (text.len() + delimiter.len()) as u64).sum())?;
    Ok(texts.join(delimiter).into())
}

/// An unset property adds nothing.
fn spelt(piece: &Value) -> Cow<'_, str> {
    match piece.as_str() {
        Some(text) => text.into(),
        None if piece.is_null() => "".into(),
        None => piece.to_string().into(),
    }
}

/// Each of the characters separates, and two in a row have an empty token between them.
fn token(args: Args, _: &mut Context) -> Outcome {
    let (text, separators, index) = (args.get(0, TEXT)?, args.get(1, TEXT)?, args.get(2, INTEGER)?);
    let from_zero = "the first token has the index 0";
    if separators.as_str() == Some("") {
        return Err(Problem::argument("`token` needs at least one character to split at").at_index(1));
    }
    if let Value::BigInt(_) = index {
        return Err(Problem::argument(message!("no token has the index {}", index)).help(from_zero).at_index(2));
    }
    let index = index.as_int().map(usize::try_from).transpose();
    let index = index.map_err(|_| Problem::argument("`token` takes no negative index").help(from_zero).at_index(2))?;
    let (Some(whole), Some(separators), Some(index)) = (text.as_str(), separators.as_str(), index) else {
        return Ok(UNKNOWN);
    };
    let separators: rustc_hash::FxHashSet<char> = separators.chars().collect();
    whole.split(|character| separators.contains(&character)).nth(index).map(Value::from).ok_or_else(|| {
        Problem::argument(message!("{} has no token at the index {}", text, index.to_string()))
            .help(from_zero)
            .at_index(2)
    })
}

fn matches(args: Args, context: &mut Context, test: fn(&Metered, &str, &mut u64) -> Result<bool, Exceeded>) -> Outcome {
    let subject = args.subject(TEXT)?;
    let pattern = args.get(1, TEXT)?.as_text().map(|text| context.pattern(text)).transpose();
    let pattern = pattern.map_err(|problem| problem.at_index(1))?;
    Ok(match pattern.zip(subject.as_str()) {
        Some((pattern, text)) => test(&pattern, text, &mut context.steps)?.into(),
        None => truth(subject.is_null().then_some(false)),
    })
}
