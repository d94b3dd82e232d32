//! Feeds arbitrary bytes to each parser through the public library, and panics if a promise is broken.
//!
//! The fuzzer in `fuzz/` and the seeded test beside this file share these functions.

use toscac::{Options, Outcome, Source};

/// In the input of [`compile`], starts a further file, whose name is the rest of the line.
pub const NEXT_FILE: &str = "\n#file ";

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
        check_with_ir(&resolve(data, defaults));
    }
}

/// Compiles `data`, in which [`NEXT_FILE`] adds files to `main.yaml`. One named `env.yaml` is the environment.
pub fn compile(data: &[u8]) {
    let text = String::from_utf8_lossy(data);
    let mut parts = text.split(NEXT_FILE);
    let mut files = vec![("main.yaml", parts.next().unwrap_or_default().as_bytes())];
    files.extend(parts.filter_map(|part| part.split_once('\n')).map(|(name, text)| (name, text.as_bytes())));
    let has_environment = files.iter().any(|(name, _)| *name == "env.yaml");
    compile_files(&files, if has_environment { options().environment("env.yaml") } else { options() });
}

/// Limits so low that a runaway costs milliseconds. What still takes seconds has slipped past them.
fn options() -> Options {
    let sizes = ["alias-size", "value-size", "work", "output-size"].map(|name| (name, 1 << 20));
    let counts = [("units", 100), ("group-size", 20), ("yaql-steps", 20_000), ("backtracking", 10_000)];
    sizes.into_iter().chain(counts).fold(Options::new(), |options, (name, value)| options.limit(name, value))
}

fn compile_files(files: &[(&str, &[u8])], options: Options) {
    check_with_ir(&toscac::compile(files[0].0, &options.files(files.iter().copied())).unwrap());
}

fn resolve(ir: &[u8], defaults: bool) -> Outcome {
    toscac::resolve(Source::memory("ir.json", ir), &options().defaults(defaults).reveal(defaults)).unwrap()
}

/// Also holds that an IR which was written can be read again.
fn check_with_ir(outcome: &Outcome) {
    check(outcome);
    if let Some(ir) = outcome.ir() {
        let again = resolve(ir.to_json().as_bytes(), true);
        check(&again);
        assert!(again.diagnostics().iter().all(|found| found.code != "bad-ir"), "{:?}", again.diagnostics());
    }
}

/// There is an IR or an error, and nothing that is reported would upset a terminal.
fn check(outcome: &Outcome) {
    let failed = outcome.diagnostics().iter().any(|found| found.severity == toscac::Severity::Error);
    assert_ne!(outcome.ir().is_some(), failed, "{:?}", outcome.diagnostics());
    for found in outcome.diagnostics() {
        let shown = format!("{found:#}");
        assert!(found.code != "internal-error" && !shown.contains(['\x1b', '\r', '\0']), "{shown:?}");
    }
}
