//! A compiler from TOSCA and OpenStack HOT to one normalized JSON IR.

mod api;
mod cli;
mod csar;
mod diag;
mod driver;
mod eval;
mod grammar;
mod graph;
mod host;
mod hot;
mod ir;
mod limits;
mod program;
mod request;
mod session;
mod source;
mod tosca;
mod value;
mod view;
mod yaml;
mod yaql;

pub use api::{Diagnostic, Error, Ir, Label, Options, Outcome, Place, Severity, Source, compile, resolve};
#[doc(hidden)]
pub use cli::command_line;
