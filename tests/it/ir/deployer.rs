//! What the IR tells a deployer, so that it needs neither Heat's plugins nor TOSCA's notations.

use serde_json::{Value, json};
use toscac::Options;

use crate::support::{Run, compile, compile_files};

const MAPPINGS: &str = include_str!("../../frozen/1/mappings.yaml");

/// The entry of a property in the schema of a HOT type.
pub fn field(run: &Run, type_name: &str, property: &str) -> Value {
    let schema = run.at(&format!("/types/{type_name}/schema"));
    run.at(&format!("/schemas/{schema}/fields/{property}"))
}

/// Those of a property's flags that are set.
pub fn flags(run: &Run, type_name: &str, property: &str) -> Vec<&'static str> {
    let field = field(run, type_name, property);
    ["update_allowed", "immutable"].into_iter().filter(|flag| field[flag] == true).collect()
}

fn hot(resources: &str) -> String {
    format!("heat_template_version: 2021-04-16\nresources: {resources}")
}

#[test]
fn a_resource_whose_properties_are_known_keeps_their_schema_in_its_type() {
    let run = compile(&hot("{trunk: {type: 'OS::Neutron::Trunk', properties: {port: p}}}"));
    assert_eq!(run.clean().at("/nodes/trunk").get("schema"), None);
    let of = |property| flags(&run, "OS::Neutron::Trunk", property);
    assert_eq!([of("name"), of("port")], [["update_allowed"], ["immutable"]]);
    assert_eq!(field(&run, "OS::Neutron::Trunk", "port")["required"], true);
    assert_eq!(run.resolve(Options::new()).json(), run.json());
}

#[test]
fn a_type_that_takes_any_property_has_no_schema() {
    let run = compile(&hot("{nothing: {type: 'OS::Heat::None', properties: {a: 1}}}"));
    assert_eq!(run.clean().at("/types/OS::Heat::None").get("schema"), None);
    assert_eq!(run.resolve(Options::new()).json(), run.json());
}

#[test]
fn a_cloud_says_which_properties_may_be_updated_and_heat_says_the_rest() {
    let main = hot("{queue: {type: 'Acme::Queue'}, net: {type: 'OS::Neutron::Net'}}");
    let types = json!({
        "Acme::Queue": {"properties": {
            "size": {"type": "integer", "update_allowed": true, "immutable": false},
            "region": {"type": "string", "update_allowed": false, "immutable": true},
            "kind": {"type": "string"},
        }},
        "OS::Neutron::Net": {"properties": {
            "name": {"type": "string", "update_allowed": false},
            "shared": {"type": "boolean"},
        }},
    });
    let files = [("main.yaml", main.as_str()), ("types.json", &types.to_string())];
    let run = compile_files(&files, Options::new().resource_types("types.json"));
    let queue = ["size", "region", "kind"].map(|property| flags(run.clean(), "Acme::Queue", property));
    assert_eq!(queue, [vec!["update_allowed"], vec!["immutable"], vec![]]);
    let net = ["name", "shared"].map(|property| flags(&run, "OS::Neutron::Net", property));
    assert_eq!(net, [vec![], vec!["update_allowed"]]);
}

#[test]
fn mappings_of_capabilities_and_requirements_have_one_form() {
    let run = compile(MAPPINGS);
    let mappings = run.clean().at("/substitution_mappings");
    assert_eq!(mappings["capability_targets"], json!({"port": {"node": "web", "capability": "port"}}));
    assert_eq!(
        mappings["requirement_shares"],
        json!([
            {"requirement": "store", "first": 0, "count": 1, "takers": [{"node": "web", "requirement": "store"}]},
            {"requirement": "store", "first": 1, "count": 2, "takers": [{"node": "main"}, {"node": "spare"}]},
            {"requirement": "store", "first": 3, "takers": [{"node": "web", "requirement": "log"}, {"node": "main"}]},
            {"requirement": "log", "first": 0, "takers": [{"node": "spare"}]},
        ])
    );
}

#[test]
fn two_names_are_a_node_and_its_requirement_even_if_a_node_has_the_second() {
    let run = compile(&MAPPINGS.replace("spare", "store"));
    let takers = |index: usize| run.at(&format!("/substitution_mappings/requirement_shares/{index}/takers"));
    assert_eq!(takers(0), json!([{"node": "web", "requirement": "store"}]));
    assert_eq!(takers(1), json!([{"node": "main"}, {"node": "store"}]));
}

#[test]
fn nothing_is_left_after_an_unbounded_share() {
    let run = compile(&MAPPINGS.replace("- log: spare", "- store: spare"));
    assert_eq!(run.at("/substitution_mappings/requirement_shares/3/count"), 0);
}

#[test]
fn the_long_notation_of_1_x_gives_the_same_form() {
    let run = compile(
        "\
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  substitution_mappings:
    node_type: tosca.nodes.Root
    capabilities: {feature: {mapping: [inner, feature]}}
    requirements: {dependency: {mapping: [inner, dependency]}}
  node_templates: {inner: {type: tosca.nodes.Root}}
",
    );
    let mappings = run.clean().at("/substitution_mappings");
    assert_eq!(mappings["capability_targets"], json!({"feature": {"node": "inner", "capability": "feature"}}));
    assert_eq!(mappings["requirement_shares"][0]["takers"], json!([{"node": "inner", "requirement": "dependency"}]));
}

#[test]
fn a_workflows_outputs_are_mapped_as_an_operations_are() {
    assert_eq!(
        compile(MAPPINGS).clean().at("/workflows/probe/mapped_outputs"),
        json!({"address": ["web", "address"], "port": ["web", "port", "number"]})
    );
}
