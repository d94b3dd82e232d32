//! Collects a run's diagnostics, and decides in one place how grave each is.

use indexmap::IndexMap;
use indexmap::map::Entry;
use rustc_hash::FxBuildHasher;

use super::{Code, Diagnostic, Severity};
use crate::limits::{Limit, Limits};
use crate::source::Span;

/// What the user asked to be made of warnings.
#[derive(Clone, Debug, Default)]
pub struct Policy {
    pub strict: bool,
    pub allow: Vec<Code>,
    pub deny: Vec<Code>,
}

impl Policy {
    /// `Warning`, `Error`, or nothing for a silenced warning.
    fn judge(&self, diagnostic: &Diagnostic) -> Option<Severity> {
        match diagnostic.severity {
            Severity::Error => Some(Severity::Error),
            _ if self.deny.contains(&diagnostic.code) => Some(Severity::Error),
            _ if self.allow.contains(&diagnostic.code) => None,
            Severity::Lenient if self.strict => Some(Severity::Error),
            _ => Some(Severity::Warning),
        }
    }
}

/// Where passes put what they find. Repeats are folded, and the gravest of them stays.
#[derive(Debug)]
pub struct Sink {
    policy: Policy,
    limits: Limits,
    found: IndexMap<(Span, Code, String), Diagnostic, FxBuildHasher>,
    /// How many warnings and errors were pushed; each kind may fill the limit, so that warnings hide no error.
    counts: [u64; 2],
    overflow: Option<Diagnostic>,
}

impl Sink {
    pub fn new(policy: Policy, limits: &Limits) -> Self {
        Self { policy, limits: limits.clone(), found: IndexMap::default(), counts: [0; 2], overflow: None }
    }

    pub fn push(&mut self, mut diagnostic: Diagnostic) {
        let Some(severity) = self.policy.judge(&diagnostic) else { return };
        diagnostic.severity = severity;
        let count = &mut self.counts[usize::from(severity == Severity::Error)];
        match self.found.entry((diagnostic.span, diagnostic.code, diagnostic.message.clone())) {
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

    pub fn has_errors(&self) -> bool {
        self.counts[1] > 0
    }

    /// Whether further errors are dropped, so that searching for advice on them is wasted.
    pub fn is_full(&self) -> bool {
        self.counts[1] > self.limits.get(Limit::Diagnostics)
    }

    /// All that was found, by place. No severity is `Lenient` any more.
    pub fn finish(self) -> Vec<Diagnostic> {
        let mut found: Vec<_> = self.found.into_values().collect();
        found.sort_by_key(|diagnostic| diagnostic.span);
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
