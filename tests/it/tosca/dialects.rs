//! The habits of each dialect give the right values, and its mistakes are still found.

use expect_test::expect;
use serde_json::json;
use toscac::Options;

use crate::sandbox::Sandbox;
use crate::support::{Run, compile, compile_files, compile_with};

const V1_0: &str = "tosca_definitions_version: tosca_simple_yaml_1_0\n";
const ALIEN: &str = "tosca_definitions_version: alien_dsl_2_0_0\n";

fn read_as(dialect: &str, body: &str) -> Run {
    compile_with(&format!("{V1_0}{body}"), Options::new().dialect(dialect))
}

fn alien(body: &str) -> Run {
    compile(&format!("{ALIEN}{body}"))
}

#[test]
fn the_nfv_profile_is_selected_by_its_version_and_leaves_unassigned_requirements_out() {
    let run = compile(
        "\
tosca_definitions_version: tosca_simple_profile_for_nfv_1_0_0
topology_template:
  node_templates:
    unit: {type: tosca.nodes.nfv.VDU}
    line: {type: tosca.nodes.nfv.VL.ELine, properties: {vendor: 7}}
    point: {type: tosca.nodes.nfv.CP, requirements: [virtualBinding: unit]}
    store: {type: Database}
",
    );
    assert_eq!(run.clean().at("/source/written_for"), "tosca-parser");
    assert_eq!(run.at("/source/dialect"), "tosca_simple_yaml_1_0");
    assert_eq!(run.at("/nodes/line/properties/vendor"), "7");
    assert_eq!(run.at("/nodes/line/capabilities/virtual_linkable/occurrences"), json!([2, 2]));
    assert_eq!(run.at("/nodes/point/requirements/0/capability"), "virtualbinding");
    assert_eq!(run.at("/edges").as_array().unwrap().len(), 1);
}

#[test]
fn tosca_parser_takes_a_data_type_for_a_capability_and_keeps_triggers_as_written() {
    let run = read_as(
        "tosca-parser",
        "\
data_types: {Shape: {properties: {cores: {type: integer}}}, Port: {type: integer}}
node_types: {Unit: {capabilities: {shape: {type: Shape}}, properties: {port: {type: Port}}}}
topology_template:
  node_templates:
    unit: {type: Unit, properties: {port: '80'}, capabilities: {shape: {properties: {cores: 2}}}}
  policies:
    - watch:
        type: tosca.policies.Monitoring
        reservation: {start_actions: [grow]}
        triggers:
          hot: {event_type: {type: load, implementation: meter}, metric: cpu, condition: {threshold: 50}, action: [grow]}
",
    );
    assert_eq!(run.clean().at("/nodes/unit/capabilities/shape/properties/cores"), 2);
    assert_eq!(run.at("/nodes/unit/properties/port"), 80);
    assert_eq!(run.at("/policies/watch/details"), json!({"reservation": {"start_actions": ["grow"]}}));
    assert_eq!(
        run.at("/policies/watch/triggers/hot/details"),
        json!({"event_type": {"type": "load", "implementation": "meter"}, "action": ["grow"], "metric": "cpu"})
    );
}

const IMAGE: &str = "\
node_types: {Web: {properties: {replicas: {type: integer}}}}
topology_template:
  inputs: {image: {type: string}, replicas: {type: string}}
  node_templates:
    web:
      type: Web
      properties: {replicas: {get_input: replicas}}
      artifacts: {image: {type: tosca.artifacts.Deployment.Image.Container.Docker, file: {get_input: image}}}
";

#[test]
fn resolve_follows_the_dialect_that_the_ir_names() {
    let run = read_as("tosca-parser", IMAGE);
    run.check(expect![[r#"
        main.yaml:8:30: warning[type-mismatch]: property `replicas`: expected an integer, but this gives a string
    "#]]);
    assert_eq!(run.at("/nodes/web/artifacts/image/file/$call"), "get_input");
    let resolved = run.resolve(Options::new().input("image", "https://me:word@hub.example/web").input("replicas", "3"));
    assert_eq!(resolved.clean().at("/nodes/web/properties/replicas"), 3);
    assert!(!resolved.at("/nodes/web/artifacts/image/file").as_str().unwrap().contains("word"));
    run.resolve(Options::new().input("replicas", "many")).check(expect![[r#"
        main.yaml:8:30: error[type-mismatch]: property `replicas`: expected an integer, but found a string, `many`
          note: <command line>:1:1: it reads the value that is given here
    "#]]);
}

#[test]
fn a_keyname_that_is_passed_over_warns_and_is_not_read_as_the_one_that_was_meant() {
    let run = read_as(
        "tosca-parser",
        "\
node_types: {Web: {properties: {port: {type: integer, required: false, defualt: 80}}}}
topology_template: {node_templates: {web: {type: Web}}}
",
    );
    assert_eq!(
        run.check(expect![[r#"
        main.yaml:2:72: warning[unknown-keyname]: a property definition has no keyname `defualt`
          help: did you mean `default`?
    "#]])
            .at("/nodes/web/properties"),
        json!({})
    );
}

#[test]
fn a_host_that_is_not_assigned_is_left_to_the_orchestrator() {
    let run = read_as(
        "tosca-parser",
        "\
topology_template:
  node_templates:
    app: {type: SoftwareComponent, interfaces: {Standard: {start: {inputs: {ip: {get_attribute: [HOST, private_address]}}}}}}
",
    );
    assert_eq!(run.clean().at("/nodes/app/interfaces/Standard/operations/start/inputs/ip/args/0"), "HOST");
}

#[test]
fn a_slip_for_a_required_keyname_is_one_error_where_others_are_passed_over() {
    alien("topology_template: {node_templates: {host: {tyep: Compute}}}").check(expect![[r#"
        main.yaml:2:45: error[unknown-keyname]: a node template has no keyname `tyep`
          help: did you mean `type`?
    "#]]);
}

#[test]
fn a_template_that_compiles_without_its_parent_is_told_the_flag() {
    compile(&format!("{V1_0}metadata: {{parents: [base.yaml]}}")).check(expect![[r#"
        main.yaml:2:21: warning[wrong-shape]: metadata must be strings, but `parents` is a list
        main.yaml:2:22: warning[ignored-service]: the template is not laid over `base.yaml`, as this is only metadata
          help: if the file is written for the Infrastructure Manager, give `--dialect im`
    "#]]);
}

#[test]
fn checking_a_folder_finds_a_fault_in_what_a_template_replaces_of_its_parent() {
    let service = |node| format!("topology_template: {{node_templates: {{app: {node}}}}}");
    let (main, base) = (service("{type: Compute}"), service("{type: Compte}"));
    let sandbox = Sandbox::with(&[
        ("main.yaml", &format!("{V1_0}metadata: {{parents: [base.yaml]}}\n{main}")),
        ("base.yaml", &format!("{V1_0}{base}")),
    ]);
    sandbox.run("check main.yaml --dialect im").clean();
    sandbox.run("check . --dialect im --format short").check(
        1,
        expect![[r#"
        base.yaml:2:50: error[unknown-type]: no node type is named `Compte` (did you mean `Compute`?)
        checked 1 entry: 1 error, 0 warnings
    "#]],
    );
}

#[test]
fn mistakes_are_errors_in_a_dialect_too() {
    read_as(
        "tosca-parser",
        "\
node_types: {Web: {requirements: [store: {capability: tosca.capabilities.Endpiont}]}}
topology_template:
  node_templates:
    host: {type: Compute, capabilites: {}}
    app: {type: SoftwareComponent, requirements: [hots: {node: host}], properties: {component_version: new}}
",
    )
    .check(expect![[r#"
        main.yaml:2:55: error[unknown-type]: no capability type is named `tosca.capabilities.Endpiont`
          help: did you mean `tosca.capabilities.Endpoint`?
        main.yaml:5:27: error[unknown-keyname]: a node template has no keyname `capabilites`
          help: did you mean `capabilities`?
        main.yaml:6:51: error[unknown-requirement]: `tosca.nodes.SoftwareComponent` has no requirement `hots`
          help: did you mean `host`?
        main.yaml:6:104: error[type-mismatch]: property `component_version`: `new` is not a version
          help: write `major.minor[.fix[.qualifier[-build]]]`
    "#]]);
}

#[test]
fn a_file_that_fails_for_want_of_a_dialect_is_told_the_flag_once() {
    compile(&format!("{V1_0}{IMAGE}")).check(expect![[r#"
        main.yaml:8:30: error[type-mismatch]: property `replicas`: expected an integer, but this gives a string
          help: if the file is written for tosca-parser, give `--dialect tosca-parser`, which ends one more error
    "#]]);
    compile(&format!(
        "{V1_0}\
topology_template:
  node_templates:
    a: {{type: Compute, type_version: 1.0.0}}
    b: {{type: Compute, type_version: 1.0.0, version: 2.0.0}}
    c: {{type: Compte}}
"
    ))
    .check(expect![[r#"
        main.yaml:4:24: error[unknown-keyname]: a node template has no keyname `type_version`
          help: if the file is written for ONAP, give `--dialect onap`, which ends 2 more errors; if not, its keynames are `type`, `properties`, `attributes`, `requirements`, `capabilities`, `interfaces`, `artifacts`, `directives`, `node_filter`, `copy`, `description`
        main.yaml:6:15: error[unknown-type]: no node type is named `Compte`
          help: did you mean `Compute`?
    "#]]);
}

#[test]
fn a_plain_slip_gets_no_word_of_dialects() {
    compile(&format!("{V1_0}node_types: {{Web: {{properties: {{port: {{type: integer, defualt: 80}}}}}}}}")).check(
        expect![[r#"
            main.yaml:2:55: error[unknown-keyname]: a property definition has no keyname `defualt`
              help: did you mean `default`?
        "#]],
    );
}

#[test]
fn a_language_that_is_not_read_is_named_by_one_error() {
    let files = [
        "tosca_definitions_version: cloudify_dsl_1_3\nnode_templates: {vm: {type: cloudify.nodes.Compute}}",
        "apiVersion: unfurl/v1alpha1\nkind: Ensemble",
        &format!("{V1_0}topology_template:\n  node_templates: {{a: {{type: unfurl.nodes.Generic}}, b: {{typ: X}}}}"),
        "<?xml version='1.0'?>\n<Definitions xmlns='http://docs.oasis-open.org/tosca/ns/2011/12'>\n  a: b: c\n</Definitions>",
        "AWSTemplateFormatVersion: '2010-09-09'",
    ];
    expect![[r#"
        main.yaml:1:28: error[unknown-version]: this is a blueprint for Cloudify
          help: toscac reads only TOSCA's YAML and HOT
        main.yaml:1:13: error[unknown-version]: this is TOSCA with Unfurl's extensions
          help: toscac reads only TOSCA's YAML and HOT
        main.yaml:3:1: error[unknown-version]: this is TOSCA with Unfurl's extensions
          help: toscac reads only TOSCA's YAML and HOT
        main.yaml:1:1: error[unknown-version]: this is TOSCA in XML
          help: toscac reads only TOSCA's YAML and HOT
        main.yaml:1:1: error[unknown-version]: this is a template in CloudFormation's format
          help: toscac reads only TOSCA's YAML and HOT
    "#]]
    .assert_eq(&files.map(|file| compile(file).diagnostics()).concat());
}

#[test]
fn the_flag_and_the_version_must_agree() {
    compile_with(ALIEN, Options::new().dialect("onap")).check(expect![[r#"
        main.yaml:1:28: error[unknown-version]: no version of ONAP is named `alien_dsl_2_0_0`
          help: it is one of `--dialect alien4cloud`
    "#]]);
    compile("tosca_definitions_version: alien_dsl_2_0_1").check(expect![[r#"
        main.yaml:1:28: error[unknown-version]: no version of TOSCA is named `alien_dsl_2_0_1`
          help: did you mean `alien_dsl_2_0_0`?
    "#]]);
    let unknown = toscac::compile("main.yaml", &Options::new().dialect("onpa").files([("main.yaml", V1_0)]));
    assert_eq!(unknown.unwrap_err().to_string(), "no dialect is named `onpa`; did you mean `onap`?");
}

fn add_on(metadata: &str, base_metadata: &str) -> Run {
    let base = format!(
        "{V1_0}metadata: {base_metadata}
topology_template:
  inputs: {{cpus: {{type: integer, default: 2, constraints: [less_than: 4]}}}}
  node_templates:
    host: {{type: Compute, capabilities: {{host: {{properties: {{num_cpus: {{get_input: cpus}}}}}}}}}}
    disk: {{type: BlockStorage, properties: {{size: 0 GB}}}}
    tool: {{type: SoftwareComponent, properties: {{component_version: 1.2.3}}}}
"
    );
    let main = format!(
        "{V1_0}metadata: {metadata}
topology_template:
  inputs: {{cpus: {{type: integer, default: 8}}}}
  node_templates: {{tool: {{type: SoftwareComponent, requirements: [host: host]}}}}
"
    );
    compile_files(&[("main.yaml", &main), ("base.yaml", &base)], Options::new().dialect("im").defaults(true))
}

#[test]
fn an_entry_replaces_the_whole_of_its_parents() {
    let run = add_on("{parents: [base.yaml, other.yaml]}", "{}");
    assert_eq!(run.clean().at("/nodes/host/capabilities/host/properties/num_cpus"), 8);
    assert_eq!(run.at("/nodes/tool/properties"), json!({}));
    assert_eq!(run.at("/order"), json!([["host", "disk"], ["tool"]]));
}

#[test]
fn a_parent_that_is_missing_or_circular_is_one_error() {
    add_on("{parents: [bsae.yaml]}", "{}").check(expect![[r#"
        main.yaml:2:22: error[unreadable-file]: there is no file `bsae.yaml`
          help: did you mean `base.yaml`?
    "#]]);
    add_on("{parents: [base.yaml]}", "{parents: [main.yaml]}").check(expect![[r#"
        base.yaml:2:22: error[recursive-template]: `main.yaml` is laid over itself
          help: name another parent
    "#]]);
}

fn with_archives(imports: &str) -> Run {
    let archive = |version, port| {
        format!(
            "{ALIEN}template_name: shop\nmetadata: {{template_version: {version}}}\n\
             node_types: {{Web: {{properties: {{port: {{type: integer, default: {port}}}}}}}}}"
        )
    };
    let main = format!("{ALIEN}imports: {imports}\ntopology_template: {{node_templates: {{web: {{type: Web}}}}}}");
    let (old, new) = (archive("1.0", 80), archive("1.10", 81));
    compile_files(&[("main.yaml", &main), ("lib/a/t.yml", &old), ("lib/b.yml", &new)], Options::new().include("lib"))
}

#[test]
fn an_archive_is_imported_by_its_name_and_version_and_a_bracketed_file_by_its_name() {
    let port = |imports| with_archives(imports).clean().at("/nodes/web/properties/port");
    assert_eq!(port("['tosca-normative-types:1.0.0-ALIEN20', 'shop:1.0']"), 80);
    assert_eq!(port("'shop:1.10'"), 81);
    assert_eq!(port("[own: <b.yml>]"), 81);
    with_archives("['shop:1.1', 'shpo:1.0', 'tosca-normative-types:1.0.0-ALIEN14', <c.yml>]").check(expect![[r#"
        main.yaml:2:11: error[unreadable-file]: no file has the name `shop` and the version `1.1`
          help: the folders of `-I` have it as `1.0`, `1.10`
        main.yaml:2:23: error[unreadable-file]: no file has the name `shpo` and the version `1.0`
          help: did you mean `shop:1.0`?
        main.yaml:2:35: warning[unreadable-file]: no file has the version `1.0.0-ALIEN14` of `tosca-normative-types`, so the built-in types are taken
          help: write `tosca-normative-types:1.0.0-ALIEN20`, or give its folder with `-I`
        main.yaml:2:74: error[unreadable-file]: there is no file `c.yml`
          help: if it comes with Alien4Cloud or Yorc, name the folder that it lies in with `-I DIR`
    "#]]);
}

const STACK: &str = "\
relationship_types:
  Uses: {derived_from: ConnectsTo, properties: {pool: {type: integer}}, artifacts: [notes: {type: File, file: notes}]}
node_types:
  Store:
    derived_from: SoftwareComponent
    properties: {size: {type: integer, required: 'false', constraints: {valid_values: ['1', '2']}}}
    capabilities: {door: {type: Endpoint, properties: {port: 5432}}}
  App:
    derived_from: SoftwareComponent
    tags: {icon: app.png}
    properties: {component_version: {type: version, constraints: [greater_than: 1.8.0-131-b11]}}
    attributes: {url: {concat: ['http://', {get_attribute: [SELF, ip_address]}]}}
    requirements: {store: {capability: Endpoint, occurrences: [0, unbounded]}}
    artifacts: [war: {type: File}]
    interfaces:
      tosca.interfaces.node.lifecycle.Standard:
        create:
          implementation: run
          dependencies: [war]
          inputs: {SIZE: {get_property: [TARGET, store, size]}, KEY: {get_secret: shop/key}}
      custom: {flush: flush}
topology_template:
  input_artifacts: {package: {type: File}}
  node_templates:
    host: {type: Compute}
    one: {type: Store, properties: {size: '1'}, requirements: [host: host]}
    two: {type: Store, requirements: [host: host]}
    app:
      type: App
      properties: {component_version: 2.0-ga}
      artifacts: {war: {file: {get_input_artifact: package}}}
      requirements:
        - onHost: {type_requirement: host, node: host}
        - first: {type_requirement: store, node: one, relationship: Uses, properties: {pool: '4'}}
        - second:
            type_requirement: store
            node: two
            interfaces: {configure: {add_target: {implementation: join, inputs: {PORT: {get_property: [TARGET, port]}}}}}
  workflows:
    install:
      steps:
        create: {node: app, activity: {call_operation: tosca.interfaces.node.lifecycle.Standard.create}, on-success: join}
        join:
          target: app
          target_relationship: second
          activities: [call_operation: tosca.interfaces.relationship.Configure.add_target]
";

#[test]
fn a_labelled_assignment_has_its_requirements_name_and_gives_the_rest_to_its_relationship() {
    let run = alien(STACK);
    let first = run.clean().at("/nodes/app/requirements/1");
    assert_eq!((&first["name"], &first["details"]["label"]), (&json!("store"), &json!("first")));
    assert_eq!(first["relationship"]["properties"]["pool"], 4);
    assert_eq!(first["relationship"]["artifacts"]["notes"]["file"], "notes");
    assert_eq!(
        run.at("/nodes/app/requirements/2/relationship/interfaces/Configure/operations/add_target/inputs/PORT"),
        5432
    );
    let steps = run.at("/workflows/install/steps");
    assert_eq!(
        (&steps["join"]["target_relationship"], &steps["join"]["requirement_index"]),
        (&json!("store"), &json!(2))
    );
    assert_eq!(steps["create"]["activities"][0]["call_operation"]["interface"], "Standard");
    assert_eq!(steps["create"]["on_success"], json!(["join"]));
}

#[test]
fn lookups_go_to_hosts_and_targets_and_an_input_artifact_is_an_input() {
    let run = alien(STACK);
    assert_eq!(run.at("/nodes/app/attributes/url/args/1/args"), json!(["host", "ip_address"]));
    let create = "/nodes/app/interfaces/Standard/operations/create";
    assert_eq!(run.at(&format!("{create}/inputs/SIZE")), 1);
    assert_eq!(run.at(&format!("{create}/inputs/KEY/$call")), "get_secret");
    assert_eq!(run.at("/types/App/details/tags"), json!({"icon": "app.png"}));
    let resolved = run.resolve(Options::new().input("package", "shop.war"));
    assert_eq!(resolved.clean().at("/nodes/app/artifacts/war/file"), "shop.war");
    assert_eq!(resolved.at("/nodes/app/artifacts/war/type"), "tosca.artifacts.File");
    assert_eq!(resolved.at(&format!("{create}/implementation/dependencies")), json!(["shop.war"]));
}

#[test]
fn a_fruitless_lookup_warns_in_an_operation_and_is_an_error_elsewhere() {
    alien(
        "\
topology_template:
  node_templates:
    host:
      type: Compute
      interfaces:
        Standard: {create: {inputs: {IP: {get_attribute: [SELF, ip_adress]}}}}
        tosca.interfaces.node.lifecycle.Standrad: {start: run}
    disk: {type: BlockStorage, properties: {device: {get_property: [SELF, devise]}}}
    app: {type: SoftwareComponent, properties: {component_version: 1.0 beta}}
  outputs: {ip: {value: {get_attribute: [host, ip]}}}
",
    )
    .check(expect![[r#"
        main.yaml:7:65: warning[unknown-attribute]: `host`, a `tosca.nodes.Compute`, has no attribute `ip_adress`
          help: did you mean `ip_address`?
        main.yaml:8:9: warning[unknown-interface]: no interface named `tosca.interfaces.node.lifecycle.Standrad` is defined here
          help: did you mean `tosca.interfaces.node.lifecycle.Standard`?
        main.yaml:9:5: warning[missing-property]: `tosca.nodes.BlockStorage` requires the property `size`
          help: set `size` under `properties`
        main.yaml:9:75: error[unknown-property]: `disk`, a `tosca.nodes.BlockStorage`, has no property `devise`
          help: did you mean `device`?
        main.yaml:10:68: error[type-mismatch]: property `component_version`: `1.0 beta` is not a version
          help: write `major.minor[.fix[.qualifier[-build]]]`
        main.yaml:11:48: error[unknown-attribute]: `host`, a `tosca.nodes.Compute`, has no attribute `ip`
          help: the choices are `tosca_id`, `tosca_name`, `state`, `ip_address`, `private_address`, `public_ip_address`, `public_address`, `feature` and 5 more
    "#]]);
}

#[test]
fn onap_lets_properties_be_optional_or_unset_and_chooses_a_type_by_its_version() {
    let types = |version, level| {
        format!(
            "tosca_definitions_version: tosca_simple_yaml_1_1_0
policy_types:
  Watch:
    derived_from: tosca.policytypes.Root
    version: {version}
    properties: {{level: {{type: integer, default: {level}}}, note: {{type: string}}, id: {{type: string, required: true}}}}
"
        )
    };
    let main = "\
tosca_definitions_version: tosca_simple_yaml_1_1_0
topology_template:
  policies: {watch: {type: Watch, type_version: 2.0.0, name: watch}}
";
    let files = [("main.yaml", main), ("types/a.yaml", &types("1.0.0", 1)), ("types/b.yaml", &types("2.0.0", 2))];
    let run = compile_files(&files, Options::new().import("types"));
    let policy = run
        .check(expect![[r#"
        main.yaml:3:14: warning[missing-property]: `Watch` requires the property `id`
          help: set `id` under `properties`
          note: types/b.yaml:6:76: it has no default, and no `required: false`
    "#]])
        .at("/policies/watch");
    assert_eq!((&policy["type"], &policy["properties"]), (&json!("Watch"), &json!({"level": 2})));
    assert_eq!(policy["details"], json!({"name": "watch", "type_version": "2.0.0"}));
}

#[test]
fn a_mapping_of_onap_names_a_node_without_its_case_and_punctuation() {
    let run = read_as(
        "onap",
        "\
topology_template:
  inputs: {name: {type: string, label: Name, hidden: false}}
  node_templates: {Web Server-0.1: {type: Compute}}
  substitution_mappings: {node_type: Compute, capabilities: {os: [webserver01, os]}}
",
    );
    assert_eq!(run.clean().at("/substitution_mappings/capabilities/os"), json!(["Web Server-0.1", "os"]));
}

#[test]
fn a_hidden_input_of_onap_is_withheld() {
    let text = format!(
        "{V1_0}\
topology_template:
  inputs: {{password: {{type: string, hidden: true, default: sesame}}}}
  node_templates: {{db: {{type: DBMS, properties: {{root_password: {{get_input: password}}}}}}}}
"
    );
    let run = |reveal| compile_with(&text, Options::new().dialect("onap").defaults(true).reveal(reveal));
    assert!(!run(false).clean().json().contains("sesame"));
    assert_eq!(run(true).at("/sensitive").as_array().unwrap().last().unwrap(), "/nodes/db/properties/root_password");
}

#[test]
fn a_property_that_is_defined_anew_stands_alone_for_tosca_parser() {
    let run = read_as(
        "tosca-parser",
        "\
node_types:
  Base: {properties: {port: {type: integer, default: 80, constraints: [less_than: 100]}}}
  Web: {derived_from: Base, properties: {port: {type: integer, required: false}}}
topology_template: {node_templates: {unset: {type: Web}, high: {type: Web, properties: {port: 8080}}}}
",
    );
    assert_eq!(run.clean().at("/nodes/unset/properties"), json!({}));
    assert_eq!(run.at("/nodes/high/properties/port"), 8080);
}

#[test]
fn a_missing_catalogue_is_one_error_that_names_the_flag_and_hides_no_slip() {
    let body = "\
topology_template:
  node_templates:
    unit: {type: tosca.nodes.nfv.VDU.Tacker}
    mount: {type: tosca.nodes.BlockStorageAttachment}
    host: {type: Compte}
  policies: [grow: {type: tosca.policies.tacker.Scaling}]
";
    compile(&format!("tosca_definitions_version: tosca_simple_profile_for_nfv_1_0_0\n{body}")).check(expect![[r#"
        main.yaml:4:18: error[unknown-type]: no node type is named `tosca.nodes.nfv.VDU.Tacker`
          help: if it comes with Tacker, give `--import DIR` with its folder `tacker/tosca/lib`; 2 more unknown types are not shown
        main.yaml:6:18: error[unknown-type]: no node type is named `Compte`
          help: did you mean `Compute`?
    "#]]);
    compile(&format!("{V1_0}topology_template: {{policies: [a: {{type: onap.policies.Naming}}]}}")).check(expect![[r#"
        main.yaml:2:42: error[unknown-type]: no policy type is named `onap.policies.Naming`
          help: if it comes with ONAP's policy framework, give `--dialect onap --import DIR` with its folder `policytypes`
    "#]]);
}

#[test]
fn a_str_replace_is_left_to_heat() {
    let run = read_as(
        "tosca-parser",
        "\
node_types: {Unit: {properties: {user_data: {type: string}}}}
topology_template:
  inputs: {word: {type: string}}
  node_templates:
    unit: {type: Unit, properties: {user_data: {str_replace: {template: echo $w, params: {$w: {get_input: word}}}}}}
",
    );
    assert_eq!(run.clean().at("/nodes/unit/properties/user_data/$call"), "str_replace");
    assert_eq!(run.at("/nodes/unit/properties/user_data/args/0/template"), "echo $w");
}

#[test]
fn a_requirement_may_have_its_keynames_beside_its_name() {
    let run = alien(
        "\
node_types:
  Store: {derived_from: Root, capabilities: {read: Endpoint, write: Endpoint}}
  Shop:
    derived_from: Root
    requirements:
    - store: tosca.capabilities.Endpoint
      type: ConnectsTo
      capability: write
      occurrences: [0, unbounded]
    - machine: tosca.nodes.Compute
      relationship: HostedOn
      capability: host
topology_template:
  node_templates:
    box: {type: Compute}
    store: {type: Store}
    shop: {type: Shop, requirements: [store: store, store: store, machine: box]}
",
    );
    assert_eq!(run.clean().at("/nodes/shop/requirements/1/capability"), "write");
    assert_eq!(run.at("/nodes/shop/requirements/1/relationship/type"), "tosca.relationships.ConnectsTo");
    assert_eq!(run.at("/nodes/shop/requirements/2/capability"), "host");
    alien("node_types: {Shop: {requirements: [{a: Endpont, ocurrences: [0, 1]}, {b: {capability: Node}, node: Root}, c]}}")
        .check(expect![[r#"
            main.yaml:2:40: error[unknown-type]: no capability type is named `Endpont`
              help: did you mean `Endpoint`?
            main.yaml:2:49: warning[unknown-keyname]: a requirement definition has no keyname `ocurrences`
              help: did you mean `occurrences`?
            main.yaml:2:94: warning[unknown-keyname]: `node` stands beside the requirement, so it is not read
              help: indent it below the requirement's name
            main.yaml:2:107: error[wrong-shape]: each item of `requirements` must be a map, but this is a string
        "#]]);
}

#[test]
fn only_a_step_that_inlines_needs_no_target() {
    let with = |activity: &str| {
        alien(&format!(
            "\
topology_template:
  node_templates: {{box: {{type: Compute}}}}
  workflows:
    boot: {{steps: {{up: {{target: box, activities: [delegate: install]}}}}}}
    all: {{steps: {{first: {{activities: [{activity}]}}}}}}
"
        ))
    };
    assert_eq!(with("inline: boot").clean().at("/workflows/all/steps/first/target"), "");
    let sandbox = Sandbox::with(&[("ir.json", &with("inline: boot").at("").to_string())]);
    assert!(sandbox.run("next ir.json --workflow all").stdout.contains(r#""action":"create""#));
    with("set_state: started").check(expect![[r#"
        main.yaml:6:19: error[missing-keyname]: a step needs `target`
          help: add `target` with a name
    "#]]);
}

#[test]
fn sdc_writes_a_status_in_capitals_and_marks_passwords() {
    let body = "data_types: {Login: {properties: {a: {type: string, status: SUPPORTED, is_password: true}, b: {type: string, status: suported}}}}";
    read_as("onap", body).check(expect![[r#"
        main.yaml:2:118: warning[unknown-keyname]: `suported` is no status
          help: did you mean `supported`?
    "#]]);
}
