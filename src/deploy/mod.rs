//! Says what a deployer has to do next. A deployment is an IR, which never changes, and a journal, which only grows.
//!
//! It runs nothing, and evaluates nothing itself: each value is a question to one evaluator that stays open, and whose
//! facts are the journal's reports. It knows neither the front ends nor the disk.

pub mod absorb;
mod awaits;
pub mod change;
mod deployment;
mod echoes;
mod follower;
pub mod id;
pub mod job;
pub mod journal;
mod outputs;
pub mod plan;
pub mod run;
mod schedule;
mod secrets;
pub mod standing;
pub mod task;

pub use deployment::{Answer, Deployment};
pub use follower::Follower;

pub const DEPLOY: &str = "deploy";
pub const UNDEPLOY: &str = "undeploy";

/// The JSON Schema of a line of the journal.
pub const JOURNAL_SCHEMA: &str = include_str!("../../grammar-spec/journal.schema.json");

/// The JSON Schema of an [`Answer`].
pub const TASKS_SCHEMA: &str = include_str!("../../grammar-spec/tasks.schema.json");

/// The JSON Schema of a [plan].
pub const PLAN_SCHEMA: &str = include_str!("../../grammar-spec/plan.schema.json");
