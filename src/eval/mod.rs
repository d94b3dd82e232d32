//! The evaluator.

mod functions;
mod problem;
