//! The state of one lowering, and the ways of reporting that all its parts share.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::files::Files;
use super::grammar::tables::Table;
use super::names::Names;
use super::types::artifact_file::ArtifactFiles;
use super::types::definition::Definition;
use super::types::schema::Schemas;
use super::{Version, text, written};
use crate::base::diag::{Code, Diagnostic, Severity, choices};
use crate::base::limits::Limit;
use crate::base::source::FileId;
use crate::base::value::{Text, Value};
use crate::ir::{Check, Named};
use crate::session::Session;
use crate::syntax::grammar::{
    Fields, Shape, {self},
};
use crate::syntax::yaml::{Node, Typing};

/// What a search through all types in scope is charged as.
const MANY_NAMES: usize = 5_000;
/// Among more names than this, listing some is no help.
const MOST_CHOICES: usize = 24;

pub struct Lowerer<'d, 'l> {
    pub session: &'d mut Session<'l>,
    pub files: &'d Files,
    /// The top-level keynames of each file.
    pub roots: FxHashMap<FileId, Rc<Fields<'d>>>,
    pub names: Names<'d>,
    pub schemas: Schemas,
    pub artifact_files: ArtifactFiles,
    /// Definitions whose defaults are still to be checked, which must wait until the types they need are whole.
    pub unchecked: Vec<(Text, Rc<Definition<'d>>)>,
    pub checks: Vec<Check>,
    /// The keynames of the service that is being lowered.
    pub service: Rc<Fields<'d>>,
    /// Those of the workflow that is being lowered.
    pub workflow_inputs: Named<Rc<Definition<'d>>>,
    /// While a substituting service is lowered: its diagnostics, which count only if it is chosen.
    pub faults: Option<Vec<Diagnostic>>,
    /// The definitions and values made so far. A small file can ask for very many.
    pub made: usize,
    /// Whether that has passed its limit, so that the result lacks parts.
    pub is_exhausted: bool,
    /// Whether secrets may be written.
    pub reveals: bool,
}

impl Extend<Diagnostic> for Lowerer<'_, '_> {
    fn extend<I: IntoIterator<Item = Diagnostic>>(&mut self, diagnostics: I) {
        match &mut self.faults {
            Some(faults) => faults.extend(diagnostics),
            None => self.session.sink.extend(diagnostics),
        }
    }
}

impl<'d, 'l> Lowerer<'d, 'l> {
    pub fn new(session: &'d mut Session<'l>, files: &'d Files) -> Self {
        Self {
            session,
            files,
            roots: FxHashMap::default(),
            names: Names::new(files.has_gaps),
            schemas: Schemas::default(),
            artifact_files: ArtifactFiles::default(),
            unchecked: Vec::new(),
            checks: Vec::new(),
            service: Rc::default(),
            workflow_inputs: Named::default(),
            faults: None,
            made: 0,
            is_exhausted: false,
            reveals: false,
        }
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.extend([diagnostic]);
    }

    /// That of the file in which a node is written.
    pub fn version(&self, node: Node<'_>) -> Version {
        self.files.all[&node.span().file].version
    }

    pub fn is_2_0(&self, node: Node<'_>) -> bool {
        self.version(node) >= Version::V2_0
    }

    /// For a rule that tools for 1.x do not enforce.
    pub fn lenient_in_1_x(&self, node: Node<'_>) -> Severity {
        if self.is_2_0(node) { Severity::Error } else { Severity::Lenient }
    }

    /// The keynames of the entity that `owner` names.
    pub fn read(&mut self, table: &Table, owner: Node<'d>, body: Node<'d>) -> Fields<'d> {
        grammar::read(table, self.version(body), owner.span(), body, self)
    }

    /// As [`read`](Self::read), where a lone scalar is short for the entity with just that `keyname`.
    pub fn read_or_short(&mut self, table: &Table, keyname: &str, owner: Node<'d>, body: Node<'d>) -> Fields<'d> {
        if body.text().is_some() && !body.is_null() {
            grammar::read_short(table, self.version(body), keyname, body, self)
        } else {
            self.read(table, owner, body)
        }
    }

    pub fn expect(&mut self, shape: Shape, subject: impl std::fmt::Display, node: Node<'_>) -> bool {
        grammar::expect(shape, Typing::Tosca, subject, node, self)
    }

    /// The name that a key declares.
    pub fn name(&mut self, key: Node<'_>) -> Text {
        let name = text(key);
        if name.is_empty() {
            self.report(Diagnostic::error(Code::WrongShape, key.span(), "a name must be a string that is not empty"));
        } else if !matches!(key.scalar(Typing::Tosca), Value::Str(_)) {
            let message = format!("a name must be a string, but `{name}` is {}", key.described());
            self.report(Diagnostic::lenient(Code::WrongShape, key.span(), message).help("put it in quotes"));
        }
        name
    }

    pub fn link(&mut self, used: Node<'_>, defined: Node<'_>) {
        self.session.link(used.span(), defined.span());
    }

    /// Whether to look through all types in scope for advice, which takes as long as a search among many names.
    pub fn may_search_types(&self) -> bool {
        self.session.sink.may_search(MANY_NAMES)
    }

    /// Whether all that is made so far keeps within the limit. The first time it does not, that is reported at `at`.
    pub fn is_affordable(&mut self, at: Node<'_>) -> bool {
        let Err(exceeded) = self.session.limits.check(Limit::Expansion, self.made as u64) else { return true };
        if !std::mem::replace(&mut self.is_exhausted, true) {
            self.session.sink.push(Diagnostic::exceeded(exceeded, at.span()));
        }
        false
    }

    /// The error for a name that is none of `known`, with the nearest of them or else the choices.
    pub fn unknown<S: AsRef<str>>(
        &self,
        code: Code,
        name: Node<'_>,
        message: String,
        known: impl IntoIterator<Item = S> + Clone,
    ) -> Diagnostic {
        let few = || {
            let few: Vec<_> = known.clone().into_iter().take(MOST_CHOICES + 1).collect();
            if few.len() <= MOST_CHOICES { choices(few) } else { None }
        };
        let help = self.session.sink.suggest(&text(name), known.clone().into_iter()).or_else(few);
        Diagnostic::error(code, name.span(), message).help_if(help)
    }

    pub fn report_missing(&mut self, table: &Table, keyname: &str, owner: Node<'_>, severity: Severity) {
        let message = format!("{} needs `{keyname}`", table.entity);
        let help = format!("add `{keyname}`; only a refinement of an inherited definition may leave it out");
        self.report(Diagnostic::new(severity, Code::MissingKeyname, owner.span(), message).help(help));
    }

    /// Reports the second of two keynames that exclude each other.
    pub fn check_exclusive(&mut self, fields: &Fields<'d>, [first, second]: [&str; 2]) {
        if let Some((key, _)) = fields.entry(second).filter(|_| fields.get(first).is_some()) {
            let message = format!("`{first}` and `{second}` exclude each other");
            self.report(Diagnostic::lenient(Code::MisplacedKeyname, key.span(), message).help("keep only one of them"));
        }
    }

    /// In 1.x, metadata are strings, so each is kept as it is spelt.
    pub fn metadata(&mut self, node: Option<Node<'_>>) -> Option<Value> {
        let node = node?;
        if node.text().is_some() {
            let message = format!("`metadata` must be a map, but this is {}", node.described());
            self.report(Diagnostic::lenient(Code::WrongShape, node.span(), message).help("write it as `name: value`"));
            return Some(Value::map([("metadata", text(node).into())]));
        }
        if self.is_2_0(node) {
            return Some(written(node));
        }
        Some(Value::map(node.entries().map(|(key, value)| {
            if value.text().is_none() {
                let message = format!("metadata must be strings, but `{}` is {}", text(key), value.described());
                self.report(Diagnostic::lenient(Code::WrongShape, value.span(), message));
            }
            (text(key), value.text().map_or_else(|| written(value), Value::from))
        })))
    }
}
