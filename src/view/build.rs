//! Builds the tree of a view. Its shape comes from the IR's own serialization, so the two cannot drift apart.

use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::Value as Json;

use super::section::Section;
use super::tree::{Tree, UNKNOWN};
use crate::base::limits::Limits;
use crate::base::value::{CasesId, Text, Value, Wait, WaitId, Waits, json};
use crate::eval::Shown;
use crate::ir::{Expr, Pointer, each_expression};

/// The key of the object that stands for a secret.
pub const SECRET: &str = "$secret";

pub fn from_shown(Shown { mut program, waits }: Shown) -> serde_json::Result<Tree> {
    program.catalog.schemas.clear();
    program.catalog.functions = Default::default();
    let mut builder = Builder::new(waits);
    // Written out, an unknown would have no form, and a shared value would be spelt out each time.
    each_expression(&mut program.unit, |expr, pointer| {
        if !expr.as_const().is_some_and(|value| value.is_known() && value.depth() == 0) {
            let tree = builder.expr(&std::mem::replace(expr, Expr::Const(Value::Null)));
            builder.values.insert(pointer.to_owned(), tree);
        }
    });
    // Through text, as serde_json would round a long integer.
    let mut text = Vec::new();
    crate::ir::write_json(&program, &mut text).map_err(serde_json::Error::io)?;
    let outline = crate::ir::from_json(&String::from_utf8(text).expect("JSON is UTF-8"))?;
    drop(program);
    Ok(builder.json(outline, Section::Unit, &mut Pointer::default()))
}

pub fn from_json(text: &str) -> serde_json::Result<Tree> {
    crate::ir::check_depth(text, &Limits::default()).map_err(serde::de::Error::custom)?;
    Ok(Builder::default().json(crate::ir::from_json(text)?, Section::Data, &mut Pointer::default()))
}

#[derive(Default)]
pub struct Builder {
    waits: Waits,
    /// By the pointers at which they were taken out of the outline.
    values: FxHashMap<String, Tree>,
    names: FxHashMap<Option<WaitId>, Tree>,
    /// By the address of a list or map. Holding the value keeps that address from being used again.
    shared: FxHashMap<usize, (Value, Tree)>,
    agreed: FxHashMap<CasesId, Tree>,
}

impl Builder {
    pub fn new(waits: Waits) -> Self {
        Self { waits, ..Self::default() }
    }

    /// It looks through no reference, as what lies behind one may hold a secret.
    pub fn without_secrets(&mut self, expr: &Expr) -> Tree {
        match expr {
            Expr::Const(value) => self.value(value),
            Expr::Secret(_) => Tree::map([(SECRET, Tree::Scalar(Value::Bool(true)))]),
            Expr::List(items) => Tree::list(items.iter().map(|item| self.without_secrets(item))),
            Expr::Map(entries) => {
                map(entries.iter().map(|(key, it)| (self.without_secrets(key), self.without_secrets(it))).collect())
            }
            Expr::Call(call) => Tree::map([
                ("$call", Tree::text(call.op.name())),
                ("args", Tree::list(call.args.iter().map(|arg| self.without_secrets(arg)))),
            ]),
        }
    }

    /// The names of all that the unknowns in `expr` wait for.
    pub fn waits_in(&mut self, expr: &Expr) -> Vec<Text> {
        fn gather(waits: &mut Waits, expr: &Expr) -> Option<WaitId> {
            let parts = Vec::from_iter(expr.parts().filter_map(|part| gather(waits, part)));
            let own = expr.as_known().and_then(|value| waits.of(value));
            waits.union(parts.into_iter().chain(own))
        }
        let all = gather(&mut self.waits, expr);
        all.into_iter().flat_map(|id| self.waits.members(id)).map(|wait| wait.to_string().into()).collect()
    }

    fn json(&mut self, json: Json, section: Section, at: &mut Pointer) -> Tree {
        if let Some(tree) = tagged(&json) {
            return tree;
        }
        match json {
            Json::Null => self.values.remove(at.as_str()).unwrap_or(Tree::Scalar(Value::Null)),
            Json::Array(items) => Tree::list(
                items
                    .into_iter()
                    .enumerate()
                    .map(|(index, item)| at.under(index, |at| self.json(item, section.of_items(), at))),
            ),
            Json::Object(entries) => Tree::map(entries.into_iter().filter_map(|(key, part)| {
                let section = section.under(&key)?;
                let tree = at.under(&*key, |at| self.json(part, section, at));
                Some((key, tree))
            })),
            scalar => Tree::Scalar(Value::deserialize(scalar).unwrap_or_default()),
        }
    }

    fn unknown(&mut self, waits: Option<WaitId>) -> Tree {
        let words = |wait: &Wait| Text::from(wait.to_string());
        let names =
            || waits.map_or_else(|| [words(&Wait::Fault)].into(), |id| self.waits.members(id).map(words).collect());
        self.names.entry(waits).or_insert_with(|| Tree::Unknown(names())).clone()
    }

    fn expr(&mut self, expr: &Expr) -> Tree {
        match expr {
            Expr::Const(value) => self.value(value),
            Expr::Secret(value) => self.value(value),
            Expr::List(items) => Tree::list(items.iter().map(|item| self.expr(item))),
            Expr::Map(entries) => map(entries.iter().map(|(key, part)| (self.expr(key), self.expr(part))).collect()),
            Expr::Call(_) => self.value(&Value::Invalid),
        }
    }

    pub fn value(&mut self, value: &Value) -> Tree {
        if let Some(id) = value.cases() {
            return self.agreed(id);
        }
        if let Some((_, tree)) = value.address().and_then(|address| self.shared.get(&address)) {
            return tree.clone();
        }
        let tree = match value {
            Value::List(items) => Tree::list(items.iter().map(|item| self.value(item))),
            Value::Map(entries) => map(entries.iter().map(|(key, part)| (self.value(key), self.value(part))).collect()),
            _ if value.is_known() => Tree::Scalar(value.clone()),
            _ => self.unknown(value.waits()),
        };
        self.shared.extend(value.address().map(|address| (address, (value.clone(), tree.clone()))));
        tree
    }

    fn agreed(&mut self, id: CasesId) -> Tree {
        if !self.agreed.contains_key(&id) {
            let value = self.waits.agreed(id);
            let tree = self.value(&value);
            self.agreed.insert(id, tree);
        }
        self.agreed[&id].clone()
    }
}

/// A map as the IR writes it: an object if its keys allow that, and otherwise `$map` with a list of pairs.
pub fn map(entries: Vec<(Tree, Tree)>) -> Tree {
    if entries.iter().all(|(key, _)| key.as_str().is_some_and(|name| !name.starts_with('$'))) {
        Tree::map(entries.into_iter().filter_map(|(key, part)| Some((Text::from(key.as_str()?), part))))
    } else {
        Tree::map([("$map", Tree::list(entries.into_iter().map(|(key, part)| Tree::list([key, part]))))])
    }
}

/// An object that stands for one value.
fn tagged(json: &Json) -> Option<Tree> {
    let (tag, content) = json.as_object()?.iter().next()?;
    match tag.as_str() {
        "$scalar" | "$float" | json::TAG => Value::deserialize(json).ok().map(Tree::Scalar),
        UNKNOWN => Vec::<Text>::deserialize(content).ok().map(|names| Tree::Unknown(names.into())),
        _ => None,
    }
}
