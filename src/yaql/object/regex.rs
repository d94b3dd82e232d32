//! Compiled patterns, whose moves count as steps.

use std::ops::Range;
use std::rc::Rc;

use crate::base::value::pattern::{Groups, Syntax};
use crate::base::value::{Metered, Text, Value};
use crate::yaql::machine::{Machine, Run, fail};

/// A step of yaql takes as long as this many of a pattern's.
const MOVES_PER_STEP: u64 = 16;

pub struct Regex {
    pattern: Metered,
    /// The name of each group, from that of the whole match.
    pub names: Vec<Option<Text>>,
}

pub fn compile(machine: &mut Machine, source: &str) -> Run<Rc<Regex>> {
    machine.spend_bytes(source.len() as u64)?;
    if let Some(regex) = machine.patterns.get(source) {
        return Ok(regex.clone());
    }
    let mut steps = 0;
    let compiled = Metered::new(source, Syntax::Python, machine.limits, &mut steps);
    machine.spend((steps / MOVES_PER_STEP) as usize)?;
    let pattern = compiled
        .or_else(|cause| fail(format!("{} is no regular expression: {cause}", Value::from(source).quoted())))?;
    let regex = Regex { names: pattern.group_names().map(|name| name.map(Text::from)).collect(), pattern };
    Ok(machine.patterns.entry(source.into()).insert_entry(Rc::new(regex)).get().clone())
}

impl Regex {
    /// The first match, or the one after the `last`.
    pub fn find(&self, machine: &mut Machine, text: &str, last: Option<&Range<usize>>) -> Run<Option<Groups>> {
        let mut moves = 0;
        let groups = match last {
            Some(last) if last.is_empty() => self.pattern.captures_after_empty(text, last.end, &mut moves),
            _ => self.pattern.captures(text, last.map_or(0, |last| last.end), &mut moves),
        };
        machine.spend(8 + self.names.len() + (moves / MOVES_PER_STEP) as usize)?;
        Ok(groups?)
    }

    pub fn matches(&self, machine: &mut Machine, text: &str) -> Run<bool> {
        Ok(self.find(machine, text, None)?.is_some())
    }
}
