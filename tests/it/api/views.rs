//! `show` and `diff` in the library.

use expect_test::expect;
use toscac::{Error, Options, Source, View};

use crate::support::compile_with;

const STACK: &str = "\
heat_template_version: 2021-04-16
parameters: {key: {type: string, hidden: true}}
resources: {server: {type: OS::Heat::None, properties: {port: 80, zone: a}}}
outputs: {both: {value: [1, {get_resource: server}]}, key: {value: {get_param: key}}}
";

fn ir(template: &str, options: Options) -> Source {
    compile_with(template, options).clean().0.ir().unwrap().into()
}

fn view(ir: Source) -> View {
    toscac::show(ir, &Options::new()).unwrap().view().unwrap().clone()
}

#[test]
fn a_part_of_a_part_knows_its_whole_pointer() {
    let part = view(ir(STACK, Options::new())).at("/outputs").unwrap().at("/both/value").unwrap();
    let mut flat = Vec::new();
    part.write_flat(&mut flat).unwrap();
    expect![[r#"
        /outputs/both/value/0 = 1
        /outputs/both/value/1 = {"$unknown": ["id server"]}
    "#]]
    .assert_eq(&String::from_utf8(flat).unwrap());
}

#[test]
fn a_pointer_that_leads_nowhere_is_an_error() {
    let error = view(ir(STACK, Options::new())).at("/nodes/sever").unwrap_err();
    assert!(matches!(error, Error::BadPointer { .. }));
    assert_eq!(error.to_string(), "`/nodes` has no `sever`; did you mean `server`?");
}

#[test]
fn a_change_has_its_place_and_both_sides() {
    let changed = STACK.replace("port: 80, zone: a", "port: 443, size: 2");
    let outcome = toscac::diff(ir(STACK, Options::new()), ir(&changed, Options::new()), &Options::new()).unwrap();
    let diff = outcome.diff().unwrap();
    let side = |side: &Option<View>| side.as_ref().map_or("nothing".to_owned(), |it| it.to_json().trim().to_owned());
    let lines = diff.changes().into_iter().map(|it| format!("{} {} {}\n", it.pointer, side(&it.old), side(&it.new)));
    expect![[r#"
        /nodes/server/properties/port 80 443
        /nodes/server/properties/size nothing 2
        /nodes/server/properties/zone "a" nothing
    "#]]
    .assert_eq(&String::from_iter(lines));
    assert!(!diff.is_empty());
}

#[test]
fn moved_lines_are_no_difference() {
    let moved = format!("# A comment.\n{STACK}");
    let outcome = toscac::diff(ir(STACK, Options::new()), ir(&moved, Options::new()), &Options::new()).unwrap();
    assert!(outcome.diff().unwrap().is_empty());
}

#[test]
fn a_damaged_ir_gives_a_diagnostic_and_nothing_else() {
    let (options, damaged) = (Options::new(), |name| Source::memory(name, "{"));
    let shown = toscac::show(damaged("a.json"), &options).unwrap();
    assert!(shown.view().is_none());
    assert_eq!(shown.diagnostics()[0].code, "bad-ir");

    let compared = toscac::diff(damaged("a.json"), damaged("b.json"), &options).unwrap();
    assert!(compared.diff().is_none());
    assert_eq!(Vec::from_iter(compared.diagnostics().iter().map(|it| &it.place.file)), ["a.json", "b.json"]);
}

#[test]
fn revealed_secrets_are_announced_and_stay_out_of_debug_output() {
    let (open, revealed) = (ir(STACK, Options::new()), ir(STACK, Options::new().reveal(true).input("key", "hunter2")));
    assert!(!view(open.clone()).has_secrets());
    let shown = view(revealed.clone());
    let compared = toscac::diff(open, revealed, &Options::new()).unwrap();
    let diff = compared.diff().unwrap();
    assert!(shown.has_secrets() && diff.has_secrets() && shown.to_json().contains("hunter2"));
    assert!(!format!("{shown:?} {compared:?} {:?}", diff.changes()).contains("hunter2"));
}
