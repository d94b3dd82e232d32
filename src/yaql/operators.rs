//! What the operators do with values that are already evaluated.

use std::cmp::Ordering;

use super::library::{dicts, math, sets, time};
use super::machine::{Machine, Run, Stop, fail};
use super::object::{Dict, Key, Known, List, Object, Part, Stream, regex};
use super::syntax::Operator;
use crate::base::diag::{message, nearest};
use crate::base::value::{Text, Value, integer, python};

pub fn binary(machine: &mut Machine, operator: Operator, left: &Object, right: &Object) -> Run<Object> {
    let truth = match operator {
        Operator::Equal | Operator::Unequal => {
            let is_nan = matches!(left.look()?, Known::Float(number) if number.is_nan());
            (!is_nan && machine.equal(left, right)?) == (operator == Operator::Equal)
        }
        Operator::In => contains(machine, right, left)?,
        Operator::Greater | Operator::Less | Operator::AtLeast | Operator::AtMost => {
            order(machine, operator, left, right)?.is_some_and(|order| match operator {
                Operator::Greater => order.is_gt(),
                Operator::Less => order.is_lt(),
                Operator::AtLeast => order.is_ge(),
                _ => order.is_le(),
            })
        }
        _ => return combine(machine, operator, left.look()?, right.look()?),
    };
    machine.make(truth)
}

pub fn misfit<T>(operator: Operator, left: &Known, right: &Known) -> Run<T> {
    let (symbol, left, right) = (operator.symbol(), left.described(), right.described());
    Err(Stop::Misfit(message!("`{symbol}` does not apply to {left} and {right}")))
}

/// Null comes before all else, and sets are ordered by inclusion. `operator` is for the message.
pub fn order(machine: &mut Machine, operator: Operator, left: &Object, right: &Object) -> Run<Option<Ordering>> {
    machine.spend_bytes(left.size().min(right.size()))?;
    Ok(match (left.look()?, right.look()?) {
        (Known::Null, Known::Null) => Some(Ordering::Equal),
        (Known::Null, _) => Some(Ordering::Less),
        (_, Known::Null) => Some(Ordering::Greater),
        (Known::Str(a), Known::Str(b)) => a.partial_cmp(b),
        (Known::Moment(a), Known::Moment(b)) => a.instant().partial_cmp(&b.instant()),
        (Known::Timespan(a), Known::Timespan(b)) => a.0.partial_cmp(&b.0),
        (a, b) if a.is_set() && b.is_set() => sets::inclusion(machine, a, b)?,
        (a, b) => match (a.amount(), b.amount()) {
            (Some(a), Some(b)) => integer::compare(&a, &b),
            _ => return misfit(operator, a, b),
        },
    })
}

pub fn contains(machine: &mut Machine, whole: &Object, part: &Object) -> Run<bool> {
    match whole.look()? {
        Known::Str(text) => match part.look()? {
            Known::Str(part) => machine.spend_bytes(whole.size()).map(|()| text.contains(part.as_str())),
            other => misfit(Operator::In, other, whole.look()?),
        },
        Known::Set(set) => Ok(set.contains(&Key::new(machine, part.clone())?)),
        Known::View(Part::Keys, dict) => Ok(dict.get(&Key::new(machine, part.clone())?).is_some()),
        other => match other.items() {
            Some(items) => items.any(machine, |machine, item| machine.equal(item, part)),
            None => {
                let advice = if matches!(other, Known::Dict(_)) { "; use `.containsKey(…)`" } else { "" };
                let found = other.described();
                Err(Stop::Misfit(message!("`in` needs a collection or a string, not {found}{advice}")))
            }
        },
    }
}

fn combine(machine: &mut Machine, operator: Operator, left: &Known, right: &Known) -> Run<Object> {
    use Operator::{Matches, MatchesNot, Minus, Plus, Times};
    match (operator, left, right) {
        (Matches | MatchesNot, Known::Str(text), Known::Str(pattern)) => {
            let pattern = Known::Regex(regex::compile(machine, pattern)?);
            combine(machine, operator, &Known::Str(text.clone()), &pattern)
        }
        (Matches | MatchesNot, Known::Str(text), Known::Regex(regex)) => {
            regex.matches(machine, text).and_then(|found| machine.make(found == (operator == Matches)))
        }
        (Matches | MatchesNot, ..) => misfit(operator, left, right),
        (Plus, Known::Str(a), Known::Str(b)) => {
            machine.allow((a.len() + b.len()) as u64).and_then(|()| machine.make([a.as_str(), b].concat()))
        }
        (Plus, Known::List(a), Known::List(b)) if !a.is_mutable() && !b.is_mutable() => {
            machine.make(Vec::from_iter(a.iter().chain(b.iter())))
        }
        (Plus, Known::Dict(a), Known::Dict(b)) => machine.make(dicts::updated(a, b.iter())),
        (Plus, Known::Set(a), Known::Set(_)) => sets::operand(machine, a, right).and_then(|b| machine.make(&**a | &b)),
        (Minus, Known::Set(a), b) if b.is_set() => sets::operand(machine, a, b).and_then(|b| machine.make(&**a - &b)),
        (Times, Known::Str(text), other) | (Times, other, Known::Str(text)) => {
            let times = count(other).map_or_else(|| misfit(operator, left, right), Ok)?;
            machine.allow(text.len().saturating_mul(times) as u64).and_then(|()| machine.make(text.repeat(times)))
        }
        (Times, Known::List(list), other) | (Times, other, Known::List(list)) => {
            count(other).map_or_else(|| misfit(operator, left, right), |times| repeat(machine, list, times))
        }
        (_, Known::Moment(_) | Known::Timespan(_), _) | (_, _, Known::Moment(_) | Known::Timespan(_)) => {
            time::combine(operator, left, right).map(Object::from)
        }
        _ => match (left.amount().zip(right.amount()), left.items().zip(right.items())) {
            (Some((a, b)), _) => math::exactly(machine, operator, &a, &b).and_then(|it| machine.make(it)),
            (_, Some((a, b))) if operator == Plus => {
                machine.spend(8).and_then(|()| machine.make(Stream::chain(vec![a, b])))
            }
            _ => misfit(operator, left, right),
        },
    }
}

/// How often `*` repeats a string or a list.
fn count(times: &Known) -> Option<usize> {
    times.integer().map(|times| usize::try_from(times).unwrap_or(0))
}

fn repeat(machine: &mut Machine, list: &List, times: usize) -> Run<Object> {
    let count = list.len().saturating_mul(times);
    machine.spend(count)?;
    machine.share(&Known::List(list.clone()).into())?;
    let items = (0..count).filter_map(|index| list.get(index % list.len())).collect();
    List::new(machine, items, list.is_mutable()).and_then(|list| machine.make(list))
}

pub fn signed(sign: Operator, operand: &Known) -> Run<Object> {
    let factor = if sign == Operator::Minus { -1 } else { 1 };
    Ok(Object::from(match operand {
        Known::Int(_) | Known::BigInt(_) => return Ok(Object::from(&Value::from(math::operand(operand)? * factor))),
        Known::Float(number) => Known::Float(number * factor as f64),
        Known::Timespan(_) => time::combine(Operator::Times, operand, &Known::Int(factor))?,
        other => {
            let (symbol, found) = (sign.symbol(), other.described());
            return Err(Stop::Misfit(message!("`{symbol}` does not apply to {found}")));
        }
    }))
}

/// `owner.name`: the entry of a map, that of each item of a collection, or a part of a time.
pub fn member(machine: &mut Machine, owner: &Object, name: &Text) -> Run<Object> {
    let owner = owner.look()?;
    if let Known::Dict(dict) = owner {
        return entry(machine, dict, &Key::text(name.clone()));
    }
    if let Some(items) = owner.items() {
        let name = name.clone();
        machine.spend(8)?;
        return machine.make(items.map(move |machine, item| {
            let start = machine.begin();
            machine.involve(&item);
            let result = member(machine, &item, &name);
            machine.conclude(start, result)
        }));
    }
    let advice = if matches!(owner, Known::Null) { "; `?.` lets null pass" } else { "" };
    match time::property(owner, name)? {
        Some(part) => Ok(part.into()),
        None => {
            let owner = owner.described();
            fail(message!("cannot read {} of {owner}{advice}", format!(".{name}")))
        }
    }
}

fn entry(machine: &mut Machine, dict: &Dict, key: &Key) -> Run<Object> {
    if let Some(value) = dict.get(key) {
        return Ok(value);
    }
    machine.spend(dict.len())?;
    let text = |key: &Key| key.object().as_text().cloned();
    let advice = match text(key).and_then(|name| nearest(&name, dict.iter().filter_map(|(key, _)| text(&key)))) {
        Some(other) => message!("did you mean {}?", Value::from(&other)),
        None => "`.get(key)` gives null instead".into(),
    };
    let key = key.object().look()?;
    fail(message!("the map has no key {}; {}", key, advice))
}

/// `owner[key]`, or `owner[key, default]` for a map.
pub fn index(machine: &mut Machine, owner: &Object, keys: &[Object]) -> Run<Object> {
    let problem = match (owner.look()?, keys) {
        (Known::Dict(dict), [key]) => return Key::new(machine, key.clone()).and_then(|key| entry(machine, dict, &key)),
        (Known::Dict(dict), [key, default]) => {
            return Ok(dict.get(&Key::new(machine, key.clone())?).unwrap_or_else(|| default.clone()));
        }
        (Known::List(list), [index]) => {
            let (index, length) = (index.look()?, list.len() as i64);
            match index.integer().map(|index| list.get(python::position(index, list.len())?)) {
                Some(Some(item)) => return Ok(item),
                Some(None) => {
                    message!("the index {} is outside a list of length {}", index, Value::Int(length))
                }
                None => {
                    let found = index.described();
                    message!("the index of a list is an integer, not {found}")
                }
            }
        }
        (Known::Dict(_) | Known::List(_), _) => "`[…]` takes one index, or a key and a default".into(),
        (other, _) => {
            let (found, advice) = (other.described(), other.advice());
            message!("cannot index {found}{advice}")
        }
    };
    Err(Stop::Misfit(problem))
}
