//! Writes an explanation as a tree, one hop a line, with the places in a column of their own.

use std::io::{self, Write};

use super::{Explanation, Hop};
use crate::base::printable::{clipped, printable};
use crate::eval::origin::{self, Kind, Link, Role};
use crate::session::COMMAND_LINE;
use crate::view::tree::Tree;
use crate::view::word;
use crate::view::write::{sketch, some_of};

/// About the most bytes of a value that a line shows.
const VALUE_ROOM: usize = 60;
const HEADING_ROOM: usize = 400;
const LONGEST_NAME: usize = 200;
/// A longer place does not widen its column.
const WIDEST_PLACE: usize = 64;
/// A line names so many of the things that a value waits for.
const MOST_WAITS: usize = 2;
/// In a short tree, only the ends of a longer chain are shown.
const LONGEST_CHAIN: usize = 40;
/// Deeper branches are indented no further.
const DEEPEST: usize = 100;

impl Explanation {
    pub fn write_tree(&self, out: &mut dyn Write) -> io::Result<()> {
        let first = &self.hops[0];
        let is_of_node = first.origin.kind == Kind::Condition && first.origin.name.is_empty();
        let value = first.value.as_ref().map(|value| match value {
            // That is all that is explained of such a node.
            Tree::Scalar(_) if is_of_node && !self.pointer.ends_with("/condition") => " is left out".to_owned(),
            Tree::Unknown(_) => " is not known yet".to_owned(),
            _ => format!(" = {}", sketch(value, HEADING_ROOM)),
        });
        writeln!(out, "{}{}", printable(&self.pointer), value.unwrap_or_default())?;
        if !first.waits.is_empty() {
            let most = if self.is_whole { usize::MAX } else { 4 * MOST_WAITS };
            writeln!(out, "It waits for {}.", some_of(&first.waits, most))?;
        }
        let (lines, is_cut) = self.lines();
        let width = lines.iter().map(|(place, _)| place.chars().count()).max().unwrap_or_default().min(WIDEST_PLACE);
        writeln!(out)?;
        lines.iter().try_for_each(|(place, text)| writeln!(out, "{place:width$}  {text}"))?;
        if (self.is_shortened || is_cut) && !self.is_whole {
            writeln!(out, "\nSome hops are folded; `--all` shows them.")?;
        }
        Ok(())
    }

    /// Each line's place and text, and whether the middle of a chain is left out.
    ///
    /// The source of a value stands right below it, so that a long way does not drift to the right. All else branches.
    fn lines(&self) -> (Vec<(String, String)>, bool) {
        let (mut lines, mut is_cut, mut is_shown) = (Vec::new(), false, vec![false; self.hops.len()]);
        // A hop or a remark, what stands before it, and what stands before the lines below it.
        let mut pending = vec![(Ok(0), String::new(), String::new(), 0)];
        while let Some((next, lead, indent, position)) = pending.pop() {
            let index = match next {
                Ok(index) => index,
                Err(remark) => {
                    lines.push((String::new(), format!("{lead}{remark}")));
                    continue;
                }
            };
            let (hop, origin::Hop { links, folded, .. }) = (&self.hops[index], &self.hops[index].origin);
            let is_repeated = std::mem::replace(&mut is_shown[index], true) && !links.is_empty();
            let remark = if is_repeated {
                " (see above)"
            } else if *folded > 0 && links.is_empty() {
                " (folded)"
            } else {
                ""
            };
            lines.push((hop.place_in_words(), format!("{lead}{}{remark}", hop.in_words())));
            if is_repeated || links.is_empty() {
                continue;
            }
            let is_trunk =
                |link: &&Link| link.role == Role::Source && (links.len() == 1 || !self.hops[link.hop].is_end());
            let trunk = links.iter().find(is_trunk);
            if let Some(mut next) = trunk.map(|link| link.hop) {
                let chain = || std::iter::successors(Some(next), |&hop| self.hops[hop].source()).take(self.hops.len());
                let skipped = if position == LONGEST_CHAIN / 2 && !self.is_whole {
                    chain().count().saturating_sub(position)
                } else {
                    0
                };
                next = chain().nth(skipped).unwrap_or(next);
                pending.push((Ok(next), format!("{indent}← "), indent.clone(), position + 1));
                pending.extend(
                    (skipped > 0).then(|| (Err(format!("… {skipped} hops")), format!("{indent}← "), String::new(), 0)),
                );
                is_cut |= skipped > 0;
            }
            let indent = match (trunk, position) {
                (Some(_), _) => format!("{indent}│ "),
                (None, 0) => indent,
                (None, _) => format!("{indent}  "),
            };
            let branches = links.iter().filter(|link| trunk.is_none_or(|trunk| !std::ptr::eq(trunk, *link)));
            let branches = branches.map(|link| (Ok(link.hop), prefix(link, hop)));
            let more = (*folded > 0).then(|| (Err(format!("… and {folded} more")), String::new()));
            for (from_end, (next, prefix)) in branches.chain(more).rev().enumerate() {
                let (joint, rail) = if from_end == 0 { ("└─ ", "   ") } else { ("├─ ", "│  ") };
                let deeper =
                    if indent.chars().count() < 3 * DEEPEST { format!("{indent}{rail}") } else { indent.clone() };
                pending.push((next, format!("{indent}{joint}{prefix}"), deeper, 0));
            }
        }
        (lines, is_cut)
    }
}

/// What a link is to the hop that has it.
fn prefix(link: &Link, hop: &Hop) -> String {
    let word = match link.role {
        Role::Lost => "lost",
        Role::Unused if hop.waits.iter().any(|wait| wait.starts_with("secret ")) => "without --reveal, unused",
        Role::Unused => "without --defaults, unused",
        _ => &link.label,
    };
    if word.is_empty() { String::new() } else { format!("{}: ", printable(&clipped(word, LONGEST_NAME))) }
}

impl Hop {
    fn source(&self) -> Option<usize> {
        self.origin.links.iter().find(|link| link.role == Role::Source).map(|link| link.hop)
    }

    fn is_end(&self) -> bool {
        self.origin.links.is_empty()
    }

    fn place_in_words(&self) -> String {
        match &self.place {
            Some((file, line, _)) => format!("{}:{line}", printable(file)),
            None if self.origin.kind == Kind::Flag => COMMAND_LINE.to_owned(),
            None => String::new(),
        }
    }

    /// What it is, such as `property size of db/volume`.
    pub fn title(&self) -> String {
        let origin::Hop { kind, name, path, owner, .. } = &self.origin;
        let steps =
            path.iter().map(|step| step.as_int().map_or_else(|| format!(".{step}"), |index| format!("[{index}]")));
        let name = clipped(&steps.fold(name.to_string(), |name, step| name + &step), LONGEST_NAME);
        let noun = match kind {
            Kind::Function | Kind::Setting => String::new(),
            Kind::Flag => "--input".to_owned(),
            Kind::Default | Kind::TypeDefault => "default of".to_owned(),
            Kind::Section if self.is_end() => "as it is declared, or as the compiler works it out".to_owned(),
            Kind::Section => "its values".to_owned(),
            other => word(other),
        };
        let before_owner = if *kind == Kind::TypeDefault { "in" } else { "of" };
        let words =
            [noun.as_str(), name.trim_start_matches('.'), if owner.is_empty() { "" } else { before_owner }, owner];
        printable(&Vec::from_iter(words.into_iter().filter(|word| !word.is_empty())).join(" "))
    }

    fn in_words(&self) -> String {
        let value = match &self.value {
            _ if self.origin.kind == Kind::Section => String::new(),
            Some(Tree::Unknown(_)) if self.origin.kind == Kind::Input && self.source().is_none() => {
                " has no value".to_owned()
            }
            Some(Tree::Unknown(waits)) => format!(" waits for {}", some_of(waits, MOST_WAITS)),
            Some(value) => format!(" = {}", sketch(value, VALUE_ROOM)),
            None => String::new(),
        };
        let lack = self.origin.lacks.as_ref().map(|step| format!(", which has no {}", printable(&step.quoted())));
        format!("{}{value}{}", self.title(), lack.unwrap_or_default())
    }
}
