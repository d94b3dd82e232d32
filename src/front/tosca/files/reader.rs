//! Reads a part of a file by the rules of that file's version, and reports what is wrong with it.
//!
//! Every later pass reads and reports through this. It knows no declaration and no type.

use super::Files;
use crate::base::diag::{Code, Diagnostic, Habit, Leniency, Severity, choices};
use crate::base::limits::Limit;
use crate::base::value;
use crate::base::value::{Text, Value};
use crate::base::versions::tosca::Version;
use crate::front::tosca::dialects::Standing;
use crate::front::tosca::grammar::details::details;
use crate::front::tosca::grammar::feature::Feature;
use crate::front::tosca::grammar::interface::is_interface_keyname;
use crate::front::tosca::grammar::tables::Table;
use crate::front::tosca::grammar::{text, written};
use crate::session::Session;
use crate::syntax::grammar;
use crate::syntax::grammar::{Fields, Shape};
use crate::syntax::yaml::{Node, Typing};

/// What a search through all types in scope is charged as.
const MANY_NAMES: usize = 5_000;

/// Among more names than this, listing some is no help.
const MOST_CHOICES: usize = 24;

pub struct Reader<'d, 'l> {
    pub session: &'d mut Session<'l>,
    pub files: &'d Files,
    /// Whether secrets may be written.
    pub reveals: bool,
    /// The diagnostics that are held back, while some are.
    withheld: Option<Vec<Diagnostic>>,
    /// The definitions and values made so far. A small file can ask for very many.
    spent: usize,
    is_exhausted: bool,
}

impl Extend<Diagnostic> for Reader<'_, '_> {
    fn extend<I: IntoIterator<Item = Diagnostic>>(&mut self, diagnostics: I) {
        let diagnostics = diagnostics.into_iter().filter_map(|diagnostic| self.files.judge(diagnostic));
        match &mut self.withheld {
            Some(withheld) => withheld.extend(diagnostics),
            None => self.session.sink.extend(diagnostics),
        }
    }
}

impl<'d, 'l> Reader<'d, 'l> {
    pub fn new(session: &'d mut Session<'l>, files: &'d Files) -> Self {
        Self { session, files, reveals: false, withheld: None, spent: 0, is_exhausted: false }
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.extend([diagnostic]);
    }

    /// Holds back all that is reported until [`take_withheld`](Self::take_withheld).
    pub fn withhold(&mut self) {
        self.withheld = Some(Vec::new());
    }

    pub fn take_withheld(&mut self) -> Vec<Diagnostic> {
        self.withheld.take().unwrap_or_default()
    }

    /// That of the file in which a node is written.
    pub fn version(&self, node: Node<'_>) -> Version {
        self.files.all[&node.span().file].version
    }

    /// Whether the version of the file in which a node is written has a feature.
    pub fn has(&self, feature: Feature, at: Node<'_>) -> bool {
        feature.is_in(self.version(at))
    }

    /// Whether a leniency would go unreported at a node, so that a costly check can be spared.
    pub fn forgives(&self, leniency: Leniency, at: Node<'_>) -> bool {
        self.files.dialect.standing(leniency, self.version(at)) == Standing::Forgiven
    }

    /// Whether a leniency would be an error at a node, even without `--strict`.
    pub fn refuses(&self, leniency: Leniency, at: Node<'_>) -> bool {
        self.files.dialect.standing(leniency, self.version(at)) == Standing::Refused
    }

    /// Whether the dialect has a habit.
    pub fn follows(&self, habit: Habit) -> bool {
        self.files.dialect.habits.has(habit)
    }

    /// The `details` of an entity, with those keynames of the dialect that the IR keeps there.
    pub fn with_dialect_details(&self, others: Option<Value>, fields: &Fields<'_>) -> Option<Value> {
        let keynames = self.files.dialect.keynames.details;
        if keynames.is_empty() { others } else { details(others.as_ref(), fields, keynames) }
    }

    /// The keynames of the entity that `owner` names.
    pub fn read(&mut self, table: &Table, owner: Node<'d>, body: Node<'d>) -> Fields<'d> {
        self.files.dialect.read(table, self.version(body), owner.span(), body, |_| true, self)
    }

    /// As [`read`](Self::read), where a lone scalar is short for the entity with just that `keyname`.
    pub fn read_or_short(&mut self, table: &Table, keyname: &str, owner: Node<'d>, body: Node<'d>) -> Fields<'d> {
        if body.text().is_some() && !body.is_null() {
            let version = self.version(body);
            grammar::read_short(self.files.dialect.table(table, version), version, keyname, body, self)
        } else {
            self.read(table, owner, body)
        }
    }

    /// As [`read`](Self::read), where operations may stand beside the keynames.
    pub fn read_interface(&mut self, table: &Table, owner: Node<'d>, body: Node<'d>) -> Fields<'d> {
        let version = self.version(body);
        let is_keyname = |key| is_interface_keyname(table, version, key);
        self.files.dialect.read(table, version, owner.span(), body, is_keyname, self)
    }

    /// As [`read`](Self::read), where the keynames stand beside the entity's name, in one map.
    pub fn read_beside(&mut self, table: &Table, name: Node<'d>, map: Node<'d>) -> Fields<'d> {
        self.files.dialect.read(table, self.version(map), name.span(), map, |key| key.id() != name.id(), self)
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
            self.report(Diagnostic::lenient(Leniency::NameIsNoString, key.span(), message).help("put it in quotes"));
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

    /// Counts definitions or values that are made.
    pub fn spend(&mut self, count: usize) {
        self.spent += count;
    }

    /// Whether the limit was passed, so that the result lacks parts.
    pub fn is_exhausted(&self) -> bool {
        self.is_exhausted
    }

    /// Whether all that is made so far keeps within the limit. The first time it does not, that is reported at `at`.
    pub fn is_affordable(&mut self, at: Node<'_>) -> bool {
        let Err(exceeded) = self.session.limits.check(Limit::Expansion, self.spent as u64) else { return true };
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
        if let (Some(_), Some((key, _))) = (fields.get(first), fields.entry(second)) {
            let message = format!("`{first}` and `{second}` exclude each other");
            self.report(
                Diagnostic::lenient(Leniency::ExclusiveKeynames, key.span(), message).help("keep only one of them"),
            );
        }
    }

    pub fn is_version(&self, text: &str) -> bool {
        let parse =
            if self.follows(Habit::MavenVersions) { value::Version::parse_loosely } else { value::Version::parse };
        parse(text).is_some()
    }

    /// Checks that a scalar is a version.
    pub fn check_version(&mut self, version: Option<Node<'d>>, severity: Severity) {
        let Some(node) = version else { return };
        if node.text().is_some_and(|text| !self.is_version(text)) {
            let message = format!("`{}` is no version", text(node));
            let help = "write `major.minor`, optionally followed by `.fix`, `.qualifier` and `-build`";
            self.report(Diagnostic::new(severity, Code::TypeMismatch, node.span(), message).help(help));
        }
    }

    /// In 1.x, metadata are strings, so each is kept as it is spelt.
    pub fn metadata(&mut self, node: Option<Node<'_>>) -> Option<Value> {
        let node = node?;
        if node.text().is_some() {
            let message = format!("`metadata` must be a map, but this is {}", node.described());
            self.report(
                Diagnostic::lenient(Leniency::MetadataAreNoStrings, node.span(), message)
                    .help("write it as `name: value`"),
            );
            return Some(Value::map([("metadata", text(node).into())]));
        }
        if !self.has(Feature::TextMetadata, node) {
            return Some(written(node));
        }
        Some(Value::map(node.entries().map(|(key, value)| {
            if value.text().is_none() {
                let message = format!("metadata must be strings, but `{}` is {}", text(key), value.described());
                self.report(Diagnostic::lenient(Leniency::MetadataAreNoStrings, value.span(), message));
            }
            (text(key), value.text().map_or_else(|| written(value), Value::from))
        })))
    }
}
