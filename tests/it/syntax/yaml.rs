//! YAML is read as the reference of each language reads it.

use expect_test::{Expect, expect};
use serde_json::json;

use crate::support::{check, compile};

/// A Heat template whose only output has this value, from line 4 on.
fn hot(value: &str) -> String {
    format!("heat_template_version: 2021-04-16\noutputs:\n  o:\n    value:{value}\n# end\n")
}

/// Shows the first line of each diagnostic about each template.
fn check_each(templates: impl IntoIterator<Item = String>, expected: Expect) {
    let reports = String::from_iter(templates.into_iter().map(|text| compile(&text).diagnostics()));
    expected.assert_eq(&reports.split_inclusive('\n').filter(|line| !line.starts_with(' ')).collect::<String>());
}

#[test]
fn heat_reads_what_pyyaml_reads() {
    for (written, value) in [
        (" {1: a, yes: b, 1.0: c, 'yes': d, 0: e, <<: {off: f}}", json!({"1": "c", "yes": "d", "false": "e"})),
        (" !!omap [a: 1, b: 2]", json!([["a", 1], ["b", 2]])),
        (" !!pairs\n    - a: 1\n    - a: 2", json!([["a", 1], ["a", 2]])),
        (" [!!set {a, b}, !!binary aG k=, !!bool yEs, ! '12']", json!([["a", "b"], "hi", true, 12])),
        (" [?page, {?a: b}, c?d]", json!([{"page": null}, {"a": "b"}, "c?d"])),
        (" [\"a \u{85} b\", 'c \u{2028} d'] # e\u{2029}", json!(["a b", "c\u{2028}d"])),
        (" !<tag:yaml.org,2002:str> 12", json!("12")),
        ("\n      name: &zone west\n      *zone: 2", json!({"name": "west", "west": 2})),
        (" \"one\n\ttwo\r\n\t\r\nthree\"", json!("one two\nthree")),
        ("\n    |\n      text", json!("text\n")),
        (r#" ["é\ud83d\ude00", "\\ud83d", '\ud83d\ude00']"#, json!(["é😀", r"\ud83d", r"\ud83d\ude00"])),
    ] {
        assert_eq!(compile(&hot(written)).at("/outputs/o/value"), value, "{written}");
    }
}

#[test]
fn a_repair_leaves_text_that_only_looks_faulty_alone() {
    let written = "\n    - [x,\ny]\n    - |\n      [a:[b], -]#c\n\n      \"d\n    - it's [\n      'e\"#f\n    - [-]";
    let value = json!([["x", "y"], "[a:[b], -]#c\n\n\"d\n", "it's [ 'e\"#f", ["-"]]);
    assert_eq!(compile(&hot(written)).at("/outputs/o/value"), value);
}

#[test]
fn any_number_of_faults_is_repaired() {
    let run = compile(&hot(&format!(" [\n{}]", "-, {a:[b]}, \"c\nd\"#e\n,".repeat(2_000))));
    run.check(expect![[r#"
        main.yaml:5:1: warning[repaired-yaml]: this line inside brackets is not indented enough
          help: indent it further than the key that the brackets belong to
    "#]]);
    assert_eq!(run.at("/outputs/o/value/5999"), "c d");
}

#[test]
fn what_heats_client_refuses_is_reported() {
    let values = [
        " 'a'\n\t",
        " a\n\t# b",
        "\n    -\ta",
        " [&web.port 80, &a 1, &a 2]",
        " {query: ?page=1}",
        " {: a}",
        " {a\n      : b}",
        " one\u{2028}two",
        " !!omap [a]",
    ];
    let starts = ["{heat_template_version: rocky}", "\n  heat_template_version: rocky\n  outputs: {}"];
    check_each(
        values.map(hot).into_iter().chain(starts.map(String::from)),
        expect![[r#"
        main.yaml:5:1: warning[yaml-syntax]: Heat does not read a tab at the start of a line, or after a dash
        main.yaml:5:1: warning[yaml-syntax]: Heat does not read a tab at the start of a line, or after a dash
        main.yaml:5:6: warning[yaml-syntax]: Heat does not read a tab at the start of a line, or after a dash
        main.yaml:4:13: warning[yaml-syntax]: Heat does not read this anchor's name
        main.yaml:4:33: warning[yaml-syntax]: Heat does not read an anchor that is defined twice
        main.yaml:4:20: warning[yaml-syntax]: Heat does not read text that starts with `?` inside brackets
        main.yaml:4:13: warning[yaml-syntax]: Heat does not read a `:` without a key before it on its line
        main.yaml:5:7: warning[yaml-syntax]: Heat does not read a `:` without a key before it on its line
        main.yaml:4:15: error[yaml-syntax]: Heat takes this invisible character (U+0085, U+2028 or U+2029) for a line break
        main.yaml:4:20: error[yaml-syntax]: each item under this tag must be written out as one key with its value
        main.yaml:1:1: warning[yaml-syntax]: Heat's client takes a template that starts with `{` for JSON, which this is not
        main.yaml:2:3: warning[yaml-syntax]: Heat's client strips the indentation of a template's first line, which then does not line up with the others
    "#]],
    );
}

#[test]
fn tabs_and_starts_that_heats_client_reads_pass() {
    compile(&hot("\t[a,\tb,\n     \tc]\t# d")).clean();
    compile(&hot(" |\n      a\n      \tb")).clean();
    compile("\t\nheat_template_version: rocky\n\t\n").clean();
    compile("---\n{heat_template_version: rocky}").clean();
    compile("# a\n  heat_template_version: rocky\n  outputs: {}").clean();
}

#[test]
fn a_template_in_json_has_pythons_named_floats() {
    let run =
        compile(r#"{"heat_template_version": "rocky", "outputs": {"o": {"value": [NaN, -Infinity, "NaN", 1e3]}}}"#);
    assert_eq!(run.clean().at("/outputs/o/value"), json!([{"$float": "nan"}, {"$float": "-inf"}, "NaN", 1000.0]));
}

#[test]
fn tosca_keeps_to_yaml_1_2() {
    let tosca = |value: &str| {
        let head = "tosca_definitions_version: tosca_simple_yaml_1_3\ntopology_template:\n  node_templates: {}\n";
        format!("{head}  outputs:\n    o:\n      value: {value}\n")
    };
    let run = compile(&tosca("[?page, a\u{2028}b, &a.b 1, *a.b, !<tag:yaml.org,2002:str> 12]\n\t"));
    assert_eq!(run.clean().at("/outputs/o/value"), json!(["?page", "a\u{2028}b", 1, 1, "12"]));
    check(
        &tosca("!include settings.yaml"),
        expect![[r#"
        main.yaml:6:14: warning[yaml-syntax]: this tag means nothing in TOSCA
          help: remove it, or put text that starts with `!` in quotes
    "#]],
    );
}
