//! Sorted sequences.

use std::cmp::Ordering;
use std::rc::Rc;

use crate::yaql::machine::{Machine, Run};
use crate::yaql::object::{Memo, Object, Stream};
use crate::yaql::operators;
use crate::yaql::scope::Lambda;
use crate::yaql::syntax::Operator;

#[derive(Clone)]
pub struct Criterion {
    pub selector: Lambda,
    pub descending: bool,
}

/// A sequence that is sorted when it is first read, and can be read again.
pub struct Ordered {
    unsorted: Rc<Memo>,
    criteria: Rc<[Criterion]>,
    sorted: Rc<Memo>,
}

impl Ordered {
    pub fn new(machine: &mut Machine, unsorted: Rc<Memo>, criteria: Vec<Criterion>) -> Run<Self> {
        machine.spend(16 + 2 * criteria.len())?;
        let criteria = Rc::<[_]>::from(criteria);
        let (items, order) = (unsorted.replay(), criteria.clone());
        let sorted = Stream::deferred(move |machine| {
            let items = items.collect(machine)?;
            Sorter { keys: vec![Vec::new(); items.len()], items, criteria: &order }.sorted(machine).map(Stream::of)
        });
        Ok(Self { unsorted, criteria, sorted: Rc::new(Memo::new(sorted)) })
    }

    pub fn then(&self, machine: &mut Machine, criterion: Criterion) -> Run<Self> {
        Self::new(machine, self.unsorted.clone(), [&self.criteria[..], &[criterion]].concat())
    }

    pub fn sorted(&self) -> &Rc<Memo> {
        &self.sorted
    }

    pub fn unsorted(&self) -> &Memo {
        &self.unsorted
    }
}

/// A stable merge sort. The standard library's cannot stop at an error, and may panic on sets, whose order is partial.
struct Sorter<'a> {
    items: Vec<Object>,
    criteria: &'a [Criterion],
    /// Each item's keys, as far as a comparison has needed them: one that is never needed cannot fail.
    keys: Vec<Vec<Object>>,
}

impl Sorter<'_> {
    fn sorted(mut self, machine: &mut Machine) -> Run<Vec<Object>> {
        let mut order = Vec::from_iter(0..self.items.len());
        self.sort(machine, &mut order)?;
        Ok(order.into_iter().map(|index| self.items[index].clone()).collect())
    }

    fn sort(&mut self, machine: &mut Machine, order: &mut [usize]) -> Run<()> {
        if order.len() < 2 {
            return Ok(());
        }
        let (front, back) = order.split_at_mut(order.len() / 2);
        self.sort(machine, front)?;
        self.sort(machine, back)?;
        let (mut front, mut back, mut merged) = (&*front, &*back, Vec::new());
        while let (Some(&a), Some(&b)) = (front.first(), back.first()) {
            let side = if self.compare(machine, b, a)?.is_lt() { &mut back } else { &mut front };
            merged.extend(side.split_off_first());
        }
        merged.extend(front.iter().chain(back));
        order.copy_from_slice(&merged);
        Ok(())
    }

    fn compare(&mut self, machine: &mut Machine, a: usize, b: usize) -> Run<Ordering> {
        for (rank, criterion) in self.criteria.iter().enumerate() {
            machine.spend(1)?;
            for index in [a, b] {
                if self.keys[index].len() == rank {
                    self.keys[index].push(criterion.selector.call(machine, [&self.items[index]])?);
                }
            }
            let order = operators::order(machine, Operator::Less, &self.keys[a][rank], &self.keys[b][rank])?;
            if let Some(order) = order.filter(|order| order.is_ne()) {
                return Ok(if criterion.descending { order.reverse() } else { order });
            }
        }
        Ok(Ordering::Equal)
    }
}
