//! What differs between the tools that TOSCA is written for, as data. No check names a dialect.

pub mod normative;
mod standard;

use std::ops::RangeInclusive;

pub use self::standard::STANDARD;
use crate::base::diag::{Diagnostic, Leniency, Severity};
use crate::front::tosca::Version;

const ALL: &[&Dialect] = &[&STANDARD];

pub struct Dialect {
    /// As a message calls it.
    pub name: &'static str,
    /// The values of `tosca_definitions_version`, each with the version whose rules it stands for.
    pub versions: &'static [(&'static str, Version)],
    /// The types that a file of 1.x need not declare, as [`normative`] reads them.
    pub types: &'static str,
    /// What is correct in some of its versions, and so is not reported.
    pub forgives: &'static [(Leniency, RangeInclusive<Version>)],
    /// What is an error in some of its versions, even without `--strict`.
    pub refuses: &'static [(Leniency, RangeInclusive<Version>)],
}

/// What a dialect makes of a leniency.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Forgiven,
    Tolerated,
    Refused,
}

impl Dialect {
    /// The first that has this value of `tosca_definitions_version`, or else the standard.
    pub fn of(version: &str) -> &'static Self {
        ALL.iter().copied().find(|dialect| dialect.version(version).is_some()).unwrap_or(&STANDARD)
    }

    pub fn version(&self, name: &str) -> Option<Version> {
        self.versions.iter().find(|(other, _)| *other == name).map(|(_, version)| *version)
    }

    pub fn standing(&self, leniency: Leniency, version: Version) -> Standing {
        let applies = |(other, versions): &(_, RangeInclusive<_>)| *other == leniency && versions.contains(&version);
        if self.forgives.iter().any(applies) {
            Standing::Forgiven
        } else if self.refuses.iter().any(applies) {
            Standing::Refused
        } else {
            Standing::Tolerated
        }
    }

    /// A diagnostic as it is reported in a file of this version; nothing if it is forgiven.
    pub fn judge(&self, diagnostic: Diagnostic, version: Version) -> Option<Diagnostic> {
        let Severity::Lenient(leniency) = diagnostic.severity else { return Some(diagnostic) };
        match self.standing(leniency, version) {
            Standing::Forgiven => None,
            Standing::Tolerated => Some(diagnostic),
            Standing::Refused => Some(Diagnostic { severity: Severity::Error, ..diagnostic }),
        }
    }
}
