//! What a call may use beside its arguments.

use std::collections::hash_map::Entry;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::base::diag::{Code, Message, Problem, Severity, message};
use crate::base::limits::Limits;
use crate::base::value::pattern::Syntax;
use crate::base::value::{Metered, Text, Value, Waits};
use crate::yaql;

/// The patterns and yaql expressions of a run, each compiled once.
#[derive(Default)]
pub struct Compiled {
    patterns: FxHashMap<(Text, Syntax), Result<Rc<Metered>, String>>,
    queries: FxHashMap<Text, yaql::Expression>,
}

pub struct Context<'a> {
    /// A function that can build far more than it was given checks `Limit::ValueSize` before it does.
    pub limits: &'a Limits,
    /// The steps that patterns and yaql have taken, which the caller pays for.
    pub steps: u64,
    /// Where a function that can tell notes what each unknown in its result waits for, if the caller asks.
    pub waits: Option<&'a mut Waits>,
    compiled: &'a mut Compiled,
}

impl<'a> Context<'a> {
    pub fn new(limits: &'a Limits, compiled: &'a mut Compiled) -> Self {
        Self { limits, steps: 0, waits: None, compiled }
    }

    /// A TOSCA pattern. One that does not compile gives a warning, and the call's result is then unknown.
    pub fn pattern(&mut self, text: &Text) -> Result<Rc<Metered>, Problem> {
        self.pattern_in(Syntax::Lenient, text).map_err(|problem| problem.severity(Severity::Warning))
    }

    /// A Heat pattern. One that Python refuses is an error.
    pub fn python_pattern(&mut self, text: &Text) -> Result<Rc<Metered>, Problem> {
        self.pattern_in(Syntax::Python, text)
    }

    fn pattern_in(&mut self, syntax: Syntax, text: &Text) -> Result<Rc<Metered>, Problem> {
        let entry = self.compiled.patterns.entry((text.clone(), syntax));
        let compiled = entry.or_insert_with(|| Metered::new(text, syntax, self.limits, &mut self.steps).map(Rc::new));
        compiled.clone().map_err(|why| {
            let why = Message::from(why);
            Problem::new(Code::BadPattern, message!("the pattern {} cannot be checked: {}", Value::from(text), why))
        })
    }

    pub fn query(&mut self, text: &Text) -> Result<yaql::Expression, Problem> {
        Ok(match self.compiled.queries.entry(text.clone()) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(free) => {
                free.insert(yaql::parse(text).map_err(|error| Problem::new(Code::YaqlSyntax, error.message))?).clone()
            }
        })
    }
}
