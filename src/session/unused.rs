//! The parts of imported TOSCA files that a service has no use for. An error in one of those only warns.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Session;
use crate::base::diag::{Code, Diagnostic, Leniency, Severity};
use crate::base::sort;
use crate::base::source::Span;
use crate::base::value::Value;
use crate::ir::{Expr, Program, each_expression};

#[derive(Default)]
pub struct Unused {
    /// Where each part starts, and whether it is an unused type. A part reaches to the next one in its file.
    pub parts: Vec<(Span, bool)>,
    /// The unknown types that nothing needs, though they stand in used ones.
    pub names: FxHashSet<Span>,
}

impl Unused {
    /// The parts are sorted.
    fn holds(&self, error: &Diagnostic) -> bool {
        let before = &self.parts[..self.parts.partition_point(|(start, _)| start.position() <= error.span.position())];
        let is_in_type = before.last().is_some_and(|&(start, is_unused)| is_unused && start.file == error.span.file);
        // A limit cuts the whole run short, and what is wrong with a file's text may have changed any part of it.
        let reaches_further = matches!(error.code, Code::LimitExceeded | Code::YamlSyntax);
        is_in_type && !reaches_further || error.code == Code::UnknownType && self.names.contains(&error.span)
    }
}

impl Session<'_> {
    /// Makes leniencies of the errors in what is [`unused`](Self::unused), and keeps them as `pardoned`.
    ///
    /// They stay errors if a fault has cost the `program` a value, which may be one of theirs.
    pub fn pardon_unused(&mut self, program: &mut Program) {
        if !self.sink.has_errors() || self.unused.parts.is_empty() {
            return;
        }
        let reported = self.sink.clone();
        sort::ascending(&mut self.unused.parts);
        self.pardoned = self.sink.take_errors(|error| self.unused.holds(error));
        self.sink.extend(self.pardoned.iter().map(|error| {
            let pardoned = Diagnostic { severity: Severity::Lenient(Leniency::UnusedFault), ..error.clone() };
            pardoned.label(error.span, "the service does not use this")
        }));
        if self.sink.has_errors() {
            return;
        }
        let mut is_whole = true;
        each_expression(&mut program.unit, |expr, _| is_whole &= is_sound(expr));
        if !is_whole {
            self.sink = reported;
        }
        for schema in program.catalog.schemas.iter_mut().map(Arc::make_mut) {
            schema.rules.retain(|rule| is_sound(&rule.test));
            for field in schema.fields.iter_mut().flat_map(|fields| fields.values_mut()) {
                field.default.take_if(|default| !is_sound(default));
            }
        }
    }
}

fn is_sound(expr: &Expr) -> bool {
    expr.as_known().is_none_or(Value::is_known) && expr.parts().all(is_sound)
}
