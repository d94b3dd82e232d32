//! Each function on known and unknown arguments, as tables of calls and outcomes.

use std::sync::Arc;

use super::*;
use crate::base::limits::{Limit, Limits};
use crate::base::source::Span;
use crate::base::value::{Number, Units, Value};
use crate::functions::{Compiled, Context, Pure};
use crate::syntax::yaml::Typing;

/// `?kind` is an unknown, `v=…` a version, `t=…` a timestamp and `q=…` a quantity.
fn typed(value: &Value) -> Value {
    if let Some(items) = value.as_list() {
        return Value::list(items.iter().map(typed));
    }
    match value.as_str().and_then(|text| text.split_once(['=', '?'])) {
        Some(("", kind)) => Value::unknown(serde_json::from_value(kind.into()).unwrap()),
        Some(("v", text)) => Value::Version(Arc::new(text.into())),
        Some(("t", text)) => Value::Timestamp(Arc::new(text.into())),
        Some(("q", text)) => {
            let factors = [("s".into(), Number::Int(1)), ("ms".into(), Number::Float(1e-3))].into();
            Arc::new(Units { canonical: "s".into(), factors, whole: false, any_case: false, family: None })
                .read(text)
                .unwrap()
                .0
                .into()
        }
        _ => value.clone(),
    }
}

fn outcome(call: &str, limits: Limits) -> String {
    let (function, args) = call.split_once(' ').unwrap();
    let (name, variant) = function.split_once('/').unwrap_or((function, ""));
    let function =
        ToscaFn::ALL.iter().map(|it| it.declared()).find(|it| (it.name, it.variant) == (name, variant)).unwrap();
    let document = crate::syntax::yaml::parse(args, Span::default().file, &Limits::default(), &mut Vec::new()).unwrap();
    let args = typed(&document.root().to_value(Typing::Tosca));
    match function.apply(args.as_list().unwrap(), &mut Context::new(&limits, &mut Compiled::default())) {
        Ok(Value::Unknown(unknown)) => format!("?{:?}", unknown.kind),
        Ok(value) => value.to_string(),
        Err(problem) => {
            let path: String = problem.path.iter().rev().map(|step| format!("/{step}")).collect();
            format!("error{path}: {}", problem.diagnostic.message.as_str())
        }
    }
}

/// Each line is a call, `=>` and its outcome.
fn check(table: &str) {
    for (call, expected) in table.lines().filter_map(|line| line.trim().split_once(" => ")) {
        assert_eq!(outcome(call, Limits::default()), expected, "{call}");
    }
}

#[test]
fn strings_are_built_and_cut() {
    check(
        "
        concat [a, 1, true, null, 1.5] => a1true1.5
        concat [a, '?integer'] => ?String
        concat [a, '?list'] => error/1: `concat` needs a string here, but found a list
        concat [] => error: `concat` takes at least one argument, but is given 0
        concat/sequence [[1], ['?any', 2]] => [1, ?, 2]
        concat/sequence ['?any', [1]] => ?List
        concat/sequence [a, 1] => error/1: `concat` needs a string here, but found an integer, `1`
        join [[a, 1], '-'] => a-1
        join [[a, []]] => error/0/1: `join` needs a string here, but found a list, `[]`
        token ['é:b/c', ':/', 2] => c
        token ['a::b', ':', 2] => b
        token [a, ':', 1] => error/2: `a` has no token at the index `1`
        token ['?string', ':', -1] => error/2: `token` takes no negative index
        matches [abc, b] => true
        matches/whole [abc, 'a|ab'] => false
    ",
    );
}

#[test]
fn values_compare_by_their_types() {
    check(
        "
        equal [[1, {a: 2}], [1.0, {a: 2}]] => true
        equal [[1, '?any'], [2, 3]] => false
        equal [[1, '?any'], [1, 3]] => ?Boolean
        equal [null, 1] => false
        equal ['?integer', a] => error/1: cannot compare an integer with a string, `a`
        greater_than [v=1.10, '1.9'] => true
        greater_than ['1.10', '1.9'] => false
        less_or_equal [v=1.0.0.a, 1.0.0.b] => false
        equal ['t=2020-01-01T01:00:00+01:00', 2020-01-01] => true
        less_than [q=900 ms, 1 s] => true
        less_than [q=900 ms, 1] => true
        less_than [q=1 s, 1 kg] => error/1: cannot compare a number with a unit, `1 s` with a string, `1 kg`
        less_than [null, 1] => false
        less_than [.nan, 1] => false
        in_range [q=2 s, [1 s, 2000 ms]] => true
        in_range [7, [1, UNBOUNDED]] => true
        in_range [[1, UNBOUNDED], [1, 9]] => false
        in_range [0, [1, '?integer']] => false
        valid_values [v=1.0, [1.0.0, '2.0']] => true
        valid_values [1, ['?integer', 1]] => true
        valid_values [1, [a]] => error/1/0: cannot compare an integer, `1` with a string, `a`
        xor [true, '?boolean'] => ?Boolean
        not [1] => error/0: `not` needs a boolean here, but found an integer, `1`
    ",
    );
}

#[test]
fn collections_fold_as_far_as_they_are_known() {
    check(
        "
        length [héé] => 3
        length [[1, '?any']] => 2
        length ['?integer'] => error/0: `length` needs a string, a list or a map here, but found an integer
        has_prefix [[1, '?any'], [1]] => true
        has_suffix [[1, '?any'], [1]] => ?Boolean
        contains [[1, 2, 3], [1, 3]] => false
        contains [[], []] => true
        contains [abc, [a]] => error/1: `contains` needs a string here, but found a list, `[a]`
        has_entry [{a: 1}, a] => false
        has_key [{a: 1}, a] => true
        has_all_entries [[1, '?any'], [1, 2]] => ?Boolean
        has_any_entry [[q=1 s], [1000 ms]] => true
        has_all_keys [{a: 1}, [a, b]] => false
        has_any_key ['?map', [a]] => ?Boolean
        union [[2, 1, 2], [1.0, 3]] => [2, 1, 3]
        union [[1], ['?any']] => ?List
        intersection [[3, 1, 3, 2], [2, 3]] => [3, 2]
    ",
    );
}

#[test]
fn arithmetic_is_exact_or_fails() {
    check(
        "
        sum [9007199254740992, 1] => 9007199254740993
        sum [9223372036854775807, 1] => 9223372036854775808
        sum [1, 0.5] => 1.5
        sum [1, '?integer'] => ?Integer
        sum ['?any', 1.5] => ?Float
        sum [q=100 ms, 200 ms] => 0.3 s
        sum [1 s, '?any'] => ?Scalar
        sum [q=1 s, 1] => error/1: `sum` needs a number with a unit here, but found an integer, `1`
        difference [q=1 s, 1 B] => error/1: `difference` needs an amount of `s` here, but found a string, `1 B`
        product [q=1 s, 2.5] => 2.5 s
        product [2, q=1 s] => error/1: `product` needs a number here, but found a number with a unit, `1 s`
        quotient [6, 3] => 2.0
        quotient [q=3 s, 2] => 1.5 s
        quotient ['?any', 0.0] => error/1: `quotient` cannot divide by zero
        remainder [-7, 2] => -1
        remainder [-9223372036854775808, -1] => 0
        remainder [q=7 s, 2] => 1 s
        round [3.5] => 3
        round [-3.5] => -4
        ceil [-1.5] => -1
        floor [1e20] => 100000000000000000000
        floor [.inf] => error/0: no integer is near `inf`
    ",
    );
}

#[test]
fn a_result_past_the_size_limit_is_refused() {
    let mut limits = Limits::default();
    limits.set(Limit::ValueSize, 10);
    let refusal = outcome("join [[a, b, c], ' and also ']", limits);
    assert!(refusal.starts_with("error: the limit `value-size` is exceeded"), "{refusal}");
}
