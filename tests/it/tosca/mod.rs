//! TOSCA, from its source to its IR.

pub mod call_or_literal;
pub mod calls;
pub mod catalogues;
pub mod constraints;
pub mod counts;
pub mod csar;
pub mod data_types;
pub mod details;
pub mod dialects;
pub mod imports;
pub mod inheritance;
pub mod keynames;
pub mod lookups;
pub mod matching;
pub mod namespaces;
pub mod narrowing;
pub mod operations;
pub mod policies;
pub mod substitution;
pub mod targets;
pub mod templates;
pub mod values;
pub mod workflows;

use expect_test::Expect;
use toscac::Options;

use crate::support::{Run, compile, compile_with};

pub fn v2(body: &str) -> String {
    format!("tosca_definitions_version: tosca_2_0\n{body}")
}

pub fn strictly(body: &str) -> Run {
    compile_with(&v2(body), Options::new().strict(true))
}

/// What the standard forbids compiles, and is refused under `--strict` with these diagnostics.
#[track_caller]
fn check_lenient(body: &str, expected: Expect) {
    let refused = strictly(body);
    refused.check(expected);
    assert_eq!(compile(&v2(body)).diagnostics(), refused.diagnostics().replace("error[", "warning["));
}

const V1_3: &str = "tosca_definitions_version: tosca_simple_yaml_1_3\n";

pub fn v1(body: &str) -> String {
    format!("tosca_definitions_version: tosca_simple_yaml_1_3\n{body}")
}
