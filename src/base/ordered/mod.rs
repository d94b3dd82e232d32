//! A map that keeps its entries in the order of their insertion, and has a hash index only once it is large.
//!
//! A program holds a few maps for each node, and nearly all have less than five entries. An index would take more memory
//! than those, and more time to build than it saves. The methods are named as `indexmap`'s.

mod index;
#[cfg(test)]
mod tests;
mod traits;

use std::hash::Hash;

use indexmap::Equivalent;

use self::index::Index;
pub use self::traits::{Iter, IterMut};

/// Up to this many entries, a key is searched for one by one.
const FEW: usize = 8;

#[derive(Clone)]
pub struct OrderedMap<K, V> {
    entries: Vec<(K, V)>,
    index: Option<Box<Index>>,
}

impl<K, V> OrderedMap<K, V> {
    pub const fn new() -> Self {
        Self { entries: Vec::new(), index: None }
    }

    pub fn with_capacity(capacity: usize) -> Self {
        Self { entries: Vec::with_capacity(capacity), index: None }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn iter(&self) -> Iter<'_, K, V> {
        Iter(self.entries.iter())
    }

    pub fn iter_mut(&mut self) -> IterMut<'_, K, V> {
        IterMut(self.entries.iter_mut())
    }

    pub fn keys(&self) -> impl ExactSizeIterator<Item = &K> + DoubleEndedIterator + Clone {
        self.entries.iter().map(|(key, _)| key)
    }

    pub fn values(&self) -> impl ExactSizeIterator<Item = &V> + DoubleEndedIterator + Clone {
        self.entries.iter().map(|(_, value)| value)
    }

    pub fn values_mut(&mut self) -> impl ExactSizeIterator<Item = &mut V> {
        self.entries.iter_mut().map(|(_, value)| value)
    }

    pub fn into_values(self) -> impl ExactSizeIterator<Item = V> {
        self.entries.into_iter().map(|(_, value)| value)
    }

    pub fn get_index(&self, position: usize) -> Option<(&K, &V)> {
        self.entries.get(position).map(|(key, value)| (key, value))
    }

    /// Panics if there is no such position.
    pub fn key_at(&self, position: usize) -> &K {
        &self.entries[position].0
    }

    /// The same keys with other values. `change` sees an entry's position too.
    pub fn map_values<W>(&self, mut change: impl FnMut(usize, &K, &V) -> W) -> OrderedMap<K, W>
    where
        K: Clone,
    {
        let entries = self.iter().enumerate().map(|(position, (key, it))| (key.clone(), change(position, key, it)));
        OrderedMap { entries: entries.collect(), index: self.index.clone() }
    }
}

impl<K: Hash + Eq, V> OrderedMap<K, V> {
    pub fn get_index_of<Q: Hash + Equivalent<K> + ?Sized>(&self, key: &Q) -> Option<usize> {
        match &self.index {
            None => self.entries.iter().position(|(other, _)| key.equivalent(other)),
            Some(index) => index.find(Index::hash(key), |position| key.equivalent(&self.entries[position].0)),
        }
    }

    pub fn get_full<Q: Hash + Equivalent<K> + ?Sized>(&self, key: &Q) -> Option<(usize, &K, &V)> {
        let position = self.get_index_of(key)?;
        let (key, value) = &self.entries[position];
        Some((position, key, value))
    }

    pub fn get_key_value<Q: Hash + Equivalent<K> + ?Sized>(&self, key: &Q) -> Option<(&K, &V)> {
        self.get_index(self.get_index_of(key)?)
    }

    pub fn get<Q: Hash + Equivalent<K> + ?Sized>(&self, key: &Q) -> Option<&V> {
        self.get_index_of(key).map(|position| &self.entries[position].1)
    }

    pub fn get_mut<Q: Hash + Equivalent<K> + ?Sized>(&mut self, key: &Q) -> Option<&mut V> {
        self.get_index_of(key).map(|position| &mut self.entries[position].1)
    }

    pub fn contains_key<Q: Hash + Equivalent<K> + ?Sized>(&self, key: &Q) -> bool {
        self.get_index_of(key).is_some()
    }

    /// A key that is there already keeps its place, and gives its earlier value back.
    pub fn insert(&mut self, key: K, value: V) -> Option<V> {
        self.insert_full(key, value).1
    }

    /// The same, and the entry's position.
    pub fn insert_full(&mut self, key: K, value: V) -> (usize, Option<V>) {
        match self.get_index_of(&key) {
            Some(position) => (position, Some(std::mem::replace(&mut self.entries[position].1, value))),
            None => (self.push(key, value), None),
        }
    }

    pub fn position_or_insert_with(&mut self, key: K, value: impl FnOnce() -> V) -> usize {
        self.get_index_of(&key).unwrap_or_else(|| self.push(key, value()))
    }

    pub fn get_or_insert_with(&mut self, key: K, value: impl FnOnce() -> V) -> &mut V {
        let position = self.position_or_insert_with(key, value);
        &mut self.entries[position].1
    }

    pub fn get_or_default(&mut self, key: K) -> &mut V
    where
        V: Default,
    {
        self.get_or_insert_with(key, V::default)
    }

    pub fn retain(&mut self, mut keeps: impl FnMut(&K, &mut V) -> bool) {
        let before = self.len();
        self.entries.retain_mut(|(key, value)| keeps(key, value));
        if self.len() < before {
            self.reindex();
        }
    }

    /// Takes time in proportion to the map's size.
    pub fn shift_remove<Q: Hash + Equivalent<K> + ?Sized>(&mut self, key: &Q) -> Option<V> {
        let position = self.get_index_of(key)?;
        if let Some(index) = &mut self.index {
            index.shift_remove(position);
        }
        Some(self.entries.remove(position).1)
    }

    /// Adds a key that is not there, and gives its position.
    fn push(&mut self, key: K, value: V) -> usize {
        let position = self.len();
        if let Some(index) = &mut self.index {
            index.insert(Index::hash(&key), position);
        }
        // A vector would start with room for four.
        if position < 3 {
            self.entries.reserve_exact(1);
        }
        self.entries.push((key, value));
        if position == FEW {
            self.reindex();
        }
        position
    }

    fn reindex(&mut self) {
        let hashes = &mut self.entries.iter().map(|(key, _)| Index::hash(key));
        self.index = (self.len() > FEW).then(|| Index::of(hashes, self.entries.capacity()));
    }
}
