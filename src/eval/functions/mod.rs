//! The pure functions: values in, a value out.
//!
//! Each dialect has `fn apply(&Function, &[Value], &mut Context) -> Result<Value, Problem>`. Arguments may hold
//! unknown and invalid values at any depth, and their number is not checked beforehand. A function folds what it soundly
//! can and otherwise gives an unknown of its result's kind. It fails only if it would fail whatever the unknowns turn
//! out to be, or if an unknown's kind cannot fit.

pub mod heat;
pub mod tosca;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::problem::Problem;
use crate::base::diag::{Code, Severity};
use crate::base::limits::Limits;
use crate::base::value::pattern::Syntax;
use crate::base::value::{Metered, Text, Value};
use crate::yaql;

/// What functions share within a run.
pub struct Context {
    /// A function that can build far more than it was given checks `Limit::ValueSize` before it does.
    pub limits: Limits,
    /// The steps that patterns and yaql have taken, and that the run has yet to pay for.
    pub steps: u64,
    pub queries: FxHashMap<Text, Rc<yaql::Expression>>,
    patterns: FxHashMap<(Text, Syntax), Result<Rc<Metered>, String>>,
}

impl Context {
    pub fn new(limits: Limits) -> Self {
        Self { limits, steps: 0, queries: FxHashMap::default(), patterns: FxHashMap::default() }
    }

    /// A compiled TOSCA pattern. One that does not compile gives a warning, and the call's result is then unknown.
    pub fn pattern(&mut self, text: &Text) -> Result<Rc<Metered>, Problem> {
        self.compiled(text, Syntax::Lenient)
    }

    /// A compiled Heat pattern. One that Python refuses is an error.
    pub fn python_pattern(&mut self, text: &Text) -> Result<Rc<Metered>, Problem> {
        self.compiled(text, Syntax::Python).map_err(|problem| problem.severity(Severity::Error))
    }

    fn compiled(&mut self, text: &Text, syntax: Syntax) -> Result<Rc<Metered>, Problem> {
        let compiled = self
            .patterns
            .entry((text.clone(), syntax))
            .or_insert_with(|| Metered::new(text, syntax, &self.limits, &mut self.steps).map(Rc::new));
        compiled.clone().map_err(|why| {
            let message = format!("the pattern {} cannot be checked: {why}", Value::from(text).quoted());
            Problem::new(Code::BadPattern, message).severity(Severity::Warning)
        })
    }
}
