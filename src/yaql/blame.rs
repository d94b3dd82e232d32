//! For a view: lets each unknown result wait only for what the operands of its own operation wait for.
//!
//! A result that this leaves without a label is taken by the caller to wait for all of the data.

use super::machine::{Machine, Run};
use super::object::{Known, Object};
use crate::base::value::{WaitId, Waits};

pub struct Blame<'a> {
    waits: &'a mut Waits,
    /// What the operations that are running have computed so far, as far as it is not wholly known.
    operands: Vec<Object>,
}

impl<'a> Blame<'a> {
    pub fn new(waits: &'a mut Waits) -> Self {
        Self { waits, operands: Vec::new() }
    }
}

impl Machine<'_> {
    /// Marks where the operands of an operation start.
    pub fn begin(&self) -> usize {
        self.blame.as_ref().map_or(0, |blame| blame.operands.len())
    }

    /// Counts `object` as an operand, though no expression has given it.
    pub fn involve(&mut self, object: &Object) {
        if let Some(blame) = self.blame.as_mut().filter(|_| !object.is_wholly_known()) {
            blame.operands.push(object.clone());
        }
    }

    /// Settles the result of an operation, which then takes the place of its operands.
    #[inline]
    pub fn conclude(&mut self, start: usize, result: Run<Object>) -> Run<Object> {
        if self.blame.is_none() && result.is_ok() { result } else { self.settle_and_label(start, result) }
    }

    fn settle_and_label(&mut self, start: usize, result: Run<Object>) -> Run<Object> {
        let mut result = self.settle(result)?;
        let Some(Blame { waits, operands }) = &mut self.blame else { return Ok(result) };
        result.label(|| within(waits, operands.iter().skip(start).cloned()));
        // A lazy sequence does not show what it holds, so its sources stand in for it.
        if !result.is_lazy().unwrap_or(false) {
            operands.truncate(start);
        }
        self.involve(&result);
        Ok(result)
    }
}

fn within(waits: &mut Waits, objects: impl Iterator<Item = Object>) -> Option<WaitId> {
    let ids: Vec<_> = objects.filter(|it| !it.is_wholly_known()).filter_map(|it| of(waits, &it)).collect();
    waits.union(ids)
}

fn of(waits: &mut Waits, object: &Object) -> Option<WaitId> {
    match (object.shared(), object.look()) {
        (Some(value), _) => waits.of(&value),
        (_, Ok(Known::List(list))) => within(waits, list.iter()),
        (_, Ok(Known::Dict(dict))) => within(waits, dict.iter().map(|(_, value)| value)),
        (_, Ok(Known::View(_, dict))) => within(waits, dict.iter().map(|(_, value)| value)),
        _ => object.waits(),
    }
}
