//! What a version of TOSCA means for values and for the tables of keynames.

use super::feature::Feature;
use super::{flag, text, written};
use crate::base::diag::{Diagnostic, Leniency, Severity, message};
use crate::base::versions::tosca::Version;
use crate::ir::Conversion;
use crate::syntax::grammar;
use crate::syntax::yaml::{Node, Typing};

pub fn conversion(version: Version) -> Conversion {
    if version < Version::V2_0 { Conversion::Tosca1 } else { Conversion::Tosca2 }
}

impl grammar::Version for Version {
    const DIALECT: Typing = Typing::Tosca;

    fn described(self) -> String {
        format!("TOSCA {}", self.number())
    }

    fn empty_keyname(self) -> Option<Severity> {
        Some(Severity::Lenient(Leniency::EmptyKeyname))
    }

    /// Tools for 1.x read YAML 1.1, in which `yes`, `no`, `on` and `off` are booleans.
    fn loose_boolean(self, node: Node<'_>) -> Option<Diagnostic> {
        let truth = flag(node)?;
        if !Feature::LooseScalars.is_in(self) || written(node).as_bool().is_some() {
            return None;
        }
        if !node.is_plain() {
            let quoted =
                Diagnostic::lenient(Leniency::QuotedScalar, node.span(), "a boolean is expected, but this is a string");
            return Some(quoted.help("write it without quotes"));
        }
        let message = message!("{} is a boolean only in YAML 1.1", text(node));
        let older = Diagnostic::lenient(Leniency::OlderBoolean, node.span(), message).help(format!("write `{truth}`"));
        Some(older.mend(&text(node), &truth.to_string()))
    }
}
