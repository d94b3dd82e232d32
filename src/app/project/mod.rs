//! Whole trees of templates: `toscac.toml`, finding the entries of a folder, their snapshots, baselines and mends.
//!
//! [`Lookup::entries_at`] gives the entries for a path, [`relatives`] those that may load it, and [`Entry::options`]
//! the options of each.
//!
//! A tree may be someone else's, so nothing in it can make a run read outside it. Nothing here prints or writes.

#![expect(clippy::disallowed_methods, reason = "a project is a folder on the disk")]

mod baseline;
mod config;
mod corpus;
mod drafts;
mod entry;
mod environments;
mod inputs;
mod mends;
mod reader;
mod recognize;
mod relatives;
mod roots;
mod search;
mod snapshot;
mod toml;

pub use baseline::{BadBaseline, Baseline};
pub use config::{FILE_NAME, Lookup, Project, Projects};
pub use corpus::Corpus;
pub use drafts::{Draft, Drafts};
pub use entry::Entry;
pub use environments::{is_environment, is_evident_environment, lies_as_environment};
pub use mends::{Edit, edited, safe_edits};
pub use recognize::reads_as_template;
pub use relatives::relatives;
pub use roots::{Footprint, Parts, Root, roots};
pub use search::{Found, is_searched, search};
pub use snapshot::{Snapshot, Unusable};
