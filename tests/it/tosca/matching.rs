//! How a requirement finds its target.

use expect_test::expect;
use serde_json::{Value, json};
use toscac::Options;

use crate::support::{Run, compile, compile_files, compile_with};
use crate::tosca::{v1, v2};

/// The node and the capability at which each requirement of a node ends.
fn ends(run: &Run, node: &str) -> Value {
    let requirements = run.at(&format!("/nodes/{node}/requirements"));
    requirements.as_array().unwrap().iter().map(|it| json!([it["node"], it["capability"]])).collect()
}

fn targets(run: &Run, node: &str) -> Value {
    ends(run, node).as_array().unwrap().iter().map(|end| end[0].clone()).collect()
}

const POWER: &str = "\
capability_types: {Outlet: {properties: {volts: {type: integer, default: 0}}}}
relationship_types: {Plug: {}}
node_types:
  Strip: {capabilities: {usb: Outlet, mains: Outlet}}
  Wall: {capabilities: {socket: Outlet}}
  Kettle: {requirements: [power: {capability: Outlet, relationship: Plug}]}
service_template:
  inputs: {n: {type: integer}}
  node_templates:
";

fn powered(nodes: &str) -> String {
    v2(&format!("{POWER}{nodes}"))
}

/// The same service with its input bound at `compile`, and at `resolve`.
fn both_ways(text: &str, n: &str) -> [Run; 2] {
    let options = || Options::new().input("n", n);
    [compile_with(text, options()), compile(text).resolve(options())]
}

#[test]
fn a_filter_chooses_among_the_capabilities_of_a_named_target() {
    let text = powered(
        "    strip: {type: Strip, capabilities: {usb: {properties: {volts: 5}}, mains: {properties: {volts: 230}}}}
    kettle:
      type: Kettle
      requirements:
      - power: {node: strip, node_filter: {$equal: [$get_property: [SELF, CAPABILITY, volts], $get_input: n]}}",
    );
    assert_eq!(ends(compile(&text).clean(), "kettle"), json!([["strip", null]]));
    for (volts, capability) in [("5", "usb"), ("230", "mains")] {
        for run in both_ways(&text, volts) {
            assert_eq!(ends(run.clean(), "kettle"), json!([["strip", capability]]));
        }
    }
}

#[test]
fn a_choice_among_capabilities_that_fit_alike_is_not_silent() {
    compile(&powered(
        "    strip: {type: Strip}
    named: {type: Kettle, requirements: [power: strip]}
    matched: {type: Kettle, requirements: [power: {}]}
    told: {type: Kettle, requirements: [power: {node: strip, capability: mains}]}",
    ))
    .check(expect![[r#"
        main.yaml:12:42: warning[unmatched-requirement]: several capabilities of `strip` fit the requirement `power`: `usb` is taken, and not `mains`
          help: name one under `capability`
        main.yaml:13:44: warning[unmatched-requirement]: several capabilities of `strip` fit the requirement `power`: `usb` is taken, and not `mains`
          help: name one under `capability`
    "#]]);
}

#[test]
fn a_named_target_is_met_by_the_capability_that_the_relationship_allows() {
    let run = compile(&v1(
        "\
capability_types: {Socket: {derived_from: tosca.capabilities.Root}, Secure: {derived_from: Socket}}
relationship_types: {Tunnel: {valid_target_types: [Secure]}}
node_types:
  Server: {capabilities: {plain: Socket, secure: Secure}}
  Client: {requirements: [server: {capability: Socket, relationship: Tunnel}]}
topology_template: {node_templates: {server: {type: Server}, client: {type: Client, requirements: [server: server]}}}",
    ));
    assert_eq!(ends(run.clean(), "client"), json!([["server", "secure"]]));
}

#[test]
fn a_mandatory_requirement_needs_an_instance_of_its_target() {
    let text = powered(
        "    wall: {type: Wall, count: {$get_input: n}}
    kettle: {type: Kettle, requirements: [power: wall]}
    spare: {type: Kettle, requirements: [power: {node: wall, optional: true}]}
    idle: {type: Kettle, requirements: [power: {node: wall, count: {$get_input: n}}]}
    paired: {type: Kettle, count: {$get_input: n}, requirements: [power: wall]}",
    );
    for (none, one) in both_ways(&text, "0").iter().zip(both_ways(&text, "1")) {
        one.clean();
        none.check(expect![[r#"
            main.yaml:12:43: error[unfit-target]: `wall` has no instance, but `kettle` needs one for `power`
              help: raise that count, or make the requirement optional
              note: main.yaml:11:5: its count is 0
        "#]]);
    }
}

#[test]
fn a_match_passes_over_a_node_that_has_no_instance() {
    let text = powered(
        "    old: {type: Wall, count: {$get_input: n}}
    new: {type: Wall}
    kettle: {type: Kettle, requirements: [power: {}]}",
    );
    for run in both_ways(&text, "0") {
        assert_eq!(targets(run.clean(), "kettle"), json!(["new"]));
    }
}

const SITE: &str =
    "node_types: {Site: {derived_from: tosca.nodes.Root, capabilities: {web: Endpoint, health: Endpoint}}}\n";
const SHOP: &str =
    "capabilities: {web: {properties: {port: 80, protocol: http}}, health: {properties: {port: 9100, protocol: udp}}}";

#[test]
fn a_capability_type_in_a_filter_means_any_one_capability_of_that_type() {
    let run = compile_with(
        &v1(&format!(
            "{SITE}topology_template:
  node_templates:
    shop: {{type: Site, {SHOP}}}
    probe:
      type: tosca.nodes.Root
      requirements:
      - dependency: {{node_filter: {{capabilities: [Endpoint: {{properties: [port: 9100, protocol: udp]}}]}}}}
      - dependency: {{node_filter: {{capabilities: [Endpoint: {{properties: [port: 9100, protocol: http]}}]}}}}
      - dependency:
          node_filter: {{capabilities: [Endpoint: {{properties: [port: 9100]}}, Endpoint: {{properties: [port: 80]}}]}}
      - dependency: {{node: shop, node_filter: {{capabilities: [Endpoint: {{properties: [port: {{greater_than: 80}}]}}]}}}}"
        )),
        Options::new().allow("unmatched-requirement"),
    );
    assert_eq!(targets(run.clean(), "probe"), json!(["shop", null, "shop", "shop"]));
    assert_eq!(run.at("/nodes/probe/requirements/0/filter"), true);
}

#[test]
fn a_substitution_filter_sees_every_capability_of_a_type() {
    let main = v1(&format!(
        "imports: [inner.yaml]
topology_template: {{node_templates: {{shop: {{type: Site, directives: [substitute], {SHOP}}}}}}}"
    ));
    let inner = v1(&format!(
        "{SITE}topology_template:
  substitution_mappings: {{node_type: Site, substitution_filter: {{capabilities: [Endpoint: {{properties: [port: 9100]}}]}}}}
  node_templates: {{}}"
    ));
    let run = compile_files(&[("main.yaml", &main), ("inner.yaml", &inner)], Options::new());
    assert_eq!(run.clean().resolve(Options::new()).clean().at("/nodes/shop/substitution/file"), "inner.yaml");
}

#[test]
fn an_operating_system_is_matched_in_any_letter_case_and_by_its_version_as_spelt() {
    let run = compile(&v1("\
topology_template:
  node_templates:
    early: {type: Compute, capabilities: {os: {properties: {type: Linux, version: '14.1'}}}}
    late: {type: Compute, capabilities: {os: {properties: {type: Windows, version: '14.10'}}}}
    app:
      type: tosca.nodes.Root
      requirements:
      - dependency: {node_filter: {capabilities: [os: {properties: [type: LINUX]}]}}
      - dependency: {node_filter: {capabilities: [os: {properties: [type: {valid_values: [bsd, windows]}]}]}}
      - dependency: {node_filter: {capabilities: [os: {properties: [version: 14.10]}]}}"));
    assert_eq!(targets(run.clean(), "app"), json!(["early", "late", "late"]));
}

#[test]
fn a_filter_that_names_no_capability_of_its_type_warns() {
    compile(&v1("\
topology_template:
  node_templates:
    vm: {type: Compute, directives: [select], node_filter: {capabilities: [hots: {properties: [num_cpus: 2]}]}}"))
    .check(expect![[r#"
        main.yaml:4:76: warning[unknown-capability]: `tosca.nodes.Compute` has no capability `hots`
          help: did you mean `host`?
    "#]]);
}

#[test]
fn an_assignment_counts_by_its_own_occurrences() {
    let assigned = |occurrences: &str| {
        compile(&v1(&format!(
            "node_types: {{Mirror: {{requirements: [disk: {{capability: tosca.capabilities.Node, occurrences: [2, 3]}}]}}}}
topology_template:
  node_templates:
    vm: {{type: Compute}}
    mirror: {{type: Mirror, requirements: [disk: {{node: Compute, {occurrences}}}]}}"
        )))
    };
    assigned("occurrences: [2, 2]").clean();
    assigned("").clean();
    assigned("occurrences: [1, 1]").check(expect![[r#"
        main.yaml:6:43: warning[requirement-count]: `disk` is assigned too seldom: 1 of at least 2
          help: change the assignments, or the `occurrences` of the definition
    "#]]);
    assigned("occurrences: [4, UNBOUNDED]").check(expect![[r#"
        main.yaml:6:43: warning[requirement-count]: `disk` has 4 targets, but its definition allows at most 3
          help: change the assignments, or the `occurrences` of the definition
    "#]]);
}

#[test]
fn an_equality_filter_finds_a_value_however_it_is_spelt() {
    let run = compile(&v1("\
node_types:
  Db:
    derived_from: tosca.nodes.Root
    properties:
      size: {type: scalar-unit.size, default: 1 GB}
      release: {type: version, default: '1.0'}
      since: {type: timestamp, default: 2020-01-01T00:00:00Z}
      load: {type: float, default: 1.5}
      tags: {type: list, entry_schema: string, default: []}
topology_template:
  node_templates:
    size: {type: Db, properties: {size: 2 GB}}
    release: {type: Db, properties: {release: 2.1.0}}
    since: {type: Db, properties: {since: 2021-01-01T01:00:00+01:00}}
    load: {type: Db, properties: {load: 2.0}}
    tags: {type: Db, properties: {tags: [a]}}
    app:
      type: tosca.nodes.Root
      requirements:
      - dependency: {node: Db, node_filter: {properties: [size: 2000 MB]}}
      - dependency: {node: Db, node_filter: {properties: [release: '2.1']}}
      - dependency: {node: Db, node_filter: {properties: [since: 2021-01-01T00:00:00Z]}}
      - dependency: {node: Db, node_filter: {properties: [load: 2]}}
      - dependency: {node: Db, node_filter: {properties: [tags: {equal: [a]}]}}"));
    assert_eq!(targets(run.clean(), "app"), json!(["size", "release", "since", "load", "tags"]));
}

#[test]
fn a_node_may_take_from_its_target_the_property_that_it_finds_it_by() {
    let run = compile(&v1("\
node_types: {Part: {derived_from: tosca.nodes.Root, properties: {zone: {type: string}}}}
topology_template:
  node_templates:
    app:
      type: Part
      properties: {zone: {get_property: [SELF, dependency, zone]}}
      requirements: [dependency: {node: Part, node_filter: {properties: [zone: east]}}]
    db: {type: Part, properties: {zone: east}}"));
    assert_eq!(run.clean().at("/nodes/app/properties/zone"), "east");
}

/// Trying each pair of these would exceed the limit on work.
#[test]
fn many_requirements_each_find_their_own_target() {
    const PAIRS: usize = 300;
    let pairs = |pair: &dyn Fn(usize) -> String| (0..PAIRS).map(pair).collect::<String>();
    let by_filter = |filter: &dyn Fn(usize) -> String| {
        let nodes = pairs(&|n| {
            format!(
                "    db{n}: {{type: Db, properties: {{id: {n}}}, capabilities: {{sql: {{properties: {{port: {n}}}}}}}}}
    app{n}: {{type: App, requirements: [db: {{node_filter: {}}}]}}\n",
                filter(n)
            )
        });
        format!(
            "capability_types: {{Sql: {{properties: {{port: {{type: integer}}}}}}}}
node_types:
  Db: {{properties: {{id: {{type: integer}}}}, capabilities: {{sql: Sql}}}}
  App: {{requirements: [db: {{capability: Sql, node: Db}}]}}
service_template:\n  node_templates:\n{nodes}"
        )
    };
    let old = |text: String| v1(&text.replace("service_template", "topology_template"));
    let by_type = format!(
        "capability_types:\n{}node_types:\n{}service_template:\n  node_templates:\n{}",
        pairs(&|n| format!("  C{n}: {{}}\n")),
        pairs(&|n| format!("  D{n}: {{capabilities: {{c: C{n}}}}}\n  A{n}: {{requirements: [db: C{n}]}}\n")),
        pairs(&|n| format!("    db{n}: {{type: D{n}}}\n    app{n}: {{type: A{n}}}\n")),
    );
    for text in [
        old(by_type),
        old(by_filter(&|n| format!("{{properties: [id: {n}]}}"))),
        old(by_filter(&|n| format!("{{capabilities: [Sql: {{properties: [port: {{valid_values: [{n}]}}]}}]}}"))),
        v2(&by_filter(&|n| format!("{{$equal: [{n}, $get_property: [SELF, TARGET, id]]}}"))),
        v2(&by_filter(&|n| format!("{{$and: [true, $equal: [$get_property: [SELF, CAPABILITY, port], {n}]]}}"))),
    ] {
        let run = compile_with(&text, Options::new().limit("work", 2_000_000).allow("missing-parent"));
        let ir: Value = serde_json::from_str(&run.clean().json()).unwrap();
        assert!((0..PAIRS).all(|n| ir["nodes"][format!("app{n}")]["requirements"][0]["node"] == format!("db{n}")));
    }
}
