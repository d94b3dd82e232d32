//! Heat's implicit edges, where a network is named in a roundabout way.

use toscac::Options;

use crate::support::{Run, compile, state};

/// A server with these `networks`, beside two networks that have a subnet each.
fn server_on(networks: &str) -> Run {
    compile(&format!(
        "\
heat_template_version: wallaby
parameters: {{private: {{type: boolean}}, more: {{type: json}}}}
resources:
  a: {{type: 'OS::Neutron::Net'}}
  b: {{type: 'OS::Neutron::Net'}}
  in_a: {{type: 'OS::Neutron::Subnet', properties: {{network: {{get_resource: a}}, cidr: 192.0.2.0/24}}}}
  in_b: {{type: 'OS::Neutron::Subnet', properties: {{network: {{get_resource: b}}, cidr: 192.0.2.0/24}}}}
  table: {{type: 'OS::Heat::Value', properties: {{value: {{nets: [{{get_resource: b}}]}}}}}}
  server: {{type: 'OS::Nova::Server', properties: {{flavor: f, image: i, networks: {networks}}}}}
"
    ))
}

/// The ends of the implicit edges, with `?` after each that rests on a condition.
fn awaited(run: &Run) -> String {
    let edges = run.clean().at("/edges");
    let implicit = edges.as_array().unwrap().iter().filter(|edge| edge["kind"] == "implicit");
    let ends =
        implicit.map(|edge| format!("{}{}", edge["to"].as_str().unwrap(), edge.get("conditions").map_or("", |_| "?")));
    Vec::from_iter(ends).join(" ")
}

#[test]
fn a_network_is_the_same_by_its_name_before_and_after_it_exists() {
    let open = server_on("[{network: {get_attr: [a, name]}}]");
    assert_eq!(awaited(&open), "in_a");
    for facts in ["{id: uuid}", "{attributes: {name: office}}", "{id: uuid, attributes: {name: office}}"] {
        assert_eq!(awaited(&open.resolve(state(&format!("nodes: {{a: {facts}}}")))), "in_a");
    }
}

#[test]
fn each_branch_gives_its_edge_until_it_is_ruled_out() {
    for networks in [
        "[{network: {if: [{get_param: private}, {get_resource: a}, {get_resource: b}]}}]",
        "{if: [{get_param: private}, [{network: {get_resource: a}}], [{network: {get_resource: b}}]]}",
    ] {
        let open = server_on(networks);
        assert_eq!(awaited(&open), "in_a? in_b?");
        assert_eq!(awaited(&open.resolve(Options::new().input("private", "false"))), "in_b");
    }
    assert_eq!(awaited(&server_on("[{if: [{get_param: private}, {network: {get_resource: a}}]}]")), "in_a?");
}

#[test]
fn a_network_is_found_through_calls_that_only_move_it() {
    assert_eq!(awaited(&server_on("{list_concat: [{get_param: more}, [{network: {get_resource: a}}]]}")), "in_a");
    assert_eq!(awaited(&server_on("[{map_merge: [{network: {get_resource: a}}, {get_param: more}]}]")), "in_a");
    assert_eq!(awaited(&server_on("[{network: {get_attr: [table, value, nets, 0]}}]")), "in_b");
}
