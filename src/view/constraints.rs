//! The constraints and definitions of a program, for comparing. An edit to one changes no value, but which values will
//! be accepted, and what they become.
//!
//! The IR keeps them in schemas, whose numbers shift with any edit. Here each is named by what it constrains.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::tree::Tree;
use crate::base::sort;
use crate::base::value::{Kind, SchemaId, Text};
use crate::ir::{Catalog, Expr, Pointer, Program, Schema, Unit};

/// The constraints that an author wrote on each input, and on each property and attribute of a type; and the
/// definitions of entries, keys and the properties of data types, which no value shows.
pub fn collect(Program { unit, catalog, .. }: &Program) -> Tree {
    let mut collector = Collector { catalog, by_schema: FxHashMap::default(), found: BTreeMap::new() };
    collector.unit(unit, &mut Pointer::default());
    for (name, info) in &catalog.types {
        collector.members(name, "properties", info.properties.iter().map(|(name, id)| (name, *id)));
        collector.members(name, "attributes", info.attributes.iter().map(|(name, id)| (name, *id)));
    }
    // Only a data type's schemas hold its properties.
    for schema in &catalog.schemas {
        let fields = schema.fields.iter().flatten().map(|(name, field)| (name, field.schema));
        collector.members(&schema.name, "properties", fields);
        collector.fields(schema);
    }
    Tree::map(collector.found)
}

struct Collector<'c> {
    catalog: &'c Catalog,
    by_schema: FxHashMap<SchemaId, Tree>,
    found: BTreeMap<String, Tree>,
}

impl Collector<'_> {
    fn unit(&mut self, unit: &Unit, at: &mut Pointer) {
        for (name, id) in unit.inputs.iter().filter_map(|(name, input)| Some((name, input.schema?))) {
            at.under("inputs", |at| at.under(name, |at| self.schema(id, at, &mut FxHashSet::default())));
        }
        for (name, nested) in unit.nodes.iter().filter_map(|(name, node)| Some((name, node.nested.as_ref()?))) {
            at.under("nodes", |at| at.under(name, |at| at.under("nested", |at| self.unit(nested, at))));
        }
        if let Some(nested) = unit.member.as_ref().and_then(|member| member.nested.as_ref()) {
            at.under("member", |at| at.under("nested", |at| self.unit(nested, at)));
        }
    }

    fn members<'n>(&mut self, type_name: &str, section: &str, members: impl Iterator<Item = (&'n Text, SchemaId)>) {
        let mut at = Pointer::new(&format!("/types/{}/{section}", Pointer::escaped(type_name)));
        members.for_each(|(name, id)| at.under(name, |at| self.schema(id, at, &mut FxHashSet::default())));
    }

    /// `seen` ends the walk through a list or map that holds its own type.
    fn schema(&mut self, id: SchemaId, at: &mut Pointer, seen: &mut FxHashSet<SchemaId>) {
        if !seen.insert(id) {
            return;
        }
        let schema = self.catalog.schema(id);
        self.rules(id, at);
        for (keyname, part) in [("key_schema", schema.key), ("entry_schema", schema.entry)] {
            let Some(part) = part else { continue };
            at.under(keyname, |at| {
                if schema.is_tosca() && schema.kind != Kind::Scalar {
                    self.define(at, [self.type_line(part)]);
                }
                self.schema(part, at, seen);
            });
        }
    }

    /// HOT has no types that an author defines.
    fn fields(&mut self, schema: &Schema) {
        let mut at = Pointer::new(&format!("/types/{}/properties", Pointer::escaped(&schema.name)));
        let fields = if schema.is_tosca() { schema.fields.as_ref() } else { None };
        for (name, field) in fields.into_iter().flatten() {
            let keyname = if field.fixed { "value" } else { "default" };
            let value = field.default.as_ref().map(|value| format!("{keyname}: {}", spelt(value)));
            let lines = [self.type_line(field.schema), format!("required: {}", field.required)];
            at.under(name, |at| self.define(at, lines.into_iter().chain(value)));
        }
    }

    fn type_line(&self, id: SchemaId) -> String {
        format!("type: {}", self.catalog.schema(id).name)
    }

    fn define(&mut self, at: &mut Pointer, lines: impl IntoIterator<Item = String>) {
        let lines = Tree::list(lines.into_iter().map(Tree::text));
        at.under("definition", |at| self.found.insert(at.as_str().to_owned(), lines));
    }

    fn rules(&mut self, id: SchemaId, at: &mut Pointer) {
        let rules = self.by_schema.entry(id).or_insert_with(|| {
            let schema = self.catalog.schema(id);
            let written = schema.rules.iter().filter(|rule| rule.at.is_some());
            let mut lines = Vec::from_iter(written.map(|rule| spelt(&rule.test)));
            sort::ascending(&mut lines);
            Tree::list(lines.into_iter().map(Tree::text))
        });
        if !rules.is_leaf() {
            at.under("constraints", |at| self.found.insert(at.as_str().to_owned(), rules.clone()));
        }
    }
}

/// A test on one line, such as `in_range(value(), [1, 9])`. A rule's own wording may leave a part of it out.
fn spelt(expr: &Expr) -> String {
    let all = |parts: &[Expr]| Vec::from_iter(parts.iter().map(spelt)).join(", ");
    match expr {
        Expr::Const(value) => value.to_string(),
        Expr::Secret(value) => value.to_string(),
        Expr::List(items) => format!("[{}]", all(items)),
        Expr::Map(entries) => {
            let pairs = entries.iter().map(|(key, value)| format!("{}: {}", spelt(key), spelt(value)));
            format!("{{{}}}", Vec::from_iter(pairs).join(", "))
        }
        Expr::Call(call) => format!("{}({})", call.op.name(), all(&call.args)),
    }
}
