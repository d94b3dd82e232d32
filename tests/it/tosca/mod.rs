//! TOSCA, from its source to its IR.

pub mod call_or_literal;
pub mod csar;
pub mod imports;
pub mod kept;
pub mod lookups;
pub mod matching;
pub mod narrowing;
pub mod standard;
pub mod standard_targets;
pub mod templates;
pub mod types;
pub mod values;
pub mod workflows;
