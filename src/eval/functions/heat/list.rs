//! The functions on lists, and those that compare. All compare as Python does.

use std::hash::{BuildHasher, Hash, Hasher};

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{Argument, Outcome, SOME_LIST, verdict};
use crate::base::limits::{Limit, Limits};
use crate::base::value::{Kind, Value, python};

pub fn concat(lists: &Argument, limits: &Limits) -> Outcome {
    let listed = lists.list("its argument")?;
    lists.items().try_for_each(|list| list.expect(&[Kind::List, Kind::Null], "an item"))?;
    let Some(items) = listed.filter(|lists| !lists.iter().any(Value::is_opaque)) else { return Ok(SOME_LIST) };
    let filled = Vec::from_iter(items.iter().filter(|list| python::truthy(list)));
    if let [only] = filled[..] {
        return Ok(only.clone());
    }
    limits.check(Limit::ValueSize, lists.value.size())?;
    Ok(Value::list(filled.into_iter().filter_map(Value::as_list).flatten().cloned()))
}

/// Keeps the first of equal items.
pub fn unique(list: Value) -> Value {
    match list.as_list() {
        Some([] | [_]) | None => list,
        Some(_) if !list.is_known() => SOME_LIST,
        Some(items) => {
            let mut seen = FxHashSet::default();
            Value::list(items.iter().filter(|item| seen.insert(Alike(item))).cloned())
        }
    }
}

pub fn filter(args: &Argument) -> Outcome {
    let [unwanted, list] = args.exactly(["values", "list"])?;
    if !python::truthy(list.value) {
        return Ok(list.value.clone());
    }
    let Some(items) = list.list("what it filters")? else { return Ok(SOME_LIST) };
    if !python::truthy(unwanted.value) {
        return Ok(list.value.clone());
    }
    let Some(unwanted) = unwanted.list("the values to drop")?.filter(|_| args.value.is_known()) else {
        return Ok(SOME_LIST);
    };
    let unwanted = FxHashSet::from_iter(unwanted.iter().map(Alike));
    Ok(Value::list(items.iter().filter(|item| !unwanted.contains(&Alike(item))).cloned()))
}

pub fn contains(args: &Argument) -> Outcome {
    let [wanted, sequence] = args.exactly(["value", "list"])?;
    sequence.expect(&[Kind::List, Kind::String], "what it searches")?;
    if sequence.value.kind() == Kind::String {
        let texts = wanted.text("what it seeks in a string")?.zip(sequence.value.as_str());
        return Ok(verdict(texts.map(|(part, text)| text.contains(part.as_str()))));
    }
    Ok(verdict(sequence.value.as_list().and_then(|items| is_among(wanted.value, items))))
}

pub fn equals(args: &Argument) -> Outcome {
    Ok(match args.exactly(["value", "value"])?.map(|argument| argument.value) {
        [Value::Invalid, _] | [_, Value::Invalid] => Value::Invalid,
        [left, right] => verdict(are_equal(left, right)),
    })
}

/// `None` while unknowns leave it open.
pub fn is_among(wanted: &Value, items: &[Value]) -> Option<bool> {
    all(items.iter().map(|item| are_equal(wanted, item).map(|equal| !equal))).map(|absent| !absent)
}

fn are_equal(left: &Value, right: &Value) -> Option<bool> {
    match (left, right) {
        _ if left.is_opaque() || right.is_opaque() => None,
        (Value::List(a), Value::List(b)) if a.len() == b.len() => {
            all(a.iter().zip(b.iter()).map(|(a, b)| are_equal(a, b)))
        }
        (Value::Map(a), Value::Map(b)) if a.len() == b.len() => {
            all(a.iter().map(|(key, a)| python::get(b, key).map_or(Some(false), |b| are_equal(a, b))))
        }
        _ => Some(python::equal(left, right)),
    }
}

/// False if any is, else undecided if any is.
pub fn all(truths: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let mut so_far = Some(true);
    for truth in truths {
        match truth {
            Some(false) => return truth,
            Some(true) => {}
            None => so_far = None,
        }
    }
    so_far
}

/// `Fn::Select` reads a string as JSON, and gives the empty string for what is not there.
pub fn select(args: &Argument) -> Outcome {
    let [index, source] = args.exactly(["index", "collection"])?;
    let collection = match source.value.as_str() {
        Some("") => Value::Null,
        Some(text) => python::from_json(text).map_err(|why| source.fault(format!("reads a string as JSON: {why}")))?,
        None => source.value.clone(),
    };
    let found = match &collection {
        Value::Null => Some(None),
        Value::Map(map) => index.text("its index into a map")?.map(|key| map.field(key)),
        Value::List(list) => index.integer("its index into a list")?.map(|index| python::item(list, index)),
        _ if collection.is_opaque() && matches!(collection.kind(), Kind::Any | Kind::String) => None,
        _ if source.is_collection() => None,
        _ => return Err(source.unfit("a list or a map", "what it selects from")),
    };
    Ok(found.map_or(Value::UNKNOWN, |entry| entry.cloned().unwrap_or_else(|| "".into())))
}

/// A known value that is hashed and compared as Python compares it.
struct Alike<'a>(&'a Value);

impl PartialEq for Alike<'_> {
    fn eq(&self, other: &Self) -> bool {
        python::equal(self.0, other.0)
    }
}

impl Eq for Alike<'_> {}

impl Hash for Alike<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match (self.0, python::number(self.0)) {
            // Adding zero gives both zeros one sign.
            (_, Some(number)) => (number.as_f64() + 0.0).to_bits().hash(state),
            (Value::List(list), _) => list.iter().for_each(|item| Alike(item).hash(state)),
            (Value::Map(map), _) => {
                let entries = map.iter().map(|(key, value)| FxBuildHasher.hash_one((Alike(key), Alike(value))));
                entries.fold(0, u64::wrapping_add).hash(state);
            }
            (other, _) => other.hash(state),
        }
    }
}
