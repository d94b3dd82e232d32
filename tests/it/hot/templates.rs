//! HOT's grammar: versions, calls, conditions, parameters and resources. Verdicts are those of Heat 27.

use expect_test::expect;
use serde_json::json;
use toscac::{Options, Source};

use crate::support::{Run, check, compile, compile_files, compile_with};

fn template(version: &str, body: &str) -> String {
    format!("heat_template_version: {version}\n{body}")
}

fn wallaby(body: &str) -> String {
    template("wallaby", body)
}

fn output(version: &str, value: &str) -> Run {
    compile(&template(version, &format!("outputs:\n  o:\n    value: {value}\n")))
}

#[test]
fn a_version_has_a_date_and_may_have_a_name() {
    assert_eq!(output("pike", "1").clean().at("/source/dialect"), "heat_template_version_2017-09-01");
    output("2017-09-10", "1").check(expect![[r#"
        main.yaml:1:24: error[unknown-version]: HOT has no version `2017-09-10`
          help: did you mean `2017-09-01`?
    "#]]);
}

#[test]
fn a_function_is_data_before_its_version_and_an_error_after_it() {
    let early = output("2015-10-15", "{map_merge: [{a: 1}]}");
    assert_eq!(
        early
            .check(expect![[r#"
        main.yaml:4:13: warning[ambiguous-call]: `map_merge` is plain data in HOT 2015-10-15
          help: to call it, raise `heat_template_version` to 2016-04-08
    "#]])
            .at("/outputs/o/value"),
        json!({"map_merge": [{"a": 1}]})
    );
    assert_eq!(output("2016-04-08", "{map_merge: [{a: 1}]}").clean().at("/outputs/o/value"), json!({"a": 1}));
    assert_eq!(output("2013-05-23", "{'Fn::Join': [+, [a, b]]}").clean().at("/outputs/o/value"), "a+b");
    output("2014-10-16", "{'Fn::Join': [+, [a, b]]}").check(expect![[r#"
        main.yaml:4:13: error[unknown-function]: HOT 2014-10-16 no longer has the function `Fn::Join`
          help: use `list_join`
    "#]]);
}

#[test]
fn a_call_of_the_wrong_form_is_an_error_and_never_data() {
    output(
        "rocky",
        "
      - filter: foo
      - if: [true, a]
      - str_replace: {template: a, parms: {}}
      - yaql: {expression: $, date: 1}
      - resource_facade: meta_data",
    )
    .check(expect![[r#"
        main.yaml:5:17: error[bad-argument]: `filter` takes a list that is written out, but this is a string
          help: write `filter: [UNWANTED, LIST]`
        main.yaml:6:13: error[bad-argument]: `if` takes 3 arguments, but has 2
          help: add the value for a false condition; it is optional from 2021-04-16
        main.yaml:7:36: error[bad-argument]: `str_replace` takes no key `parms`
          help: did you mean `params`?
        main.yaml:8:31: error[bad-argument]: `yaql` takes no key `date`
          help: did you mean `data`?
        main.yaml:9:26: error[bad-argument]: `resource_facade` takes one of `metadata`, `deletion_policy`, `update_policy`
          help: did you mean `metadata`?
    "#]]);
}

#[test]
fn data_that_looks_like_a_call_warns() {
    output("rocky", "[{get_parm: a}, {get_param: a, default: b}, {get_url: a}, {equals: [1, 1]}]").check(expect![[
        r#"
        main.yaml:4:14: warning[unknown-function]: no function is named `get_parm`, so this map is plain data
          help: did you mean `get_param`?
        main.yaml:4:29: warning[ambiguous-call]: `get_param` is plain data here, as its map has other keys
          help: a call is a map with just one key; check the indentation
    "#
    ]]);
}

#[test]
fn a_call_may_give_the_whole_list_of_arguments() {
    let run = output("wallaby", "[{list_concat: {if: [true, [[1], [2]]]}}, {list_concat: [{if: [true, [[1], [2]]]}]}]");
    assert_eq!(run.clean().at("/outputs/o/value"), json!([[1, 2], [[1], [2]]]));
}

#[test]
fn a_yaql_syntax_error_points_into_the_expression() {
    output("rocky", "\n      yaql:\n        expression: >\n          $.data\n            .where($ > > 1)\n").check(
        expect![[r#"
            main.yaml:8:24: error[yaql-syntax]: expected a value, found `>`
        "#]],
    );
}

#[test]
fn a_fault_in_a_branch_counts_only_once_that_is_taken() {
    let text = wallaby(
        "\
parameters: {broken: {type: boolean}}
outputs:
  o: {value: {if: [{get_param: broken}, {filter: x}, fine]}}
",
    );
    let open = compile(&text);
    open.check(expect![[r#"
        main.yaml:4:50: warning[bad-argument]: `filter` takes a list that is written out, but this is a string
          help: write `filter: [UNWANTED, LIST]`
          note: main.yaml:4:32: only a warning while this condition is undecided
    "#]]);
    assert_eq!(open.resolve(Options::new().input("broken", "false")).clean().at("/outputs/o/value"), "fine");
    open.resolve(Options::new().input("broken", "true")).check(expect![[r#"
        main.yaml:4:50: error[bad-argument]: `filter` takes a list that is written out, but this is a string
          help: write `filter: [UNWANTED, LIST]`
    "#]]);
    compile_with(&text, Options::new().input("broken", "false")).clean();
}

#[test]
fn conditions_have_functions_of_their_own() {
    check(
        &template(
            "newton",
            "\
conditions:
  joined: {equals: [{list_join: [a, []]}, '']}
  early: {contains: [a, [a]]}
  slip: {equal: [1, 1]}
  named: joined
outputs:
  o: {value: 1, condition: joind}
",
        ),
        expect![[r#"
            main.yaml:3:22: error[unknown-function]: a condition cannot call `list_join`
              help: a condition compares parameters, with `get_param`, `equals`, `not`, `and` and `or`
            main.yaml:4:10: error[unknown-function]: a condition has no function `contains`
              help: it came with HOT 2017-09-01
            main.yaml:5:9: error[unknown-function]: a condition has no function `equal`
              help: did you mean `equals`?
            main.yaml:6:10: error[wrong-shape]: this must be a condition, but is a string
              help: write `true`, `false`, or a call such as `equals: [A, B]`
            main.yaml:8:28: error[unknown-condition]: no condition is named `joind`
              help: did you mean `joined`?
        "#]],
    );
}

#[test]
fn the_faults_of_an_unused_condition_only_warn() {
    check(
        &wallaby("conditions:\n  a: {not: b}\n  b: {get_param: gone}\n  c: {not: c}\n"),
        expect![[r#"
            main.yaml:4:18: warning[unknown-input]: no parameter is named `gone`
              help: declare it under `parameters`
              note: main.yaml:4:18: only a warning while nothing uses the condition
            main.yaml:5:12: warning[value-cycle]: this condition needs itself: it reads `c`
              help: break the cycle by giving one of its parts a value of its own
              note: main.yaml:5:12: it is needed here
              note: main.yaml:5:12: only a warning while nothing uses the condition
        "#]],
    );
}

#[test]
fn a_parameter_may_name_the_condition_to_negate() {
    let text = wallaby(
        "parameters: {which: {type: string}}\nconditions: {never: false}\n\
         outputs: {o: {value: {if: [{not: {get_param: which}}, taken, left]}}}",
    );
    assert_eq!(compile_with(&text, Options::new().input("which", "never")).clean().at("/outputs/o/value"), "taken");
    let late = compile(&text).clean().resolve(Options::new().input("which", "never"));
    assert_eq!(late.clean().at("/outputs/o/value"), "taken");
}

#[test]
fn an_empty_section_may_have_any_shape_but_conditions_must_be_a_map() {
    compile(&wallaby("parameters: []\nresources: ''\noutputs:\nparameter_groups: {}\n")).clean();
    check(
        &wallaby("conditions:\n"),
        expect![[r#"
        main.yaml:2:1: error[wrong-shape]: `conditions` has no value
          help: give it a map, or remove it
    "#]],
    );
}

#[test]
fn constraints_that_heat_cannot_set_up_are_errors() {
    check(
        &wallaby(
            "\
parameters:
  a: {type: integer}
  b: {type: number, constraints: [{length: {min: 1}}]}
  c: {type: string, constraints: [{length: {min: 1.5}}, {description: none}]}
  d: {type: number, constraints: [{modulo: {step: 2, offset: 2}}]}
  e: {type: string, default: x, constraints: [{custom_constraint: nova.flavour}]}
  f: {type: string, constraints: [{length: {max: 1}, allowed_values: [a]}]}
",
        ),
        expect![[r#"
            main.yaml:3:13: error[unknown-type]: a parameter cannot have the type `integer`
              help: did you mean `number`?
            main.yaml:4:36: error[bad-constraint]: `length` cannot test a parameter of type `number`
              help: change the type, or remove the constraint
            main.yaml:5:50: error[bad-constraint]: `min` must be an integer
              help: write it in digits
            main.yaml:5:57: error[missing-keyname]: this constraint tests nothing
              help: add one of `modulo`, `range`, `length`, `allowed_values`, `allowed_pattern`, `custom_constraint`
            main.yaml:6:44: error[bad-constraint]: no number leaves this `offset` when divided by this `step`
              help: give two integers of one sign, with `offset` nearer to 0 than `step`
            main.yaml:7:67: error[bad-constraint]: Heat has no constraint `nova.flavour`
              help: did you mean `nova.flavor`?
            main.yaml:8:54: warning[bad-constraint]: Heat ignores `allowed_values` beside `length`
              help: start each constraint with `- `
        "#]],
    );
}

#[test]
fn a_default_that_is_not_taken_is_held_only_to_plain_constraints() {
    let text = wallaby(
        "\
parameters:
  address: {type: string, default: '', constraints: [{custom_constraint: ip_addr}]}
  port: {type: number, default: ''}
  name: {type: string, default: '', constraints: [{length: {min: 1}}]}
",
    );
    let options = Options::new().input("address", "192.0.2.1").input("port", "80").input("name", "web");
    compile_with(&text, options).check(expect![[r#"
        main.yaml:5:33: error[constraint-violated]: the default of input `name`: `` must have a length of at least 1
          note: main.yaml:5:60: the rule is here
    "#]]);
}

#[test]
fn a_parameter_belongs_to_one_group() {
    let body =
        "parameter_groups:\n- parameters: [size, sise]\n- parameters: [size]\nparameters: {size: {type: number}}\n";
    check(
        &wallaby(body),
        expect![[r#"
        main.yaml:3:22: error[unknown-input]: no parameter is named `sise`
          help: did you mean `size`?
        main.yaml:4:16: error[duplicate-name]: `size` is already in a group
          help: list each parameter once
          note: main.yaml:3:16: it is listed here
    "#]],
    );
}

#[test]
fn a_resource_is_checked_against_its_type() {
    check(
        &wallaby(
            "\
resources:
  a: {type: 'OS::Nova::Sever'}
  b: {type: 'OS::Neutron::Subnet', properties: {network_id: n, ip_version: 5, subnetpool: p}, depends_on: c}
  c: {type: 'OS::Heat::RandomString', deletion_policy: Snapshot, update_policy: {batch_create: {}}}
  d: {type: 'OS::Heat::Value', properties: {type: json, value: 1}, depends_on: [cc]}
  e: {type: 'OS::Heat::SoftwareDeployments', properties: {}}
outputs:
  o: {value: {get_attr: [c, valeu]}}
",
        ),
        expect![[r#"
            main.yaml:3:13: error[unknown-type]: no resource type is named `OS::Nova::Sever`
              help: did you mean `OS::Nova::Server`?
            main.yaml:4:49: warning[deprecated]: Heat has retired the property `network_id`
              help: write `network`
            main.yaml:4:76: error[constraint-violated]: property `ip_version` of `b`: `5` must be one of `4`, `6`
            main.yaml:5:56: error[constraint-violated]: the value of `deletion_policy`: `Snapshot` must be one of `Delete`, `Retain`, `delete`, `retain`
            main.yaml:5:82: error[unknown-property]: the value of `update_policy`: `update_policy` has no property `batch_create`
            main.yaml:6:64: error[type-mismatch]: property `value` of `d`: expected a map, but found an integer, `1`
            main.yaml:6:81: error[unknown-node]: no resource is named `cc`
              help: did you mean `c`?
            main.yaml:7:13: warning[deprecated]: Heat has retired the type `OS::Heat::SoftwareDeployments`
              help: use `OS::Heat::SoftwareDeploymentGroup`
            main.yaml:7:46: error[missing-property]: resource `e`: `OS::Heat::SoftwareDeployments` requires the property `servers`
            main.yaml:9:29: error[unknown-attribute]: `OS::Heat::RandomString` has no attribute `valeu`
              help: did you mean `value`?
        "#]],
    );
}

#[test]
fn null_sets_a_required_property() {
    compile(&wallaby("resources: {r: {type: 'OS::Heat::Value', properties: {value: null}}}")).clean();
}

#[test]
fn a_resource_that_is_left_out_is_parsed_but_not_validated() {
    let left_out = |value: &str| {
        wallaby(&format!(
            "resources:\n  r: {{type: Gone, condition: false, depends_on: x, properties: {{a: {value}}}}}"
        ))
    };
    compile(&left_out("{Ref: x}")).clean();
    check(
        &left_out("{list_join: x}"),
        expect![[r#"
        main.yaml:3:80: error[bad-argument]: `list_join` takes a list that is written out, but this is a string
          help: write `list_join: [DELIMITER, LIST…]`
    "#]],
    );
}

#[test]
fn faults_in_the_properties_of_a_placeholder_only_warn() {
    check(
        &wallaby("resources:\n  r: {type: 'OS::Heat::None', properties: {a: {get_param: x}, b: {Ref: y}}}"),
        expect![[r#"
            main.yaml:3:59: warning[unknown-input]: no parameter is named `x`
              help: declare it under `parameters`
            main.yaml:3:67: warning[unknown-function]: HOT 2021-04-16 no longer has the function `Ref`
              help: use `get_param` or `get_resource`
        "#]],
    );
}

#[test]
fn get_file_reads_beside_the_file_that_calls_it() {
    let main = wallaby("resources: {r: {type: lib/a.yaml}}\noutputs: {o: {value: {get_attr: [r, o]}}}");
    let nested = wallaby("outputs: {o: {value: [{get_file: run.sh}, {get_file: blob}]}}");
    let files = [("main.yaml", main.as_str()), ("lib/a.yaml", &nested), ("lib/run.sh", "echo\r\n"), ("run.sh", "no")];
    let run = compile_files(&files, Options::new().files([("lib/blob", [0xff, 0])]));
    assert_eq!(run.clean().at("/outputs/o/value"), json!(["echo\r\n", "/wA=\n"]));
}

#[test]
fn a_missing_file_is_an_error_whatever_the_conditions() {
    let body =
        "resources: {r: {type: gone.yaml, condition: false}}\noutputs: {o: {value: {if: [true, 1, {get_file: gone}]}}}";
    check(
        &wallaby(body),
        expect![[r#"
            main.yaml:2:23: error[unreadable-file]: there is no file `gone.yaml`
            main.yaml:3:48: error[unreadable-file]: there is no file `gone`
        "#]],
    );
}

#[test]
fn a_clouds_own_type_is_checked_like_any_other() {
    let main = wallaby("resources: {r: {type: 'Acme::Queue', properties: {size: 0}}}");
    let types =
        r#"{"Acme::Queue": {"properties": {"size": {"type": "integer", "constraints": [{"range": {"min": 1}}]}}}}"#;
    let run = |types| {
        compile_files(&[("main.yaml", &main), ("types.json", types)], Options::new().resource_types("types.json"))
    };
    run(types).check(expect![[r#"
        main.yaml:2:57: error[constraint-violated]: property `size` of `r`: `0` must be at least 1
    "#]]);
    run("{\"Acme::Queue\": [}").check(expect![[r#"
        types.json:1:18: error[wrong-shape]: these resource types cannot be read: expected value at line 1 column 18
          help: write a JSON map from each type's name to what `openstack orchestration resource type show -f json` prints
    "#]]);
}

#[test]
fn a_scaling_group_needs_a_typed_member_and_sizes_in_order() {
    let body = "\
resources:
  a: {type: 'OS::Heat::AutoScalingGroup', properties: {min_size: 1, max_size: 1, resource: {properties: {}}}}
  b: {type: 'OS::Heat::AutoScalingGroup', properties: {min_size: 2, max_size: 1, resource: {type: 'OS::Heat::None'}}}
";
    check(
        &wallaby(body),
        expect![[r#"
        main.yaml:3:82: error[missing-property]: property `resource` of `a`: a member needs the name of its `type`
        main.yaml:4:66: error[constraint-violated]: property `min_size` of `b`: it must not be greater than `max_size`
    "#]],
    );
}

#[test]
fn a_nested_template_takes_no_pseudo_parameter_and_no_update_policy() {
    let main = wallaby("resources:\n  r: {type: n.yaml, properties: {'OS::stack_id': a}, update_policy: {batch: 1}}");
    compile_files(&[("main.yaml", &main), ("n.yaml", &wallaby(""))], Options::new()).check(expect![[r#"
        main.yaml:3:34: error[unknown-property]: resource `r`: the nested template has no parameter `OS::stack_id`
        main.yaml:3:70: error[unknown-property]: the value of `update_policy`: `update_policy` has no property `batch`
    "#]]);
}

#[test]
fn a_default_that_heat_checks_only_when_it_is_taken_warns_until_then() {
    let open = compile(&wallaby("parameters: {port: {type: number, default: none}}"));
    open.check(expect![[r#"
        main.yaml:2:44: warning[type-mismatch]: the default of input `port`: expected a number, but found a string, `none`
          note: main.yaml:2:14: only a warning while this parameter is open
    "#]]);
    assert_eq!(open.resolve(Options::new().input("port", "80")).clean().at("/inputs/port/value"), 80);
    open.resolve(Options::new().defaults(true)).check(expect![[r#"
        main.yaml:2:14: error[type-mismatch]: the default of input `port`: expected a number, but found a string, `none`
    "#]]);
}

#[test]
fn a_pattern_that_is_no_regular_expression_is_an_error() {
    let body = "parameters: {p: {type: string, default: a, constraints: [allowed_pattern: '(a']}}";
    check(
        &wallaby(body),
        expect![[r#"
        main.yaml:2:75: error[bad-pattern]: the pattern `(a` cannot be checked: a `(` is never closed
    "#]],
    );
}

#[test]
fn a_bare_equals_sign_is_no_text() {
    output("wallaby", "[{str_split: [=, a=b]}, '=', {=: a}]").check(expect![[r#"
        main.yaml:4:26: error[yaml-syntax]: Heat does not read this sign as text
          help: put it in quotes
    "#]]);
}

#[test]
fn only_a_nested_template_fails_on_an_unknown_keyname_of_an_output() {
    let outputs = wallaby("outputs: {o: {value: 1, conditon: false}}");
    assert_eq!(
        compile(&outputs)
            .check(expect![[r#"
        main.yaml:2:25: warning[unknown-keyname]: an output has no keyname `conditon`
          help: did you mean `condition`?
    "#]])
            .at("/outputs/o/value"),
        1
    );
    compile_files(&[("main.yaml", &wallaby("resources: {r: {type: n.yaml}}")), ("n.yaml", &outputs)], Options::new())
        .check(expect![[r#"
            n.yaml:2:25: error[unknown-keyname]: an output has no keyname `conditon`
              help: did you mean `condition`?
              via: main.yaml:2:13: nested in `r`
        "#]]);
}

#[test]
fn a_resource_that_is_left_out_still_needs_a_deletion_policy_and_conditions_that_exist() {
    let body = "\
resources:
  a: {type: 'OS::Heat::None', condition: false, deletion_policy: Retian}
  b: {type: 'OS::Heat::Value', condition: false, deletion_policy: Snapshot}
  c: {type: 'OS::Heat::None', condition: false, properties: {x: {if: [gone, 1, 2]}}}
";
    check(
        &wallaby(body),
        expect![[r#"
        main.yaml:3:66: error[constraint-violated]: `deletion_policy` must be one of `Delete`, `Retain`, `Snapshot`, `delete`, `retain`, `snapshot`
          help: did you mean `Retain`?
        main.yaml:5:71: error[unknown-condition]: no condition is named `gone`
          help: declare it under `conditions`
    "#]],
    );
}

#[test]
fn null_is_held_to_constraints_as_an_empty_value_unless_there_is_a_default() {
    let body = "\
resources:
  a: {type: 'OS::Nova::KeyPair', properties: {name: null}}
  b: {type: 'OS::Heat::RandomString', properties: {length: null, salt: null, character_sequences: [null]}}
";
    check(
        &wallaby(body),
        expect![[r#"
            main.yaml:3:53: error[constraint-violated]: property `name` of `a`: `` must have a length of 1 to 255
              help: Heat takes null for an empty value
            main.yaml:4:100: error[missing-property]: property `character_sequences` of `b`: this map requires the property `sequence`
              help: Heat takes null for an empty value
        "#]],
    );
}

#[test]
fn a_former_name_counts_as_its_property() {
    let body = "\
resources:
  misspelt: {type: 'OS::Neutron::Subnet', properties: {netwrok_id: a, subnetpool: p}}
  twice: {type: 'OS::Neutron::Subnet', properties: {network: a, network_id: b, subnetpool: p}}
";
    check(
        &wallaby(body),
        expect![[r#"
        main.yaml:3:56: error[unknown-property]: resource `misspelt`: `OS::Neutron::Subnet` has no property `netwrok_id`
          help: did you mean `network_id`?
        main.yaml:4:65: error[duplicate-key]: resource `twice`: `network_id` is the former name of `network`, which is set too
          help: remove it
        main.yaml:4:65: warning[deprecated]: Heat has retired the property `network_id`
          help: write `network`
    "#]],
    );
}

/// The second argument gives empty text, which is no condition, unless a role sets the key.
fn by_role(first: &str) -> String {
    wallaby(&format!(
        "parameters: {{everywhere: {{type: boolean}}, role: {{type: json}}}}\n\
         conditions: {{c: {{or: [{first}, {{get_param: [role, wanted]}}]}}}}\n\
         outputs: {{o: {{value: {{if: [c, a, b]}}}}}}"
    ))
}

#[test]
fn an_argument_of_or_needs_to_be_a_condition_only_if_it_is_reached() {
    let open = compile_with(&by_role("{get_param: everywhere}"), Options::new().input("role", "{}"));
    open.check(expect![[r#"
        main.yaml:3:60: warning[type-mismatch]: a condition must be true or false, but this is empty text
          help: `get_param` gives that for a path that leads nowhere; compare it with `equals`
          note: main.yaml:3:35: only a warning while this condition is undecided
    "#]]);
    assert_eq!(open.resolve(Options::new().input("everywhere", "true")).clean().at("/outputs/o/value"), "a");
    open.resolve(Options::new().input("everywhere", "false")).check(expect![[r#"
        main.yaml:3:22: error[type-mismatch]: a condition must be true or false, but this is empty text
          help: `get_param` gives that for a path that leads nowhere; compare it with `equals`
          note: <command line>:1:1: it reads the value that is given here
    "#]]);
    let spared = output("wallaby", "{if: [{or: [true, gone]}, a, b]}");
    assert_eq!(
        spared
            .check(expect![[r#"
        main.yaml:4:30: warning[unknown-condition]: no condition is named `gone`
          help: declare it under `conditions`
    "#]])
            .at("/outputs/o/value"),
        "a"
    );
    output("wallaby", "{if: [{or: [false, gone]}, a, b]}").check(expect![[r#"
        main.yaml:4:31: error[unknown-condition]: no condition is named `gone`
          help: declare it under `conditions`
    "#]]);
}

#[test]
fn the_faults_of_a_condition_count_only_once_it_is_needed() {
    let uses = |output: &str| {
        wallaby(&format!(
            "parameters: {{p: {{type: boolean}}}}\nconditions: {{bad: {{get_param: gone}}}}\n\
             outputs: {{o: {{value: [{{if: [{{get_param: p}}, {{if: [bad, 1, 2]}}, 3]}}, {output}]}}}}"
        ))
    };
    let open = compile(&uses("{if: [{and: [{get_param: p}, bad]}, 4, 5]}"));
    open.check(expect![[r#"
        main.yaml:3:31: warning[unknown-input]: no parameter is named `gone`
          help: the only choice is `p`
          note: main.yaml:3:31: only a warning while it is open whether this is used
    "#]]);
    assert_eq!(open.resolve(Options::new().input("p", "false")).at("/outputs/o/value"), json!([3, 5]));
    let needed = open.resolve(Options::new().input("p", "true"));
    needed.check(expect![[r#"
        main.yaml:3:31: error[unknown-input]: no parameter is named `gone`
          help: the only choice is `p`
    "#]]);
    assert_eq!(compile(&uses("{if: [bad, 4, 5]}")).diagnostics(), needed.diagnostics());
}

#[test]
fn a_misspelt_parameter_in_a_condition_is_one_error() {
    let text = by_role("{and: [{equals: [{get_param: evrywhere}, true]}, true]}");
    compile_with(&text, Options::new().input("role", "{}")).check(expect![[r#"
        main.yaml:3:52: error[unknown-input]: no parameter is named `evrywhere`
          help: did you mean `everywhere`?
    "#]]);
}

#[test]
fn null_is_true_where_a_condition_is_used() {
    assert_eq!(output("wallaby", "{if: [{yaql: {expression: 'null'}}, a, b]}").clean().at("/outputs/o/value"), "a");
}

#[test]
fn a_call_for_all_properties_folds_but_warns_as_heat_fails_on_it() {
    let run = compile(&wallaby(
        "\
resources:
  net: {type: 'OS::Neutron::Net', properties: {map_merge: [name: a]}}
  nothing: {type: 'OS::Heat::None', properties: {map_merge: [name: a]}}
",
    ));
    run.check(expect![[r#"
        main.yaml:3:47: warning[wrong-shape]: Heat fails on a call that stands for the whole of `properties`
          help: write each key, with a call for its value
    "#]]);
    assert_eq!(run.at("/nodes/net/properties"), json!({"name": "a"}));
}

/// The runs that give `id` to `compile` and to `resolve`.
fn adopting(id: &str, rest: &str) -> [Run; 2] {
    let text = wallaby(&format!(
        "\
parameters: {{id: {{type: string}}}}
conditions: {{adopts: {{not: {{equals: [get_param: id, new]}}}}}}
resources:
  net: {{type: 'OS::Neutron::Net'}}
  subnet: {{type: 'OS::Neutron::Subnet', external_id: {{if: [adopts, get_param: id]}}, {rest}}}
outputs: {{o: {{value: {{get_resource: subnet}}}}}}
"
    ));
    let given = || Options::new().input("id", id);
    [compile_with(&text, given()), compile(&text).clean().resolve(given())]
}

#[test]
fn a_resource_is_external_only_if_its_id_comes_to_something() {
    for run in adopting("abc", "") {
        assert_eq!(run.clean().at("/outputs/o/value"), "abc");
    }
    let depending = "depends_on: net, properties: {subnetpool: p, network: public}";
    for run in adopting("new", depending) {
        assert_eq!(run.clean().at("/outputs/o/value/$call"), "get_resource");
    }
    for run in adopting("abc", depending) {
        run.check(expect![[r#"
            main.yaml:6:54: error[constraint-violated]: the value of `external_id`: `abc` must be empty, as an external resource cannot depend on another
              help: remove `depends_on` or `external_id`
              note: main.yaml:6:97: the rule is here
              note: <command line>:1:1: it reads the value that is given here
        "#]]);
    }
    for run in adopting("new", "") {
        run.check(expect![[r#"
            main.yaml:6:3: error[missing-property]: resource `subnet`: `OS::Neutron::Subnet` requires the property `network`
            main.yaml:6:3: error[missing-property]: resource `subnet`: `cidr` or `subnetpool` must be set
        "#]]);
    }
}

#[test]
fn yaml_that_only_heat_refuses_warns_in_a_template_but_not_in_a_file_of_inputs() {
    let text = wallaby(
        "parameters:\n  a: {type: string, default: ::/0}\n  b:\n    type: json\n    default: ['::1', fe80::1]\n---\n",
    );
    let run = compile_with(&text, Options::new().inputs(Source::memory("inputs.yaml", "b: [::1]\n---\n")));
    run.check(expect![[r#"
        main.yaml:3:30: warning[yaml-syntax]: Heat does not read text that starts with `:` inside brackets
          help: put it in quotes
        main.yaml:7:1: warning[yaml-syntax]: Heat does not read a `---` after the document
          help: remove this line
    "#]]);
    compile(&wallaby("parameters:\n  a:\n    type: string\n    default: ::/0\n...\n")).clean();
}

#[test]
fn a_call_that_has_slipped_out_of_shape_warns() {
    let slips = "[{str_replace: {template: a}, params: {}}, {repeat: {template: a}, for_each: {}}, {get_param:size}, {filter: a, repeat: 2}]";
    output("wallaby", slips).check(expect![[r#"
        main.yaml:4:14: warning[ambiguous-call]: `str_replace` is plain data here, as its map has other keys
          help: a call is a map with just one key; check the indentation
        main.yaml:4:56: warning[ambiguous-call]: `repeat` is plain data here, as its map has other keys
          help: a call is a map with just one key; check the indentation
        main.yaml:4:95: warning[ambiguous-call]: `get_param` and its argument are read as one key, so this map is plain data
          help: write `get_param: PARAMETER`
    "#]]);
}

#[test]
fn a_list_names_the_item_that_is_not_allowed() {
    let declared = "{type: comma_delimited_list, default: [a, x, b], constraints: [allowed_values: [a, b]]}";
    check(
        &wallaby(&format!("parameters: {{p: {declared}}}")),
        expect![[r#"
        main.yaml:2:59: error[constraint-violated]: the default of input `p`: `x` must be one of `a`, `b`
          note: main.yaml:2:96: the rule is here
    "#]],
    );
}

#[test]
fn a_files_name_may_be_folded_text() {
    let main = wallaby("outputs:\n  o:\n    value:\n      get_file: >\n        a.txt\n");
    let run = compile_files(&[("main.yaml", &main), ("a.txt", "text")], Options::new());
    assert_eq!(run.clean().at("/outputs/o/value"), "text");
}

#[test]
fn a_string_parameter_is_no_list_to_join_even_while_it_is_empty() {
    let main = wallaby(
        "parameters: {p: {type: string, default: ''}}\noutputs: {o: {value: {list_join: [a, {get_param: p}]}}}",
    );
    let [open, bound] =
        [false, true].map(|defaults| compile_files(&[("main.yaml", &main)], Options::new().defaults(defaults)));
    assert_eq!(
        open.check(expect![[r#"
        main.yaml:3:38: error[bad-argument]: `list_join` needs a list as what it joins, not a string
    "#]])
            .diagnostics(),
        bound.diagnostics()
    );
}

#[test]
fn listing_one_of_heats_own_types_only_adds_to_it() {
    let listed = r#"{
        "OS::Heat::None": {"properties": {}, "attributes": {}},
        "OS::Neutron::Port": {"properties": {"network": {"type": "string", "required": true}, "novel": {"type": "string"}}}
    }"#;
    let main = wallaby(
        "resources:
  stub: {type: 'OS::Heat::None', properties: {any: 1}}
  port: {type: 'OS::Neutron::Port', properties: {network_id: a, novel: b}}",
    );
    compile_files(&[("main.yaml", &main), ("types.json", listed)], Options::new().resource_types("types.json")).check(
        expect![[r#"
            main.yaml:4:50: warning[deprecated]: Heat has retired the property `network_id`
              help: write `network`
        "#]],
    );
}

#[test]
fn a_placeholders_metadata_is_evaluated_and_a_resource_is_no_parameter() {
    check(
        &wallaby("resources: {r: {type: 'OS::Heat::None', metadata: {m: {get_param: r}}}}"),
        expect![[r#"
        main.yaml:2:67: error[unknown-input]: no parameter is named `r`
          help: a resource has this name: write `get_resource: r`, or use `get_attr`
    "#]],
    );
}

#[test]
fn a_misfit_property_of_an_external_resource_only_warns() {
    check(
        &wallaby("resources: {r: {type: 'OS::Neutron::Net', external_id: abc, properties: {shared: maybe}}}"),
        expect![[r#"
            main.yaml:2:82: warning[type-mismatch]: property `shared` of `r`: expected a boolean, but found a string, `maybe`
        "#]],
    );
}
