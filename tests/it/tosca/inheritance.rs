//! What a type inherits, and what it may refine.

use std::fmt::Write;

use expect_test::expect;
use toscac::Options;

use crate::support::{check, compile, compile_with};
use crate::tosca::{V1_3, check_lenient, strictly, v2};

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
fn a_requirement_agrees_with_its_relationship_its_node_and_its_parent() {
    check(
        &v2("\
capability_types: {Power: {}, Data: {}}
relationship_types: {Feeds: {valid_capability_types: [Power]}, Private: {valid_source_node_types: [Wall]}}
node_types:
  Wall: {capabilities: {mains: Power, net: Data}}
  Lamp:
    requirements:
    - plug: {capability: Data, relationship: Feeds}
    - spy: {capability: Data, relationship: Private}
    - chain: {capability: Power, node: Lamp}
    - fixed: {capability: mains, node: Wall}
  Torch: {derived_from: Lamp, requirements: [fixed: {capability: net}]}
service_template:
  node_templates:
    wall: {type: Wall}
    lamp: {type: Lamp, requirements: [plug: wall, spy: {node: Wall}]}
"),
        expect![[r#"
            main.yaml:10:7: warning[unfit-target]: `Lamp` has no capability of type `Power`
              help: name a `node` that has the `capability`
            main.yaml:12:66: warning[bad-refinement]: the definition asks for the capability `mains`, which cannot be changed
              help: leave `capability` out
            main.yaml:16:45: warning[unfit-target]: `wall` cannot be the target of `plug`: `Feeds` does not allow this capability
              help: the types that are allowed are `Power`, and those derived from them
            main.yaml:16:51: warning[unfit-target]: `Private` does not allow `lamp` as its source
              help: the types that are allowed are `Wall`, and those derived from them
        "#]],
    );
}

#[test]
fn every_normative_type_can_be_derived_from_without_a_word() {
    let normative = include_str!("../../../src/front/tosca/dialects/standard.yaml");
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
