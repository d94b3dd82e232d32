//! What `show`, `diff`, `inputs` and `graph` print.

pub mod diff;
pub mod graph;
pub mod inputs;
pub mod show;
mod why;
