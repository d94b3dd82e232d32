//! Functions that build, cut and match strings.

use std::borrow::Cow;

use super::args::{Args, INTEGER, LIST, LISTS, NULL, NUMBERS, TEXT, TEXT_OR_LIST, TEXTS, Wanted};
use super::{Context, Outcome, truth};
use crate::base::limits::{Limit, Limits};
use crate::base::value::{Kind, Value};
use crate::eval::problem::Problem;

/// The examples of 1.3 §4.3 put numbers among the strings.
const PIECE: Wanted = Wanted("a string", &[TEXTS, NUMBERS, NULL, &[Kind::Boolean, Kind::Scalar]]);
const UNKNOWN: Value = Value::unknown(Kind::String);

pub fn concat(args: Args, limits: &Limits) -> Outcome {
    args.each(PIECE)?;
    glue(args.values, "", limits)
}

pub fn concat_sequences(args: Args, limits: &Limits) -> Outcome {
    let Some(first) = args.values.iter().position(|value| value.kind() != Kind::Any) else { return Ok(Value::UNKNOWN) };
    if !LISTS.contains(&args.get(first, TEXT_OR_LIST)?.kind()) {
        args.each(TEXT)?;
        return glue(args.values, "", limits);
    }
    args.each(LIST)?;
    limits.check(Limit::ValueSize, args.values.iter().map(Value::size).fold(0, u64::saturating_add))?;
    let lists: Option<Vec<_>> = args.values.iter().map(Value::as_list).collect();
    Ok(lists.map_or(Value::unknown(Kind::List), |lists| lists.concat().into()))
}

pub fn join(args: Args, limits: &Limits) -> Outcome {
    let pieces = args.get(0, LIST)?.as_list();
    for (index, piece) in pieces.unwrap_or_default().iter().enumerate() {
        args.part(piece, PIECE).map_err(|problem| problem.at_index(index).at_index(0))?;
    }
    let delimiter = if args.values.len() > 1 { args.get(1, TEXT)?.as_str() } else { Some("") };
    pieces.zip(delimiter).map_or(Ok(UNKNOWN), |(pieces, delimiter)| glue(pieces, delimiter, limits))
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
pub fn token(args: Args) -> Outcome {
    let (text, separators, index) = (args.get(0, TEXT)?, args.get(1, TEXT)?, args.get(2, INTEGER)?);
    let from_zero = "the first token has the index 0";
    if separators.as_str() == Some("") {
        return Err(Problem::argument("`token` needs at least one character to split at").at_index(1));
    }
    if let Value::BigInt(_) = index {
        return Err(Problem::argument(format!("no token has the index {}", index.quoted()))
            .help(from_zero)
            .at_index(2));
    }
    let index = index.as_int().map(usize::try_from).transpose();
    let index = index.map_err(|_| Problem::argument("`token` takes no negative index").help(from_zero).at_index(2))?;
    let (Some(whole), Some(separators), Some(index)) = (text.as_str(), separators.as_str(), index) else {
        return Ok(UNKNOWN);
    };
    let separators: rustc_hash::FxHashSet<char> = separators.chars().collect();
    whole.split(|character| separators.contains(&character)).nth(index).map(Value::from).ok_or_else(|| {
        Problem::argument(format!("{} has no token at the index `{index}`", text.quoted())).help(from_zero).at_index(2)
    })
}

pub fn matches(args: Args, context: &mut Context, as_a_whole: bool) -> Outcome {
    let subject = args.subject(TEXT)?;
    let pattern = args.get(1, TEXT)?.as_text().map(|text| context.pattern(text)).transpose();
    let pattern = pattern.map_err(|problem| problem.at_index(1))?;
    Ok(match pattern.zip(subject.as_str()) {
        Some((pattern, text)) if as_a_whole => pattern.full_match(text, &mut context.steps)?.into(),
        Some((pattern, text)) => pattern.search(text, &mut context.steps)?.into(),
        None => truth(subject.is_null().then_some(false)),
    })
}
