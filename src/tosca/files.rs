//! Loads a file and all that it imports, each once, and tells each one's version. It reads no type and no template.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::tables::{FILE, IMPORT};
use super::{Version, normative, text};
use crate::diag::{Code, Diagnostic, Severity, did_you_mean, listed, nearest};
use crate::grammar::{self, Fields};
use crate::program::TypeKind;
use crate::session::Session;
use crate::source::{FileId, Location, Role, Span, is_url};
use crate::value::Text;
use crate::yaml::{Dialect, Document, Node, Shape};

const VERSION_KEY: &str = "tosca_definitions_version";

pub struct File {
    pub document: Arc<Document>,
    pub version: Version,
    /// Each with its namespace prefix.
    pub imports: Vec<(Option<Text>, FileId)>,
}

#[derive(Default)]
pub struct Files {
    /// In the order in which they were reached.
    pub all: IndexMap<FileId, File, FxBuildHasher>,
    /// The normative types of each Simple Profile in use, the first file's first.
    pub normative: Vec<(Version, FileId)>,
    /// Their other names, each with the full name it stands for.
    pub short_names: Vec<(TypeKind, Text, &'static str)>,
    /// The files that some import gives a prefix.
    pub prefixed: FxHashSet<FileId>,
    /// Whether an import failed, so that an unknown name may be no mistake of its own.
    pub has_gaps: bool,
    /// The files under `-I` by their `profile`, once one is asked for.
    profiles: Option<FxHashMap<Text, Location>>,
    /// Those that the files reached so far declare or import.
    repositories: FxHashMap<Text, (FileId, Text)>,
}

impl Files {
    /// Adds a parsed file with its imports. False if its version cannot be told.
    pub fn add(&mut self, session: &mut Session<'_>, file: FileId, document: Arc<Document>) -> bool {
        let mut next = self.all.len();
        let is_read = self.admit(session, file, document, None);
        while let Some((&file, File { document, version, .. })) = self.all.get_index(next) {
            let (document, version) = (document.clone(), *version);
            self.all[next].imports = self.imports(session, file, document.root(), version);
            next += 1;
        }
        is_read
    }

    pub fn add_normative(&mut self, session: &mut Session<'_>) {
        for version in self.all.values().map(|file| file.version).collect::<Vec<_>>() {
            let is_new = self.normative.iter().all(|(other, _)| *other != version);
            let Some(minor) = version.minor().filter(|_| is_new) else { continue };
            let file = session.sources.add(format!("<{}>", version.name()), normative::text(minor), Role::Data);
            let mut found = Vec::new();
            if let Some(document) = session.parse(file, &mut found) {
                self.all.insert(file, File { document, version, imports: Vec::new() });
                self.normative.push((version, file));
                self.short_names.extend(normative::short_names(minor));
            }
            session.sink.extend(found);
        }
    }

    fn admit(&mut self, session: &mut Session<'_>, id: FileId, document: Arc<Document>, by: Option<Version>) -> bool {
        if self.all.contains_key(&id) {
            return true;
        }
        session.sink.extend(document.faults(Dialect::Tosca));
        session.sink.extend(document.repeated_keys(Severity::Lenient));
        let Some(version) = version_of(session, document.root(), by) else { return false };
        self.all.insert(id, File { document, version, imports: Vec::new() });
        true
    }

    fn imports(
        &mut self,
        session: &mut Session<'_>,
        file: FileId,
        root: Node<'_>,
        version: Version,
    ) -> Vec<(Option<Text>, FileId)> {
        let fields = grammar::read(&FILE, version, Span::start_of(file), root, &mut session.sink);
        self.repositories.extend(repositories_of(root));
        let imports: Vec<_> = fields.items("imports").map(|item| self.import(session, item, version)).collect();
        self.has_gaps |= fields.is_broken("imports") || imports.iter().any(Option::is_none);
        imports.into_iter().flatten().collect()
    }

    fn import(
        &mut self,
        session: &mut Session<'_>,
        item: Node<'_>,
        version: Version,
    ) -> Option<(Option<Text>, FileId)> {
        let body = without_name(session, item, version);
        let (fields, reference) = if body.text().is_some() && !body.is_null() {
            (Fields::default(), body)
        } else {
            let fields = grammar::read(&IMPORT, version, item.span(), body, &mut session.sink);
            let reference = ["file", "url", "profile"].into_iter().find_map(|name| fields.get(name))?;
            (fields, reference)
        };
        let location =
            self.locate(session, &fields, reference).map_err(|fault| session.sink.extend(fault.map(|it| *it))).ok()?;
        let (file, document) = session.open(&location, Role::Template, reference.span())?;
        session.link(reference.span(), Span::start_of(file));
        let prefix = fields.text("namespace").or_else(|| fields.text("namespace_prefix"));
        self.prefixed.extend(prefix.as_ref().map(|_| file));
        for (name, repository) in repositories_of(document.root()) {
            let name = prefix.as_ref().map_or(name.clone(), |prefix| format!("{prefix}:{name}").into());
            self.repositories.entry(name).or_insert(repository);
        }
        self.admit(session, file, document, Some(version)).then_some((prefix, file))
    }

    /// Fails without a diagnostic if the fault lies in the repository, which has its own.
    fn locate(
        &mut self,
        session: &Session<'_>,
        fields: &Fields<'_>,
        reference: Node<'_>,
    ) -> Result<Location, Option<Box<Diagnostic>>> {
        let (name, at) = (text(reference), reference.span());
        let found = match (fields.entry("profile"), fields.get("repository")) {
            (Some((key, _)), repository) if repository.is_some() || fields.get("url").is_some() => {
                let message = "an import of a profile takes no `url` and no `repository`";
                Err(Diagnostic::error(Code::MisplacedKeyname, key.span(), message).help("keep only one of them"))
            }
            (None, Some(repository)) if is_url(&name) && !name.starts_with("file:") && fields.get("url").is_some() => {
                let message = "an import of a whole URL takes no `repository`";
                Err(Diagnostic::error(Code::MisplacedKeyname, repository.span(), message).help("keep only one of them"))
            }
            (Some(_), _) => {
                let profiles = self.profiles.get_or_insert_with(|| profiles(session));
                profiles.get(&name).cloned().ok_or_else(|| {
                    Diagnostic::error(Code::UnknownProfile, at, format!("no file declares the profile `{name}`"))
                        .help("name the folder that holds it with `-I DIR`")
                        .help_if(did_you_mean(&name, profiles.keys()))
                })
            }
            (None, Some(repository)) => match self.repositories.get(&text(repository)) {
                Some((_, url)) if url.is_empty() => return Err(None),
                Some((declared_in, url)) => {
                    let found = session.sources.find_in_repository(*declared_in, url, &name);
                    found.map_err(|error| Diagnostic::unloadable(&error, at))
                }
                None => {
                    let message = format!("no repository is named `{}`", text(repository));
                    Err(Diagnostic::error(Code::UnknownRepository, repository.span(), message)
                        .help("declare it under `repositories`")
                        .help_if(did_you_mean(&text(repository), self.repositories.keys())))
                }
            },
            (None, None) => {
                session.sources.find_rooted(at.file, &name).map_err(|error| Diagnostic::unloadable(&error, at))
            }
        };
        found.map_err(|fault| Some(Box::new(fault)))
    }
}

/// Each one's name, with the file that declares it and its URL.
fn repositories_of(root: Node<'_>) -> impl Iterator<Item = (Text, (FileId, Text))> {
    let all = root.get("repositories").into_iter().flat_map(Node::entries);
    all.map(|(name, body)| (text(name), (name.span().file, text(body.get("url").unwrap_or(body)))))
}

/// Up to 1.2, an import may stand under a name that nothing refers to.
fn without_name<'d>(session: &mut Session<'_>, item: Node<'d>, version: Version) -> Node<'d> {
    let is_name = |key: Node<'_>| version < Version::V2_0 && IMPORT.rows.iter().all(|row| row.name != text(key));
    let Some((name, body)) = item.single().filter(|(key, _)| is_name(*key)) else { return item };
    if version == Version::V1_3 {
        let named = Diagnostic::lenient(Code::WrongShape, name.span(), "an import has no name in TOSCA 1.3");
        session.sink.push(named.help("write the path alone, or under `file`"));
    }
    body
}

/// An import without a version takes that of the file `by` which it is imported.
fn version_of(session: &mut Session<'_>, root: Node<'_>, by: Option<Version>) -> Option<Version> {
    let is_misspelt = |(key, _): &(Node<'_>, Node<'_>)| nearest(&text(*key), [VERSION_KEY]).is_some();
    let Some((key, value)) = root.entry(VERSION_KEY).or_else(|| root.entries().find(is_misspelt)) else {
        let by = by.filter(|_| root.shape() == Shape::Map);
        let report = if by.is_some() { Diagnostic::lenient } else { Diagnostic::error };
        let message = format!("the file has no `{VERSION_KEY}`");
        let help = format!("start it with `{VERSION_KEY}: {}`", by.unwrap_or(Version::V1_3).name());
        session.sink.push(report(Code::MissingKeyname, Span::start_of(root.span().file), message).help(help));
        return by;
    };
    if root.entries().next().is_some_and(|(first, _)| first.id() != key.id()) {
        let late = Diagnostic::lenient(Code::MisplacedKeyname, key.span(), format!("`{VERSION_KEY}` must come first"));
        session.sink.push(late.help("move it to the top of the file"));
    }
    let version = Version::named(&text(value));
    if version.is_none() {
        let message = format!("no version of TOSCA is named `{}`", text(value));
        let help = format!("the versions are {}", listed(Version::ALL.map(Version::name)));
        session.sink.push(Diagnostic::error(Code::UnknownVersion, value.span(), message).help(help));
    }
    version
}

/// Looks at lines and parses nothing, so that a large or broken file costs little.
pub fn declared_profile(content: &str) -> Option<&str> {
    let rest = content.lines().find_map(|line| line.strip_prefix("profile:"))?;
    Some(rest.split(" #").next()?.trim().trim_matches(['"', '\'']))
}

/// The first file under `-I` wins.
fn profiles(session: &Session<'_>) -> FxHashMap<Text, Location> {
    let declared = |at: Location| {
        let bytes = session.sources.bytes(&at).ok()?;
        Some((Text::from(declared_profile(&encoding_rs::UTF_8.decode(&bytes).0)?), at))
    };
    session.sources.include_files().into_iter().rev().filter_map(declared).collect()
}
