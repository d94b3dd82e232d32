//! On generated services: an IR needs no change to itself, and carrying a plan out does what that says and ends where a
//! new deployment would, ids aside.

use fastrand::Rng;
use rayon::prelude::{IntoParallelIterator, ParallelIterator};
use toscac::{Action, Effect, Options, Workflow};

use super::support::{Irs, World, hot_with, tosca};
use super::tosca::nodes;
use crate::sandbox::HOT;

const NODES: usize = 6;
const SEEDS: u64 = 24;

/// One of two texts, which is mostly the same in both versions.
fn either(rng: &mut Rng, mut text: impl FnMut(&mut Rng) -> String) -> String {
    let first = text(rng);
    if rng.u8(..5) == 0 { format!("«{first}|{}»", text(rng)) } else { first }
}

fn stack(rng: &mut Rng) -> Irs {
    let mut text = "resources:\n".to_owned();
    for index in 0..NODES {
        let value = |rng: &mut Rng| {
            either(rng, |rng| match (rng.usize(..index.max(1)), rng.u8(..if index == 0 { 1 } else { 5 })) {
                (other, 2) => format!("{{get_resource: n{other}}}"),
                (other, 3) => format!("{{list_join: ['-', [x{}, {{get_resource: n{other}}}]]}}", rng.u8(..2)),
                (_, 4) => "{get_attr: [n0, status]}".to_owned(),
                _ => format!("x{}", rng.u8(..3)),
            })
        };
        let properties = format!("{{name: {}, tenant_id: {}}}", value(rng), value(rng));
        let kind = either(rng, |rng| {
            ["OS::Neutron::Net", "OS::Neutron::Router", "t.yaml"][rng.usize(..if index == 0 { 2 } else { 3 })].into()
        });
        let resource = format!("{{type: {kind}, properties: {properties}}}");
        text += &format!("  n{index}: {resource}\n");
        if rng.u8(..3) == 0 {
            let count = either(rng, |rng| rng.u8(..3).to_string());
            text += &format!(
                "  g{index}: {{type: OS::Heat::ResourceGroup, properties: {{count: {count}, resource_def: {resource}}}}}\n"
            );
        }
    }
    text += &format!(
        "outputs: {{last: {{value: {{get_resource: n{}}}}}, status: {{value: {{get_attr: [n0, status]}}}}}}",
        NODES - 1
    );
    let nested = format!(
        "{HOT}parameters: {{name: {{type: string}}, tenant_id: {{type: string}}}}
resources: {{net: {{type: OS::Neutron::Net, properties: {{name: {{get_param: name}}, tenant_id: {{get_param: tenant_id}}}}}}}}
outputs: {{OS::stack_id: {{value: {{get_resource: net}}}}}}"
    );
    hot_with(&text, &[("t.yaml", &nested)])
}

fn service(rng: &mut Rng) -> Irs {
    let mut lines = Vec::new();
    for index in 0..NODES {
        let other = |rng: &mut Rng| format!("n{}", rng.usize(..index));
        let value = either(rng, |rng| match rng.u8(..if index == 0 { 1 } else { 4 }) {
            2 => format!("{{$get_attribute: [{}, 0, address]}}", other(rng)),
            3 => format!("{{$get_attribute: [{}, 0, url]}}", other(rng)),
            _ => rng.u8(..3).to_string(),
        });
        let mut needs = Vec::new();
        for name in ["host", "uses"] {
            if index > 0 && rng.bool() {
                needs.push(format!("{name}: {}", either(rng, other)));
            }
        }
        let needs = needs.join(", ");
        let (count, operation) = (either(rng, |rng| rng.u8(1..3).to_string()), ["create", "configure"][rng.usize(..2)]);
        lines.push(format!(
            "n{index}: {{type: Part, count: {count}, requirements: [{needs}], ${operation}(k: {value})}}"
        ));
    }
    let outputs = format!("  outputs: {{urls: {{value: {{$get_attribute: [n{}, ALL, url]}}}}}}", NODES - 1);
    tosca(&(nodes(&Vec::from_iter(lines.iter().map(String::as_str))) + &outputs))
}

/// What the tasks of a change have done to a node.
fn done_to(world: &World, node: &str) -> Option<Effect> {
    let tasks = || world.tasks.iter().filter(|task| task.node == node && task.action != Action::Select);
    let has =
        |action, operation| tasks().any(|task| task.action == action || task.operation.as_deref() == Some(operation));
    match (has(Action::Create, "Standard.create"), has(Action::Delete, "Standard.delete")) {
        (true, true) => Some(Effect::Replace),
        (true, false) => Some(Effect::Create),
        (false, true) => Some(Effect::Delete),
        (false, false) => tasks().next().map(|_| Effect::Update),
    }
}

/// Gives the number of changes.
fn check(irs: &Irs, seed: u64) -> usize {
    for ir in &irs.0 {
        assert_eq!(Irs([ir.clone(), ir.clone()]).actions(), "", "seed {seed}");
    }
    let back = Irs([irs.0[1].clone(), irs.0[0].clone()]);
    let (mut world, first) = (irs.deployed(), irs.deployed().without_ids());
    let changes = irs.plan(&Options::new()).plan().unwrap().changes();
    world.is_killed = seed.is_multiple_of(4);
    let log = world.change(irs);
    assert_eq!(world.without_ids(), back.deployed().without_ids(), "seed {seed}:\n{log}");
    for change in &changes {
        let done = done_to(&world, &change.node);
        assert!(
            if change.certain { done == Some(change.action) } else { done <= Some(change.action) },
            "seed {seed}: {change:?}\n{log}"
        );
    }
    let is_planned = |node: &str| done_to(&world, node).is_none() || changes.iter().any(|change| change.node == node);
    assert!(world.tasks.iter().all(|task| is_planned(&task.node)), "seed {seed}:\n{log}");

    world.is_killed = false;
    let log = world.change(&back);
    assert_eq!(world.without_ids(), first, "seed {seed}, on the way back:\n{log}");
    world.run(&irs.0[0], Workflow::named("undeploy")).unwrap();
    assert!(world.things.is_empty(), "seed {seed}: {:?}", world.things);
    changes.len()
}

fn check_all(generate: fn(&mut Rng) -> Irs) {
    let changes: usize = (0..SEEDS).into_par_iter().map(|seed| check(&generate(&mut Rng::with_seed(seed)), seed)).sum();
    assert!(changes > 2 * SEEDS as usize, "only {changes} changes were tried");
}

#[test]
fn a_changed_stack_is_as_a_new_one() {
    check_all(stack);
}

#[test]
fn a_changed_service_is_as_a_new_one() {
    check_all(service);
}
