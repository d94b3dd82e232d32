//! Finds from where in its arguments a function has moved a part of its result, whatever the function is.
//!
//! An equal value in the arguments is only a suspect. It is the source if the function, run again with a marker in its
//! place, gives that marker. Taking the source away then brings out the value that it has overridden.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::hop::Role;
use super::seen::{self, Reach};
use crate::base::sort;
use crate::base::value::{Entries, Value};
use crate::eval::engine::scope::Scope;
use crate::eval::engine::{Evaluator, compute};
use crate::ir::{Call, Expr, Op};

/// Each suspect costs a run of the function.
const MOST_TRIED: usize = 12;
const MOST_SUSPECTS: usize = 2_000;
const MOST_LOST: usize = 5;
const MARKER: &str = "\u{0}marker";

type Path = Vec<Value>;

/// The paths in the list of arguments that reach the part; none if that cannot be told.
pub fn trace(ev: &mut Evaluator, scope: Scope, call: &Call, reach: &Reach) -> Vec<(Role, Path)> {
    let makes_anew = match &call.op {
        Op::Heat(function) => function.declared().gives_text,
        _ => reach.steps.is_empty(),
    };
    let mut args = ev.eval(scope, &Expr::List(call.args.clone().into()));
    let Some(result) = run(ev, call, &args).filter(|_| !makes_anew && reach.lacks.is_none()) else { return Vec::new() };
    // What is wanted of an unknown is wanted of its source.
    let depth = (0..=reach.steps.len()).rfind(|&depth| seen::part_at(&result, &reach.steps[..depth]).is_some());
    let (path, rest) = reach.steps.split_at(depth.unwrap_or_default());
    let mut found = Vec::new();
    while found.len() <= MOST_LOST
        && let Some(source) = source_of(ev, call, &args, path)
    {
        found.push((if found.is_empty() { Role::Source } else { Role::Lost }, [&source, rest].concat()));
        let Some(shared) = shared_end(&source, path).checked_sub(1) else { break };
        let Some(fewer) = changed(&args, &source[..source.len() - shared], None) else { break };
        args = fewer;
    }
    if found.is_empty() && !path.is_empty() {
        found.extend(merged_from(ev, call, &args, path).into_iter().map(|path| (Role::Part, path)));
    }
    found
}

fn run(ev: &mut Evaluator, call: &Call, args: &Value) -> Option<Value> {
    compute::compute(ev, call, args.as_list()?).ok()
}

fn source_of(ev: &mut Evaluator, call: &Call, args: &Value, path: &[Value]) -> Option<Path> {
    let wanted = seen::part_at(&run(ev, call, args)?, path)?;
    let marker = match &wanted {
        Value::List(_) => Value::list([MARKER.into()]),
        Value::Map(_) => Value::map([(MARKER, MARKER.into())]),
        _ => MARKER.into(),
    };
    let mut suspects = search(args, wanted.size(), &|_, part| *part == wanted);
    suspects.reverse();
    sort::by_key(&mut suspects, |suspect| Reverse(shared_end(suspect, path)));
    suspects.into_iter().take(MOST_TRIED).find(|suspect| {
        let result = changed(args, suspect, Some(&marker)).and_then(|args| run(ev, call, &args));
        result.is_some_and(|result| seen::part_at(&result, path).as_ref() == Some(&marker))
    })
}

/// For a part that a deep merge has built: the entries with the same keys, if without them it is not there.
fn merged_from(ev: &mut Evaluator, call: &Call, args: &Value, path: &[Value]) -> Vec<Path> {
    let ends = search(args, 0, &|holder, _| holder.last() == path.first());
    let mut parts = Vec::from_iter(ends.into_iter().map(|end| [&end, &path[1..]].concat()));
    parts.retain(|part| seen::part_at(args, part).is_some());
    let without = parts.iter().try_fold(args.clone(), |args, part| changed(&args, part, None));
    let is_gone = without.and_then(|args| run(ev, call, &args)).is_some_and(|it| seen::part_at(&it, path).is_none());
    if is_gone { parts } else { Vec::new() }
}

/// How many last steps two paths have in common.
fn shared_end(one: &[Value], other: &[Value]) -> usize {
    one.iter().rev().zip(other.iter().rev()).take_while(|(one, other)| one == other).count()
}

/// The paths to the parts that pass a test of their path and value, and have at least a size.
fn search(whole: &Value, size: u64, test: &dyn Fn(&[Value], &Value) -> bool) -> Vec<Path> {
    struct Search<'t> {
        test: &'t dyn Fn(&[Value], &Value) -> bool,
        size: u64,
        way: Path,
        found: Vec<Path>,
        /// The addresses of shared lists and maps that hold nothing of interest.
        barren: FxHashSet<usize>,
    }
    impl Search<'_> {
        fn within(&mut self, whole: &Value) {
            let Some(address) = whole.address().filter(|it| !self.barren.contains(it)) else { return };
            let before = self.found.len();
            for (position, part) in whole.parts().enumerate() {
                if part.size() < self.size || self.found.len() >= MOST_SUSPECTS {
                    continue;
                }
                let key = whole.as_map().and_then(|map| map.get_index(position)).map(|(key, _)| key.clone());
                self.way.push(key.unwrap_or(Value::Int(position as i64)));
                if (self.test)(&self.way, part) {
                    self.found.push(self.way.clone())
                } else {
                    self.within(part)
                }
                self.way.pop();
            }
            self.barren.extend((self.found.len() == before).then_some(address));
        }
    }
    let mut search = Search { test, size, way: Vec::new(), found: Vec::new(), barren: FxHashSet::default() };
    search.within(whole);
    search.found
}

/// `whole` with another part at `path`, or without that entry. No item is removed, as the others would move.
fn changed(whole: &Value, path: &[Value], part: Option<&Value>) -> Option<Value> {
    let [step, rest @ ..] = path else { return part.cloned() };
    match whole {
        Value::List(items) => {
            let (mut items, position) = (items.to_vec(), seen::position(step, items.len())?);
            items[position] = changed(&items[position], rest, part)?;
            Some(items.into())
        }
        Value::Map(map) => {
            let mut entries = Entries::clone(map);
            match (rest, part) {
                ([], None) => entries.shift_remove(step),
                _ => entries.insert(step.clone(), changed(map.get(step)?, rest, part)?),
            };
            Some(entries.into())
        }
        _ => None,
    }
}
