//! The parts of a resource that paths lead to, and the tests on them.

use super::words;
use crate::base::diag::Problem;
use crate::base::value::{Value, python};
use crate::functions::{all, any};
use crate::ir::{Path, Test};

/// What a path comes to inside a value of which nothing can be told.
static UNTOLD: Value = Value::Invalid;

#[derive(Clone)]
pub struct Part<'v> {
    resource: &'v Value,
    pub value: &'v Value,
    /// From the resource on.
    steps: Vec<Value>,
}

impl<'v> Part<'v> {
    pub fn whole(resource: &'v Value) -> Self {
        Self { resource, value: resource, steps: Vec::new() }
    }

    /// The same problem, as one with this value.
    pub fn blame(&self, problem: Problem) -> Problem {
        self.steps.iter().rev().fold(problem, |problem, step| problem.under(step.clone()))
    }

    /// What a message calls it. A whole property is named before the message.
    pub fn subject(&self, path: Path) -> String {
        if self.steps.len() == 2 { "it".to_owned() } else { words::name(path) }
    }

    /// All that a path leads to. An invalid part stands for any number that cannot be told.
    pub fn each(&self, path: Path) -> Vec<Self> {
        let (start, path) = path.strip_prefix('/').map_or((self.clone(), path), |it| (Self::whole(self.resource), it));
        let follow = |parts: Vec<Self>, step| parts.iter().flat_map(|part| part.step(step)).collect();
        path.split_terminator('.').fold(vec![start], follow)
    }

    fn step(&self, step: &str) -> Vec<Self> {
        let part = |step: Value, value| Self { value, steps: [&self.steps[..], &[step]].concat(), ..*self };
        match (self.value, step) {
            (whole, _) if whole.is_opaque() => vec![Self { value: &UNTOLD, ..self.clone() }],
            (Value::List(items), "*") => (0..).zip(items.iter()).map(|(at, item)| part(Value::Int(at), item)).collect(),
            (whole, _) => Vec::from_iter(whole.field(step).map(|value| part(step.into(), value))),
        }
    }

    /// The value at a path without a `*`, if there is one.
    pub fn get(&self, path: Path) -> Option<&'v Value> {
        let (start, path) = path.strip_prefix('/').map_or((self.value, path), |path| (self.resource, path));
        path.split_terminator('.')
            .try_fold(start, |it, step| if it.is_opaque() { Some(&UNTOLD) } else { it.field(step) })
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
                let items = match self.get(list) {
                    Some(list) if list.is_opaque() => return None,
                    list => list.and_then(Value::as_list).unwrap_or_default(),
                };
                let truths = items.iter().map(|value| Self { value, steps: Vec::new(), ..*self }.passes_all(tests));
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
            Test::Set(path) | Test::Filled(path) | Test::Is(path, _) => self.each(path).pop(),
            Test::Items(list, least, tests) => {
                let items = self.each(list).pop()?.step("*");
                items.into_iter().filter(|item| item.passes_all(tests) == Some(true)).nth(least - 1)
            }
            Test::Any(tests) => self.cause(tests.iter().find(|test| self.passes(test) == Some(true))?),
            Test::Not(_) => None,
        }
    }
}
