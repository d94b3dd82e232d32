//! Compares two views. Keys come in alphabetical order, so the result does not depend on the order of any source.

use std::collections::BTreeMap;
use std::fmt;

use similar::DiffTag;

use super::line_diff::LineDiff;
use super::section::Section;
use super::tree::Tree;
use super::write::brief;
use super::{Outline, align};
use crate::base::printable::printable;
use crate::base::value::Text;
use crate::ir::Pointer;

/// About the most bytes of a value that a line shows.
const ROOM: usize = 200;
/// The characters that are shown before the first difference in a long string.
const LEAD: usize = 30;

/// One difference. It displays as a line that starts with `+`, `-` or `~`; below that of a text, indented, may be its lines.
pub struct Difference<'a> {
    pub path: &'a str,
    section: Section,
    sides: Sides<'a>,
}

#[derive(Clone, Copy)]
enum Sides<'a> {
    Removed(&'a Tree),
    Added(&'a Tree),
    Both(&'a Tree, &'a Tree),
}

type Report<'r, E> = dyn FnMut(Difference<'_>) -> Result<(), E> + 'r;

pub fn compare<E>(
    old: &Tree,
    new: &Tree,
    section: Section,
    pointer: &str,
    mut report: impl FnMut(Difference<'_>) -> Result<(), E>,
) -> Result<(), E> {
    walk(Sides::Both(old, new), section, &mut Pointer::new(pointer), &mut report)
}

fn walk<E>(sides: Sides<'_>, section: Section, path: &mut Pointer, report: &mut Report<'_, E>) -> Result<(), E> {
    match (sides, section) {
        (_, Section::Derived) => Ok(()),
        (Sides::Both(old, new), Section::Workflow) if old.field("generated").and(new.field("generated")).is_some() => {
            Ok(())
        }
        (Sides::Both(old, new), _) if old.digest() == new.digest() => Ok(()),
        (Sides::Both(Tree::Map(old), Tree::Map(new)), _) => {
            for (key, sides) in paired(by_key(&old.parts), by_key(&new.parts)) {
                let section = section.under(key).unwrap_or(Section::Data);
                path.under(key, |path| walk(sides, section, path, report))?;
            }
            Ok(())
        }
        (Sides::Both(Tree::List(old), Tree::List(new)), Section::Set(each)) => {
            let mut members = paired(by_content(&old.parts, *each), by_content(&new.parts, *each));
            members.try_for_each(|(_, sides)| walk(sides, *each, path, report))
        }
        (Sides::Both(Tree::List(old), Tree::List(new)), _) if path.as_str().ends_with("/$map") => {
            pairs_by_key(&old.parts, &new.parts).try_for_each(|item| walk_item(item, section, path, report))
        }
        (Sides::Both(Tree::List(old), Tree::List(new)), _) => {
            aligned(&old.parts, &new.parts).try_for_each(|item| walk_item(item, section, path, report))
        }
        _ => report(Difference { path: path.as_str(), section, sides }),
    }
}

fn walk_item<E>(
    (index, sides): (usize, Sides<'_>),
    section: Section,
    path: &mut Pointer,
    report: &mut Report<'_, E>,
) -> Result<(), E> {
    path.under(index, |path| walk(sides, section.of_items(), path, report))
}

fn by_key(entries: &[(Text, Tree)]) -> impl Iterator<Item = (&Text, &Tree)> {
    entries.iter().map(|(key, part)| (key, part))
}

fn by_content(members: &[Tree], section: Section) -> impl Iterator<Item = ((String, u64), &Tree)> {
    members.iter().map(move |member| ((summary(member, section), member.digest()), member))
}

/// Brings together what has the same key, in the order of the keys.
fn paired<'t, K: Ord>(
    old: impl Iterator<Item = (K, &'t Tree)>,
    new: impl Iterator<Item = (K, &'t Tree)>,
) -> impl Iterator<Item = (K, Sides<'t>)> {
    let mut all: BTreeMap<_, _> = old.map(|(key, old)| (key, Sides::Removed(old))).collect();
    for (key, new) in new {
        let sides = all.entry(key).or_insert(Sides::Added(new));
        if let Sides::Removed(old) = *sides {
            *sides = Sides::Both(old, new);
        }
    }
    all.into_iter()
}

/// The pairs of a `$map` are a map all the same, so their order says nothing.
fn pairs_by_key<'t>(old: &'t [Tree], new: &'t [Tree]) -> impl Iterator<Item = (usize, Sides<'t>)> {
    let keyed = |pairs: &'t [Tree]| {
        // Keys that are not known yet may look alike.
        let mut seen = rustc_hash::FxHashMap::<_, usize>::default();
        pairs.iter().map(move |pair| {
            let key = pair.items().first().unwrap_or(pair);
            let count = seen.entry(key.digest()).and_modify(|count| *count += 1).or_default();
            ((brief(key, ROOM), key.digest(), *count), pair)
        })
    };
    let with_index = move |(_, sides)| match sides {
        Sides::Removed(pair) => (old.element_offset(pair).unwrap_or_default(), sides),
        Sides::Added(pair) | Sides::Both(_, pair) => (new.element_offset(pair).unwrap_or_default(), sides),
    };
    paired(keyed(old), keyed(new)).map(with_index)
}

/// The items that differ once equal ones are lined up, each with its index in the new list unless it is removed.
fn aligned<'t>(old: &'t [Tree], new: &'t [Tree]) -> impl Iterator<Item = (usize, Sides<'t>)> {
    let digests = |items: &[Tree]| Vec::from_iter(items.iter().map(Tree::digest));
    let runs = align::runs(&digests(old), &digests(new));
    let differing = runs.into_iter().map(|run| run.as_tag_tuple()).filter(|(tag, ..)| *tag != DiffTag::Equal);
    differing.flat_map(move |(_, mut before, mut after)| {
        std::iter::from_fn(move || {
            // Where the counts differ, an item that is more like a later one than like its counterpart stands alone.
            let alone = |own: &[Tree], others: &[Tree]| {
                own.len() > others.len()
                    && others.first().is_none_or(|other| likeness(&own[1], other) > likeness(&own[0], other))
            };
            let (olds, news) = (&old[before.clone()], &new[after.clone()]);
            if alone(olds, news) {
                before.next().map(|index| (index, Sides::Removed(&old[index])))
            } else if alone(news, olds) {
                after.next().map(|index| (index, Sides::Added(&new[index])))
            } else {
                before.next().zip(after.next()).map(|(from, to)| (to, Sides::Both(&old[from], &new[to])))
            }
        })
    })
}

/// How many direct parts two trees share.
fn likeness(one: &Tree, other: &Tree) -> usize {
    let parts = |tree| {
        let entries = Tree::entries(tree).iter().map(|(key, part)| (key.as_str(), part.digest()));
        rustc_hash::FxHashSet::from_iter(entries.chain(tree.items().iter().map(|item| ("", item.digest()))))
    };
    parts(one).intersection(&parts(other)).count()
}

/// A node by its type, an edge as an arrow, and all else as JSON.
fn summary(tree: &Tree, section: Section) -> String {
    let field = |name| printable(tree.field(name).and_then(Tree::as_str).unwrap_or_default());
    match section {
        Section::Node => format!("a node of type {}", field("type")),
        Section::Edge => {
            let conditions = tree.field("conditions").map(|conditions| format!(" if {}", brief(conditions, ROOM)));
            format!("{} -> {} ({}){}", field("from"), field("to"), field("kind"), conditions.unwrap_or_default())
        }
        _ => brief(tree, ROOM),
    }
}

/// Both sides of a change. Where they are too long to show and start alike, most of that start is left out.
fn contrasted(old: &Tree, new: &Tree) -> [String; 2] {
    let whole = [old, new].map(|side| brief(side, ROOM));
    let text = |side: &Tree| match side {
        Tree::Unknown(names) => Some(names.join(", ")),
        _ => side.as_str().map(str::to_owned),
    };
    let (Some(before), Some(after)) = (text(old), text(new)) else { return whole };
    let common = before.char_indices().zip(after.chars()).take_while(|((_, one), other)| one == other);
    let starts: Vec<_> = common.map(|((start, _), _)| start).collect();
    if !whole.iter().any(|side| side.ends_with('…')) {
        return whole;
    }
    match starts.len().checked_sub(LEAD) {
        None | Some(0) => whole,
        Some(skipped) => [(old, before), (new, after)].map(|(side, text)| {
            let rest = Text::from(format!("…{}", &text[starts[skipped]..]));
            brief(&if side.as_str().is_some() { Tree::text(rest) } else { Tree::Unknown([rest].into()) }, ROOM)
        }),
    }
}

/// Whether one line could not show all that differs between two texts, or not legibly.
fn needs_line_diff(old: &str, new: &str) -> bool {
    let start = old.bytes().zip(new.bytes()).take_while(|(one, other)| one == other).count();
    let end = old.bytes().rev().zip(new.bytes().rev()).take_while(|(one, other)| one == other).count();
    [old, new].iter().any(|text| {
        let is_cut = brief(&Tree::text(*text), ROOM).ends_with('…');
        text.lines().nth(1).is_some() || is_cut && text.len().saturating_sub(start + end) > LEAD
    })
}

impl Difference<'_> {
    /// What was there, and what is.
    pub fn outlines(&self) -> (Option<Outline>, Option<Outline>) {
        let outline = |tree: &Tree| Some(Outline(tree.clone()));
        match self.sides {
            Sides::Removed(old) => (outline(old), None),
            Sides::Added(new) => (None, outline(new)),
            Sides::Both(old, new) => (outline(old), outline(new)),
        }
    }
}

impl fmt::Display for Difference<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (path, section) = (printable(self.path), self.section);
        match self.sides {
            Sides::Removed(old) => write!(f, "- {path}: {}", summary(old, section)),
            Sides::Added(new) => write!(f, "+ {path}: {}", summary(new, section)),
            Sides::Both(old, new) => {
                if let (Some(old), Some(new)) = (old.as_str(), new.as_str())
                    && needs_line_diff(old, new)
                {
                    return write!(f, "~ {path}:{}", LineDiff { old, new, indent: "    " });
                }
                let [old, new] = contrasted(old, new);
                write!(f, "~ {path}: {old} -> {new}")
            }
        }
    }
}
