//! What is asked of all diagnostics: one for one mistake, its cause named, and no more masked than a secret.

use expect_test::expect;
use toscac::{Options, Source};

use crate::support::{check, compile, compile_files, compile_with};

#[test]
fn a_value_for_a_parameter_of_a_misspelt_type_is_no_second_error() {
    let template = "\
heat_template_version: 2021-04-16
parameters: {labels: {type: jsno}}
resources:
  net: {type: OS::Neutron::Net, properties: {value_specs: {get_param: labels}}}
";
    compile_with(template, Options::new().input("labels", "{}")).check(expect![[r#"
        main.yaml:2:29: error[unknown-type]: a parameter cannot have the type `jsno`
          help: did you mean `json`?
    "#]]);
}

#[test]
fn a_broken_property_is_not_also_blamed_for_fitting_no_service() {
    let main = "\
tosca_definitions_version: tosca_simple_yaml_1_3
imports: [small.yaml]
topology_template:
  inputs: {flavour: {type: string}}
  node_templates:
    app: {type: App, directives: [substitute], properties: {size: {get_input: flavor}}}
";
    let small = "\
tosca_definitions_version: tosca_simple_yaml_1_3
node_types: {App: {properties: {size: {type: string}}}}
topology_template:
  substitution_mappings: {node_type: App, properties: {size: small}}
  node_templates: {server: {type: Compute}}
";
    compile_files(&[("main.yaml", main), ("small.yaml", small)], Options::new()).check(expect![[r#"
        main.yaml:6:79: error[unknown-input]: no input is named `flavor`
          help: did you mean `flavour`?
    "#]]);
}

#[test]
fn a_bad_default_is_one_error_however_many_nodes_take_it() {
    check(
        "\
tosca_definitions_version: tosca_simple_yaml_1_3
node_types: {App: {properties: {port: {type: integer, default: http}}}}
topology_template: {node_templates: {a: {type: App}, b: {type: App}}}
",
        expect![[r#"
            main.yaml:2:64: error[type-mismatch]: property `port`: expected an integer, but found a string, `http`
        "#]],
    );
}

#[test]
fn a_fault_that_only_warns_names_what_is_undecided() {
    check(
        "\
heat_template_version: 2021-04-16
parameters: {wanted: {type: boolean}, count: {type: number}}
conditions:
  wanted: {get_param: wanted}
  unused: {get_param: wantd}
resources:
  net: {type: OS::Neutron::Net, condition: wanted, properties: {nmae: a}}
  nets:
    type: OS::Heat::ResourceGroup
    properties: {count: {get_param: count}, resource_def: {type: OS::Neutron::Net, properties: {nmae: a}}}
outputs:
  size: {value: {if: [wanted, {get_param: cuont}, 0]}}
",
        expect![[r#"
            main.yaml:5:23: warning[unknown-input]: no parameter is named `wantd`
              help: did you mean `wanted`?
              note: main.yaml:5:23: only a warning while nothing uses the condition
            main.yaml:7:65: warning[unknown-property]: resource `net`: `OS::Neutron::Net` has no property `nmae`
              help: did you mean `name`?
              note: main.yaml:7:44: only a warning while this condition is undecided
            main.yaml:10:97: warning[unknown-property]: resource `nets`: `OS::Neutron::Net` has no property `nmae`
              help: did you mean `name`?
              note: main.yaml:8:3: only a warning while this group may have no member
              via: main.yaml:8:3: nested in `nets`
            main.yaml:12:43: warning[unknown-input]: no parameter is named `cuont`
              help: did you mean `count`?
              note: main.yaml:12:23: only a warning while this condition is undecided
        "#]],
    );
}

#[test]
fn a_secret_is_masked_but_not_the_rule_that_it_breaks() {
    let template = "\
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  inputs: {pin: {type: integer, constraints: [greater_than: 999]}}
";
    compile_with(template, Options::new().secret("pin").input("pin", "42").reveal(true)).check(expect![[r#"
        <command line>:1:1: error[constraint-violated]: input `pin`: `***` must be greater than `999`
          note: main.yaml:3:47: the rule is here
    "#]]);
}

#[test]
fn a_file_that_is_no_template_is_called_what_it_is() {
    let files = ["ir_version: 1", "AWSTemplateFormatVersion: '2010-09-09'", "parameter_defaults: {size: 1}"];
    expect![[r#"
        main.yaml:1:1: error[unknown-version]: this is an IR
          help: `toscac resolve` and `toscac show` read it
        main.yaml:1:1: error[unknown-version]: this is a template in CloudFormation's format
          help: toscac reads only TOSCA's YAML and HOT
        main.yaml:1:1: error[unknown-version]: this is a Heat environment
          help: name a template, and pass this with `-e`
    "#]]
    .assert_eq(&files.map(|text| compile(text).diagnostics()).concat());
}

#[test]
fn a_file_of_inputs_loses_nothing_in_silence() {
    let template = "\
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  inputs: {port: {type: integer}, release: {type: string}}
";
    let with = |text: &str| compile_with(template, Options::new().inputs(Source::memory("inputs.yaml", text)));
    let run = with("port: 1\nport: 2\nrelease: 1.10\n");
    assert_eq!(run.at("/inputs/release/value"), "1.10");
    run.check(expect![[r#"
        inputs.yaml:2:1: warning[duplicate-key]: `port` is written twice, and this one wins
          help: remove it here or on line 1
        inputs.yaml:3:10: warning[type-mismatch]: a string is expected, but this is a float
          help: put it in quotes
    "#]]);
    with("inputs: {port: 1}").check(expect![[r#"
        inputs.yaml:1:1: error[unknown-input]: no input is named `inputs`
          help: write the names at the top, with no `inputs` above them
    "#]]);
}

#[test]
fn a_flag_for_the_other_dialect_is_not_ignored_in_silence() {
    let options = Options::new().environment(Source::memory("env.yaml", "parameters: {}")).substitute("web");
    let tosca = "tosca_definitions_version: tosca_simple_yaml_1_3\ntopology_template: {node_templates: {}}";
    compile_with("heat_template_version: 2021-04-16", options).check(expect![[r#"
        <command line>:1:1: warning[unused-flag]: `--substitute` has no effect on HOT
          help: map a type to a template with `-e`
    "#]]);
    compile(tosca).resolve(Options::new().environment(Source::memory("env.yaml", "{}"))).check(expect![[r#"
        <command line>:1:1: warning[unused-flag]: `-e` has no effect on TOSCA
          help: give TOSCA's inputs with `--inputs`
    "#]]);
}
