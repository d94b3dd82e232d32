//! Sets of characters, and which characters are the same but for their case.

use std::ops::RangeInclusive;

use unicode_general_category::{GeneralCategory as Unicode, get_general_category};

use crate::base::sort;

/// What `\d`, `\s` or `\w` stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Category {
    Digit,
    Space,
    Word,
    /// With all that Unicode's own `\w` takes (UTS #18, annex C).
    WordOrMark,
    AsciiDigit,
    AsciiSpace,
    AsciiWord,
}

impl Category {
    pub fn contains(self, character: char) -> bool {
        use Unicode::*;
        let unicode = || get_general_category(character);
        match self {
            Self::Digit => unicode() == DecimalNumber,
            Self::Space => character.is_whitespace() || ('\x1c'..='\x1f').contains(&character),
            Self::Word => {
                character == '_'
                    || character.is_numeric()
                    || matches!(
                        unicode(),
                        UppercaseLetter | LowercaseLetter | TitlecaseLetter | ModifierLetter | OtherLetter
                    )
            }
            Self::WordOrMark => {
                character.is_alphanumeric()
                    || matches!(character, '\u{200c}' | '\u{200d}')
                    || matches!(unicode(), NonspacingMark | SpacingMark | EnclosingMark | ConnectorPunctuation)
            }
            Self::AsciiDigit => character.is_ascii_digit(),
            Self::AsciiSpace => matches!(character, '\t'..='\r' | ' '),
            Self::AsciiWord => character == '_' || character.is_ascii_alphanumeric(),
        }
    }
}

/// The letters whose case does not matter.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Folding {
    None,
    Ascii,
    Unicode,
}

impl Folding {
    pub fn lower(self, character: char) -> char {
        match self {
            Self::None => character,
            Self::Ascii => character.to_ascii_lowercase(),
            Self::Unicode => character.to_lowercase().next().unwrap_or(character),
        }
    }

    fn upper(self, character: char) -> char {
        match self {
            Self::Ascii => character.to_ascii_uppercase(),
            Self::Unicode if character.to_uppercase().len() == 1 => {
                character.to_uppercase().next().unwrap_or(character)
            }
            Self::None | Self::Unicode => character,
        }
    }

    /// The way round by the other case joins letters that have a further form, such as `ς` and `σ`.
    fn forms(self, character: char) -> [u32; 5] {
        let (lower, upper) = (self.lower(character), self.upper(character));
        [character, lower, upper, self.upper(lower), self.lower(upper)].map(u32::from)
    }
}

/// What is written between `[` and `]`.
#[derive(Default)]
pub(super) struct Members {
    /// Code points, as a pattern may name surrogates.
    pub ranges: Vec<RangeInclusive<u32>>,
    /// Each with whether its own characters are meant, as by `\d`, or all others, as by `\D`.
    pub categories: Vec<(Category, bool)>,
    pub is_negated: bool,
}

#[derive(Clone)]
pub(super) struct Class {
    /// A bit for each ASCII character.
    ascii: u128,
    /// In order, and apart from each other.
    ranges: Vec<RangeInclusive<u32>>,
    categories: Vec<(Category, bool)>,
    is_negated: bool,
    folding: Folding,
}

impl Class {
    pub fn new(members: Members, folding: Folding) -> Self {
        let Members { mut ranges, mut categories, is_negated } = members;
        if folding == Folding::Unicode {
            let letters = ranges.iter().filter(|range| range.start() == range.end());
            let forms = letters.filter_map(|range| char::from_u32(*range.start())).flat_map(|it| folding.forms(it));
            ranges.extend(forms.map(|form| form..=form).collect::<Vec<_>>());
        }
        sort::by_key(&mut ranges, |range| *range.start());
        ranges.dedup_by(|next, kept| {
            let overlaps = next.start() <= kept.end();
            if overlaps {
                *kept = *kept.start()..=*kept.end().max(next.end());
            }
            overlaps
        });
        sort::by_key(&mut categories, |&(category, is_meant)| (category as u8, is_meant));
        categories.dedup();
        let mut class = Self { ascii: 0, ranges, categories, is_negated, folding };
        class.ascii = (0..128).filter(|&code| class.look_up(char::from(code))).fold(0, |bits, code| bits | 1 << code);
        class
    }

    pub fn contains(&self, character: char) -> bool {
        if character.is_ascii() { self.ascii >> u32::from(character) & 1 == 1 } else { self.look_up(character) }
    }

    fn look_up(&self, character: char) -> bool {
        let is_in_range = |code: u32| {
            let first = self.ranges.partition_point(|range| *range.end() < code);
            self.ranges.get(first).is_some_and(|range| range.contains(&code))
        };
        let is_listed = is_in_range(character.into())
            || self.categories.iter().any(|&(category, is_meant)| category.contains(character) == is_meant)
            || self.folding != Folding::None && self.folding.forms(character).into_iter().any(is_in_range);
        is_listed != self.is_negated
    }
}
