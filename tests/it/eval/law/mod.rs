//! The law: binding inputs at `compile` gives the same values, nodes and edges as binding them at `resolve`, and more
//! knowledge never changes a known value. It is tried on generated services, each of which its seed reproduces.

mod faults;
mod hot;
mod tosca;

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::{Map, Value, json};
use toscac::{Options, Severity, Source};

use crate::support::{Run, compile, compile_files};

const SEEDS: u64 = 100;
/// What says how a value was found, not what it is.
const BOOKKEEPING: &[&str] =
    &["at", "check", "schema", "schemas", "source", "types", "assertions", "dropped", "conditions"];

/// Files, of which the first is the entry, and a value for each of its inputs.
struct Service {
    files: Vec<(&'static str, Value)>,
    inputs: Map<String, Value>,
}

impl Service {
    fn compile(&self, inputs: &Map<String, Value>) -> Run {
        let texts: Vec<_> = self.files.iter().map(|(name, content)| (*name, content.to_string())).collect();
        compile_files(&texts.iter().map(|(name, text)| (*name, text.as_str())).collect::<Vec<_>>(), binding(inputs))
    }
}

fn binding(inputs: &Map<String, Value>) -> Options {
    Options::new().inputs(Source::memory("inputs.json", json!(inputs).to_string()))
}

fn pick<T: Clone>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())].clone()
}

fn meaning(ir: &Value) -> Value {
    match ir {
        Value::Array(items) => items.iter().map(meaning).collect(),
        Value::Object(fields) => {
            let kept = fields.iter().filter(|(key, _)| !BOOKKEEPING.contains(&key.as_str()));
            kept.map(|(key, value)| (key.clone(), meaning(value))).collect()
        }
        _ => ir.clone(),
    }
}

/// The path to the first place where two documents differ.
fn difference(a: &Value, b: &Value) -> Option<String> {
    match (a, b) {
        (Value::Object(x), Value::Object(y)) if x.keys().eq(y.keys()) => {
            x.iter().find_map(|(key, value)| Some(format!("/{key}{}", difference(value, &y[key])?)))
        }
        _ => (a != b).then(|| format!(": {a}\nagainst {b}")),
    }
}

fn is_known(value: &Value) -> bool {
    !value.to_string().contains("\"$call\"")
}

/// Every property and output that is known in `less` is the same in `more`, if it is still there.
fn assert_only_grows(less: &Value, more: &Value, context: &str) {
    let entries = |value: &Value| value.as_object().cloned().unwrap_or_default();
    for (name, output) in entries(&less["outputs"]) {
        if is_known(&output) {
            assert_eq!(output["value"], more["outputs"][&name]["value"], "output {name} changed in {context}");
        }
    }
    for (name, node) in entries(&less["nodes"]).iter().filter(|(name, _)| more["nodes"].get(name).is_some()) {
        for (property, value) in
            entries(&node["properties"]).iter().filter(|_| node["properties"].get("$call").is_none())
        {
            if is_known(value) {
                assert_eq!(
                    *value, more["nodes"][name]["properties"][property],
                    "{name}.{property} changed in {context}"
                );
            }
        }
        assert_only_grows(&node["nested"], &more["nodes"][name]["nested"], context);
    }
}

/// The code of each error, and the file that it lies in. Without sources, `resolve` tells its place less exactly.
fn faults(run: &Run) -> BTreeSet<(&'static str, String)> {
    let errors = run.0.diagnostics().iter().filter(|found| found.severity == Severity::Error);
    errors.map(|error| (error.code, error.place.file.replace("inputs.json", "main.yaml"))).collect()
}

fn holds_for(generate: impl Fn(&mut Rng) -> Service) {
    let mut accepted = 0;
    for seed in 0..SEEDS {
        let mut rng = Rng::with_seed(seed);
        let service = generate(&mut rng);
        let context = format!("seed {seed}: {}", service.files[0].1);
        let mut stages = [Map::new(), Map::new(), Map::new()];
        for (name, value) in &service.inputs {
            stages[rng.usize(..3)].insert(name.clone(), value.clone());
        }
        let at_once = service.compile(&service.inputs);
        let mut runs = vec![service.compile(&stages[0])];
        for inputs in &stages[1..] {
            let next = runs.last().filter(|run| run.0.ir().is_some()).map(|run| run.resolve(binding(inputs)));
            runs.extend(next);
        }
        let in_steps = &runs[runs.len() - 1];
        let said = format!("at once:\n{}in steps:\n{}{context}", at_once.diagnostics(), in_steps.diagnostics());
        assert_eq!(at_once.0.ir().is_some(), in_steps.0.ir().is_some(), "the verdicts differ\n{said}");
        if at_once.0.ir().is_none() {
            // Steps end at the first run that fails, so they may find fewer.
            let (all, first) = (faults(&at_once), faults(in_steps));
            assert!(first.is_subset(&all), "the faults differ\n{said}");
            continue;
        }
        accepted += 1;
        let whole = at_once.ir();
        if let Some(place) = difference(&meaning(&whole), &meaning(&in_steps.ir())) {
            panic!("the results differ at {place}\n{context}");
        }
        for (stage, run) in runs.iter().enumerate() {
            let ir = run.ir();
            assert_only_grows(&ir, &runs.get(stage + 1).unwrap_or(&at_once).ir(), &context);
            if let Some(place) = difference(&ir, &run.resolve(Options::new()).ir()) {
                panic!("resolving with nothing new changes {place}\n{context}");
            }
        }
    }
    assert!(accepted > SEEDS / 3, "only {accepted} of the generated services compile");
}

#[test]
fn holds_for_tosca_1_3() {
    holds_for(|rng| tosca::service(rng, false));
}

#[test]
fn holds_for_tosca_2_0() {
    holds_for(|rng| tosca::service(rng, true));
}

#[test]
fn holds_for_hot() {
    holds_for(hot::service);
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
