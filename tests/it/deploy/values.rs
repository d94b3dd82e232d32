//! What the calls in a task come to when it runs.

use expect_test::expect;
use serde_json::json;
use toscac::{Options, Report, Source};

use super::support::{files, made_up, name, tosca};

#[test]
fn a_custom_function_stays_a_call_wherever_its_result_is_moved() {
    let mut deployer = tosca(
        "functions:
  lookup: {signatures: [{arguments: [string], result: string}]}
service_template:
  node_templates:
    db: {type: Server, properties: {name: {$lookup: [{$get_attribute: [SELF, address]}]}}}
    web:
      type: Client
      requirements: [uses: db]
      interfaces:
        Standard:
          operations:
            create:
              implementation: create.sh
              inputs: {names: [{$get_property: [db, name]}], url: {$concat: [{$get_property: [db, name]}, ':80']}}
  outputs: {name: {value: {$get_property: [db, name]}}}
",
    );
    expect![[r#"
        1 db Standard.create
        2 web Standard.create {"names":[{"$call":"lookup","variant":"custom","args":["ip of db"],"type":"string","at":[0,7,53]}],"url":{"$call":"concat","variant":"sequence","args":[{"$call":"lookup","variant":"custom","args":["ip of db"],"type":"string","at":[0,7,53]},":80"],"type":"string","at":[0,16,77]}}
        done {"name":{"$unknown":["function lookup"]}}
    "#]].assert_eq(&deployer.run("deploy"));
}

#[test]
fn operations_read_outputs_artifacts_and_the_state_and_set_parts_of_attributes() {
    let service = "tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Job: {derived_from: tosca.nodes.Root, attributes: {ends: {type: map, entry_schema: string, default: {in: here}}}}
topology_template:
  node_templates:
    job:
      type: Job
      artifacts: {data: {type: tosca.artifacts.File, file: data.csv}}
      interfaces:
        Standard:
          operations:
            create: {implementation: create.sh, outputs: {ip: [SELF, ends, out]}}
            start:
              implementation: start.sh
              inputs:
                made: {get_operation_output: [SELF, Standard, create, ip]}
                files: [{get_artifact: [SELF, data]}, {get_artifact: [SELF, data, /srv/data]}]
                state: {get_attribute: [SELF, state]}
                id: {get_attribute: [SELF, tosca_id]}
  outputs: {ends: {value: {get_attribute: [job, ends]}}, state: {value: {get_attribute: [job, state]}}}
";
    let mut deployer = files(&[("main.yaml", service)]);
    expect![[r#"
        1 job Standard.create
        2 job Standard.start {"made":"ip of job","files":["data.csv","/srv/data"],"state":"starting","id":"job"}
        done {"ends":{"in":"here","out":"ip of job"},"state":"started"}
        1 job delete
        done {"ends":{"in":"here","out":"ip of job"},"state":"deleted"}
    "#]]
    .assert_eq(&(deployer.run("deploy") + &deployer.run("undeploy")));
}

#[test]
fn a_thing_is_created_with_its_capabilities_and_without_what_needs_its_own_attributes() {
    let service = "tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Vm:
    derived_from: tosca.nodes.Compute
    properties: {url: {type: string}, zone: {type: string, required: false}, alias: {type: string}}
topology_template:
  node_templates:
    vm:
      type: Vm
      properties: {url: {concat: ['//', {get_attribute: [SELF, public_address]}]}, alias: {get_attribute: [SELF, alias]}}
      capabilities: {host: {properties: {mem_size: 1 kB}}}
  outputs: {url: {value: {get_property: [vm, url]}}, ip: {value: {get_attribute: [vm, endpoint, ip_address]}}}
";
    let mut deployer = files(&[("main.yaml", service)]);
    assert_eq!(
        deployer.tasks("deploy")[0].capabilities["host"],
        json!({"properties": {"mem_size": {"$scalar": 1000, "unit": "B"}}})
    );
    expect![[r#"{"url":{"$unknown":["attribute vm.public_address"]},"ip":{"$unknown":["state vm.capabilities.endpoint.attributes.ip_address"]}}"#]].assert_eq(&json!(deployer.ask("deploy").unwrap().next().unwrap().outputs()).to_string());
    expect![[r#"
        1 vm create awaits ["public_address"]
        done {"url":"//public_address of vm","ip":"::1"}
    "#]]
    .assert_eq(
        &deployer.run_with("deploy", |task| made_up(task).capability_attribute("endpoint", "ip_address", "::1")),
    );
}

#[test]
fn a_selected_node_has_only_the_properties_that_are_reported() {
    let service = "service_template:
  node_templates:
    db: {type: Server, directives: [select]}
    web:
      type: Part
      interfaces:
        Standard:
          operations:
            create: {implementation: create.sh, inputs: {seats: {$get_property: [db, CAPABILITY, service, seats]}}}
";
    assert_eq!(tosca(service).tasks("deploy")[0].awaits_also, [["capabilities", "service", "properties", "seats"]]);
    expect![[r#"
        1 db select
        main.yaml:11:81: error[workflow-stuck]: nothing can start: input `seats` for `Standard.create` of `web` waits for `capabilities.service.properties.seats` of `db`
          help: no task that can still run sets it; if a report has left it out, report that task again
    "#]].assert_eq(&tosca(service).run("deploy"));
    expect![[r#"
        1 db select
        2 web Standard.create {"seats":9}
        done {}
    "#]]
    .assert_eq(&tosca(service).run_with("deploy", |task| made_up(task).capability_property("service", "seats", 9)));
}

#[test]
fn a_node_waits_for_an_attribute_that_it_reads_through_a_property() {
    let mut deployer = tosca(
        "service_template:
  node_templates:
    probe:
      type: Part
      interfaces:
        Standard: {operations: {start: {implementation: watch.sh, inputs: {at: {$get_property: [record, name]}}}}}
    record: {type: Part, properties: {name: {$get_attribute: [db, address]}}}
    db: {type: Server, interfaces: {Standard: {operations: {start: {implementation: start.sh, outputs: {ip: [SELF, address]}}}}}}
",
    );
    expect![[r#"
        1 db Standard.create
        2 db Standard.start
        3 probe create
        3 record create {"name":"db Standard.start"}
        4 probe Standard.start {"at":"db Standard.start"}
        done {}
    "#]]
    .assert_eq(&deployer.run_with("deploy", |task| made_up(task).output("ip", name(task))));
}

#[test]
fn an_attribute_that_was_left_out_can_be_reported_later() {
    let mut deployer = tosca(
        "service_template:
  node_templates:
    disk: {type: Part, count: 1}
    db: {type: Part, count: {$get_attribute: [disk, size]}}
",
    );
    let disk = deployer.task("deploy", "disk[0] create");
    expect![[r#"
        1 disk[0] create awaits ["size"]
        main.yaml:6:5: error[workflow-stuck]: nothing can start: the `count` of `db` waits for the attribute `size` of `disk[0]`
          help: no task that can still run sets it; if a report has left it out, report that task again
    "#]].assert_eq(&deployer.run_with("deploy", Report::done));
    deployer.append(&made_up(&disk));
    assert_eq!(Vec::from_iter(deployer.tasks("deploy").iter().map(name)), ["db[0] create", "db[1] create"]);
}

#[test]
fn a_fault_in_a_task_stops_it_and_one_in_an_output_only_warns() {
    let service = |reader: &str| {
        format!(
            "service_template:
  inputs: {{names: {{type: list, entry_schema: string, default: [only]}}}}
  node_templates:
    disk: {{type: Part}}
{}",
            reader.replace("PICK", "{$get_input: [names, {$get_attribute: [disk, size]}]}")
        )
    };
    expect![[r#"
        1 disk create awaits ["size"]
        main.yaml:7:54: error[bad-path]: the list has no item `2`
          help: indexes count from 0, so its last is 0
    "#]]
    .assert_eq(&tosca(&service("    db: {type: Part, properties: {name: PICK}}")).run("deploy"));
    expect![[r#"
        1 disk create awaits ["size"]
        done {"name":{"$unknown":["a fault"]}}
        main.yaml:7:40: warning[bad-path]: the list has no item `2`
          help: indexes count from 0, so its last is 0
    "#]]
    .assert_eq(&tosca(&service("  outputs: {name: {value: PICK}}")).run("deploy"));
}

#[test]
fn a_deployment_and_a_plan_keep_the_habits_of_the_dialect() {
    let service = "\
tosca_definitions_version: alien_dsl_2_0_0
topology_template:
  node_templates:
    vm: {type: Compute}
    app:
      type: SoftwareComponent
      requirements: [host: vm]
      interfaces: {Standard: {create: {implementation: create.sh, inputs: {ip: {get_attribute: [SELF, private_address]}}}}}
";
    let mut deployer = files(&[("main.yaml", service)]);
    let ir = || Source::memory("ir.json", deployer.ir.clone());
    let planned = toscac::plan(ir(), ir(), &Options::new()).unwrap();
    assert!(planned.plan().unwrap().changes().is_empty());
    expect![[r#"
        1 vm create awaits ["private_address"]
        2 app Standard.create {"ip":"private_address of vm"} on "vm"
        done {}
    "#]]
    .assert_eq(&deployer.run_with("deploy", made_up));
}
