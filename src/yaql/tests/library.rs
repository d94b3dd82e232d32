//! The language and its library on known data. Each outcome is the one that yaql 3.2 gives, or for `format`, Python.

use super::check;

#[test]
fn literals_and_operators_bind_as_in_yaql() {
    check(
        r#"
        [word, 'a\x41\101\q', `a\n`, 1.50, true, null] --> ["word", "aAA\\q", "a\\n", 1.5, true, null]
        {1 => a, true => b, 2.5 => c} --> {"1": "b", "2.5": "c"}
        1 + 2 * 3 - 4 --> 3
        -[1, 2][0] --> -1
        not 1 = 2 --> true
        1 = not 0 and 5 --> 5
        [0 or '', 1 and [], null or a] --> ["", [], "a"]
        [$.data.nothing?.a, $missing, $.data.conf[x, 5], $.data.numbers[-1]] --> [null, null, 5, 5]
        $.data.hosts.name --> ["x", "y", "z"]
        "#,
    );
}

#[test]
fn numbers_behave_as_in_python() {
    check(
        r#"
        [-7 / 2, 7 mod -3, -7.5 mod 2, 1 / 4.0] --> [-4, -2, 0.5, 0.25]
        [1 = 1.0, [1] = [true], null = false, null < -1] --> [true, true, false, true]
        [round(2.5), round(2.675, 2), round(-25, -1)] --> [2.0, 2.67, -20]
        [pow(2, -1), pow(3, 4, -5), pow(3, -1, 7)] --> [0.5, -4, 5]
        [int(' 1_0 '), int(-1.9), float('1e3'), int(null)] --> [10, -1, 1000.0, 0]
        [shiftBitsRight(-9, 1), bitwiseXor(6, 3), hex(-255)] --> [-5, 5, "-0xff"]
        [max(a, b), [1, null].min(), sign(-0.5), abs(-2)] --> ["b", null, -1, 2]
        "#,
    );
}

#[test]
fn tuples_and_lists_differ() {
    check(
        r#"
        'a,b'.split(',') = [a, b] --> false
        'a,b'.split(',').toList() = [a, b] --> true
        [isList([a] + [b]), isList(a.split() + [b])] --> [true, false]
        [str([1]), str(a.split()), str({a => [null, true]}), str(null)]
            --> ["(1,)", "['a']", "{'a': (None, True)}", "null"]
        "#,
    );
}

#[test]
fn a_lazy_sequence_is_read_once_and_only_as_needed() {
    check(
        r"
        let(s => range(4)) -> [$s.first(), $s.first(), $s.toList(), $s.len()] --> [0, 1, [2, 3], 0]
        let(s => range(2).memorize()) -> [$s.first(), $s.first(), $s.len()] --> [0, 0, 2]
        let(s => range(5)) -> $s.zip($s) --> [[0, 1], [2, 3]]
        [1, 0].select(1 / $).first() --> 1
        [1].orderBy(1 / 0) --> [1]
        bool([].select($)) --> true
        list(range(2), [2]) --> [0, 1, [2]]
        range(3).unpack() -> [$1, $2] --> [1, 2]
        ",
    );
}

#[test]
fn queries_filter_fold_and_generate() {
    check(
        r#"
        $.data.numbers.where($ > 1).select($ * 2) --> [6, 8, 10]
        [[1, 2], a].selectMany($) --> [1, 2, "a"]
        [$.data.numbers.takeWhile($ > 2), $.data.numbers.skipWhile($ > 2)] --> [[3], [1, 4, 1, 5]]
        [1, 2].zipLongest([a], default => 0) --> [[1, "a"], [2, 0]]
        [1, 2].join([2, 3], $1 = $2, [$1, $2]) --> [[2, 2]]
        [enumerate([a], 1), [0].any(), [0].all(), [].first(7), range(3).last()] --> [[[1, "a"]], true, false, 7, 2]
        [$.data.numbers.lastIndexOf(1), $.data.numbers.indexWhere($ > 9)] --> [3, -1]
        [$.data.numbers.sum(), [1, 2].accumulate($1 + $2, 10), [].reduce($1, 0)] --> [14, [10, 11, 13], 0]
        [range(5, 0, -2), sequence(3, 2).take(2), [1, 2].cycle().take(3), a.repeat(2)]
            --> [[5, 3, 1], [3, 5], [1, 2, 1], ["a", "a"]]
        generate(0, true, ($ + 1) mod 3, decycle => true) --> [0, 1, 2]
        generateMany(1, [$ * 2, $ * 2 + 1].where($ < 8), depthFirst => true) --> [1, 2, 4, 5, 3, 6, 7]
        "#,
    );
}

#[test]
fn sequences_are_cut_and_edited() {
    check(
        r#"
        [[1, [2]], ab].flatten() --> [1, 2, "ab"]
        [$.data.numbers.slice(3), $.data.numbers.splitAt(-1)] --> [[[3, 1, 4], [1, 5]], [[3, 1, 4, 1], [5]]]
        [$.data.numbers.splitWhere($ = 1), $.data.numbers.sliceWhere($ > 3)]
            --> [[[3], [4], [5]], [[3, 1], [4], [1], [5]]]
        [$.data.numbers.delete(1, 2), $.data.numbers.replace(1, x, -1)] --> [[3, 1, 5], [3, "x"]]
        [[1, 2].insert(-1, x), range(2).insert(-1, x), [1].insertMany(9, [x, y])]
            --> [[1, "x", 2], [0, 1], [1, "x", "y"]]
        [[1, 2].reverse(), [1] * 2, [1].append(2).skip(1), range(0).defaultIfEmpty([1])] --> [[2, 1], [1, 1], [2], [1]]
        "#,
    );
}

#[test]
fn sorting_is_stable_and_groups_keep_their_order() {
    check(
        r#"
        $.data.hosts.orderByDescending($.zone).name --> ["x", "z", "y"]
        $.data.hosts.orderBy($.zone).thenByDescending($.cpus).name --> ["y", "z", "x"]
        $.data.hosts.groupBy($.zone, $.cpus) --> [["b", [1, 3]], ["a", [2]]]
        $.data.hosts.groupBy($.zone, , $.len()) --> [["b", 2], ["a", 1]]
        $.data.hosts.groupBy($.zone, $.cpus, [$[0], $[1].sum()]) --> [["b", 4], ["a", 2]]
        "#,
    );
}

#[test]
fn maps_and_sets_combine() {
    check(
        r#"
        [dict([[a, 1], bc]), [1].toDict($, $ * 2), $.data.conf.delete(b).set(c => 3)]
            --> [{"a": 1, "b": "c"}, {"1": 2}, {"a": 1, "c": 3}]
        [$.data.conf.get(q, default => 0), $.data.conf.containsValue([1, 2]), a in $.data.conf.keys()]
            --> [0, true, true]
        $.data.conf.mergeWith({a => null, b => [2, 3]}) --> {"a": null, "b": [1, 2, 3]}
        $.data.conf.mergeWith({a => 2, b => [2]}, $1 + $2, $1 + $2) --> {"a": 3, "b": [1, 2, 2]}
        {a => {b => 1}}.mergeWith({a => {c => 1}}, maxLevels => 1) --> {"a": {"c": 1}}
        [1, true, 1.0, {a => 1, b => 2}, {b => 2, a => 1}].distinct() --> [1, {"a": 1, "b": 2}]
        [set(1, 2) - set(2), set(1).add(2), set(1, 2).symmetricDifference(set(2, 3))] --> [[1], [1, 2], [1, 3]]
        [set(1) < set(1, 2), set(1) >= set(2), $.data.conf.keys() = set(b, a)] --> [true, false, true]
        "#,
    );
}

#[test]
fn strings_count_characters() {
    check(
        r#"
        [' a  b c '.split(null, 1), 'a:b:c'.rightSplit(separator => ':', maxSplits => 1)]
            --> [["a", "b c "], ["a:b", "c"]]
        [héllo.substring(-4, 2).len(), héllo.indexOf(l), hello.lastIndexOf(l, 0, 3)] --> [2, 2, 2]
        [xax.trim(x), ' '.norm(), ' '.isEmpty(trim => false), ab.startsWith(x, a)] --> ["a", null, false, true]
        [ab.replace('', '-'), ab.replace({a => b, b => 1}), [1, null].join('-'), a * 2]
            --> ["-a-b-", "11", "1-null", "aa"]
        characters(octdigits => true).len() --> 8
        "#,
    );
}

#[test]
fn format_follows_python() {
    check(
        r#"
        '{0}-{n}-{0[0]} {{}}'.format([a], n => true) --> "('a',)-True-a {}"
        '{:*^5}|{:{}}|{!r}'.format(a, b, 3, c) --> "**a**|b  |'c'"
        '{:05d} {:#X} {:010,} {:+.2f} {:.3} {:g}'.format(-42, 255, 1234, 2.675, 100.0, 0.5)
            --> "-0042 0XFF 00,001,234 +2.67 1e+02 0.5"
        '{:x>4X}'.format(255) --> "xxFF"
        "#,
    );
}

#[test]
fn regular_expressions_follow_python() {
    check(
        r#"
        regex('a(b)?(c)').search(éac, [$2.value, $3.start]) --> [null, 2]
        [regex('\d*').searchAll(a12b), regex('(,)|;').split('a,b;c')]
            --> [["", "12", "", ""], ["a", ",", "b", null, "c"]]
        regex('(?P<n>a)(b)?').replace(aa, `<\g<n>\2>`, 1) --> "<a>a"
        a12b3.replaceBy(regex('\d+'), str(int($.value) * 2)) --> "a24b6"
        [regex(A, ignoreCase => true).matches(a), 'a\n' =~ 'a$', escapeRegex('a.b_')] --> [true, true, "a\\.b_"]
        "#,
    );
}

#[test]
fn branches_run_only_when_taken() {
    check(
        r#"
        [switch(0 => 1 / 0, a => 2), switch(false => 1), coalesce(null, 0, 1 / 0)] --> [2, null, 0]
        [selectCase(0, 1), selectAllCases(1, 0, 1), examine(1, 0), 9.switchCase(a, b)]
            --> [1, [0, 2], [true, false], "b"]
        "#,
    );
}

#[test]
fn contexts_bind_variables_and_functions() {
    check(
        r#"
        let(a => 1) -> let(7, b => $a + 1) -> [$, $a, $b] --> [7, 1, 2]
        [1, 2].unpack(a, b) -> with($a + $b) -> $.assert($ = 3) --> 3
        def(fact_of, switch($ < 2 => 1, true => $ * factOf($ - 1))) -> factOf(5) --> 120
        call(split, [], {separator => b}, abc) --> ["a", "c"]
        "#,
    );
}

#[test]
fn datetimes_and_timespans_compute_and_print() {
    check(
        r#"
        str(datetime(2020, 2, 28, offset => timespan(hours => -5)) + timespan(2, 1)) --> "2020-03-01 01:00:00-05:00"
        [str(timespan(-1, seconds => 1) / 2), (datetime(2021, 1, 1) - datetime(0)).days]
            --> ["-1 day, 12:00:00.500000", 18628.0]
        datetime('2020-01-02T03:04:05.6Z').replace(day => 9).format('%a %j %f %Z') --> "Thu 009 600000 UTC"
        [datetime('29.8.2015').month, datetime('1/2/20').year, datetime('1 PM', '%I %p').hour] --> [8, 2020, 13]
        datetime(2020, 1, 2, 3).date --> "2020-01-02T00:00:00.000000"
        "#,
    );
}
