//! Each kind of file, as people really save it, gives the same result as a clean one or a message that names the cause.

use expect_test::expect;
use toscac::{Options, Source};

use crate::sandbox::Sandbox;
use crate::support::{Run, compile, compile_with};

const HOT: &str = "heat_template_version: 2021-04-16
parameters:
  name: {type: string, default: \"Zoë\"}
resources:
  key: {type: OS::Heat::None}
outputs:
  o: {value: [{get_param: name}, {get_resource: key}]}
";
const TOSCA: &str = "tosca_definitions_version: tosca_2_0\nmetadata:\n  name: \"Zoë\"\n";

/// A clean file, and the run that reads it.
type Kind = (&'static str, fn(&[u8]) -> Run);

const KINDS: [Kind; 6] = [
    (HOT, |bytes| entry("main.yaml", Options::new().files([("main.yaml", bytes)]))),
    (TOSCA, |bytes| entry("main.yaml", Options::new().files([("main.yaml", bytes)]))),
    ("parameters:\n  name: \"Zoë 東京\"\n", |bytes| {
        hot(Options::new().environment(Source::memory("env.yaml", bytes)))
    }),
    ("name:\n  \"Zoë 東京\"\n", |bytes| hot(Options::new().inputs(Source::memory("inputs.yaml", bytes)))),
    ("nodes:\n  key: {id: \"Zoë\"}\n", |bytes| {
        compile(HOT).resolve(Options::new().state(Source::memory("s.yaml", bytes)))
    }),
    ("CSAR-Version: 2.0\nEntry-Definitions: \"Zoë/a.yaml\"\n", |bytes| {
        entry(".", Options::new().files([("TOSCA.meta", bytes), ("Zoë/a.yaml", TOSCA.as_bytes())]))
    }),
];

fn entry(name: &str, options: Options) -> Run {
    Run(toscac::compile(name, &options).unwrap())
}

fn hot(options: Options) -> Run {
    entry("main.yaml", options.files([("main.yaml", HOT)]))
}

#[test]
fn encodings_line_breaks_and_markers_change_nothing() {
    let ways: [fn(&str) -> Vec<u8>; 7] = [
        |text| format!("\u{feff}{text}").into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        |text| text.trim_end().into(),
        |text| format!("---\n{text}...\n").into(),
    ];
    for (clean, read) in KINDS {
        for (index, way) in ways.iter().enumerate() {
            // The marker `---` moves every position down by a line.
            let reference = if index == ways.len() - 1 { format!("\n{clean}") } else { clean.to_owned() };
            assert_eq!(read(&way(clean)).clean().json(), read(reference.as_bytes()).json(), "way {index} of {clean}");
        }
    }
}

#[track_caller]
fn names(cause: &str, kinds: &[Kind], spoil: fn(&str) -> Vec<u8>) {
    for (clean, read) in kinds {
        let reported = read(&spoil(clean)).diagnostics();
        assert!(reported.contains(cause), "{clean}gave:\n{reported}");
    }
}

#[test]
fn what_a_paste_or_an_old_editor_brings_is_named() {
    // `TOSCA.meta` has no indentation that could be spoilt.
    let yaml = &KINDS[..5];
    names("a tab is used as indentation", yaml, |text| text.replace("\n  ", "\n\t").into());
    names("a no-break space", yaml, |text| text.replace("\n  ", "\n\u{a0}\u{a0}").into());
    names("a Markdown fence", yaml, |text| format!("```yaml\n{text}```\n").into());
    names("curly quotes", &KINDS, |text| text.replacen('"', "“", 1).replacen('"', "”", 1).into());
    names("is not UTF-8", &KINDS, |text| text.chars().map(|letter| u8::try_from(letter).unwrap_or(b'?')).collect());
}

#[test]
fn a_comment_in_json_is_named() {
    names("`//` starts no comment", &KINDS[4..5], |_| "{\n  \"nodes\": {},\n  // by hand: none\n  \"x\": 1\n}".into());
}

#[test]
fn a_paste_in_a_project_file_is_named() {
    for (setting, cause) in [("secrets = [“a”]", "curly quotes"), ("strict =\u{a0}true", "no-break space")] {
        let ran = Sandbox::with(&[("toscac.toml", setting), ("main.yaml", TOSCA)]).run("check main.yaml");
        assert!(ran.stderr.contains(cause), "{}", ran.stderr);
    }
}

#[test]
fn an_empty_state_is_named() {
    names("the state is empty", &KINDS[4..5], |_| Vec::new());
}

#[test]
fn an_empty_value_is_null_only_for_an_input_that_may_be() {
    let template = "\
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  inputs: {port: {type: integer}, name: {type: string}, note: {type: string, required: false}, any: {}}
";
    let options = Options::new().inputs(Source::memory("inputs.yaml", "name:\nnote:\nany:\n")).input("port", "");
    compile_with(template, options).check(expect![[r#"
        inputs.yaml:1:1: error[missing-input]: input `name` is required, but the value that it is given is empty
          help: give it a value, or leave it out
        <command line>:1:1: error[missing-input]: input `port` is required, but the value that it is given is empty
          help: give it a value, or leave it out
    "#]]);
}
