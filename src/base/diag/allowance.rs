//! What comments allow on single lines, and which of them have served.

use std::collections::BTreeMap;

use super::policy::unmoved;
use super::{Code, Diagnostic, Severity, message};
use crate::base::source::{FileId, Span};

/// One code of a comment.
#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    /// Where the code is written.
    pub at: Span,
    /// The line of that file on which it holds.
    pub line: u32,
    pub code: Code,
}

#[derive(Debug, Default)]
pub(super) struct Allowances {
    /// By the file, line and code that each holds for, and its own place: whether it has served.
    served: BTreeMap<(FileId, u32, Code), Vec<(Span, bool)>>,
    /// Whether an error has kept something from being checked, for which any of them may be meant.
    has_gaps: bool,
}

impl Allowances {
    /// A comment that names `unused-allow` need not serve.
    pub fn add(&mut self, comment: Vec<Allowance>) {
        let may_idle = comment.iter().any(|allowance| allowance.code == Code::UnusedAllow);
        for Allowance { at, line, code } in comment {
            self.served.entry((at.file, line, code)).or_default().push((at, may_idle));
        }
    }

    /// The diagnostic, unless a comment silences it.
    pub fn filter(&mut self, diagnostic: Diagnostic) -> Option<Diagnostic> {
        let is_firm = diagnostic.severity == Severity::Error && !diagnostic.is_plain;
        self.has_gaps |= is_firm;
        let Some(matching) = self.served.get_mut(&(diagnostic.span.file, diagnostic.span.line, diagnostic.code)) else {
            return Some(diagnostic);
        };
        matching.iter_mut().for_each(|(_, has_served)| *has_served = true);
        is_firm.then(|| unmoved(diagnostic, "a comment"))
    }

    /// The place and code of each, and whether it is sure to be idle. Of a code that is not `is_on` nothing is known.
    pub fn all(&self, is_on: impl Fn(Code) -> bool) -> Vec<(Span, Code, bool)> {
        let each =
            self.served.iter().flat_map(|((.., code), all)| all.iter().map(|(at, served)| (*at, *code, *served)));
        each.map(|(at, code, has_served)| (at, code, !has_served && !self.has_gaps && is_on(code))).collect()
    }
}

pub(super) fn idle(at: Span, code: Code) -> Diagnostic {
    let code = code.name();
    Diagnostic::warning(Code::UnusedAllow, at, message!("there is no `{code}` for this comment to silence"))
        .help("remove it, or put it at the end of the line at fault or alone above that line")
}
