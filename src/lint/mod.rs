//! Warns of what is legal and almost never meant. It reads an evaluated program, and changes nothing.
//!
//! Each lint has a code of its own, and is not run unless that is on. None runs past a limit, where a value may be too
//! large to walk.

mod addresses;
mod kinds;
mod placeholders;
mod ports;
mod records;
mod references;
mod secrets;
mod tree;
mod unused;
mod written;

use rustc_hash::FxHashSet;

use self::tree::Place;
use self::unused::Uses;
use crate::base::diag::{Code, Diagnostic};
use crate::base::source::Span;
use crate::base::work::Meter;
use crate::ir::{Language, Program};
use crate::session::Session;

/// The lints on what the templates say, whose files must be at hand.
pub fn check_sources(session: &mut Session<'_>, program: &Program) {
    if session.sink.is_past_a_limit() {
        return;
    }
    let language = program.source.language();
    if session.sink.is_on(Code::SecretInOutput) {
        secrets::check_outputs(session, &program.unit);
    }
    let [inputs, conditions, placeholders] =
        [Code::UnusedInput, Code::UnusedCondition, Code::UnusedPlaceholder].map(|code| session.sink.is_on(code));
    if !(inputs || conditions || placeholders) {
        return;
    }
    let (mut seen, mut meter) = (FxHashSet::default(), Meter::new(&session.limits));
    let imported = inputs.then(|| Uses::in_libraries(session, language));
    Place::top(&program.unit).visit(&mut |place| {
        let Some(file) = place.file().filter(|file| seen.insert(*file)) else { return };
        let Some(document) = session.document(file).cloned() else { return };
        if let Some(imported) = &imported {
            unused::check_inputs(session, language, imported.clone(), place.unit, document.root());
        }
        if conditions && language == Language::Hot {
            unused::check_conditions(session, document.root());
        }
        if placeholders && language == Language::Hot {
            placeholders::check(session, &mut meter, document.root());
        }
    });
    report_excess(session, meter);
}

/// The lints on values, which `resolve` may come to know.
pub fn check_values(session: &mut Session<'_>, program: &Program) {
    let language = program.source.language();
    let any_is_on = |codes: [Code; 2]| codes.into_iter().any(|code| session.sink.is_on(code));
    let records = any_is_on([Code::OutsideSubnet, Code::ReversedRange]);
    let references = language == Language::Hot && any_is_on([Code::NameForReference, Code::WrongReference]);
    if !(records || references) || session.sink.is_past_a_limit() {
        return;
    }
    let mut meter = Meter::new(&session.limits);
    Place::top(&program.unit).visit(&mut |place| {
        if records {
            records::check(session, &mut meter, language, place);
        }
        if references {
            references::check(session, &mut meter, &program.catalog, place);
        }
    });
    report_excess(session, meter);
}

/// A lint only stops when it has used up the `meter`.
fn report_excess(session: &mut Session<'_>, mut meter: Meter) {
    session.sink.extend(meter.spend(0).err().map(|exceeded| Diagnostic::exceeded(exceeded, Span::default())));
}
