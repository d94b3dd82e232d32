//! The walk that asks the evaluator for each slot of a program, and copies it with all that is known folded in.

mod catalog;
mod edges;
mod inputs;
mod matches;
mod node;
mod operations;
mod settled;
mod slots;
mod unit;
mod view;

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use serde::Serialize;

use super::check::{bindings, state};
use super::engine::scope::InstanceId;
use super::engine::{Evaluator, nested};
use crate::base::diag::Diagnostic;
use crate::base::source::Span;
use crate::base::value::{SchemaId, Text};
use crate::base::work;
use crate::ir::{IR_VERSION, Likeness, NeededInput, Needs, Program, Source, Tally, Unit};

struct Residual<'e, 'a, 'l> {
    ev: &'e mut Evaluator<'a, 'l>,
    kept: Kept,
}

/// What the walk has come across, each in the order of its first use.
#[derive(Default)]
struct Kept {
    types: IndexSet<Text, FxBuildHasher>,
    schemas: IndexSet<SchemaId, FxBuildHasher>,
    inputs: Vec<(NeededInput, Span)>,
    likeness: Likeness,
}

impl Residual<'_, '_, '_> {
    /// Counts a part of an instance against the size of the IR, which spells out what is shared each time.
    fn count(&mut self, instance: InstanceId, part: &impl Serialize, at: Span) {
        if self.ev.is_viewing() || self.ev.budget.is_exhausted() {
            return;
        }
        match self.ev.session.output.add(part) {
            // Only a nested unit is copied more than once.
            Ok(_) if instance == InstanceId::ROOT => {}
            Ok(added) => drop(self.ev.spend(work::RECORD * added.records + work::FIELD * added.parts, at)),
            Err(exceeded) => self.ev.give_up(Diagnostic::exceeded(exceeded, at)),
        }
    }
}

/// The result has no `order` and no implicit edges yet.
pub fn program(ev: &mut Evaluator, unit: Arc<Unit>, dialect: Text) -> Program {
    ev.session.output = Tally::new(&ev.session.limits);
    let root = nested::instantiate_root(ev, unit, false);
    let mut walk = Residual { ev, kept: Kept::default() };
    let (unit, needed) = (walk.unit(root), std::mem::take(&mut walk.kept.inputs));
    let catalog = walk.catalog();
    state::check_state_names(ev);
    bindings::check_secret_names(ev);
    if ev.setting.request.complete {
        bindings::demand_inputs(ev, &needed);
    }
    let needs = Needs { inputs: needed.into_iter().map(|(input, _)| input).collect(), attributes: ev.awaited.facts() };
    let files = ev.session.sources.template_names().map(Text::from).collect();
    let source = Source { dialect, written_for: ev.session.dialect.map(Text::new_static), files };
    Residual { ev, kept: Kept::default() }.count(root, &(&source, &needs, &catalog), Span::default());
    Program { ir_version: IR_VERSION, source, unit, needs, sensitive: Vec::new(), catalog }
}
