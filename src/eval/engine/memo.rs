//! Remembers calls and slots by their scopes and their places in memory. The instances keep every expression alive, so no
//! place is used twice.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::call::Note;
use super::scope::Scope;
use super::trace::Answer;
use crate::ir::{Call, Slot};

#[derive(Default)]
pub struct Memo {
    calls: FxHashMap<(Scope, usize), Progress>,
    slots: FxHashMap<(Scope, usize), Answer>,
    /// The calls that are being evaluated, outermost first.
    running: Vec<Arc<Call>>,
}

pub enum Progress {
    /// Inside so many other calls.
    Running(usize),
    Done(Answer, Option<Rc<Note>>),
}

pub fn place<T>(thing: &T) -> usize {
    std::ptr::from_ref(thing).addr()
}

fn key<T>(scope: Scope, thing: &T) -> (Scope, usize) {
    (scope, place(thing))
}

impl Memo {
    pub fn call(&self, scope: Scope, call: &Call) -> Option<&Progress> {
        self.calls.get(&key(scope, call))
    }

    pub fn start(&mut self, scope: Scope, call: &Arc<Call>) {
        self.calls.insert(key(scope, &**call), Progress::Running(self.running.len()));
        self.running.push(call.clone());
    }

    /// Ends the call that was started last.
    pub fn end(&mut self, scope: Scope, answer: Answer, note: Option<Rc<Note>>) {
        if let Some(call) = self.running.pop() {
            self.calls.insert(key(scope, &*call), Progress::Done(answer, note));
        }
    }

    /// The call that runs at `depth`, and all that it has started.
    pub fn running_from(&self, depth: usize) -> &[Arc<Call>] {
        &self.running[depth..]
    }

    pub fn slot(&self, scope: Scope, slot: &Slot) -> Option<&Answer> {
        self.slots.get(&key(scope, slot))
    }

    pub fn forget_call(&mut self, scope: Scope, place: usize) {
        self.calls.remove(&(scope, place));
    }

    pub fn forget_slot(&mut self, scope: Scope, place: usize) {
        self.slots.remove(&(scope, place));
    }

    pub fn keep_slot(&mut self, scope: Scope, slot: &Slot, answer: Answer) {
        self.slots.insert(key(scope, slot), answer);
    }
}
