//! Looks into what evaluation has left of a property: through undecided branches, joined lists and `OS::Heat::Value`.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;

use crate::base::value::{Kind, Value, python};
use crate::functions::{HeatFn, ToscaFn};
use crate::ir::{Behaviour, Expr, Node, Op, Properties, Unit};

/// How many values one property is followed through. They may form a cycle, or branch again and again.
const MOST_HOPS: u32 = 64;

/// A thing that is so if these undecided conditions come true.
#[derive(Clone)]
pub(super) struct Case<T> {
    pub it: T,
    pub conditions: Vec<Expr>,
}

impl<T> Case<T> {
    pub fn certain(it: T) -> Self {
        Self { it, conditions: Vec::new() }
    }

    /// The cases that follow from this one, which rest on its conditions too.
    pub fn then<U>(&self, cases: Vec<Case<U>>) -> Vec<Case<U>> {
        let joined =
            |case: Case<U>| Case { it: case.it, conditions: [&self.conditions[..], &case.conditions].concat() };
        cases.into_iter().map(joined).collect()
    }
}

/// What follows from each of these cases.
pub(super) fn each<T, U>(cases: Vec<Case<T>>, mut follow: impl FnMut(&T) -> Vec<Case<U>>) -> Vec<Case<U>> {
    cases.iter().flat_map(|case| case.then(follow(&case.it))).collect()
}

/// Each method gives the expressions that may stand at a place: null for one that is absent, and none if that cannot be told.
pub(super) struct Reader<'u> {
    unit: &'u Unit,
    hops: Cell<u32>,
    /// The known keys of the maps in values, by each map's address, as many resources may read one large map.
    keys: RefCell<FxHashMap<usize, FxHashMap<Value, usize>>>,
}

impl<'u> Reader<'u> {
    pub fn new(unit: &'u Unit) -> Self {
        Self { unit, hops: Cell::new(0), keys: RefCell::default() }
    }

    pub fn property(&self, node: &Node, name: &str) -> Vec<Case<Expr>> {
        self.hops.set(0);
        match &node.properties {
            Properties::Named(slots) => self.cases(slots.get(name).map_or(&NULL, |slot| &slot.expr)),
            Properties::Whole(slot) => each(self.cases(&slot.expr), |whole| self.field(whole, name)),
        }
    }

    pub fn field(&self, map: &Expr, name: &str) -> Vec<Case<Expr>> {
        match map {
            Expr::Map(entries) => {
                match entries.iter().find(|(key, _)| known(key).and_then(Value::as_str) == Some(name)) {
                    Some((_, value)) => self.cases(value),
                    None if entries.iter().all(|(key, _)| known(key).is_some()) => self.cases(&NULL),
                    None => Vec::new(),
                }
            }
            // Any of the maps may be the last that sets it.
            Expr::Call(call) if call.op == Op::Heat(HeatFn::MapMerge) => {
                let mut found = Vec::new();
                for map in call.args.iter().rev() {
                    let mut cases = each(self.cases(map), |map| self.field(map, name));
                    cases.retain(|case| !is_unset(&case.it));
                    let is_settled = cases.iter().any(|case| case.conditions.is_empty());
                    found.append(&mut cases);
                    if is_settled {
                        break;
                    }
                }
                found
            }
            _ => match map.as_known().and_then(Value::as_map) {
                Some(map) => vec![Case::certain(Expr::Const(map.field(name).cloned().unwrap_or_default()))],
                None => Vec::new(),
            },
        }
    }

    /// The first `most` items of a list, or of each of the lists that are joined.
    pub fn items(&self, list: &Expr, most: usize) -> Vec<Case<Expr>> {
        let of_lists = |lists: &[Expr]| {
            let lists = lists.iter().filter(|list| !is_unset(list)).take(most);
            lists.flat_map(|list| each(self.cases(list), |list| self.items(list, most))).collect()
        };
        let Some(call) = list.as_call() else {
            return written_items(list).iter().take(most).flat_map(|item| self.cases(item)).collect();
        };
        match (&call.op, &call.args[..]) {
            (Op::Heat(HeatFn::ListConcat | HeatFn::ListConcatUnique), lists) => of_lists(lists),
            (Op::Heat(HeatFn::Filter), [_, list @ ..]) => of_lists(list),
            _ => Vec::new(),
        }
    }

    /// What an expression may turn out to be. A reference to a value counts beside what it leads to.
    fn cases(&self, expr: &Expr) -> Vec<Case<Expr>> {
        let mut cases = Vec::new();
        match expr.as_call().map(|call| (&call.op, &call.args[..], call.at)) {
            Some((Op::If, [condition, branches @ ..], at)) => {
                let negation = Expr::typed_call(ToscaFn::Not.into(), vec![condition.clone()], at, Kind::Boolean);
                for (index, condition) in [condition.clone(), negation].into_iter().enumerate() {
                    let taken = Case { it: (), conditions: vec![condition] };
                    cases.extend(taken.then(self.cases(branches.get(index).unwrap_or(&NULL))));
                }
                return cases;
            }
            Some((Op::GetAttr | Op::GetAttrThenSelect, [resource, _, path @ ..], _)) => {
                if let Some(value) = self.value_of(resource) {
                    let step = |cases, step: &Expr| each(cases, |whole| self.part(whole, step));
                    cases = path.iter().fold(self.cases(value), step);
                }
            }
            _ => {}
        }
        cases.push(Case::certain(expr.clone()));
        cases
    }

    fn value_of(&self, resource: &Expr) -> Option<&'u Expr> {
        let node = self.unit.nodes.get(known(resource)?.as_str()?)?;
        if node.behaviour != Behaviour::Value || self.hops.get() == MOST_HOPS {
            return None;
        }
        self.hops.set(self.hops.get() + 1);
        Some(&node.properties.get("value")?.expr)
    }

    /// One step of a path, into an expression of the unit.
    fn part(&self, whole: &Expr, step: &Expr) -> Vec<Case<Expr>> {
        let part = known(step).and_then(|step| match whole {
            Expr::List(items) => items.get(python::position(step.as_int()?, items.len())?),
            Expr::Map(entries) => {
                let index =
                    || entries.iter().zip(0..).filter_map(|((key, _), at)| Some((known(key)?.clone(), at))).collect();
                let at = *self.keys.borrow_mut().entry(entries.as_ptr().addr()).or_insert_with(index).get(step)?;
                Some(&entries[at].1)
            }
            _ => None,
        });
        part.map(|part| self.cases(part)).unwrap_or_default()
    }
}

static NULL: Expr = Expr::Const(Value::Null);

fn written_items(list: &Expr) -> Vec<Expr> {
    match list {
        Expr::List(items) => items.to_vec(),
        _ => list.as_known().and_then(Value::as_list).unwrap_or_default().iter().cloned().map(Expr::Const).collect(),
    }
}

pub(super) fn known(expr: &Expr) -> Option<&Value> {
    expr.as_known().filter(|value| value.is_known())
}

/// Whether it is known to be null or empty.
pub(super) fn is_unset(expr: &Expr) -> bool {
    known(expr).is_some_and(|value| !python::truthy(value))
}
