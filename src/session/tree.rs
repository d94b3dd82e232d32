//! What a run may know of the tree of files around its entry, though nothing leads from the entry to them.

use std::cmp::Reverse;
use std::path::Path;

use rustc_hash::FxHashSet;

use crate::base::sort;
use crate::base::value::Text;

#[derive(Default)]
pub struct Tree {
    /// Each key of an environment's `resource_registry`, with the name of that environment in diagnostics.
    pub mappings: Vec<(Text, String)>,
    pub profiles: Vec<Profile>,
    /// The keys of `parameter_defaults` that some entry declares, each after its environment's name in diagnostics.
    pub used_defaults: FxHashSet<(String, Text)>,
}

#[derive(Clone)]
pub struct Profile {
    pub name: Text,
    /// The name of its file in diagnostics.
    pub spelt: String,
    pub absolute: String,
}

impl Tree {
    pub fn of_all<'t>(trees: impl Iterator<Item = &'t Self> + Clone) -> Self {
        let mappings = trees.clone().flat_map(|tree| &tree.mappings).cloned().collect();
        Self { mappings, profiles: trees.flat_map(|tree| &tree.profiles).cloned().collect(), ..Self::default() }
    }

    /// The environments that map a resource type, the nearest to the file `from` first.
    pub fn mapping(&self, type_name: &str, from: &str) -> Vec<&str> {
        let covers = |key: &str| key.strip_suffix('*').map_or(key == type_name, |stem| type_name.starts_with(stem));
        let mut files = Vec::from_iter(self.mappings.iter().filter(|(key, _)| covers(key)).map(|(_, file)| &**file));
        files.dedup();
        sort::by_key(&mut files, |file| distance(from, file));
        files
    }

    /// The files that declare a profile, the nearest to `from` first.
    pub fn declaring(&self, name: &str, from: &str) -> Vec<&Profile> {
        let mut profiles = Vec::from_iter(self.profiles.iter().filter(|profile| profile.name == name));
        sort::by_key(&mut profiles, |profile| (distance(from, &profile.spelt), profile.absolute.clone()));
        profiles.dedup_by(|one, other| one.absolute == other.absolute);
        profiles
    }
}

/// Orders files by the folders that they have in common with `from`, and then by their depth.
fn distance(from: &str, to: &str) -> (Reverse<usize>, usize) {
    let steps = || Path::new(to).iter();
    (Reverse(Path::new(from).iter().zip(steps()).take_while(|(one, other)| one == other).count()), steps().count())
}
