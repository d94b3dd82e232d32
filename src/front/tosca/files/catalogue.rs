//! The files that count without an import: those of `--import`, and the templates that the entry is laid over.

use super::import::{Origin, Wish};
use super::{Files, VERSION_KEY};
use crate::base::diag::{Code, Diagnostic, Habit};
use crate::base::source::{Depth, FileId, Location, Role};
use crate::front::tosca::dialects;
use crate::front::tosca::grammar::category::Category;
use crate::front::tosca::grammar::text;
use crate::session::{Reference, Session};
use crate::syntax::yaml::Node;

impl Files {
    /// Of a folder's files, those that are no TOSCA are passed over.
    pub(super) fn add_catalogues(&mut self, session: &mut Session<'_>) {
        let first = self.all.len();
        for named in session.catalogues.clone() {
            let at = session.flag_span(&format!("--import {}", session.sources.display_name_of(&named)));
            let listed = session.loader.list(&named, Depth::Descendants);
            let is_folder = !listed.is_empty() || named.path().is_empty();
            let files = if is_folder { listed.into_iter().filter(Location::is_yaml).collect() } else { vec![named] };
            let files = Vec::from_iter(files.into_iter().filter(|file| !is_folder || may_be_tosca(session, file)));
            if files.is_empty() {
                session.sink.push(Diagnostic::warning(Code::UnusedFlag, at, "this folder holds no TOSCA file"));
            }
            for file in files {
                let opened = session.open(&file, Role::Template, at);
                let added = opened.filter(|(file, it)| self.add_by(session, *file, it.clone(), Some(FileId::ENTRY)));
                self.has_gaps |= added.is_none();
                added.iter().for_each(|(file, _)| session.note(|| Reference::Catalogue(*file)));
                self.catalogues.extend(added.map(|(file, _)| file).filter(|file| *file != FileId::ENTRY));
            }
        }
        self.all.values_mut().skip(first).for_each(|file| file.is_in_catalogue = true);
    }

    /// The templates that a file is laid over, the nearest first.
    pub fn parents_of(&self, file: FileId) -> &[FileId] {
        let position = [FileId::ENTRY].iter().chain(&self.parents).position(|other| *other == file);
        position.map_or(&[], |position| &self.parents[position..])
    }

    /// A template sees the types of its parent, as if it imported that last.
    pub(super) fn import_parent(&mut self, session: &mut Session<'_>, root: Node<'_>) {
        let file = root.span().file;
        let is_lowest = self.parents.last().copied().unwrap_or(FileId::ENTRY) == file;
        let name = root.get("metadata").and_then(|it| it.get("parents")?.items().next());
        let Some(name) = name.filter(|_| is_lowest) else { return };
        if !self.dialect.habits.has(Habit::Parents) {
            return session.sink.extend(self.is_undecided.then(|| unheeded_parent(name)).flatten());
        }
        let (position, origin) = (usize::MAX, Origin::Reference);
        self.import(session, Wish { position, name: text(name), at: name.span(), origin, prefix: None, uri: None });
        match self.all[&file].imports.last().filter(|import| import.position == position).map(|import| import.file) {
            Some(parent) if parent == FileId::ENTRY || self.parents.contains(&parent) => {
                let message = format!("`{}` is laid over itself", text(name));
                let cycle = Diagnostic::error(Code::RecursiveTemplate, name.span(), message);
                session.sink.push(cycle.help("name another parent"));
            }
            Some(parent) => self.parents.push(parent),
            None => self.lacks_parent = true,
        }
    }
}

/// Such a file may well compile alone, and then has other nodes than its author means.
fn unheeded_parent(name: Node<'_>) -> Option<Diagnostic> {
    let dialect = dialects::ALL.iter().find(|dialect| dialect.habits.has(Habit::Parents))?;
    let message = format!("the template is not laid over `{}`, as this is only metadata", text(name));
    let unheeded = Diagnostic::warning(Code::IgnoredService, name.span(), message);
    [".yaml", ".yml"].iter().any(|extension| text(name).ends_with(extension)).then(|| unheeded.help(dialect.advice()))
}

/// One that cannot be read may be, and its run will say why.
fn may_be_tosca(session: &Session<'_>, file: &Location) -> bool {
    let Ok(bytes) = session.sources.bytes(file) else { return true };
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    let is_section =
        |line: &str| Category::ALL.iter().any(|it| it.type_kind().is_some() && line.starts_with(it.section()));
    text.contains(VERSION_KEY) || text.lines().any(is_section)
}
