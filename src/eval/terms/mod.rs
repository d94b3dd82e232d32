//! Names each unknown by what it is computed from, so that the unknowns of two programs can be compared.
//!
//! Two unknowns with one digest come out equal, as long as the inputs and facts under them do. The evaluator tells this
//! table what each computation takes in, and the table names the unknowns that the computation has made. It evaluates
//! nothing itself.

mod text;

use std::hash::{BuildHasher, Hash, RandomState};
use std::num::NonZeroU16;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::base::limits::Limits;
use crate::base::source::Span;
use crate::base::value::{CasesId, Fact, Kind, Unknown, Value, Wait, WaitId};
use crate::base::work;
use crate::ir::{Call, Op, Unit};

/// Whatever changes an unknown clears its cases. So one that still has these is its term, and not a part of that.
const INTACT: Option<CasesId> = Some(CasesId(NonZeroU16::MIN));

/// A smaller list or map is walked again rather than remembered.
const REMEMBERED_SIZE: u64 = 512;
/// So many are left by [`Terms::trim`].
const MOST_KEPT: usize = 1024;

/// Shared by all tables, and not foreseeable by the author of a template.
static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::new);

pub enum Term {
    /// An input, or a fact.
    Leaf(Wait),
    /// Known text and unknowns, one after the other.
    Text(Vec<Value>),
    /// What a call, or else a conversion or an undecided entry, makes of a list of values.
    Derived { op: Option<Op>, from: Value },
}

#[derive(Default)]
pub struct Terms {
    /// Each with its digest. An unknown's `waits` is an index into these.
    all: Vec<(Term, u64)>,
    by_digest: FxHashMap<u64, WaitId>,
    /// By the address of a list or map. Holding the value keeps that address from being used again.
    digests: FxHashMap<usize, (Value, u64)>,
    named: FxHashMap<usize, Value>,
    running: Vec<Intake>,
    /// The digest of the program, once it is needed.
    whole: Option<u64>,
    /// The literals that were met and that the IR leaves out, as they are secret.
    pub withheld: Vec<Span>,
    /// The work that went into digests. Whoever pays for it takes it out.
    pub digested: u64,
}

/// What one computation has taken in.
#[derive(Default)]
struct Intake {
    /// Its arguments, items or branches.
    operands: Vec<Value>,
    /// What it has looked up.
    reads: Vec<Value>,
    awaited: Vec<Fact>,
}

impl Terms {
    /// Nothing unless the value is itself a named unknown.
    pub fn term(&self, value: &Value) -> Option<&Term> {
        self.entry(value).map(|(term, _)| term)
    }

    fn entry(&self, value: &Value) -> Option<&(Term, u64)> {
        match value {
            Value::Unknown(Unknown { waits: Some(id), cases: INTACT, .. }) => self.all.get(id.0 as usize),
            _ => None,
        }
    }

    /// The inputs and facts that both tables have met.
    pub fn leaves_shared_with(&self, other: &Self) -> impl Iterator<Item = &Wait> {
        let shared = self.all.iter().filter(|(_, digest)| other.by_digest.contains_key(digest));
        shared.filter_map(|(term, _)| if let Term::Leaf(wait) = term { Some(wait) } else { None })
    }

    /// The order of a map's keys does not count.
    pub fn digest(&mut self, value: &Value) -> u64 {
        let address = value.address().filter(|_| value.size() >= REMEMBERED_SIZE);
        if let Some((_, digest)) = address.and_then(|address| self.digests.get(&address)) {
            return *digest;
        }
        self.digested += if value.depth() == 0 { work::STEP + value.size() } else { 0 };
        let digest = match value {
            Value::List(items) => items.iter().fold(hash("list"), |sum, item| hash((sum, self.digest(item)))),
            Value::Map(map) => map
                .iter()
                .fold(hash("map"), |sum, (key, part)| sum.wrapping_add(hash((self.digest(key), self.digest(part))))),
            Value::Unknown(_) => self.entry(value).map_or_else(|| hash("unnamed"), |(_, digest)| *digest),
            Value::Quantity(quantity) => hash((Kind::Scalar, quantity.to_string())),
            _ => hash((value.as_text().map_or(value.kind(), |_| Kind::String), value)),
        };
        self.digests.extend(address.map(|address| (address, (value.clone(), digest))));
        digest
    }

    /// Lets go of the values whose digests are remembered, if those are many.
    pub fn trim(&mut self) {
        if self.digests.len() > MOST_KEPT {
            self.digests.clear();
        }
    }

    /// Makes `unknown` stand for an input or a fact.
    pub fn leaf(&mut self, unknown: &Value, wait: Wait) -> Value {
        self.intern(unknown, hash(("leaf", &wait)), || Term::Leaf(wait))
    }

    fn intern(&mut self, unknown: &Value, digest: u64, term: impl FnOnce() -> Term) -> Value {
        let id = *self.by_digest.entry(digest).or_insert_with(|| {
            self.all.push((term(), digest));
            WaitId(self.all.len() as u32 - 1)
        });
        intact(unknown, id)
    }

    /// Starts a computation, inside the one that is running.
    pub fn begin(&mut self) {
        self.running.push(Intake::default());
    }

    pub fn note_operand(&mut self, value: &Value) {
        self.running.last_mut().into_iter().for_each(|intake| intake.operands.push(value.clone()));
    }

    pub fn note_read(&mut self, value: &Value) {
        self.running.last_mut().into_iter().for_each(|intake| intake.reads.push(value.clone()));
    }

    /// Notes a read of what may lie anywhere in the `program`, so that it is alike only if all of that is.
    pub fn note_whole(&mut self, program: &Unit) {
        if !self.running.is_empty() {
            let digest = *self.whole.get_or_insert_with(|| hash(serde_json::to_vec(program).ok()));
            self.note_read(&digest.cast_signed().into());
        }
    }

    pub fn note_awaited(&mut self, fact: &Fact) {
        self.running.last_mut().into_iter().for_each(|intake| intake.awaited.push(fact.clone()));
    }

    /// Ends the innermost computation, and names the unknowns that it has made.
    pub fn end(&mut self, value: Value, call: Option<&Call>, limits: &Limits) -> Value {
        let Intake { mut operands, reads, awaited } = self.running.pop().unwrap_or_default();
        let op = call.map(|call| &call.op);
        self.withheld.extend(call.filter(|call| call.op == Op::Withheld).map(|call| call.at));
        match (op, &awaited[..]) {
            _ if self.is_named(&value) => return value,
            (None, [fact]) if value.is_opaque() => return self.leaf(&value, Wait::Fact(fact.clone())),
            (Some(op), _) => {
                if let Some(text) = text::made_by(self, op, &operands, &value, limits) {
                    return text;
                }
            }
            _ => {}
        }
        // HOT's `not` has no operand: it reads its condition, as `and` and `or` do.
        let is_pure = op.is_some_and(|op| op.pure().is_some()) && !operands.is_empty();
        let steps = Value::list(operands.iter().skip(1).cloned());
        if let Some(name) = awaited.last().and_then(|fact| fact.path.last()) {
            // The facts say whose they are, in whichever words the call has named them.
            let head = operands.iter().position(|operand| operand.as_text() == Some(name));
            operands.drain(..head.map_or(0, |position| position + 1));
            operands.extend(awaited.into_iter().map(|fact| self.leaf(&Value::UNKNOWN, Wait::Fact(fact))));
        } else if !is_pure {
            operands.extend(reads);
        }
        let steps = (op.is_some() && !is_pure).then_some(steps);
        let from = Value::from(operands);
        let spelling = op.map(|op| if is_pure { op.spelling() } else { (op.name(), "") });
        let place =
            hash((spelling, call.map(|call| call.args.len()).filter(|_| op == Some(&Op::If)), self.digest(&from)));
        self.name(&value, place, &Making { op, from, steps })
    }

    fn is_named(&mut self, value: &Value) -> bool {
        let Some(address) = value.address() else {
            return !matches!(value, Value::Unknown(_)) || self.entry(value).is_some();
        };
        if value.is_known() || self.named.contains_key(&address) {
            return true;
        }
        let is_named = value.parts().all(|part| self.is_named(part));
        if is_named && value.size() >= REMEMBERED_SIZE {
            self.named.insert(address, value.clone());
        }
        is_named
    }

    /// `place` is the digest of the computation, and of the way to `value` in its result.
    fn name(&mut self, value: &Value, place: u64, making: &Making<'_>) -> Value {
        let op = making.op.cloned();
        match (value, &making.steps) {
            _ if self.is_named(value) => value.clone(),
            (Value::Unknown(Unknown { waits: Some(whole), .. }), Some(steps)) => {
                let from = Value::list([intact(&Value::UNKNOWN, *whole), steps.clone()]);
                let digest = hash(("part", self.digest(&from)));
                self.intern(value, digest, || Term::Derived { op, from })
            }
            (Value::Unknown(_), _) => self.intern(value, place, || Term::Derived { op, from: making.from.clone() }),
            (Value::Map(map), _) => Value::map(Vec::from_iter(map.iter().map(|(key, part)| {
                let place = hash((place, self.digest(key)));
                (key.clone(), self.name(part, place, making))
            }))),
            _ => Value::list(
                value.parts().enumerate().map(|(index, item)| self.name(item, hash((place, index)), making)),
            ),
        }
    }
}

/// The computation that has made the unknowns at hand.
struct Making<'c> {
    op: Option<&'c Op>,
    from: Value,
    /// Of a lookup: those by which it may have gone into an unknown.
    steps: Option<Value>,
}

fn intact(unknown: &Value, id: WaitId) -> Value {
    match unknown {
        Value::Unknown(unknown) => Value::Unknown(Unknown { waits: Some(id), cases: INTACT, ..*unknown }),
        _ => unknown.clone(),
    }
}

fn hash(thing: impl Hash) -> u64 {
    HASHER.hash_one(thing)
}
