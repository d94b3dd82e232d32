//! The second walk: copies a program with all that is known folded in.

mod catalog;
mod edges;
mod expr;
mod inputs;
mod matches;
mod node;
mod operations;
mod unit;

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::Evaluator;
use super::scope::qualified;
use crate::base::diag::{Code, Diagnostic};
use crate::base::source::Span;
use crate::base::value::{SchemaId, Text};
use crate::ir::{IR_VERSION, Language, NeededFact, NeededInput, Needs, Program, Source, Unit};

/// What the walk has come across, each in the order of its first use.
#[derive(Default)]
pub(super) struct Kept {
    types: IndexSet<Text, FxBuildHasher>,
    schemas: IndexSet<SchemaId, FxBuildHasher>,
    functions: IndexSet<Text, FxBuildHasher>,
    inputs: Vec<(NeededInput, Span)>,
    facts: IndexSet<NeededFact, FxBuildHasher>,
    /// The addresses of the shared lists whose facts are among those.
    shared_facts: FxHashSet<usize>,
    /// The size of all values that the IR will spell out.
    size: u64,
}

impl Evaluator<'_, '_> {
    pub(super) fn residual_program(&mut self, unit: Arc<Unit>, dialect: Text) -> Program {
        let root = self.instantiate_root(unit, false);
        let unit = self.residual_unit(root);
        self.check_state_names();
        self.check_secret_names();
        if self.setting.request.complete {
            self.demand_inputs();
        }
        let mut needs = Needs {
            inputs: self.kept.inputs.drain(..).map(|(input, _)| input).collect(),
            attributes: self.kept.facts.drain(..).collect(),
        };
        needs.attributes.sort();
        let source = Source { dialect, files: self.session.sources.template_names().map(Text::from).collect() };
        Program { ir_version: IR_VERSION, source, unit, needs, sensitive: Vec::new(), catalog: self.residual_catalog() }
    }

    /// A slip in `--secret` would leave the input that was meant in plain sight.
    fn check_secret_names(&mut self) {
        let declared = || self.instances.iter().flat_map(|instance| instance.unit.inputs.keys());
        for name in self.setting.request.secrets.iter().filter(|name| !declared().any(|other| other == *name)) {
            let at = self.session.flag_span(name);
            self.session.sink.push(Diagnostic::undeclared(Code::UnknownInput, at, "input", name, declared()));
        }
    }

    fn demand_inputs(&mut self) {
        let open: Vec<_> = self.kept.inputs.iter().filter(|(input, _)| input.required).collect();
        let Some((_, at)) = open.first() else { return };
        // Not `listed`, which cuts a long list short.
        let names = Vec::from_iter(open.iter().map(|(input, _)| format!("`{}`", qualified(&input.unit, &input.name))));
        let message = format!("required inputs are still open: {}", names.join(", "));
        let any = |test: fn(&NeededInput) -> bool| open.iter().any(|(input, _)| test(input));
        let is_hot = self.setting.language == Language::Hot;
        let advice = [
            (any(|input| input.unit.is_empty()), "give them with `--input` or `--inputs`"),
            (is_hot && any(|input| !input.unit.is_empty()), "`-e` sets a nested one through `parameter_defaults`"),
            (any(|input| input.hidden), "a secret needs `--reveal`, and its default needs that at `compile`"),
        ];
        let help = Vec::from_iter(advice.into_iter().filter_map(|(applies, words)| applies.then_some(words)));
        let help = (!help.is_empty()).then(|| help.join("; "));
        self.session.sink.push(Diagnostic::error(Code::MissingInput, *at, message).help_if(help));
    }
}
