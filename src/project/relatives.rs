//! Narrows down, without compiling any, the entries that may load some files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{Entry, Lookup, search};
use crate::limits::Limits;

/// The listed entries, and the templates that mention the name of one of `files` or of another such template.
///
/// They are searched for in each file's project, or else in the folder that comes with the file.
pub fn relatives<'p>(files: impl Iterator<Item = (&'p Path, Option<&'p Path>)>) -> Vec<Entry> {
    let mut by_folder = BTreeMap::<PathBuf, Vec<PathBuf>>::new();
    for (file, folder) in files {
        let project = Lookup::Nearest.project(file).ok().flatten();
        if let Some(folder) = project.as_ref().map(|project| project.folder.as_path()).or(folder) {
            by_folder.entry(folder.to_owned()).or_default().push(file.to_owned());
        }
    }
    by_folder.into_iter().flat_map(|(folder, files)| relatives_in(&folder, files)).collect()
}

fn relatives_in(folder: &Path, mut pending: Vec<PathBuf>) -> Vec<Entry> {
    let candidates = search(folder, &Lookup::Nearest, &Limits::default()).candidates;
    let (mut found, unlisted): (Vec<_>, Vec<_>) = candidates.into_iter().partition(|entry| entry.is_listed);
    let read = |entry: Entry| Some((std::fs::read_to_string(&entry.path).ok()?, entry));
    let mut others: Vec<_> = unlisted.into_iter().filter_map(read).collect();
    while let Some(path) = pending.pop() {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        for (_, entry) in others.extract_if(.., |(text, _)| text.contains(&*name)) {
            pending.push(entry.path.clone());
            found.push(entry);
        }
    }
    found
}
