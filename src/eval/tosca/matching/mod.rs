//! Finds the targets of requirements.

pub mod arrivals;
pub mod filter;
pub mod index;
pub mod search;
