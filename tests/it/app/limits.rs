//! Baselines, `--fix` and `pack` on input that is large, or that runs away.

use expect_test::expect;

use crate::sandbox::{EMPTY, HOT, Sandbox};

fn numbered(numbers: std::ops::Range<usize>, line: &str) -> String {
    numbers.map(|n| line.replace('#', &n.to_string())).collect()
}

#[test]
fn each_of_many_faults_is_struck_off_once() {
    let faulty = |numbers| format!("{HOT}resources:\n{}", numbered(numbers, "  r#: {type: OS::Heat::None, z: 1}\n"));
    let (sandbox, check) =
        (Sandbox::with(&[("main.yaml", &faulty(0..2_000))]), "check main.yaml --baseline known.json");
    assert_eq!(sandbox.run(&format!("{check} --update-baseline")).status, Some(0));
    sandbox.write("main.yaml", faulty(2..2_001));
    sandbox.run(&format!("{check} --format short")).check(1, expect![[r#"
        main.yaml:2001:33: error[unknown-keyname]: a resource has no keyname `z` (its keynames are `type`, `description`, `properties`, `metadata`, `depends_on`, `update_policy`, `deletion_policy`, `external_id`, `condition`)
        `known.json` lists 2000 faults, 2 of them not found any more; `--update-baseline` drops those
    "#]]);
    sandbox.run(&format!("{check} --limit file-size=100000")).check(
        2,
        expect![[r#"
        error: cannot open `known.json`: it is longer than the limit `file-size`, 100000 bytes
    "#]],
    );
}

fn ports(count: usize, properties: &str) -> String {
    let port = format!("  p#: &p# {{type: OS::Neutron::Port, properties: {{{properties}}}}}\n");
    format!("{HOT}resources:\n{}", numbered(0..count, &port))
}

#[test]
fn the_words_that_aliases_share_are_told_without_a_trial() {
    let sandbox = Sandbox::with(&[("main.yaml", &(ports(100, "network_id: n") + &numbered(0..50, "  q#: *p#\n")))]);
    assert_eq!(sandbox.run("check main.yaml --fix --limit work=1000000").status, Some(0));
    assert_eq!(sandbox.read("main.yaml").matches("network_id").count(), 50);
}

#[test]
fn mends_cannot_be_tried_one_by_one_without_end() {
    let text = ports(50, "<<: {network_id: m}, network_id: n");
    let sandbox = Sandbox::with(&[("main.yaml", &text)]);
    sandbox.run("check main.yaml --fix --limit work=1000000").check(
        2,
        expect![[r#"
        error: `--fix` mends nothing, as the limit `work` is exceeded: more than 1000000 steps of evaluation in all
    "#]],
    );
    assert_eq!(sandbox.read("main.yaml"), text);
}

#[test]
fn a_folder_that_many_nodes_name_is_packed_once() {
    let node = "    n#: {type: tosca.nodes.Root, artifacts: {a: {type: tosca.artifacts.File, file: files}}}\n";
    let main = format!("{EMPTY}topology_template:\n  node_templates:\n{}", numbered(0..200, node));
    let sandbox = Sandbox::with(&[("main.yaml", &main)]);
    (0..200).for_each(|n| sandbox.write(&format!("files/{n}"), ""));
    assert!(sandbox.run("pack main.yaml -o main.csar").clean().stdout.ends_with("packed 202 files into main.csar\n"));
}
