//! Building, measuring, cutting and editing sequences. But for a few, these only move items.

use std::rc::Rc;

use super::{at_most, bound};
use crate::base::diag::message;
use crate::yaql::call::{Collection, Lazy, functions};
use crate::yaql::machine::{Machine, Run, fail};
use crate::yaql::object::{Known, List, Memo, Mutable, Object, Stream};
use crate::yaql::scope::Lambda;

functions! { |machine|
    Function "list" (args: Vec<Object>) => spliced(args).collect(machine)?;
    Method "toList" (collection: Collection) => match collection.whole {
        Known::List(list) if !list.is_mutable() => list,
        _ => collection.items.collect(machine).and_then(|items| List::new(machine, items, false))?,
    };
    Method "flatten" (collection: Stream) => flatten(collection, |_| Ok(true));
    Method "memorize" (collection: Collection) => memorized(machine, collection.whole)?;
    Method "defaultIfEmpty" (collection: Collection, default: Object) =>
        default_if_empty(machine, collection, default)?;
    Function "isList" (arg: Known) => matches!(arg, Known::List(_));
    Function "isIterable" (value: Known) => value.items().is_some();
    Both "len" (sequence: List) => sequence.len();
    Both "len" (collection: Lazy) => count(machine, &collection.0)?;
    Method "count" (collection: Collection) =>
        collection.whole.length().map_or_else(|| count(machine, &collection.items), Ok)?;

    Both "concat" (collections: Vec<Stream>) => Stream::chain(collections);
    Both "append" (collection: Stream, args: Vec<Object>) => Stream::chain(vec![collection, Stream::of(args)]);
    Method "limit" | "take" (collection: Stream, count: i64) => collection.take(unsigned(count)?);
    Method "skip" (collection: Stream, count: i64) => splice(collection, Window::new(0, unsigned(count)? as i64), None);
    Method "reverse" (collection: Stream) => Stream::of(collection.collect(machine)?.into_iter().rev());
    Method "slice" (collection: Stream, length: i64) => slice(collection, length);
    Method "splitAt" (collection: Stream, index: i64) => split_at(machine, &collection, index)?;
    Method "splitWhere" (collection: Stream, predicate: Lambda) => split_where(collection, predicate);
    Method "sliceWhere" (collection: Stream, predicate: Lambda) => slice_where(collection, predicate);

    Method "delete" (collection: Stream, position: i64, count: i64 = 1) =>
        splice(collection, Window::new(position, count), None);
    Method "replace" (collection: Stream, position: i64, value: Object, count: i64 = 1) =>
        splice(collection, Window::new(position, count), Some(Stream::of([value])));
    Method "replaceMany" (collection: Stream, position: i64, values: Stream, count: i64 = 1) =>
        splice(collection, Window::new(position, count), Some(values));
    Method "insert" (collection: Collection, position: i64, value: Object) =>
        insert(machine, collection, position, value)?;
    Method "insertMany" (collection: Stream, position: i64, values: Stream) =>
        insert_many(collection, position.max(0), values);
}

/// The arguments of `list` and `set`, with the items of each lazy sequence in its place.
pub fn spliced(arguments: Vec<Object>) -> Stream {
    flatten(Stream::of(arguments), Object::is_lazy)
}

/// Opens, at any depth, the collections that `may_open` allows.
fn flatten(collection: Stream, may_open: fn(&Object) -> Run<bool>) -> Stream {
    let mut open = vec![collection];
    Stream::new(move |machine| {
        while let Some(innermost) = open.last() {
            let Some(item) = innermost.next(machine)? else {
                open.pop();
                continue;
            };
            match if may_open(&item)? { item.look()?.items() } else { None } {
                Some(inner) => machine.spend(2).map(|()| open.push(inner))?,
                None => return Ok(Some(item)),
            }
        }
        Ok(None)
    })
}

pub fn memorized(machine: &mut Machine, collection: Known) -> Run<Object> {
    match collection {
        Known::Stream(stream) => machine.make(Memo::new(stream)),
        other => Ok(other.into()),
    }
}

fn default_if_empty(machine: &mut Machine, collection: Collection, default: Object) -> Run<Object> {
    if let Some(wrong) = default.look().ok().filter(|default| default.items().is_none()) {
        let found = wrong.described();
        return fail(message!("`defaultIfEmpty` needs a collection, not {found}"));
    }
    let (is_empty, whole) = match collection.whole.length() {
        Some(length) => (length == 0, collection.whole),
        None => {
            let memo = Rc::new(Memo::new(collection.items));
            (memo.replay().next(machine)?.is_none(), Known::Memo(memo))
        }
    };
    Ok(if is_empty { default } else { whole.into() })
}

fn count(machine: &mut Machine, items: &Stream) -> Run<usize> {
    let mut count = 0;
    while items.next(machine)?.is_some() {
        count += 1;
    }
    Ok(count)
}

fn unsigned(count: i64) -> Run<usize> {
    if count < 0 { fail(message!("a count cannot be {}", Known::Int(count))) } else { Ok(at_most(count)) }
}

fn unless_empty(machine: &mut Machine, piece: Vec<Object>) -> Run<Option<Object>> {
    (!piece.is_empty()).then(|| machine.make(piece)).transpose()
}

fn slice(collection: Stream, length: i64) -> Stream {
    Stream::new(move |machine| {
        let piece = collection.clone().take(unsigned(length)?).collect(machine)?;
        unless_empty(machine, piece)
    })
}

fn split_at(machine: &mut Machine, collection: &Stream, index: i64) -> Run<Mutable<Vec<Object>>> {
    let mut front = collection.collect(machine)?;
    let back = front.split_off(bound(index, front.len()));
    machine.gather([front, back]).map(Mutable)
}

fn split_where(collection: Stream, predicate: Lambda) -> Stream {
    Stream::new(move |machine| {
        let mut piece = Vec::new();
        while let Some(item) = collection.next(machine)? {
            if predicate.test(machine, &item)? {
                return machine.make(piece).map(Some);
            }
            piece.push(item);
        }
        unless_empty(machine, piece)
    })
}

fn slice_where(collection: Stream, predicate: Lambda) -> Stream {
    let (mut piece, mut last_mark) = (Vec::new(), None);
    Stream::new(move |machine| {
        while let Some(item) = collection.next(machine)? {
            let mark = predicate.call(machine, [&item])?;
            match last_mark.replace(mark.clone()) {
                Some(last) if !machine.equal(&last, &mark)? => {
                    return machine.make(std::mem::replace(&mut piece, vec![item])).map(Some);
                }
                _ => piece.push(item),
            }
        }
        unless_empty(machine, std::mem::take(&mut piece))
    })
}

/// The positions that an edit applies to.
struct Window(std::ops::Range<i64>);

impl Window {
    /// A negative count reaches to the end.
    fn new(position: i64, count: i64) -> Self {
        Self(position..if count < 0 { i64::MAX } else { position.saturating_add(count) })
    }
}

/// Drops the items in the window, and puts `replacement` where the first of them stood.
fn splice(collection: Stream, window: Window, mut replacement: Option<Stream>) -> Stream {
    let mut index = -1;
    Stream::joined(move |machine| {
        while let Some(item) = collection.next(machine)? {
            index += 1;
            if !window.0.contains(&index) {
                return Ok(Some(Stream::of([item])));
            }
            if replacement.is_some() {
                return Ok(replacement.take());
            }
        }
        Ok(None)
    })
}

/// A negative position counts from the end of a list, and is nowhere in a lazy sequence.
fn insert(machine: &mut Machine, collection: Collection, position: i64, value: Object) -> Run<Object> {
    match collection.whole {
        Known::List(list) => {
            let mut items = Vec::from_iter(list.iter());
            items.insert(bound(position, items.len()), value);
            machine.make(Mutable(items))
        }
        Known::Stream(_) if position < 0 => Ok(collection.whole.into()),
        Known::Stream(items) => machine.make(insert_many(items, position, Stream::of([value]))),
        _ => fail("`insert` does not apply to a set; use `add`"),
    }
}

fn insert_many(collection: Stream, position: i64, values: Stream) -> Stream {
    Stream::chain(vec![collection.clone().take(at_most(position)), values, collection])
}
