//! A program's nodes and edges as a picture. Users' text appears only in labels, never in an identifier.

mod dot;
mod mermaid;

use std::io::{self, Write};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::printable::{clipped, printable};
use crate::ir::{Edge, EdgeKind, Node, Unit};

/// A longer line of a label is cut short.
const LONGEST_LINE: usize = 120;

/// One unit.
pub struct Graph {
    shapes: Vec<Shape>,
    arrows: Vec<Arrow>,
}

struct Shape {
    id: usize,
    /// Its name, its type, and how much is left out of it.
    lines: Vec<String>,
    is_undecided: bool,
    /// Its nested unit, with the title of the frame around the two.
    inside: Option<(String, Graph)>,
}

struct Arrow {
    from: usize,
    to: usize,
    kind: EdgeKind,
    label: String,
}

impl Graph {
    /// Opens nested units down to `depth` levels below `unit`.
    pub fn of(unit: &Unit, depth: usize) -> Self {
        graph(unit, depth, &mut 0)
    }

    pub fn write_dot(&self, out: &mut dyn Write) -> io::Result<()> {
        dot::write(self, out)
    }

    pub fn write_mermaid(&self, out: &mut dyn Write) -> io::Result<()> {
        mermaid::write(self, out)
    }
}

fn graph(unit: &Unit, depth: usize, next_id: &mut usize) -> Graph {
    let shapes: Vec<_> = super::nodes(unit).map(|(name, node)| shape(name, node, depth, next_id)).collect();
    let id = |name: &str| Some(shapes[unit.nodes.get_index_of(name)?].id);
    let mut requirements = FxHashMap::<_, Vec<&str>>::default();
    for (name, node) in &unit.nodes {
        for it in &node.requirements {
            requirements.entry((name, it.node.as_ref(), it.matching)).or_default().push(&it.name);
        }
    }
    let ends = |edge: &Edge| Some((id(edge.from.as_str())?, id(edge.to.as_str())?, edge.kind));
    let certain: FxHashSet<_> = unit.edges.iter().filter(|edge| edge.conditions.is_empty()).filter_map(ends).collect();
    let mut drawn = FxHashSet::default();
    let arrows = unit.edges.iter().filter_map(|edge| {
        let key @ (from, to, kind) = ends(edge).filter(|key| drawn.insert(*key))?;
        let names = || requirements.get(&(&edge.from, Some(&edge.to), kind == EdgeKind::Matched));
        let words = match (kind, names()) {
            (EdgeKind::Requirement, Some(names)) => names.join(", "),
            (EdgeKind::Matched, Some(names)) => format!("{} (matched)", names.join(", ")),
            _ => super::word(kind),
        };
        Some(Arrow { from, to, kind, label: line(&words) + if certain.contains(&key) { "" } else { "?" } })
    });
    Graph { arrows: arrows.collect(), shapes }
}

fn shape(name: &str, node: &Node, depth: usize, next_id: &mut usize) -> Shape {
    let id = std::mem::replace(next_id, *next_id + 1);
    let mut lines = vec![line(name), line(&node.type_name)];
    let inside = match (node.nested.as_deref().filter(|unit| count(unit) > 0), depth) {
        (None, _) => None,
        (Some(nested), 0) => {
            lines.push(format!("{} inside", count(nested)));
            None
        }
        (Some(nested), _) => {
            Some((line(super::nested_file(node).map_or(name, |file| file)), graph(nested, depth - 1, next_id)))
        }
    };
    Shape { id, lines, is_undecided: node.condition.is_some() || name == super::ANY_MEMBER, inside }
}

/// The nodes in a unit, at any depth.
fn count(unit: &Unit) -> usize {
    super::nodes(unit).map(|(_, node)| 1 + node.nested.as_deref().map_or(0, count)).sum()
}

fn line(text: &str) -> String {
    printable(&clipped(text, LONGEST_LINE))
}

/// Dark enough to read on white, and apart for colour-blind readers too.
fn colour(kind: EdgeKind) -> &'static str {
    match kind {
        EdgeKind::Requirement | EdgeKind::DependsOn => "#333333",
        EdgeKind::Matched => "#007a5a",
        EdgeKind::Reference => "#0072b2",
        EdgeKind::Implicit => "#b84f00",
    }
}
