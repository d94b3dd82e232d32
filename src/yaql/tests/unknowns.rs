//! What folds although a part of the data is unknown.

use std::sync::Arc;

use super::{check, value};
use crate::base::value::{Kind, Value};

#[test]
fn what_only_moves_an_unknown_goes_on() {
    check(
        r#"
        [$.data.some.len(), $.data.some[2], $.data.part.a, $.data.part.keys()] --> [3, 3, 1, ["a", "b"]]
        $.data.some.select($ + 1).reverse() --> [4, ?, 2]
        $.data.some.zip([a, b]) --> [[1, "a"], [?, "b"]]
        list($.data.open).len() --> 1
        [$.data.part, $.data.open].a --> [1, ?]
        $.data.part.mergeWith({b => 2, c => $.data.open}) --> {"a": 1, "b": 2, "c": ?}
        $.data.part.mergeWith({b => [2]}) --> {"a": 1, "b": ?}
        $.data.some.groupBy(1) --> [[1, [1, ?, 3]]]
        "#,
    );
}

#[test]
fn what_must_see_an_unknown_gives_one() {
    check(
        r"
        [$.data.open = null, coalesce($.data.open, 1), isList($.data.open), $.data.open?.a] --> [?, ?, ?, ?]
        [$.data.some.where($ != null), $.data.some.distinct(), $.data.some.orderBy($)] --> [?, ?, ?]
        [$.data.some.flatten(), str($.data.some), {$.data.open => 1}, list($.data.open.a)] --> [?, ?, ?, ?]
        [now().year, random(), random(1, 2), localtz()] --> [?, ?, ?, ?]
        ",
    );
}

#[test]
fn known_parts_may_settle_a_question() {
    check(
        r#"
        [$.data.some = null, $.data.some = [1, 2, 4], $.data.some = [1, 2, 3]] --> [false, false, ?]
        [3 in $.data.some, 2 in $.data.some, $.data.some.all($ < 3)] --> [true, ?, false]
        $.data.some.where($ > 0).first() --> 1
        [$.data.part, {a => 2, b => 1}].distinct() --> [{"a": 1, "b": ?}, {"a": 2, "b": 1}]
        [$.data.part, {a => 1, b => 1}].distinct() --> ?
        [$.data.open and false, not ($.data.open and false), bool($.data.open or 1)] --> [?, true, true]
        "#,
    );
}

#[test]
fn only_a_certain_fault_is_an_error() {
    check(
        r"
        [$.data.open or 1 / 0, switch($.data.open => 1 / 0), $.data.open.select(1 / 0)] --> [?, ?, ?]
        [[$.data.open, 0].any(1 / $), $.data.open.assert($)] --> [?, ?]
        [$.data.open, 1 / 0] --> error: division by zero
        $.data.part.c --> error: the map has no key `c`; did you mean `a`?
        ",
    );
}

#[test]
fn a_fault_that_may_be_spared_folds_as_an_unknown_in_its_place_does() {
    check(
        r"
        [[$.data.open, $.data.open, 1].any(1 / $), [$.data.open, 0, 1].any(1 / $)] --> [true, true]
        [$.data.open, a, 0].select(-$).all($) --> false
        [bool($.data.open or (1 / $.data.open or 1)), bool($.data.open or (1 / 0 or 1))] --> [true, true]
        ",
    );
}

#[test]
fn a_sequence_that_an_undecided_branch_may_read_is_unknown() {
    check("let(s => range(3)) -> [$s.first(), $.data.open and $s.len(), $s.first()] --> [0, ?, ?]");
}

#[test]
fn data_comes_back_as_it_went_in() {
    let data = Value::list([Value::list([Value::Int(1)]), Value::unknown(Kind::String), Value::Invalid]);
    let moved = value("$.data.select($)", &data);
    assert_eq!(moved, data);
    let first = |list: &Value| match &list.as_list().unwrap()[0] {
        Value::List(first) => Arc::as_ptr(first),
        other => panic!("{other} is no list"),
    };
    assert_eq!(first(&moved), first(&data));
}
