//! The parts of a resource that paths lead to, and the tests on them.

use super::words;
use crate::base::diag::Problem;
use crate::base::value::{Value, python};
use crate::functions::{all, any};
use crate::ir::{Path, Test};

/// What a path comes to inside a value of which nothing can be told.
static UNTOLD: Value = Value::Invalid;

/// No rule looks deeper into a resource.
const MOST_STEPS: usize = 8;

#[derive(Clone, Copy)]
enum Step {
    Key(&'static str),
    Index(usize),
}

/// Every resource passes through many of these, so none allocates.
#[derive(Clone, Copy)]
pub struct Part<'v> {
    resource: &'v Value,
    pub value: &'v Value,
    /// From the resource on, up to `depth`.
    steps: [Step; MOST_STEPS],
    depth: usize,
}

impl<'v> Part<'v> {
    pub fn whole(resource: &'v Value) -> Self {
        Self { resource, value: resource, steps: [Step::Index(0); MOST_STEPS], depth: 0 }
    }

    fn inner(mut self, step: Step, value: &'v Value) -> Self {
        self.steps[self.depth] = step;
        Self { value, depth: self.depth + 1, ..self }
    }

    /// The same problem, as one with this value.
    pub fn blame(&self, problem: Problem) -> Problem {
        self.steps[..self.depth].iter().rev().fold(problem, |problem, step| match *step {
            Step::Key(key) => problem.under(key),
            Step::Index(index) => problem.at_index(index),
        })
    }

    /// What a message calls it. A whole property is named before the message.
    pub fn subject(&self, path: Path) -> String {
        if self.depth == 2 { "it".to_owned() } else { words::name(path) }
    }

    /// Visits all that a path leads to. An invalid part stands for any number that cannot be told.
    pub fn visit(&self, path: Path, visit: &mut dyn FnMut(&Self)) {
        match (self.value, path.split_once('.').unwrap_or((path, ""))) {
            _ if path.is_empty() => visit(self),
            _ if path.starts_with('/') => Self::whole(self.resource).visit(&path[1..], visit),
            (whole, _) if whole.is_opaque() => visit(&Self { value: &UNTOLD, ..*self }),
            (_, ("*", rest)) => self.items().for_each(|item| item.visit(rest, visit)),
            (whole, (key, rest)) => {
                if let Some(value) = whole.field(key) {
                    self.inner(Step::Key(key), value).visit(rest, visit);
                }
            }
        }
    }

    fn items(self) -> impl Iterator<Item = Self> {
        let items = self.value.as_list().unwrap_or_default().iter().enumerate();
        items.map(move |(index, item)| self.inner(Step::Index(index), item))
    }

    pub fn each(&self, path: Path) -> Vec<Self> {
        let mut found = Vec::new();
        self.visit(path, &mut |part| found.push(*part));
        found
    }

    /// The part at a path without a `*`, if there is one.
    pub fn at(&self, path: Path) -> Option<Self> {
        let mut found = None;
        self.visit(path, &mut |part| found = Some(*part));
        found
    }

    pub fn get(&self, path: Path) -> Option<&'v Value> {
        self.at(path).map(|part| part.value)
    }

    pub fn passes_all(&self, tests: &[Test]) -> Option<bool> {
        all(tests.iter().map(|test| self.passes(test)))
    }

    /// Nothing while it cannot be told.
    pub fn passes(&self, test: &Test) -> Option<bool> {
        match *test {
            Test::Set(path) => self.get(path).map_or(Some(false), |it| (*it != Value::Invalid).then_some(true)),
            Test::Filled(path) => self.value_passes(path, python::truthy),
            Test::Is(path, words) => self.value_passes(path, |value| words.contains(&value.to_string().as_str())),
            Test::Items(list, least, tests) => {
                let list = self.at(list);
                if list.is_some_and(|list| list.value.is_opaque()) {
                    return None;
                }
                let truths = list.into_iter().flat_map(Self::items).map(|item| item.passes_all(tests));
                let (sure, possible) = truths.fold((0, 0), |(sure, possible), truth| {
                    (sure + usize::from(truth == Some(true)), possible + usize::from(truth != Some(false)))
                });
                (sure >= least || possible < least).then_some(sure >= least)
            }
            Test::Any(tests) => any(tests.iter().map(|test| self.passes(test))),
            Test::Not(test) => self.passes(test).map(|truth| !truth),
        }
    }

    fn value_passes(&self, path: Path, test: impl Fn(&Value) -> bool) -> Option<bool> {
        self.get(path).map_or(Some(false), |value| (!value.is_opaque()).then(|| test(value)))
    }

    /// What makes a test hold.
    pub fn cause(&self, test: &Test) -> Option<Self> {
        match *test {
            Test::Set(path) | Test::Filled(path) | Test::Is(path, _) => self.at(path),
            Test::Items(list, least, tests) => {
                self.at(list)?.items().filter(|item| item.passes_all(tests) == Some(true)).nth(least - 1)
            }
            Test::Any(tests) => self.cause(tests.iter().find(|test| self.passes(test) == Some(true))?),
            Test::Not(_) => None,
        }
    }
}
