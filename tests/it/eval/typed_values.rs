//! Quantities, versions and records, from the source to the IR and through `resolve`.

use expect_test::expect;
use serde_json::json;
use toscac::Options;

use crate::support::{check, compile, compile_with};

const DISK: &str = "\
tosca_definitions_version: tosca_2_0
data_types:
  Size: {derived_from: scalar, data_type: integer, units: {B: 1}, prefixes: {'': 1, k: 1000}}
  Disk:
    properties:
      size: {type: Size, validation: {$greater_than: [$value, 1 kB]}}
      firmware: {type: version, default: '1.10'}
node_types:
  Server: {properties: {disk: {type: Disk}, share: {type: Size}}}
service_template:
  inputs: {size: {type: Size}, users: {type: integer}, needed: {type: version}}
  node_templates:
    server:
      type: Server
      properties:
        disk: {size: {$get_input: size}}
        share: {$quotient: [{$get_input: size}, {$get_input: users}]}
  outputs:
    recent: {value: {$greater_than: [{$get_property: [server, disk, firmware]}, {$get_input: needed}]}}
";

#[test]
fn typed_values_come_out_alike_whenever_their_inputs_are_bound() {
    let inputs = [("size", "2001 B"), ("users", "2"), ("needed", "1.9")];
    let bind = |inputs: &[(&str, &str)]| inputs.iter().fold(Options::new(), |all, (name, it)| all.input(*name, *it));
    for early in 0..=inputs.len() {
        let run = compile_with(DISK, bind(&inputs[..early])).clean().resolve(bind(&inputs[early..]));
        let disk = json!({"size": {"$scalar": 2001, "unit": "B"}, "firmware": "1.10"});
        let properties = json!({"disk": disk, "share": {"$scalar": 1000, "unit": "B"}});
        assert_eq!(run.clean().at("/nodes/server/properties"), properties);
        assert_eq!(run.at("/outputs/recent/value"), true);
    }
}

#[test]
fn a_rule_on_a_field_waits_for_its_input() {
    compile(DISK).clean().resolve(Options::new().input("size", "1 kB")).check(expect![[r#"
        main.yaml:16:15: error[constraint-violated]: property `disk`: `1000 B` must be greater than `1 kB`
          note: main.yaml:6:38: the rule is here
          note: <command line>:1:1: it reads the value that is given here
    "#]]);
}

#[test]
fn the_normative_types_check_their_properties() {
    check(
        "\
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    server:
      type: tosca:Compute
      capabilities:
        host: {properties: {num_cpus: 0, mem_size: 4 gb, disk_size: 4 GX, cpu_frequency: 2 ghz}}
        endpoint: {properties: {ports: {web: {target: 70000, source_range: [0, 80], protocl: tcp}}}}
",
        expect![[r#"
            main.yaml:7:39: error[constraint-violated]: property `num_cpus`: `0` must be at least `1`
            main.yaml:7:69: error[type-mismatch]: property `disk_size`: `4 GX` is not a value of type `scalar-unit.size`
              help: did you mean `GB`?
            main.yaml:7:90: warning[type-mismatch]: property `cpu_frequency`: the unit of `2 ghz` is in the wrong letter case
              help: write `GHz`
            main.yaml:8:55: error[constraint-violated]: property `ports`: `70000` must lie in the range `[1, 65535]`
            main.yaml:8:76: error[constraint-violated]: property `ports`: `[0, 80]` must lie in the range `[1, 65535]`
            main.yaml:8:85: error[unknown-property]: property `ports`: `tosca.datatypes.network.PortSpec` has no property `protocl`
              help: did you mean `protocol`?
        "#]],
    );
}
