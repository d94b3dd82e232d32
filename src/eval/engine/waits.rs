//! The mode in which evaluation gives a view: each value as far as it is known, and what each unknown waits for.
//!
//! An unknown that is only moved keeps its label. A new one is labelled by the innermost computation around it, with
//! all that this has read and found unknown. Outside this mode, each hook here costs one test.

use super::scope::InstanceId;
use super::{Evaluator, deferred, slot};
use crate::base::value::{Fact, Text, Value, Wait, Waits};
use crate::ir::{Call, Input, Op};

#[derive(Default)]
pub struct Viewing {
    pub waits: Waits,
    /// For each computation that is running, the values that it has read and that are not wholly known.
    read: Vec<Vec<Value>>,
}

impl Viewing {
    fn meet(&mut self, value: &Value) {
        if let Some(read) = self.read.last_mut().filter(|_| !value.is_known()) {
            read.push(value.clone());
        }
    }
}

pub fn note_read(ev: &mut Evaluator, value: &Value) {
    if let Some(viewing) = &mut ev.viewing {
        viewing.meet(value);
    }
    ev.terms.iter_mut().for_each(|terms| terms.note_read(value));
}

/// For a lookup that cannot tell yet what it is going to read. Its term then takes in the whole program.
pub fn note_unreached(ev: &mut Evaluator) {
    if ev.terms.is_some() {
        let program = ev.unit(InstanceId::ROOT);
        ev.terms.iter_mut().for_each(|terms| terms.note_whole(&program));
    }
}

/// The value of such a lookup.
pub fn unreached(ev: &mut Evaluator) -> Value {
    note_unreached(ev);
    Value::UNKNOWN
}

/// Notes an argument, an item or a branch of the computation at hand.
pub fn note_operand(ev: &mut Evaluator, value: &Value) {
    ev.terms.iter_mut().for_each(|terms| terms.note_operand(value));
}

/// Runs `work`, and labels the unknowns that it makes. If it is a call that reads none, they wait for that call.
pub fn labelled(ev: &mut Evaluator, call: Option<&Call>, work: impl FnOnce(&mut Evaluator) -> Value) -> Value {
    if let Some(viewing) = &mut ev.viewing {
        viewing.read.push(Vec::new());
    }
    ev.terms.iter_mut().for_each(|terms| terms.begin());
    let mut value = work(ev);
    if let Some(terms) = &mut ev.terms {
        return terms.end(value, call, &ev.session.limits);
    }
    let Some(viewing) = &mut ev.viewing else { return value };
    let read = viewing.read.pop().unwrap_or_default();
    if viewing.waits.has_unlabelled(&value) {
        let waits = &mut viewing.waits;
        let cause = waits.of_all(&read);
        let deferred = ev.ledger.as_ref().zip(cause).and_then(|(ledger, cause)| ledger.deferred.function(cause));
        let cause = deferred.map(|function| waits.only(Wait::Function(function.clone()))).or(cause);
        let itself = call
            .filter(|call| read.is_empty() || matches!(call.op, Op::Custom(_)))
            .map(|call| waits.only(for_result_of(&call.op)));
        let cause = waits.union(cause.into_iter().chain(itself)).unwrap_or_else(|| waits.only(Wait::Fault));
        value = waits.label(&value, cause);
    }
    viewing.meet(&value);
    value
}

/// What a call waits for that has made an unknown out of known values.
pub fn for_result_of(op: &Op) -> Wait {
    if *op == Op::MemberIndex { Wait::MemberIndex } else { Wait::Function(op.name().into()) }
}

/// Runs `work`, whose result is kept for all readers. When one value is explained, the first of them is no other
/// than the rest, and so does not wait for what `work` reads.
pub fn for_all_readers<T>(ev: &mut Evaluator, work: impl FnOnce(&mut Evaluator) -> T) -> T {
    let outer = ev.viewing.as_mut().filter(|_| ev.setting.expand.is_some()).map(|it| std::mem::take(&mut it.read));
    let result = work(ev);
    if let Some((viewing, outer)) = ev.viewing.as_mut().zip(outer) {
        viewing.read = outer;
    }
    result
}

/// Labels the unknowns that converting `source` has made.
pub fn converted_from(ev: &mut Evaluator, source: &Value, converted: Value) -> Value {
    labelled(ev, None, |ev| {
        note_read(ev, source);
        converted
    })
}

/// The value of an input that has none.
pub fn open_input(ev: &mut Evaluator, instance: InstanceId, name: &Text, input: &Input) -> Value {
    let unknown = slot::unknown_of(ev, input.schema);
    if ev.viewing.is_none() && ev.terms.is_none() {
        return unknown;
    }
    let (is_secret, unit, name) = (ev.is_hidden(name, input), ev.instances.address_of_unit(instance), name.clone());
    let wait = if is_secret { Wait::Secret { unit, name } } else { Wait::Input { unit, name } };
    if let Some(terms) = &mut ev.terms {
        return terms.leaf(&unknown, wait);
    }
    unknown.waiting_for(ev.viewing.as_mut().map(|viewing| viewing.waits.only(wait)))
}

/// All that the unknowns in `value` wait for.
pub fn of(ev: &mut Evaluator, value: &Value) -> Vec<Wait> {
    let Some(Viewing { waits, .. }) = &mut ev.viewing else { return Vec::new() };
    let mut all = waits.of(value).map_or_else(Vec::new, |id| waits.members(id).map(deferred::unmarked).collect());
    all.dedup();
    all
}

pub fn note_awaited(ev: &mut Evaluator, fact: &Fact) {
    ev.terms.iter_mut().for_each(|terms| terms.note_awaited(fact));
    let Some(viewing) = &mut ev.viewing else { return };
    let unknown = Value::UNKNOWN.waiting_for(Some(viewing.waits.only(Wait::Fact(fact.clone()))));
    viewing.meet(&unknown);
}
