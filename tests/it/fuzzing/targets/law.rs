//! The law: binding inputs at `compile` gives the same values, nodes and edges as binding them at `resolve`, and more
//! knowledge never changes a known value.

use std::collections::BTreeSet;

use serde_json::{Map, Value};
use toscac::Outcome;

use super::Choices;
use super::generated::{LANGUAGES, Service, binding};
use super::ir_parts::{difference, meaning};
use super::runs::{errors, is_read, parsed, resolve, shown, written};

/// Tries the law on the service that `data` describes.
pub fn law(data: &[u8]) -> bool {
    let mut choices = Choices(data);
    let (language, stages) = (choices.pick(&LANGUAGES), choices.part(16));
    !holds(&Service::generate(language, choices), stages).is_empty()
}

/// Each input is bound in the one of three runs that `stages` chooses. Gives all IRs, or none if the service has a fault.
pub fn holds(service: &Service, mut stages: Choices) -> Vec<Value> {
    let mut inputs = [Map::new(), Map::new(), Map::new()];
    for (name, value) in &service.inputs {
        inputs[stages.below(3)].insert(name.clone(), value.clone());
    }
    let context = || format!("{service}\nbound as {}", serde_json::json!(inputs));
    let at_once = service.compile(&service.inputs);
    assert!(is_read(at_once.diagnostics()), "{}", context());
    let (mut in_steps, mut texts) = (service.compile(&inputs[0]), Vec::new());
    for later in inputs[1..].iter().map(Some).chain([None]) {
        let Some(ir) = written(&in_steps) else { break };
        in_steps = later.map_or(in_steps, |later| resolve(&ir, &binding(later)));
        texts.push(ir);
    }
    let said = || format!("at once:\n{}in steps:\n{}", shown(at_once.diagnostics()), shown(in_steps.diagnostics()));
    assert_eq!(at_once.ir().is_some(), in_steps.ir().is_some(), "the verdicts differ\n{}{}", said(), context());
    let Some(whole) = written(&at_once) else {
        // Steps end at the first run that fails. One fault may hide another, so the two need share only one.
        let so_far = service.compile(&inputs[..=texts.len()].iter().flat_map(Map::clone).collect());
        let are_alike = !faults(&in_steps).is_disjoint(&faults(&so_far));
        assert!(are_alike, "the faults differ from\n{}{}{}", shown(so_far.diagnostics()), said(), context());
        return Vec::new();
    };
    let irs = Vec::from_iter(texts.iter().chain([&whole]).map(|text| parsed(text)));
    if let Some(place) = difference(&meaning(&irs[3]), &meaning(&irs[2])) {
        panic!("the results differ at {place}\n{}", context());
    }
    for (text, [less, more]) in texts.iter().zip(irs.array_windows()) {
        if let Some(place) = changed_value(less, more) {
            panic!("more knowledge changes {place}\n{}", context());
        }
        let again = resolve(text, &binding(&Map::new()));
        if written(&again).as_ref() != Some(text) {
            let place = written(&again).and_then(|again| difference(less, &parsed(&again))).unwrap_or_default();
            panic!("resolving with nothing new changes the IR {place}\n{}{}", shown(again.diagnostics()), context());
        }
    }
    irs
}

/// The code of each error, and the file that it lies in. Without sources, `resolve` tells its place less exactly.
fn faults(outcome: &Outcome) -> BTreeSet<(&'static str, String)> {
    let errors = errors(outcome.diagnostics());
    errors.map(|error| (error.code, error.place.file.replace("inputs.json", "main.yaml"))).collect()
}

/// A property or an output that is known in the unit `less`, and is another in `more` though its node is still there.
fn changed_value(less: &Value, more: &Value) -> Option<String> {
    let changed_output = entries(&less["outputs"])
        .find(|(name, output)| is_known(output) && output["value"] != more["outputs"][name]["value"]);
    changed_output.map(|(name, _)| format!("outputs/{name}")).or_else(|| {
        entries(&less["nodes"]).find_map(|(name, node)| {
            let later = more["nodes"].get(name)?;
            let mut properties = entries(&node["properties"]).filter(|_| node["properties"].get("$call").is_none());
            let changed = properties.find(|(key, value)| is_known(value) && **value != later["properties"][key]);
            let place =
                changed.map(|(key, _)| key.clone()).or_else(|| changed_value(&node["nested"], &later["nested"]));
            Some(format!("{name}/{}", place?))
        })
    })
}

fn entries(map: &Value) -> impl Iterator<Item = (&String, &Value)> {
    map.as_object().into_iter().flatten()
}

fn is_known(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().all(is_known),
        Value::Object(fields) => !fields.contains_key("$call") && fields.values().all(is_known),
        _ => true,
    }
}
