//! Feeds arbitrary bytes to each parser, and demands an IR or an error.

use toscac::Options;

use super::files::Files;
use super::runs::{check, check_with_ir, options, resolve};

const ANY_PARAMETER: &str = "
heat_template_version: 2021-04-16
parameters: {a: {type: json}}
outputs: {a: {value: {get_param: a}}}
";

/// Reads `data` as YAML: by Heat's rules as inputs, and by those of TOSCA 2.0 as metadata.
pub fn yaml(data: &[u8]) {
    compile_files(&[("main.yaml", ANY_PARAMETER.as_bytes()), ("inputs.yaml", data)], options().inputs("inputs.yaml"));
    let template = [b"tosca_definitions_version: tosca_2_0\nmetadata:\n ", data].concat();
    compile_files(&[("main.yaml", &template)], options());
}

/// Evaluates `data` as yaql, over data of which a part is unknown.
pub fn yaql(data: &[u8]) {
    let expression = serde_json::Value::from(String::from_utf8_lossy(data));
    let template = format!(
        "heat_template_version: 2021-04-16
parameters: {{open: {{type: json}}}}
outputs:
  result:
    value:
      yaql:
        expression: {expression}
        data: {{n: 3, s: aé b, l: [2, 1.5, null, x], m: {{k: [1], j: true}}, u: {{get_param: open}}, p: [1, {{get_param: open}}]}}
"
    );
    compile_files(&[("main.yaml", template.as_bytes())], options());
}

/// Reads `data` as a value of each type that has a syntax of its own, and compares it with another.
pub fn scalars(data: &[u8]) {
    const TYPES: [(&str, &str); 9] = [
        ("version", "1.2.3.beta-4"),
        ("timestamp", "'2001-12-14T21:59:43.1-05:00'"),
        ("scalar-unit.size", "1 MiB"),
        ("scalar-unit.time", "1 s"),
        ("scalar-unit.frequency", "1 Hz"),
        ("scalar-unit.bitrate", "1 bps"),
        ("integer", "1"),
        ("float", "1.5"),
        ("range", "[1, 2]"),
    ];
    let text = String::from_utf8_lossy(data);
    let mut template = "tosca_definitions_version: tosca_simple_yaml_1_3\ntopology_template:\n  inputs:\n".to_owned();
    let mut options = options();
    for (name, other) in TYPES {
        template += &format!("    {name}: {{type: {name}, constraints: [greater_or_equal: {other}]}}\n");
        options = options.input(name, &*text);
    }
    let pattern = serde_json::Value::from(&*text);
    template += &format!("    text: {{type: string, default: aé 1, constraints: [pattern: {pattern}]}}\n");
    compile_files(&[("main.yaml", template.as_bytes())], options);
}

/// Reads `data` as the `TOSCA.meta` of a CSAR, and as its manifest.
pub fn meta(data: &[u8]) {
    let template = b"tosca_definitions_version: tosca_2_0\n".as_slice();
    let files =
        [("TOSCA-Metadata/TOSCA.meta", data), ("main.mf", data), ("main.yaml", template), ("a b.yaml", template)];
    check(&toscac::compile(".", &options().files(files)).unwrap());
}

/// Resolves `data` as an IR, with its inputs open and with their defaults.
pub fn ir(data: &[u8]) {
    for defaults in [false, true] {
        check_with_ir(&resolve(data, &options().defaults(defaults).reveal(defaults)));
    }
}

/// Compiles `data` as [`Files`].
pub fn compile(data: &[u8]) {
    check_with_ir(&Files::of(&String::from_utf8_lossy(data)).compile(options()));
}

fn compile_files(files: &[(&str, &[u8])], options: Options) {
    check_with_ir(&toscac::compile(files[0].0, &options.files(files.iter().copied())).unwrap());
}
