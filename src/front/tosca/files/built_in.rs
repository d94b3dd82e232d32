//! Adds the types that a dialect brings, as files of their own.

use rustc_hash::FxHashSet;

use super::{File, Files, VERSION_KEY};
use crate::base::source::{FileId, Role};
use crate::base::versions::tosca::Version;
use crate::front::tosca::dialects::normative::{self, TypeSet};
use crate::front::tosca::grammar::text;
use crate::session::Session;

/// How the full name of each built-in type starts.
const PREFIX: &str = "tosca.";

impl Files {
    /// It is called once all other files are there.
    pub fn add_built_in(&mut self, session: &mut Session<'_>) {
        let types = &self.dialect.types;
        let authored = Vec::from_iter(self.all.keys().copied());
        let is_named = |version: &str| {
            self.all.values().any(|file| file.document.root().get(VERSION_KEY).is_some_and(|it| text(it) == version))
        };
        let profiles = types.profiles.iter().filter(|(version, _)| is_named(version)).map(|(_, layer)| *layer);
        let layers = Vec::from_iter(types.layers.iter().copied().chain(profiles));
        let imported = self.all.values().flat_map(|file| &file.standards).map(|(_, version)| *version);
        let in_use = self.all.values().map(|file| file.version).chain(imported).filter(|it| it.minor().is_some());
        for version in in_use.map(|own| types.version.unwrap_or(own)).collect::<Vec<_>>() {
            let is_new = self.normative.iter().all(|(other, _)| *other != version);
            let (Some(minor), true) = (version.minor(), is_new) else { continue };
            let set = TypeSet::of(layers.iter().copied(), minor);
            let name = if self.dialect.is_standard() { version.name() } else { self.dialect.name };
            if let Some(file) = self.add_set(session, name, &set, version) {
                self.normative.push((version, file));
                self.short_names.extend(normative::short_names(&set));
            }
        }
        self.add_borrowed(session, &authored);
    }

    /// Few files name one of these types, and the others do not pay for them.
    fn add_borrowed(&mut self, session: &mut Session<'_>, authored: &[FileId]) {
        let Some(&(version, _)) = self.normative.first() else { return };
        let mut set = TypeSet::of(self.dialect.types.borrowed.iter().copied(), 3);
        let own = self.normative.iter().map(|(_, file)| self.all[file].document.root()).next();
        let own = own.into_iter().flat_map(|root| root.entries()).flat_map(|(_, section)| section.entries());
        let own = FxHashSet::from_iter(own.filter_map(|(name, _)| Some(name.text()?.as_str())));
        set.retain(|name| !own.contains(name) && !normative::has_moved(name));
        let names = Vec::from_iter(set.names());
        let names_one = |file: &FileId| {
            let text = session.sources.text(*file);
            text.match_indices(PREFIX).any(|(at, _)| names.iter().any(|name| text[at..].starts_with(name)))
        };
        if !names.is_empty() && authored.iter().any(names_one) {
            self.borrowed = self.add_set(session, "non-normative types", &set, version);
        }
    }

    fn add_set(&mut self, session: &mut Session<'_>, name: &str, set: &TypeSet, version: Version) -> Option<FileId> {
        let file = session.sources.add(format!("<{name}>"), set.text(version), Role::Data);
        let mut found = Vec::new();
        let document = session.parse(file, &mut found);
        session.sink.extend(found);
        self.all.insert(file, File::new(document?, version));
        Some(file)
    }
}
