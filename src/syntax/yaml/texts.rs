//! Lets the scalars of a document that say the same share one text. Most are keys, which come again and again.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::base::value::Text;

/// Few enough to stay in the processor's cache.
const PLACES: usize = 512;

/// For each hash, where the last text that had it stands.
pub(super) struct Recent([u32; PLACES]);

impl Default for Recent {
    fn default() -> Self {
        Self([0; PLACES])
    }
}

impl Recent {
    /// The position of `text` among `all`, to which it is added unless it was seen lately.
    pub fn keep(&mut self, text: &str, all: &mut Vec<Text>) -> u32 {
        let last = &mut self.0[FxBuildHasher.hash_one(text) as usize % PLACES];
        if all.get(*last as usize).is_none_or(|other| other != text) {
            *last = all.len() as u32;
            all.push(text.into());
        }
        *last
    }
}
