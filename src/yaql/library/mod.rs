//! The standard library: each file has a table of overloads, followed by what does not fit in a row.

mod control;
pub mod dicts;
mod dispatch;
mod format;
mod lists;
pub mod math;
mod ordering;
mod queries;
pub mod regex;
pub mod sets;
mod strings;
pub mod time;

use std::sync::LazyLock;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::call::{Form, Function};

const TABLES: &[&[Function]] = &[
    strings::FUNCTIONS,
    dicts::FUNCTIONS,
    lists::FUNCTIONS,
    queries::FUNCTIONS,
    ordering::FUNCTIONS,
    sets::FUNCTIONS,
    regex::FUNCTIONS,
    math::FUNCTIONS,
    control::FUNCTIONS,
    time::FUNCTIONS,
    format::FUNCTIONS,
];

type Index = IndexMap<&'static str, Vec<&'static Function>, FxBuildHasher>;

fn index(as_method: bool) -> &'static Index {
    static INDEXES: LazyLock<[Index; 2]> = LazyLock::new(|| {
        [Form::Function, Form::Method].map(|form| {
            let mut index = Index::default();
            for function in TABLES.iter().copied().flatten().filter(|row| [form, Form::Both].contains(&row.form)) {
                function.names.iter().for_each(|name| index.entry(name).or_default().push(function));
            }
            index
        })
    });
    &INDEXES[usize::from(as_method)]
}

pub fn overloads(name: &str, as_method: bool) -> &'static [&'static Function] {
    index(as_method).get(name).map_or(&[], Vec::as_slice)
}

pub fn names(as_method: bool) -> impl Iterator<Item = &'static str> {
    index(as_method).keys().copied()
}

/// A bound of a Python slice: it counts from the end if it is negative, and stays within `length`.
fn bound(index: i64, length: usize) -> usize {
    let distance = usize::try_from(index.unsigned_abs()).unwrap_or(usize::MAX);
    if index < 0 { length.saturating_sub(distance) } else { distance.min(length) }
}

/// A count of which a negative value means "all".
fn at_most(count: i64) -> usize {
    usize::try_from(count).unwrap_or(usize::MAX)
}
