//! What a change does to TOSCA's nodes, instances and substituted nodes.

use expect_test::expect;

use super::support::{Irs, tosca, tosca_with};

/// `nodes` are lines of `node_templates`, in which `$create` and so on open the inputs of an operation.
pub fn nodes(nodes: &[&str]) -> String {
    let spelt = |node: &str| {
        ["create", "configure", "stop"].iter().fold(node.to_owned(), |node, operation| {
            let Some((start, rest)) = node.split_once(&format!("${operation}(")) else { return node };
            let (inputs, end) = rest.rsplit_once(')').unwrap();
            format!("{start}interfaces: {{Standard: {{operations: {{{operation}: {{inputs: {{{inputs}}}}}}}}}}}{end}")
        })
    };
    nodes.iter().fold("  node_templates:\n".to_owned(), |text, node| format!("{text}    {}\n", spelt(node)))
}

#[test]
fn only_what_deploy_uses_counts() {
    for (node, expected) in [
        ("type: «Part|Machine»", "replace a"),
        ("type: Part, $create(k: «1|2»)", "replace a"),
        ("type: Part, interfaces: {Standard: {operations: {create: «a|b».sh}}}", "replace a"),
        ("type: Part, properties: {name: «a|b»}", "update a"),
        ("type: Part, capabilities: {any: {properties: {size: «1|2»}}}", "update a"),
        ("type: Part, $configure(k: «1|2»)", "update a"),
        ("type: Part, $stop(k: «1|2»)", ""),
        ("type: Part, description: «a|b», metadata: {k: «a|b»}", ""),
        ("type: Part«|, capabilities: {any: {properties: {size: 1}}}»", ""),
        (
            "type: Machine, directives: [select], node_filter: {$equal: [{$get_property: [SELF, name]}, «a|b»]}",
            "replace a?",
        ),
    ] {
        assert_eq!(tosca(&nodes(&[&format!("a: {{{node}}}")])).actions(), expected, "{node}");
    }
}

#[test]
fn a_script_counts_by_its_digest() {
    let edited = |script| tosca_with(&nodes(&["a: {type: Part}"]), &[(script, "echo «one|two»")]).actions();
    assert_eq!(["create.sh", "configure.sh", "stop.sh"].map(edited), ["replace a", "update a", ""]);
}

#[test]
fn a_replacement_takes_its_guests_along_and_updates_its_users() {
    let irs = tosca(&nodes(&[
        "a: {type: Part, $create(k: «1|2»)}",
        "b: {type: Part}",
        "guest: {type: Part, requirements: [host: a]}",
        "mover: {type: Part, requirements: [host: «guest|b»]}",
        "user: {type: Part, requirements: [uses: guest]}",
        "further: {type: Part, requirements: [uses: user, host: user]}",
    ]));
    expect![[r#"
        -/+ a will be replaced (Part, main.yaml:5)
              ~ Standard.create.inputs.k: 1 -> 2  # forces replacement

        -/+ guest will be replaced (Part, main.yaml:7)
              ~ requirement host  # forces replacement
                <- a (main.yaml:5, read at main.yaml:7) is replaced for its Standard.create.inputs.k

        -/+ mover will be replaced (Part, main.yaml:8)
              ~ requirement host: "guest" -> "b"  # forces replacement

          ~ user will be updated in place (Part, main.yaml:9)
              ~ requirement uses.relationship.interfaces.Configure.operations.add_target.inputs.peer: (attribute guest.address) -> (known later)  # may differ
                <- guest (main.yaml:7) is replaced for its requirement host
                <- a (main.yaml:5, read at main.yaml:7) is replaced for its Standard.create.inputs.k
              ~ requirement uses

        Plan: 0 to create, 1 to update, 3 to replace, 0 to delete.
    "#]].assert_eq(&irs.text());
}

#[test]
fn an_update_may_change_only_the_attributes_that_it_sets_again() {
    let irs = tosca(&nodes(&[
        "a: {type: Part, $configure(k: «1|2», own: {$get_attribute: [SELF, address]})}",
        "by_address: {type: Part, $create(k: {$get_attribute: [a, address]})}",
        "by_url: {type: Part, $create(k: {$get_attribute: [a, url]})}",
    ]));
    assert_eq!(irs.actions(), "update a, replace by_url?");
}

#[test]
fn a_change_spreads_round_a_cycle_against_its_order() {
    let reader =
        |name: &str, next: &str| format!("{name}: {{type: Part, $create(k: {{$get_attribute: [{next}, address]}})}}");
    let ring = |size: usize| {
        let mut lines =
            Vec::from_iter((0..size).map(|index| reader(&format!("n{index:02}"), &format!("n{:02}", index + 1))));
        lines.push(format!("n{size:02}: {{type: Part, requirements: [uses: n00], $create(k: «1|2»)}}"));
        tosca(&nodes(&Vec::from_iter(lines.iter().map(String::as_str)))).actions()
    };
    assert_eq!(ring(2), "replace n00?, replace n01?, replace n02");
    assert_eq!(ring(20).matches("replace").count(), 21);
}

#[test]
fn instances_pair_by_index_and_a_user_changes_only_with_its_own() {
    let irs = tosca(
        &nodes(&[
            "a: {type: Part, count: «2|3», $create(k: {$concat: [{$get_input: [names, $node_index]}]})}",
            "b: {type: Part, count: 2, requirements: [uses: [a, $node_index]]}",
        ])
        .replace(
            "  node_templates",
            "  inputs: {names: {type: list, entry_schema: string, value: [x, «y|z», w]}}\n  node_templates",
        ),
    );
    assert_eq!(irs.actions(), "replace a[1], create a[2], update b[1]");
}

#[test]
fn an_open_count_is_not_certain() {
    let counted = |node: &str| tosca(&format!("  inputs: {{n: {{type: integer}}}}\n{}", nodes(&[node]))).actions();
    assert_eq!(counted("a: {type: Part, count: {$get_input: n}, $create(k: $node_index)}"), "");
    assert_eq!(counted("a: {type: Part, count: {$get_input: n}, $create(k: «1|2»)}"), "replace a?");
    assert_eq!(counted("a: {type: Part, count: «1|{$get_input: n}»}"), "delete a[0]?, create a?");
    assert_eq!(counted("a: {type: Part, count: «{$get_input: n}|1»}"), "create a[0]?, delete a?");
    assert_eq!(counted("a: {type: Part, count: «{$get_input: n}|0»}"), "delete a?");
}

#[test]
fn a_written_deploy_decides_which_operations_count() {
    let deploying = |operation: &str, inputs: &str| {
        let operations = "create: {inputs: {k: 0}}, configure: {inputs: {k: 0}}, stop: {inputs: {k: «1|2»}}";
        let node = nodes(&[&format!("a: {{type: Part, interfaces: {{Standard: {{operations: {{{operations}}}}}}}}}")]);
        let call = format!("{{call_operation: {{operation: Standard.{operation}, inputs: {{{inputs}}}}}}}");
        tosca(&format!("{node}  workflows: {{deploy: {{steps: {{one: {{target: a, activities: [{call}]}}}}}}}}"))
            .actions()
    };
    let rows = [("configure", ""), ("stop", ""), ("configure", "k: «1|2»"), ("create", "k: «1|2»")];
    assert_eq!(rows.map(|(operation, inputs)| deploying(operation, inputs)), ["", "update a", "update a", "replace a"]);
}

/// `shop` is substituted by a service of two nodes, of which `front` takes its name and offers its capability.
pub fn substituted(name: &str, further: &[&str]) -> Irs {
    let service = format!(
        "tosca_definitions_version: tosca_2_0
imports: [parts.yaml]
service_template:
  substitution_mappings:
    node_type: Machine
    properties: {{name: name}}
    attributes: {{address: address}}
    capabilities: {{any: [front, any]}}
  inputs: {{name: {{type: string}}}}
  outputs: {{address: {{type: string, value: {{$get_attribute: [front, address]}}}}}}
{}",
        nodes(&["front: {type: Part, $create(name: {$get_input: name})}", "back: {type: Part}"])
    );
    let shop = format!("shop: {{type: Machine, directives: [substitute], properties: {{name: {name}}}}}");
    tosca_with(&nodes(&[&[shop.as_str()], further].concat()), &[("service.yaml", &service)])
}

#[test]
fn the_nodes_of_a_substituting_service_decide_for_themselves() {
    let irs = substituted(
        "«a|b»",
        &["guest: {type: Part, requirements: [host: shop]}", "user: {type: Part, requirements: [uses: shop]}"],
    );
    assert_eq!(irs.actions(), "replace shop/front, replace guest, update user");
}

#[test]
fn a_target_that_is_open_may_change_with_its_candidates() {
    for (need, candidate, expected) in [
        ("uses", "name: a}", ""),
        ("uses", "name: a}, $create(k: «1|2»)", "replace b, update a?"),
        ("host", "name: a}, $create(k: «1|2»)", "replace b, replace a?"),
        ("host", "name: «a|b»}", "update b, replace a?"),
        ("host", "name: a}, $configure(k: «1|2»)", "update b"),
        ("host", "name: a}, count: «1|2»", "create b[1], replace a?"),
    ] {
        let filter = "{$equal: [{$get_property: [SELF, TARGET, name]}, {$get_input: wanted}]}";
        let source = format!("a: {{type: Machine, requirements: [{need}: {{node: Part, node_filter: {filter}}}]}}");
        let nodes = nodes(&[&format!("b: {{type: Part, properties: {{{candidate}}}"), &source]);
        let irs = tosca(&format!("  inputs: {{wanted: {{type: string}}}}\n{nodes}"));
        assert_eq!(irs.actions(), expected, "{need}: {candidate}");
    }
}

#[test]
fn a_lookup_that_is_open_may_change_with_what_it_may_read() {
    let may_change = |read: &str, name: &str, other: &str| {
        let inputs = "  inputs: {n: {type: integer}, word: {type: string}}\n";
        let filter = "{$has_prefix: [{$get_property: [SELF, TARGET, name]}, {$get_input: word}]}";
        let need = format!("host: {{node: Part, node_filter: {filter}}}");
        let nodes = nodes(&[
            &format!("two: {{type: Machine, count: 2, properties: {{name: {name}}}}}"),
            &format!("some: {{type: Machine, count: {{$get_input: n}}, properties: {{name: {name}}}}}"),
            &format!(
                "one: {{type: Part, properties: {{name: x}}, capabilities: {{any: {{properties: {{size: {other}}}}}}}}}"
            ),
            &format!("reader: {{type: Part, requirements: [{need}], $configure(k: {{$get_property: {read}}})}}"),
        ]);
        tosca(&format!("{inputs}{nodes}")).actions().contains("update reader?")
    };
    for read in ["[two, {$get_input: n}, name]", "[some, {$get_input: n}, name]", "[some, ALL, name]"] {
        assert!(may_change(read, "«a|b»", "1") && !may_change(read, "a", "«1|2»"), "{read}");
    }
    for read in ["[{$get_input: word}, name]", "[SELF, RELATIONSHIP, host, CAPABILITY, size]"] {
        assert!(may_change(read, "a", "«1|2»") && !may_change(read, "a", "1"), "{read}");
    }
}
