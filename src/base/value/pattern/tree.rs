//! A pattern as it is written, with its flags applied to each part.

use super::class::{Category, Class, Folding};
use crate::base::value::Text;

pub(super) struct Tree {
    pub root: Part,
    /// The name of each group, from that of the whole match.
    pub names: Vec<Option<Text>>,
    pub classes: Vec<Class>,
    /// Whether a part depends on what a group took.
    pub reads_groups: bool,
}

pub(super) enum Part {
    One(Single),
    Anchor(Anchor),
    Sequence(Vec<Part>),
    Choice(Vec<Part>),
    Group(usize, Box<Part>),
    Repeat(Box<Part>, Count, Preference),
    /// Once it has matched, no other way to match it is tried.
    Atomic(Box<Part>),
    Look(Look, Box<Part>),
    /// The text that a group took.
    Reference(usize, Folding),
    /// The first part if a group took part, and otherwise the second.
    Condition(usize, Box<[Part; 2]>),
}

/// A test of one character.
#[derive(Clone, Copy)]
pub(super) enum Single {
    Character(char),
    /// By its place among the pattern's classes.
    Class(usize),
}

#[derive(Clone, Copy)]
pub(super) enum Anchor {
    TextStart,
    TextEnd,
    /// Also before a last line break.
    LastLineEnd,
    LineStart,
    LineEnd,
    /// Between a character of this kind and one of another.
    Boundary(Category),
    NoBoundary(Category),
}

#[derive(Clone, Copy)]
pub(super) struct Look {
    /// For a look-behind, how many characters it spans.
    pub behind: Option<Count>,
    pub is_negated: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Preference {
    Most,
    Fewest,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Count {
    pub least: usize,
    pub most: usize,
}

impl Count {
    pub const UNBOUNDED: usize = usize::MAX;
    pub const ANY: Self = Self { least: 0, most: Self::UNBOUNDED };

    pub fn exactly(count: usize) -> Self {
        Self { least: count, most: count }
    }

    fn plus(self, other: Self) -> Self {
        Self { least: self.least.saturating_add(other.least), most: self.most.saturating_add(other.most) }
    }

    fn times(self, other: Self) -> Self {
        Self { least: self.least.saturating_mul(other.least), most: self.most.saturating_mul(other.most) }
    }

    fn or(self, other: Self) -> Self {
        Self { least: self.least.min(other.least), most: self.most.max(other.most) }
    }
}

impl Part {
    pub const EMPTY: Self = Self::Sequence(Vec::new());

    /// How many characters it takes, given that for the groups that are closed.
    pub fn width(&self, groups: &[Option<Count>]) -> Count {
        let either = |parts: &[Part]| parts.iter().map(|part| part.width(groups)).reduce(Count::or);
        match self {
            Self::One(_) => Count::exactly(1),
            Self::Anchor(_) | Self::Look(..) => Count::exactly(0),
            Self::Sequence(parts) => parts.iter().map(|part| part.width(groups)).fold(Count::exactly(0), Count::plus),
            Self::Choice(parts) => either(parts).unwrap_or(Count::ANY),
            Self::Condition(_, parts) => either(&parts[..]).unwrap_or(Count::ANY),
            Self::Group(_, part) | Self::Atomic(part) => part.width(groups),
            Self::Repeat(part, count, _) => part.width(groups).times(*count),
            Self::Reference(group, _) => groups.get(*group).copied().flatten().unwrap_or(Count::ANY),
        }
    }
}
