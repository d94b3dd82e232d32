//! The language server.
//!
//! It knows no rule of either dialect: it compiles the editor's text as the command line would, and reads what the run
//! left in its [`Index`](crate::session::Index). Diagnostics are kept for each entry. A question gets a run of its own.

mod actions;
mod buffers;
mod calls;
mod check;
mod choices;
mod client;
mod completion;
mod definition;
mod files;
mod hover;
mod lines;
mod mend;
mod origin;
mod outline;
mod paths;
mod query;
mod references;
mod rename;
mod runs;
mod server;
mod spot;
mod workspace;

pub use server::{Ending, serve};
