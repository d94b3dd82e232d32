//! Tells how a value came to be, for `why` and for an editor's hover.
//!
//! A run records nothing for this. Afterwards a second evaluator, which is one for a view, is asked for just what the
//! value needs. Each hop leads to its sources with the *path* that is wanted of them, so that of a large value only
//! the parts are followed that reach the pointer.

mod calls;
mod given;
mod grow;
mod heat;
mod hop;
mod moved;
mod pointer;
mod seen;
mod site;
mod tosca;
mod walk;
mod written;

pub use hop::{Extent, Hop, Kind, Link, Origin, Role};

use super::engine::groundwork::Groundwork;
use super::engine::{Evaluator, nested};
use crate::base::diag::{Code, Sink};
use crate::base::source::Span;
use crate::session::Session;

/// Which value is meant.
#[derive(Clone, Copy)]
pub enum Question<'q> {
    /// The one at a JSON Pointer of `show`.
    Pointer(&'q str),
    /// The one that is written at the first of these places that holds any, in each use of its unit.
    Places(&'q [Span]),
}

/// Follows the run that [kept its evaluation](Session::keeps_evaluation). Gives nothing if no value that is evaluated
/// is meant, and reports only a limit that is passed.
pub fn explain(session: &mut Session<'_>, question: Question<'_>, extent: Extent) -> Option<Origin> {
    let groundwork: Box<Groundwork> = session.evaluation.take()?.downcast().ok()?;
    let reported = std::mem::replace(&mut session.sink, Sink::new(Default::default(), &session.limits));
    let (grown, waits) = groundwork.resume(session, |ev: &mut Evaluator, unit| {
        let root = nested::instantiate_root(ev, unit, false);
        let lead = pointer::find(ev, root, question)?;
        Some(grow::grow(ev, lead, extent))
    });
    let found = std::mem::replace(&mut session.sink, reported).finish();
    session.sink.extend(found.into_iter().filter(|it| it.code == Code::LimitExceeded));
    grown.map(|(hops, is_shortened)| Origin { hops, waits, is_shortened })
}
