//! Graphviz's DOT.

use std::io::{self, Write};

use super::{Arrow, Graph, Shape, colour};
use crate::ir::EdgeKind;

const PREAMBLE: &str = r##"digraph service {
  graph [fontname="Helvetica", fontsize=10, fontcolor="#555555", labeljust=l, style=rounded, color="#999999"]
  node [fontname="Helvetica", fontsize=11, shape=box, style="rounded,filled", fillcolor="#eef3f8", color="#4a6078"]
  edge [fontname="Helvetica", fontsize=9, arrowsize=0.7]
"##;

pub fn write(graph: &Graph, out: &mut dyn Write) -> io::Result<()> {
    out.write_all(PREAMBLE.as_bytes())?;
    body(graph, "  ", out)?;
    writeln!(out, "}}")
}

fn body(graph: &Graph, indent: &str, out: &mut dyn Write) -> io::Result<()> {
    for shape in &graph.shapes {
        let Some((title, nested)) = &shape.inside else {
            node(shape, indent, out)?;
            continue;
        };
        let inner = format!("{indent}  ");
        writeln!(out, "{indent}subgraph cluster_{} {{\n{inner}label=\"{}\"", shape.id, escaped(title))?;
        node(shape, &inner, out)?;
        body(nested, &inner, out)?;
        // Puts the node above what it holds.
        for part in &nested.shapes {
            writeln!(out, "{inner}n{} -> n{} [style=invis, weight=0]", shape.id, part.id)?;
        }
        writeln!(out, "{indent}}}")?;
    }
    for Arrow { from, to, kind, label } in &graph.arrows {
        let style = match kind {
            EdgeKind::Requirement | EdgeKind::DependsOn => "solid",
            EdgeKind::Matched => "bold",
            EdgeKind::Reference => "dashed",
            EdgeKind::Implicit => "dotted",
        };
        let look = format!("style={style}, color=\"{0}\", fontcolor=\"{0}\"", colour(*kind));
        writeln!(out, "{indent}n{from} -> n{to} [label=\" {} \", {look}]", escaped(label))?;
    }
    Ok(())
}

fn node(shape: &Shape, indent: &str, out: &mut dyn Write) -> io::Result<()> {
    let label = shape.lines.iter().map(|line| escaped(line)).collect::<Vec<_>>().join("\\n");
    let border = if shape.is_undecided { ", style=\"rounded,filled,dashed\"" } else { "" };
    let fill = if shape.inside.is_some() { ", fillcolor=\"#cfe0f0\"" } else { "" };
    writeln!(out, "{indent}n{} [label=\"{label}\"{border}{fill}]", shape.id)
}

/// Graphviz reads backslash escapes and HTML entities even in a quoted string.
fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}
