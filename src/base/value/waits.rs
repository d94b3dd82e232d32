//! What unknowns wait for, as sets that are each stored once.

use std::collections::BTreeSet;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{CasesId, Kind, Text, Unknown, Value, Wait, WaitId};

/// A set keeps the first so many names, so that a long chain of references takes no quadratic space.
const MOST_NAMES: usize = 200;
/// Every value that an unknown map may turn out to have.
pub struct Cases {
    pub values: Vec<Value>,
    /// What the choice among them waits for.
    pub decided_by: Option<WaitId>,
}

#[derive(Default)]
pub struct Waits {
    cases: Vec<Cases>,
    /// Each with its words, by which a set is ordered.
    waits: IndexMap<Wait, Text, FxBuildHasher>,
    /// Positions in `waits`.
    sets: IndexSet<Arc<[usize]>, FxBuildHasher>,
    /// By the address of a list or map. Holding the value keeps that address from being used again.
    within: FxHashMap<usize, (Value, Option<WaitId>)>,
    labelled: FxHashMap<usize, Value>,
}

impl Waits {
    /// The set of just this.
    pub fn only(&mut self, wait: Wait) -> WaitId {
        let position = self.position(wait);
        self.intern([position].into())
    }

    /// In the alphabetical order of their words.
    pub fn members(&self, id: WaitId) -> impl Iterator<Item = &Wait> {
        self.sets[id.0 as usize].iter().filter_map(|position| Some(self.waits.get_index(*position)?.0))
    }

    fn position(&mut self, wait: Wait) -> usize {
        self.waits.get_index_of(&wait).unwrap_or_else(|| {
            let words = wait.to_string().into();
            self.waits.insert_full(wait, words).0
        })
    }

    fn intern(&mut self, positions: Arc<[usize]>) -> WaitId {
        WaitId(self.sets.insert_full(positions).0 as u32)
    }

    pub fn union(&mut self, ids: impl IntoIterator<Item = WaitId>) -> Option<WaitId> {
        let ids = BTreeSet::from_iter(ids);
        if ids.len() < 2 {
            return ids.first().copied();
        }
        let more = self.position(Wait::More);
        let positions = ids.iter().flat_map(|id| self.sets[id.0 as usize].iter());
        let all = BTreeSet::from_iter(positions.map(|&position| (&self.waits[position], position)));
        let more = (all.len() > MOST_NAMES).then_some(more);
        Some(self.intern(all.into_iter().take(MOST_NAMES).map(|(_, position)| position).chain(more).collect()))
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
        let id = self.of_all(value.parts());
        self.within.insert(address, (value.clone(), id));
        id
    }

    /// Whether an unknown in `value` does not say yet what it waits for.
    pub fn has_unlabelled(&mut self, value: &Value) -> bool {
        let Some(address) = value.address() else { return matches!(value, Value::Unknown(it) if it.waits.is_none()) };
        if value.is_known() || self.labelled.contains_key(&address) {
            return false;
        }
        let found = value.parts().any(|part| self.has_unlabelled(part));
        if !found {
            self.labelled.insert(address, value.clone());
        }
        found
    }

    /// Lets each unknown in `value` that does not say otherwise wait for `cause`.
    pub fn label(&mut self, value: &Value, cause: WaitId) -> Value {
        match value {
            _ if !self.has_unlabelled(value) => value.clone(),
            Value::Unknown(_) => value.clone().waiting_for(Some(cause)),
            _ => value.map_parts(|part| self.label(part, cause)),
        }
    }

    /// Gives an unknown its cases, while there are ids left.
    pub fn attach(&mut self, value: Value, cases: Cases) -> Value {
        let id = u16::try_from(self.cases.len() + 1).ok().and_then(|number| number.try_into().ok());
        let (Value::Unknown(unknown), Some(id)) = (&value, id) else { return value };
        self.cases.push(cases);
        Value::Unknown(Unknown { cases: Some(CasesId(id)), ..*unknown })
    }

    pub fn cases(&self, id: CasesId) -> &Cases {
        &self.cases[usize::from(id.0.get()) - 1]
    }

    /// What all the cases agree on. An entry that only some of them have is unknown.
    pub fn agreed(&mut self, id: CasesId) -> Value {
        let Cases { values, decided_by } = self.cases(id);
        let (values, decided_by) = (values.clone(), *decided_by);
        self.common(&Vec::from_iter(values.iter().map(Some)), decided_by)
    }

    fn common(&mut self, cases: &[Option<&Value>], decided_by: Option<WaitId>) -> Value {
        let maps: Option<Vec<_>> = cases.iter().map(|case| (*case)?.as_map()).collect();
        match (cases, maps) {
            ([Some(first), rest @ ..], _) if rest.iter().all(|case| *case == Some(*first)) => (*first).clone(),
            (_, Some(maps)) => {
                let keys: IndexSet<_, FxBuildHasher> = maps.iter().flat_map(|map| map.keys()).collect();
                let under = |key: &Value| Vec::from_iter(maps.iter().map(|map| map.get(key)));
                Value::map(keys.into_iter().map(|key| (key.clone(), self.common(&under(key), decided_by))))
            }
            _ => {
                let within = self.of_all(cases.iter().flatten().copied());
                Value::UNKNOWN.waiting_for(self.union(within.into_iter().chain(decided_by)))
            }
        }
    }
}

impl Value {
    /// Cases are those of a map, so they do not outlast a conversion to another kind.
    pub fn cases(&self) -> Option<CasesId> {
        if let Self::Unknown(Unknown { kind: Kind::Any | Kind::Map, cases, .. }) = self { *cases } else { None }
    }

    /// What it waits for, if it is itself an unknown.
    pub fn waits(&self) -> Option<WaitId> {
        if let Self::Unknown(unknown) = self { unknown.waits } else { None }
    }

    /// Changes nothing unless it is itself an unknown.
    pub fn waiting_for(self, waits: Option<WaitId>) -> Self {
        if let Self::Unknown(unknown) = self { Self::Unknown(Unknown { waits, ..unknown }) } else { self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_set_that_is_cut_short_is_the_same_however_it_was_built() {
        let mut waits = Waits::default();
        let ids: Vec<_> =
            (0..2 * MOST_NAMES).map(|number| waits.only(Wait::Function(number.to_string().into()))).collect();
        let at_once = waits.union(ids.iter().copied()).unwrap();
        let one_by_one = ids.into_iter().rev().reduce(|sum, id| waits.union([sum, id]).unwrap());
        assert_eq!(one_by_one, Some(at_once));
        assert_eq!(Vec::from_iter(waits.members(at_once).skip(MOST_NAMES)), [&Wait::More]);
    }
}
