//! Reading an earlier IR fills in the fields that can be worked out.

use serde_json::{Value, json};
use toscac::Options;

use super::deployer::{field, flags};
use crate::support::{Run, compile, resolve};

const HOT: &str = include_str!("../../frozen/1/hot.json");
const MAPPINGS: &str = include_str!("../../frozen/1/mappings.json");

fn resolve_edited(ir: &str, edit: impl FnOnce(&mut Value)) -> Run {
    let mut ir = serde_json::from_str(ir).unwrap();
    edit(&mut ir);
    resolve(&ir.to_string(), Options::new())
}

#[test]
fn heats_own_types_get_their_schemas() {
    let run = resolve(HOT, Options::new());
    // This IR had no schema for the network, whose properties are known.
    assert_eq!(flags(run.clean(), "OS::Neutron::Net", "name"), ["update_allowed"]);
    assert_eq!(field(&run, "OS::Neutron::Net", "shared")["default"], false);
    assert_eq!(run.at("/types/OS::Nova::Server/schema"), run.at("/nodes/server/schema"));
    assert_eq!(["flavor", "key_name"].map(|name| flags(&run, "OS::Nova::Server", name).len()), [1, 0]);
    assert_eq!(run.resolve(Options::new()).json(), run.json());
}

#[test]
fn a_type_that_a_cloud_has_extended_gets_no_schema_that_would_refuse_its_resources() {
    let run = resolve_edited(HOT, |ir| ir["nodes"]["net"]["properties"]["colour"] = json!("red"));
    assert_eq!(run.clean().at("/types/OS::Neutron::Net").get("schema"), None);
}

#[test]
fn mappings_outputs_and_conditions_come_out_as_from_their_source() {
    let compiled = compile(include_str!("../../frozen/1/mappings.yaml"));
    let migrated = resolve(MAPPINGS, Options::new());
    for pointer in ["/substitution_mappings", "/workflows"] {
        assert_eq!(migrated.clean().at(pointer), compiled.at(pointer));
    }
}

#[test]
fn a_nested_service_is_migrated_too() {
    let run = resolve_edited(include_str!("../../frozen/1/tosca.json"), |ir| {
        ir["nodes"]["db"]["nested"]["substitution_mappings"]["capabilities"] =
            json!({"feature": ["engine", "feature"]});
    });
    assert_eq!(run.clean().at("/nodes/db/nested/substitution_mappings/capability_targets/feature/node"), "engine");
}
