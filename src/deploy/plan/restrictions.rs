//! Finds the actions that an environment forbids for a resource, as Heat's `environment.py` does.

use std::rc::Rc;

use glob::Pattern;

use super::model::Action;
use crate::ir::{Named, Restriction};

/// The entries that hold in one stack, each with its pattern.
#[derive(Default)]
pub struct Restrictions(Named<(Restriction, Option<Pattern>)>);

impl Restrictions {
    pub fn of(entries: &Named<Restriction>) -> Self {
        Self(entries.iter().map(|(key, it)| (key.clone(), (it.clone(), Pattern::new(&it.pattern).ok()))).collect())
    }

    fn fitting(&self, name: &str) -> impl Iterator<Item = &Restriction> {
        let fits = move |pattern: &Pattern| pattern.matches(name);
        self.0.values().filter(move |(_, pattern)| pattern.as_ref().is_some_and(fits)).map(|(entry, _)| entry)
    }

    pub fn actions(&self, name: &str) -> Vec<Action> {
        let is_listed = |action: &Action| self.fitting(name).flat_map(|it| &it.actions).any(|it| it == action.name());
        [Action::Update, Action::Replace].into_iter().filter(is_listed).collect()
    }

    /// Those of the stack that is nested in the resource `name`.
    pub fn inside(self: &Rc<Self>, name: &str) -> Rc<Self> {
        if self.0.is_empty() {
            return self.clone();
        }
        let layers = self.fitting(name).chain(self.0.get(name).map(|(entry, _)| entry));
        Rc::new(Self::of(&layers.flat_map(|layer| layer.nested.clone()).collect()))
    }
}
