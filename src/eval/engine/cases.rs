//! For a view: keeps one undecided entry from hiding the whole map around it.
//!
//! Such a map stays unknown to the evaluator, but carries every value that it may turn out to have. A function that
//! merges maps runs once for each of these cases, and the view shows what all the results agree on.

use indexmap::IndexSet;

use super::scope::Scope;
use super::{Evaluator, control, waits};
use crate::base::diag::Problem;
use crate::base::value::{Cases, CasesId, Entries, Value};
use crate::functions::HeatFn;
use crate::ir::{Expr, Op};

/// With more cases than this, a value is shown as one unknown.
const MOST_CASES: usize = 16;

/// How far down in a function's arguments the maps that it merges lie.
const DEPTH: u32 = 5;

/// Adds its cases to `value`, which is what a map with these entries has come to.
pub fn with_map_cases(ev: &mut Evaluator, scope: Scope, entries: &[(Expr, Expr)], value: Value) -> Value {
    if ev.viewing.is_none() || !matches!(value, Value::Unknown(_)) {
        return value;
    }
    let (mut maps, mut undecided) = (vec![Entries::default()], Vec::new());
    for (key, entry) in entries {
        let presence = control::presence(ev, scope, entry);
        let (key, entry) = (ev.eval(scope, key), ev.eval(scope, entry));
        if !key.is_known() || (presence.is_none() && 2 * maps.len() > MOST_CASES) {
            return value;
        }
        let without = if presence.is_none() { maps.clone() } else { Vec::new() };
        if presence != Some(false) {
            maps.iter_mut().for_each(|map| drop(map.insert(key.clone(), entry.clone())));
        }
        maps.extend(without);
        undecided.extend(presence.is_none().then_some(entry));
    }
    let Some(viewing) = &mut ev.viewing else { return value };
    let decided_by = viewing.waits.of_all(&undecided);
    viewing.waits.attach(value, Cases { values: maps.into_iter().map(Value::from).collect(), decided_by })
}

/// Adds its cases to `value`, which is what `apply` has made of `args`.
pub fn with_call_cases(
    ev: &mut Evaluator,
    op: &Op,
    args: &[Value],
    value: Value,
    apply: impl Fn(&mut Evaluator, &[Value]) -> Result<Value, Problem>,
) -> Value {
    let merges =
        matches!(op, Op::Heat(HeatFn::Yaql | HeatFn::MapMerge | HeatFn::MapMergeComputed | HeatFn::MapReplace));
    let Some(viewing) = ev.viewing.as_mut().filter(|_| merges && value.is_opaque()) else { return value };
    let (mut ids, mut cases) = (IndexSet::new(), vec![Value::from(args.to_vec())]);
    find_cases(&cases[0], DEPTH, &mut ids);
    for id in &ids {
        let choices = &viewing.waits.cases(*id).values;
        if cases.len() * choices.len() > MOST_CASES {
            return value;
        }
        cases = cases.iter().flat_map(|case| choices.iter().map(|it| choose(case, DEPTH, *id, it))).collect();
    }
    let causes: Vec<_> = ids.iter().filter_map(|id| viewing.waits.cases(*id).decided_by).collect();
    let Some(decided_by) = viewing.waits.union(causes) else { return value };
    let run = |case: &Value| {
        let result = waits::labelled(ev, None, |ev| {
            waits::note_read(ev, case);
            apply(ev, case.as_list().unwrap_or_default()).unwrap_or(Value::Invalid)
        });
        (!result.is_opaque()).then_some(result)
    };
    match (cases.iter().map(run).collect(), &mut ev.viewing) {
        (Some(values), Some(viewing)) => viewing.waits.attach(value, Cases { values, decided_by: Some(decided_by) }),
        _ => value,
    }
}

fn find_cases(value: &Value, depth: u32, found: &mut IndexSet<CasesId>) {
    found.extend(value.cases());
    if depth > 0 && !value.is_known() {
        value.parts().for_each(|part| find_cases(part, depth - 1, found));
    }
}

/// `value` with `choice` in place of each unknown that has the cases `id`.
fn choose(value: &Value, depth: u32, id: CasesId, choice: &Value) -> Value {
    match value {
        _ if value.cases() == Some(id) => choice.clone(),
        _ if depth == 0 || value.is_known() => value.clone(),
        _ => value.map_parts(|part| choose(part, depth - 1, id, choice)),
    }
}
