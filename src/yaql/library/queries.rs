//! Filtering, mapping, searching, folding and generating sequences.

use std::collections::VecDeque;
use std::rc::Rc;

use super::sets::Seen;
use super::{at_most, math};
use crate::base::diag::message;
use crate::yaql::call::{Collection, functions};
use crate::yaql::machine::{Machine, Run, Stop, fail};
use crate::yaql::object::{Known, List, Memo, Mutable, Object, Stream};
use crate::yaql::operators;
use crate::yaql::scope::Lambda;
use crate::yaql::syntax::Operator;

functions! { |machine|
    Method "where" | "filter" (collection: Stream, predicate: Lambda) =>
        collection.filter(move |machine, item| predicate.test(machine, item));
    Method "select" | "map" (collection: Stream, selector: Lambda) =>
        collection.map(move |machine, item| selector.call(machine, [&item]));
    Method "selectMany" (collection: Stream, selector: Lambda) => select_many(collection, selector);
    Method "takeWhile" (collection: Stream, predicate: Lambda) => take_while(collection, predicate);
    Method "skipWhile" (collection: Stream, predicate: Lambda) => skip_while(collection, predicate);
    Both "enumerate" (collection: Stream, start: i64 = 0) => enumerate(collection, start);
    Method "zip" (collections: Vec<Stream>) => zip(collections);
    Method "zipLongest" (collections: Vec<Stream>, default: Object = Object::NULL) => zip_longest(collections, default);
    Method "join" (collection1: Stream, collection2: Stream, predicate: Lambda, selector: Lambda) =>
        join(collection1, collection2, predicate, selector);

    Both "any" (collection: Stream, predicate: Option<Lambda>) =>
        collection.any(machine, |machine, item| predicate.as_ref().map_or(Ok(true), |test| test.test(machine, item)))?;
    Both "all" (collection: Stream, predicate: Option<Lambda>) =>
        !collection.any(machine, |machine, item| Ok(!Lambda::select(predicate.as_ref(), machine, item)?.truth()?))?;
    Method "contains" (collection: Collection, value: Object) =>
        operators::contains(machine, &collection.whole.into(), &value)?;
    Method "indexOf" (collection: Stream, item: Object) =>
        position(machine, &collection, End::First, |machine, other| machine.equal(other, &item))?;
    Method "lastIndexOf" (collection: Stream, item: Object) =>
        position(machine, &collection, End::Last, |machine, other| machine.equal(other, &item))?;
    Method "indexWhere" (collection: Stream, predicate: Lambda) =>
        position(machine, &collection, End::First, |machine, item| predicate.test(machine, item))?;
    Method "lastIndexWhere" (collection: Stream, predicate: Lambda) =>
        position(machine, &collection, End::Last, |machine, item| predicate.test(machine, item))?;
    Method "first" (collection: Stream, default: Option<Object>) => present(collection.next(machine)?.or(default))?;
    Method "last" (collection: List, default: Option<Object>) =>
        present(collection.get(collection.len().saturating_sub(1)).or(default))?;
    Method "last" (collection: Stream, default: Option<Object>) =>
        present(collection.collect(machine)?.pop().or(default))?;
    Method "single" (collection: Stream) => single(machine, &collection)?;

    Method "aggregate" | "reduce" (collection: Stream, selector: Lambda, seed: Option<Object>) =>
        fold(machine, &collection, seed, |machine, a, b| selector.call(machine, [a, b]))?;
    Method "sum" (collection: Stream, initial: Option<Object>) =>
        fold(machine, &collection, initial, |machine, a, b| operators::binary(machine, Operator::Plus, a, b))?;
    Method "max" (collection: Stream, initial: Option<Object>) => fold(machine, &collection, initial, math::max)?;
    Method "min" (collection: Stream, initial: Option<Object>) => fold(machine, &collection, initial, math::min)?;
    Method "accumulate" (collection: Stream, selector: Lambda, seed: Option<Object>) =>
        accumulate(collection, selector, seed);

    Function "range" (stop: i64) => Stream::of(0..stop);
    Function "range" (start: i64, stop: i64, step: i64 = 1) => range(start, stop, step)?;
    Function "sequence" (start: i64 = 0, step: i64 = 1) => sequence(start, step);
    Method "repeat" (value: Object, times: i64 = -1) =>
        machine.share(&value).map(|()| Stream::of(std::iter::repeat_n(value, at_most(times))))?;
    Method "cycle" (collection: Stream) => cycle(collection);
    Function "generate"
        (initial: Object, predicate: Lambda, producer: Lambda, selector: Option<Lambda>, decycle: bool = false) =>
        selected(generate(initial, predicate, producer, decycle), selector);
    Function "generateMany" (
        initial: Object, producer: Lambda, selector: Option<Lambda>, decycle: bool = false, depth_first: bool = false
    ) => selected(generate_many(initial, producer, decycle, depth_first), selector);
}

fn select_many(collection: Stream, selector: Lambda) -> Stream {
    Stream::joined(move |machine| {
        let Some(item) = collection.next(machine)? else { return Ok(None) };
        let selected = selector.call(machine, [&item])?;
        Ok(Some(selected.look()?.items().unwrap_or_else(|| Stream::of([selected]))))
    })
}

fn take_while(collection: Stream, predicate: Lambda) -> Stream {
    Stream::new(move |machine| match collection.next(machine)? {
        Some(item) if predicate.test(machine, &item)? => Ok(Some(item)),
        _ => Ok(None),
    })
}

fn skip_while(collection: Stream, predicate: Lambda) -> Stream {
    let mut skipping = true;
    collection.filter(move |machine, item| {
        skipping = skipping && predicate.test(machine, item)?;
        Ok(!skipping)
    })
}

fn enumerate(collection: Stream, start: i64) -> Stream {
    let numbers = sequence(start, 1);
    collection.map(move |machine, item| Ok(Mutable(vec![present(numbers.next(machine)?)?, item])))
}

fn zip(collections: Vec<Stream>) -> Stream {
    Stream::new(move |machine| {
        let row: Option<Vec<_>> = collections.iter().map(|collection| collection.next(machine)).collect::<Run<_>>()?;
        row.map(|row| machine.make(row)).transpose()
    })
}

fn zip_longest(collections: Vec<Stream>, default: Object) -> Stream {
    Stream::new(move |machine| {
        let row: Vec<_> = collections.iter().map(|collection| collection.next(machine)).collect::<Run<_>>()?;
        if row.iter().all(Option::is_none) {
            return Ok(None);
        }
        machine.share(&default)?;
        machine.make(Vec::from_iter(row.into_iter().map(|item| item.unwrap_or_else(|| default.clone())))).map(Some)
    })
}

fn join(outer: Stream, inner: Stream, predicate: Lambda, selector: Lambda) -> Stream {
    let inner = Rc::new(Memo::new(inner));
    Stream::joined(move |machine| {
        let Some(left) = outer.next(machine)? else { return Ok(None) };
        let (tested, predicate, selector) = (left.clone(), predicate.clone(), selector.clone());
        let partners = inner.replay().filter(move |machine, right| predicate.call(machine, [&tested, right])?.truth());
        Ok(Some(partners.map(move |machine, right| selector.call(machine, [&left, &right]))))
    })
}

#[derive(Clone, Copy, PartialEq)]
enum End {
    First,
    Last,
}

fn position(
    machine: &mut Machine,
    collection: &Stream,
    end: End,
    test: impl Fn(&mut Machine, &Object) -> Run<bool>,
) -> Run<i64> {
    let (mut index, mut found) = (0, -1);
    while (found < 0 || end == End::Last)
        && let Some(item) = collection.next(machine)?
    {
        if test(machine, &item)? {
            found = index;
        }
        index += 1;
    }
    Ok(found)
}

fn present(item: Option<Object>) -> Run<Object> {
    item.map_or_else(|| fail("the collection is empty, and no default or initial value is given"), Ok)
}

fn single(machine: &mut Machine, collection: &Stream) -> Run<Object> {
    match (collection.next(machine)?, collection.next(machine)?) {
        (Some(item), None) => Ok(item),
        (None, _) => fail("`single` needs one item, and the collection is empty"),
        _ => fail("`single` needs one item, and the collection has more"),
    }
}

fn fold(
    machine: &mut Machine,
    collection: &Stream,
    seed: Option<Object>,
    combine: impl Fn(&mut Machine, &Object, &Object) -> Run<Object>,
) -> Run<Object> {
    let mut total = seed.map_or_else(|| present(collection.next(machine)?), Ok)?;
    while let Some(item) = collection.next(machine)? {
        total = combine(machine, &total, &item)?;
    }
    Ok(total)
}

fn accumulate(collection: Stream, selector: Lambda, seed: Option<Object>) -> Stream {
    Stream::deferred(move |machine| {
        let mut total = seed.map_or_else(|| present(collection.next(machine)?), Ok)?;
        machine.share(&total)?;
        let first = Stream::of([total.clone()]);
        let later = collection.map(move |machine, item| {
            total = selector.call(machine, [&total, &item])?;
            machine.share(&total).map(|()| total.clone())
        });
        Ok(Stream::chain(vec![first, later]))
    })
}

fn range(start: i64, stop: i64, step: i64) -> Run<Stream> {
    if step == 0 {
        return fail("the step of `range` cannot be 0");
    }
    let numbers = std::iter::successors(Some(start), move |number| number.checked_add(step));
    Ok(Stream::of(numbers.take_while(move |&number| if step > 0 { number < stop } else { number > stop })))
}

fn sequence(start: i64, step: i64) -> Stream {
    let mut next = Some(start);
    Stream::new(move |_| {
        let number = math::fitting(next)?;
        next = number.checked_add(step);
        Ok(Some(Known::Int(number).into()))
    })
}

fn cycle(collection: Stream) -> Stream {
    let items = Rc::new(Memo::new(collection));
    Stream::joined(move |machine| Ok(items.replay().next(machine)?.map(|_| items.replay())))
}

fn selected(items: Stream, selector: Option<Lambda>) -> Stream {
    items.map(move |machine, item| Lambda::select(selector.as_ref(), machine, &item))
}

fn generate(initial: Object, predicate: Lambda, producer: Lambda, decycle: bool) -> Stream {
    let (mut last, mut seen) = (None, Seen::default());
    Stream::new(move |machine| {
        let item = last.take().map_or_else(|| Ok(initial.clone()), |last| producer.call(machine, [&last]))?;
        if predicate.test(machine, &item)? && (!decycle || seen.insert(machine, &item)?) {
            last = Some(item);
        }
        Ok(last.clone())
    })
}

fn generate_many(initial: Object, producer: Lambda, decycle: bool, depth_first: bool) -> Stream {
    let (mut last, mut seen, mut queue) = (None, Seen::default(), VecDeque::from([initial]));
    Stream::new(move |machine| {
        if let Some(last) = last.take() {
            let produced = producer.call(machine, [&last])?;
            let produced = iterate(machine, &produced)?.collect(machine)?;
            let count = produced.len();
            machine.spend(count)?;
            queue.extend(produced);
            queue.rotate_right(if depth_first { count } else { 0 });
        }
        while let Some(item) = queue.pop_front() {
            if !decycle || seen.insert(machine, &item)? {
                machine.share(&item)?;
                last = Some(item);
                break;
            }
        }
        Ok(last.clone())
    })
}

/// Python's own iteration, which also takes the characters of a string and the keys of a map.
pub fn iterate(machine: &mut Machine, object: &Object) -> Run<Stream> {
    match object.look()? {
        Known::Str(text) => machine.gather(text.chars().map(String::from)).map(Stream::of),
        Known::Dict(dict) => machine.gather(dict.iter().map(|(key, _)| key)).map(Stream::of),
        other => other.items().ok_or_else(|| {
            let found = other.described();
            Stop::Failed(message!("expected a collection, not {found}"))
        }),
    }
}
