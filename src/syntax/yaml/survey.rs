//! Finds, in one pass, all places at which YAML 1.2 and Heat's client disagree.
//!
//! It follows a file only as far as it must to tell scalars, comments and signs apart, and judges no structure: on
//! text that is no YAML it finds less, and the parser reports the fault. All places are byte offsets.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::draft::{BREAKS, Edit};
use super::oddity::{self, Oddity};
use super::within::quoted_len;
use super::{Typing, json};

/// Line breaks in YAML 1.1, and letters since.
const FOREIGN_BREAKS: [char; 3] = ['\u{85}', '\u{2028}', '\u{2029}'];
/// The spaces that may be added to a file in all, beyond four times its size.
const PADDING: usize = 48 << 20;

/// Makes YAML 1.2 of what only Heat reads.
pub(super) struct Repair {
    pub at: usize,
    /// The start of the outermost brackets around it, or else `at`. One warning is enough for each.
    pub within: usize,
    pub oddity: Oddity,
    pub edit: Edit,
}

#[derive(Default)]
pub(super) struct Survey {
    pub repairs: Vec<Repair>,
    /// Spell out what Heat reads differently. There are none in TOSCA.
    pub respellings: Vec<Edit>,
    /// What Heat does not read.
    pub refusals: Vec<(usize, Oddity)>,
    /// The first line break of YAML 1.1 that matters in Heat and is not respelt.
    pub foreign_break: Option<usize>,
}

/// How far an entry inside brackets has come.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Entry {
    Empty,
    /// A node, which may be a key, started on the line at this offset.
    Started(usize),
    AfterQuestionMark,
    AfterColon,
}

#[derive(Default)]
struct Scanner<'t> {
    text: &'t str,
    is_heat: bool,
    at: usize,
    line_start: usize,
    /// The columns of the keys and dashes around.
    indents: Vec<usize>,
    brackets: Vec<Entry>,
    outermost_bracket: usize,
    /// Outside brackets, the column of the node on this line that a `:` would make a key.
    key: Option<usize>,
    /// Whether a key may start here: at the start of a line, or after a dash.
    is_fresh: bool,
    anchors: FxHashSet<&'t str>,
    /// Where foreign line breaks stand that are respelt or harmless, in order.
    settled_breaks: Vec<usize>,
    room: usize,
    found: Survey,
}

pub(super) fn survey(text: &str, typing: Typing) -> Survey {
    let (is_heat, room) = (typing == Typing::Heat, PADDING + 4 * text.len());
    let mut scanner = Scanner { text, is_heat, is_fresh: true, room, ..Scanner::default() };
    while let Some(byte) = scanner.peek(0) {
        match byte {
            b' ' => scanner.at += scanner.count(|byte| byte == b' '),
            b'\t' => scanner.tab(),
            b'\n' | b'\r' => scanner.next_line(),
            b'#' => scanner.comment(),
            _ => scanner.token(byte),
        }
    }
    if is_heat && !text.is_ascii() {
        let mut breaks = text.match_indices(FOREIGN_BREAKS).map(|(at, _)| at);
        scanner.found.foreign_break = breaks.find(|at| scanner.settled_breaks.binary_search(at).is_err());
    }
    scanner.found
}

fn is_break(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

fn is_separator(byte: u8) -> bool {
    matches!(byte, b',' | b'[' | b']' | b'{' | b'}')
}

/// Whether a line starts or ends a document.
fn is_marker(line: &[u8]) -> bool {
    (line.starts_with(b"---") || line.starts_with(b"...")) && line.get(3).is_none_or(u8::is_ascii_whitespace)
}

impl<'t> Scanner<'t> {
    fn rest(&self) -> &'t [u8] {
        &self.text.as_bytes()[self.at..]
    }

    fn peek(&self, ahead: usize) -> Option<u8> {
        self.rest().get(ahead).copied()
    }

    fn count(&self, wanted: impl Fn(u8) -> bool) -> usize {
        self.rest().iter().position(|&byte| !wanted(byte)).unwrap_or(self.rest().len())
    }

    fn rest_of_line(&self) -> usize {
        memchr::memchr2(b'\n', b'\r', self.rest()).unwrap_or(self.rest().len())
    }

    fn column(&self) -> usize {
        self.at - self.line_start
    }

    /// The least column that lies to the right of the keys and dashes around.
    fn margin(&self) -> usize {
        self.indents.last().map_or(0, |indent| indent + 1)
    }

    fn in_brackets(&self) -> bool {
        !self.brackets.is_empty()
    }

    fn follows_blank(&self) -> bool {
        self.text.as_bytes()[..self.at].last().is_none_or(u8::is_ascii_whitespace)
    }

    /// Whether the sign here is no part of a word.
    fn stands_alone(&self) -> bool {
        self.peek(1).is_none_or(|next| next.is_ascii_whitespace() || self.in_brackets() && is_separator(next))
    }

    fn repair(&mut self, at: usize, oddity: Oddity, edit: Edit) {
        let within = if self.in_brackets() { self.outermost_bracket } else { at };
        self.found.repairs.push(Repair { at, within, oddity, edit });
    }

    fn refuse(&mut self, oddity: Oddity) {
        self.found.refusals.push((self.at, oddity));
    }

    fn tab(&mut self) {
        if self.is_fresh && !self.in_brackets() {
            self.refuse(oddity::TAB);
        }
        self.at += self.count(is_blank);
    }

    fn next_line(&mut self) {
        self.at += 1;
        self.line_start = self.at;
        if !self.in_brackets() {
            (self.is_fresh, self.key) = (true, None);
            return;
        }
        let blanks = self.count(is_blank);
        if self.peek(blanks).is_some_and(|first| !is_break(first) && first != b'#') {
            let has_tab = self.rest()[..blanks].contains(&b'\t');
            let oddity = if has_tab { oddity::TAB_IN_BRACKETS } else { oddity::SHALLOW_IN_BRACKETS };
            self.indent_line(self.at + blanks, oddity);
        }
    }

    /// Moves the line that starts here to the margin, if it lies left of that.
    fn indent_line(&mut self, blamed: usize, oddity: Oddity) {
        let lacking = self.margin().saturating_sub(self.count(|byte| byte == b' '));
        if (1..=self.room).contains(&lacking) && !is_marker(self.rest()) {
            self.room -= lacking;
            self.repair(blamed, oddity, Edit::insert(self.at, " ".repeat(lacking)));
        }
    }

    fn comment(&mut self) {
        if !self.follows_blank() {
            self.repair(self.at, oddity::TIGHT_COMMENT, Edit::insert(self.at, " "));
        }
        let end = self.at + self.rest_of_line();
        let tail = self.at + self.text[self.at..end].trim_end().len();
        self.settled_breaks.extend(self.text[tail..end].match_indices(FOREIGN_BREAKS).map(|(at, _)| tail + at));
        self.at = end;
    }

    fn token(&mut self, first: u8) {
        let (column, in_brackets) = (self.column(), self.in_brackets());
        if !in_brackets {
            self.indents.truncate(self.indents.partition_point(|&indent| indent <= column));
        }
        match first {
            _ if column == 0 && is_marker(self.rest()) => {
                self.indents.clear();
                self.brackets.clear();
                (self.at, self.is_fresh) = (self.at + 3, false);
            }
            b'%' if column == 0 && !in_brackets => self.at += self.rest_of_line(),
            b'-' | b'?' | b':' if !in_brackets && self.stands_alone() => self.block_sign(first),
            b'|' | b'>' if !in_brackets => self.block_scalar(),
            b']' | b'}' => {
                self.brackets.pop();
                self.at += 1;
            }
            b',' if in_brackets => self.pass_sign(Entry::Empty),
            b'?' if in_brackets => self.question_mark(),
            b':' if in_brackets => self.colon(),
            _ => self.node(first),
        }
    }

    fn block_sign(&mut self, sign: u8) {
        let key = if sign == b':' { self.key } else { None };
        let column = key.unwrap_or(self.column());
        if column >= self.margin() {
            self.indents.push(column);
        }
        (self.at, self.is_fresh, self.key) = (self.at + 1, key.is_none(), None);
    }

    fn pass_sign(&mut self, entry: Entry) {
        self.brackets.pop();
        self.brackets.push(entry);
        self.at += 1;
    }

    /// To Heat, a `?` inside brackets announces a key even if no blank follows.
    fn question_mark(&mut self) {
        if self.peek(1).is_none_or(|next| next.is_ascii_whitespace()) {
            self.pass_sign(Entry::AfterQuestionMark);
        } else if self.is_heat && self.brackets.last() == Some(&Entry::Empty) {
            self.found.respellings.push(Edit::insert(self.at + 1, " "));
            self.pass_sign(Entry::AfterQuestionMark);
        } else {
            self.refuse(oddity::LEADING_QUESTION_MARK);
            self.node(b'?');
        }
    }

    fn colon(&mut self) {
        let follows_json = self.text[..self.at].trim_ascii_end().ends_with(['"', '\'', ']', '}']);
        if !follows_json && !self.stands_alone() {
            return self.node(b':');
        }
        if self
            .brackets
            .last()
            .is_some_and(|&it| it != Entry::Started(self.line_start) && it != Entry::AfterQuestionMark)
        {
            self.refuse(oddity::KEYLESS_COLON);
        }
        if !follows_json && matches!(self.peek(1), Some(b'[' | b'{')) {
            self.repair(self.at, oddity::TIGHT_COLON, Edit::insert(self.at + 1, " "));
        }
        self.pass_sign(Entry::AfterColon);
    }

    /// A node, or an anchor or a tag before one.
    fn node(&mut self, first: u8) {
        match self.brackets.last_mut() {
            Some(entry @ Entry::Empty) => *entry = Entry::Started(self.line_start),
            Some(_) => {}
            None if self.is_fresh => (self.is_fresh, self.key) = (false, Some(self.column())),
            None => {}
        }
        match first {
            b'[' | b'{' => {
                if !self.in_brackets() {
                    self.outermost_bracket = self.at;
                }
                self.brackets.push(Entry::Empty);
                self.at += 1;
            }
            b'!' if self.peek(1) == Some(b'<') => self.at += self.count(|byte| !byte.is_ascii_whitespace()),
            b'!' => self.at += self.word().len(),
            b'&' => self.anchor(),
            b'*' => self.alias(),
            b'"' | b'\'' => self.quoted(),
            b'-' if self.peek(1).is_some_and(is_separator) && self.in_brackets() => {
                self.repair(self.at, oddity::LONE_DASH, Edit::insert(self.at, "'"));
                self.repair(self.at, oddity::LONE_DASH, Edit::insert(self.at + 1, "'"));
                self.at += 1;
            }
            _ => self.plain(),
        }
    }

    fn word(&self) -> &'t str {
        &self.text[self.at..][..self.count(|byte| !byte.is_ascii_whitespace() && !is_separator(byte))]
    }

    fn anchor(&mut self) {
        let name = &self.word()[1..];
        if !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'_') {
            self.refuse(oddity::ANCHOR_NAME);
        }
        if !self.anchors.insert(name) {
            self.refuse(oddity::ANCHOR_TWICE);
        }
        self.at += 1 + name.len();
    }

    /// In YAML 1.2 a `:` is part of the name.
    fn alias(&mut self) {
        let (start, name) = (self.at, &self.word()[1..]);
        self.at += 1 + name.len();
        if !self.anchors.contains(name) && name.strip_suffix(':').is_some_and(|name| self.anchors.contains(name)) {
            self.at -= 1;
            self.repair(start, oddity::TIGHT_ALIAS, Edit::insert(self.at, " "));
        }
    }

    fn plain(&mut self) {
        let in_brackets = self.in_brackets();
        self.at += 1;
        loop {
            self.at +=
                self.count(|byte| !(matches!(byte, b':' | b'#' | b'\n' | b'\r') || in_brackets && is_separator(byte)));
            match self.peek(0) {
                Some(b':') if !self.stands_alone() => self.at += 1,
                Some(b'#') if !self.follows_blank() => self.at += 1,
                Some(b'\n' | b'\r') if self.continues_plain() => {}
                _ => return,
            }
        }
    }

    /// Passes a line break and the blanks after it, and tells whether plain text may go on there.
    fn continues_plain(&mut self) -> bool {
        self.next_line();
        self.at += self.count(|byte| byte == b' ');
        let is_shallow = self.column() < self.margin();
        if is_shallow && self.peek(0) == Some(b'\t') {
            self.refuse(oddity::TAB);
        }
        self.at += self.count(is_blank);
        let is_empty = self.peek(0).is_none_or(is_break);
        is_empty || (self.in_brackets() || !is_shallow) && !(self.column() == 0 && is_marker(self.rest()))
    }

    fn quoted(&mut self) {
        let start = self.at;
        let Some(length) = quoted_len(&self.text[start..]) else {
            self.at = self.text.len();
            return;
        };
        let source = &self.text[start..start + length];
        for (offset, _) in source.bytes().enumerate().filter(|&(_, byte)| is_break(byte)) {
            self.at = start + offset + 1;
            self.line_start = self.at;
            if !self.peek(self.count(|byte| byte == b' ')).is_some_and(is_break) {
                self.indent_line(start, oddity::SHALLOW_IN_QUOTES);
            }
        }
        self.at = start + length;
        if source.starts_with('"') {
            for edit in json::surrogate_pairs(source, start) {
                self.repair(start, oddity::SURROGATES, edit);
            }
        }
        if self.is_heat && !source.is_ascii() {
            self.fold_foreign_breaks(start..self.at);
        }
    }

    /// Inside quotes, a foreign line break that stands alone swallows the blanks around it. U+0085 leaves a space.
    fn fold_foreign_breaks(&mut self, quoted: Range<usize>) {
        let source = &self.text[quoted.clone()];
        let is_any_break = |character| BREAKS.contains(&character) || FOREIGN_BREAKS.contains(&character);
        for (at, sign) in source.match_indices(FOREIGN_BREAKS) {
            let before = source[..at].trim_end_matches([' ', '\t']);
            let after = source[at + sign.len()..].trim_start_matches([' ', '\t']);
            if !before.ends_with(is_any_break) && !before.ends_with('\\') && !after.starts_with(is_any_break) {
                let replaced = quoted.start + before.len()..quoted.end - after.len();
                self.found.respellings.push(Edit { replaced, inserted: sign.replace('\u{85}', " ") });
                self.settled_breaks.push(quoted.start + at);
            }
        }
    }

    fn block_scalar(&mut self) {
        if self.column() < self.margin() {
            self.repair(self.at, oddity::SHALLOW_BLOCK_SIGN, Edit::insert(self.at, " "));
        }
        let header = &self.rest()[..self.count(|byte| matches!(byte, b'|' | b'>' | b'+' | b'-' | b'1'..=b'9'))];
        let least = self.margin().max(1);
        let mut margin =
            header.iter().find(|byte| byte.is_ascii_digit()).map(|digit| least + usize::from(digit - b'1'));
        self.at += header.len();
        self.at += self.count(is_blank);
        if self.peek(0) == Some(b'#') {
            self.comment();
        }
        loop {
            self.at += self.rest_of_line();
            if self.peek(0).is_none() {
                return;
            }
            self.next_line();
            let spaces = self.count(|byte| byte == b' ');
            if !self.peek(spaces).is_none_or(is_break) && spaces < *margin.get_or_insert(spaces.max(least)) {
                return;
            }
        }
    }
}
