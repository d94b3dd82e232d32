//! Works out the CSAR that holds all that a run has needed, and nothing else. It writes no archive.
//!
//! Files keep their places relative to each other, and so their bytes. An import that led elsewhere, as to a `-I` folder
//! or a URL, is rewritten to lead to the copy, so that any reader finds it. An artifact's name is a value and must stay,
//! so there it is the file that moves.

mod imports;
mod layout;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use self::layout::{Layout, Place};
use super::{META_FILES, record::Record};
use crate::base::diag::{Code, Diagnostic, Severity};
use crate::base::source::{Depth, FileId, Location, Span};
use crate::base::versions::tosca::Version;
use crate::session::{Reference, Session};

pub struct Package {
    /// By their paths in the package.
    pub members: BTreeMap<String, Member>,
    pub record: Record,
}

pub struct Member {
    pub from: Location,
    /// Its content, if that is not the file's.
    pub rewritten: Option<String>,
    /// Where it is asked for.
    pub named_at: Span,
}

/// `references` are all that a run without errors has noted. What keeps them from being packed is reported.
///
/// A file whose display name `is_private` does not come along with its folder.
pub fn plan(
    session: &mut Session<'_>,
    references: &[Reference],
    version: Version,
    dialect: Option<&str>,
    is_private: &dyn Fn(&str) -> bool,
) -> Option<Package> {
    let mut layout = Layout::default();
    let mut templates = IndexSet::from([FileId::ENTRY]);
    let mut artifacts = Vec::new();
    for reference in references {
        match reference {
            Reference::Import { file, .. } | Reference::Catalogue(file) | Reference::Offer(file) => {
                templates.insert(*file);
            }
            Reference::Demand { file, .. } => templates.extend(*file),
            Reference::Artifact { at, name, found } => artifacts.push((*at, name, found)),
            Reference::MissingArtifact(fault) => {
                session.sink.push(Diagnostic { severity: Severity::Error, ..Diagnostic::clone(fault) }.plain_if(true));
            }
        }
    }

    let sources = &session.sources;
    let mut places: Vec<(Place, Location, Span)> = Vec::new();
    for &file in &templates {
        let at = sources.location(file)?;
        places.push((layout.place_of(at), at.clone(), Span::start_of(file)));
    }
    let mut placed = FxHashSet::default();
    // The types that are built in name no files.
    for (at, name, found) in artifacts {
        let Some(named_in) = sources.location(at.file) else { continue };
        let place = layout.place_of_artifact(name, found, [named_in, sources.location(FileId::ENTRY)?]);
        if !placed.insert((place.clone(), found)) {
            continue;
        }
        let inside = session.loader.list(found, Depth::Descendants);
        if inside.is_empty() {
            places.push((place, found.clone(), at));
            continue;
        }
        // A listing names the files of a mapped URL by the folder that stands in for it.
        let folders = [found.clone(), sources.identify(found).ok()?];
        let below = |file: &Location| folders.iter().find_map(|folder| Some(place.join(file.below(folder)?)));
        let public = inside.into_iter().filter(|file| !is_private(&sources.display_name_of(file)));
        places.extend(public.filter_map(|file| Some((below(&file)?, file, at))));
    }

    let paths = layout.paths(&Vec::from_iter(places.iter().map(|(place, ..)| place.clone())));
    let path_of = |file: FileId| templates.get_index_of(&file).map(|index| paths[index].clone()).unwrap_or_default();
    let mut members = BTreeMap::new();
    for (path, (_, from, named_at)) in paths.iter().zip(places) {
        add(session, &mut members, path, Member { from, rewritten: None, named_at });
    }
    for (file, text) in imports::rewritten(session, references, &templates, &path_of) {
        members.entry(path_of(file)).and_modify(|member| member.rewritten = Some(text));
    }

    let record = Record::of_run(version, path_of(FileId::ENTRY), dialect, references, &path_of);
    (!session.sink.has_errors()).then_some(Package { members, record })
}

fn add(session: &mut Session<'_>, members: &mut BTreeMap<String, Member>, path: &str, member: Member) {
    // A folder that is an artifact may be a package itself.
    if META_FILES.contains(&path) {
        return;
    }
    let sources = &session.sources;
    let (name, at) = (sources.display_name_of(&member.from), member.named_at);
    let unpackable = |message: String, help: &str| Diagnostic::error(Code::BadCsar, at, message).help(help.to_owned());
    let is_odd = |letter: char| letter.is_control() || ['"', '\\', char::REPLACEMENT_CHARACTER].contains(&letter);
    let fault = match (members.entry(path.to_owned()), sources.identify(&member.from)) {
        (_, Err(error)) => Some(Diagnostic::unloadable(&error, at)),
        _ if path.contains(is_odd) || path.starts_with('\'') || path.ends_with('\'') || path.starts_with("../") => {
            Some(unpackable(format!("a package cannot hold a file named `{path}`"), "rename the file"))
        }
        (Entry::Occupied(first), Ok(own)) if sources.identify(&first.get().from).ok().as_ref() != Some(&own) => {
            let other = sources.display_name_of(&first.get().from);
            let clash = unpackable(
                format!("`{name}` and `{other}` would both be `{path}` in the package"),
                "rename one of them",
            );
            Some(clash.label(first.get().named_at, "the other is named here"))
        }
        (entry, _) => {
            entry.or_insert(member);
            None
        }
    };
    session.sink.extend(fault);
}
