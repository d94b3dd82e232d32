//! The functions that make lists of lists. They compare items as Python does.

use std::hash::{BuildHasher, Hash, Hasher};

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{Argument, Form, Function, HeatFn, MANY, SOME_LIST, spelling};
use crate::base::limits::{Limit, Limits};
use crate::base::value::{Kind, Value, python};
use crate::base::versions::hot::Version::{Ocata, Pike};
use crate::functions::{Context, Cost, Outcome};

pub const FILTER: Function =
    Function::new("filter", filter).spelt(&[spelling("filter", Form::List(2, 2), "[UNWANTED, LIST]").since(Ocata)]);
pub const LIST_CONCAT: Function = Function::new("list_concat", |args, context| concat(args, context.limits))
    .spelt(&[spelling("list_concat", Form::ListOrCall(0, MANY), "[LIST…]").since(Pike)])
    .when_computed(HeatFn::ListConcatComputed)
    .costs(Cost::Moves);
pub const LIST_CONCAT_COMPUTED: Function =
    Function::new("list_concat", |args, context| concat(&args.only()?, context.limits))
        .variant("computed")
        .costs(Cost::Moves);
pub const LIST_CONCAT_UNIQUE: Function =
    Function::new("list_concat_unique", |args, context| concat(args, context.limits).map(unique))
        .spelt(&[spelling("list_concat_unique", Form::ListOrCall(0, MANY), "[LIST…]").since(Pike)])
        .when_computed(HeatFn::ListConcatUniqueComputed);
pub const LIST_CONCAT_UNIQUE_COMPUTED: Function =
    Function::new("list_concat_unique", |args, context| concat(&args.only()?, context.limits).map(unique))
        .variant("computed");

fn concat(lists: &Argument, limits: &Limits) -> Outcome {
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
fn unique(list: Value) -> Value {
    match list.as_list() {
        Some([] | [_]) | None => list,
        Some(_) if !list.is_known() => SOME_LIST,
        Some(items) => {
            let mut seen = FxHashSet::default();
            Value::list(items.iter().filter(|item| seen.insert(Alike(item))).cloned())
        }
    }
}

fn filter(args: &Argument, _: &mut Context) -> Outcome {
    let [unwanted, list] = args.exactly(["values", "list"])?;
    if !python::truthy(list.value) {
        return Ok(list.value.clone());
    }
    let Some(items) = list.list("what it filters")? else { return Ok(SOME_LIST) };
    if !python::truthy(unwanted.value) {
        return Ok(list.value.clone());
    }
    let (Some(unwanted), true) = (unwanted.list("the values to drop")?, args.value.is_known()) else {
        return Ok(SOME_LIST);
    };
    let unwanted = FxHashSet::from_iter(unwanted.iter().map(Alike));
    Ok(Value::list(items.iter().filter(|item| !unwanted.contains(&Alike(item))).cloned()))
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
