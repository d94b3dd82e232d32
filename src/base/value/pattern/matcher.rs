//! Runs a pattern's instructions over a text. It recurses only into look-arounds and atomic groups.

use std::ops::{Range, RangeInclusive};

use super::class::{Category, Folding};
use super::compile::{Address, Instruction, Program, Register, Visit};
use super::tree::{Anchor, Count, Look, Single};
use crate::base::limits::Exceeded;

/// A move is an instruction, a byte that is read or a return to a fork. This many make a step of `backtracking`.
const MOVES_PER_STEP: u64 = 100;
/// For each step of `backtracking`, a match may keep this many ways back.
const FRAMES_PER_STEP: u64 = 8;
const UNSET: usize = usize::MAX;

/// Where a match must end.
#[derive(Clone, Copy)]
pub(super) enum Goal {
    Anywhere,
    At(usize),
    Beyond(usize),
}

impl Goal {
    fn admits(self, end: usize) -> bool {
        match self {
            Self::Anywhere => true,
            Self::At(place) => end == place,
            Self::Beyond(place) => end > place,
        }
    }
}

/// An instruction and a byte of the text.
type State = (Address, usize);

/// What to do on a failure.
enum Frame {
    Restore(Register, usize),
    /// Try an instruction at `place`, and then at each earlier character down to `first`.
    Retry {
        address: Address,
        first: usize,
        place: usize,
    },
}

pub(super) struct Matcher<'a> {
    program: &'a Program,
    text: &'a str,
    limit: Exceeded,
    moves: u64,
    registers: Vec<usize>,
    stack: Vec<Frame>,
    /// A bit for each visit at each byte. It stays empty until the match has cost as much as clearing it does.
    visited: Vec<u8>,
}

impl<'a> Matcher<'a> {
    pub fn new(program: &'a Program, text: &'a str, limit: Exceeded) -> Self {
        let registers = vec![UNSET; program.registers];
        Self { program, text, limit, moves: registers.len() as u64, registers, stack: Vec::new(), visited: Vec::new() }
    }

    pub fn moves(&self) -> u64 {
        self.moves
    }

    pub fn group(&self, number: usize) -> Option<Range<usize>> {
        let (start, end) = (self.registers[2 * number], self.registers[2 * number + 1]);
        (start <= end && end != UNSET).then_some(start..end)
    }

    /// Whether a match starts at one of these bytes. The groups are then those of the first.
    pub fn find(&mut self, starts: RangeInclusive<usize>, goal: Goal) -> Result<bool, Exceeded> {
        let text = self.text;
        for start in starts.filter(|&start| text.is_char_boundary(start)) {
            if let Some(end) = self.run((0, start), goal)? {
                self.registers[..2].copy_from_slice(&[start, end]);
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Where the first way to an `Accept` ends. Of its frames, it leaves only those that restore registers.
    fn run(&mut self, mut state: State, goal: Goal) -> Result<Option<usize>, Exceeded> {
        let base = self.stack.len();
        loop {
            self.moves += 1;
            if self.moves > self.limit.bound.saturating_mul(MOVES_PER_STEP)
                || self.stack.len() as u64 > self.limit.bound.saturating_mul(FRAMES_PER_STEP)
            {
                return Err(self.limit);
            }
            if matches!(self.program.instructions[state.0], Instruction::Accept) && goal.admits(state.1) {
                self.forget_retries(base);
                return Ok(Some(state.1));
            }
            let Some(next) = self.execute(state)?.or_else(|| self.backtrack(base)) else { return Ok(None) };
            state = next;
        }
    }

    fn execute(&mut self, (address, place): State) -> Result<Option<State>, Exceeded> {
        let next = address + 1;
        let onward = |end| (next, end);
        Ok(match self.program.instructions[address] {
            Instruction::One(single) => self.take(single, place).map(onward),
            Instruction::Run(single, count, visit) => self.take_run(single, count, visit, (next, place)).map(onward),
            Instruction::Anchor(anchor) => holds(anchor, self.text, place).then_some((next, place)),
            Instruction::Jump(target) => Some((target, place)),
            Instruction::Fork(first, second, visit) => self.is_first_visit(visit, place).then(|| {
                self.stack.push(Frame::Retry { address: second, first: place, place });
                (first, place)
            }),
            Instruction::Save(register) => {
                self.set(register, place);
                Some((next, place))
            }
            Instruction::Reset(register) => {
                self.set(register, 0);
                self.set(register + 1, UNSET);
                Some((next, place))
            }
            Instruction::Round { register, count, body, exit } => {
                let rounds = self.registers[register];
                self.set(register, rounds + 1);
                // An optional round that took nothing counts, and is the last.
                let is_over = rounds >= count.most || self.registers[register + 1] == place;
                let optional = if is_over { exit } else { next };
                Some((if rounds < count.least { body } else { optional }, place))
            }
            Instruction::Atomic(after) => self.run((next, place), Goal::Anywhere)?.map(|end| (after, end)),
            Instruction::Look(look, after) => {
                (self.sees(look, (next, place))? != look.is_negated).then_some((after, place))
            }
            Instruction::Reference(group, folding) => self.take_again(group, folding, place).map(onward),
            Instruction::Unless(group, target) => {
                Some((if self.group(group).is_some() { next } else { target }, place))
            }
            Instruction::Accept => None,
        })
    }

    fn backtrack(&mut self, base: usize) -> Option<State> {
        while self.stack.len() > base {
            self.moves += 1;
            match self.stack.pop()? {
                Frame::Restore(register, value) => self.registers[register] = value,
                Frame::Retry { address, first, place } => {
                    self.retry_before(address, first, place);
                    return Some((address, place));
                }
            }
        }
        None
    }

    fn retry_before(&mut self, address: Address, first: usize, place: usize) {
        if place > first {
            self.stack.push(Frame::Retry { address, first, place: self.text.floor_char_boundary(place - 1) });
        }
    }

    fn forget_retries(&mut self, base: usize) {
        self.moves += (self.stack.len() - base) as u64;
        self.stack.extract_if(base.., |frame| matches!(frame, Frame::Retry { .. })).for_each(drop);
    }

    fn set(&mut self, register: Register, value: usize) {
        self.stack.push(Frame::Restore(register, std::mem::replace(&mut self.registers[register], value)));
    }

    fn is_first_visit(&mut self, visit: Visit, place: usize) -> bool {
        let Some(visit) = visit else { return true };
        if self.visited.is_empty() {
            let size = self.program.visits.saturating_mul(self.text.len() + 1).div_ceil(8);
            if size as u64 > self.moves {
                return true;
            }
            self.visited = vec![0; size];
        }
        let bit = place * self.program.visits + visit;
        let (byte, mask) = (&mut self.visited[bit / 8], 1 << (bit % 8));
        std::mem::replace(byte, *byte | mask) & mask == 0
    }

    /// The place after the next character, if that passes the test.
    fn take(&mut self, single: Single, place: usize) -> Option<usize> {
        let character = self.text[place..].chars().next()?;
        self.moves += character.len_utf8() as u64;
        let passes = match single {
            Single::Character(wanted) => character == wanted,
            Single::Class(class) => self.program.classes[class].contains(character),
        };
        passes.then_some(place + character.len_utf8())
    }

    /// The end of the longest run. It stops short of where an earlier one went, as all from there on has failed.
    fn take_run(&mut self, single: Single, count: Count, visit: Visit, (next, start): State) -> Option<usize> {
        let first = (0..count.least).try_fold(start, |place, _| self.take(single, place))?;
        if !self.is_first_visit(visit, first) {
            return None;
        }
        let mut end = first;
        for _ in count.least..count.most {
            match self.take(single, end) {
                Some(further) if self.is_first_visit(visit, further) => end = further,
                _ => break,
            }
        }
        self.retry_before(next, first, end);
        Some(end)
    }

    fn take_again(&mut self, group: usize, folding: Folding, place: usize) -> Option<usize> {
        let text = self.text;
        text[self.group(group)?].chars().try_fold(place, |place, wanted| {
            let found = text[place..].chars().next()?;
            self.moves += found.len_utf8() as u64;
            (folding.lower(found) == folding.lower(wanted)).then_some(place + found.len_utf8())
        })
    }

    /// Whether the inside of a look-around matches.
    fn sees(&mut self, look: Look, (inside, place): State) -> Result<bool, Exceeded> {
        let Some(width) = look.behind else { return Ok(self.run((inside, place), Goal::Anywhere)?.is_some()) };
        let earlier = self.text[..place].char_indices().rev().map(|(start, _)| start);
        for (characters, start) in (0..=width.most).zip(std::iter::once(place).chain(earlier)) {
            self.moves += 1;
            if characters >= width.least && self.run((inside, start), Goal::At(place))?.is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

fn holds(anchor: Anchor, text: &str, place: usize) -> bool {
    let (before, after) = text.split_at(place);
    let is_boundary = |word: Category| {
        before.ends_with(|last| word.contains(last)) != after.starts_with(|first| word.contains(first))
    };
    match anchor {
        Anchor::TextStart => before.is_empty(),
        Anchor::TextEnd => after.is_empty(),
        Anchor::LastLineEnd => after.is_empty() || after == "\n",
        Anchor::LineStart => before.is_empty() || before.ends_with('\n'),
        Anchor::LineEnd => after.is_empty() || after.starts_with('\n'),
        Anchor::Boundary(word) => is_boundary(word),
        Anchor::NoBoundary(word) => !text.is_empty() && !is_boundary(word),
    }
}
