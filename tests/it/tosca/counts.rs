//! Counted nodes and requirements.

use expect_test::expect;
use serde_json::json;
use toscac::Options;

use crate::support::compile;
use crate::tosca::targets::service;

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
fn computed_counts_and_indexes_keep_to_their_ranges() {
    let run = compile(&service(
        "    shelf: {type: Shelf, count: {$get_input: n}}
    box: {type: Box, requirements: [{place: {node: shelf, count: {$get_input: n}}}]}
    second: {type: Box, requirements: [{place: [shelf, 1]}]}",
    ));
    let with = |count| run.clean().resolve(Options::new().input("n", count));
    with("2").clean();
    with("1").check(expect![[r#"
        main.yaml:19:41: warning[unfit-target]: `shelf` has no instance with this index
          help: an index counts from 0, and stays below the node's `count`
    "#]]);
    with("3").check(expect![[r#"
        main.yaml:18:66: error[constraint-violated]: the value of `count`: `3` must be at most `2`
          note: <command line>:1:1: it reads the value that is given here
    "#]]);
    with("-1").check(expect![[r#"
        main.yaml:17:33: error[constraint-violated]: the value of `count`: `-1` must be at least `0`
          note: <command line>:1:1: it reads the value that is given here
        main.yaml:18:66: error[constraint-violated]: the value of `count`: `-1` must be at least `1`
          note: <command line>:1:1: it reads the value that is given here
    "#]]);
}

#[test]
fn the_relationships_from_a_counted_node_are_not_taken_for_one() {
    let ranks = |count| {
        let nodes = format!(
            "    shelf: {{type: Shelf}}
    box: {{type: Box, {count}requirements: [place: shelf]}}
  outputs: {{ranks: {{$get_property: [shelf, CAPABILITY, room, RELATIONSHIP, ALL, rank]}}}}"
        );
        compile(&service(&nodes)).clean().at("/outputs/ranks/value")
    };
    assert_eq!(ranks(""), json!([0]));
    assert_eq!(ranks("count: 3, ")["$call"], "get_property");
}
