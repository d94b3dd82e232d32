//! The Infrastructure Manager, which reads with a fork of tosca-parser, and whose dashboard merges templates.

use super::normative::BuiltIn;
use super::tosca_parser::{self, TOSCA_PARSER};
use super::{Dialect, standard};
use crate::base::diag::{Habit, Habits};

pub static IM: Dialect = Dialect {
    name: "im",
    orchestrator: "the Infrastructure Manager",
    signs: &[" parents:", "/grycap/"],
    types: BuiltIn { layers: &[standard::TYPES, tosca_parser::TYPES, TYPES], ..TOSCA_PARSER.types },
    habits: Habits { base: Some(&TOSCA_PARSER.habits), own: &[Habit::Parents], ..Habits::NONE },
    ..TOSCA_PARSER
};

/// The size 0 means no disk.
const TYPES: &str = "\
node_types:
  tosca.nodes.BlockStorage:
    derived_from: tosca.nodes.Root
    properties:
      size: {type: scalar-unit.size, required: false, constraints: [greater_or_equal: 0 MB]}
      volume_id: {type: string, required: false}
      snapshot_id: {type: string, required: false}
    attributes: {volume_id: {type: string}}
    capabilities: {attachment: tosca.capabilities.Attachment}
";
