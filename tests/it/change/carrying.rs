//! `next --from`.

use expect_test::expect;
use toscac::{Deployment, Options, Report, Source, Workflow};

use super::groups::farm;
use super::support::{Irs, World, brief, hot, hot_with, tosca};
use super::tosca::{nodes, substituted};
use crate::sandbox::HOT;

fn site(cidr: &str, name: &str) -> Irs {
    hot(&format!(
        "resources:
  net: {{type: OS::Neutron::Net, properties: {{name: {name}}}}}
  subnet: {{type: OS::Neutron::Subnet, properties: {{network: {{get_resource: net}}, cidr: {cidr}}}}}
  port: {{type: OS::Neutron::Port, properties: {{network: {{get_resource: net}}, fixed_ips: [subnet: {{get_resource: subnet}}]}}}}
outputs: {{subnet: {{value: {{get_resource: subnet}}}}}}"
    ))
}

fn moved() -> Irs {
    site("10.«0|1».0.0/24", "a")
}

fn back(Irs([old, new]): &Irs) -> Irs {
    Irs([new.clone(), old.clone()])
}

#[test]
fn a_replacement_comes_before_its_readers_and_the_old_one_goes_last() {
    let (irs, mut world) = (moved(), moved().deployed());
    expect![[r##"
        -/+ subnet will be replaced (OS::Neutron::Subnet, main.yaml:4)
              ~ cidr: "10.0.0.0/24" -> "10.1.0.0/24"  # forces replacement

          ~ port will be updated in place (OS::Neutron::Port, main.yaml:5)
              ~ fixed_ips[0].subnet: "#2#" -> (known later: id subnet)
                <- subnet (main.yaml:4, read at main.yaml:5) is replaced for its cidr

        Plan: 0 to create, 1 to update, 1 to replace, 0 to delete.
    "##]]
    .assert_eq(&irs.plan_with_journal(&world.journal).plan().unwrap().to_string());
    expect![[r#"
        subnet create
        port update #3#
        subnet delete #2#
    "#]]
    .assert_eq(&world.change(&irs));
    assert_eq!((world.change(&irs), &world.outputs["subnet"]), (String::new(), &"#4#".into()));
}

#[test]
fn afterwards_the_journal_serves_the_new_ir_and_a_change_can_be_made_twice() {
    let (irs, mut world) = (moved(), moved().deployed());
    let mut ids = Vec::new();
    for step in [&irs, &back(&irs), &irs] {
        assert_eq!(world.change(step).lines().count(), 3);
        ids.extend(world.tasks.iter().map(|task| task.id.clone()));
    }
    assert_eq!(std::collections::BTreeSet::from_iter(&ids).len(), 9);
    world.run(&irs.0[1], Workflow::named("deploy")).unwrap();
    assert_eq!(world.log(), "");
    world.run(&irs.0[1], Workflow::named("undeploy")).unwrap();
    expect![[r#"
        port delete #3#
        subnet delete #10#
        net delete #1#
    "#]]
    .assert_eq(&world.log());
    assert!(world.things.is_empty());
}

#[test]
fn a_change_without_tasks_hands_the_journal_over() {
    let irs = site("10.0.0.0/24", "«a|a, shared: false»");
    let mut world = irs.deployed();
    assert_eq!((world.change(&irs), world.change(&irs)), Default::default());
    assert_eq!(world.journal.lines().count(), 4);
    assert_eq!(world.change(&Irs([irs.0[1].clone(), site("10.0.0.0/24", "b").0[0].clone()])), "net update #1#\n");
}

#[test]
fn a_journal_that_does_not_fit_is_an_error() {
    let irs = moved();
    let mut half = World { patience: Some(2), ..World::default() };
    half.run(&irs.0[0], Workflow::named("deploy")).unwrap();
    half.patience = None;
    expect![[r#"
        journal:2:1: error[bad-journal]: the journal does not show the old IR as deployed
          help: name that deployment's journal, and first bring its `deploy` to an end
    "#]]
    .assert_eq(&half.change(&irs));
    expect![[r#"
        journal:1:1: error[bad-journal]: the journal does not show the old IR as deployed
          help: name that deployment's journal, and first bring its `deploy` to an end
    "#]]
    .assert_eq(&World::default().change(&irs));
    expect![[r#"
        journal:3:1: error[bad-journal]: this line of the journal belongs to another IR than the old one
          help: name as the old one the IR that was deployed, or changed to, last
    "#]]
    .assert_eq(&irs.deployed().change(&back(&irs)));
    expect![[r#"
        journal:3:1: error[bad-journal]: this line of the journal belongs to another IR than the old one
          help: name as the old one the IR that was deployed, or changed to, last
    "#]]
    .assert_eq(&brief(&back(&irs).plan_with_journal(&irs.deployed().journal)));
}

#[test]
fn a_change_that_is_begun_must_be_finished_first() {
    let changed_part = tosca(&nodes(&["a: {type: Part, $configure(k: «1|2»)}"]));
    for (irs, done) in [(moved(), 2), (changed_part, 1)] {
        let mut world = World { patience: Some(done), ..irs.deployed() };
        world.change(&irs);
        world.patience = None;
        let error = world.clone().change(&back(&irs));
        assert!(error.contains("the change that this line belongs to is not finished"), "{error}");
        assert_eq!(world.clone().run(&irs.0[1], Workflow::named("deploy")), Err(error));
        assert_eq!(brief(&irs.plan_with_journal(&world.journal)), brief(&irs.plan(&Options::new())));
        assert_eq!(world.change(&irs).lines().count(), 1);
    }
}

#[test]
fn a_task_that_has_failed_is_offered_again() {
    let (irs, mut world) = (moved(), moved().deployed());
    let first = {
        let mut trial = world.clone();
        trial.change(&irs);
        trial.tasks.remove(0)
    };
    world.journal += &format!("{}\n", Report::failed(&first, "no room"));
    world.change(&irs);
    assert_eq!((&world.tasks[0].id, world.tasks.len()), (&first.id, 3));
}

#[test]
fn again_belongs_to_the_old_ir_until_a_change_has_a_report() {
    let Irs([old, new]) = tosca(&nodes(&["a: {type: Part, properties: {name: «x|y»}}"]));
    let journal = Irs([old.clone(), new.clone()]).deployed().journal;
    let open = |journal: &str| {
        let change = Workflow::change_from(Source::memory("old.json", &old)).journal(Source::memory("log", journal));
        toscac::next(Source::memory("new.json", &new), &change, &Options::new()).unwrap().into_deployment()
    };
    let tasks = |deployment: &mut Deployment| deployment.tasks().next().unwrap().tasks();
    for (workflow, is_taken) in [("deploy", false), ("undeploy", true), ("backup", false)] {
        let (again, mut follower) = (Report::again(workflow), open(&journal).unwrap());
        let followed = follower.report(&again).next().is_some().then(|| tasks(&mut follower));
        assert_eq!(followed.is_some(), is_taken, "{workflow}");
        assert_eq!(followed, open(&format!("{journal}{again}\n")).as_mut().map(tasks), "{workflow}");
    }
}

#[test]
fn what_was_not_certain_is_decided_by_what_is_reported() {
    let reading = |properties: &str, reader: &str| {
        let irs = hot(&format!(
            "resources:
  net: {{type: OS::Neutron::Net, properties: {{{properties}}}}}
  x: {{type: {reader}: {{get_attr: [net, status]}}}}}}"
        ));
        irs.deployed().change(&irs)
    };
    let (config, trunk) = ("OS::Heat::SoftwareConfig, properties: {config", "OS::Neutron::Trunk, properties: {port");
    assert_eq!(reading("shared: «true|false»", config), "net update #1#\n");
    assert_eq!(reading("name: «a|b»", config), "net update #1#\nx create\nx delete #2#\n");
    expect![[r#"
        net update #1#
        main.yaml:4:3: error[refused-change]: Heat would refuse this change of `x`: the property is immutable
          help: `toscac plan` shows what differs
    "#]]
    .assert_eq(&reading("name: «a|b»", trunk));
}

#[test]
fn a_refused_change_gives_no_task() {
    let irs = hot("resources:
  a: {type: OS::Neutron::Net, properties: {name: «a|b»}}
  disk: {type: OS::Cinder::Volume, depends_on: a, properties: {size: «2|1»}}");
    expect![[r#"
        main.yaml:4:3: error[refused-change]: Heat would refuse this change of `disk`: a volume cannot shrink
          help: `toscac plan` shows what differs
    "#]]
    .assert_eq(&irs.deployed().change(&irs));
}

#[test]
fn what_is_retained_or_replaced_under_its_name_is_not_deleted() {
    let nested = format!("{HOT}resources: {{net: {{type: OS::Neutron::Net}}}}");
    let irs = hot_with(
        "resources:
  key: {type: OS::Nova::KeyPair, properties: {name: admin, public_key: «a|b»}}
  renamed: {type: OS::Nova::KeyPair, properties: {name: «first|second»}}
  kept: {type: OS::Neutron::Net, deletion_policy: Retain, properties: {tenant_id: «a|b»}}
  «stack: {type: t.yaml, deletion_policy: Retain}|»",
        &[("t.yaml", &nested)],
    );
    let mut world = irs.deployed();
    expect![[r#"
        kept create
        key create
        renamed create
        renamed delete first
    "#]]
    .assert_eq(&world.change(&irs));
    assert!(!world.journal.contains("::update"), "no handover is needed");
}

#[test]
fn an_attribute_that_only_the_new_ir_reads_is_asked_for() {
    let irs = hot("resources: {net: {type: OS::Neutron::Net}}\noutputs: {o: {value: «a|{get_attr: [net, status]}»}}");
    let mut world = irs.deployed();
    assert_eq!((world.change(&irs), &world.outputs["o"]), ("net select #1#\n".to_owned(), &"#1#".into()));
}

#[test]
fn an_input_goes_to_each_ir_that_has_it_open() {
    let irs = hot("parameters: {both: {type: string, hidden: true}, «old|new»: {type: string}}
resources:
  a: {type: OS::Neutron::Net, properties: {name: {get_param: both}}}
  b: {type: OS::Neutron::Net, properties: {name: {get_param: «old|new»}}}");
    let options = Options::new().reveal(true).input("both", "word").input("old", "x");
    let mut world = World { options: options.clone(), ..World::default() };
    world.run(&irs.0[0], Workflow::named("deploy")).unwrap();
    world.options = options.input("new", "y");
    let mut misspelt = World { options: world.options.clone().input("neither", "z"), ..world.clone() };
    assert_eq!(world.change(&irs), "b update #2#\n");
    assert_eq!(misspelt.change(&irs), "<command line>:1:1: error[unknown-input]: no input is named `neither`\n");
}

#[test]
fn members_that_a_change_has_removed_stay_removed() {
    let ports = |count: &str, removed: &str| {
        hot(&format!(
            "resources:
  g:
    type: OS::Heat::ResourceGroup
    properties:
      count: {count}
      removal_policies: [resource_list: [{removed}]]
      resource_def: {{type: OS::Neutron::Net, properties: {{name: n%index%}}}}"
        ))
    };
    let mut world = ports("3", "").deployed();
    assert_eq!(world.change(&ports("«3|2»", "«|2»")), "g/2 delete #3#\n");
    assert_eq!(world.change(&ports("2", "«2|»")), "");
    assert_eq!(brief(&ports("«2|3»", "").plan_with_journal(&world.journal)), "create g/3\n");
    assert_eq!(world.change(&ports("«2|3»", "")), "g/3 create\n");
    assert_eq!(world.tasks[0].properties["name"], "n3");
    let without = Irs([ports("3", "").0[0].clone(), hot("").0[0].clone()]);
    assert_eq!(brief(&without.plan_with_journal(&world.journal)), "delete g/0\ndelete g/1\ndelete g/3\n");
    world.run(&without.0[0], Workflow::named("undeploy")).unwrap();
    assert!(world.things.is_empty());
}

#[test]
fn a_member_that_the_new_ir_lacks_may_stay_but_cannot_be_built() {
    let changed = |irs: Irs| irs.deployed().change(&irs);
    assert_eq!(changed(farm("«1|»", "web", "{get_resource: net}")), "");
    let error = changed(farm("«1|0»", "web", "{get_resource: net}"));
    expect![[r#"
        main.yaml:3:3: error[refused-change]: the deployment is to have the member `g/4`, which the new IR lacks
          help: compile the new IR with `removal_policies: [{resource_list: [0, 1]}]` for this group
    "#]]
    .assert_eq(&error);
    assert_eq!(changed(farm("«1|0, 1»", "web", "{get_resource: net}")), "g/4/net create\ng/0/net delete #1#\n");
    assert!(changed(farm("«1|»", "web", "{get_param: name}")).contains("error[refused-change]"));
}

#[test]
fn tosca_undeploys_and_then_deploys_just_what_changes() {
    let irs = tosca(&nodes(&[
        "vm: {type: Machine, properties: {name: «a|b»}}",
        "db: {type: Part, requirements: [host: vm], $create(k: «1|2»)}",
        "cache: {type: Part, $configure(k: «1|2»)}",
        "user: {type: Part, requirements: [uses: db, uses: cache]}",
    ]));
    expect![[r#"
        user>db Configure.remove_target
        cache Standard.stop
        db Standard.stop
        db Standard.delete
        cache Standard.configure
        vm update #3#
        db Standard.create
        db Standard.configure
        user>db Configure.add_target
    "#]]
    .assert_eq(&irs.deployed().change(&irs));
}

#[test]
fn one_more_target_runs_only_its_own_relationship() {
    let irs = tosca(&nodes(&[
        "web: {type: Part, count: «2|3»}",
        "lb: {type: Part, requirements: [uses: {node: web, count: «2|3»}]}",
    ]));
    expect![[r#"
        web[2] Standard.create
        web[2] Standard.configure
        lb>web[2] Configure.add_target
    "#]]
    .assert_eq(&irs.deployed().change(&irs));
}

#[test]
fn a_change_reaches_into_a_substituting_service() {
    let irs = substituted("«a|b»", &["user: {type: Part, requirements: [uses: shop]}"]);
    expect![[r#"
        user>shop Configure.remove_target
        shop/front Standard.stop
        shop/front Standard.delete
        shop/front Standard.create
        shop/front Standard.configure
        user>shop Configure.add_target
    "#]]
    .assert_eq(&irs.deployed().change(&irs));
}
