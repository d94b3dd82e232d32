//! Turns a pattern's tree into instructions.
//!
//! Most forks get a *visit*: a mark for each place in the text at which they were taken. A match that comes back to one
//! has failed from there already, so the usual runaways, such as `(a+)+b`, take linear time. That holds only where the
//! rest of the match depends on nothing but the place: not on a count, on what a group took, or on a look-around's end.

use super::class::{Class, Folding};
use super::tree::{Anchor, Count, Look, Part, Preference, Single, Tree};

/// A counted part is written out, so that its forks can have visits, while the program stays below this length.
const WRITTEN_OUT: usize = 4_000;
/// The steps that it takes to set up a class.
const CLASS_STEPS: u64 = 500;

pub(super) type Address = usize;
pub(super) type Register = usize;
pub(super) type Visit = Option<usize>;

#[derive(Clone, Copy)]
pub(super) enum Instruction {
    One(Single),
    /// As many characters as it can take, and on failure one fewer.
    Run(Single, Count, Visit),
    Anchor(Anchor),
    Jump(Address),
    /// Goes to the first address, and on failure to the second.
    Fork(Address, Address, Visit),
    /// Notes the place.
    Save(Register),
    /// Starts a loop. The register counts its rounds, and the next holds where its last optional round started.
    Reset(Register),
    /// Goes to `body` if a round is required, to `exit` if none is allowed, and otherwise on.
    Round {
        register: Register,
        count: Count,
        body: Address,
        exit: Address,
    },
    /// Matches what follows up to its own `Accept`, and goes on at the address.
    Atomic(Address),
    /// Likewise, but stays in place.
    Look(Look, Address),
    Reference(usize, Folding),
    /// Goes to the address unless the group took part.
    Unless(usize, Address),
    Accept,
}

pub(super) struct Program {
    pub instructions: Vec<Instruction>,
    pub classes: Vec<Class>,
    /// The first hold each group's start and end.
    pub registers: usize,
    pub visits: usize,
    may_visit: bool,
}

pub(super) fn compile(tree: &Tree) -> Program {
    let mut program = Program {
        instructions: Vec::new(),
        classes: tree.classes.clone(),
        registers: 2 * tree.names.len(),
        visits: 0,
        may_visit: !tree.reads_groups,
    };
    program.part(&tree.root);
    program.push(Instruction::Accept);
    program
}

impl Program {
    /// The steps that it took to build.
    pub fn size(&self) -> u64 {
        20 * self.instructions.len() as u64 + CLASS_STEPS * self.classes.len() as u64
    }

    fn next(&self) -> Address {
        self.instructions.len()
    }

    fn push(&mut self, instruction: Instruction) {
        self.instructions.push(instruction);
    }

    /// Keeps a place for an instruction whose target is not known yet.
    fn reserve(&mut self) -> Address {
        self.push(Instruction::Accept);
        self.next() - 1
    }

    fn visit(&mut self) -> Visit {
        self.may_visit.then(|| {
            self.visits += 1;
            self.visits - 1
        })
    }

    /// Makes a reserved place choose between what follows it and what is compiled next.
    fn fork(&mut self, at: Address, preference: Preference, visit: Visit) {
        self.instructions[at] = match preference {
            Preference::Most => Instruction::Fork(at + 1, self.next(), visit),
            Preference::Fewest => Instruction::Fork(self.next(), at + 1, visit),
        };
    }

    fn without_visits(&mut self, part: &Part) {
        let outer = std::mem::replace(&mut self.may_visit, false);
        self.part(part);
        self.may_visit = outer;
    }

    fn part(&mut self, part: &Part) {
        match part {
            Part::One(single) => self.push(Instruction::One(*single)),
            Part::Anchor(anchor) => self.push(Instruction::Anchor(*anchor)),
            Part::Reference(group, folding) => self.push(Instruction::Reference(*group, *folding)),
            Part::Sequence(parts) => parts.iter().for_each(|part| self.part(part)),
            Part::Choice(parts) => self.choice(parts),
            Part::Repeat(part, count, preference) => self.repeat(part, *count, *preference),
            Part::Group(number, part) => {
                self.push(Instruction::Save(2 * number));
                self.part(part);
                self.push(Instruction::Save(2 * number + 1));
            }
            Part::Atomic(part) => self.apart(part, Instruction::Atomic),
            Part::Look(look, part) => self.apart(part, |end| Instruction::Look(*look, end)),
            Part::Condition(group, branches) => {
                let test = self.reserve();
                self.part(&branches[0]);
                let jump = self.reserve();
                self.instructions[test] = Instruction::Unless(*group, self.next());
                self.part(&branches[1]);
                self.instructions[jump] = Instruction::Jump(self.next());
            }
        }
    }

    fn apart(&mut self, part: &Part, head: impl Fn(Address) -> Instruction) {
        let at = self.reserve();
        self.without_visits(part);
        self.push(Instruction::Accept);
        self.instructions[at] = head(self.next());
    }

    fn choice(&mut self, parts: &[Part]) {
        let Some((last, others)) = parts.split_last() else { return };
        // The later forks are reached only through the first.
        let mut visit = self.visit();
        let mut jumps = Vec::new();
        for part in others {
            let fork = self.reserve();
            self.part(part);
            jumps.push(self.reserve());
            self.fork(fork, Preference::Most, visit.take());
        }
        self.part(last);
        for jump in jumps {
            self.instructions[jump] = Instruction::Jump(self.next());
        }
    }

    fn repeat(&mut self, part: &Part, count: Count, preference: Preference) {
        let is_unbounded = count.most == Count::UNBOUNDED;
        if let (Part::One(single), Preference::Most) = (part, preference) {
            let visit = if is_unbounded { self.visit() } else { None };
            return self.push(Instruction::Run(*single, count, visit));
        }
        let may_be_empty = part.width(&[]).least == 0;
        let is_small = || self.next().saturating_add(length(part).saturating_mul(copies(count))) < WRITTEN_OUT;
        if count.most <= 1 || !may_be_empty && (copies(count) == 1 || is_small()) {
            self.written_out(part, count, preference);
        } else {
            self.counted(part, count, preference);
        }
    }

    fn written_out(&mut self, part: &Part, count: Count, preference: Preference) {
        for _ in 0..count.least {
            self.part(part);
        }
        let mut forks = Vec::new();
        for _ in count.least..copies(count) {
            forks.push(self.reserve());
            self.part(part);
        }
        if count.most == Count::UNBOUNDED {
            self.push(Instruction::Jump(forks[0]));
        }
        for fork in forks {
            let visit = self.visit();
            self.fork(fork, preference, visit);
        }
    }

    fn counted(&mut self, part: &Part, count: Count, preference: Preference) {
        let register = self.registers;
        self.registers += 2;
        self.push(Instruction::Reset(register));
        let (head, fork) = (self.reserve(), self.reserve());
        self.push(Instruction::Save(register + 1));
        let body = self.next();
        self.without_visits(part);
        self.push(Instruction::Jump(head));
        self.instructions[head] = Instruction::Round { register, count, body, exit: self.next() };
        let visit = if count.most == Count::UNBOUNDED { self.visit() } else { None };
        self.fork(fork, preference, visit);
    }
}

/// How often a part stands in a repetition that is written out.
fn copies(count: Count) -> usize {
    if count.most == Count::UNBOUNDED { count.least + 1 } else { count.most }
}

/// At most how many instructions a part has with all of it written out.
fn length(part: &Part) -> usize {
    let sum = |parts: &[Part]| parts.iter().map(length).fold(2 * parts.len(), usize::saturating_add);
    match part {
        Part::One(_) | Part::Anchor(_) | Part::Reference(..) => 1,
        Part::Sequence(parts) | Part::Choice(parts) => sum(parts).max(1),
        Part::Condition(_, parts) => sum(&parts[..]),
        Part::Group(_, part) | Part::Atomic(part) | Part::Look(_, part) => length(part).saturating_add(2),
        Part::Repeat(part, _, Preference::Most) if matches!(**part, Part::One(_)) => 1,
        Part::Repeat(part, count, _) => length(part).saturating_add(5).saturating_mul(copies(*count).max(1)),
    }
}
