//! The files of one run: each is read and decoded once, and numbered.

use std::cell::RefCell;
use std::io::Read;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Algorithm, Depth, FileId, LineIndex, LoadError, Loader, Location, Span, credential, secrets};
use crate::base::limits::{Limit, Limits};

/// With this much room from the start, most files take one call of the system and not ten.
const USUAL_SIZE: usize = 32 << 10;

/// What a file is to the run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    /// The IR records its name.
    Template,
    /// An environment, inputs, state or the like, which leaves no trace in the IR.
    Data,
}

struct File {
    location: Option<Location>,
    ir_name: String,
    text: Option<Arc<str>>,
    concealed: Vec<Span>,
}

/// The files that a run has loaded, and the way to more.
pub struct Sources<'l> {
    pub(super) loader: &'l dyn Loader,
    limits: Limits,
    /// Whether `--secret` was given, so that any template may hold a secret.
    pub names_secrets: bool,
    /// By `Role`.
    files: [Vec<File>; 2],
    loaded: FxHashMap<(Location, Role), Result<FileId, LoadError>>,
    /// Those whose bytes were asked for.
    read: RefCell<FxHashSet<Location>>,
    digests: FxHashMap<(Location, Algorithm), Result<String, LoadError>>,
}

impl<'l> Sources<'l> {
    pub fn new(loader: &'l dyn Loader, limits: &Limits) -> Self {
        Self {
            loader,
            limits: limits.clone(),
            names_secrets: false,
            files: Default::default(),
            loaded: FxHashMap::default(),
            read: RefCell::default(),
            digests: FxHashMap::default(),
        }
    }

    /// Reads and decodes a file, unless it was loaded before under any name.
    pub fn load(&mut self, at: &Location, role: Role) -> Result<FileId, LoadError> {
        let key = (self.identify(at)?, role);
        if let Some(earlier) = self.loaded.get(&key) {
            return earlier.clone();
        }
        let outcome = self.decode(at, key.0.name(), role);
        self.loaded.insert(key, outcome.clone());
        outcome
    }

    /// A malformed file is numbered too, so that the error can point into it.
    fn decode(&mut self, at: &Location, ir_name: String, role: Role) -> Result<FileId, LoadError> {
        let bytes = self.bytes(at)?;
        let (text, encoding, malformed) = encoding_rs::UTF_8.decode(&bytes);
        let file = self.register(Some(at.clone()), ir_name, Some(text.as_ref().into()), role);
        if !malformed {
            return Ok(file);
        }
        self.conceal_defaults(file);
        let start = text.find(char::REPLACEMENT_CHARACTER).unwrap_or_default();
        let (line, column) = LineIndex::new(&*text).position(start);
        let (name, encoding) = (self.loader.spell(at), encoding.name());
        Err(LoadError::BadEncoding { name, encoding, at: Span { file, line, column, len: 1 } })
    }

    /// A file's content, which is neither decoded nor remembered.
    pub fn bytes(&self, at: &Location) -> Result<Vec<u8>, LoadError> {
        self.read.borrow_mut().insert(at.clone());
        let mut bytes = Vec::with_capacity(USUAL_SIZE);
        let enough = self.limits.get(Limit::FileSize).saturating_add(1);
        self.loader.read(at, &mut |content| content.take(enough).read_to_end(&mut bytes).map(drop))?;
        match self.limits.check(Limit::FileSize, bytes.len() as u64) {
            Ok(()) => Ok(bytes),
            Err(exceeded) => Err(LoadError::PastLimit { name: self.loader.spell(at), exceeded }),
        }
    }

    /// The digest of a file of any size, in lower-case hexadecimal. It is worked out once.
    pub fn digest(&mut self, at: &Location, algorithm: Algorithm) -> Result<String, LoadError> {
        let loader = self.loader;
        let known = self.digests.entry((self.identify(at)?, algorithm));
        known.or_insert_with(|| algorithm.digest(loader, at)).clone()
    }

    /// The files that lie directly in `folder`, sorted.
    pub fn files_in(&self, folder: &Location) -> Vec<Location> {
        self.loader.list(folder, Depth::Children)
    }

    /// Numbers text that is embedded or was given directly.
    pub fn add(&mut self, name: impl Into<String>, text: impl Into<Arc<str>>, role: Role) -> FileId {
        self.register(None, name.into(), Some(text.into()), role)
    }

    /// Numbers a template that an IR names. Its text is not at hand.
    pub fn add_recorded(&mut self, name: impl Into<String>) -> FileId {
        self.register(None, name.into(), None, Role::Template)
    }

    fn register(&mut self, location: Option<Location>, ir_name: String, text: Option<Arc<str>>, role: Role) -> FileId {
        let files = &mut self.files[role as usize];
        let file = match role {
            Role::Template => FileId::template(files.len()),
            Role::Data => FileId::data(files.len()),
        };
        let concealed = credential::login_spans(text.as_deref().unwrap_or_default(), file);
        files.push(File { location, ir_name, text, concealed });
        file
    }

    /// Nothing for a number that was never given out, which a damaged IR may hold.
    fn file(&self, file: FileId) -> Option<&File> {
        self.files[usize::from(file.is_data())].get(file.index())
    }

    /// The text without its byte-order mark; empty if it is not at hand.
    pub fn text(&self, file: FileId) -> Arc<str> {
        self.file(file).and_then(|file| file.text.clone()).unwrap_or_default()
    }

    /// Nothing for a file that was added rather than loaded.
    pub fn location(&self, file: FileId) -> Option<&Location> {
        self.file(file)?.location.as_ref()
    }

    /// As [`location`](Self::location), but where the redirects ended if the file was downloaded.
    pub fn final_location(&self, file: FileId) -> Option<Location> {
        self.location(file).map(|at| self.loader.final_location(at))
    }

    /// The path that the IR records. Files under different `-I` folders may share one.
    pub fn ir_name(&self, file: FileId) -> &str {
        self.file(file).map_or("", |file| &file.ir_name)
    }

    pub fn ir_name_of(&self, at: &Location) -> String {
        self.loader.identify(at).as_ref().unwrap_or(at).name()
    }

    /// The name in diagnostics, which opens from the current folder.
    pub fn display_name(&self, file: FileId) -> String {
        self.location(file).map_or_else(|| self.ir_name(file).to_owned(), |at| self.loader.spell(at))
    }

    pub fn display_name_of(&self, at: &Location) -> String {
        self.loader.spell(at)
    }

    /// The templates' IR names, by [`FileId::index`].
    pub fn template_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.files[Role::Template as usize].iter().map(|file| file.ir_name.as_str())
    }

    /// The files that were loaded rather than added.
    pub fn loaded(&self) -> impl Iterator<Item = FileId> {
        let [templates, data] = self.files.each_ref().map(|files| 0..files.len());
        templates.map(FileId::template).chain(data.map(FileId::data)).filter(|file| self.location(*file).is_some())
    }

    /// The display names of the files that were loaded, digested or read in any other way.
    pub fn names_read(&self) -> Vec<String> {
        let read = self.read.borrow();
        let loaded = self.files.iter().flatten().filter_map(|file| file.location.as_ref());
        let digested = self.digests.keys().map(|(at, _)| at);
        loaded.chain(digested).chain(read.iter()).map(|at| self.loader.spell(at)).collect()
    }

    /// Marks text as secret, to be masked wherever its lines are quoted.
    pub fn conceal(&mut self, span: Span) {
        if let Some(file) = self.files[usize::from(span.file.is_data())].get_mut(span.file.index()) {
            file.concealed.push(span);
        }
    }

    /// For a file that has no tree: conceals every credential, and every default if one of them may be a secret.
    pub fn conceal_defaults(&mut self, file: FileId) {
        let text = self.text(file);
        if self.names_secrets || secrets::may_hide_parameters(&text) {
            secrets::values_of("default", &text, file).into_iter().for_each(|span| self.conceal(span));
        }
        secrets::values_of("credential", &text, file).into_iter().for_each(|span| self.conceal(span));
    }

    pub fn concealed(&self, file: FileId) -> &[Span] {
        self.file(file).map_or(&[], |file| &file.concealed)
    }
}
