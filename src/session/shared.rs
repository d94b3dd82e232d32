//! What the runs of one batch work out once for all of them.
//!
//! Runs start in any order and on any thread, so nothing here may change what a run gives: it only saves work.

use std::hash::Hash;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use super::{Findings, Library, Syntax};
use crate::base::diag::Diagnostic;
use crate::base::limits::{Limit, Limits};
use crate::base::source::FileId;
use crate::base::value::Text;
use crate::syntax::yaml::Document;

/// The bytes of YAML whose trees are kept. A tree takes six times its text.
const MOST_TEXT: usize = 8 << 20;

#[derive(Default)]
pub struct Shared {
    trees: Mutex<Trees>,
    /// By the name of a `-I` folder.
    pub profiles: Memo<String, Profiles>,
    pub libraries: Memo<Library, Findings>,
}

/// The profiles in one folder. Files are named by their paths from it, in order.
#[derive(Default)]
pub struct Profiles {
    pub by_name: FxHashMap<Text, Vec<String>>,
    /// What one run may not read, another may.
    pub unread: Vec<String>,
}

/// Tells a tree from all others of its batch.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TreeId(usize);

pub(super) struct Tree {
    pub id: TreeId,
    pub document: Option<Arc<Document>>,
    pub faults: Vec<Diagnostic>,
    text: Arc<str>,
    limits: Limits,
}

#[derive(PartialEq, Eq, Hash)]
pub(super) struct TreeKey {
    /// The tree's spans hold this number.
    pub file: FileId,
    pub name: String,
    pub syntax: Syntax,
}

#[derive(Default)]
struct Trees {
    kept: FxHashMap<TreeKey, Arc<Tree>>,
    bytes: usize,
    made: usize,
}

impl Shared {
    /// Parses `text`, unless another run has.
    pub(super) fn tree(&self, key: TreeKey, text: Arc<str>, limits: &Limits) -> Arc<Tree> {
        let fits =
            |tree: &Arc<Tree>| tree.text == text && Limit::ALL.iter().all(|&it| tree.limits.get(it) == limits.get(it));
        let kept = locked(&self.trees).kept.get(&key).cloned();
        if let Some(tree) = kept.filter(fits) {
            return tree;
        }
        let mut faults = Vec::new();
        let document = key.syntax.parse(&text, key.file, limits, &mut faults);
        let mut trees = locked(&self.trees);
        // Another run may have been quicker.
        if let Some(tree) = trees.kept.get(&key).cloned().filter(fits) {
            return tree;
        }
        if trees.bytes > MOST_TEXT.max(2 * text.len()) {
            (trees.kept, trees.bytes) = Default::default();
        }
        trees.bytes += text.len();
        trees.made += 1;
        let tree = Arc::new(Tree { id: TreeId(trees.made), document, faults, text, limits: limits.clone() });
        trees.kept.insert(key, tree.clone());
        tree
    }
}

/// Values of which any run may work out one, and all would work out the same.
pub struct Memo<K, V>(Mutex<FxHashMap<K, Arc<V>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, V> Memo<K, V> {
    pub fn get(&self, key: &K) -> Option<Arc<V>> {
        locked(&self.0).get(key).cloned()
    }

    /// Gives the value that is kept, which is the first.
    pub fn insert(&self, key: K, value: V) -> Arc<V> {
        locked(&self.0).entry(key).or_insert_with(|| Arc::new(value)).clone()
    }
}

/// A run that panics ends no other.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
