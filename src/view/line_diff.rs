//! Shows how two texts differ, line by line.

use std::fmt;

use similar::DiffTag;

use super::align;
use super::tree::hash;
use crate::base::printable::printable;

/// The unchanged lines that are shown on either side of an edit.
const CONTEXT: usize = 2;
/// `similar` gives up no search before so many edits.
const LEAST_SEARCH: u64 = 256;

/// Displays as the hunks of a unified diff. Each of its lines starts with a line break and `indent`, so that it can
/// follow a heading, and is safe to print.
pub struct LineDiff<'a> {
    pub old: &'a str,
    pub new: &'a str,
    pub indent: &'a str,
}

impl LineDiff<'_> {
    /// The most work that it takes for so many lines in both texts. The search from each goes as far as their square root.
    pub fn cost(lines: u64) -> u64 {
        lines.saturating_mul(2 * lines.isqrt().max(lines.min(LEAST_SEARCH)))
    }
}

impl fmt::Display for LineDiff<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { old, new, indent } = self;
        let endings_differ = old.ends_with('\n') != new.ends_with('\n');
        let [old, new] = [old, new].map(|text| Vec::from_iter(text.split_inclusive('\n')));
        let digests = |lines: &[&str]| Vec::from_iter(lines.iter().map(hash));
        let show = |f: &mut fmt::Formatter<'_>, sign: char, lines: &[&str]| {
            lines.iter().try_for_each(|line| match line.strip_suffix('\n') {
                None if endings_differ => {
                    write!(f, "\n{indent}{sign}{}\n{indent}\\ no line break at the end", printable(line))
                }
                content => write!(f, "\n{indent}{sign}{}", printable(content.unwrap_or(line))),
            })
        };
        for hunk in similar::group_diff_ops(align::runs(&digests(&old), &digests(&new)), CONTEXT) {
            let Some(first) = hunk.first() else { continue };
            write!(f, "\n{indent}@@ -{} +{} @@", first.old_range().start + 1, first.new_range().start + 1)?;
            for (tag, before, after) in hunk.iter().map(similar::DiffOp::as_tag_tuple) {
                if tag == DiffTag::Equal {
                    show(f, ' ', &old[before])?;
                } else {
                    show(f, '-', &old[before])?;
                    show(f, '+', &new[after])?;
                }
            }
        }
        Ok(())
    }
}
