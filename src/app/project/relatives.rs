//! Narrows down, without compiling any, the entries that may load some files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::environments::companions;
use super::{Entry, Lookup, search};
use crate::base::limits::Limits;
use crate::front::tosca::declared_profile;
use crate::session::Tree;

#[derive(Default)]
pub struct Relatives {
    pub entries: Vec<Entry>,
    /// Of each folder that was searched.
    pub trees: Vec<(PathBuf, Tree)>,
}

/// The listed entries, and the templates that mention the name or the profile of one of `files`, or of another such one.
/// The template that an environment is named after counts as mentioning it.
///
/// They are searched for in each file's project, or else in the folder that comes with the file.
pub fn relatives<'p>(files: impl Iterator<Item = (&'p Path, Option<&'p Path>)>) -> Relatives {
    let mut by_folder = BTreeMap::<PathBuf, Vec<PathBuf>>::new();
    for (file, folder) in files {
        let project = Lookup::Nearest.project(file).ok().flatten();
        if let Some(folder) = project.as_ref().map(|project| project.folder.as_path()).or(folder) {
            by_folder.entry(folder.to_owned()).or_default().push(file.to_owned());
        }
    }
    let mut relatives = Relatives::default();
    for (folder, files) in by_folder {
        let found = search(&folder, &Lookup::Nearest, &Limits::default());
        relatives.entries.extend(relatives_among(found.candidates, files));
        relatives.trees.push((folder, found.tree));
    }
    relatives
}

fn relatives_among(candidates: Vec<Entry>, files: Vec<PathBuf>) -> Vec<Entry> {
    let (mut found, unlisted): (Vec<_>, Vec<_>) = candidates.into_iter().partition(|entry| entry.is_listed);
    let mut others: Vec<_> = unlisted.into_iter().map(|entry| (text_of(&entry.path), entry)).collect();
    let mut pending = Vec::from_iter(files.into_iter().map(|path| (text_of(&path), path)));
    while let Some((own, path)) = pending.pop() {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let profile = declared_profile(&own, &Limits::default());
        let mentions = |text: &str| text.contains(&*name) || profile.as_ref().is_some_and(|it| text.contains(&**it));
        let is_named_after = |entry: &Entry| name.contains("env") && companions(&entry.path).any(|it| it == path);
        for (text, entry) in others.extract_if(.., |(text, entry)| mentions(text) || is_named_after(entry)) {
            pending.push((text, entry.path.clone()));
            found.push(entry);
        }
    }
    found
}

/// Empty for a file that does not open, and for a package, which loads no file beside it.
fn text_of(path: &Path) -> String {
    let bytes = std::fs::read(path).unwrap_or_default();
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    if is_malformed { String::new() } else { text.into_owned() }
}
