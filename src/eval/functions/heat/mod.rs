//! Heat's pure functions and constraints, with the results and the failures of Heat 27.
//!
//! Where Heat takes null for an empty value, an unknown is never taken for null.

mod argument;
mod constraint;
mod cron;
mod digest;
mod format;
mod list;
mod map;
mod repeat;
mod replace;
#[cfg(test)]
mod tests;
mod text;
mod url;

use argument::Argument;
use repeat::Loops;
use replace::Style;

use super::Context;
use crate::base::value::{Kind, Value};
use crate::eval::problem::Problem;
use crate::ir::HeatFn;

type Outcome = Result<Value, Problem>;

const SOME_BOOLEAN: Value = Value::unknown(Kind::Boolean);
const SOME_STRING: Value = Value::unknown(Kind::String);
const SOME_LIST: Value = Value::unknown(Kind::List);
const SOME_MAP: Value = Value::unknown(Kind::Map);

pub fn apply(function: &HeatFn, args: &[Value], context: &mut Context) -> Outcome {
    let values = Value::from(args.to_vec());
    let all = &Argument::root(function.name(), &values);
    let limits = &context.limits;
    // A lone argument stands for the whole list where a list of one would be too short.
    let spread = || if args.len() == 1 { all.item(0) } else { *all };
    match function {
        HeatFn::ListJoin => text::join_any(all, limits),
        HeatFn::ListJoinStrings => text::join_strings(all, limits),
        HeatFn::StrReplace => replace::str_replace(&all.only()?, Style::Json, limits),
        HeatFn::StrReplaceScalars => replace::str_replace(&all.only()?, Style::Scalars, limits),
        HeatFn::StrReplaceStrict => replace::str_replace(&all.only()?, Style::Strict, limits),
        HeatFn::StrReplaceVeryStrict => replace::str_replace(&all.only()?, Style::VeryStrict, limits),
        HeatFn::Replace => replace::fn_replace(all, limits),
        HeatFn::StrSplit => text::str_split(&spread(), limits),
        HeatFn::Split => text::fn_split(all, limits),
        HeatFn::Base64 => Ok(all.only()?.text("its argument")?.map_or(SOME_STRING, Value::from)),
        HeatFn::Repeat => repeat::repeat(&all.only()?, Loops::Chosen, limits),
        HeatFn::RepeatMaps => repeat::repeat(&all.only()?, Loops::ListsAndMaps, limits),
        HeatFn::RepeatLists => repeat::repeat(&all.only()?, Loops::Lists, limits),
        HeatFn::Digest => digest::digest(&spread()),
        HeatFn::MapMerge => map::merge(all),
        HeatFn::MapMergeComputed => map::merge(&all.only()?),
        HeatFn::MapReplace => map::replace(&spread()),
        HeatFn::MemberListToMap => map::from_member_list(all),
        HeatFn::Filter => list::filter(all),
        HeatFn::ListConcat => list::concat(all, limits),
        HeatFn::ListConcatComputed => list::concat(&all.only()?, limits),
        HeatFn::ListConcatUnique => list::concat(all, limits).map(list::unique),
        HeatFn::ListConcatUniqueComputed => list::concat(&all.only()?, limits).map(list::unique),
        HeatFn::Contains => list::contains(all),
        HeatFn::Equals => list::equals(all),
        HeatFn::Select => list::select(all),
        HeatFn::MakeUrl => url::make_url(&all.only()?),
        HeatFn::GetAzs => Ok(SOME_LIST),
        HeatFn::Length => constraint::test(all, constraint::length),
        HeatFn::Range => constraint::test(all, constraint::range),
        HeatFn::Modulo => constraint::test(all, constraint::modulo),
        HeatFn::AllowedValues => constraint::test(all, constraint::allowed_values),
        HeatFn::AllowedPattern => constraint::allowed_pattern(all, context),
        HeatFn::CustomConstraint => constraint::test(all, format::custom),
    }
}

/// A truth that may be undecided, as a value.
fn verdict(truth: Option<bool>) -> Value {
    truth.map_or(SOME_BOOLEAN, Value::Bool)
}
