//! The law: binding inputs at `compile` gives the same values, nodes and edges as binding them at `resolve`, and more
//! knowledge never changes a known value. It is tried on the fuzzer's services, each of which its seed reproduces.

mod faults;

use fastrand::Rng;
use toscac::Options;

use crate::fuzzing::bytes;
use crate::fuzzing::targets::generated::{LENGTH, Language, Service};
use crate::fuzzing::targets::{Choices, law};
use crate::support::{compile, compile_with, schema_faults};

const SEEDS: u64 = 100;

fn holds_for(language: Language) {
    let mut accepted = 0;
    for seed in 0..SEEDS {
        let mut rng = Rng::with_seed(seed);
        let service = Service::generate(language, Choices(&bytes(&mut rng, LENGTH)));
        let irs = law::holds(&service, Choices(&bytes(&mut rng, service.inputs.len())));
        irs.iter().for_each(|ir| assert_eq!(schema_faults(ir), "", "{service}"));
        accepted += u64::from(!irs.is_empty());
    }
    assert!(accepted > SEEDS / 3, "only {accepted} of the generated services compile");
}

#[test]
fn holds_for_tosca_1_3() {
    holds_for(Language::Tosca1);
}

#[test]
fn holds_for_tosca_2_0() {
    holds_for(Language::Tosca2);
}

#[test]
fn holds_for_hot() {
    holds_for(Language::Hot);
}

#[test]
fn a_folded_operand_keeps_its_type_until_resolve() {
    let run = compile(
        "\
tosca_definitions_version: tosca_2_0
data_types:
  Size: {derived_from: scalar, data_type: integer, units: {B: 1}, prefixes: {'': 1, k: 1000}}
node_types:
  Disk: {properties: {size: {type: Size}, firmware: {type: version}}}
service_template:
  inputs: {oldest: {type: string}, most: {type: string}}
  node_templates:
    disk: {type: Disk, properties: {size: 2 kB, firmware: '1.10'}}
  outputs:
    recent: {value: {$greater_than: [{$get_property: [disk, firmware]}, {$get_input: oldest}]}}
    small: {value: {$less_than: [{$get_property: [disk, size]}, {$get_input: most}]}}
",
    );
    let resolved = run.resolve(Options::new().input("oldest", "1.9").input("most", "3 kB"));
    assert_eq!([resolved.at("/outputs/recent/value"), resolved.at("/outputs/small/value")], [true, true]);
}

const COUNTED: &str = "\
tosca_definitions_version: tosca_2_0
data_types:
  Pool: {properties: {name: {type: string}, size: {type: integer, default: 1}}}
node_types:
  Part: {properties: {pool: {type: Pool}}, attributes: {address: {type: string}}}
service_template:
  inputs: {n: {type: integer}, key: {type: string}}
  node_templates:
";

#[test]
fn an_instance_whose_index_is_open_gives_its_edges_at_once() {
    let template = format!(
        "{COUNTED}    db: {{type: Part, count: 2, properties: {{pool: {{name: a}}}}}}
    web: {{type: Part, properties: {{pool: {{name: b, size: {{$length: [[$get_attribute: [db, $get_input: n, address]]]}}}}}}}}
    watch: {{type: Part, properties: {{pool: {{name: c, size: {{$get_property: [web, pool, size]}}}}}}}}
"
    );
    let first = || Options::new().input("n", "0");
    let at_once = compile_with(&template, first()).at("/edges");
    assert_eq!([&at_once[1]["from"], &at_once[1]["to"]], ["watch", "db"]);
    assert_eq!(compile(&template).resolve(first()).at("/edges"), at_once);
}

#[test]
fn a_field_beside_a_secret_folds_though_its_node_s_count_is_open() {
    let template = format!(
        "{COUNTED}    db: {{type: Part, count: {{$get_input: n}}, properties: {{pool: {{name: {{$get_input: key}}}}}}}}
  outputs: {{size: {{value: {{$get_property: [db, 0, pool, size]}}}}}}
"
    );
    let run = compile_with(&template, Options::new().secret("key").input("key", "made-up").reveal(true));
    assert_eq!(run.at("/outputs/size/value"), 1);
    assert_eq!(run.at("/sensitive"), serde_json::json!(["/inputs/key/value", "/nodes/db/properties/pool/name"]));
    assert_eq!(run.resolve(Options::new().reveal(true)).json(), run.json());
}

#[test]
fn a_computed_step_gives_the_edges_of_all_that_it_might_choose_whenever_it_is_known() {
    let template = format!(
        "{COUNTED}    watch: {{type: Part, properties: {{pool: {{name: {{$get_property: [web, pool, $get_input: key]}}}}}}}}
    web: {{type: Part, properties: {{pool: {{name: b, size: {{$length: [$get_attribute: [db, address]]}}}}}}}}
    db: {{type: Part, properties: {{pool: {{name: a}}}}}}
"
    );
    let name = || Options::new().input("key", "name");
    let at_once = compile_with(&template, name()).at("/edges");
    assert_eq!([&at_once[0]["from"], &at_once[0]["to"]], ["watch", "db"]);
    assert_eq!(compile(&template).resolve(name()).at("/edges"), at_once);
}

#[test]
fn a_call_that_is_dropped_and_cannot_fail_needs_no_fact() {
    let template = "\
heat_template_version: wallaby
parameters: {flag: {type: boolean}}
resources: {random: {type: OS::Heat::RandomString}}
outputs:
  o:
    value:
      map_merge: [a: {if: [get_param: flag, str_split: [x, get_attr: [random, value], 1], get_attr: [random, value]]}, a: b]
";
    let run = compile_with(template, Options::new().input("flag", "false"));
    assert_eq!(run.at("/needs/attributes"), serde_json::json!([]));
}

#[test]
fn a_field_may_read_its_sibling_by_a_computed_step() {
    let pool = "{size: {$length: [[1, $get_property: [SELF, pool, $get_input: key]]]}, name: a}";
    let template = format!("{COUNTED}    db: {{type: Part, properties: {{pool: {pool}}}}}\n");
    assert_eq!(compile_with(&template, Options::new().input("key", "name")).at("/nodes/db/properties/pool/size"), 2);
}
