//! HOT, from its source to its IR.

pub mod edges;
pub mod environments;
pub mod functions;
pub mod groups;
pub mod registry;
pub mod rules;
mod templates;
