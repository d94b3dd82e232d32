//! The walk that asks the evaluator for each slot of a program, and copies it with all that is known folded in.

mod catalog;
mod edges;
mod inputs;
mod matches;
mod node;
mod operations;
mod slots;
mod unit;
mod view;

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::check::{bindings, state};
use super::engine::{Evaluator, nested};
use crate::base::source::Span;
use crate::base::value::{SchemaId, Text};
use crate::ir::{IR_VERSION, NeededInput, Needs, Program, Source, Unit};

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
    /// The size of all values that the IR will spell out.
    size: u64,
}

/// The result has no `order` and no implicit edges yet.
pub fn program(ev: &mut Evaluator, unit: Arc<Unit>, dialect: Text) -> Program {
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
    Program { ir_version: IR_VERSION, source, unit, needs, sensitive: Vec::new(), catalog }
}
