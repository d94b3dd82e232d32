//! What becomes of each node's facts, and so of the unknowns that are computed from them.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::address::Address;
use crate::base::value::{Fact, Text, Value, Wait};
use crate::eval::terms::{Term, Terms};
use crate::functions::HeatFn;
use crate::ir::Op;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Odds {
    #[default]
    No,
    Maybe,
    Sure,
}

/// Whether something differs, and which node's change has to do with that.
#[derive(Clone, Default)]
pub struct Verdict {
    pub odds: Odds,
    pub follows: Option<Address>,
}

impl Verdict {
    pub fn of(odds: Odds) -> Self {
        Self { odds, follows: None }
    }

    /// For a whole that differs if either part does.
    pub fn or(self, other: Self) -> Self {
        let (first, second) = if other.odds > self.odds { (other, self) } else { (self, other) };
        Self { follows: first.follows.or(second.follows), ..first }
    }

    fn at_most(self, odds: Odds) -> Self {
        Self { odds: self.odds.min(odds), ..self }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Fate {
    /// Whether the node that is there afterwards is another one.
    pub renewed: Odds,
    /// Whether any of its attributes may change all the same.
    pub is_altered: bool,
}

/// The nodes are decided in their order. Only in a cycle is one asked for before that: it is then taken to fare as in
/// the pass before, and if that turns out wrong there is one more.
#[derive(Default)]
pub struct Fates {
    decided: FxHashMap<Address, Fate>,
    earlier: FxHashMap<Address, Fate>,
    guessed: FxHashSet<Address>,
    /// Whether a node that is not decided yet is taken to change, so that no further pass is needed.
    fears_the_worst: bool,
    /// The single attributes and outputs that may be set anew. These carry over from pass to pass.
    touched: FxHashSet<(Address, Text)>,
    has_touched_late: bool,
    /// The node that is being decided. What it reads of itself is no reason to change it.
    pub current: Option<Address>,
    /// By the term or the list or map, which is held so that its address is not used again.
    drifts: FxHashMap<Key, (Value, Verdict)>,
    /// Those that hold only until the next node is decided.
    passing_drifts: FxHashMap<Key, (Value, Verdict)>,
    has_read_undecided: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    Term(u32),
    Collection(usize),
}

impl Fates {
    pub fn decide(&mut self, node: Address, fate: Fate) {
        self.decided.insert(node, fate);
        self.passing_drifts = FxHashMap::default();
        self.current = None;
    }

    pub fn decided(&self, node: &Address) -> Option<Fate> {
        self.decided.get(node).copied()
    }

    pub fn of(&mut self, node: &Address) -> Fate {
        if let Some(fate) = self.decided(node) {
            return fate;
        }
        self.has_read_undecided = true;
        if self.current.as_ref() == Some(node) {
            return Fate::default();
        }
        if self.fears_the_worst {
            return Fate { renewed: Odds::Maybe, is_altered: true };
        }
        self.guessed.insert(node.clone());
        self.earlier.get(node).copied().unwrap_or_default()
    }

    /// Notes that one attribute of a node, or one output of its operations, may be set anew.
    pub fn touch(&mut self, node: &Address, name: &Text) {
        let is_late = self.decided.contains_key(node) || self.guessed.contains(node);
        self.has_touched_late |= self.touched.insert((node.clone(), name.clone())) && is_late;
    }

    pub fn is_touched(&self, node: &Address, name: &Text) -> bool {
        !self.touched.is_empty() && self.touched.contains(&(node.clone(), name.clone()))
    }

    /// Whether every guess has come true.
    pub fn are_settled(&self) -> bool {
        let holds =
            |node| self.earlier.get(node).copied().unwrap_or_default() == self.decided(node).unwrap_or_default();
        !self.has_touched_late && self.guessed.iter().all(holds)
    }

    pub fn for_next_pass(self, fears_the_worst: bool) -> Self {
        Self { earlier: self.decided, touched: self.touched, fears_the_worst, ..Self::default() }
    }

    /// Whether a value of NEW comes out otherwise after the change than the same would have before.
    pub fn drift(&mut self, terms: &Terms, value: &Value) -> Verdict {
        let term = terms.term(value);
        let key = match (value.address(), value.waits()) {
            // A fault in an undecided branch rests on no node.
            _ if value.is_known() || matches!(value, Value::Invalid) => return Verdict::default(),
            (Some(address), _) => Key::Collection(address),
            (None, Some(id)) if term.is_some() => Key::Term(id.0),
            _ => return Verdict::of(Odds::Maybe),
        };
        if let Some(Term::Leaf(wait)) = term {
            return self.drift_of(wait);
        }
        if let Some((_, verdict)) = self.drifts.get(&key) {
            return verdict.clone();
        }
        if let Some((_, verdict)) = self.passing_drifts.get(&key) {
            self.has_read_undecided = true;
            return verdict.clone();
        }
        let outer = std::mem::take(&mut self.has_read_undecided);
        // A chain of references may be of any length.
        let verdict = stacker::maybe_grow(64 << 10, 1 << 20, || match term {
            Some(Term::Text(pieces)) => self.drift_of_all(terms, pieces),
            Some(Term::Derived { op: Some(op), from }) if shows_its_arguments(op) => self.drift(terms, from),
            Some(Term::Derived { from, .. }) => self.drift(terms, from).at_most(Odds::Maybe),
            _ => self.drift_of_all(terms, value.parts()),
        });
        let drifts = if self.has_read_undecided { &mut self.passing_drifts } else { &mut self.drifts };
        drifts.insert(key, (value.clone(), verdict.clone()));
        self.has_read_undecided |= outer;
        verdict
    }

    fn drift_of_all<'v>(&mut self, terms: &Terms, parts: impl IntoIterator<Item = &'v Value>) -> Verdict {
        parts.into_iter().fold(Verdict::default(), |sum, part| sum.or(self.drift(terms, part)))
    }

    fn drift_of(&mut self, wait: &Wait) -> Verdict {
        let (node, odds) = match wait {
            Wait::Fact(fact) => {
                let (node, path) = holder(fact);
                let fate = self.of(&node);
                let is_own = self.current.as_ref() == Some(&node);
                let is_touched = !is_own && path.iter().any(|name| self.is_touched(&node, name));
                let odds = match fate.renewed {
                    odds if is_id(fact) => odds,
                    Odds::No if !fate.is_altered && !is_touched => Odds::No,
                    _ => Odds::Maybe,
                };
                (node, odds)
            }
            // A nested stack that is replaced has another name and id.
            Wait::Input { unit, name } if name.starts_with("OS::stack_") && !unit.steps().is_empty() => {
                (unit.clone(), self.of(unit).renewed)
            }
            _ => return Verdict::default(),
        };
        Verdict { odds, follows: (odds != Odds::No).then_some(node) }
    }
}

pub fn is_id(fact: &Fact) -> bool {
    fact.path == ["id"]
}

/// The node or the instance that a fact is about, and the fact's path in that.
pub fn holder(fact: &Fact) -> (Address, &[Text]) {
    let mut steps = fact.node.steps().to_vec();
    match (&fact.path[..], steps.last_mut()) {
        ([section, index, rest @ ..], Some(last)) if section == "instances" => {
            last.index = index.parse().ok();
            (steps.into_iter().collect(), rest)
        }
        (path, _) => (fact.node.clone(), path),
    }
}

/// Whether a function's result differs whenever a new id stands in its arguments.
fn shows_its_arguments(op: &Op) -> bool {
    matches!(op, Op::Heat(HeatFn::Digest | HeatFn::MakeUrl | HeatFn::ListConcat | HeatFn::ListConcatUnique))
}
