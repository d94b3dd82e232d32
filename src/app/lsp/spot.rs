//! Tells from the grammar's tables where in a file a scalar stands.

use crate::syntax::grammar::{Keyname, Shape, Table, Version};
use crate::syntax::yaml::{self, Document, Node};

/// From a map or a list to one of its values.
#[derive(Clone, Copy)]
pub struct Step<'d> {
    /// Nothing for an item.
    pub key: Option<&'d str>,
    pub from: Node<'d>,
    pub to: Node<'d>,
}

/// A scalar, and the way to it.
pub struct Word<'d> {
    pub node: Node<'d>,
    /// From the root to the scalar or, for a key, to its map.
    pub steps: Vec<Step<'d>>,
    /// For a key, its map and its value.
    pub entry: Option<(Node<'d>, Node<'d>)>,
}

impl<'d> Word<'d> {
    pub fn at(document: &'d Document, (line, column): (u32, u32)) -> Option<Self> {
        let path = document.path_at(line, column);
        let node = *path.last()?;
        let span = node.span();
        if node.text().is_none() || span.line != line || !(span.column..=span.column + span.len).contains(&column) {
            return None;
        }
        let mut word = Self { node, steps: Vec::new(), entry: None };
        for &[from, to] in path.array_windows() {
            match from.entries().find(|(key, value)| key.id() == to.id() || value.id() == to.id()) {
                Some((key, value)) if key.id() == node.id() => word.entry = Some((from, value)),
                entry => word.steps.push(Step { key: entry.map(|(key, _)| text(key)), from, to }),
            }
        }
        Some(word)
    }

    pub fn text(&self) -> &'d str {
        text(self.node)
    }
}

/// A scalar as it is spelt; empty for anything else.
pub fn text(node: Node<'_>) -> &str {
    node.text().map_or("", |text| text.as_str())
}

/// A keyname on the way, and the entity below it that the way leads into.
#[derive(Clone, Copy)]
pub struct Level<'d> {
    pub keyname: &'static str,
    /// The keyname itself, unless the author names the entity.
    pub name: &'d str,
    /// Nothing if the way ends before an entity, or the keyname holds none.
    pub body: Option<Node<'d>>,
}

/// How far the tables describe a way.
#[derive(Default)]
pub struct Spot<'d> {
    pub levels: Vec<Level<'d>>,
    /// The keynames of the entity at which the way ends, each with its shape.
    pub keynames: Vec<(&'static str, Shape)>,
    /// The steps below the last level, if they lead to no entity.
    pub rest: &'d [Step<'d>],
    /// That of the last keyname.
    pub shape: Option<Shape>,
}

impl<'d> Spot<'d> {
    pub fn find<V: Version>(table: &'static Table<V>, version: V, steps: &'d [Step<'d>]) -> Self {
        Self::find_in_dialect(table, version, steps, |table| table)
    }

    /// `own` gives a dialect's table for the standard's.
    pub fn find_in_dialect<V: Version>(
        root: &'static Table<V>,
        version: V,
        mut steps: &'d [Step<'d>],
        own: impl Fn(&'static Table<V>) -> &'static Table<V>,
    ) -> Self {
        let (mut spot, mut table) = (Self::default(), own(root));
        while let [step, below @ ..] = steps {
            let row = |name| table.rows_in(version).chain(table.rows).find(|row| Some(row.name) == name);
            // In an interface of TOSCA 1.x, any other key names an operation.
            let found = row(step.key).map(|row| (row, below)).or_else(|| Some((row(Some("operations"))?, steps)));
            let Some((row, below)) = found else { return Self { rest: steps, shape: None, ..spot } };
            spot.shape = Some(row.shape);
            let (Some(children), Some((way, rest))) = (row.children, below.split_at_checked(depth(row, step.to)))
            else {
                spot.levels.push(Level { keyname: row.name, name: row.name, body: None });
                return Self { rest: below, ..spot };
            };
            let last = way.last().unwrap_or(step);
            spot.levels.push(Level { keyname: row.name, name: last.key.unwrap_or(row.name), body: Some(last.to) });
            (table, steps) = (own(children), rest);
        }
        Self { keynames: table.rows_in(version).map(|row| (row.name, row.shape)).collect(), ..spot }
    }

    /// The keynames on the way, without the names that the author chose.
    pub fn trail(&self) -> Vec<&'static str> {
        self.levels.iter().map(|level| level.keyname).collect()
    }
}

/// The number of steps from a keyname's value to an entity in it.
fn depth<V>(row: &Keyname<V>, value: Node<'_>) -> usize {
    let is_named_list = row.shape == Shape::NamedList
        || matches!(row.shape, Shape::ListOrMap | Shape::NamedListOrMap) && value.shape() == yaml::Shape::List;
    usize::from(row.is_collection) + usize::from(is_named_list)
}
