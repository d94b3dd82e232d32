//! TOSCA files, imports and types.

use std::fmt::Write;

use expect_test::expect;
use serde_json::json;
use toscac::Options;

use crate::support::{check, compile, compile_files, compile_with};
use crate::tosca::standard::v2;

const V1_3: &str = "tosca_definitions_version: tosca_simple_yaml_1_3\n";

#[test]
fn every_normative_type_can_be_derived_from_without_a_word() {
    let normative = include_str!("../../../src/front/tosca/dialects/normative/types.yaml");
    for minor in 0..=3 {
        let mut text = format!("tosca_definitions_version: tosca_simple_yaml_1_{minor}\n");
        for line in normative.lines() {
            let (content, versions) = line.split_once(" # ").unwrap_or((line, "1.0-1.3"));
            let version = format!("1.{minor}");
            let holds = versions.split_once('-').is_some_and(|(first, last)| (first..=last).contains(&&*version));
            match content.split_once(':').map(|(name, _)| name).filter(|_| holds) {
                Some(section) if section.ends_with("_types") && !section.starts_with(' ') => {
                    writeln!(text, "{section}:")
                }
                Some(name) if name.starts_with("  tosca.") => {
                    writeln!(text, "  my.{0}: {{derived_from: {0}}}", name.trim())
                }
                _ => Ok(()),
            }
            .unwrap();
        }
        assert!(text.lines().count() > 50);
        compile(&text).clean();
    }
}

#[test]
fn files_of_different_versions_share_the_normative_types() {
    let main = "\
tosca_definitions_version: tosca_2_0
imports: [old.yaml, {url: newer.yaml, namespace: n}]
service_template:
  node_templates:
    vm: {type: Machine}
    app: {type: 'n:App', requirements: [host: vm]}
";
    let old = "tosca_definitions_version: tosca_simple_yaml_1_0\nnode_types: {Machine: {derived_from: Compute}}";
    let newer = format!("{V1_3}node_types: {{App: {{derived_from: tosca.nodes.SoftwareComponent}}}}");
    let run = compile_files(&[("main.yaml", main), ("old.yaml", old), ("newer.yaml", &newer)], Options::new());
    assert_eq!(run.clean().at("/nodes/app/requirements/0/capability"), "host");
}

#[test]
fn types_of_one_name_in_two_namespaces_stay_apart() {
    let main = "\
tosca_definitions_version: tosca_2_0
imports: [{url: a.yaml, namespace: a}, {url: b.yaml, namespace: b}]
service_template:
  node_templates:
    first: {type: 'a:Box'}
    second: {type: 'b:Box'}
    third: {type: 'b:inner:Box'}
";
    let boxed = |size| {
        format!(
            "tosca_definitions_version: tosca_2_0\nnode_types: {{Box: {{properties: {{size: {{type: integer, default: {size}}}}}}}}}\n"
        )
    };
    let b = boxed(2) + "imports: [{url: a.yaml, namespace: inner}]";
    let run = compile_files(&[("main.yaml", main), ("a.yaml", &boxed(1)), ("b.yaml", &b)], Options::new());
    let seen = ["first", "second", "third"]
        .map(|node| [run.at(&format!("/nodes/{node}/type")), run.at(&format!("/nodes/{node}/properties/size"))]);
    assert_eq!(json!(seen), json!([["Box", 1], ["Box@b.yaml", 2], ["Box", 1]]));
    run.clean();
}

#[test]
fn a_failed_import_silences_the_types_it_might_have_held() {
    check(
        &format!(
            "{V1_3}imports: [gone.yaml]\ntopology_template: {{node_templates: {{a: {{type: Gone, properties: {{x: 1}}}}}}}}"
        ),
        expect![[r#"
            main.yaml:2:11: error[unreadable-file]: there is no file `gone.yaml`
        "#]],
    );
}

#[test]
fn a_sibling_imports_type_is_a_leniency() {
    let files = [
        ("main.yaml", &*format!("{V1_3}imports: [a.yaml, b.yaml]")),
        ("a.yaml", &format!("{V1_3}node_types: {{A: {{derived_from: B}}}}")),
        ("b.yaml", &format!("{V1_3}node_types: {{B: {{derived_from: Root}}}}")),
    ];
    compile_files(&files, Options::new()).check(expect![[r#"
        a.yaml:2:32: warning[unimported-type]: `B` is declared in a file that this one does not import
          help: import `b.yaml`
          note: b.yaml:2:14: it is declared here
    "#]]);
}

#[test]
fn habits_of_1_x_get_the_spelling_of_2_0() {
    check(
        "\
tosca_definitions_version: tosca_2_0
node_types:
  Web:
    derived_from: tosca.nodes.Root
  App:
    properties:
      port: {type: integer, constraints: [greater_than: 0]}
topology_template:
  inputs: {port: {type: integer}}
  node_templates:
    app: {type: App, properties: {port: {get_input: port}}}
",
        expect![[r#"
            main.yaml:4:19: error[unknown-type]: no node type is named `tosca.nodes.Root`
              help: TOSCA 2.0 has no implicit types: define it, or import a profile that does
            main.yaml:7:29: error[unknown-keyname]: a property definition has no keyname `constraints` in TOSCA 2.0
              help: TOSCA 2.0 writes `validation`
            main.yaml:8:1: error[unknown-keyname]: a TOSCA file has no keyname `topology_template` in TOSCA 2.0
              help: TOSCA 2.0 writes `service_template`
            main.yaml:11:42: error[ambiguous-call]: `get_input` is read as a key of a map, not as a call
              help: TOSCA 2.0 writes `$get_input`
        "#]],
    );
}

#[test]
fn a_cycle_of_types_is_one_error() {
    check(
        &format!("{V1_3}node_types: {{A: {{derived_from: B}}, B: {{derived_from: A}}, C: {{derived_from: A}}}}"),
        expect![[r#"
            main.yaml:2:54: error[type-cycle]: `B` derives from itself, by way of `A`
              help: give it another parent
        "#]],
    );
}

#[test]
fn a_refinement_may_only_narrow() {
    check(
        "\
tosca_definitions_version: tosca_2_0
node_types:
  Base:
    properties:
      size: {type: integer, validation: {$greater_than: [$value, 0]}}
      name: {type: string}
      kind: {type: string, value: plain}
  Derived:
    derived_from: Base
    properties:
      size: {default: 0, validation: {$less_than: [$value, 9]}}
      name: {type: integer}
      kind: fancy
",
        expect![[r#"
            main.yaml:11:23: error[constraint-violated]: property `size`: `0` must be greater than `0`
              note: main.yaml:5:41: the rule is here
            main.yaml:12:20: error[bad-refinement]: `integer` does not derive from `string`, which the definition asks for
              help: name `string`, or a type that derives from it
            main.yaml:13:13: error[fixed-value]: the value of `kind` is fixed by its definition
              help: leave it unset, or define it with `default` in place of a fixed value
              note: main.yaml:7:35: it is fixed here
        "#]],
    );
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

/// Node types that each add a property, with a node of the last.
fn lineage(length: usize) -> String {
    let mut text = format!("{V1_3}node_types:\n  T0: {{}}\n");
    for n in 1..=length {
        writeln!(text, "  T{n}: {{derived_from: T{}, properties: {{p{n}: {{type: integer, default: {n}}}}}}}", n - 1)
            .unwrap();
    }
    text + &format!("topology_template: {{node_templates: {{last: {{type: T{length}}}}}}}")
}

#[test]
fn a_thousand_ancestors_are_flattened() {
    assert_eq!(compile(&lineage(1_000)).clean().at("/nodes/last/properties/p1"), 1);
}

#[test]
fn inheritance_past_the_limit_is_refused() {
    compile_with(&lineage(100), Options::new().limit("expansion", 1_000)).check(expect![[r#"
        main.yaml:31:3: error[limit-exceeded]: the limit `expansion` is exceeded: more than 1000 definitions and values once TOSCA's inheritance and copies are spelt out
          help: if this is meant, raise it with `--limit expansion=N`
    "#]]);
}

#[test]
fn imports_may_form_long_chains_diamonds_and_cycles() {
    const FILES: usize = 3_000;
    let file = |n| {
        let imports = format!("imports: [f{}.yaml, f{}.yaml]", (n + 1) % FILES, (n + 2) % FILES);
        let service = if n == 0 { "topology_template: {node_templates: {far: {type: T2999}}}" } else { "" };
        (format!("f{n}.yaml"), format!("{V1_3}{imports}\nnode_types: {{T{n}: {{derived_from: Root}}}}\n{service}"))
    };
    let files: Vec<_> = (0..FILES).map(file).collect();
    let files: Vec<_> = files.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect();
    assert_eq!(compile_files(&files, Options::new()).clean().at("/nodes/far/type"), "T2999");
}

#[test]
fn two_imports_into_one_namespace_may_not_declare_the_same_name() {
    let main = v2("\
imports: [{url: a.yaml, namespace: n}, {url: b.yaml, namespace: n}]
node_types: {Big: {derived_from: 'n:Box'}, Small: {derived_from: 'n:Bag'}}");
    let (a, b) = (v2("node_types: {Box: {}}"), v2("node_types: {Box: {}, Bag: {}}"));
    compile_files(&[("main.yaml", &main), ("a.yaml", &a), ("b.yaml", &b)], Options::new()).check(expect![[r#"
        main.yaml:3:34: warning[duplicate-name]: two imports declare `Box`
          help: import one of them into a namespace of its own
          note: a.yaml:2:14: this one is taken
          note: b.yaml:2:14: this one is not
    "#]]);
}

#[test]
fn an_import_may_name_a_repository_that_an_earlier_import_declares() {
    let main = v2("\
imports: [{url: stores.yaml, namespace: n}, {url: box.yaml, repository: 'n:lib'}]
node_types: {Big: {derived_from: Box}}");
    let (stores, boxed) = (v2("repositories: {lib: 'file:lib/'}"), v2("node_types: {Box: {}}"));
    compile_files(&[("main.yaml", &main), ("stores.yaml", &stores), ("lib/box.yaml", &boxed)], Options::new()).clean();
}

#[test]
fn the_booleans_of_older_yaml_are_a_leniency_of_1_x() {
    let run = compile(
        "\
tosca_definitions_version: tosca_simple_yaml_1_3
node_types: {Lamp: {properties: {lit: {type: boolean, default: on}, tag: {type: string, required: no}}}}
topology_template: {node_templates: {lamp: {type: Lamp}}}
",
    );
    assert_eq!(
        run.check(expect![[r#"
        main.yaml:2:64: warning[type-mismatch]: `on` is a boolean only in YAML 1.1
          help: write `true`
        main.yaml:2:99: warning[type-mismatch]: `no` is a boolean only in YAML 1.1
          help: write `false`
    "#]])
            .at("/nodes/lamp/properties"),
        json!({"lit": true})
    );
}

#[test]
fn a_short_notation_has_the_shape_of_its_keyname() {
    check(
        &v2("\
repositories: {lib: 42}
node_types: {App: {artifacts: {code: true}}}
"),
        expect![[r#"
            main.yaml:2:21: error[wrong-shape]: `url` must be a string, but this is an integer
              help: put it in quotes
            main.yaml:3:38: error[wrong-shape]: `file` must be a string, but this is a boolean
              help: put it in quotes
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
fn an_artifact_in_an_unused_type_is_checked() {
    check(
        &v2("\
artifact_types: {Image: {properties: {size: {type: integer}}}}
node_types: {App: {artifacts: {disk: {type: Image, file: 'https://example.org/a', properties: {size: big}}}}}
"),
        expect![[r#"
            main.yaml:3:102: error[type-mismatch]: property `size`: expected an integer, but found a string, `big`
        "#]],
    );
}
