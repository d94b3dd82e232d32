//! Remembers calls and slots by their scopes and their places in memory. The instances keep every expression alive, so no
//! place is used twice.

use std::rc::Rc;
use std::sync::Arc;

use super::call::Note;
use super::scope::Scope;
use super::trace::Answer;
use crate::base::ordered::OrderedMap;
use crate::ir::Call;

#[derive(Default)]
pub struct Memo {
    /// A scope mostly has a few, which are asked for at about the same time.
    scopes: OrderedMap<Scope, OrderedMap<usize, Progress>>,
    /// The calls that are being evaluated, outermost first.
    running: Vec<Arc<Call>>,
}

#[derive(Default)]
pub enum Progress {
    #[default]
    NotBegun,
    /// Only while the evaluator looks [ahead](super::ahead): what is being looked at leads on from here.
    OnTheWay,
    /// Not begun, but what it reads has been looked ahead to.
    Foreseen,
    /// A call, inside so many others.
    Running(usize),
    Done(Answer, Option<Rc<Note>>),
}

/// Leads to the progress of one call or slot without a search.
#[derive(Clone, Copy)]
pub struct Entry {
    scope: u32,
    position: u32,
}

pub fn place<T>(thing: &T) -> usize {
    std::ptr::from_ref(thing).addr()
}

impl Memo {
    /// Growing step by step would leave as much memory again behind.
    pub fn expect(&mut self, scopes: usize) {
        if self.scopes.is_empty() {
            self.scopes = OrderedMap::with_capacity(scopes);
        }
    }

    pub fn entry(&mut self, scope: Scope, place: usize) -> Entry {
        let scope = self.scopes.position_or_insert_with(scope, Default::default);
        let position = self.scopes[scope].position_or_insert_with(place, Default::default);
        Entry { scope: scope as u32, position: position as u32 }
    }

    pub fn progress(&mut self, entry: Entry) -> &mut Progress {
        &mut self.scopes[entry.scope as usize][entry.position as usize]
    }

    /// The answer of a call or a slot, if it is there.
    pub fn answer(&self, scope: Scope, place: usize) -> Option<&Answer> {
        if let Progress::Done(answer, _) = self.scopes.get(&scope)?.get(&place)? { Some(answer) } else { None }
    }

    pub fn start(&mut self, entry: Entry, call: &Arc<Call>) {
        *self.progress(entry) = Progress::Running(self.running.len());
        self.running.push(call.clone());
    }

    /// Ends the call that was started last.
    pub fn end(&mut self, entry: Entry, answer: Answer, note: Option<Rc<Note>>) {
        self.running.pop();
        *self.progress(entry) = Progress::Done(answer, note);
    }

    /// How many calls are being evaluated.
    pub fn depth(&self) -> usize {
        self.running.len()
    }

    /// The call that runs at `depth`, and all that it has started.
    pub fn running_from(&self, depth: usize) -> &[Arc<Call>] {
        &self.running[depth..]
    }

    pub fn keep_slot(&mut self, entry: Entry, answer: Answer) {
        *self.progress(entry) = Progress::Done(answer, None);
    }

    pub fn forget(&mut self, scope: Scope, place: usize) {
        let entry = self.entry(scope, place);
        *self.progress(entry) = Progress::NotBegun;
    }
}
