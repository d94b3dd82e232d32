//! TOSCA 2.0's rules for types, values and functions (§5 to §13, §16), and the corners of 1.3 beside them.

use expect_test::{Expect, expect};
use serde_json::json;
use toscac::Options;

use crate::support::{Run, check, compile, compile_with};

pub fn v2(body: &str) -> String {
    format!("tosca_definitions_version: tosca_2_0\n{body}")
}

pub fn strictly(body: &str) -> Run {
    compile_with(&v2(body), Options::new().strict(true))
}

/// What the standard forbids compiles, and is refused under `--strict` with these diagnostics.
#[track_caller]
fn check_lenient(body: &str, expected: Expect) {
    let refused = strictly(body);
    refused.check(expected);
    assert_eq!(compile(&v2(body)).diagnostics(), refused.diagnostics().replace("error[", "warning["));
}

#[test]
fn every_entity_takes_a_description_and_metadata() {
    let run = strictly(
        "\
capability_types: {Port: {}}
relationship_types: {Uses: {}}
interface_types: {Life: {operations: {start: {metadata: {a: 1}}}}}
node_types:
  App:
    properties: {tags: {type: list, required: false, entry_schema: {type: string, metadata: {a: 1}}}}
    capabilities: {port: Port}
    requirements: [{peer: {capability: Port, relationship: Uses}}]
    interfaces: {life: {type: Life}}
service_template:
  node_templates:
    a: {type: App, capabilities: {port: {description: open}}, interfaces: {life: {metadata: {a: 1}}}}
    b: {type: App, requirements: [{peer: {node: a, description: near, relationship: {description: fast}}}]}
",
    );
    assert_eq!(run.clean().at("/nodes/b/requirements/0/relationship/description"), "fast");
}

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
fn definitions_refine_and_neither_add_nor_repeat() {
    check_lenient(
        "\
capability_types: {Port: {}}
relationship_types: {Uses: {}}
interface_types: {Life: {operations: {start: {outputs: {pid: [SELF, pid]}}, stop: {}}}}
node_types:
  App:
    attributes: {pid: {type: integer}, code: {type: integer}}
    capabilities: {port: {type: Port, properties: {number: {type: integer}}}}
    requirements:
    - peer: {capability: Port, relationship: {type: Uses, attributes: {load: {type: float}}}}
    - peer: Port
    interfaces: {life: {type: Life, operations: {stop: {outputs: {status: [SELF, code]}}}}}
  Tool: {derived_from: App, interfaces: {life: {operations: {stop: {outputs: {status: [SELF, pid]}}}}}}
policy_types:
  Watch: {triggers: {down: {event: lost, action: [{delegate: deploy}]}}}
  Guard: {derived_from: Watch, triggers: {down: {event: gone, action: [{delegate: deploy}]}}}
",
        expect![[r#"
            main.yaml:4:62: error[misplaced-keyname]: an interface type cannot map an output to an attribute
              help: move the mapping to a node type, a relationship type or a template
            main.yaml:8:52: error[bad-refinement]: `Port` has no `number` to refine, and none can be added here
              help: define it in that type, or in one derived from it
            main.yaml:10:72: error[bad-refinement]: `Uses` has no `load` to refine, and none can be added here
              help: define it in that type, or in one derived from it
            main.yaml:11:7: error[duplicate-name]: two requirements are named `peer`
              help: define one, with a `count_range`
              note: main.yaml:10:7: this is the other
            main.yaml:13:87: error[fixed-value]: `status` is already mapped to an attribute
              note: main.yaml:12:75: it is mapped here
            main.yaml:16:43: error[bad-refinement]: the inherited trigger `down` cannot be changed
              help: give it another name
        "#]],
    );
}

#[test]
fn templates_keep_to_their_grammar() {
    check_lenient(
        "\
artifact_types: {Image: {}}
node_types: {App: {attributes: {pid: {type: integer}}}}
service_template:
  node_templates:
    app:
      type: App
      directives: [subsitute]
      artifacts: {disk: {type: Image, file: 'https://example.org/a.img', checksum: ab12}}
  outputs: {pid: {value: 1, mapping: [app, pid]}}
  workflows: {run: {steps: {}, implementation: {type: Image, file: 'https://example.org/run'}}}
",
        expect![[r#"
            main.yaml:8:20: error[unknown-keyname]: `subsitute` is no directive here
              help: did you mean `substitute`?
            main.yaml:9:74: error[missing-keyname]: a `checksum` needs its `checksum_algorithm`
              help: add it, as in `checksum_algorithm: SHA-256`
            main.yaml:10:29: error[misplaced-keyname]: `value` and `mapping` exclude each other
              help: keep only one of them
            main.yaml:11:32: error[misplaced-keyname]: `steps` and `implementation` exclude each other
              help: keep only one of them
            main.yaml:11:62: error[misplaced-keyname]: an implementation is not itself an artifact
              help: put the artifact under `primary`
        "#]],
    );
}

#[test]
fn an_import_names_a_repository_or_a_whole_url() {
    check(
        &v2(
            "repositories: {lib: 'https://example.org/'}\nimports: [{url: 'https://example.org/a.yaml', repository: lib}]",
        ),
        expect![[r#"
            main.yaml:3:59: error[misplaced-keyname]: an import of a whole URL takes no `repository`
              help: keep only one of them
        "#]],
    );
}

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
fn bytes_are_measured_decoded_and_literals_take_the_expected_units() {
    let text = v2("\
data_types: {Size: {derived_from: scalar, data_type: integer, units: {B: 1, kB: 1000}}}
node_types:
  App:
    properties:
      key: {type: bytes, validation: {$equal: [{$length: [$value]}, 4]}}
      disk: {type: Size}
service_template:
  inputs: {copies: {type: integer}}
  node_templates:
    app: {type: App, properties: {key: AAECAw==, disk: {$sum: [5 B, {$product: [2 kB, {$get_input: copies}]}]}}}
  outputs: {length: {value: {$length: [{$get_property: [app, key]}]}}}
");
    let copies = || Options::new().input("copies", "3");
    for run in [compile_with(&text, copies()), compile(&text).clean().resolve(copies())] {
        assert_eq!(run.clean().at("/outputs/length/value"), 4);
        assert_eq!(run.at("/nodes/app/properties/disk"), json!({"$scalar": 6005, "unit": "B"}));
    }
}

const ROOT: &str = "\
functions: {root: {signatures: [{arguments: [integer], result: float}]}}
service_template:
  node_templates: {}
  outputs: {a: {value: {$root: [2]}}, b: {value: {$root: [2.5]}}, c: {value: $dice}}
  functions:
    dice: {signatures: [{result: integer}]}
";

#[test]
fn a_service_defines_and_refines_functions() {
    let run = strictly(&format!("{ROOT}    root: {{signatures: [{{implementation: root}}, {{arguments: [float]}}]}}"));
    assert_eq!(run.clean().at("/functions/root/0/implementation"), "root");
    assert_eq!([run.at("/outputs/a/value/type"), run.at("/outputs/c/value/type")], ["float", "integer"]);
    strictly(&format!("{ROOT}    root: {{signatures: [{{result: string}}, {{arguments: [float]}}]}}")).check(expect![
        [r#"
            main.yaml:8:26: error[bad-refinement]: only the `implementation` of a known signature can be changed
              help: write `{}` for each signature that stays, and add new ones after those
        "#]
    ]);
}

#[test]
fn a_group_may_hold_a_group() {
    let run = strictly(
        "\
node_types: {App: {}}
group_types: {Team: {members: [App]}}
service_template:
  node_templates: {app: {type: App}}
  groups: {inner: {type: Team, members: [app]}, outer: {type: Team, members: [inner]}}
",
    );
    assert_eq!(run.clean().at("/groups/outer/members"), json!(["inner"]));
}

#[test]
fn version_1_3_counts_instances_too() {
    let run = compile(
        "\
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  inputs: {sites: {type: integer}, ports: {type: list, entry_schema: integer}}
  node_templates:
    db:
      type: DBMS
      occurrences: [1, 3]
      instance_count: {get_input: sites}
      properties: {port: {get_input: [ports, INDEX]}}
      requirements: [{host: server}]
    server: {type: Compute}
",
    );
    assert_eq!(run.clean().at("/nodes/db/properties/port/args/1/$call"), "node_index");
    assert_eq!(run.resolve(Options::new().input("sites", "2")).clean().at("/nodes/db/count"), 2);
    run.resolve(Options::new().input("sites", "4")).check(expect![[r#"
        main.yaml:8:23: error[constraint-violated]: the value of `count`: `4` must be at most `3`
          note: <command line>:1:1: it reads the value that is given here
    "#]]);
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
fn only_an_implemented_operation_has_outputs() {
    check(
        "\
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates: {server: {type: Compute, interfaces: {Standard: {create: boot}}}}
  outputs:
    good: {value: {get_operation_output: [server, Standard, create, id]}}
    bad: {value: {get_operation_output: [server, Standard, creat, id]}}
",
        expect![[r#"
            main.yaml:6:41: warning[unknown-operation]: `server` implements no operation `Standard.creat`
              help: name an operation that has an `implementation`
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
fn a_capability_narrows_the_lists_of_its_type_and_not_of_its_former_definition() {
    strictly(
        "\
capability_types: {Port: {valid_source_node_types: [Red, Blue]}}
node_types:
  Red: {}
  Blue: {}
  Hub: {capabilities: {port: {type: Port, valid_source_node_types: [Red]}}}
  Switch: {derived_from: Hub, capabilities: {port: {valid_source_node_types: [Blue, Hub]}}}
",
    )
    .check(expect![[r#"
        main.yaml:7:85: error[bad-refinement]: `Hub` widens the inherited list, which may only be narrowed
          help: the types that are allowed are `Red`, `Blue`, and those derived from them
    "#]]);
}

#[test]
fn a_null_default_is_none_and_only_warns() {
    strictly("node_types: {App: {properties: {tag: {type: string, default: null}, void: {type: nil, default: null}}}}")
        .check(expect![[r#"
            main.yaml:2:62: warning[type-mismatch]: a string cannot be null
              help: give a value, or leave the keyname out
        "#]]);
}
