//! What [`why`](super::why) gives: how one value came to be.

use std::fmt;
use std::io::{self, BufWriter, Write};

use super::run::{self, Finished};
use super::{Error, Options, Source, view};
use crate::eval::origin::{self, Question};
use crate::ir::{self, Program};
use crate::session::Session;
use crate::view::Explanation;

/// How much an [`Origin`] tells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Detail {
    /// The main way in full, and about a screenful of what lies beside it.
    #[default]
    Short,
    /// Every hop (`--all`).
    All,
}

/// How a value came to be: each place that it passed, the values that lost, and what it waits for. It holds no secret.
///
/// It displays as the tree that `toscac why` prints. Its JSON form is the interface for programs.
#[derive(Clone)]
pub struct Origin(Explanation);

impl Origin {
    pub(super) fn find(
        entry: &Source,
        pointer: &str,
        detail: Detail,
        options: &Options,
    ) -> Result<Finished<Option<Self>>, Error> {
        let options = Options { keeps_evaluation: true, ..options.clone() };
        let extent = if detail == Detail::All { origin::Extent::Whole } else { origin::Extent::Short };
        let Finished { product, diagnostics } = run::compile(entry, &options, |session, program| {
            let program = program.filter(|_| !session.sink.has_errors())?;
            explain(session, program, pointer, extent).filter(|_| !session.sink.has_errors())
        })?;
        Ok(Finished { product: product.transpose()?.map(Self), diagnostics })
    }

    /// Writes the hops as `toscac why --format json` does. `out` need not be buffered.
    ///
    /// # Errors
    ///
    /// Those of `out`.
    pub fn write_json(&self, out: impl Write) -> io::Result<()> {
        let mut out = BufWriter::new(out);
        crate::base::stack::with_large_stack(|| self.0.write_json(&mut out))?;
        out.flush()
    }

    /// What [`write_json`](Self::write_json) writes.
    pub fn to_json(&self) -> String {
        let mut json = Vec::new();
        self.write_json(&mut json).expect("writing to memory does not fail");
        String::from_utf8(json).expect("JSON is UTF-8")
    }
}

/// Only what is not evaluated, or is not there at all, needs the view of the whole program.
fn explain(
    session: &mut Session<'_>,
    mut program: Program,
    pointer: &str,
    extent: origin::Extent,
) -> Option<Result<Explanation, Error>> {
    let found = origin::explain(session, Question::Pointer(pointer), extent);
    let found = found.map(|origin| Explanation::of(session, pointer, origin, extent));
    if found.as_ref().is_some_and(|found| !found.is_empty()) {
        if session.is_last {
            std::mem::forget(program);
        }
        return found.map(Ok);
    }
    ir::withhold_secrets(&mut program.unit);
    let bad = |reason: String| Error::BadPointer { reason };
    Some(view::outline(session, program)?.near(pointer).map_err(|wrong| bad(wrong.to_string())).and_then(|part| {
        let found = found.ok_or_else(|| bad("name one value, or the node or section that holds it".to_owned()))?;
        Ok(found.with_value(part))
    }))
}

impl fmt::Display for Origin {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut tree = Vec::new();
        self.0.write_tree(&mut tree).map_err(|_| fmt::Error)?;
        formatter.write_str(&String::from_utf8_lossy(&tree))
    }
}

impl fmt::Debug for Origin {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Origin").finish_non_exhaustive()
    }
}
