//! What one run has found out about the TOSCA types that it imports, for other runs that import the same.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::TreeId;
use crate::base::sort;
use crate::base::source::FileId;
use crate::base::value::Text;

/// All that an entry imports, and how. Runs with equal libraries number their imported declarations alike.
#[derive(PartialEq, Eq, Hash)]
pub struct Library {
    pub files: Vec<LibraryFile>,
    pub has_gaps: bool,
    pub catalogues: Vec<FileId>,
}

/// All that decides what the names in a file mean, and which others see its own.
#[derive(PartialEq, Eq, Hash)]
pub struct LibraryFile {
    pub tree: TreeId,
    pub version: &'static str,
    pub imports: Vec<(Option<Text>, FileId)>,
    pub uris: Vec<Text>,
    pub is_prefixed: bool,
    pub is_in_root_namespace: bool,
}

/// The outcome of checking each declaration of a [`Library`].
pub struct Findings {
    /// The declarations that every run must check for itself, in order. The others have no fault.
    pub unsettled: Vec<usize>,
    /// The names that the library looks for and lacks. An entry that declares one changes what the library means.
    pub lacking: FxHashSet<Text>,
}

/// [`Findings`] that wait for the evaluator to check values.
pub struct Pending {
    pub library: Library,
    pub findings: Findings,
    /// Each declaration that has shown no fault so far, with its part of the top-level unit's `checks`.
    pub checks: Vec<(usize, Range<usize>)>,
}

impl Pending {
    pub(super) fn settle(self, passed_checks: &[bool]) -> (Library, Findings) {
        let Self { library, mut findings, checks } = self;
        for (declaration, range) in checks {
            if !range.is_empty() && passed_checks.get(range).is_none_or(|passed| passed.contains(&false)) {
                findings.unsettled.push(declaration);
            }
        }
        sort::ascending(&mut findings.unsettled);
        (library, findings)
    }
}
