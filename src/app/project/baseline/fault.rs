//! A fault as a baseline lists it, and when one that is found counts as that.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::base::diag::Code;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Fault {
    #[serde(rename = "in", default, skip_serializing_if = "String::is_empty")]
    pub entity: String,
    pub code: String,
    pub message: String,
}

/// A code, perhaps an entity, and perhaps one of the names in a message.
type Key<'f> = (&'f str, Option<&'f str>, Option<&'f str>);

impl Fault {
    /// Whether it is `listed` in other words, or what is left of that after some of the things it names were mended.
    fn is_left_of(&self, listed: &Self) -> bool {
        let [own, theirs] = [self, listed].map(|fault| Vec::from_iter(fault.names()));
        let has_lost_names = !own.is_empty() && own.len() < theirs.len();
        let is_in_place = if self.entity == listed.entity { has_lost_names || own == theirs } else { self.has_moved() };
        self.code == listed.code && is_in_place && own.iter().all(|name| theirs.contains(name))
    }

    /// One warning for many defaults stands at the first of them, whichever that is.
    fn has_moved(&self) -> bool {
        self.code == Code::UnusedDefault.name()
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.message.split('`').skip(1).step_by(2)
    }

    /// A listed fault that this one counts as has all of these too.
    fn keys(&self) -> impl Iterator<Item = Key<'_>> {
        let entity = (!self.has_moved()).then_some(self.entity.as_str());
        self.names().map(Some).chain([None]).map(move |name| (self.code.as_str(), entity, name))
    }
}

/// Takes out of `listed` one fault for each of those `found` in the same file, and gives the labels of those that had one.
pub fn strike_off<T: Copy>(listed: &mut Vec<Fault>, mut found: Vec<(T, &Fault)>) -> Vec<T> {
    let mut index = FxHashMap::<_, VecDeque<_>>::default();
    for (position, fault) in listed.iter().enumerate() {
        fault.keys().for_each(|key| index.entry(key).or_default().push_back(position));
    }
    let (mut is_struck, mut labels) = (vec![false; listed.len()], Vec::new());
    for is_same in [Fault::eq, Fault::is_left_of] {
        found.retain(|(label, fault)| {
            let rarest = fault.keys().min_by_key(|key| index.get(key).map_or(0, VecDeque::len));
            let Some(alike) = rarest.and_then(|key| index.get_mut(&key)) else { return true };
            let fits = |position: &usize| !is_struck[*position] && is_same(fault, &listed[*position]);
            let Some(position) = alike.iter().position(fits).and_then(|it| alike.remove(it)) else { return true };
            is_struck[position] = true;
            labels.push(*label);
            false
        });
    }
    let mut is_struck = is_struck.into_iter();
    listed.retain(|_| is_struck.next() == Some(false));
    labels
}
