//! Collects a run's diagnostics, and decides in one place how grave each is.

use std::cell::Cell;

use indexmap::IndexMap;
use indexmap::map::Entry;
use rustc_hash::FxBuildHasher;

use super::nearest::cost_of_search;
use super::{Code, Diagnostic, Severity, did_you_mean};
use crate::base::limits::{Limit, Limits};
use crate::base::sort;
use crate::base::source::Span;

/// What searches for advice may cost, for each diagnostic that may be reported.
const SEARCHING: u64 = 400_000;

/// What the user asked to be made of warnings.
#[derive(Clone, Debug, Default)]
pub struct Policy {
    pub strict: bool,
    pub allow: Vec<Code>,
    pub deny: Vec<Code>,
}

impl Policy {
    /// `Warning`, `Error`, or nothing for what is silenced.
    fn judge(&self, diagnostic: &Diagnostic) -> Option<Severity> {
        match diagnostic.severity {
            // Whoever changed a file on purpose may say so.
            Severity::Error if diagnostic.code != Code::DigestMismatch => Some(Severity::Error),
            _ if self.deny.contains(&diagnostic.code) => Some(Severity::Error),
            _ if self.allow.contains(&diagnostic.code) => None,
            Severity::Error => Some(Severity::Error),
            Severity::Lenient(_) if self.strict => Some(Severity::Error),
            _ => Some(Severity::Warning),
        }
    }
}

/// Where passes put what they find. Repeats are folded, and the gravest of them stays.
#[derive(Clone, Debug)]
pub struct Sink {
    policy: Policy,
    limits: Limits,
    found: IndexMap<(Span, Code, String), Diagnostic, FxBuildHasher>,
    /// How many warnings and errors were pushed; each kind may fill the limit, so that warnings hide no error.
    counts: [u64; 2],
    overflow: Option<Diagnostic>,
    pushed: usize,
    searched: Cell<u64>,
}

impl Sink {
    pub fn new(policy: Policy, limits: &Limits) -> Self {
        let (found, searched) = Default::default();
        Self { policy, limits: limits.clone(), found, counts: [0; 2], overflow: None, pushed: 0, searched }
    }

    pub fn push(&mut self, mut diagnostic: Diagnostic) {
        self.pushed += 1;
        if let Severity::Lenient(leniency) = diagnostic.severity {
            debug_assert!(leniency.codes().is_empty() || leniency.codes().contains(&diagnostic.code), "{leniency:?}");
        }
        let Some(severity) = self.policy.judge(&diagnostic) else { return };
        diagnostic.severity = severity;
        let count = &mut self.counts[usize::from(severity == Severity::Error)];
        match self.found.entry((diagnostic.span, diagnostic.code, diagnostic.message.as_str().to_owned())) {
            Entry::Occupied(mut first) if first.get().severity < severity => {
                *count += 1;
                first.insert(diagnostic);
            }
            Entry::Occupied(_) => {}
            Entry::Vacant(free) => {
                *count += 1;
                match self.limits.check(Limit::Diagnostics, *count) {
                    Ok(()) => drop(free.insert(diagnostic)),
                    Err(_) if self.overflow.as_ref().is_some_and(|notice| notice.severity >= severity) => {}
                    Err(exceeded) => {
                        self.overflow =
                            Some(Diagnostic { severity, ..Diagnostic::exceeded(exceeded, diagnostic.span) });
                    }
                }
            }
        }
    }

    /// How often something was pushed, also if it was then silenced, folded or dropped.
    pub fn pushed(&self) -> usize {
        self.pushed
    }

    /// How many different errors were pushed.
    pub fn errors(&self) -> u64 {
        self.counts[1]
    }

    pub fn has_errors(&self) -> bool {
        self.counts[1] > 0
    }

    /// Whether to look through so many things for a diagnostic's advice or place. A large template whose every node
    /// is at fault would take quadratic time, mostly on diagnostics that are dropped.
    pub fn may_search(&self, among: usize) -> bool {
        self.searched.update(|cost| cost.saturating_add(cost_of_search(among)));
        let most = self.limits.get(Limit::Diagnostics);
        self.counts[1] <= most && self.searched.get() <= most.saturating_mul(SEARCHING)
    }

    /// As [`did_you_mean`], for names of which a template may declare any number.
    pub fn suggest<S: AsRef<str>>(&self, name: &str, candidates: impl Iterator<Item = S>) -> Option<String> {
        let (least, most) = candidates.size_hint();
        self.may_search(most.unwrap_or(least)).then(|| did_you_mean(name, candidates))?
    }

    /// All that was found, by place. No severity is `Lenient` any more.
    pub fn finish(self) -> Vec<Diagnostic> {
        let mut found: Vec<_> = self.found.into_values().collect();
        sort::by_key(&mut found, |diagnostic| diagnostic.span);
        found.extend(self.overflow);
        found
    }
}

impl Default for Sink {
    fn default() -> Self {
        Self::new(Policy::default(), &Limits::default())
    }
}

impl Extend<Diagnostic> for Sink {
    fn extend<I: IntoIterator<Item = Diagnostic>>(&mut self, diagnostics: I) {
        diagnostics.into_iter().for_each(|diagnostic| self.push(diagnostic));
    }
}
