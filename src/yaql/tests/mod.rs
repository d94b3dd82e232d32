//! Expressions go in by the public door, and their outcomes are shown as JSON, with `?` for an unknown.

mod faults;
mod knowledge;
mod library;
mod unknowns;

use super::parse;
use crate::base::limits::Limits;
use crate::base::value::{Value, python};

/// What `$.data` is in the tables. It is itself written in yaql, where `$.data` is an unknown.
const DATA: &str = "{
    nothing => null, numbers => [3, 1, 4, 1, 5], conf => {a => 1, b => [1, 2]},
    hosts => [{name => x, zone => b, cpus => 1}, {name => y, zone => a, cpus => 2}, {name => z, zone => b, cpus => 3}],
    open => $.data, some => [1, $.data, 3], part => {a => 1, b => $.data}
}";

fn value(text: &str, data: &Value) -> Value {
    parse(text).unwrap().evaluate(data, &Limits::default(), None, &mut 0).unwrap()
}

fn outcome(text: &str, limits: &Limits) -> String {
    match parse(text).map(|expression| expression.evaluate(&value(DATA, &Value::UNKNOWN), limits, None, &mut 0)) {
        Ok(Ok(value)) => python::json(&value),
        Ok(Err(error)) => format!("error: {error}"),
        Err(error) => format!("{}+{}: {error}", error.offset, error.len),
    }
}

/// Each row is an expression, `-->` and its outcome. The arrow may start a second line.
#[track_caller]
fn check(table: &str) {
    let table = Vec::from_iter(table.trim().lines().map(str::trim)).join("\n").replace("\n-->", " -->");
    let rows = table.lines().map(|row| row.split_once(" --> ").expect("a row has an arrow"));
    let outcomes = rows.map(|(text, expected)| (text, expected, outcome(text, &Limits::default())));
    let wrong = Vec::from_iter(outcomes.filter(|(_, expected, found)| expected != found));
    assert!(wrong.is_empty(), "{wrong:#?}");
}
