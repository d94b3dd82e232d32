//! Heat's functions, conversions and attributes. Each expected value is what Heat 27 gives on creating the stack.

use expect_test::expect;
use serde_json::{Value, json};
use toscac::{Options, Source};

use crate::support::{check, compile, compile_files, compile_with};

/// Gives back its parameters, and takes its id from one.
const ECHO: &str = "\
heat_template_version: wallaby
parameters:
  s: {type: string, default: unset}
  l: {type: comma_delimited_list, default: unset}
outputs:
  s: {value: {get_param: s}}
  l: {value: {get_param: l}}
  OS::stack_id: {value: {list_join: ['-', [id, {get_param: s}]]}}
";
const SWITCH: &str = "parameters: {p: {type: boolean}}\nconditions: {wanted: {get_param: p}}";

fn template(sections: &str, output: &str) -> String {
    format!("heat_template_version: wallaby\n{sections}\noutputs:\n  o: {{value: {output}}}\n")
}

/// The value of an output, which must be the same whether `p` is bound at `compile` or at `resolve`.
#[track_caller]
fn value(sections: &str, output: &str, p: &str) -> Value {
    let files = [("main.yaml", &*template(sections, output)), ("echo.yaml", ECHO)];
    let bound = || Options::new().input("p", p);
    let early = compile_files(&files, bound()).clean().at("/outputs/o/value");
    let late = compile_files(&files, Options::new()).resolve(bound()).resolve(Options::new());
    assert_eq!(late.clean().at("/outputs/o/value"), early);
    early
}

#[test]
fn a_computed_list_of_arguments_is_no_list_of_one() {
    let output = "[{list_concat: {get_param: p}}, {list_concat: [{get_param: p}]}]";
    assert_eq!(value("parameters: {p: {type: json}}", output, "[[1], [2]]"), json!([[1, 2], [[1], [2]]]));
}

#[test]
fn a_two_argument_if_removes_an_argument_or_leaves_null() {
    for (output, expected) in [
        ("{list_join: ['-', {if: [wanted, [a]]}]}", json!("")),
        ("{str_split: ['-', a-b, {if: [wanted, 1]}]}", json!(["a", "b"])),
        ("{filter: [{if: [wanted, [a]]}, [a, b]]}", json!(["a", "b"])),
        ("{contains: [{if: [wanted, a]}, [null]]}", json!(true)),
        ("{repeat: {for_each: {x: [a]}, template: {if: [wanted, x]}}}", json!([null])),
        ("{yaql: {expression: $.data, data: {if: [wanted, 1]}}}", json!(null)),
    ] {
        assert_eq!(value(SWITCH, output, "false"), expected, "{output}");
    }
}

#[test]
fn a_parameter_may_name_a_condition_but_not_define_one_by_name() {
    let sections = "parameters: {p: {type: string}}\nconditions: {never: false}";
    assert_eq!(value(sections, "{if: [{not: {get_param: p}}, a, b]}", "never"), json!("a"));
    check(
        &template("parameters: {p: {type: string}}\nconditions: {c: {get_param: p}}", "{if: [c, a, b]}"),
        expect![[r#"
        main.yaml:3:17: error[type-mismatch]: a condition must be true or false, but this is a string
    "#]],
    );
}

#[test]
fn a_decided_or_still_evaluates_its_other_calls() {
    check(
        &template(SWITCH, "{if: [{or: [true, {get_param: q}]}, a, b]}"),
        expect![[r#"
        main.yaml:5:44: error[unknown-input]: no parameter is named `q`
          help: did you mean `p`?
    "#]],
    );
}

#[test]
fn json_text_is_read_only_once() {
    assert_eq!(value("parameters: {p: {type: json}}", "{get_param: p}", "\"1\""), json!("1"));
    let defaults = "parameters: {p: {type: json, default: '\"a\"'}, q: {type: json, default: 'null'}}";
    let open = compile(&template(defaults, "[{get_param: p}, {get_param: q}]"));
    assert_eq!(open.resolve(Options::new().defaults(true)).at("/outputs/o/value"), json!(["a", null]));
}

#[test]
fn a_given_null_leaves_the_default() {
    let text = template("parameters: {p: {type: string, default: a}}", "{get_param: p}");
    let options = Options::new().defaults(true).inputs(Source::memory("inputs.yaml", "p: null"));
    assert_eq!(compile_with(&text, options).at("/outputs/o/value"), json!("a"));
}

#[test]
fn a_number_cannot_meet_a_constraint_on_text() {
    check(
        &template("parameters: {p: {type: string, default: 123, constraints: [length: {min: 2}]}}", "1"),
        expect![[r#"
        main.yaml:2:41: error[type-mismatch]: the default of input `p`: expected a string, but found an integer, `123`
          help: put it in quotes, as its constraints test text
    "#]],
    );
}

#[test]
fn an_empty_default_that_is_not_taken_has_no_length_to_fail() {
    let sections = "parameters: {p: {type: comma_delimited_list, default: '', constraints: [length: {min: 1}]}}";
    let run = compile_with(&template(sections, "{get_param: p}"), Options::new().input("p", "a"));
    assert_eq!(run.clean().at("/outputs/o/value"), json!(["a"]));
}

#[test]
fn a_passed_null_is_empty_and_a_passed_list_is_split_again() {
    let sections = "parameters: {p: {type: string}}\n\
                    resources: {r: {type: echo.yaml, properties: {s: null, l: [{get_param: p}, null]}}}";
    assert_eq!(value(sections, "[{get_attr: [r, s]}, {get_attr: [r, l]}]", "a,b"), json!(["", ["a", "b", ""]]));
}

#[test]
fn a_group_answers_for_its_members() {
    let group = "\
parameters: {p: {type: number}}
resources:
  r:
    type: OS::Heat::ResourceGroup
    properties:
      count: {get_param: p}
      index_var: _n_
      removal_policies: [resource_list: [0]]
      resource_def: {type: echo.yaml, properties: {s: m_n_}}";
    let all = json!({"refs": ["id-m1"], "refs_map": {"1": "id-m1"}, "removed_rsrc_list": ["0"]});
    assert_eq!(value(group, "{get_attr: [r]}", "1"), all);
    assert_eq!(value(group, "{get_attr: [r, attributes, s]}", "2"), json!({"1": "m1", "2": "m2"}));
    assert_eq!(value(group, "{get_attr: [r, resource.2.s]}", "2"), json!("m2"));
    assert_eq!(value(group, "[{get_attr: [r, resource.2.s]}, {get_attr: [r, s]}]", "0"), json!([null, []]));
}

fn group(properties: &str) -> String {
    format!(
        "parameters: {{p: {{type: number}}}}\nresources: {{r: {{type: 'OS::Heat::ResourceGroup', properties: {{{properties}}}}}}}"
    )
}

#[test]
fn a_group_converts_its_properties_and_sorts_the_names_that_it_removes() {
    let sections = group(
        "count: {get_param: p}, index_var: 777, removal_policies: [resource_list: [9, 10, 0]], \
         resource_def: {type: echo.yaml, properties: {s: m777}}",
    );
    let output = "[{get_attr: [r, s]}, {get_attr: [r, removed_rsrc_list]}]";
    assert_eq!(value(&sections, output, "1"), json!([["m1"], ["0", "10", "9"]]));
}

#[test]
fn one_fault_in_a_group_is_one_error() {
    let faults = [
        "cuont: 3, resource_def: {type: 'OS::Heat::Value', properties: {value: 1}}",
        "count: 3, resource_def: {type: 'OS::Heat::Value', proprties: {value: 1}}",
        "count: 3, resource_def: {type: 'OS::Heat::Value', properties: [value]}",
        "count: 3, resource_def: {type: 5}",
        "count: 3, resource_def: {type: null}",
        "count: 3, resource_def: null",
    ];
    let reports = faults.map(|it| compile(&template(&group(it), "{get_attr: [r, resource.2.value]}")).diagnostics());
    expect![[r#"
        main.yaml:3:63: error[unknown-property]: resource `r`: `OS::Heat::ResourceGroup` has no property `cuont`
          help: did you mean `count`?
        main.yaml:3:113: error[unknown-property]: property `resource_def` of `r`: this map has no property `proprties`
          help: did you mean `properties`?
        main.yaml:3:125: error[type-mismatch]: property `resource_def` of `r`: expected a map, but found a list, `[value]`
        main.yaml:3:94: error[unknown-type]: no resource type is named `5`
          help: map it in the `resource_registry` of an environment (`-e`), or describe it with `--resource-types`
          via: main.yaml:3:13: nested in `r`
        main.yaml:3:73: error[missing-property]: property `resource_def` of `r`: a member needs the name of its `type`
        main.yaml:3:73: error[missing-property]: property `resource_def` of `r`: this map requires the property `type`
          help: Heat takes null for an empty value
    "#]].assert_eq(&reports.concat());
}

#[test]
fn a_misspelt_value_is_not_taken_for_null() {
    let sections = "resources: {v: {type: 'OS::Heat::Value', properties: {vaule: [a]}}}";
    check(
        &template(sections, "{contains: [a, {get_attr: [v, value]}]}"),
        expect![[r#"
        main.yaml:2:55: error[unknown-property]: resource `v`: `OS::Heat::Value` has no property `vaule`
          help: did you mean `value`?
    "#]],
    );
}

#[test]
fn a_known_part_is_folded_beside_an_unknown_one() {
    let sections = "\
parameters: {p: {type: string}}
resources: {v: {type: OS::Heat::Value, properties: {value: {map_merge: [{a: {get_param: p}}, {b: 1}]}}}}";
    assert_eq!(compile(&template(sections, "{get_attr: [v, value, b]}")).clean().at("/outputs/o/value"), json!(1));
}

#[test]
fn a_fault_points_into_the_arguments_even_beside_an_unknown() {
    let output = "[{list_join: [',', [{get_attr: [r, value]}, 80]]}, {map_merge: [{get_param: p}]}]";
    check(
        &template("parameters: {p: {type: number}}\nresources: {r: {type: OS::Heat::RandomString}}", output),
        expect![[r#"
            main.yaml:5:58: error[bad-argument]: `list_join` needs a string as an item, but `80` is an integer
              help: Heat does not join numbers or booleans: quote the item, or spell it with `str_replace`
            main.yaml:5:78: error[bad-argument]: `map_merge` needs a map as an item, not a number
        "#]],
    );
}
