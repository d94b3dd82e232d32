//! The evaluator.

mod conform;
mod functions;
mod problem;
