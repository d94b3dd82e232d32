//! Values of TOSCA's types.

use expect_test::expect;
use serde_json::json;
use toscac::{Options, Source};

use crate::support::{check, compile, compile_with};
use crate::tosca::{v1, v2};

const DISKS: &str = "\
data_types:
  Disk: {properties: {label: {type: string}}}
  SizedDisk: {derived_from: Disk, properties: {size: {type: scalar-unit.size}}}
node_types:
  Store: {properties: {disks: {type: list, entry_schema: Disk}}}
topology_template:
  inputs: {disk: {type: SizedDisk}}
";

#[test]
fn null_is_no_value_for_a_required_property() {
    let text = v1("\
node_types:
  Relay: {properties: {upstream: {type: string}, spare: {type: string, required: false}}}
topology_template:
  inputs: {host: {type: string, required: false}}
  node_templates:
    relay: {type: Relay, properties: {upstream: {get_input: host}, spare: {get_input: host}}}
");
    let unset = || Options::new().inputs(Source::memory("inputs.yaml", "host: null"));
    let early = compile_with(&text, unset());
    early.check(expect![[r#"
        main.yaml:7:49: error[type-mismatch]: property `upstream`: a value is required, but this gives null
          help: set what it reads, or declare the property with `required: false`
          note: inputs.yaml:1:7: it reads the value that is given here
    "#]]);
    let late = compile(&text).clean().resolve(unset());
    assert_eq!(late.diagnostics(), early.diagnostics());
}

#[test]
fn null_is_no_value_for_a_required_field() {
    check(
        &v1("\
data_types:
  Socket: {properties: {host: {type: string}, port: {type: integer, default: 80}}}
node_types:
  Relay: {properties: {name: {type: string, required: false}, upstream: {type: Socket}}}
topology_template:
  node_templates:
    relay: {type: Relay, properties: {upstream: {host: {get_property: [SELF, name]}, port: null}}}
"),
        expect![[r#"
            main.yaml:8:56: error[type-mismatch]: property `upstream` of `relay`: the property `host` is required, so it cannot be null
              help: give it a value
            main.yaml:8:92: warning[type-mismatch]: property `upstream` of `relay`: the property `port` is required, so it cannot be null
              help: give it a value
        "#]],
    );
}

#[test]
fn a_value_of_a_derived_type_fits_the_parent_and_keeps_its_fields() {
    let text = v1(&format!(
        "{DISKS}  node_templates: {{store: {{type: Store, properties: {{disks: [get_input: disk]}}}}}}
  outputs: {{all: {{value: {{get_property: [store, disks]}}}}}}"
    ));
    let given = || Options::new().input("disk", "{label: logs, size: 2 kB}");
    let early = compile_with(&text, given());
    for run in [&compile(&text).clean().resolve(given()), &early.resolve(Options::new()), &early] {
        let disks = json!([{"label": "logs", "size": {"$scalar": 2000, "unit": "B"}}]);
        assert_eq!(run.clean().at("/outputs/all/value"), disks);
    }
}

#[test]
fn a_literal_has_only_the_fields_of_its_declared_type() {
    let nodes = "  node_templates: {store: {type: Store, properties: {disks: [{label: logs, size: 2 kB}]}}}";
    check(
        &v1(&format!("{DISKS}{nodes}")),
        expect![[r#"
        main.yaml:9:76: error[unknown-property]: `Disk` has no property `size`
          help: `SizedDisk` has it: declare that type here
    "#]],
    );
}

#[test]
fn scalar_types_differ_though_their_units_are_named_alike() {
    let text = v2("\
data_types:
  Span: {derived_from: scalar, units: {m: 1}}
  Distance: {derived_from: Span, units: {km: 1000}}
  Delay: {derived_from: scalar, units: {m: 1, h: 60}}
service_template:
  inputs: {far: {type: Distance, default: 1 km}, near: {type: Span, default: 5 m}, late: {type: Delay, default: 1 h}}
  node_templates: {}
  outputs:
    derived: {type: Span, value: {$sum: [{$get_input: far}, {$get_input: near}]}}
    assigned: {type: Span, value: {$get_input: late}}
    added: {value: {$sum: [{$get_input: near}, {$get_input: late}]}}
    compared: {value: {$less_than: [{$get_input: near}, {$get_input: late}]}}
");
    compile(&text).check(expect![[r#"
        main.yaml:11:35: error[type-mismatch]: output `assigned`: expected a number with a unit (type `Span`), but this gives a number with a unit (type `Delay`)
          help: `Delay` never fits `Span`
    "#]]);
    compile_with(&text, Options::new().defaults(true)).check(expect![[r#"
        main.yaml:11:35: error[type-mismatch]: output `assigned`: expected a number with a unit (type `Span`), but found a value of type `Delay`, `60 m`
          help: the units are `m`
        main.yaml:12:48: error[bad-argument]: `sum` needs an amount of `m` here, but found a value of type `Delay`, `60 m`
        main.yaml:13:57: error[bad-argument]: cannot compare a value of type `Span`, `5 m` with a value of type `Delay`, `60 m`
          help: the units are `m`
    "#]]);
}

#[test]
fn a_quantity_keeps_its_digits_and_gains_none() {
    for (value, seconds) in [
        ("1234567890.1234567 s", json!(1234567890.1234567)),
        ("1234567890123.456 ms", json!(1234567890.123456)),
        ("1.1 ks", json!(1100)),
        ("{$sum: [0.1 s, 200 ms]}", json!(0.3)),
        ("{$difference: [1234567890.123456 s, 1234567890 s]}", json!(0.123456)),
        ("{$quotient: [0.3 s, 3]}", json!(0.1)),
        ("{$remainder: [7.1 s, 2]}", json!(1.1)),
    ] {
        let run = compile(&v2(&format!(
            "data_types: {{Time: {{derived_from: scalar, units: {{s: 1, ms: 0.001, ks: 1000}}}}}}
service_template: {{node_templates: {{}}, outputs: {{time: {{type: Time, value: {value}}}}}}}"
        )));
        assert_eq!(run.clean().at("/outputs/time/value/$scalar"), seconds, "{value}");
    }
}

#[test]
fn advice_on_a_unit_keeps_the_size() {
    check(
        &v1("\
topology_template:
  outputs:
    cut: {type: scalar-unit.size, value: 8 M}
    long: {type: scalar-unit.size, value: 8 TBs}
    other: {type: scalar-unit.size, value: 8 P}
"),
        expect![[r#"
            main.yaml:4:42: error[type-mismatch]: output `cut`: `8 M` is not a value of type `scalar-unit.size`
              help: did you mean `MB` or `MiB`?
            main.yaml:5:43: error[type-mismatch]: output `long`: `8 TBs` is not a value of type `scalar-unit.size`
              help: did you mean `TB`?
            main.yaml:6:44: error[type-mismatch]: output `other`: `8 P` is not a value of type `scalar-unit.size`
              help: the units are `B`, `kB`, `KiB`, `MB`, `MiB`, `GB`, `GiB`, `TB`, `TiB`
        "#]],
    );
}

#[test]
fn the_version_zero_takes_no_qualifier() {
    check(
        &v1("topology_template: {outputs: {release: {type: version, value: 0.0.0.rc-1}}}"),
        expect![[r#"
        main.yaml:2:63: warning[type-mismatch]: output `release`: `0.0.0.rc-1` is not a version
          help: zero stands for no version, so it takes no qualifier
    "#]],
    );
}

#[test]
fn a_string_beside_a_version_stays_a_string_in_the_ir() {
    let text = v2("\
service_template:
  inputs: {known: {type: version}, asked: {type: string}}
  node_templates: {}
  outputs:
    listed: {value: {$valid_values: [{$get_input: asked}, [{$get_input: known}, '2.0']]}}
    keyed: {value: {$equal: [{at: {$get_input: asked}}, {at: {$get_input: known}}]}}
");
    for (asked, truth) in [("2.0.0", false), ("1.0.0", true)] {
        let early = compile_with(&text, Options::new().input("known", "1.0").input("asked", asked));
        let late =
            compile_with(&text, Options::new().input("known", "1.0")).resolve(Options::new().input("asked", asked));
        for run in [early, late] {
            assert_eq!([run.at("/outputs/listed/value"), run.at("/outputs/keyed/value")], [truth; 2], "{asked}");
        }
    }
}

#[test]
fn a_version_is_a_string_in_a_list_without_an_entry_schema() {
    let text = v2("\
node_types: {Shelf: {properties: {items: {type: list}}}}
service_template:
  inputs: {known: {type: version}, asked: {type: string}}
  node_templates: {shelf: {type: Shelf, properties: {items: [{$get_input: known}, {$get_input: asked}]}}}
  outputs: {count: {value: {$length: [{$union: [{$get_property: [shelf, items]}]}]}}}
");
    let early = compile_with(&text, Options::new().input("known", "1.0").input("asked", "1.0.0"));
    let late =
        compile_with(&text, Options::new().input("known", "1.0")).resolve(Options::new().input("asked", "1.0.0"));
    assert_eq!([early.at("/outputs/count/value"), late.at("/outputs/count/value")], [2, 2]);
}

#[test]
fn integers_beyond_64_bits_are_compared_and_computed_exactly() {
    for (value, expected) in [
        ("{$sum: [{$get_input: serial}, 1]}", "100000000000000000002"),
        ("{$product: [9223372036854775807, 2]}", "18446744073709551614"),
        ("{$difference: [{$get_input: serial}, {$get_input: base}]}", "1"),
        ("{$remainder: [{$get_input: serial}, 7]}", "3"),
        ("{$floor: [{$get_input: serial}]}", "100000000000000000001"),
        ("{$greater_than: [{$get_input: serial}, {$get_input: base}]}", "true"),
        ("{$equal: [9007199254740993, 9007199254740992.0]}", "false"),
    ] {
        let text = v2(&format!(
            "service_template:
  inputs:
    base: {{type: integer, default: {{$product: [10000000000, 10000000000]}}}}
    serial: {{type: integer, default: {{$sum: [{{$get_input: base}}, 1]}}}}
  node_templates: {{}}
  outputs: {{computed: {{value: [{value}]}}}}"
        ));
        let defaults = || Options::new().defaults(true);
        for run in [compile_with(&text, defaults()), compile(&text).resolve(defaults())] {
            let packed: String = run.clean().json().split_whitespace().collect();
            assert!(packed.contains(&format!(r#""computed":{{"value":[{expected}]"#)), "{value}: {packed}");
        }
    }
}

#[test]
fn a_property_that_a_capability_s_definition_adds_keeps_its_type_beside_its_default() {
    let run = compile(
        "tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  N:
    derived_from: tosca.nodes.Root
    capabilities: {c: {type: tosca.capabilities.Root, properties: {extra: {type: string, default: e}}}}
topology_template:
  node_templates: {a: {type: N}}
  outputs: {o: {value: {get_attribute: [a, c, extra]}}}",
    );
    assert_eq!(run.at("/outputs/o/value/type"), "string");
}
