//! Imports, repositories, profiles and namespaces.

use expect_test::expect;
use serde_json::json;
use toscac::Options;

use crate::support::{Run, compile_files};

/// Each file starts with the version, and the first is the entry.
fn compile_in(version: &str, files: &[(&str, &str)], options: Options) -> Run {
    let texts = Vec::from_iter(files.iter().map(|(_, text)| format!("tosca_definitions_version: {version}\n{text}")));
    compile_files(&Vec::from_iter(files.iter().zip(&texts).map(|((name, _), text)| (*name, text.as_str()))), options)
}

fn in_2_0(files: &[(&str, &str)]) -> Run {
    compile_in("tosca_2_0", files, Options::new().strict(true))
}

fn in_1_3(files: &[(&str, &str)]) -> Run {
    compile_in("tosca_simple_yaml_1_3", files, Options::new().strict(true))
}

/// Declares the node type `Disk`, whose `maker` tells which file was read.
fn disk(maker: &str) -> String {
    format!("node_types: {{Disk: {{properties: {{maker: {{type: string, default: {maker}}}}}}}}}")
}

const USES_DISK: &str = "service_template: {node_templates: {n: {type: Disk}}}";

#[test]
fn each_namespace_has_its_own_repositories() {
    let main = "imports: [{url: a/all.yaml, namespace: a}, {url: b/all.yaml, namespace: b}]
service_template: {node_templates: {a: {type: 'a:Disk'}, b: {type: 'b:Disk'}}}";
    let (all, stores) = ("imports: [stores.yaml, {url: disk.yaml, repository: own}]", "repositories: {own: lib}");
    let run = in_2_0(&[
        ("main.yaml", main),
        ("a/all.yaml", all),
        ("a/stores.yaml", stores),
        ("a/lib/disk.yaml", &disk("a")),
        ("b/all.yaml", all),
        ("b/stores.yaml", stores),
        ("b/lib/disk.yaml", &disk("b")),
    ]);
    assert_eq!(run.clean().at("/nodes/a/properties/maker"), "a");
    assert_eq!(run.at("/nodes/b/properties/maker"), "b");
}

#[test]
fn a_repository_is_found_through_later_imports_and_their_prefixes() {
    let run = in_2_0(&[
        ("main.yaml", &format!("imports: [{{url: disk.yaml, repository: 'far:own'}}, near.yaml]\n{USES_DISK}")),
        ("near.yaml", "imports: [{url: far.yaml, namespace: far}]"),
        ("far.yaml", "repositories: {own: lib}"),
        ("lib/disk.yaml", &disk("lib")),
    ]);
    assert_eq!(run.clean().at("/nodes/n/properties/maker"), "lib");
}

#[test]
fn a_file_may_use_a_repository_of_its_importer_but_none_of_another_namespace() {
    let files = |main| {
        [
            ("main.yaml", main),
            ("user.yaml", "imports: [{url: empty.yaml, repository: own}]"),
            ("stores.yaml", "repositories: {own: lib}"),
            ("lib/empty.yaml", ""),
        ]
    };
    in_2_0(&files("imports: [stores.yaml, user.yaml]")).clean();
    in_2_0(&files("imports: [{url: stores.yaml, namespace: x}, user.yaml]")).check(expect![[r#"
        user.yaml:2:41: error[unknown-repository]: no repository is named `own`
          help: it is declared in another namespace: import the file that declares it
    "#]]);
}

#[test]
fn a_slash_starts_from_the_repository_that_holds_the_file() {
    for store in ["lib", "https://example.com/types"] {
        let main = format!("repositories: {{r: '{store}'}}\nimports: [{{url: x/a.yaml, repository: r}}]\n{USES_DISK}");
        let run = in_2_0(&[
            ("main.yaml", &main),
            (&format!("{store}/x/a.yaml"), "imports: [../y/b.yaml]"),
            (&format!("{store}/y/b.yaml"), "imports: [/disk.yaml]"),
            (&format!("{store}/disk.yaml"), &disk("repository")),
            ("disk.yaml", &disk("project")),
            ("https://example.com/disk.yaml", &disk("host")),
        ]);
        assert_eq!(run.clean().at("/nodes/n/properties/maker"), "repository");
    }
}

#[test]
fn a_credentials_secrets_are_neither_written_nor_quoted() {
    let main = "repositories: {r: {url: 'https://me:hush1@example.com', credential: {user: me, token: hush2, keys: {k: hush3}}";
    let sound = format!("{main}}}}}");
    let run = in_1_3(&[("main.yaml", &sound)]);
    assert_eq!(run.clean().at("/repositories/r"), json!({"url": "https://example.com", "credential": {"user": "me"}}));
    let revealed = compile_in("tosca_simple_yaml_1_3", &[("main.yaml", &sound)], Options::new().reveal(true));
    assert_eq!(revealed.at("/repositories/r/credential/token"), "hush2");
    let secrets = json!(["/repositories/r/credential/token", "/repositories/r/credential/keys"]);
    assert_eq!(revealed.at("/sensitive"), secrets);
    assert_eq!(revealed.resolve(Options::new()).at("/sensitive"), secrets);

    let faulty = format!("tosca_definitions_version: tosca_simple_yaml_1_3\n{main}, slip: 1}}}}");
    let told = crate::sandbox::Sandbox::with(&[("main.yaml", &faulty)]).run("check main.yaml").stderr;
    assert!(told.contains("slip: 1") && !told.contains("hush"), "{told}");
}

#[test]
fn a_normative_name_behind_a_prefix_is_another_type() {
    let main = "imports: [{file: all.yaml, namespace_prefix: v}]
topology_template: {node_templates: {a: {type: Compute}, b: {type: 'v:tosca.nodes.Compute'}, c: {type: 'v:Big'}}}";
    let run = in_1_3(&[
        ("main.yaml", main),
        ("all.yaml", "imports: [own.yaml]\nnode_types: {Big: {derived_from: Compute}}"),
        ("own.yaml", &disk("v").replace("Disk", "tosca.nodes.Compute")),
    ]);
    assert_eq!(run.clean().at("/nodes/a/type"), "tosca.nodes.Compute");
    assert_eq!(run.at("/nodes/a/capabilities/host/type"), "tosca.capabilities.Compute");
    assert_eq!(run.at("/nodes/b/type"), "tosca.nodes.Compute@own.yaml");
    assert_eq!(run.at("/nodes/c/properties/maker"), "v");
}

#[test]
fn a_built_in_type_may_be_qualified() {
    let main = "topology_template:
  outputs:
    time: {type: 'tosca:scalar-unit.time', value: 2 m}
    list: {type: 'tosca:list', entry_schema: 'tag:yaml.org,2002:int', value: [1]}";
    assert_eq!(in_1_3(&[("main.yaml", main)]).clean().at("/outputs/time/value"), json!({"$scalar": 120, "unit": "s"}));
    in_1_3(&[("main.yaml", &main.replace("[1]", "[one]"))]).check(expect![[r#"
        main.yaml:5:79: error[type-mismatch]: output `list`: expected an integer, but found a string, `one`
    "#]]);
}

#[test]
fn a_simple_profile_is_imported_by_its_alias_or_its_uri() {
    let main = "imports:
- tosca_simple_yaml_1_0
- {file: 'http://docs.oasis-open.org/tosca/ns/simple/yaml/1.3/', namespace_prefix: new}
topology_template: {node_templates: {n: {type: 'new:Abstract.Compute'}}}";
    let run = compile_in("tosca_simple_yaml_1_0", &[("main.yaml", main)], Options::new());
    assert_eq!(run.clean().at("/nodes/n/type"), "tosca.nodes.Abstract.Compute");
}

#[test]
fn a_type_may_be_named_by_the_uri_of_its_namespace() {
    let main =
        "imports: [{file: a.yaml, namespace_prefix: a}, {file: b.yaml, namespace_prefix: b, namespace_uri: 'urn:b'}]
topology_template:
  node_templates:
    a: {type: 'http://a.example/ns/Disk'}
    b: {type: 'urn:b:Disk'}
    c: {type: 'http://docs.oasis-open.org/tosca/ns/simple/yaml/1.3/Compute'}";
    let declaring = format!("namespace: http://a.example/ns/\n{}", disk("a"));
    let run = in_1_3(&[("main.yaml", main), ("a.yaml", &declaring), ("b.yaml", &disk("b"))]);
    assert_eq!(run.clean().at("/nodes/a/properties/maker"), "a");
    assert_eq!(run.at("/nodes/b/properties/maker"), "b");
    assert_eq!(run.at("/nodes/c/type"), "tosca.nodes.Compute");
}

#[test]
fn a_profile_is_found_however_its_name_is_written_and_a_broken_twin_is_passed_over() {
    let main = "tosca_definitions_version: tosca_2_0\nimports: [{profile: org.p}]";
    for profile in [
        "tosca_definitions_version: tosca_2_0\nprofile:\n  # the name\n  org.p",
        "tosca_definitions_version: tosca_2_0\n'profile' : |-\n  org.p",
        "tosca_definitions_version: tosca_2_0\ndescription: &name org.p\nprofile: *name",
        "  tosca_definitions_version: tosca_2_0\n  profile: org.p",
        r#"{"tosca_definitions_version": "tosca_2_0", "profile": "org.p"}"#,
    ] {
        let files = [("main.yaml", main), ("lib/a.yaml", "profile: org.p\nx: [}"), ("lib/b.yaml", profile)];
        assert_eq!(compile_files(&files, Options::new().include("lib")).clean().at("/source/files/1"), "lib/b.yaml");
    }
}
