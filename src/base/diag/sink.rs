//! Collects a run's diagnostics, and decides in one place how grave each is.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use indexmap::IndexMap;
use indexmap::map::Entry;
use rustc_hash::FxBuildHasher;

use super::allowance::{self, Allowance, Allowances};
use super::nearest::cost_of_search;
use super::{Code, Diagnostic, Policy, Severity, did_you_mean};
use crate::base::limits::{Limit, Limits};
use crate::base::sort;
use crate::base::source::{FileId, Span};

/// What searches for advice may cost, for each diagnostic that may be reported.
const SEARCHING: u64 = 400_000;

/// Where passes put what they find. Repeats are folded, and the gravest of them stays.
#[derive(Clone, Debug)]
pub struct Sink {
    policy: Policy,
    /// A file is read once, so a copy that a run goes back to must know the comments that came after it.
    allowances: Rc<RefCell<Allowances>>,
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
        let (allowances, found, searched) = Default::default();
        Self { policy, allowances, limits: limits.clone(), found, counts: [0; 2], overflow: None, pushed: 0, searched }
    }

    pub fn push(&mut self, diagnostic: Diagnostic) {
        self.pushed += 1;
        if let Severity::Lenient(leniency) = diagnostic.severity {
            debug_assert!(leniency.codes().is_empty() || leniency.codes().contains(&diagnostic.code), "{leniency:?}");
        }
        let unsilenced = self.allowances.borrow_mut().filter(diagnostic);
        let Some(diagnostic) = unsilenced.and_then(|diagnostic| self.policy.judge(diagnostic)) else { return };
        let severity = diagnostic.severity;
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

    /// Takes some of the errors out again.
    pub fn take_errors(&mut self, is_taken: impl Fn(&Diagnostic) -> bool) -> Vec<Diagnostic> {
        let taken = self.found.extract_if(.., |_, it| it.severity == Severity::Error && is_taken(it));
        let taken = Vec::from_iter(taken.map(|(_, error)| error));
        self.counts[1] -= taken.len() as u64;
        taken
    }

    /// Whether a warning with this code would be reported, so that a check for it is worth its time.
    pub fn is_on(&self, code: Code) -> bool {
        self.policy.is_on(code)
    }

    /// Takes in what one comment allows. That wins over the policy.
    pub fn allow(&mut self, comment: Vec<Allowance>) {
        self.allowances.borrow_mut().add(comment);
    }

    /// Warns of the comments that have silenced nothing so far, in the files that are `is_wanted`.
    pub fn warn_of_idle_comments(&mut self, is_wanted: impl Fn(FileId) -> bool) {
        let all = self.allowances.borrow().all(|code| self.is_on(code));
        let idle = all.into_iter().filter(|(at, _, is_idle)| *is_idle && is_wanted(at.file));
        self.extend(idle.map(|(at, code, _)| allowance::idle(at, code)));
    }

    /// The places of the codes in comments that have served, or of which that is not known.
    pub fn needed_comments(&self) -> Vec<Span> {
        let all = self.allowances.borrow().all(|code| self.is_on(code));
        all.into_iter().filter(|(.., is_idle)| !is_idle).map(|(at, ..)| at).collect()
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

    pub fn is_past_a_limit(&self) -> bool {
        let mut all = self.found.values().chain(&self.overflow);
        self.has_errors() && all.any(|it| it.code == Code::LimitExceeded && it.severity == Severity::Error)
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
