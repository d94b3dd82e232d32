//! A baseline hides just the faults that it lists, wherever they have moved, and no other file is taken for one.

use toscac::Diagnostic;

use super::files::{Files, Folder};
use super::runs::{has, is_read, parsed, shown};

const NAME: &str = "known.json";

/// Checks `data` as the [`Files`] of a folder. One that is named `known.json` is its earlier baseline.
pub fn baseline(data: &[u8]) -> bool {
    let files = Files::for_a_folder(&String::from_utf8_lossy(data));
    // A template that imports the baseline has other faults once that is written.
    if files.0.iter().any(|(_, text)| text.contains(NAME)) {
        return false;
    }
    let folder = Folder::with(&files);
    let earlier = files.has(NAME).then(|| folder.read(NAME));
    if let Some(Ok(new)) = earlier.as_ref().map(|_| check(&folder, &[])) {
        let all = folder.check(&[]).unwrap_or_default();
        assert!(new.iter().all(|found| all.contains(found)), "a baseline brings faults about:\n{}", shown(&new));
    }
    let Ok(unlisted) = check(&folder, &["--update-baseline"]) else {
        assert!(earlier.is_none_or(|text| text == folder.read(NAME)), "a run with trouble has written the file");
        return false;
    };
    assert!(earlier.is_none_or(|text| text.is_empty() || text.contains('{')), "another kind of file is replaced");
    assert!(unlisted.iter().all(|found| found.code == "limit-exceeded"), "not listed:\n{}", shown(&unlisted));
    if !unlisted.is_empty() {
        return true;
    }

    let (moved, listed) = (Folder::with(&with_lines_moved(&files)), folder.read(NAME));
    // The earlier baseline was so damaged that it passed for a template, and its faults are gone with it.
    if listed.contains(NAME) {
        return false;
    }
    moved.write(NAME, &listed);
    let new = check(&moved, &[]).unwrap_or_else(|trouble| trouble);
    assert!(new.is_empty() || has(&new, "limit-exceeded"), "moved faults are new:\n{}against {listed}", shown(&new));
    let Some(shorter) = without_a_fault(&listed, data.len()) else { return true };
    folder.write(NAME, &shorter);
    let new = check(&folder, &[]).unwrap_or_else(|trouble| trouble);
    assert_eq!(new.len(), 1, "just one fault is new:\n{}against {shorter}", shown(&new));
    is_read(&new)
}

fn check(folder: &Folder, flags: &[&str]) -> Result<Vec<Diagnostic>, Vec<Diagnostic>> {
    folder.check(&[&["--baseline", &folder.path(NAME)], flags].concat())
}

/// A byte-order mark must stay first.
fn with_lines_moved(files: &Files) -> Files {
    let moved = |text: &String| if text.starts_with('\u{feff}') { text.clone() } else { format!("\n\n{text}") };
    Files(files.0.iter().map(|(name, text)| (name.clone(), moved(text))).collect())
}

/// Nothing if it lists none.
fn without_a_fault(baseline: &str, choice: usize) -> Option<String> {
    let mut baseline = parsed(baseline);
    let files = baseline["faults"].as_object_mut().unwrap();
    let index = choice.checked_rem(files.len())?;
    let faults = files.values_mut().nth(index).unwrap().as_array_mut().unwrap();
    faults.remove(choice % faults.len());
    Some(baseline.to_string())
}
