//! Lines up two sequences by the digests of their items.

use similar::DiffOp;
use similar::algorithms::{Capture, Compact, Replace, myers};

/// The runs that are equal, removed, added or replaced.
pub fn runs(old: &[u64], new: &[u64]) -> Vec<DiffOp> {
    // `similar::capture_diff` does the same, but has the build compile each of its algorithms.
    let mut found = Compact::new(Replace::new(Capture::new()), old, new);
    let Ok(()) = myers::diff(&mut found, old, 0..old.len(), new, 0..new.len());
    found.into_inner().into_inner().into_ops()
}
