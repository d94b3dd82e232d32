//! The facts of a deployment that is under way, which arrive one at a time and may be written over.
//!
//! Each remembered answer that derives from a fact is noted as one of its readers. So a new fact makes the evaluator
//! forget just those, and wakes just the watchers that asked for them. Without a ledger, each hook here costs one test.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::Evaluator;
use super::deferred::Deferred;
use super::inputs::Bound;
use super::scope::{InstanceId, NodeId, Scope};
use super::trace::Answer;
use crate::base::value::{Text, Value};

/// What can be told of a node, a capability or a relationship.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Item {
    Id,
    Attribute(Text),
    /// Of a node that was selected.
    Property(Text),
    /// By [`Item::output`].
    Output(Text),
    /// The `state` that a generated workflow has come to. A reported attribute of that name hides it.
    Progress,
    /// A `count` that rests on other facts, as it was when its node's turn came.
    Count,
}

impl Item {
    pub fn output(interface: &str, operation: &str, name: &str) -> Self {
        Self::Output([interface, operation, name].join("\0").into())
    }
}

/// Who waits for facts: one of a group of watchers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Watcher {
    pub group: u32,
    pub member: u32,
}

/// A fact, or what may derive from one. Calls and slots go by their places in memory, as in the memo.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Key {
    Fact(Scope, Item),
    Call(Scope, usize),
    Slot(Scope, usize),
    Input(InstanceId, usize),
    Expansion(NodeId),
    /// What a language [remembers](remember) of an instance.
    Note(InstanceId, Value),
    Watcher(Watcher),
}

#[derive(Default)]
struct Entry {
    answer: Option<Answer>,
    /// Positions in the ledger's `entries`.
    readers: FxHashSet<u32>,
}

#[derive(Default)]
pub struct Ledger {
    /// Holds a key only if it is a fact, a note, or derives from one of these.
    entries: IndexMap<Key, Entry, FxBuildHasher>,
    /// The positions of the facts that were set of each node.
    by_node: FxHashMap<NodeId, Vec<u32>>,
    /// What is being worked out, outermost first.
    running: Vec<Key>,
    /// How often a key of `entries` was read.
    readings: u64,
    /// The members to wake, by their group.
    woken: FxHashMap<u32, Vec<u32>>,
    /// The memo knows the calls in these by their places, which must not be used again.
    unbound: Vec<Bound>,
    /// While a survey runs: the facts that it has asked for.
    survey: Option<Vec<(Scope, Item)>>,
    /// How often a call has met itself, which an attribute that starts as a property may cause.
    pub circles: u64,
    pub deferred: Deferred,
}

impl Ledger {
    fn position(&mut self, key: Key) -> usize {
        let entry = self.entries.entry(key);
        let position = entry.index();
        entry.or_default();
        position
    }

    fn note_reader(&mut self, read: usize) {
        self.readings += 1;
        if let Some(reader) = self.running.last().cloned() {
            let reader = self.position(reader) as u32;
            self.entries[read].readers.insert(reader);
        }
    }
}

/// Notes that an answer is used which was remembered under this key.
pub fn recall(ev: &mut Evaluator, key: impl FnOnce() -> Key) {
    if let Some(ledger) = &mut ev.ledger
        && let Some(position) = ledger.entries.get_index_of(&key())
    {
        ledger.note_reader(position);
    }
}

/// Runs `work`, whose result is going to be remembered under this key.
pub fn tracked<'a, 'l, T>(
    ev: &mut Evaluator<'a, 'l>,
    key: impl FnOnce() -> Key,
    work: impl FnOnce(&mut Evaluator<'a, 'l>) -> T,
) -> T {
    if let Some(ledger) = &mut ev.ledger {
        ledger.running.push(key());
    }
    let result = work(ev);
    if let Some(key) = ev.ledger.as_mut().and_then(|ledger| ledger.running.pop()) {
        recall(ev, || key);
    }
    result
}

/// Runs `work` unless its answer still stands.
pub fn remember(ev: &mut Evaluator, key: Key, work: impl FnOnce(&mut Evaluator) -> Answer) -> Answer {
    if let Some(answer) = ev.ledger.as_ref().and_then(|ledger| ledger.entries.get(&key)?.answer.clone()) {
        recall(ev, || key);
        return answer;
    }
    let answer = tracked(ev, || key.clone(), work);
    if let Some(ledger) = &mut ev.ledger {
        ledger.entries.entry(key).or_default().answer = Some(answer.clone());
    }
    answer
}

/// Runs `work`, and tells whether a later fact could change its result.
pub fn reads_facts<T>(ev: &mut Evaluator, work: impl FnOnce(&mut Evaluator) -> T) -> (T, bool) {
    let readings = |ev: &Evaluator| ev.ledger.as_ref().map(|ledger| ledger.readings);
    let before = readings(ev);
    let result = work(ev);
    (result, readings(ev) != before)
}

/// The value that was set last.
pub fn fact(ev: &mut Evaluator, holder: Scope, item: Item) -> Option<Value> {
    let ledger = ev.ledger.as_mut()?;
    let is_hidden = ledger.survey.is_some() && item != Item::Count;
    if let Some(survey) = &mut ledger.survey {
        survey.push((holder, item.clone()));
    }
    let position = ledger.position(Key::Fact(holder, item));
    ledger.note_reader(position);
    let answer = ledger.entries[position].answer.clone().filter(|_| !is_hidden)?;
    Some(ev.read(answer))
}

pub fn set(ev: &mut Evaluator, holder: Scope, item: Item, answer: Answer) {
    let Some(ledger) = &mut ev.ledger else { return };
    let is_reported = !matches!(item, Item::Progress | Item::Count);
    let position = ledger.position(Key::Fact(holder, item));
    if ledger.entries[position].answer.replace(answer).is_none()
        && let Some(node) = holder.node().filter(|_| is_reported)
    {
        ledger.by_node.entry(node).or_default().push(position as u32);
    }
    forget_readers(ev, vec![position as u32]);
}

/// Takes back all that was reported of a node, its capabilities and its relationships.
pub fn clear(ev: &mut Evaluator, node: NodeId) {
    retain(ev, node, |_| false);
}

/// The same, but for the items that `keeps` chooses.
pub fn retain(ev: &mut Evaluator, node: NodeId, keeps: impl Fn(&Item) -> bool) {
    let Some(Ledger { entries, by_node, .. }) = ev.ledger.as_deref_mut() else { return };
    let is_kept = |fact: u32| matches!(&entries.keys()[fact as usize], Key::Fact(_, item) if keeps(item));
    let facts = Vec::from_iter(by_node.get_mut(&node).into_iter().flat_map(|it| it.extract_if(.., |it| !is_kept(*it))));
    facts.iter().for_each(|fact| entries[*fact as usize].answer = None);
    forget_readers(ev, facts);
}

/// Takes every fact back.
pub fn clear_all(ev: &mut Evaluator) {
    if let Some(ledger) = &mut ev.ledger {
        ledger.by_node.clear();
        ledger.entries.values_mut().for_each(|entry| entry.answer = None);
    }
    forget_all(ev);
}

/// Forgets all that derives from a fact.
pub fn forget_all(ev: &mut Evaluator) {
    let all = ev.ledger.as_ref().map_or(0, |ledger| ledger.entries.len() as u32);
    ev.budget.owe(all.into());
    forget_readers(ev, Vec::from_iter(0..all));
}

fn forget_readers(ev: &mut Evaluator, mut changed: Vec<u32>) {
    let Some(mut ledger) = ev.ledger.take() else { return };
    while let Some(position) = changed.pop() {
        for reader in std::mem::take(&mut ledger.entries[position as usize].readers) {
            let Some((key, entry)) = ledger.entries.get_index_mut(reader as usize) else { continue };
            match *key {
                Key::Call(scope, place) | Key::Slot(scope, place) => ev.memo.forget(scope, place),
                Key::Input(instance, index) => ledger.unbound.extend(ev[instance].inputs[index].take()),
                // Members that are known stay, with all that was reported of them.
                Key::Expansion(node) => {
                    let (expansions, key) = (&mut ev[node.instance].expansions, (node.index, node.copy));
                    if expansions.get(&key).is_some_and(|expansion| expansion.size_is_open) {
                        expansions.remove(&key);
                    }
                }
                Key::Watcher(Watcher { group, member }) => ledger.woken.entry(group).or_default().push(member),
                Key::Note(..) | Key::Fact(..) => entry.answer = None,
            }
            changed.push(reader);
        }
    }
    ev.ledger = Some(ledger);
}

/// The members of a group that have read a fact which has changed since, in rising order.
pub fn take_woken(ev: &mut Evaluator, group: u32) -> Vec<u32> {
    let mut members = ev.ledger.as_mut().and_then(|ledger| ledger.woken.remove(&group)).unwrap_or_default();
    members.sort_unstable();
    members.dedup();
    members
}

/// Runs `work` as if no attribute had a value, and gives the facts that it asks for.
pub fn survey(ev: &mut Evaluator, work: impl FnOnce(&mut Evaluator)) -> Vec<(Scope, Item)> {
    forget_all(ev);
    ev.ledger.iter_mut().for_each(|ledger| ledger.survey = Some(Vec::new()));
    work(ev);
    forget_all(ev);
    ev.ledger.as_mut().and_then(|ledger| ledger.survey.take()).unwrap_or_default()
}

pub fn is_surveying(ev: &Evaluator) -> bool {
    ev.ledger.as_ref().is_some_and(|ledger| ledger.survey.is_some())
}
