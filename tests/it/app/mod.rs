//! The commands, projects and the language server.

pub mod baseline;
pub mod cli;
pub mod corpus;
pub mod explain;
pub mod fix;
pub mod folders;
pub mod limits;
pub mod lsp;
pub mod lsp_client;
pub mod lsp_edits;
pub mod lsp_queries;
pub mod manual;
pub mod output;
pub mod pack;
pub mod projects;
pub mod sarif;
pub mod search;
pub mod trees;
