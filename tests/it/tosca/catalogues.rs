//! Types that a service gets from elsewhere, with or without a dialect.

use expect_test::expect;
use serde_json::json;
use toscac::Options;

use super::v1;
use crate::sandbox::Sandbox;
use crate::support::{Run, compile, compile_files, compile_with};

const LIBRARY: &str = "\
data_types:
  Limits: {properties: {soft: {type: integer, default: few}, hard: {type: string, default: {get_input: {}}}}}
node_types:
  Cache: {derived_from: Missing}
  Web:
    properties:
      users: {type: list, entry_schema: User, required: false}
      limits: {type: Limits, required: false}
    capabilities: {door: {type: Endpoint, valid_source_types: [Client]}}
    requirements: [store: {capability: Shelf, occurrences: [0, 1]}]
";

fn using(node: &str, options: Options) -> Run {
    let main = v1(&format!("imports: [types.yaml]\ntopology_template: {{node_templates: {{app: {node}}}}}"));
    compile_files(&[("main.yaml", &main), ("types.yaml", &v1(LIBRARY))], options)
}

fn errors(run: &Run) -> Vec<String> {
    let diagnostics = run.diagnostics();
    diagnostics.lines().filter_map(|line| Some(line.split_once(": error")?.0.to_owned())).collect()
}

#[test]
fn a_fault_in_what_the_service_does_not_use_only_warns() {
    let run = using("{type: Web}", Options::new());
    assert_eq!(
        run.check(expect![[r#"
        types.yaml:3:56: warning[type-mismatch]: property `soft`: expected an integer, but found a string, `few`
          note: types.yaml:3:56: the service does not use this
        types.yaml:3:104: warning[bad-argument]: `get_input` takes a name, but this is a map
          note: types.yaml:3:104: the service does not use this
        types.yaml:5:25: warning[unknown-type]: no node type is named `Missing`
          help: declare it under `node_types`, or import the file that does
          note: types.yaml:5:25: the service does not use this
        types.yaml:8:41: warning[unknown-type]: no data type is named `User`
          help: declare it under `data_types`, or import the file that does
          note: types.yaml:8:41: the service does not use this
        types.yaml:10:64: warning[unknown-type]: no node type is named `Client`
          help: declare it under `node_types`, or import the file that does
          note: types.yaml:10:64: the service does not use this
        types.yaml:11:40: warning[unknown-type]: no capability type is named `Shelf`
          help: declare it under `capability_types`, or import the file that does
          note: types.yaml:11:40: the service does not use this
    "#]])
            .at("/nodes/app/type"),
        "Web"
    );
    run.resolve(Options::new()).clean();
    assert_eq!(errors(&using("{type: Web}", Options::new().strict(true))).len(), 6);
    assert_eq!(errors(&compile(&v1(LIBRARY))).len(), 6);
}

#[test]
fn a_fault_is_an_error_once_the_service_uses_its_place() {
    let lines = |node| {
        Vec::from_iter(errors(&using(node, Options::new())).iter().map(|at| at.rsplit_once(':').unwrap().0.to_owned()))
    };
    assert_eq!(lines("{type: Cache}"), ["types.yaml:5"]);
    assert_eq!(lines("{type: Web, properties: {users: [guest]}}"), ["types.yaml:8"]);
    assert_eq!(lines("{type: Web, requirements: [store: app]}"), ["types.yaml:11"]);
    assert!(lines("{type: Web, properties: {limits: {}}}").contains(&"types.yaml:3".to_owned()));
}

#[test]
fn a_fault_is_an_error_if_an_input_may_lead_to_it() {
    let types = v1("\
data_types:
  Outer: {properties: {inner: {type: Inner, required: false}}}
  Inner: {properties: {size: {type: integer, default: few}}}
");
    let main = v1("imports: [types.yaml]\ntopology_template: {inputs: {all: {type: Outer}}}");
    let run = compile_files(&[("main.yaml", &main), ("types.yaml", &types)], Options::new());
    assert_eq!(errors(&run), ["types.yaml:4:55"]);
}

#[test]
fn checking_a_folder_fails_on_an_unused_type_only_if_its_file_lies_there() {
    let main =
        v1("imports: [../lib/types.yaml, part.yaml]\ntopology_template: {node_templates: {app: {type: Compute}}}");
    let part = v1("topology_template: {substitution_mappings: {node_type: WebServer}}");
    let types = v1("node_types: {Cache: {derived_from: Missing}}");
    let sandbox = Sandbox::with(&[("app/main.yaml", &main), ("app/part.yaml", &part), ("lib/types.yaml", &types)]);
    sandbox.run("check app --format short").check(0, expect![[r#"
        lib/types.yaml:2:36: warning[unknown-type]: no node type is named `Missing` (declare it under `node_types`, or import the file that does)
        checked 1 entry: 0 errors, 1 warning
    "#]]);
    sandbox.run("check . --format short").check(1, expect![[r#"
        lib/types.yaml:2:36: error[unknown-type]: no node type is named `Missing` (declare it under `node_types`, or import the file that does)
        checked 1 entry: 1 error, 0 warnings
    "#]]);
}

#[test]
fn a_catalogue_is_in_scope_everywhere_and_yields_to_a_files_own_types() {
    let port = |name, port| format!("{name}: {{properties: {{port: {{type: integer, default: {port}}}}}}}");
    let sandbox = Sandbox::with(&[
        ("toscac.toml", "import = ['catalogue']\ndialect = 'tosca-parser'"),
        ("catalogue/a.yaml", &format!("node_types: {{{}, {}}}", port("Web", 1), port("Cache", 2))),
        ("catalogue/more/b.yaml", &v1(&format!("node_types: {{{}}}", port("Cache", 3)))),
        ("catalogue/playbook.yaml", "- hosts: all"),
        ("types.yaml", &v1(&format!("node_types: {{{}, Fast: {{derived_from: Cache}}}}", port("Web", 4)))),
        (
            "main.yaml",
            &v1("imports: [types.yaml]\ntopology_template: {node_templates: {a: {type: Web}, b: {type: Fast}}}"),
        ),
    ]);
    let ir = sandbox.run("compile main.yaml").clean().json();
    assert_eq!(["a", "b"].map(|node| &ir["nodes"][node]["properties"]["port"]), [4, 2]);
    sandbox.write("toscac.toml", "dialect = 'tosca_parser'");
    sandbox.run("check main.yaml --format short").check(
        2,
        expect![[r#"
        toscac.toml:1:11: error[bad-config]: no dialect is named `tosca_parser` (did you mean `tosca-parser`?)
    "#]],
    );
}

const LOOSE: &str = "\
tosca_definitions_version: tosca_simple_yaml_1_0
node_types: {Web: {properties: {port: {type: integer}, debug: {type: string}}, capabilities: {net: tosca.capabilities.Network}}}
topology_template:
  node_templates:
    web: {type: Web, properties: {port: '8080', debug: true}}
    db: {type: tosca.nodes.DBMS.MySQL, properties: {root_password: x}, requirements: [host: host]}
    host: {type: Compute}
";

#[test]
fn later_and_non_normative_types_and_plain_scalars_of_another_type_warn() {
    let run = compile(LOOSE);
    assert_eq!(
        run.check(expect![[r#"
        main.yaml:2:100: warning[unknown-type]: `tosca.capabilities.Network` is no normative type of TOSCA 1.0
          help: it is taken as Simple Profile 1.3 describes it; declare it, or import a file that does
        main.yaml:5:41: warning[type-mismatch]: an integer is expected, but this is a string
          help: write it without quotes
        main.yaml:5:56: warning[type-mismatch]: a string is expected, but this is a boolean
          help: put it in quotes
        main.yaml:6:16: warning[unknown-type]: `tosca.nodes.DBMS.MySQL` is no normative type of TOSCA 1.0
          help: it is taken as Simple Profile 1.3 describes it; declare it, or import a file that does
    "#]])
            .at("/nodes/web/properties"),
        json!({"port": 8080, "debug": "true"})
    );
    assert_eq!(run.at("/nodes/db/properties/port"), 3306);
    assert_eq!(errors(&compile_with(LOOSE, Options::new().strict(true))).len(), 4);
}

#[test]
fn a_files_own_type_hides_the_non_normative_one() {
    let run = compile(&v1("\
node_types: {tosca.nodes.DBMS.MySQL: {properties: {port: {type: integer, default: 1}}}}
topology_template: {node_templates: {db: {type: tosca.nodes.DBMS.MySQL}}}
"));
    assert_eq!(run.clean().at("/nodes/db").get("properties"), Some(&json!({"port": 1})));
}
