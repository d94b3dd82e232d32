//! The IR as a file.

pub mod format;
pub mod walk;
