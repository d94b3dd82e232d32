//! Sorting and grouping.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::base::diag::Message;
use crate::yaql::call::functions;
use crate::yaql::machine::{Machine, Run, Stop};
use crate::yaql::object::{Criterion, Key, Known, Memo, Mutable, Object, Ordered, Stream};
use crate::yaql::scope::Lambda;

functions! { |machine|
    Method "orderBy" (collection: Stream, selector: Lambda) =>
        Ordered::new(machine, Rc::new(Memo::new(collection)), vec![Criterion { selector, descending: false }])?;
    Method "orderByDescending" (collection: Stream, selector: Lambda) =>
        Ordered::new(machine, Rc::new(Memo::new(collection)), vec![Criterion { selector, descending: true }])?;
    Method "thenBy" (collection: Rc<Ordered>, selector: Lambda) =>
        collection.then(machine, Criterion { selector, descending: false })?;
    Method "thenByDescending" (collection: Rc<Ordered>, selector: Lambda) =>
        collection.then(machine, Criterion { selector, descending: true })?;
    Method "groupBy"
        (collection: Stream, key_selector: Lambda, value_selector: Option<Lambda>, aggregator: Option<Lambda>) =>
        aggregated(group(machine, &collection, &key_selector, value_selector.as_ref())?, aggregator);
}

type Groups = IndexMap<Key, Vec<Object>, FxBuildHasher>;

fn group(machine: &mut Machine, collection: &Stream, key: &Lambda, value: Option<&Lambda>) -> Run<Groups> {
    let mut groups = Groups::default();
    while let Some(item) = collection.next(machine)? {
        machine.spend(4)?;
        let (value, key) = (Lambda::select(value, machine, &item)?, key.call(machine, [&item])?);
        groups.entry(Key::new(machine, key)?).or_default().push(value);
    }
    Ok(groups)
}

fn aggregated(groups: Groups, aggregator: Option<Lambda>) -> Stream {
    let mut aggregator = aggregator.map(|lambda| Aggregator { lambda, style: Style::Undecided });
    let mut groups = groups.into_iter();
    Stream::new(move |machine| {
        let Some((key, values)) = groups.next() else { return Ok(None) };
        let (key, values) = (machine.make(key)?, machine.make(Mutable(values))?);
        match &mut aggregator {
            Some(aggregator) => aggregator.apply(machine, key, values),
            None => machine.make(vec![key, values]),
        }
        .map(Some)
    })
}

/// An aggregator takes a group's values. One written for yaql 1.1.1 takes and gives `[key, values]`, and yaql tells
/// the two apart by trying.
struct Aggregator {
    lambda: Lambda,
    style: Style,
}

enum Style {
    Undecided,
    Values,
    /// With the message of the try that showed it.
    Pair(Message),
}

impl Aggregator {
    fn apply(&mut self, machine: &mut Machine, key: Object, values: Object) -> Run<Object> {
        let doubts = machine.doubts();
        let result = match &self.style {
            Style::Pair(failure) => return self.apply_to_pair(machine, key, values, failure),
            Style::Values => self.lambda.call(machine, [&values])?,
            Style::Undecided => match self.lambda.call(machine, [&values]) {
                // What was left undone might have failed, and so have chosen the other style.
                _ if machine.doubts() != doubts => return Err(Stop::Unknown),
                Err(Stop::Misfit(failure)) => {
                    self.style = Style::Pair(failure);
                    return self.apply(machine, key, values);
                }
                result => result?,
            },
        };
        if matches!(self.style, Style::Undecided) && !could_be_pair(machine, &values, &result)? {
            self.style = Style::Values;
        }
        machine.make(vec![key, result])
    }

    fn apply_to_pair(&self, machine: &mut Machine, key: Object, values: Object, failure: &Message) -> Run<Object> {
        let pair = machine.make(vec![key, values])?;
        match self.lambda.call(machine, [&pair]) {
            Ok(result) if result.look()?.length() == Some(2) => Ok(result),
            Err(stop @ Stop::Exceeded(_)) => Err(stop),
            _ => Err(Stop::Misfit(failure.clone())),
        }
    }
}

/// Whether an aggregator of the older style may have taken two values for a key and its values.
fn could_be_pair(machine: &mut Machine, values: &Object, result: &Object) -> Run<bool> {
    let first_of_two = |object: &Object| match object.look()? {
        Known::List(list) if list.len() == 2 => Ok::<_, Stop>(list.get(0)),
        _ => Ok(None),
    };
    let Some(first) = first_of_two(values)? else { return Ok(false) };
    first_of_two(result)?.map_or(Ok(false), |other| machine.equal(&first, &other))
}
