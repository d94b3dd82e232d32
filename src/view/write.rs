//! Streams a tree as JSON. Strings escape all that a terminal would obey, which is more than JSON asks for.

use std::io::{self, Write};

use super::build::SECRET;
use super::tree::{Tree, UNKNOWN};
use crate::base::printable::{is_unprintable, printable, printable_json};
use crate::base::value::{Text, Value};
use crate::ir::Pointer;

/// It ends without a line break.
pub fn indented(tree: &Tree, out: &mut dyn Write) -> io::Result<()> {
    json(tree, Some(0), out)
}

pub fn flat(tree: &Tree, prefix: &str, out: &mut dyn Write) -> io::Result<()> {
    leaves(tree, &mut Pointer::new(prefix), out)
}

fn leaves(tree: &Tree, path: &mut Pointer, out: &mut dyn Write) -> io::Result<()> {
    if tree.is_leaf() {
        write!(out, "{} = ", printable(path.as_str()))?;
        indented(tree, out)?;
        return writeln!(out);
    }
    tree.entries().iter().try_for_each(|(key, part)| path.under(key, |path| leaves(part, path, out)))?;
    tree.items().iter().enumerate().try_for_each(|(index, item)| path.under(index, |path| leaves(item, path, out)))
}

/// JSON on one line, cut short after about `room` bytes. It takes no longer for a large tree.
pub fn brief(tree: &Tree, room: usize) -> String {
    within(room, |out| json(tree, None, out))
}

/// The same for people only: an unknown is `?`, and a secret and a quantity are put in words.
pub fn sketch(tree: &Tree, room: usize) -> String {
    fn write(tree: &Tree, out: &mut dyn Write) -> io::Result<()> {
        match tree {
            _ if tree.field(SECRET).is_some() => out.write_all(b"(secret)"),
            Tree::Unknown(_) => out.write_all(b"?"),
            Tree::Scalar(Value::Quantity(quantity)) => out.write_all(printable(&quantity.to_string()).as_bytes()),
            Tree::Scalar(value) => scalar(value, out),
            Tree::List(list) => sequence(b"[]", &list.parts, None, out, write),
            Tree::Map(map) => sequence(b"{}", &map.parts, None, out, |(key, part), out| {
                write!(out, "{}: ", printable(key))?;
                write(part, out)
            }),
        }
    }
    within(room, |out| write(tree, out))
}

fn within(room: usize, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> String {
    let mut buffer = vec![0; room];
    let mut rest = &mut buffer[..];
    let is_cut = write(&mut rest).is_err();
    let length = room - rest.len();
    let text = buffer[..length].utf8_chunks().next().map_or("", |chunk| chunk.valid());
    format!("{text}{}", if is_cut { "…" } else { "" })
}

/// Without a `level` of indentation, it stays on one line.
fn json(tree: &Tree, level: Option<usize>, out: &mut dyn Write) -> io::Result<()> {
    let inner = level.map(|level| level + 1);
    match tree {
        Tree::Scalar(value) => scalar(value, out),
        Tree::Unknown(names) => {
            write!(out, "{{\"{UNKNOWN}\": ")?;
            sequence(b"[]", names, None, out, |name, out| string(name, out))?;
            out.write_all(b"}")
        }
        Tree::List(list) => sequence(b"[]", &list.parts, level, out, |item, out| json(item, inner, out)),
        Tree::Map(map) => sequence(b"{}", &map.parts, level, out, |(key, part), out| {
            string(key, out)?;
            out.write_all(b": ")?;
            json(part, inner, out)
        }),
    }
}

fn sequence<T>(
    brackets: &[u8; 2],
    parts: &[T],
    level: Option<usize>,
    out: &mut dyn Write,
    write: impl Fn(&T, &mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    out.write_all(&brackets[..1])?;
    for (index, part) in parts.iter().enumerate() {
        if index > 0 {
            out.write_all(if level.is_some() { b"," } else { b", " })?;
        }
        level.map_or(Ok(()), |level| new_line(level + 1, out))?;
        write(part, out)?;
    }
    if let Some(level) = level
        && !parts.is_empty()
    {
        new_line(level, out)?;
    }
    out.write_all(&brackets[1..])
}

fn new_line(level: usize, out: &mut dyn Write) -> io::Result<()> {
    out.write_all(b"\n")?;
    (0..level).try_for_each(|_| out.write_all(b"  "))
}

fn scalar(value: &Value, out: &mut dyn Write) -> io::Result<()> {
    match value {
        Value::Quantity(quantity) => {
            let magnitude = Tree::Scalar(quantity.magnitude.into());
            json(&Tree::map([("$scalar", magnitude), ("unit", Tree::text(quantity.unit.clone()))]), None, out)
        }
        _ => match value.as_str() {
            Some(text) => string(text, out),
            None => Ok(serde_json::to_writer(out, value)?),
        },
    }
}

fn string(text: &str, out: &mut dyn Write) -> io::Result<()> {
    if text.contains(|letter| letter > '~' && is_unprintable(letter)) {
        out.write_all(printable_json(&serde_json::to_string(text)?).as_bytes())
    } else {
        Ok(serde_json::to_writer(out, text)?)
    }
}

/// The first few things that a value waits for.
pub fn some_of(waits: &[Text], most: usize) -> String {
    let (named, others) = waits.split_at(waits.len().min(most));
    let more = if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
    printable(&format!("{}{more}", named.join(", ")))
}
