//! Lists and maps. Each measures itself once, so that asking never walks a shared value.

use std::ops::Deref;
use std::sync::Arc;

use indexmap::Equivalent;

use super::{SCALAR_SIZE, Value};
use crate::base::ordered::OrderedMap;

/// The entries of a map, in the order in which they were written.
pub type Entries = OrderedMap<Value, Value>;

#[derive(Clone, Copy, Debug)]
pub(super) struct Extent {
    pub size: u64,
    pub depth: u32,
    pub known: bool,
}

impl Extent {
    fn of<'a>(parts: impl Iterator<Item = &'a Value>) -> Self {
        parts.fold(Self { size: SCALAR_SIZE, depth: 1, known: true }, |sum, part| Self {
            size: sum.size.saturating_add(part.size()),
            depth: sum.depth.max(part.depth() + 1),
            known: sum.known && part.is_known(),
        })
    }
}

#[derive(Debug)]
pub struct List {
    items: Box<[Value]>,
    pub(super) extent: Extent,
}

impl List {
    pub(super) fn new(items: Vec<Value>) -> Self {
        Self { extent: Extent::of(items.iter()), items: items.into() }
    }
}

impl Deref for List {
    type Target = [Value];

    fn deref(&self) -> &[Value] {
        &self.items
    }
}

#[derive(Debug)]
pub struct Map {
    entries: Entries,
    pub(super) extent: Extent,
}

impl Map {
    pub(super) fn new(entries: Entries) -> Self {
        Self { extent: Extent::of(entries.iter().flat_map(|(key, value)| [key, value])), entries }
    }

    /// The entry under a string key.
    pub fn field(&self, name: &str) -> Option<&Value> {
        self.entries.get(name)
    }
}

impl Deref for Map {
    type Target = Entries;

    fn deref(&self) -> &Entries {
        &self.entries
    }
}

impl Value {
    /// A list's items or a map's values.
    pub fn parts(&self) -> impl Iterator<Item = &Self> {
        self.as_list().into_iter().flatten().chain(self.as_map().into_iter().flat_map(|map| map.values()))
    }

    pub fn map_parts(&self, mut change: impl FnMut(&Self) -> Self) -> Self {
        match self {
            Self::List(items) => Self::list(items.iter().map(change)),
            Self::Map(map) => Self::map(map.iter().map(|(key, part)| (key.clone(), change(part)))),
            _ => self.clone(),
        }
    }

    /// The identity of a list or map, which all its clones share.
    pub fn address(&self) -> Option<usize> {
        match self {
            Self::List(list) => Some(Arc::as_ptr(list).addr()),
            Self::Map(map) => Some(Arc::as_ptr(map).addr()),
            _ => None,
        }
    }
}

impl Equivalent<Value> for str {
    fn equivalent(&self, key: &Value) -> bool {
        key.as_str() == Some(self)
    }
}
