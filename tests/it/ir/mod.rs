//! The IR as a file.

pub mod deployer;
pub mod format;
pub mod migration;
pub mod walk;
