//! Python's syntax for patterns, as of version 3.11. An error says what is wrong, without quoting the pattern.

use rustc_hash::FxHashMap;

use super::Syntax;
use super::class::{Category, Class, Folding, Members};
use super::escape::Cursor;
use super::tree::{Anchor, Count, Look, Part, Preference, Single, Tree};
use crate::base::value::Text;

/// Each pass over the tree recurses.
const MOST_DEPTH: usize = 100;

type Parsed<T> = Result<T, String>;

#[derive(Clone, Copy, Default)]
struct Flags {
    ascii: bool,
    ignore_case: bool,
    multi_line: bool,
    dot_all: bool,
    verbose: bool,
}

impl Flags {
    fn set(&mut self, letters: &str, is_on: bool) {
        for letter in letters.chars() {
            match letter {
                'a' => self.ascii = is_on,
                'u' => self.ascii = !is_on,
                'i' => self.ignore_case = is_on,
                'm' => self.multi_line = is_on,
                's' => self.dot_all = is_on,
                _ => self.verbose = is_on,
            }
        }
    }

    fn folding(self) -> Folding {
        match (self.ignore_case, self.ascii) {
            (false, _) => Folding::None,
            (true, true) => Folding::Ascii,
            (true, false) => Folding::Unicode,
        }
    }
}

struct Parser<'a> {
    cursor: Cursor<'a>,
    syntax: Syntax,
    flags: Flags,
    depth: usize,
    /// Whether anything but flags and comments was read.
    has_started: bool,
    names: Vec<Option<Text>>,
    numbers: FxHashMap<&'a str, usize>,
    /// How many characters each group takes, once it is closed.
    widths: Vec<Option<Count>>,
    classes: Vec<Class>,
    /// The highest number of a group that a part depends on.
    last_read_group: usize,
}

pub(super) fn parse(source: &str, syntax: Syntax) -> Parsed<Tree> {
    let mut parser = Parser {
        cursor: Cursor { rest: source },
        syntax,
        flags: Flags::default(),
        depth: 0,
        has_started: false,
        names: vec![None],
        numbers: FxHashMap::default(),
        widths: vec![None],
        classes: Vec::new(),
        last_read_group: 0,
    };
    let root = choice(parser.alternatives()?);
    if !parser.cursor.rest.is_empty() {
        return Err("a `)` closes nothing".into());
    }
    if parser.last_read_group >= parser.names.len() {
        return Err(format!("there is no group {}", parser.last_read_group));
    }
    Ok(Tree { root, names: parser.names, classes: parser.classes, reads_groups: parser.last_read_group > 0 })
}

fn choice(mut alternatives: Vec<Part>) -> Part {
    if alternatives.len() == 1 { alternatives.remove(0) } else { Part::Choice(alternatives) }
}

impl<'a> Parser<'a> {
    fn beyond_python(&self, why: &str) -> Parsed<()> {
        if self.syntax == Syntax::Python { Err(why.into()) } else { Ok(()) }
    }

    fn alternatives(&mut self) -> Parsed<Vec<Part>> {
        let mut alternatives = vec![self.sequence()?];
        while self.cursor.eat("|") {
            self.has_started = true;
            alternatives.push(self.sequence()?);
        }
        Ok(alternatives)
    }

    fn sequence(&mut self) -> Parsed<Part> {
        let mut parts = Vec::new();
        let mut repetitions = 0;
        while !self.cursor.rest.starts_with(['|', ')']) {
            if let Some(count) = self.count()? {
                repetitions += 1;
                let repeated = self.repeat(parts.pop(), count, repetitions)?;
                parts.push(repeated);
                continue;
            }
            let Some(character) = self.cursor.next() else { break };
            if let Some(part) = self.part(character)? {
                (repetitions, self.has_started) = (0, true);
                parts.push(part);
            }
        }
        Ok(Part::Sequence(parts))
    }

    /// The part that starts with a character, unless that starts flags, a comment or a blank without meaning.
    fn part(&mut self, character: char) -> Parsed<Option<Part>> {
        Ok(Some(match character {
            '(' => return self.group(),
            '#' if self.flags.verbose => {
                self.cursor.take(usize::MAX, |character| character != '\n');
                return Ok(None);
            }
            _ if self.flags.verbose && Category::AsciiSpace.contains(character) => return Ok(None),
            '\\' => self.escape()?,
            '[' => self.class()?,
            '.' => {
                let ranges = if self.flags.dot_all { Vec::new() } else { vec![10..=10] };
                self.one_of(Members { ranges, is_negated: true, ..Members::default() })
            }
            '^' => Part::Anchor(if self.flags.multi_line { Anchor::LineStart } else { Anchor::TextStart }),
            '$' => Part::Anchor(if self.flags.multi_line { Anchor::LineEnd } else { Anchor::LastLineEnd }),
            _ => self.literal(character.into()),
        }))
    }

    fn count(&mut self) -> Parsed<Option<Count>> {
        for (sign, least, most) in [("*", 0, Count::UNBOUNDED), ("+", 1, Count::UNBOUNDED), ("?", 0, 1)] {
            if self.cursor.eat(sign) {
                return Ok(Some(Count { least, most }));
            }
        }
        // A brace that starts no count is text.
        let Some(rest) = self.cursor.rest.strip_prefix('{') else { return Ok(None) };
        let mut inside = Cursor { rest };
        let digits = |inside: &mut Cursor<'a>| inside.take(usize::MAX, |character| character.is_ascii_digit());
        let least = digits(&mut inside);
        let most = if inside.eat(",") { digits(&mut inside) } else { least };
        if rest.starts_with('}') || !inside.eat("}") {
            return Ok(None);
        }
        self.cursor = inside;
        let bound = |digits: &str, absent| match digits.parse::<u32>() {
            _ if digits.is_empty() => Ok(absent),
            Ok(bound) if bound < u32::MAX => Ok(bound as usize),
            _ => Err("a count is too large"),
        };
        let count = Count { least: bound(least, 0)?, most: bound(most, Count::UNBOUNDED)? };
        if count.least > count.most { Err("a count must run from less to more".into()) } else { Ok(Some(count)) }
    }

    fn repeat(&mut self, part: Option<Part>, count: Count, repetitions: usize) -> Parsed<Part> {
        let part = Box::new(part.ok_or("a repetition follows nothing")?);
        if matches!(*part, Part::Anchor(_)) {
            self.beyond_python("an anchor such as `^` cannot be repeated")?;
        }
        const TWICE: &str = "a repetition follows another; put the first in `(?:…)`";
        match repetitions {
            1 => {}
            2 => self.beyond_python(TWICE)?,
            _ => return Err(TWICE.into()),
        }
        Ok(if self.cursor.eat("?") {
            Part::Repeat(part, count, Preference::Fewest)
        } else if self.cursor.eat("+") {
            Part::Atomic(Box::new(Part::Repeat(part, count, Preference::Most)))
        } else {
            Part::Repeat(part, count, Preference::Most)
        })
    }

    fn group(&mut self) -> Parsed<Option<Part>> {
        let cursor = &mut self.cursor;
        let part = if !cursor.eat("?") {
            self.capture(None)?
        } else if cursor.eat("#") {
            return cursor.until(')').map(|_| None);
        } else if cursor.eat(">") {
            Part::Atomic(Box::new(choice(self.inside(self.flags)?)))
        } else if let Some(sign) = ["=", "!", "<=", "<!"].into_iter().find(|sign| cursor.eat(sign)) {
            self.look(sign)?
        } else if cursor.eat("P<") {
            self.named_capture()?
        } else if cursor.eat("<") {
            self.beyond_python("a named group is written `(?P<name>…)`")?;
            self.named_capture()?
        } else if cursor.eat("P=") {
            let name = cursor.until(')')?;
            self.reference(self.number(name)?)?
        } else if cursor.eat("(") {
            self.condition()?
        } else {
            return self.flags();
        };
        Ok(Some(part))
    }

    /// The alternatives of a group, up to its `)`.
    fn inside(&mut self, flags: Flags) -> Parsed<Vec<Part>> {
        if self.depth == MOST_DEPTH {
            return Err(format!("groups are nested more than {MOST_DEPTH} deep"));
        }
        let outer = std::mem::replace(&mut self.flags, flags);
        (self.depth, self.has_started) = (self.depth + 1, true);
        let alternatives = self.alternatives()?;
        (self.depth, self.flags) = (self.depth - 1, outer);
        if self.cursor.eat(")") { Ok(alternatives) } else { Err("a `(` is never closed".into()) }
    }

    fn flags(&mut self) -> Parsed<Option<Part>> {
        const UNKNOWN: &str = "`(?` is followed by no flag or sign that it takes";
        let on = self.cursor.take(usize::MAX, |letter| "aimsux".contains(letter));
        let has_minus = self.cursor.eat("-");
        let off = self.cursor.take(usize::MAX, |letter| "imsx".contains(letter));
        if has_minus && off.is_empty() {
            return Err(UNKNOWN.into());
        }
        if on.contains('a') && on.contains('u') || "imsx".chars().any(|it| on.contains(it) && off.contains(it)) {
            return Err("two flags contradict each other".into());
        }
        let mut flags = self.flags;
        flags.set(on, true);
        flags.set(off, false);
        if self.cursor.eat(":") {
            return Ok(Some(choice(self.inside(flags)?)));
        }
        if on.is_empty() && off.is_empty() || !self.cursor.eat(")") {
            return Err(UNKNOWN.into());
        }
        if has_minus {
            self.beyond_python("a flag can be turned off only for a group, as in `(?-i:…)`")?;
        }
        if self.has_started {
            self.beyond_python("flags such as `(?i)` must stand at the very start")?;
        }
        self.flags = flags;
        Ok(None)
    }

    fn named_capture(&mut self) -> Parsed<Part> {
        let name = self.cursor.until('>')?;
        if name.starts_with(char::is_numeric)
            || name.is_empty()
            || !name.chars().all(|it| Category::WordOrMark.contains(it))
        {
            self.beyond_python("a group's name must be made of letters, digits and `_`, and start with no digit")?;
        }
        if self.numbers.insert(name, self.names.len()).is_some() {
            self.beyond_python("two groups have the same name")?;
        }
        self.capture(Some(name.into()))
    }

    fn capture(&mut self, name: Option<Text>) -> Parsed<Part> {
        let number = self.names.len();
        self.names.push(name);
        self.widths.push(None);
        let part = choice(self.inside(self.flags)?);
        self.widths[number] = Some(part.width(&self.widths));
        Ok(Part::Group(number, Box::new(part)))
    }

    fn look(&mut self, sign: &str) -> Parsed<Part> {
        let part = choice(self.inside(self.flags)?);
        let behind = sign.starts_with('<').then(|| part.width(&self.widths));
        if behind.is_some_and(|width| width.least != width.most) {
            self.beyond_python("a look-behind must span a fixed number of characters")?;
        }
        Ok(Part::Look(Look { behind, is_negated: sign.ends_with('!') }, Box::new(part)))
    }

    fn number(&self, name: &str) -> Parsed<usize> {
        self.numbers.get(name).copied().ok_or_else(|| "a reference names no group before it".into())
    }

    fn reference(&mut self, group: usize) -> Parsed<Part> {
        if !matches!(self.widths.get(group), Some(Some(_))) {
            self.beyond_python("a reference must follow the end of its group")?;
        }
        self.last_read_group = self.last_read_group.max(group);
        Ok(Part::Reference(group, self.flags.folding()))
    }

    fn condition(&mut self) -> Parsed<Part> {
        let name = self.cursor.until(')')?;
        let group = match name.parse() {
            Ok(number @ 1..) => number,
            _ => self.number(name)?,
        };
        self.last_read_group = self.last_read_group.max(group);
        let mut branches = self.inside(self.flags)?;
        if branches.len() == 1 {
            branches.push(Part::EMPTY);
        }
        let branches = branches.try_into().map_err(|_| "a condition has more than two branches")?;
        Ok(Part::Condition(group, branches))
    }

    fn escape(&mut self) -> Parsed<Part> {
        if let Some(category) = self.category() {
            return Ok(self.one_of(Members { categories: vec![category], ..Members::default() }));
        }
        let anchors = [
            ("A", Anchor::TextStart),
            ("Z", Anchor::TextEnd),
            ("b", Anchor::Boundary(self.word())),
            ("B", Anchor::NoBoundary(self.word())),
        ];
        if let Some((_, anchor)) = anchors.into_iter().find(|(letter, _)| self.cursor.eat(letter)) {
            return Ok(Part::Anchor(anchor));
        }
        if self.cursor.rest.starts_with(|first| matches!(first, '1'..='9')) && self.cursor.octal_digits() < 3 {
            let group = self.cursor.take(2, |character| character.is_ascii_digit());
            return self.reference(group.parse().unwrap_or(usize::MAX));
        }
        let code = self.cursor.escaped()?;
        Ok(self.literal(code))
    }

    fn word(&self) -> Category {
        match self.syntax {
            _ if self.flags.ascii => Category::AsciiWord,
            Syntax::Python => Category::Word,
            Syntax::Lenient => Category::WordOrMark,
        }
    }

    /// Reads the letter after a backslash, if it stands for a category.
    fn category(&mut self) -> Option<(Category, bool)> {
        let letter = self.cursor.take(1, |letter| "dDsSwW".contains(letter)).chars().next()?;
        let category = match (letter.to_ascii_lowercase(), self.flags.ascii) {
            ('d', true) => Category::AsciiDigit,
            ('d', false) => Category::Digit,
            ('s', true) => Category::AsciiSpace,
            ('s', false) => Category::Space,
            _ => self.word(),
        };
        Some((category, letter.is_ascii_lowercase()))
    }

    /// Python's classes neither nest nor intersect, so `[`, `&&` and `--` in one are text.
    fn class(&mut self) -> Parsed<Part> {
        let mut members = Members { is_negated: self.cursor.eat("^"), ..Members::default() };
        loop {
            let low = self.member(&mut members)?;
            let is_range = !self.cursor.rest.starts_with("-]") && self.cursor.eat("-");
            let high = if is_range { self.member(&mut members)? } else { low };
            match low.zip(high) {
                Some((low, high)) if low <= high => members.ranges.push(low..=high),
                _ if is_range => return Err("a range must run from a character to a later one".into()),
                _ => {}
            }
            if self.cursor.eat("]") {
                return Ok(self.one_of(members));
            }
        }
    }

    /// A code point, or nothing for a category, which is added at once.
    fn member(&mut self, members: &mut Members) -> Parsed<Option<u32>> {
        let character = self.cursor.next().ok_or("a `[` is never closed")?;
        if character != '\\' {
            return Ok(Some(character.into()));
        }
        let Some(category) = self.category() else { return self.cursor.escaped().map(Some) };
        members.categories.push(category);
        Ok(None)
    }

    fn literal(&mut self, code: u32) -> Part {
        match char::from_u32(code) {
            Some(character) if !self.flags.ignore_case => Part::One(Single::Character(character)),
            _ => self.one_of(Members { ranges: vec![code..=code], ..Members::default() }),
        }
    }

    fn one_of(&mut self, members: Members) -> Part {
        self.classes.push(Class::new(members, self.flags.folding()));
        Part::One(Single::Class(self.classes.len() - 1))
    }
}
