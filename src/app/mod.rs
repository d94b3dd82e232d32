//! The programs on top of the library: the command, projects, and the language server.

pub mod cli;
mod lsp;
mod project;
