//! Counted nodes, the pairs that their relationships make, and substituting services.

use expect_test::expect;
use toscac::Options;

use super::support::{files, made_up, name, tosca};

#[test]
fn an_instance_waits_only_for_its_own_target_and_undeploy_reverses_that() {
    let mut deployer = tosca(
        "service_template:
  node_templates:
    db: {type: Server, count: 2}
    web: {type: Client, count: 2, requirements: [uses: {node: [db, $node_index], relationship: Joins}]}
",
    );
    deployer.append(&made_up(&deployer.task("deploy", "db[1] Standard.create")));
    expect![[r#"
        1 db[0] Standard.create
        1 web[1] create
        2 web[0] create
        2 web[1]>db[1] Configure.add_target {"peer":"ip of db[1]"} on "web[1]"
        3 web[0]>db[0] Configure.add_target {"peer":"ip of db[0]"} on "web[0]"
        done {}
    "#]]
    .assert_eq(&deployer.run("deploy"));
    deployer.append(&made_up(&deployer.task("undeploy", "web[0] delete")));
    expect![[r#"
        1 web[1] delete id "id of web[1]"
        1 db[0] delete
        2 db[1] delete
        done {}
    "#]]
    .assert_eq(&deployer.run("undeploy"));
}

#[test]
fn named_instances_are_served_first_and_the_others_take_the_lowest_with_room() {
    let mut deployer = tosca(
        "service_template:
  node_templates:
    db: {type: Server, count: 3}
    web:
      type: Client
      count: 2
      requirements: [uses: {node: db, count: 2, relationship: Joins, allocation: {seats: 1}}]
    cron: {type: Client, requirements: [uses: {node: [db, 0], allocation: {seats: 1}}]}
  outputs:
    left: {value: {$available_allocation: [db, ALL, CAPABILITY, service, seats]}}
    users: {value: {$get_attribute: [db, 1, CAPABILITY, service, RELATIONSHIP, ALL, SOURCE, size]}}
",
    );
    expect![[r#"
        1 db[0] Standard.create
        1 db[1] Standard.create
        1 db[2] Standard.create
        2 cron create
        2 web[0] create awaits ["size"]
        2 web[1] create awaits ["size"]
        3 web[0]>db[0] Configure.add_target {"peer":"ip of db[0]"} on "web[0]" awaits ["size"]
        3 web[1]>db[1] Configure.add_target {"peer":"ip of db[1]"} on "web[1]" awaits ["size"]
        4 web[0]>db[1] Configure.add_target {"peer":"ip of db[1]"} on "web[0]" awaits ["size"]
        4 web[1]>db[2] Configure.add_target {"peer":"ip of db[2]"} on "web[1]" awaits ["size"]
        done {"left":[0,0,1],"users":[2,2]}
    "#]]
    .assert_eq(&deployer.run("deploy"));
}

#[test]
fn too_few_instances_for_a_requirement_start_nothing() {
    let service = "service_template:
  inputs: {wanted: {type: integer}}
  node_templates:
    db: {type: Server, count: 2}
    web: {type: Client, requirements: [uses: {node: db, count: {$get_input: wanted}}]}
";
    expect![[r#"
        main.yaml:7:40: error[unfit-target]: `web` needs 3 of the instances of `db` for `uses`, but finds 2
          help: raise that node's `count` or its capacity, or ask for less
    "#]]
    .assert_eq(&tosca(service).with(Options::new().input("wanted", "3")).run("deploy"));
}

#[test]
fn a_mesh_that_is_too_large_is_refused() {
    let service = "service_template:
  node_templates:
    db: {type: Server, count: 20000}
    web: {type: Client, count: 20000, requirements: [uses: {node: db, count: 20000}]}
";
    expect![[r#"
        main.yaml:6:54: error[limit-exceeded]: the limit `work` is exceeded: more than 40000000 steps of evaluation in all
          help: if this is meant, raise it with `--limit work=N`
    "#]].assert_eq(&tosca(service).with(Options::new().limit("work", 40_000_000)).run("deploy"));
}

#[test]
fn each_relationship_of_a_counted_requirement_has_its_own_attributes_and_its_turn() {
    let mut deployer = tosca(
        "relationship_types:
  Leases:
    derived_from: Uses
    attributes: {lease: {type: string}}
    interfaces:
      Configure:
        operations:
          pre_configure_target: {implementation: lease.sh, outputs: {ip: [SELF, lease]}}
          remove_target:
            implementation: release.sh
            inputs:
              lease: {type: string, value: {$get_attribute: [SELF, lease]}}
              index: {type: integer, value: $relationship_index}
service_template:
  node_templates:
    db: {type: Server, count: 2}
    web: {type: Client, requirements: [uses: {node: db, count: 2, relationship: Leases}]}
  outputs: {leases: {value: {$get_attribute: [web, RELATIONSHIP, uses, ALL, lease]}}}
",
    );
    let log = deployer.run_with("deploy", |task| made_up(task).output("ip", name(task)));
    expect![[r#"
        1 db[0] Standard.create
        1 db[1] Standard.create
        2 web>db[0] Configure.pre_configure_target on "db[0]"
        3 web>db[1] Configure.pre_configure_target on "db[1]"
        4 web create
        done {"leases":["web>db[0] Configure.pre_configure_target","web>db[1] Configure.pre_configure_target"]}
        1 web>db[0] Configure.remove_target {"lease":"web>db[0] Configure.pre_configure_target","index":0} on "web"
        2 web>db[1] Configure.remove_target {"lease":"web>db[1] Configure.pre_configure_target","index":1} on "web"
        3 web delete id "id of web"
        4 db[0] delete
        4 db[1] delete
        done {"leases":["web>db[0] Configure.pre_configure_target","web>db[1] Configure.pre_configure_target"]}
    "#]]
    .assert_eq(&(log + &deployer.run("undeploy")));
}

#[test]
fn a_count_that_reads_an_attribute_is_fixed_when_its_turn_comes() {
    let mut deployer = tosca(
        "service_template:
  node_templates:
    planner:
      type: Part
      attributes: {size: 1}
      interfaces: {Care: {operations: {pause: {outputs: {more: [SELF, size]}}}}}
    db: {type: Server, count: {$get_attribute: [planner, size]}}
    web: {type: Client, requirements: [uses: {node: db, relationship: Joins}]}
    other: {type: Part}
  workflows:
    grow: {steps: {only: {target: planner, activities: [call_operation: Care.pause]}}}
  outputs: {all: {value: {$get_attribute: [db, ALL, address]}}}
",
    );
    let deployed = deployer.run_with("deploy", |task| made_up(task).attribute("size", 2));
    let grown = deployer.run_with("grow", |task| made_up(task).output("more", 5));
    expect![[r#"
        1 planner create
        1 other create
        2 db[0] Standard.create
        2 db[1] Standard.create
        3 web create
        4 web>db[0] Configure.add_target {"peer":"ip of db[0]"} on "web"
        done {"all":["ip of db[0]","ip of db[1]"]}
        1 planner Care.pause
        done {"all":["ip of db[0]","ip of db[1]"]}
        1 other delete id "id of other"
        1 web delete id "id of web"
        2 db[0] delete
        2 db[1] delete
        3 planner delete id "id of planner"
        done {"all":["ip of db[0]","ip of db[1]"]}
    "#]]
    .assert_eq(&(deployed + &grown + &deployer.run("undeploy")));
}

#[test]
fn undeploy_without_the_input_for_a_count_passes_over_nothing() {
    let service = "service_template:
  inputs: {size: {type: integer}}
  node_templates: {db: {type: Server, count: {$get_input: size}}}
";
    let mut deployer = tosca(service).with(Options::new().input("size", "2"));
    deployer.run("deploy");
    expect![[r#"
        main.yaml:5:20: error[workflow-stuck]: nothing can start: the `count` of `db` waits for the input `size`
          help: give it with `--input`, on every call
    "#]]
    .assert_eq(&deployer.with(Options::new()).run("undeploy"));
}

#[test]
fn each_instance_of_a_host_runs_one_step_at_a_time() {
    let mut deployer = tosca(
        "node_types:
  Package:
    derived_from: Part
    requirements: [host: Service]
    interfaces: {Standard: {operations: {create: install.sh}}}
service_template:
  node_templates:
    vm: {type: Server, count: 2}
    shell: {type: Package, count: 2, requirements: [host: {node: [vm, $node_index]}]}
    editor: {type: Package, count: 2, requirements: [host: {node: [vm, $node_index]}]}
",
    );
    deployer.append(&made_up(&deployer.task("deploy", "vm[1] Standard.create")));
    expect![[r#"
        1 vm[0] Standard.create
        1 shell[1] Standard.create on "vm[1]"
        2 shell[0] Standard.create on "vm[0]"
        2 editor[1] Standard.create on "vm[1]"
        3 editor[0] Standard.create on "vm[0]"
        done {}
    "#]]
    .assert_eq(&deployer.run("deploy"));
}

#[test]
fn the_nodes_of_a_cycle_go_through_each_phase_together() {
    let mut deployer = tosca(
        "node_types:
  Peer: {derived_from: Server, requirements: [uses: {capability: Service, relationship: Joins}]}
service_template:
  node_templates:
    east: {type: Peer, count: 2, requirements: [uses: west]}
    west: {type: Peer, requirements: [uses: east]}
    watcher: {type: Client, requirements: [uses: west]}
",
    );
    expect![[r#"
        1 east[0] Standard.create
        1 east[1] Standard.create
        2 west Standard.create
        3 east[0]>west Configure.add_target {"peer":"ip of west"} on "east[0]"
        3 east[1]>west Configure.add_target {"peer":"ip of west"} on "east[1]"
        4 west>east[0] Configure.add_target {"peer":"ip of east[0]"} on "west"
        5 watcher create
        done {}
    "#]]
    .assert_eq(&deployer.run("deploy"));
}

#[test]
fn a_service_in_each_instance_reaches_the_targets_of_its_node() {
    let header = "tosca_definitions_version: tosca_2_0\nimports: [base.yaml";
    let main = format!(
        "{header}, inner.yaml]
service_template:
  node_templates:
    db: {{type: Server, count: 2}}
    shop: {{type: Client, count: 2, directives: [substitute], requirements: [uses: {{node: [db, $node_index]}}]}}
    last: {{type: Part, properties: {{name: {{$get_attribute: [shop, 1, name]}}}}}}
"
    );
    let inner = format!(
        "{header}]
service_template:
  substitution_mappings: {{node_type: Client, requirements: [uses: [cart, uses]], attributes: {{name: at}}}}
  node_templates:
    cache: {{type: Server}}
    cart:
      type: Client
      requirements:
      - uses: {{relationship: {{type: Joins, interfaces: {{Configure: {{operations: {{pre_configure_target: a.sh}}}}}}}}}}
  outputs: {{at: {{type: string, value: {{$get_attribute: [cache, address]}}}}}}
"
    );
    expect![[r#"
        1 db[0] Standard.create
        1 db[1] Standard.create
        2 shop[0]/cache Standard.create
        2 shop[0]/cart>db[0] Configure.pre_configure_target on "db[0]"
        2 shop[1]/cache Standard.create
        2 shop[1]/cart>db[1] Configure.pre_configure_target on "db[1]"
        3 shop[0]/cart create
        3 shop[1]/cart create
        4 shop[0]/cart>db[0] Configure.add_target {"peer":"ip of db[0]"} on "shop[0]/cart"
        4 shop[1]/cart>db[1] Configure.add_target {"peer":"ip of db[1]"} on "shop[1]/cart"
        5 last create {"name":"ip of shop[1]/cache"}
        done {}
    "#]]
    .assert_eq(&files(&[("main.yaml", &main), ("inner.yaml", &inner)]).run("deploy"));
}
