//! What unknowns wait for, as sets of names that are each stored once.

use std::collections::BTreeSet;
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Text, Unknown, Value, WaitId};

/// A set keeps the first so many names, so that a long chain of references takes no quadratic space.
const MOST_NAMES: usize = 200;
/// Ends a set that was cut short. It sorts after every name.
const MORE: Text = Text::new_static("…");

#[derive(Default)]
pub struct Waits {
    sets: IndexSet<Arc<[Text]>, FxBuildHasher>,
    /// By the address of a list or map. Holding the value keeps that address from being used again.
    within: FxHashMap<usize, (Value, Option<WaitId>)>,
    labelled: FxHashMap<usize, Value>,
}

impl Waits {
    pub fn named(&mut self, name: impl Into<Text>) -> WaitId {
        self.intern([name.into()].into())
    }

    /// In alphabetical order.
    pub fn names(&self, id: WaitId) -> &Arc<[Text]> {
        &self.sets[id.0 as usize]
    }

    fn intern(&mut self, names: Arc<[Text]>) -> WaitId {
        WaitId(self.sets.insert_full(names).0 as u32)
    }

    pub fn union(&mut self, ids: impl IntoIterator<Item = WaitId>) -> Option<WaitId> {
        let ids = BTreeSet::from_iter(ids);
        if ids.len() < 2 {
            return ids.first().copied();
        }
        let all: BTreeSet<_> = ids.iter().flat_map(|id| self.names(*id).iter()).collect();
        let more = (all.len() > MOST_NAMES).then_some(MORE);
        Some(self.intern(all.into_iter().take(MOST_NAMES).cloned().chain(more).collect()))
    }

    /// All that the unknowns anywhere in `values` wait for.
    pub fn of_all<'v>(&mut self, values: impl IntoIterator<Item = &'v Value>) -> Option<WaitId> {
        let ids: Vec<_> = values.into_iter().filter_map(|value| self.of(value)).collect();
        self.union(ids)
    }

    pub fn of(&mut self, value: &Value) -> Option<WaitId> {
        let Some(address) = value.address().filter(|_| !value.is_known()) else { return value.waits() };
        if let Some((_, id)) = self.within.get(&address) {
            return *id;
        }
        let id = self.of_all(parts(value));
        self.within.insert(address, (value.clone(), id));
        id
    }

    /// Whether an unknown in `value` does not say yet what it waits for.
    pub fn has_unlabelled(&mut self, value: &Value) -> bool {
        let Some(address) = value.address() else { return matches!(value, Value::Unknown(it) if it.waits.is_none()) };
        if value.is_known() || self.labelled.contains_key(&address) {
            return false;
        }
        let found = parts(value).any(|part| self.has_unlabelled(part));
        if !found {
            self.labelled.insert(address, value.clone());
        }
        found
    }

    /// Lets each unknown in `value` that does not say otherwise wait for `cause`.
    pub fn label(&mut self, value: &Value, cause: WaitId) -> Value {
        match value {
            _ if !self.has_unlabelled(value) => value.clone(),
            Value::List(items) => Value::list(items.iter().map(|item| self.label(item, cause))),
            Value::Map(map) => Value::map(map.iter().map(|(key, part)| (key.clone(), self.label(part, cause)))),
            _ => value.clone().waiting_for(Some(cause)),
        }
    }
}

fn parts(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_list().into_iter().flatten().chain(value.as_map().into_iter().flat_map(|map| map.values()))
}

impl Value {
    /// What it waits for, if it is itself an unknown.
    pub fn waits(&self) -> Option<WaitId> {
        if let Self::Unknown(unknown) = self { unknown.waits } else { None }
    }

    /// Changes nothing unless it is itself an unknown.
    pub fn waiting_for(self, waits: Option<WaitId>) -> Self {
        if let Self::Unknown(unknown) = self { Self::Unknown(Unknown { waits, ..unknown }) } else { self }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_set_that_is_cut_short_is_the_same_however_it_was_built() {
        let mut waits = Waits::default();
        let ids: Vec<_> = (0..2 * MOST_NAMES).map(|number| waits.named(format!("input {number}"))).collect();
        let at_once = waits.union(ids.iter().copied()).unwrap();
        let one_by_one = ids.into_iter().rev().reduce(|sum, id| waits.union([sum, id]).unwrap());
        assert_eq!(one_by_one, Some(at_once));
        assert_eq!(waits.names(at_once)[MOST_NAMES..], [MORE]);
    }
}
