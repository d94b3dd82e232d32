//! Loads a file and all that it imports, each once, and tells each one's version. It reads no type and no template.

pub mod archive;
mod built_in;
mod catalogue;
mod import;
pub mod profile;
pub mod reader;
pub mod repository;
mod version;

use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use self::import::{Origin, Wish};
use self::profile::{Shelves, declared_profile};
use self::repository::{Member, Repository};
use crate::base::diag::{Code, Diagnostic, Habit, Leniency, Severity};
use crate::base::source::{FileId, LoadError, Location, Role, Span};
use crate::base::value::Text;
use crate::base::versions::tosca::Version;
use crate::front::tosca::dialects::{Dialect, STANDARD};
use crate::front::tosca::grammar::feature::Feature;
use crate::front::tosca::grammar::tables::FILE;
use crate::front::tosca::grammar::{one_or_more, text};
use crate::ir::{Named, TypeKind};
use crate::session::{Reference, Session};
use crate::syntax::yaml::{Document, Typing};

pub const VERSION_KEY: &str = "tosca_definitions_version";

/// Stands for the namespace of the normative types (1.3 §3.1.1).
const RESERVED_PREFIX: &str = "tosca";

pub struct File {
    pub document: Arc<Document>,
    pub version: Version,
    /// In the order in which they are written.
    pub imports: Vec<Import>,
    /// The Simple Profiles that it imports by their namespaces, each with its prefix.
    pub standards: Vec<(Option<Text>, Version)>,
    /// The URIs of its namespace in 1.x: the one that it declares, or those that imports give it.
    pub uris: Vec<Text>,
    pub repositories: Named<Rc<Repository>>,
    /// The file through which it was first reached.
    pub importer: Option<FileId>,
    /// Whether only `--import` reaches it.
    pub is_in_catalogue: bool,
    member: Option<Member>,
}

impl File {
    fn new(document: Arc<Document>, version: Version) -> Self {
        let uris =
            if Feature::NamespaceUris.is_in(version) { document.root().get("namespace").map(text) } else { None };
        let (uris, (imports, standards, repositories, importer, is_in_catalogue, member)) =
            (Vec::from_iter(uris), Default::default());
        Self { document, version, imports, standards, uris, repositories, importer, is_in_catalogue, member }
    }
}

pub struct Import {
    pub prefix: Option<Text>,
    pub file: FileId,
    /// Its place in the list.
    position: usize,
}

pub struct Files {
    /// The one by which all are read.
    pub dialect: &'static Dialect,
    /// Whether a file's version may still select a dialect.
    is_undecided: bool,
    /// In the order in which they were reached.
    pub all: IndexMap<FileId, File, FxBuildHasher>,
    /// The normative types of each Simple Profile in use, the first file's first.
    pub normative: Vec<(Version, FileId)>,
    /// Their other names, each with the full name it stands for.
    pub short_names: Vec<(TypeKind, Text, &'static str)>,
    /// The built-in types to fall back on, if any file may name one.
    pub borrowed: Option<FileId>,
    /// Those of `--import`.
    pub catalogues: Vec<FileId>,
    /// The templates that the entry is laid over, the nearest first.
    pub parents: Vec<FileId>,
    /// Whether one of those could not be read.
    pub lacks_parent: bool,
    /// The files that some import gives a prefix.
    pub prefixed: FxHashSet<FileId>,
    /// The files whose declarations the entry, or a file that a flag names, reaches without a prefix.
    pub root_namespace: FxHashSet<FileId>,
    /// Whether an import failed, so that an unknown name may be no mistake of its own.
    pub has_gaps: bool,
    /// Once a profile is asked for.
    shelves: Option<Shelves>,
    /// Once an archive is.
    archives: Option<Shelves>,
    /// The imports from repositories that no file in reach has declared so far.
    waiting: Vec<Wish>,
}

impl Files {
    /// The entry, all that it imports, and the catalogues; nothing if the entry's version cannot be told.
    pub fn load(session: &mut Session<'_>, entry: FileId, chosen: Option<&'static Dialect>) -> Option<Self> {
        let document = session.document(entry)?.clone();
        let version = document.root().get(VERSION_KEY).map(text).unwrap_or_default();
        let has_dialects = STANDARD.version(&version) != Some(Version::V2_0);
        if chosen.is_some_and(|dialect| !has_dialects && !dialect.is_standard()) {
            let at = session.flag_span("--dialect");
            let unused = Diagnostic::warning(Code::UnusedFlag, at, "`--dialect` has no effect on TOSCA 2.0");
            session.sink.push(unused.help("the dialects are those of 1.x"));
        }
        let mut files = Self::new(chosen.filter(|_| has_dialects), has_dialects);
        files.add(session, entry, document).then_some(())?;
        files.add_catalogues(session);
        Some(files)
    }

    fn new(chosen: Option<&'static Dialect>, has_dialects: bool) -> Self {
        Self {
            dialect: chosen.unwrap_or(&STANDARD),
            is_undecided: has_dialects && chosen.is_none(),
            all: IndexMap::default(),
            normative: Vec::new(),
            short_names: Vec::new(),
            borrowed: None,
            catalogues: Vec::new(),
            parents: Vec::new(),
            lacks_parent: false,
            prefixed: FxHashSet::default(),
            root_namespace: FxHashSet::default(),
            has_gaps: false,
            shelves: None,
            archives: None,
            waiting: Vec::new(),
        }
    }

    /// Adds a parsed file with its imports. False if its version cannot be told.
    pub fn add(&mut self, session: &mut Session<'_>, file: FileId, document: Arc<Document>) -> bool {
        self.add_by(session, file, document, None)
    }

    fn add_by(&mut self, session: &mut Session<'_>, file: FileId, document: Arc<Document>, by: Option<FileId>) -> bool {
        let mut next = self.all.len();
        if !self.admit(session, file, document, by) {
            return false;
        }
        loop {
            while next < self.all.len() {
                self.read_imports(session, next);
                next += 1;
            }
            if !self.retry(session, repository::in_scope) && !self.retry(session, repository::of_importers) {
                break;
            }
        }
        self.report_waiting(session);
        self.add_to_root_namespace(file);
        true
    }

    /// A diagnostic as the dialect has it for the version of its file; nothing if it is forgiven.
    pub fn judge(&self, diagnostic: Diagnostic) -> Option<Diagnostic> {
        match self.all.get(&diagnostic.span.file) {
            Some(file) => self.dialect.judge(diagnostic, file.version),
            None => Some(diagnostic),
        }
    }

    fn report(&self, session: &mut Session<'_>, found: Vec<Diagnostic>) {
        session.sink.extend(found.into_iter().filter_map(|diagnostic| self.judge(diagnostic)));
    }

    /// Whether a normative type has this full name.
    pub fn is_normative_name(&self, name: &str) -> bool {
        name.starts_with("tosca.") && self.short_names.iter().any(|(.., full)| *full == name)
    }

    fn admit(&mut self, session: &mut Session<'_>, id: FileId, document: Arc<Document>, by: Option<FileId>) -> bool {
        if self.all.contains_key(&id) {
            return true;
        }
        if self.is_undecided {
            self.dialect = Dialect::of(&document.root().get(VERSION_KEY).map(text).unwrap_or_default());
            self.is_undecided = self.dialect.is_standard();
        }
        let repositories = repository::declared(session, document.root());
        let mut found = document.faults(Typing::Tosca);
        found.extend(document.repeated_keys(Severity::Lenient(Leniency::RepeatedKey)));
        let version = version::of(self.dialect, document.root(), by.map(|by| self.all[&by].version), &mut found);
        if let Some(version) = version {
            self.all.insert(id, File { repositories, importer: by, ..File::new(document, version) });
        }
        self.report(session, found);
        version.is_some()
    }

    fn add_to_root_namespace(&mut self, top: FileId) {
        let mut pending = vec![top];
        while let Some(file) = pending.pop() {
            if self.root_namespace.insert(file) {
                let joins = |import: &&Import| import.prefix.as_ref().is_none_or(|prefix| prefix == RESERVED_PREFIX);
                pending.extend(self.all[&file].imports.iter().filter(joins).map(|import| import.file));
            }
        }
    }

    fn read_imports(&mut self, session: &mut Session<'_>, index: usize) {
        let (document, version) = (self.all[index].document.clone(), self.all[index].version);
        let start = Span::start_of(document.root().span().file);
        let mut found = Vec::new();
        let fields = self.dialect.read(&FILE, version, start, document.root(), |_| true, &mut found);
        self.report(session, found);
        self.has_gaps |= fields.is_broken("imports");
        for (position, item) in one_or_more(fields.get("imports")).enumerate() {
            let mut found = Vec::new();
            let wish = Wish::read(item, position, self.dialect, version, &mut found);
            self.report(session, found);
            match wish {
                Some(wish) => self.import(session, wish),
                None => self.has_gaps = true,
            }
        }
        self.import_parent(session, document.root());
    }

    fn import(&mut self, session: &mut Session<'_>, wish: Wish) {
        let importer = &mut self.all[&wish.at.file];
        let habits = &self.dialect.habits;
        match &wish.origin {
            Origin::Reference if habits.has(Habit::ArchiveImports) && archive::is_named(&wish.name) => {
                self.import_archive(session, wish);
            }
            Origin::Reference if habits.has(Habit::BracketedImports) && wish.name.starts_with('<') => {
                let found = session.sources.find_rooted(wish.at.file, wish.name.trim_matches(['<', '>']));
                let found = found.map_err(|error| self.unloadable(&error, wish.at));
                self.open(session, wish, found, None);
            }
            Origin::Reference => {
                // TOSCA 1.3 §3.6.8.2.4.
                let standard = self.dialect.version(wish.name.trim_end_matches('/'));
                if let Some(standard) = standard.filter(|&it| Feature::NormativeTypes.is_in(it.max(importer.version))) {
                    return importer.standards.push((wish.prefix, standard));
                }
                let member = importer.member.as_ref().and_then(|member| member.neighbour(&wish.name));
                let found = match &member {
                    Some(member) if wish.name.starts_with('/') => member.find(&session.sources),
                    _ => session.sources.find_rooted(wish.at.file, &wish.name),
                };
                let found = found.map_err(|error| self.unloadable(&error, wish.at));
                self.open(session, wish, found, member);
            }
            Origin::Profile => {
                let shelves =
                    self.shelves.get_or_insert_with(|| Shelves::search(session, "profiles", declared_profile));
                let found =
                    shelves.find(session, &wish.name).or_else(|| profile::in_tree(session, &wish.name, wish.at));
                let found = found.ok_or_else(|| shelves.no_profile(session, &wish.name, wish.at));
                self.open(session, wish, found, None);
            }
            Origin::Repository(..) => self.import_or_wait(session, wish, repository::in_scope),
        }
    }

    /// An orchestrator has files of its own, which templates import as if they lay beside them.
    fn unloadable(&self, error: &LoadError, at: Span) -> Box<Diagnostic> {
        let fault = Diagnostic::unloadable(error, at);
        let may_be_its = !self.dialect.is_standard() && fault.help.is_none();
        let advice =
            || format!("if it comes with {}, name the folder that it lies in with `-I DIR`", self.dialect.orchestrator);
        fault.help_if(may_be_its.then(advice)).into()
    }

    fn import_or_wait(&mut self, session: &mut Session<'_>, wish: Wish, search: RepositorySearch) {
        let Origin::Repository(name, _) = &wish.origin else { return };
        match search(self, wish.at.file, name) {
            None => self.waiting.push(wish),
            Some(repository) if repository.url.is_empty() => self.has_gaps = true,
            Some(repository) => {
                let member = Member::new(repository, wish.name.clone());
                let found = member.find(&session.sources);
                let found = found.map_err(|error| Diagnostic::unloadable(&error, wish.at).into());
                self.open(session, wish, found, Some(member));
            }
        }
    }

    /// Whether any of the imports that wait has found its repository.
    fn retry(&mut self, session: &mut Session<'_>, search: RepositorySearch) -> bool {
        let waiting = std::mem::take(&mut self.waiting);
        let count = waiting.len();
        waiting.into_iter().for_each(|wish| self.import_or_wait(session, wish, search));
        self.waiting.len() < count
    }

    fn report_waiting(&mut self, session: &mut Session<'_>) {
        for wish in std::mem::take(&mut self.waiting) {
            let Origin::Repository(name, at) = wish.origin else { continue };
            self.has_gaps = true;
            let known = Vec::from_iter(self.all.values().flat_map(|file| file.repositories.keys()));
            let advice = if known.contains(&&name) {
                Some("it is declared in another namespace: import the file that declares it".to_owned())
            } else {
                session.sink.suggest(&name, known.into_iter())
            };
            let unknown = Diagnostic::error(Code::UnknownRepository, at, format!("no repository is named `{name}`"));
            session.sink.push(unknown.help("declare it under `repositories`").help_if(advice));
        }
    }

    fn open(
        &mut self,
        session: &mut Session<'_>,
        Wish { position, at, prefix, uri, .. }: Wish,
        found: Result<Location, Box<Diagnostic>>,
        member: Option<Member>,
    ) {
        let location = found.map_err(|fault| session.sink.push(*fault)).ok();
        let Some((file, document)) = location.and_then(|it| session.open(&it, Role::Template, at)) else {
            self.has_gaps = true;
            return;
        };
        session.link(at, Span::start_of(file));
        session.note(|| Reference::Import { at, file });
        if !self.admit(session, file, document, Some(at.file)) {
            self.has_gaps = true;
            return;
        }
        let imported = &mut self.all[&file];
        imported.member = imported.member.take().or(member);
        imported.uris.extend(uri.filter(|uri| !imported.uris.contains(uri)));
        if prefix.is_some() {
            self.prefixed.insert(file);
        }
        let imports = &mut self.all[&at.file].imports;
        imports.insert(imports.partition_point(|other| other.position < position), Import { prefix, file, position });
    }
}

type RepositorySearch = fn(&Files, FileId, &str) -> Option<Rc<Repository>>;

/// Whether a file holds types that a dialect brings. The IR records no place in such a one.
pub fn is_built_in(file: FileId) -> bool {
    file.is_data()
}
