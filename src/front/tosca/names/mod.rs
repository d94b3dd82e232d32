//! What each file declares, and which declaration a name means from where it is written.
//!
//! Nothing is copied along imports: a name leads to its few declarations, and the imports are searched for those.

pub mod declarations;
pub mod lineage;

use std::collections::VecDeque;
use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::diag::{Code, Diagnostic, did_you_mean};
use crate::base::source::FileId;
use crate::base::value::{Kind, Text};
use crate::front::tosca::dialects::normative;
use crate::front::tosca::files::Import;
use crate::front::tosca::grammar::category::Category;
use crate::front::tosca::lowerer::Lowerer;
use crate::front::tosca::names::lineage::Parent;
use crate::front::tosca::types::Type;
use crate::front::tosca::{Version, text};
use crate::syntax::grammar::Fields;
use crate::syntax::yaml::Node;

/// TOSCA 1.3 §3.3, 2.0 §9.1: each with the first and the last version that has it.
const PRIMITIVES: &[(&str, Kind, Version, Version)] = &[
    ("string", Kind::String, Version::V1_0, Version::V2_0),
    ("integer", Kind::Integer, Version::V1_0, Version::V2_0),
    ("float", Kind::Float, Version::V1_0, Version::V2_0),
    ("boolean", Kind::Boolean, Version::V1_0, Version::V2_0),
    ("timestamp", Kind::Timestamp, Version::V1_0, Version::V2_0),
    ("version", Kind::Version, Version::V1_0, Version::V2_0),
    ("list", Kind::List, Version::V1_0, Version::V2_0),
    ("map", Kind::Map, Version::V1_0, Version::V2_0),
    ("null", Kind::Null, Version::V1_0, Version::V1_3),
    ("range", Kind::Range, Version::V1_0, Version::V1_3),
    ("scalar-unit.size", Kind::Scalar, Version::V1_0, Version::V1_3),
    ("scalar-unit.time", Kind::Scalar, Version::V1_0, Version::V1_3),
    ("scalar-unit.frequency", Kind::Scalar, Version::V1_0, Version::V1_3),
    ("scalar-unit.bitrate", Kind::Scalar, Version::V1_0, Version::V1_3),
    ("nil", Kind::Null, Version::V2_0, Version::V2_0),
    ("bytes", Kind::Bytes, Version::V2_0, Version::V2_0),
    ("scalar", Kind::Scalar, Version::V2_0, Version::V2_0),
];

/// TOSCA 1.3 §3.3.1: the types that it takes from YAML may be named by their tags.
const YAML_TYPES: [(&str, &str); 6] = [
    ("str", "string"),
    ("int", "integer"),
    ("float", "float"),
    ("bool", "boolean"),
    ("timestamp", "timestamp"),
    ("null", "null"),
];

/// The plain name of a built-in type of 1.x that may be written with the prefix `tosca`, or as a URI.
fn unqualified(name: &str) -> &str {
    if let Some(tag) = name.strip_prefix("tag:yaml.org,2002:") {
        return YAML_TYPES.iter().find(|(other, _)| *other == tag).map_or(name, |(_, plain)| plain);
    }
    name.strip_prefix("tosca:").or_else(|| Version::local_name(name)).unwrap_or(name)
}

/// A type, a function or a repository.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Id(usize);

pub struct Declared<'d> {
    pub category: Category,
    /// Unique in the program.
    pub name: Text,
    /// Its name and its body; nothing for a primitive type.
    pub source: Option<(Node<'d>, Node<'d>)>,
    /// For a data type whose lineage is traced: that of the primitive type it derives from.
    pub kind: Option<Kind>,
    /// Read when its lineage is traced.
    pub fields: Rc<Fields<'d>>,
    pub parent: Parent,
    pub flat: Option<Rc<Type<'d>>>,
}

impl Declared<'_> {
    pub fn file(&self) -> Option<FileId> {
        self.source.map(|(key, _)| key.span().file)
    }

    /// Whether an author wrote it, as opposed to a specification.
    pub fn is_authored(&self) -> bool {
        self.file().is_some_and(|file| !file.is_data())
    }
}

pub struct Names<'d> {
    declared: Vec<Declared<'d>>,
    by_name: FxHashMap<(Category, Text), Vec<Id>>,
    /// Types of all kinds share one pool of unique names, as they do in the IR.
    taken: FxHashSet<(Category, Text)>,
    found: FxHashMap<(FileId, Category, Text), Option<Id>>,
    /// The names that imported files have looked for, and found neither in their imports nor among the normative types.
    pub lacking: FxHashSet<Text>,
    /// Stands for the keynames of all that is not traced yet.
    unread: Rc<Fields<'d>>,
    /// Whether some declarations could not be read, so that an unknown name is not reported.
    pub has_gaps: bool,
}

impl<'d> Names<'d> {
    pub fn new(has_gaps: bool) -> Self {
        let declared = PRIMITIVES.iter().map(|&(name, kind, ..)| Declared {
            category: Category::Data,
            name: name.into(),
            source: None,
            kind: Some(kind),
            fields: Rc::default(),
            parent: Parent::None,
            flat: None,
        });
        let (by_name, taken, found, lacking, unread) = Default::default();
        Self { declared: declared.collect(), by_name, taken, found, lacking, unread, has_gaps }
    }

    pub fn ids(&self) -> impl Iterator<Item = Id> + use<> {
        (0..self.declared.len()).map(Id)
    }

    pub fn primitive(name: &str, version: Version) -> Option<Id> {
        let name = if version < Version::V2_0 { unqualified(name) } else { name };
        PRIMITIVES
            .iter()
            .position(|&(other, _, first, last)| other == name && (first..=last).contains(&version))
            .map(Id)
    }

    /// Keeps an author's type from getting the plain name of a normative one, until it is [freed](Self::free).
    pub fn reserve(&mut self, name: Text) -> bool {
        self.taken.insert((Category::Node, name))
    }

    pub fn free(&mut self, name: Text) {
        self.taken.remove(&(Category::Node, name));
    }

    /// A name that is taken is told apart by its file, or else by a number.
    pub fn declare(&mut self, category: Category, key: Node<'d>, body: Node<'d>, file_name: &str) {
        let id = Id(self.declared.len());
        let spellings = (0..).map(|attempt| match attempt {
            0 => text(key),
            1 => format!("{}@{file_name}", text(key)).into(),
            _ => format!("{}@{file_name}#{attempt}", text(key)).into(),
        });
        let pool = if category.type_kind().is_some() { Category::Node } else { category };
        let name = spellings.into_iter().find(|name| self.taken.insert((pool, name.clone())));
        self.by_name.entry((category, text(key))).or_default().push(id);
        let (source, fields) = (Some((key, body)), self.unread.clone());
        let name = name.unwrap_or_default();
        self.declared.push(Declared {
            category,
            name,
            source,
            kind: None,
            fields,
            parent: Parent::Untraced,
            flat: None,
        });
    }

    fn named(&self, category: Category, name: &str) -> &[Id] {
        self.by_name.get(&(category, name.into())).map_or(&[], Vec::as_slice)
    }
}

impl<'d> std::ops::Index<Id> for Names<'d> {
    type Output = Declared<'d>;

    fn index(&self, id: Id) -> &Declared<'d> {
        &self.declared[id.0]
    }
}

impl std::ops::IndexMut<Id> for Names<'_> {
    fn index_mut(&mut self, id: Id) -> &mut Self::Output {
        &mut self.declared[id.0]
    }
}

impl<'d> Lowerer<'d, '_> {
    /// What `name` means where `at` is written. Its lineage may not be traced yet.
    pub fn look_up(&mut self, category: Category, name: &Text, at: Node<'_>) -> Option<Id> {
        let version = self.version(at);
        if let Some(id) = Names::primitive(name, version).filter(|_| category == Category::Data) {
            return Some(id);
        }
        let key = (at.span().file, category, name.clone());
        let id = match self.names.found.get(&key) {
            Some(&id) => id,
            None => {
                let id = self.imported(category, name, at).or_else(|| self.normative(category, name, at));
                let id = id.or_else(|| self.by_uri(category, name, at));
                if id.is_none() && at.span().file != FileId::ENTRY {
                    self.names.lacking.insert(name.clone());
                }
                let id = id.or_else(|| self.unimported(category, name, at));
                *self.names.found.entry(key).or_insert(id)
            }
        }?;
        if let Some((defined, _)) = self.names[id].source.filter(|_| self.names[id].is_authored()) {
            self.link(at, defined);
        }
        Some(id)
    }

    /// Peels one prefix after another off the name. Tools for 1.x also take a dot after a prefix.
    pub fn imported(&mut self, category: Category, name: &str, at: Node<'_>) -> Option<Id> {
        let separators: &[char] = if self.is_2_0(at) { &[':'] } else { &[':', '.'] };
        let mut scopes = VecDeque::from([(name, vec![at.span().file])]);
        let mut tried = FxHashSet::default();
        while let Some((name, files)) = scopes.pop_front() {
            let rivals = self.names.named(category, name);
            if self.files.prefixed.is_empty() && !rivals.iter().any(|&id| self.names[id].is_authored()) {
                break;
            }
            let (found, prefixed) = self.search(rivals, files);
            if let Some((&first, others)) = found.split_first() {
                others.iter().filter(|&&other| other != first).for_each(|&other| self.report_rivals(first, other, at));
                return Some(first);
            }
            let mut namespaces = IndexMap::<_, Vec<_>>::new();
            for (prefix, file) in prefixed {
                let rest = name.strip_prefix(prefix.as_str()).and_then(|rest| rest.strip_prefix(separators));
                if let Some(rest) = rest.filter(|&rest| tried.insert((rest, file))) {
                    namespaces.entry(rest).or_default().push(file);
                }
            }
            scopes.extend(namespaces);
        }
        None
    }

    /// Those `rivals` that are in the namespace of some files, and the imports into namespaces within it.
    fn search(&self, rivals: &[Id], files: Vec<FileId>) -> (Vec<Id>, Vec<(&'d Text, FileId)>) {
        let (mut found, mut prefixed) = (Vec::new(), Vec::new());
        let (mut seen, mut queue) = (FxHashSet::default(), VecDeque::from(files));
        while let Some(file) = queue.pop_front().filter(|_| found.is_empty() || rivals.len() > 1) {
            // A file's own declaration shadows those that it imports.
            if let Some(&id) = rivals.iter().find(|&&id| self.names[id].file() == Some(file) && !file.is_data()) {
                found.push(id);
                continue;
            }
            for Import { prefix, file: import, .. } in &self.files.all[&file].imports {
                match prefix {
                    None => queue.extend(seen.insert(*import).then_some(*import)),
                    Some(prefix) => prefixed.push((prefix, *import)),
                }
            }
        }
        (found, prefixed)
    }

    fn report_rivals(&mut self, taken: Id, other: Id, at: Node<'_>) {
        let (Some((taken, _)), Some((other, _))) = (self.names[taken].source, self.names[other].source) else { return };
        self.report(
            Diagnostic::lenient(Code::DuplicateName, at.span(), format!("two imports declare `{}`", text(taken)))
                .label(taken.span(), "this one is taken")
                .label(other.span(), "this one is not")
                .help("import one of them into a namespace of its own"),
        );
    }

    /// A program has one type of each normative name: an author's, else that of the first file's version, else that
    /// of the asking file's. So files of different versions mean the same by `tosca.nodes.Root`. But what an author
    /// declares behind a prefix counts only in that namespace (1.3 §3.2.1.1).
    pub fn normative(&self, category: Category, name: &str, at: Node<'_>) -> Option<Id> {
        let (version, file) = (self.version(at), at.span().file);
        version.minor()?;
        let standards = &self.files.all[&file].standards;
        let mut prefixes = standards.iter().filter_map(|(prefix, _)| prefix.as_deref());
        let unprefixed = prefixes.find_map(|prefix| name.strip_prefix(prefix)?.strip_prefix(':'));
        let qualified = name.strip_prefix("tosca:").filter(|rest| rest.starts_with("tosca."));
        let name = unprefixed.or(qualified).or_else(|| Version::local_name(name)).unwrap_or(name);
        let aliases = self.files.short_names.iter().filter(|(_, alias, _)| alias == name).map(|(.., full)| *full);
        let is_asked_for = |other| other == version || standards.iter().any(|&(_, standard)| standard == other);
        let sets = self.files.normative.iter().enumerate();
        let sets = sets.filter(|&(index, &(other, set))| index == 0 || is_asked_for(other) || set == file);
        let is_in_reach = |id: &Id| match self.names[*id].file() {
            Some(set) if set.is_data() => sets.clone().any(|(_, &(_, other))| other == set),
            Some(home) if self.files.root_namespace.contains(&home) => true,
            _ => !self.search(&[*id], vec![file]).0.is_empty(),
        };
        std::iter::once(name).chain(aliases).find_map(|full| {
            let rivals = self.names.named(category, full);
            let is_normative = rivals.iter().any(|&id| !self.names[id].is_authored());
            if is_normative { rivals.iter().copied().find(is_in_reach) } else { None }
        })
    }

    /// In 1.x, the URI of a file's namespace and a name in it make a name too (1.3 §3.2). No import sees the entry's.
    fn by_uri(&self, category: Category, name: &str, at: Node<'_>) -> Option<Id> {
        if self.is_2_0(at) || !name.contains(':') {
            return None;
        }
        let mut files = self.files.all.iter().filter(|(id, _)| **id != FileId::ENTRY || **id == at.span().file);
        files.find_map(|(&id, file)| {
            let local = file.uris.iter().find_map(|uri| {
                name.strip_prefix(uri.trim_end_matches(['/', '#', ':']))?.strip_prefix(['/', '#', ':'])
            })?;
            self.search(self.names.named(category, local), vec![id]).0.first().copied()
        })
    }

    /// Tools in the field pool all types, so files lean on what their importers import.
    fn unimported(&mut self, category: Category, name: &str, at: Node<'_>) -> Option<Id> {
        let is_prefixed = |file| self.files.prefixed.contains(&file);
        let is_pooled = |&id: &Id| self.names[id].is_authored() && !self.names[id].file().is_some_and(is_prefixed);
        let id = self.names.named(category, name).iter().copied().find(is_pooled)?;
        let (defined, _) = self.names[id].source?;
        let message = format!("`{name}` is declared in a file that this one does not import");
        let help = format!("import `{}`", self.session.sources.ir_name(defined.span().file));
        let unimported = Diagnostic::lenient(Code::UnimportedType, at.span(), message);
        self.report(unimported.label(defined.span(), "it is declared here").help(help));
        Some(id)
    }

    pub fn report_undeclared(&mut self, category: Category, node: Node<'_>) {
        if self.names.has_gaps {
            return;
        }
        let code = if category == Category::Repository { Code::UnknownRepository } else { Code::UnknownType };
        let message = format!("no {} is named `{}`", category.noun(), text(node));
        let help = if self.may_search_types() { self.advice(category, node) } else { None };
        self.report(Diagnostic::error(code, node.span(), message).help_if(help));
    }

    fn advice(&mut self, category: Category, node: Node<'_>) -> Option<String> {
        let name = text(node);
        let other = Category::ALL.into_iter().find(|&other| self.look_up(other, &name, node).is_some());
        let spellings = self.spellings(category, node);
        let qualified = spellings.iter().find(|it| it.rsplit_once([':', '.']).is_some_and(|(_, last)| last == name));
        let is_built_in_1_x = normative::short_names(3).iter().any(|(_, short, full)| name == *short || name == *full)
            || Names::primitive(&name, Version::V1_3).is_some();
        (other.map(|other| format!("`{name}` is among the `{}`", other.section())))
            .or_else(|| qualified.map(|spelling| format!("did you mean `{spelling}`?")))
            .or_else(|| {
                let advice = "TOSCA 2.0 has no implicit types: define it, or import a profile that does";
                (self.is_2_0(node) && is_built_in_1_x).then(|| advice.to_owned())
            })
            .or_else(|| did_you_mean(&name, &spellings))
            .or_else(|| Some(format!("declare it under `{}`, or import the file that does", category.section())))
    }

    /// The ways in which the declarations of a category can be named where `at` is written.
    pub fn spellings(&self, category: Category, at: Node<'_>) -> Vec<Text> {
        self.in_scope(category, at).into_iter().map(|(spelling, _)| spelling).collect()
    }

    /// Each of the [`spellings`](Self::spellings), with what it names.
    pub fn in_scope(&self, category: Category, at: Node<'_>) -> Vec<(Text, Id)> {
        let version = self.version(at);
        let imports = self.files.all[&at.span().file].imports.iter();
        let prefixes: FxHashMap<_, _> = imports.filter_map(|it| Some((it.file, it.prefix.as_ref()?))).collect();
        let mut spellings = Vec::new();
        for id in self.names.ids().filter(|&id| self.names[id].category == category) {
            let declared = &self.names[id];
            let name = declared.source.map_or_else(|| declared.name.clone(), |(key, _)| text(key));
            let prefix = declared.file().and_then(|file| prefixes.get(&file));
            match declared.file() {
                None => spellings.extend(Names::primitive(&name, version).map(|_| (name, id))),
                Some(file) if file.is_data() && version.minor().is_none() => {}
                Some(file) if file.is_data() => {
                    let shorts = self.files.short_names.iter().filter(|(.., full)| *full == name);
                    spellings.push((name.clone(), id));
                    spellings.extend(shorts.map(|(_, short, _)| (short.clone(), id)));
                }
                Some(_) => spellings.push((prefix.map_or(name.clone(), |it| format!("{it}:{name}").into()), id)),
            }
        }
        spellings
    }
}
