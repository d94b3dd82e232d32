//! Snapshots.
pub const FOLDER: &str = "toscac-snapshots";
