//! Functions that measure, search and combine strings, lists and maps.

use rustc_hash::FxHashSet;

use super::args::{Args, LIST, LISTS, TEXT, TEXT_OR_LIST, TEXTS, Wanted};
use super::compare::same;
use super::function::{Function, MANY};
use crate::base::diag::Problem;
use crate::base::limits::{Limit, Limits};
use crate::base::value::{Kind, Value};
use crate::functions::{Context, Cost, Outcome, Truth, all, any, truth};

pub const LENGTH: Function = Function::new("length", 1..=1, length).costs(Cost::Moves);
pub const HAS_SUFFIX: Function =
    Function::new("has_suffix", 2..=2, |args, context| has_run(args, Position::End, context.limits));
pub const HAS_PREFIX: Function =
    Function::new("has_prefix", 2..=2, |args, context| has_run(args, Position::Start, context.limits));
pub const CONTAINS: Function =
    Function::new("contains", 2..=2, |args, context| has_run(args, Position::Anywhere, context.limits));
pub const HAS_ENTRY: Function =
    Function::new("has_entry", 2..=2, |args, context| has(args, Sought::One, Among::Entries, context.limits));
pub const HAS_KEY: Function =
    Function::new("has_key", 2..=2, |args, context| has(args, Sought::One, Among::Keys, context.limits));
pub const HAS_ALL_ENTRIES: Function =
    Function::new("has_all_entries", 2..=2, |args, context| has(args, Sought::All, Among::Entries, context.limits));
pub const HAS_ALL_KEYS: Function =
    Function::new("has_all_keys", 2..=2, |args, context| has(args, Sought::All, Among::Keys, context.limits));
pub const HAS_ANY_ENTRY: Function =
    Function::new("has_any_entry", 2..=2, |args, context| has(args, Sought::Any, Among::Entries, context.limits));
pub const HAS_ANY_KEY: Function =
    Function::new("has_any_key", 2..=2, |args, context| has(args, Sought::Any, Among::Keys, context.limits));
pub const UNION: Function = Function::new("union", 1..=MANY, union);
pub const INTERSECTION: Function = Function::new("intersection", 1..=MANY, intersection);

const MAPS: &[Kind] = &[Kind::Map];
/// What comparing two values counts for, beside their size, towards [`Limit::Work`].
const COMPARISON: u64 = 16;

fn length(args: Args, _: &mut Context) -> Outcome {
    let length = match args.subject(Wanted("a string, a list or a map", &[TEXTS, LISTS, MAPS]))? {
        Value::Null => return Ok(Value::Null),
        Value::List(list) => Some(list.len()),
        Value::Map(map) => Some(map.len()),
        // Each digit of base64 holds six bits.
        Value::Bytes(text) => Some(text.bytes().filter(|it| *it != b'=' && !it.is_ascii_whitespace()).count() * 6 / 8),
        other => other.as_str().map(|text| text.chars().count()),
    };
    Ok(length.map_or(Value::unknown(Kind::Integer), |length| Value::Int(length as i64)))
}

enum Position {
    Start,
    End,
    Anywhere,
}

/// Whether the second argument stands in the first in one piece.
fn has_run(args: Args, position: Position, limits: &Limits) -> Outcome {
    let whole = args.subject(TEXT_OR_LIST)?;
    let part = match whole.kind() {
        Kind::Any | Kind::Null => args.get(1, TEXT_OR_LIST)?,
        Kind::List | Kind::Range => args.get(1, LIST)?,
        _ => args.get(1, TEXT)?,
    };
    if let Some((whole, part)) = whole.as_str().zip(part.as_str()) {
        return Ok(Value::Bool(match position {
            Position::Start => whole.starts_with(part),
            Position::End => whole.ends_with(part),
            Position::Anywhere => whole.contains(part),
        }));
    }
    let Some((items, run)) = whole.as_list().zip(part.as_list()) else {
        return Ok(truth(whole.is_null().then_some(false)));
    };
    let Some(last) = items.len().checked_sub(run.len()) else { return Ok(false.into()) };
    let (first, last) = match position {
        Position::Start => (0, 0),
        Position::End => (last, last),
        Position::Anywhere => (0, last),
    };
    limits.check(Limit::Work, part.size().saturating_mul((last - first) as u64))?;
    Ok(truth(any((first..=last).map(|start| all(items[start..].iter().zip(run).map(|(a, b)| same(a, b)))))))
}

/// The second argument itself, or all or any of its items.
#[derive(PartialEq)]
enum Sought {
    One,
    All,
    Any,
}

#[derive(PartialEq)]
enum Among {
    Entries,
    Keys,
}

/// Whether a list or a map has one, all or any of some entries or keys.
fn has(args: Args, how_many: Sought, among: Among, limits: &Limits) -> Outcome {
    let by_key = among == Among::Keys;
    let whole =
        args.subject(if by_key { Wanted("a map", &[MAPS]) } else { Wanted("a list or a map", &[LISTS, MAPS]) })?;
    let sought = match how_many {
        Sought::One => Some(&args.values[1..]),
        Sought::All | Sought::Any => args.get(1, LIST)?.as_list(),
    };
    let (members, sought): (Vec<_>, _) = match (whole, sought) {
        (Value::Map(map), Some(sought)) if by_key => (map.keys().collect(), sought),
        (Value::Map(map), Some(sought)) => (map.values().collect(), sought),
        (Value::List(list), Some(sought)) => (list.iter().collect(), sought),
        _ => return Ok(truth(whole.is_null().then_some(false))),
    };
    afford(members.iter().copied(), sought.iter(), limits)?;
    let pool = Pool::of(members);
    let found = sought.iter().map(|value| pool.has(value));
    Ok(truth(if how_many == Sought::All { all(found) } else { any(found) }))
}

/// The standard leaves the order open. Here each entry stands where it first came.
fn union(args: Args, context: &mut Context) -> Outcome {
    Ok(lists(args, context.limits)?.map_or(Value::unknown(Kind::List), |lists| distinct(lists.into_iter().flatten())))
}

fn intersection(args: Args, context: &mut Context) -> Outcome {
    let Some(lists) = lists(args, context.limits)? else { return Ok(Value::unknown(Kind::List)) };
    let others: Vec<_> = lists[1..].iter().map(|list| Pool::of(*list)).collect();
    Ok(distinct(lists[0].iter().filter(|item| others.iter().all(|pool| pool.has(item) == Some(true)))))
}

/// The arguments, if all are wholly known.
fn lists<'a>(args: Args<'a>, limits: &Limits) -> Result<Option<Vec<&'a [Value]>>, Problem> {
    args.each(LIST)?;
    let items = args.values.iter().filter_map(Value::as_list).flatten();
    afford(items.clone(), items, limits)?;
    Ok(args.values.iter().map(|list| if list.is_known() { list.as_list() } else { None }).collect())
}

fn distinct<'v>(items: impl Iterator<Item = &'v Value>) -> Value {
    let mut seen = Pool::default();
    let mut kept = Vec::new();
    for item in items {
        if seen.has(item) == Some(false) {
            seen.add(item);
            kept.push(item.clone());
        }
    }
    kept.into()
}

/// Values among which to look for an equal one.
#[derive(Default)]
struct Pool<'v> {
    plain: FxHashSet<&'v Value>,
    others: Vec<&'v Value>,
}

/// Two such values are equal only if they are written alike.
fn is_plain(value: &Value) -> bool {
    matches!(value, Value::Str(_) | Value::Int(_) | Value::BigInt(_) | Value::Bool(_) | Value::Null)
}

impl<'v> Pool<'v> {
    fn of(values: impl IntoIterator<Item = &'v Value>) -> Self {
        let mut pool = Self::default();
        values.into_iter().for_each(|value| pool.add(value));
        pool
    }

    fn add(&mut self, value: &'v Value) {
        if is_plain(value) {
            self.plain.insert(value);
        } else {
            self.others.push(value);
        }
    }

    fn has(&self, value: &Value) -> Truth {
        let among_plain = if is_plain(value) {
            Some(self.plain.contains(value))
        } else {
            any(self.plain.iter().map(|other| same(value, other)))
        };
        any([among_plain].into_iter().chain(self.others.iter().map(|other| same(value, other))))
    }
}

/// Refuses to look for each of some values in a [`Pool`] of others if that takes too many comparisons.
fn afford<'v>(
    pool: impl Iterator<Item = &'v Value> + Clone,
    sought: impl Iterator<Item = &'v Value> + Clone,
    limits: &Limits,
) -> Result<(), Problem> {
    fn cost<'v>(values: impl Iterator<Item = &'v Value>) -> u64 {
        values.filter(|value| !is_plain(value)).map(|value| COMPARISON + value.size()).fold(0, u64::saturating_add)
    }
    let one_way = cost(pool.clone()).saturating_mul(sought.clone().count() as u64);
    Ok(limits.check(Limit::Work, one_way.max(cost(sought).saturating_mul(pool.count() as u64)))?)
}
