//! The constraints of 1.x and the validation clauses of 2.0.

use expect_test::expect;
use toscac::Options;

use crate::support::{check, compile_with};
use crate::tosca::{v1, v2};

#[test]
fn a_faulty_validation_clause_is_one_error_with_or_without_values() {
    check(
        &v2("\
data_types:
  Used: {derived_from: integer, validation: {$greater_than: [$value, ten]}}
  Unused: {derived_from: string, validation: {$length: [$value]}}
  Short: {derived_from: string, validation: {$equal: [$value]}}
node_types: {App: {properties: {a: {type: Used, default: 1}, b: {type: Used, default: 2}}}}
"),
        expect![[r#"
            main.yaml:3:70: error[bad-argument]: cannot compare an integer with a string, `ten`
            main.yaml:4:46: error[type-mismatch]: a condition must be true or false, but this is an integer
            main.yaml:5:54: error[bad-argument]: `equal` takes 2 arguments, but is given 1
        "#]],
    );
}

#[test]
fn a_bare_number_in_a_constraint_is_in_the_canonical_unit() {
    check(
        "\
tosca_definitions_version: tosca_simple_yaml_1_3
data_types:
  Disk: {properties: {size: {type: scalar-unit.size, default: 0 GB, constraints: [{greater_or_equal: 1}]}}}
",
        expect![[r#"
            main.yaml:3:63: error[constraint-violated]: property `size`: `0 GB` must be at least `1`
              note: main.yaml:3:83: the rule is here
            main.yaml:3:102: warning[bad-constraint]: a value of type `scalar-unit.size` cannot be compared with `1`
              help: write a value of that type
        "#]],
    );
}

#[test]
fn constraints_and_statuses_must_make_sense() {
    check(
        "\
tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Pool:
    properties:
      size: {type: integer, status: depreciated, constraints: [in_range: [9, 1], less_than: {most: 3}]}
      zones: {type: list, default: [east, moon], constraints: [valid_values: [east, west]]}
",
        expect![[r#"
            main.yaml:5:37: warning[unknown-keyname]: `depreciated` is no status
              help: did you mean `deprecated`?
            main.yaml:5:74: warning[bad-constraint]: no value lies in this range
              help: put the lower bound first
            main.yaml:5:93: error[bad-constraint]: a value of type `integer` cannot be compared with `{most: 3}`
              help: write a value of that type
            main.yaml:6:36: error[constraint-violated]: property `zones`: `[east, moon]` must have no other entries than `east`, `west`
              note: main.yaml:6:64: the rule is here
            main.yaml:6:78: warning[bad-constraint]: these `valid_values` are no lists, so they are taken as the valid entries of the list
              help: move the constraint into the `entry_schema`
        "#]],
    );
}

#[test]
fn the_rules_of_a_data_types_entries_outlast_a_refinement() {
    check(
        &v2("\
data_types: {Digits: {derived_from: list, entry_schema: {type: integer, validation: {$less_than: [$value, 10]}}}}
node_types: {Lock: {properties: {code: {type: Digits, entry_schema: integer, default: [1, 22]}}}}
"),
        expect![[r#"
            main.yaml:3:91: error[constraint-violated]: property `code`: `22` must be less than `10`
              note: main.yaml:2:85: the rule is here
        "#]],
    );
}

#[test]
fn refined_entries_keep_the_inherited_constraints() {
    check(
        &v1("\
data_types:
  Even: {derived_from: integer, constraints: [valid_values: [0, 2, 4]]}
node_types:
  Rack: {properties: {slots: {type: map, entry_schema: {type: integer, constraints: [greater_than: 0]}}}}
  Tall: {derived_from: Rack, properties: {slots: {type: map, entry_schema: Even}}}
topology_template:
  node_templates: {rack: {type: Tall, properties: {slots: {a: 0, b: 2, c: 3}}}}
"),
        expect![[r#"
            main.yaml:8:63: error[constraint-violated]: property `slots`: `0` must be greater than `0`
              note: main.yaml:5:86: the rule is here
            main.yaml:8:75: error[constraint-violated]: property `slots`: `3` must be one of `0`, `2`, `4`
              note: main.yaml:3:47: the rule is here
        "#]],
    );
}

#[test]
fn a_computed_bound_is_shown_unless_it_is_a_secret() {
    let text = v2("\
service_template:
  inputs:
    quota: {type: integer, default: 12}
    cores: {type: integer, default: 16, validation: {$and: [{$greater_than: [$value, 0]}, {$less_than: [$value, {$get_input: quota}]}]}}
  node_templates: {}
");
    compile_with(&text, Options::new().defaults(true)).check(expect![[r#"
        main.yaml:5:37: error[constraint-violated]: the default of input `cores`: `16` must be greater than `0` and be less than the value that the clause computes
          help: the clause computes `12`
          note: main.yaml:5:53: the rule is here
    "#]]);
    compile_with(&text, Options::new().defaults(true).secret("quota").reveal(true)).check(expect![[r#"
        main.yaml:5:37: error[constraint-violated]: the default of input `cores`: `16` must be greater than `0` and be less than the value that the clause computes
          note: main.yaml:5:53: the rule is here
    "#]]);
}
