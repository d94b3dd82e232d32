//! The steps that are generated for small topologies, and the links between them.

use expect_test::{Expect, expect};

use super::*;
use crate::eval::graph::tests::{arranged, unit};
use crate::ir::{Implementation, Language, Operation, Relationship, Requirement};

const LIFECYCLE: &str = "create configure start stop delete";
const CONFIGURE: &str = "pre_configure_source pre_configure_target post_configure_source post_configure_target \
                         add_target add_source target_changed remove_target";

fn interfaces(name: &str, operations: &str, host: Option<&str>) -> Named<Interface> {
    let implementation =
        Implementation { primary: Some("run.sh".into()), host: host.map(Text::from), ..Default::default() };
    let operation = Operation { implementation: Some(implementation), ..Operation::default() };
    let operations = operations.split_whitespace().map(|name| (name.into(), operation.clone())).collect();
    Named::from_iter([(name.into(), Interface { operations, ..Interface::default() })])
}

fn implement(unit: &mut Unit, nodes: &str, operations: &str, host: Option<&str>) {
    for node in nodes.split_whitespace() {
        unit.nodes[node].interfaces = interfaces("Standard", operations, host).into();
    }
}

fn relate(unit: &mut Unit, source: &str, target: Option<&str>, operations: &str) {
    let relationship = Relationship { interfaces: interfaces("Configure", operations, None), ..Default::default() };
    let requirement = Requirement {
        name: "uses".into(),
        node: target.map(Text::from),
        relationship: relationship.into(),
        ..Default::default()
    };
    unit.nodes[source].requirements.push(requirement);
}

fn check(unit: Unit, expected: Expect) {
    let mut report = String::new();
    for (name, workflow) in arranged(unit, Language::Tosca).workflows {
        report += &format!("{name}{}\n", if workflow.generated { "" } else { " (written)" });
        for (name, step) in workflow.steps {
            report += format!("  {name} > {}", step.on_success.join(", ")).trim_end_matches([' ', '>']);
            report += "\n";
        }
    }
    expected.assert_eq(&report);
}

#[test]
fn relationship_operations_interleave_with_both_lifecycles() {
    let mut unit = unit("web db", "web>db");
    implement(&mut unit, "web db", LIFECYCLE, None);
    relate(&mut unit, "web", Some("db"), CONFIGURE);
    relate(&mut unit, "web", None, CONFIGURE);
    check(
        unit,
        expect![[r#"
        deploy
          db.create > web.uses.pre_configure_target
          web.uses.pre_configure_target > db.configure
          db.configure > web.uses.post_configure_target
          web.uses.post_configure_target > db.start
          db.start > web.create
          web.create > web.uses.pre_configure_source
          web.uses.pre_configure_source > web.configure
          web.configure > web.uses.post_configure_source
          web.uses.post_configure_source > web.start
          web.start > web.uses.add_target
          web.uses.add_target > web.uses.add_source
          web.uses.add_source
        undeploy
          web.uses.remove_target > web.stop
          web.stop > web.delete
          web.delete > db.stop
          db.stop > db.delete
          db.delete
    "#]],
    );
}

#[test]
fn a_node_with_nothing_to_run_passes_the_order_on() {
    let mut unit = unit("a b hub c d thin e end", "hub>a hub>b c>hub d>hub thin>c thin>d e>thin end>e end>a");
    implement(&mut unit, "a b c d e", "create", None);
    check(
        unit,
        expect![[r#"
        deploy
          a.create > hub.join
          b.create > hub.join
          hub.join > c.create, d.create
          c.create > e.create
          d.create > e.create
          e.create
        undeploy
    "#]],
    );
}

#[test]
fn a_host_runs_one_operation_at_a_time() {
    let mut unit = unit("a b c", "");
    implement(&mut unit, "a c", "create start", Some("server"));
    implement(&mut unit, "b", "create", Some("other"));
    check(
        unit,
        expect![[r#"
        deploy
          a.create > a.start
          a.start > c.create
          b.create
          c.create > c.start
          c.start
        undeploy
    "#]],
    );
}

#[test]
fn a_cycle_goes_through_each_phase_together() {
    let mut unit = unit("top ping pong", "top>ping ping>pong pong>ping");
    implement(&mut unit, "top ping pong", "create start", None);
    relate(&mut unit, "ping", Some("pong"), "add_target");
    check(
        unit,
        expect![[r#"
        deploy
          ping.create > pong.create
          pong.create > ping.start
          ping.start > pong.start
          pong.start > ping.uses.add_target
          ping.uses.add_target > top.create
          top.create > top.start
          top.start
        undeploy
    "#]],
    );
}

#[test]
fn a_substituted_node_delegates_and_a_written_workflow_wins() {
    let mut outer = unit("service", "");
    implement(&mut outer, "service", LIFECYCLE, None);
    outer.nodes[0].nested = Some(unit("inner", "").into());
    outer.workflows.insert("undeploy".into(), Workflow::default());
    let outer = arranged(outer, Language::Tosca);
    let activities = &outer.workflows["deploy"].steps[0].activities;
    assert!(matches!(&activities[..], [Activity::Delegate { workflow, .. }] if workflow == "deploy"));
    check(
        outer,
        expect![[r#"
        undeploy (written)
        deploy
          service.deploy
    "#]],
    );
}

#[test]
fn an_interface_counts_by_its_type_too() {
    let mut unit = unit("typed other", "");
    unit.nodes.values_mut().for_each(|node| node.interfaces = interfaces("life", "create", None).into());
    unit.nodes[0].interfaces[0].type_name = Some("base:Standard".into());
    check(
        unit,
        expect![[r#"
        deploy
          typed.create
        undeploy
    "#]],
    );
}

#[test]
fn steps_for_requirements_of_one_name_stay_apart() {
    let mut unit = unit("a b", "a>b");
    relate(&mut unit, "a", Some("b"), "add_target");
    relate(&mut unit, "a", Some("b"), "add_target");
    let unit = arranged(unit, Language::Tosca);
    let steps = unit.workflows["deploy"].steps.iter().map(|(name, step)| (name.as_str(), step.requirement_index));
    assert_eq!(Vec::from_iter(steps), [("a.uses.add_target", Some(0)), ("a.uses.add_target.1", Some(1))]);
}

/// For each vertex of a graph whose edges lead forward, the set of those that it reaches.
fn reach(count: usize, next: impl Fn(usize) -> Vec<usize>) -> Vec<u64> {
    let mut reached = vec![0; count];
    for from in (0..count).rev() {
        reached[from] = next(from).into_iter().fold(0, |set, to| set | 1 << to | reached[to]);
    }
    reached
}

#[test]
fn steps_keep_just_the_order_of_their_nodes() {
    const COUNT: usize = 12;
    let mut random = fastrand::Rng::with_seed(1);
    let words = |nodes: &[usize]| nodes.iter().map(|node| format!("{node} ")).collect::<String>();
    for _ in 0..200 {
        let nodes = Vec::from_iter(0..COUNT);
        let pairs = nodes.iter().flat_map(|&first| (first + 1..COUNT).map(move |then| (first, then)));
        let pairs: Vec<_> = pairs.filter(|_| random.u8(..4) == 0).collect();
        let active: Vec<_> = (0..COUNT).filter(|_| random.bool()).collect();
        let mut unit =
            unit(&words(&nodes), &pairs.iter().map(|(first, then)| format!("{then}>{first} ")).collect::<String>());
        implement(&mut unit, &words(&active), "create", None);
        let steps = &arranged(unit, Language::Tosca).workflows["deploy"].steps;

        let position = |name: &str| steps.get_index_of(name).unwrap();
        let by_edges = reach(COUNT, |node| pairs.iter().filter(|pair| pair.0 == node).map(|pair| pair.1).collect());
        let by_steps = reach(steps.len(), |step| steps[step].on_success.iter().map(|name| position(name)).collect());
        for (first, then) in active.iter().flat_map(|&first| active.iter().map(move |&then| (first, then))) {
            let [from, to] = [first, then].map(|node| position(&format!("{node}.create")));
            assert_eq!(by_steps[from] >> to & 1, by_edges[first] >> then & 1, "{pairs:?} {active:?}");
        }
        assert!(steps.values().map(|step| step.on_success.len()).sum::<usize>() <= pairs.len());
    }
}
