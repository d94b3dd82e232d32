//! The state that all passes of one run share, and what a front end hands to the evaluator.

mod comments;
mod handover;
mod index;
mod library;
mod reference;
mod request;
mod shared;
mod tree;
mod unused;

use std::cell::OnceCell;
use std::sync::Arc;

pub use handover::{Bindings, Expand, Given, Lowered, Site};
pub use index::{Index, Symbol};
pub use library::{Findings, Library, LibraryFile, Pending};
pub use reference::Reference;
pub use request::Request;
use rustc_hash::{FxHashMap, FxHashSet};
pub use shared::{Profiles, Shared, TreeId};
pub use tree::{Profile, Tree};
pub use unused::Unused;

use self::shared::TreeKey;
use crate::base::diag::{Diagnostic, Habits, Policy, Sink};
use crate::base::limits::{Limit, Limits};
use crate::base::memory;
use crate::base::source::{FileId, Loader, Location, Role, Sources, Span};
use crate::base::value::Text;
use crate::ir::{Catalog, Tally};
use crate::syntax::yaml::{self, Document};

/// Stands for the file in which a flag is written.
pub const COMMAND_LINE: &str = "<command line>";
/// In bytes. A smaller file's tree is not worth freeing.
const LARGE_FILE: usize = 1 << 20;

/// The rules by which a file's YAML is read.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Syntax {
    ByContent,
    Environment,
}

impl Syntax {
    fn parse(self, text: &str, file: FileId, limits: &Limits, out: &mut Vec<Diagnostic>) -> Option<Arc<Document>> {
        let parse = match self {
            Self::ByContent => yaml::parse,
            Self::Environment => yaml::parse_environment,
        };
        parse(text, file, limits, out).map(Arc::new)
    }
}

pub struct Session<'l> {
    pub sources: Sources<'l>,
    pub sink: Sink,
    pub limits: Limits,
    pub catalog: Catalog,
    /// The size of the IR, as far as the last evaluation has made it.
    pub output: Tally,
    /// Only an editor asks for one, by setting this before the run.
    pub index: Option<Index>,
    /// Whether the run leaves its `evaluation`, so that it can be asked where a value comes from. Set before the run.
    pub keeps_evaluation: bool,
    /// Only the evaluator knows its type.
    pub evaluation: Option<Box<dyn std::any::Any>>,
    /// Only `pack` asks for these, by setting this before the run.
    pub references: Option<Vec<Reference>>,
    /// The top of the CSAR that holds the entry.
    pub package: Option<Location>,
    /// Whether the process ends after this run, so that freeing its memory is wasted time.
    pub is_last: bool,
    /// Set before the run, if it is one of a batch.
    pub shared: Option<Arc<Shared>>,
    /// Set before the run, if the folder around its entry was searched.
    pub surroundings: Option<Arc<Tree>>,
    /// The keys of `parameter_defaults` that its templates declare, as a [`Tree`] has them. Noted if it has `surroundings`.
    pub used_defaults: Vec<(String, Text)>,
    /// What the batch is to learn from this run, once it has ended.
    pub pending: Option<Pending>,
    /// For each of the units' `checks`, from the top-level unit's first on: whether it reported nothing.
    pub passed_checks: Vec<bool>,
    /// The name of the dialect that TOSCA is read in, unless that is the standard.
    pub dialect: Option<&'static str>,
    pub habits: &'static Habits,
    /// The files and folders of `--import`.
    pub catalogues: Vec<Location>,
    /// The content of each file that a `get_file` has named.
    pub embedded: FxHashMap<Location, Text>,
    pub unused: Unused,
    /// The errors that were found there.
    pub pardoned: Vec<Diagnostic>,
    pub loader: &'l dyn Loader,
    aliased_size: u64,
    environments: FxHashSet<FileId>,
    shared_trees: FxHashMap<FileId, TreeId>,
    /// A cell is empty while its tree is [released](Self::release_large_trees).
    documents: FxHashMap<FileId, OnceCell<Option<Arc<Document>>>>,
}

impl<'l> Session<'l> {
    pub fn new(loader: &'l dyn Loader, policy: Policy, limits: Limits) -> Self {
        Self {
            sources: Sources::new(loader, &limits),
            sink: Sink::new(policy, &limits),
            output: Tally::new(&limits),
            limits,
            catalog: Catalog::default(),
            index: None,
            keeps_evaluation: false,
            evaluation: None,
            references: None,
            package: None,
            is_last: false,
            shared: None,
            surroundings: None,
            used_defaults: Vec::new(),
            pending: None,
            passed_checks: Vec::new(),
            dialect: None,
            habits: &Habits::NONE,
            catalogues: Vec::new(),
            embedded: FxHashMap::default(),
            unused: Unused::default(),
            pardoned: Vec::new(),
            loader,
            aliased_size: 0,
            environments: FxHashSet::default(),
            shared_trees: FxHashMap::default(),
            documents: FxHashMap::default(),
        }
    }

    /// A session for another try at the same entry. It has the files until they are [taken back](Self::take_sources),
    /// so that the places of both tries mean the same.
    pub fn trial(&mut self, sink: Sink) -> Self {
        let mut trial = Self { sink, ..Self::new(self.loader, Policy::default(), self.limits.clone()) };
        trial.surroundings.clone_from(&self.surroundings);
        std::mem::swap(&mut self.sources, &mut trial.sources);
        trial
    }

    pub fn take_sources(&mut self, trial: Self) {
        self.sources = trial.sources;
    }

    /// A file's tree, or nothing after a syntax error. What is wrong with its YAML goes to `out` the first time only.
    pub fn parse(&mut self, file: FileId, out: &mut Vec<Diagnostic>) -> Option<Arc<Document>> {
        if self.has_parsed(file) {
            return self.document(file).cloned();
        }
        let document = self.tree(file, out).filter(|document| self.admit_aliases(document, out));
        match &document {
            None => self.sources.conceal_defaults(file),
            // A secret that starts with `!` reads as a tag, and then is bound to no name that would mark it.
            Some(data) if file.is_data() => {
                data.faults(yaml::Typing::Heat).iter().for_each(|fault| self.sources.conceal(fault.span));
            }
            Some(_) => {}
        }
        document.iter().for_each(|document| self.read_comments(file, document, out));
        document.iter().flat_map(|it| &it.overridden).for_each(|span| self.sources.conceal(*span));
        self.documents.insert(file, document.clone().into());
        document
    }

    /// The entry is each run's own. Any other file may have been parsed by another run of the batch.
    fn tree(&mut self, file: FileId, out: &mut Vec<Diagnostic>) -> Option<Arc<Document>> {
        let (text, syntax) = (self.sources.text(file), self.syntax(file));
        match &self.shared {
            Some(shared) if file != FileId::ENTRY => {
                let tree =
                    shared.tree(TreeKey { file, name: self.sources.display_name(file), syntax }, text, &self.limits);
                self.shared_trees.insert(file, tree.id);
                out.extend(tree.faults.iter().cloned());
                tree.document.clone()
            }
            _ => syntax.parse(&text, file, &self.limits, out),
        }
    }

    fn syntax(&self, file: FileId) -> Syntax {
        if self.environments.contains(&file) { Syntax::Environment } else { Syntax::ByContent }
    }

    /// Nothing unless the batch shares the file's tree.
    pub fn tree_id(&self, file: FileId) -> Option<TreeId> {
        self.shared_trees.get(&file).copied()
    }

    /// Tells the batch what this run has found out. It is called once the entry is evaluated.
    pub fn share_findings(&mut self) {
        if let (Some(shared), Some(pending)) = (&self.shared, self.pending.take()) {
            let (library, findings) = pending.settle(&self.passed_checks);
            shared.libraries.insert(library, findings);
        }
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
        let parse_again = || self.syntax(file).parse(&self.sources.text(file), file, &self.limits, &mut Vec::new());
        self.documents.get(&file)?.get_or_init(parse_again).as_ref()
    }

    /// Frees memory for the evaluator. A tree takes four times its file, and once lowered serves only to place faults.
    pub fn release_large_trees(&mut self) {
        let mut released = 0;
        for (file, tree) in &mut self.documents {
            let size = self.sources.text(*file).len();
            if matches!(tree.get(), Some(Some(_))) && size > LARGE_FILE {
                tree.take();
                released += size;
            }
        }
        self.after_freeing(released);
    }

    /// Follows the freeing of what was read from so many bytes.
    pub fn after_freeing(&self, bytes: usize) {
        if self.is_last && bytes > LARGE_FILE {
            memory::hand_back();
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

    /// Like [`Self::open`], for a Heat environment, whose YAML has rules of its own.
    pub fn open_environment(&mut self, at: &Location, named_at: Span) -> Option<(FileId, Arc<Document>)> {
        self.environments.extend(self.sources.load(at, Role::Data).ok());
        self.open(at, Role::Data, named_at)
    }

    pub fn link(&mut self, used_at: Span, defined_at: Span) {
        if let Some(index) = &mut self.index {
            index.links.push((used_at, defined_at));
        }
    }

    pub fn note(&mut self, reference: impl FnOnce() -> Reference) {
        if let Some(references) = &mut self.references {
            references.push(reference());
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
