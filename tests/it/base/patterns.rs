//! Patterns match as in Python.

use expect_test::expect;
use serde_json::json;

use crate::support::{check, compile};

#[test]
fn yaql_finds_a_longer_match_where_it_found_an_empty_one() {
    let run = compile(
        "\
heat_template_version: 2021-04-16
outputs:
  o:
    value: {yaql: {expression: \"regex('a*?').searchAll($.data)\", data: aé}}
",
    );
    assert_eq!(run.clean().at("/outputs/o/value"), json!(["", "a", "", ""]));
}

#[test]
fn only_heat_refuses_what_python_refuses() {
    check(
        "\
heat_template_version: 2021-04-16
parameters:
  name: {type: string, default: Web, constraints: [allowed_pattern: '^(?i)[a-z]+$']}
",
        expect![[r#"
            main.yaml:3:69: error[bad-pattern]: the pattern `^(?i)[a-z]+$` cannot be checked: flags such as `(?i)` must stand at the very start
        "#]],
    );
    compile(
        "\
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  inputs:
    name: {type: string, default: Web, constraints: [pattern: '^(?i)[a-z]{1,65535}$']}
  node_templates: {}
",
    )
    .clean();
}
