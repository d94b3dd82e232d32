//! Faults that only later inputs bring about are found by `resolve` as by `compile`, and by neither if they are spared.

use expect_test::expect;
use toscac::Options;

use crate::support::{compile, compile_files, compile_with};

/// Whether the template compiles with these inputs. It must not matter when they are bound.
#[track_caller]
fn passes(template: &str, inputs: &[(&str, &str)]) -> bool {
    let bind =
        |inputs: &[(&str, &str)]| inputs.iter().fold(Options::new(), |it, (name, value)| it.input(*name, *value));
    let at_once = compile_with(template, bind(inputs)).0.ir().is_some();
    assert_eq!(compile(template).resolve(Options::new()).resolve(bind(inputs)).0.ir().is_some(), at_once);
    at_once
}

#[test]
fn an_entry_that_is_overridden_may_still_fail() {
    let template = "\
heat_template_version: wallaby
parameters: {address: {type: string}, wanted: {type: boolean}}
outputs:
  port:
    condition: {get_param: wanted}
    value: {map_merge: [{port: {str_split: [':', {get_param: address}, 1]}}, {port: '443'}]}
";
    assert!(passes(template, &[("address", "db:5432"), ("wanted", "true")]));
    assert!(!passes(template, &[("address", "db"), ("wanted", "true")]));
    assert!(passes(template, &[("address", "db"), ("wanted", "false")]));
}

#[test]
fn a_fault_behind_an_open_operand_counts_once_it_is_reached() {
    let template = "\
tosca_definitions_version: tosca_2_0
service_template:
  inputs: {spared: {type: boolean}}
  node_templates: {}
  outputs:
    o: {value: {$or: [{$get_input: spared}, {$equal: [{$quotient: [1, 0]}, 1]}, true]}}
";
    compile(template).check(expect![[r#"
        main.yaml:6:71: warning[bad-argument]: `quotient` cannot divide by zero
          note: main.yaml:6:36: only a warning while this condition is undecided
    "#]]);
    assert!(passes(template, &[("spared", "true")]));
    assert!(!passes(template, &[("spared", "false")]));
}

#[test]
fn a_fault_that_may_be_spared_leaves_a_later_operand_to_decide_whenever_it_is_found() {
    let template = "\
tosca_definitions_version: tosca_2_0
service_template:
  inputs: {reached: {type: boolean}, divisor: {type: integer}}
  node_templates: {}
  outputs:
    o: {value: {$and: [{$get_input: reached}, {$equal: [{$quotient: [1, {$get_input: divisor}]}, 1]}, false]}}
";
    let zero = || Options::new().input("divisor", "0");
    for run in [compile_with(template, zero()), compile(template).resolve(zero())] {
        assert_eq!(run.at("/outputs/o/value"), false);
        assert!(run.resolve(Options::new().input("reached", "true")).0.ir().is_none());
        assert!(run.resolve(Options::new().input("reached", "false")).0.ir().is_some());
    }
}

#[test]
fn an_operand_before_a_decisive_one_may_still_fail() {
    let template = "\
tosca_definitions_version: tosca_2_0
service_template:
  inputs: {divisor: {type: integer}}
  node_templates: {}
  outputs:
    o: {value: {$and: [{$equal: [{$remainder: [4, {$get_input: divisor}]}, 0]}, false]}}
";
    assert_eq!(compile(template).clean().at("/outputs/o/value"), false);
    assert!(passes(template, &[("divisor", "2")]));
    assert!(!passes(template, &[("divisor", "0")]));
}

#[test]
fn what_a_named_condition_drops_counts_for_each_use_that_is_reached() {
    let template = "\
heat_template_version: wallaby
parameters: {zones: {type: json}, first: {type: boolean}, second: {type: boolean}}
conditions:
  anywhere: {or: [{yaql: {expression: '$.data.first() = 1', data: {get_param: zones}}}, true]}
  placed: {not: anywhere}
outputs:
  one: {value: {if: [{get_param: first}, {if: [anywhere, a, b]}, c]}}
  other: {value: {if: [{get_param: second}, c, {if: [placed, a, b]}]}}
";
    let with = |zones, first, second| passes(template, &[("zones", zones), ("first", first), ("second", second)]);
    assert!(with("[1]", "true", "false"));
    assert!(with("[]", "false", "true"));
    assert!(!with("[]", "true", "true"));
    assert!(!with("[]", "false", "false"));
}

#[test]
fn a_named_condition_whose_result_is_dropped_may_still_fail() {
    let template = "\
heat_template_version: wallaby
parameters: {zones: {type: json}}
conditions:
  first: {yaql: {expression: '$.data.first() = 1', data: {get_param: zones}}}
  some: {equals: [get_param: zones, []]}
outputs:
  one: {value: {if: [or: [first, true], a, b]}}
";
    assert!(passes(template, &[("zones", "[1]")]));
    assert!(!passes(template, &[("zones", "[]")]));
    assert_eq!(compile(&template.replace("[first,", "[some,")).clean().ir().get("dropped"), None);
}

#[test]
fn a_quantity_knows_its_units_only_where_a_type_tells_them() {
    let template = "\
tosca_definitions_version: tosca_2_0
data_types:
  Size: {derived_from: scalar, data_type: integer, units: {B: 1}, prefixes: {'': 1, k: 1000}}
node_types:
  Disk: {properties: {size: {type: Size}, parts: {type: list}}}
service_template:
  inputs: {part: {type: integer}}
  node_templates:
    disk: {type: Disk, properties: {size: 2 kB, parts: [$get_property: [SELF, size]]}}
  outputs:
    large: {value: {$greater_than: [$get_property: [disk, parts, $get_input: part], 1 kB]}}
";
    assert!(!passes(template, &[("part", "0")]));
    assert!(passes(&template.replace("list", "list, entry_schema: Size"), &[("part", "0")]));
    assert!(passes(&template.replace("1 kB", "$get_property: [disk, size]"), &[("part", "0")]));
    compile_with(template, Options::new().input("part", "0")).check(expect![[r#"
        main.yaml:5:57: warning[missing-keyname]: this list has no `entry_schema`, so its entries are not checked
          help: add `entry_schema`
        main.yaml:11:85: error[bad-argument]: cannot compare a number with a unit, `2000 B` with a string, `1 kB`
          help: only a declared type tells its units, such as a list's `entry_schema`
          note: <command line>:1:1: it reads the value that is given here
    "#]]);
}

#[test]
fn an_instance_that_was_read_must_come_to_be() {
    let template = "\
tosca_definitions_version: tosca_2_0
node_types:
  Site: {properties: {name: {type: string}, copies: {type: integer}}}
service_template:
  inputs: {copies: {type: integer}, spared: {type: boolean}}
  node_templates:
    site: {type: Site, count: {$get_input: copies}, properties: {name: shop, copies: {$get_input: copies}}}
  outputs:
    second: {value: {$get_property: [site, 1, name]}}
";
    assert_eq!(compile(template).clean().at("/outputs/second/value"), "shop");
    let by_self = template.replace("count: {$get_input: copies}", "count: {$get_property: [SELF, copies]}");
    let lookup = "{$get_property: [site, 1, name]}";
    let guarded = template.replace(lookup, &format!("{{$or: [$get_input: spared, $equal: [{lookup}, shop]]}}"));
    for template in [template, &by_self, &guarded] {
        assert!(passes(template, &[("copies", "2"), ("spared", "false")]));
        assert!(!passes(template, &[("copies", "1"), ("spared", "false")]));
    }
    assert!(passes(&guarded, &[("copies", "1"), ("spared", "true")]));
}

#[test]
fn what_a_reference_asserts_is_folded_when_it_is_written() {
    let run = compile(
        "\
heat_template_version: wallaby
parameters: {wanted: {type: boolean}}
resources:
  maybe: {type: OS::Heat::Value, condition: {get_param: wanted}, properties: {value: a}}
  reader: {type: OS::Heat::Value, condition: {equals: [a, a]}, properties: {value: {get_attr: [maybe, value]}}}
",
    );
    assert_eq!(run.at("/assertions/0/test/args/0/$call"), "get_input");
    assert_eq!(run.resolve(Options::new()).json(), run.json());
}

#[test]
fn a_flag_cannot_replace_what_an_environment_binds() {
    let files = [
        ("main.yaml", "heat_template_version: wallaby\nparameters: {size: {type: number}}\n"),
        ("env.yaml", "parameters: {size: 1}\n"),
    ];
    let with = |size| compile_files(&files, Options::new().environment("env.yaml").input("size", size));
    with("1").clean();
    with("2").check(expect![[r#"
        <command line>:1:1: error[input-already-bound]: input `size` already has another value
          help: Heat lets an environment's `parameters` win: move it to `parameter_defaults`, or override it in a later environment
          note: env.yaml:1:20: the environment gives it here
    "#]]);
}

#[test]
fn a_fault_shows_where_the_value_was_given() {
    let files = [
        (
            "main.yaml",
            "heat_template_version: wallaby\nparameters: {address: {type: string}}\n\
             resources: {db: {type: child.yaml, properties: {at: {get_param: address}}}}\n",
        ),
        (
            "child.yaml",
            "heat_template_version: wallaby\nparameters: {at: {type: string}}\n\
             resources: {port: {type: OS::Heat::Value, properties: {value: {str_split: [':', {get_param: at}, 1]}}}}\n",
        ),
        ("env.yaml", "parameters: {address: db}\n"),
    ];
    compile_files(&files, Options::new().environment("env.yaml")).check(expect![[r#"
        child.yaml:3:98: error[bad-argument]: `str_split` finds no part `1` in `db`
          help: the last part is `0`
          note: env.yaml:1:23: it reads the value that is given here
          via: main.yaml:3:13: nested in `db`
    "#]]);
    compile_files(&files, Options::new().input("address", "db")).check(expect![[r#"
        child.yaml:3:98: error[bad-argument]: `str_split` finds no part `1` in `db`
          help: the last part is `0`
          note: <command line>:1:1: it reads the value that is given here
          via: main.yaml:3:13: nested in `db`
    "#]]);
}

#[test]
fn the_condition_of_an_edge_or_an_assertion_fails_only_where_its_reference_would() {
    let template = "\
heat_template_version: wallaby
parameters: {wanted: {type: boolean}, named: {type: boolean}, names: {type: comma_delimited_list}}
resources:
  net: {type: OS::Neutron::Net, condition: {get_param: wanted}}
  router:
    type: OS::Neutron::Router
    condition: {get_param: wanted}
    properties:
      name:
        if:
          - {get_param: named}
          - if: [{yaql: {expression: $.data.first() = a, data: {get_param: names}}}, {get_resource: net}, b]
          - c
";
    let empty = compile(template).resolve(Options::new().input("names", ""));
    for (wanted, named) in [("true", "true"), ("true", "false"), ("false", "true")] {
        let is_spared = wanted != named;
        assert_eq!(passes(template, &[("wanted", wanted), ("named", named), ("names", "")]), is_spared);
        let last = empty.resolve(Options::new().input("wanted", wanted).input("named", named));
        assert_eq!(last.0.ir().is_some(), is_spared);
    }
}

#[test]
fn a_value_that_fails_either_way_does_so_before_its_node_is_decided() {
    let template = "\
heat_template_version: wallaby
parameters: {wanted: {type: boolean}}
resources: {word: {type: OS::Heat::Value, condition: {get_param: wanted}, properties: {value: b}}}
outputs: {o: {value: {str_split: [x, {get_attr: [word, value]}, 1]}}}
";
    let code = |options| compile_with(template, options).0.diagnostics()[0].code;
    let codes =
        [Options::new(), Options::new().input("wanted", "true"), Options::new().input("wanted", "false")].map(code);
    assert_eq!(codes, ["bad-argument", "bad-argument", "disabled-node"]);
}

#[test]
fn an_open_value_does_not_hide_the_fault_that_a_faulty_one_does() {
    let template = "\
tosca_definitions_version: tosca_2_0
service_template:
  inputs: {index: {type: integer}, sizes: {type: list, entry_schema: integer}}
  node_templates: {}
  outputs: {o: {value: {$quotient: [$get_input: [sizes, $get_input: index], 0]}}}
";
    let code = |options| compile_with(template, options).0.diagnostics()[0].code;
    let past_the_end = Options::new().input("index", "1").input("sizes", "[4]");
    assert_eq!([Options::new(), past_the_end].map(code), ["bad-argument", "bad-path"]);
}
