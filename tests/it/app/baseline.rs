//! `check --baseline`.

use expect_test::expect;

use crate::sandbox::{HOT, Sandbox};

const CHECK: &str = "check . --baseline known.json --format short";
const OLD: &str = "\
heat_template_version: 2021-04-16
resources:
  net: {type: OS::Neutron::Net, properties: {nmae: private}}
  part: {type: parts/gone.yaml}
outputs:
  id: {value: {get_resource: nte}}
";
const SERVICE: &str = "\
tosca_definitions_version: tosca_simple_yaml_1_3
node_types: {Shop: {derived_from: tosca.nodes.Root, properties: {a: {type: string}, b: {type: string}}}}
topology_template:
  node_templates:
    shop: {type: Shop}
";

fn old_tree() -> Sandbox {
    Sandbox::with(&[("hot/main.yaml", OLD), ("service.yaml", SERVICE)])
}

fn with_baseline() -> Sandbox {
    let sandbox = old_tree();
    assert_eq!(sandbox.run(&format!("{CHECK} --update-baseline")).status, Some(0));
    sandbox
}

#[test]
fn the_file_is_sorted_with_one_fault_a_line() {
    let sandbox = old_tree();
    sandbox.run(&format!("{CHECK} --update-baseline")).check(
        0,
        expect![[r#"
        `known.json` now lists 4 faults
        checked 2 entries: 0 errors, 0 warnings
    "#]],
    );
    expect![[r#"
        {
          "toscac_baseline": 1,
          "faults": {
            "hot/main.yaml": [
              {"in":"outputs.id","code":"unknown-node","message":"no resource is named `nte`"},
              {"in":"resources.net","code":"unknown-property","message":"resource `net`: `OS::Neutron::Net` has no property `nmae`"},
              {"in":"resources.part","code":"unreadable-file","message":"there is no file `gone.yaml`"}
            ],
            "service.yaml": [
              {"in":"node_templates.shop","code":"missing-property","message":"`Shop` requires the properties `a`, `b`"}
            ]
          }
        }
    "#]].assert_eq(&sandbox.read("known.json"));
}

#[test]
fn a_baseline_of_format_1_still_holds_however_it_is_saved() {
    let (sandbox, frozen) = (old_tree(), include_str!("../../frozen/1/baseline.json"));
    for text in [frozen.to_owned(), format!("\u{feff}{}", frozen.replace('\n', "\r\n"))] {
        sandbox.write("known.json", text);
        sandbox.run(CHECK).check(
            0,
            expect![[r#"
            `known.json` lists 4 faults
            checked 2 entries: 0 errors, 0 warnings
        "#]],
        );
    }
}

#[test]
fn moving_lines_and_mending_all_or_part_of_a_fault_fails_nothing() {
    let sandbox = with_baseline();
    sandbox.write("hot/main.yaml", format!("# A comment.\n\n{}", OLD.replace("nte", "net")));
    sandbox.write("service.yaml", SERVICE.replace("{type: Shop}", "{type: Shop, properties: {a: x}}"));
    sandbox.run(CHECK).check(
        0,
        expect![[r#"
        `known.json` lists 4 faults, 1 of them not found any more; `--update-baseline` drops those
        checked 2 entries: 0 errors, 0 warnings
    "#]],
    );
}

#[test]
fn a_fault_of_a_whole_file_does_not_hang_on_its_first_line() {
    let main = format!("{HOT}resources: {{part: {{type: part.yaml}}}}\n");
    let sandbox = Sandbox::with(&[("main.yaml", &main), ("part.yaml", "resources: {}\n")]);
    sandbox.run(&format!("{CHECK} --update-baseline"));
    sandbox.write("part.yaml", "# A comment.\nresources: {}\n");
    sandbox.run(CHECK).check(
        0,
        expect![[r#"
        `known.json` lists 1 fault
        checked 1 entry: 0 errors, 0 warnings
    "#]],
    );
}

#[test]
fn only_a_new_fault_is_reported_even_if_it_reads_as_a_listed_one() {
    let sandbox = with_baseline();
    sandbox.write("hot/main.yaml", OLD.replace("outputs:\n", "outputs:\n  new: {value: {get_resource: nte}}\n"));
    sandbox.run(CHECK).check(
        1,
        expect![[r#"
        hot/main.yaml:6:31: error[unknown-node]: no resource is named `nte` (did you mean `net`?)
        `known.json` lists 4 faults
        checked 2 entries: 1 error, 0 warnings
    "#]],
    );
    sandbox.write("hot/main.yaml", OLD.replace("{get_resource: nte}", "[{get_resource: nte}, {get_resource: nte}]"));
    sandbox.run(CHECK).check(
        1,
        expect![[r#"
        hot/main.yaml:6:52: error[unknown-node]: no resource is named `nte` (did you mean `net`?)
        `known.json` lists 4 faults
        checked 2 entries: 1 error, 0 warnings
    "#]],
    );
}

#[test]
fn it_holds_from_any_folder_and_by_any_path() {
    let sandbox = with_baseline();
    let inside = sandbox.command("check .. --baseline ../known.json").current_dir(sandbox.path("hot")).output();
    let absolute = sandbox.command("check --baseline known.json").arg(sandbox.path("hot/main.yaml")).output();
    assert!(inside.unwrap().status.success() && absolute.unwrap().status.success());
}

#[test]
fn more_faults_than_an_entry_reports_are_listed() {
    let keys = String::from_iter((0..1100).map(|number| format!("key{number}: 1\n")));
    let sandbox = Sandbox::with(&[("main.yaml", &format!("{HOT}{keys}"))]);
    sandbox.run(&format!("{CHECK} --update-baseline")).check(
        0,
        expect![[r#"
        `known.json` now lists 1100 faults
        checked 1 entry: 0 errors, 0 warnings
    "#]],
    );
    assert_eq!(sandbox.run(&format!("{CHECK} --update-baseline --limit diagnostics=5")).status, Some(1));
}

#[test]
fn a_file_that_is_missing_foreign_or_later_is_refused_and_stays() {
    let sandbox = old_tree();
    sandbox.run(CHECK).check(2, expect![[r#"
        known.json:1:1: error[unreadable-file]: cannot open `known.json`: there is no such baseline; `--update-baseline` writes it
    "#]]);
    let mut told = String::new();
    for text in [OLD, r#"{"toscac_baseline": 2}"#] {
        sandbox.write("known.json", text);
        let ran = sandbox.run(&format!("{CHECK} --update-baseline"));
        assert_eq!((ran.status, sandbox.read("known.json").as_str()), (Some(2), text));
        told += &ran.stderr;
    }
    expect![[r#"
        known.json:1:1: error[unreadable-file]: cannot open `known.json`: it has no key `toscac_baseline`, so it is no baseline
        known.json:1:1: error[unreadable-file]: cannot open `known.json`: it has the format 2, which only a later toscac reads
    "#]].assert_eq(&told);
}

#[test]
fn one_that_a_merge_has_damaged_fails_a_check_and_can_be_written_anew() {
    let sandbox = with_baseline();
    let whole = sandbox.read("known.json");
    sandbox.write("known.json", format!("<<<<<<< ours\n{whole}"));
    assert_eq!(sandbox.run(CHECK).status, Some(2));
    sandbox.run(&format!("{CHECK} --update-baseline"));
    assert_eq!(sandbox.read("known.json"), whole);
}

#[test]
fn trouble_leaves_the_file_as_it_is() {
    let sandbox = with_baseline();
    let before = sandbox.read("known.json");
    sandbox.run("check service.yaml gone.yaml --baseline known.json --update-baseline --format short").check(
        2,
        expect![[r#"
        gone.yaml:1:1: error[unreadable-file]: cannot open `gone.yaml`: No such file or directory (os error 2)
        `known.json` is not written, as not all could be checked
    "#]],
    );
    assert_eq!(sandbox.read("known.json"), before);
}

#[test]
fn neither_a_text_that_quotes_one_nor_a_damaged_later_one_is_replaced() {
    let sandbox = with_baseline();
    let whole = sandbox.read("known.json");
    let later = whole.replace("\"toscac_baseline\": 1", "\"toscac_baseline\": 2");
    for text in [format!("# Notes\n\n{whole}"), format!("<<<<<<< ours\n{whole}=======\n{later}")] {
        sandbox.write("known.json", &text);
        assert_eq!(sandbox.run(&format!("{CHECK} --update-baseline")).status, Some(2));
        assert_eq!(sandbox.read("known.json"), text);
    }
}
