//! Which type a name means among several files.

use expect_test::expect;
use serde_json::json;
use toscac::Options;

use crate::support::{check, compile_files};
use crate::tosca::{V1_3, v2};

#[test]
fn an_import_names_a_repository_or_a_whole_url() {
    check(
        &v2(
            "repositories: {lib: 'https://example.org/'}\nimports: [{url: 'https://example.org/a.yaml', repository: lib}]",
        ),
        expect![[r#"
            main.yaml:3:59: error[misplaced-keyname]: an import of a whole URL takes no `repository`
              help: keep only one of them
        "#]],
    );
}

#[test]
fn files_of_different_versions_share_the_normative_types() {
    let main = "\
tosca_definitions_version: tosca_2_0
imports: [old.yaml, {url: newer.yaml, namespace: n}]
service_template:
  node_templates:
    vm: {type: Machine}
    app: {type: 'n:App', requirements: [host: vm]}
";
    let old = "tosca_definitions_version: tosca_simple_yaml_1_0\nnode_types: {Machine: {derived_from: Compute}}";
    let newer = format!("{V1_3}node_types: {{App: {{derived_from: tosca.nodes.SoftwareComponent}}}}");
    let run = compile_files(&[("main.yaml", main), ("old.yaml", old), ("newer.yaml", &newer)], Options::new());
    assert_eq!(run.clean().at("/nodes/app/requirements/0/capability"), "host");
}

#[test]
fn types_of_one_name_in_two_namespaces_stay_apart() {
    let main = "\
tosca_definitions_version: tosca_2_0
imports: [{url: a.yaml, namespace: a}, {url: b.yaml, namespace: b}]
service_template:
  node_templates:
    first: {type: 'a:Box'}
    second: {type: 'b:Box'}
    third: {type: 'b:inner:Box'}
";
    let boxed = |size| {
        format!(
            "tosca_definitions_version: tosca_2_0\nnode_types: {{Box: {{properties: {{size: {{type: integer, default: {size}}}}}}}}}\n"
        )
    };
    let b = boxed(2) + "imports: [{url: a.yaml, namespace: inner}]";
    let run = compile_files(&[("main.yaml", main), ("a.yaml", &boxed(1)), ("b.yaml", &b)], Options::new());
    let seen = ["first", "second", "third"]
        .map(|node| [run.at(&format!("/nodes/{node}/type")), run.at(&format!("/nodes/{node}/properties/size"))]);
    assert_eq!(json!(seen), json!([["Box", 1], ["Box@b.yaml", 2], ["Box", 1]]));
    run.clean();
}

#[test]
fn a_failed_import_silences_the_types_it_might_have_held() {
    check(
        &format!(
            "{V1_3}imports: [gone.yaml]\ntopology_template: {{node_templates: {{a: {{type: Gone, properties: {{x: 1}}}}}}}}"
        ),
        expect![[r#"
            main.yaml:2:11: error[unreadable-file]: there is no file `gone.yaml`
        "#]],
    );
}

#[test]
fn a_sibling_imports_type_is_a_leniency() {
    let files = [
        ("main.yaml", &*format!("{V1_3}imports: [a.yaml, b.yaml]")),
        ("a.yaml", &format!("{V1_3}node_types: {{A: {{derived_from: B}}}}")),
        ("b.yaml", &format!("{V1_3}node_types: {{B: {{derived_from: Root}}}}")),
    ];
    compile_files(&files, Options::new()).check(expect![[r#"
        a.yaml:2:32: warning[unimported-type]: `B` is declared in a file that this one does not import
          help: import `b.yaml`
          note: b.yaml:2:14: it is declared here
    "#]]);
}

#[test]
fn imports_may_form_long_chains_diamonds_and_cycles() {
    const FILES: usize = 3_000;
    let file = |n| {
        let imports = format!("imports: [f{}.yaml, f{}.yaml]", (n + 1) % FILES, (n + 2) % FILES);
        let service = if n == 0 { "topology_template: {node_templates: {far: {type: T2999}}}" } else { "" };
        (format!("f{n}.yaml"), format!("{V1_3}{imports}\nnode_types: {{T{n}: {{derived_from: Root}}}}\n{service}"))
    };
    let files: Vec<_> = (0..FILES).map(file).collect();
    let files: Vec<_> = files.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect();
    assert_eq!(compile_files(&files, Options::new()).clean().at("/nodes/far/type"), "T2999");
}

#[test]
fn two_imports_into_one_namespace_may_not_declare_the_same_name() {
    let main = v2("\
imports: [{url: a.yaml, namespace: n}, {url: b.yaml, namespace: n}]
node_types: {Big: {derived_from: 'n:Box'}, Small: {derived_from: 'n:Bag'}}");
    let (a, b) = (v2("node_types: {Box: {}}"), v2("node_types: {Box: {}, Bag: {}}"));
    compile_files(&[("main.yaml", &main), ("a.yaml", &a), ("b.yaml", &b)], Options::new()).check(expect![[r#"
        main.yaml:3:34: warning[duplicate-name]: two imports declare `Box`
          help: import one of them into a namespace of its own
          note: a.yaml:2:14: this one is taken
          note: b.yaml:2:14: this one is not
    "#]]);
}

#[test]
fn an_import_may_name_a_repository_that_an_earlier_import_declares() {
    let main = v2("\
imports: [{url: stores.yaml, namespace: n}, {url: box.yaml, repository: 'n:lib'}]
node_types: {Big: {derived_from: Box}}");
    let (stores, boxed) = (v2("repositories: {lib: 'file:lib/'}"), v2("node_types: {Box: {}}"));
    compile_files(&[("main.yaml", &main), ("stores.yaml", &stores), ("lib/box.yaml", &boxed)], Options::new()).clean();
}
