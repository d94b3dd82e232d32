//! Maps. Their keys are always known, so an unknown value spoils no more than its own entry.

use std::rc::Rc;

use super::queries::iterate;
use super::sets::{distinct, members};
use crate::yaql::call::{Pairs, functions};
use crate::yaql::machine::{Machine, Run, fail};
use crate::yaql::object::{Dict, Entries, Key, Known, List, Mutable, Object, Part, Stream};
use crate::yaql::operators;
use crate::yaql::scope::Lambda;

functions! { |machine|
    Function "dict" (pairs: Pairs) => with_pairs(machine, Entries::default(), pairs)?;
    Function "dict" (items: Stream) => entries(machine, &items, first_two)?;
    Method "toDict" (collection: Stream, key_selector: Lambda, value_selector: Option<Lambda>) =>
        Mutable(entries(machine, &collection, |machine, item| {
            Ok((key_selector.call(machine, [item])?, Lambda::select(value_selector.as_ref(), machine, item)?))
        })?);
    Both "len" (dict: Dict) => dict.len();
    Function "isDict" (arg: Known) => matches!(arg, Known::Dict(_));

    Method "get" (dict: Dict, key: Object, default: Object = Object::NULL) =>
        dict.get(&Key::new(machine, key)?).unwrap_or(default);
    Method "keys" (dict: Dict) => Known::View(Part::Keys, Rc::new(dict));
    Method "values" (dict: Dict) => Known::View(Part::Values, Rc::new(dict));
    Method "items" (dict: Dict) => Known::View(Part::Items, Rc::new(dict));
    Method "containsKey" (dict: Dict, key: Object) => dict.get(&Key::new(machine, key)?).is_some();
    Method "containsValue" (dict: Dict, value: Object) =>
        operators::contains(machine, &Known::View(Part::Values, Rc::new(dict)).into(), &value)?;

    Method "set" (dict: Dict, pairs: Pairs) => with_pairs(machine, dict.to_entries(), pairs)?;
    Method "set" (dict: Dict, key: Object, value: Object) => updated(&dict, [(Key::new(machine, key)?, value)]);
    Method "set" (dict: Dict, replacements: Dict) => updated(&dict, replacements.iter());
    Method "delete" (dict: Dict, keys: Vec<Object>) => without(machine, &dict, &Stream::of(keys))?;
    Method "deleteAll" (dict: Dict, keys: Stream) => without(machine, &dict, &keys)?;
    Method "mergeWith"
        (dict: Dict, another: Dict, list_merger: Option<Lambda>, item_merger: Option<Lambda>, max_levels: i64 = 0) =>
        Merger { lists: list_merger, items: item_merger }.dicts(machine, &dict, &another, max_levels)?;
}

pub fn updated(dict: &Dict, changes: impl IntoIterator<Item = (Key, Object)>) -> Entries {
    let mut entries = dict.to_entries();
    entries.extend(changes);
    entries
}

pub fn with_pairs(machine: &mut Machine, mut entries: Entries, Pairs(pairs): Pairs) -> Run<Entries> {
    for (key, value) in pairs {
        let (key, value) = (key.force(machine)?, value.force(machine)?);
        entries.insert(Key::new(machine, key)?, value);
    }
    Ok(entries)
}

fn entries(
    machine: &mut Machine,
    items: &Stream,
    entry: impl Fn(&mut Machine, &Object) -> Run<(Object, Object)>,
) -> Run<Entries> {
    let mut entries = Entries::default();
    while let Some(item) = items.next(machine)? {
        let (key, value) = entry(machine, &item)?;
        entries.insert(Key::new(machine, key)?, value);
    }
    Ok(entries)
}

fn first_two(machine: &mut Machine, item: &Object) -> Run<(Object, Object)> {
    let parts = iterate(machine, item)?;
    let pair = parts.next(machine)?.zip(parts.next(machine)?);
    pair.map_or_else(|| fail("`dict` needs a key and a value in each item"), Ok)
}

fn without(machine: &mut Machine, dict: &Dict, keys: &Stream) -> Run<Mutable<Entries>> {
    let unwanted = members(machine, keys)?;
    machine.spend(dict.len())?;
    Ok(Mutable(dict.iter().filter(|(key, _)| !unwanted.contains(key)).collect()))
}

/// How `mergeWith` joins two values under one key. By default lists lose their repeats, and the later item wins.
struct Merger {
    lists: Option<Lambda>,
    items: Option<Lambda>,
}

impl Merger {
    /// At level 1 it looks no deeper; 0 and below never get there.
    fn dicts(&self, machine: &mut Machine, first: &Dict, second: &Dict, levels: i64) -> Run<Mutable<Entries>> {
        let mut entries = first.to_entries();
        for (key, later) in second.iter() {
            let Some(earlier) = entries.get_mut(&key) else {
                entries.insert(key, later);
                continue;
            };
            let start = machine.begin();
            machine.involve(earlier);
            machine.involve(&later);
            let merged = machine.nested(|machine| self.values(machine, &key, earlier, later, levels));
            *earlier = machine.conclude(start, merged)?;
        }
        Ok(Mutable(entries))
    }

    fn values(&self, machine: &mut Machine, key: &Key, earlier: &Object, later: Object, levels: i64) -> Run<Object> {
        if levels == 1 || !matches!(later.look()?, Known::Dict(_) | Known::List(_)) {
            return self.items.as_ref().map_or(Ok(later.clone()), |merger| merger.call(machine, [earlier, &later]));
        }
        match (earlier.look()?, later.look()?, &self.lists) {
            (Known::Dict(a), Known::Dict(b), _) => {
                self.dicts(machine, a, b, levels.max(1) - 1).and_then(|merged| machine.make(merged))
            }
            (Known::List(_), Known::List(_), Some(merger)) => merger.call(machine, [earlier, &later]),
            (Known::List(a), Known::List(b), None) => merge_lists(machine, a, b),
            (a, b, _) => {
                let key = key.object().look()?.quoted();
                fail(format!("cannot merge {} with {} under the key {key}", a.described(), b.described()))
            }
        }
    }
}

fn merge_lists(machine: &mut Machine, first: &List, second: &List) -> Run<Object> {
    if first.is_mutable() != second.is_mutable() {
        return fail("yaql cannot merge a list from a function such as `split` with another; add `.toList()` to it");
    }
    let both = Stream::of(Vec::from_iter(first.iter().chain(second.iter())));
    distinct(both, None).collect(machine).and_then(|items| machine.make(items))
}
