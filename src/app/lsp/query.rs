//! Compiles for one question about a place in an open file, and looks names up in what the run has left.

use std::path::Path;

use gen_lsp_types::{Location, TextDocumentPositionParams};

use super::buffers::{Buffers, named_path};
use super::lines::Lines;
use super::mend;
use super::spot::{Spot, Step, Word, text};
use super::workspace::Workspace;
use crate::base::source::{FileId, Span};
use crate::front::hot::{self, keynames};
use crate::front::tosca::dialects::{Dialect, STANDARD};
use crate::front::tosca::{self, tables};
use crate::ir::{Language, VERSION_KEYS};
use crate::session::{Index, Session, Symbol};
use crate::syntax::yaml::Node;

/// Whether a query takes the inputs that have no value to be their defaults.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Defaults {
    Open,
    Bound,
}

/// A place in an open file.
pub struct Cursor<'w> {
    workspace: &'w Workspace,
    pub path: &'w Path,
    pub text: &'w str,
    pub lines: Lines<'w>,
    pub offset: usize,
    /// Whether its queries have an `origin`.
    pub seeks_origin: bool,
}

impl<'w> Cursor<'w> {
    pub fn new(workspace: &'w Workspace, at: &TextDocumentPositionParams) -> Option<Self> {
        let (path, buffer) = workspace.buffers.find(&at.text_document.uri)?;
        let lines = Lines::new(&buffer.text);
        Some(Self {
            workspace,
            path,
            text: &buffer.text,
            offset: lines.offset(at.position),
            lines,
            seeks_origin: false,
        })
    }

    /// Asks about the scalar under the cursor, even if other lines do not parse.
    pub fn ask<T>(&self, defaults: Defaults, question: impl FnOnce(&Query<'_>) -> Option<T>) -> Option<T> {
        let (line, _) = self.lines.place(self.offset);
        self.ask_in(&mend::without_faults(self.text.to_owned(), line)?, defaults, question)
    }

    /// Asks as if the file held `text`.
    pub fn ask_in<T>(
        &self,
        text: &str,
        defaults: Defaults,
        question: impl FnOnce(&Query<'_>) -> Option<T>,
    ) -> Option<T> {
        let mut options = self.workspace.buffers.options().defaults(defaults == Defaults::Bound);
        options.index = true;
        options.keeps_evaluation = self.seeks_origin;
        options.overlays.iter_mut().find(|(path, _)| path == self.path)?.1 = text.as_bytes().into();
        let run = self.workspace.entry_for(self.path).compile(&options, |session, _| {
            let is_own =
                |file: &FileId| named_path(&session.sources.display_name(*file)).is_some_and(|it| it == self.path);
            let file = session.sources.loaded().filter(|file| session.has_parsed(*file)).find(is_own)?;
            let (document, index) = (session.document(file)?.clone(), session.index.take()?);
            let place = self.lines.place(self.offset);
            let origin = super::origin::sources(session, &Word::at(&document, place)?);
            Query::with(session, &index, file, place, |query| question(&Query { origin, ..*query }))
        });
        run.ok()?.product
    }
}

#[derive(Clone, Copy)]
pub enum Typing {
    Tosca(tosca::Version),
    Hot(hot::Version),
    Environment,
    /// The file does not say yet.
    Unknown,
}

impl Typing {
    /// A version that is misspelt counts as the latest.
    pub fn of(root: Node<'_>, file: FileId) -> Self {
        let is_section = |(key, _)| keynames::ENVIRONMENT.rows.iter().any(|row| row.name == text(key));
        match VERSION_KEYS.iter().find_map(|(key, language)| Some((language, root.get(key)?))) {
            Some((Language::Tosca, it)) => Self::Tosca(tosca::version_named(text(it)).unwrap_or(tosca::Version::V2_0)),
            Some((Language::Hot, it)) => Self::Hot(hot::version::read(it).unwrap_or(hot::Version::LATEST)),
            None if file.is_data() && (root.len() == 1 || root.entries().any(is_section)) => Self::Environment,
            None => Self::Unknown,
        }
    }

    fn spot<'d>(self, dialect: &Dialect, steps: &'d [Step<'d>]) -> Spot<'d> {
        match self {
            Self::Tosca(version) => {
                Spot::find_in_dialect(&tables::FILE, version, steps, |it| dialect.table(it, version))
            }
            Self::Hot(version) => Spot::find(&keynames::TEMPLATE, version, steps),
            Self::Environment => Spot::find(&keynames::ENVIRONMENT, hot::Version::LATEST, steps),
            Self::Unknown => Spot { rest: steps, ..Spot::default() },
        }
    }
}

/// A scalar, and all that a run knows around it.
pub struct Query<'a> {
    pub session: &'a Session<'a>,
    pub index: &'a Index,
    pub file: FileId,
    pub root: Node<'a>,
    pub typing: Typing,
    pub word: &'a Word<'a>,
    pub spot: &'a Spot<'a>,
    /// Where the value at the scalar comes from, a source a line.
    pub origin: Vec<String>,
}

impl<'a> Query<'a> {
    /// Asks about the scalar at a line and column of a file that the run has parsed.
    pub fn with<T>(
        session: &Session<'_>,
        index: &Index,
        file: FileId,
        place: (u32, u32),
        question: impl FnOnce(&Query<'_>) -> Option<T>,
    ) -> Option<T> {
        let document = session.document(file)?;
        let (word, typing) = (Word::at(document, place)?, Typing::of(document.root(), file));
        let spot = &typing.spot(session.dialect.and_then(Dialect::named).unwrap_or(&STANDARD), &word.steps);
        question(&Query { session, index, file, root: document.root(), typing, word: &word, spot, origin: Vec::new() })
    }

    /// Asks about another scalar of the same run.
    pub fn elsewhere<T>(&self, at: Span, question: impl FnOnce(&Query<'_>) -> Option<T>) -> Option<T> {
        Query::with(self.session, self.index, at.file, (at.line, at.column), question)
    }

    /// The definition that a front end found for a name.
    pub fn link(&self, name: Node<'_>) -> Option<Span> {
        self.index.links.iter().find(|(used, _)| *used == name.span()).map(|(_, defined)| *defined)
    }

    pub fn location(&self, span: Span, buffers: &Buffers) -> Option<Location> {
        let path = named_path(&self.session.sources.display_name(span.file))?;
        let read = self.session.sources.text(span.file);
        let lines = Lines::new(buffers.open.get(&path).map_or(&*read, |buffer| &buffer.text));
        Some(Location { uri: buffers.uri(&path), range: lines.range(span) })
    }

    pub fn types(&self, section: &str) -> Vec<Symbol> {
        self.index.types(self.file, section).cloned().collect()
    }

    /// The type that a scalar names. A nested template is a type whose parts are its parameters and its outputs.
    pub fn type_named(&self, section: &str, name: Node<'_>) -> Option<Symbol> {
        let nested = if section == Symbol::RESOURCE_TYPES { self.link(name) } else { None };
        let Some(template) = nested.and_then(|at| self.session.document(at.file)).map(|it| it.root()) else {
            return self.index.types(self.file, section).find(|symbol| symbol.name == text(name)).cloned();
        };
        let parts =
            [("parameters", "properties"), ("outputs", "attributes")].into_iter().flat_map(|(written, section)| {
                declarations(template, written).into_iter().map(move |symbol| Symbol { section, ..symbol })
            });
        Some(Symbol {
            description: template.get("description").and_then(Node::text).cloned(),
            parts: parts.collect(),
            ..Symbol::new(Symbol::RESOURCE_TYPES, text(name))
        })
    }

    /// The map that holds the file's inputs and nodes.
    pub fn service(&self) -> Node<'a> {
        self.root.get("topology_template").or(self.root.get("service_template")).unwrap_or(self.root)
    }

    /// What the file's service declares under some keynames.
    pub fn declared(&self, sections: &[&'static str]) -> Vec<Symbol> {
        sections.iter().flat_map(|section| declarations(self.service(), section)).collect()
    }

    /// The parameters of every template in the run.
    pub fn all_parameters(&self) -> Vec<Symbol> {
        let templates = self.session.sources.loaded().filter(|file| !file.is_data());
        let documents = templates.filter_map(|file| self.session.document(file));
        documents.flat_map(|document| declarations(document.root(), "parameters")).collect()
    }
}

/// What a map declares under a keyname, as it is written.
pub fn declarations(holder: Node<'_>, section: &'static str) -> Vec<Symbol> {
    let entries =
        holder.get(section).into_iter().flat_map(|it| it.entries().chain(it.items().filter_map(Node::single)));
    entries.map(|(key, body)| declaration(section, key, body)).collect()
}

pub fn declaration(section: &'static str, key: Node<'_>, body: Node<'_>) -> Symbol {
    let field = |name| body.get(name).and_then(Node::text).cloned();
    Symbol {
        type_name: field("type").or_else(|| field("derived_from")),
        description: field("description"),
        is_required: section == "parameters" && body.get("default").is_none(),
        at: Some(key.span()),
        ..Symbol::new(section, text(key))
    }
}
