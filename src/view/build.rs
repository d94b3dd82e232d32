//! Builds the tree of a view. Its shape comes from the IR's own serialization, so the two cannot drift apart.

use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::Value as Json;

use super::place::Place;
use super::tree::{Tree, UNKNOWN};
use crate::base::limits::Limits;
use crate::base::value::{CasesId, Text, Value, Waits, json};
use crate::eval::{FAULT, Shown};
use crate::ir::Expr;

pub fn from_shown(Shown { mut program, values, waits }: Shown) -> serde_json::Result<Tree> {
    program.catalog.schemas.clear();
    program.catalog.functions.clear();
    // Through text, as serde_json would round a long integer.
    let outline = crate::ir::from_json(&serde_json::to_string(&program)?)?;
    drop(program);
    let mut builder = Builder { waits, ..Builder::default() };
    builder.set_aside = values.iter().map(|expr| builder.expr(expr)).collect();
    Ok(builder.json(outline, Place::Unit))
}

pub fn from_json(text: &str) -> serde_json::Result<Tree> {
    crate::ir::check_depth(text, &Limits::default()).map_err(serde::de::Error::custom)?;
    Ok(Builder::default().json(crate::ir::from_json(text)?, Place::Data))
}

#[derive(Default)]
pub struct Builder {
    waits: Waits,
    set_aside: Vec<Tree>,
    /// By the address of a list or map. Holding the value keeps that address from being used again.
    shared: FxHashMap<usize, (Value, Tree)>,
    agreed: FxHashMap<CasesId, Tree>,
}

impl Builder {
    fn json(&mut self, json: Json, place: Place) -> Tree {
        if let Some(tree) = self.tagged(&json) {
            return tree;
        }
        match json {
            Json::Array(items) => Tree::list(items.into_iter().map(|item| self.json(item, place.of_items()))),
            Json::Object(entries) => Tree::map(entries.into_iter().filter_map(|(key, part)| {
                let tree = self.json(part, place.under(&key)?);
                Some((key, tree))
            })),
            scalar => Tree::Scalar(Value::deserialize(scalar).unwrap_or_default()),
        }
    }

    /// An object that stands for one value.
    fn tagged(&self, json: &Json) -> Option<Tree> {
        let (tag, content) = json.as_object()?.iter().next()?;
        match tag.as_str() {
            "$call" if content == Shown::STAND_IN => self.set_aside.get(json["args"][0].as_u64()? as usize).cloned(),
            "$scalar" | "$float" | json::TAG => Value::deserialize(json).ok().map(Tree::Scalar),
            UNKNOWN => Vec::<Text>::deserialize(content).ok().map(|names| Tree::Unknown(names.into())),
            _ => None,
        }
    }

    fn expr(&mut self, expr: &Expr) -> Tree {
        match expr {
            Expr::Const(value) | Expr::Secret(value) => self.value(value),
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
            _ => Tree::Unknown(value.waits().map_or_else(|| [FAULT.into()].into(), |id| self.waits.names(id).clone())),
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
