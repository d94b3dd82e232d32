use std::sync::Arc;

use expect_test::{Expect, expect};

use super::*;
use crate::base::limits::Limit;
use crate::base::source::Span;
use crate::base::value::Value;

fn document(text: &str) -> Document {
    parse(text, FileId::ENTRY, &Limits::default(), &mut Vec::new()).unwrap()
}

/// Like `Display`, with text in quotes.
fn shown(value: &Value) -> String {
    match value {
        Value::Str(text) => format!("{text:?}"),
        Value::List(list) => format!("[{}]", list.iter().map(shown).collect::<Vec<_>>().join(", ")),
        Value::Map(map) => {
            let entries: Vec<_> = map.iter().map(|(key, value)| format!("{}: {}", shown(key), shown(value))).collect();
            format!("{{{}}}", entries.join(", "))
        }
        _ => value.to_string(),
    }
}

/// Shows each file's value and all that was reported about it.
fn check(typing: Typing, files: &[&str], expected: Expect) {
    let mut report = String::new();
    for text in files {
        let mut found = Vec::new();
        if let Some(document) = parse(text, FileId::ENTRY, &Limits::default(), &mut found) {
            report += &format!("{}\n", shown(&document.root().to_value(typing)));
            found.extend(document.faults(typing));
        }
        for Diagnostic { span, code, severity, message, .. } in found {
            let message = message.as_str();
            report += &format!("{}:{}: {severity:?}[{}]: {message}\n", span.line, span.column, code.name());
        }
    }
    expected.assert_eq(&report);
}

fn excerpt(text: &str, span: Span) -> String {
    let from_line = text.split_inclusive('\n').skip(span.line as usize - 1).flat_map(str::chars);
    from_line.skip(span.column as usize - 1).take(span.len as usize).collect()
}

fn descendants(node: Node<'_>) -> Vec<Node<'_>> {
    let children = node.items().chain(node.entries().flat_map(|(key, value)| [key, value]));
    std::iter::once(node).chain(children.flat_map(descendants)).collect()
}

/// Shows the text under the span of each node below the root.
fn check_spans(text: &str, expected: Expect) {
    let document = document(text);
    let excerpts: Vec<_> = descendants(document.root())[1..].iter().map(|node| excerpt(text, node.span())).collect();
    expected.assert_eq(&format!("{excerpts:?}"));
}

const SCALARS: &[&str] = &[
    "[yes, Off, true, ~, null, '1', 2013-05-23, y]",
    "[0644, 0o17, 0x1F, 0b11, 089, 1_000, 22:22, 22:61, -0x1, +5, 9223372036854775808]",
    "[1e3, 1.0e+3, 1.0e3, 1., .5, -.5, 1.10, 1.2.3, 1:30.5, -.inf, .nan, -inf, .]",
];

#[test]
fn tosca_reads_the_core_schema() {
    check(
        Typing::Tosca,
        SCALARS,
        expect![[r#"
        ["yes", "Off", true, null, null, "1", "2013-05-23", "y"]
        [644, 15, 31, "0b11", 89, "1_000", "22:22", "22:61", "-0x1", 5, 9223372036854775808]
        [1000.0, 1000.0, 1000.0, 1.0, 0.5, -0.5, 1.1, "1.2.3", "1:30.5", -inf, NaN, "-inf", "."]
    "#]],
    );
}

#[test]
fn heat_reads_yaml_1_1() {
    check(
        Typing::Heat,
        SCALARS,
        expect![[r#"
        [true, false, true, null, null, "1", "2013-05-23", "y"]
        [420, "0o17", 31, 3, "089", 1000, 1342, "22:61", -1, 5, 9223372036854775808]
        ["1e3", 1000.0, "1.0e3", 1.0, 0.5, "-.5", 1.1, "1.2.3", 90.5, -inf, NaN, "-inf", "."]
    "#]],
    );
}

#[test]
fn integers_are_exact_in_every_base() {
    let overlong = format!("0x{}", "f".repeat(5_000));
    let files = [
        "[-0x10000000000000001, 0_2000000000000000000001, 1:0:0:0:0:0:0:0:0:0:0:1, !!int '18446744073709551617']",
        "[-9223372036854775808, 340282366920938463463374607431768211457]",
        "heat_template_version: {100000000000000000000: a, 1.0e+20: b}",
        &overlong,
    ];
    check(
        Typing::Heat,
        &files,
        expect![[r#"
            [-18446744073709551617, 18446744073709551617, 36279705600000000001, 18446744073709551617]
            [-9223372036854775808, 340282366920938463463374607431768211457]
            {"heat_template_version": {"100000000000000000000": "b"}}
            ?
            1:1: Error[yaml-syntax]: only a decimal integer can have more than 4300 digits
        "#]],
    );
}

#[test]
fn an_environment_is_yaml_even_if_it_is_written_as_json() {
    let mut found = Vec::new();
    let text = r#"{"a": [12e3, 1.5e+3, NaN, "\ud83d\ude00"]}"#;
    let document = parse_environment(text, FileId::ENTRY, &Limits::default(), &mut found).unwrap();
    assert_eq!(shown(&document.root().to_value(Typing::Heat)), r#"{"a": ["12e3", 1500.0, "NaN", "😀"]}"#);
    assert!(found.is_empty());
}

#[test]
fn heat_spells_keys_as_json_does() {
    check(
        Typing::Heat,
        &["{on: a, ~: b, 010: c, 1.50: d, 1.0e+16: e, .inf: f, '8': g}", "a: {{ b }}"],
        expect![[r#"
        {"true": "a", "null": "b", "8": "g", "1.5": "d", "1e+16": "e", "Infinity": "f"}
        {"a": ?}
        1:5: Error[wrong-shape]: a key cannot be a map
    "#]],
    );
}

#[test]
fn heat_reads_a_json_file_as_json() {
    let json = "\n {\n\t\"a\":1e3, \"b\": [\"\\ud83d\\ude00\", \"\\\\ud83d\", true]}";
    check(
        Typing::Heat,
        &[json, "{a: 1e3}"],
        expect![[r#"
        {"a": 1000.0, "b": ["😀", "\\ud83d", true]}
        {"a": "1e3"}
    "#]],
    );
    check_spans(
        json,
        expect![[
            r#"["\"a\"", "1e3", "\"b\"", "[\"\\ud83d\\ude00\", \"\\\\ud83d\", true]", "\"\\ud83d\\ude00\"", "\"\\\\ud83d\"", "true"]"#
        ]],
    );
}

#[test]
fn tags_force_a_type_or_stay_visible() {
    let text = "[!!str 1, !!int '2', !!float 3, !!bool 'true', !!null '', !!int x, !Ref y]";
    check(
        Typing::Heat,
        &[text],
        expect![[r#"
        ["1", 2, 3.0, true, null, "x", "y"]
        1:59: Error[yaml-syntax]: this value does not fit its tag `!!int`
        1:68: Error[yaml-syntax]: Heat does not read the tag `!Ref`
    "#]],
    );
    assert_eq!(document(text).root().items().next_back().unwrap().tag().unwrap(), "!Ref");
}

#[test]
fn only_a_heat_template_loses_its_last_line_break() {
    let files = [
        "heat_template_version: rocky\na: |\n  x\n\n",
        "a: |\n  x\n",
        "heat_template_version: rocky\na: |\n  x\n# end\n",
    ];
    check(
        Typing::Heat,
        &files,
        expect![[r#"
        {"heat_template_version": "rocky", "a": "x"}
        {"a": "x\n"}
        {"heat_template_version": "rocky", "a": "x\n"}
    "#]],
    );
}

#[test]
fn ways_of_saving_a_file_give_the_same_value() {
    let clean = document("a: |\n  x\n  y\nb: [é]\n").root().to_value(Typing::Tosca);
    for text in [
        "a: |\r\n  x\r\n  y\r\nb: [é]\r\n",
        "\u{feff}a: |\n  x\n  y\nb: [é]",
        "%YAML 1.2\n---\na: |\n  x\n  y\nb: [é]\n...\n",
        "---\n---\na: |\n  x\n  y\nb: [é]\n---\n# nothing\n",
    ] {
        assert_eq!(document(text).root().to_value(Typing::Tosca), clean, "{text:?}");
    }
    check(
        Typing::Tosca,
        &["", "# nothing\n", "a: >\n  x", "a: |\n  x\n  ", "a: 1\n---\nb: 2\n"],
        expect![[r#"
        null
        null
        {"a": "x"}
        {"a": "x\n"}
        3:1: Error[yaml-syntax]: a second document starts here
    "#]],
    );
}

#[test]
fn blanks_that_end_a_file_add_no_line_break() {
    check(
        Typing::Heat,
        &["a: |+\n  x\n  ", "a: |\n  x\n    ", "a: |\n  x\n    \n  ", "a: >+\n  x\n\n "],
        expect![[r#"
        {"a": "x\n"}
        {"a": "x\n  "}
        {"a": "x\n  \n"}
        {"a": "x\n\n"}
    "#]],
    );
}

#[test]
fn merged_entries_yield_to_written_ones() {
    let files = ["- &a {x: 1, y: 1}\n- &b {y: 2, z: 2}\n- {x: 3, <<: [*a, *b], '<<': 4}", "<<: 1"];
    check(
        Typing::Tosca,
        &files,
        expect![[r#"
        [{"x": 1, "y": 1}, {"y": 2, "z": 2}, {"y": 1, "z": 2, "x": 3, "<<": 4}]
        1:5: Error[yaml-syntax]: `<<` merges a map or a list of maps, but this is an integer
    "#]],
    );
    assert!(document(files[0]).duplicates.is_empty());
}

#[test]
fn the_last_of_two_equal_keys_wins() {
    let document = document("a: 1\n1: 2\n'a': 3\n'1': 4\n");
    assert_eq!(shown(&document.root().to_value(Typing::Tosca)), r#"{"a": 3, 1: 2, "1": 4}"#);
    let [(later, first, key)] = &document.duplicates[..] else { panic!("one key is repeated") };
    assert_eq!((later.line, first.line, key.as_str()), (3, 1, "a"));
}

#[test]
fn an_alias_shares_its_value() {
    let value = document("[&a [1], *a]").root().to_value(Typing::Heat);
    assert!(matches!(value.as_list(), Some([Value::List(first), Value::List(second)]) if Arc::ptr_eq(first, second)));
}

#[test]
fn aliases_and_nesting_are_bounded() {
    let levels =
        |count, item: fn(usize) -> String| (1..count).map(move |level| format!("- &a{level} {}\n", item(level - 1)));
    let file = |count, item| "- &a0 x\n".to_owned() + &levels(count, item).collect::<String>();
    let doubling = file(60, |below| format!("[*a{below}, *a{below}]"));
    let deepening = file(300, |below| format!("[*a{below}]"));
    let files = ["&a [*a]", &doubling, &deepening, &"- ".repeat(100_000), &"[".repeat(100_000)];
    check(
        Typing::Tosca,
        &files,
        expect![[r#"
        1:5: Error[yaml-syntax]: `*a` stands inside the value that it names
        22:15: Error[limit-exceeded]: the limit `alias-size` is exceeded: more than 67108864 bytes that YAML aliases add to all files
        201:10: Error[limit-exceeded]: the limit `depth` is exceeded: more than 200 levels of lists and maps in a file or a value
        1:401: Error[limit-exceeded]: the limit `depth` is exceeded: more than 200 levels of lists and maps in a file or a value
        1:256: Error[limit-exceeded]: the limit `depth` is exceeded: more than 200 levels of lists and maps in a file or a value
    "#]],
    );
}

#[test]
fn a_raised_depth_limit_needs_no_stack() {
    let mut limits = Limits::default();
    limits.set(Limit::Depth, 200_000);
    let document = parse(&"- ".repeat(100_000), FileId::ENTRY, &limits, &mut Vec::new()).unwrap();
    assert_eq!(document.path_at(1, 200_000).len(), 100_001);
}

#[test]
fn spans_end_at_the_last_character() {
    check_spans(
        "a: 'it''s' # c\nb: [1, {x: \"}\"} ] # c\nc: |\n  t\n\nd: &n !!str \"q\"  \n",
        expect![[
            r#"["a", "'it''s'", "b", "[1, {x: \"}\"} ]", "1", "{x: \"}\"}", "x", "\"}\"", "c", "|\n  t", "d", "&n !!str \"q\""]"#
        ]],
    );
    check_spans(
        "a:\n- - 1\n-\n- k:\n\nb:\n  c: # none\n# c\nd: [k: v]\n",
        expect![[
            r#"["a", "- - 1\n-\n- k:", "- 1", "1", "-", "k:", "k", "k", "b", "c:", "c", "c", "d", "[k: v]", "k: v", "k", "v"]"#
        ]],
    );
    check_spans(
        "名前: \"値\" # 注\r\n😀: [é, 'ß' ]\r\n",
        expect![[r#"["名前", "\"値\"", "😀", "[é, 'ß' ]", "é", "'ß'"]"#]],
    );
}

#[test]
fn what_libyaml_accepts_is_repaired_with_a_warning() {
    let files = ["a: [x,\ny,\nz]\nb: [\n  \"x\"\n]\n", "a:\n  b: \"x\n  y\n\nz\"\n", "a: [-, [b]]\nc: \"x\"#c\n"];
    check(
        Typing::Tosca,
        &files,
        expect![[r#"
        {"a": ["x", "y", "z"], "b": ["x"]}
        2:1: Warning[repaired-yaml]: this line inside brackets is not indented enough
        6:1: Warning[repaired-yaml]: this line inside brackets is not indented enough
        {"a": {"b": "x y\nz"}}
        2:6: Warning[repaired-yaml]: the later lines of this quoted text are not indented enough
        {"a": ["-", ["b"]], "c": "x"}
        1:5: Warning[repaired-yaml]: a lone `-` inside brackets needs quotes
        2:7: Warning[repaired-yaml]: a comment needs a space before its `#`
    "#]],
    );
    check_spans(
        "é: [x,\n-, \"y\nz\", w]\nb: c\n",
        expect![[r#"["é", "[x,\n-, \"y\nz\", w]", "x", "-", "\"y\nz\"", "w", "b", "c"]"#]],
    );
}

#[test]
fn a_bracket_may_follow_a_colon_and_a_tab_may_indent_inside_brackets() {
    check(
        Typing::Heat,
        &["a: {b:[c], d:{e:[f]}}\n", "a: [b:[c]]\n", "a:\n  b: [c,\n\td,\n\t\te]\n"],
        expect![[r#"
            {"a": {"b": ["c"], "d": {"e": ["f"]}}}
            1:6: Warning[repaired-yaml]: a key needs a space after its `:`
            {"a": [{"b": ["c"]}]}
            1:6: Warning[repaired-yaml]: a key needs a space after its `:`
            {"a": {"b": ["c", "d", "e"]}}
            3:2: Warning[repaired-yaml]: this line inside brackets is indented with a tab
        "#]],
    );
}

#[test]
fn a_repair_hides_neither_an_open_bracket_nor_a_later_error() {
    check(
        Typing::Tosca,
        &["a: [x,\nb: c\nd: e\n", "a: \"x\nb: \"y\"\n", "a: [x,\ny]\nb: c: d\n"],
        expect![[r#"
        2:1: Error[yaml-syntax]: a bracket is still open at this line
        1:4: Error[yaml-syntax]: this quote is not closed before the indentation ends
        3:5: Error[yaml-syntax]: a key cannot end here
    "#]],
    );
}

#[test]
fn a_sign_that_starts_something_else_is_named() {
    check(
        Typing::Tosca,
        &["a: ? b\n", "a: !b!c d\n", "% a\n", "a: b\n\u{feff}c: d\n"],
        expect![[r#"
        1:4: Error[yaml-syntax]: text cannot start with `? `
        1:4: Error[yaml-syntax]: this tag is not declared
        1:2: Error[yaml-syntax]: a line cannot start with `%`
        2:1: Error[yaml-syntax]: a byte-order mark stands inside the file
    "#]],
    );
}

#[test]
fn tabs_are_named() {
    let files = [
        "a:\n\tb: 1\n",
        "a:\n  b: 1\n\n\tc: 2\n",
        "a: |\n\tx\n",
        "a:\n\t- b\n",
        "a: [b\nc:\n\td: e\n",
        "a:\tb\t# fine\n\t\n",
    ];
    check(
        Typing::Tosca,
        &files,
        expect![[r#"
            2:1: Error[yaml-syntax]: a tab is used as indentation
            4:1: Error[yaml-syntax]: a tab is used as indentation
            2:1: Error[yaml-syntax]: a tab is used as indentation
            2:1: Error[yaml-syntax]: a tab is used as indentation
            2:2: Error[yaml-syntax]: a bracket is still open at this key
            {"a": "b"}
        "#]],
    );
}

#[test]
fn no_break_spaces_are_named() {
    let files = [
        "a:\n~~b: 1\n",
        "a:\n  b: 1\n ~c: 2\n",
        "a:~1\nb: 2\n",
        "a: 1\nb:~2\nc: 3\n",
        "a:\n  -~b\n",
        "a: 1~\n",
        "a: Note:~b~c\nd: |\n  ~e\n",
    ];
    let files = files.map(|text| text.replace('~', "\u{a0}"));
    check(
        Typing::Tosca,
        &files.each_ref().map(String::as_str),
        expect![[r#"
        2:1: Error[yaml-syntax]: a no-break space (U+00A0) is used as indentation
        3:2: Error[yaml-syntax]: a no-break space (U+00A0) is used as indentation
        1:3: Error[yaml-syntax]: a no-break space (U+00A0) is used after a key's colon
        2:3: Error[yaml-syntax]: a no-break space (U+00A0) is used after a key's colon
        2:4: Error[yaml-syntax]: a no-break space (U+00A0) is used after a dash
        {"a": "1\u{a0}"}
        1:4: Warning[suspicious-character]: a no-break space at one end is part of this text
        {"a": "Note:\u{a0}b\u{a0}c", "d": "\u{a0}e\n"}
    "#]],
    );
}

#[test]
fn curly_quotes_are_named() {
    check(
        Typing::Tosca,
        &["a: “it’s”\n", "a: “b: c”\n", "a: “Up” means “running”\n"],
        expect![[r#"
        {"a": "“it’s”"}
        1:4: Warning[suspicious-character]: curly quotes do not quote in YAML, so they are part of this text
        1:4: Error[yaml-syntax]: curly quotes do not quote in YAML
        {"a": "“Up” means “running”"}
    "#]],
    );
}

#[test]
fn control_characters_are_named() {
    check(
        Typing::Tosca,
        &["a: 1\r\né: \u{1b}[0m", "PK\0\0"],
        expect![[r#"
        2:4: Error[yaml-syntax]: the control character U+001B cannot stand in YAML
        1:3: Error[yaml-syntax]: the control character U+0000 cannot stand in YAML
    "#]],
    );
}

#[test]
fn common_slips_get_plain_words() {
    let files = ["a: 1\nb\nc: 2\n", "a:\n    b: 1\n  c: 2\n", "a: \"\\d\"", "a: *b", "a: 'b", "a: %b%", "a: [b, c"];
    check(
        Typing::Tosca,
        &files,
        expect![[r#"
        2:1: Error[yaml-syntax]: this key lacks its `: `
        3:3: Error[yaml-syntax]: a key was expected here
        1:4: Error[yaml-syntax]: this text has an unknown `\` escape
        1:4: Error[yaml-syntax]: this alias names no anchor above it
        1:4: Error[yaml-syntax]: this quote is never closed
        1:4: Error[yaml-syntax]: text cannot start with this character
        2:1: Error[yaml-syntax]: a `,` or `]` was expected here
    "#]],
    );
}

#[test]
fn a_node_is_found_by_its_span_and_by_a_place() {
    let text = "a:\n  b: [1, 22]\n  c:\nd: 3\n";
    let document = document(text);
    for node in descendants(document.root()) {
        assert_eq!(document.node_at(node.span()).map(Node::span), Some(node.span()));
    }
    let path = |line, column| document.path_at(line, column).iter().map(|node| format!("{node:?}")).collect::<Vec<_>>();
    expect![[r#"
        a map at 1:1 > a map at 2:3 > a list at 2:6 > an integer at 2:10
        a map at 1:1 > a map at 2:3 > a string at 3:3
        a map at 1:1 > a map at 2:3 > null at 3:3
    "#]]
    .assert_eq(&[path(2, 11), path(3, 3), path(3, 6)].map(|path| path.join(" > ") + "\n").concat());
}

#[test]
fn a_place_inside_a_scalar_is_exact_in_every_style() {
    for text in [
        "k: é one\n  two MARK end",
        "k: &a 'it''s\n\n  MARK'",
        "k: \"\\\"\\u00e9\\n\\x20\\\n  \\ MARK\"",
        "k: |2 # MARK\r\n    one\r\n\r\n  MARK\r\n",
        "k: !!str >-\n  one\n  two\n\n    MARK\n",
    ] {
        let document = document(text);
        let node = document.root().get("k").unwrap();
        let offset = node.text().unwrap().split("MARK").next().unwrap().chars().count();
        let span = node.span_within(offset, 4, text);
        assert_eq!((excerpt(text, span).as_str(), span.line as usize), ("MARK", text.lines().count()), "{text:?}");
    }
}

#[test]
fn any_text_gives_a_tree_in_order_or_one_error() {
    let pieces: Vec<_> = "a|é|: |:|- |-|? |\n|\n|\r\n|  | |\t|[|]|{|}|,|\"|'|#|&x |*x|!t |<<|>|---|...|\\|%é|\u{a0}|“"
        .split('|')
        .collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..5_000 {
        let text: String = (0..random.usize(..14)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let mut found = Vec::new();
        let Some(document) = parse(&text, FileId::ENTRY, &Limits::default(), &mut found) else {
            assert_eq!(found.len(), 1, "{text:?}");
            continue;
        };
        assert!(document.records.is_sorted_by_key(|record| (record.line, record.column)), "{text:?}");
        for node in descendants(document.root()) {
            assert!(node.span_within(1, 1, &text) >= Span { len: 0, ..node.span() }, "{text:?}");
        }
    }
}
