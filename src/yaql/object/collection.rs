//! Lists, maps and sets, each either a part of the data or built by the expression.

use std::rc::Rc;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::{Known, Object};
use crate::base::limits::Limit;
use crate::base::value::{self, Text, Value, python};
use crate::yaql::machine::{Machine, Run, Stop, fail};

pub type Entries = IndexMap<Key, Object, FxBuildHasher>;
pub type Members = IndexSet<Key, FxBuildHasher>;

/// What holds for a whole value, measured once as it is built.
#[derive(Clone, Copy)]
pub struct Extent {
    pub size: u64,
    pub depth: u32,
    pub known: bool,
    pub hashable: bool,
    /// Whether a stream lies in it.
    pub lazy: bool,
}

impl Extent {
    pub const SCALAR: Self = Self { size: 8, depth: 0, known: true, hashable: true, lazy: false };

    fn of_data(value: &Value) -> Self {
        Self { size: value.size(), depth: value.depth(), known: value.is_known(), ..Self::SCALAR }
    }

    fn around<'a>(machine: &Machine, parts: impl Iterator<Item = &'a Object>, mutable: bool) -> Run<Self> {
        let empty = Self { depth: 1, hashable: !mutable, ..Self::SCALAR };
        let extent = parts.map(Object::extent).fold(empty, |sum, part| Self {
            size: sum.size.saturating_add(part.size),
            depth: sum.depth.max(part.depth + 1),
            known: sum.known && part.known,
            hashable: sum.hashable && part.hashable,
            lazy: sum.lazy || part.lazy,
        });
        machine.limits.check(Limit::Depth, extent.depth.into())?;
        machine.allow(extent.size).map(|()| extent)
    }
}

pub struct Built<T> {
    parts: T,
    extent: Extent,
    /// Whether Python has a `list` or a `dict` here, not a tuple or a frozen map. It shows in `=`, `+` and `str`.
    mutable: bool,
}

#[derive(Clone)]
pub enum List {
    Shared(Arc<value::List>),
    Built(Rc<Built<Vec<Object>>>),
}

impl List {
    pub fn new(machine: &mut Machine, items: Vec<Object>, mutable: bool) -> Run<Self> {
        machine.spend(4 + items.len())?;
        let extent = Extent::around(machine, items.iter(), mutable)?;
        Ok(Self::Built(Rc::new(Built { parts: items, extent, mutable })))
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Shared(list) => list.len(),
            Self::Built(list) => list.parts.len(),
        }
    }

    pub fn get(&self, index: usize) -> Option<Object> {
        match self {
            Self::Shared(list) => list.get(index).map(Object::from),
            Self::Built(list) => list.parts.get(index).cloned(),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = Object> {
        (0..self.len()).filter_map(|index| self.get(index))
    }

    pub fn is_mutable(&self) -> bool {
        matches!(self, Self::Built(list) if list.mutable)
    }

    pub(super) fn extent(&self) -> Extent {
        match self {
            Self::Shared(list) => Extent::of_data(&Value::List(list.clone())),
            Self::Built(list) => list.extent,
        }
    }
}

#[derive(Clone)]
pub enum Dict {
    Shared(Arc<value::Map>),
    Built(Rc<Built<Entries>>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Keys,
    Values,
    Items,
}

impl Dict {
    pub fn new(machine: &mut Machine, entries: Entries, mutable: bool) -> Run<Self> {
        machine.spend(10 + 2 * entries.len())?;
        let extent = Extent::around(machine, entries.iter().flat_map(|(key, value)| [&key.0, value]), mutable)?;
        Ok(Self::Built(Rc::new(Built { parts: entries, extent, mutable })))
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Shared(map) => map.len(),
            Self::Built(dict) => dict.parts.len(),
        }
    }

    pub fn get(&self, key: &Key) -> Option<Object> {
        match self {
            Self::Shared(map) => python::get(map, &key.0.look().ok()?.scalar()?).map(Object::from),
            Self::Built(dict) => dict.parts.get(key).cloned(),
        }
    }

    pub fn entry(&self, index: usize) -> Option<(Key, Object)> {
        match self {
            Self::Shared(map) => map.get_index(index).map(|(key, value)| (Key(key.into()), value.into())),
            Self::Built(dict) => dict.parts.get_index(index).map(|(key, value)| (key.clone(), value.clone())),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (Key, Object)> {
        (0..self.len()).filter_map(|index| self.entry(index))
    }

    /// Its keys and its values.
    pub(super) fn parts(&self) -> impl Iterator<Item = Object> {
        self.iter().flat_map(|(key, value)| [key.0, value])
    }

    /// A copy of its outermost layer, to build another map from.
    pub fn to_entries(&self) -> Entries {
        match self {
            Self::Shared(_) => self.iter().collect(),
            Self::Built(dict) => dict.parts.clone(),
        }
    }

    pub(super) fn extent(&self) -> Extent {
        match self {
            Self::Shared(map) => Extent::of_data(&Value::Map(map.clone())),
            Self::Built(dict) => dict.extent,
        }
    }
}

#[derive(Clone)]
pub struct Set(Rc<Built<Members>>);

impl Set {
    pub fn new(machine: &mut Machine, members: Members) -> Run<Self> {
        machine.spend(10 + 2 * members.len())?;
        let extent = Extent::around(machine, members.iter().map(Key::object), false)?;
        Ok(Self(Rc::new(Built { parts: members, extent, mutable: false })))
    }

    pub(super) fn extent(&self) -> Extent {
        self.0.extent
    }
}

impl std::ops::Deref for Set {
    type Target = Members;

    fn deref(&self) -> &Members {
        &self.0.parts
    }
}

/// A wholly known value that Python can hash: the key of a map or the member of a set.
#[derive(Clone)]
pub struct Key(Object);

impl Key {
    pub fn new(machine: &mut Machine, object: Object) -> Run<Self> {
        let extent = object.extent();
        machine.spend_bytes(extent.size)?;
        match extent {
            Extent { known: false, .. } => Err(Stop::Unknown),
            Extent { hashable: true, .. } => Ok(Self(object)),
            _ => fail(
                "yaql cannot hash a list or a map that comes from a function such as `split`, `toDict` or `mergeWith`; \
                 copy it first with `.toList()` or `+ {}`",
            ),
        }
    }

    /// What lies in a key needs no second check.
    pub(super) fn part_of_key(part: Object) -> Self {
        Self(part)
    }

    pub fn text(text: impl Into<Text>) -> Self {
        Self(Known::Str(text.into()).into())
    }

    pub fn object(&self) -> &Object {
        &self.0
    }
}
