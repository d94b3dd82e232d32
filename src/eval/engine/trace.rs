//! What a value derives from: which of its parts are secret, and which value from outside the templates it has read.
//!
//! A computation that has read a secret runs a second time, *veiled*: with unknowns in the place of all secrets. Every
//! function moves unknowns as they are, so what is known even then is public, and no function has to know of secrets.

use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{Evaluator, waits};
use crate::base::source::Span;
use crate::base::value::Value;
use crate::ir::Expr;

/// What an expression comes to. Its unknowns say what they wait for, if the evaluator is one for a view.
#[derive(Clone, Debug)]
pub struct Answer {
    pub value: Value,
    /// If it holds a secret: the value with an unknown for each part that is one.
    veiled: Option<Rc<Value>>,
    pub origin: Origin,
}

/// The values from flags, environments and files of inputs that something has read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    #[default]
    None,
    /// An index into the `origins` of the [`Trace`].
    One(u32),
    Several,
}

impl Origin {
    fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::None, only) | (only, Self::None) => only,
            _ if self == other => self,
            _ => Self::Several,
        }
    }
}

impl Answer {
    pub fn plain(value: Value) -> Self {
        Self { value, veiled: None, origin: Origin::None }
    }

    pub fn is_secret(&self) -> bool {
        self.veiled.is_some()
    }

    /// The value with an unknown for each part that is a secret.
    pub fn public(&self) -> &Value {
        self.veiled.as_deref().unwrap_or(&self.value)
    }

    /// The same value, all of which is a secret.
    pub fn into_secret(self) -> Self {
        Self { veiled: Some(Rc::new(Value::UNKNOWN)), ..self }
    }

    /// What conversion has made of this value.
    pub fn converted(&self, value: Value) -> Self {
        let is_same = value.address().is_some() && value.address() == self.value.address();
        let veiled = self.veiled.as_ref().map(|it| if is_same { it.clone() } else { Rc::new(aligned(&value, it)) });
        Self { value, veiled, origin: self.origin }
    }

    /// The same, where any default that conversion has filled in may be a secret.
    pub fn completed_by_secrets(&self, value: Value) -> Self {
        let given = self.veiled.as_deref().unwrap_or(&self.value);
        Self { veiled: Some(Rc::new(without_additions(&value, given))), value, origin: self.origin }
    }

    /// The constant for a known value, in which just the secret parts are marked.
    pub fn into_constant(self) -> Expr {
        match &self.veiled {
            Some(veiled) => marked(&self.value, veiled),
            None => Expr::Const(self.value),
        }
    }
}

/// `value` with an unknown wherever `veiled` has one, or has another shape.
fn aligned(value: &Value, veiled: &Value) -> Value {
    match (value, veiled) {
        _ if veiled.is_known() => value.clone(),
        (Value::List(items), Value::List(veils)) if items.len() == veils.len() => {
            Value::list(items.iter().zip(veils.iter()).map(|(item, veil)| aligned(item, veil)))
        }
        // Conversion may change a key, and puts the defaults that it fills in last.
        (Value::Map(map), Value::Map(veils)) => Value::map(map.iter().enumerate().map(|(index, (key, part))| {
            let veil = veils.get(key).or_else(|| veils.get_index(index).map(|(_, veil)| veil));
            (key.clone(), veil.map_or_else(|| part.clone(), |veil| aligned(part, veil)))
        })),
        _ => Value::UNKNOWN,
    }
}

/// `value` with an unknown wherever `given` has one, or has nothing.
fn without_additions(value: &Value, given: &Value) -> Value {
    let mut parts = given.parts();
    match value {
        _ if given.is_opaque() || value.depth() > 0 && value.kind() != given.kind() => Value::UNKNOWN,
        _ => value.map_parts(|part| parts.next().map_or(Value::UNKNOWN, |given| without_additions(part, given))),
    }
}

fn marked(value: &Value, veiled: &Value) -> Expr {
    let parts = || value.parts().zip(veiled.parts()).map(|(part, veil)| marked(part, veil));
    match (value, veiled) {
        _ if veiled.is_known() => Expr::Const(value.clone()),
        (Value::List(items), Value::List(veils)) if items.len() == veils.len() => Expr::list(parts().collect()),
        (Value::Map(map), Value::Map(veils)) if map.keys().eq(veils.keys()) => {
            Expr::map(map.keys().cloned().map(Expr::Const).zip(parts()).collect())
        }
        _ => Expr::secret(value.clone()),
    }
}

/// Gathers what a computation reads, so that no lookup has to hand that on, or could forget to.
#[derive(Default)]
pub struct Trace {
    /// Since the innermost answer was begun.
    reads: Reads,
    /// The places of the values from outside the templates.
    origins: IndexSet<Span, FxBuildHasher>,
}

#[derive(Clone, Copy, Default)]
struct Reads {
    has_secret: bool,
    origin: Origin,
}

impl Trace {
    pub fn has_read_secret(&self) -> bool {
        self.reads.has_secret
    }

    pub fn origin_at(&mut self, at: Span) -> Origin {
        Origin::One(self.origins.insert_full(at).0 as u32)
    }

    pub fn place_of(&self, origin: Origin) -> Option<Span> {
        if let Origin::One(index) = origin { self.origins.get_index(index as usize).copied() } else { None }
    }
}

impl Evaluator<'_, '_> {
    /// Runs `work`, and tells what its value derives from. That does not yet count as read.
    pub fn answer(&mut self, mut work: impl FnMut(&mut Self) -> Value) -> Answer {
        let before = std::mem::take(&mut self.trace.reads);
        let value = work(self);
        let Reads { has_secret, origin } = std::mem::take(&mut self.trace.reads);
        let veiled = if has_secret { Some(veiled(self, work)) } else { None };
        self.trace.reads = before;
        Answer { value, veiled: veiled.filter(|veiled| !veiled.is_known()).map(Rc::new), origin }
    }

    /// Whether the computation at hand has read a secret, or runs a second time for that.
    pub fn is_handling_secret(&self) -> bool {
        self.trace.has_read_secret() || self.frame.is_veiled
    }

    /// The value, for a computation that goes on with it.
    pub fn read(&mut self, answer: Answer) -> Value {
        self.trace.reads.origin = self.trace.reads.origin.and(answer.origin);
        waits::note_read(self, &answer.value);
        match answer.veiled {
            Some(veiled) if self.frame.is_veiled => return Value::clone(&veiled),
            Some(_) => self.trace.reads.has_secret = true,
            None => {}
        }
        answer.value
    }

    /// Runs `work`, which only chooses among values. What is chosen derives from nothing that `work` reads.
    pub fn choosing<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let before = (self.trace.reads, std::mem::take(&mut self.frame.is_veiled));
        let result = work(self);
        (self.trace.reads, self.frame.is_veiled) = before;
        result
    }
}

fn veiled<'a, 'l>(ev: &mut Evaluator<'a, 'l>, mut work: impl FnMut(&mut Evaluator<'a, 'l>) -> Value) -> Value {
    // The calls of a rule are not remembered, so each level of them would double the work.
    let is_passing = ev.frame.subject.is_some() || ev.frame.arguments.is_some();
    if ev.frame.is_veiled || is_passing || ev.is_viewing() && ev.is_resolving() && !ev.is_live() {
        return Value::UNKNOWN;
    }
    let (note, viewing) = (std::mem::take(&mut ev.frame.note), ev.viewing.take_if(|_| ev.setting.expand.is_some()));
    ev.frame.is_veiled = true;
    let value = work(ev);
    (ev.frame.is_veiled, ev.frame.note, ev.viewing) = (false, note, viewing.or(ev.viewing.take()));
    if ev.trace.reads.has_secret { Value::UNKNOWN } else { value }
}
