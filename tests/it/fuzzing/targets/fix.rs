//! `check --fix` keeps the meaning and the lines of each file, and does nothing the second time.

use std::collections::BTreeSet;

use serde_json::Value;
use toscac::Outcome;

use super::files::{Files, Folder};
use super::ir_parts::{difference_but_for, without};
use super::runs::{errors, is_read, options, parsed, written};

/// Mends `data` as the [`Files`] of a folder.
pub fn fix(data: &[u8]) -> bool {
    let old = Files::for_a_folder(&String::from_utf8_lossy(data));
    let folder = Folder::with(&old);
    let on_disk = || Files(old.0.iter().map(|(name, _)| (name.clone(), folder.read(name))).collect());
    let Ok(left) = folder.check(&["--fix"]) else { return false };
    let new = on_disk();
    if new != old {
        assert_eq!(folder.check(&["--fix"]).as_ref(), Ok(&left), "a second run reports something else");
        assert_eq!(on_disk(), new, "a second run mends more");
        check_meaning(&old, &new);
    }
    is_read(&left)
}

fn check_meaning(old: &Files, new: &Files) {
    let lines = |files: &Files| Vec::from_iter(files.0.iter().map(|(_, text)| text.matches(['\r', '\n']).count()));
    assert_eq!(lines(old), lines(new), "the number of lines has changed");
    let (before, after) = (old.compile(options()), new.compile(options()));
    let (earlier, later) = (faults(&before), faults(&after));
    assert!(later.is_subset(&earlier), "there are new errors: {:?}", later.difference(&earlier));
    if let Some((before, after)) = written(&before).zip(written(&after)) {
        // A mended file may be an artifact too.
        let [before, after] = [before, after].map(|ir| without(&parsed(&ir), &["at", "sha256"]));
        if let Some(place) = difference_but_for(&before, &after, &former_names(&before)) {
            panic!("the IR has changed at {place}");
        }
    }
}

fn faults(outcome: &Outcome) -> BTreeSet<(&str, &str, u32)> {
    errors(outcome.diagnostics()).map(|error| (error.code, error.place.file.as_str(), error.place.line)).collect()
}

/// Of the properties of Heat's types, each with its present name.
fn former_names(ir: &Value) -> Vec<(&str, &str)> {
    let schemas = ir["schemas"].as_array().into_iter().flatten();
    let fields = schemas.filter_map(|schema| schema["fields"].as_object()).flatten();
    fields.filter_map(|(name, field)| Some((field["formerly"].as_str()?, name.as_str()))).collect()
}
