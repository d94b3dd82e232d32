//! HOT's stacks, groups and chains.

use expect_test::expect;
use serde_json::json;
use toscac::{Options, Report};

use super::support::{Deployer, files, made_up, name};
use crate::sandbox::HOT;

const PART: &str = "heat_template_version: 2021-04-16
parameters: {label: {type: string, default: none}}
resources:
  net: {type: OS::Neutron::Net, properties: {name: {list_join: ['+', [{get_param: OS::stack_name}, {get_param: label}]]}}}
outputs:
  status: {value: {get_attr: [net, status]}}
  stack: {value: {get_param: OS::stack_id}}
";

fn stack(text: &str) -> Deployer {
    files(&[("main.yaml", &format!("{HOT}{text}")), ("part.yaml", PART)])
}

#[test]
fn a_nested_stack_has_a_name_and_an_id_that_follow_from_its_path_and_the_top_stacks() {
    let deployer = stack(
        "resources:
  farm: {type: OS::Heat::ResourceGroup, properties: {count: 2, resource_def: {type: part.yaml}}}
outputs: {ids: {value: {get_attr: [farm, refs]}}, own: {value: {get_attr: [farm, resource.0.stack]}}}
",
    );
    expect![[r#"
        1 farm/0/net create {"name":"farm-0+none"} awaits ["status"]
        1 farm/1/net create {"name":"farm-1+none"} awaits ["status"]
        done {"ids":["84c1242e-c328-8af5-880f-7c6a9b869f42","ec4124ff-ca3f-8818-9631-8beda86c81a3"],"own":"84c1242e-c328-8af5-880f-7c6a9b869f42"}
    "#]].assert_eq(&deployer.clone().run("deploy"));
    expect![[r#"
        1 farm/0/net create {"name":"shop-farm-0+none"} awaits ["status"]
        1 farm/1/net create {"name":"shop-farm-1+none"} awaits ["status"]
        done {"ids":["1cef5332-3adc-8b47-84c2-ccbb26033f57","d50596ed-3ac2-8fdc-b982-a37133ebf658"],"own":"1cef5332-3adc-8b47-84c2-ccbb26033f57"}
    "#]].assert_eq(&deployer.with(Options::new().input("OS::stack_name", "shop")).run("deploy"));
}

#[test]
fn a_group_takes_its_size_from_an_attribute_and_a_scaling_group_gathers_its_members() {
    let mut deployer = stack(
        "resources:
  disk: {type: OS::Cinder::Volume, properties: {size: 1}}
  farm:
    type: OS::Heat::ResourceGroup
    properties: {count: {get_attr: [disk, size]}, resource_def: {type: part.yaml, properties: {label: n%index%}}}
  pool:
    type: OS::Heat::AutoScalingGroup
    properties: {min_size: 2, max_size: 3, resource: {type: OS::Neutron::Net}}
outputs:
  farm: {value: {get_attr: [farm, status]}}
  pool: {value: [{get_attr: [pool, current_size]}, {get_attr: [pool, outputs, mtu]}, {get_attr: [pool, outputs_list, mtu]}]}
",
    );
    expect![[r#"
        1 disk create awaits ["size"]
        1 pool/0 create awaits ["mtu"]
        1 pool/1 create awaits ["mtu"]
        main.yaml:4:3: error[workflow-stuck]: nothing can start: the size of `farm` waits for the attribute `size` of `disk`
          help: no task that can still run sets it; if a report has left it out, report that task again
    "#]].assert_eq(&deployer.clone().run_with("deploy", Report::done));
    expect![[r#"
        1 disk create awaits ["size"]
        1 pool/0 create awaits ["mtu"]
        1 pool/1 create awaits ["mtu"]
        2 farm/0/net create {"name":"farm-0+n0"} awaits ["status"]
        2 farm/1/net create {"name":"farm-1+n1"} awaits ["status"]
        done {"farm":["status of farm/0/net","status of farm/1/net"],"pool":[2,{"0":"mtu of pool/0","1":"mtu of pool/1"},["mtu of pool/0","mtu of pool/1"]]}
        1 pool/1 delete id "id of pool/1" awaits ["mtu"]
        1 pool/0 delete id "id of pool/0" awaits ["mtu"]
        1 farm/1/net delete id "id of farm/1/net" awaits ["status"]
        1 farm/0/net delete id "id of farm/0/net" awaits ["status"]
        2 disk delete id "id of disk" awaits ["size"]
        done {"farm":["status of farm/0/net","status of farm/1/net"],"pool":[2,{"0":"mtu of pool/0","1":"mtu of pool/1"},["mtu of pool/0","mtu of pool/1"]]}
    "#]].assert_eq(&(deployer.run("deploy") + &deployer.run("undeploy")));
}

#[test]
fn what_is_retained_or_external_is_not_deleted_and_a_failed_create_is() {
    let mut deployer = stack(
        "resources:
  kept: {type: part.yaml, deletion_policy: retain}
  old: {type: OS::Neutron::Net, external_id: n7}
  disk: {type: OS::Cinder::Volume, deletion_policy: Snapshot, metadata: {net: {get_resource: old}}, properties: {size: '1'}}
  never: {type: OS::Neutron::Net, depends_on: disk}
",
    );
    deployer.tasks("deploy").iter().for_each(|task| {
        let report = if name(task) == "disk create" { Report::failed(task, "quota").id("d1") } else { made_up(task) };
        deployer.append(&report);
    });
    let disk = deployer.task("deploy", "disk create");
    assert_eq!((&disk.properties["size"], &disk.metadata), (&json!(1), &Some(json!({"net": "n7"}))));
    deployer.append(&Report::failed(&disk, "quota").id("d1"));
    assert_eq!(deployer.tasks("undeploy")[0].deletion_policy, Some(json!("Snapshot")));
    expect![[r#"
        1 disk delete id "d1"
        done {}
    "#]]
    .assert_eq(&deployer.run("undeploy"));
}

#[test]
fn an_open_condition_holds_back_only_its_resource_and_a_reported_value_must_fit_its_reader() {
    let mut deployer = stack(
        "parameters: {big: {type: boolean}}
resources:
  net: {type: OS::Neutron::Net}
  disk: {type: OS::Cinder::Volume, condition: {get_param: big}, properties: {size: {get_attr: [net, mtu]}}}
",
    );
    expect![[r#"
        1 net create awaits ["mtu"]
        main.yaml:5:3: error[workflow-stuck]: nothing can start: the condition of `disk` waits for the input `big`
          help: give it with `--input`, on every call
        main.yaml:5:95: error[type-mismatch]: property `size` of `disk`: expected an integer, but found a string, `mtu of net`
    "#]]
        .assert_eq(&(deployer.run("deploy") + &deployer.with(Options::new().input("big", "true")).run("deploy")));
}

#[test]
fn an_output_whose_condition_is_open_says_what_it_waits_for() {
    let mut deployer =
        stack("parameters: {big: {type: boolean}}\noutputs: {size: {condition: {get_param: big}, value: 1}}");
    expect![[r#"
        done {"size":{"$unknown":["input big"]}}
    "#]]
    .assert_eq(&deployer.run("deploy"));
}

#[test]
fn undeploy_does_not_pass_over_a_group_whose_size_it_is_not_told() {
    let sized = || Options::new().input("size", "2");
    let mut deployer = stack(
        "parameters: {size: {type: number}}
resources:
  farm: {type: OS::Heat::ResourceGroup, properties: {count: {get_param: size}, resource_def: {type: part.yaml}}}
",
    )
    .with(sized());
    assert!(deployer.run("deploy").ends_with("done {}\n"));
    let log = deployer.clone().with(Options::new()).run("undeploy");
    assert!(log.contains("the size of `farm` waits for the input `size`"), "{log}");
    assert_eq!(deployer.run("undeploy").matches(" delete ").count(), 2);
}
