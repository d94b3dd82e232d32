//! Each plan that runs away ends at its limit, which is lowered here.

use toscac::Options;

use super::support::{Irs, hot, tosca};

const WORK: u64 = 1_000_000;

/// Asserts that there is a plan by default, and that with the `bound` the only error names the `limit`.
#[track_caller]
fn stops(limit: &str, bound: u64, irs: &Irs) {
    assert!(irs.plan(&Options::new()).plan().is_some());
    let planned = irs.plan(&Options::new().limit(limit, bound));
    let [only] = planned.diagnostics() else { panic!("{:#?}", planned.diagnostics()) };
    assert!(planned.plan().is_none() && only.message.contains(&format!("the limit `{limit}`")), "{only}");
}

fn machines(name: &str, count: usize, more: &str) -> Irs {
    tosca(&format!("service_template:\n  node_templates:\n    {name}: {{type: Machine, count: {count}, {more}}}\n"))
}

#[test]
fn each_instance_and_each_of_its_relationships_is_work() {
    stops("work", WORK, &machines("vm", 300, ""));
    stops("work", WORK, &machines("vm", 20, "requirements: [uses: {node: vm, count: 20}]"));
}

#[test]
fn a_text_that_stays_is_read_for_each_instance() {
    stops("work", WORK, &machines("vm", 50, &format!("properties: {{name: {}}}", "x".repeat(50_000))));
}

#[test]
fn comparing_texts_line_by_line_is_work() {
    let [old, new] = ["a\\n", "b\\n"].map(|line| line.repeat(5_000));
    stops("work", WORK, &machines("vm", 1, &format!("properties: {{name: \"«{old}|{new}»\"}}")));
}

#[test]
fn the_names_in_a_plan_count_for_its_size() {
    stops("output-size", 50_000, &machines(&"x".repeat(1_000), 100, "properties: {name: «a|b»}"));
}

#[test]
fn a_value_that_doubles_is_work_however_small_the_irs_are() {
    let value = |n, value| format!("  v{n}: {{type: OS::Heat::Value, properties: {{value: {value}}}}}\n");
    let doubling = (0..14).map(|n| value(n + 1, "[@, @]".replace('@', &format!("{{get_attr: [v{n}, value]}}"))));
    let first = value(0, "{list_join: ['', [«a|b», {get_resource: net}]]}".into());
    let resources = format!("resources:\n  net: {{type: OS::Neutron::Net}}\n{first}{}", String::from_iter(doubling));
    let reader = "  reader: {type: OS::Neutron::Net, properties: {value_specs: {v: {get_attr: [v14, value]}}}}";
    stops("work", WORK, &hot(&(resources + reader)));
}
