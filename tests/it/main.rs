//! The tests that enter by a public door: the library or the command. They share one binary, which links once.

#![allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "tests write files and run the command")]

mod api;
mod call_or_literal;
mod cli;
mod corpus;
mod csar;
mod deploying;
mod diagnostics;
mod diff;
mod explain;
mod folders;
mod fuzzing;
mod graph_command;
mod hot_environments;
mod hot_functions;
mod hot_templates;
mod inputs_command;
mod ir_format;
mod law;
mod layers;
mod limits;
mod lsp;
mod lsp_client;
mod lsp_queries;
mod manual;
mod network;
mod output;
mod projects;
mod sandbox;
mod saved;
mod search;
mod secrets;
mod show;
mod support;
mod tosca_kept;
mod tosca_lookups;
mod tosca_narrowing;
mod tosca_standard;
mod tosca_standard_targets;
mod tosca_templates;
mod tosca_types;
mod tosca_workflows;
mod typed_values;
