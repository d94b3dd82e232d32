//! What [`diff`](super::diff) gives: the changes from one IR to another.

use std::fmt;

use super::run::{self, Finished};
use super::{Error, Options, Source, View, view};
use crate::ir::Program;
use crate::session::Session;
use crate::view::Comparable;

/// The differences between two IRs. Positions and the order of keys are none.
pub struct Diff {
    old: Side,
    new: Side,
}

struct Side {
    comparable: Comparable,
    has_secrets: bool,
}

/// One difference.
///
/// It displays as `toscac diff` prints it: a line that starts with `+`, `-` or `~`, and for a long text the lines that
/// differ below that.
#[derive(Clone)]
#[non_exhaustive]
pub struct Change {
    /// A JSON Pointer to the place. For a member of a list whose order says nothing, such as `edges`, it is the list's.
    pub pointer: String,
    /// Nothing for what is added.
    pub old: Option<View>,
    /// Nothing for what is removed.
    pub new: Option<View>,
    text: String,
}

impl Diff {
    /// Reads the two IRs side by side.
    pub(super) fn between(old: &Source, new: &Source, options: &Options) -> Result<Finished<Option<Self>>, Error> {
        let read = |ir| {
            run::read(ir, options, |session, program| {
                let has_secrets = !program.sensitive.is_empty();
                Some(Side { comparable: comparable(session, program)?, has_secrets })
            })
        };
        let (old, new) = std::thread::scope(|scope| {
            let (old, new) = (scope.spawn(|| read(old)), read(new));
            (old.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), new)
        });
        let (old, new) = (old?, new?);
        let product = old.product.zip(new.product).map(|(old, new)| Self { old, new });
        Ok(Finished { product, diagnostics: [old.diagnostics, new.diagnostics].concat() })
    }

    /// Whether nothing differs.
    pub fn is_empty(&self) -> bool {
        self.try_for_each(|_| Err(())).is_ok()
    }

    /// All changes, in a fixed order.
    pub fn changes(&self) -> Vec<Change> {
        let mut changes = Vec::new();
        let Ok(()) = self.try_for_each(|change| {
            changes.push(change);
            Ok::<_, std::convert::Infallible>(())
        });
        changes
    }

    /// Hands `take` each of the [`changes`](Self::changes) as it is found.
    ///
    /// # Errors
    ///
    /// The first of `take`, which ends the search.
    pub fn try_for_each<E>(&self, mut take: impl FnMut(Change) -> Result<(), E>) -> Result<(), E> {
        self.old.comparable.diff(&self.new.comparable, |difference| {
            let pointer = difference.path;
            let view = |outline, side: &Side| View { outline, pointer: pointer.into(), has_secrets: side.has_secrets };
            let (old, new) = difference.outlines();
            take(Change {
                pointer: pointer.to_owned(),
                old: old.map(|outline| view(outline, &self.old)),
                new: new.map(|outline| view(outline, &self.new)),
                text: difference.to_string(),
            })
        })
    }

    /// Whether either IR holds [revealed](Options::reveal) secrets, which a change may then show.
    pub fn has_secrets(&self) -> bool {
        self.old.has_secrets || self.new.has_secrets
    }
}

impl fmt::Display for Change {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}

/// Shows no value, as that may be a secret.
impl fmt::Debug for Change {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Change").field("pointer", &self.pointer).finish_non_exhaustive()
    }
}

impl fmt::Debug for Diff {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Diff").finish_non_exhaustive()
    }
}

/// What is compared of a program that has no errors.
pub fn comparable(session: &mut Session<'_>, program: Program) -> Option<Comparable> {
    Comparable::of(program, |program| view::outline(session, program))
}
