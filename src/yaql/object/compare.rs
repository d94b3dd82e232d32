//! Python's equality and hashing. Two values with unknown parts differ for certain if their known parts do.

use std::hash::{BuildHasher, Hash, Hasher};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

use super::{Dict, Key, Known, List, Object, Part};
use crate::base::value::{Value, python};
use crate::yaql::machine::{Machine, Run, Stop};

impl Machine<'_> {
    /// Equality as collections apply it to their items, by which NaN equals itself.
    pub fn equal(&mut self, a: &Object, b: &Object) -> Run<bool> {
        self.spend(1)?;
        self.spend_bytes(a.size().min(b.size()))?;
        equal(a, b)
    }
}

fn equal(a: &Object, b: &Object) -> Run<bool> {
    Ok(match (a.look()?, b.look()?) {
        (Known::Null, Known::Null) => true,
        (Known::Str(a), Known::Str(b)) => a == b,
        (Known::Float(a), Known::Float(b)) => a == b || (a.is_nan() && b.is_nan()),
        (Known::List(List::Shared(x)), Known::List(List::Shared(y))) if Arc::ptr_eq(x, y) && a.is_wholly_known() => {
            true
        }
        (Known::List(a), Known::List(b)) => {
            a.len() == b.len()
                && a.is_mutable() == b.is_mutable()
                && all(a.iter().zip(b.iter()).map(|(a, b)| equal(&a, &b)))?
        }
        (Known::Dict(a), Known::Dict(b)) => equal_dicts(a, b)?,
        (Known::View(Part::Items, a), Known::View(Part::Items, b)) => equal_dicts(a, b)?,
        (Known::Set(a), Known::Set(b)) => **a == **b,
        (Known::View(part, dict), other) | (other, Known::View(part, dict))
            if *part != Part::Values && other.is_set() =>
        {
            other.length() == Some(dict.len()) && view_holds(*part, dict, other)?
        }
        (Known::Moment(a), Known::Moment(b)) => a.instant() == b.instant(),
        (Known::Timespan(a), Known::Timespan(b)) => a == b,
        (a, b) => match (numeric(a), numeric(b)) {
            (Some(a), Some(b)) => python::equal(&a, &b),
            _ => address(a).is_some_and(|place| address(b) == Some(place)),
        },
    })
}

fn equal_dicts(a: &Dict, b: &Dict) -> Run<bool> {
    Ok(a.len() == b.len() && all(a.iter().map(|(key, value)| has_entry(b, &key, &value)))?)
}

fn has_entry(dict: &Dict, key: &Key, value: &Object) -> Run<bool> {
    dict.get(key).map_or(Ok(false), |other| equal(value, &other))
}

/// Whether the keys or items of `dict` include all of a set, or of the keys of another map.
fn view_holds(part: Part, dict: &Dict, other: &Known) -> Run<bool> {
    let members: Vec<Key> = match other {
        Known::Set(set) => set.iter().cloned().collect(),
        Known::View(Part::Keys, keys) => keys.iter().map(|(key, _)| key).collect(),
        _ => return Ok(dict.len() == 0),
    };
    all(members.iter().map(|member| match (part, member.object().look()?) {
        (Part::Keys, _) => Ok(dict.get(member).is_some()),
        (_, Known::List(pair)) => match (pair.get(0), pair.get(1), pair.len()) {
            (Some(key), Some(value), 2) => has_entry(dict, &Key::part_of_key(key), &value),
            _ => Ok(false),
        },
        _ => Ok(false),
    }))
}

/// False if any answer is, even beside unknown ones.
fn all(answers: impl Iterator<Item = Run<bool>>) -> Run<bool> {
    let mut verdict = Ok(true);
    for answer in answers {
        match answer {
            Ok(true) => {}
            Err(Stop::Unknown) => verdict = answer,
            _ => return answer,
        }
    }
    verdict
}

fn numeric(known: &Known) -> Option<Value> {
    known.integer().map(Value::Int).or_else(|| known.amount())
}

/// Where a value lies that equals only itself.
fn address(known: &Known) -> Option<usize> {
    match known {
        Known::View(_, dict) => Some(Rc::as_ptr(dict).addr()),
        Known::Stream(stream) => Some(stream.address()),
        Known::Memo(memo) => Some(Rc::as_ptr(memo).addr()),
        Known::Ordered(ordered) => Some(Rc::as_ptr(ordered).addr()),
        Known::Regex(regex) => Some(Rc::as_ptr(regex).addr()),
        Known::Scope(scope) => Some(scope.address()),
        _ => None,
    }
}

impl PartialEq for Key {
    fn eq(&self, other: &Self) -> bool {
        equal(self.object(), other.object()).unwrap_or(false)
    }
}

impl Eq for Key {}

impl Hash for Key {
    fn hash<H: Hasher>(&self, state: &mut H) {
        hash(self.object(), state);
    }
}

fn hash(object: &Object, state: &mut impl Hasher) {
    let Ok(known) = object.look() else { return };
    match known {
        Known::Str(text) => text.hash(state),
        Known::Float(number) if number.is_nan() => {}
        Known::BigInt(digits) => return hash(&Known::Float(digits.parse().unwrap_or_default()).into(), state),
        Known::Float(number) if *number != *number as i64 as f64 => number.to_bits().hash(state),
        Known::Float(number) => Some(*number as i64).hash(state),
        Known::Bool(_) | Known::Int(_) => known.integer().hash(state),
        Known::List(list) => list.iter().for_each(|item| hash(&item, state)),
        Known::Dict(dict) => unordered(dict.iter().map(|(key, value)| (key, Key::part_of_key(value)))).hash(state),
        Known::Set(set) => unordered(set.iter()).hash(state),
        Known::Moment(moment) => moment.instant().hash(state),
        Known::Timespan(timespan) => timespan.0.hash(state),
        other => address(other).hash(state),
    }
    known.length().hash(state);
}

fn unordered(parts: impl Iterator<Item = impl Hash>) -> u64 {
    parts.map(|part| FxBuildHasher.hash_one(part)).fold(0, u64::wrapping_add)
}
