//! What each file declares, and which declaration derives from which. It knows nothing that a type holds.

pub mod advice;
pub mod declarations;
pub mod lineage;
pub mod lookup;
pub mod repositories;

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use self::lineage::Parent;
use crate::base::source::FileId;
use crate::base::value::{Kind, Text};
use crate::base::versions::tosca::Version;
use crate::front::tosca::files::is_built_in;
use crate::front::tosca::grammar::category::Category;
use crate::front::tosca::grammar::feature::Feature;
use crate::front::tosca::grammar::text;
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
}

impl Declared<'_> {
    pub fn file(&self) -> Option<FileId> {
        self.source.map(|(key, _)| key.span().file)
    }

    /// Whether an author wrote it, as opposed to a specification.
    pub fn is_authored(&self) -> bool {
        self.file().is_some_and(|file| !is_built_in(file))
    }
}

/// What a service says of a function that is declared elsewhere.
#[derive(Clone, Copy)]
pub struct Refinement<'d> {
    pub function: Id,
    pub key: Node<'d>,
    pub body: Node<'d>,
}

pub struct Names<'d> {
    declared: Vec<Declared<'d>>,
    by_name: FxHashMap<(Category, Text), Vec<Id>>,
    /// Types of all kinds share one pool of unique names, as they do in the IR.
    taken: FxHashSet<(Category, Text)>,
    found: FxHashMap<(FileId, Category, Text), Option<Id>>,
    /// The names that imported files have looked for, and found neither in their imports nor among the normative types.
    lacking: FxHashSet<Text>,
    /// Stands for the keynames of all that is not traced yet.
    unread: Rc<Fields<'d>>,

    has_gaps: bool,
    /// The top-level keynames of each file.
    roots: FxHashMap<FileId, Rc<Fields<'d>>>,
    refinements: Vec<Refinement<'d>>,
}

impl<'d> std::ops::Index<Id> for Names<'d> {
    type Output = Declared<'d>;

    fn index(&self, id: Id) -> &Declared<'d> {
        &self.declared[id.0]
    }
}

/// The plain name of a built-in type of 1.x that may be written with the prefix `tosca`, or as a URI.
fn unqualified(name: &str) -> &str {
    if let Some(tag) = name.strip_prefix("tag:yaml.org,2002:") {
        return YAML_TYPES.iter().find(|(other, _)| *other == tag).map_or(name, |(_, plain)| plain);
    }
    name.strip_prefix("tosca:").or_else(|| Version::local_name(name)).unwrap_or(name)
}

impl<'d> Names<'d> {
    fn new(has_gaps: bool) -> Self {
        let declared = PRIMITIVES.iter().map(|&(name, kind, ..)| Declared {
            category: Category::Data,
            name: name.into(),
            source: None,
            kind: Some(kind),
            fields: Rc::default(),
            parent: Parent::None,
        });
        let (by_name, taken, found, lacking, unread, roots, refinements) = Default::default();
        Self { declared: declared.collect(), by_name, taken, found, lacking, unread, has_gaps, roots, refinements }
    }

    /// Whether some declarations could not be read, so that an unknown name may be no mistake of its own.
    pub fn has_gaps(&self) -> bool {
        self.has_gaps
    }

    /// The top-level keynames of a file.
    pub fn root(&self, file: FileId) -> Rc<Fields<'d>> {
        self.roots[&file].clone()
    }

    pub fn refinements(&self) -> Vec<Refinement<'d>> {
        self.refinements.clone()
    }

    /// The names that imported files have looked for in vain since the last call.
    pub fn take_lacking(&mut self) -> FxHashSet<Text> {
        std::mem::take(&mut self.lacking)
    }

    pub fn ids(&self) -> impl Iterator<Item = Id> + use<> {
        (0..self.declared.len()).map(Id)
    }

    pub fn primitive(name: &str, version: Version) -> Option<Id> {
        let name = if Feature::NamespaceUris.is_in(version) { unqualified(name) } else { name };
        PRIMITIVES
            .iter()
            .position(|&(other, _, first, last)| other == name && (first..=last).contains(&version))
            .map(Id)
    }

    /// Keeps an author's type from getting the plain name of a normative one, until it is [freed](Self::free).
    fn reserve(&mut self, name: Text) -> bool {
        self.taken.insert((Category::Node, name))
    }

    fn free(&mut self, name: Text) {
        self.taken.remove(&(Category::Node, name));
    }

    /// A name that is taken is told apart by its file, or else by a number.
    fn declare(&mut self, category: Category, key: Node<'d>, body: Node<'d>, file_name: &str) {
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
        self.declared.push(Declared { category, name, source, kind: None, fields, parent: Parent::Untraced });
    }

    fn named(&self, category: Category, name: &str) -> &[Id] {
        self.by_name.get(&(category, name.into())).map_or(&[], Vec::as_slice)
    }

    /// A traced type and its ancestors, itself first.
    pub fn lineage(&self, id: Id) -> impl Iterator<Item = Id> {
        std::iter::successors(
            Some(id),
            |&id| {
                if let Parent::Some(parent) = self[id].parent { Some(parent) } else { None }
            },
        )
    }

    /// A type whose lineage is broken may derive from anything.
    pub fn derives(&self, id: Id, ancestor: Id) -> bool {
        self.lineage(id).any(|id| id == ancestor || self[id].parent == Parent::Broken)
    }
}
