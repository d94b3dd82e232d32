//! Data types, their schemas and their defaults.

use expect_test::expect;
use serde_json::json;

use crate::support::{check, compile};
use crate::tosca::{V1_3, check_lenient, strictly};

#[test]
fn data_types_keep_to_their_grammar() {
    check_lenient(
        "\
data_types:
  bytes: {derived_from: string}
  Nothing: {description: no parent and no property}
  ById: {derived_from: map, key_schema: integer, entry_schema: string}
  Release:
    properties:
      number: {type: version, default: 1.10}
      logo: {type: bytes, default: !!binary aGk=}
",
        expect![[r#"
            main.yaml:3:3: error[duplicate-name]: `bytes` is a built-in type, so this definition is never used
              help: give it another name
            main.yaml:4:3: error[missing-keyname]: a data type needs `derived_from` or at least one property
            main.yaml:5:41: error[type-mismatch]: the keys of a map must be strings
              help: name `string`, or a type derived from it
            main.yaml:8:40: error[type-mismatch]: a version is a string, but this is a float
              help: put it in quotes
            main.yaml:9:36: error[type-mismatch]: TOSCA 2.0 does not take `!!binary`
              help: write the value as a string
        "#]],
    );
}

#[test]
fn only_collections_have_entries() {
    check_lenient(
        "\
data_types: {Pair: {properties: {left: {type: string}}, entry_schema: string}}
node_types: {App: {properties: {pair: {type: Pair, key_schema: string}}}}
",
        expect![[r#"
            main.yaml:2:57: error[misplaced-keyname]: a type that derives from no list and no map has no use for `entry_schema`
              help: only a list or a map has entries
            main.yaml:3:52: error[misplaced-keyname]: a type that derives from no list and no map has no use for `key_schema`
              help: only a map has keys
        "#]],
    );
}

#[test]
fn a_null_default_is_none_and_only_warns() {
    strictly("node_types: {App: {properties: {tag: {type: string, default: null}, void: {type: nil, default: null}}}}")
        .check(expect![[r#"
            main.yaml:2:62: warning[type-mismatch]: a string cannot be null
              help: give a value, or leave the keyname out
        "#]]);
}

#[test]
fn a_bad_default_is_one_error_however_many_nodes_take_it() {
    check(
        "\
tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Pool:
    properties:
      size: {type: integer, default: 0, constraints: [in_range: [1, many]]}
      zone: {type: string, default: moon, constraints: [valid_values: [east, west]]}
topology_template:
  node_templates: {a: {type: Pool}, b: {type: Pool}}
",
        expect![[r#"
            main.yaml:5:69: error[bad-constraint]: a value of type `integer` cannot be compared with `many`
              help: write a value of that type
            main.yaml:6:37: error[constraint-violated]: property `zone`: `moon` must be one of `east`, `west`
              note: main.yaml:6:57: the rule is here
        "#]],
    );
}

#[test]
fn a_scalars_number_must_fit_its_data_type() {
    let text = |weight| {
        format!(
            "\
tosca_definitions_version: tosca_2_0
data_types:
  Positive: {{derived_from: integer, validation: {{$greater_than: [$value, 0]}}}}
  Mass: {{derived_from: scalar, data_type: Positive, units: {{g: 1}}, prefixes: {{'': 1, k: 1000}}}}
service_template:
  node_templates: {{}}
  outputs: {{weight: {{type: Mass, value: {weight}}}}}
"
        )
    };
    assert_eq!(compile(&text("2 kg")).clean().at("/outputs/weight/value"), json!({"$scalar": 2000, "unit": "g"}));
    check(
        &text("-2 kg"),
        expect![[r#"
        main.yaml:7:41: error[constraint-violated]: output `weight`: `-2` must be greater than `0`
          note: main.yaml:3:49: the rule is here
    "#]],
    );
}

#[test]
fn a_default_that_holds_itself_is_an_error() {
    check(
        &format!("{V1_3}data_types: {{Link: {{properties: {{next: {{type: Link, default: {{}}}}}}}}}}"),
        expect![[r#"
            main.yaml:2:62: error[value-cycle]: property `next`: the default of `next` holds itself, and would never end
        "#]],
    );
}
