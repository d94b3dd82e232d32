//! Sets, and all else that asks whether a value has been seen.

use std::cmp::Ordering;

use super::lists::spliced;
use crate::yaql::call::{SetLike, functions};
use crate::yaql::machine::{Machine, Run};
use crate::yaql::object::{Key, Known, Members, Object, Set, Stream};
use crate::yaql::scope::Lambda;

functions! { |machine|
    Function "set" (args: Vec<Object>) => members(machine, &spliced(args))?;
    Method "toSet" (collection: Stream) => members(machine, &collection)?;
    Both "len" (set: SetLike) => set.0.length();
    Function "isSet" (arg: Known) => arg.is_set();
    Method "union" (left: Set, right: SetLike) => &*left | &operand(machine, &left, &right.0)?;
    Method "intersect" (left: Set, right: SetLike) => &*left & &operand(machine, &left, &right.0)?;
    Method "difference" (left: Set, right: SetLike) => &*left - &operand(machine, &left, &right.0)?;
    Method "symmetricDifference" (left: Set, right: SetLike) => &*left ^ &operand(machine, &left, &right.0)?;
    Method "add" (set: Set, values: Vec<Object>) => &*set | &others(machine, &set, &Stream::of(values))?;
    Method "remove" (set: Set, values: Vec<Object>) => &*set - &others(machine, &set, &Stream::of(values))?;
    Both "distinct" (collection: Stream, key_selector: Option<Lambda>) => distinct(collection, key_selector);
}

pub fn members(machine: &mut Machine, items: &Stream) -> Run<Members> {
    let mut members = Members::default();
    while let Some(item) = items.next(machine)? {
        machine.spend(2)?;
        members.insert(Key::new(machine, item)?);
    }
    Ok(members)
}

fn members_of(machine: &mut Machine, set: &Known) -> Run<Members> {
    set.items().map_or_else(|| Ok(Members::default()), |items| members(machine, &items))
}

/// The right side of an operation on `left`, which hashes `left` anew and is paid for here.
pub fn operand(machine: &mut Machine, left: &Set, right: &Known) -> Run<Members> {
    machine.spend(left.len())?;
    machine.spend_bytes(Object::from(Known::Set(left.clone())).size())?;
    members_of(machine, right)
}

fn others(machine: &mut Machine, left: &Set, items: &Stream) -> Run<Members> {
    let right = members(machine, items).and_then(|right| Set::new(machine, right))?;
    operand(machine, left, &Known::Set(right))
}

pub fn inclusion(machine: &mut Machine, left: &Known, right: &Known) -> Run<Option<Ordering>> {
    let (left, right) = (members_of(machine, left)?, members_of(machine, right)?);
    Ok((left.is_subset(&right) || right.is_subset(&left)).then(|| left.len().cmp(&right.len())))
}

pub fn distinct(collection: Stream, key_selector: Option<Lambda>) -> Stream {
    let mut seen = Seen::default();
    collection.filter(move |machine, item| {
        let key = Lambda::select(key_selector.as_ref(), machine, item)?;
        seen.insert(machine, &key)
    })
}

/// The values met so far. One with unknown parts is new if its known parts tell it from every other.
#[derive(Default)]
pub struct Seen {
    known: Members,
    partly_known: Vec<Object>,
}

impl Seen {
    /// Adds a value, and tells whether it is new.
    pub fn insert(&mut self, machine: &mut Machine, value: &Object) -> Run<bool> {
        machine.spend(2)?;
        if value.is_wholly_known() {
            return Ok(self.known.insert(Key::new(machine, value.clone())?)
                && differs(machine, value, self.partly_known.iter())?);
        }
        value.look()?;
        let is_new = differs(machine, value, self.known.iter().map(Key::object).chain(&self.partly_known))?;
        self.partly_known.push(value.clone());
        Ok(is_new)
    }
}

/// This takes quadratic time only while something is unknown, so running out of steps in it is no error.
fn differs<'a>(machine: &mut Machine, value: &Object, others: impl Iterator<Item = &'a Object>) -> Run<bool> {
    for other in others {
        if machine.equal(value, other).map_err(|stop| machine.excuse(&stop))? {
            return Ok(false);
        }
    }
    Ok(true)
}
