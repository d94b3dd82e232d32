//! Wrong expressions, and those that would never end.

use super::{check, outcome};
use crate::base::limits::{Limit, Limits};

#[test]
fn a_syntax_error_points_at_characters() {
    check(
        r"
        'é' + --> 4+1: a value must follow this
        $.data.len( --> 10+1: no `)` closes this bracket
        1 == 1 --> 3+1: expected a value, found `=`; one `=` compares
        {a: 1} --> 2+1: `:` has no meaning in yaql; write `=>` between a key and its value
        1 and(2) --> 2+4: expected an operator, found `and(`; put a blank before the `(`
        $.data.in --> 7+2: expected a value, found `in`; write this key as `['key']`
        f(a => 1, 2) --> 11+1: expected `=>`, as only pairs may follow a pair, found `)`
        [1, 'a] --> 4+1: this quote is never closed
        'a\xzz' --> 2+2: this escape names no character
        1e3 --> 0+3: a number has only digits and a point; put text in quotes
        ",
    );
    assert_eq!(outcome(" ", &Limits::default()), "0+0: the expression is empty");
}

#[test]
fn a_failure_says_what_to_do() {
    check(
        r"
        [1].selct($) --> error: yaql has no method named `selct`; did you mean `select`?
        toUpper(a) --> error: yaql has no function named `toUpper`; it is a method: `value.toUpper()`
        null.join(a) --> error: `join` is a method of a collection or a string, not null
        concat(a, 1) --> error: `concat` needs a string, not an integer
        a.trim(char => b) --> error: these arguments do not suit `trim([chars])`
        [1].where(true)[0] --> error: cannot index a lazy sequence; `.toList()` makes a list of it
        $.data.hots --> error: the map has no key `hots`; did you mean `hosts`?
        $.data.nothing.a --> error: cannot read `.a` of null; `?.` lets null pass
        true + 1 --> error: `+` does not apply to a boolean and an integer
        pow(2, 63000) --> error: an integer is too long to compute with, at about 4300 digits or more
        '{0.real}'.format(1) --> error: cannot read the field `0.real` of the format
        timespan(1) --> error: the result holds a timespan, which JSON cannot carry
        ",
    );
}

#[test]
fn a_runaway_expression_stops_at_a_limit() {
    let mut limits = Limits::default();
    limits.set(Limit::YaqlSteps, 100_000);
    limits.set(Limit::Backtracking, 1000);
    for (text, limit) in [
        ("sequence().where(false).first()", Limit::YaqlSteps),
        ("[1].cycle()", Limit::YaqlSteps),
        ("[1] * 9000000000000", Limit::YaqlSteps),
        ("a * 9000000000000", Limit::ValueSize),
        ("'{:999999999}'.format(1)", Limit::ValueSize),
        ("range(64).aggregate([$1, $1], 0)", Limit::ValueSize),
        ("range(999).aggregate([$1], 0)", Limit::Depth),
        ("def(f, [0].select(f())) -> f()", Limit::Depth),
        ("def(f, f()) -> f()", Limit::YaqlDepth),
        ("range(3000).aggregate($1.select($), [0])", Limit::YaqlDepth),
        (r"(a * 60 + cb) =~ `^(a|aa)+\1b`", Limit::Backtracking),
    ] {
        let exceeded = limits.check(limit, u64::MAX).unwrap_err();
        assert_eq!(outcome(text, &limits), format!("error: {exceeded}"), "{text}");
    }
    assert_eq!(outcome("[sequence().any($ = now()), 1]", &limits), "?");
}

#[test]
fn long_chains_need_no_stack() {
    let chain = |first: &str, link: &str| outcome(&(first.to_owned() + &link.repeat(20_000)), &Limits::default());
    assert_eq!(chain("0", " + 1"), "20000");
    assert_eq!(chain("a", ".trim()"), "\"a\"");
    assert_eq!(outcome(&format!("isList([]{})", ".select($)".repeat(20_000)), &Limits::default()), "false");
    assert_eq!(outcome(&("let(1) -> ".repeat(5000) + "$"), &Limits::default()), "1");
    assert_eq!(chain("", "[-"), "199+1: nested more than 200 deep");
}
