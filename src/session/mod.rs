//! The state that all passes of one run share, and what a front end hands to the evaluator.

mod handover;
mod index;

use std::cell::OnceCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;

pub use handover::{Bindings, Expand, Given, Lowered, Place};
pub use index::{Index, Symbol};

use crate::diag::{Diagnostic, Policy, Sink};
use crate::limits::{Limit, Limits};
use crate::program::Catalog;
use crate::source::{FileId, Loader, Location, Role, Sources, Span};
use crate::yaml::{self, Document};

/// Stands for the file in which a flag is written.
pub const COMMAND_LINE: &str = "<command line>";
/// In bytes. A smaller file's tree is not worth freeing.
const LARGE_FILE: usize = 1 << 20;

pub struct Session<'l> {
    pub sources: Sources<'l>,
    pub sink: Sink,
    pub limits: Limits,
    pub catalog: Catalog,
    /// Only an editor asks for one, by setting this before the run.
    pub index: Option<Index>,
    /// Whether the process ends after this run, so that freeing its memory is wasted time.
    pub is_last: bool,
    aliased_size: u64,
    /// A cell is empty while its tree is [released](Self::release_large_trees).
    documents: FxHashMap<FileId, OnceCell<Option<Arc<Document>>>>,
}

impl<'l> Session<'l> {
    pub fn new(loader: &'l dyn Loader, policy: Policy, limits: Limits) -> Self {
        Self {
            sources: Sources::new(loader, &limits),
            sink: Sink::new(policy, &limits),
            limits,
            catalog: Catalog::default(),
            index: None,
            is_last: false,
            aliased_size: 0,
            documents: FxHashMap::default(),
        }
    }

    /// A file's tree, or nothing after a syntax error. What is wrong with its YAML goes to `out` the first time only.
    pub fn parse(&mut self, file: FileId, out: &mut Vec<Diagnostic>) -> Option<Arc<Document>> {
        if self.has_parsed(file) {
            return self.document(file).cloned();
        }
        let parsed = yaml::parse(&self.sources.text(file), file, &self.limits, out);
        let document = parsed.filter(|document| self.admit_aliases(document, out)).map(Arc::new);
        match &document {
            None => self.sources.conceal_defaults(file),
            // A secret that starts with `!` reads as a tag, and then is bound to no name that would mark it.
            Some(data) if file.is_data() => {
                data.faults(yaml::Dialect::Heat).iter().for_each(|fault| self.sources.conceal(fault.span));
            }
            Some(_) => {}
        }
        self.documents.insert(file, document.clone().into());
        document
    }

    /// Many files may each keep within the limit on aliases, and pass it together.
    fn admit_aliases(&mut self, document: &Document, out: &mut Vec<Diagnostic>) -> bool {
        let sum = self.aliased_size.saturating_add(document.aliased_size);
        match self.limits.check(Limit::AliasSize, sum) {
            Ok(()) => self.aliased_size = sum,
            Err(exceeded) => out.push(Diagnostic::exceeded(exceeded, Span::start_of(document.root().span().file))),
        }
        self.aliased_size == sum
    }

    /// A file's tree, if it was parsed.
    pub fn document(&self, file: FileId) -> Option<&Arc<Document>> {
        let parse_again = || yaml::parse(&self.sources.text(file), file, &self.limits, &mut Vec::new()).map(Arc::new);
        self.documents.get(&file)?.get_or_init(parse_again).as_ref()
    }

    /// Frees memory for the evaluator. A tree takes six times its file, and once lowered serves only to place faults.
    pub fn release_large_trees(&mut self) {
        for (file, tree) in &mut self.documents {
            if matches!(tree.get(), Some(Some(_))) && self.sources.text(*file).len() > LARGE_FILE {
                tree.take();
            }
        }
    }

    /// Whether a file was read as YAML, with or without success.
    pub fn has_parsed(&self, file: FileId) -> bool {
        self.documents.contains_key(&file)
    }

    /// Loads and parses a file that is named at `named_at`, and reports why if that fails.
    pub fn open(&mut self, at: &Location, role: Role, named_at: Span) -> Option<(FileId, Arc<Document>)> {
        let mut found = Vec::new();
        let opened = match self.sources.load(at, role) {
            Ok(file) => self.parse(file, &mut found).map(|document| (file, document)),
            Err(error) => {
                found.push(Diagnostic::unloadable(&error, named_at));
                None
            }
        };
        self.sink.extend(found);
        opened
    }

    pub fn link(&mut self, used_at: Span, defined_at: Span) {
        if let Some(index) = &mut self.index {
            index.links.push((used_at, defined_at));
        }
    }

    pub fn is_flag(&self, at: Span) -> bool {
        self.sources.ir_name(at.file) == COMMAND_LINE
    }

    /// The place for what a flag says, which has no file of its own.
    pub fn flag_span(&mut self, text: &str) -> Span {
        let file = self.sources.add(COMMAND_LINE, text, Role::Data);
        Span { len: text.chars().count() as u32, ..Span::start_of(file) }
    }
}
