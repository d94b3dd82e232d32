//! What differs between the tools that TOSCA is written for, as data. No check names a dialect.

mod alien4cloud;
mod im;
pub mod keynames;
pub mod normative;
mod onap;
mod standard;
mod tosca_parser;

use self::keynames::Keynames;
use self::normative::BuiltIn;
pub use self::standard::STANDARD;
use crate::base::diag::{Diagnostic, Habits, Leniency, Severity};
use crate::front::tosca::Version;
use crate::front::tosca::grammar::functions::Function;

/// A dialect stands after the one that it builds on.
pub static ALL: [&Dialect; 5] =
    [&STANDARD, &tosca_parser::TOSCA_PARSER, &im::IM, &alien4cloud::ALIEN4CLOUD, &onap::ONAP];

pub struct Dialect {
    /// As `--dialect` and the IR have it.
    pub name: &'static str,
    /// As a message calls those who read it.
    pub orchestrator: &'static str,
    /// The values of `tosca_definitions_version` beyond the standard's, each with the version whose rules it stands for.
    pub versions: &'static [(&'static str, Version)],
    /// Words by which a file that fails gives itself away.
    pub signs: &'static [&'static str],
    pub types: BuiltIn,
    pub catalogues: &'static [Catalogue],
    pub keynames: Keynames,
    /// Beyond those of TOSCA 1.3.
    pub functions: &'static [Function],
    pub habits: Habits,
}

/// Types that an orchestrator gives to each template, and that are not built in.
pub struct Catalogue {
    /// As a message calls the orchestrator.
    pub owner: &'static str,
    /// Where they lie in its source.
    pub folder: &'static str,
    /// Parts of their names.
    pub signs: &'static [&'static str],
}

/// What a dialect makes of a leniency.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Forgiven,
    Tolerated,
    Refused,
}

impl Dialect {
    pub fn named(name: &str) -> Option<&'static Self> {
        ALL.iter().copied().find(|dialect| dialect.name == name)
    }

    /// The first that has this value of `tosca_definitions_version`, or else the standard.
    pub fn of(version: &str) -> &'static Self {
        ALL.iter().copied().find(|dialect| dialect.version(version).is_some()).unwrap_or(&STANDARD)
    }

    pub fn is_standard(&self) -> bool {
        std::ptr::eq(self, &STANDARD)
    }

    /// For a file that may be written in it.
    pub fn advice(&self) -> String {
        format!("if the file is written for {}, give `--dialect {}`", self.orchestrator, self.name)
    }

    pub fn version(&self, name: &str) -> Option<Version> {
        STANDARD.versions.iter().chain(self.versions).find(|(other, _)| *other == name).map(|(_, version)| *version)
    }

    pub fn standing(&self, leniency: Leniency, version: Version) -> Standing {
        match version {
            Version::V2_0 => standard::standing(leniency, version),
            _ if self.habits.forgives(leniency) => Standing::Forgiven,
            _ if self.habits.tolerates(leniency) => Standing::Tolerated,
            _ => standard::standing(leniency, version),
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::versions::tosca::DIALECTS;

    #[test]
    fn the_flag_takes_the_name_of_each() {
        assert_eq!(ALL.map(|dialect| dialect.name), DIALECTS);
    }
}
