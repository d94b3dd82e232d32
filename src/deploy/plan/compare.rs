//! Tells whether a value of OLD and one of NEW differ, though parts of both may be unknown.
//!
//! It says "no" only for what is computed alike from what stays, and "sure" only if no unknown can make the two equal.

use super::Planner;
use super::fates::{Odds, Verdict, is_id};
use super::model::{Action, Reason};
use super::shown::{Seen, Shown};
use crate::base::address::Address;
use crate::base::source::Span;
use crate::base::value::{Value, Wait, python};
use crate::base::work;
use crate::eval::engine::Evaluator;
use crate::eval::terms::{Term, Terms};

/// A value that differs in more places than this is shown as a whole.
const MOST_PARTS: usize = 20;

impl Planner<'_, '_, '_, '_, '_> {
    /// Nothing stands for what is unset.
    pub fn verdict(&mut self, old: Option<&Value>, new: Option<&Value>) -> Verdict {
        let (old, new) = match (old, new) {
            _ if !self.spend(work::PART) => return Verdict::default(),
            (None, None) => return Verdict::default(),
            (Some(old), None) => return Verdict::of(odds_of_being_set(self.old.terms.as_ref(), old)),
            (None, Some(new)) => {
                return Verdict { odds: odds_of_being_set(self.new.terms.as_ref(), new), ..self.drift(new) };
            }
            (Some(old), Some(new)) => (old, new),
        };
        if (!old.is_known() || old.depth() > 0) && self.are_alike(old, new) {
            return self.drift(new);
        }
        let mut sum = Verdict::default();
        match (old, new) {
            (Value::List(old), Value::List(new)) if old.len() == new.len() => {
                old.iter().zip(new.iter()).fold(sum, |sum, (old, new)| sum.or(self.verdict(Some(old), Some(new))))
            }
            (Value::Map(old), Value::Map(new)) => {
                for key in new.keys().chain(old.keys().filter(|key| !new.contains_key(*key))) {
                    sum = sum.or(self.verdict(old.get(key), new.get(key)));
                }
                sum
            }
            _ if old.is_opaque() || new.is_opaque() => self.verdict_on_unlike(old, new),
            _ if old == new || (self.is_hot || old.kind() == new.kind()) && python::equal(old, new) => sum,
            _ => Verdict { odds: Odds::Sure, ..self.drift(new) },
        }
    }

    /// One reason for each part that differs.
    pub fn differences(&mut self, steps: &[&str], old: Option<Seen>, new: Option<Seen>, effect: Action) -> Vec<Reason> {
        let mut found = Vec::new();
        self.descend(Reason::new(steps, effect), old, new, &mut found);
        found
    }

    fn descend(&mut self, mut reason: Reason, old: Option<Seen>, new: Option<Seen>, found: &mut Vec<Reason>) {
        let verdict = self.verdict(old.as_ref().map(|it| &it.value), new.as_ref().map(|it| &it.value));
        if verdict.odds == Odds::No {
            return;
        }
        if let (Some(old), Some(new)) = (&old, &new)
            && let Some(steps) = common_steps(old, new)
        {
            let start = found.len();
            for step in steps {
                let (old, new) = (old.part(&step), new.part(&step));
                reason.steps.push(step);
                self.descend(reason.clone(), old, new, found);
                reason.steps.pop();
                if found.len() - start > MOST_PARTS {
                    break;
                }
            }
            if found.len() - start <= MOST_PARTS {
                return;
            }
            found.truncate(start);
        }
        let (before, after) = (old.and_then(|old| shown(self.old, &old)), new.and_then(|new| shown(self.new, &new)));
        found.push(Reason { before, after, certain: verdict.odds == Odds::Sure, follows: verdict.follows, ..reason });
    }

    fn are_alike(&mut self, old: &Value, new: &Value) -> bool {
        digest(self.old, old).zip(digest(self.new, new)).is_some_and(|(old, new)| old == new)
    }

    fn drift(&mut self, new: &Value) -> Verdict {
        self.new.terms.as_ref().map(|terms| self.fates.drift(terms, new)).unwrap_or_default()
    }

    /// For two values that are not computed alike, of which one at least is unknown.
    fn verdict_on_unlike(&mut self, old: &Value, new: &Value) -> Verdict {
        let drift = self.drift(new);
        let texts = atoms(self.old, old).zip(atoms(self.new, new));
        let odds = match texts {
            _ if drift.odds == Odds::Sure => Odds::Sure,
            Some((old, new)) => self.odds_for_texts(&old, &new),
            None => Odds::Maybe,
        };
        Verdict { odds, ..drift }
    }

    /// Leaves out what both start and end with, and looks at the ends of the rest.
    fn odds_for_texts(&mut self, mut old: &[Atom], mut new: &[Atom]) -> Odds {
        while let ([first, old_rest @ ..], [second, new_rest @ ..]) = (old, new)
            && self.stays(first, second)
        {
            (old, new) = (old_rest, new_rest);
        }
        while let ([old_rest @ .., first], [new_rest @ .., second]) = (old, new)
            && self.stays(first, second)
        {
            (old, new) = (old_rest, new_rest);
        }
        let is_sure = match (old, new) {
            ([], []) => return Odds::No,
            ([], rest) | (rest, []) => rest.iter().any(|atom| matches!(atom, Atom::Byte(_))),
            _ => [(&old[0], &new[0]), (&old[old.len() - 1], &new[new.len() - 1])].iter().any(|(a, b)| self.clash(a, b)),
        };
        if is_sure { Odds::Sure } else { Odds::Maybe }
    }

    fn stays(&mut self, old: &Atom, new: &Atom) -> bool {
        match (old, new) {
            (Atom::Byte(old), Atom::Byte(new)) => old == new,
            (Atom::Unknown(old), Atom::Unknown(new)) => self.are_alike(old, new) && self.drift(new).odds == Odds::No,
            _ => false,
        }
    }

    /// Whether two texts differ that start or end with these. Known text may spell the id of a node that stays.
    fn clash(&self, old: &Atom, new: &Atom) -> bool {
        match (old.node(self.old.terms.as_ref()), new.node(self.new.terms.as_ref()), old, new) {
            (_, _, Atom::Byte(old), Atom::Byte(new)) => old != new,
            (Some(old), Some(new), ..) => old != new,
            (Some(old), None, _, Atom::Byte(_)) => self.fates.decided(old).is_some_and(|it| it.renewed == Odds::Sure),
            _ => false,
        }
    }
}

fn digest(ev: &mut Evaluator, value: &Value) -> Option<u64> {
    let terms = ev.terms.as_mut()?;
    let digest = terms.digest(value);
    ev.budget.owe(std::mem::take(&mut terms.digested));
    Some(digest)
}

/// Nothing past a limit. What is not known is built anew, however much of it is shared.
fn shown(ev: &mut Evaluator, seen: &Seen) -> Option<Shown> {
    let built = if seen.value.is_known() { 0 } else { seen.value.size() };
    ev.spend(built.saturating_mul(work::DEEP_COPY), Span::default()).then(|| seen.show(ev.terms.as_ref()))
}

enum Atom {
    Byte(u8),
    Unknown(Box<Value>),
}

impl Atom {
    /// The node whose id it is.
    fn node<'t>(&self, terms: Option<&'t Terms>) -> Option<&'t Address> {
        let Self::Unknown(value) = self else { return None };
        match terms?.term(value)? {
            Term::Leaf(Wait::Fact(fact)) if is_id(fact) => Some(&fact.node),
            _ => None,
        }
    }
}

/// Nothing for a value that is known to be no text, and past a limit.
fn atoms(ev: &mut Evaluator, value: &Value) -> Option<Vec<Atom>> {
    let pieces = match ev.terms.as_ref().and_then(|terms| terms.term(value)) {
        Some(Term::Text(pieces)) => pieces.clone(),
        _ => vec![value.clone()],
    };
    let mut atoms = Vec::new();
    for piece in pieces {
        let length = piece.as_str().map_or(0, str::len) as u64;
        ev.spend(work::PART + work::DEEP_COPY * length, Span::default()).then_some(())?;
        match piece {
            Value::Unknown(_) => atoms.push(Atom::Unknown(Box::new(piece))),
            _ => atoms.extend(piece.as_str()?.bytes().map(Atom::Byte)),
        }
    }
    Some(atoms)
}

/// An unknown may turn out to be unset, unless it is a text or an id.
fn odds_of_being_set(terms: Option<&Terms>, value: &Value) -> Odds {
    match terms.and_then(|terms| terms.term(value)) {
        Some(Term::Text(_)) => Odds::Sure,
        Some(Term::Leaf(Wait::Fact(fact))) if is_id(fact) => Odds::Sure,
        _ if value.is_opaque() => Odds::Maybe,
        _ => Odds::Sure,
    }
}

/// The keys or indexes by which two values pair part by part, if they do and naming these tells no secret.
fn common_steps(old: &Seen, new: &Seen) -> Option<Vec<Value>> {
    match (&old.value, &new.value) {
        _ if !old.has_public_shape() || !new.has_public_shape() => None,
        (Value::List(old), Value::List(new)) if old.len() == new.len() => {
            Some((0..old.len() as i64).map(Value::Int).collect())
        }
        (Value::Map(old), Value::Map(new)) => {
            Some(new.keys().chain(old.keys().filter(|key| !new.contains_key(*key))).cloned().collect())
        }
        _ => None,
    }
}
