//! The positions of a large map's entries by the hashes of their keys. It is the same code for every type of map.

use std::hash::{BuildHasher, Hash};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

#[derive(Clone)]
pub(super) struct Index(HashTable<Bucket>);

/// With the hash at hand, the table grows without a look at any key.
#[derive(Clone, Copy)]
struct Bucket {
    hash: u32,
    position: u32,
}

/// The table reads both ends of 64 bits.
fn widened(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Index {
    pub fn hash(key: &(impl Hash + ?Sized)) -> u32 {
        FxBuildHasher.hash_one(key) as u32
    }

    pub fn of(hashes: &mut dyn Iterator<Item = u32>, capacity: usize) -> Box<Self> {
        let mut index = Box::new(Self(HashTable::with_capacity(capacity)));
        hashes.enumerate().for_each(|(position, hash)| index.insert(hash, position));
        index
    }

    pub fn find(&self, hash: u32, is_it: impl Fn(usize) -> bool) -> Option<usize> {
        let found = self.0.find(widened(hash), |bucket| bucket.hash == hash && is_it(bucket.position as usize));
        found.map(|bucket| bucket.position as usize)
    }

    pub fn insert(&mut self, hash: u32, position: usize) {
        self.0.insert_unique(widened(hash), Bucket { hash, position: position as u32 }, |bucket| widened(bucket.hash));
    }

    pub fn shift_remove(&mut self, position: usize) {
        self.0.retain(|bucket| bucket.position as usize != position);
        self.0.iter_mut().filter(|bucket| bucket.position as usize > position).for_each(|later| later.position -= 1);
    }
}
