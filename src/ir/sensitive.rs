//! Translates between `Expr::Secret` and the JSON Pointers in an IR's `sensitive`.
//!
//! A secret is written as plain JSON, so only those pointers carry its taint from one run to the next. A key cannot be
//! pointed at: the object around a secret key stands for it.

use std::sync::Arc;

use super::pointer::{Pointer, Step};
use super::walk::Walk;
use crate::base::limits::{Exceeded, Limit, Limits};
use crate::base::sort;
use crate::ir::{Expr, Op, Unit, has_plain_keys, is_secret_in_credential};

/// The pointers to a unit's secrets, in the order of the walk.
pub fn locate_secrets(unit: &mut Unit, limits: &Limits) -> Result<Vec<String>, Exceeded> {
    let mut found = Found { pointers: Vec::new(), size: 0, limits };
    unit.walk(&mut Pointer::default(), &mut |expr, at| locate(expr, at, &mut found));
    locate_credentials(unit, &mut Pointer::default(), &mut found);
    found.check().map(|()| found.pointers)
}

/// Each pointer spells out all the names on its way, so the list is held to the size of one value.
struct Found<'l> {
    pointers: Vec<String>,
    size: u64,
    limits: &'l Limits,
}

impl Found<'_> {
    fn push(&mut self, at: &Pointer) {
        self.size += at.as_str().len() as u64;
        if self.check().is_ok() {
            self.pointers.push(at.as_str().to_owned());
        }
    }

    fn check(&self) -> Result<(), Exceeded> {
        self.limits.check(Limit::ValueSize, self.size)
    }
}

/// Takes the secrets out of a unit again, as if they had never been revealed.
pub fn withhold_secrets(unit: &mut Unit) {
    fn withheld(expr: &Expr) -> Expr {
        match expr {
            Expr::Secret(_) => Expr::call(Op::Withheld, Vec::new(), Default::default()),
            Expr::Map(entries) => Expr::map(entries.iter().map(|(key, it)| (withheld(key), withheld(it))).collect()),
            _ => expr.map_parts(|_, part| withheld(part)),
        }
    }
    fn drop_credentials(unit: &mut Unit) {
        unit.repositories.values_mut().for_each(|repository| repository.credential = None);
        unit.nodes.values_mut().flat_map(|node| &mut node.nested).for_each(|it| drop_credentials(Arc::make_mut(it)));
    }
    unit.walk(&mut Pointer::default(), &mut |expr, _| *expr = withheld(expr));
    drop_credentials(unit);
}

/// A repository's credential is no expression. It has its secret parts only if they were revealed.
fn locate_credentials(unit: &Unit, at: &mut Pointer, found: &mut Found<'_>) {
    for (name, repository) in &unit.repositories {
        let parts = repository.credential.iter().filter_map(|it| it.as_map()).flat_map(|parts| parts.iter());
        for key in parts.map(|(key, _)| key).filter(|key| key.as_str().is_none_or(is_secret_in_credential)) {
            let mut credential =
                Pointer::new(&format!("{}/repositories/{}/credential", at.as_str(), Pointer::escaped(name)));
            credential.under(key, |at| found.push(at));
        }
    }
    for (name, nested) in unit.nodes.iter().filter_map(|(name, node)| Some((name, node.nested.as_ref()?))) {
        at.under("nodes", |at| at.under(name, |at| at.under("nested", |at| locate_credentials(nested, at, found))));
    }
}

/// Marks what `pointers` lead to as secret. One that leads to no value marks nothing.
pub(super) fn mark_secrets(unit: &mut Unit, pointers: &[String]) {
    let mut sorted = Vec::from_iter(pointers.iter().map(String::as_str));
    sort::ascending(&mut sorted);
    let marker = Marker(&sorted);
    unit.walk(&mut Pointer::default(), &mut |expr, at| marker.mark(expr, at));
}

fn locate(expr: &Expr, at: &mut Pointer, found: &mut Found<'_>) {
    let mut locate_all = |parts: &[Expr], at: &mut Pointer| {
        parts.iter().enumerate().for_each(|(index, part)| locate_under(index, part, at, found));
    };
    match expr {
        Expr::Const(_) => {}
        Expr::Secret(_) => found.push(at),
        Expr::List(items) => locate_all(items, at),
        Expr::Call(call) => at.under("args", |at| locate_all(&call.args, at)),
        Expr::Map(entries) if has_plain_keys(entries) => {
            if entries.iter().any(|(key, _)| matches!(key, Expr::Secret(_))) {
                found.push(at);
                if !expr.has_calls() {
                    return;
                }
            }
            for (key, value) in entries.iter().filter_map(|(key, value)| Some((key.as_known()?, value))) {
                locate_under(key, value, at, found);
            }
        }
        Expr::Map(entries) => at.under("$map", |at| {
            for (index, (key, value)) in entries.iter().enumerate() {
                at.under(index, |at| locate_all(&[key.clone(), value.clone()], at));
            }
        }),
    }
}

/// Most parts are constants, to which no pointer need be spelt.
fn locate_under(step: impl Step, part: &Expr, at: &mut Pointer, found: &mut Found<'_>) {
    if !matches!(part, Expr::Const(_)) {
        at.under(step, |at| locate(part, at, found));
    }
}

/// The pointers that may lead into what is marked, in their order.
struct Marker<'p>(&'p [&'p str]);

impl Marker<'_> {
    fn mark(&self, expr: &mut Expr, at: &mut Pointer) {
        let here = self.starting_with(at.as_str());
        let Some(first) = here.0.first() else { return };
        let (is_named, within) = (*first == at.as_str(), at.under("", |below| here.starting_with(below.as_str())));
        if let (true, Expr::Const(value)) = (is_named, &*expr) {
            *expr = Expr::secret(value.clone());
        } else if is_named || !within.0.is_empty() {
            *expr = expr.opened();
            within.mark_parts(expr, at, is_named);
        }
    }

    fn starting_with(&self, prefix: &str) -> Self {
        let later = &self.0[self.0.partition_point(|pointer| *pointer < prefix)..];
        Self(&later[..later.iter().take_while(|pointer| pointer.starts_with(prefix)).count()])
    }

    fn mark_parts(&self, expr: &mut Expr, at: &mut Pointer, has_secret_keys: bool) {
        match expr {
            Expr::Const(_) | Expr::Secret(_) => {}
            Expr::List(items) => self.mark_all(Arc::make_mut(items), at),
            Expr::Call(call) => at.under("args", |at| self.mark_all(&mut Arc::make_mut(call).args, at)),
            Expr::Map(entries) if has_plain_keys(entries) => {
                for (key, value) in Arc::make_mut(entries) {
                    let Some(name) = key.as_known().cloned() else { continue };
                    at.under(&name, |at| self.mark(value, at));
                    if has_secret_keys {
                        *key = Expr::secret(name);
                    }
                }
            }
            Expr::Map(entries) => at.under("$map", |at| {
                for (index, (key, value)) in Arc::make_mut(entries).iter_mut().enumerate() {
                    at.under(index, |at| self.mark_all([key, value], at));
                }
            }),
        }
    }

    fn mark_all<'e>(&self, parts: impl IntoIterator<Item = &'e mut Expr>, at: &mut Pointer) {
        parts.into_iter().enumerate().for_each(|(index, part)| at.under(index, |at| self.mark(part, at)));
    }
}
