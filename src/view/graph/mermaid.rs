//! Mermaid's flowcharts.

use std::io::{self, Write};

use super::{Arrow, Graph, Shape, colour};
use crate::ir::EdgeKind;

pub fn write(graph: &Graph, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "flowchart TD\n  classDef undecided stroke-dasharray: 5 4")?;
    body(graph, "  ", &mut 0, out)
}

/// Mermaid styles an arrow by its number, so `arrows` counts them.
fn body(graph: &Graph, indent: &str, arrows: &mut usize, out: &mut dyn Write) -> io::Result<()> {
    for shape in &graph.shapes {
        let Some((title, nested)) = &shape.inside else {
            node(shape, indent, out)?;
            continue;
        };
        let inner = format!("{indent}  ");
        writeln!(out, "{indent}subgraph u{} [\"{}\"]", shape.id, escaped(title))?;
        node(shape, &inner, out)?;
        body(nested, &inner, arrows, out)?;
        writeln!(out, "{indent}end")?;
    }
    for Arrow { from, to, kind, label } in &graph.arrows {
        let arrow = match kind {
            EdgeKind::Requirement | EdgeKind::DependsOn => "-->",
            EdgeKind::Matched => "==>",
            EdgeKind::Reference | EdgeKind::Implicit => "-.->",
        };
        writeln!(out, "{indent}n{from} {arrow}|\"{}\"| n{to}", escaped(label))?;
        writeln!(out, "{indent}linkStyle {arrows} stroke: {}", colour(*kind))?;
        *arrows += 1;
    }
    Ok(())
}

fn node(shape: &Shape, indent: &str, out: &mut dyn Write) -> io::Result<()> {
    let label = shape.lines.iter().map(|line| escaped(line)).collect::<Vec<_>>().join("<br>");
    writeln!(out, "{indent}n{}(\"{label}\"){}", shape.id, if shape.is_undecided { ":::undecided" } else { "" })
}

/// A label is read as Markdown, HTML, TeX and more, so only what means nothing in any of these stays as it is.
/// Mermaid also finds the keyword `direction` inside quotes, if a space follows it.
fn escaped(text: &str) -> String {
    let mut label = String::new();
    for letter in text.chars() {
        match letter {
            ' ' if !(label.is_empty() || label.ends_with("direction")) => label.push(letter),
            '.' | '/' | '-' | ',' | '?' | '(' | ')' if !label.is_empty() => label.push(letter),
            '_' if label.ends_with(|last: char| last.is_ascii_alphanumeric()) => label.push(letter),
            _ if letter.is_ascii_alphanumeric() => label.push(letter),
            _ => label.push_str(&format!("#{};", u32::from(letter))),
        }
    }
    // An empty label does not parse.
    if label.is_empty() { "#160;".to_owned() } else { label }
}
