//! Reads the version of a template, and says how the tables of keynames treat it.

use super::reading;
use crate::base::diag::{Code, Diagnostic, Severity, did_you_mean};
use crate::base::versions::hot::{SPELLINGS, Version};
use crate::syntax::grammar;
use crate::syntax::yaml::{Node, Typing};

/// What names the version in CloudFormation's format, which Heat reads too.
pub const CLOUDFORMATION_KEYS: &[&str] = &["AWSTemplateFormatVersion", "HeatTemplateFormatVersion"];

/// The version that the value of `heat_template_version` names.
pub fn read(node: Node<'_>) -> Result<Version, Box<Diagnostic>> {
    let written = reading::word(node);
    if let Some((version, _)) = SPELLINGS.iter().find(|(_, spellings)| spellings.contains(&written)) {
        return Ok(*version);
    }
    let spellings = SPELLINGS.iter().flat_map(|(_, spellings)| spellings.iter());
    let error = Diagnostic::error(Code::UnknownVersion, node.span(), format!("HOT has no version `{written}`"))
        .help(format!("its versions are {}", SPELLINGS.map(|(version, _)| version.date()).join(", ")))
        .help_if(did_you_mean(written, spellings));
    Err(Box::new(error))
}

impl grammar::Version for Version {
    const DIALECT: Typing = Typing::Heat;

    fn described(self) -> String {
        format!("HOT {}", self.date())
    }

    fn empty_keyname(self) -> Option<Severity> {
        None
    }
}
