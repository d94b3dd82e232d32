//! Finds a profile by its name among the files under `-I` (TOSCA 2.0 §6.7), or any other file that names itself.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::VERSION_KEY;
use crate::base::diag::{Code, Diagnostic, did_you_mean, listed};
use crate::base::limits::Limits;
use crate::base::sort;
use crate::base::source::{Depth, FileId, Location, Span};
use crate::base::value::Text;
use crate::session::{Profiles, Session};
use crate::syntax::yaml;
use crate::syntax::yaml::Document;

/// The name that a file gives itself.
pub type Declared = fn(&str, &Limits) -> Option<Text>;

/// The `-I` folders in their order and then the CSAR around the entry, each with its files that have a name.
pub struct Shelves {
    all: Vec<(Location, Arc<Profiles>)>,
    declared: Declared,
    /// For each name that was asked for.
    found: FxHashMap<Text, Option<Location>>,
}

impl Shelves {
    /// A batch searches each folder once for each `kind` of name.
    pub fn search(session: &Session<'_>, kind: &str, declared: Declared) -> Self {
        let shelves = session.loader.include_folders().into_iter().chain(session.package.clone()).map(|folder| {
            let name = format!("{kind} in {}", session.sources.display_name_of(&folder));
            let search = || profiles_in(session, &folder, declared);
            let profiles = match session.shared.as_ref().map(|shared| &shared.profiles) {
                Some(known) => known.get(&name).unwrap_or_else(|| known.insert(name, search())),
                None => Arc::new(search()),
            };
            (folder, profiles)
        });
        Self { all: shelves.collect(), declared, found: FxHashMap::default() }
    }

    pub fn names(&self) -> impl Iterator<Item = &Text> {
        self.all.iter().flat_map(|(_, profiles)| profiles.by_name.keys())
    }

    /// Whether to look through all names for the advice on one that is missing.
    pub fn may_advise(&self, session: &Session<'_>) -> bool {
        session.sink.may_search(self.all.iter().map(|(_, profiles)| profiles.by_name.len()).sum())
    }

    pub fn find(&mut self, session: &Session<'_>, name: &Text) -> Option<Location> {
        if !self.found.contains_key(name) {
            self.found.insert(name.clone(), self.choose(session, name));
        }
        self.found[name].clone()
    }

    /// The first file wins, unless it is broken or no TOSCA and a later one is sound.
    fn choose(&self, session: &Session<'_>, name: &Text) -> Option<Location> {
        let declares = |file: &Location| {
            content(session, file).and_then(|text| (self.declared)(&text, &session.limits)).as_ref() == Some(name)
        };
        let mut files = Vec::new();
        for (folder, profiles) in &self.all {
            let mut paths = Vec::from_iter(profiles.by_name.get(name).into_iter().flatten().chain(&profiles.unread));
            sort::ascending(&mut paths);
            files.extend(paths.into_iter().map(|path| folder.join(path)).filter(declares));
        }
        let is_sound = |file: &&Location| {
            let document = content(session, file).and_then(|text| parsed(&text, &session.limits));
            document.is_some_and(|it| it.root().get(VERSION_KEY).is_some())
        };
        let sound = if files.len() > 1 { files.iter().find(is_sound) } else { None };
        sound.or(files.first()).cloned()
    }

    pub fn no_profile(&self, session: &Session<'_>, name: &Text, at: Span) -> Box<Diagnostic> {
        Diagnostic::error(Code::UnknownProfile, at, format!("no file declares the profile `{name}`"))
            .help("name the folder that holds it with `-I DIR`")
            .help_if(self.may_advise(session).then(|| did_you_mean(name, self.names())).flatten())
            .into()
    }
}

/// The profiles that a run can import.
pub fn profile_names(session: &Session<'_>) -> Vec<Text> {
    let mut names = Vec::from_iter(Shelves::search(session, "profiles", declared_profile).names().cloned());
    names.extend(session.surroundings.iter().flat_map(|tree| &tree.profiles).map(|profile| profile.name.clone()));
    sort::ascending(&mut names);
    names
}

/// The nearest file that declares the profile, in a folder that was searched for entries.
pub fn in_tree(session: &mut Session<'_>, name: &str, at: Span) -> Option<Location> {
    let profiles = session.surroundings.as_ref()?.declaring(name, &session.sources.display_name(at.file));
    let (nearest, others) = profiles.split_first()?;
    if !others.is_empty() {
        let (taken, others) = (&nearest.spelt, listed(others.iter().map(|other| &other.spelt)));
        let several =
            Diagnostic::warning(Code::DuplicateName, at, format!("several files declare the profile `{name}`"));
        session.sink.push(several.help(format!(
            "`{taken}` is taken, and not {others}; choose with `-I DIR`, or with `include` in `toscac.toml`"
        )));
    }
    session.loader.absolute(&nearest.absolute).ok()
}

fn profiles_in(session: &Session<'_>, folder: &Location, declared: Declared) -> Profiles {
    let mut profiles = Profiles::default();
    for file in session.loader.list(folder, Depth::Descendants).into_iter().filter(Location::is_yaml) {
        let path = file.below(folder).unwrap_or_default().to_owned();
        match content(session, &file).map(|text| declared(&text, &session.limits)) {
            Some(Some(name)) => profiles.by_name.entry(name).or_default().push(path),
            Some(None) => {}
            None => profiles.unread.push(path),
        }
    }
    profiles
}

fn content(session: &Session<'_>, file: &Location) -> Option<String> {
    Some(encoding_rs::UTF_8.decode(&session.sources.bytes(file).ok()?).0.into_owned())
}

pub(super) fn parsed(text: &str, limits: &Limits) -> Option<Document> {
    yaml::parse(text, FileId::ENTRY, limits, &mut Vec::new())
}

/// The value of a file's `profile`. If its layout allows, only that entry is parsed, so that a large file costs little.
pub fn declared_profile(content: &str, limits: &Limits) -> Option<Text> {
    let name_in = |text: &str| parsed(text, limits)?.root().get("profile")?.text().cloned();
    if let Some(entry) = entry_of(content, "profile") {
        // An alias needs the rest of the file.
        return name_in(&entry).or_else(|| name_in(content));
    }
    let is_laid_out_plainly = content.lines().any(|line| starts_with_key(line, VERSION_KEY));
    if is_laid_out_plainly || !content.contains("profile") || !content.contains(VERSION_KEY) {
        return None;
    }
    name_in(content)
}

/// The lines of a top-level entry, if the file is laid out plainly.
pub(super) fn entry_of(content: &str, key: &str) -> Option<String> {
    let mut lines = content.lines().skip_while(|line| !starts_with_key(line, key));
    let first = lines.next()?;
    let rest = lines.take_while(|line| line.is_empty() || line.starts_with([' ', '\t', '#']));
    Some(Vec::from_iter(std::iter::once(first).chain(rest)).join("\n"))
}

fn starts_with_key(line: &str, key: &str) -> bool {
    let rest = line.trim_start_matches(['"', '\'']).strip_prefix(key);
    rest.is_some_and(|rest| rest.trim_start_matches(['"', '\'', ' ']).starts_with(':'))
}
