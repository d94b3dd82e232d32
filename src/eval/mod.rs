//! The evaluator: folds all that can be known, and keeps the rest as calls.
//!
//! The [`engine`] answers one question: what does this slot come to, at this place, under these facts? It imports no
//! language, and asks [`tosca`] or [`heat`] through one trait. The [`residual`] walk puts that question for each slot, and
//! copies the *source* program with each wholly known part replaced by its value. So scopes never mix, and what stays
//! unresolved is no larger than its source. `compile` and `resolve` differ only in the [`Setting`] that they start with.

mod check;
pub mod conform;
pub mod engine;
pub mod facts;
pub mod graph;
pub mod heat;
pub mod live;
pub mod origin;
mod place;
mod residual;
pub mod terms;
pub mod tosca;

use std::sync::Arc;

pub use engine::Setting;
pub use facts::State;
pub use place::descend;

use self::engine::Evaluator;
use self::engine::semantics::Semantics;
use crate::base::value::{Text, Waits};
use crate::ir::{Language, Program, Unit};
use crate::session::Session;

/// A program whose constants may hold unknowns, each of which says what it waits for.
pub struct Shown {
    pub program: Program,
    pub waits: Waits,
}

/// Evaluates a unit and all that is nested in it.
pub fn evaluate(session: &mut Session<'_>, dialect: Text, unit: Unit, setting: Setting<'_>) -> Program {
    let semantics = semantics(Language::of(&dialect));
    let (unit, reported) = (Arc::new(unit), session.sink.clone());
    let mut evaluator = Evaluator::new(session, semantics, setting);
    let mut program = residual::program(&mut evaluator, unit.clone(), dialect.clone());
    if engine::secrets::are_exposed(&evaluator) {
        evaluator = evaluator.starting_over(reported);
        program = residual::program(&mut evaluator, unit, dialect);
    }
    evaluator.finish();
    graph::arrange(
        &mut program.unit,
        semantics,
        &program.catalog,
        &session.limits,
        &mut session.output,
        &mut session.sink,
    );
    program
}

/// Evaluates an IR's unit again, to find what each of its values is as far as it is known.
pub fn show(session: &mut Session<'_>, dialect: Text, unit: Unit) -> Shown {
    let (request, bindings, overridden, state) = Default::default();
    let setting = Setting { request: &request, bindings, overridden, state, expand: None };
    let mut evaluator = Evaluator::new(session, semantics(Language::of(&dialect)), setting).for_a_view();
    let program = residual::program(&mut evaluator, Arc::new(unit), dialect);
    Shown { program, waits: evaluator.finish() }
}

fn semantics(language: Language) -> &'static dyn Semantics {
    match language {
        Language::Tosca => &tosca::Tosca,
        Language::Hot => &heat::Heat,
    }
}
