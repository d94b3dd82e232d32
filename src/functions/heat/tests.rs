use std::sync::Arc;

use expect_test::{Expect, expect};

use super::*;
use crate::base::limits::{Limit, Limits};
use crate::base::value::python;
use crate::functions::{Compiled, Context, Outcome, Pure};

/// Reads JSON with single quotes, in which `'?'`, `'?string'` and `'?number'` are unknowns.
fn value(text: &str) -> Value {
    fn with_unknowns(value: &Value) -> Value {
        match value {
            Value::List(list) => Value::list(list.iter().map(with_unknowns)),
            Value::Map(map) => Value::map(map.iter().map(|(key, value)| (key.clone(), with_unknowns(value)))),
            _ => match value.as_str() {
                Some("?") => Value::UNKNOWN,
                Some("?string") => SOME_STRING,
                Some("?number") => Value::unknown(Kind::Number),
                _ => value.clone(),
            },
        }
    }
    with_unknowns(&python::from_json(&text.replace('\'', "\"")).unwrap())
}

fn call(function: &HeatFn, args: &Value) -> Outcome {
    let mut limits = Limits::default();
    limits.set(Limit::ValueSize, 1_000);
    function.declared().apply(args.as_list().unwrap(), &mut Context::new(&limits, &mut Compiled::default()))
}

fn check(function: HeatFn, calls: &[&str], expected: Expect) {
    let lines = calls.iter().map(|args| match call(&function, &value(args)) {
        Ok(result) => format!("{}\n", python::repr(&result)),
        Err(problem) => {
            format!("at {}: {}\n", Value::list(problem.path.into_iter().rev()), problem.diagnostic.message.as_str())
        }
    });
    expected.assert_eq(&String::from_iter(lines));
}

#[test]
fn list_join_writes_json_but_no_numbers() {
    let calls = ["['-', ['a', null, {'b': 1, 'a': true}], null, '']", "['-', ['a', '?']]", "['-', '?', ['?number']]"];
    check(
        HeatFn::ListJoin,
        &calls,
        expect![[r#"
        'a--{"a": true, "b": 1}'
        ?
        at [2, 0]: `list_join` needs a string as an item, not a number
    "#]],
    );
    check(
        HeatFn::ListJoinStrings,
        &["['-', null]", "['-', [[]]]", "['-', [], []]"],
        expect![[r#"
        ''
        at [1, 0]: `list_join` needs a string as an item, but `[]` is a list
        at []: `list_join` takes a list of the form [delimiter, list]
    "#]],
    );
}

#[test]
fn str_replace_takes_the_longest_placeholder_first_and_never_rescans() {
    let calls = [
        "[{'template': 'a ab b', 'params': {'a': 'b', 'ab': 1e16, 'b': [true]}}]",
        "[{'template': 'ab', 'params': {'ab': null, 'a': '?'}}]",
        "[{'template': 'ab', 'params': {'a': '?'}}]",
        "[{'template': '?', 'params': {'': 1}}]",
    ];
    check(
        HeatFn::StrReplace,
        &calls,
        expect![[r#"
        'b 1e+16 [true]'
        ''
        ?
        at [0, params, ]: `str_replace` needs a string that is not empty as a placeholder
    "#]],
    );
}

#[test]
fn strict_replacement_finds_its_faults_beside_unknowns() {
    let calls = [
        "[{'template': 'a', 'params': {'a': '?', 'b': '?'}}]",
        "[{'template': 'a b', 'params': {'a': '?', 'b': []}}]",
        "[{'template': 'a b', 'params': {'a': 0, 'b': false}}]",
    ];
    check(
        HeatFn::StrReplaceVeryStrict,
        &calls,
        expect![[r#"
        at [0, params, b]: `str_replace_vstrict` finds no `b` in its template
        at [0, params, b]: `str_replace_vstrict` refuses the empty value of `b`
        '0 False'
    "#]],
    );
}

#[test]
fn str_split_follows_python() {
    let calls = ["[',', 'a,,b']", "[null, ' a  b ', '-1']", "[',', null, 9]", "[',', 'a', 1]", "[[',', 'a,b', 1.9]]"];
    check(
        HeatFn::StrSplit,
        &calls,
        expect![[r#"
        ['a', '', 'b']
        'b'
        None
        at [2]: `str_split` finds no part `1` in `a`
        'b'
    "#]],
    );
}

#[test]
fn repeat_rescans_and_keeps_what_is_known() {
    let calls = [
        "[{'for_each': {'x': ['y', '1'], 'y': {'2': 0, '3': 0}}, 'template': 'xy'}]",
        "[{'for_each': {'x': ['1', '?']}, 'template': {'a': 'x', 'b': ['?', 'c']}}]",
        "[{'for_each': {'x': ['1', '?']}, 'template': {'x': 1}}]",
        "[{'for_each': {'x': ['1', '2'], 'y': ['3', '4']}, 'template': 'xy', 'permutations': false}]",
        "[{'for_each': {'x': ['1'], 'y': []}, 'template': 'xy', 'permutations': false}]",
        "[{'for_each': {'x': ['1', 2]}, 'template': 'x'}]",
    ];
    check(
        HeatFn::Repeat,
        &calls,
        expect![[r#"
        ['22', '33', '12', '13']
        [{'a': '1', 'b': [?, 'c']}, {'a': ?, 'b': [?, 'c']}]
        [{'1': 1}, ?]
        ['13', '24']
        at [0, for_each, y]: `repeat` needs lists of one length when `permutations` is false, but these have 1 and 0 items
        at [0, for_each, x, 1]: `repeat` needs a string as an item, but `2` is an integer
    "#]],
    );
}

#[test]
fn runaway_text_is_refused_before_it_is_built() {
    let long = "x".repeat(100);
    let rescanned = format!("[{{'for_each': {{'y': ['{long}'], 'x': ['{long}']}}, 'template': 'y'}}]");
    check(
        HeatFn::Repeat,
        &[&rescanned],
        expect![[r#"
        at []: the limit `value-size` is exceeded: more than 1000 bytes in one computed value
    "#]],
    );
    check(
        HeatFn::StrReplace,
        &[&format!("[{{'template': '{long}', 'params': {{'x': '{long}'}}}}]")],
        expect![[r#"
        at []: the limit `value-size` is exceeded: more than 1000 bytes in one computed value
    "#]],
    );
}

#[test]
fn maps_and_lists_carry_unknown_parts_along() {
    check(
        HeatFn::MapMerge,
        &["[{'a': '?', 'b': '?'}, null, {'a': 1}]", "[{'a': 1}, '?']", "['?string']"],
        expect![[r#"
        {'a': 1, 'b': ?}
        ?
        at [0]: `map_merge` needs a map as an item, not a string
    "#]],
    );
    check(
        HeatFn::ListConcatComputed,
        &["[[['?'], null, [1]]]", "['?']"],
        expect![[r#"
        [?, 1]
        ?
    "#]],
    );
    let calls = [
        "[{'a': '?', 'b': 'x'}, {'keys': {'a': 'c', 'z': '?'}}]",
        "[{'a': '?', 'b': 'x', 'c': ['x']}, {'values': {'x': 1}}]",
        "[{'a': 1, 'b': 2}, {'keys': {'a': 'b'}}]",
    ];
    check(
        HeatFn::MapReplace,
        &calls,
        expect![[r#"
        {'c': ?, 'b': 'x'}
        {'a': ?, 'b': 1, 'c': ['x']}
        at [1, keys, a]: `map_replace` cannot rename `a` to `b`, which collides with another key
    "#]],
    );
}

#[test]
fn merging_with_nothing_shares_the_map() {
    let args = value("[{}, {'a': 1}, null]");
    let (Ok(Value::Map(merged)), Value::Map(given)) = (call(&HeatFn::MapMerge, &args), &args.as_list().unwrap()[1])
    else {
        panic!("both are maps");
    };
    assert!(Arc::ptr_eq(&merged, given));
}

#[test]
fn comparisons_are_pythons_and_decide_what_they_can() {
    check(
        HeatFn::ListConcatUnique,
        &["[[1, {'a': 0, 'b': 1}], [true, 1.0, '1', {'b': 1, 'a': -0.0}]]"],
        expect![[r#"
        [1, {'a': 0, 'b': 1}, '1']
    "#]],
    );
    check(
        HeatFn::Equals,
        &["['?', null]", "[['?', 1], [1, 2]]", "[['?'], []]"],
        expect![[r#"
        ?
        False
        False
    "#]],
    );
    check(
        HeatFn::Contains,
        &["[1, ['?', true]]", "[1, ['?']]", "['?', []]", "['b', 'abc']"],
        expect![[r#"
        True
        ?
        False
        True
    "#]],
    );
    check(
        HeatFn::Filter,
        &["[[null], [1, null]]", "[[null], [1, '?']]", "[[1], '']"],
        expect![[r#"
        [1]
        ?
        ''
    "#]],
    );
}

#[test]
fn early_functions_forgive_what_is_missing() {
    check(
        HeatFn::Select,
        &["['1', ['?', 'b']]", "[5, []]", "[0, '[7]']", "[0, {}]"],
        expect![[r#"
        'b'
        ''
        7
        at [0]: `Fn::Select` needs a string as its index into a map, but `0` is an integer
    "#]],
    );
    let members = "['K', 'V', ['.member.1.K=a', '.member.1.V=b=c', '.member.0.K=d', 'other=e']]";
    check(
        HeatFn::MemberListToMap,
        &[members],
        expect![[r#"
        {'a': 'b=c'}
    "#]],
    );
}

#[test]
fn urls_and_digests_are_spelt_as_python_spells_them() {
    let calls = [
        "[{'scheme': 'http', 'password': 'a/b', 'host': '::1', 'port': '80', 'path': 'a b', 'query': {'k': '/ +'}}]",
        "[{'scheme': 'file', 'path': 'etc'}]",
        "[{'host': '?', 'port': 0}]",
    ];
    check(
        HeatFn::MakeUrl,
        &calls,
        expect![[r#"
        'http://:a%2Fb@[::1]:80/a%20b?k=/+%2B'
        'file:///etc'
        at [0, port]: `make_url` needs a port from 1 to 65535, not `0`
    "#]],
    );
    check(
        HeatFn::Digest,
        &["['MD5', 'é']", "['md5', '€']", "['crc32', '?']"],
        expect![[r#"
        '3406877694691ddd1dfb0aca54681407'
        at [1]: `digest` takes only Latin-1 text, not `€`
        at [0]: `digest` knows no algorithm `crc32`
    "#]],
    );
}

#[test]
fn constraints_convert_as_heat_does() {
    check(
        HeatFn::AllowedValues,
        &["['1', [1]]", "[['1'], [1]]", "[true, ['yes']]", "[['?', 'b'], ['a']]"],
        expect![[r#"
        True
        False
        True
        False
    "#]],
    );
    check(
        HeatFn::AllowedPattern,
        &["['ab', 'a|ab']", "['ab', 'ab|a']"],
        expect![[r#"
        False
        True
    "#]],
    );
    check(
        HeatFn::Modulo,
        &["[-1, {'step': 2, 'offset': 1}]", "[1.5, {'step': 2, 'offset': 1}]"],
        expect![[r#"
        True
        False
    "#]],
    );
    check(
        HeatFn::Length,
        &["[['?', '?'], {'max': 1}]", "['é', {'min': 1, 'max': 1}]"],
        expect![[r#"
        False
        True
    "#]],
    );
}

#[test]
fn custom_constraints_tell_good_from_bad() {
    for (name, good, bad) in [
        ("ip_addr", "::ffff:1.2.3.4", "1.2.3.04"),
        ("ip_or_cidr", "10.0.0.1/8", "10/8"),
        ("net_cidr", "fe80::/64", "10.0.0.0/08"),
        ("mac_addr", "001b.7749.54fd", "00:1b:77:49:54"),
        ("dns_name", "a-1.example.", "Example.org"),
        ("dns_domain", "example.org.", "example.1."),
        ("rel_dns_name", "", "host."),
        ("iso_8601", "2024-2-29T10:00+01", "2023-02-29"),
        ("timezone", "Asia/Taipei", "asia/taipei"),
        ("cron_expression", "*/5 0-6 l jan-mar fri#2", "60 * * * *"),
        ("json_string", "[1]", "[1,]"),
        ("expiration", " 2001-01-01 ", "soon"),
    ] {
        let verdicts = [good, bad].map(|text| format::custom(&text.into(), &name.into()));
        assert_eq!(verdicts, [Some(true), Some(false)], "{name}");
    }
    assert_eq!(format::custom(&"m1.small".into(), &"nova.flavor".into()), None);
}
